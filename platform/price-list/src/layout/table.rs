//! Rows under one header.

use std::{collections::BTreeMap, num::NonZeroU32, ops::Range};

use prices::money::Decimal;

use super::{header::has_price, heading::Heading, profile::Profile};
use crate::{
    Answer, Column, Question, Role,
    accounting::Reason,
    cell_kind::{Kind, magnitude},
    cell_text::{self, excerpt},
    formats::Format,
    sheet::{Origin, Row, Sheet},
};

/// How many cells of a column are read to tell more than their kinds.
const SAMPLE: usize = 60;
/// Of a shop's export, whose columns are known by name, the kinds of only so many rows are looked at.
const EXPORT_ROWS_PROFILED: usize = 200;
const MAX_UNHEADED: usize = 100;

pub struct Table<'a> {
    pub sheet: &'a Sheet,
    pub format: &'static dyn Format,
    /// Its titles, and for the first table the letterhead.
    pub above: Vec<Row<'a>>,
    pub header: Vec<Row<'a>>,
    pub fields: Vec<Field<'a>>,
    pub rows: Vec<Row<'a>>,
    /// The part of the sheet that it has, where tables stand side by side.
    pub columns: Range<usize>,
    /// Shared by the tables of a file that have the same columns. Absent if all have.
    pub number: Option<usize>,
    /// The section that its first header names, as `Drinks` does in `Drinks | Price`.
    pub title: Option<String>,
    pub notes: Vec<String>,
    pub questions: Vec<Question>,
    /// The place and the reason, if none of it is published.
    pub left_out: Option<(String, Reason)>,
}

#[derive(Default)]
pub struct Field<'a> {
    pub column: usize,
    /// With the headers above it that span it.
    pub header: String,
    /// The lowest of its headers.
    pub own_header: String,
    /// The header as formats name it: `option#value` for `Option1 Value`.
    pub key: String,
    pub heading: Heading,
    pub role: Role,
    pub chosen: bool,
    pub hidden: bool,
    pub profile: Profile,
    /// Its first filled cells.
    pub sample: Vec<&'a str>,
    /// Why it is not published, where that is known.
    pub reason: Option<Reason>,
    /// The variant that its prices are for.
    pub variant: Option<String>,
    /// The number of pieces that its prices are for.
    pub pack: Option<NonZeroU32>,
}

pub fn format_key(header: &str) -> String {
    let mut key: Vec<char> = cell_text::key(header.trim_start_matches("g:")).chars().collect();
    key.iter_mut().filter(|c| c.is_ascii_digit()).for_each(|digit| *digit = '#');
    key.dedup_by(|a, b| *a == '#' && *b == '#');
    key.into_iter().collect()
}

impl Field<'_> {
    pub(super) fn new(column: usize, header: String, heading: Heading) -> Self {
        Self { column, key: format_key(&header), own_header: header.clone(), header, heading, ..Self::default() }
    }

    /// Whether most of its cells pass `test`. An empty column has none that do.
    pub fn mostly(&self, test: impl Fn(&str) -> bool) -> bool {
        self.sample.iter().filter(|text| test(text)).count() * 2 > self.sample.len()
    }

    /// Whether nothing has claimed it yet.
    pub fn is_open(&self) -> bool {
        self.role == Role::Ignore && !self.chosen && !self.hidden
    }

    pub fn label(&self) -> String {
        if self.header.is_empty() { format!("column {}", self.column + 1) } else { format!("\"{}\"", self.header) }
    }
}

