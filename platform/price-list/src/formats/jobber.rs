//! Jobber's products and services. Its "Category" only says which of the two an item is.

use super::{Format, Import, exports::zero_is_unpriced};
use crate::{Role, row_prices::Stop};

pub struct Jobber;

impl Format for Jobber {
    fn name(&self) -> &'static str {
        "Jobber export"
    }

    fn signature(&self) -> &'static [&'static str] {
        &["name", "unitprice", "unitcost", "bookable quantityenabled"]
    }

    fn roles(&self) -> &'static [(Role, &'static str)] {
        &[
            (Role::Name, "name"),
            (Role::Description, "description"),
            (Role::Price, "unitprice"),
            (Role::Published, "active"),
        ]
    }

    fn read(&self, import: &mut Import) -> Result<(), Stop> {
        for &row in &import.table.rows {
            import.publish_with(&import.offer(row, row), row, zero_is_unpriced)?;
        }
        Ok(())
    }
}
