//! A Google Merchant feed in RSS or Atom, laid out as its tab-separated twin.

use super::{
    unsupported,
    xml::{self, Step},
};
use crate::{
    Refusal,
    sheet::{Sheet, Usage},
};

const FIELDS: [&str; 17] = [
    "id",
    "title",
    "description",
    "summary",
    "price",
    "sale_price",
    "sale_price_effective_date",
    "availability",
    "product_type",
    "google_product_category",
    "item_group_id",
    "item_group_title",
    "color",
    "size",
    "material",
    "pattern",
    "unit_pricing_measure",
];

/// Whether markup is a feed and no web page.
pub fn is_feed(text: &str) -> bool {
    let start = text[..text.floor_char_boundary(1_000)].to_lowercase();
    ["<rss", "<feed", "<rdf", "<channel", "<item>"].iter().any(|root| start.contains(root))
        || (start.starts_with("<?xml") && !start.contains("html"))
}

pub fn read(text: &str) -> Result<Sheet, Refusal> {
    let (mut sheet, mut usage) = (Sheet::default(), Usage::default());
    FIELDS.iter().enumerate().try_for_each(|(column, field)| sheet.push(&mut usage, 0, column, field, false))?;
    let mut values: [String; FIELDS.len()] = Default::default();
    // Depth within an item: its fields are at 2, and the price inside `shipping` is at 3.
    let (mut depth, mut field, mut items, mut any_priced) = (0, None, 0, false);
    xml::walk(text.as_bytes(), |step| {
        match (step, depth) {
            (Step::Open(name, _), 0) => depth = usize::from(matches!(name, "item" | "entry")),
            (Step::Open(name, _), 1) => {
                field = FIELDS.iter().position(|known| *known == name).filter(|column| values[*column].is_empty());
                (depth, any_priced) = (2, any_priced || name == "price");
            }
            (Step::Open(..), _) => depth += 1,
            (Step::Text(text), 2..) => field.into_iter().for_each(|column| values[column].push_str(text)),
            (Step::Close(_), 1) => {
                (depth, items) = (0, items + 1);
                for (column, value) in std::mem::take(&mut values).iter().enumerate() {
                    sheet.push(&mut usage, items, column, value, false)?;
                }
            }
            (Step::Close(_), 2..) => depth -= 1,
            _ => {}
        }
        Ok(())
    })?;
    if any_priced || items == 0 && text.contains("base.google.com") { Ok(sheet) } else { Err(unsupported()) }
}
