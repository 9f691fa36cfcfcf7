//! Reads the prices of one row, from all the columns that bear on them.

mod conventions;
mod pack;
mod terms;

use std::cell::{Cell, OnceCell};

use prices::{
    money::{Currency, Decimal, DecimalMark},
    price::{Charge, Misread, Notation, Price},
};

pub use self::{conventions::Conventions, pack::unit_in};
use crate::{
    Answer, FileCurrency, Options, Question, Refusal, Role, RowRole,
    cell_kind::Kind,
    cell_text::{excerpt, is_among, key},
    layout::{Field, Meaning, PriceSort, Table},
    reader::Settled,
    sheet::Row,
};

/// So many rows on each side show what a section is like.
const SECTION_ROWS: usize = 50;

/// Why the reading of a file cannot go on.
pub enum Stop {
    /// It starts again with the suggested answer.
    Ask(Box<Question>),
    Refuse(Refusal),
}

impl From<Refusal> for Stop {
    fn from(refusal: Refusal) -> Self {
        Self::Refuse(refusal)
    }
}

enum Problem {
    /// The price is left out, for this reason.
    Skip(String),
    Ask(Question),
}

/// What one cell of a row came to.
pub struct CellPrice {
    /// Absent for a row that has no price.
    pub column: Option<usize>,
    /// What the header of its column calls it.
    pub variant: Option<String>,
    pub price: Result<Price, String>,
}

pub struct RowPrices<'a> {
    table: &'a Table<'a>,
    options: &'a Options,
    chosen_currency: Option<FileCurrency>,
    conventions: Conventions,
    columns: Vec<&'a Field<'a>>,
    /// The first amount in a currency other than the supplier's, and whether any amount stated none.
    foreign: OnceCell<(u32, String, Currency)>,
    any_bare: Cell<bool>,
}

impl<'a> RowPrices<'a> {
    pub fn new(table: &'a Table<'a>, options: &'a Options, settled: &Settled, conventions: Conventions) -> Self {
        let (columns, chosen_currency) = (table.with_role(Role::Price).collect(), settled.given.currency);
        Self {
            table,
            options,
            chosen_currency,
            conventions,
            columns,
            foreign: OnceCell::new(),
            any_bare: Cell::new(false),
        }
    }

    /// One price for each price column that is filled, or for `only` that one. A row with none asks for a quotation.
    pub fn read(&self, row: Row<'a>, only: Option<usize>) -> Result<Vec<CellPrice>, Stop> {
        // A sentence that a person calls an item is its own price.
        if let Some(cell) = row.lone().filter(|cell| cell.kind() == Kind::Phrase && row.chosen() == Some(RowRole::Item))
        {
            let price = Price::read(cell.text, &self.conventions.notation).map_err(|misread| misread.to_string());
            return Ok(vec![CellPrice { column: Some(cell.column), variant: None, price }]);
        }
        let is_offered = |field: &&Field| row.kind(field.column).is_some_and(|kind| kind != Kind::NotOffered);
        let mut fields: Vec<&Field> = self.columns.iter().copied().filter(is_offered).collect();
        if fields.is_empty() {
            // A row may have only a sale price, or only prices for larger quantities.
            let only_column = Some(&self.columns[..]).filter(|all| all.len() == 1).map(|all| all[0]);
            fields.extend(self.table.with_role(Role::BreakPrice).find(is_offered).or(only_column));
        }
        if fields.is_empty() {
            let price = Ok(Price::new(Charge::Quote, self.conventions.notation.currency));
            return Ok(vec![CellPrice { column: None, variant: None, price }]);
        }
        let is_alone = self.filled(row) == 1;
        fields.retain(|field| only.is_none_or(|only| only == field.column));
        let read = |field: &Field| {
            let mut price = match self.price(row, field) {
                Ok(price) => Ok(price),
                Err(Problem::Skip(reason)) => Err(reason),
                Err(Problem::Ask(question)) => return Err(Stop::Ask(question.into())),
            };
            // Under a grid, an extra such as `£8 extra` or `50p per mile` is typed into the first column, and is for all.
            let is_extra = |price: &Price| {
                price.terms.is_some()
                    || (price.unit.is_some()
                        && !field.mostly(|text| text.contains(char::is_alphabetic) && text.contains(['/', ' ']))
                        && field.heading.unit.is_none()
                        && price.pack_size.is_none())
            };
            let is_for_all = is_alone
                && self.columns.len() > 1
                && self.columns[0].column == field.column
                && (price.as_ref().is_ok_and(is_extra) || self.is_in_plain_section(row));
            // Nor is it `per night`, where that is only the lower half of `Low season`'s header.
            if let Ok(price) = &mut price
                && is_for_all
                && field.header != field.own_header
                && row.kind(field.column).is_some_and(Kind::is_amount)
                && price.unit == field.heading.unit
            {
                price.unit =
                    Price::read(row.text(field.column), &self.conventions.notation).ok().and_then(|own| own.unit);
            }
            Ok(CellPrice {
                column: Some(field.column),
                variant: self.variant(row, field).filter(|_| !is_for_all),
                price,
            })
        };
        fields.into_iter().map(read).collect()
    }

