//! Which sheets of a workbook are the price list.

use std::collections::HashMap;

use super::{
    Choices, Refusal, Role,
    cell_text::{excerpt, is_among},
    layout::{self, Table},
    sheet::Sheet,
};
use prices::price::fold;

/// Words in a sheet's name which suggest that it is not for buyers, or no longer.
const NOT_FOR_BUYERS: &str = "cost costs costing costings margin margins internal private confidential staff trade \
    wholesale supplier suppliers purchase purchases purchasing old archive archived draft backup copy orders \
    invoices sales workings einkauf ek kalkulation intern alt archiv entwurf handler achat achats couts interne \
    ancien brouillon costes compras interno antiguo borrador inkoop oud archief costi acquisti vecchio bozza";

/// The tables of the sheets that have a price column, or failing that of the fullest sheet. Never empty.
pub fn tables<'a>(sheets: &'a [Sheet], choices: &Choices) -> Result<Vec<Table<'a>>, Refusal> {
    let mut found: Vec<Vec<Table>> =
        sheets.iter().map(layout::find_tables).filter(|tables| !tables.is_empty()).collect();
    let is_priced = |tables: &Vec<Table>| tables.iter().any(Table::has_price_header);
    let all_named = !choices.sheets.is_empty() && !choices.sheets.iter().any(|name| name == "all");
    let mut left_out = Vec::new();
    if !found.iter().any(is_priced) && !all_named {
        found.sort_by_key(|tables| std::cmp::Reverse(tables[0].height));
        left_out = found.split_off(found.len().min(1));
    } else if !all_named {
        (found, left_out) = found.into_iter().partition(is_priced);
    }
    let mut tables: Vec<Table> = found.into_iter().flatten().collect();
    let Some(first) = tables.first_mut() else {
        return Err(Refusal::no_items());
    };
    for other in left_out.iter().filter(|tables| tables[0].height > 1).take(20) {
        first.notes.push(format!("The sheet \"{}\" was not read: it has no price column.", other[0].sheet.name));
    }
    Ok(tables)
}

/// Several sheets are one list, unless they price the same thing or one of them looks private.
pub fn confirm(tables: &[Table], choices: &Choices) -> Result<(), Refusal> {
    let mut names: Vec<&str> = tables.iter().map(|table| table.sheet.name.as_str()).collect();
    names.dedup();
    if names.len() < 2 || !choices.sheets.is_empty() {
        return Ok(());
    }
    let is_private =
        |name: &&&str| fold(name).split(|c: char| !c.is_alphabetic()).any(|word| is_among(word, NOT_FOR_BUYERS));
    let private = names.iter().find(is_private).map(|name| format!("\"{name}\" may not be meant for buyers"));
    let Some(cause) = private.or_else(|| item_on_two_sheets(tables)) else { return Ok(()) };
    let mut options: Vec<_> = names.iter().map(|name| ((*name).into(), format!("Only \"{name}\""))).collect();
    options.push(("all".into(), "All of them, each sheet as a category".into()));
    let message = format!("Several sheets hold prices, and {cause}. Which should be published?");
    Err(Refusal::ask(message, "sheet", options).with_columns(tables[0].report()))
}

fn item_on_two_sheets(tables: &[Table]) -> Option<String> {
    let mut homes = HashMap::new();
    for table in tables {
        let sheet = &table.sheet.name;
        for &row in table.rows.iter().filter(|row| !table.text(**row, Role::Price).is_empty()) {
            let name = table.text(row, Role::Name);
            let home = *homes.entry(name.to_lowercase()).or_insert(sheet);
            if home != sheet && !name.is_empty() && !layout::is_total(name) {
                return Some(format!("\"{}\" is on both \"{home}\" and \"{sheet}\"", excerpt(name)));
            }
        }
    }
    None
}
