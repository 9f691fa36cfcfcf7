//! Each supplier is held to its plan and each address to its share, and neither costs anybody else.

use std::num::NonZeroU32;

use chrono::TimeDelta;
use futures_util::future::join_all;
use platform::limits::PlanChange;
use serde_json::json;

use crate::world::{Agent, Setup, World};

async fn limited(world: &World, calls_per_second: u32, enquiries_per_day: u32) -> Agent {
    let change = PlanChange {
        calls_per_second: Some(NonZeroU32::new(calls_per_second)),
        enquiries_per_day: Some(Some(enquiries_per_day)),
        ..Default::default()
    };
    world.platform.set_plan("small", change).await.unwrap();
    world.supplier_with("small", json!({ "plan": "small" })).await
}

#[tokio::test]
async fn a_flooded_supplier_refuses_with_tool_errors_and_costs_nobody_else() {
    let world = World::with(Setup { address_limit: 1, ..Default::default() }).await;
    let (flooded, neighbour) = (limited(&world, 1, 10).await, world.supplier("neighbour").await);
    let ticket = flooded.enquire(json!({})).await;
    let mut refusals = Vec::new();
    for round in 0..10 {
        refusals.extend(
            join_all((0..10).map(|_| flooded.try_call("get_services", json!({}))))
                .await
                .into_iter()
                .filter_map(Result::err),
        );
        neighbour.call("get_services", json!({})).await;
        assert_eq!(flooded.say(&ticket, "Still open?").await["seq"], round + 2);
    }
    assert!(refusals.len() >= 50 && refusals.iter().all(|error| error.contains("Retry in 1 second")), "{refusals:?}");
}

#[tokio::test]
async fn the_days_allowance_is_exact_under_a_race_and_survives_a_restart() {
    let world = World::new().await;
    let other = world.second_node().await;
    let agents = [limited(&world, 0, 5).await, other.agent("small")];
    let outcomes = join_all((0..30).map(|number| agents[number % 2].try_enquire(json!({})))).await;
    let opened: Vec<_> = outcomes.into_iter().flatten().collect();
    assert_eq!((opened.len(), world.store.count("conversations").await), (5, 5));

    let world = world.restart().await;
    let agent = world.agent("small");
    let refusal = agent.try_enquire(json!({})).await.err().unwrap();
    assert!(refusal.contains("daily limit") && refusal.contains("2031-03-05T00:00:00Z"), "{refusal}");
    assert_eq!(agent.say(&opened[0], "This one is open.").await["seq"], 2);

    world
        .platform
        .set_plan("small", PlanChange { enquiries_per_day: Some(Some(6)), ..Default::default() })
        .await
        .unwrap();
    agent.enquire(json!({})).await;
    assert!(agent.try_enquire(json!({})).await.is_err());
    world.clock.advance(TimeDelta::hours(14));
    agent.enquire(json!({})).await;
}

#[tokio::test]
async fn behind_a_proxy_one_address_gets_a_tenth_whatever_it_claims() {
    let world = World::with(Setup { address_limit: 1, behind_proxy: true, ..Default::default() }).await;
    let agent = limited(&world, 0, 50).await;
    for attempt in 0..12 {
        let outcome = agent.from(&format!("203.0.113.{attempt}, 198.51.100.1")).try_enquire(json!({})).await;
        assert_eq!(outcome.is_ok(), attempt < 5);
        assert!(outcome.err().is_none_or(|refusal| refusal.contains("daily share")));
    }
    agent.from("198.51.100.2").enquire(json!({})).await;
    world.supplier("other").await.from("198.51.100.1").enquire(json!({})).await;
}

#[tokio::test]
async fn without_a_trusted_proxy_forwarded_addresses_count_for_nothing() {
    let world = World::with(Setup { address_limit: 1, ..Default::default() }).await;
    let agent = limited(&world, 0, 10).await;
    for attempt in 0..5 {
        assert_eq!(agent.from(&format!("203.0.113.{attempt}")).try_enquire(json!({})).await.is_ok(), attempt < 3);
    }
}

#[tokio::test]
async fn a_flood_from_one_address_gets_429_at_that_endpoint_only() {
    let world = World::with(Setup { address_limit: 1, behind_proxy: true, ..Default::default() }).await;
    let (agent, neighbour) = (world.supplier("acme").await.from("198.51.100.1"), world.supplier("neighbour").await);
    let flooder = "198.51.100.1".parse::<std::net::IpAddr>().unwrap().into();
    let mut refused = None;
    // The allowance refills within milliseconds, so it is drained from inside just before each request.
    for _ in 0..200 {
        while !world.platform.is_flooding(flooder, "acme") {}
        let answers =
            join_all((0..10).map(|_| agent.request("tools/call", json!({ "name": "get_services" })).send())).await;
        refused = answers.into_iter().flatten().find(|answer| answer.status() == 429);
        if refused.is_some() {
            break;
        }
    }
    assert_eq!(refused.unwrap().headers()["retry-after"], "1");
    neighbour.from("198.51.100.1").call("get_services", json!({})).await;
    agent.from("198.51.100.2").call("get_services", json!({})).await;
}

#[tokio::test]
async fn an_agent_cannot_bury_a_supplier_in_one_conversation() {
    let world = World::new().await;
    let agent = world.supplier("acme").await;
    let ticket = agent.enquire(json!({})).await;
    let sent =
        join_all((0..30).map(|_| agent.try_call("send_message", ticket.and(json!({ "message": "Well?" }))))).await;
    assert_eq!(sent.iter().flatten().count(), 19);
    agent.call("close_enquiry", ticket.and(json!({}))).await;
    assert!(
        agent
            .error("send_message", ticket.and(json!({ "message": "Well?" })))
            .await
            .contains("once the supplier has replied")
    );
    world.owner("acme").await.reply(&ticket, "Sorry, I was on a roof.").await;
    assert_eq!(agent.say(&ticket, "No matter.").await["seq"], 22);
}

#[tokio::test]
async fn usage_is_counted_per_supplier_tool_and_day_replays_included() {
    let world = World::new().await;
    let (agent, other) = (world.supplier("acme").await, world.supplier("other").await);
    for _ in 0..3 {
        agent.call("get_services", json!({})).await;
    }
    agent.read(&agent.enquire(json!({})).await).await;
    other.call("get_pricing", json!({})).await;
    let world = world.restart().await;
    world.clock.advance(TimeDelta::days(1));
    world.agent("acme").call("get_services", json!({})).await;
    let world = world.restart().await;

    let usage =
        "SELECT s.slug || ' ' || day || ' ' || tool || ' ' || calls FROM usage JOIN suppliers s ON s.id = supplier_id
                 ORDER BY s.slug, day, tool";
    let expected = [
        "acme 2031-03-04 create_enquiry 1",
        "acme 2031-03-04 get_conversation 1",
        "acme 2031-03-04 get_services 3",
        "acme 2031-03-05 get_services 1",
        "other 2031-03-04 get_pricing 1",
    ];
    assert_eq!(world.store.sql(usage).await, expected);
    world.owner("acme").await.get("/admin/insight").await.shows("get_services").lacks("get_pricing");
}
