use std::{fmt, str::FromStr};

use iso_currency::IntoEnumIterator;
use rust_decimal::{Decimal, RoundingStrategy};
use serde::{Deserialize, Serialize};

/// An ISO 4217 currency that prices can be stated in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "&'static str")]
pub struct Currency(iso_currency::Currency);

impl Currency {
    pub const EUR: Self = Self(iso_currency::Currency::EUR);
    pub const GBP: Self = Self(iso_currency::Currency::GBP);
    pub const USD: Self = Self(iso_currency::Currency::USD);

    /// Every currency in use today, by code.
    pub fn current() -> impl Iterator<Item = Self> {
        iso_currency::Currency::iter()
            .filter(|iso| !iso.is_fund() && !iso.is_special() && iso.is_superseded().is_none())
            .filter(|iso| iso.exponent().is_some())
            .map(Self)
    }

    pub fn code(self) -> &'static str {
        self.0.code()
    }

    pub fn name(&self) -> &str {
        self.0.name()
    }

    /// The decimals of its smallest coin: 0 for JPY, 2 for EUR, 3 for KWD.
    pub fn decimals(self) -> u32 {
        self.0.exponent().map_or(0, u32::from)
    }

    /// Rounds to the smallest coin, halves away from zero.
    pub fn round(self, amount: Decimal) -> Decimal {
        amount.round_dp_with_strategy(self.decimals(), RoundingStrategy::MidpointAwayFromZero)
    }

    /// An amount for programs: `45.00`, `1500`, `1.500`. A unit price keeps its finer decimals: `0.045`.
    pub fn plain(self, amount: Decimal) -> String {
        let mut amount = amount.normalize();
        amount.rescale(amount.scale().max(self.decimals()));
        amount.to_string()
    }

    /// An amount for people: `£1,800.00`, `JPY 1,500`.
    pub fn display(self, amount: Decimal) -> String {
        let plain = self.plain(amount.abs());
        let (whole, fraction) = plain.split_at(plain.find('.').unwrap_or(plain.len()));
        let mut grouped = String::new();
        for (index, digit) in whole.chars().enumerate() {
            if index > 0 && (whole.len() - index) % 3 == 0 {
                grouped.push(',');
            }
            grouped.push(digit);
        }
        let sign = if amount < Decimal::ZERO { "-" } else { "" };
        match self {
            Self::GBP => format!("{sign}£{grouped}{fraction}"),
            Self::EUR => format!("{sign}€{grouped}{fraction}"),
            Self::USD => format!("{sign}${grouped}{fraction}"),
            _ => format!("{sign}{self} {grouped}{fraction}"),
        }
    }
}

impl FromStr for Currency {
    type Err = String;

    fn from_str(code: &str) -> Result<Self, String> {
        iso_currency::Currency::from_code(&code.trim().to_ascii_uppercase())
            .filter(|iso| iso.exponent().is_some() && !iso.is_fund())
            .map(Self)
            .ok_or_else(|| "Use a three-letter currency code such as GBP, EUR or USD.".into())
    }
}

impl TryFrom<String> for Currency {
    type Error = String;

    fn try_from(code: String) -> Result<Self, String> {
        code.parse()
    }
}

impl From<Currency> for &'static str {
    fn from(currency: Currency) -> Self {
        currency.code()
    }
}

impl fmt::Display for Currency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.code())
    }
}
