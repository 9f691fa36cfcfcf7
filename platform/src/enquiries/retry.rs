//! Finds the writes that a request repeats. A retry key counts for 24 hours.

use std::collections::HashMap;

use chrono::TimeDelta;

use crate::{
    Result, Time,
    db::{Row, Tx, rows, values},
};

pub(super) type RetryKey = [u8; 32];

pub(super) struct RetryTable {
    /// Selects `retry_key`, `created_at` and whatever a repeat is answered with.
    pub find: &'static str,
    pub release: &'static str,
}

impl RetryTable {
    /// The rows that hold these keys. Keys that are too old are released for new use.
    pub async fn earlier(&self, tx: &mut Tx, keys: &[RetryKey], now: Time) -> Result<HashMap<Vec<u8>, Row>> {
        let (mut live, mut expired) = (HashMap::new(), Vec::new());
        for row in rows(self.find, keys.iter().map(|key| values![*key])).all(&mut *tx).await? {
            let key: Vec<u8> = row.get("retry_key")?;
            if now - row.get::<Time>("created_at")? < TimeDelta::hours(24) {
                live.insert(key, row);
            } else {
                expired.push(key);
            }
        }
        rows(self.release, expired.iter().map(|key| values![&key[..]])).run(tx).await?;
        Ok(live)
    }
}
