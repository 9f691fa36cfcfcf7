//! The design system: the frames of pages, and the pieces that they share.

mod assistants;
mod control;
mod frame;
mod icon;
mod piece;
mod price;

pub use assistants::Assistants;
pub use control::{CurrencySelect, Input, Rows, Select, TextArea};
pub use frame::{Section, public_page};
pub use icon::{Glyph, Icon};
pub use piece::{Alert, Copyable, Done, Moment, Pager};
pub use price::price_lines;
