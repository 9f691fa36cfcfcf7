//! Keeps rows in tantivy segments. They are written and merged on the calling thread, a few rows at a time: tantivy's
//! own writer has threads and a large arena, whose memory the allocator keeps long after they are gone.

use std::collections::BTreeMap;

use tantivy::{
    BitSet, Index, IndexSettings, SegmentReader, TantivyDocument,
    directory::{OwnedBytes, RamDirectory},
    fastfield::{AliveBitSet, write_alive_bitset},
    indexer::merge_filtered_segments,
    schema::{IndexRecordOption, Schema, TextFieldIndexing, TextOptions},
};

use super::rows::{FIELDS, RowText};

const ROWS_PER_NEW_SEGMENT: usize = 1000;
const INITIAL_ARENA_BYTES: usize = 1 << 20;
/// A segment is merged with the later ones once it is no more than this many times their size.
const SIZE_RATIO: usize = 2;

/// Oldest and largest first.
#[derive(Default)]
pub struct Segments(pub(super) Vec<Segment>);

pub(super) struct Segment {
    segment: tantivy::Segment,
    pub reader: SegmentReader,
    /// The supplier's id and the row of each document; `None` once it is replaced or removed.
    pub rows: Vec<Option<(i64, u32)>>,
}

impl Segments {
    /// Replaces all rows of these suppliers. It is safe to repeat after a failure.
    pub fn replace(&mut self, suppliers: &BTreeMap<i64, &[RowText]>) -> tantivy::Result<()> {
        for row in self.0.iter_mut().flat_map(|segment| &mut segment.rows) {
            row.take_if(|(id, _)| suppliers.contains_key(id));
        }
        self.0.retain(|segment| segment.alive() > 0);
        let rows = suppliers.iter().flat_map(|(id, texts)| (0..).zip(*texts).map(|(row, text)| ((*id, row), text)));
        for batch in rows.collect::<Vec<_>>().chunks(ROWS_PER_NEW_SEGMENT) {
            self.0.push(Segment::write(batch)?);
            self.merge_latest()?;
        }
        Ok(())
    }

    fn merge_latest(&mut self) -> tantivy::Result<()> {
        let (mut count, mut rows) = (0, 0);
        for alive in self.0.iter().rev().map(Segment::alive) {
            if count > 0 && alive > rows * SIZE_RATIO {
                break;
            }
            (count, rows) = (count + 1, rows + alive);
        }
        if count > 1 {
            let first = self.0.len() - count;
            let merged = Segment::merge(&self.0[first..])?;
            self.0.splice(first.., [merged]);
        }
        Ok(())
    }
}

impl Segment {
    fn write(rows: &[((i64, u32), &RowText)]) -> tantivy::Result<Self> {
        let builder = Index::builder().schema(schema()).settings(settings());
        let mut writer = builder.single_segment_index_writer(RamDirectory::create(), INITIAL_ARENA_BYTES)?;
        for (_, text) in rows {
            let mut document = TantivyDocument::new();
            FIELDS.into_iter().zip(&text.fields).for_each(|(field, words)| document.add_text(field, words));
            writer.add_document(document)?;
        }
        Self::open(&writer.finalize()?, rows.iter().map(|(row, _)| Some(*row)).collect())
    }

    /// A merge keeps the order of the documents that are alive.
    fn merge(parts: &[Self]) -> tantivy::Result<Self> {
        let segments: Vec<_> = parts.iter().map(|part| part.segment.clone()).collect();
        let alive = parts.iter().map(|part| part.alive_set().map(Some)).collect::<tantivy::Result<_>>()?;
        let merged = merge_filtered_segments(&segments, settings(), alive, RamDirectory::create())?;
        Self::open(&merged, parts.iter().flat_map(|part| &part.rows).copied().filter(Option::is_some).collect())
    }

    fn open(index: &Index, rows: Vec<Option<(i64, u32)>>) -> tantivy::Result<Self> {
        let segment = index.searchable_segments()?.pop();
        let segment = segment.ok_or_else(|| tantivy::TantivyError::InternalError("no segment was written".into()))?;
        Ok(Self { reader: SegmentReader::open(&segment)?, segment, rows })
    }

    fn alive(&self) -> usize {
        self.rows.iter().flatten().count()
    }

    fn alive_set(&self) -> tantivy::Result<AliveBitSet> {
        let (mut set, mut bytes) = (BitSet::with_max_value(self.reader.max_doc()), Vec::new());
        for (document, _) in (0..).zip(&self.rows).filter(|(_, row)| row.is_some()) {
            set.insert(document);
        }
        write_alive_bitset(&set, &mut bytes)?;
        Ok(AliveBitSet::open(OwnedBytes::new(bytes)))
    }
}

fn settings() -> IndexSettings {
    IndexSettings { docstore_compress_dedicated_thread: false, ..IndexSettings::default() }
}

/// Fields are numbered in the order in which they are added, which is that of `FIELDS`.
fn schema() -> Schema {
    let mut schema = Schema::builder();
    let indexing = TextFieldIndexing::default().set_tokenizer("whitespace").set_index_option(IndexRecordOption::Basic);
    for name in ["heading", "body", "spellings", "exact"] {
        schema.add_text_field(name, TextOptions::default().set_indexing_options(indexing.clone()));
    }
    schema.build()
}
