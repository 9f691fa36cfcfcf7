use std::sync::{
    Arc,
    atomic::{AtomicI64, Ordering::Relaxed},
};

use chrono::{DateTime, SubsecRound, TimeDelta, Utc};

pub type Time = DateTime<Utc>;

/// The only source of the date and time. Tests move it instead of sleeping.
#[derive(Clone, Default)]
pub struct Clock {
    offset_ms: Arc<AtomicI64>,
}

impl Clock {
    /// To the millisecond, which is what the database keeps.
    #[expect(clippy::disallowed_methods)]
    pub fn now(&self) -> Time {
        Utc::now().trunc_subsecs(3) + TimeDelta::milliseconds(self.offset_ms.load(Relaxed))
    }

    pub fn advance(&self, by: TimeDelta) {
        self.offset_ms.fetch_add(by.num_milliseconds(), Relaxed);
    }

    pub fn set(&self, to: Time) {
        self.advance(to - self.now());
    }
}
