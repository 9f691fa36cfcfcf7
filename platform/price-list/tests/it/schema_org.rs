use serde_json::{Value, json};

use crate::reader::{lines, question, read};

fn of(document: Value) -> Vec<String> {
    lines(&read("GBP", document.to_string()))
}

fn product(offers: Value) -> Vec<String> {
    of(json!({"@type": "Product", "name": "P", "offers": offers, "isRelatedTo": {"@type": "Product", "name": "Other"}}))
}

#[test]
fn kinds_of_offer() {
    assert_eq!(product(json!({"@type": "Offer", "price": 1.125})), ["P: £1.125"]);
    assert_eq!(product(json!({"@type": "AggregateOffer", "lowPrice": "5", "highPrice": "9"})), ["P: £5.00 to £9.00"]);
    assert_eq!(product(json!({"priceSpecification": {"minPrice": 5}})), ["P: From £5.00"]);
    assert_eq!(product(json!([{"name": "S", "price": 1}, {"name": "L", "price": 2}])), ["P: [S] £1.00 | [L] £2.00"]);
    let hourly = json!({"price": 45, "unitCode": "HUR", "valueAddedTaxIncluded": false});
    assert_eq!(product(json!({"price": 45, "priceSpecification": hourly})), ["P: £45.00 per hour, excluding tax"]);
}

#[test]
fn only_prices_that_a_buyer_pays() {
    let struck = json!({"price": 15, "priceType": "https://schema.org/StrikethroughPrice"});
    assert_eq!(
        product(json!({"price": 10, "priceValidUntil": "2026-06-30", "priceSpecification": struck})),
        ["P: £15.00, sale £10.00 until 30 June 2026"]
    );
    let members = json!({"price": 7, "validForMemberTier": {"@id": "gold"}});
    let comparison = json!({"price": 2, "referenceQuantity": {"value": 100, "unitCode": "MLT"}});
    assert_eq!(product(json!({"price": 10, "priceSpecification": [members, comparison]})), ["P: £10.00"]);
    let tiers = json!([{"price": 5}, {"price": 4, "eligibleQuantity": {"minValue": 10}}]);
    assert_eq!(product(json!({"priceSpecification": tiers})), ["P: £5.00, 10 or more: £4.00"]);
}

#[test]
fn variants_menus_and_references() {
    let variant = |size, price| json!({"@type": "Product", "name": "Coat", "size": size, "offers": {"price": price}});
    assert_eq!(
        of(json!({"@type": "ProductGroup", "name": "Coat", "hasVariant": [variant("S", 1), variant("L", 2)]})),
        ["Coat: [S] £1.00 | [L] £2.00"]
    );
    let section = json!({"@type": "MenuSection", "name": "Soups", "hasMenuItem": {"@type": "MenuItem", "name": "Leek", "offers": {"price": "6"}}});
    assert_eq!(
        of(json!({"@type": "Restaurant", "name": "R", "hasMenu": {"@type": "Menu", "hasMenuSection": section}})),
        ["Soups / Leek: £6.00"]
    );
    let graph = json!([{"@type": "Service", "@id": "#a", "name": "Audit"}, {"@type": "Offer", "price": 9, "itemOffered": {"@id": "#a"}}]);
    assert_eq!(of(json!({"@graph": graph})), ["Audit: £9.00"]);
}

#[test]
fn a_saved_page_in_another_currency() {
    let page = r#"<html><script type="application/ld+json">{"@type":"Product","name":"P","offers":{"price":3,"priceCurrency":"USD"}}</script>"#;
    assert_eq!(lines(&read("USD", page)), ["P: US$3.00"]);
    assert_eq!(question("GBP", page).key, "currency");
}
