//! Where the tables of a sheet are, and what each of their columns and rows holds.
//!
//! The shape of the cells decides first: which are amounts, which are labels, and what repeats. The words of a header
//! come second, so a list in a language that we do not know is still read.

mod arithmetic;
mod grid;
mod header;
mod heading;
mod labels;
mod not_prices;
pub mod outline;
mod price_columns;
mod profile;
mod quantity;
mod segments;
mod side_by_side;
mod table;
mod vocabulary;

use std::collections::HashMap;

pub use self::{
    grid::pieces_in,
    heading::{Heading, Meaning, PriceSort, is_price_word, is_total, is_variant_label, says_only_price, signs_in},
    table::{Field, Table},
};
use crate::{
    Choices, Options, Role,
    cell_text::{self, key},
    document::ENTRY_COLUMNS,
    sheet::Sheet,
};

/// The tables of every sheet, in reading order. Each row of the file is in one of them.
pub fn find_tables(sheets: &[Sheet]) -> Vec<Table<'_>> {
    let mut tables: Vec<Table> = sheets.iter().flat_map(segments::of_sheet).collect();
    let mut numbers = HashMap::new();
    for table in &mut tables {
        let next = numbers.len() + 1;
        table.number = Some(*numbers.entry(signature(table)).or_insert(next));
    }
    if numbers.len() == 1 {
        tables.iter_mut().for_each(|table| table.number = None);
    }
    tables
}

/// The same for tables whose columns mean the same. The first header is left out, since it may be a section's title.
fn signature(table: &Table) -> String {
    let column = |(index, field): (usize, &Field)| match field.header.as_str() {
        _ if index == 0 => String::new(),
        "" if field.profile.holds_prices() => "0".into(),
        header => key(header),
    };
    let columns: Vec<String> = table.fields.iter().enumerate().map(column).collect();
    if table.is_list() { "list".into() } else { columns.join("x").trim_end_matches('x').into() }
}

/// Changes when a file gains, loses or moves a column or a sheet, but not when its items or prices change.
pub fn fingerprint(tables: &[Table]) -> u64 {
    let mut parts: Vec<String> = Vec::new();
    for part in tables.iter().map(|table| format!("{}y{}", table.sheet.name, signature(table))) {
        if !parts.contains(&part) {
            parts.push(part);
        }
    }
    parts.iter().fold(0, |all, part| all.rotate_left(7) ^ cell_text::fingerprint(part))
}

/// Gives columns the roles that a person chose. Returns the references that name no column.
pub fn apply_choices(tables: &mut [Table], choices: &[(String, Role)]) -> Vec<String> {
    let mut stray = Vec::new();
    for (reference, role) in choices {
        if tables.iter_mut().map(|table| table.choose(reference, *role)).filter(|found| *found).count() == 0 {
            stray.push(reference.clone());
        }
    }
    stray
}

/// Gives every other column its role: the format's, or else what its cells and its header suggest.
pub fn assign_roles(tables: &mut [Table], options: &Options, choices: &Choices) {
    let any_is_clear = tables.iter().any(price_columns::is_clearly_priced);
    let any_has_amounts = tables.iter().flat_map(|table| &table.fields).any(|field| field.profile.holds_prices());
    let file = price_columns::File { options, choices, any_is_clear, any_has_amounts };
    for table in tables {
        if table.is_list() {
            assign_entry_columns(table);
        } else if table.is_export() {
            assign_by_format(table);
        } else {
            labels::assign_evident(table);
            price_columns::assign(table, &file);
            labels::assign(table);
            quantity::assign(table);
        }
        grid::label_price_columns(table);
    }
}

fn assign_entry_columns(table: &mut Table) {
    for index in 0..table.fields.len() {
        if let Some(role) = ENTRY_COLUMNS.get(table.fields[index].column) {
            table.suggest(index, *role);
        }
    }
}

fn assign_by_format(table: &mut Table) {
    for &(role, keys) in table.format.roles() {
        // The earlier key wins where a role has room for one column.
        for key in keys.split(' ') {
            for index in 0..table.fields.len() {
                if table.fields[index].key == key && (role != Role::Category || table.field(role).is_none()) {
                    table.suggest(index, role);
                }
            }
        }
    }
    if table.field(Role::Name).is_none() {
        table.notes.push("No column is read as the name.".into());
    }
}