    fn filled(&self, row: Row) -> usize {
        self.columns.iter().filter(|field| row.get(field.column).is_some()).count()
    }

    /// Whether `row` is in a section below a grid, such as `Extras`, that uses only the grid's first column.
    fn is_in_plain_section(&self, row: Row) -> bool {
        let rows = &self.table.rows;
        let at = rows.partition_point(|other| other.number < row.number);
        let is_priced = |other: &&Row| self.filled(**other) > 0;
        // An empty row starts a section too.
        let mut number = row.number;
        let adjoins = |other: &&Row| std::mem::replace(&mut number, other.number) == other.number + 1;
        let above: Vec<&Row> =
            rows[..at].iter().rev().take(SECTION_ROWS).take_while(is_priced).take_while(adjoins).collect();
        let mut section = above.iter().copied().chain(rows[at..].iter().take(SECTION_ROWS).take_while(is_priced));
        let follows_grid = rows[..at - above.len()].iter().take(SECTION_ROWS).any(|other| self.filled(*other) > 1);
        let is_spaced_out = rows.windows(2).take(3).all(|pair| pair[0].number + 1 < pair[1].number);
        follows_grid
            && !is_spaced_out
            && section.all(|other| self.filled(*other) == 1 && other.get(self.columns[0].column).is_some())
    }

    /// A cell that is merged across several columns is the price of them all.
    fn variant(&self, row: Row<'a>, field: &Field) -> Option<String> {
        let Some(span) = row.get(field.column).map(|cell| cell.columns()).filter(|span| span.len() > 1) else {
            return field.variant.clone();
        };
        let covered: Vec<&str> = self
            .columns
            .iter()
            .filter(|other| span.contains(&other.column))
            .filter_map(|other| other.variant.as_deref())
            .collect();
        (self.columns.len() == 1 || covered.len() < self.columns.len())
            .then(|| covered.join(", "))
            .filter(|all| !all.is_empty())
    }

    fn price(&self, row: Row<'a>, field: &Field) -> Result<Price, Problem> {
        let pack = pack::read(self.table, row, field);
        let notation = self.notation(row, field)?;
        let of_title = self.conventions.title_unit.clone().filter(|(_, end)| row.number < *end).map(|(unit, _)| unit);
        let notation = Notation { unit: pack.unit.or(notation.unit).or(of_title), ..notation };
        let mut price = self.parse(row, &self.with_price_types(row, field, &notation), &notation)?;
        price.variant = pack.size;
        if let Some(pieces) = pack.pieces.filter(|_| price.unit == notation.unit) {
            price.set_pack(pieces);
        }
        if let (Meaning::Price(PriceSort::Break(least)), Role::BreakPrice) = (field.heading.meaning, field.role) {
            price.min_quantity = Some(least).filter(|least| *least > 1.into());
        }
        self.add_terms(row, field, &mut price)?;
        Ok(price)
    }

    /// The price's text, with the `from` or `per hour` that other cells add to it.
    fn with_price_types(&self, row: Row<'a>, field: &Field, notation: &Notation) -> String {
        let mut text = amount_text(row, field, notation.currency);
        let from_in_unit = self.table.texts(row, Role::Unit).filter(|word| is_among(&key(word), "from ab vanaf desde"));
        for word in self.table.texts(row, Role::PriceType).chain(from_in_unit).filter(|word| word.len() < 40) {
            let reads = |joined: &String| match Price::read_strictly(joined, notation) {
                Ok(price) => price.charge != Charge::Quote || !text.contains(char::is_numeric),
                Err(misread) => !matches!(misread, Misread::Invalid(_)),
            };
            let signed = format!("{text} {} {word}", notation.currency);
            text = [format!("{word} {text}"), format!("{text} {word}"), signed].into_iter().find(reads).unwrap_or(text);
        }
        text
    }

