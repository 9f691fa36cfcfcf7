//! The directory's index. Searches read an immutable snapshot, which each commit replaces.

use std::{collections::BTreeMap, sync::Arc};

use parking_lot::{Mutex, RwLock};

use super::{
    Document, Embeddings, Found, Model, Query,
    entry::Entry,
    keywords::{Keywords, RowText, Segments},
    meaning::Sketch,
    search::search,
};

#[derive(Default)]
pub struct Index {
    /// By supplier, since the last commit. `None` is a removal.
    changes: Mutex<BTreeMap<i64, Option<Addition>>>,
    /// Locked for the length of a commit.
    segments: Mutex<Segments>,
    snapshot: RwLock<Option<Arc<Snapshot>>>,
}

struct Addition {
    entry: Arc<Entry>,
    texts: Vec<RowText>,
}

pub(super) struct Snapshot {
    /// In order of id.
    pub entries: Vec<Arc<Entry>>,
    pub keywords: Keywords,
    /// A copy of every entry's sketches in one block, which is several times quicker to read through.
    sketches: Vec<Sketch>,
    /// Where each entry's sketches start, then where the last end.
    first_sketches: Vec<usize>,
}

impl Snapshot {
    fn new(entries: Vec<Arc<Entry>>, segments: &Segments) -> Self {
        let each = entries.iter().map(|entry| entry.vectors.as_ref().map_or(&[][..], |vectors| &vectors.sketches));
        let each: Vec<_> = each.collect();
        let mut first_sketches = vec![0];
        for (at, sketches) in each.iter().enumerate() {
            first_sketches.push(first_sketches[at] + sketches.len());
        }
        Self { keywords: Keywords::new(segments, &entries), sketches: each.concat(), first_sketches, entries }
    }

    pub fn sketches(&self, supplier: usize) -> &[Sketch] {
        &self.sketches[self.first_sketches[supplier]..self.first_sketches[supplier + 1]]
    }
}

impl Index {
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds or replaces a supplier at the next commit. Embeddings that are out of date serve for the unchanged parts.
    pub fn put(&self, document: &Document, embeddings: Option<&Embeddings>) {
        let texts = RowText::all(document);
        let entry = Arc::new(Entry::new(document, &texts, embeddings));
        self.changes.lock().insert(document.id, Some(Addition { entry, texts }));
    }

    /// Removes a supplier at the next commit.
    pub fn remove(&self, id: i64) {
        self.changes.lock().insert(id, None);
    }

    /// Makes the changes searchable, all at once. After a failure they wait for the next commit.
    pub fn commit(&self) -> Result<(), String> {
        let mut segments = self.segments.lock();
        let changes = std::mem::take(&mut *self.changes.lock());
        if changes.is_empty() {
            return Ok(());
        }
        let mut entries = self.snapshot().map_or_else(Vec::new, |snapshot| snapshot.entries.clone());
        entries.retain(|entry| !changes.contains_key(&entry.id));
        entries.extend(changes.values().flatten().map(|addition| addition.entry.clone()));
        entries.sort_by_key(|entry| entry.id);

        let texts = changes.iter().map(|(id, change)| (*id, change.as_ref().map_or(&[][..], |added| &added.texts)));
        match segments.replace(&texts.collect()) {
            Ok(()) => {
                let snapshot = Arc::new(Snapshot::new(entries, &segments));
                // Freed once the lock is released.
                let _earlier = self.snapshot.write().replace(snapshot);
                Ok(())
            }
            Err(error) => {
                let mut waiting = self.changes.lock();
                let newer = std::mem::replace(&mut *waiting, changes);
                waiting.extend(newer);
                Err(format!("Cannot update the search index: {error}"))
            }
        }
    }

    /// How many suppliers are searchable.
    #[allow(clippy::len_without_is_empty, reason = "the count is only reported")]
    pub fn len(&self) -> usize {
        self.snapshot().map_or(0, |snapshot| snapshot.entries.len())
    }

    /// Without a model, and for suppliers that this model has not embedded, keywords alone decide.
    pub fn search(&self, model: Option<&Model>, query: &Query) -> Found {
        search(self.snapshot().as_deref(), model, query)
    }

    fn snapshot(&self) -> Option<Arc<Snapshot>> {
        self.snapshot.read().clone()
    }
}
