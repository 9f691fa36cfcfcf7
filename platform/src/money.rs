//! Money in forms and in the database. Its arithmetic and spelling are in the `prices` crate.

pub use prices::money::*;

use crate::{
    Error, Result,
    db::{Column, Row, Value},
};

/// An amount that can change hands, as typed into `field`.
pub(crate) fn payable(currency: Currency, field: &str, typed: &str) -> Result<Money> {
    let amount = currency.exact(typed).map_err(|why| Error::invalid(field, why))?;
    if amount <= Decimal::ZERO || currency.round(amount) != amount {
        let why = format!("Give an amount above 0, with at most {} decimals.", currency.decimals());
        return Err(Error::invalid(field, why));
    }
    Ok(currency.of(amount))
}

impl Row {
    /// From the columns `amount` and `currency`.
    pub(crate) fn money(&self) -> Result<Money> {
        Ok(Money { amount: self.get("amount")?, currency: self.get("currency")? })
    }
}

impl Column for Decimal {
    fn read(row: &Row, name: &str) -> Result<Option<Self>> {
        row.convert(name, |text: String| text.parse().ok())
    }
}

impl Column for Currency {
    fn read(row: &Row, name: &str) -> Result<Option<Self>> {
        row.convert(name, |text: String| text.parse().ok())
    }
}

impl From<Decimal> for Value<'_> {
    fn from(amount: Decimal) -> Self {
        amount.to_string().into()
    }
}

impl From<Currency> for Value<'_> {
    fn from(currency: Currency) -> Self {
        currency.code().into()
    }
}
