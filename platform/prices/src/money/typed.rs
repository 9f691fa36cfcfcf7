//! Single amounts and percentages, as people type them into a field.

use super::{Currency, Decimal};
use crate::price::{Charge, Price};

impl Currency {
    /// Reads `29`, `£29.00` or `29,50 €`.
    pub fn exact(self, typed: &str) -> Result<Decimal, String> {
        let price = Price::parse(typed, self)?;
        match price.charge {
            _ if price.currency != self => Err(format!("Give it in {self}. Nothing is ever converted.")),
            Charge::Exact(amount) if price == Price::new(price.charge, self) => Ok(amount),
            Charge::Free => Ok(Decimal::ZERO),
            _ => Err("Give one exact amount and nothing else, such as 29 or 29.50.".into()),
        }
    }
}

/// Reads `17.5`, `17,5` or `17.5 %`. Nothing is zero.
pub fn parse_percent(typed: &str) -> Result<Decimal, String> {
    let number = typed.trim().trim_end_matches('%').trim().replace(',', ".");
    let percent = if number.is_empty() { Some(Decimal::ZERO) } else { number.parse().ok() };
    let in_range = |percent: &Decimal| (Decimal::ZERO..=Decimal::ONE_HUNDRED).contains(percent) && percent.scale() <= 4;
    percent.map(|percent| percent.normalize()).filter(in_range).ok_or_else(|| "Give a percentage from 0 to 100.".into())
}
