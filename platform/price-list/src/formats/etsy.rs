//! Etsy's download of active listings. It has one price for a listing, even where its variations cost more.

use super::{Format, Import};
use crate::{Role, row_prices::Stop};
use prices::price::Charge;

pub struct Etsy;

impl Format for Etsy {
    fn name(&self) -> &'static str {
        "Etsy listings"
    }

    fn signature(&self) -> &'static [&'static str] {
        &[
            "title titel",
            "price preis",
            "currencycode wahrungscode",
            "materials materialien variation#type variation#values image# bild#",
        ]
    }

    fn roles(&self) -> &'static [(Role, &'static str)] {
        &[
            (Role::Name, "title titel"),
            (Role::Description, "description beschreibung"),
            (Role::Code, "listingid sku bestandseinheit"),
            (Role::Price, "price preis"),
            (Role::Currency, "currencycode wahrungscode"),
        ]
    }

    fn read(&self, import: &mut Import) -> Result<(), Stop> {
        let table = import.table;
        let variations = table.keyed("variation#values variationswert#");
        for &row in &table.rows {
            let may_vary = variations(row).contains(',');
            if may_vary {
                import
                    .collector
                    .note("Etsy leaves out the prices of variations, so listings that have them get a \"from\" price.");
            }
            import.publish_with(&import.offer(row, row), row, |price| {
                if let (Charge::Exact(lowest), true) = (price.charge, may_vary) {
                    price.charge = Charge::From(lowest);
                }
                Ok(())
            })?;
        }
        Ok(())
    }
}
