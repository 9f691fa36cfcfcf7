//! Turns the file that a supplier already has into listings, and listings back into a file.
//!
//! [`file`] makes sheets of cells from bytes. [`layout`] finds the tables in them and what each column holds.
//! [`formats`] walks a table's rows as its maker meant them, [`row_prices`] reads each row's prices, and [`collector`]
//! groups them into listings.

mod cell_text;
mod choices;
mod collector;
mod export;
mod file;
mod formats;
mod layout;
mod report;
mod role;
mod row_prices;
mod sheet;
mod sheet_choice;

use chrono::{DateTime, Utc};

pub use self::export::guard as as_text_cell;
pub use self::{
    choices::{Choices, FileCurrency},
    export::export,
    report::{Column, Question, Reading, Refusal, Skipped},
    role::Role,
};
use self::{collector::Collector, formats::Import, row_prices::RowPrices};
use prices::money::Currency;

pub const MAX_FILE_BYTES: usize = 20 * 1024 * 1024;
pub const MAX_UNPACKED_BYTES: u64 = 200 * 1024 * 1024;
/// Rows that hold something, not counting the header and what stands above it.
pub const MAX_ROWS: usize = 50_000;

#[derive(Clone, Debug)]
pub struct Options {
    /// The supplier's currency.
    pub currency: Currency,
    /// Currencies that the catalogue already holds, which a file may state without a question.
    pub also_accepted: Vec<Currency>,
    pub now: DateTime<Utc>,
    pub choices: Choices,
}

/// Reads a price list of any format that we know, told apart by content.
pub fn read(file: &[u8], options: &Options) -> Result<Reading, Refusal> {
    let sheets = file::open(file, options)?;
    let mut tables = sheet_choice::tables(&sheets, &options.choices)?;
    if tables.iter().map(|table| table.height).sum::<usize>() > MAX_ROWS {
        return Err(Refusal::too_many_rows());
    }
    layout::assign_roles(&mut tables, options)?;
    sheet_choice::confirm(&tables, &options.choices)?;

    let first = &tables[0];
    let mut collector = Collector::default();
    for table in &tables {
        let on_other_sheets = tables.iter().any(|other| other.sheet.name != table.sheet.name);
        collector.start_table(on_other_sheets.then_some(&table.sheet.name));
        table.notes.iter().for_each(|note| collector.note(note));
        let mut import = Import { table, prices: RowPrices::new(table, options), collector: &mut collector };
        table.format.read(&mut import).map_err(|refusal| refusal.with_columns(first.report()))?;
        import.prices.confirm_currency().map_err(|refusal| refusal.with_columns(first.report()))?;
    }
    collector.finish(first.format.name(), first.report())
}
