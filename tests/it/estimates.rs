//! `estimate_price`, sales by the clock, and intake questions.

use chrono::TimeDelta;
use serde_json::{Value, json};

use crate::world::{Agent, World, each, merged};

const LIST: &str = "name,variant,price\n\
    Labour,,\"£40 per hour, minimum 2 hours\"\nCopies,,£0.045 per page\nCase,Small,18.50\nCase,Large,42\n\
    Layout,,from 900\nAssembly,,120-300 per board\nJig,,quote\nHire,,£10 per hour\nHire,,£60 per day\n";

async fn estimate(agent: &Agent, items: &[(&str, Value)]) -> Result<Value, String> {
    let mut order = Vec::new();
    for (name, more) in items {
        order.push(merged(json!({ "service_id": agent.service_id(name).await, "quantity": 1 }), more.clone()));
    }
    agent.try_call("estimate_price", json!({ "items": order })).await
}

#[tokio::test]
async fn totals_are_exact_and_absent_where_they_would_mislead() {
    let world = World::new().await;
    let (agent, owner) = (world.supplier("acme").await, world.owner("acme").await);
    owner.import(LIST).await;
    owner
        .post("/admin/profile", &[("name", "Acme"), ("pricing_notice", "Parking is extra."), ("tax", "excluded")])
        .await
        .is(303);
    let totals = async |items: &[(&str, Value)]| {
        let result = estimate(&agent, items).await.unwrap();
        assert_eq!((&result["notice"], &result["currency"]), (&json!("Parking is extra."), &json!("GBP")));
        json!([result["total_min"], result["total_max"], result["needs_quote"].as_array().unwrap().len()])
    };
    let order = [
        ("Labour", json!({ "quantity": 0.5 })),
        ("Copies", json!({ "quantity": "101" })),
        ("Case", json!({ "variant": "large" })),
    ];
    assert_eq!(totals(&order).await, json!(["126.55", "126.55", 0]));
    assert_eq!(totals(&[("Assembly", json!({ "quantity": 2 }))]).await, json!(["240.00", "600.00", 0]));
    assert_eq!(totals(&[("Layout", json!({})), ("Hire", json!({ "unit": "day" }))]).await, json!(["960.00", null, 0]));
    assert_eq!(totals(&[("Layout", json!({})), ("Jig", json!({}))]).await, json!([null, null, 1]));

    let shown = estimate(&agent, &order).await.unwrap();
    assert_eq!(each(&shown["lines"], "quantity"), json!(["2", "101", "1"]));
    assert!(shown["lines"][0]["working"].as_str().unwrap().contains("2 hours at £40.00"));
    assert!(shown["notes"].to_string().contains("Tax is not included"));
}

#[tokio::test]
async fn it_asks_rather_than_guesses() {
    let world = World::new().await;
    let agent = world.supplier("acme").await;
    world.owner("acme").await.import(LIST).await;
    for (item, expected) in [
        (("Case", json!({})), ["items[0].variant", "Small, Large"]),
        (("Case", json!({ "variant": "Huge" })), ["items[0].variant", "Small, Large"]),
        (("Hire", json!({})), ["items[0].unit", "hour, day"]),
        (("Labour", json!({ "unit": "day" })), ["items[0].unit", "hour"]),
        (("Labour", json!({ "quantity": 0 })), ["items[0].quantity", "above 0"]),
        (("Labour", json!({ "quantity": -1 })), ["items[0].quantity", "above 0"]),
        (("Labour", json!({ "quantity": 1e40 })), ["items[0].quantity", "up to"]),
        (("Labour", json!({ "quantity": "1,500" })), ["items[0].quantity", "a number"]),
    ] {
        let error = estimate(&agent, &[item]).await.unwrap_err();
        assert!(expected.iter().all(|part| error.contains(part)), "{error}");
    }
    assert!(agent.error("estimate_price", json!({ "items": [] })).await.contains("1 to 50"));
}

