//! Which of a person's columns hold the prices that buyers pay. Where that is in doubt, it asks.

use super::{
    heading::{Meaning, PriceSort},
    table::{Field, Table},
};
use crate::{FileCurrency, Options, Refusal, Role};
use prices::{
    money::Currency,
    price::{Charge, Price, Tax},
};

pub fn assign(table: &mut Table, options: &Options) -> Result<(), Refusal> {
    let breaks = open(table, |sort| matches!(sort, PriceSort::Break(_)));
    if table.field(Role::Price).is_none() {
        for index in choose(table, !breaks.is_empty(), options)? {
            table.fields[index].role = Role::Price;
        }
    }
    for index in breaks {
        table.suggest(index, Role::BreakPrice);
    }
    if table.with_role(Role::Price).count() == 1 {
        let is_from = table.field(Role::Price).is_some_and(|price| price.heading.is_from);
        for index in open(table, |sort| sort == PriceSort::High && is_from) {
            table.suggest(index, Role::MaxPrice);
        }
        for index in open(table, |sort| sort == PriceSort::Sale) {
            table.suggest(index, Role::SalePrice);
        }
        assign_minimum(table);
    }
    let unused: Vec<String> = open(table, |_| true).into_iter().map(|index| table.fields[index].label()).collect();
    if !unused.is_empty() {
        table.notes.push(format!("These columns may hold prices too, and are not published: {}.", unused.join(", ")));
    }
    Ok(())
}

/// The unclaimed columns with a price's header of some sort, and amounts below it.
fn open(table: &Table, wanted: impl Fn(PriceSort) -> bool) -> Vec<usize> {
    let fits = |field: &Field| match field.heading.meaning {
        Meaning::Price(sort) if wanted(sort) && field.is_open() => {
            field.holds_prices()
                || (sort == PriceSort::Plain && field.sample.iter().any(|text| text.contains(char::is_numeric)))
        }
        _ => false,
    };
    (0..table.fields.len()).filter(|index| fits(&table.fields[*index])).collect()
}

/// A bare "Minimum" beside the price: its cells say whether it is a charge or a quantity.
fn assign_minimum(table: &mut Table) {
    let has_top = table.fields.iter().any(|field| field.heading.meaning == Meaning::Price(PriceSort::High));
    if let Some(index) = table.fields.iter().position(|field| field.key == "minimum" && !has_top) {
        table.suggest(index, Role::MinQuantity);
    }
}

fn choose(table: &Table, has_breaks: bool, options: &Options) -> Result<Vec<usize>, Refusal> {
    let of = |sort| open(table, move |other| other == sort);
    let (plain, selling, qualified, sale) =
        (of(PriceSort::Plain), of(PriceSort::Selling), of(PriceSort::Qualified), of(PriceSort::Sale));
    let all = |test: &dyn Fn(&Field) -> bool| {
        (0..table.fields.len()).filter(|index| test(&table.fields[*index])).collect::<Vec<_>>()
    };
    let numeric = all(&|field| field.is_open() && field.heading.meaning != Meaning::Quantity && field.holds_prices());
    let sizes = all(&|field| field.is_open() && field.heading.meaning == Meaning::Size && field.holds_prices());

    let mut candidates = if plain.is_empty() { [selling, qualified].concat() } else { [plain, selling].concat() };
    if candidates.is_empty() && has_breaks {
        return Ok(Vec::new());
    }
    if candidates.is_empty() && sizes.len() > 1 {
        return Ok(numeric.into_iter().filter(|index| sizes.contains(index) || is_between(*index, &sizes)).collect());
    }
    for fallback in [&sale, &of(PriceSort::Weak), &of(PriceSort::Advisory)] {
        if candidates.is_empty() {
            candidates.clone_from(fallback);
        }
    }
    candidates.sort_unstable();
    narrow(table, &mut candidates, options);
    match candidates[..] {
        [] => return without_price_header(table, &numeric, options),
        [only] => {
            // "Price | Sale price", where the first is what the supplier pays.
            if let Some(&dearer) = sale.iter().find(|other| **other != only && is_mostly_dearer(table, **other, only)) {
                return Err(ask_which(table, &[only, dearer]));
            }
            let is_extra =
                ["delivery", "shipping", "postage", "setup", "booking", "cancellation", "versand", "livraison"]
                    .iter()
                    .any(|word| table.fields[only].heading.qualifier.contains(word));
            if is_extra {
                return Err(ask_which(table, &numeric));
            }
        }
        _ if has_a_unit_each(table, &candidates) => {}
        _ => return Err(ask_which(table, &candidates)),
    }
    Ok(candidates)
}

