//! Reads the prices of one row, from all the columns that bear on them.

mod conventions;
mod pack;
mod terms;

use std::cell::{Cell, OnceCell};

use self::conventions::Conventions;
pub use self::pack::unit_in;
use super::{
    FileCurrency, Options, Refusal, Role,
    cell_text::{self, excerpt, is_among, key},
    layout::{Field, Meaning, PriceSort, Table, signs_in},
    sheet::Row,
};
use prices::{
    listing::MAX_VARIANT,
    money::{Currency, DecimalMark},
    price::{Charge, Misread, Notation, Price},
};

pub enum Problem {
    /// The row is left out, for this reason.
    Skip(String),
    /// The whole file waits for an answer.
    Ask(Refusal),
}

pub struct RowPrices<'a> {
    table: &'a Table<'a>,
    options: &'a Options,
    conventions: Conventions,
    /// The first amount in a currency other than the supplier's, and whether any amount stated none.
    foreign: OnceCell<(u32, String, Currency)>,
    any_bare: Cell<bool>,
}

impl<'a> RowPrices<'a> {
    pub fn new(table: &'a Table<'a>, options: &'a Options) -> Self {
        let conventions = Conventions::of(table, options);
        Self { table, options, conventions, foreign: OnceCell::new(), any_bare: Cell::new(false) }
    }

    /// One price for each price column that is filled. A row with none asks for a quotation.
    pub fn read(&self, row: Row<'a>) -> Result<Vec<Price>, Problem> {
        let all: Vec<&Field> = self.table.with_role(Role::Price).collect();
        let is_offered = |field: &&&Field| !is_among(&key(row.cell(field.column)), " na x");
        let fields: Vec<&Field> = all.iter().filter(|field| all.len() == 1 || is_offered(field)).copied().collect();
        if fields.is_empty() {
            return self.without_price_cell(row);
        }
        let by_unit_alone =
            all.iter().all(|field| field.heading.unit.is_some() && field.heading.qualifier == all[0].heading.qualifier);
        let mut prices = Vec::with_capacity(fields.len());
        for field in fields {
            let label = (all.len() > 1 && !by_unit_alone).then(|| variant_label(field));
            prices.push(self.price(row, field, label)?);
        }
        Ok(prices)
    }

    fn without_price_cell(&self, row: Row<'a>) -> Result<Vec<Price>, Problem> {
        let first_break =
            self.table.with_role(Role::BreakPrice).find(|field| !is_among(&key(row.cell(field.column)), " na x"));
        Ok(vec![match first_break {
            Some(field) => self.price(row, field, None)?,
            None => Price::new(Charge::Quote, self.conventions.notation.currency),
        }])
    }

    fn price(&self, row: Row<'a>, field: &Field, label: Option<String>) -> Result<Price, Problem> {
        let pack = pack::read(self.table, row, field);
        let notation = Notation { unit: pack.unit, ..self.notation(row, field)? };
        let mut price = self.parse(row, &self.with_price_types(row, field, &notation), &notation)?;
        price.variant =
            cell_text::line(&label.into_iter().chain(pack.size).collect::<Vec<_>>().join(" / "), MAX_VARIANT);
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
            let reads = |joined: &String| match Price::read(joined, notation) {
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
            let text = row.cell(field.column);
            self.any_bare.set(text.contains(char::is_numeric) && signs_in(text).next().is_none());
        }
        if row.is_numeric(field.column) {
            notation.decimal_mark = Some(DecimalMark::Point);
        }
        Ok(notation)
    }

    fn parse(&self, row: Row, text: &str, notation: &Notation) -> Result<Price, Problem> {
        let price = Price::read(text, notation).map_err(|misread| problem(row, misread))?;
        let has_amount = !matches!(price.charge, Charge::Quote | Charge::Free) || price.min_charge.is_some();
        if has_amount && price.currency != self.options.currency {
            let foreign = self.foreign.get_or_init(|| (row.number, excerpt(text), price.currency));
            let is_accepted = match self.options.choices.currency {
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
    pub fn confirm_currency(&self) -> Result<(), Refusal> {
        self.foreign.get().filter(|_| self.any_bare.get()).map_or(Ok(()), |first| Err(self.currency_question(first)))
    }

    fn currency_question(&self, (row, text, found): &(u32, String, Currency)) -> Refusal {
        let own = self.options.currency;
        Refusal::ask(
            format!(
                "Row {row} has a price in {found} (\"{text}\"), but the supplier's currency is {own}. \
                 Nothing is converted."
            ),
            "currency",
            vec![
                (found.code().into(), format!("The file is in {found}")),
                ("as-written".into(), format!("Keep each currency as written; amounts without one are in {own}")),
            ],
        )
    }
}

fn amount_text(row: Row, field: &Field, currency: Currency) -> String {
    let text = row.cell(field.column);
    let coins = if currency == Currency::GBP { " pence" } else { " cents" };
    [text, if field.heading.in_hundredths && text.ends_with(char::is_numeric) { coins } else { "" }].concat()
}

/// `Large` for a column headed `Price Large (£)`.
fn variant_label(field: &Field) -> String {
    let is_filler = |word: &&str| {
        let key = key(word);
        key.is_empty() || super::layout::is_price_word(&key) && key.len() < 8 || signs_in(word).next().is_some()
    };
    let words: Vec<&str> = field.header.split(' ').filter(|word| !is_filler(word)).collect();
    if words.is_empty() { format!("Option {}", field.column + 1) } else { words.join(" ") }
}

fn problem(row: Row, misread: Misread) -> Problem {
    let row = row.number;
    Problem::Ask(match misread {
        Misread::Invalid(message) => return Problem::Skip(message),
        Misread::AmbiguousNumber { written, grouped, fractional } => {
            let (point, comma) = if written.contains('.') { (fractional, grouped) } else { (grouped, fractional) };
            Refusal::ask(
                format!(
                    "In row {row}, \"{written}\" could mean {grouped} or {fractional}, \
                     and nothing in the file settles which."
                ),
                "decimal",
                vec![
                    ("point".into(), format!("Decimals follow a point: it means {point}")),
                    ("comma".into(), format!("Decimals follow a comma: it means {comma}")),
                ],
            )
        }
        Misread::AmbiguousDate(date) => Refusal::ask(
            format!("In row {row}, \"{date}\" could be either of two days, and nothing in the file settles which."),
            "date-order",
            vec![("day-first".into(), "Day, month, year".into()), ("month-first".into(), "Month, day, year".into())],
        ),
    })
}
