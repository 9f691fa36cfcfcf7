//! Official MCP clients, the conformance suite and Chromium, driven by the scripts in `tests/clients`.

use std::process::Stdio;

use serde_json::json;
use tokio::process::Command;

use crate::world::{MODERN, PASSWORD, World};

/// Runs a program in `tests/clients`, and fails with its output.
async fn run(program: &str, arguments: &[&str]) {
    let mut command = Command::new(program);
    command.args(arguments).current_dir("tests/clients").env("TRADEDOOR_TEST_PASSWORD", PASSWORD);
    let output = command.stdin(Stdio::null()).kill_on_drop(true).output().await.unwrap();
    let (said, complained) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    assert!(output.status.success(), "{program} {arguments:?}\n{said}\n{complained}");
}

async fn whole_story(program: &str, script: &str) {
    for version in [MODERN, "2025-11-25"] {
        let world = World::new().await;
        let agent = world.supplier("acme").await;
        world.owner("acme").await;
        let (as_agent, as_supplier) = ([script, &agent.url, version], ["supplier.js", &world.url]);
        tokio::join!(run(program, &as_agent), run("node", &as_supplier));
        assert_eq!(world.store.sql("SELECT state FROM conversations").await, ["closed"]);
    }
}

#[tokio::test]
#[ignore = "needs Python with mcp, Node and Chromium"]
async fn the_python_client_runs_the_whole_story() {
    whole_story("python3", "agent.py").await;
}

#[tokio::test]
#[ignore = "needs Node and Chromium"]
async fn the_typescript_client_runs_the_whole_story() {
    whole_story("node", "agent.js").await;
}

#[tokio::test]
#[ignore = "needs Node and Chromium"]
async fn a_supplier_signs_up_and_works_the_admin_on_a_desktop_and_a_phone() {
    let world = World::new().await;
    run("node", &["admin.js", &world.url]).await;
    let prices = world.agent("oak-phone").call("get_pricing", json!({})).await;
    assert_eq!(crate::world::each(&prices["prices"], "amount"), json!(["69.00", "62.00", "45.00", "320.00"]));
}

#[tokio::test]
#[ignore = "needs Node 22"]
async fn the_conformance_suites_general_scenarios_pass() {
    let world = World::new().await;
    let url = world.supplier("acme").await.url;
    let older =
        ["server-initialize", "ping", "tools-list", "dns-rebinding-protection"].map(|name| ("2025-11-25", name));
    let newer = [
        "server-stateless",
        "tools-list",
        "caching",
        "http-header-validation",
        "dns-rebinding-protection",
        "server-sse-multiple-streams",
    ];
    for (version, scenario) in older.into_iter().chain(newer.map(|name| (MODERN, name))) {
        let arguments = [
            "server",
            "--url",
            &url,
            "--spec-version",
            version,
            "--scenario",
            scenario,
            "--expected-failures",
            "conformance.yml",
        ];
        run("node", &[&["node_modules/.bin/conformance"], &arguments[..]].concat()).await;
    }
}
