//! Prices that say more than the grammar can hold: `£95 + parts`, `£160 / £165`, `half price`.
//!
//! The text is kept as written, beside the amount that it leads with. Whether an estimate may use that amount depends on
//! what the rest of the text says.

use super::{
    Charge, Misread, Notation, Price,
    amount::Amount,
    clauses::{Clauses, WrittenCharge},
    phrase::{amounts_in, prices_in, readable_length},
    tokens::{Cursor, Lexeme, contains},
    unit,
    vocabulary::{ADDED, ALTERNATIVE, APPROXIMATE, CEILING, FOR, NO_AMOUNT, REDUCTION, STEPPED},
};
use crate::money::Currency;

pub const MAX_TERMS: usize = 300;

/// What a price's terms mean for an estimate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    /// They only describe what is bought: `£30 (45 min)`.
    None,
    /// Each unit costs at least the amount: `£95 + parts`.
    AtLeastEach,
    /// Any order costs at least the amount: `£60 first hour, then £40/hr`.
    AtLeastOnce,
    /// The amount bounds nothing: `about £40`, `£10 or 3 for £25`.
    Unknown,
}

/// A text around the part of it that the grammar reads.
struct Parts<'a> {
    before: &'a str,
    price: &'a str,
    after: &'a str,
}

impl<'a> Parts<'a> {
    fn of(text: &'a str, usual: Currency) -> Option<Self> {
        let from = |start: usize| {
            let rest = &text[start..];
            let price = &rest[..readable_length(rest, usual)];
            let leads = Clauses::read(price, usual).ok()?.amounts().next().is_some();
            leads.then(|| Self { before: text[..start].trim(), price, after: &rest[price.len()..] })
        };
        let leading = from(0).filter(|parts| parts.is_apart(usual));
        leading.or_else(|| from(prices_in(text, usual).first()?.start).filter(|parts| parts.is_apart(usual)))
    }

    /// Whether the amount ends where it seems to. `£4O`, `10 20` and `2 large rooms` are no prices with terms.
    fn is_apart(&self, usual: Currency) -> bool {
        let is_signed = !amounts_in(self.price, usual).is_empty();
        let is_joined = self.after.starts_with(char::is_alphanumeric) && self.price.ends_with(char::is_numeric);
        let after = Cursor::new(self.after);
        let is_money = is_signed
            || self.price.contains(char::is_alphabetic)
            || (self.price.contains(['.', ',']) && self.after.starts_with(' '))
            || ["(|,|*|/|inc|incl|including|ex|excl|excluding", ADDED, FOR, STEPPED]
                .iter()
                .any(|opening| after.sees(opening));
        let runs_on = self.after.starts_with(['.', ',']) && !self.after[1..].starts_with([' ', '\n']);
        is_money && !is_joined && !runs_on && !after.sees("%")
    }

    /// The amounts of `£160 / £165` or `35 or 90`, if the text holds nothing else.
    fn alternatives(&self, usual: Currency) -> Option<Vec<&'a str>> {
        let (mut cursor, mut all) = (Cursor::new(self.after), vec![self.price]);
        while cursor.peek().is_some() {
            cursor.take(ALTERNATIVE);
            let first = cursor.position;
            let amount = Amount::take(&mut cursor, usual)?;
            (all.len() > 1 || first > 0 || amount.currency.is_some()).then_some(())?;
            all.push(cursor.text_since(first));
        }
        Some(all).filter(|all| all.len() > 1 && self.before.is_empty())
    }

    fn is_only_a_size(&self) -> bool {
        unit::is_size(self.after.trim_matches(|c: char| !c.is_alphanumeric()))
    }

    /// `up to £170`, `£10 off` and `£50 deposit` do not say what the thing costs.
    fn is_no_price(&self) -> bool {
        contains(self.before, CEILING)
            || contains(self.before, REDUCTION)
            || Cursor::new(self.after).sees(REDUCTION)
            || Cursor::new(self.before).sees("free")
    }

    fn effect(&self, usual: Currency) -> Effect {
        let may_lower = [APPROXIMATE, REDUCTION, "free|half|gratis"].iter().any(|words| contains(self.after, words));
        let is_added = Cursor::new(self.after).sees(ADDED) || Cursor::new(self.before).sees(ADDED);
        if may_lower || !(self.before.is_empty() || is_added) {
            Effect::Unknown
        } else if self.is_only_a_size() {
            Effect::None
        } else if is_added || self.alternatives(usual).is_some() {
            Effect::AtLeastEach
        } else if contains(self.after, STEPPED) {
            Effect::AtLeastOnce
        } else if self.after.contains('%') || !amounts_in(self.after, usual).is_empty() {
            Effect::Unknown
        } else if self.after.contains(char::is_numeric) {
            Effect::AtLeastOnce
        } else {
            Effect::AtLeastEach
        }
    }
}

