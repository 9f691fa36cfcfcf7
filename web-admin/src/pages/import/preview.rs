use dioxus::prelude::*;
use http::StatusCode;
use platform::catalogue::{
    import::{Change, Outcome, Report},
    price_list::{Column, Question, Refusal, Role},
};

use super::Answers;
use crate::{
    failure::Page,
    login::Admin,
    ui::{Alert, Glyph, Icon, Section},
};

const ROWS_SHOWN: usize = 200;

pub async fn view(admin: &Admin, file_name: &str, answers: &Answers, outcome: &Outcome) -> Page {
    let content = || {
        rsx! {
            header { class: "heading",
                div {
                    a { class: "back", href: "/admin/import", Icon { glyph: Glyph::Back } "Choose another file" }
                    h1 { if outcome.is_ok() { "Check before publishing" } else { "Before we go on" } }
                    p { "{file_name}. Nothing is published yet." }
                }
            }
            match outcome {
                Ok(report) => changes(report, answers),
                Err(Refusal::Question(question)) => ask(question, answers),
                Err(Refusal::Unreadable(message)) => rsx! { Alert { text: message.clone() } },
            }
            if !answers.given.is_empty() {
                p { class: "hint", a { href: "?", "Forget my answers and start again" } }
            }
        }
    };
    let status =
        if matches!(outcome, Err(Refusal::Unreadable(_))) { StatusCode::UNPROCESSABLE_ENTITY } else { StatusCode::OK };
    admin.page(Section::Services, "Import your price list", status, content).await
}

fn carried(answers: &Answers, keep_missing: bool) -> Element {
    rsx! {
        for (key, value) in &answers.given {
            input { r#type: "hidden", name: "answer", value: "{key}:{value}" }
        }
        if keep_missing {
            input { r#type: "hidden", name: "keep_missing", value: "on" }
        }
    }
}

fn ask(question: &Question, answers: &Answers) -> Element {
    rsx! {
        form { class: "card stack", method: "get",
            {carried(answers, answers.keep_missing)}
            fieldset { class: "stack plain",
                legend { "{question.message}" }
                for (value, label) in &question.options {
                    label { class: "check",
                        input { r#type: "radio", name: "answer", value: "{question.key}:{value}", required: true }
                        "{label}"
                    }
                }
            }
            div { class: "actions", button { class: "button", r#type: "submit", "Continue" } }
        }
        {mapper(&question.columns, answers)}
    }
}

fn mapper(columns: &[Column], answers: &Answers) -> Element {
    let imported = columns.iter().filter(|column| column.role != Role::Ignore).count();
    rsx! {
        if !columns.is_empty() {
            details { class: "card fold",
                summary { "Columns: {imported} of {columns.len()} are used" }
                form { class: "stack", method: "get",
                    {carried(answers, answers.keep_missing)}
                    for Column { position, header, role: current, samples } in columns {
                        div { class: "pair",
                            div {
                                label { r#for: "column-{position}", strong { if header.is_empty() { "Column {position}" } else { "{header}" } } }
                                p { class: "hint", {samples.join(" · ")} }
                            }
                            select { id: "column-{position}", name: "answer",
                                for role in Role::ALL {
                                    option { selected: role == *current, value: if role == *current { String::new() } else { format!("column:{position}={}", role.key()) }, "{role.label()}" }
                                }
                            }
                        }
                    }
                    div { class: "actions", button { class: "button quiet", r#type: "submit", "Preview again" } }
                }
            }
        }
    }
}

fn changes(report: &Report, answers: &Answers) -> Element {
    let Report { format, added, changed, removed, unchanged, skipped, columns, notes } = report;
    let figures = [
        ("Added", added.len()),
        ("Changed", changed.len()),
        ("Removed", removed.len()),
        ("Unchanged", *unchanged),
        ("Skipped", skipped.len()),
    ];
    let skips = skipped.iter().map(|skip| (skip.name.as_str(), Some(skip.place()), skip.reason.as_str(), None));
    rsx! {
        dl { class: "figures",
            for (label, count) in figures {
                div { class: "card", dt { "{label}" } dd { "{count}" } }
            }
        }
        p { class: "hint", "Read as: {format}" }
        for note in notes {
            p { class: "notice", "{note}" }
        }
        {mapper(columns, answers)}
        if !removed.is_empty() || answers.keep_missing {
            form { method: "get",
                {carried(answers, !answers.keep_missing)}
                button { class: "button quiet", r#type: "submit",
                    if answers.keep_missing { "Remove services that are not in this file" } else { "Keep services that are not in this file" }
                }
            }
        }
        {list("Removed", removed.iter().map(row))}
        {list("Skipped", skips)}
        {list("Changed", changed.iter().map(row))}
        {list("Added", added.iter().map(row))}
        form { class: "actions sticky", method: "post",
            {carried(answers, answers.keep_missing)}
            button { class: "button", r#type: "submit", "Publish these prices" }
        }
    }
}

/// A name, where it belongs, what is said of it, and what it was.
type Row<'a> = (&'a str, Option<String>, &'a str, Option<&'a str>);

fn row(change: &Change) -> Row<'_> {
    (&change.name, change.category.clone(), &change.price, change.was.as_deref())
}

fn list<'a>(title: &str, rows: impl ExactSizeIterator<Item = Row<'a>>) -> Element {
    let count = rows.len();
    rsx! {
        if count > 0 {
            h2 { class: "category", "{title}" }
            ul { class: "card listing",
                for (name, place, text, was) in rows.take(ROWS_SHOWN) {
                    li {
                        div {
                            strong { "{name}" }
                            if let Some(place) = place {
                                p { class: "hint", "{place}" }
                            }
                        }
                        p { class: "prices", "{text}"
                            if let Some(was) = was {
                                small { "Was {was}" }
                            }
                        }
                    }
                }
                if count > ROWS_SHOWN {
                    li { class: "hint", "and {count - ROWS_SHOWN} more" }
                }
            }
        }
    }
}
