//! The supplier's own tables, with what each part was read as, for a preview to show.

use crate::{
    Column, RowRole,
    accounting::{Accounts, Fate},
    cell_text,
    layout::Table,
    row_choice,
    sheet::{Origin, Row},
};

/// In all of a file. Past these, only the rows that are not plain items are shown.
const MAX_ITEM_ROWS: usize = 400;
const MAX_ROWS: usize = 600;
const MAX_CELLS_OF_ROW: usize = 60;
const MAX_CELL_LETTERS: usize = 120;

#[derive(Clone, Debug, PartialEq)]
pub struct TableView {
    /// Given where the file has several sheets.
    pub sheet: Option<String>,
    pub columns: Vec<Column>,
    pub rows: Vec<RowView>,
    pub rows_not_shown: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RowView {
    pub number: u32,
    /// What a choice calls it.
    pub reference: String,
    pub role: RowRole,
    pub cells: Vec<CellView>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct CellView {
    /// As in [`Column::position`].
    pub position: usize,
    pub text: String,
    pub read_as: ReadAs,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ReadAs {
    Price,
    Label,
    LeftOut(String),
}

/// Call it once every cell has its fate. `roles` has what each row of each table was read as.
pub fn of(tables: &[Table], roles: &[Vec<RowRole>], accounts: &Accounts, names_sheet: bool) -> Vec<TableView> {
    let mut shown = 0;
    let view = |(table, roles): (&Table, &Vec<RowRole>)| {
        let is_title = |row: &Row| row.cells().any(|cell| cell.fate() == Fate::LABEL);
        let above =
            table.above.iter().map(|row| (*row, if is_title(row) { RowRole::Section } else { RowRole::Ignore }));
        let header = table.header.iter().map(|row| (*row, RowRole::Header));
        let all = above.chain(header).chain(table.rows.iter().copied().zip(roles.iter().copied()));
        // Most of a page is prose that has nothing to do with prices.
        let all: Vec<_> = all
            .filter(|(row, _)| {
                row.origin != Origin::Prose
                    || row.cells().any(|cell| cell.kind().has_money() || cell.kind().is_amount())
            })
            .collect();
        let mut rows = Vec::new();
        for &(row, role) in &all {
            if shown < if role == RowRole::Item { MAX_ITEM_ROWS } else { MAX_ROWS } {
                shown += 1;
                rows.push(row_view(row, role, accounts, names_sheet));
            }
        }
        TableView {
            sheet: names_sheet.then(|| table.sheet.name.clone()),
            columns: table.report(),
            rows_not_shown: all.len() - rows.len(),
            rows,
        }
    };
    tables.iter().zip(roles).map(view).collect()
}

fn row_view(row: Row, role: RowRole, accounts: &Accounts, names_sheet: bool) -> RowView {
    let cells = row.cells().take(MAX_CELLS_OF_ROW).map(|cell| CellView {
        position: cell.column + 1,
        text: cell_text::line(cell.text, MAX_CELL_LETTERS).unwrap_or_default(),
        read_as: match cell.fate() {
            Fate::PUBLISHED => ReadAs::Price,
            Fate::LABEL => ReadAs::Label,
            other => ReadAs::LeftOut(accounts.reason_for(other).unwrap_or("It is not published.").into()),
        },
    });
    RowView { number: row.number, reference: row_choice::reference(row, names_sheet), role, cells: cells.collect() }
}
