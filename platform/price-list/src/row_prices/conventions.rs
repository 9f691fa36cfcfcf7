//! What a table says about all its prices: decimal mark, date order, and the small print around it.

use std::collections::HashSet;

use crate::{
    FileCurrency, Options, Role,
    layout::{Meaning, Table, is_price_word, signs_in},
};
use prices::{
    money::{Currency, DecimalMark},
    price::{DateOrder, Notation, Tax, date, decimal_marks_in, fold, tax},
};

pub struct Conventions {
    pub notation: Notation,
    pub tax: Option<Tax>,
    /// Whether anything but the supplier's settings says which currency a bare amount is in.
    pub states_currency: bool,
}

/// The value that all agree on, and whether they disagree.
fn agreed<T: PartialEq>(mut values: impl Iterator<Item = T>) -> (Option<T>, bool) {
    let first = values.next();
    if values.any(|value| Some(value) != first) { (None, true) } else { (first, false) }
}

impl Conventions {
    pub fn of(table: &Table, options: &Options) -> Self {
        let chosen = match options.choices.currency {
            Some(FileCurrency::Whole(currency)) => Some(currency),
            _ => None,
        };
        let usual = chosen.unwrap_or(options.currency);
        let print = small_print(table);
        let bare = print.iter().filter(|line| !has_amount(line));
        let stated = agreed(bare.flat_map(|line| signs_in(line)).filter_map(|sign| Currency::from_sign(sign, usual))).0;

        let (shown, is_mixed) = decimal_mark_shown(table);
        // Spreadsheets separate with semicolons where the comma is taken for decimals.
        let trust_custom = !is_mixed && table.sheet.separator != Some(b';');
        let by_format = table.format.decimal_mark().filter(|_| trust_custom);
        let notation = Notation {
            currency: stated.unwrap_or(usual),
            decimal_mark: options.choices.decimal.or(shown).or(by_format),
            date_order: options.choices.date_order.or_else(|| date_order_shown(table)),
            trust_custom,
            stands_alone: false,
            unit: None,
        };
        let tax = agreed(print.iter().filter(|line| !has_amount(line)).filter_map(|line| tax::split_off(line).0)).0;
        Self { notation, tax, states_currency: stated.is_some() || options.choices.currency.is_some() }
    }
}

/// `Delivery is £5 + VAT` is about one amount, not about all.
fn has_amount(line: &str) -> bool {
    signs_in(line).any(|sign| {
        line.split_once(sign).is_some_and(|(before, after)| {
            before.trim_end().ends_with(char::is_numeric) || after.trim_start().starts_with(char::is_numeric)
        })
    })
}

/// The sentences above and below the items that speak of prices, tax or currency.
fn small_print(table: &Table) -> Vec<String> {
    if !table.format.roles().is_empty() {
        return Vec::new();
    }
    let all_rows: Vec<_> = table.sheet.rows().collect();
    let footer = all_rows.iter().rev().take(10).filter(|row| row.cells().count() == 1);
    let above = table.letterhead.iter().chain(table.rows.first().filter(|row| row.cells().count() == 1));
    let lines = above.chain(footer).flat_map(|row| {
        let cells: Vec<&str> = row.cells().take(20).map(|(_, text)| text).filter(|text| text.len() < 500).collect();
        let is_labelled = cells.len() == 2 && (cells[0].ends_with(':') || cells[0].len() < 12);
        if is_labelled { vec![cells.join(" ")] } else { cells.into_iter().map(String::from).collect() }
    });
    let is_general = |line: &String| {
        let is_subject = |word: &str| {
            is_price_word(word.trim_end_matches("liste").trim_end_matches("lijst").trim_end_matches("list"))
                || ["currency", "wahrung", "devise", "moneda", "valuta", "listino", "amounts", "bedragen"]
                    .contains(&word)
        };
        fold(line).split(|c: char| !c.is_alphabetic()).any(is_subject)
            || !tax::split_off(line).1.contains(char::is_alphabetic)
    };
    let sentences = lines.flat_map(|line| line.split(['\n', ';', '|']).map(String::from).collect::<Vec<_>>());
    sentences.filter(is_general).collect()
}

fn decimal_mark_shown(table: &Table) -> (Option<DecimalMark>, bool) {
    use Role::{BreakPrice, MaxPrice, MinCharge, Price, SalePrice};
    let shown_in = |columns: HashSet<usize>| {
        let cells = table
            .rows
            .iter()
            .flat_map(|row| row.cells().filter(|(column, _)| columns.contains(column) && !row.is_numeric(*column)));
        agreed(cells.flat_map(|(_, text)| decimal_marks_in(text)))
    };
    let published =
        table.fields.iter().filter(|field| matches!(field.role, Price | MaxPrice | SalePrice | BreakPrice | MinCharge));
    let others = table
        .fields
        .iter()
        .filter(|field| matches!(field.heading.meaning, Meaning::Price(_) | Meaning::Private) && field.holds_prices());
    match shown_in(published.map(|field| field.column).collect()) {
        (None, false) => shown_in(others.map(|field| field.column).collect()),
        shown => shown,
    }
}

fn date_order_shown(table: &Table) -> Option<DateOrder> {
    let dates = table.rows.iter().flat_map(|row| [Role::SaleStart, Role::SaleEnd].map(|role| table.text(*row, role)));
    agreed(dates.filter(|text| !text.is_empty()).filter_map(date::order_shown)).0
}
