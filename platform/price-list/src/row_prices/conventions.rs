//! What a sheet says about all its prices: decimal mark, date order, and the small print around them.

use prices::{
    money::{Currency, Decimal, DecimalMark},
    price::{Charge, DateOrder, Notation, Price, Tax, date, decimal_marks_in, fold, tax, unit},
};

use crate::{
    FileCurrency, Options, Role,
    cell_text::is_among,
    layout::{Heading, Meaning, Table, is_price_word, signs_in},
    reader::Settled,
    sheet::{Origin, Row},
};

/// Among amounts this large, nothing is priced to a tenth of a cent.
const LARGE_AMOUNT: u32 = 50;
const AMOUNTS_SAMPLED: usize = 200;

#[derive(Clone)]
pub struct Conventions {
    pub notation: Notation,
    pub tax: Option<Tax>,
    /// Whether anything but the supplier's settings says which currency a bare amount is in.
    pub states_currency: bool,
    /// The middle one of the amounts that have only one reading.
    pub usual_amount: Option<Decimal>,
    /// The unit in a title such as `Hall hire (per hour)`, and the row at which another section starts.
    pub title_unit: Option<(String, u32)>,
}

/// The value that all agree on, and whether they disagree.
fn agreed<T: PartialEq>(mut values: impl Iterator<Item = T>) -> (Option<T>, bool) {
    let first = values.next();
    if values.any(|value| Some(value) != first) { (None, true) } else { (first, false) }
}

impl Conventions {
    /// `tables` are those of one sheet.
    pub fn of_sheet(tables: &[Table], options: &Options, Settled { given, fallback }: &Settled) -> Self {
        let usual = match given.currency {
            Some(FileCurrency::Whole(currency)) => currency,
            _ => options.currency,
        };
        let print: Vec<String> = tables.iter().flat_map(small_print).collect();
        let signs = print.iter().flat_map(|line| signs_in(line));
        let stated = agreed(signs.filter_map(|sign| Currency::from_sign(sign, usual))).0;

        let (shown, is_mixed) = decimal_mark_shown(tables);
        // Spreadsheets separate with semicolons where the comma is taken for decimals.
        let trust_custom = !is_mixed && tables[0].sheet.separator != Some(b';');
        let by_format = tables[0].format.decimal_mark().filter(|_| trust_custom);
        let amounts = clear_amounts(tables, usual);
        let usual_amount = amounts.get(amounts.len() / 2).copied();
        let are_large = amounts.len() >= 3 && usual_amount >= Some(LARGE_AMOUNT.into()) && usual.decimals() < 3;
        let known_mark = given.decimal.or(shown).or(by_format);
        let notation = Notation {
            decimal_mark: known_mark.or(fallback.decimal),
            date_order: given.date_order.or_else(|| date_order_shown(tables)).or(fallback.date_order),
            trust_custom,
            groups_thousands: are_large && known_mark.is_none(),
            ..Notation::in_a_file(stated.unwrap_or(usual))
        };
        let tax = agreed(print.iter().filter_map(|line| tax::split_off(line).0)).0;
        Self {
            notation,
            tax,
            states_currency: stated.is_some() || given.currency.is_some(),
            usual_amount,
            title_unit: None,
        }
    }

    /// With what one table of the sheet says for itself.
    pub fn for_table(&self, table: &Table, settled: &Settled) -> Self {
        let (mut own, print) = (self.clone(), small_print(table));
        let shown =
            (own.notation.decimal_mark.is_none()).then(|| decimal_mark_shown(std::slice::from_ref(table)).0).flatten();
        own.notation.decimal_mark = settled.given.decimal.or(shown).or(own.notation.decimal_mark);
        own.tax = agreed(print.iter().filter_map(|line| tax::split_off(line).0)).0.or(own.tax);
        // A list runs through many sections, and the small print of one says nothing about the others.
        if !table.is_list() {
            own.notation.unit = agreed(print.iter().filter_map(|line| unit_of_all(line))).0;
            let end = table.rows.iter().skip(1).find(|row| row.lone().is_some()).map_or(u32::MAX, |row| row.number);
            own.title_unit = table.above.last().and_then(|title| unit_of_title(title.label())).map(|unit| (unit, end));
        }
        own
    }
}

fn unit_of_title(title: &str) -> Option<String> {
    unit::recognise(fold(title).trim_end_matches([')', ':']).rsplit_once("per ")?.1)
}

