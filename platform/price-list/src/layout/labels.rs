//! The columns of words: which holds the names, and which of the others tell one item from another.

use std::collections::HashSet;

use prices::{
    money::{Currency, Number},
    price::{Price, tax, unit},
};

use super::{
    heading::{Meaning, is_variant_label},
    table::{Field, Table},
};
use crate::{
    Question, Role,
    cell_text::{is_among, key, yes_or_no},
    sheet::Row,
};

const ROWS_COMPARED: usize = 2_000;

/// Gives a role to the columns whose header leaves no doubt.
pub fn assign_evident(table: &mut Table) {
    for index in 0..table.fields.len() {
        if let Some(role) = evident_role(&table.fields[index]) {
            table.suggest(index, role);
        }
    }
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
        Meaning::Plain(Role::Category) if field.mostly(is_kind_of_record) => None,
        // `Group | £12` and `Pack | £30` head prices.
        Meaning::Plain(role) if field.profile.is_signed() && !matches!(role, Role::MinCharge | Role::MinQuantity) => {
            None
        }
        Meaning::Plain(role) => (!field.sample.is_empty() || role == Role::Category).then_some(role),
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

/// How accounting programs sort their items, which tells a buyer nothing.
fn is_kind_of_record(text: &str) -> bool {
    is_among(&key(text), "service product inventory noninventory goods")
}

/// Call it once the prices are known.
pub fn assign(table: &mut Table) {
    assign_beside_price(table);
    if table.field(Role::Name).is_none() {
        assign_name(table);
    }
    let name = table.fields.iter().position(|field| field.role == Role::Name);
    if name > Some(0)
        && table.fields[0].role == Role::Variant
        && !table.fields[0].chosen
        && is_written_once(table, &table.fields[0])
    {
        // A size that is written once for several names carries down, as a category does.
        table.fields[0].role = Role::Category;
    }
    let first_price = table.field(Role::Price).map(|price| price.column);
    let is_before_price = |field: &Field| Some(field.column) < first_price;
    for index in table.open(|field| !field.sample.is_empty()) {
        let field = &table.fields[index];
        let role = match field.heading.meaning {
            Meaning::Type if !field.mostly(is_kind_of_record) && table.field(Role::Category).is_none() => {
                Role::Category
            }
            Meaning::Attribute | Meaning::Size if field.profile.holds_labels() => Role::Variant,
            Meaning::Unknown if is_wording(field) && field.mostly(unit::is_known) => Role::Unit,
            Meaning::Unknown
                if is_wording(field)
                    && field.mostly(is_variant_label)
                    && (field.header.is_empty() || table.sheet.is_document || is_before_price(field)) =>
            {
                Role::Variant
            }
            Meaning::Unknown if is_wording(field) && Some(index) < name && is_grouping(table, field) => Role::Category,
            _ => continue,
        };
        table.suggest(index, role);
    }
    tell_twins_apart(table);
    if table.sheet.is_document {
        // Buyers have read all of it already.
        let is_prose =
            |field: &Field| matches!(field.heading.meaning, Meaning::Unknown | Meaning::Notes) && is_wording(field);
        for index in table.open(is_prose) {
            table.suggest(
                index,
                if table.fields[index].mostly(looks_like_code) { Role::Code } else { Role::Description },
            );
        }
    }
}

/// A column without a header beside the price, holding `from`, `per hour` or `€`.
fn assign_beside_price(table: &mut Table) {
    let prices: Vec<usize> = table.with_role(Role::Price).map(|field| field.column).collect();
    let qualifies = |text: &str| {
        let reads = |joined: String| Price::parse(&joined, Currency::EUR).is_ok_and(|price| price.terms.is_none());
        !text.starts_with(char::is_numeric)
            && (reads(format!("{text} 1")) || reads(format!("€1 {text}")) || reads(format!("1 {text}")))
    };
    let is_beside = |field: &Field| prices.iter().any(|price| price.abs_diff(field.column) == 1);
    let has_other_words = table.fields.iter().filter(|field| field.profile.holds_labels()).count() > 1;
    for index in
        table.open(|field| has_other_words && field.header.is_empty() && is_beside(field) && field.mostly(qualifies))
    {
        table.suggest(index, if table.fields[index].mostly(unit::is_known) { Role::Unit } else { Role::PriceType });
    }
}

/// Whether it holds words that a person wrote for people: no links, file names, dates or ticks.
fn is_wording(field: &Field) -> bool {
    let is_machine_text = |text: &str| {
        let is_one_word = !text.contains(' ');
        let is_file = text
            .rsplit_once('.')
            .is_some_and(|(_, ending)| is_among(&ending.to_lowercase(), "jpg jpeg png webp gif svg pdf html"));
        is_file || (is_one_word && text.contains(['/', '@']) && text.len() > 15) || yes_or_no(text).is_some()
    };
    field.profile.holds_labels() && field.mostly(|text| text.contains(char::is_alphabetic) && !is_machine_text(text))
}

fn looks_like_code(text: &str) -> bool {
    let is_numbered =
        text.contains(|c: char| c.is_ascii_digit()) && !text.contains(|c: char| c == ' ' || c.is_lowercase());
    let is_slug = text.contains(['-', '_'])
        && text.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || "-_".contains(c));
    is_numbered || is_slug
}

