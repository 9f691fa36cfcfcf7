//! Quotes: offers that never change once sent, and what becomes of them.

mod form;
mod offer;
mod quote;
mod respond;
mod send;

pub use form::{DEFAULT_VALID_DAYS, LineForm, MAX_LINES, QuoteForm};
pub use offer::{Line, Offer};
pub(crate) use quote::reference;
pub use quote::{Quote, Status};
pub use respond::Decision;
