use chrono::TimeDelta;
use futures_util::future::join_all;
use platform::limits::PlanChange;
use serde_json::{Value, json};

use crate::world::{Setup, Ticket, World, each};

const RIVALS: [&str; 5] = ["alder", "birch", "cedar", "damson", "elder"];
const REQUEST_ID: &str = "0c9d1f0e-5b1a-4a53-9d55-6c1f0a7e2b11";

async fn with_rivals(setup: Setup) -> World {
    let world = World::with(setup).await;
    for slug in RIVALS {
        world.supplier(slug).await;
    }
    world
}

fn following(tickets: &[Ticket]) -> Vec<Value> {
    tickets.iter().map(|ticket| ticket.and(json!({ "after": ticket.0["cursor"] }))).collect()
}

#[tokio::test]
async fn those_that_cannot_be_asked_are_named_and_the_rest_go_ahead() {
    let world = with_rivals(Setup::default()).await;
    world
        .platform
        .set_plan("spent", PlanChange { enquiries_per_day: Some(Some(0)), ..Default::default() })
        .await
        .unwrap();
    world.supplier_with("full", json!({ "plan": "spent" })).await;
    world.owner("birch").await.post("/admin/profile", &[("name", "Birch"), ("paused", "on")]).await.is(303);
    let (asked, tickets) = world.directory().ask(&["alder", "nobody", "birch", "full", "ALDER"], json!({})).await;
    assert_eq!(each(&asked.0["enquiries"], "supplier"), json!(["alder"]));
    assert_eq!(each(&asked.0["refused"], "supplier"), json!(["nobody", "birch", "full"]));
    for (at, why) in ["no such supplier", "paused", "daily limit"].iter().enumerate() {
        assert!(asked.0["refused"][at]["reason"].as_str().unwrap().contains(why), "{}", asked.0);
    }
    assert_eq!(world.agent("alder").read(&tickets[0]).await["subject"], "New boiler");

    let six = json!({ "suppliers": ["a", "b", "c", "d", "e", "f"], "subject": "Hi", "initial_message": "Hi" });
    assert!(world.directory().error("request_quotes", six).await.contains("1 to 5"));
    let empty = json!({ "suppliers": RIVALS, "subject": " ", "initial_message": "Hi" });
    assert!(world.directory().error("request_quotes", empty).await.contains("subject"));
    assert_eq!(world.store.count("conversations").await, 1);
}

#[tokio::test]
async fn no_supplier_learns_of_another() {
    let world = with_rivals(Setup::default()).await;
    let service = world.agent("alder").service_id("Labour").await;
    let more = json!({ "request_id": REQUEST_ID, "service_id": service });
    let (asked, tickets) = world.directory().ask(&["alder", "birch"], more.clone()).await;
    world.owner("alder").await.get(&tickets[0].page()).await.shows("Labour").lacks("birch");
    let page = world.owner("birch").await.get(&tickets[1].page()).await;
    for secret in ["alder", "Labour", &service, tickets[0].id(), REQUEST_ID, &asked.buyer()] {
        page.is(200).lacks(secret);
    }
    let own_link =
        Ticket(world.directory().call("get_context", tickets[1].and(json!({}))).await["memory"]["enquiry"].take());
    world.browser().get(&own_link.buyer()).await.is(200).lacks("alder").lacks("/e/compare");
    // Even the request's id would not bring a rival the token.
    let copy = crate::world::merged(json!({ "subject": "New boiler", "initial_message": "What would it cost?" }), more);
    assert_ne!(world.agent("alder").enquire(copy).await.id(), tickets[0].id());
}

#[tokio::test]
async fn a_retry_creates_nothing_twice_and_one_mail_confirms_all() {
    let world = with_rivals(Setup::default()).await;
    let (more, directory) =
        (json!({ "request_id": REQUEST_ID, "contact_email": "buyer@example.com" }), world.directory());
    let answers = join_all((0..6).map(|_| directory.ask(&RIVALS, more.clone()))).await;
    let world = world.restart().await;
    let (again, tickets) = world.directory().ask(&RIVALS, more).await;
    for (asked, _) in &answers {
        assert_eq!((&asked.0["enquiries"], asked.buyer()), (&again.0["enquiries"], again.buyer()));
    }
    assert_eq!(world.store.count("conversations").await, 5);

    let letters = world.mail_to("buyer@example.com").await;
    assert_eq!(letters.len(), 1);
    let own_link =
        Ticket(world.directory().call("get_context", tickets[4].and(json!({}))).await["memory"]["enquiry"].take());
    world.browser().post(&format!("{}/email", own_link.buyer()), &[("email", "other@example.com")]).await.is(303);
    world.browser().post(&letters[0].link(), &[]).await.is(303);
    let states = world.store.sql("SELECT buyer_mail FROM conversations ORDER BY 1").await;
    assert_eq!(states, ["confirmed", "confirmed", "confirmed", "confirmed", "unconfirmed"]);
}