fn items<'t, 'a>(table: &'t Table<'a>) -> impl Iterator<Item = Row<'a>> + 't {
    let prices: Vec<usize> =
        table.with_role(Role::Price).chain(table.with_role(Role::BreakPrice)).map(|field| field.column).collect();
    let is_item = move |row: &Row| prices.is_empty() || prices.iter().any(|column| row.get(*column).is_some());
    table.rows.iter().copied().filter(is_item).take(ROWS_COMPARED)
}

fn distinct(table: &Table, field: &Field) -> usize {
    items(table).map(|row| row.text(field.column)).filter(|text| !text.is_empty()).collect::<HashSet<_>>().len()
}

fn is_written_once(table: &Table, field: &Field) -> bool {
    let filled: Vec<bool> = items(table).map(|row| row.get(field.column).is_some()).collect();
    filled.first() == Some(&true) && filled.iter().filter(|is| **is).count() * 2 <= filled.len()
}

/// Whether its values head runs of rows, written once or on every row.
fn is_grouping(table: &Table, field: &Field) -> bool {
    let mut values: Vec<&str> = table
        .rows
        .iter()
        .take(ROWS_COMPARED)
        .map(|row| row.text(field.column))
        .filter(|text| !text.is_empty())
        .collect();
    values.dedup();
    let kinds = values.iter().collect::<HashSet<_>>().len();
    kinds < items(table).count()
        && values.len() * 2 <= kinds * 3
        && !field.mostly(|text| looks_like_code(text) && text.contains(char::is_numeric))
}

fn assign_name(table: &mut Table) {
    let mut named = table.open(|field| field.heading.meaning == Meaning::Plain(Role::Name) && !field.sample.is_empty());
    let description = table.fields.iter().position(|field| field.role == Role::Description && !field.chosen);
    let mut worded = table.open(|field| {
        matches!(
            field.heading.meaning,
            Meaning::Unknown | Meaning::Type | Meaning::Attribute | Meaning::Size | Meaning::Other | Meaning::Price(_)
        ) && (is_wording(field) || (field.profile.holds_labels() && field.column == table.fields[0].column))
    });
    worded.truncate(20);
    // `Item | Description`, where the item is an article number.
    if let Some(&first) = named.first().filter(|first| table.fields[**first].mostly(looks_like_code))
        && (named.len() > 1 || description.is_some())
    {
        table.suggest(first, Role::Code);
        named.remove(0);
    }
    // Of `Service | Item`, the one that repeats is the category.
    let count = |index: &usize| distinct(table, &table.fields[*index]);
    let most = named.iter().map(count).max().unwrap_or_default();
    let fullest = named.iter().copied().find(|index| count(index) * 10 >= most * 8);
    let is_rival = |index: &&usize| {
        Some(**index) < description
            && !table.fields[**index].mostly(looks_like_code)
            && count(index) * 2 > items(table).count()
    };
    let name = match (fullest, description) {
        (Some(name), _) => Some(name),
        (None, Some(description)) => Some(worded.iter().find(is_rival).copied().unwrap_or(description)),
        (None, None) => by_shape(table, &worded),
    };
    let standing_in = || {
        let is_free = |field: &Field| !field.chosen && !field.sample.is_empty();
        let has_variants = table.field(Role::Variant).is_some();
        [Role::Category, Role::Code]
            .iter()
            .filter(|role| !has_variants || **role == Role::Category)
            .find_map(|role| table.fields.iter().rposition(|field| field.role == *role && is_free(field)))
    };
    let Some(name) = name.or_else(standing_in) else { return };
    table.fields[name].role = Role::Name;
    for other in named.into_iter().filter(|other| *other < name) {
        table.suggest(other, Role::Category);
    }
}

