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
                a { class: "button quiet", href: "/admin/agent-view", "See what agents see" }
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
            section { class: "card stack",
                h2 { "The directory" }
                p { if admin.member.tenant().presence.is_listed { "Searches of the directory can find you." } else { "You are not in the directory." } }
                p { "An owner can change that, and prove your website, under " a { href: "/admin/settings", "Settings" } "." }
            }
            section { class: "card stack",
                h2 { "For your own website" }
                p { "Paste this into your contact page, or send it to whoever looks after your site. It shows people and assistants the way here." }
                Copyable { text: snippet(&links.page(slug), &links.mcp(slug)) }
            }
        }
    };
    admin.page(Section::Connect, "Connect", StatusCode::OK, content).await
}

/// It holds only our own addresses, so nothing in it needs escaping.
fn snippet(page: &str, mcp: &str) -> String {
    format!(
        "<p><a href=\"{page}\">See our prices and send an enquiry</a>.\n\
         AI assistants can do both through our MCP server at\n\
         <a href=\"{mcp}/server-card\" type=\"application/mcp-server-card+json\">{mcp}</a></p>"
    )
}
