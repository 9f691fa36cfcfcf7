//! Which rows have which words of a query, and what those words are worth.

use std::collections::{BTreeMap, HashMap, HashSet};

use tantivy::schema::Field;

use super::{
    super::{Model, entry::PROFILE, words},
    Exact, Keywords,
    rows::{BODY, EXACT, HEADING},
};

const MAX_TERMS: usize = 24;
/// Endings that the stemmer keeps, though a "plumber" does "plumbing".
const TRADE_ENDINGS: [&str; 4] = ["er", "or", "ist", "ician"];
const MIN_TRADE_STEM: usize = 4;
/// A word's strength in each field, and the number of words there that halves it.
const FIELD_STRENGTHS: [(Field, f32, f32); 2] = [(HEADING, 1.0, 30.0), (BODY, 0.75, 100.0)];
/// Added when rarity is counted, so that a word does not look common in a directory of three.
const IMAGINED_SUPPLIERS: f32 = 20.0;
const RELATIVE_STRENGTH: f32 = 0.7;
const CORRECTED_STRENGTH: f32 = 0.8;
/// What a word counts for in one row when only another service of the supplier has it.
const SIBLING_STRENGTH: f32 = 0.4;
const FULL_STRENGTH: f32 = u8::MAX as f32;

/// How much of a query a row has, from 0 to 1, with rare words counting for more.
#[derive(Clone, Copy, Default)]
pub struct Share {
    /// Counts a word wherever it stands.
    pub present: f32,
    /// Counts it fully only in a short name, and less in a long text.
    pub strength: f32,
}

pub struct Matches<'a> {
    keywords: &'a Keywords,
    terms: Vec<TermMatches>,
    exact: BTreeMap<usize, Exact>,
    /// The query with its typos corrected.
    pub text: String,
    /// The share of its words that no supplier uses and that look like no word to the model.
    pub gibberish: f32,
}

struct TermMatches {
    weight: f32,
    /// The word's strength in each row; 0 where it is absent.
    rows: Vec<u8>,
    /// Its greatest strength in each supplier.
    suppliers: Vec<u8>,
}

impl Keywords {
    /// The model, if any, tells real words from typos and gibberish.
    pub fn matches(&self, text: &str, model: Option<&Model>) -> tantivy::Result<Matches<'_>> {
        let (mut terms, mut corrections, mut seen, mut gibberish) = (Vec::new(), HashMap::new(), HashSet::new(), 0);
        for word in words::keywords(text).into_iter().filter(|word| seen.insert(words::stem(word))).take(MAX_TERMS) {
            let mut term = self.term(&word, 1.0)?;
            if term.is_absent() && !model.is_some_and(|model| model.knows(&word)) {
                match self.correction(&word)? {
                    Some(correction) => {
                        term = self.term(&correction, CORRECTED_STRENGTH)?;
                        corrections.insert(word, correction);
                    }
                    None => gibberish += usize::from(model.is_some_and(|model| model.is_gibberish(&word))),
                }
            }
            terms.push(term);
        }
        let total: f32 = terms.iter().map(|term| term.weight).sum();
        terms.iter_mut().for_each(|term| term.weight /= total);
        let gibberish = gibberish as f32 / terms.len().max(1) as f32;
        terms.retain(|term| !term.is_absent());
        let corrected = corrected(text, &corrections);
        Ok(Matches { keywords: self, terms, exact: self.exact([text, &corrected])?, text: corrected, gibberish })
    }

    fn term(&self, word: &str, certainty: f32) -> tantivy::Result<TermMatches> {
        let (mut rows, mut suppliers) = (vec![0; self.first_rows[self.suppliers()]], vec![0; self.suppliers()]);
        for (stem, likeness) in with_relatives(words::stem(word)) {
            for (field, most, halving_length) in FIELD_STRENGTHS {
                let most = FULL_STRENGTH * most * certainty * likeness * halving_length;
                self.each_row(field, &stem, |slot, length| {
                    let strength = ((most / (halving_length + length as f32)) as u8).max(1);
                    for best in [&mut rows[slot.row as usize], &mut suppliers[slot.supplier as usize]] {
                        *best = strength.max(*best);
                    }
                })?;
            }
        }
        // Rarity is counted in suppliers, so that one huge catalogue cannot make a word look common.
        let holders = suppliers.iter().filter(|strength| **strength > 0).count();
        let weight = (1.0 + (self.suppliers() as f32 + IMAGINED_SUPPLIERS) / (holders as f32 + 1.0)).ln();
        Ok(TermMatches { weight, rows, suppliers })
    }

    fn exact(&self, texts: [&str; 2]) -> tantivy::Result<BTreeMap<usize, Exact>> {
        let whole = [Exact::ServiceName, Exact::SupplierName, Exact::Code].map(|kind| texts.map(|text| (kind, text)));
        // Among other words, a short number is a year or a quantity.
        let codes =
            texts[0].split_whitespace().filter(|piece| !piece.parse().is_ok_and(|n: u32| n < 10_000)).take(MAX_TERMS);
        let mut found = BTreeMap::new();
        for (kind, text) in whole.into_iter().flatten().chain(codes.map(|code| (Exact::Code, code))) {
            if let Some(key) = kind.key(text) {
                self.each_row(EXACT, &key, |slot, _| _ = found.insert(slot.row as usize, kind))?;
            }
        }
        Ok(found)
    }
}

