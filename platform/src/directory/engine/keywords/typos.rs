//! Finds the indexed word that a mistyped one stands for.

use std::collections::BTreeSet;

use tantivy::{Term, query::FuzzyTermQuery};

use super::{Keywords, rows::SPELLINGS};

/// The letters that a word needs before one, then two, of them may be wrong.
const MIN_LETTERS_BY_EDITS: [(u8, usize); 2] = [(1, 5), (2, 9)];
/// People seldom get a first letter wrong, and short words that differ in it are mostly different words.
const MIN_LETTERS_FOR_WRONG_START: usize = 7;
const MAX_CANDIDATES: usize = 20;

impl Keywords {
    /// The most used of the words that are fewest edits away.
    pub(super) fn correction(&self, typed: &str) -> tantivy::Result<Option<String>> {
        if !typed.bytes().all(|byte| byte.is_ascii_alphabetic()) {
            return Ok(None);
        }
        for (edits, _) in MIN_LETTERS_BY_EDITS.into_iter().filter(|(_, letters)| typed.len() >= *letters) {
            let any_start = edits == 1 && typed.len() >= MIN_LETTERS_FOR_WRONG_START;
            let candidates = self.spellings_near(typed, edits)?.into_iter();
            let (mut best, mut most_uses) = (None, 0);
            for word in candidates.filter(|word| any_start || word[..1] == typed[..1]).take(MAX_CANDIDATES) {
                let mut uses = 0;
                self.each_row(SPELLINGS, &word, |_, _| uses += 1)?;
                if uses > most_uses {
                    (best, most_uses) = (Some(word), uses);
                }
            }
            if best.is_some() {
                return Ok(best);
            }
        }
        Ok(None)
    }

    fn spellings_near(&self, typed: &str, edits: u8) -> tantivy::Result<BTreeSet<String>> {
        let automaton = FuzzyTermQuery::new(Term::from_field_text(SPELLINGS, typed), edits, true).automaton()?;
        let mut found = BTreeSet::new();
        for (segment, _) in &self.segments {
            let spellings = segment.inverted_index(SPELLINGS)?;
            let mut near = spellings.terms().search(&automaton).into_stream()?;
            while near.advance() {
                found.insert(String::from_utf8_lossy(near.key()).into_owned());
            }
        }
        Ok(found)
    }
}
