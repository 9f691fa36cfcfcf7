//! The page's facts again as schema.org data, for crawlers.

use dioxus::prelude::*;
use platform::{
    catalogue::{
        Service,
        price::{Charge, Price, Tax},
    },
    suppliers::Tenant,
};
use serde_json::{Value, json};

fn offer(tenant: &Tenant, service: &Service, price: &Price) -> Value {
    let (listing, currency) = (&service.listing, price.currency);
    let (exact, least, most) = match price.charge_at(tenant.as_of) {
        Charge::Exact(amount) => (Some(amount), None, None),
        Charge::Free => (Some(0.into()), None, None),
        Charge::From(amount) => (None, Some(amount), None),
        Charge::Range(low, high) => (None, Some(low), Some(high)),
        Charge::Quote => (None, None, None),
    };
    let [exact, least, most] = [exact, least, most].map(|amount| amount.map(|amount| currency.plain(amount)));
    let specification = (price.charge != Charge::Quote).then(|| {
        json!({
            "@type": "UnitPriceSpecification",
            "priceCurrency": currency.code(),
            "price": exact,
            "minPrice": least,
            "maxPrice": most,
            "unitText": price.unit,
            "valueAddedTaxIncluded": tenant.profile.tax_of(price).map(|tax| tax == Tax::Included),
            "validThrough": price.sale_at(tenant.as_of).and_then(|sale| sale.ends_at),
        })
    });
    json!({
        "@type": "Offer",
        "name": price.variant,
        "description": price.terms,
        "itemOffered": { "@type": "Service", "name": listing.name, "description": listing.description, "category": listing.category },
        "priceSpecification": specification,
    })
}

fn drop_nulls(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(drop_nulls);
        }
        _ => {}
    }
}

pub fn script(tenant: &Tenant, services: &[&Service], page_url: &str) -> Element {
    let profile = &tenant.profile;
    let offers = services.iter().flat_map(|s| s.listing.prices.iter().take(20).map(|price| offer(tenant, s, price)));
    let mut business = json!({
        "@context": "https://schema.org",
        "@type": "LocalBusiness",
        "name": profile.name,
        "description": profile.description,
        "url": page_url,
        "sameAs": profile.website,
        "areaServed": profile.location,
        "email": profile.email,
        "telephone": profile.phone,
        "hasOfferCatalog": { "@type": "OfferCatalog", "name": "Services", "itemListElement": offers.collect::<Vec<_>>() },
    });
    drop_nulls(&mut business);
    // With no "<" left, no text in it can end the element.
    let json = business.to_string().replace('<', r"\u003c");
    rsx! { script { r#type: "application/ld+json", dangerous_inner_html: json } }
}
