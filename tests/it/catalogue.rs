//! Reading a supplier's catalogue.

use serde_json::{Value, json};

use crate::world::{World, each};

#[tokio::test]
async fn an_agent_reads_who_the_supplier_is_and_what_it_charges() {
    let world = World::new().await;
    let agent = world.supplier("acme").await;
    let info = agent.call("get_provider_info", json!({})).await;
    assert_eq!((&info["name"], &info["accepts_enquiries"]), (&json!("acme Ltd"), &json!(true)));
    assert!(!info.to_string().contains("acme@example.com"), "the login is private");
    assert_eq!(
        agent.call("get_capabilities", json!({})).await,
        json!({ "capabilities": [{ "name": "Gas" }, { "name": "Oil" }] })
    );

    let ids = each(&agent.call("get_services", json!({})).await["services"], "service_id");
    let pricing = agent.call("get_pricing", json!({})).await;
    assert_eq!(
        pricing["prices"],
        json!([
            { "service_id": ids[0], "name": "Boiler service", "kind": "fixed", "amount": "85.00", "currency": "GBP" },
            { "service_id": ids[1], "name": "Labour", "kind": "rate", "amount": "45.00", "currency": "GBP", "unit": "hour" },
            { "service_id": ids[2], "name": "Bathroom refit", "kind": "quote", "currency": "GBP" },
        ])
    );
    assert!(pricing["notice"].as_str().unwrap().contains("published prices"));
    assert_eq!(
        agent.call("get_pricing", json!({ "service_id": ids[1] })).await["prices"],
        json!([pricing["prices"][1]])
    );
}

#[tokio::test]
async fn amounts_have_their_currencys_decimals_in_results_and_pages() {
    let world = World::new().await;
    for (currency, typed, amount, shown) in [
        ("JPY", json!("1500"), "1500", "JPY 1,500"),
        ("EUR", json!("15"), "15.00", "€15.00"),
        ("KWD", json!("1.500"), "1.500", "KWD 1.500"),
        ("DKK", json!(1.125), "1.125", "DKK 1.125"),
    ] {
        let slug = currency.to_lowercase();
        let agent = world
            .supplier_with(&slug, json!({ "currency": currency, "services": [{ "name": "Tea", "price": typed }] }))
            .await;
        let price = &agent.call("get_pricing", json!({})).await["prices"][0];
        assert_eq!((&price["amount"], &price["currency"]), (&json!(amount), &json!(currency)));
        world.browser().get(&format!("/s/{slug}")).await.shows(shown);
    }
}

#[tokio::test]
async fn search_takes_words_as_people_write_them() {
    let world = World::new().await;
    let services = json!([
            { "name": "Radiator swap", "description": "Keeps the boiler as it is.", "category": "Heating" },
            { "name": "Boiler service", "category": "Heating" },
            { "name": "Bergkäse, würzig", "category": "Käse" },
            { "name": "Battery pack AB-1200" },
    { "name": "Apfelsaft" },
        ]);
    let agent = world.supplier_with("acme", json!({ "services": services })).await;
    for (arguments, names) in [
        (json!({ "query": "BOILERS" }), json!(["Boiler service", "Radiator swap"])),
        (json!({ "query": "servicing my boiler" }), json!(["Boiler service"])),
        (json!({ "query": "rad" }), json!(["Radiator swap"])),
        (json!({ "query": "wurzig" }), json!(["Bergkäse, würzig"])),
        (json!({ "query": "batteries ab1200" }), json!(["Battery pack AB-1200"])),
        (json!({ "query": "leaking radiator" }), json!(["Radiator swap"])),
        (json!({ "category": "heating", "query": "swap" }), json!(["Radiator swap"])),
        (json!({ "category": "KÄSE" }), json!(["Bergkäse, würzig"])),
        (json!({ "query": "Saft" }), json!(["Apfelsaft"])),
        (json!({ "query": "helicopter" }), json!([])),
    ] {
        let found = agent.call("get_services", arguments.clone()).await;
        assert_eq!(each(&found["services"], "name"), names, "{arguments}");
        assert_eq!(found["total"], names.as_array().unwrap().len());
    }
}

#[tokio::test]
async fn long_lists_come_in_pages_with_nothing_missing_or_repeated() {
    let world = World::new().await;
    let names: Vec<_> = (0..300).map(|number| format!("Part {number}")).collect();
    let services: Vec<_> =
        names.iter().map(|name| json!({ "name": name, "description": "Steel. ".repeat(70), "price": "2" })).collect();
    let capabilities: Vec<_> = names[..200].iter().map(|name| format!("{name}{}", " well".repeat(50))).collect();
    let agent = world.supplier_with("acme", json!({ "services": services, "capabilities": capabilities })).await;

    let first = agent.call("get_services", json!({})).await;
    assert!(first["services"].as_array().unwrap().len() >= 20 && first["total"] == 300);
    for (tool, list, arguments, expected) in [
        ("get_services", "services", json!({}), &names),
        ("get_services", "services", json!({ "query": "steel" }), &names),
        ("get_pricing", "prices", json!({}), &names),
        ("get_capabilities", "capabilities", json!({}), &capabilities),
    ] {
        assert_eq!(each(&Value::from(agent.pages(tool, list, arguments).await), "name"), json!(expected));
    }

    let delete = format!("/admin/services/{}/delete", first["services"][0]["service_id"].as_str().unwrap());
    world.owner("acme").await.post(&delete, &[]).await.is(303);
    assert!(agent.error("get_services", json!({ "cursor": first["next_cursor"] })).await.contains("has changed"));
}
