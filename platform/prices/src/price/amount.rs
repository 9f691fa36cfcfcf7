//! One amount of money in a price's text: `£1,800`, `12,- €`, `50p`, `12€50`, `$2k`.

use super::{
    Misread, Notation,
    tokens::{Cursor, Lexeme},
};
use crate::money::{Currency, Decimal, DecimalMark, MAX_AMOUNT, MAX_DECIMALS, Number};

#[derive(Clone, Copy, Debug)]
pub(super) struct Amount<'a> {
    pub digits: &'a str,
    pub currency: Option<Currency>,
    pub multiple: Multiple,
    /// The decimal mark of those who put the sign where this writer did.
    style: Option<DecimalMark>,
    /// The `50` of `12€50`, or nothing for the dash of `12,-`. Either way `digits` is a whole number.
    cents: Option<&'a str>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Multiple {
    Hundredths,
    Ones,
    Thousands,
}

impl<'a> Amount<'a> {
    pub fn take(cursor: &mut Cursor<'a>, usual: Currency) -> Option<Self> {
        cursor.attempt(|cursor| {
            let before = take_sign(cursor, usual);
            let before =
                before.map(|first| cursor.attempt(|c| take_sign(c, first).filter(|s| *s == first)).unwrap_or(first));
            let spaced = cursor.peek()?.after_space;
            let digits = cursor.take_lexeme(&Lexeme::Number)?;
            let mut amount = Self { digits, currency: before, multiple: Multiple::Ones, style: None, cents: None };
            amount.style = before
                .map(|sign| if spaced && sign == Currency::EUR { DecimalMark::Comma } else { DecimalMark::Point });
            if take_dash_for_cents(cursor) {
                amount.cents = Some("");
            } else if is_joined(cursor) && cursor.take("k") {
                amount.multiple = Multiple::Thousands;
            }
            match before {
                Some(before) => amount.take_code(cursor, before),
                None => amount.take_sign_after(cursor, usual),
            }
            Some(amount)
        })
    }

    /// The `CAD` of `$45 CAD`.
    fn take_code(&mut self, cursor: &mut Cursor, before: Currency) {
        let code = cursor.attempt(|cursor| {
            let after = take_sign(cursor, before)?;

            let starts_another = cursor.peek().is_some_and(|token| token.lexeme == Lexeme::Number);
            (!starts_another && (after == before || (is_dollar(before) && is_dollar(after)))).then_some(after)
        });
        self.currency = code.or(self.currency);
    }

    fn take_sign_after(&mut self, cursor: &mut Cursor<'a>, usual: Currency) {
        if let Some(currency) = take_sign(cursor, usual) {
            (self.currency, self.style) = (Some(currency), (!is_dollar(currency)).then_some(DecimalMark::Comma));
            if is_joined(cursor) && self.digits.bytes().all(|byte| byte.is_ascii_digit()) {
                self.cents = cursor.attempt(|c| c.take_lexeme(&Lexeme::Number).filter(|cents| cents.len() == 2));
            }
            self.take_code(cursor, currency);
        } else if (is_joined(cursor) && cursor.take("p")) || cursor.take("pence") {
            (self.currency, self.multiple) = (Some(Currency::GBP), Multiple::Hundredths);
        } else if usual != Currency::GBP
            && usual.decimals() == 2
            && !cursor.sees("c / u")
            && cursor.take("c|¢|ct|cts|cent|cents|centimes|centimos|centesimi")
        {
            (self.currency, self.multiple) = (Some(usual), Multiple::Hundredths);
        }
    }

    pub fn has_dash_for_cents(&self) -> bool {
        self.cents == Some("")
    }

    /// The ends of a range share one sign.
    pub fn signed_like(self, other: Self) -> Self {
        Self { currency: self.currency.or(other.currency), style: self.style.or(other.style), ..self }
    }

