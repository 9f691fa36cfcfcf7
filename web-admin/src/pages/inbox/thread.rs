use dioxus::prelude::*;
use platform::{
    enquiries::{Author, Details, EntryKind, State, Thread},
    quotes::Quote,
};

use super::{Filter, state_badge};
use crate::{
    conversation::{self, Composer, Viewer},
    form::Problems,
    ui::{Confirm, Glyph, Icon},
};

pub fn view(thread: &Thread, filter: &Filter, draft: &str, problems: &Problems) -> Element {
    let path = format!("/admin/enquiries/{}", thread.id);
    let last =
        thread.history.entries.last().filter(|last| last.author == Author::Supplier && last.kind == EntryKind::Message);
    let viewer = Viewer { is_supplier: true, supplier_name: "", path: &path, quote_actions: &revise_or_withdraw };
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
                    {conversation::history(&thread.history, &viewer)}
                    p { class: "receipt", id: "receipt", "data-live": "replace",
                        match last {
                            Some(last) if last.position <= thread.agent_read => "Read by the agent",
                            Some(_) => "Sent",
                            None if thread.state == State::Closed => "A new message reopens this enquiry.",
                            None => "",
                        }
                    }
                }
            }
            Composer { action: filter.link(&path), draft, problems: problems.clone(),
                a { class: "button quiet small", href: "{path}/quotes", Icon { glyph: Glyph::Tag } "Quote" }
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

fn revise_or_withdraw(quote: &Quote, path: &str) -> Element {
    let builder = path.rsplit_once('/').map_or(path, |(quotes, _)| quotes);
    rsx! {
        a { class: "button quiet small", href: "{builder}?revise={quote.id}", "Revise" }
        Confirm { action: "{path}/withdraw", label: "Withdraw", question: "They will not be able to accept it.", yes: "Yes, withdraw it" }
    }
}
