//! A supplier's records as a whole: figures drawn from them, taking them away, and erasing them.

mod erase;
mod export;
mod insight;
mod searches;

pub use export::ExportFormat;
pub use insight::{INSIGHT_DAYS, Insight};
pub(crate) use searches::Searches;
