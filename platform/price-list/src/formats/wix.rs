//! Wix Stores' product export. In the older one a variant adds a surcharge to its product's price and a discount
//! applies to the sum; in the newer one a variant has a price of its own.

use std::collections::{HashMap, HashSet};

use super::{
    Format, Import,
    exports::{category_from_slug, first_category},
};
use crate::{Role, cell_text::excerpt, row_prices::Stop, sheet::Row};
use prices::{
    money::{Decimal, DecimalMark, MAX_AMOUNT, MAX_DECIMALS, Number},
    price::{Charge, Price, Sale, unit},
};

pub struct Wix;

impl Format for Wix {
    fn name(&self) -> &'static str {
        "Wix export"
    }

    fn signature(&self) -> &'static [&'static str] {
        &["handleid handle", "fieldtype", "name", "price"]
    }

    fn roles(&self) -> &'static [(Role, &'static str)] {
        &[
            (Role::Name, "name"),
            (Role::Description, "description plaindescription"),
            (Role::Category, "collection categoryslugs"),
            (Role::Code, "handleid handle"),
            (Role::Variant, "productoptiondescription# productoptionchoices#"),
            (Role::Price, "price"),
            (Role::Published, "visible"),
        ]
    }

    fn read(&self, import: &mut Import) -> Result<(), Stop> {
        let table = import.table;
        let (handle, kind, slugs) =
            (table.keyed("handleid handle"), table.keyed("fieldtype"), table.keyed("categoryslugs"));
        let (surcharge, mode, discount) =
            (table.keyed("surcharge"), table.keyed("discountmode"), table.keyed("discountvalue"));
        let (measure, measure_unit) = (table.keyed("totalunits"), table.keyed("totalunitsmeasurement"));
        let is = |row, wanted: &str| kind(row).eq_ignore_ascii_case(wanted);
        let products: HashMap<&str, Row> =
            table.rows.iter().filter(|row| is(**row, "product")).map(|row| (handle(*row), *row)).collect();
        let with_variants: HashSet<&str> =
            table.rows.iter().filter(|row| is(**row, "variant")).map(|row| handle(*row)).collect();

        let mut parents = Vec::new();
        for &row in &table.rows {
            let is_variant = is(row, "variant");
            if is(row, "media") || (!is_variant && with_variants.contains(handle(row))) {
                parents.push(row);
                continue;
            }
            let product = products.get(handle(row)).copied().filter(|_| is_variant).unwrap_or(row);
            let mut offer = import.offer(product, row);
            offer.category = first_category(&offer.category, ';');
            if !slugs(product).is_empty() {
                offer.category = category_from_slug(&offer.category);
            }
            offer.variant =
                offer.variant.iter().filter(|_| is_variant).map(|choice| without_swatch(choice).into()).collect();
            let priced = if table.text(row, Role::Price).is_empty() { product } else { row };
            import.publish_with(&offer, priced, |price| {
                price.unit = unit::of_size(measure(priced), measure_unit(priced));
                let extra = if priced.number == row.number { Decimal::ZERO } else { number(surcharge(row))? };
                reprice(price, extra, mode(product), number(discount(product))?)
            })?;
        }
        parents.into_iter().for_each(|row| import.pass_over_parent(row));
        Ok(())
    }
}

/// `White` for `#ffffff:White`.
fn without_swatch(choice: &str) -> &str {
    let is_colour = choice.starts_with('#') || choice.to_lowercase().starts_with("rgb");
    choice.split_once(':').filter(|_| is_colour).map_or(choice, |(_, name)| name)
}

fn number(text: &str) -> Result<Decimal, String> {
    let digits = text.trim_start_matches(['\'', '-', '+']);
    let value = if text.is_empty() {
        Some(Decimal::ZERO)
    } else {
        Number::read(digits).and_then(|number| number.value(Some(DecimalMark::Point)))
    };
    let value = value.filter(|value| *value <= MAX_AMOUNT.into()).map(|value| value.round_dp(MAX_DECIMALS));
    let signed = value.map(|value| if text.contains('-') { -value } else { value });
    signed.ok_or_else(|| format!("\"{}\" is not a surcharge or a discount.", excerpt(text)))
}

fn reprice(price: &mut Price, surcharge: Decimal, mode: &str, discount: Decimal) -> Result<(), String> {
    let regular = match price.charge {
        Charge::Exact(amount) => amount + surcharge,
        Charge::Free if !surcharge.is_zero() => surcharge,
        _ => return Ok(()),
    };
    let amount = match mode.to_uppercase().as_str() {
        "PERCENT" => price.currency.round(regular - regular * discount / Decimal::ONE_HUNDRED),
        "AMOUNT" => regular - discount,
        _ => regular,
    };
    if regular <= Decimal::ZERO || regular > MAX_AMOUNT.into() || amount < Decimal::ZERO {
        return Err("Its surcharge or discount leaves no usable price.".into());
    }
    price.charge = Charge::Exact(regular);
    price.sale = (amount < regular && discount > Decimal::ZERO)
        .then(|| Box::new(Sale { amount, starts_at: None, ends_at: None }));
    Ok(())
}
