//! Finds the published prices that an agent's order means, and estimates it.

use super::{
    Service,
    estimate::{Estimate, Item, best_pack, estimate},
    price::{Price, unit},
    published::choices,
};
use crate::{
    Error, Result, Time,
    money::{Decimal, MAX_QUANTITY, is_quantity},
    suppliers::Tenant,
};

pub const MAX_ORDER_ITEMS: usize = 50;

pub struct OrderItem {
    pub service_id: String,
    pub variant: Option<String>,
    pub unit: Option<String>,
    /// `None` for a number that no decimal can hold.
    pub quantity: Option<Decimal>,
}

fn is_named(name: &Option<String>, wanted: &str) -> bool {
    name.as_ref().is_some_and(|name| name.to_lowercase() == wanted.trim().to_lowercase())
}

/// Narrows the prices by one of their fields, which the order may leave out only if they all agree on it.
fn narrow<'a>(
    prices: Vec<&'a Price>,
    field: String,
    wanted: Option<&str>,
    of: fn(&Price) -> &Option<String>,
) -> Result<Vec<&'a Price>> {
    let fitting: Vec<_> = match wanted {
        Some(wanted) => prices.iter().copied().filter(|price| is_named(of(price), wanted)).collect(),
        None if prices.iter().all(|price| of(price) == of(prices[0])) => return Ok(prices),
        // The price that has no name cannot be asked for in any other way.
        None => prices.iter().copied().filter(|price| of(price).is_none()).collect(),
    };
    if fitting.is_empty() {
        let mut names: Vec<_> = prices.iter().filter_map(|price| of(price).as_deref()).collect();
        names.dedup();
        let valid = if names.is_empty() {
            "Leave it out.".into()
        } else {
            choices(names.into_iter(), "Call get_pricing for all.")
        };
        return Err(Error::invalid(field, format!("This must name one of the service's prices. {valid}")));
    }
    Ok(fitting)
}

/// Where a variant is sold in packs: the one that is named if it holds enough, or else the cheapest that covers the order.
fn pack_for<'a>(prices: &[&'a Price], unit: Option<&str>, quantity: Decimal, now: Time) -> Option<&'a Price> {
    // A pack of one is stored as a plain price.
    let packs = || prices.iter().copied().filter(|price| price.pack_size.is_some() || price.unit.is_none());
    packs().find_map(|price| price.pack_size)?;
    match unit.filter(|unit| !unit::recognise(unit).is_some_and(|unit| unit::counts_things(&unit))) {
        None => best_pack(packs(), quantity, now),
        Some(unit) => {
            let named = packs().find(|price| is_named(&price.unit, unit))?;
            let holds_enough = quantity <= named.pack_size?.get().into();
            let larger = packs().filter(|price| price.pack_size >= named.pack_size);
            if holds_enough { Some(named) } else { best_pack(larger, quantity, now) }
        }
    }
}

impl Tenant {
    /// With the service and price of each line.
    pub fn estimate(&self, order: &[OrderItem]) -> Result<(Vec<(&Service, Price)>, Estimate)> {
        if !(1..=MAX_ORDER_ITEMS).contains(&order.len()) {
            return Err(Error::invalid("items", format!("Give 1 to {MAX_ORDER_ITEMS} items.")));
        }
        let (mut chosen, mut quantities) = (Vec::new(), Vec::new());
        for (index, item) in order.iter().enumerate() {
            let field = |name| format!("items[{index}].{name}");
            let service = self.catalogue.require(&field("service_id"), &item.service_id)?;
            let prices = service.listing.prices.iter().collect();
            let prices = narrow(prices, field("variant"), item.variant.as_deref(), |price| &price.variant)?;
            let out_of_range =
                || Error::invalid(field("quantity"), format!("Give a number above 0, up to {MAX_QUANTITY}."));
            let quantity = item.quantity.filter(|quantity| is_quantity(*quantity)).ok_or_else(out_of_range)?;
            let price = match pack_for(&prices, item.unit.as_deref(), quantity, self.as_of) {
                Some(pack) => pack,
                None => narrow(prices, field("unit"), item.unit.as_deref(), |price| &price.unit)?[0],
            };
            quantities.push(quantity);
            chosen.push((service, self.profile.as_published(price)));
        }
        let items: Vec<_> =
            chosen.iter().zip(quantities).map(|((_, price), quantity)| Item { price, quantity }).collect();
        let estimate = estimate(&items, self.as_of);
        Ok((chosen, estimate))
    }
}
