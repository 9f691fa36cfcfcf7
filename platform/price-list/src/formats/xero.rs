//! Xero's products and services. Only the sales side of an item is published.

use super::{Format, Import, exports::zero_is_unpriced};
use crate::{Role, row_prices::Stop};

pub struct Xero;

impl Format for Xero {
    fn name(&self) -> &'static str {
        "Xero items"
    }

    fn signature(&self) -> &'static [&'static str] {
        &["itemcode", "salesunitprice"]
    }

    fn roles(&self) -> &'static [(Role, &'static str)] {
        &[
            (Role::Name, "itemname"),
            (Role::Description, "salesdescription"),
            (Role::Code, "itemcode"),
            (Role::Price, "salesunitprice"),
            (Role::Published, "status"),
        ]
    }

    fn read(&self, import: &mut Import) -> Result<(), Stop> {
        let table = import.table;
        let account = table.keyed("salesaccount");
        for &row in &table.rows {
            let mut offer = import.offer(row, row);
            let description = table.text(row, Role::Description);
            offer.name =
                [offer.name, description, offer.code].into_iter().find(|name| !name.is_empty()).unwrap_or_default();
            let is_priced = table.text(row, Role::Price).contains(|c| matches!(c, '1'..='9'));
            if is_priced || !description.is_empty() || !account(row).is_empty() {
                import.publish_with(&offer, row, zero_is_unpriced)?;
            } else {
                import.skip(&offer, "It is bought but not sold.");
            }
        }
        Ok(())
    }
}
