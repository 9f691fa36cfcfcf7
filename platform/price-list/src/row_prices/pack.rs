//! What one amount buys, from a row's unit, pack size and price unit.

use std::num::NonZeroU32;

use crate::{
    Role,
    cell_text::{is_among, key, shorten},
    layout::{Field, Table, pieces_in},
    sheet::Row,
};
use prices::price::{MAX_UNIT, unit};

/// Words in a unit column that say there is no unit.
const NO_UNIT: &str = "fixed flat flatrate fixedprice oneoff once lumpsum na none pauschal pauschale psch pausch \
    forfait ff vast eenmalig einmalig fijo fisso acorpo from ab vanaf desde";

#[derive(Default)]
pub struct Pack {
    pub unit: Option<String>,
    /// A size that the price is not for, such as the 25 kg sack of something priced per kg.
    pub size: Option<String>,
    /// Given where the pack is only a number.
    pub pieces: Option<NonZeroU32>,
}

pub fn unit_in(text: &str) -> Option<String> {
    // Stock lists shorten `unit` in ways that are words anywhere else.
    let text = if ["UN", "UND", "U"].contains(&text) { "unit" } else { text };
    (text.len() < 200 && !is_among(&key(text), NO_UNIT)).then(|| unit::read(text)).flatten()
}

pub fn read(table: &Table, row: Row, price: &Field) -> Pack {
    let unit = table.texts(row, Role::Unit).find_map(unit_in);
    let size_text = table.text(row, Role::PackSize);
    let is_count = |text: &str| !text.contains(char::is_alphabetic);
    let size = unit_in(size_text);
    let per = table.text(row, Role::PriceUnit);
    let of_unit = |count: &str| {
        unit::read(&format!("{count} {}", unit.as_deref().filter(|unit| *unit != "each").unwrap_or("pieces")))
    };

    let is_only_a_count = unit.is_none() && price.heading.unit.is_none() && !price.heading.is_for_one && per.is_empty();
    let pieces = pieces_in(size_text).filter(|pieces| is_only_a_count && is_count(size_text) && pieces.get() > 1);

    let (unit, size) = match (price.heading.unit.clone(), unit_in(per), size) {
        // `Price per box` beside a pack of 50.
        (Some(stated), _, Some(size)) if !unit::is_measure(&stated) && !unit::counts_things(&stated) => {
            (Some(format!("{stated} of {size}")), None)
        }
        (Some(stated), _, size) => {
            let other = size
                .or(unit.clone())
                .filter(|other| *other != stated && other.starts_with(char::is_numeric) && !is_count(other));
            (Some(stated), other)
        }
        (None, Some(per), _) => (if is_count(&per) { of_unit(&per) } else { Some(per) }, None),
        (None, None, None) => (unit.clone(), None),
        (None, None, Some(size)) => match unit.as_deref() {
            None if !is_count(&size) => (Some(size), None),
            None if price.heading.is_for_one => (None, Some(format!("pack of {size}"))),
            None => (Some(format!("pack of {size}")), None),
            // Wholesalers price by the unit and sell by the carton.
            Some(_)
                if is_count(&size)
                    && (price.heading.is_for_one || is_carton(table))
                    && unit.as_deref().is_some_and(|unit| unit::is_measure(unit) || unit::counts_things(unit)) =>
            {
                (unit.clone(), None)
            }
            Some("each") => (unit.clone(), Some(if is_count(&size) { format!("pack of {size}") } else { size })),
            Some(one)
                if is_count(&size) && (unit::is_measure(one) || unit::counts_things(one) || unit::is_period(one)) =>
            {
                (of_unit(size_text), None)
            }
            Some(one)
                if unit::is_measure(one)
                    || unit::counts_things(one)
                    || one.starts_with(char::is_numeric)
                    || one == size =>
            {
                (unit.clone(), Some(size).filter(|size| size != one))
            }
            Some(container) => (Some(format!("{container} of {size}")), None),
        },
    };
    Pack { unit: unit.map(|unit| shorten(unit, MAX_UNIT)), size, pieces }
}

fn is_carton(table: &Table) -> bool {
    table
        .field(Role::PackSize)
        .is_some_and(|field| is_among(&field.key, "vpe ve verpackungseinheit colisage caseqty boxqty unitspercase"))
}
