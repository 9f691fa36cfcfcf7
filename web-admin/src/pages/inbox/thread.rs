use dioxus::prelude::*;
use platform::{
    enquiries::{Author, Details, EntryKind, State},
    inbox::{Draft, Note, SavedReply, Thread},
    quotes::Quote,
    random_token,
};

use super::{Desk, sorting, state_badge};
use crate::{
    conversation::{self, Composer, Viewer},
    form::{Fields, Problems},
    ui::{Confirm, Glyph, Icon, Moment},
};

/// What goes in the reply box and the note box.
pub struct Typing<'a> {
    pub typed: &'a Fields,
    pub problems: &'a Problems,
    /// Without a script, a saved reply or a draft is put in the box by a link: its number, or `draft`.
    pub insert: &'a str,
}

pub fn view(desk: &Desk, thread: &Thread, saved: &[SavedReply], typing: Typing) -> Element {
    let path = format!("/admin/enquiries/{}", thread.id);
    let last =
        thread.history.entries.last().filter(|last| last.author == Author::Supplier && last.kind == EntryKind::Message);
    // Below a private note, "Sent" would alarm.
    let last = last.filter(|last| thread.notes.iter().all(|note| note.after_position < last.position));
    let quote_actions = |quote: &Quote, path: &str| {
        if desk.may_write() {
            revise_or_withdraw(quote, path)
        } else {
            rsx! {}
        }
    };
    let viewer = Viewer {
        is_supplier: true,
        name_of_supplier: &|entry| desk.name(entry.by).into(),
        path: &path,
        quote_actions: &quote_actions,
    };
    rsx! {
        section { class: "thread", aria_labelledby: "subject",
            header { id: "thread-head", "data-live": "replace",
                a { class: "back", href: desk.view.link("/admin"), aria_label: "Back to the inbox", "data-key": "u", Icon { glyph: Glyph::Back } }
                div { class: "title",
                    h2 { id: "subject", dir: "auto", "{thread.subject}" }
                    {badges(desk, thread)}
                }
                if desk.may_write() {
                    {sorting::toolbar(desk, thread)}
                }
            }
            div { class: "scroller", tabindex: "0", role: "log", aria_label: "Conversation",
                div {
                    {details(&thread.details, &thread.repeats)}
                    ol { class: "history", id: "history", "data-live": "items",
                        for entry in &thread.history.entries {
                            {conversation::item(&thread.history, entry, &viewer)}
                            for found in thread.notes.iter().filter(|note| note.after_position == entry.position) {
                                {note(desk, found)}
                            }
                        }
                    }
                    div { id: "tail", "data-live": "replace",
                        p { class: "receipt",
                            match last {
                                _ if thread.is_blocked => "This sender is blocked.",
                                Some(last) if last.position <= thread.agent_read => "Read by the agent",
                                Some(_) => "Sent",
                                None if thread.state == State::Closed => "A new message reopens this enquiry.",
                                None => "",
                            }
                        }
                        if desk.may_write() {
                            {drafts(desk, thread, &path)}
                        }
                    }
                }
            }
            if desk.may_write() {
                {boxes(desk, thread, saved, typing, &path)}
            }
        }
    }
}

fn badges(desk: &Desk, thread: &Thread) -> Element {
    rsx! {
        p { class: "badges",
            {state_badge(thread.state, thread.outcome)}
            if let Some(until) = thread.snoozed_until {
                span { class: "badge", "Snoozed until " Moment { at: until } }
            }
            if thread.assignee.is_some() {
                span { class: "badge", "For: {desk.name(thread.assignee)}" }
            }
            for label in &thread.labels {
                span { class: "badge", "{label}" }
            }
        }
    }
}

fn details(details: &Details, repeats: &[String]) -> Element {
    let facts = details.facts();
    rsx! {
        if !repeats.is_empty() {
            p { class: "notice details", "The same words came again within minutes: "
                for (index, id) in repeats.iter().take(10).enumerate() {
                    a { href: "/admin/enquiries/{id}", "likely repeat {index + 1}" } " "
                }
            }
        }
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

fn note(desk: &Desk, note: &Note) -> Element {
    rsx! {
        li { class: "entry ours note", id: "note-{note.id}",
            p { class: "by", "Private note · {desk.name(note.by)} · " Moment { at: note.at } }
            p { class: "bubble prose", dir: "auto", "{note.text}" }
        }
    }
}

fn drafts(desk: &Desk, thread: &Thread, path: &str) -> Element {
    rsx! {
        if !thread.drafts.is_empty() {
            form { class: "card stack draft", method: "post", action: desk.view.link("/admin/triage"),
                strong { "Your assistant has drafted this. Nothing is sent yet." }
                input { r#type: "hidden", name: "id", value: "{thread.id}" }
                input { r#type: "hidden", name: "stay", value: "yes" }
                for draft in &thread.drafts {
                    match draft {
                        Draft::Reply(text) => rsx! {
                            p { class: "prose", dir: "auto", "{text}" }
                            p { a { class: "button small", href: "{path}?insert=draft#message", "data-insert": "{text}", "Put it in the reply box" } }
                        },
                        Draft::Quote(_) => rsx! { p { a { class: "button small", href: "{path}/quotes?draft=yes", "Check the drafted quote" } } },
                    }
                }
                p { button { class: "button quiet small", name: "action", value: "discard", "Discard" } }
            }
        }
    }
}

fn boxes(
    desk: &Desk,
    thread: &Thread,
    saved: &[SavedReply],
    Typing { typed, problems, insert }: Typing,
    path: &str,
) -> Element {
    let crate::login::Admin { platform, member } = desk.admin;
    let filled: Vec<_> = saved.iter().map(|reply| platform.fill_in(reply, member, thread)).collect();
    let drafted = thread.drafts.iter().find_map(|draft| if let Draft::Reply(text) = draft { Some(text) } else { None });
    let inserted =
        if insert == "draft" { drafted } else { insert.parse().ok().and_then(|index: usize| filled.get(index)) };
    let (is_note, keep_as) = (typed.has("note"), format!("{}:{}", member.id().unwrap_or_default(), thread.id));
    rsx! {
        div { class: "boxes",
            Composer {
                action: desk.view.link(path),
                draft: inserted.map_or(typed.get("message"), String::as_str),
                problems: if is_note { Problems::default() } else { problems.clone() },
                keep_as: "{keep_as}",
                input { r#type: "hidden", name: "seen", value: "{thread.position}" }
                a { class: "button quiet small", href: "{path}/quotes", "data-key": "q", Icon { glyph: Glyph::Tag } span { "Quote" } }
                details { class: "menu up", "name": "menu",
                    summary { class: "button quiet small", "Saved" }
                    div {
                        for (index, (reply, text)) in saved.iter().zip(&filled).enumerate() {
                            a { href: "{path}?insert={index}#message", "data-insert": "{text}", "{reply.title}" }
                        }
                        a { class: "hint", href: "/admin/replies", "Edit saved replies" }
                    }
                }
            }
            details { class: "noting", open: is_note,
                summary { "data-key": "n", "Private note" }
                form { class: "search", method: "post", action: desk.view.link(&format!("{path}/notes")), "data-keep": "{keep_as}",
                    input { r#type: "hidden", name: "request_id", value: random_token() }
                    textarea { name: "note", rows: "2", required: true, aria_label: "A private note", placeholder: "Only your team sees this", {typed.get("note")} }
                    button { class: "button quiet", r#type: "submit", "Add note" }
                }
                if let Some(error) = problems.first().filter(|_| is_note) {
                    p { class: "error", role: "alert", "{error}" }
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
