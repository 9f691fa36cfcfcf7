use serde_json::{Value, json};

use super::{MARKER, Things, rows_of};
use crate::world::{World, each, merged};

#[tokio::test]
async fn every_inbox_tool_holds_a_key_to_its_supplier_and_its_scope() {
    let world = World::new().await;
    world.supplier("victim").await;
    world.supplier("rival").await;
    let (theirs, scopes) = (Things::of(&world, "victim", MARKER).await, ["read", "draft", "send"]);
    let (rival, mut own) = (world.inbox(&world.key("rival", "send").await), Vec::new());
    for scope in scopes {
        own.push(world.inbox(&world.key("victim", scope).await));
    }
    let arguments = |things: &Things| {
        let lines = json!([{ "description": "Job", "quantity": 1, "unit_price": 1 }]);
        json!({ "conversation_id": things.ticket.id(), "service_id": things.service, "message": "Hi", "note": "Hi", "lines": lines,
            "services": [{ "name": "Job", "price": "1" }] })
    };
    for tool in each(&rival.rpc("tools/list", json!({})).await["result"]["tools"], "name").as_array().unwrap() {
        let tool = tool.as_str().unwrap();
        let least = match tool {
            "list_enquiries" | "get_enquiry" | "get_services" | "get_pricing" => 0,
            "reply" | "add_note" | "send_quote" | "propose_price_list" => 1,
            "close_enquiry" | "save_service" | "delete_service" => 2,
            _ => panic!("{tool} has no expectation"),
        };
        // Each proposal has an address of its own.
        let call = async |things: &Things| {
            rival.try_call(tool, arguments(things)).await.map(|answer| merged(answer, json!({ "review_url": null })))
        };
        let answer = call(&theirs).await;
        assert!(answer == call(&Things::unknown()).await && !format!("{answer:?}").contains(MARKER), "{tool}");
        for (scope, key) in own.iter().enumerate() {
            assert_eq!(
                key.try_call(tool, arguments(&theirs)).await.is_ok(),
                scope >= least,
                "{tool} with {}",
                scopes[scope]
            );
        }
    }
}

enum Takes {
    NoId,
    Service(fn(&str) -> Value),
    Token(Value),
}

fn tool_expectation(tool: &str, things: &Things) -> Takes {
    match tool {
        "get_provider_info" | "get_capabilities" | "get_services" => Takes::NoId,
        "get_pricing" => Takes::Service(|id| json!({ "service_id": id })),
        "estimate_price" => Takes::Service(|id| json!({ "items": [{ "service_id": id, "quantity": 1 }] })),
        "create_enquiry" => Takes::Service(|id| json!({ "service_id": id, "subject": "Hi", "initial_message": "Hi" })),
        "save_notes" => Takes::Token(json!({ "notes": "Mine" })),
        "get_upload_link" => Takes::Token(json!({ "file_name": "plan.pdf" })),
        "respond_to_quote" => Takes::Token(json!({ "quote_id": things.quote, "decision": "accept" })),
        "get_conversation" | "get_context" | "close_enquiry" => Takes::Token(json!({})),
        "send_message" => Takes::Token(json!({ "message": "Hello" })),
        _ => panic!("{tool} has no expectation"),
    }
}

