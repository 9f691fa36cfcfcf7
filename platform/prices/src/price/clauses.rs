//! The grammar of a price: a charge and any number of conditions, in any order.

use std::num::NonZeroU32;

use super::{
    MAX_TERMS, Tax,
    amount::{Amount, Multiple},
    tax,
    tokens::{Cursor, Lexeme},
    unit,
    vocabulary::*,
};
use crate::money::{Currency, Number};

#[derive(Clone, Copy)]
pub(super) enum WrittenCharge<'a> {
    Exact(Amount<'a>),
    From(Amount<'a>),
    Range(Amount<'a>, Amount<'a>),
    Quote,
    Free,
}

pub(super) struct Tier<'a> {
    pub first: &'a str,
    pub last: Option<&'a str>,
    pub amount: Amount<'a>,
}

/// A price's parts as they were written, before any number is given a value.
#[derive(Default)]
pub(super) struct Clauses<'a> {
    pub charge: Option<WrittenCharge<'a>>,
    pub unit: Option<String>,
    pub tax: Option<Tax>,
    pub min_quantity: Option<&'a str>,
    pub min_charge: Option<Amount<'a>>,
    pub tiers: Vec<Tier<'a>>,
    pub sale: Option<Amount<'a>>,
    pub was: Option<Amount<'a>>,
    pub starts: Option<&'a str>,
    pub ends: Option<&'a str>,
    /// The units that follow quantities, which must be the price's own.
    pub counted_in: Vec<String>,
    pub pack: Option<NonZeroU32>,
    pub terms: Option<String>,
}

/// Fills a slot that may be filled once.
fn once<T>(slot: &mut Option<T>, value: T) -> Option<()> {
    slot.is_none().then(|| *slot = Some(value))
}

/// Fills a slot that may be said again in the same way.
fn agree<T: PartialEq>(slot: &mut Option<T>, value: T) -> Option<()> {
    if slot.as_ref() == Some(&value) { Some(()) } else { once(slot, value) }
}

impl<'a> Clauses<'a> {
    /// Fails with the text from the first word that fits no clause.
    pub fn read(text: &'a str, usual: Currency) -> Result<Self, &'a str> {
        let mut clauses = Self::default();
        let cursor = &mut Cursor::new(text);
        while cursor.peek().is_some() {
            let understood = cursor.take(SEPARATOR)
                || cursor.attempt(|c| agree(&mut clauses.tax, tax::take(c)?)).is_some()
                || cursor.attempt(|c| clauses.take_terms(c)).is_some()
                || cursor.attempt(|c| clauses.take_pack(c, usual)).is_some()
                || cursor.attempt(|c| clauses.take_tier(c, usual)).is_some()
                || cursor.attempt(|c| clauses.take_minimum(c, usual)).is_some()
                || cursor.attempt(|c| clauses.take_sale(c, usual)).is_some()
                || cursor.attempt(|c| clauses.take_charge(c, usual)).is_some()
                || cursor.attempt(|c| clauses.take_tier_by_amount(c, usual)).is_some()
                || cursor.take(PREAMBLE)
                || cursor.attempt(|c| agree(&mut clauses.unit, unit::take(c)?)).is_some();
            if !understood {
                return Err(cursor.rest());
            }
        }
        Ok(clauses)
    }

    pub fn amounts(&self) -> impl Iterator<Item = Amount<'a>> {
        let (low, high) = match self.charge {
            Some(WrittenCharge::Exact(amount) | WrittenCharge::From(amount)) => (Some(amount), None),
            Some(WrittenCharge::Range(low, high)) => (Some(low), Some(high)),
            _ => (None, None),
        };
        let tiers = self.tiers.iter().map(|tier| tier.amount);
        [low, high, self.min_charge, self.sale, self.was].into_iter().flatten().chain(tiers)
    }

