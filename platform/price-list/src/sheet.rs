//! Cells of text, stored sparsely in one string, so that memory follows content and not a sheet's dimensions.

use std::ops::Range;

use super::{MAX_ROWS, Refusal};

pub const MAX_COLUMNS: usize = 16_384;
/// How far down a header is looked for.
pub const MAX_LETTERHEAD_ROWS: usize = 100;
const MAX_CELLS: usize = 5_000_000;
const MAX_TEXT_BYTES: usize = 64 * 1024 * 1024;

/// What all the sheets of one file have used. Repeats and shared strings let a small file claim far more than its size.
#[derive(Default)]
pub struct Usage {
    rows: usize,
    cells: usize,
    bytes: usize,
}

#[derive(Default)]
pub struct Sheet {
    /// Empty unless the file is a workbook.
    pub name: String,
    /// Present for delimited text.
    pub separator: Option<u8>,
    pub hidden_columns: Vec<Range<usize>>,
    text: String,
    cells: Vec<StoredCell>,
    rows: Vec<StoredRow>,
}

struct StoredCell {
    bytes: Range<u32>,
    column: u16,
    numeric: bool,
}

struct StoredRow {
    number: u32,
    cells: Range<usize>,
    width: usize,
    hidden: bool,
}

impl Sheet {
    pub fn named(name: &str) -> Self {
        Self { name: name.trim().into(), ..Self::default() }
    }

    /// Adds a cell to the right of the last, or in a new row. A `numeric` cell's decimal mark is a point.
    pub fn push(
        &mut self,
        usage: &mut Usage,
        row: u32,
        column: usize,
        text: &str,
        numeric: bool,
    ) -> Result<(), Refusal> {
        if text.is_empty() {
            return Ok(());
        }
        if self.rows.last().is_none_or(|last| last.number != row) {
            if self.rows.last().is_some_and(|last| self.row(last).is_blank()) {
                self.rows.pop();
            } else {
                usage.rows += 1;
            }
            self.rows.push(StoredRow {
                number: row,
                cells: self.cells.len()..self.cells.len(),
                width: 0,
                hidden: false,
            });
        }
        (usage.cells, usage.bytes) = (usage.cells + 1, usage.bytes + text.len());
        if usage.rows > MAX_ROWS + MAX_LETTERHEAD_ROWS {
            return Err(Refusal::too_many_rows());
        }
        if column >= MAX_COLUMNS || usage.cells > MAX_CELLS || usage.bytes > MAX_TEXT_BYTES {
            return Err(Refusal::Unreadable(
                "The file holds too much: the limits are 16,384 columns, 5 million filled cells and 64 MB of text."
                    .into(),
            ));
        }
        let start = self.text.len() as u32;
        self.text.push_str(text);
        self.cells.push(StoredCell { bytes: start..self.text.len() as u32, column: column as u16, numeric });
        if let Some(last) = self.rows.last_mut() {
            last.cells.end = self.cells.len();
        }
        Ok(())
    }

    /// Records how many fields, empty ones included, a row of delimited text had.
    pub fn set_width(&mut self, row: u32, width: usize) {
        if let Some(last) = self.rows.last_mut().filter(|last| last.number == row) {
            last.width = width;
        }
    }

    pub fn hide_row(&mut self, number: u32) {
        if let Ok(index) = self.rows.binary_search_by_key(&number, |row| row.number) {
            self.rows[index].hidden = true;
        }
    }

    /// The rows that hold something.
    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.rows.iter().map(|stored| self.row(stored)).filter(|row| !row.is_blank())
    }

    fn row(&self, stored: &StoredRow) -> Row<'_> {
        let StoredRow { number, width, hidden, .. } = *stored;
        Row { number, width, hidden, text: &self.text, cells: &self.cells[stored.cells.clone()] }
    }
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub number: u32,
    pub width: usize,
    pub hidden: bool,
    text: &'a str,
    cells: &'a [StoredCell],
}

fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{1a}'))
}

impl<'a> Row<'a> {
    fn find(self, column: usize) -> Option<&'a StoredCell> {
        self.cells.binary_search_by_key(&column, |cell| cell.column.into()).ok().map(|index| &self.cells[index])
    }

    fn content(self, cell: &StoredCell) -> &'a str {
        &self.text[cell.bytes.start as usize..cell.bytes.end as usize]
    }

    pub fn verbatim(self, column: usize) -> &'a str {
        self.find(column).map_or("", |cell| self.content(cell))
    }

    pub fn cell(self, column: usize) -> &'a str {
        trim(self.verbatim(column))
    }

    pub fn is_numeric(self, column: usize) -> bool {
        self.find(column).is_some_and(|cell| cell.numeric)
    }

    /// Its filled cells, with their columns.
    pub fn cells(self) -> impl Iterator<Item = (usize, &'a str)> {
        self.cells
            .iter()
            .map(move |cell| (cell.column.into(), trim(self.content(cell))))
            .filter(|(_, text)| !text.is_empty())
    }

    pub fn is_blank(self) -> bool {
        self.cells().next().is_none()
    }

    pub fn within(self, columns: &Range<usize>) -> Self {
        let index = |column: usize| self.cells.partition_point(|cell| usize::from(cell.column) < column);
        Self { cells: &self.cells[index(columns.start)..index(columns.end)], ..self }
    }
}
