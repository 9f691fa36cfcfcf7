//! What an order would cost at published prices, with the working shown. It never guesses.
//!
//! Each line is rounded once, to the currency's smallest coin with halves going up, after its quantity is multiplied.
//! A total is the sum of its rounded lines.

use chrono::{DateTime, Utc};

use super::price::{Charge, Effect, Price, QuantityBreak, Tax};
use crate::money::{Currency, Decimal, MAX_AMOUNT, is_quantity};

#[derive(Clone, Copy, Debug)]
pub struct Item<'a> {
    pub price: &'a Price,
    pub quantity: Decimal,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// The quantity asked for, raised to the minimum quantity and to whole packs.
    pub charged_quantity: Decimal,
    /// How many times the amount is charged. It differs from the quantity only for packs.
    pub units: Decimal,
    pub currency: Currency,
    pub min: Option<Decimal>,
    /// Absent for a "from" price, and where terms may add to it.
    pub max: Option<Decimal>,
    pub working: String,
    pub needs_quote: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Estimate {
    /// One for each item, in order.
    pub lines: Vec<Line>,
    /// Absent if any line needs a quote or the currencies differ: a partial sum would be read as the price.
    pub total_min: Option<Decimal>,
    /// Also absent if any line has no upper end.
    pub total_max: Option<Decimal>,
    /// Absent if the lines do not share one.
    pub currency: Option<Currency>,
    pub notes: Vec<String>,
}

pub fn estimate(items: &[Item], now: DateTime<Utc>) -> Estimate {
    let lines: Vec<Line> = items.iter().map(|item| line(item, now)).collect();
    // What is free or unpriced has no amount, so its currency and tax are no obstacle.
    let charged =
        || items.iter().zip(&lines).filter(|(item, line)| !line.needs_quote && item.price.charge != Charge::Free);
    let first = charged().map(|(_, line)| line).next().or(lines.first()).map(|line| line.currency);
    let currency = first.filter(|first| charged().all(|(_, line)| line.currency == *first));
    let total = |end: fn(&Line) -> Option<Decimal>| {
        currency.and_then(|_| lines.iter().try_fold(Decimal::ZERO, |sum, line| sum.checked_add(end(line)?)))
    };
    let (total_min, total_max) = (total(|line| line.min), total(|line| line.max));

    let mut notes = Vec::new();
    if lines.iter().any(|line| line.needs_quote) {
        notes.push("There is no total, because part of the order needs a quotation.");
    }
    if currency.is_none() && !lines.is_empty() {
        notes.push("There is no total, because the prices are in different currencies.");
    }
    if total_min.is_some() && total_max.is_none() {
        notes.push("The total is the least it can cost: a \"from\" price, or one with terms, has no upper limit.");
    }
    notes.extend(tax_note(charged().map(|(item, _)| item.price.tax).collect()));
    Estimate { total_min, total_max, currency, notes: notes.into_iter().map(String::from).collect(), lines }
}

fn tax_note(taxes: Vec<Option<Tax>>) -> Option<&'static str> {
    let first = *taxes.first()?;
    if taxes.iter().any(|tax| *tax != first) {
        return Some("Tax is treated differently from line to line, and none has been added: see each line's working.");
    }
    first.map(|tax| match tax {
        Tax::Included => "Tax is included.",
        Tax::Excluded => "Tax is not included, and will be added.",
    })
}

