use serde::{Deserialize, Serialize};

use super::{Question, listing::Listing, price::Price, price_list::fingerprint};
use crate::{
    Result,
    db::{Row, Tx, rows, values},
    secret::pronounceable,
};

pub const MAX_SERVICES: usize = 50_000;
/// One for the text, and the rest for the index of its words.
const BYTES_PER_LETTER: usize = 4;
/// What the allocator keeps beside each string and list, at a guess.
const OVERHEAD: usize = 16;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Service {
    /// Stays the same through edits and imports, so agents can keep it.
    pub id: String,
    pub listing: Listing,
    pub questions: Vec<Question>,
    /// The supplier's revision when it last changed.
    #[serde(default)]
    pub(crate) revision: i64,
    /// Absent if it is all as an import left it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) typed: Option<Box<Typed>>,
}

/// What a person typed into a service, which the next import must not wipe.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Typed {
    /// Whether the service itself was added by hand.
    pub is_added: bool,
    /// For a text that was typed: the fingerprint of the imported one that it replaced.
    pub description: Option<u64>,
    pub category: Option<u64>,
}

impl Typed {
    /// What has been typed once a person has changed `before`, or nothing, to `after`.
    pub fn after_edit(before: Option<&Service>, after: &Listing) -> Self {
        let earlier = before.and_then(|service| service.typed.as_deref()).cloned().unwrap_or_default();
        let replaced = |earlier: Option<u64>, text: fn(&Listing) -> &Option<String>| {
            let old = before.and_then(|service| text(&service.listing).as_deref());
            earlier.or((old != text(after).as_deref()).then(|| fingerprint(old.unwrap_or_default())))
        };
        Self {
            is_added: earlier.is_added || before.is_none(),
            description: replaced(earlier.description, |listing| &listing.description),
            category: replaced(earlier.category, |listing| &listing.category),
        }
    }
}

/// A service as its row holds it. Large catalogues are made ready before their transaction begins.
pub(crate) struct StoredService {
    pub id: String,
    position: usize,
    listing: String,
    questions: String,
    /// Absent for one that changes in this edit.
    revision: Option<i64>,
    typed: Option<String>,
}

impl Service {
    pub(crate) fn new(id: String, listing: Listing, questions: Vec<Question>) -> Self {
        Self { id, listing, questions, revision: 0, typed: None }
    }

    pub(super) fn read(row: &Row) -> Result<Self> {
        let is_typed = row.optional::<String>("typed")?.is_some();
        Ok(Self {
            revision: row.get("revision")?,
            typed: is_typed.then(|| row.json("typed")).transpose()?,
            ..Self::new(row.get("id")?, row.json("listing")?, row.json("questions")?)
        })
    }

    pub(crate) fn stored(&self, position: usize, has_changed: bool) -> StoredService {
        fn json(value: &impl Serialize) -> String {
            serde_json::to_string(value).expect("a service is plain data")
        }
        StoredService {
            id: self.id.clone(),
            position,
            listing: json(&self.listing),
            questions: json(&self.questions),
            revision: (!has_changed).then_some(self.revision),
            typed: self.typed.as_ref().map(json),
        }
    }

    /// Roughly how much memory it takes in a catalogue, with its share of the search index.
    pub(super) fn bytes(&self) -> usize {
        let Listing { name, description, category, code, prices } = &self.listing;
        let searched = |text: &String| OVERHEAD + BYTES_PER_LETTER * text.len();
        let of_price = |price: &Price| {
            let texts = price.unit.as_deref().into_iter().chain(price.terms.as_deref());
            size_of::<Price>()
                + price.variant.as_ref().map_or(0, searched)
                + texts.map(|text| OVERHEAD + text.len()).sum::<usize>()
                + size_of_val(&price.breaks[..])
                + price.sale.as_deref().map_or(0, size_of_val)
        };
        let questions = if self.questions.is_empty() { 0 } else { 2 * self.stored(0, false).questions.len() };
        let texts = [description, category, code].into_iter().flatten().chain([name]).map(searched).sum::<usize>();
        2 * size_of::<Self>() + self.id.len() + texts + prices.iter().map(of_price).sum::<usize>() + questions
    }
}

/// Readable for a model. The random end keeps it from matching a deleted service's id, or another supplier's.
pub(crate) fn new_service_id(name: &str, mut is_taken: impl FnMut(&str) -> bool) -> String {
    let mut stem = slug::slugify(name);
    stem.truncate(24);
    let mut length = 2;
    loop {
        let ending = pronounceable(&rand::random::<[u8; 8]>()[..length]);
        let id = format!("{}-{ending}", stem.trim_end_matches('-')).trim_start_matches('-').to_owned();
        if !is_taken(&id) {
            return id;
        }
        length = 4;
    }
}

/// Adds or replaces services, each given with its supplier. Those that have changed take `revision`.
pub(crate) async fn write_services(tx: &mut Tx, services: &[(i64, StoredService)], revision: i64) -> Result<()> {
    for some in services.chunks(2_048) {
        rows(
            "INSERT INTO services (supplier_id, id, position, listing, questions, revision, typed) {rows}
             ON CONFLICT (supplier_id, id) DO UPDATE
             SET position = excluded.position, listing = excluded.listing, questions = excluded.questions,
                 revision = excluded.revision, typed = excluded.typed",
            some.iter().map(|(supplier, s)| {
                values![
                    *supplier,
                    &s.id,
                    s.position,
                    &s.listing,
                    &s.questions,
                    s.revision.unwrap_or(revision),
                    s.typed.as_deref()
                ]
            }),
        )
        .run(&mut *tx)
        .await?;
    }
    Ok(())
}
