use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Currency, Decimal};

/// An amount with its currency.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Money {
    pub amount: Decimal,
    pub currency: Currency,
}

impl Currency {
    pub fn of(self, amount: Decimal) -> Money {
        Money { amount, currency: self }
    }
}

impl Money {
    pub fn plain(self) -> String {
        self.currency.plain(self.amount)
    }
}

impl fmt::Display for Money {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.currency.display(self.amount))
    }
}