    fn take_charge(&mut self, cursor: &mut Cursor<'a>, usual: Currency) -> Option<()> {
        if self.charge.is_some() || !self.tiers.is_empty() {
            return None;
        }
        // In French, `offert` is free.
        if cursor.take(QUOTE) || (usual.code() == "SEK" && cursor.take("offert")) {
            return once(&mut self.charge, WrittenCharge::Quote);
        }
        if cursor.take(FREE) {
            return once(&mut self.charge, WrittenCharge::Free);
        }
        let from = cursor.take(FROM);
        let between = !from && cursor.take(BETWEEN);
        cursor.take(":|only|just|nur");
        let mut low = Amount::take(cursor, usual)?;
        let high = cursor.attempt(|cursor| {
            let unit = cursor.attempt(|c| c.sees("/|per").then(|| unit::take(c))?);
            (cursor.take(TO) || (between && cursor.take(AND))).then_some(())?;
            let high = Amount::take(cursor, low.currency.unwrap_or(usual))?;
            unit.map_or(Some(()), |unit| agree(&mut self.unit, unit)).map(|()| high)
        });
        // `30 min` is a duration, and `£5 100 g` is not £5,100 a gram.
        let unsigned = low.currency.is_none() && high.is_none_or(|high| high.currency.is_none());
        if (unsigned || low.digits.contains(' ')) && !cursor.sees("each|ea|an") && unit::take_known(cursor).is_some() {
            return None;
        }
        let charge = match high {
            Some(high) => {
                // `50-80p`, `£2-3k`
                let shares_multiple = low.currency.is_none() || high.multiple == Multiple::Thousands;
                if low.multiple == Multiple::Ones && shares_multiple && low.digits.len() <= high.digits.len().max(2) {
                    low.multiple = high.multiple;
                }
                WrittenCharge::Range(low, high)
            }
            None if between => return None,
            None if from || take_upwards(cursor) => WrittenCharge::From(low),
            None => WrittenCharge::Exact(low),
        };
        once(&mut self.charge, charge)
    }

    /// `terms "£95 + parts"`, which is how a price with terms and other conditions is written out.
    fn take_terms(&mut self, cursor: &mut Cursor<'a>) -> Option<()> {
        cursor.expect("terms")?;
        let Lexeme::Quoted(terms) = cursor.peek()?.lexeme.clone() else { return None };
        cursor.position += 1;
        once(&mut self.terms, Some(terms).filter(|terms| (1..=MAX_TERMS).contains(&terms.trim().chars().count()))?)
    }

    /// The `500 for` of `500 for £39`, or the `for 500` of `£39 for 500`.
    fn take_pack(&mut self, cursor: &mut Cursor<'a>, usual: Currency) -> Option<()> {
        const PACK_FOR: Phrases = "for|fur|pour|voor";
        let is_after = self.charge.is_some();
        if is_after {
            self.amounts().next()?.currency?;
            cursor.expect(PACK_FOR)?;
        }
        let pieces = Number::read(cursor.take_lexeme(&Lexeme::Number)?)?.count().filter(|pieces| pieces.get() > 1)?;
        cursor.attempt(|cursor| unit::take_known(cursor).filter(|unit| unit::counts_things(unit) || *unit == "copy"));
        if is_after {
            (cursor.peek().is_none() || cursor.sees(SEPARATOR) || tax::take(&mut cursor.clone()).is_some())
                .then_some(())?;
        } else {
            cursor.expect(PACK_FOR)?;
            let mut ahead = cursor.clone();
            ahead.take(FROM);
            (ahead.sees(QUOTE) || ahead.sees(FREE) || Amount::take(&mut ahead, usual)?.currency.is_some())
                .then_some(())?;
        }
        once(&mut self.pack, pieces)
    }

    /// `10+: £4`, `10-49 boxes £4`, `ab 10 Stück 4 €`.
    fn take_tier(&mut self, cursor: &mut Cursor<'a>, usual: Currency) -> Option<()> {
        let (first, last, counted_in) = take_span(cursor)?;
        let introduced = cursor.take(COSTS);
        let amount = Amount::take(cursor, usual).filter(|amount| introduced || amount.currency.is_some())?;
        self.counted_in.extend(counted_in);
        self.tiers.push(Tier { first, last, amount });
        Some(())
    }

