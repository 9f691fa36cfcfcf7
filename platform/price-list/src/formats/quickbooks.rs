//! QuickBooks' products and services, online or desktop. Only the sales side of an item is published.

use super::{Format, Import, exports::zero_is_unpriced};
use crate::{
    Role,
    cell_text::{is_among, key},
    row_prices::Stop,
};

const NAME: &str = "productservicename productservicefullname productservice item";
const PRICE: &str = "salespricerate salesprice price rate";
/// Types of item that are lines of an invoice, and nothing to buy.
const BOOKKEEPING: &str = "category subtotal discount payment salestaxitem salestaxgroup";

pub struct QuickBooks;

impl Format for QuickBooks {
    fn name(&self) -> &'static str {
        "QuickBooks export"
    }

    fn signature(&self) -> &'static [&'static str] {
        &[NAME, PRICE, "incomeaccount cogsaccount"]
    }

    fn roles(&self) -> &'static [(Role, &'static str)] {
        &[
            (Role::Name, NAME),
            (Role::Description, "salesdescription description"),
            (Role::Category, "category"),
            (Role::Code, "sku"),
            (Role::Variant, "variantname"),
            (Role::Price, PRICE),
            (Role::Published, "activestatus status active"),
        ]
    }

    fn read(&self, import: &mut Import) -> Result<(), Stop> {
        let table = import.table;
        let (kind, family) = (table.keyed("type itemtype"), table.keyed("singleparentorvariant"));
        for &row in &table.rows {
            let mut offer = import.offer(row, row);
            // `Garden:Lawns:Mowing` is an item in two categories.
            if let Some((parents, name)) =
                offer.name.rsplit_once(':').filter(|(_, name)| !name.starts_with(' ') && !name.is_empty())
            {
                offer.name = name;
                offer.category = Some(offer.category).filter(|own| !own.is_empty()).unwrap_or(parents.into());
            }
            offer.category = offer.category.replace(':', " > ");
            offer.group = format!("{}\n{}", offer.name, offer.category);
            if row.lone().is_some() {
                import.skip_note(row);
            } else if is_among(&key(kind(row)), BOOKKEEPING) {
                import.skip(&offer, format!("It is of the type \"{}\", not something to buy.", kind(row)));
            } else if key(family(row)) == "parent" {
                import.pass_over_parent(row);
            } else {
                import.publish_with(&offer, row, zero_is_unpriced)?;
            }
        }
        Ok(())
    }
}
