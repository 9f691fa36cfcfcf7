//! The rest of MCP: resources, prompts, completion, the server card and stdio.

use reqwest::Method;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};

use crate::world::{Agent, Program, Setup, World, each};

async fn read(agent: &Agent, uri: &Value) -> Value {
    let answer = agent.rpc("resources/read", json!({ "uri": uri })).await;
    answer["result"]["contents"][0]["text"]
        .as_str()
        .map_or(answer["error"].clone(), |text| serde_json::from_str(text).unwrap())
}

#[tokio::test]
async fn resources_hold_the_profile_the_catalogue_and_each_service() {
    let world = World::new().await;
    let services: Vec<_> = (0..250).map(|number| json!({ "name": format!("Part {number}"), "price": "£2" })).collect();
    let (agent, rival) =
        (world.supplier_with("acme", json!({ "services": services })).await, world.supplier("rival").await);
    let (mut uris, mut params) = (Vec::new(), json!({}));
    loop {
        let page = agent.rpc("resources/list", params).await["result"].take();
        uris.extend(each(&page["resources"], "uri").as_array().unwrap().clone());
        let Some(cursor) = page.get("nextCursor") else { break };
        params = json!({ "cursor": cursor });
    }
    assert_eq!(uris.len(), 252);
    assert_eq!(read(&agent, &uris[0]).await, agent.call("get_provider_info", json!({})).await);
    let last = read(&agent, &uris[251]).await;
    assert_eq!(
        (&last["name"], &last["prices"][0]["amount"], last["notice"].is_string()),
        (&json!("Part 249"), &json!("2.00"), true)
    );

    let (mut listed, mut next) = (0, uris[1].clone());
    while !next.is_null() {
        let mut page = read(&agent, &next).await;
        listed += page["services"].as_array().unwrap().len();
        next = page["next_uri"].take();
    }
    assert_eq!(listed, 250);
    let unknown = read(&rival, &json!("tradedoor://rival/services/none")).await;
    assert!(unknown["message"].is_string());
    assert_eq!(read(&rival, &uris[251]).await, unknown);
}

#[tokio::test]
async fn prompts_hold_no_suppliers_text_and_ids_complete() {
    let world = World::new().await;
    let agent = world.supplier("acme").await;
    let id = agent.service_id("Boiler service").await;
    let prompts = agent.rpc("prompts/list", json!({})).await["result"]["prompts"].take();
    assert_eq!(each(&prompts, "name"), json!(["scope_enquiry", "compare_prices"]));
    let prompt = agent
        .rpc("prompts/get", json!({ "name": "scope_enquiry", "arguments": { "service_id": id, "need": "Heat" } }))
        .await;
    let text = prompt["result"]["messages"][0]["content"]["text"].as_str().unwrap();
    assert!(
        text.contains(&id) && text.contains("Heat") && !text.contains("yearly") && !text.contains("acme"),
        "{text}"
    );

    let template =
        agent.rpc("resources/templates/list", json!({})).await["result"]["resourceTemplates"][0]["uriTemplate"].take();
    for reference in
        [json!({ "type": "ref/prompt", "name": "compare_prices" }), json!({ "type": "ref/resource", "uri": template })]
    {
        for typed in ["Boi", "yearly"] {
            let params = json!({ "ref": reference, "argument": { "name": "service_id", "value": typed } });
            assert_eq!(agent.rpc("completion/complete", params).await["result"]["completion"]["values"], json!([id]));
        }
    }
}

#[tokio::test]
async fn the_server_card_is_short_open_and_cacheable() {
    let world = World::with(Setup { public_url: Some("https://door.example.com"), ..Default::default() }).await;
    world.supplier_with("acme", json!({ "description": "é".repeat(300) })).await;
    let (browser, path) = (world.browser(), "/s/acme/mcp/server-card");
    let seen = browser.get(path).await;
    assert_eq!(
        (seen.header("content-type"), seen.header("access-control-allow-origin")),
        ("application/mcp-server-card+json", "*")
    );
    let card: Value = serde_json::from_str(&seen.html).unwrap();
    assert_eq!(
        (&card["name"], card["description"].as_str().unwrap().chars().count()),
        (&json!("com.example.door/acme"), 100)
    );
    assert_eq!(card["remotes"][0]["url"], "https://door.example.com/s/acme/mcp");
    let again =
        async || browser.send(browser.request(Method::GET, path).header("if-none-match", seen.header("etag"))).await;
    again().await.is(304);
    world.owner("acme").await.post("/admin/profile", &[("name", "Renamed")]).await.is(303);
    again().await.is(200).shows("Renamed");
}

#[tokio::test]
async fn stdio_serves_one_supplier_beside_a_running_server() {
    let world = World::new().await;
    world.supplier("acme").await;
    let program = Program(world.store.clone());
    assert!(program.fails(&["stdio", "nobody"]).await.contains("no supplier"));
    let mut child = program.command(&["stdio", "acme"]).spawn().unwrap();
    let (mut input, mut output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    let mut ask = async |method: &str, params: Value| {
        let request = json!({ "jsonrpc": "2.0", "id": method, "method": method, "params": params });
        input.write_all(format!("{request}\n").as_bytes()).await.unwrap();
        serde_json::from_str::<Value>(&output.next_line().await.unwrap().unwrap()).unwrap()["result"].take()
    };
    let hello = json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": { "name": "test", "version": "1" } });
    assert_eq!(ask("initialize", hello).await["serverInfo"]["title"], "acme Ltd");
    let enquiry =
        json!({ "name": "create_enquiry", "arguments": { "subject": "By pipe", "initial_message": "Hello" } });
    let ticket = crate::world::Ticket(ask("tools/call", enquiry).await["structuredContent"].take());
    let owner = world.owner("acme").await;
    let wait =
        json!({ "name": "get_conversation", "arguments": ticket.and(json!({ "after": 1, "wait_seconds": 25 })) });
    let (news, ()) = tokio::join!(ask("tools/call", wait), owner.reply(&ticket, "Heard you"));
    assert_eq!(news["structuredContent"]["messages"][0]["text"], "Heard you");
    drop(input);
    assert!(child.wait().await.unwrap().success());
}
