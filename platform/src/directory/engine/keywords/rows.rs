//! The words of each row. A row holds each word once, so that repeating it adds nothing.

use std::collections::BTreeSet;

use tantivy::schema::Field;

use super::{
    super::{Document, ServiceDocument, words},
    Exact,
};

/// The stems of a supplier's or a service's name.
pub const HEADING: Field = Field::from_field_id(0);
/// The stems of the rest of its text.
pub const BODY: Field = Field::from_field_id(1);
/// Words as they are written, to correct typos against.
pub const SPELLINGS: Field = Field::from_field_id(2);
/// The keys that `Exact` makes.
pub const EXACT: Field = Field::from_field_id(3);
pub const FIELDS: [Field; 4] = [HEADING, BODY, SPELLINGS, EXACT];

/// Ordinary writing repeats up to this share of its keywords.
const USUAL_REPETITION: f32 = 0.5;
const WORST_REPETITION: f32 = 0.75;
/// Repetition is measured in stretches of this many keywords, because any long text repeats itself.
const STRETCH: usize = 40;

pub struct RowText {
    /// The words of each of `FIELDS`, between spaces.
    pub(super) fields: [String; 4],
    pub stuffing: f32,
}

impl RowText {
    pub fn all(document: &Document) -> Vec<Self> {
        let Document { name, description, location, capabilities, services, .. } = document;
        let labels = capabilities.iter().chain(location);
        let profile = Self::new(name, description, labels, [Exact::SupplierName.key(name)]);
        let services =
            services.iter().map(|ServiceDocument { name, description, category, code, variants, .. }| {
                let exact = [Exact::ServiceName.key(name), code.as_deref().and_then(|code| Exact::Code.key(code))];
                let labels = category.iter().chain(code).chain(variants);
                Self::new(name, description.as_deref().unwrap_or_default(), labels, exact)
            });
        [profile].into_iter().chain(services).collect()
    }

    fn new<'a>(
        name: &str,
        description: &str,
        labels: impl Iterator<Item = &'a String>,
        exact: impl IntoIterator<Item = Option<String>>,
    ) -> Self {
        let (heading, mut body) = (words::keywords(name), words::keywords(description));
        // Each text is judged alone, because a list of variants or capabilities rightly repeats its noun.
        let mut worst = stuffing(&heading).max(stuffing(&body));
        for label in labels.map(|label| words::keywords(label)) {
            worst = worst.max(stuffing(&label));
            body.extend(label);
        }
        let stems = |keywords: &[String]| spaced(keywords.iter().map(|word| words::stem(word)));
        let spellings = heading.iter().chain(&body).filter(|word| word.bytes().all(|byte| byte.is_ascii_alphabetic()));
        let fields = [stems(&heading), stems(&body), spaced(spellings.cloned()), spaced(exact.into_iter().flatten())];
        Self { fields, stuffing: worst }
    }
}

fn stuffing(keywords: &[String]) -> f32 {
    let repetition = keywords.chunks(STRETCH).map(words::repetition).fold(0.0, f32::max);
    ((repetition - USUAL_REPETITION) / (WORST_REPETITION - USUAL_REPETITION)).clamp(0.0, 1.0)
}

fn spaced(words: impl Iterator<Item = String>) -> String {
    Vec::from_iter(words.collect::<BTreeSet<_>>()).join(" ")
}