#[tokio::test]
async fn every_tool_treats_what_is_not_the_callers_as_unknown() {
    let world = World::new().await;
    let (victim, rival) = (world.supplier("victim").await, world.supplier("rival").await);
    let (theirs, unknown) = (Things::of(&world, "victim", MARKER).await, Things::unknown());
    let (neighbours, rivals) = (Things::of(&world, "victim", "Other").await, Things::of(&world, "rival", "Own").await);
    let tools = victim.rpc("tools/list", json!({})).await;
    let tools: Vec<_> =
        tools["result"]["tools"].as_array().unwrap().iter().map(|tool| tool["name"].as_str().unwrap()).collect();
    let before = rows_of(&world, "victim").await;
    let not_found = victim.error("get_conversation", unknown.ticket.and(json!({}))).await;

    for tool in &tools {
        match tool_expectation(tool, &theirs) {
            Takes::NoId => {
                let (own, other) =
                    (victim.call(tool, json!({})).await.to_string(), rival.call(tool, json!({})).await.to_string());
                assert!(
                    !own.contains(MARKER) && !other.contains("victim") && !other.contains(&theirs.service),
                    "{tool}"
                );
            }
            Takes::Service(arguments) => {
                assert_eq!(
                    rival.error(tool, arguments(&theirs.service)).await,
                    rival.error(tool, arguments(&unknown.service)).await
                );
            }
            Takes::Token(more) => {
                let with_token_of = |things: &Things| {
                    merged(theirs.ticket.and(more.clone()), json!({ "access_token": things.ticket.token() }))
                };
                for (endpoint, arguments) in [
                    (&rival, with_token_of(&theirs)),
                    (&rival, with_token_of(&rivals)),
                    (&victim, with_token_of(&rivals)),
                    (&victim, with_token_of(&neighbours)),
                    (&victim, with_token_of(&unknown)),
                    (&victim, unknown.ticket.and(more.clone())),
                    (&victim, merged(with_token_of(&theirs), json!({ "conversation_id": "'\u{0}" }))),
                ] {
                    assert_eq!(endpoint.error(tool, arguments).await, not_found, "{tool}");
                }
            }
        }
    }
    let borrowed = rival.respond(&rivals.ticket, &theirs.quote, "accept").await;
    assert!(borrowed.is_err() && borrowed == rival.respond(&rivals.ticket, &unknown.quote, "accept").await);
    assert_eq!(rows_of(&world, "victim").await, before);

    for tool in &tools {
        match tool_expectation(tool, &theirs) {
            Takes::NoId => {}
            Takes::Service(arguments) => drop(victim.call(tool, arguments(&theirs.service)).await),
            Takes::Token(more) => drop(victim.call(tool, theirs.ticket.and(more)).await),
        }
    }
}

#[tokio::test]
async fn the_directorys_tools_treat_what_is_not_the_callers_as_unknown() {
    let world = World::new().await;
    let (victim, _, directory) = (world.supplier("victim").await, world.supplier("rival").await, world.directory());
    let (theirs, rivals) = (Things::of(&world, "victim", MARKER).await, Things::of(&world, "rival", "Own").await);
    let (unknown, before) = (Things::unknown(), rows_of(&world, "victim").await);
    let not_found = victim.error("get_conversation", unknown.ticket.and(json!({}))).await;
    let forged = merged(theirs.ticket.and(json!({})), json!({ "access_token": rivals.ticket.token() }));
    let at = |slug: &str, arguments: Value| merged(arguments, json!({ "supplier": slug }));
    world.indexed().await;

    let mut with_token = Vec::new();
    for tool in directory.rpc("tools/list", json!({})).await["result"]["tools"].as_array().unwrap() {
        let tool = tool["name"].as_str().unwrap();
        let public = match tool {
            "search_suppliers" | "search" => directory.call(tool, json!({ "query": "victim Ltd" })).await,
            "fetch" => directory.call(tool, json!({ "id": "victim" })).await,
            "request_quotes" => directory.ask(&["rival"], json!({ "service_id": theirs.service })).await.0.0,
            "check_enquiries" => {
                assert_eq!(directory.error(tool, json!({ "enquiries": [forged] })).await, not_found);
                directory.call(tool, json!({ "enquiries": [rivals.ticket.and(json!({})), forged] })).await
            }
            _ => match tool_expectation(tool, &theirs) {
                Takes::NoId => directory.call(tool, at("victim", json!({}))).await,
                Takes::Service(arguments) => {
                    let error = directory.error(tool, at("rival", arguments(&theirs.service))).await;
                    assert_eq!(error, directory.error(tool, at("rival", arguments(&unknown.service))).await);
                    directory.call(tool, at("rival", arguments(&rivals.service))).await
                }
                Takes::Token(more) => {
                    for key in [forged.clone(), unknown.ticket.and(json!({}))] {
                        assert_eq!(directory.error(tool, merged(key, more.clone())).await, not_found, "{tool}");
                    }
                    with_token.push((tool.to_owned(), more));
                    continue;
                }
            },
        };
        assert!(!public.to_string().contains(MARKER) && !public.to_string().contains("victim@"), "{tool}");
    }
    assert_eq!(rows_of(&world, "victim").await, before);
    for (tool, more) in with_token {
        directory.call(&tool, theirs.ticket.and(more)).await;
    }
}