#[tokio::test]
async fn one_address_can_open_only_so_many_through_the_directory() {
    let world = with_rivals(Setup { address_limit: 1, behind_proxy: true, ..Default::default() }).await;
    let cannon = world.directory().from("198.51.100.1");
    for _ in 0..10 {
        assert_eq!(cannon.ask(&RIVALS, json!({})).await.1.len(), 5);
    }
    let (asked, tickets) = cannon.ask(&RIVALS, json!({})).await;
    assert!(tickets.is_empty() && asked.0["refused"][0]["reason"].as_str().unwrap().contains("Retry after"));
    assert!(cannon.try_enquire(json!({ "supplier": "alder" })).await.is_err());
    assert_eq!(world.directory().from("198.51.100.2").ask(&RIVALS, json!({})).await.1.len(), 5);
    world.clock.advance(TimeDelta::hours(1));
    assert_eq!(cannon.ask(&RIVALS, json!({})).await.1.len(), 5);
}

#[tokio::test]
async fn checking_waits_for_the_first_news_in_any_open_conversation() {
    let world = with_rivals(Setup::default()).await;
    let (directory, owner) = (world.directory(), world.owner("cedar").await);
    let (_, mut tickets) = directory.ask(&RIVALS[..3], json!({})).await;
    directory.call("close_enquiry", tickets[0].and(json!({}))).await;
    tickets[0].0["cursor"] = directory.read(&tickets[0]).await["cursor"].take();
    let mut enquiries = following(&tickets);
    enquiries.push(json!({ "conversation_id": tickets[1].id(), "access_token": tickets[2].token() }));
    let waiting = directory.call("check_enquiries", json!({ "enquiries": enquiries, "wait_seconds": 25 }));
    let (checked, _) = tokio::join!(waiting, owner.quote(&tickets[2], &[]));
    assert_eq!(each(&checked["enquiries"], "supplier"), json!(RIVALS[..3]));
    assert_eq!(each(&checked["enquiries"][2]["quotes"], "total"), json!(["100.00"]));
    assert_eq!(checked["enquiries"][1]["messages"], json!([]));
    assert_eq!(checked["refused"][0]["reason"], directory.error("get_conversation", enquiries[3].clone()).await);
}

#[tokio::test]
async fn long_conversations_share_one_result() {
    let world = with_rivals(Setup::default()).await;
    let directory = world.directory();
    let (_, tickets) = directory.ask(&RIVALS, json!({})).await;
    for (at, ticket) in tickets.iter().cycle().take(25).enumerate() {
        directory.say(ticket, &format!("{at} {}", "word ".repeat(200))).await;
    }
    let checked = directory.call("check_enquiries", json!({ "enquiries": following(&tickets) })).await;
    assert!(checked.to_string().len() <= 16_384);
    assert_eq!(each(&checked["enquiries"], "has_more"), json!([true, true, true, true, true]));
}

#[tokio::test]
async fn the_page_shows_quotes_side_by_side_until_a_link_is_replaced() {
    let world = with_rivals(Setup::default()).await;
    let (asked, tickets) = world.directory().ask(&RIVALS[..2], json!({ "subject": "<b>Boiler" })).await;
    for (ticket, slug, price) in [(&tickets[0], "alder", "111"), (&tickets[1], "birch", "222")] {
        let line = [("description", "<b>Job"), ("quantity", "1"), ("unit_price", price), ("note", "<b>Hello")];
        world.owner(slug).await.quote(ticket, &line).await;
    }
    let buyer = world.browser();
    let page = buyer.get(&asked.buyer()).await;
    page.is(200).shows("£111.00").shows("£222.00").lacks("<b>");
    let secrecy = ["referrer-policy", "cache-control", "x-robots-tag"].map(|name| page.header(name));
    assert_eq!(secrecy, ["no-referrer", "no-store", "noindex, nofollow, noarchive"]);

    let link_of = |page: &crate::world::Seen, ticket: &Ticket| {
        format!("/e/{}{}", ticket.id(), page.between(&format!("/e/{}", ticket.id()), "\""))
    };
    buyer.post(&format!("{}/replace-link", link_of(&page, &tickets[0])), &[]).await.is(303);
    buyer.get(&asked.buyer()).await.shows("£222.00").lacks("£111.00").lacks(tickets[0].id());

    let replaced = buyer.post(&format!("{}/replace-link", asked.buyer()), &[]).await;
    buyer.get(replaced.header("location")).await.shows("£222.00").lacks("£111.00");
    buyer.get(&asked.buyer()).await.is(404);
    buyer.get(&link_of(&page, &tickets[1])).await.is(404);
}
