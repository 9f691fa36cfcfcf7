//! "See what agents see": runs the real tools, and shows their answers untouched.

use axum::Extension;
use dioxus::prelude::*;
use futures_util::future::BoxFuture;
use http::StatusCode;
use platform::{Platform, suppliers::PublicTenant};
use serde_json::{Value, json};

use crate::{
    failure::Page,
    form::Asked,
    login::Admin,
    ui::{Glyph, Icon, Section},
};

/// Runs a read-only tool. The program passes it in, so that pages need not know about MCP.
pub type RunTool = fn(Platform, PublicTenant, &'static str, Value) -> BoxFuture<'static, Result<Value, String>>;

pub async fn show(admin: Admin, Extension(run): Extension<RunTool>, Asked(asked): Asked) -> Page {
    let call = async |tool, arguments: Value| {
        let answer = run(admin.platform.clone(), admin.member.tenant().clone(), tool, arguments).await;
        (tool, answer.unwrap_or_else(Value::String))
    };
    let services = call("get_services", json!({ "query": asked.get("q") })).await;
    let first = services.1["services"][0]["service_id"].clone();
    let prices = call("get_pricing", json!({ "service_id": asked.given("q").map(|_| &first) })).await;
    let price = &prices.1["prices"][0];
    let item =
        json!({ "service_id": price["service_id"], "variant": price["variant"], "unit": price["unit"], "quantity": 3 });
    let estimate =
        if price.is_object() { Some(call("estimate_price", json!({ "items": [item] })).await) } else { None };
    let mut answers = vec![
        ("What do you offer?", services),
        ("What does it cost?", prices),
        ("Who are you?", call("get_provider_info", json!({})).await),
        ("What can you do?", call("get_capabilities", json!({})).await),
    ];
    answers.extend(estimate.map(|estimate| ("What would three of the first one cost?", estimate)));

    let content = || {
        rsx! {
            header { class: "heading",
                div {
                    a { class: "back", href: "/admin/connect", Icon { glyph: Glyph::Back } "Connect" }
                    h1 { "See what agents see" }
                    p { "These are the real answers that an assistant gets. It puts them in its own words." }
                }
            }
            form { class: "search", role: "search", method: "get",
                input { r#type: "search", name: "q", value: asked.get("q"), aria_label: "What a customer asks for", placeholder: "Try what a customer would ask for" }
                button { class: "button quiet", r#type: "submit", "Ask" }
            }
            for (index, (question, (tool, answer))) in answers.iter().enumerate() {
                details { class: "card fold", open: index < 2,
                    summary { "{question} " code { class: "hint", "{tool}" } }
                    pre { "{answer:#}" }
                }
            }
        }
    };
    admin.page(Section::Connect, "See what agents see", StatusCode::OK, content).await
}
