use platform::{
    Result,
    catalogue::{MAX_ORDER_ITEMS, OrderItem},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{Call, Effect, Tool, ToolId};
use crate::arguments::Amount;

pub struct EstimatePrice;

#[derive(Deserialize, JsonSchema)]
pub struct Arguments {
    #[schemars(length(max = MAX_ORDER_ITEMS))]
    items: Vec<Item>,
}

#[derive(Deserialize, JsonSchema)]
struct Item {
    /// An id from get_services.
    service_id: String,
    /// Needed where get_pricing shows several variants.
    variant: Option<String>,
    /// Needed only where the same variant is priced by several units, such as hour and day.
    unit: Option<String>,
    /// How many of the price's unit: hours, kg, boxes. For a price with a pack_size, how many pieces.
    quantity: Amount,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct Estimate {
    lines: Vec<Line>,
    /// Absent if anything needs a quotation. Do not add up the other lines and present that as the price.
    total_min: Option<String>,
    /// Also absent if any price is only a lower bound.
    total_max: Option<String>,
    /// Of the totals. Each line states its own.
    currency: &'static str,
    /// The ids of services that have no published price.
    needs_quote: Vec<String>,
    /// What to say about the totals, such as whether tax is included.
    notes: Vec<String>,
    /// The supplier's notice on its prices. Pass it on with the estimate.
    notice: String,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
struct Line {
    service_id: String,
    name: String,
    variant: Option<String>,
    /// As charged, so at least the minimum quantity, and whole packs.
    quantity: String,
    unit: Option<String>,
    min: Option<String>,
    max: Option<String>,
    currency: &'static str,
    /// How the line was worked out.
    working: String,
}

impl Tool for EstimatePrice {
    const ID: ToolId = ToolId::EstimatePrice;
    const TITLE: &str = "Estimate an order";
    const DESCRIPTION: &str = "Works out what an order would cost at the published prices, with minimums, quantity \
        breaks and sales applied and the working shown. Use it instead of multiplying yourself. It contacts nobody and \
        never guesses: where a total is absent, say that there is none, and where an item is in needs_quote, say that \
        a quotation is required. Call the result an estimate, and pass on its notes and notice.";
    const EFFECT: Effect = Effect::Calculates;
    type Arguments = Arguments;
    type Output = Estimate;

    async fn call(Call { tenant, .. }: &Call, Arguments { items }: Arguments) -> Result<Estimate> {
        let order = |Item { service_id, variant, unit, quantity }| OrderItem {
            service_id,
            variant,
            unit,
            quantity: quantity.decimal(),
        };
        let (chosen, estimate) = tenant.estimate(&items.into_iter().map(order).collect::<Vec<_>>())?;
        let (mut lines, mut needs_quote) = (Vec::new(), Vec::new());
        for ((service, price), line) in chosen.into_iter().zip(estimate.lines) {
            if line.needs_quote && !needs_quote.contains(&service.id) {
                needs_quote.push(service.id.clone());
            }
            lines.push(Line {
                service_id: service.id.clone(),
                name: service.listing.name.clone(),
                quantity: line.charged_quantity.normalize().to_string(),
                unit: price.unit_of_quantity().map(String::from),
                variant: price.variant,
                min: line.min.map(|amount| line.currency.plain(amount)),
                max: line.max.map(|amount| line.currency.plain(amount)),
                currency: line.currency.code(),
                working: line.working,
            });
        }
        let currency = estimate.currency.unwrap_or(tenant.profile.currency);
        Ok(Estimate {
            lines,
            total_min: estimate.total_min.map(|total| currency.plain(total)),
            total_max: estimate.total_max.map(|total| currency.plain(total)),
            currency: currency.code(),
            needs_quote,
            notes: estimate.notes,
            notice: tenant.profile.notice().into(),
        })
    }
}
