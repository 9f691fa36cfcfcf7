//! The rule of the reader: every amount in the file is published, or left out with a reason.
//!
//! Each stage marks the cells that it uses or sets aside. [`Accounts::close`] then goes through every cell of the file
//! again, so an amount that no stage has claimed is reported, and cannot vanish.

use std::{collections::HashMap, num::NonZeroU32};

use prices::price::amounts_in;

use crate::{
    Amounts, LeftOut,
    cell_kind::Kind,
    cell_text::excerpt,
    sheet::{Cell, Row, Sheet},
};

const EXAMPLES: usize = 3;

/// What became of a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fate(u32);

impl Fate {
    pub const OPEN: Self = Self(0);
    /// It is a price that buyers will see.
    pub const PUBLISHED: Self = Self(1);
    /// It is a name, a header, a quantity or the like, so a bare number in it is no amount.
    pub const LABEL: Self = Self(2);
    const FIRST_REASON: u32 = 3;

    pub fn reason(self) -> Option<usize> {
        self.0.checked_sub(Self::FIRST_REASON).map(|index| index as usize)
    }
}

/// Why something is not published.
#[derive(Clone, Debug, PartialEq)]
pub struct Reason {
    pub text: String,
    /// Whether we know what the amounts are, as of a cost column. If not, they may be prices that we failed to read.
    pub is_explained: bool,
}

impl Reason {
    pub fn explained(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_explained: true }
    }

    pub fn doubtful(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_explained: false }
    }
}

/// What is being left out.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    /// A sheet, a table or a column, which is listed even if it holds no amount.
    Whole,
    /// It is listed only for its amounts.
    Row,
    /// A cell that should hold a price, and counts as an amount whatever it holds.
    Price,
}

#[derive(Default)]
pub struct Accounts {
    entries: Vec<(LeftOut, Part)>,
    by_place: HashMap<(String, String), Fate>,
}

/// Gives `fate` to those of `cells` that have none yet.
pub fn settle<'a>(cells: impl IntoIterator<Item = Cell<'a>>, fate: Fate) {
    cells.into_iter().filter(|cell| cell.fate() == Fate::OPEN).for_each(|cell| cell.set_fate(fate));
}

/// `Row 7`, or `Spring, row 7` in a workbook of several sheets. Nobody can count a document's lines, so they are quoted.
pub fn place_of(row: Row, names_sheet: bool) -> String {
    match names_sheet {
        _ if row.sheet.is_document => format!("At \"{}\"", excerpt(row.label())),
        true => format!("{}, row {}", row.sheet.name, row.number),
        false => format!("Row {}", row.number),
    }
}

impl Accounts {
    /// The fate of what is left out at `place`.
    pub fn leave_out(&mut self, place: String, reason: Reason, part: Part) -> Fate {
        let next = Fate(self.entries.len() as u32 + Fate::FIRST_REASON);
        let fate = *self.by_place.entry((place.clone(), reason.text.clone())).or_insert(next);
        if fate == next {
            let Reason { text, is_explained } = reason;
            let entry = LeftOut { place, amounts: 0, examples: Vec::new(), reason: text, is_explained };
            self.entries.push((entry, part));
        }
        fate
    }

    pub fn reason_for(&self, fate: Fate) -> Option<&str> {
        Some(&self.entries.get(fate.reason()?)?.0.reason)
    }

    /// Counts every amount in `sheets` under its fate.
    pub fn close(&mut self, sheets: &[Sheet]) -> (Amounts, Vec<LeftOut>) {
        let mut published = 0;
        for row in sheets.iter().flat_map(Sheet::rows) {
            for cell in row.cells().filter(|cell| !cell.is_copy()) {
                let is_price = cell.fate().reason().is_some_and(|index| self.entries[index].1 == Part::Price);
                let Some(count) = NonZeroU32::new(if is_price { 1 } else { amounts_of(cell, row.sheet) }) else {
                    continue;
                };
                if cell.fate() == Fate::OPEN {
                    let reason = Reason::doubtful("We could not tell what it is the price of.");
                    cell.set_fate(self.leave_out(place_of(row, sheets.len() > 1), reason, Part::Row));
                }
                match cell.fate().reason().map(|index| &mut self.entries[index].0) {
                    Some(entry) => {
                        entry.amounts += count.get() as usize;
                        entry.examples.extend((entry.examples.len() < EXAMPLES).then(|| excerpt(cell.text)));
                    }
                    None => published += count.get() as usize,
                }
            }
        }
        let listed = self.entries.iter().filter(|(entry, part)| *part == Part::Whole || entry.amounts > 0);
        let mut left_out: Vec<LeftOut> = listed.map(|(entry, _)| entry.clone()).collect();
        left_out.sort_by_key(|entry| (entry.is_explained, entry.amounts == 0));
        let count = left_out.iter().map(|entry| entry.amounts).sum();
        (Amounts { total: published + count, published, left_out: count }, left_out)
    }
}

/// How many amounts a cell counts for. A price is one, however many numbers its range or terms have.
fn amounts_of(cell: Cell, sheet: &Sheet) -> u32 {
    if !cell.text.contains(char::is_numeric) {
        return 0;
    }
    match cell.fate() {
        Fate::PUBLISHED => 1,
        // Money in a name or a description is published as that text. Looking for it would say nothing new.
        Fate::LABEL => 0,
        _ => match cell.kind() {
            Kind::Money | Kind::Number | Kind::NumberWithWords => 1,
            Kind::Phrase => amounts_in(cell.text, sheet.usual_currency()).len() as u32,
            _ => 0,
        },
    }
}