#[tokio::test]
async fn a_dated_sale_starts_and_ends_by_the_clock_in_remembered_answers_too() {
    let world = World::new().await;
    let agent = world.supplier("acme").await;
    let feed = "id\ttitle\tprice\tsale_price\tsale_price_effective_date\tavailability\n\
                k1\tStone\t42.00 GBP\t35.00 GBP\t2031-03-05T00:00Z/2031-03-06T00:00Z\tin_stock\n";
    world.owner("acme").await.import(feed).await;
    for amount in ["42.00", "35.00", "42.00"] {
        for _ in 0..3 {
            assert_eq!(agent.call("get_pricing", json!({})).await["prices"][0]["amount"], amount);
        }
        assert_eq!(estimate(&agent, &[("Stone", json!({}))]).await.unwrap()["total_min"], amount);
        world.browser().get("/s/acme").await.shows(&format!("<strong>£{amount}"));
        world.clock.advance(TimeDelta::days(1));
    }
}

#[tokio::test]
async fn questions_are_shown_checked_and_tabled() {
    let world = World::new().await;
    let (agent, owner) = (world.supplier("acme").await, world.owner("acme").await);
    let mut form = vec![("name", "New boiler")];
    for (question, kind, need, choices) in [
        ("Which fuel?", "choice", "required", "Gas, Oil"),
        ("How many radiators?", "number", "required", ""),
        ("Start date", "date", "optional", ""),
    ] {
        form.extend([("question", question), ("question_kind", kind), ("question_need", need), ("choices", choices)]);
    }
    owner.post("/admin/services/new", &form).await.is(303);
    let service = agent.call("get_services", json!({ "query": "new boiler" })).await["services"][0].take();
    assert_eq!(each(&service["questions"], "question_id"), json!(["which_fuel", "how_many_radiators", "start_date"]));
    assert_eq!(service["questions"][0]["choices"], json!(["Gas", "Oil"]));

    let with =
        async |answers| agent.try_enquire(json!({ "service_id": service["service_id"], "answers": answers })).await;
    let missing = with(json!([])).await.err().unwrap();
    assert!(
        missing.contains("Which fuel?") && missing.contains("how_many_radiators") && !missing.contains("start_date"),
        "{missing}"
    );
    let wrong = with(json!({ "which_fuel": "Coal", "how_many_radiators": "lots", "start_date": "03/04/2031" }))
        .await
        .err()
        .unwrap();
    assert!(wrong.contains("Gas; Oil") && wrong.contains("a number") && wrong.contains("YYYY-MM-DD"), "{wrong}");

    let answers = json!([
        { "question_id": "which_fuel", "answer": "OIL" },
        { "question_id": "How many radiators?", "answer": 9 },
        { "question_id": "start_date", "answer": "3 April 2031" },
    ]);
    let page = owner.get(&with(answers).await.unwrap().page()).await;
    page.shows("<td>Which fuel?</td>").shows(">Oil</td>").shows(">9</td>").shows(">2031-04-03</td>");
}

#[tokio::test]
async fn a_sale_hides_the_breaks_that_it_beats() {
    let world = World::new().await;
    let agent = world
        .supplier_with("acme", json!({ "services": [{ "name": "Tile", "price": "£10, 10+: £9, 100+: £6, sale £7" }] }))
        .await;
    let price = &agent.call("get_pricing", json!({})).await["prices"][0];
    assert_eq!((&price["amount"], each(&price["quantity_breaks"], "amount")), (&json!("7.00"), json!(["6.00"])));
}

#[tokio::test]
async fn questions_that_start_alike_get_their_own_answers() {
    let world = World::new().await;
    let (agent, owner) = (world.supplier("acme").await, world.owner("acme").await);
    let [kitchen, bathroom] =
        ["kitchen", "bathroom"].map(|room| format!("How many square metres are to be tiled in the {room}?"));
    owner
        .post("/admin/services/new", &[("name", "Tiling"), ("question", &kitchen), ("question", &bathroom)])
        .await
        .is(303);
    let service = agent.call("get_services", json!({ "query": "tiling" })).await["services"][0].take();
    let answers = json!([{ "question_id": service["questions"][1]["question_id"], "answer": 4 }]);
    let ticket = agent.enquire(json!({ "service_id": service["service_id"], "answers": answers })).await;
    owner.get(&ticket.page()).await.shows(&bathroom).lacks(&kitchen);
}
