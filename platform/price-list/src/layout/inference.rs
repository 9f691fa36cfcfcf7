//! The roles of a person's own columns, from their headers and, where those are not enough, their cells.

use std::collections::HashSet;

use super::{
    heading::{Heading, Meaning},
    price_columns,
    table::{Field, Table},
};
use crate::{
    Options, Refusal, Role,
    cell_text::{is_among, key, yes_or_no},
    sheet::Row,
};
use prices::{
    money::{Currency, DecimalMark, Number},
    price::{Charge, Price, tax, unit},
};

pub fn assign(table: &mut Table, options: &Options) -> Result<(), Refusal> {
    for index in 0..table.fields.len() {
        if let Some(role) = evident_role(&table.fields[index]) {
            table.suggest(index, role);
        }
    }
    let priced = price_columns::assign(table, options);
    assign_price_types(table);
    let named = assign_name(table);
    priced.and(named)?;

    let names_repeat =
        distinct(table, table.field(Role::Name)) < table.rows.iter().filter(|row| row.cells().count() > 1).count();
    for index in 0..table.fields.len() {
        let field = &table.fields[index];
        match field.heading.meaning {
            _ if !field.is_open() || field.sample.is_empty() => {}
            Meaning::Type => table.suggest(index, Role::Category),
            Meaning::Attribute if names_repeat || field.mostly(|text| text.contains(char::is_alphabetic)) => {
                table.suggest(index, Role::Variant)
            }
            Meaning::Quantity => {
                let role = quantity_role(table, field)?;
                table.suggest(index, role);
            }
            _ => {}
        }
    }
    Ok(())
}

fn evident_role(field: &Field) -> Option<Role> {
    let says_tax =
        |text: &str| matches!(tax::split_off(text), (Some(_), rest) if rest.trim().is_empty()) || tax_word(text);
    match field.heading.meaning {
        Meaning::Plain(Role::Name) => None,
        // Under a bare "VAT", a number is its rate and "yes" may only mean that it is due.
        Meaning::Plain(Role::TaxIncluded) => field.mostly(says_tax).then_some(Role::TaxIncluded),
        // "Units" with numbers is stock.
        Meaning::Plain(Role::Unit) if field.mostly(|text| Number::read(text).is_some()) => {
            is_among(&field.key, "per pro je").then_some(Role::PriceUnit)
        }
        Meaning::Plain(role) => (!field.sample.is_empty()).then_some(role),
        Meaning::Price(_)
            if field.heading.tax.is_some()
                && field.mostly(|text| text.len() > 1 || !text.contains(char::is_numeric)) =>
        {
            field.mostly(|text| yes_or_no(text).is_some()).then_some(Role::TaxIncluded)
        }
        _ => None,
    }
}

fn tax_word(text: &str) -> bool {
    is_among(&key(text), "inc incl included inclusive inkl ex exc excl excluded exclusive zzgl")
}

/// A column without a header beside the price, holding `from`, `per hour` or `€`.
fn assign_price_types(table: &mut Table) {
    let prices: Vec<usize> = table.with_role(Role::Price).map(|field| field.column).collect();
    let qualifies = |text: &str| {
        let reads = |joined: String| Price::parse(&joined, Currency::EUR).is_ok();
        !text.starts_with(char::is_numeric)
            && (reads(format!("{text} 1")) || reads(format!("€1 {text}")) || reads(format!("1 {text}")))
    };
    for index in 0..table.fields.len() {
        let field = &table.fields[index];
        if field.header.is_empty()
            && prices.iter().any(|price| price.abs_diff(field.column) == 1)
            && field.mostly(qualifies)
        {
            table.suggest(index, if field.mostly(unit::is_known) { Role::Unit } else { Role::PriceType });
        }
    }
}

fn distinct(table: &Table, field: Option<&Field>) -> usize {
    let cells = table.rows.iter().filter(|row| row.cells().count() > 1).filter_map(|row| Some(row.cell(field?.column)));
    cells.filter(|text| !text.is_empty()).collect::<HashSet<_>>().len()
}

fn looks_like_code(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit()) && !text.contains(|c: char| c == ' ' || c.is_lowercase())
}

