//! What a supplier sees before publishing, and what an import or its undoing must leave alone.

use futures_util::{StreamExt, stream::FuturesUnordered};
use serde_json::{Value, json};

use super::{names_and_amounts, prices};
use crate::world::{Agent, Browser, World};

async fn acme(world: &World) -> (Agent, Browser) {
    (world.supplier_with("acme", json!({})).await, world.owner("acme").await)
}

async fn edit(agent: &Agent, owner: &Browser, name: &str, more: &[(&str, &str)]) {
    let page = format!("/admin/services/{}", agent.service_id(name).await);
    owner.post(&page, &[&[("name", name)], more].concat()).await.is(303);
}

async fn services(agent: &Agent) -> Vec<Value> {
    agent.pages("get_services", "services", json!({})).await
}

#[tokio::test]
async fn the_largest_change_comes_first_however_many_there_are() {
    let world = World::new().await;
    let (_, owner) = acme(&world).await;
    let list = |usual: &str, last: &str| {
        let rows: String = (0..300).map(|number| format!("Part {number},,{usual}\n")).collect();
        let sizes: String = (1..9).map(|size| format!("Boiler,Size {size},90\n")).collect();
        format!("Name,Variant,Price\n{rows}{sizes}Boiler,Size 9,{last}\n")
    };
    owner.import(&list("10", "90")).await;
    let preview = owner.get(&owner.paste(&list("11", "9.50")).await).await;
    preview.shows("309 amounts: 309 published, 0 left out");
    assert!(preview.between("<main", "£11.00").contains("£9.50"));
}

#[tokio::test]
async fn notes_stay_private_and_a_column_that_is_taken_back_leaves_the_catalogue() {
    let world = World::new().await;
    let (agent, owner) = acme(&world).await;
    let list = "Service,Details,Notes,Price\nCut,Can go down to 60 if they push,Always late,80\n";
    let preview = owner.paste(list).await;
    owner.get(&preview).await.shows("Can go down to 60");
    owner.post(&preview, &[]).await.is(303);
    assert_eq!(services(&agent).await[0]["description"], "Can go down to 60 if they push");

    let preview = owner.paste(list).await;
    let revision = owner.get(&preview).await.hidden("revision").to_owned();
    owner.post(&preview, &[("revision", &revision), ("answer", "column:Details=ignore")]).await.is(303);
    assert_eq!(services(&agent).await[0]["description"], Value::Null);
    owner.get(&preview).await.is(404).shows("It has been published");
    owner.import(list).await;
    assert_eq!(services(&agent).await[0]["description"], Value::Null, "the answer is remembered");
}

#[tokio::test]
async fn several_price_columns_can_be_chosen_and_are_remembered() {
    let world = World::new().await;
    let (agent, owner) = acme(&world).await;
    let preview = owner.paste("Room,Trade,Walk-in,Online\nHall,£40,£60,£55\n").await;
    owner.post(&preview, &[("reply-0", "column:Walk-in=price"), ("reply-0", "column:Online=price")]).await.is(303);
    owner.import("Room,Trade,Walk-in,Online\nHall,£41,£61,£56\n").await;
    assert_eq!(names_and_amounts(&agent).await, ["Hall 61.00", "Hall 56.00"]);
}

#[tokio::test]
async fn importing_again_keeps_what_was_typed_and_what_cannot_be_read() {
    let world = World::new().await;
    let (agent, owner) = acme(&world).await;
    owner.import("Ref,Name,Price\n1,Tea,2\n2,Coffee,3\n").await;
    edit(&agent, &owner, "Tea", &[("price", "2"), ("category", "Hot drinks"), ("question", "Milk?")]).await;
    let preview = owner.paste("Ref,Name,Price\n1,Cake,4\n2,Tea,2.50\n3,Coffee,#REF!\n").await;
    let revision = owner.get(&preview).await.hidden("revision").to_owned();
    owner.post("/admin/services/new", &[("name", "Added since"), ("price", "9")]).await.is(303);
    owner.post(&preview, &[("revision", &revision)]).await.is(303);

    assert_eq!(names_and_amounts(&agent).await, ["Cake 4.00", "Tea 2.50", "Coffee 3.00", "Added since 9.00"]);
    let [cake, tea, ..] = &services(&agent).await[..] else { panic!() };
    assert_eq!((&tea["category"], &tea["questions"][0]["question"]), (&json!("Hot drinks"), &json!("Milk?")));
    assert!(!cake.to_string().contains("Milk?"));
}

