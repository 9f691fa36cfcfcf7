//! What the headers of several price columns mean: variants, packs or quantity breaks.

use prices::{
    money::Number,
    price::{fold, unit},
};

use super::{
    arithmetic,
    heading::{Heading, Meaning, PriceSort, is_price_word, is_variant_label, signs_in},
    table::{Field, Table},
    vocabulary::NEUTRAL_WORDS,
};
use crate::{
    Role,
    cell_text::{is_among, key},
};

/// `100, 250, 500`, but not the `30, 60, 90` of minutes or the `26, 30, 40` of pizzas.
pub fn are_print_runs(counts: &[u32]) -> bool {
    let is_round = |count: &u32| *count == 1 || count.is_multiple_of(5) || count.is_multiple_of(6);
    let are_minutes = counts.iter().all(|count| count % 15 == 0 && *count <= 240);
    let grows = counts.windows(2).all(|pair| u64::from(pair[1]) * 4 >= u64::from(pair[0]) * 5);
    counts.len() >= 2 && counts.iter().all(is_round) && !are_minutes && grows && counts.last() >= Some(&100)
}

/// The number of pieces in a header such as `500`, `x50` or `1,000 copies`.
pub fn pieces_in(text: &str) -> Option<std::num::NonZeroU32> {
    let text = text.trim_matches(['x', '×', ' ']);
    let name = text.trim_start_matches(|c: char| c.is_ascii_digit() || matches!(c, ',' | '.' | ' ' | '\u{a0}'));
    let counts_pieces = name.is_empty()
        || unit::recognise(&fold(name)).is_some_and(|unit| unit::counts_things(&unit) || unit == "copy");
    Number::read(text[..text.len() - name.len()].trim()).filter(|_| counts_pieces)?.count()
}

/// Settles what the columns under numbers are. Prices that fall as the quantity grows are for each piece; prices that
/// rise are for the lot.
pub fn read_scale(table: &mut Table) {
    let priced =
        |field: &Field| field.profile.holds_prices() && !field.hidden && (field.role == Role::Price || field.is_open());
    let columns = |test: &dyn Fn(&Field) -> bool| -> Vec<usize> {
        (0..table.fields.len()).filter(|index| priced(&table.fields[*index]) && test(&table.fields[*index])).collect()
    };
    let spans = columns(&|field| matches!(field.heading.meaning, Meaning::Price(PriceSort::Break(_))));
    let counted = columns(&|field| field.heading.meaning != Meaning::Private && pieces_in(&field.own_header).is_some());
    let falls =
        |columns: &[usize]| columns.windows(2).all(|pair| !arithmetic::is_mostly_dearer(table, pair[1], pair[0]));

    let is_by_piece = |index: &usize| {
        let field = &table.fields[*index];
        field.profile.prices() == field.profile.filled && !field.heading.unit.as_deref().is_some_and(unit::is_period)
    };
    let are_breaks = falls(&spans) && spans.iter().all(is_by_piece);
    let counts: Vec<u32> =
        counted.iter().filter_map(|index| pieces_in(&table.fields[*index].own_header)).map(u32::from).collect();
    let says_quantity = |field: &Field| {
        let above = field.header.strip_suffix(&field.own_header).unwrap_or_default();
        Heading::read(above.trim()).meaning == Meaning::Quantity || field.own_header.contains(char::is_alphabetic)
    };
    let is_corner_quantity = table
        .fields
        .first()
        .is_some_and(|corner| corner.heading.meaning == Meaning::Quantity && corner.profile.holds_labels());
    let are_pieces = counted.len() > 1
        && (are_print_runs(&counts)
            || is_corner_quantity
            || counted.iter().all(|index| says_quantity(&table.fields[*index])));
    let are_each =
        are_pieces && falls(&counted) && arithmetic::is_mostly_dearer(table, counted[0], counted[counted.len() - 1]);

    for index in spans.into_iter().filter(|_| !are_breaks) {
        let heading = &mut table.fields[index].heading;
        (heading.meaning, heading.unit) = (Meaning::Size, None);
    }
    for (index, count) in counted.iter().zip(counts).filter(|_| counted.len() > 1) {
        let field = &mut table.fields[*index];
        field.heading.meaning = if are_each { Meaning::Price(PriceSort::Break(count.into())) } else { Meaning::Size };
        field.pack = pieces_in(&field.own_header).filter(|_| are_pieces && !are_each);
    }
}