/// The names are the first column that differs from row to row, and is neither a code nor a paragraph.
fn by_shape(table: &mut Table, worded: &[usize]) -> Option<usize> {
    let length =
        |field: &Field| field.sample.iter().map(|text| text.chars().count()).sum::<usize>() / field.sample.len().max(1);
    let score = |index: &usize| {
        let field = &table.fields[*index];
        let weight = match length(field) {
            _ if field.mostly(looks_like_code) || field.mostly(is_variant_label) || field.mostly(unit::is_known) => 1,
            ..=2 => 1,
            3..=50 => 10,
            _ => 5,
        };
        distinct(table, field) * weight
    };
    let best = worded.iter().map(score).max()?;
    let mut likely = worded.iter().copied().filter(|index| score(index) * 10 >= best * 7);
    let name = likely.next()?;
    let rivals: Vec<usize> =
        likely.filter(|other| length(&table.fields[*other]) < 2 * length(&table.fields[name])).collect();
    if !rivals.is_empty() && !table.sheet.is_document {
        let option = |index: &usize| table.answer(*index, Role::Name, &table.with_example(*index), *index == name);
        let options = worded.iter().map(option).collect();
        table.ask(Question::one_of("Which column holds the names?", "column", options));
    }
    Some(name)
}

/// Where rows share a name, the column that tells them apart is their variant, whatever its header.
fn tell_twins_apart(table: &mut Table) {
    for _ in 0..2 {
        let before = twins(table, None);
        if before == 0 {
            return;
        }
        let may_tell = |field: &Field| match field.heading.meaning {
            Meaning::Attribute => true,
            Meaning::Unknown | Meaning::Type | Meaning::Plain(Role::Name) => {
                is_wording(field)
                    && field.mostly(|text| text.len() <= 3 || (text.len() <= 60 && !looks_like_code(text)))
            }
            _ => false,
        };
        let mut open = table.open(may_tell);
        open.truncate(10);
        // A stray pair in a long list is no reason to publish a column.
        let is_common = before * 10 >= items(table).count();
        let best = open.into_iter().map(|index| (twins(table, Some(index)), index)).min();
        let Some((_, index)) = best.filter(|(after, _)| is_common && after * 2 <= before) else { return };
        let is_before_name = table.fields[index + 1..].iter().any(|field| field.role == Role::Name);
        table.suggest(
            index,
            if is_before_name && table.fields[index].profile.holds_labels() { Role::Category } else { Role::Variant },
        );
    }
}

/// How many items are labelled like an earlier one of their section, with the column `added` counted as a label.
fn twins(table: &Table, added: Option<usize>) -> usize {
    let is_telling = |(index, field): &(usize, &Field)| {
        Some(*index) == added
            || matches!(
                field.role,
                Role::Name | Role::Category | Role::Variant | Role::Unit | Role::PackSize | Role::MinQuantity
            )
            || field.heading.meaning == Meaning::Quantity
    };
    let fields: Vec<&Field> = table.fields.iter().enumerate().filter(is_telling).map(|(_, field)| field).collect();
    let (mut seen, mut labels, mut count) = (HashSet::new(), vec![""; fields.len()], 0);
    for row in table.rows.iter().take(ROWS_COMPARED) {
        for (field, label) in fields.iter().zip(&mut labels) {
            let text = row.text(field.column);
            // A name or a category carries down.
            if !text.is_empty() || !matches!(field.role, Role::Name | Role::Category) {
                *label = text;
            }
        }
        if row.lone().is_some() {
            seen.clear();
        } else if row.cells().any(|cell| cell.kind().is_price()) {
            count += usize::from(!seen.insert(labels.clone()));
        }
    }
    count
}