impl<'a> Table<'a> {
    /// Adds the columns that have cells but no header, and looks at the cells of all.
    pub(super) fn survey(&mut self) {
        let mut seen = BTreeMap::<usize, (Profile, Vec<&str>)>::new();
        let profiled = if self.is_export() { EXPORT_ROWS_PROFILED } else { usize::MAX };
        // Sections and notes would blur what the items look like. They speak only for columns that no item fills.
        let is_item = |row: &&Row| self.is_export() || row.origin == Origin::Entry || has_price(**row);
        let (items, others): (Vec<&Row>, Vec<&Row>) = self.rows.iter().partition(is_item);
        // Cards side by side have one row of prices, some of them among words.
        let are_cards = matches!(items[..], [row] if row.lone().is_none() && row.cells().all(|cell| cell.kind().has_money()) && !self.header.is_empty() && !self.is_list());
        let others = others.into_iter().filter(|row| {
            matches!(row.origin, Origin::Cells | Origin::TableStart) && (items.is_empty() || row.lone().is_none())
        });
        for rows in [items.clone(), others.collect()] {
            let known: Vec<usize> = seen.keys().copied().collect();
            for (index, row) in rows.into_iter().enumerate() {
                for cell in row.cells().filter(|cell| !known.contains(&cell.column)) {
                    let (profile, sample) = seen.entry(cell.column).or_default();
                    if index < profiled || sample.is_empty() {
                        profile.add(if are_cards && known.is_empty() { Kind::Money } else { cell.kind() });
                    }
                    sample.extend((sample.len() < SAMPLE).then_some(cell.text));
                }
            }
        }
        for field in &mut self.fields {
            (field.profile, field.sample) = seen.remove(&field.column).unwrap_or_default();
        }
        let unheaded =
            seen.into_iter().map(|(column, (profile, sample))| Field { column, profile, sample, ..Field::default() });
        self.fields.extend(unheaded.take(MAX_UNHEADED));
        self.fields.sort_by_key(|field| field.column);
        for field in &mut self.fields {
            field.hidden = self.sheet.hidden_columns.iter().any(|columns| columns.contains(&field.column));
        }
    }

    pub fn is_export(&self) -> bool {
        !self.format.roles().is_empty()
    }

    /// Whether it was made from the lines of a document.
    pub fn is_list(&self) -> bool {
        let mut origins = self.rows.iter().map(|row| row.origin);
        origins.find(|origin| matches!(origin, Origin::Entry | Origin::Cells | Origin::TableStart))
            == Some(Origin::Entry)
    }

    /// Applies a person's choice, and says whether `reference` names a column here. `*` names them all.
    pub(super) fn choose(&mut self, reference: &str, role: Role) -> bool {
        let numbered = reference.split_once(':').and_then(|(table, rest)| Some((table.parse::<usize>().ok()?, rest)));
        let (table, column) = match numbered {
            Some((table, rest)) if !self.fields.iter().any(|field| field.header == reference) => {
                (Some(table), rest.trim())
            }
            _ => (None, reference),
        };
        let own = self.number.unwrap_or(1);
        if table.is_some_and(|table| table != own) {
            return false;
        }
        // A position without a table's number means the first table.
        let position = column.parse::<usize>().ok().filter(|_| table.is_some() || own == 1);
        let find = |test: &dyn Fn(&Field) -> bool| self.fields.iter().position(test);
        let index = find(&|field| Some(self.position_of(field)) == position)
            .or_else(|| find(&|field| field.header.to_lowercase() == column.to_lowercase()));
        let chosen = match index {
            Some(index) => index..index + 1,
            None if column == "*" => 0..self.fields.len(),
            None => return false,
        };
        self.fields[chosen].iter_mut().for_each(|field| (field.role, field.chosen) = (role, true));
        true
    }

    /// Counted from 1, and in a table beside another from its own first column.
    fn position_of(&self, field: &Field) -> usize {
        field.column + 1 - if self.columns.start == 0 { 0 } else { self.fields[0].column }
    }

    /// What a choice calls a column.
    pub(super) fn reference(&self, field: &Field) -> String {
        let is_unique =
            self.fields.iter().filter(|other| other.header.to_lowercase() == field.header.to_lowercase()).count() == 1;
        // The first header may differ between tables of one number.
        let is_steady = self.title.is_none() || field.column != self.fields[0].column;
        let by_header = is_unique && is_steady && field.header.contains(char::is_alphabetic);
        self.within_table(&if by_header { field.header.clone() } else { self.position_of(field).to_string() })
    }

