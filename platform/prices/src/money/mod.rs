//! Currencies and the way amounts are written. An amount is always a `Decimal`, never a float.

mod amount;
mod currency;
mod number;
mod sign;
mod typed;

pub use amount::Money;
pub use currency::Currency;
pub use number::{DecimalMark, MAX_AMOUNT, MAX_DECIMALS, MAX_QUANTITY, Number, is_quantity, parse_quantity};
pub use rust_decimal::Decimal;
pub use typed::parse_percent;
