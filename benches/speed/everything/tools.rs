use loadtest::data;
use serde_json::{Value, json};

use super::{
    Table,
    scene::{ACME, INBOX, OPERATOR, Scene},
};
use crate::{
    client::{ID, result},
    conversations::enquiry,
};

const DIRECTORY: &str = "/mcp";

async fn for_agent(scene: &mut Scene, tool: &str, n: usize) -> Option<Value> {
    let mut arguments = match tool {
        "get_provider_info" | "get_capabilities" | "get_pricing" => json!({}),
        "get_services" => json!({ "query": "oak bracket" }),
        "estimate_price" => json!({ "items": [{ "service_id": scene.service_id, "quantity": 3 }] }),
        "create_enquiry" => enquiry(n),
        "get_conversation" | "get_context" => scene.key(json!({})),
        "get_upload_link" => scene.key(json!({ "file_name": "plan.pdf" })),
        "save_notes" => scene.key(json!({ "notes": format!("Ask about {n}") })),
        "send_message" | "close_enquiry" => {
            scene.reply(n).await;
            scene.key(json!({ "message": format!("Question {n}") }))
        }
        "respond_to_quote" => {
            let quote_id = scene.quote().await;
            scene.key(json!({ "quote_id": quote_id, "decision": "decline" }))
        }
        "search_suppliers" | "search" => data::search(n),
        "fetch" => json!({ "id": "acme" }),
        "check_enquiries" => json!({ "enquiries": [scene.key(json!({}))] }),
        "request_quotes" => {
            json!({ "suppliers": ["acme", "s0", "s1", "s2", "s3"], "subject": "A boiler", "initial_message": format!("For flat {n}") })
        }
        _ => return None,
    };
    // An argument that is new each time keeps the answer from being replayed.
    (arguments["fresh"], arguments["supplier"]) = (n.into(), "acme".into());
    Some(arguments)
}

async fn for_staff(scene: &mut Scene, tool: &str, n: usize) -> Option<Value> {
    let id = scene.long["conversation_id"].clone();
    Some(match tool {
        "list_enquiries" | "get_services" | "get_pricing" => json!({}),
        "get_enquiry" => json!({ "conversation_id": id }),
        "reply" => json!({ "conversation_id": id, "message": format!("Answer {n}") }),
        "add_note" => json!({ "conversation_id": id, "note": format!("Note {n}") }),
        "send_quote" => scene.offer(),
        "close_enquiry" => {
            scene.reply(n).await;
            json!({ "conversation_id": id })
        }
        "save_service" => json!({ "service_id": scene.service_id, "price": n.to_string() }),
        "propose_price_list" => json!({ "services": [{ "name": "Labour", "price": n.to_string() }] }),
        "delete_service" => json!({ "service_id": scene.new_service(n).await }),
        _ => return None,
    })
}

async fn for_operator(scene: &mut Scene, tool: &str, n: usize) -> Option<Value> {
    let for_real = |mut arguments: Value| {
        arguments["dry_run"] = false.into();
        arguments
    };
    let (other, trial) =
        (json!({ "supplier": "s5", "reason": "A trial" }), json!({ "run": "bench", "suppliers": [data::supplier(n)] }));
    let (first, arguments) = match tool {
        "get_overview" | "get_site" | "list_plans" | "list_reports" | "list_failed_jobs" | "list_suppliers" => {
            return Some(json!({}));
        }
        "get_audit_log" => return Some(json!({})),
        "resolve_report" => (None, json!({ "report_id": scene.new_report(n).await })),
        "get_supplier" => return Some(json!({ "supplier": "acme" })),
        "set_site" => (None, json!({ "name": format!("Site {n}") })),
        "set_plan" => (None, json!({ "name": "bench", "calls_per_second": 1_000_000 + n })),
        "assign_plan" => {
            (None, json!({ "supplier": "s4", "plan": if n.is_multiple_of(2) { "free" } else { "bench" } }))
        }
        "override_limits" => (None, json!({ "supplier": "s4", "calls_per_second": 1_000 + n })),
        "discard_job" => (None, json!({ "kind": "webhook", "subject": scene.dead_job(n).await })),
        "retry_jobs" => (None, json!({})),
        "approve_supplier" => (None, other),
        "unlist_supplier" => (Some(("relist_supplier", other.clone())), other),
        "relist_supplier" => (Some(("unlist_supplier", other.clone())), other),
        "suspend_supplier" => (Some(("restore_supplier", other.clone())), other),
        "restore_supplier" => (Some(("suspend_supplier", other.clone())), other),
        "add_test_suppliers" => (None, trial),
        "remove_test_suppliers" => (Some(("add_test_suppliers", trial)), json!({})),
        _ => return None,
    };
    if let Some((tool, arguments)) = first {
        scene.call(OPERATOR, tool, for_real(arguments)).await;
    }
    Some(for_real(arguments))
}

/// The methods besides `tools/call`, as their name for the header and their parameters.
fn other(method: &str, scene: &Scene) -> (&'static str, String) {
    let prefix = &scene.service_id[..2];
    match method {
        "resources/read" => ("tradedoor://acme/catalogue", r#""uri":"tradedoor://acme/catalogue""#.into()),
        "prompts/get" => ("compare_prices", r#""name":"compare_prices""#.into()),
        "completion/complete" => (
            "",
            format!(
                r#""ref":{{"type":"ref/prompt","name":"compare_prices"}},"argument":{{"name":"service_id","value":"{prefix}"}}"#
            ),
        ),
        _ => ("", String::new()),
    }
}

pub async fn all(table: &mut Table) {
    for method in
        ["server/discover", "resources/list", "resources/read", "prompts/list", "prompts/get", "completion/complete"]
    {
        let run = async |scene: &mut Scene, _| {
            let (name, params) = other(method, scene);
            Some(scene.time(&scene.endpoint(ACME).message(Some(ID), method, name, &params)).await)
        };
        table.time(&format!("`{method}`"), run).await;
    }
    let mut tools = Vec::new();
    for door in [ACME, DIRECTORY, INBOX, OPERATOR] {
        let scene = &mut table.scenes[0];
        let request = scene.endpoint(door).message(Some(ID), "tools/list", "", "");
        let listed = result(scene.connection.send(&request).await)["tools"].take();
        let named =
            |tool: &Value| (tool["annotations"]["readOnlyHint"] != true, door, super::scene::text(&tool["name"]));
        tools.extend(listed.as_array().unwrap().iter().map(named));
    }
    tools.sort_by_key(|(writes, ..)| *writes);
    for (_, door, tool) in tools {
        let run = async |scene: &mut Scene, n| {
            let arguments = match door {
                INBOX => for_staff(scene, &tool, n).await,
                OPERATOR => for_operator(scene, &tool, n).await,
                _ => for_agent(scene, &tool, n).await,
            };
            Some(scene.time(&scene.endpoint(door).call(ID, &tool, arguments?)).await)
        };
        table.time(&format!("`{tool}` at `{}`", door.replace("acme", "{slug}")), run).await;
    }
}