impl TermMatches {
    fn is_absent(&self) -> bool {
        self.suppliers.iter().all(|strength| *strength == 0)
    }
}

fn with_relatives(stem: String) -> Vec<(String, f32)> {
    let root = TRADE_ENDINGS.iter().find_map(|ending| stem.strip_suffix(ending)).unwrap_or(&stem);
    let relatives = [""].iter().chain(&TRADE_ENDINGS).map(|ending| format!("{root}{ending}"));
    let relatives = relatives.filter(|relative| *relative != stem && root.len() >= MIN_TRADE_STEM);
    relatives.map(|relative| (relative, RELATIVE_STRENGTH)).chain([(stem.clone(), 1.0)]).collect()
}

fn corrected(text: &str, corrections: &HashMap<String, String>) -> String {
    let pieces = text.split_inclusive(|letter: char| !letter.is_alphabetic()).flat_map(|piece| {
        let (word, rest) = piece.split_at(piece.trim_end_matches(|letter: char| !letter.is_alphabetic()).len());
        [corrections.get(&words::plain(word)).map_or(word, String::as_str), rest]
    });
    pieces.collect()
}

impl Matches<'_> {
    /// What the row has by itself.
    pub fn own(&self, supplier: usize, row: usize) -> Share {
        let row = self.keywords.rows(supplier).start + row;
        self.share(|term| (term.rows[row] > 0, f32::from(term.rows[row])))
    }

    /// What it has with the help of its supplier's profile and, less so, of the other services.
    pub fn in_context(&self, supplier: usize, row: usize) -> Share {
        let first = self.keywords.rows(supplier).start;
        self.share(|term| {
            let own = term.rows[first + row].max(term.rows[first + PROFILE]);
            (own > 0, f32::from(own).max(SIBLING_STRENGTH * f32::from(term.suppliers[supplier])))
        })
    }

    fn share(&self, presence_and_strength: impl Fn(&TermMatches) -> (bool, f32)) -> Share {
        self.terms.iter().fold(Share::default(), |sum, term| {
            let (present, strength) = presence_and_strength(term);
            Share {
                present: sum.present + term.weight * f32::from(present),
                strength: sum.strength + term.weight * strength / FULL_STRENGTH,
            }
        })
    }

    /// A strength that no row of the supplier exceeds.
    pub fn greatest_strength(&self, supplier: usize) -> f32 {
        self.terms.iter().map(|term| term.weight * f32::from(term.suppliers[supplier])).sum::<f32>() / FULL_STRENGTH
    }

    /// Each row's own strength, into a buffer that the scan of all suppliers reuses.
    pub fn strengths(&self, supplier: usize, into: &mut Vec<f32>) {
        let rows = self.keywords.rows(supplier);
        into.clear();
        into.resize(rows.len(), 0.0);
        for term in self.terms.iter().filter(|term| term.suppliers[supplier] > 0) {
            let weight = term.weight / FULL_STRENGTH;
            into.iter_mut().zip(&term.rows[rows.clone()]).for_each(|(sum, own)| *sum += weight * f32::from(*own));
        }
    }

    pub fn exact(&self, supplier: usize, row: usize) -> Option<Exact> {
        self.exact.get(&(self.keywords.rows(supplier).start + row)).copied()
    }

    /// The rows of the supplier that the query names outright.
    pub fn named(&self, supplier: usize) -> impl Iterator<Item = (usize, Exact)> {
        let rows = self.keywords.rows(supplier);
        self.exact.range(rows.clone()).map(move |(row, exact)| (row - rows.start, *exact))
    }
}