/// Whether a column's header says which variant, unit or quantity its prices are for.
pub fn names_a_variant(field: &Field) -> bool {
    field.heading.meaning == Meaning::Size
        || is_variant_label(&field.own_header)
        || is_variant_label(&variant_in(&field.header))
}

/// `Price for 4 wheels`, but not `Price 2026` or `Price incl. 19% VAT`.
fn counts_something(field: &Field) -> bool {
    let mut numbers = field.own_header.split(' ').filter_map(|word| word.parse::<u32>().ok());
    numbers.any(|number| (2..=1_000).contains(&number))
        && field.heading.tax.is_none()
        && field.own_header.split(' ').count() > 2
}

/// Gives each price column the variant that its header names.
pub fn label_price_columns(table: &mut Table) {
    let all: Vec<&Field> = table.with_role(Role::Price).collect();
    let differ_by_unit = all.iter().enumerate().all(|(index, field)| {
        let is_new = all[..index].iter().all(|other| other.heading.unit != field.heading.unit);
        field.heading.unit.is_some() && field.heading.qualifier == all[0].heading.qualifier && is_new
    });
    let shares_a_row =
        || table.rows.iter().any(|row| all.iter().filter(|field| row.get(field.column).is_some()).count() > 1);
    let needs_labels =
        all.len() > 1 && !differ_by_unit && (all.iter().any(|field| !field.header.is_empty()) || shares_a_row());
    let label = |(index, field): (usize, &&Field)| {
        let header = if field.pack.is_some() { field.header.strip_suffix(&field.own_header)? } else { &field.header };
        let is_the_only_one = all.len() > 2 && all.iter().filter(|other| other.heading.is_price()).count() == 1;
        let is_a_name = is_the_only_one && field.heading.meaning == Meaning::Price(PriceSort::Qualified);
        let label = if is_a_name { header.to_owned() } else { variant_in(header) };
        let is_taken = all[..index].iter().any(|other| other.header == field.header);
        match label.as_str() {
            _ if field.pack.is_some() => {
                Some(label).filter(|label| !label.is_empty() && Heading::read(label).meaning != Meaning::Quantity)
            }
            _ if !needs_labels => Some(label).filter(|label| {
                let says_more = names_a_variant(field) && !is_among(&key(label), NEUTRAL_WORDS);
                !table.is_list() && field.heading.unit.is_none() && (says_more || counts_something(field))
            }),
            // `Price | With lining`
            "" if index == 0 && all[1..].iter().all(|other| !variant_in(&other.header).is_empty()) => None,
            "" => Some(format!("Option {}", index + 1)),
            _ if is_taken => Some(format!("{label} {}", index + 1)),
            _ => Some(label),
        }
    };
    let mut labels = all.iter().enumerate().map(label).collect::<Vec<_>>().into_iter();
    for field in table.fields.iter_mut().filter(|field| field.role == Role::Price) {
        field.variant = labels.next().flatten().filter(|label| !label.is_empty());
    }
}

/// `Large` for `Price Large (£)`, and `head coach` for `head_coach`.
fn variant_in(header: &str) -> String {
    let is_filler = |word: &&str| {
        let key = key(word);
        let is_sign = signs_in(word).next().is_some() && !word.contains(char::is_numeric);
        is_sign || (is_price_word(&key) && key.len() < 8)
    };
    let words: Vec<&str> = header.split([' ', '_']).filter(|word| !word.is_empty() && !is_filler(word)).collect();
    let label = words.join(" ");
    let label = label.trim_matches([' ', '-', '–', ':', '/']);
    label
        .strip_prefix('(')
        .and_then(|inner| inner.strip_suffix(')'))
        .filter(|inner| !inner.contains('('))
        .unwrap_or(label)
        .into()
}
