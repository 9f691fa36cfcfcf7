use dioxus::prelude::*;
use platform::Time;

#[component]
pub fn Alert(text: Option<String>) -> Element {
    rsx! {
        if let Some(text) = text {
            p { class: "notice bad", role: "alert", "{text}" }
        }
    }
}

/// Confirms what the last request did. A link chooses among our sentences, and cannot supply its own.
#[component]
pub fn Done(what: String) -> Element {
    let text = match what.as_str() {
        "saved" => "Saved. Agents see it from their next call.",
        "imported" => "Your prices are live. Agents see them from their next call.",
        "imported-around-edits" => "Your prices are live. What was added or edited after the preview stays as it is.",
        "imported-unchanged" => "The list has the prices that are live already, so nothing was changed.",
        "undone" => "The import is undone.",
        "undone-around-edits" => "The import is undone, except for the services that you have edited since.",
        "nothing-to-undo" => {
            return rsx! { p { class: "notice", role: "status", "Nothing was changed: there is no such import to undo." } };
        }
        "sent" => "Your enquiry is sent. The reply will appear on this page.",
        "confirm" => "Look for our email, and confirm your address.",
        "confirmed" => "Your address is confirmed.",
        "unsubscribed" => "We will send you no more email about this.",
        "erased" => "Your contact details are erased.",
        "replaced" => "This page has a new link, and the old one is dead. Bookmark it again.",
        "plan" => "Your plan is changed.",
        "kept" => "Saved.",
        "invited" => "The invitation is on its way.",
        "joined" => "You have joined the team. Log in to start.",
        "tested" => "A test is on its way. Reload in a moment to see how it went.",
        "closed" => "The business is erased.",
        "reset-sent" => "If that address has an account, we have emailed it a link.",
        "signed-up" => {
            "Thank you. We have emailed you. Unless the address had an account before, you can log in right away."
        }
        "resolved" => "The report is resolved.",
        "retried" => "Trying again now. Whatever fails comes back here.",
        "deleted" => "Deleted.",
        "password" => "Your password is changed, and other devices are logged out.",
        "address" => "Your address is changed. The old one keeps working.",
        _ => return rsx! {},
    };
    rsx! { p { class: "notice good", role: "status", "{text}" } }
}

/// Shown in UTC until the script puts it in the reader's own time.
#[component]
pub fn Moment(at: Time, #[props(default)] brief: bool) -> Element {
    let text = at.format(if brief { "%-d %b" } else { "%-d %b %Y, %H:%M UTC" });
    rsx! { time { datetime: at.to_rfc3339(), "data-brief": if brief { "" }, "{text}" } }
}

#[component]
pub fn Copyable(text: String) -> Element {
    rsx! {
        div { class: "copyable",
            code { "{text}" }
            button { class: "button quiet small", r#type: "button", "data-copy": "", hidden: true, "Copy" }
        }
    }
}

/// Links to the neighbouring pages of a list, keeping the search `query`.
#[component]
pub fn Pager(page: usize, size: usize, total: usize, query: String) -> Element {
    let link = |page: usize| {
        let mut link = url::form_urlencoded::Serializer::for_suffix(String::from("?"), 1);
        link.extend_pairs([("q", query.as_str())].iter().filter(|_| !query.is_empty()));
        link.append_pair("page", &page.to_string()).finish()
    };
    let pages = total.div_ceil(size);
    rsx! {
        if pages > 1 {
            nav { class: "pager", aria_label: "Pages",
                if page > 1 {
                    a { class: "button quiet small", rel: "prev", href: link(page - 1), "Previous" }
                }
                span { "Page {page} of {pages}" }
                if page < pages {
                    a { class: "button quiet small", rel: "next", href: link(page + 1), "Next" }
                }
            }
        }
    }
}

/// A button that asks before it acts, with no script.
#[component]
pub fn Confirm(
    action: String,
    label: String,
    question: String,
    yes: String,
    #[props(default)] is_main: bool,
    children: Element,
) -> Element {
    rsx! {
        details { class: "confirm",
            summary { class: if is_main { "button small" } else { "button quiet small" }, "{label}" }
            form { class: "stack", method: "post", action,
                p { "{question}" }
                {children}
                div { class: "actions", button { class: "button small", r#type: "submit", "{yes}" } }
            }
        }
    }
}

pub fn size_text(bytes: usize) -> String {
    match bytes {
        ..1_048_576 => format!("{} KB", bytes.div_ceil(1_024)),
        _ => format!("{:.1} MB", bytes as f64 / 1_048_576.0),
    }
}

pub fn duration_text(seconds: i64) -> String {
    match (seconds + 59) / 60 {
        minutes @ ..120 => format!("{} min", minutes.max(1)),
        minutes @ ..2_880 => format!("{} hours", (minutes + 30) / 60),
        minutes => format!("{} days", (minutes + 720) / 1_440),
    }
}

/// A button that opens a form of buttons, with no script.
#[component]
pub fn Menu(label: String, action: String, #[props(default)] shortcut: String, children: Element) -> Element {
    rsx! {
        details { class: "menu", "name": "menu",
            summary { class: "button quiet small", "data-key": shortcut, "{label}" }
            form { method: "post", action, {children} }
        }
    }
}