/// `person per night` from `All prices are per person per night`.
fn unit_of_all(line: &str) -> Option<String> {
    let folded = fold(line);
    let (before, after) = [" per ", " pro ", " par ", " por "].iter().find_map(|per| folded.split_once(per))?;
    let is_plain = before
        .split(' ')
        .all(|word| is_price_word(word) || is_among(word, "all are is shown quoted alle sind tous les los"));
    let words = after.split(|c: char| !c.is_alphanumeric()).filter(|word| !is_among(word, " per pro par por"));
    let units: Vec<String> = words.map_while(unit::recognise).collect();
    (is_plain && !units.is_empty()).then(|| units.join(" per "))
}

/// The sentences around the items that speak of all prices: their tax, currency or unit.
fn small_print(table: &Table) -> Vec<String> {
    if table.is_export() {
        return Vec::new();
    }
    let stands_alone = |row: &&Row| row.origin != Origin::Entry && row.lone().is_some();
    let lines = table.above.iter().chain(table.rows.iter().filter(stands_alone)).flat_map(|row| {
        // `Delivery is £5 + VAT` is about one amount, not about all.
        let general = row.cells().take(20).filter(|cell| cell.text.len() < 500 && !cell.kind().has_money());
        let cells: Vec<&str> = general.map(|cell| cell.text).collect();
        let is_labelled = cells.len() == 2 && (cells[0].ends_with(':') || cells[0].len() < 12);
        if is_labelled { vec![cells.join(" ")] } else { cells.into_iter().map(String::from).collect() }
    });
    let is_general = |line: &String| {
        let is_subject = |word: &str| {
            is_price_word(word.trim_end_matches("liste").trim_end_matches("lijst").trim_end_matches("list"))
                || is_among(word, "currency wahrung devise moneda valuta listino amounts bedragen")
        };
        let is_only_tax = || {
            line.len() < 40
                && Heading::read(line).tax.is_some()
                && !tax::split_off(line).1.contains(char::is_alphabetic)
        };
        fold(line).split(|c: char| !c.is_alphabetic()).any(is_subject) || is_only_tax()
    };
    let sentences = lines.flat_map(|line| line.split(['\n', ';', '|']).map(String::from).collect::<Vec<_>>());
    sentences.filter(is_general).collect()
}

/// The typed cells of the columns that pass `test`. A spreadsheet's own numbers show nothing about how people write.
fn typed_cells<'t>(tables: &'t [Table], test: fn(&crate::layout::Field) -> bool) -> impl Iterator<Item = &'t str> {
    tables.iter().flat_map(move |table| {
        let columns: Vec<usize> = table.fields.iter().filter(|field| test(field)).map(|field| field.column).collect();
        table.rows.iter().flat_map(move |row| {
            let typed = columns.iter().filter(|column| !row.is_numeric(**column));
            typed.map(|column| row.text(*column)).collect::<Vec<_>>()
        })
    })
}

fn decimal_mark_shown(tables: &[Table]) -> (Option<DecimalMark>, bool) {
    let published = typed_cells(tables, |field| field.role != Role::Ignore && !field.role.is_label());
    let others = typed_cells(tables, |field| {
        matches!(field.heading.meaning, Meaning::Price(_) | Meaning::Private) && field.profile.holds_prices()
    });
    match agreed(published.flat_map(decimal_marks_in)) {
        (None, false) => agreed(others.flat_map(decimal_marks_in)),
        shown => shown,
    }
}

/// In rising order.
fn clear_amounts(tables: &[Table], usual: Currency) -> Vec<Decimal> {
    let notation = Notation { trust_custom: false, ..Notation::in_a_file(usual) };
    let amount = |text| match Price::read_strictly(text, &notation).ok()?.charge {
        Charge::Exact(amount) | Charge::From(amount) => Some(amount),
        _ => None,
    };
    let cells = typed_cells(tables, |field| field.role == Role::Price);
    let mut amounts: Vec<Decimal> = cells.take(AMOUNTS_SAMPLED).filter_map(amount).collect();
    amounts.sort_unstable();
    amounts
}

fn date_order_shown(tables: &[Table]) -> Option<DateOrder> {
    let dates = typed_cells(tables, |field| matches!(field.role, Role::SaleStart | Role::SaleEnd));
    agreed(dates.filter(|text| !text.is_empty()).filter_map(date::order_shown)).0
}
