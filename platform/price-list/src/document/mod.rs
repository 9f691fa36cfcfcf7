//! Lays the lines of a page, a leaflet or a typed message out as a sheet, so that one layout stage reads them all.
//!
//! Every kind of document gives the same three facts about a line: its pieces, how much it stands out, and how closely
//! it follows the line above. [`parts`] finds the prices in a line, [`grid`] the lines that stand in columns under a
//! header, [`phrase`] what one line says, and [`list`] which other lines name, describe or head it.

mod grid;
mod list;
mod parts;
mod phrase;
mod unsigned;

use std::ops::Range;

use prices::money::Currency;

pub use self::phrase::states_a_condition;
use crate::{
    Refusal, Role,
    sheet::{Origin, Sheet, Usage},
};

/// The columns of the rows that a list's entries become.
pub const ENTRY_COLUMNS: [Role; 4] = [Role::Name, Role::Variant, Role::Price, Role::Description];
/// In a piece's text: where one element of a page ends and the next begins, with no gap to see.
pub const SOFT_BREAK: char = '\u{1f}';
/// The emphasis of ordinary text, where a document does not give sizes.
pub const PLAIN: i8 = emphasis(12.0, false);

pub const fn emphasis(points: f32, is_bold: bool) -> i8 {
    2 * points.round().clamp(1.0, 60.0) as i8 + is_bold as i8
}

#[derive(Clone, Debug, Default)]
pub struct Line {
    pub pieces: Vec<Piece>,
    /// Whether the pieces' `x` say where they stand, in points.
    pub is_positioned: bool,
    /// Whether it is plain text, in which nothing but the words shows what a line is.
    pub is_typed: bool,
    pub emphasis: i8,
    /// Whether the document itself calls it a heading.
    pub is_heading: bool,
    /// The same for lines that a page styles alike. 0 says nothing.
    pub class: u64,
    /// How closely it belongs with the line above. Only the order of such values means anything.
    pub bond: f32,
    pub showing: Showing,
    /// A table that the document marks as one, in place of pieces.
    pub table: Vec<SheetRow>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Showing {
    #[default]
    Shown,
    Hidden,
    StruckOut,
    /// A running header, a page number or a footer.
    Margin,
}

#[derive(Clone, Debug)]
pub struct Piece {
    pub text: String,
    pub x: Range<f32>,
}

#[derive(Clone, Debug)]
pub struct SheetRow {
    pub origin: Origin,
    pub is_hidden: bool,
    pub cells: Vec<SheetCell>,
}

#[derive(Clone, Debug)]
pub struct SheetCell {
    pub text: String,
    pub columns: Range<usize>,
    pub height: u32,
}

impl SheetRow {
    fn new(origin: Origin, cells: impl IntoIterator<Item = String>) -> Self {
        let cell = |(column, text)| SheetCell { text, columns: column..column + 1, height: 1 };
        Self { origin, is_hidden: false, cells: cells.into_iter().enumerate().map(cell).collect() }
    }
}

impl Line {
    pub fn text(&self) -> String {
        let words = self.pieces.iter().flat_map(|piece| piece.text.split(|c: char| c.is_whitespace()));
        let text = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
        text.replace(SOFT_BREAK, " ").split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

/// Whether one bond is clearly tighter than another. Those of a PDF are measured, and never quite equal.
fn is_tighter(one: f32, other: f32) -> bool {
    one > other + 0.2
}

/// What a raised run of text adds to `before`: the cents of `12⁵⁰`, or a footnote's mark, which must not join a number.
pub fn raised(before: &str, text: &str) -> String {
    let follows_number = before.trim_end_matches(SOFT_BREAK).ends_with(|c: char| c.is_ascii_digit());
    let digits = text.trim().bytes().take_while(u8::is_ascii_digit).count();
    match digits {
        2 if follows_number => format!(".{}", text.trim()),
        1.. if follows_number => "*".into(),
        _ => text.into(),
    }
}

pub fn sheet(lines: Vec<Line>, usual: Currency) -> Result<Sheet, Refusal> {
    if lines.len() > crate::MAX_ROWS + crate::sheet::MAX_LETTERHEAD_ROWS {
        return Err(Refusal::too_many_rows());
    }
    let mut lines = parts::of_lines(lines, usual);
    grid::find(&mut lines, usual);
    let (mut sheet, mut usage, mut number) = (Sheet::default(), Usage::default(), 0);
    sheet.is_document = true;
    for row in list::rows(lines) {
        number += 1;
        for cell in &row.cells {
            sheet.push(&mut usage, number, cell.columns.start, &cell.text, false)?;
            sheet.merge(number..number + cell.height, cell.columns.clone());
        }
        sheet.set_origin(number, row.origin);
        if row.is_hidden {
            sheet.hide_row(number);
        }
    }
    Ok(sheet)
}
