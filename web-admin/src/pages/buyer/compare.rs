//! The quotes of several suppliers, side by side. Each is answered on its conversation's own page.

use axum::{
    extract::{Path, State},
    response::{IntoResponse, Redirect},
};
use dioxus::prelude::*;
use platform::{
    Platform,
    enquiries::{Author, Conversation, EnquiryAccess},
    quotes::Status,
};

use super::page::state_badge;
use crate::{
    conversation::{self, offer_table, status_badge},
    failure::Page,
    form::Asked,
    ui::{self, Confirm, Done, domain_badge},
};

const REPLY_CHARS: usize = 280;

pub async fn show(State(platform): State<Platform>, Path(key): Path<String>, Asked(asked): Asked) -> Page {
    let comparison = platform.comparison(&key).await?;
    let (accesses, reads) = (comparison.accesses(), platform.compared_conversations(&comparison).await?);
    let path = format!("/e/compare/{}", key.trim());
    let content = rsx! {
        header { class: "intro",
            p { class: "hint", "Your request for quotes. No supplier sees who else you asked." }
            h1 { dir: "auto", "{accesses[0].subject()}" }
        }
        div { class: "stack", "data-events": "{path}/events", "data-page": "{path}",
            Done { what: asked.get("done") }
            if comparison.left_out > 0 {
                p { class: "notice", "A conversation whose link was replaced is not shown here. Open it with its new link." }
            }
            div { class: "side-by-side", id: "suppliers", "data-live": "replace",
                for (access, read) in accesses.iter().zip(&reads) {
                    {column(access, read, &platform.buyer_path(access))}
                }
            }
            section { class: "card stack",
                h2 { "Privacy" }
                p { "Anyone with this page’s link can read and reply in all of these conversations, so keep it to yourself." }
                Confirm {
                    action: "{path}/replace-link",
                    label: "Replace all links",
                    question: "This link, each conversation’s link and your assistant’s tokens stop working, and you get new ones.",
                    yes: "Yes, replace them",
                }
            }
        }
    };
    Ok(ui::plain_page("Your quotes", content).into_response())
}

fn column(access: &EnquiryAccess, read: &Conversation, path: &str) -> Element {
    let (tenant, quotes) = (access.tenant(), &read.history.quotes);
    let mut shown: Vec<_> =
        quotes.iter().filter(|quote| matches!(quote.status, Status::Open | Status::Accepted)).collect();
    if shown.is_empty() {
        shown.extend(quotes.iter().max_by_key(|quote| quote.sent_at));
    }
    let reply =
        read.history.entries.iter().rfind(|e| e.author == Author::Supplier && e.seq.is_some() && !e.text.is_empty());
    let reply = reply.map(|entry| match entry.text.char_indices().nth(REPLY_CHARS) {
        Some((end, _)) => format!("{}…", &entry.text[..end]),
        None => entry.text.clone(),
    });
    let has_open_quote = shown.iter().any(|quote| quote.status == Status::Open);
    rsx! {
        article { class: "card stack",
            h2 { a { href: "/s/{tenant.slug}", dir: "auto", "{tenant.profile.name}" } }
            p { class: "marks", {state_badge(read.state)} {domain_badge(tenant)} }
            if shown.is_empty() {
                p { class: "hint", "No quote yet." }
            }
            for quote in shown {
                p { class: "marks", strong { class: "sum", "{quote.total()}" } {status_badge(quote.status)} }
                {offer_table(&quote.offer, quote.valid_until)}
            }
            if let Some(reply) = reply {
                p { class: "prose terms", dir: "auto", strong { "Last reply: " } "{reply}" }
            }
            p {
                a { class: if has_open_quote { "button small" } else { "button quiet small" }, href: path,
                    if has_open_quote { "Accept, decline or reply" } else { "Open the conversation" }
                }
            }
        }
    }
}

pub async fn events(State(platform): State<Platform>, Path(key): Path<String>) -> Page {
    let comparison = platform.comparison(&key).await?;
    let watches = comparison.accesses().iter().map(|access| platform.watch_conversation(access)).collect();
    // Once one link is replaced the stream ends, and the browser opens one for the rest.
    Ok(conversation::changes_in_any(watches, (platform, key, comparison.left_out), |(platform, key, left_out)| {
        Box::pin(async move { platform.comparison(key).await.is_ok_and(|now| now.left_out == *left_out) })
    }))
}

pub async fn replace_links(State(platform): State<Platform>, Path(key): Path<String>) -> Page {
    let path = platform.replace_comparison(&platform.comparison(&key).await?).await?;
    Ok(Redirect::to(&format!("{path}?done=replaced")).into_response())
}
