use platform::{
    Result,
    catalogue::{
        Service,
        price::{self, Charge, Kind, Tax},
    },
    suppliers::Tenant,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{Call, Effect, Tool, ToolId, rfc3339};
use crate::page::{self, Cursor};

pub struct GetPricing;

#[derive(Deserialize, JsonSchema)]
pub struct Arguments {
    /// Only this service's prices. An id from get_services.
    service_id: Option<String>,
    /// The next_cursor of the previous page.
    cursor: Option<String>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct Pricing {
    prices: Vec<Price>,
    /// The supplier's notice on its prices. Pass it on with any price.
    notice: String,
    /// Present when there are more. Pass it as cursor.
    next_cursor: Option<String>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct Price {
    service_id: String,
    /// The service's name.
    name: String,
    variant: Option<String>,
    /// A rate is per unit, from is a lower bound, a range runs to max_amount, and quote has no amount.
    kind: Kind,
    /// What a buyer pays today, as a decimal in major units.
    amount: Option<String>,
    max_amount: Option<String>,
    currency: &'static str,
    /// What one amount buys, such as hour, kg or box of 50.
    unit: Option<String>,
    /// How many pieces one amount buys. For such a price, quantities in estimate_price count pieces.
    pack_size: Option<String>,
    /// The price in the supplier's own words, where that says more than the amount. Always pass it on.
    terms: Option<String>,
    /// Whether amounts include tax. Absent if the supplier has not said.
    tax: Option<Tax>,
    /// The fewest units that are charged.
    min_quantity: Option<String>,
    /// The least that an order of this costs.
    min_charge: Option<String>,
    /// From each min_quantity upwards, every unit costs that amount.
    quantity_breaks: Option<Vec<QuantityBreak>>,
    /// When amount is a sale price with a known end.
    sale_ends_at: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct QuantityBreak {
    min_quantity: String,
    amount: String,
}

impl Price {
    pub fn new(tenant: &Tenant, service: &Service, price: &price::Price) -> Self {
        let (now, currency) = (tenant.as_of, price.currency);
        let (amount, max_amount) = match price.charge_at(now) {
            Charge::Exact(amount) | Charge::From(amount) => (Some(amount), None),
            Charge::Range(low, high) => (Some(low), Some(high)),
            Charge::Quote | Charge::Free => (None, None),
        };
        // A running sale that is lower stands in for a break.
        let breaks =
            price.breaks.iter().filter(|step| price.sale_at(now).is_none_or(|sale| step.amount < sale.amount)).map(
                |step| QuantityBreak {
                    min_quantity: step.min_quantity.normalize().to_string(),
                    amount: currency.plain(step.amount),
                },
            );
        Self {
            service_id: service.id.clone(),
            name: service.listing.name.clone(),
            variant: price.variant.clone(),
            kind: price.kind_at(now),
            amount: amount.map(|amount| currency.plain(amount)),
            max_amount: max_amount.map(|amount| currency.plain(amount)),
            currency: currency.code(),
            unit: price.unit.clone(),
            pack_size: price.pack_size.map(|pieces| pieces.to_string()),
            terms: price.terms.as_deref().map(String::from),
            tax: tenant.profile.tax_of(price),
            min_quantity: price.min_quantity.map(|quantity| quantity.normalize().to_string()),
            min_charge: price.min_charge.map(|amount| currency.plain(amount)),
            quantity_breaks: Some(breaks.collect::<Vec<_>>()).filter(|breaks| !breaks.is_empty()),
            sale_ends_at: price.sale_at(now).and_then(|sale| sale.ends_at).map(rfc3339),
        }
    }
}

impl Tool for GetPricing {
    const ID: ToolId = ToolId::GetPricing;
    const TITLE: &str = "Read prices";
    const DESCRIPTION: &str = "The supplier's published prices, for one service or all. Never state, estimate or \
        convert a price that is not in this data. Give each amount with its currency, unit, terms, minimums and the notice. \
        Say \"from\" for kind from, and give both ends of a range. Where kind is quote, say that a quotation is \
        required, and offer to ask for one with create_enquiry.";
    const EFFECT: Effect = Effect::ReadsCatalogue;
    type Arguments = Arguments;
    type Output = Pricing;

    async fn call(Call { tenant, .. }: &Call, Arguments { service_id, cursor }: Arguments) -> Result<Pricing> {
        let catalogue = &tenant.catalogue;
        let only = service_id.map(|id| catalogue.require("service_id", &id)).transpose()?;
        let total = only.map_or(catalogue.price_count(), |service| service.listing.prices.len());
        let cursor = Cursor::read(cursor.as_deref(), tenant, total)?;
        let notice = tenant.profile.notice().to_owned();
        let prices = match only {
            Some(service) => page::fill(
                service.listing.prices[cursor.skip..].iter().map(|p| Price::new(tenant, service, p)),
                &notice,
            ),
            None => page::fill(
                catalogue.prices_from(cursor.skip).map(|(service, p)| Price::new(tenant, service, p)),
                &notice,
            ),
        };
        Ok(Pricing { next_cursor: cursor.after(prices.len()), prices, notice })
    }
}
