//! How fast a supplier usually answers, and so when an agent should look again.

use super::State;
use crate::{
    Platform, Result,
    db::sql,
    suppliers::{Edit, Tenant},
};

const MINUTE: u32 = 60;
const HOUR: u32 = 60 * MINUTE;
/// The usual time is rounded up to one of these, so that it rarely changes.
const STEPS: [u32; 10] =
    [5 * MINUTE, 15 * MINUTE, 30 * MINUTE, HOUR, 2 * HOUR, 4 * HOUR, 8 * HOUR, 24 * HOUR, 72 * HOUR, 168 * HOUR];

impl Tenant {
    pub fn check_after_seconds(&self, state: State, now: crate::Time) -> u32 {
        let closed_for = self.availability.hours.next_open(now).map_or(0, |opens| (opens - now).num_seconds() as u32);
        match state {
            State::WaitingForSupplier => {
                closed_for + self.usual_reply_seconds.map_or(5 * MINUTE, |usual| (usual / 4).min(6 * HOUR))
            }
            State::WaitingForAgent => 6 * HOUR,
            State::Closed => 24 * HOUR,
        }
    }
}

impl Platform {
    /// The median wait for a first reply, over those of the last fifty enquiries that got one.
    pub(crate) async fn measure_replies(&self, supplier_id: i64) -> Result<()> {
        let select = sql(
            "SELECT first_reply_at - created_at AS wait FROM (
                 SELECT first_reply_at, created_at FROM conversations WHERE supplier_id = $1 ORDER BY number DESC LIMIT 50
             ) AS latest WHERE first_reply_at IS NOT NULL ORDER BY wait",
        );
        let waits = select.bind(supplier_id).all(&self.db).await?;
        let Some(middle) = waits.get(waits.len() / 2) else { return Ok(()) };
        let seconds = middle.get::<i64>("wait")? / 1_000;
        let usual = STEPS.into_iter().find(|step| seconds <= i64::from(*step)).unwrap_or(STEPS[STEPS.len() - 1]);
        if self.tenant_by_id(supplier_id).await?.usual_reply_seconds == Some(usual) {
            return Ok(());
        }
        let mut edit = Edit::begin(self, supplier_id).await?;
        sql("UPDATE suppliers SET reply_seconds = $2 WHERE id = $1")
            .bind(supplier_id)
            .bind(usual)
            .run(&mut edit.tx)
            .await?;
        edit.commit().await
    }
}
