//! A price, as trades state it.

mod amount;
mod clauses;
pub mod date;
mod display;
mod parse;
mod phrase;
pub mod tax;
mod terms;
mod tokens;
pub mod unit;
mod vocabulary;

use std::num::NonZeroU32;

use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::{
    date::DateOrder,
    parse::{Misread, Notation, decimal_marks_in},
    phrase::{amounts_in, may_open_a_price, prices_in, without_from},
    terms::{Effect, MAX_TERMS},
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
    /// How many pieces one amount buys, where quantities count pieces. The unit is then `pack of 500`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pack_size: Option<NonZeroU32>,
    /// The price as the supplier wrote it, where that says more than the other fields: `£95 + parts`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub terms: Option<Box<str>>,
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
            pack_size: None,
            terms: None,
        }
    }

    /// Makes it the price of so many pieces together. A pack of one is no pack.
    pub fn set_pack(&mut self, pieces: NonZeroU32) {
        if pieces.get() > 1 {
            (self.pack_size, self.unit) = (Some(pieces), Some(format!("pack of {pieces}")));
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
