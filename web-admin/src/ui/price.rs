use dioxus::prelude::*;
use platform::{catalogue::price::Price, suppliers::Tenant};

/// The first `most` of a service's prices, as a buyer pays them today.
pub fn price_lines(tenant: &Tenant, prices: &[Price], most: usize) -> Element {
    let conditions = |price: &Price| tenant.profile.as_published(price).conditions(tenant.as_of);
    rsx! {
        ul { class: "prices",
            for price in prices.iter().take(most) {
                li {
                    if let Some(variant) = &price.variant {
                        span { class: "variant", "{variant} " }
                    }
                    strong { "{price.headline(tenant.as_of)}" }
                    for condition in conditions(price) {
                        small { " {condition}" }
                    }
                }
            }
            if prices.len() > most {
                li { small { "and {prices.len() - most} more" } }
            }
        }
    }
}
