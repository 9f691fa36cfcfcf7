//! Assigning, labelling, snoozing and closing: the menus, and the one address that they all post to.

use axum::response::{IntoResponse, Redirect};
use chrono::TimeDelta;
use dioxus::prelude::*;
use platform::{
    Error,
    accounts::Role,
    enquiries::State,
    inbox::{Thread, Triage},
};

use super::{Desk, View};
use crate::{
    failure::Page,
    form::{Asked, Fields},
    login::Admin,
    ui::Menu,
};

const CLOSES: [(&str, &str); 5] = [
    ("close:", "Close"),
    ("close:won", "Close as won"),
    ("close:lost", "Close as lost"),
    ("close:no_answer", "Close: no answer"),
    ("close:spam", "Spam: close and block"),
];
const SNOOZES: [(&str, &str); 4] = [
    ("snooze:3", "Snooze for 3 hours"),
    ("snooze:24", "Snooze for a day"),
    ("snooze:72", "Snooze for 3 days"),
    ("snooze:168", "Snooze for a week"),
];

fn read(fields: &Fields) -> Option<Triage> {
    let (verb, detail) = fields.get("action").split_once(':').unwrap_or((fields.get("action"), ""));
    Some(match verb {
        "assign" => Triage::Assign(detail.parse().ok()),
        "label" => Triage::Label(if detail.is_empty() { fields.text("label") } else { detail.into() }),
        "unlabel" => Triage::Unlabel(detail.into()),
        "snooze" => Triage::Snooze(detail.parse::<u16>().ok().map(|hours| TimeDelta::hours(hours.into()))),
        "close" => Triage::Close(detail.parse().ok()),
        "block" | "unblock" => Triage::Block(verb == "block"),
        "read" | "unread" => Triage::Read(verb == "read"),
        "discard" => Triage::DiscardDrafts,
        _ => return None,
    })
}

pub async fn triage(Admin { platform, member }: Admin, Asked(asked): Asked, fields: Fields) -> Page {
    let (ids, action): (Vec<_>, _) = (fields.all("id").collect(), fields.get("action"));
    match action {
        "erase" => platform.erase_enquiries(&member, &ids).await?,
        _ => {
            platform
                .triage(&member, &ids, &read(&fields).ok_or_else(|| Error::invalid("action", "Choose what to do."))?)
                .await?
        }
    }
    let back = match ids[..] {
        [id] if fields.has("stay") && !matches!(action, "erase" | "unread") => {
            format!("/admin/enquiries/{}", id.trim())
        }
        _ => "/admin".into(),
    };
    Ok(Redirect::to(&View::read(&asked).link(&back)).into_response())
}

fn assignments(desk: &Desk) -> Vec<(String, String)> {
    let people = desk.team.iter().map(|person| {
        (
            format!("assign:{}", person.id),
            format!("Assign to {}", if desk.admin.member.id() == Some(person.id) { "me" } else { &person.email }),
        )
    });
    people.chain([("assign:".into(), "Assign to nobody".into())]).collect()
}

fn buttons<S: AsRef<str>>(actions: impl IntoIterator<Item = (S, S)>) -> Element {
    rsx! {
        for (value, label) in actions {
            button { name: "action", value: value.as_ref(), {label.as_ref()} }
        }
    }
}

/// For the enquiries that are ticked in the list.
pub fn bulk_bar(desk: &Desk) -> Element {
    let fixed = [("read", "Mark as read"), ("unread", "Mark as unread")].into_iter().chain(CLOSES).chain(SNOOZES);
    let labels = desk.labels.iter().map(|label| (format!("label:{label}"), format!("Label “{label}”")));
    let actions =
        fixed.map(|(value, label)| (value.to_owned(), label.to_owned())).chain(assignments(desk)).chain(labels);
    rsx! {
        form { class: "bulk search", id: "bulk", method: "post", action: desk.view.link("/admin/triage"),
            select { name: "action", aria_label: "With the ticked enquiries",
                for (value, label) in actions {
                    option { value, "{label}" }
                }
            }
            button { class: "button", r#type: "submit", "Apply" }
        }
    }
}

pub fn toolbar(desk: &Desk, thread: &Thread) -> Element {
    let menu = |label: &str, key: &str, items: Element| {
        rsx! {
            Menu { label, shortcut: key, action: desk.view.link("/admin/triage"),
                input { r#type: "hidden", name: "id", value: "{thread.id}" }
                input { r#type: "hidden", name: "stay", value: "yes" }
                {items}
            }
        }
    };
    let unused = desk.labels.iter().filter(|label| !thread.labels.contains(label)).take(12);
    let labels = rsx! {
        div { class: "search",
            input { name: "label", aria_label: "A new label", placeholder: "A new label" }
            button { class: "button quiet", name: "action", value: "label", "Add" }
        }
        {buttons(unused.map(|label| (format!("label:{label}"), label.clone())))}
        {buttons(thread.labels.iter().map(|label| (format!("unlabel:{label}"), format!("Remove “{label}”"))))}
    };
    let more = rsx! {
        {buttons([("unread", "Mark as unread"), if thread.is_blocked { ("unblock", "Unblock the sender") } else { ("block", "Close and block the sender") }])}
        if desk.admin.member.role() == Role::Owner {
            details {
                summary { class: "error", "Erase…" }
                button { class: "error", name: "action", value: "erase", "Yes, erase it for good, for the customer too" }
            }
        }
    };
    rsx! {
        div { class: "toolbar",
            {menu("Close", "e", buttons(CLOSES))}
            if thread.state != State::Closed {
                {menu("Snooze", "s", buttons(thread.snoozed_until.map(|_| ("snooze:", "Wake it now")).into_iter().chain(SNOOZES)))}
            }
            {menu("Assign", "a", buttons(assignments(desk)))}
            {menu("Label", "l", labels)}
            {menu("More", "", more)}
        }
    }
}
