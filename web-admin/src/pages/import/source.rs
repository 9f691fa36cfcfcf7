//! The supplier's own tables, with what each column, row and cell was read as. Each label is a menu that corrects it.

use dioxus::prelude::*;
use platform::catalogue::price_list::{CellView, Column, ReadAs, Role, RowRole, RowView, TableView};

/// The roles that most corrections need, which the menu offers first.
const COMMON: [Role; 6] = [Role::Ignore, Role::Name, Role::Price, Role::Description, Role::Category, Role::Variant];

pub fn tables(tables: &[TableView], is_open: bool) -> Element {
    let shown = || tables.iter().filter(|table| !table.rows.is_empty());
    let not_shown: usize = tables.iter().map(|table| table.rows_not_shown).sum();
    rsx! {
        if shown().next().is_some() {
            details { class: "card fold", open: is_open,
                summary { "Your list, as we read it" }
                p { class: "hint", "Tap the label of a column or a row to correct it. " mark { class: "published", "Prices" } " are published, and " span { class: "unused", "grey text" } " is not." }
                for (number, table) in shown().enumerate() { {one(number + 1, table)} }
                if not_shown > 0 {
                    p { class: "hint", "{not_shown} more rows are read in the same way." }
                }
            }
        }
    }
}

fn one(number: usize, table: &TableView) -> Element {
    let cells = || table.rows.iter().flat_map(|row| &row.cells);
    let mut positions: Vec<usize> = cells().map(|cell| cell.position).collect();
    positions.extend(table.columns.iter().filter(|column| !column.samples.is_empty()).map(|column| column.position));
    positions.sort_unstable();
    positions.dedup();
    let column_at = |position: usize| table.columns.iter().find(|column| column.position == position);
    let name =
        table.sheet.as_ref().map_or(format!("Table {number}"), |sheet| format!("Table {number}, on the sheet {sheet}"));
    rsx! {
        if let Some(sheet) = &table.sheet {
            h2 { class: "category sheet-name", "{sheet}" }
        }
        div { class: "source", role: "region", tabindex: "0", aria_label: name,
            table {
                thead {
                    tr {
                        th { scope: "col", "Row" }
                        for position in &positions {
                            th { scope: "col",
                                match column_at(*position) {
                                    Some(column) => column_menu(column),
                                    None => rsx! { span { class: "unseen", "Column {position}" } },
                                }
                            }
                        }
                    }
                }
                tbody {
                    for row in &table.rows {
                        tr { class: row.role.key(),
                            td { {row_menu(row)} }
                            match &row.cells[..] {
                                [only] if row.role != RowRole::Item => cell(only, positions.len()),
                                cells => rsx! {
                                    for position in &positions {
                                        match cells.iter().find(|cell| cell.position == *position) {
                                            Some(found) => cell(found, 1),
                                            None => rsx! { td {} },
                                        }
                                    }
                                },
                            }
                        }
                    }
                }
            }
        }
    }
}

/// The role that is in force sends nothing, so the reader stays free to ask about the column.
fn column_menu(column: &Column) -> Element {
    let Column { position, header, role: current, reference, .. } = column;
    let answer = |role: Role| format!("column:{reference}={}", role.key());
    let roles = COMMON.into_iter().chain(Role::ALL.into_iter().filter(|role| !COMMON.contains(role)));
    let label = if header.is_empty() { format!("Column {position}") } else { header.clone() };
    rsx! {
        select { name: "answer", aria_label: label, class: current.key(),
            for role in roles {
                option { selected: role == *current, value: if role == *current { String::new() } else { answer(role) }, "{role.label()}" }
            }
        }
        if *current == Role::Price {
            input { r#type: "hidden", name: "priced", value: answer(Role::Price) }
        }
    }
}

fn row_menu(row: &RowView) -> Element {
    let answer = |role: RowRole| format!("row:{}={}", row.reference, role.key());
    rsx! {
        select { name: "answer", aria_label: "Row {row.number}", class: row.role.key(),
            for role in RowRole::ALL {
                option { selected: role == row.role, value: if role == row.role { String::new() } else { answer(role) }, "{role.label()}" }
            }
        }
    }
}

fn cell(cell: &CellView, width: usize) -> Element {
    rsx! {
        td { colspan: if width > 1 { "{width}" },
            match &cell.read_as {
                ReadAs::Price => rsx! { mark { class: "published", "{cell.text}" } },
                ReadAs::Label => rsx! { "{cell.text}" },
                ReadAs::LeftOut(reason) => rsx! { span { class: "unused", title: "{reason}", "{cell.text}" } },
            }
        }
    }
}
