//! Rows under one header.

use super::heading::{Heading, Meaning, is_price_word, signs_in};
use crate::{
    Column, Role,
    cell_text::{self, excerpt},
    formats::Format,
    sheet::{Row, Sheet},
};
use prices::{
    money::Currency,
    price::{Charge, Misread, Notation, Price},
};

/// How many cells of a column are looked at to tell what it holds.
const SAMPLE: usize = 60;

pub struct Table<'a> {
    pub sheet: &'a Sheet,
    pub format: &'static dyn Format,
    pub letterhead: Vec<Row<'a>>,
    /// The line above the header, where a sheet has a table for each category.
    pub title: Option<String>,
    pub fields: Vec<Field<'a>>,
    pub rows: Vec<Row<'a>>,
    /// Rows that count towards the limit. Tables side by side share theirs.
    pub height: usize,
    /// Fields in the header's line of delimited text.
    pub width: usize,
    pub notes: Vec<String>,
}

pub struct Field<'a> {
    pub column: usize,
    pub header: String,
    /// The header as formats name it: `option#value` for `Option1 Value`.
    pub key: String,
    pub heading: Heading,
    pub role: Role,
    pub chosen: bool,
    pub hidden: bool,
    /// Its first filled cells.
    pub sample: Vec<&'a str>,
}

pub fn format_key(header: &str) -> String {
    let mut key: Vec<char> = cell_text::key(header.trim_start_matches("g:")).chars().collect();
    key.iter_mut().filter(|c| c.is_ascii_digit()).for_each(|digit| *digit = '#');
    key.dedup_by(|a, b| *a == '#' && *b == '#');
    key.into_iter().collect()
}

/// Whether a cell reads as an amount, or as "free" or "on request".
pub fn is_price(text: &str) -> bool {
    // `Price 2026` is a header.
    if text.split([' ', '/']).next().is_some_and(|word| is_price_word(&cell_text::key(word)))
        && Heading::read(text).is_price()
    {
        return false;
    }
    match Price::read(text, &Notation { stands_alone: false, ..Notation::typed(Currency::USD) }) {
        Ok(price) if price.charge == Charge::Quote => {
            price == Price::new(Charge::Quote, price.currency)
                && text.contains(char::is_alphabetic)
                && !Heading::read(text).is_price()
        }
        Err(Misread::Invalid(_)) => {
            text.contains(|c: char| c.is_ascii_digit()) && signs_in(text).next().is_some() && text.len() < 20
        }
        _ => true,
    }
}

impl Field<'_> {
    /// Whether most of its cells pass `test`. An empty column has none that do.
    pub fn mostly(&self, test: impl Fn(&str) -> bool) -> bool {
        self.sample.iter().filter(|text| test(text)).count() * 2 > self.sample.len()
    }

    pub fn holds_prices(&self) -> bool {
        self.mostly(is_price)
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
    /// Adds the columns that have cells but no header, and samples them all.
    pub(super) fn survey(&mut self) {
        let mut samples = std::collections::BTreeMap::<usize, Vec<&str>>::new();
        for (column, text) in self.rows.iter().flat_map(|row| row.cells()) {
            let sample = samples.entry(column).or_default();
            if sample.len() < SAMPLE {
                sample.push(text);
            }
        }
        for field in &mut self.fields {
            field.sample = samples.remove(&field.column).unwrap_or_default();
        }
        let unheaded = samples
            .into_iter()
            .map(|(column, sample)| Field { sample, ..Field::new(column, String::new(), Heading::default()) });
        self.fields.extend(unheaded.take(100));
        self.fields.sort_by_key(|field| field.column);
        for field in &mut self.fields {
            field.hidden = self.sheet.hidden_columns.iter().any(|columns| columns.contains(&field.column));
        }
    }

    pub fn has_price_header(&self) -> bool {
        !self.format.roles().is_empty()
            || self.fields.iter().any(|field| field.heading.is_price() || field.heading.meaning == Meaning::Size)
    }

    /// Applies a person's choice, and says whether `column` names one here.
    pub(super) fn choose(&mut self, column: &str, role: Role, by_position: bool) -> bool {
        let position = column.parse::<usize>().ok().filter(|_| by_position);
        let find = |test: &dyn Fn(&Field) -> bool| self.fields.iter().position(test);
        let index = find(&|field| Some(field.column + 1) == position)
            .or_else(|| find(&|field| field.header.to_lowercase() == column.to_lowercase()));
        index.map(|index| (self.fields[index].role, self.fields[index].chosen) = (role, true)).is_some()
    }

    /// Gives an open column a role, unless another column has filled it.
    pub(super) fn suggest(&mut self, index: usize, role: Role) {
        if self.fields[index].is_open() && (role.may_repeat() || self.field(role).is_none()) {
            self.fields[index].role = role;
        }
    }

    /// An answer to a question about a column: the choice's value and its label.
    pub(super) fn answer(&self, field: &Field, role: Role) -> (String, String) {
        let is_unique =
            self.fields.iter().filter(|other| other.header.to_lowercase() == field.header.to_lowercase()).count() == 1;
        let by_header = is_unique && field.header.contains(char::is_alphabetic);
        let column = if by_header { field.header.clone() } else { (field.column + 1).to_string() };
        let example = field.sample.first().map(|text| format!(", such as {}", excerpt(text))).unwrap_or_default();
        (format!("{column}={}", role.key()), format!("{}: {}{example}", role.label(), field.label()))
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = &Field<'a>> {
        self.fields.iter().filter(move |field| field.role == role)
    }

    pub fn field(&self, role: Role) -> Option<&Field<'a>> {
        self.with_role(role).next()
    }

    /// The filled cells of a row that have `role`.
    pub fn texts(&self, row: Row<'a>, role: Role) -> impl Iterator<Item = &'a str> {
        self.with_role(role).map(move |field| row.cell(field.column)).filter(|text| !text.is_empty())
    }

    pub fn text(&self, row: Row<'a>, role: Role) -> &'a str {
        self.texts(row, role).next().unwrap_or_default()
    }

    /// The column under any of `keys`, for what only one format has.
    pub fn keyed(&self, keys: &str) -> impl Fn(Row<'a>) -> &'a str + use<'a> {
        let field = keys.split(' ').find_map(|key| self.fields.iter().find(|field| field.key == key));
        let column = field.map(|field| field.column);
        move |row| column.map_or("", |column| row.cell(column))
    }

    pub fn report(&self) -> Vec<Column> {
        let column = |field: &Field| Column {
            position: field.column + 1,
            header: field.header.clone(),
            role: field.role,
            samples: field.sample.iter().take(3).map(|text| excerpt(text)).collect(),
        };
        self.fields.iter().map(column).collect()
    }
}

impl Field<'_> {
    pub(super) fn new(column: usize, header: String, heading: Heading) -> Self {
        let key = format_key(&header);
        Self { column, header, key, heading, role: Role::Ignore, chosen: false, hidden: false, sample: Vec::new() }
    }
}