#[tokio::test]
async fn undo_keeps_later_edits_and_never_reaches_past_an_import_that_changed_nothing() {
    let world = World::new().await;
    let (agent, owner) = acme(&world).await;
    let undo = async || owner.post("/admin/import/undo", &[]).await.header("location").to_owned();
    owner.import("Name,Price\nTea,2\nCake,4\n").await;
    owner.import("Name,Price\nTea,2.50\nCake,4.50\n").await;
    edit(&agent, &owner, "Tea", &[("price", "2.75")]).await;
    assert!(undo().await.ends_with("undone-around-edits"));
    assert_eq!(names_and_amounts(&agent).await, ["Tea 2.75", "Cake 4.00"]);

    for _twice in 0..2 {
        owner.import("Name,Price\nTea,3\nCake,5\n").await;
    }
    assert!(undo().await.ends_with("nothing-to-undo"));
    assert_eq!(names_and_amounts(&agent).await, ["Tea 3.00", "Cake 5.00"]);
}

#[tokio::test]
async fn an_assistant_proposes_a_list_that_only_a_person_publishes() {
    let world = World::new().await;
    let (agent, owner) = acme(&world).await;
    let proposal = json!({ "services": [
        { "name": "Boiler service", "price": "£95 + parts" },
        { "name": "Business cards", "price": "500 for £39" },
        { "name": "Smudged", "price": "£4O" },
    ] });
    let proposed = world.inbox(&world.key("acme", "draft").await).call("propose_price_list", proposal).await;
    assert!(proposed["left_out"][0].as_str().unwrap().contains("Smudged"), "{proposed}");
    assert_eq!(prices(&agent).await.len(), 0);

    owner.post(proposed["review_url"].as_str().unwrap().trim_start_matches(&world.url), &[]).await.is(303);
    let [boiler, cards] = &prices(&agent).await[..] else { panic!() };
    assert_eq!((&boiler["terms"], &cards["pack_size"]), (&json!("£95 + parts"), &json!("500")));
    let estimate = async |price: &Value, quantity: u32| {
        let items = json!([{ "service_id": price["service_id"], "quantity": quantity }]);
        let estimate = agent.call("estimate_price", json!({ "items": items })).await;
        json!([estimate["total_min"], estimate["total_max"]])
    };
    assert_eq!(estimate(boiler, 1).await, json!(["95.00", null]));
    assert_eq!(estimate(cards, 300).await, json!(["39.00", "39.00"]));
}

#[tokio::test]
async fn a_proposal_for_one_variant_keeps_the_others() {
    let world = World::new().await;
    let (agent, owner) = acme(&world).await;
    owner.import("Name,Small,Large\nGroom,30,50\nWash,10,20\n").await;
    let proposal = json!({ "services": [{ "name": "Groom", "variants": [{ "name": "Large", "price": "55" }] }] });
    let proposed = world.inbox(&world.key("acme", "draft").await).call("propose_price_list", proposal).await;
    owner.post(proposed["review_url"].as_str().unwrap().trim_start_matches(&world.url), &[]).await.is(303);
    assert_eq!(names_and_amounts(&agent).await, ["Groom 30.00", "Groom 55.00", "Wash 10.00", "Wash 20.00"]);
}

#[tokio::test]
async fn an_import_finishes_while_its_catalogue_is_being_edited() {
    let world = World::new().await;
    let (agent, owner) = acme(&world).await;
    let rows: String = (0..2_000).map(|number| format!("Part {number},1\n")).collect();
    let preview = owner.paste(&format!("Name,Price\n{rows}")).await;
    let editing = async {
        for number in 0.. {
            owner.post("/admin/services/new", &[("name", &format!("Typed {number}")), ("price", "9")]).await.is(303);
        }
    };
    tokio::select! {
        published = owner.post(&preview, &[]) => assert!(published.header("location").starts_with("/admin/services")),
        () = editing => {}
    }
    assert!(names_and_amounts(&agent).await.iter().any(|line| line == "Typed 0 9.00"));
}

#[tokio::test]
async fn one_suppliers_previews_do_not_turn_another_away() {
    let world = World::new().await;
    let (_, busy) = acme(&world).await;
    world.supplier("other").await;
    let other = world.owner("other").await;
    let rows: String = (0..2_000).map(|number| format!("Part {number},1\n")).collect();
    let (large, small) = (busy.paste(&format!("Name,Price\n{rows}")).await, other.paste("Call-out £60").await);
    let mut flood: FuturesUnordered<_> = (0..100).map(|_| busy.get(&large)).collect();
    flood.next().await.unwrap().is(429);
    other.get(&small).await.is(200).shows("£60.00");
}
