use dioxus::prelude::*;
use platform::{
    enquiries::{Author, Details, Entry, EntryKind, State, Thread},
    random_token,
};

use super::{Filter, state_badge};
use crate::{
    form::Problems,
    ui::{Glyph, Icon, Moment},
};

pub fn view(thread: &Thread, filter: &Filter, draft: &str, problems: &Problems) -> Element {
    let path = format!("/admin/enquiries/{}", thread.id);
    let last = thread.entries.last().filter(|last| last.author == Author::Supplier && last.kind == EntryKind::Message);
    rsx! {
        section { class: "thread", aria_labelledby: "subject",
            header { id: "thread-head", "data-live": "replace",
                a { class: "back", href: filter.link("/admin"), aria_label: "Back to the inbox", Icon { glyph: Glyph::Back } }
                div {
                    h2 { id: "subject", dir: "auto", "{thread.subject}" }
                    {state_badge(thread.state)}
                }
                if thread.state != State::Closed {
                    form { method: "post", action: filter.link(&format!("{path}/close")),
                        button { class: "button quiet small", r#type: "submit", "Close enquiry" }
                    }
                }
            }
            div { class: "scroller", tabindex: "0", role: "log", aria_label: "Conversation",
                div {
                    {details(&thread.details)}
                    ol { class: "history", id: "history", "data-live": "append",
                        for entry in &thread.entries {
                            {entry_view(entry)}
                        }
                    }
                    p { class: "receipt", id: "receipt", "data-live": "replace",
                        match last {
                            Some(last) if last.position <= thread.agent_read => "Read by the agent",
                            Some(_) => "Sent. The agent sees it when it next checks.",
                            None if thread.state == State::Closed => "A new message reopens this enquiry.",
                            None => "",
                        }
                    }
                }
            }
            form { class: "composer", method: "post", action: filter.link(&path),
                // Sending the same form twice, as a double click does, then counts once.
                input { r#type: "hidden", name: "request_id", value: random_token() }
                if let Some(error) = problems.of("message").or(problems.general.clone()) {
                    p { class: "error", role: "alert", "{error}" }
                }
                textarea { id: "message", name: "message", rows: "2", required: true, dir: "auto", aria_label: "Your reply", placeholder: "Write your reply…", "{draft}" }
                button { class: "button", r#type: "submit", title: "Ctrl+Enter", "Send" }
            }
        }
    }
}

fn details(details: &Details) -> Element {
    let technologies = Some(details.technologies.join(", ")).filter(|list| !list.is_empty());
    let facts = [
        ("Service", &details.service_name),
        ("Name", &details.contact_name),
        ("Email", &details.contact_email),
        ("Location", &details.location),
        ("Budget", &details.budget),
        ("Needed by", &details.needed_by),
        ("Technologies", &technologies),
        ("Project", &details.project_summary),
        ("Their reference", &details.agent_reference),
    ];
    let facts: Vec<_> = facts.into_iter().filter_map(|(label, value)| Some((label, value.clone()?))).collect();
    rsx! {
        if !facts.is_empty() || !details.answers.is_empty() {
            div { class: "card stack details",
                if !facts.is_empty() {
                    dl { class: "facts",
                        for (label, value) in facts {
                            dt { "{label}" }
                            dd { class: "prose", dir: "auto", "{value}" }
                        }
                    }
                }
                if !details.answers.is_empty() {
                    table {
                        thead { tr { th { "Question" } th { "Answer" } } }
                        tbody {
                            for answer in &details.answers {
                                tr { td { "{answer.question}" } td { class: "prose", dir: "auto", "{answer.answer}" } }
                            }
                        }
                    }
                }
            }
        }
    }
}

fn entry_view(entry: &Entry) -> Element {
    let (side, who) = match entry.author {
        Author::Supplier => ("ours", "You"),
        Author::Agent => ("theirs", "The customer’s AI agent"),
        Author::Buyer => ("theirs", "The customer"),
    };
    match entry.kind {
        EntryKind::Message => rsx! {
            li { class: "entry {side}", id: "entry-{entry.position}",
                p { class: "by", "{who} · " Moment { at: entry.at } }
                p { class: "bubble prose", dir: "auto", "{entry.text}" }
            }
        },
        EntryKind::Closed => rsx! {
            li { class: "entry event", id: "entry-{entry.position}",
                p { class: "by", "{who} closed this enquiry · " Moment { at: entry.at } }
                if !entry.text.is_empty() {
                    p { class: "prose", dir: "auto", "“{entry.text}”" }
                }
            }
        },
    }
}
