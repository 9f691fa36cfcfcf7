//! What the engine is told about a supplier.

use crate::money::{Currency, Decimal};

#[derive(Clone, Debug, Default)]
pub struct Document {
    pub id: i64,
    pub name: String,
    pub description: String,
    /// As the supplier typed it.
    pub location: Option<String>,
    pub remote: bool,
    pub capabilities: Vec<String>,
    pub services: Vec<ServiceDocument>,
}

#[derive(Clone, Debug, Default)]
pub struct ServiceDocument {
    pub id: String,
    pub name: String,
    pub description: Option<String>,
    pub category: Option<String>,
    pub code: Option<String>,
    pub variants: Vec<String>,
    /// One for each currency; none if the service is priced by quote.
    pub lowest_prices: Vec<(Currency, Decimal)>,
}
