//! Which suppliers wait for the indexer or the embedder. The newest edit goes first, ahead of any bulk import.

use std::{cmp::Reverse, collections::HashMap};

use crate::Time;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Index,
    Indexing,
    Embed,
}

#[derive(Default)]
pub struct Backlog {
    /// Every edit up to this revision is here or done.
    pub seen: i64,
    /// By supplier: its next step, and the revision of its last edit.
    steps: HashMap<i64, (Step, i64)>,
    /// When a sale starts or ends, which changes a price with no edit.
    price_changes: HashMap<i64, Time>,
}

impl Backlog {
    /// Takes suppliers with the revision of their last edit.
    pub fn add(&mut self, edits: Vec<(i64, i64)>) {
        let before = self.seen;
        for (id, revision) in edits.into_iter().filter(|(_, revision)| *revision > before) {
            self.steps.insert(id, (Step::Index, revision));
            self.seen = self.seen.max(revision);
        }
    }

    pub fn index_again(&mut self, id: i64) {
        self.steps.entry(id).or_insert((Step::Index, 0)).0 = Step::Index;
    }

    pub fn note_price_changes(&mut self, now: Time) {
        let due: Vec<_> = self.price_changes.extract_if(|_, at| *at <= now).collect();
        due.into_iter().for_each(|(id, _)| self.index_again(id));
    }

    /// Also takes those whose last turn failed.
    pub fn take_for_indexing(&mut self, most: usize) -> Vec<i64> {
        let ids = self.newest(most, |step| step != Step::Embed);
        for id in &ids {
            self.steps.entry(*id).and_modify(|(step, _)| *step = Step::Indexing);
        }
        ids
    }

    pub fn indexed(&mut self, id: i64, lacks_vectors: bool, price_change: Option<Time>) {
        match price_change {
            Some(at) => self.price_changes.insert(id, at),
            None => self.price_changes.remove(&id),
        };
        match self.steps.get_mut(&id) {
            Some((step @ Step::Indexing, _)) if lacks_vectors => *step = Step::Embed,
            Some((Step::Indexing, _)) => drop(self.steps.remove(&id)),
            // An edit or new vectors came meanwhile, so it needs another turn.
            _ => {}
        }
    }

    pub fn to_embed(&self, most: usize) -> Vec<i64> {
        self.newest(most, |step| step == Step::Embed)
    }

    pub fn count(&self, wanted: impl Fn(Step) -> bool) -> usize {
        self.steps.values().filter(|(step, _)| wanted(*step)).count()
    }

    fn newest(&self, most: usize, wanted: impl Fn(Step) -> bool) -> Vec<i64> {
        let waiting = self.steps.iter().filter(|(_, (step, _))| wanted(*step));
        let mut waiting: Vec<_> = waiting.map(|(id, (_, revision))| (Reverse(*revision), *id)).collect();
        if waiting.len() > most {
            waiting.select_nth_unstable(most);
            waiting.truncate(most);
        }
        waiting.sort_unstable();
        waiting.into_iter().map(|(_, id)| id).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_edit_overtakes_an_import() {
        let mut backlog = Backlog::default();
        backlog.add((1..100).map(|id| (id, 1)).collect());
        backlog.add(vec![(50, 2)]);
        assert_eq!(backlog.take_for_indexing(2), [50, 1]);
    }

    #[test]
    fn vectors_that_arrive_during_indexing_are_not_lost() {
        let mut backlog = Backlog::default();
        backlog.add(vec![(7, 1)]);
        backlog.take_for_indexing(1);
        backlog.index_again(7);
        backlog.indexed(7, false, None);
        assert_eq!(backlog.take_for_indexing(1), [7]);
    }
}
