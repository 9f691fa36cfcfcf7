use serde::{Deserialize, Serialize};

use super::price::Price;

pub const MAX_NAME: usize = 250;
pub const MAX_CATEGORY: usize = 200;
pub const MAX_DESCRIPTION: usize = 5_000;
pub const MAX_VARIANT: usize = 200;
pub const MAX_CODE: usize = 255;
/// The most prices (variants) that one service may have.
pub const MAX_PRICES: usize = 2_048;

/// What a supplier says about one service or product: the part that a price list can hold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub category: Option<String>,
    /// The supplier's own article number or shop handle.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    /// Never empty. Where there are several, no two share both variant and unit.
    pub prices: Vec<Price>,
}
