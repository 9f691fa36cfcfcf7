//! A supplier's tools, through `/mcp`.

use std::num::NonZeroU32;

use platform::limits::PlanChange;
use serde_json::json;

use crate::world::{PASSWORD, VERSIONS, World, each, merged};

#[tokio::test]
async fn catalogue_tools_answer_as_the_suppliers_own_endpoint_does_also_from_memory() {
    let world = World::new().await;
    world.supplier("acme").await;
    world.supplier_with("other", json!({ "services": [{ "name": "Tiling" }] })).await;
    for round in 0..4 {
        if round == 3 {
            world.owner("acme").await.import("Name,Price\nGutter clearing,40").await;
        }
        for version in VERSIONS {
            for slug in ["acme", "other"] {
                let (own, directory) = (world.agent(slug).speaking(version), world.directory().speaking(version));
                for tool in ["get_provider_info", "get_capabilities", "get_services", "get_pricing"] {
                    assert_eq!(
                        directory.call(tool, json!({ "supplier": slug })).await,
                        own.call(tool, json!({})).await
                    );
                }
                let (ours, theirs) =
                    (directory.rpc("tools/list", json!({})).await, own.rpc("tools/list", json!({})).await);
                assert!(
                    ours.to_string().contains("search_suppliers") && !theirs.to_string().contains("search_suppliers")
                );
            }
        }
    }
    assert!(world.directory().error("get_services", json!({})).await.contains("supplier: This is required"));
    world.browser().get("/mcp/").await.is(405);
}

#[tokio::test]
async fn calls_count_once_against_the_supplier_and_its_rate() {
    let world = World::new().await;
    world.supplier("acme").await;
    let directory = world.directory();
    for _ in 0..3 {
        directory.call("get_services", json!({ "supplier": "acme", "query": "helicopter" })).await;
    }
    let (_, tickets) = directory.ask(&["acme"], json!({})).await;
    directory.call("check_enquiries", json!({ "enquiries": [tickets[0].and(json!({}))] })).await;
    directory.read(&tickets[0]).await;
    world.platform.flush_usage().await.unwrap();
    let usage = world.store.sql("SELECT tool || ' ' || CAST(calls AS TEXT) FROM usage ORDER BY tool").await;
    assert_eq!(usage, ["create_enquiry 1", "get_conversation 2", "get_services 3"]);
    world.owner("acme").await.get("/admin/insight").await.shows("helicopter</span><strong>3<");

    let slow = PlanChange { calls_per_second: Some(Some(NonZeroU32::MIN)), ..Default::default() };
    world.platform.set_plan("open", slow).await.unwrap();
    let reads = (0..20).map(|_| directory.try_call("get_services", json!({ "supplier": "acme" })));
    let reads = futures_util::future::join_all(reads).await;
    assert!(reads.iter().any(|read| read.as_ref().is_err_and(|text| text.contains("rate limit"))));
}

#[tokio::test]
async fn an_unlisted_supplier_is_nowhere_but_keeps_its_endpoint_and_conversations() {
    let world = World::new().await;
    let (own, directory) = (world.supplier("hermit").await, world.directory());
    let ticket = directory.enquire(json!({ "supplier": "hermit" })).await;
    directory.call("get_services", json!({ "supplier": "hermit" })).await;
    let documents = ["/sitemap.xml", "/llms.txt", "/v0.1/servers", "/.well-known/ai-catalog.json", "/?q=boiler"];
    world.indexed().await;
    for path in documents {
        world.browser().get(path).await.shows("/s/hermit");
    }
    world.owner("hermit").await.post("/admin/directory", &[]).await.is(303);

    for path in documents {
        world.browser().get(path).await.is(200).lacks("hermit");
    }
    world.browser().get("/v0.1/servers/1.0.0.127%2Fhermit/versions/latest").await.is(404);
    assert_eq!(world.browser().get("/s/hermit").await.is(200).header("x-robots-tag"), "noindex");
    for (tool, name) in [("get_services", "supplier"), ("create_enquiry", "supplier"), ("fetch", "id")] {
        let about = |slug: &str| merged(json!({ "subject": "Hi", "initial_message": "Hi" }), json!({ name: slug }));
        assert_eq!(directory.error(tool, about("hermit")).await, directory.error(tool, about("nobody")).await);
    }
    assert_eq!(each(&directory.ask(&["hermit"], json!({})).await.0.0["refused"], "supplier"), json!(["hermit"]));
    directory.say(&ticket, "Still there?").await;
    assert_eq!(own.read(&ticket).await, directory.read(&ticket).await);
}

