//! A price, as trades state it.

mod amount;
mod clauses;
pub mod date;
mod display;
mod parse;
pub mod tax;
mod tokens;
pub mod unit;
mod vocabulary;

use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::date::DateOrder;
pub use self::{
    parse::{Misread, Notation, decimal_marks_in},
    tokens::fold,
};
use crate::money::{Currency, Decimal};

pub const MAX_UNIT: usize = 60;
pub const MAX_BREAKS: usize = 50;

/// One line of a price list. The serialised form is what the database holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Price {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub variant: Option<String>,
    pub charge: Charge,
    pub currency: Currency,
    /// What one amount buys, singular and lower case: `hour`, `m²`, `500 g`, `box of 50`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unit: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub min_quantity: Option<Decimal>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub min_charge: Option<Decimal>,
    /// In ascending order of quantity. Only an exact charge has any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub breaks: Vec<QuantityBreak>,
    /// Absent where the supplier has not said.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tax: Option<Tax>,
    /// Only an exact charge has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sale: Option<Box<Sale>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Charge {
    Exact(Decimal),
    From(Decimal),
    Range(Decimal, Decimal),
    Quote,
    Free,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Fixed,
    Rate,
    From,
    Range,
    Quote,
    Free,
}

/// From `min_quantity` upwards, every unit of the order costs `amount`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct QuantityBreak {
    pub min_quantity: Decimal,
    pub amount: Decimal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Tax {
    Included,
    Excluded,
}

/// An amount that replaces the regular one from `starts_at` until just before `ends_at`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sale {
    pub amount: Decimal,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub starts_at: Option<DateTime<Utc>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ends_at: Option<DateTime<Utc>>,
}

impl Price {
    pub fn new(charge: Charge, currency: Currency) -> Self {
        Self {
            variant: None,
            charge,
            currency,
            unit: None,
            min_quantity: None,
            min_charge: None,
            breaks: Vec::new(),
            tax: None,
            sale: None,
        }
    }

    /// The sale that is running at `now`.
    pub fn sale_at(&self, now: DateTime<Utc>) -> Option<&Sale> {
        self.sale
            .as_deref()
            .filter(|sale| sale.starts_at.is_none_or(|start| start <= now) && sale.ends_at.is_none_or(|end| now < end))
    }

    /// What a buyer pays at `now`.
    pub fn charge_at(&self, now: DateTime<Utc>) -> Charge {
        self.sale_at(now).map_or(self.charge, |sale| Charge::Exact(sale.amount))
    }

    /// The kind of [`Self::charge_at`]. An exact charge with a unit is a rate.
    pub fn kind_at(&self, now: DateTime<Utc>) -> Kind {
        match self.charge_at(now) {
            Charge::Exact(_) if self.unit.is_some() => Kind::Rate,
            Charge::Exact(_) => Kind::Fixed,
            Charge::From(_) => Kind::From,
            Charge::Range(..) => Kind::Range,
            Charge::Quote => Kind::Quote,
            Charge::Free => Kind::Free,
        }
    }

    /// The next moment after `now` at which a sale starts or ends.
    pub fn next_change(&self, now: DateTime<Utc>) -> Option<DateTime<Utc>> {
        let sale = self.sale.as_deref()?;
        [sale.starts_at, sale.ends_at].into_iter().flatten().filter(|moment| *moment > now).min()
    }
}
