//! Shopify's product export, with older or newer headers. A product's rows share a handle; the first describes it.

use std::collections::HashMap;

use super::{Format, Import};
use crate::{Role, row_prices::Stop};
use prices::price::unit;

pub struct Shopify;

impl Format for Shopify {
    fn name(&self) -> &'static str {
        "Shopify export"
    }

    fn signature(&self) -> &'static [&'static str] {
        &[
            "handle urlhandle",
            "title",
            "variantprice option#value compareatprice publishedononlinestore",
            "variantprice price",
        ]
    }

    fn roles(&self) -> &'static [(Role, &'static str)] {
        &[
            (Role::Name, "title"),
            (Role::Description, "bodyhtml description"),
            (Role::Category, "type customproducttype productcategory"),
            (Role::Code, "handle urlhandle"),
            (Role::Variant, "option#value"),
            (Role::Price, "variantprice price"),
            (Role::Published, "published publishedononlinestore status"),
        ]
    }

    fn read(&self, import: &mut Import) -> Result<(), Stop> {
        let table = import.table;
        let (handle, taxonomy) = (table.keyed("handle urlhandle"), table.keyed("productcategory"));
        let (measure, measure_unit) = (table.keyed("unitpricetotalmeasure"), table.keyed("unitpricetotalmeasureunit"));
        let mut products = HashMap::new();
        for &row in &table.rows {
            let product = if handle(row).is_empty() { row } else { *products.entry(handle(row)).or_insert(row) };
            let mut offer = import.offer(product, row);
            let only_adds_an_image =
                product.number != row.number && offer.variant.is_empty() && table.text(row, Role::Price).is_empty();
            if only_adds_an_image {
                import.pass_over(row);
                continue;
            }
            offer
                .variant
                .retain(|value| !["Default Title", "Default"].contains(&value.as_str()) && value != offer.name);
            if offer.category.is_empty() && taxonomy(product) != "Uncategorized" {
                offer.category = taxonomy(product).into();
            }
            import.publish_with(&offer, row, |price| {
                price.unit = price.unit.take().or_else(|| unit::of_size(measure(row), measure_unit(row)));
                Ok(())
            })?;
        }
        Ok(())
    }
}
