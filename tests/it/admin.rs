//! Editing what is published. The very next call shows the edit, though earlier answers were remembered.

use serde_json::json;

use crate::world::{World, each};

#[tokio::test]
async fn the_next_call_shows_a_new_profile() {
    let world = World::new().await;
    let (agent, owner) = (world.supplier("acme").await, world.owner("acme").await);
    for tool in ["get_provider_info", "get_capabilities", "get_pricing"].repeat(3) {
        agent.call(tool, json!({})).await;
    }
    let form = [
        ("name", "Acme Heating"),
        ("location", "Leeds"),
        ("website", "acme.example"),
        ("engagement_models", "hourly, fixed price,"),
        ("capability", "Heat pumps"),
        ("capability_description", "Air source"),
        ("capability", ""),
        ("capability_description", ""),
        ("pricing_notice", "Parts are extra."),
        ("tax", "excluded"),
    ];
    owner.post("/admin/profile", &form).await.redirects_to("/admin/profile");
    let info = agent.call("get_provider_info", json!({})).await;
    assert_eq!((&info["name"], &info["contact"]["website"]), (&json!("Acme Heating"), &json!("https://acme.example/")));
    assert_eq!(info["engagement_models"], json!(["hourly", "fixed price"]));
    let capabilities = agent.call("get_capabilities", json!({})).await;
    assert_eq!(capabilities["capabilities"], json!([{ "name": "Heat pumps", "description": "Air source" }]));
    let pricing = agent.call("get_pricing", json!({})).await;
    assert_eq!(
        (&pricing["notice"], each(&pricing["prices"], "tax")),
        (&json!("Parts are extra."), json!(["excluded", "excluded", null]))
    );
}

#[tokio::test]
async fn a_service_is_added_changed_and_deleted_under_one_id() {
    let world = World::new().await;
    let (agent, owner) = (world.supplier_with("acme", json!({})).await, world.owner("acme").await);
    let amounts = async || each(&agent.call("get_pricing", json!({})).await["prices"], "amount");
    assert_eq!(amounts().await, json!([]));

    let form = [
        ("name", "Enclosure"),
        ("price", "18.50"),
        ("variant", "Small"),
        ("price", "£42"),
        ("variant", "Large"),
        ("price", ""),
    ];
    for _double_click in 0..2 {
        owner.post("/admin/services/new", &form).await.redirects_to("/admin/services");
    }
    assert_eq!(amounts().await, json!(["18.50", "42.00"]));

    let id = agent.service_id("Enclosure").await;
    let path = format!("/admin/services/{id}");
    owner.get(&path).await.shows("Read as <strong>£18.50");
    owner.post(&path, &[("name", "Case"), ("price", "from 20")]).await.is(303);
    assert_eq!((amounts().await, agent.service_id("Case").await), (json!(["20.00"]), id));
    owner.post(&format!("{path}/delete"), &[]).await.is(303);
    assert_eq!(amounts().await, json!([]));
}

#[tokio::test]
async fn a_price_that_cannot_be_read_is_never_published() {
    let world = World::new().await;
    let (agent, owner) = (world.supplier_with("acme", json!({})).await, world.owner("acme").await);
    for price in ["about a tenner", "€45"] {
        let form = [("name", "Labour"), ("description", "Typed with care"), ("price", price)];
        owner.post("/admin/services/new", &form).await.is(422).shows(">Typed with care</textarea>").shows(price);
    }
    owner
        .post("/admin/services/new", &[("name", "Labour"), ("price", "40"), ("price", "50")])
        .await
        .is(422)
        .shows("Name each variant");
    assert_eq!(agent.call("get_services", json!({})).await["total"], 0);
}

#[tokio::test]
async fn changing_the_currency_relabels_nothing() {
    let world = World::new().await;
    let agent =
        world.supplier_with("acme", json!({ "currency": "USD", "services": [{ "name": "Old", "price": "10" }] })).await;
    let owner = world.owner("acme").await;
    owner.post("/admin/profile", &[("name", "Acme"), ("currency", "CAD")]).await.is(303);
    owner.post("/admin/services/new", &[("name", "New"), ("price", "$10")]).await.is(303);
    let path = format!("/admin/services/{}", agent.service_id("Old").await);
    let form = owner.get(&path).await;
    owner.post(&path, &[("name", "Renamed"), ("price", form.hidden("price"))]).await.is(303);
    assert_eq!(each(&agent.call("get_pricing", json!({})).await["prices"], "currency"), json!(["USD", "CAD"]));
}

#[tokio::test]
async fn a_suppliers_text_stays_text_on_every_page() {
    let world = World::new().await;
    let (agent, owner) = (world.supplier("acme").await, world.owner("acme").await);
    let text = "</textarea></title></script>\"><img src=x>";
    let profile = ["name", "description", "location", "capability", "pricing_notice"].map(|field| (field, text));
    owner.post("/admin/profile", &profile).await.is(303);
    let service = [
        ("name", text),
        ("description", text),
        ("category", text),
        ("price", "5"),
        ("variant", text),
        ("question", text),
    ];
    owner.post("/admin/services/new", &service).await.is(303);
    let editor = format!("/admin/services/{}", agent.service_id(text).await);
    for path in ["/s/acme", "/admin", "/admin/profile", "/admin/services", "/admin/connect", &editor] {
        owner.get(path).await.is(200).shows("img src=x").lacks("<img src=x");
    }
    for link in ["javascript:alert(1)", "javascript://example.com/%0aalert(1)", "data:text/html,x"] {
        owner.post("/admin/profile", &[("name", "Acme"), ("website", link)]).await.is(422).shows("Give a web address");
    }
}
