//! What a supplier sells, and at which prices.

mod edit;
mod form;
pub mod import;
mod order;
mod published;
mod question;
mod search;
mod service;
mod size;
mod word_index;

pub use form::{PriceForm, ServiceForm};
pub use order::{MAX_ORDER_ITEMS, OrderItem};
pub use price_list;
pub use prices::{estimate, listing, price};
pub use published::Catalogue;
pub(crate) use published::SMALL;
pub(crate) use question::check_answers;
pub use question::{Answer, Question, QuestionForm, QuestionKind};
pub use search::Matches;
pub(crate) use search::words;
pub use service::{MAX_SERVICES, Service};
pub(crate) use service::{new_service_id, write_services};
pub(crate) use size::MAX_BYTES as MAX_CATALOGUE_BYTES;
