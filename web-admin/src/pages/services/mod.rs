//! The supplier's list of services, and the form for one.

mod editor;
mod list;

pub use editor::{add, change, delete, edit, new, price_reading};
pub use list::{Shown, list, search_box};
