//! Arguments as real clients send them, and errors that a model can act on.

use serde_json::json;

use crate::world::{World, each};

#[tokio::test]
async fn json_inside_strings_and_camel_case_keys_are_understood() {
    let world = World::new().await;
    let agent = world.supplier("acme").await;
    let arguments = json!({
        "subject": "Firmware", "initialMessage": "Hello", "technologies": "[\"Rust\", \"C\"]", "budget": 500,
        "answers": "{\"Board size\": 40}",
    });
    let ticket = crate::world::Ticket(agent.call("create_enquiry", arguments).await);
    world.owner("acme").await.get(&ticket.page()).await.shows("Rust, C").shows(">500<").shows("Board size");

    assert_eq!(agent.call("get_services", json!(r#"{"query": "boiler"}"#)).await["total"], 1);
    assert_eq!(agent.call("get_services", json!(null)).await["total"], 3);
    let key = json!({ "conversationId": ticket.id(), "accessToken": ticket.token(), "after": "1", "waitSeconds": "0" });
    assert_eq!(agent.call("get_conversation", key).await["messages"], json!([]));
}

#[tokio::test]
async fn unused_and_unknown_arguments_are_ignored() {
    let world = World::new().await;
    let agent = world.supplier("acme").await;
    for unused in [json!(""), json!(null), json!("null"), json!(["null"])] {
        let listed = json!({ "query": unused, "category": unused, "cursor": unused, "toolCallId": "n8n" });
        assert_eq!(agent.call("get_services", listed).await["total"], 3);
        let ticket = agent
            .enquire(
                json!({ "service_id": unused, "technologies": unused, "contact_email": unused, "answers": unused }),
            )
            .await;
        let read = agent.call("get_conversation", ticket.and(json!({ "after": unused, "wait_seconds": unused }))).await;
        assert_eq!(each(&read["messages"], "seq"), json!([1]));
    }
}

#[tokio::test]
async fn a_message_that_looks_like_json_or_null_stays_text() {
    let world = World::new().await;
    let agent = world.supplier("acme").await;
    let ticket = agent.enquire(json!({ "initial_message": "null" })).await;
    agent.say(&ticket, "[1, 2]").await;
    agent.say(&ticket, "one\r\ntwo\u{0} 🔧").await;
    assert_eq!(each(&agent.read(&ticket).await["messages"], "text"), json!(["null", "[1, 2]", "one\ntwo 🔧"]));
}

#[tokio::test]
async fn a_bad_argument_is_named_with_what_would_be_valid() {
    let world = World::new().await;
    let agent = world.supplier("acme").await;
    let (ticket, labour) = (agent.enquire(json!({})).await, agent.service_id("Labour").await);
    let cases = [
        ("get_pricing", json!({ "service_id": "nope" }), ["service_id", &labour]),
        ("get_services", json!({ "category": "Roofs" }), ["category", "Heating, Bathrooms"]),
        ("get_services", json!({ "cursor": "nope" }), ["cursor", "next_cursor"]),
        ("get_services", json!({ "query": { "a": 1 } }), ["query", "Give text"]),
        ("create_enquiry", json!({}), ["subject: This is required", "initial_message: This is required"]),
        ("create_enquiry", json!({ "subject": " ", "initial_message": "Hi" }), ["subject", "empty"]),
        (
            "create_enquiry",
            json!({ "subject": "Hi", "initial_message": "Hi", "contact_email": "me" }),
            ["contact_email", "name@example.com"],
        ),
        ("get_conversation", ticket.and(json!({ "wait_seconds": -1 })), ["wait_seconds", "0 or more"]),
        ("get_conversation", ticket.and(json!({ "after": "soon" })), ["after", "whole number"]),
        ("get_conversation", ticket.and(json!({ "after": 7 })), ["after", "from 0 to 1"]),
    ];
    for (tool, arguments, expected) in cases {
        let error = agent.error(tool, arguments).await;
        assert!(expected.iter().all(|part| error.contains(part)), "{error}");
    }
    let unknown = agent.rpc("tools/call", json!({ "name": "get_prices" })).await;
    assert!(unknown["error"]["message"].as_str().unwrap().contains("get_pricing"));
}

#[tokio::test]
async fn limits_count_characters_and_refuse_only_what_is_over() {
    let world = World::new().await;
    let agent = world.supplier("acme").await;
    let (subject, message) = ("é".repeat(200), "🔧".repeat(20_000));
    let ticket = agent.enquire(json!({ "subject": subject, "initial_message": message })).await;
    assert_eq!(agent.read(&ticket).await["messages"][0]["text"], message);
    world.owner("acme").await.reply(&ticket, &message).await;

    let over = agent
        .try_enquire(json!({ "subject": subject + "x", "initial_message": message.clone() + "x" }))
        .await
        .err()
        .unwrap();
    assert!(over.contains("subject: Use at most 200") && over.contains("initial_message: Use at most 20000"), "{over}");
    assert!(agent.error("send_message", ticket.and(json!({ "message": message + "x" }))).await.contains("20000"));
    assert_eq!((world.store.count("conversations").await, world.store.count("entries").await), (1, 2));
}

#[tokio::test]
async fn a_token_does_not_look_like_a_key_and_its_mask_is_recognised() {
    let world = World::new().await;
    let agent = world.supplier("acme").await;
    let ticket = agent.enquire(json!({})).await;
    assert_eq!(
        ticket.token().split('-').filter(|word| word.len() == 5 && word.chars().all(char::is_alphabetic)).count(),
        8
    );
    for mask in ["***", "[REDACTED]", &format!("{}…", &ticket.token()[..8])] {
        let error = agent.error("get_conversation", ticket.and(json!({ "access_token": mask }))).await;
        assert!(error.contains("masked") && error.contains("request_id"), "{error}");
    }
    let shouted = format!(" {} ", ticket.token().to_uppercase());
    assert_eq!(agent.call("get_conversation", ticket.and(json!({ "access_token": shouted }))).await["cursor"], 1);
}