    pub fn value(&self, currency: Currency, context: &Context) -> Result<Decimal, Misread> {
        let digits = self.digits;
        let invalid = || Misread::Invalid(format!("\"{digits}\" is not a number. Write it like 1250.50."));
        let value = match Number::read(digits).ok_or_else(invalid)? {
            Number::Clear(value, _) if !context.notation.stands_alone => without_float_tail(value, currency),
            Number::Clear(value, _) => value,
            Number::Ambiguous { grouped, .. } if self.cents.is_some() || context.notation.groups_thousands => grouped,
            number @ Number::Ambiguous { mark, grouped, fractional } => number
                .value(context.notation.decimal_mark.or_else(|| self.evident_mark(mark, currency, context)))
                .ok_or_else(|| Misread::AmbiguousNumber { written: digits.into(), grouped, fractional })?,
        };
        let out_of_range = || {
            Misread::Invalid(format!(
                "\"{digits}\" is out of range. An amount is at most {MAX_AMOUNT}, with at most {MAX_DECIMALS} decimals."
            ))
        };
        let cents = Decimal::new(self.cents.and_then(|cents| cents.parse().ok()).unwrap_or(0), 2);
        let factor = match self.multiple {
            Multiple::Hundredths => Decimal::new(1, 2),
            Multiple::Ones => Decimal::ONE,
            Multiple::Thousands => Decimal::ONE_THOUSAND,
        };
        (value.checked_add(cents).and_then(|value| value.checked_mul(factor)).map(|value| value.normalize()))
            .filter(|value| *value <= MAX_AMOUNT.into() && value.scale() <= MAX_DECIMALS)
            .ok_or_else(out_of_range)
    }

    /// The writer's decimal mark, where the currency or the wording leaves no real doubt about `written`.
    fn evident_mark(&self, written: DecimalMark, currency: Currency, context: &Context) -> Option<DecimalMark> {
        let customary = currency.customary_mark().filter(|_| self.currency.is_some() || context.notation.trust_custom);
        // In Canada it is the English speakers who put the sign first.
        let customary = customary.or(self.style.filter(|_| currency.code() == "CAD"));
        match (currency.decimals(), written) {
            (3.., DecimalMark::Point) => Some(written),
            (3.., DecimalMark::Comma) => None,
            (0, _) if currency.customary_mark() == Some(written) => None,
            (0, _) => Some(written.other()),
            // Nobody who means a pound and a half writes £1.500.
            _ if customary == Some(written) && self.digits.ends_with("00") => None,
            _ if customary.is_some() => customary,
            _ if context.metered => None,
            _ => context.language_mark.or(self.style).filter(|mark| *mark != written),
        }
    }
}

/// What the rest of a price's text says about its numbers.
pub(super) struct Context<'a> {
    pub notation: &'a Notation,
    pub language_mark: Option<DecimalMark>,
    /// Whether the price may be of something, such as fuel, that is priced to a tenth of a cent.
    pub metered: bool,
}

/// Spreadsheets save 19.9 as 19.899999999999999, and a third of 100 as 33.3333333333.
fn without_float_tail(value: Decimal, currency: Currency) -> Decimal {
    let rounded = value.round_dp(MAX_DECIMALS).normalize();
    match value.scale() > MAX_DECIMALS {
        true if rounded.scale() > 4 && rounded >= Decimal::ONE => currency.round(value),
        true if !rounded.is_zero() => rounded,
        _ => value,
    }
}

fn is_dollar(currency: Currency) -> bool {
    Currency::from_sign("$", currency) == Some(currency)
}

fn is_joined(cursor: &Cursor) -> bool {
    cursor.peek().is_some_and(|token| !token.after_space)
}

fn take_sign(cursor: &mut Cursor, usual: Currency) -> Option<Currency> {
    let token = cursor.peek().filter(|token| matches!(token.lexeme, Lexeme::Word(_)))?;
    let currency = Currency::from_sign(token.text.trim_end_matches('.'), usual)?;
    cursor.position += 1;
    Some(currency)
}

fn take_dash_for_cents(cursor: &mut Cursor) -> bool {
    let dash = cursor.attempt(|cursor| {
        (is_joined(cursor) && cursor.take(",|.|:|/") && is_joined(cursor) && cursor.take("-|- -|=")).then_some(())?;
        cursor.peek().is_none_or(|token| token.after_space || token.lexeme != Lexeme::Number).then_some(())
    });
    dash.is_some()
}
