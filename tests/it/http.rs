//! HTTP as real clients speak it.

use reqwest::Method;
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::world::{Setup, World};

const LIST: &str = r#"{"jsonrpc":"2.0","id":1,"method":"tools/list"}"#;

#[tokio::test]
async fn any_accept_header_or_none_gets_json() {
    let world = World::new().await;
    let agent = world.supplier("acme").await;
    for accept in ["application/json", "text/event-stream", "*/*"] {
        let response =
            agent.speaking("2025-11-25").request("ping", json!({})).header("accept", accept).send().await.unwrap();
        assert_eq!(
            (response.status().as_u16(), response.headers()["content-type"].to_str().unwrap()),
            (200, "application/json")
        );
    }
    let mut socket = tokio::net::TcpStream::connect(world.url.trim_start_matches("http://")).await.unwrap();
    let head = "POST /s/acme/mcp HTTP/1.1\r\nhost: localhost\r\nconnection: close\r\ncontent-type: application/json";
    socket.write_all(format!("{head}\r\ncontent-length: {}\r\n\r\n{LIST}", LIST.len()).as_bytes()).await.unwrap();
    let mut answer = String::new();
    socket.read_to_string(&mut answer).await.unwrap();
    assert!(answer.starts_with("HTTP/1.1 200") && answer.contains("get_pricing"), "{answer}");
}

#[tokio::test]
async fn a_paused_supplier_is_a_tool_error_and_open_conversations_carry_on() {
    let world = World::new().await;
    let agent = world.supplier("acme").await;
    let ticket = agent.enquire(json!({})).await;
    world.owner("acme").await.post("/admin/profile", &[("name", "Acme"), ("paused", "on")]).await.is(303);
    assert_eq!(agent.call("get_provider_info", json!({})).await["accepts_enquiries"], false);
    assert!(agent.try_enquire(json!({})).await.err().unwrap().contains("paused"));
    assert_eq!(agent.say(&ticket, "Still there?").await["seq"], 2);
    let with_a_key = agent.request("tools/list", json!({})).bearer_auth("left over").send().await.unwrap();
    assert_eq!(with_a_key.status(), 200);
}

#[tokio::test]
async fn oauth_probes_get_a_404_in_json() {
    let world = World::new().await;
    world.supplier("acme").await;
    let browser = world.browser();
    for path in [
        "/.well-known/oauth-protected-resource",
        "/.well-known/oauth-authorization-server/s/acme/mcp",
        "/s/acme/mcp/.well-known/openid-configuration",
        "/register",
        "/s/nobody/mcp",
    ] {
        for method in [Method::GET, Method::POST] {
            let seen = browser.send(browser.request(method, path)).await;
            assert!(serde_json::from_str::<Value>(&seen.is(404).html).unwrap()["error"].is_string(), "{path}");
        }
    }
    browser.get("/nothing-here").await.is(404).shows("Page not found");
}

#[tokio::test]
async fn addresses_work_without_redirects_and_never_change_hands() {
    let world = World::new().await;
    let mut agent = world.supplier("acme").await;
    let ticket = agent.enquire(json!({})).await;
    agent.url.push('/');
    assert_eq!(agent.call("get_services", json!({})).await["total"], 3);

    world.owner("acme").await.post("/admin/business/address", &[("slug", "acme-heating")]).await.is(303);
    for slug in ["acme", "acme-heating", "ACME"] {
        assert_eq!(world.agent(slug).read(&ticket).await["cursor"], 1);
        let info = world.agent(slug).call("get_provider_info", json!({})).await;
        assert_eq!(info["contact"]["page_url"], format!("{}/s/acme-heating", world.url));
    }
    world.supplier("rival").await;
    world.owner("rival").await.post("/admin/business/address", &[("slug", "acme")]).await.is(422).shows("is taken");
}

#[tokio::test]
async fn a_get_is_refused_with_a_pointer_to_the_page() {
    let world = World::new().await;
    world.supplier("acme").await;
    let seen = world.browser().get("/s/acme/mcp").await;
    assert!(seen.is(405).shows(&format!("{}/s/acme\n", world.url)).header("allow").contains("POST"));
    world.browser().get("/s/acme").await.is(200).shows("Boiler service");
}

#[tokio::test]
async fn any_https_origin_may_call() {
    let world = World::new().await;
    let agent = world.supplier("acme").await;
    let from =
        async |origin: &str| agent.request("tools/list", json!({})).header("origin", origin).send().await.unwrap();
    for origin in ["https://claude.ai", "http://localhost:6274", "https://claude.ai"] {
        let response = from(origin).await;
        assert_eq!(
            (response.status().as_u16(), response.headers()["access-control-allow-origin"].to_str().unwrap()),
            (200, "*")
        );
        assert!(!response.headers().contains_key("set-cookie"));
    }
    assert_eq!(from("http://plain.example").await.status(), 403);

    let asked = "content-type, mcp-protocol-version, mcp-method, mcp-name";
    let preflight = agent.http.request(Method::OPTIONS, &agent.url).header("origin", "https://claude.ai");
    let preflight = preflight.header("access-control-request-headers", asked).send().await.unwrap();
    assert_eq!(preflight.status(), 204);
    assert_eq!(preflight.headers()["access-control-allow-headers"], asked);
    assert_eq!(preflight.headers()["access-control-allow-origin"], "*");
}

#[tokio::test]
async fn only_the_public_host_and_loopback_are_answered_even_from_memory() {
    let world = World::with(Setup { public_url: Some("https://door.example"), ..Default::default() }).await;
    let agent = world.supplier("acme").await;
    for (host, status) in [
        ("door.example", 200),
        ("door.example", 200),
        ("localhost", 200),
        ("rebound.example", 403),
        ("door.example", 200),
    ] {
        let request = agent.request("tools/call", json!({ "name": "get_services" })).header("host", host);
        assert_eq!(request.send().await.unwrap().status(), status, "{host}");
    }
}

#[tokio::test]
async fn a_body_is_taken_up_to_256_kib_and_refused_clearly_beyond() {
    let world = World::new().await;
    let agent = world.supplier("acme").await;
    let send = async |body: String| {
        agent.http.post(&agent.url).header("content-type", "application/json").body(body).send().await.unwrap()
    };
    let padded = |length: usize| LIST.to_owned() + &" ".repeat(length - LIST.len());
    assert_eq!(send(padded(256 * 1024)).await.status(), 200);
    for length in [256 * 1024 + 1, 8 << 20] {
        let response = send(padded(length)).await;
        assert_eq!(response.status(), 413);
        let error = response.json::<Value>().await.unwrap()["error"].take();
        assert!(error["message"].as_str().unwrap().contains("256 KiB"));
        assert!(!(-32_768..=-32_000).contains(&error["code"].as_i64().unwrap()));
    }
    assert!(send("[".repeat(100_000)).await.status().is_client_error());
}

#[test]
fn operators_are_told_to_exempt_assistants_from_bot_rules() {
    let manual = include_str!("../../docs/operators.md");
    assert!(manual.contains("bot rule") && manual.contains("/s/*/mcp") && manual.contains("/.well-known/*"));
}
