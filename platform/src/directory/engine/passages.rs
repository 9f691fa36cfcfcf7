//! Chooses the texts of a supplier that the model reads. Their number and size bound the cost of indexing.

use std::collections::HashMap;

use sha2::{Digest, Sha256};

use super::{Document, ServiceDocument, words};

const MAX_DESCRIPTION_PASSAGES: usize = 4;
const WORDS_PER_DESCRIPTION_PASSAGE: usize = 90;
const SHORT_DESCRIPTION_WORDS: usize = 12;
const MAX_CAPABILITIES: usize = 24;
const MAX_SERVICES: usize = 300;
const MAX_USES: usize = 3;
const MIN_WORDS_BETWEEN_USES: usize = 2;
const PROFILE_SIZE: Size = Size { tokens: 160, words: 64 };
const ITEM_SIZE: Size = Size { tokens: 32, words: 8 };

#[derive(Clone, Copy)]
pub struct Size {
    /// How much the model reads.
    pub tokens: usize,
    /// How many words keep a vector of their own.
    pub words: usize,
}

pub struct Passage {
    pub text: String,
    pub size: Size,
    pub hash: u64,
    /// The position of the service that it describes, or `None` for the profile.
    pub service: Option<usize>,
}

impl Passage {
    fn new(parts: &[&str], size: Size, service: Option<usize>) -> Self {
        let parts: Vec<_> = parts.iter().map(|part| part.trim()).filter(|part| !part.is_empty()).collect();
        let text = without_repeats(&parts.join(". "), size.tokens);
        let digest = Sha256::digest(format!("{} {} {text}", size.tokens, size.words));
        Self { hash: u64::from_le_bytes(digest.as_chunks().0[0]), text, size, service }
    }
}

/// The profile's passages, then the services' in catalogue order.
pub fn passages(document: &Document) -> Vec<Passage> {
    let mut all = Vec::new();
    let description: Vec<_> = document
        .description
        .split_whitespace()
        .take(MAX_DESCRIPTION_PASSAGES * WORDS_PER_DESCRIPTION_PASSAGE)
        .collect();
    let count = description.len().div_ceil(WORDS_PER_DESCRIPTION_PASSAGE).max(1);
    for at in 0..count {
        let part = description[description.len() * at / count..description.len() * (at + 1) / count].join(" ");
        all.push(Passage::new(&[&document.name, &part], PROFILE_SIZE, None));
    }
    // A name such as "Hartley & Sons" would outweigh a description of a few words.
    if (1..=SHORT_DESCRIPTION_WORDS).contains(&description.len()) {
        all.push(Passage::new(&[&document.description], ITEM_SIZE, None));
    }
    let capabilities = document.capabilities.iter().take(MAX_CAPABILITIES);
    all.extend(capabilities.map(|capability| Passage::new(&[capability], ITEM_SIZE, None)));
    for position in sample(&document.services) {
        let ServiceDocument { name, description, category, .. } = &document.services[position];
        let [description, category] = [description, category].map(|text| text.as_deref().unwrap_or_default());
        all.push(Passage::new(&[name, category, description], ITEM_SIZE, Some(position)));
    }
    all
}

/// The positions of the services to embed. A big catalogue gives those whose names add most that is new, so that the
/// one odd service among thousands alike is among them.
fn sample(services: &[ServiceDocument]) -> Vec<usize> {
    let mut positions: Vec<_> = (0..services.len()).collect();
    if services.len() > MAX_SERVICES {
        let mut uses = HashMap::<String, u32>::new();
        let familiarity = services.iter().map(|service| {
            let name = words::plain(&service.name);
            let counts = words::runs(&name).filter(|word| word.starts_with(char::is_alphabetic)).map(|word| {
                let count = uses.entry(word.to_owned()).or_default();
                *count += 1;
                *count
            });
            // The newest word decides, then the most worn.
            counts.fold((u32::MAX, 0), |(least, most), count| (least.min(count), most.max(count)))
        });
        let familiarity: Vec<_> = familiarity.collect();
        positions.sort_by_key(|at| familiarity[*at]);
        positions.truncate(MAX_SERVICES);
        positions.sort_unstable();
    }
    positions
}

/// The first `limit` words, less those said just before or often enough: each repeat pulls the vector towards it.
fn without_repeats(text: &str, limit: usize) -> String {
    let mut said = Vec::new();
    let kept = text.split_whitespace().filter(|piece| {
        let word: String = words::runs(&words::plain(piece)).collect();
        if word.is_empty() || words::is_filler(&word) {
            return true;
        }
        let stem = words::stem(&word);
        let just_said = said.iter().rev().take(MIN_WORDS_BETWEEN_USES).any(|earlier| *earlier == stem);
        let wanted = !just_said && said.iter().filter(|earlier| **earlier == stem).count() < MAX_USES;
        said.extend(wanted.then_some(stem));
        wanted
    });
    kept.take(limit).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeated_phrase_is_read_once() {
        assert_eq!(without_repeats(&"boiler repair ".repeat(50), 32), "boiler repair");
    }

    #[test]
    fn a_big_catalogue_is_sampled_with_its_odd_service() {
        let service = |name| ServiceDocument { name, ..ServiceDocument::default() };
        let mut services: Vec<_> = (0..5000).map(|size| service(format!("Hex bolt {size}"))).collect();
        services[4321] = service("Piano tuning".to_owned());
        let sample = sample(&services);
        assert_eq!(sample.len(), MAX_SERVICES);
        assert!(sample.contains(&4321));
    }
}