fn line(&Item { price, quantity }: &Item, now: DateTime<Utc>) -> Line {
    let least = quantity.max(price.min_quantity.unwrap_or(quantity));
    let pack = price.pack_size.map(|pieces| Decimal::from(pieces.get())).filter(|_| is_quantity(least));
    let units = pack.map_or(least, |pieces| (least / pieces).ceil());
    let charged_quantity = pack.map_or(least, |pieces| units * pieces);
    let currency = price.currency;
    let unpriced = |working: &str| Line {
        charged_quantity,
        units,
        currency,
        min: None,
        max: None,
        working: working.into(),
        needs_quote: true,
    };
    let (charge, reason) = unit_charge(price, charged_quantity, now);
    let terms = price.terms.as_ref().map(|terms| format!(" The supplier's terms: “{terms}”")).unwrap_or_default();
    let effect = price.effect_of_terms();
    let (low, high) = match charge {
        _ if effect == Effect::Unknown => return unpriced(&format!("This needs a quotation.{terms}")),
        Charge::Quote => return unpriced(&format!("The supplier prices this by quotation.{terms}")),
        Charge::Free => (Decimal::ZERO, Some(Decimal::ZERO)),
        Charge::Exact(amount) => (amount, Some(amount)),
        Charge::From(amount) => (amount, None),
        Charge::Range(low, high) => (low, Some(high)),
    };
    if !is_quantity(quantity) || !is_quantity(charged_quantity) || high.unwrap_or(low).max(low) > MAX_AMOUNT.into() {
        return unpriced("This quantity is outside what can be estimated.");
    }

    let span = |low, high: Option<Decimal>| match high {
        Some(high) if high == low => currency.display(low),
        Some(high) => format!("{} to {}", currency.display(low), currency.display(high)),
        None => format!("{} or more", currency.display(low)),
    };
    let high = high.filter(|_| effect == Effect::None);
    let times = if effect == Effect::AtLeastOnce { units.min(Decimal::ONE) } else { units };
    let cost = |amount: Decimal| currency.round(amount * times);
    let (each, all) = (span(low, high), span(cost(low), high.map(cost)));
    let mut working = match pack {
        _ if times < units => format!("{} cannot be worked out from the price, but costs {all}", price.counted(least)),
        Some(pieces) if units == Decimal::ONE => format!("1 pack of {pieces} at {each}{reason} = {all}"),
        Some(pieces) => format!("{units} packs of {pieces} at {each} each{reason} = {all}"),
        None => format!("{} at {each}{}{reason} = {all}", price.counted(least), price.per_unit()),
    };
    if least > quantity {
        working += &format!("; {} is below the minimum quantity", quantity.normalize());
    }
    if charged_quantity > least {
        working += &format!(
            "; it is sold in whole packs, so {charged_quantity} covers the {} asked for",
            quantity.normalize()
        );
    }
    let floor = currency.round(price.min_charge.unwrap_or_default());
    let (min, max) = (cost(low).max(floor), high.map(|high| cost(high).max(floor)));
    if floor > cost(low) {
        working += &format!("; the minimum charge makes it {}", span(min, max));
    }
    working += match price.tax {
        Some(Tax::Included) => ", including tax.",
        Some(Tax::Excluded) => ", excluding tax.",
        None => ".",
    };
    Line { charged_quantity, units, currency, min: Some(min), max, working: working + &terms, needs_quote: false }
}

/// Of packs that differ only in size, the one that covers `quantity` for the least money.
pub fn best_pack<'a>(
    packs: impl Iterator<Item = &'a Price>,
    quantity: Decimal,
    now: DateTime<Utc>,
) -> Option<&'a Price> {
    packs.min_by_key(|price| {
        let line = line(&Item { price, quantity }, now);
        (line.needs_quote, line.min, line.units)
    })
}

/// The charge for one unit of an order, and why it is not the regular one. A sale and a break do not add up: the
/// buyer gets the lower.
pub fn unit_charge(price: &Price, quantity: Decimal, now: DateTime<Utc>) -> (Charge, String) {
    let reached = price.breaks.iter().rfind(|step| step.min_quantity <= quantity);
    match (price.sale_at(now), reached) {
        (Some(sale), step) if step.is_none_or(|step| sale.amount <= step.amount) => {
            (Charge::Exact(sale.amount), " (sale price)".into())
        }
        (_, Some(&QuantityBreak { min_quantity, amount })) => {
            (Charge::Exact(amount), format!(" (price for {} or more)", min_quantity.normalize()))
        }
        _ => (price.charge, String::new()),
    }
}
