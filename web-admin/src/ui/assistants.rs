use dioxus::prelude::*;
use serde_json::json;

use super::Copyable;

/// How to add the endpoint at `url` to each assistant. `name` is a slug, so it is safe in a command.
#[component]
pub fn Assistants(name: String, url: String) -> Element {
    let ways = [
        (
            "Claude",
            "Open Settings, then Connectors, choose “Add custom connector” and paste this address.",
            url.clone(),
        ),
        (
            "ChatGPT",
            "Turn on developer mode under Settings, Apps, Advanced settings. Then create an app with this address \
             and “No authentication”.",
            url.clone(),
        ),
        ("Claude Code", "Run this in a terminal.", format!("claude mcp add --transport http {name} {url}")),
        ("Codex", "Run this in a terminal.", format!("codex mcp add {name} --url {url}")),
        ("Cursor", "Add this to ~/.cursor/mcp.json.", json!({ "mcpServers": { &name: { "url": url } } }).to_string()),
        (
            "VS Code",
            "Add this to .vscode/mcp.json in your project.",
            json!({ "servers": { &name: { "type": "http", "url": url } } }).to_string(),
        ),
    ];
    rsx! {
        Copyable { text: "{url}" }
        div { class: "folds",
            for (assistant, how, line) in ways {
                details { "name": "assistant",
                    summary { "{assistant}" }
                    p { "{how}" }
                    Copyable { text: line }
                }
            }
            details { "name": "assistant",
                summary { "If a call fails" }
                ul {
                    li { "Asked to log in? Choose no authentication. This address needs no account or key." }
                    li { "Choose the transport called HTTP or Streamable HTTP, not SSE." }
                    li { "Claude and ChatGPT call from their own servers, so they need a public https address." }
                    li { "A refused call says what to correct, or when to try again. Ask the assistant to read it out." }
                }
            }
        }
    }
}