    /// `£4 each for 10 or more`, `4 € ab 10 Stück`.
    fn take_tier_by_amount(&mut self, cursor: &mut Cursor<'a>, usual: Currency) -> Option<()> {
        let amount = Amount::take(cursor, usual)?;
        let each = cursor.take("each|ea");
        let unit = if each || cursor.sees(FOR) { None } else { cursor.attempt(unit::take) };
        cursor.take(FOR);
        let (first, last, counted_in) = take_span(cursor)?;
        self.counted_in.extend(counted_in.into_iter().chain(unit));
        self.tiers.push(Tier { first, last, amount });
        Some(())
    }

    /// `minimum 2 hours`, `min charge £90`, `2 hour minimum`, `£90 minimum`.
    fn take_minimum(&mut self, cursor: &mut Cursor<'a>, usual: Currency) -> Option<()> {
        let charge_before = cursor.take(MINIMUM_CHARGE);
        let named_before = charge_before || cursor.take(MINIMUM);
        if !named_before && self.charge.is_none() {
            return None;
        }
        cursor.take(":");
        let amount = Amount::take(cursor, usual)?;
        let counted_in = if charge_before || amount.currency.is_some() { None } else { unit::take_counted(cursor) };
        let charge_after = !named_before && cursor.take(MINIMUM_CHARGE);
        (named_before || charge_after || cursor.take(MINIMUM)).then_some(())?;
        if charge_before || charge_after || amount.currency.is_some() {
            return once(&mut self.min_charge, amount);
        }
        (amount.multiple == Multiple::Ones).then_some(())?;
        self.counted_in.extend(counted_in);
        once(&mut self.min_quantity, amount.digits)
    }

    /// `sale £45`, `was £60`, `from 1 March 2026`, `until 2026-03-31`.
    fn take_sale(&mut self, cursor: &mut Cursor<'a>, usual: Currency) -> Option<()> {
        for (phrases, slot) in [(SALE, &mut self.sale), (WAS, &mut self.was)] {
            if cursor.take(phrases) {
                cursor.take(":");
                return once(slot, Amount::take(cursor, usual)?);
            }
        }
        for (phrases, slot) in [(STARTING, &mut self.starts), (UNTIL, &mut self.ends)] {
            if cursor.take(phrases) {
                return once(slot, cursor.take_lexeme(&Lexeme::Date)?);
            }
        }
        None
    }
}

/// The `+` of `£120+`, but not of `£120 + VAT` or `£120 + parts`.
fn take_upwards(cursor: &mut Cursor) -> bool {
    let position = cursor.position;
    let is_tax = tax::take(cursor).is_some();
    cursor.position = position;
    let upwards = cursor.attempt(|cursor| {
        (!is_tax && cursor.take(UPWARDS)).then_some(())?;
        (cursor.peek().is_none() || [SEPARATOR, PER, WITH, WITHOUT].iter().any(|next| cursor.sees(next))).then_some(())
    });
    upwards.is_some()
}

/// `10+`, `10 boxes or more`, `from 10`, `10-49`: first and last quantity, and their unit.
fn take_span<'a>(cursor: &mut Cursor<'a>) -> Option<(&'a str, Option<&'a str>, Option<String>)> {
    let from = cursor.take(FROM);
    let first = cursor.take_lexeme(&Lexeme::Number)?;
    let last = cursor.attempt(|cursor| cursor.expect(TO).and_then(|()| cursor.take_lexeme(&Lexeme::Number)));
    let upwards = cursor.take(UPWARDS);
    let counted_in = unit::take_counted(cursor);
    (upwards || cursor.take(UPWARDS) || from || last.is_some()).then_some((first, last, counted_in))
}
