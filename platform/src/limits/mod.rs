//! Plans, rates, daily allowances and metering.

mod address;
mod plan;
mod rate;
mod tally;
mod usage;

pub use address::Address;
pub use plan::{DEFAULT_PLAN, Plan, PlanChange};
pub(crate) use rate::Limits;
pub(crate) use tally::{Allowance, refund, spend, spend_each, window_end};
pub(crate) use usage::Meter;
pub use usage::{Tool, Usage};
