//! A list that a person laid out: sections, totals and notes among the items, and names left out where they repeat.

use std::collections::HashSet;

use super::{
    Format, Import,
    import::{Offer, description},
    outline::{self, Line},
};
use crate::{Refusal, Role, layout::Table};
use prices::money::DecimalMark;

pub struct Plain;

impl Format for Plain {
    fn name(&self) -> &'static str {
        "Price list"
    }

    fn signature(&self) -> &'static [&'static str] {
        &[]
    }

    fn roles(&self) -> &'static [(Role, &'static str)] {
        &[]
    }

    fn decimal_mark(&self) -> Option<DecimalMark> {
        None
    }

    fn read(&self, import: &mut Import) -> Result<(), Refusal> {
        let table = import.table;
        let default_category = table.title.clone().or_else(|| import.collector.sheet.clone()).unwrap_or_default();
        let carries_category = has_merged_categories(table);
        let (mut section, mut previous) = (default_category.as_str(), None);
        for (&row, line) in table.rows.iter().zip(outline::read(table)) {
            let own = import.offer(row, row);
            let first_cell = row.cells().next().map_or("", |(_, text)| text);
            match line {
                Line::Section(title) => (section, previous) = (title.trim_matches([':', '-', '*', '=', ' ']), None),
                Line::Note => import.collector.skip(row.number, first_cell, "It is a note, not an item."),
                Line::Total => import.collector.skip(row.number, first_cell, "It is a total, not an item."),
                Line::Product | Line::Item | Line::Continuation => {
                    let mut offer = match previous.take().filter(|_| line == Line::Continuation) {
                        Some(above) => Offer { row, variant: own.variant, ..above },
                        None => own,
                    };
                    if offer.category.is_empty() {
                        offer.category = section.into();
                    } else if carries_category && line != Line::Continuation {
                        section = table.text(row, Role::Category);
                    }
                    if line != Line::Continuation {
                        // Without a variant, rows that are described differently are different things.
                        let described = if offer.variant.is_empty() { table.text(row, Role::Description) } else { "" };
                        offer.group = format!("{}\n{}\n{described}", offer.name, offer.category);
                    }
                    if line != Line::Product {
                        import.publish(&offer)?;
                    }
                    if let Some(text) = (!offer.variant.is_empty() && import.withheld(row).is_none())
                        .then(|| description(table, row))
                        .flatten()
                    {
                        import.collector.describe_variant(&offer.group, &offer.variant.join(" / "), &text);
                    }
                    previous = Some(offer);
                }
            }
        }
        Ok(())
    }
}

/// Whether each category is written once, on the first of its rows.
fn has_merged_categories(table: &Table) -> bool {
    let cells = table.rows.iter().map(|row| table.text(*row, Role::Category));
    let filled: Vec<&str> = cells.filter(|text| !text.is_empty()).collect();
    !table.text(table.rows[0], Role::Category).is_empty()
        && filled.len() > 1
        && filled.len() * 2 <= table.rows.len()
        && filled.iter().collect::<HashSet<_>>().len() == filled.len()
}
