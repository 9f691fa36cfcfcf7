//! A supplier's vectors, in a form that can be stored.

use std::{collections::BTreeMap, sync::Arc};

use super::{Document, Model, meaning::Meaning, passages::passages};

/// Raise this when the bytes, or the vector that a passage gets, change: stored embeddings are then made afresh.
const FORMAT: u8 = 1;

#[derive(Clone, Debug, PartialEq)]
pub struct Embeddings {
    pub(super) fingerprint: String,
    pub(super) by_passage: BTreeMap<u64, Arc<Meaning>>,
}

/// Computes the vectors that `earlier` lacks. `None` if `keep_going` says no before one of them, or the model fails.
pub fn embed(
    model: &Model,
    document: &Document,
    earlier: Option<&Embeddings>,
    keep_going: impl Fn() -> bool,
) -> Option<Embeddings> {
    let earlier = earlier.filter(|earlier| earlier.fingerprint == model.fingerprint());
    let mut by_passage = BTreeMap::new();
    for passage in passages(document) {
        let meaning = match earlier.and_then(|earlier| earlier.by_passage.get(&passage.hash)) {
            Some(unchanged) => unchanged.clone(),
            None if keep_going() => model.passage(&passage)?,
            None => return None,
        };
        by_passage.insert(passage.hash, meaning);
    }
    Some(Embeddings { fingerprint: model.fingerprint().to_owned(), by_passage })
}

impl Embeddings {
    /// Whether this model made them, and they cover the document as it is now.
    pub fn is_current(&self, model: &Model, document: &Document) -> bool {
        self.fingerprint == model.fingerprint()
            && passages(document).iter().all(|passage| self.by_passage.contains_key(&passage.hash))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = vec![FORMAT, self.fingerprint.len() as u8];
        bytes.extend(self.fingerprint.bytes());
        for (hash, meaning) in &self.by_passage {
            bytes.extend(hash.to_le_bytes());
            meaning.write(&mut bytes);
        }
        bytes
    }

    /// `None` if the bytes are malformed or of another format.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (length, mut bytes) = bytes.strip_prefix(&[FORMAT])?.split_first()?;
        let fingerprint = str::from_utf8(bytes.split_off(..usize::from(*length))?).ok()?.to_owned();
        let mut by_passage = BTreeMap::new();
        while !bytes.is_empty() {
            let hash = u64::from_le_bytes(*bytes.split_off(..8)?.first_chunk()?);
            by_passage.insert(hash, Arc::new(Meaning::read(&mut bytes)?));
        }
        Some(Self { fingerprint, by_passage })
    }
}

#[cfg(test)]
mod tests {
    use super::{super::meaning::Sketch, *};

    #[test]
    fn bytes_give_back_the_same_embeddings_unless_damaged() {
        let vector = std::array::from_fn(|at| (at as f32).sin());
        let meaning = Arc::new(Meaning::new(&vector, [Sketch::of(&vector); 2].into()));
        let embeddings = Embeddings { fingerprint: "model".into(), by_passage: [(7, meaning)].into() };
        let mut bytes = embeddings.to_bytes();
        assert_eq!(Embeddings::from_bytes(&bytes), Some(embeddings));
        assert_eq!(Embeddings::from_bytes(&bytes[..bytes.len() - 1]), None);
        bytes[0] += 1;
        assert_eq!(Embeddings::from_bytes(&bytes), None);
    }
}