fn assign_name(table: &mut Table) -> Result<(), Refusal> {
    if table.field(Role::Name).is_some() {
        return Ok(());
    }
    let open = |test: &dyn Fn(&Field) -> bool| -> Vec<usize> {
        let fields = table.fields.iter().enumerate();
        fields
            .filter(|(_, field)| field.is_open() && !field.sample.is_empty() && test(field))
            .map(|(index, _)| index)
            .take(20)
            .collect()
    };
    let mut named = open(&|field| field.heading.meaning == Meaning::Plain(Role::Name));
    let worded = open(&|field| {
        matches!(field.heading.meaning, Meaning::Unknown | Meaning::Type | Meaning::Attribute)
            && field.mostly(|text| text.contains(char::is_alphabetic))
            && !field.holds_prices()
    });
    let description = table.fields.iter().position(|field| field.role == Role::Description && !field.chosen);
    // `Item | Description`, where the item is an article number.
    if let Some(&first) = named.first().filter(|first| table.fields[**first].mostly(looks_like_code))
        && (named.len() > 1 || description.is_some())
    {
        table.suggest(first, Role::Code);
        named.remove(0);
    }
    // Of `Service | Item`, the one that repeats is the category.
    let fullest = named.iter().rev().copied().max_by_key(|index| distinct(table, table.fields.get(*index)));
    let name = match (fullest, description, &worded[..]) {
        (Some(name), ..) => name,
        (None, Some(description), _) if worded.iter().all(|index| *index > description) => description,
        (None, _, &[only])
            if description.is_none() || only == 0 && distinct(table, table.fields.first()) * 2 > table.rows.len() =>
        {
            only
        }
        _ => {
            let candidates = table.fields.iter().filter(|field| {
                field.role != Role::Price && field.heading.meaning != Meaning::Private && !field.sample.is_empty()
            });
            let options = candidates.take(20).map(|field| table.answer(field, Role::Name)).collect();
            return Err(Refusal::ask(
                "No column is headed Name, Item, Product or Service. Which holds the names?".into(),
                "column",
                options,
            ));
        }
    };
    table.fields[name].role = Role::Name;
    for other in named {
        table.suggest(other, if other < name { Role::Category } else { Role::Description });
    }
    let field = &table.fields[name];
    if Heading::read(&field.header).meaning == Meaning::Unknown {
        table.notes.push(format!("The names were taken from {}.", field.label()));
    }
    Ok(())
}

fn quantity_role(table: &Table, field: &Field) -> Result<Role, Refusal> {
    if field.mostly(|text| text.contains(['+', '-', '–']) || text.starts_with("ab ") || text.starts_with("from ")) {
        return Ok(Role::MinQuantity);
    }
    if field.mostly(|text| text.starts_with(char::is_numeric) && text.contains(char::is_alphabetic)) {
        return Ok(Role::PackSize);
    }
    // Where one item has several quantities, a falling price is for each and a rising price is for the lot.
    let point = |row: Row| {
        let quantity = Number::read(row.cell(field.column))?.value(Some(DecimalMark::Point))?;
        let Charge::Exact(amount) = Price::parse(table.text(row, Role::Price), Currency::USD).ok()?.charge else {
            return None;
        };
        Some((quantity, amount))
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
    let unit = table.field(Role::Unit).filter(|unit| unit.column == field.column + 1);
    let is_measured = unit.is_some_and(|unit| {
        unit.sample.iter().any(|text| unit::read(text).is_some_and(|unit| unit::is_measure(&unit)))
    });
    let is_for_one =
        table.field(Role::Price).is_some_and(|price| price.heading.is_for_one || price.heading.unit.is_some());
    let in_grams =
        unit.is_some_and(|unit| unit.sample.iter().any(|text| matches!(unit::read(text).as_deref(), Some("g" | "ml"))));
    match (falling, rising) {
        (1.., 0) => Ok(Role::MinQuantity),
        (0, 1..) if !is_for_one => Ok(Role::PackSize),
        (0, 0) if is_for_one || !is_measured || field.sample.iter().all(|text| matches!(*text, "0" | "1")) => {
            Ok(Role::Ignore)
        }
        (0, 0) if in_grams => Ok(Role::PackSize),
        _ => {
            let message = format!("Is each price for the whole quantity under {}, or for one unit?", field.label());
            Err(Refusal::ask(
                message,
                "column",
                [Role::PackSize, Role::MinQuantity, Role::Ignore].map(|role| table.answer(field, role)).into(),
            ))
        }
    }
}
