//! A column of quantities: the size of a pack, the start of a quantity break, or only the stock.

use prices::{money::Decimal, price::unit};

use super::{grid, heading::Meaning, table::Table};
use crate::{Question, Role, cell_kind::magnitude, sheet::Row};

pub fn assign(table: &mut Table) {
    let Some(&index) =
        table.open(|field| field.heading.meaning == Meaning::Quantity && !field.sample.is_empty()).first()
    else {
        return;
    };
    let (role, is_certain) = role_of(table, index);
    if !is_certain {
        let label = table.fields[index].label();
        let whole = if role == Role::PackSize || is_measured(table, index) { Role::PackSize } else { Role::Quantity };
        let options = [
            (whole, "For the whole quantity"),
            (Role::MinQuantity, "For one, and the quantity is the least that can be ordered"),
            (Role::Ignore, "For one, and the quantity is my stock or something else"),
        ];
        let options = options.map(|(other, text)| table.answer(index, other, text, other == role)).into();
        table.ask(Question::one_of(
            format!("Is each price for the whole quantity under {label}, or for one unit?"),
            "column",
            options,
        ));
    }
    table.suggest(index, role);
}

/// Whether a unit such as `kg` stands in the next column.
fn is_measured(table: &Table, index: usize) -> bool {
    let beside = table.field(Role::Unit).filter(|unit| unit.column == table.fields[index].column + 1);
    beside.is_some_and(|beside| {
        beside.sample.iter().any(|text| unit::read(text).is_some_and(|unit| unit::is_measure(&unit)))
    })
}

/// Its likeliest role, and whether the cells leave no doubt.
fn role_of(table: &Table, index: usize) -> (Role, bool) {
    let field = &table.fields[index];
    if field.mostly(|text| text.contains(['+', '-', '–']) || text.starts_with("ab ") || text.starts_with("from ")) {
        return (Role::MinQuantity, true);
    }
    if !field.mostly(|text| grid::pieces_in(text).is_some() || !text.contains(char::is_alphabetic)) {
        let is_size = field.mostly(|text| text.starts_with(char::is_numeric));
        return (if is_size { Role::PackSize } else { Role::Variant }, true);
    }
    let price = table.field(Role::Price);
    let is_for_one = price.is_some_and(|price| price.heading.is_for_one || price.heading.unit.is_some());
    let whole = if is_measured(table, index) { Role::PackSize } else { Role::Quantity };
    match trend(table, index) {
        (1.., 0) => return (Role::MinQuantity, true),
        (0, 1..) if !is_for_one => return (whole, true),
        (0, 0) => {}
        (falling, rising) => return (if falling > rising || is_for_one { Role::MinQuantity } else { whole }, false),
    }
    let counts: Vec<u32> = field.sample.iter().map(|text| grid::pieces_in(text).map_or(0, u32::from)).collect();
    if is_for_one || field.sample.iter().all(|text| matches!(*text, "0" | "1")) {
        return (Role::Ignore, true);
    }
    if whole == Role::PackSize {
        let in_grams = table
            .field(Role::Unit)
            .is_some_and(|unit| unit.sample.iter().any(|text| matches!(unit::read(text).as_deref(), Some("g" | "ml"))));
        return (whole, in_grams);
    }
    // Stock runs out, and comes in any number. Packs come in round ones.
    let is_pack = |count: &u32| {
        matches!(count, 1..=6 | 8 | 10 | 12 | 15 | 16 | 18 | 20 | 24 | 30 | 36 | 40 | 48 | 60 | 72 | 144)
            || (*count > 0 && count.is_multiple_of(25))
    };
    if !counts.iter().all(is_pack) {
        return (Role::Ignore, true);
    }
    let says_pieces = field.mostly(|text| text.contains(char::is_alphabetic));
    let are_large = counts.iter().filter(|count| **count >= 50).count() * 2 > counts.len();
    let has_ones = counts.iter().filter(|count| **count == 1).count() * 3 >= counts.len();
    (if says_pieces || are_large || has_ones { whole } else { Role::Ignore }, says_pieces)
}

/// Where one item has several quantities: how often its price falls as they grow, and how often it rises.
fn trend(table: &Table, index: usize) -> (usize, usize) {
    let point = |row: Row| {
        let quantity = grid::pieces_in(row.text(table.fields[index].column)).map(|count| Decimal::from(count.get()));
        let quantity =
            quantity.or_else(|| magnitude(row.text(table.fields[index].column), table.sheet.usual_currency()))?;
        Some((quantity, magnitude(table.text(row, Role::Price), table.sheet.usual_currency())?))
    };
    let (mut falling, mut rising) = (0, 0);
    for pair in table.rows.windows(2) {
        let same = |role| [table.text(pair[0], role), ""].contains(&table.text(pair[1], role));
        if [Role::Name, Role::Variant, Role::Category, Role::Code, Role::Unit].into_iter().all(same)
            && let Some((first, second)) =
                point(pair[0]).zip(point(pair[1])).filter(|(first, second)| first.0 < second.0)
        {
            *if second.1 > first.1 { &mut rising } else { &mut falling } += 1;
        }
    }
    (falling, rising)
}