/// Reads a text that the grammar refused. `None` if it is no price at all.
pub(super) fn read(text: &str, notation: &Notation) -> Option<Result<Price, Misread>> {
    let usual = notation.currency;
    if text.chars().count() > MAX_TERMS {
        return None;
    }
    let terms = Some(text.split_whitespace().collect::<Vec<_>>().join(" ").into());
    let quotation = Price { terms, ..Price::new(Charge::Quote, usual) };
    let Some(parts) = Parts::of(text, usual) else {
        return says_how_it_is_priced(text, usual).then_some(Ok(quotation));
    };
    if parts.is_no_price() {
        return Some(Ok(quotation));
    }
    let priced = || {
        let mut price = Price { terms: quotation.terms.clone(), ..Price::read_strictly(parts.price, notation)? };
        let Charge::Exact(first) = price.charge else { return Ok(price) };
        if price.sale.is_some() || !price.breaks.is_empty() {
            return Ok(price);
        }
        if let Some(all) = parts.alternatives(usual) {
            let (mut low, mut high) = (first, first);
            for other in all {
                let other = Price::read_strictly(other, &Notation { currency: price.currency, ..notation.clone() })?;
                if let (Charge::Exact(amount), true) = (other.charge, other.currency == price.currency) {
                    (low, high) = (low.min(amount), high.max(amount));
                }
            }
            price.charge = if low == high { Charge::Exact(low) } else { Charge::Range(low, high) };
        } else if adds_a_cost(parts.after) || (contains(parts.after, STEPPED) && contains(parts.after, "then|danach")) {
            price.charge = Charge::From(first);
        }
        Ok(price)
    };
    Some(priced())
}

/// `+ parts`, but not the bare `extra` of an option.
fn adds_a_cost(after: &str) -> bool {
    let mut cursor = Cursor::new(after);
    cursor.take("(|,");
    cursor.sees("+|plus|zzgl|zuzuglich") && cursor.take(ADDED) && cursor.peek().is_some()
}

/// `12.5%`, `half price`, `hourly rate`, `POA, depends on size`.
fn says_how_it_is_priced(text: &str, usual: Currency) -> bool {
    let mut cursor = Cursor::new(text);
    cursor.take(ADDED);
    let is_share = cursor.take_lexeme(&Lexeme::Number).is_some() && cursor.sees("%");
    let opens_with_word = Clauses::read(text, usual).err().is_some_and(|rest| {
        let head = &text[..text.len() - rest.len()];
        let is_apart = head.trim_end().ends_with([',', '(', ';', ':']) || rest.starts_with(['-', '–']);
        match Clauses::read(head, usual).ok().and_then(|clauses| clauses.charge) {
            Some(WrittenCharge::Free) => true,
            Some(WrittenCharge::Quote) => is_apart,
            _ => false,
        }
    });
    is_share || opens_with_word || (contains(text, NO_AMOUNT) && amounts_in(text, usual).is_empty())
}

impl Price {
    pub fn effect_of_terms(&self) -> Effect {
        match &self.terms {
            None => Effect::None,
            Some(terms) => Parts::of(terms, self.currency).map_or(Effect::Unknown, |parts| parts.effect(self.currency)),
        }
    }
}