#[tokio::test]
async fn a_supplier_appears_once_confirmed_and_goes_when_erased() {
    let (world, slug) = (World::new().await, json!({ "supplier": "oak-joinery" }));
    let form = [("name", "Oak Joinery"), ("email", "zoe@example.com"), ("password", PASSWORD)];
    world.browser().post("/signup", &form).await.is(303);
    assert_eq!(world.found("oak joinery", json!({})).await, json!([]));
    world.directory().error("get_services", slug.clone()).await;
    world.browser().get("/sitemap.xml").await.lacks("oak-joinery");

    world.clock.advance(chrono::TimeDelta::hours(2));
    let owner = world.browser();
    owner.log_in("zoe@example.com", PASSWORD).await.is(303);
    owner.get("/admin/directory").await.shows("once an owner has confirmed");
    owner.post(&world.mail_to("zoe@example.com").await[0].link(), &[("password", PASSWORD)]).await.is(303);
    assert_eq!(world.found("oak joinery", json!({})).await, json!(["oak-joinery"]));
    world.directory().call("get_services", slug.clone()).await;
    world.browser().get("/v0.1/servers?updated_since=2031-03-04T11:00:00Z").await.shows("oak-joinery");

    world.supplier("acme").await;
    let (asked, _) = world.directory().ask(&["oak-joinery", "acme"], json!({})).await;
    world.platform.erase_supplier(&world.platform.as_operator("oak-joinery").await.unwrap()).await.unwrap();
    assert_eq!(world.found("oak joinery", json!({})).await, json!([]));
    assert_eq!(world.json_at("/ready").await["search"]["indexed"], 1);
    world.directory().error("get_services", slug).await;
    world.browser().get(&asked.buyer()).await.shows("acme Ltd").lacks("Oak Joinery");
}

#[tokio::test]
async fn search_and_fetch_have_the_shapes_that_research_needs() {
    let world = World::new().await;
    world.supplier("acme").await;
    let services: Vec<_> = (0..900).map(|n| json!({ "name": format!("Hex bolt {n}"), "price": "£1" })).collect();
    world.supplier_with("parts", json!({ "services": services })).await;
    world.indexed().await;
    let url = format!("{}/s/acme", world.url);
    let results = world.directory().call("search", json!({ "query": "boiler" })).await;
    assert_eq!(results, json!({ "results": [{ "id": "acme", "title": "acme Ltd", "text": "Plumbers.", "url": url }] }));
    let document = world.directory().call("fetch", json!({ "id": "acme" })).await;
    assert!(document["text"].as_str().unwrap().contains("Labour: £45.00 per hour") && document["url"] == url);
    let long = world.directory().call("fetch", json!({ "id": "parts" })).await;
    assert!(long.to_string().len() <= 16_384 && long["metadata"]["is_shortened"] == true);
}

#[tokio::test]
async fn the_prompt_and_the_guide_can_be_read() {
    let world = World::new().await;
    let directory = world.directory();
    let prompt =
        directory.rpc("prompts/get", json!({ "name": "get_quotes", "arguments": { "need": "A fence" } })).await;
    assert!(prompt["result"]["messages"][0]["content"]["text"].as_str().unwrap().ends_with("A fence"));
    let uri = directory.rpc("resources/list", json!({})).await["result"]["resources"][0]["uri"].take();
    assert!(directory.rpc("resources/read", json!({ "uri": uri })).await.to_string().contains("search_suppliers"));
}
