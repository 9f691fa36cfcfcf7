//! The main job: an agent enquires, the supplier replies, the agent reads the reply.

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::world::{Agent, Ticket, World, each};

#[tokio::test]
async fn an_enquiry_is_answered_read_and_closed() {
    let world = World::new().await;
    let (agent, owner) = (world.supplier("acme").await, world.owner("acme").await);
    let ticket = agent.enquire(json!({ "service_id": agent.service_id("Labour").await, "location": "Leeds" })).await;
    assert_eq!(ticket.0["state"], "waiting_for_supplier");
    let nothing_yet = agent.call("get_conversation", ticket.and(json!({ "after": ticket.0["cursor"] }))).await;
    assert_eq!((&nothing_yet["messages"], &nothing_yet["cursor"]), (&json!([]), &ticket.0["cursor"]));

    owner.get(&ticket.page()).await.shows("Can you come this week?").shows("Labour").shows("Leeds");
    owner.reply(&ticket, "Tuesday at 9?").await;
    let news = agent.call("get_conversation", ticket.and(json!({ "after": ticket.0["cursor"] }))).await;
    assert_eq!(news["state"], "waiting_for_agent");
    assert_eq!(each(&news["messages"], "text"), json!(["Tuesday at 9?"]));
    assert!(news["messages"][0]["sent_at"].as_str().unwrap().starts_with("2031-03-04T10:0"));
    owner.get(&ticket.page()).await.shows("Read by the agent");

    assert_eq!(agent.say(&ticket, "Yes.").await, json!({ "state": "waiting_for_supplier", "seq": 3, "unread": 0 }));
    for _ in 0..2 {
        assert_eq!(
            agent.call("close_enquiry", ticket.and(json!({ "reason": "Booked" }))).await,
            json!({ "state": "closed" })
        );
    }
    let all = agent.read(&ticket).await;
    assert_eq!(each(&all["messages"], "author"), json!(["agent", "supplier", "agent"]));
    assert_eq!((&all["cursor"], &all["closed"]["reason"]), (&json!(4), &json!("Booked")));

    assert_eq!(agent.say(&ticket, "One more thing.").await["state"], "waiting_for_supplier");
    assert_eq!(each(&agent.read(&ticket).await["messages"], "seq"), json!([1, 2, 3, 4]));
}

#[tokio::test]
async fn writing_does_not_skip_a_reply_that_crossed_it() {
    let world = World::new().await;
    let (agent, owner) = (world.supplier("acme").await, world.owner("acme").await);
    let ticket = agent.enquire(json!({})).await;
    owner.reply(&ticket, "£90.").await;
    assert_eq!(agent.say(&ticket, "Any news?").await["unread"], 1);
    let news = agent.call("get_conversation", ticket.and(json!({ "after": ticket.0["cursor"] }))).await;
    assert_eq!(each(&news["messages"], "text"), json!(["£90.", "Any news?"]));
    assert_eq!(agent.say(&ticket, "Thanks.").await["unread"], 0);
}

/// Runs `act` while the agent waits, and returns what the agent got. A waiter that nothing wakes takes 25 seconds.
async fn woken_by(agent: &Agent, ticket: &Ticket, after: i64, act: impl Future) -> Value {
    let waiting = agent.call("get_conversation", ticket.and(json!({ "after": after, "wait_seconds": 1e30 })));
    let acting = async {
        // Long enough for the waiter to be waiting, though the test holds either way.
        tokio::time::sleep(std::time::Duration::from_millis(200)).await;
        act.await;
    };
    let both = tokio::time::timeout(std::time::Duration::from_secs(20), async { tokio::join!(waiting, acting) });
    both.await.expect("the waiter was not woken").0
}

#[tokio::test]
async fn a_waiter_is_woken_by_a_reply_a_close_and_another_node() {
    let world = World::new().await;
    let (agent, owner) = (world.supplier("acme").await, world.owner("acme").await);
    let ticket = agent.enquire(json!({})).await;
    assert_eq!(woken_by(&agent, &ticket, 1, owner.reply(&ticket, "Here.")).await["messages"][0]["text"], "Here.");

    let other = world.second_node().await;
    let elsewhere = owner.at(&other.url);
    assert_eq!(woken_by(&agent, &ticket, 2, elsewhere.reply(&ticket, "There.")).await["messages"][0]["text"], "There.");

    let closed = woken_by(&agent, &ticket, 3, owner.triage(&ticket, "close:won")).await;
    assert_eq!(
        (&closed["state"], &closed["closed"]["by"], &closed["cursor"]),
        (&json!("closed"), &json!("supplier"), &json!(4))
    );
}

#[tokio::test]
async fn a_wait_without_news_is_a_success_also_when_the_server_stops() {
    let world = World::new().await;
    let agent = world.supplier("acme").await;
    let ticket = agent.enquire(json!({})).await;
    let quiet = agent.call("get_conversation", ticket.and(json!({ "after": 1, "wait_seconds": 0.05 }))).await;
    assert_eq!((&quiet["messages"], &quiet["has_more"]), (&json!([]), &json!(false)));
    assert_eq!(woken_by(&agent, &ticket, 1, async { world.platform.begin_stop() }).await, quiet);
}

#[tokio::test]
async fn a_reader_sees_racing_writers_once_each_and_in_order() {
    let world = World::new().await;
    let (agent, owner) = (world.supplier("acme").await, world.owner("acme").await);
    let ticket = agent.enquire(json!({})).await;
    let other = world.second_node().await;
    let owners = [owner.at(&other.url), owner];
    let texts: Vec<_> = (0..120).map(|number| format!("{number:03} {}", "long ".repeat(100).trim_end())).collect();
    let writing = join_all(texts.iter().enumerate().map(|(number, text)| owners[number % 2].reply(&ticket, text)));
    let reading = async {
        let (mut seen, mut cursor) = (Vec::new(), json!(1));
        while seen.len() < texts.len() {
            let page = agent.call("get_conversation", ticket.and(json!({ "after": cursor, "wait_seconds": 25 }))).await;
            assert!(page.to_string().len() <= 16_384);
            seen.extend(page["messages"].as_array().unwrap().clone());
            cursor = page["cursor"].clone();
        }
        seen
    };
    let (_, seen) = tokio::join!(writing, reading);
    assert_eq!(each(&json!(seen), "seq"), json!((2..122).collect::<Vec<_>>()));
    let mut read: Vec<_> = seen.iter().map(|message| message["text"].as_str().unwrap()).collect();
    read.sort_unstable();
    assert_eq!(read, texts);
    assert_eq!(agent.read(&ticket).await["has_more"], true);
}