fn is_between(index: usize, sizes: &[usize]) -> bool {
    sizes.first() < Some(&index) && Some(&index) < sizes.last()
}

/// Drops columns that are all zero, or only state the same price again: in another currency, before tax, or per kilo.
fn narrow(table: &Table, candidates: &mut Vec<usize>, options: &Options) {
    let wanted = match options.choices.currency {
        Some(FileCurrency::Whole(currency)) => currency,
        _ => options.currency,
    };
    let is_foreign = |field: &Field| {
        field.heading.sign.as_ref().is_some_and(|sign| Currency::from_sign(sign, wanted) != Some(wanted))
    };
    let by_measure =
        |field: &Field| matches!(field.heading.unit.as_deref(), Some("kg" | "litre" | "100 g" | "100 ml" | "lb"));
    let has_whole = candidates.iter().any(|index| table.fields[*index].heading.unit.is_none());
    let fields: Vec<&Field> = candidates.iter().map(|index| &table.fields[*index]).collect();
    let has_gross_twin = |field: &Field| {
        let is_twin = |other: &&Field| {
            (&other.heading.qualifier, &other.heading.unit) == (&field.heading.qualifier, &field.heading.unit)
        };
        field.heading.tax != Some(Tax::Included)
            && fields.iter().any(|other| is_twin(other) && other.heading.tax == Some(Tax::Included))
    };
    let is_comparison = |field: &Field| has_whole && by_measure(field);
    let is_unused = |field: &Field| field.sample.iter().all(|text| text.chars().all(|c| "0.,".contains(c)));
    for repeats in [&is_unused as &dyn Fn(&Field) -> bool, &is_foreign, &has_gross_twin, &is_comparison] {
        if !candidates.iter().all(|index| repeats(&table.fields[*index])) {
            candidates.retain(|index| !repeats(&table.fields[*index]));
        }
    }
}

/// `Day rate | Week rate`.
fn has_a_unit_each(table: &Table, candidates: &[usize]) -> bool {
    let headings: Vec<_> = candidates.iter().map(|index| &table.fields[*index].heading).collect();
    headings.iter().enumerate().all(|(index, heading)| {
        heading.unit.is_some()
            && heading.qualifier == headings[0].qualifier
            && headings[..index].iter().all(|other| other.unit != heading.unit)
    })
}

fn is_mostly_dearer(table: &Table, one: usize, other: usize) -> bool {
    let pairs =
        table.rows.iter().filter(|row| !row.cell(table.fields[one].column).is_empty()).take(100).filter_map(|row| {
            let amount =
                |index: usize| match Price::parse(row.cell(table.fields[index].column), Currency::USD).ok()?.charge {
                    Charge::Exact(amount) => Some(amount),
                    _ => None,
                };
            Some(amount(one)? > amount(other)?)
        });
    pairs.map(|dearer| if dearer { 1 } else { -1 }).sum::<i32>() > 0
}

fn ask_which(table: &Table, candidates: &[usize]) -> Refusal {
    let fields = || candidates.iter().take(20).map(|index| &table.fields[*index]);
    let labels: Vec<String> = fields().map(Field::label).collect();
    let message = match &labels[..] {
        [only] => format!("No column is clearly the price that buyers pay. Is it {only}? It would be published."),
        _ => format!(
            "More than one column could be the price that buyers pay: {}. Which should be published? \
             If you make several columns the price, each becomes a variant.",
            labels.join(", ")
        ),
    };
    Refusal::ask(message, "column", fields().map(|field| table.answer(field, Role::Price)).collect())
}

fn without_price_header(table: &Table, numeric: &[usize], options: &Options) -> Result<Vec<usize>, Refusal> {
    let is_blank_price = |field: &Field| field.is_open() && field.heading.meaning == Meaning::Price(PriceSort::Plain);
    if let Some(index) = table.fields.iter().position(is_blank_price) {
        return Ok(vec![index]);
    }
    match *numeric {
        _ if options.choices.unpriced || table.field(Role::BreakPrice).is_some() => Ok(Vec::new()),
        // Pasted cells without a header, where the amounts can only be money.
        [only]
            if table.fields[only].header.is_empty()
                && table.fields[only].mostly(|text| text.parse::<u64>().is_err()) =>
        {
            Ok(vec![only])
        }
        [] if table.fields.iter().all(|field| field.heading.meaning == Meaning::Unknown && !field.chosen) => {
            Err(Refusal::no_items())
        }
        [] => Err(Refusal::ask(
            "No column holds prices. Should everything be published without one?".into(),
            "unpriced",
            vec![("quote".into(), "Publish every item as \"quotation required\"".into())],
        )),
        _ => Err(ask_which(table, numeric)),
    }
}
