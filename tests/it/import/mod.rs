//! From a price list to a live endpoint. The reader's own tests are in `platform/price-list/tests`.

mod links;
mod preview;

use std::path::Path;

use reqwest::{Method, multipart};
use rust_decimal::Decimal;
use serde_json::{Value, json};

use crate::world::{Agent, Program, World, each};

async fn prices(agent: &Agent) -> Vec<Value> {
    agent.pages("get_pricing", "prices", json!({})).await
}

async fn names_and_amounts(agent: &Agent) -> Vec<String> {
    prices(agent)
        .await
        .iter()
        .map(|p| format!("{} {}", p["name"].as_str().unwrap(), p["amount"].as_str().unwrap_or("-")))
        .collect()
}

#[tokio::test]
async fn every_sample_gives_its_expected_prices_and_exports_back_unchanged() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("platform/price-list/tests/fixtures");
    let samples: Vec<Value> = serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap();
    let world = World::new().await;
    let program = Program(world.store.clone());
    assert_eq!(samples.len(), 10);
    for (number, sample) in samples.iter().enumerate() {
        let (slug, file) = (format!("s{number}"), folder.join(sample["file"].as_str().unwrap()));
        let agent = world.supplier_with(&slug, json!({ "currency": sample["currency"] })).await;
        let outcome = program.try_run(&["catalogue", "import", &slug, file.to_str().unwrap()], "").await;
        if let Some(cause) = sample["refused_naming"].as_str() {
            assert!(
                outcome.as_ref().is_err_and(|error| error.contains(cause) && error.contains("  --")),
                "{outcome:?}"
            );
            assert_eq!(prices(&agent).await.len(), 0);
            continue;
        }
        outcome.unwrap();
        let (published, services) = (prices(&agent).await, agent.call("get_services", json!({})).await);
        assert_eq!(
            (&services["total"], published.len()),
            (&sample["items"], sample["prices"].as_array().unwrap().len())
        );
        for expected in sample["prices"].as_array().unwrap() {
            let amount =
                |price: &Value, field: &str| price[field].as_str().map(|text| text.parse::<Decimal>().unwrap());
            let is_it = |price: &Value| {
                ["name", "kind", "variant", "unit"].iter().all(|field| price[field] == expected[field])
                    && ["amount", "max_amount"].iter().all(|field| amount(price, field) == amount(expected, field))
            };
            assert!(published.iter().any(is_it), "{expected} is not in {published:?}");
        }
        let all = format!(
            "{published:?}{services}{}",
            world.browser().get(&format!("/s/{slug}")).await.between("<main", "id=\"connect\"")
        );
        for absent in
            sample["absent"].as_array().into_iter().flatten().filter_map(Value::as_str).filter(|text| *text != "<p>")
        {
            assert!(!all.contains(absent), "{absent}");
        }

        let exported = program.run(&["catalogue", "export", &slug]).await;
        let report = program.try_run(&["catalogue", "import", &slug, "-", "--json"], &exported).await.unwrap();
        assert_eq!(serde_json::from_str::<Value>(&report).unwrap()["unchanged"], sample["items"]);
    }
}

#[tokio::test]
async fn a_dry_run_reports_the_same_and_flags_settle_questions() {
    let program = Program::new().await;
    program.add_supplier("acme", &["--currency", "EUR"]).await;
    program.write("fuel.csv", "Item;Price\nDiesel;1,800\n");
    assert!(program.fails(&["catalogue", "import", "acme", "fuel.csv"]).await.contains("--decimal comma"));
    let import = ["catalogue", "import", "acme", "fuel.csv", "--decimal", "comma"];
    let dry = program.run(&[&import[..], &["--dry-run"]].concat()).await;
    assert_eq!(program.0.count("services").await, 0);
    let real = program.run(&import).await;
    assert!(real.contains("Diesel: €1.80") && dry.starts_with(&real), "{dry}");

    for (content, cause) in [("", "no items"), ("Item;Price\n", "no items"), ("Item;Price\nOil;£3\n", "GBP")] {
        program.write("other.csv", content);
        assert!(program.fails(&["catalogue", "import", "acme", "other.csv"]).await.contains(cause), "{content}");
    }
    program.write("huge.csv", vec![b'x'; 21 << 20]);
    assert!(program.fails(&["catalogue", "import", "acme", "huge.csv"]).await.contains("20 MB"));
    assert_eq!(program.0.count("services").await, 1);
    program.run(&["catalogue", "undo", "acme"]).await;
    assert_eq!(program.0.count("services").await, 0);
    assert!(program.fails(&["catalogue", "undo", "acme"]).await.contains("no import to undo"));
}

