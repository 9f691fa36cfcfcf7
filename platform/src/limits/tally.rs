//! Allowances that last minutes or days. They are counted in the database, so they survive a restart and hold
//! across nodes.

use std::collections::BTreeMap;

use chrono::{DurationRound, TimeDelta};

use crate::{
    Platform, Result, Time,
    db::{Tx, rows, sql, values},
};

pub(crate) struct Allowance {
    pub name: String,
    pub limit: u32,
    pub ends_at: Time,
}

type Counts<'a> = BTreeMap<(Time, &'a str), i64>;

impl Allowance {
    fn key(&self) -> (Time, &str) {
        (self.ends_at, &self.name)
    }
}

/// The end of the window of this length that `now` falls in. Days end at midnight UTC.
pub(crate) fn window_end(now: Time, length: TimeDelta) -> Time {
    now.duration_trunc(length).unwrap_or(now) + length
}

/// Takes one from every allowance, or from none if one is spent, and then returns that one's index.
pub(crate) async fn spend(tx: &mut Tx, allowances: &[Allowance]) -> Result<Option<usize>> {
    Ok(spend_each(tx, &[allowances]).await?[0])
}

/// As [`spend`], for several requests in order.
pub(crate) async fn spend_each(tx: &mut Tx, requests: &[&[Allowance]]) -> Result<Vec<Option<usize>>> {
    let mut asked = Counts::new();
    for allowance in requests.iter().copied().flatten() {
        *asked.entry(allowance.key()).or_default() += 1;
    }
    // Adding first locks the rows against other nodes, and is the only statement unless something is refused.
    let totals = add(tx, &asked).await?;
    let mut used: Counts =
        asked.iter().map(|(key, count)| (*key, totals[&(key.0, key.1.to_owned())] - count)).collect();
    let mut refunds = Counts::new();
    let mut outcomes = Vec::new();
    for request in requests {
        let spent = request.iter().position(|allowance| used[&allowance.key()] >= allowance.limit.into());
        for allowance in *request {
            match spent {
                None => *used.entry(allowance.key()).or_default() += 1,
                Some(_) => *refunds.entry(allowance.key()).or_default() -= 1,
            }
        }
        outcomes.push(spent);
    }
    add(tx, &refunds).await?;
    Ok(outcomes)
}

pub(crate) async fn refund(tx: &mut Tx, allowances: &[Allowance]) -> Result<()> {
    add(tx, &allowances.iter().map(|allowance| (allowance.key(), -1)).collect()).await.map(drop)
}

/// Rows go in sorted order, so that two nodes cannot deadlock.
async fn add(tx: &mut Tx, counts: &Counts<'_>) -> Result<BTreeMap<(Time, String), i64>> {
    let totals = rows(
        "INSERT INTO tallies (ends_at, name, used) {rows}
         ON CONFLICT (ends_at, name) DO UPDATE SET used = tallies.used + excluded.used
         RETURNING ends_at, name, used",
        counts.iter().map(|((ends_at, name), count)| values![*ends_at, *name, *count]),
    );
    totals.all(tx).await?.iter().map(|row| Ok(((row.get("ends_at")?, row.get("name")?), row.get("used")?))).collect()
}

impl Platform {
    pub(crate) async fn used_of(&self, allowance: &Allowance) -> Result<u32> {
        let tally = sql("SELECT used FROM tallies WHERE ends_at = $1 AND name = $2");
        let row = tally.bind(allowance.ends_at).bind(&allowance.name).optional(&self.db).await?;
        row.map_or(Ok(0), |row| row.get("used"))
    }

    pub(crate) async fn drop_ended_tallies(&self) -> Result<()> {
        // The margin covers nodes whose clocks differ.
        let ended = self.now() - TimeDelta::hours(1);
        sql("DELETE FROM tallies WHERE ends_at < $1").bind(ended).run(&self.db).await.map(drop)
    }
}
