//! The headings that an item stands under, and the category that they make.

use std::rc::Rc;

use prices::price::{fold, without_from};

use crate::{
    cell_text::{self, is_among},
    layout::is_price_word,
    sheet::Sheet,
};

/// The ranks of a spreadsheet's headings. A document's own headings rank above all but the sheet's.
pub const SECTION: i8 = -120;
pub const GROUP: i8 = -119;
pub const HEADER: i8 = -118;
pub const TITLE: i8 = -117;
const SHEET: i8 = i8::MAX;
const MOST_LEVELS: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub struct Section {
    pub title: String,
    rank: i8,
    /// Whether it may be the name of the business or the list, which is no category if all items are under it.
    is_incidental: bool,
}

pub type Path = Rc<[Section]>;

#[derive(Default)]
pub struct Sections {
    path: Path,
    /// The rank of the title that says "prices from", if one does.
    from: Option<i8>,
    /// The number and first column of the table being read.
    table: Option<(Option<usize>, usize)>,
}

impl Sections {
    pub fn of(sheet: &Sheet) -> Self {
        const UNNAMED: &str = "sheet tabelle feuil feuille hoja blad foglio planilha arkusz list лист table";
        let mut sections = Self::default();
        if !is_among(fold(&sheet.name).trim_end_matches(|c: char| c.is_ascii_digit() || c == ' '), UNNAMED) {
            sections.open(&sheet.name, SHEET, true);
        }
        sections
    }

    /// Starts a section, which ends those of its rank and below. A title such as `Our prices` only ends them.
    pub fn open(&mut self, title: &str, rank: i8, is_incidental: bool) {
        let plain = title.trim_end_matches([')', ' ', ':']);
        let says_from = without_from(plain).filter(|rest| {
            fold(rest).split(|c: char| !c.is_alphabetic()).any(is_price_word) || rest.len() + 10 < plain.len()
        });
        self.from = says_from.map(|_| rank).or(self.from.filter(|outer| *outer > rank));
        let title = cell_text::line(title.trim_matches([':', '-', '–', '*', '=', '~', '#', '_', ' ']), usize::MAX);
        let section = title.filter(|title| !is_generic(title)).map(|title| {
            let is_incidental = is_incidental || fold(&title).split(|c: char| !c.is_alphabetic()).any(is_list_word);
            Section { title, rank, is_incidental }
        });
        self.path = self.path.iter().filter(|outer| outer.rank > rank).cloned().chain(section).collect();
    }

    pub fn close(&mut self, rank: i8) {
        self.open("", rank, false);
    }

    /// Whether a table has the same columns as the one before it, and stands under it.
    pub fn continues(&mut self, number: Option<usize>, first_column: usize) -> bool {
        self.table.replace((number, first_column)) == Some((number, first_column))
    }

    pub fn says_from(&self) -> bool {
        self.from.is_some()
    }

    pub fn path(&self) -> Path {
        self.path.clone()
    }
}

fn is_list_word(word: &str) -> bool {
    let stem = ["liste", "lijst", "list", "lista"].iter().find_map(|ending| word.strip_suffix(ending));
    is_price_word(stem.unwrap_or(word)) || is_among(word, "listino cennik cenik ceník cjenovnik прайс")
}

/// `Prices`, `Our price list 2026`.
fn is_generic(title: &str) -> bool {
    const FILLERS: &str = "from ab fran vanaf desde our the and full list lists guide table menu services of unsere nos nuestros onze nostri i \
        de di lista liste tabela tabla leistungen und et y en e";
    let folded = fold(title);
    let mut words = folded.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let is_worded = words.clone().any(|word| is_list_word(word) || word == "menu");
    is_worded && words.all(|word| is_list_word(word) || is_among(word, FILLERS))
}

/// The outer sections that all items stand in, and that so tell no item from another.
#[derive(Clone, Copy, Default)]
pub struct Shared {
    depth: usize,
    /// Whether there are no other sections.
    is_all: bool,
}

pub fn shared<'a>(mut paths: impl Iterator<Item = &'a Path> + Clone) -> Shared {
    let Some(first) = paths.clone().next() else { return Shared::default() };
    let in_common = |path: &Path| first.iter().zip(path.iter()).take_while(|(a, b)| a.title == b.title).count();
    let depth = paths.clone().map(in_common).min().unwrap_or_default();
    Shared { depth, is_all: paths.all(|path| path.len() == depth) }
}

/// `Dogs > Grooming`, from the sections that tell items apart and the item's `own` category.
pub fn category(path: &[Section], shared: Shared, own: Option<&str>) -> Option<String> {
    let Shared { depth: shared, is_all } = shared;
    let only = path.last().filter(|last| own.is_none() && is_all && !last.is_incidental);
    let sections = path.iter().skip(shared).chain(only).map(|section| section.title.as_str());
    let mut titles: Vec<&str> = sections.chain(own).collect();
    titles.dedup_by(|one, other| one.eq_ignore_ascii_case(other));
    (!titles.is_empty()).then(|| titles[titles.len().saturating_sub(MOST_LEVELS)..].join(" > "))
}
