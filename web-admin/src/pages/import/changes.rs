//! Every change that an import would make, with the large ones first.

use dioxus::prelude::*;
use platform::catalogue::import::{Change, Move, Report};

const PAGE_SIZE: usize = 500;

#[derive(Clone, Copy, PartialEq)]
enum Group {
    Large,
    Removed,
    Changed,
    Added,
}

fn all(report: &Report) -> Vec<(Group, &Change)> {
    let (large, small) = report.changed.split_at(report.changed.partition_point(Change::is_large));
    let groups = [
        (Group::Large, large),
        (Group::Removed, &report.removed),
        (Group::Changed, small),
        (Group::Added, &report.added),
    ];
    groups.into_iter().flat_map(|(group, changes)| changes.iter().map(move |change| (group, change))).collect()
}

fn page_count(report: &Report) -> usize {
    (report.changed.len() + report.removed.len() + report.added.len()).div_ceil(PAGE_SIZE).max(1)
}

pub fn figures(report: &Report) -> Element {
    let Report { added, changed, removed, unchanged, .. } = report;
    let figures =
        [("Added", added.len()), ("Changed", changed.len()), ("Removed", removed.len()), ("Unchanged", *unchanged)];
    let large = changed.partition_point(Change::is_large);
    rsx! {
        dl { class: "figures",
            for (label, count) in figures {
                div { class: "card", dt { "{label}" } dd { "{count}" } }
            }
        }
        if large > 0 {
            p { class: "notice bad",
                if large == 1 { "One service has a large change of price. " } else { "{large} services have large changes of price. " }
                a { href: "#changes", "Check before you publish" }
            }
        }
        if !removed.is_empty() {
            p { class: "notice bad",
                if removed.len() == 1 { "One service is" } else { "{removed.len()} services are" }
                " not in this list, and will be removed unless you tick the box below."
            }
        }
    }
}

pub fn list(report: &Report, page: usize) -> Element {
    let (all, page) = (all(report), page.clamp(1, page_count(report)));
    let shown = all.chunks(PAGE_SIZE).nth(page - 1).unwrap_or_default();
    let title = |group| match group {
        Group::Large => "Large changes",
        Group::Removed => "Removed",
        Group::Changed => "Changed",
        Group::Added => "Added",
    };
    rsx! {
        div { class: "stack", id: "changes",
            for changes in shown.chunk_by(|one, other| one.0 == other.0) {
                h2 { class: "category", {title(changes[0].0)} }
                ul { class: "card listing",
                    for (_, change) in changes { {row(change)} }
                }
            }
            if all.len() > PAGE_SIZE {
                p { class: "hint", "These are changes {(page - 1) * PAGE_SIZE + 1} to {(page - 1) * PAGE_SIZE + shown.len()} of {all.len()}." }
            }
        }
    }
}

/// Buttons of the preview's form, so that turning a page keeps the answers.
pub fn pages(report: &Report, page: usize) -> Element {
    let (last, page) = (page_count(report), page.clamp(1, page_count(report)));
    rsx! {
        if page > 1 {
            button { class: "button quiet small", r#type: "submit", name: "page", value: "{page - 1}", "Earlier changes" }
        }
        if page < last {
            button { class: "button quiet small", r#type: "submit", name: "page", value: "{page + 1}", "More changes" }
        }
    }
}

fn row(change: &Change) -> Element {
    rsx! {
        li {
            div {
                strong { "{change.name}" }
                if let Some(category) = &change.category {
                    p { class: "hint", "{category}" }
                }
                if let Some(description) = &change.description {
                    p { class: "description prose", "{description}" }
                }
                for detail in &change.details {
                    p { class: "hint prose", "Was {detail}" }
                }
            }
            ul { class: "prices",
                if change.moves.is_empty() {
                    for price in change.price.split("; ") { li { "{price}" } }
                }
                for one in &change.moves { {price_move(one)} }
            }
        }
    }
}

fn price_move(Move { variant, from, to, percent, is_large, .. }: &Move) -> Element {
    let mark = match (percent, from, to) {
        (Some(percent), ..) => format!("{}{percent}%", if percent.is_sign_positive() { "+" } else { "" }),
        (_, None, _) => "New".into(),
        (_, _, None) => "Removed".into(),
        _ => "Changed".into(),
    };
    rsx! {
        li {
            if let Some(variant) = variant {
                span { class: "variant", "{variant} " }
            }
            if let Some(to) = to { strong { "{to} " } }
            span { class: if *is_large { "badge urgent" } else { "badge" }, "{mark}" }
            if let Some(from) = from { small { "Was {from}" } }
        }
    }
}
