//! What an import does to one service, in words that a supplier can check.

use serde::Serialize;

use crate::{
    Time,
    catalogue::{
        listing::Listing,
        price::{Charge, Price},
    },
    money::Decimal,
};

/// A price that moves by more than this share of itself is more often a slip than a decision.
const LARGE: Decimal = Decimal::from_parts(5, 0, 0, false, 1);

#[derive(Debug, Serialize)]
pub struct Change {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub category: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// All its prices, as they were read.
    pub price: String,
    /// For a change: what it was before.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub was: Option<String>,
    /// For a change: each price that is new, different or gone, the largest move first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub moves: Vec<Move>,
    /// For a change: what else is different.
    #[serde(skip)]
    pub details: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Move {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variant: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<String>,
    /// Of the old amount, where both have one in the same currency and unit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub percent: Option<Decimal>,
    /// Whether it moves by over half, or changes its currency or unit, or gains or loses its amount.
    #[serde(rename = "large")]
    pub is_large: bool,
    /// How many times the one amount is the other, for putting the largest first.
    #[serde(skip)]
    factor: Decimal,
}

fn text(price: &Price, now: Time) -> String {
    [vec![price.headline(now)], price.conditions(now)].concat().join(", ")
}

fn all_prices(listing: &Listing, now: Time) -> String {
    let one = |price: &Price| match &price.variant {
        Some(variant) => format!("{variant}: {}", text(price, now)),
        None => text(price, now),
    };
    listing.prices.iter().map(one).collect::<Vec<_>>().join("; ")
}

/// Every amount that a buyer may pay, in an order that two versions of a price share.
fn amounts(price: &Price, now: Time) -> Vec<Decimal> {
    let main = match price.charge_at(now) {
        Charge::Exact(amount) | Charge::From(amount) => vec![amount],
        Charge::Range(low, high) => vec![low, high],
        Charge::Free => vec![Decimal::ZERO],
        Charge::Quote => Vec::new(),
    };
    main.into_iter().chain(price.breaks.iter().map(|step| step.amount)).chain(price.min_charge).collect()
}

impl Move {
    fn new(old: Option<&Price>, new: Option<&Price>, now: Time) -> Self {
        let variant = new.or(old).and_then(|price| price.variant.clone());
        let (from, to) = (old.map(|price| text(price, now)), new.map(|price| text(price, now)));
        let mut made = Self { variant, from, to, percent: None, is_large: false, factor: Decimal::ONE };
        let Some((old, new)) = old.zip(new) else { return made };
        let (before, after) = (amounts(old, now), amounts(new, now));
        if (old.currency, &old.unit) != (new.currency, &new.unit) || before.is_empty() != after.is_empty() {
            return Self { is_large: true, factor: Decimal::TWO, ..made };
        }
        // Lists of different lengths have only their first amounts in common.
        let compared = if before.len() == after.len() { before.len() } else { 1 };
        for (before, after) in before.into_iter().zip(after).take(compared).filter(|(before, after)| before != after) {
            let factor = before.max(after).checked_div(before.min(after)).unwrap_or(Decimal::MAX);
            let share = (after - before).checked_div(before);
            made.is_large |= share.is_none_or(|share| share.abs() > LARGE);
            if factor > made.factor {
                made.factor = factor;
                made.percent = share
                    .and_then(|share| share.checked_mul(Decimal::ONE_HUNDRED))
                    .map(|it| it.round_dp(1).normalize());
            }
        }
        made
    }
}

/// Pairs old and new prices by variant and unit, and what is left by variant alone.
fn moves(before: &[Price], after: &[Price], now: Time) -> Vec<Move> {
    let mut old: Vec<Option<&Price>> = before.iter().map(Some).collect();
    let mut take = |hint: usize, is_same: &dyn Fn(&Price) -> bool| {
        // Prices mostly keep their places, which spares a search.
        let at = (hint..old.len()).chain(0..hint.min(old.len())).find(|at| old[*at].is_some_and(is_same))?;
        old[at].take()
    };
    let by_both = |(at, new): (usize, &Price)| take(at, &|old| (&old.variant, &old.unit) == (&new.variant, &new.unit));
    let mut pairs: Vec<Option<&Price>> = after.iter().enumerate().map(by_both).collect();
    let is_only_price = before.len() == 1 && after.len() == 1;
    for (pair, new) in pairs.iter_mut().zip(after).filter(|(pair, _)| pair.is_none()) {
        *pair = take(0, &|old| old.variant == new.variant || is_only_price);
    }
    let changed = pairs
        .into_iter()
        .zip(after)
        .filter(|(old, new)| *old != Some(*new))
        .map(|(old, new)| Move::new(old, Some(new), now));
    let mut moves: Vec<Move> =
        changed.chain(old.into_iter().flatten().map(|old| Move::new(Some(old), None, now))).collect();
    moves.sort_by_key(|one| std::cmp::Reverse((one.is_large, one.factor)));
    moves
}

impl Change {
    /// For a service that is added or removed.
    pub(super) fn whole(listing: &Listing, now: Time) -> Self {
        let Listing { name, category, description, .. } = listing;
        Self {
            name: name.clone(),
            category: category.clone(),
            description: description.clone(),
            price: all_prices(listing, now),
            was: None,
            moves: Vec::new(),
            details: Vec::new(),
        }
    }

    pub(super) fn between(before: &Listing, after: &Listing, now: Time) -> Self {
        let quoted = |what: &str, text: &Option<String>| match text {
            Some(text) => format!("{what} “{text}”"),
            None => format!("not {what} anything"),
        };
        let differences = [
            (before.name != after.name).then(|| format!("named “{}”", before.name)),
            (before.category != after.category).then(|| quoted("listed under", &before.category)),
            (before.description != after.description).then(|| quoted("described as", &before.description)),
            (before.code != after.code).then(|| quoted("numbered", &before.code)),
        ];
        let details: Vec<String> = differences.into_iter().flatten().collect();
        let old_prices = (before.prices != after.prices).then(|| all_prices(before, now));
        let was = old_prices.into_iter().chain(details.iter().cloned()).collect::<Vec<_>>().join(", ");
        Self { was: Some(was), moves: moves(&before.prices, &after.prices, now), details, ..Self::whole(after, now) }
    }

    pub fn is_large(&self) -> bool {
        self.moves.first().is_some_and(|largest| largest.is_large)
    }

    /// Greater for a change that deserves a look sooner.
    pub(super) fn weight(&self) -> (bool, Option<Decimal>) {
        (self.is_large(), self.moves.first().map(|largest| largest.factor))
    }
}
