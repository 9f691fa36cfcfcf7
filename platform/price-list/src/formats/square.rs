//! Square's item library. Neighbouring rows with one name are the variations of one item.

use std::collections::HashSet;

use super::{Format, Import, exports::first_category};
use crate::{Role, row_prices::Stop, sheet::Row};
use prices::price::{Charge, unit};

pub struct Square;

impl Format for Square {
    fn name(&self) -> &'static str {
        "Square export"
    }

    fn signature(&self) -> &'static [&'static str] {
        &["itemname", "variationname", "price", "token referencehandle squareonlineitemvisibility sellable archived"]
    }

    fn roles(&self) -> &'static [(Role, &'static str)] {
        &[
            (Role::Name, "itemname"),
            (Role::Description, "description"),
            (Role::Category, "categories category reportingcategory"),
            (Role::Code, "token sku"),
            (Role::Variant, "variationname"),
            (Role::Price, "price"),
            (Role::SalePrice, "onlinesaleprice"),
            (Role::Published, "sellable"),
            (Role::Hidden, "archived"),
        ]
    }

    fn read(&self, import: &mut Import) -> Result<(), Stop> {
        let table = import.table;
        let (visibility, measure) =
            (table.keyed("squareonlineitemvisibility visibility"), table.keyed("unitandprecision"));
        let shown_name = table.keyed("customerfacingname");
        // Without an online shop, every item is "unavailable" there.
        let sells_online = table.rows.iter().any(|row| visibility(*row).eq_ignore_ascii_case("visible"));
        let (mut product, mut variations) = (table.rows[0], HashSet::new());
        for (index, &row) in table.rows.iter().enumerate() {
            let variation = table.text(row, Role::Variant);
            if table.text(row, Role::Name) != table.text(product, Role::Name) || variations.contains(variation) {
                (product, variations) = (row, HashSet::new());
            }
            variations.insert(variation);
            let mut offer = import.offer(product, row);
            offer.name = Some(shown_name(product)).filter(|name| !name.is_empty()).unwrap_or(offer.name);
            offer.category = without_token(&first_category(&offer.category, ',')).into();
            let is_sibling = |next: &Row| {
                table.text(*next, Role::Name) == table.text(row, Role::Name)
                    && table.text(*next, Role::Variant) != variation
            };
            let has_others = product.number != row.number || table.rows.get(index + 1).is_some_and(is_sibling);
            offer.variant.retain(|name| has_others || !["Regular", "Standard", "Normal"].contains(&name.as_str()));
            let state =
                Some(visibility(row)).filter(|state| !state.is_empty()).unwrap_or(visibility(product)).to_lowercase();
            if state == "hidden" || state == "private" || (state == "unavailable" && sells_online) {
                import.skip(&offer, format!("It is not published: its visibility is \"{state}\"."));
                continue;
            }
            import.publish_with(&offer, row, |price| {
                // `Pound (.00)`
                let name =
                    measure(row).split(|c: char| c == '(' || c == '.' || c.is_ascii_digit()).next().unwrap_or_default();
                price.unit =
                    unit::read(&name.to_lowercase().replace("pound", "lb")).filter(|_| price.charge != Charge::Quote);
                Ok(())
            })?;
        }
        Ok(())
    }
}

/// Square tells categories of one name apart as `Sides (P4UDVM47WMBWY7UAJDOH7BI5)`.
fn without_token(category: &str) -> &str {
    let is_token = |token: &str| token.len() == 25 && !token.contains([' ', '-']);
    category.rsplit_once(" (").filter(|(_, token)| is_token(token)).map_or(category, |(name, _)| name)
}