    fn notation(&self, row: Row<'a>, field: &Field) -> Result<Notation, Problem> {
        let mut notation = self.conventions.notation.clone();
        let cell = Some(self.table.text(row, Role::Currency)).filter(|text| !text.is_empty());
        if let Some(sign) = cell.or(field.heading.sign.as_deref()) {
            let currency = Currency::from_sign(sign, notation.currency).or_else(|| key(sign).parse().ok());
            notation.currency = currency.ok_or_else(|| {
                Problem::Skip(format!("\"{}\" is not a currency. Use a code such as EUR.", excerpt(sign)))
            })?;
        } else if !self.conventions.states_currency && !self.any_bare.get() && field.role == Role::Price {
            self.any_bare.set(row.kind(field.column) == Some(Kind::Number));
        }
        if row.is_numeric(field.column) {
            (notation.decimal_mark, notation.groups_thousands) = (Some(DecimalMark::Point), false);
        }
        Ok(notation)
    }

    fn parse(&self, row: Row, text: &str, notation: &Notation) -> Result<Price, Problem> {
        let price = Price::read(text, notation).map_err(|misread| self.problem(row, misread))?;
        let has_amount = !matches!(price.charge, Charge::Quote | Charge::Free) || price.min_charge.is_some();
        if has_amount && price.currency != self.options.currency {
            let foreign = self.foreign.get_or_init(|| (row.number, excerpt(text), price.currency));
            let is_accepted = match self.chosen_currency {
                Some(FileCurrency::AsWritten) => true,
                chosen => {
                    chosen == Some(FileCurrency::Whole(price.currency))
                        || self.options.also_accepted.contains(&price.currency)
                }
            };
            if !is_accepted {
                let first = if foreign.2 == price.currency {
                    foreign.clone()
                } else {
                    (row.number, excerpt(text), price.currency)
                };
                return Err(Problem::Ask(self.currency_question(&first)));
            }
        }
        Ok(price)
    }

    /// A currency that the catalogue already holds needs no question, unless bare amounts could be in it too.
    pub fn confirm_currency(&self) -> Result<(), Stop> {
        self.foreign
            .get()
            .filter(|_| self.any_bare.get())
            .map_or(Ok(()), |first| Err(Stop::Ask(self.currency_question(first).into())))
    }

    fn currency_question(&self, (row, text, found): &(u32, String, Currency)) -> Question {
        let own = self.options.currency;
        // One sign among many bare amounts is an exception. More than that, and it is the file's currency.
        let (signed, bare) = self
            .columns
            .iter()
            .fold((0, 0), |(signed, bare), field| (signed + field.profile.money, bare + field.profile.numbers));
        let is_whole = self.chosen_currency.is_none() && (signed == 0 || signed * 2 > bare);
        let options = vec![
            Answer::new(found.code(), format!("The file is in {found}"), is_whole),
            Answer::new(
                "as-written",
                format!("Keep each currency as written; amounts without one are in {own}"),
                !is_whole,
            ),
        ];
        let message = format!(
            "Row {row} has a price in {found} (\"{text}\"), but the supplier's currency is {own}. Nothing is converted."
        );
        Question::one_of(message, "currency", options)
    }

    fn problem(&self, row: Row, misread: Misread) -> Problem {
        let row = row.number;
        Problem::Ask(match misread {
            Misread::Invalid(message) => return Problem::Skip(message),
            Misread::AmbiguousNumber { written, grouped, fractional } => {
                let (point, comma) = if written.contains('.') { (fractional, grouped) } else { (grouped, fractional) };
                // Fuel and screws are priced to a tenth of a cent. Little else is.
                let is_small =
                    !written.ends_with("00") && self.conventions.usual_amount.is_some_and(|usual| usual < Decimal::TEN);
                let likely = if is_small { fractional } else { grouped };
                let options = vec![
                    Answer::new("point", format!("Decimals follow a point: it means {point}"), point == likely),
                    Answer::new("comma", format!("Decimals follow a comma: it means {comma}"), point != likely),
                ];
                let message = format!(
                    "In row {row}, \"{written}\" could mean {grouped} or {fractional}, and nothing in the file settles which."
                );
                Question::one_of(message, "decimal", options)
            }
            Misread::AmbiguousDate(date) => {
                let is_american = self.options.currency == Currency::USD;
                let options = vec![
                    Answer::new("day-first", "Day, month, year", !is_american),
                    Answer::new("month-first", "Month, day, year", is_american),
                ];
                let message = format!(
                    "In row {row}, \"{date}\" could be either of two days, and nothing in the file settles which."
                );
                Question::one_of(message, "date-order", options)
            }
        })
    }
}

fn amount_text(row: Row, field: &Field, currency: Currency) -> String {
    let text = row.get(field.column).filter(|cell| cell.kind() != Kind::NotOffered).map_or("", |cell| cell.text);
    // An export guards `+£5` against being run as a formula.
    let text = text.strip_prefix('\'').unwrap_or(text);
    let coins = if currency == Currency::GBP { " pence" } else { " cents" };
    [text, if field.heading.in_hundredths && text.ends_with(char::is_numeric) { coins } else { "" }].concat()
}