    pub(super) fn within_table(&self, column: &str) -> String {
        self.number.map_or_else(|| column.into(), |number| format!("{number}:{column}"))
    }

    /// `the table at row 12 of "Spring"`, for a file that has several.
    pub fn describe(&self) -> Option<String> {
        let first = self.header.first().or(self.rows.first())?;
        if self.sheet.is_document {
            return self.number.map(|_| format!("the table at \"{}\"", excerpt(first.label())));
        }
        let sheet = if self.sheet.name.is_empty() { String::new() } else { format!(" of \"{}\"", self.sheet.name) };
        self.number.map(|_| format!("the table at row {}{sheet}", first.number))
    }

    /// Gives an open column a role, unless another column has filled it.
    pub(super) fn suggest(&mut self, index: usize, role: Role) {
        if self.fields[index].is_open() && (role.may_repeat() || self.field(role).is_none()) {
            self.fields[index].role = role;
        }
    }

    /// The open columns that pass `test`.
    pub(super) fn open(&self, test: impl Fn(&Field) -> bool) -> Vec<usize> {
        (0..self.fields.len()).filter(|index| self.fields[*index].is_open() && test(&self.fields[*index])).collect()
    }

    /// An answer that gives a column a role.
    pub(super) fn answer(&self, index: usize, role: Role, label: &str, is_suggested: bool) -> Answer {
        Answer::new(format!("{}={}", self.reference(&self.fields[index]), role.key()), label, is_suggested)
    }

    /// `"Weekend", such as 95`
    pub(super) fn with_example(&self, index: usize) -> String {
        let field = &self.fields[index];
        field.sample.first().map_or(field.label(), |text| format!("{}, such as {}", field.label(), excerpt(text)))
    }

    /// Adds a question, saying which table it is about.
    pub(super) fn ask(&mut self, mut question: Question) {
        if let Some(table) = self.describe() {
            question.message = format!("In {table}: {}", question.message);
        }
        self.questions.push(question);
    }

    /// The rough amounts of some columns, for the first rows that have them all.
    pub(super) fn amounts<const N: usize>(&self, fields: [usize; N]) -> Vec<[Decimal; N]> {
        let of_row = |row: &Row| {
            let mut amounts = [Decimal::ZERO; N];
            for (amount, index) in amounts.iter_mut().zip(fields) {
                let cell = row.get(self.fields[index].column).filter(|cell| cell.kind().is_amount())?;
                *amount = magnitude(cell.text, self.sheet.usual_currency())?;
            }
            Some(amounts)
        };
        self.rows.iter().take(10 * SAMPLE).filter_map(of_row).take(SAMPLE).collect()
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = &Field<'a>> + Clone {
        self.fields.iter().filter(move |field| field.role == role)
    }

    pub fn field(&self, role: Role) -> Option<&Field<'a>> {
        self.with_role(role).next()
    }

    /// The filled cells of a row that have `role`.
    pub fn texts(&self, row: Row<'a>, role: Role) -> impl Iterator<Item = &'a str> {
        self.with_role(role).map(move |field| row.text(field.column)).filter(|text| !text.is_empty())
    }

    pub fn text(&self, row: Row<'a>, role: Role) -> &'a str {
        self.texts(row, role).next().unwrap_or_default()
    }

    /// The column under any of `keys`, for what only one format has.
    pub fn keyed(&self, keys: &str) -> impl Fn(Row<'a>) -> &'a str + use<'a> {
        let field = keys.split(' ').find_map(|key| self.fields.iter().find(|field| field.key == key));
        let column = field.map(|field| field.column);
        move |row| column.map_or("", |column| row.text(column))
    }

    pub fn report(&self) -> Vec<Column> {
        let column = |field: &Field| Column {
            position: field.column + 1,
            header: field.header.clone(),
            role: if self.left_out.is_some() { Role::Ignore } else { field.role },
            samples: field.sample.iter().take(3).map(|text| excerpt(text)).collect(),
            reference: self.reference(field),
        };
        self.fields.iter().map(column).collect()
    }
}
