//! Cells of text, stored sparsely in one string, so that memory follows content and not a sheet's dimensions.

use std::{cell::Cell as Mutable, ops::Range};

use prices::money::Currency;

use crate::{MAX_ROWS, Refusal, RowRole, accounting::Fate, cell_kind::Kind};

pub const MAX_COLUMNS: usize = 16_384;
/// How far down a header is looked for.
pub const MAX_LETTERHEAD_ROWS: usize = 100;
const MAX_CELLS: usize = 5_000_000;
const MAX_TEXT_BYTES: usize = 64 * 1024 * 1024;
/// Merged cells past this many are read as if they were not merged.
const MAX_MERGES: usize = 100_000;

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
    /// Whether it comes from a page or a document, which is written for buyers to read.
    pub is_document: bool,
    /// The supplier's currency, which says what counts as a sign.
    pub currency: Option<Currency>,
    pub hidden_columns: Vec<Range<usize>>,
    merges: Vec<Merge>,
    text: String,
    cells: Vec<StoredCell>,
    rows: Vec<StoredRow>,
}

struct Merge {
    rows: Range<u32>,
    columns: Range<usize>,
}

#[derive(Clone)]
struct StoredCell {
    bytes: Range<u32>,
    column: u16,
    /// How many columns a merged cell covers.
    span: u16,
    numeric: bool,
    is_copy: bool,
    kind: Mutable<Option<Kind>>,
    fate: Mutable<Fate>,
    chosen: Mutable<Option<RowRole>>,
}

struct StoredRow {
    number: u32,
    cells: Range<usize>,
    width: usize,
    hidden: bool,
    origin: Origin,
}

/// What a document says about a row. A spreadsheet says nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    Cells,
    /// The first row of a table.
    TableStart,
    /// One price of a list, in the columns of [`crate::document::ENTRY_COLUMNS`].
    Entry,
    /// A heading holds those below it that have a lower rank.
    Heading(i8),
    Prose,
    StruckOut,
}

impl Sheet {
    pub fn named(name: &str) -> Self {
        Self { name: name.trim().into(), ..Self::default() }
    }

    pub fn usual_currency(&self) -> Currency {
        self.currency.unwrap_or(Currency::USD)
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
            let cells = self.cells.len()..self.cells.len();
            self.rows.push(StoredRow { number: row, cells, width: 0, hidden: false, origin: Origin::Cells });
        }
        (usage.cells, usage.bytes) = (usage.cells + 1, usage.bytes + text.len());
        if usage.rows > MAX_ROWS + MAX_LETTERHEAD_ROWS {
            return Err(Refusal::too_many_rows());
        }
        if column >= MAX_COLUMNS || usage.cells > MAX_CELLS || usage.bytes > MAX_TEXT_BYTES {
            return Err(Refusal::new(
                "The file holds too much: the limits are 16,384 columns, 5 million filled cells and 64 MB of text.",
            ));
        }
        let start = self.text.len() as u32;
        self.text.push_str(text);
        self.cells.push(StoredCell {
            bytes: start..self.text.len() as u32,
            column: column as u16,
            span: 1,
            numeric,
            is_copy: false,
            kind: None.into(),
            fate: Fate::OPEN.into(),
            chosen: None.into(),
        });
        if let Some(last) = self.rows.last_mut() {
            last.cells.end = self.cells.len();
        }
        Ok(())
    }

    fn last_row(&mut self, number: u32) -> Option<&mut StoredRow> {
        self.rows.last_mut().filter(|last| last.number == number)
    }

    /// Records how many fields, empty ones included, a row of delimited text had.
    pub fn set_width(&mut self, row: u32, width: usize) {
        self.last_row(row).into_iter().for_each(|last| last.width = width);
    }

    pub fn set_origin(&mut self, row: u32, origin: Origin) {
        self.last_row(row).into_iter().for_each(|last| last.origin = origin);
    }

    pub fn hide_row(&mut self, number: u32) {
        if let Ok(index) = self.rows.binary_search_by_key(&number, |row| row.number) {
            self.rows[index].hidden = true;
        }
    }

    /// Notes that the first cell of an area covers all of it.
    pub fn merge(&mut self, rows: Range<u32>, columns: Range<usize>) {
        if self.merges.len() < MAX_MERGES && (rows.len() > 1 || columns.len() > 1) {
            self.merges.push(Merge { rows, columns });
        }
    }

    /// Repeats each merged cell in the other rows that it covers and that hold something.
    pub fn spread_merged_cells(&mut self) {
        let mut copies = Vec::new();
        // Merges may overlap in a file that no spreadsheet wrote.
        let mut budget = MAX_CELLS / 5;
        for Merge { rows, columns } in std::mem::take(&mut self.merges) {
            let Ok(top) = self.rows.binary_search_by_key(&rows.start, |row| row.number) else { continue };
            let cells = &mut self.cells[self.rows[top].cells.clone()];
            let Ok(first) = cells.binary_search_by_key(&columns.start, |cell| cell.column.into()) else { continue };
            cells[first].span = columns.len().min(MAX_COLUMNS) as u16;
            let covered = self.rows[top + 1..].iter().take(budget).take_while(|row| row.number < rows.end).count();
            budget -= covered;
            copies.extend((1..=covered).map(|down| (top + down, StoredCell { is_copy: true, ..cells[first].clone() })));
        }
        if copies.is_empty() {
            return;
        }
        copies.sort_by_key(|(row, _)| *row);
        let (mut copies, mut all) = (copies.into_iter().peekable(), Vec::with_capacity(self.cells.len()));
        for (index, row) in self.rows.iter_mut().enumerate() {
            let mut cells = self.cells[row.cells.clone()].to_vec();
            cells.extend(std::iter::from_fn(|| copies.next_if(|(row, _)| *row == index)).map(|(_, cell)| cell));
            cells.sort_by_key(|cell| cell.column);
            cells.dedup_by_key(|cell| cell.column);
            row.cells = all.len()..all.len() + cells.len();
            all.extend(cells);
        }
        self.cells = all;
    }

    /// The rows that hold something.
    pub fn rows(&self) -> impl DoubleEndedIterator<Item = Row<'_>> {
        self.rows.iter().map(|stored| self.row(stored)).filter(|row| !row.is_blank())
    }

    fn row(&self, stored: &StoredRow) -> Row<'_> {
        let StoredRow { number, width, hidden, origin, .. } = *stored;
        Row { number, width, hidden, origin, sheet: self, cells: &self.cells[stored.cells.clone()] }
    }

    /// Lets the sheet be read again.
    pub fn forget_fates(&self) {
        self.cells.iter().for_each(|cell| cell.fate.set(Fate::OPEN));
    }
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub number: u32,
    pub width: usize,
    pub hidden: bool,
    pub origin: Origin,
    pub sheet: &'a Sheet,
    cells: &'a [StoredCell],
}

