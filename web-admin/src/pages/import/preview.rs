//! One form with the questions, the changes and the supplier's own tables, so that Publish sends every correction.

use dioxus::prelude::*;
use http::StatusCode;
use platform::catalogue::{
    import::{Import, Outcome, Report},
    price_list::{LeftOut, Question},
};

use super::{Answers, changes, source};
use crate::{
    failure::Page,
    login::Admin,
    ui::{Alert, Glyph, Icon, Section},
};

/// A list of 50,000 rows can have as many left out. The counts cover them all.
const LEFT_OUT_SHOWN: usize = 1_000;

pub struct Preview<'a> {
    pub id: &'a str,
    pub import: &'a Import,
    pub answers: &'a Answers,
    pub outcome: &'a Outcome,
    /// Of the list of changes, from 1.
    pub page: usize,
    pub notice: Option<&'a str>,
}

impl Preview<'_> {
    pub async fn view(&self, admin: &Admin) -> Page {
        let Self { id, import, answers, outcome, .. } = *self;
        let has_answers = !answers.given.is_empty() || outcome.as_ref().is_ok_and(|report| report.used_memory);
        let content = || {
            rsx! {
                header { class: "heading",
                    div {
                        a { class: "back", href: "/admin/import", Icon { glyph: Glyph::Back } "Choose another list" }
                        h1 { if outcome.is_ok() { "Check before publishing" } else { "This cannot be published" } }
                        p { "{import.file_name}. Nothing is published yet." }
                    }
                }
                if let Some(notice) = self.notice {
                    p { class: "notice", role: "alert", "{notice}" }
                }
                form { class: "stack preview", method: "post", action: "/admin/import/{id}",
                    for answer in &answers.given {
                        input { r#type: "hidden", name: "earlier", value: "{answer}" }
                    }
                    if import.forgets_answers {
                        input { r#type: "hidden", name: "fresh", value: "on" }
                    }
                    match outcome {
                        Ok(report) => self.report(report),
                        Err(refusal) => rsx! {
                            Alert { text: refusal.message.clone() }
                            {source::tables(&refusal.tables, true)}
                            if !refusal.tables.is_empty() {
                                div { class: "actions sticky", button { class: "button", r#type: "submit", name: "update", value: "on", "Read it again" } }
                            }
                            {self.pasted_text()}
                        },
                    }
                }
                if has_answers {
                    p { class: "hint",
                        if answers.given.is_empty() { "Your answers from the last import were used. " }
                        a { href: "/admin/import/{id}?fresh=on", "Forget my answers and start again" }
                    }
                }
            }
        };
        let status = if outcome.is_err() { StatusCode::UNPROCESSABLE_ENTITY } else { StatusCode::OK };
        admin.page(Section::Services, "Import your price list", status, content).await
    }

    /// What was typed is not lost with the refusal.
    fn pasted_text(&self) -> Element {
        let text = std::str::from_utf8(&self.import.file)
            .ok()
            .filter(|text| self.import.file_name == "Pasted prices" && text.len() < 100_000);
        rsx! {
            if let Some(text) = text {
                details { class: "card fold", open: true, summary { "What you pasted" } pre { "{text}" } }
            }
        }
    }

    fn report(&self, report: &Report) -> Element {
        let (import, amounts) = (self.import, report.amounts);
        rsx! {
            input { r#type: "hidden", name: "revision", value: "{report.revision}" }
            for (number, question) in report.questions.iter().enumerate() {
                {ask(number, question)}
            }
            {changes::figures(report)}
            div { strong { "{amounts}." } p { class: "hint", "Read as: {report.format}" } }
            for note in &report.notes {
                p { class: "notice", "{note}" }
            }
            {left_out(&report.left_out)}
            if !report.removed.is_empty() || import.keep_missing {
                label { class: "check",
                    input { r#type: "checkbox", name: "keep_missing", checked: import.keep_missing }
                    "Keep services that are not in this list"
                }
            }
            if import.keep_missing {
                input { r#type: "hidden", name: "kept_missing", value: "on" }
            }
            if import.link.is_some() {
                label { class: "check",
                    input { r#type: "checkbox", name: "keep_in_step", checked: import.keeps_in_step == Some(true) }
                    span { "Keep my prices in step with this link"
                        small { class: "hint", " We read it every day, publish small changes and email you. Large ones wait for your yes." }
                    }
                }
            }
            {source::tables(&report.tables, report.changed.is_empty() && report.removed.is_empty())}
            {changes::list(report, self.page)}
            div { class: "actions sticky",
                button { class: "button", r#type: "submit", "Publish these prices" }
                button { class: "button quiet", r#type: "submit", name: "update", value: "on", "Update preview" }
            }
            div { class: "actions",
                {changes::pages(report, self.page)}
                button { class: "button quiet small", r#type: "submit", name: "discard", value: "on", "Discard this list" }
            }
        }
    }
}

pub async fn gone(admin: &Admin) -> Page {
    let content = || {
        rsx! {
            h1 { "This preview is closed" }
            p { "It has been published or discarded, or a newer list has taken its place. Nothing was changed just now." }
            div { class: "actions",
                a { class: "button", href: "/admin/services", "See your prices" }
                a { class: "button quiet", href: "/admin/import", "Import a list" }
            }
        }
    };
    admin.page(Section::Services, "Import your price list", StatusCode::NOT_FOUND, content).await
}

fn ask(number: usize, question: &Question) -> Element {
    let kind = if question.takes_several { "checkbox" } else { "radio" };
    rsx! {
        div { class: "card question",
            fieldset { class: "stack plain",
                legend { "{question.message}" }
                for answer in &question.options {
                    label { class: "check",
                        input { r#type: kind, name: "reply-{number}", value: "{question.key}:{answer.value}", checked: answer.is_suggested }
                        "{answer.label}"
                    }
                }
            }
            for answer in question.suggested() {
                input { r#type: "hidden", name: "assumed", value: "{question.key}:{answer.value}" }
            }
        }
    }
}

fn left_out(entries: &[LeftOut]) -> Element {
    let doubtful: usize = entries.iter().filter(|entry| !entry.is_explained).map(|entry| entry.amounts.max(1)).sum();
    rsx! {
        if !entries.is_empty() {
            details { class: "card fold", open: doubtful > 0,
                summary { "What is left out, and why" }
                ul { class: "left-out",
                    for entry in entries.iter().take(LEFT_OUT_SHOWN) {
                        li {
                            strong { "{entry.place}" }
                            if !entry.is_explained { " " span { class: "badge urgent", "Check this" } }
                            p { "{entry.reason}" }
                            if entry.amounts > 0 {
                                p { class: "hint",
                                    if entry.amounts > entry.examples.len() { "{entry.amounts} amounts, such as " }
                                    {entry.examples.join(" · ")}
                                }
                            }
                        }
                    }
                    if entries.len() > LEFT_OUT_SHOWN {
                        li { class: "hint", "and {entries.len() - LEFT_OUT_SHOWN} more rows" }
                    }
                }
            }
        }
    }
}
