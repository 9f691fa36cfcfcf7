//! Squarespace's product export. Rows without a title are further variants of the product above.

use super::{
    Format, Import,
    exports::{category_from_slug, first_category},
};
use crate::{Role, row_prices::Stop};

pub struct Squarespace;

impl Format for Squarespace {
    fn name(&self) -> &'static str {
        "Squarespace export"
    }

    fn signature(&self) -> &'static [&'static str] {
        &["productidnoneditable variantidnoneditable producturl productpage", "title", "price", "onsale"]
    }

    fn roles(&self) -> &'static [(Role, &'static str)] {
        &[
            (Role::Name, "title"),
            (Role::Description, "description"),
            (Role::Category, "categories"),
            (Role::Code, "productidnoneditable producturl"),
            (Role::Variant, "optionvalue#"),
            (Role::Price, "price"),
            (Role::SalePrice, "saleprice"),
            (Role::Published, "visible"),
        ]
    }

    fn read(&self, import: &mut Import) -> Result<(), Stop> {
        let table = import.table;
        let id = table.keyed("productidnoneditable");
        let mut product = table.rows[0];
        for &row in &table.rows {
            let is_same_product =
                if id(row).is_empty() { table.text(row, Role::Name).is_empty() } else { id(row) == id(product) };
            if !is_same_product {
                product = row;
            }
            let mut offer = import.offer(product, row);
            offer.category = category_from_slug(&first_category(&offer.category, ','));
            import.publish(&offer)?;
        }
        Ok(())
    }
}
