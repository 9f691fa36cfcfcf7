//! Finds where one table ends and another begins beside it.

use std::collections::{BTreeMap, HashSet};

use super::{
    header::has_price,
    heading::{Heading, Meaning, is_variant_label},
    profile::Profile,
};
use crate::{Role, cell_text::key, sheet::Row};

const ROWS_LOOKED_AT: usize = 500;
const MAX_COLUMNS: usize = 60;

/// The first column of a second table, which has names and prices of its own.
pub fn boundary(rows: &[Row]) -> Option<usize> {
    let rows = &rows[..rows.len().min(ROWS_LOOKED_AT)];
    let mut profiles = BTreeMap::<usize, Profile>::new();
    for cell in rows.iter().filter(|row| has_price(**row)).flat_map(|row| row.cells().take(MAX_COLUMNS)) {
        profiles.entry(cell.column).or_default().add(cell.kind());
    }
    let columns: Vec<(usize, Profile)> = profiles.into_iter().collect();
    let is_priced = |(_, profile): &&(usize, Profile)| profile.amounts() > 0 && profile.prices() * 3 >= profile.filled;
    let first_name = columns.iter().position(|column| !is_priced(&column) && column.1.labels > 0)?;
    let left = first_name + columns[first_name..].iter().position(|column| is_priced(&column))?;
    (left + 1..columns.len()).filter(|index| !is_priced(&&columns[*index]) && columns[*index].1.labels > 0).find_map(
        |index| {
            let right = columns[index..].iter().find(is_priced)?.0;
            let pair =
                Pair { rows, first: columns[0].0, price: columns[left].0, name: columns[index].0, other_price: right };
            pair.start_of_second(&columns[..index])
        },
    )
}

/// Two columns of prices, and a column between them that may hold the names for the second.
struct Pair<'r, 'a> {
    rows: &'r [Row<'a>],
    first: usize,
    price: usize,
    name: usize,
    other_price: usize,
}

impl Pair<'_, '_> {
    fn start_of_second(&self, before: &[(usize, Profile)]) -> Option<usize> {
        let Self { rows, first, price, name, other_price } = *self;
        let priced: Vec<&Row> =
            rows.iter().filter(|row| row.kind(other_price).is_some_and(|kind| kind.is_price())).collect();
        let names: Vec<&str> = priced.iter().map(|row| row.text(name)).filter(|text| !text.is_empty()).collect();
        let header =
            rows.iter().find(|row| !has_price(**row) && row.get(price).is_some() && row.get(other_price).is_some());
        let text = |column| header.map_or("", |header| header.text(column));
        let is_used = |column| rows.iter().any(|row| row.lone().is_none() && row.get(column).is_some());

        // `Item | Price | Item | Price`
        let again = (price + 1..=name).find(|column| !text(first).is_empty() && key(text(*column)) == key(text(first)));
        if again.is_some() {
            return again;
        }
        let are_names = names.len() * 10 >= priced.len() * 9
            && priced.iter().all(|row| !row.kind(name).is_some_and(|kind| kind.has_money()))
            && names.iter().collect::<HashSet<_>>().len() * 10 >= names.len() * 7
            && names.iter().filter(|text| is_variant_label(text)).count() * 2 <= names.len()
            && matches!(Heading::read(text(name)).meaning, Meaning::Unknown | Meaning::Plain(Role::Name));
        let last_used = before.last()?.0;
        let gap = (price + 1..name).rfind(|column| !is_used(*column));
        let is_alone = |row: &&&Row| row.within(&(0..name)).cells().all(|cell| !cell.kind().is_price());
        let is_ragged = priced.iter().filter(is_alone).any(|row| row.within(&(0..name)).is_blank());
        let heads_alike = header.is_some() && key(text(price)) == key(text(other_price));
        let both_say_price = [price, other_price].iter().all(|column| Heading::read(text(*column)).is_price());
        let is_bare = header.is_none() && last_used == price && names.iter().all(|text| text.len() < 60);
        let is_second = gap.is_some()
            || heads_alike
            || is_ragged
            || is_bare
            || (both_say_price && last_used == price && names_items(text(name)));
        (are_names && is_second).then(|| gap.map_or(name, |gap| gap + 1))
    }
}

fn names_items(header: &str) -> bool {
    Heading::read(header).meaning == Meaning::Plain(Role::Name)
}
