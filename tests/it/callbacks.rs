//! Callbacks, to servers that these tests start.

use chrono::TimeDelta;
use platform::Reach;
use serde_json::json;

use crate::world::{Receiver, Setup, World, each};

#[tokio::test]
async fn a_verified_callback_hears_of_news_without_content_and_is_retried() {
    let (world, receiver) = (World::new().await, Receiver::start().await);
    let (agent, owner) = (world.supplier("acme").await, world.owner("acme").await);
    let ticket = agent.enquire(json!({ "callback_url": receiver.url })).await;
    let secret = ticket.0["callback_secret"].as_str().unwrap();
    world.after(TimeDelta::seconds(2)).await;
    agent.say(&ticket, "My own words are no news.").await;
    receiver.answer_with(503);
    owner.reply(&ticket, "Marker").await;
    world.settle().await;
    receiver.answer_with(200);
    for _ in 0..2 {
        world.after(TimeDelta::minutes(1)).await;
    }
    let events = receiver.events(secret);
    assert_eq!(each(&events, "type"), json!(["callback.verification", "conversation.updated", "conversation.updated"]));
    assert_eq!(events[2]["data"], json!({ "conversation_id": ticket.id() }));
    assert!(
        !events.to_string().contains("Marker")
            && !agent.call("get_context", ticket.and(json!({}))).await.to_string().contains(secret)
    );

    receiver.answer_with(410);
    for _ in 0..2 {
        owner.reply(&ticket, "More").await;
        world.settle().await;
    }
    assert_eq!(receiver.events(secret).as_array().unwrap().len(), 4);
}

#[tokio::test]
async fn a_server_that_does_not_echo_the_challenge_gets_a_few_tries_and_no_news() {
    let (world, receiver) = (World::new().await, Receiver::start().await);
    let (agent, owner) = (world.supplier("acme").await, world.owner("acme").await);
    let ticket = agent.enquire(json!({ "callback_url": format!("{}/deaf", receiver.url) })).await;
    for _ in 0..7 {
        owner.reply(&ticket, "News").await;
        world.after(TimeDelta::hours(1)).await;
    }
    assert_eq!(
        each(&receiver.events(ticket.0["callback_secret"].as_str().unwrap()), "type"),
        json!(vec!["callback.verification"; 5])
    );
    assert_eq!(
        world.store.sql("SELECT failure FROM jobs WHERE due_at IS NULL").await,
        ["The receiver did not echo the challenge."]
    );
}

#[tokio::test]
async fn by_default_this_machine_cannot_be_named() {
    let (world, receiver) =
        (World::with(Setup { reach: Reach::Public, ..Default::default() }).await, Receiver::start().await);
    let agent = world.supplier("acme").await;
    let secure = receiver.url.replace("http:", "https:");
    for url in
        [&receiver.url, &secure, &secure.replace("127.0.0.1", "localhost"), &secure.replace("127.0.0.1", "2130706433")]
    {
        assert!(
            agent.try_enquire(json!({ "callback_url": url })).await.err().unwrap().contains("callback_url"),
            "{url}"
        );
    }
    assert_eq!(world.store.count("jobs").await, 0);
}
