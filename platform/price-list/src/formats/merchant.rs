//! A Google Merchant feed. Variants share an item group, and each has a whole title of its own.

use std::collections::HashMap;

use super::{Format, Import, exports::zero_is_unpriced};
use crate::{Role, row_prices::Stop, sheet::Row};

pub struct Merchant;

impl Format for Merchant {
    fn name(&self) -> &'static str {
        "Google Merchant feed"
    }

    fn signature(&self) -> &'static [&'static str] {
        &[
            "id",
            "title",
            "price",
            "imagelink itemgroupid salepriceeffectivedate unitpricingmeasure googleproductcategory",
        ]
    }

    fn roles(&self) -> &'static [(Role, &'static str)] {
        &[
            (Role::Name, "title"),
            (Role::Description, "description summary"),
            (Role::Category, "producttype category"),
            (Role::Code, "id"),
            (Role::Variant, "color colour size material pattern"),
            (Role::Price, "price"),
            (Role::Currency, "currency"),
            (Role::Unit, "unitpricingmeasure"),
            (Role::SalePrice, "saleprice"),
            (Role::SaleStart, "salepriceeffectivedate"),
            (Role::Published, "status availability"),
        ]
    }

    fn read(&self, import: &mut Import) -> Result<(), Stop> {
        let table = import.table;
        let (group, group_title) = (table.keyed("itemgroupid"), table.keyed("itemgrouptitle"));
        let taxonomy = table.keyed("googleproductcategory");
        let mut families: HashMap<&str, Family> = HashMap::new();
        for &row in table.rows.iter().filter(|row| !group(**row).is_empty() && import.withheld(**row).is_none()) {
            let title = table.text(row, Role::Name);
            let family = families.entry(group(row)).or_insert(Family { first: row, name: title, size: 0 });
            (family.name, family.size) = (shared_start(family.name, title), family.size + 1);
        }
        for &row in &table.rows {
            let family = families.get(group(row)).filter(|family| family.size > 1);
            let mut offer = import.offer(family.map_or(row, |family| family.first), row);
            if let Some(family) = family {
                let title = table.text(row, Role::Name);
                offer.name = [group_title(row), family.name, offer.name]
                    .into_iter()
                    .find(|name| !name.is_empty())
                    .unwrap_or_default();
                offer.code = group(row);
                if offer.variant.is_empty() {
                    offer.variant.push(title.strip_prefix(family.name).unwrap_or(title).trim_matches(JOINERS).into());
                }
            } else {
                offer.variant.clear();
            }
            if offer.category.is_empty() && taxonomy(row).contains(char::is_alphabetic) {
                offer.category = taxonomy(row).into();
            }
            import.publish_with(&offer, row, zero_is_unpriced)?;
        }
        Ok(())
    }
}

struct Family<'a> {
    first: Row<'a>,
    name: &'a str,
    size: usize,
}

const JOINERS: [char; 9] = [' ', '-', '–', ',', '/', '|', ':', '(', ')'];

/// The whole words that two titles start with: `Linen shirt` for `Linen shirt - Red` and `Linen shirt - Rose`.
fn shared_start<'a>(one: &'a str, other: &str) -> &'a str {
    let is_word_end = |rest: &str| rest.is_empty() || rest.starts_with(JOINERS);
    let shared: usize = one.chars().zip(other.chars()).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum();
    if shared == one.len() && is_word_end(&other[shared..]) {
        return one;
    }
    let end = if is_word_end(&one[shared..]) && is_word_end(&other[shared..]) {
        shared
    } else {
        one[..shared].rfind(JOINERS).unwrap_or(0)
    };
    one[..end].trim_end_matches(JOINERS)
}
