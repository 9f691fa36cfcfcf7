//! The table that schema.org JSON-LD is laid out as. Its first column tells items apart.

use super::{Format, Import};
use crate::{Role, row_prices::Stop};

pub struct SchemaOrg;

impl Format for SchemaOrg {
    fn name(&self) -> &'static str {
        "schema.org JSON-LD"
    }

    fn signature(&self) -> &'static [&'static str] {
        &["schemaorgitem"]
    }

    fn roles(&self) -> &'static [(Role, &'static str)] {
        &[
            (Role::Name, "name"),
            (Role::Description, "description"),
            (Role::Category, "category"),
            (Role::Code, "sku"),
            (Role::Variant, "variant"),
            (Role::Published, "status"),
            (Role::Price, "price"),
            (Role::MaxPrice, "maxprice"),
            (Role::Currency, "currency"),
            (Role::Unit, "unit"),
            (Role::MinQuantity, "minquantity"),
            (Role::TaxIncluded, "taxincluded"),
            (Role::SalePrice, "saleprice"),
            (Role::SaleStart, "salestart"),
            (Role::SaleEnd, "saleend"),
        ]
    }

    fn read(&self, import: &mut Import) -> Result<(), Stop> {
        let item = import.table.keyed("schemaorgitem");
        for &row in &import.table.rows {
            let mut offer = import.offer(row, row);
            offer.group = item(row).into();
            import.publish(&offer)?;
        }
        Ok(())
    }
}