/// A filled cell.
#[derive(Clone, Copy)]
pub struct Cell<'a> {
    pub column: usize,
    pub text: &'a str,
    stored: &'a StoredCell,
    usual: Currency,
}

impl Cell<'_> {
    pub fn kind(self) -> Kind {
        let kind = self.stored.kind.get().unwrap_or_else(|| Kind::of(self.text, self.usual));
        self.stored.kind.set(Some(kind));
        kind
    }

    /// The columns that it covers.
    pub fn columns(self) -> Range<usize> {
        self.column..self.column + usize::from(self.stored.span)
    }

    /// Whether it only repeats the merged cell above it.
    pub fn is_copy(self) -> bool {
        self.stored.is_copy
    }

    pub fn fate(self) -> Fate {
        self.stored.fate.get()
    }

    pub fn set_fate(self, fate: Fate) {
        self.stored.fate.set(fate);
    }

    /// Records what a person says that its row is.
    pub fn choose(self, role: RowRole) {
        self.stored.chosen.set(Some(role));
    }
}

fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{1a}'))
}

impl<'a> Row<'a> {
    fn find(self, column: usize) -> Option<&'a StoredCell> {
        self.cells.binary_search_by_key(&column, |cell| cell.column.into()).ok().map(|index| &self.cells[index])
    }

    fn content(self, cell: &StoredCell) -> &'a str {
        &self.sheet.text[cell.bytes.start as usize..cell.bytes.end as usize]
    }

    fn filled(self, stored: &'a StoredCell) -> Option<Cell<'a>> {
        let (text, usual) = (trim(self.content(stored)), self.sheet.usual_currency());
        (!text.is_empty()).then_some(Cell { column: stored.column.into(), text, stored, usual })
    }

    pub fn verbatim(self, column: usize) -> &'a str {
        self.find(column).map_or("", |cell| self.content(cell))
    }

    pub fn get(self, column: usize) -> Option<Cell<'a>> {
        self.filled(self.find(column)?)
    }

    pub fn text(self, column: usize) -> &'a str {
        trim(self.verbatim(column))
    }

    pub fn kind(self, column: usize) -> Option<Kind> {
        self.get(column).map(Cell::kind)
    }

    pub fn is_numeric(self, column: usize) -> bool {
        self.find(column).is_some_and(|cell| cell.numeric)
    }

    pub fn cells(self) -> impl DoubleEndedIterator<Item = Cell<'a>> + Clone {
        self.cells.iter().filter_map(move |cell| self.filled(cell))
    }

    /// Its only cell, if it has just one.
    pub fn lone(self) -> Option<Cell<'a>> {
        let mut cells = self.cells();
        cells.next().filter(|_| cells.next().is_none())
    }

    /// What a report calls it: its first words, or failing that its first cell.
    pub fn label(self) -> &'a str {
        let worded = self.cells().find(|cell| cell.kind().is_label());
        worded.or_else(|| self.cells().next()).map_or("", |cell| cell.text)
    }

    /// What a person has said that it is.
    pub fn chosen(self) -> Option<RowRole> {
        self.cells.iter().find_map(|cell| cell.chosen.get())
    }

    pub fn is_blank(self) -> bool {
        self.cells().next().is_none()
    }

    pub fn within(self, columns: &Range<usize>) -> Self {
        let index = |column: usize| self.cells.partition_point(|cell| usize::from(cell.column) < column);
        Self { cells: &self.cells[index(columns.start)..index(columns.end)], ..self }
    }
}

/// The column, from 0, and the row of an address such as `B12`.
pub fn address(text: &str) -> Option<(usize, u32)> {
    let digits = text.trim_start_matches(|c: char| c.is_ascii_uppercase());
    let letters = Some(&text[..text.len() - digits.len()]).filter(|letters| (1..=3).contains(&letters.len()))?;
    let column = letters.bytes().fold(0, |column, letter| column * 26 + usize::from(letter - b'A') + 1);
    Some((column - 1, digits.parse().ok()?))
}
