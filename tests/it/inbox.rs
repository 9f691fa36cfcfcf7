//! The supplier's inbox, without JavaScript. `clients` drives it in a real browser.

use std::collections::HashSet;

use reqwest::{Method, Response};
use serde_json::json;

use crate::world::{World, each};

#[tokio::test]
async fn the_list_shows_each_state_and_what_is_unread() {
    let world = World::new().await;
    let (agent, owner) = (world.supplier("acme").await, world.owner("acme").await);
    let mut tickets = Vec::new();
    for subject in ["Still new", "Was answered", "Was closed"] {
        tickets.push(agent.enquire(json!({ "subject": subject })).await);
    }
    let unread = async || owner.get("/admin").await.html.matches("enquiry unread").count();
    assert_eq!(unread().await, 3);
    owner.get(&tickets[1].page()).await.is(200);
    owner.reply(&tickets[1], "On my way").await;
    agent.call("close_enquiry", tickets[2].and(json!({}))).await;
    assert_eq!(unread().await, 2);

    let only = async |state: &str| owner.get(&format!("/admin?state={state}")).await;
    only("waiting_for_supplier").await.shows("Still new").shows("Waiting for you").lacks("Was ");
    only("waiting_for_agent").await.shows("Was answered").shows("You: On my way").lacks("Still new");
    only("closed").await.shows("Was closed").lacks("Was answered");
    agent.say(&tickets[1], "Thanks").await;
    assert_eq!(unread().await, 3);
}

#[tokio::test]
async fn older_enquiries_are_reached_page_by_page() {
    let world = World::new().await;
    let (agent, owner) = (world.supplier("acme").await, world.owner("acme").await);
    let tickets = futures_util::future::join_all((0..101).map(|_| agent.enquire(json!({})))).await;
    let (mut listed, mut page) = (Vec::new(), owner.get("/admin").await);
    page.shows("99+");
    loop {
        listed.extend(page.html.split("href=\"/admin/enquiries/").skip(1).map(|rest| rest[..36].to_owned()));
        if !page.html.contains("Older enquiries") {
            break;
        }
        page = owner.get(&format!("/admin?before={}", page.between("href=\"/admin?before=", "\""))).await;
    }
    assert_eq!(listed.len(), 101);
    assert_eq!(
        listed.iter().map(String::as_str).collect::<HashSet<_>>(),
        tickets.iter().map(|ticket| ticket.id()).collect()
    );
}

#[tokio::test]
async fn a_form_sent_twice_replies_once_and_a_refused_reply_is_kept() {
    let world = World::new().await;
    let (agent, owner) = (world.supplier("acme").await, world.owner("acme").await);
    let ticket = agent.enquire(json!({})).await;
    let (path, page) = (ticket.page(), owner.get(&ticket.page()).await);
    let form = [("request_id", page.hidden("request_id")), ("message", "Tuesday")];
    let (first, second) = tokio::join!(owner.post(&path, &form), owner.post(&path, &form));
    assert_eq!((first.status, second.status), (303, 303));
    let again = owner.get(&path).await;
    owner.post(&path, &[("request_id", again.hidden("request_id")), ("message", "Tuesday")]).await.is(303);

    let too_long = "x".repeat(20_001);
    owner
        .post(&path, &[("message", &too_long)])
        .await
        .is(422)
        .shows("at most 20000")
        .shows(&format!(">{too_long}</textarea>"));
    assert_eq!(
        each(&agent.read(&ticket).await["messages"], "text"),
        json!(["Can you come this week?", "Tuesday", "Tuesday"])
    );
}

#[tokio::test]
async fn an_enquirers_text_stays_text() {
    let world = World::new().await;
    let (agent, owner) = (world.supplier("acme").await, world.owner("acme").await);
    let text = "</title>\"><img src=x>";
    let fields =
        ["subject", "initial_message", "project_summary", "technologies", "location", "contact_name", "budget"];
    let ticket = agent.enquire(fields.iter().map(|field| (field.to_string(), json!(text))).collect()).await;
    agent.call("close_enquiry", ticket.and(json!({ "reason": text }))).await;
    owner.get(&ticket.page()).await.shows("img src=x").lacks("<img src=x");
}

/// False once the stream has ended.
async fn next_change(stream: &mut Response) -> bool {
    let next = tokio::time::timeout(std::time::Duration::from_secs(10), stream.chunk());
    next.await.expect("no event came").unwrap().is_some()
}

#[tokio::test]
async fn the_live_stream_hears_other_nodes_and_ends_with_the_login() {
    let world = World::new().await;
    let (agent, owner) = (world.supplier("acme").await, world.owner("acme").await);
    let mut stream = owner.request(Method::GET, "/admin/events").send().await.unwrap();
    assert!(next_change(&mut stream).await);
    let other = world.second_node().await;
    other.agent("acme").enquire(json!({})).await;
    assert!(next_change(&mut stream).await);

    owner.post("/logout", &[]).await.is(303);
    agent.enquire(json!({})).await;
    while next_change(&mut stream).await {}
}
