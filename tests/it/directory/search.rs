use chrono::TimeDelta;
use futures_util::future::join_all;
use serde_json::json;

use crate::world::{Setup, World, each, eventually};

async fn town() -> World {
    let world = World::new().await;
    let service = |name: &str, price: &str| json!([{ "name": name, "price": price }]);
    for (slug, location, price) in
        [("leeds", "Leeds, UK", "£85"), ("bristol", "Bristol, UK", "£60"), ("lyon", "Lyon, France", "POA")]
    {
        world.supplier_with(slug, json!({ "location": location, "services": service("Boiler service", price) })).await;
    }
    let baker = json!({ "name": "Crumb & Crust", "description": "Bread and cakes.", "services": service("Wedding cake", "from £300") });
    world.supplier_with("baker", baker).await;
    world
}

#[tokio::test]
async fn one_service_in_a_big_catalogue_is_shown_with_its_price() {
    let world = town().await;
    let mut services: Vec<_> = (0..600).map(|n| json!({ "name": format!("Hex bolt {n}"), "price": "£1" })).collect();
    services[417] = json!({ "name": "Piano tuning", "price": "£45 per hour" });
    let own = world.supplier_with("parts", json!({ "services": services })).await;
    assert_eq!(world.found("piano tunning", json!({})).await, json!(["parts"]));
    let found = &world.directory().call("search_suppliers", json!({ "query": "piano tuning" })).await["suppliers"][0];
    assert_eq!((&found["mcp_url"], &found["domain_verified"]), (&json!(own.url), &json!(false)));
    let expected = json!([{
        "service_id": own.service_id("Piano tuning").await, "name": "Piano tuning", "kind": "rate", "amount": "45.00",
        "currency": "GBP", "unit": "hour", "price": "£45.00 per hour",
    }]);
    assert_eq!(found["matched_services"], expected);
    assert_eq!(world.found("crumb and crust", json!({})).await, json!(["baker"]));
}

#[tokio::test]
async fn when_nobody_fits_it_says_so() {
    let world = town().await;
    world.indexed().await;
    let found = world.directory().call("search_suppliers", json!({ "query": "helicopter charter" })).await;
    assert!(found["suppliers"] == json!([]) && found["note"].as_str().unwrap().contains("No listed supplier fits"));
    world.browser().get("/?q=helicopter+charter").await.is(200).shows("Nobody fits");
}

#[tokio::test]
async fn place_and_price_narrow_a_search() {
    let world = town().await;
    assert_eq!(world.found("boiler", json!({ "location": "France" })).await, json!(["lyon"]));
    assert_eq!(world.found("boiler", json!({ "location": "remote" })).await, json!([]));
    world.owner("bristol").await.post("/admin/directory", &[("listed", "on"), ("remote", "on")]).await.is(303);
    assert_eq!(world.found("boiler", json!({ "location": "works remotely" })).await, json!(["bristol"]));
    assert_eq!(world.found("boiler service near Bradford", json!({})).await, json!(["leeds"]));
    assert_eq!(world.found("wedding cake in Chester", json!({})).await, json!(["baker"]));
    let near = world.directory().call("search_suppliers", json!({ "query": "boiler", "location": "bradford" })).await;
    assert_eq!(each(&near["suppliers"], "slug"), json!(["leeds"]));
    assert!(near["location_understood"].as_str().unwrap().contains("Bradford"));

    assert_eq!(world.found("boiler", json!({ "max_price": "60", "currency": "gbp" })).await, json!(["bristol"]));
    assert_eq!(world.found("boiler", json!({ "max_price": 900, "currency": "EUR" })).await, json!([]));
    let error = world.directory().error("search_suppliers", json!({ "query": "boiler", "max_price": 60 })).await;
    assert!(error.contains("needs a currency"), "{error}");
    let page = world.browser().get("/?q=boiler&max_price=70&currency=GBP&location=UK").await;
    page.is(200).shows("/s/bristol").shows("£60.00").shows("United Kingdom").lacks("/s/leeds");
    world.browser().get("/?q=boiler&max_price=cheap&currency=GBP").await.is(422).shows("Give a number");
}

