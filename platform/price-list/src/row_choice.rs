//! Finds the rows that a person's choices name: by number, by a cell's address, or by a cell's text.

use std::collections::HashMap;

use crate::{
    RowRole,
    cell_text::excerpt,
    sheet::{self, Cell, Row, Sheet},
};

/// What a choice calls a row: the address of its label, as in `B12` or `Spring!B12`.
pub fn reference(row: Row, names_sheet: bool) -> String {
    let cell = row.cells().find(|cell| cell.kind().is_label() && !cell.is_copy()).or(row.cells().next());
    let (mut letters, mut left) = (String::new(), cell.map_or(0, |cell| cell.column) + 1);
    while left > 0 {
        letters.insert(0, char::from(b'A' + ((left - 1) % 26) as u8));
        left = (left - 1) / 26;
    }
    let sheet = if names_sheet { format!("{}!", row.sheet.name) } else { String::new() };
    format!("{sheet}{letters}{}", row.number)
}

/// The cells of a file by their text, which finds a row again after others have been added above it.
struct Index<'a>(HashMap<String, Vec<(Row<'a>, Cell<'a>)>>);

fn text_key(cell: Cell) -> String {
    excerpt(cell.text).to_lowercase()
}

impl<'a> Index<'a> {
    /// `text`, or `text#2` for the second cell that holds it.
    fn find(&self, reference: &str) -> Option<(Row<'a>, Cell<'a>)> {
        let reference = reference.to_lowercase();
        let numbered = reference.rsplit_once('#').and_then(|(text, nth)| Some((text, nth.parse::<usize>().ok()?)));
        let nth = || numbered.and_then(|(text, nth)| self.0.get(text)?.get(nth.checked_sub(1)?));
        nth().or_else(|| self.0.get(&reference)?.first()).copied()
    }

    fn lasting_reference(&self, row: Row, cell: Cell) -> Option<String> {
        let text = text_key(cell);
        let is_it = |(other, its): &(Row, Cell)| {
            std::ptr::eq(other.sheet, row.sheet) && (other.number, its.column) == (row.number, cell.column)
        };
        Some(format!("{text}#{}", self.0.get(&text)?.iter().position(is_it)? + 1))
    }
}

fn at_address<'a>(sheets: &'a [Sheet], address: &str) -> Option<(Row<'a>, Cell<'a>)> {
    let (sheet, address) = match address.rsplit_once('!') {
        Some((name, rest)) => (sheets.iter().find(|sheet| sheet.name.to_lowercase() == name.to_lowercase())?, rest),
        None => (sheets.first()?, address),
    };
    let (column, number) = match sheet::address(address) {
        Some((column, number)) => (Some(column), number),
        None => (None, address.parse().ok()?),
    };
    let row = sheet.rows().find(|row| row.number == number)?;
    let cell = match column {
        Some(column) => row.get(column),
        None => row.cells().find(|cell| cell.kind().is_label()).or(row.cells().next()),
    };
    Some((row, cell?))
}

/// Marks the rows. Returns the choices as they are to be remembered, and the references that name nothing.
pub fn apply(sheets: &[Sheet], choices: &[(String, RowRole)]) -> (Vec<(String, RowRole)>, Vec<String>) {
    let (mut lasting, mut stray) = (Vec::<(String, RowRole)>::new(), Vec::new());
    if choices.is_empty() {
        return (lasting, stray);
    }
    let mut index = Index(HashMap::new());
    for row in sheets.iter().flat_map(Sheet::rows) {
        // A label is near the start of its row, and a wide sheet has millions of other cells.
        for cell in row.cells().filter(|cell| !cell.is_copy() && !cell.kind().is_amount()).take(12) {
            index.0.entry(text_key(cell)).or_default().push((row, cell));
        }
    }
    for (reference, role) in choices {
        let Some((row, cell)) = at_address(sheets, reference).or_else(|| index.find(reference)) else {
            stray.push(reference.clone());
            continue;
        };
        cell.choose(*role);
        if let Some(reference) = index.lasting_reference(row, cell) {
            lasting.retain(|(earlier, _)| *earlier != reference);
            lasting.push((reference, *role));
        }
    }
    (lasting, stray)
}
