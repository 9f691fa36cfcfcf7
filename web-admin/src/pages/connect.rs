use dioxus::prelude::*;
use http::StatusCode;

use crate::{
    failure::Page,
    login::Admin,
    ui::{Assistants, Copyable, Section},
};

pub async fn show(admin: Admin) -> Page {
    let (links, slug) = (admin.platform.links(), &admin.member.tenant().slug);
    let content = || {
        rsx! {
            header { class: "heading",
                div {
                    h1 { "Connect" }
                    p { "You have two addresses: one for people, and one for their AI assistants." }
                }
            }
            section { class: "card stack",
                h2 { "Your page, for people" }
                Copyable { text: links.page(slug) }
                p { a { href: "/s/{slug}", "Open your page" } }
            }
            section { class: "card stack",
                h2 { "Your MCP address, for assistants" }
                p { "Add it to your own assistant and ask about your prices, to try it as a customer would." }
                Assistants { name: "{slug}", url: links.mcp(slug) }
            }
        }
    };
    admin.page(Section::Connect, "Connect", StatusCode::OK, content).await
}