#[tokio::test]
async fn importing_again_keeps_ids_and_questions_and_can_be_undone() {
    let world = World::new().await;
    let (agent, owner) = (world.supplier_with("acme", json!({})).await, world.owner("acme").await);
    owner.import("SKU,Name,Price\nA1,Tea,2\nA2,Coffee,3\nA3,Cake,4\n").await;
    let ids = each(&json!(prices(&agent).await), "service_id");
    let tea = [("name", "Tea"), ("description", "Loose leaf"), ("price", "2"), ("question", "Milk?")];
    owner.post(&format!("/admin/services/{}", ids[0].as_str().unwrap()), &tea).await.is(303);

    let second = "SKU,Name,Price\nA4,Scone,5\nA2,Filter coffee,3\nA1,Tea,2.50\nA5,Soup,ask Jo\n";
    let preview = owner.paste(second).await;
    owner.get(&preview).await.shows("Was £2.00").shows("named “Coffee”").shows("Cake").shows("Row 5");
    assert_eq!(names_and_amounts(&agent).await, ["Tea 2.00", "Coffee 3.00", "Cake 4.00"]);
    owner.post(&preview, &[]).await.is(303);
    assert_eq!(names_and_amounts(&agent).await, ["Scone 5.00", "Filter coffee 3.00", "Tea 2.50"]);
    let services = agent.call("get_services", json!({})).await["services"].take();
    assert_eq!((&services[1]["service_id"], &services[2]["service_id"]), (&ids[1], &ids[0]));
    assert_eq!(
        (&services[2]["description"], &services[2]["questions"][0]["question"]),
        (&json!("Loose leaf"), &json!("Milk?"))
    );
    assert_eq!(world.store.count("uploads").await, 0);

    owner.post("/admin/services/new", &[("name", "Added since"), ("price", "9")]).await.is(303);
    for said in ["done=undone", "done=nothing-to-undo"] {
        assert!(owner.post("/admin/import/undo", &[]).await.header("location").ends_with(said));
    }
    assert_eq!(names_and_amounts(&agent).await, ["Tea 2.00", "Coffee 3.00", "Cake 4.00", "Added since 9.00"]);
    assert_eq!(agent.service_id("Cake").await, ids[2]);
}

#[tokio::test]
async fn an_import_that_fails_half_way_changes_nothing() {
    let world = World::new().await;
    let (agent, owner) = (world.supplier("acme").await, world.owner("acme").await);
    let before = world.store.dump("services").await;
    world.store.refuse("services", "listing LIKE '%Part 2999%'").await;
    let rows: String = (0..3_000).map(|number| format!("Part {number},1\n")).collect();
    owner.post(&owner.paste(&format!("Name,Price\n{rows}")).await, &[]).await.is(503);
    assert_eq!((world.store.dump("services").await, prices(&agent).await.len()), (before, 3));
}

#[tokio::test]
async fn the_admin_asks_lets_columns_be_mapped_and_refuses_what_is_too_large() {
    let world = World::new().await;
    let (agent, owner) = (world.supplier("acme").await, world.owner("acme").await);
    let preview = owner.paste("Product\tTrade price\tRetail price\tBlurb\nOak shelf\t41.00\t69.00\tWaxed\n").await;
    owner.get(&preview).await.shows("More than one column could be the price");
    owner.post(&preview, &[]).await.shows("there is a question to answer");
    let answers = [("answer", "column:3=price"), ("answer", "column:4=description"), ("keep_missing", "on")];
    owner.post(&preview, &answers).await.is(303);
    assert_eq!(names_and_amounts(&agent).await[..2], ["Oak shelf 69.00", "Boiler service 85.00"]);
    owner.get("/admin/agent-view?q=oak").await.shows("Waxed").shows("207.00").lacks("41.00");
    owner.get("/admin/prices.csv").await.shows("Oak shelf,Waxed");

    let huge = multipart::Form::new().part("file", multipart::Part::bytes(vec![b'x'; 21 << 20]).file_name("huge.csv"));
    owner
        .send(owner.request(Method::POST, "/admin/import").multipart(huge))
        .await
        .is(422)
        .shows("over the limit of 20 MB");
}

#[tokio::test]
async fn the_public_page_carries_schema_org_data_that_imports_elsewhere() {
    let world = World::new().await;
    let (agent, copy) = (world.supplier("acme").await, world.supplier_with("copy", json!({})).await);
    let page = world.browser().get("/s/acme").await;
    page.shows("claude mcp add --transport http acme").shows("codex mcp add acme --url").shows("If a call fails");
    world.owner("copy").await.import(page.between("application/ld+json\">", "</script>")).await;
    assert_eq!(names_and_amounts(&copy).await, names_and_amounts(&agent).await);
}
