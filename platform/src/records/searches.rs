//! What agents look for in a catalogue. It is counted in memory and saved with the usage.

use std::collections::HashMap;

use chrono::TimeDelta;
use parking_lot::Mutex;

use super::INSIGHT_DAYS;
use crate::{
    Platform, Result,
    db::{rows, sql, values},
    suppliers::PublicTenant,
};

/// Different searches that one supplier's day holds, so that a flood of them cannot fill the database.
const MOST_A_DAY: usize = 300;
const LONGEST: usize = 80;

/// For each search of the day: whether it found anything, and how often it was made since it was last saved.
type Counts = HashMap<String, (bool, u32)>;

/// A day, and its searches.
#[derive(Default)]
pub(crate) struct Searches(Mutex<(String, Counts)>);

impl Searches {
    pub fn take_unsaved(&self, day: &str) -> Vec<(String, bool, u32)> {
        let (held_day, searches) = &mut *self.0.lock();
        let made = searches.iter_mut().filter(|(_, (_, count))| *count > 0);
        let unsaved = made.map(|(query, (found, count))| (query.clone(), *found, std::mem::take(count))).collect();
        if !searches.is_empty() && held_day != day {
            if !held_day.is_empty() {
                *searches = HashMap::new();
            }
            *held_day = day.into();
        }
        unsaved
    }
}

impl PublicTenant {
    pub fn note_search(&self, query: &str, found: bool) {
        let query: String =
            query.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase().chars().take(LONGEST).collect();
        let (_, searches) = &mut *self.meter.searches.0.lock();
        if searches.len() < MOST_A_DAY || searches.contains_key(&query) {
            let seen = searches.entry(query).or_default();
            *seen = (found, seen.1 + 1);
        }
    }
}

impl Platform {
    pub(crate) async fn flush_searches(&self) -> Result<()> {
        let day = self.now().date_naive().to_string();
        let mut unsaved = self.limits.take_searches(&day);
        if unsaved.is_empty() {
            return Ok(());
        }
        unsaved.sort_unstable();
        let mut tx = self.db.begin().await?;
        // A supplier that was erased meanwhile gets no rows.
        let save = rows(
            "WITH made (supplier_id, day, query, found, count) AS ({rows})
             INSERT INTO searches (supplier_id, day, query, found, count) SELECT * FROM made
             WHERE EXISTS (SELECT 1 FROM suppliers WHERE id = made.supplier_id)
             ON CONFLICT (supplier_id, day, query) DO UPDATE SET found = excluded.found, count = searches.count + excluded.count",
            unsaved.iter().map(|(supplier_id, (query, found, count))| values![*supplier_id, &day, query, *found, *count]),
        );
        save.run(&mut tx).await?;
        tx.commit().await
    }

    pub(crate) async fn drop_old_searches(&self) -> Result<()> {
        let old = (self.now() - TimeDelta::days(INSIGHT_DAYS.into())).date_naive().to_string();
        sql("DELETE FROM searches WHERE day < $1").bind(old).run(&self.db).await.map(drop)
    }
}
