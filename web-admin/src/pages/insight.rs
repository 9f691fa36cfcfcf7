use std::collections::BTreeMap;

use chrono::NaiveDate;
use dioxus::prelude::*;
use http::StatusCode;
use platform::records::INSIGHT_DAYS;

use crate::{
    failure::Page,
    login::Admin,
    ui::{Section, duration_text},
};

pub async fn show(admin: Admin) -> Page {
    let insight = admin.platform.insight(&admin.member).await?;
    let total = |days: &BTreeMap<_, i64>| days.values().sum::<i64>().to_string();
    let figures = [
        ("Enquiries", total(&insight.enquiries)),
        ("Calls by assistants", total(&insight.calls)),
        ("Usual first reply", insight.median_wait.map_or("–".into(), |wait| duration_text(wait.num_seconds()))),
        ("Quotes won", Some(insight.won.join(" + ")).filter(|won| !won.is_empty()).unwrap_or("–".into())),
    ];
    let content = || {
        rsx! {
            header { class: "heading",
                div {
                    h1 { "Insight" }
                    p { "The last {INSIGHT_DAYS} days" if insight.is_cut_short { ", counting your latest 10,000 enquiries" } "." }
                }
            }
            dl { class: "figures wide",
                for (label, figure) in figures {
                    div { class: "card", dt { "{label}" } dd { "{figure}" } }
                }
            }
            div { class: "pair charts",
                {daily("Enquiries a day", &insight.enquiries)}
                {daily("Calls a day", &insight.calls)}
                {ranking("Searches that found nothing", &insight.fruitless_searches, "When an assistant looks for something that you do not list, it shows here.")}
                {ranking("What assistants searched for", &insight.searches, "No searches yet.")}
                {ranking("Services enquired about", &insight.services, "No enquiry has named a service yet.")}
                {ranking("Time to first reply", &insight.first_replies, "No enquiries yet.")}
                {ranking("Quotes", &insight.quotes, "No quotes yet.")}
                {ranking("Calls by tool", &insight.tools, "No assistant has called yet.")}
            }
        }
    };
    admin.page(Section::Insight, "Insight", StatusCode::OK, content).await
}

fn daily(title: &str, days: &BTreeMap<NaiveDate, i64>) -> Element {
    let most = days.values().copied().max().unwrap_or(0);
    let label = |day: Option<&NaiveDate>| day.map(|day| day.format("%-d %b").to_string());
    rsx! {
        section { class: "card chart",
            h2 { "{title}" }
            svg { class: "columns-chart", view_box: "0 0 {days.len() * 10} 100", preserve_aspect_ratio: "none", role: "img", "aria-label": "{title}: at most {most}",
                for (index, height) in days.values().map(|count| (100 * count / most.max(1)).max(1)).enumerate() {
                    rect { x: "{index * 10 + 1}", y: "{100 - height}", width: "8", height: "{height}" }
                }
            }
            p { class: "hint spread", span { {label(days.keys().next())} } span { "Busiest day: {most}" } span { {label(days.keys().last())} } }
        }
    }
}

fn ranking(title: &str, counts: &[(String, i64)], if_empty: &str) -> Element {
    let most = counts.iter().map(|(_, count)| *count).max().unwrap_or(0);
    rsx! {
        section { class: "card chart",
            h2 { "{title}" }
            if most == 0 {
                p { class: "hint", "{if_empty}" }
            }
            for (name, count) in counts.iter().filter(|_| most > 0) {
                div {
                    p { class: "spread", span { dir: "auto", "{name}" } strong { "{count}" } }
                    svg { class: "bar", "aria-hidden": "true", rect { width: "{100 * count / most}%", height: "6", rx: "3" } }
                }
            }
        }
    }
}
