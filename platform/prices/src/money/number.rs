//! Numbers as people write them: `1,234.56`, `1.234,56`, `1 234,56`, `1'234.56`.

use std::num::NonZeroU32;

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

/// With [`MAX_QUANTITY`], small enough that millions of products add up inside a `Decimal`.
pub const MAX_AMOUNT: i64 = 1_000_000_000_000;
pub const MAX_QUANTITY: i64 = 1_000_000_000;
pub const MAX_DECIMALS: u32 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    pub fn other(self) -> Self {
        match self {
            Self::Point => Self::Comma,
            Self::Comma => Self::Point,
        }
    }
}

/// What a run of digits and marks can mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    /// One meaning, and the decimal mark that its writer must use, if it shows.
    Clear(Decimal, Option<DecimalMark>),
    /// `1,800` or `1.800`: `mark` either groups thousands or starts the decimals.
    Ambiguous { mark: DecimalMark, grouped: Decimal, fractional: Decimal },
}

impl Number {
    pub fn read(text: &str) -> Option<Self> {
        // `2万7000` counts in ten thousands.
        if let Some((myriads, rest)) = text.split_once('万') {
            let rest = if rest.is_empty() { Decimal::ZERO } else { read_with(rest, '.')? };
            return Some(Self::Clear(read_with(myriads, '.')?.checked_mul(10_000.into())?.checked_add(rest)?, None));
        }
        // `7'50`, as it is written in Spain.
        if let Some((whole, cents)) = text.split_once(['\'', '’']).filter(|(_, cents)| cents.len() == 2) {
            return Some(Self::Clear(read_with(&format!("{whole}.{cents}"), '.')?, None));
        }
        let with_point = read_with(text, '.');
        let with_comma = read_with(text, ',');
        Some(match (with_point, with_comma) {
            (Some(point), Some(comma)) if point == comma => Self::Clear(point, None),
            (Some(fractional), Some(grouped)) if text.contains('.') => {
                Self::Ambiguous { mark: DecimalMark::Point, grouped, fractional }
            }
            (Some(grouped), Some(fractional)) => Self::Ambiguous { mark: DecimalMark::Comma, grouped, fractional },
            (Some(value), None) => Self::Clear(value, Some(DecimalMark::Point)),
            (None, Some(value)) => Self::Clear(value, Some(DecimalMark::Comma)),
            (None, None) => return None,
        })
    }

    /// Its value for a writer who uses `decimal_mark`.
    pub fn value(self, decimal_mark: Option<DecimalMark>) -> Option<Decimal> {
        match self {
            Self::Clear(value, _) => Some(value),
            Self::Ambiguous { mark, grouped, fractional } => {
                decimal_mark.map(|decimal_mark| if decimal_mark == mark { fractional } else { grouped })
            }
        }
    }

    /// Its value as a number of things, in which `1,000` and `1.000` are both a thousand.
    pub fn count(self) -> Option<NonZeroU32> {
        let (Self::Clear(value, _) | Self::Ambiguous { grouped: value, .. }) = self;
        NonZeroU32::new(u32::try_from(value).ok().filter(|_| value.is_integer() && is_quantity(value))?)
    }

    /// Writes `value` so that it has one meaning: `1.125` gains a fourth decimal.
    pub fn unmistakable(value: Decimal) -> String {
        let text = value.normalize().to_string();
        if matches!(Self::read(&text), Some(Self::Ambiguous { .. })) { text + "0" } else { text }
    }
}

fn read_with(text: &str, decimal_mark: char) -> Option<Decimal> {
    let (whole, fraction) = text.split_once(decimal_mark).unwrap_or((text, ""));
    if text.is_empty() || text.ends_with(decimal_mark) || !is_well_grouped(whole) {
        return None;
    }
    let mut mantissa: i128 = 0;
    for digit in whole.chars().filter(char::is_ascii_digit).chain(fraction.chars()) {
        mantissa = mantissa.checked_mul(10)?.checked_add(digit.to_digit(10)?.into())?;
    }
    Decimal::try_from_i128_with_scale(mantissa, u32::try_from(fraction.len()).ok()?).ok().map(|n| n.normalize())
}

fn is_well_grouped(whole: &str) -> bool {
    let Some(separator) = whole.chars().find(|c| !c.is_ascii_digit()) else { return true };
    if !(matches!(separator, '.' | ',' | '\'' | '’') || separator.is_whitespace()) || whole.starts_with('0') {
        return false;
    }
    let groups: Vec<&str> = whole.split(separator).collect();
    let [first, middle @ .., last] = groups.as_slice() else { return false };
    let in_lakhs = separator == ',' && first.len() <= 2 && middle.iter().all(|group| group.len() == 2);
    groups.iter().all(|group| group.bytes().all(|byte| byte.is_ascii_digit()))
        && (1..=3).contains(&first.len())
        && last.len() == 3
        && (in_lakhs || middle.iter().all(|group| group.len() == 3))
}

/// Whether `value` is above zero and within the limits of a quantity.
pub fn is_quantity(value: Decimal) -> bool {
    value > Decimal::ZERO && value <= MAX_QUANTITY.into() && value.normalize().scale() <= MAX_DECIMALS
}

/// Reads a quantity above zero: `3`, `2.5`, `2,5`, `1.125`, `10,000`.
pub fn parse_quantity(text: &str) -> Result<Decimal, String> {
    let text = text.trim();
    let shown: String = text.chars().take(40).collect();
    let value = match Number::read(text) {
        Some(Number::Clear(value, _)) => value,
        Some(Number::Ambiguous { mark: DecimalMark::Comma, grouped, fractional }) if fractional.is_integer() => grouped,
        Some(Number::Ambiguous { mark: DecimalMark::Point, fractional, .. }) if !fractional.is_integer() => fractional,
        Some(Number::Ambiguous { grouped, fractional, .. }) => {
            return Err(format!("\"{shown}\" could mean {grouped} or {fractional}. Write one of those."));
        }
        None => return Err(format!("\"{shown}\" is not a quantity. Write a number such as 3 or 2.5.")),
    };
    if !is_quantity(value) {
        return Err(format!(
            "\"{shown}\" is out of range. A quantity is above 0 and at most {MAX_QUANTITY}, \
             with at most {MAX_DECIMALS} decimals."
        ));
    }
    Ok(value)
}
