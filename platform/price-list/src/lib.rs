//! Turns the price list that a supplier already has into listings, and listings back into a file.
//!
//! [`file`] makes sheets of cells from bytes, by way of [`document`] for pages and prose. [`layout`] finds the tables
//! in them and what each column holds. [`formats`] walks a table's rows as its maker meant them, [`row_prices`] reads
//! each row's prices, and [`collector`] groups them into listings. [`accounting`] checks that no amount was lost.
//!
//! A file that leaves something open is still read to the end, on the suggested answers. The questions come with the
//! result, and whoever publishes it must have them answered first.

mod accounting;
mod cell_kind;
mod cell_text;
mod choices;
mod collector;
mod document;
mod export;
mod file;
mod formats;
mod layout;
mod memory;
mod question;
mod reader;
mod report;
mod role;
mod row_choice;
mod row_prices;
mod sections;
mod sheet;
mod sheet_choice;
mod view;

use chrono::{DateTime, Utc};
use prices::money::Currency;

pub use self::{
    cell_text::fingerprint,
    choices::{Choices, FileCurrency},
    export::{export, guard as as_text_cell, typed_rows},
    memory::Memory,
    question::{Answer, Question},
    reader::read,
    report::{Amounts, Column, LeftOut, Reading, Refusal, Skipped, Unreadable},
    role::{Role, RowRole},
    view::{CellView, ReadAs, RowView, TableView},
};

pub const MAX_FILE_BYTES: usize = 20 * 1024 * 1024;
pub const MAX_UNPACKED_BYTES: u64 = 200 * 1024 * 1024;
/// Rows that hold something, not counting the header and what stands above it.
pub const MAX_ROWS: usize = 50_000;
/// Of all the services of one supplier together.
pub const MAX_CATALOGUE_PRICES: usize = 250_000;
pub const MAX_PAGES: usize = 200;

#[derive(Clone, Debug)]
pub struct Options {
    /// The supplier's currency.
    pub currency: Currency,
    /// Currencies that the catalogue already holds, which a file may state without a question.
    pub also_accepted: Vec<Currency>,
    pub now: DateTime<Utc>,
    pub choices: Choices,
    /// From the supplier's last import. The choices come first where both speak.
    pub memory: Option<Memory>,
}
