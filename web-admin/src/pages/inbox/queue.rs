use dioxus::prelude::*;
use platform::enquiries::{Author, Counts, EntryKind, InboxPage, State, Summary};

use super::state_badge;
use crate::{form::Fields, ui::Moment};

const TABS: [(Option<State>, &str); 4] = [
    (None, "All"),
    (Some(State::WaitingForSupplier), "To answer"),
    (Some(State::WaitingForAgent), "Answered"),
    (Some(State::Closed), "Closed"),
];

/// Which enquiries the list shows. It travels in links, so that opening one keeps the list as it is.
pub struct Filter {
    pub state: Option<State>,
    pub before: Option<String>,
}

impl Filter {
    pub fn read(asked: &Fields) -> Self {
        Self { state: asked.get("state").parse().ok(), before: asked.given("before").map(Into::into) }
    }

    pub fn link(&self, path: &str) -> String {
        let mut query = url::form_urlencoded::Serializer::new(String::new());
        query.extend_pairs(self.state.map(|state| ("state", <&str>::from(state))));
        query.extend_pairs(self.before.iter().map(|before| ("before", before)));
        format!("{path}?{}", query.finish()).trim_end_matches('?').to_owned()
    }
}

pub fn view(filter: &Filter, page: &InboxPage, counts: &Counts, open: Option<&str>) -> Element {
    let link = |state, before| Filter { state, before }.link("/admin");
    rsx! {
        section { class: "queue", aria_label: "Enquiries",
            header {
                h2 { "Enquiries" }
                nav { class: "tabs", aria_label: "Filter", id: "tabs", "data-live": "replace",
                    for (state, label) in TABS {
                        a { href: link(state, None), aria_current: if state == filter.state { "true" },
                            "{label}"
                            if let Some(state @ State::WaitingForSupplier) = state.filter(|state| counts.of(*state) > 0) {
                                span { class: "count", "{counts.label(state)}" }
                            }
                        }
                    }
                }
            }
            ul { id: "enquiries", "data-live": "replace",
                for enquiry in &page.enquiries {
                    li { {row(enquiry, filter, open)} }
                }
                if page.enquiries.is_empty() {
                    li { class: "empty",
                        p { if counts.is_empty() { "No enquiries yet. They appear here as they arrive." } else { "Nothing here." } }
                    }
                }
                if page.older.is_some() {
                    li { class: "pager", a { class: "button quiet small", href: link(filter.state, page.older.clone()), "Older enquiries" } }
                }
            }
        }
    }
}

fn row(enquiry: &Summary, filter: &Filter, open: Option<&str>) -> Element {
    let preview = match (enquiry.last_kind, enquiry.last_author) {
        (EntryKind::Message, Author::Supplier) => format!("You: {}", enquiry.preview),
        (EntryKind::Closed, Author::Supplier) => "You closed it.".into(),
        (EntryKind::Closed, _) if enquiry.preview.is_empty() => "They closed it.".into(),
        (EntryKind::Message, _) if enquiry.preview.is_empty() => "They sent a file.".into(),
        (EntryKind::Message | EntryKind::Closed, _) => enquiry.preview.clone(),
        (EntryKind::Quoted, _) => "You sent a quote.".into(),
        // Only an acceptance ends in superseding, when there were alternatives.
        (EntryKind::Accepted | EntryKind::Superseded, _) => "They accepted your quote.".into(),
        (EntryKind::Declined, _) => "They declined your quote.".into(),
        (EntryKind::Withdrawn, _) => "You withdrew a quote.".into(),
        (EntryKind::Expired, _) => "Your quote expired.".into(),
    };
    rsx! {
        a {
            class: if enquiry.unread { "enquiry unread" } else { "enquiry" },
            href: filter.link(&format!("/admin/enquiries/{}", enquiry.id)),
            aria_current: if open == Some(&enquiry.id) { "page" },
            if enquiry.unread {
                span { class: "dot", role: "img", aria_label: "Unread" }
            }
            strong { dir: "auto", "{enquiry.subject}" }
            Moment { at: enquiry.updated_at, brief: true }
            span { class: "preview", dir: "auto", "{preview}" }
            span { class: "meta",
                {state_badge(enquiry.state)}
                if let Some(name) = &enquiry.contact_name {
                    span { "{name}" }
                }
            }
        }
    }
}
