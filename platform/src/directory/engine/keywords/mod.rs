//! Keyword search. Tantivy holds the words; scoring is ours, because a supplier is many rows.

mod matches;
mod rows;
mod segments;
mod typos;

use std::{ops::Range, sync::Arc};

pub use matches::{Matches, Share};
pub use rows::RowText;
pub use segments::Segments;
use tantivy::{
    SegmentReader, Term,
    schema::{Field, IndexRecordOption},
};

use super::{entry::Entry, words};

const MAX_EXACT_BYTES: usize = 200;

/// A query that names a thing outright.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exact {
    ServiceName,
    SupplierName,
    Code,
}

impl Exact {
    fn key(self, text: &str) -> Option<String> {
        let key = if self == Self::Code { words::code(text)? } else { words::name_key(text) };
        (1..=MAX_EXACT_BYTES).contains(&key.len()).then(|| format!("{}{key}", self as u8))
    }
}

/// The words of one snapshot. Rows are numbered through all suppliers, in the order of its entries.
pub struct Keywords {
    /// With a slot for each document in it; `None` if that is deleted.
    segments: Vec<(SegmentReader, Vec<Option<Slot>>)>,
    /// Each supplier's first row, then the number of rows.
    first_rows: Vec<usize>,
}

#[derive(Clone, Copy)]
struct Slot {
    supplier: u32,
    row: u32,
}

impl Keywords {
    pub fn new(segments: &Segments, entries: &[Arc<Entry>]) -> Self {
        let ids: Vec<_> = entries.iter().map(|entry| entry.id).collect();
        let mut first_rows = vec![0];
        for (at, entry) in entries.iter().enumerate() {
            first_rows.push(first_rows[at] + entry.rows.len());
        }
        let slot = |row: &Option<(i64, u32)>| {
            let (id, row) = (*row)?;
            let supplier = ids.binary_search(&id).ok()?;
            Some(Slot { supplier: supplier as u32, row: first_rows[supplier] as u32 + row })
        };
        let segments = segments.0.iter().map(|each| (each.reader.clone(), each.rows.iter().map(slot).collect()));
        Self { segments: segments.collect(), first_rows }
    }

    fn suppliers(&self) -> usize {
        self.first_rows.len() - 1
    }

    fn rows(&self, supplier: usize) -> Range<usize> {
        self.first_rows[supplier]..self.first_rows[supplier + 1]
    }

    /// Calls `visit` with each row that has the word in the field, and the number of words there.
    fn each_row(&self, field: Field, word: &str, mut visit: impl FnMut(Slot, u32)) -> tantivy::Result<()> {
        let term = Term::from_field_text(field, word);
        for (segment, slots) in &self.segments {
            let postings = segment.inverted_index(field)?.read_block_postings(&term, IndexRecordOption::Basic)?;
            let Some(mut postings) = postings else { continue };
            let lengths = segment.get_fieldnorms_reader(field)?;
            while !postings.docs().is_empty() {
                for document in postings.docs() {
                    if let Some(slot) = slots[*document as usize] {
                        visit(slot, lengths.fieldnorm(*document));
                    }
                }
                postings.advance();
            }
        }
        Ok(())
    }
}
