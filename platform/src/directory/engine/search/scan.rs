//! The quick passes that narrow the directory down, with sketches in place of vectors.

use super::{
    super::{entry::PROFILE, places::PlaceFilter},
    Search, evidence,
};

/// The suppliers whose rows are scored one by one.
const LONGLIST: usize = 1000;
/// The suppliers that get a close look, and so the most that paging reaches.
const SHORTLIST: usize = 200;
const KEYWORD_WEIGHT: f32 = 0.6;
/// Stands in for the cosine of a row that has no vector but has every word of the query.
const COSINE_OF_FULL_MATCH: f32 = 0.9;
const PROFILE_WEIGHT: f32 = 0.15;
const WITHOUT_VECTOR: f32 = KEYWORD_WEIGHT + COSINE_OF_FULL_MATCH;

impl Search<'_> {
    pub(super) fn shortlist(&self, place: Option<&PlaceFilter>) -> Vec<usize> {
        let eligible = self.snapshot.entries.iter().enumerate().filter(|(_, entry)| {
            place.is_none_or(|place| place.nearness(&entry.location).is_some())
                && self.max_price.is_none_or(|limit| entry.rows_within(limit).next().is_some())
        });
        let longlist = best(LONGLIST, eligible.map(|(supplier, _)| (self.ceiling(supplier), supplier)));
        let mut rows = Vec::new();
        let scored = longlist.into_iter().map(|supplier| {
            self.rough_scores(supplier, &mut rows);
            let best = match self.max_price {
                Some(limit) => self.snapshot.entries[supplier]
                    .rows_within(limit)
                    .map(|row| rows[row])
                    .fold(rows[PROFILE], f32::max),
                None => rows.iter().copied().fold(rows[PROFILE], f32::max),
            };
            (best + PROFILE_WEIGHT * rows[PROFILE], supplier)
        });
        best(SHORTLIST, scored)
    }

    /// The rough score that the supplier would have if all that it matches were in one row.
    fn ceiling(&self, supplier: usize) -> f32 {
        let strength = self.matches.greatest_strength(supplier);
        let cosine = self.sense.as_ref().map_or(0.0, |sense| sense.sketch.nearest(self.snapshot.sketches(supplier)));
        let bonus = evidence::bonus(self.matches.named(supplier).map(|(_, exact)| exact).max());
        (cosine + KEYWORD_WEIGHT * strength).max(WITHOUT_VECTOR * strength) + bonus
    }

    /// Fills `rows` with a score for each row of the supplier.
    pub(super) fn rough_scores(&self, supplier: usize, rows: &mut Vec<f32>) {
        self.matches.strengths(supplier, rows);
        rows.iter_mut().for_each(|row| *row *= WITHOUT_VECTOR);
        if let Some((sense, vectors)) = self.comparable(supplier) {
            let mut sketches = vectors.sketches.as_slice();
            for passages in vectors.rows.chunk_by(usize::eq) {
                let (own, rest) = sketches.split_at(passages.len());
                let row = &mut rows[passages[0]];
                *row = *row * (KEYWORD_WEIGHT / WITHOUT_VECTOR) + sense.sketch.nearest(own);
                sketches = rest;
            }
        }
        for (row, exact) in self.matches.named(supplier) {
            rows[row] += evidence::bonus(Some(exact));
        }
    }
}

/// The suppliers with the highest scores above zero, in no order.
fn best(count: usize, scored: impl Iterator<Item = (f32, usize)>) -> Vec<usize> {
    let mut scored: Vec<_> = scored.filter(|(score, _)| *score > 0.0).collect();
    if scored.len() > count {
        scored.select_nth_unstable_by(count, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    }
    scored.into_iter().take(count).map(|(_, supplier)| supplier).collect()
}