#[tokio::test]
async fn a_sale_counts_only_while_it_runs() {
    let world = World::new().await;
    let services = json!([{ "name": "Boiler service", "price": "£85, sale £50 from 2031-03-10 until 2031-03-20" }]);
    world.supplier_with("acme", json!({ "services": services })).await;
    let cheap = async || world.found("boiler", json!({ "max_price": 60, "currency": "GBP" })).await;
    assert_eq!(cheap().await, json!([]));
    world.clock.advance(TimeDelta::days(10));
    eventually("the sale is found", async || cheap().await == json!(["acme"])).await;
    world.clock.advance(TimeDelta::days(10));
    assert_eq!(cheap().await, json!([]));
}

#[tokio::test]
async fn edits_reach_the_search_of_every_node() {
    let world = town().await;
    let (other, owner) = (world.second_node().await, world.owner("baker").await);
    assert_eq!(other.found("gutter", json!({})).await, json!([]));
    owner.import("Name,Price\nGutter clearing,40").await;
    for node in [&world, &other] {
        eventually("the edit is found", async || node.found("gutter", json!({})).await == json!(["baker"])).await;
    }
    owner.post("/admin/directory", &[]).await.is(303);
    for node in [&world, &other] {
        assert_eq!(node.found("gutter", json!({})).await, json!([]));
        assert_eq!(node.json_at("/ready").await["search"]["indexed"], 3);
    }
}

#[tokio::test]
async fn pages_skip_and_repeat_nobody_however_long_the_results() {
    let world = World::new().await;
    for n in 0..30 {
        let service = |n| json!({ "name": format!("Boiler service {n} {}", "é".repeat(200)), "price": "£85" });
        world.supplier_with(&format!("s{n}"), json!({ "services": [service(1), service(2), service(3)] })).await;
    }
    world.indexed().await;
    for limit in [7, 50] {
        let all = world
            .directory()
            .pages("search_suppliers", "suppliers", json!({ "query": "boiler", "limit": limit }))
            .await;
        let slugs: std::collections::HashSet<_> = all.iter().map(|found| found["slug"].as_str()).collect();
        assert_eq!((all.len(), slugs.len()), (30, 30));
    }
    world.browser().get("/?q=boiler&skip=10").await.shows("skip=0").shows("skip=20");
}

#[tokio::test]
async fn a_suppliers_text_stays_text_on_the_home_page() {
    let world = World::new().await;
    let services = json!([{ "name": "<b>Boiler</b>", "price": "£1" }]);
    let fields = json!({ "name": "<script>x</script>", "description": "<b>", "location": "<b>", "services": services });
    world.supplier_with("acme", fields).await;
    world.indexed().await;
    world.browser().get("/?q=boiler+%22%3E%3Cb%3E&location=").await.shows("/s/acme").lacks("<b>").lacks("<script>x");
    world.browser().get("/?q=boiler&location=%3Cb%3E").await.is(200).lacks("<b>");
}

#[tokio::test]
async fn a_flood_of_searches_is_refused_while_everything_else_is_served() {
    let world = World::with(Setup { address_limit: 1, behind_proxy: true, ..Default::default() }).await;
    world.supplier("acme").await;
    world.indexed().await;
    let (flooder, other) = (world.directory().from("198.51.100.1"), world.directory().from("198.51.100.2"));
    let search = || json!({ "query": "boiler service and labour for a bathroom refit", "location": "Leeds or remote" });
    let (flood, read, found) = tokio::join!(
        join_all((0..200).map(|_| flooder.try_call("search_suppliers", search()))),
        flooder.try_call("get_services", json!({ "supplier": "acme" })),
        other.try_call("search_suppliers", search()),
    );
    assert!(flood.iter().any(Result::is_ok) && read.is_ok() && found.is_ok());
    assert!(flood.iter().any(|answer| answer.as_ref().is_err_and(|text| text.contains("Retry in 1 second"))));
    flooder.call("search_suppliers", search()).await;
}
