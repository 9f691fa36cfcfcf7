use std::num::NonZeroU32;

use crate::{
    Error, Platform, Result,
    db::{Row, Tx, sql},
    suppliers::next_revision,
};

/// The plan of a supplier that was given no other.
pub const DEFAULT_PLAN: &str = "free";

/// What a supplier may use. `None` is no limit.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub name: String,
    pub calls_per_second: Option<NonZeroU32>,
    pub enquiries_per_day: Option<u32>,
    /// For attachments.
    pub storage_megabytes: Option<u32>,
}

/// `None` leaves a limit as it is, and `Some(None)` lifts it.
#[derive(Default)]
pub struct PlanChange {
    pub calls_per_second: Option<Option<NonZeroU32>>,
    pub enquiries_per_day: Option<Option<u32>>,
    pub storage_megabytes: Option<Option<u32>>,
}

impl Plan {
    pub(crate) fn read(row: &Row) -> Result<Self> {
        Ok(Self {
            name: row.get("name")?,
            calls_per_second: row.optional("calls_per_second")?.and_then(NonZeroU32::new),
            enquiries_per_day: row.optional("enquiries_per_day")?,
            storage_megabytes: row.optional("storage_megabytes")?,
        })
    }

    pub fn storage_bytes(&self) -> Option<usize> {
        self.storage_megabytes.map(|megabytes| (megabytes as usize) << 20)
    }

    async fn lock_or_create(tx: &mut Tx, name: &str) -> Result<Self> {
        sql("INSERT INTO plans (name) VALUES ($1) ON CONFLICT DO NOTHING").bind(name).run(&mut *tx).await?;
        Self::read(&sql("SELECT * FROM plans WHERE name = $1 {lock}").bind(name).one(tx).await?)
    }
}

impl Platform {
    /// Creates the plan or changes it, for every supplier that is on it.
    pub async fn set_plan(&self, name: &str, change: PlanChange) -> Result<Plan> {
        let name = name.trim().to_lowercase();
        if !(1..=40).contains(&name.len()) || !name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c)) {
            return Err(Error::invalid("name", "Use up to 40 letters, digits, hyphens and underscores."));
        }
        let mut tx = self.db.begin().await?;
        let revision = next_revision(&mut tx).await?;
        let mut plan = Plan::lock_or_create(&mut tx, &name).await?;
        plan.calls_per_second = change.calls_per_second.unwrap_or(plan.calls_per_second);
        plan.enquiries_per_day = change.enquiries_per_day.unwrap_or(plan.enquiries_per_day);
        plan.storage_megabytes = change.storage_megabytes.unwrap_or(plan.storage_megabytes);
        sql("UPDATE plans SET calls_per_second = $2, enquiries_per_day = $3, storage_megabytes = $4 WHERE name = $1")
            .bind(&name)
            .bind(plan.calls_per_second.map(NonZeroU32::get))
            .bind(plan.enquiries_per_day)
            .bind(plan.storage_megabytes)
            .run(&mut tx)
            .await?;
        sql("UPDATE suppliers SET revision = $2 WHERE plan = $1").bind(&name).bind(revision).run(&mut tx).await?;
        tx.commit().await?;
        self.follow_revisions().await?;
        Ok(plan)
    }

    pub async fn plans(&self) -> Result<Vec<Plan>> {
        sql("SELECT * FROM plans ORDER BY name").all(&self.db).await?.iter().map(Plan::read).collect()
    }
}
