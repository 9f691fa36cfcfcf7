//! The enquiry form, for people without an agent.

use dioxus::prelude::*;
use platform::{
    catalogue::{Question, QuestionKind},
    enquiries::Enquiry,
    random_token,
    suppliers::Tenant,
};

use crate::{
    form::{Fields, Problems},
    ui::{Alert, Input, Select, TextArea},
};

fn answer_field(question: &Question) -> String {
    format!("answers.{}", question.question_id)
}

pub fn read(tenant: &Tenant, fields: &Fields) -> Enquiry {
    let questions = tenant.catalogue.get(fields.get("service")).map_or(&[][..], |service| &service.questions);
    Enquiry {
        subject: fields.text("subject"),
        initial_message: fields.text("message"),
        service_id: fields.text("service"),
        location: fields.text("location"),
        contact_name: fields.text("contact_name"),
        contact_email: fields.text("contact_email"),
        answers: questions
            .iter()
            .map(|question| (question.question_id.clone(), fields.text(&answer_field(question))))
            .collect(),
        request_id: fields.text("request_id"),
        ..Default::default()
    }
}

fn question_field(question: &Question, typed: &Fields, problems: &Problems) -> Element {
    let name = answer_field(question);
    let (value, error) = (typed.text(&name), problems.of(&name));
    let label = if question.required { question.question.clone() } else { format!("{} (optional)", question.question) };
    if question.kind == QuestionKind::Choice {
        let choices = question.choices.iter().map(|choice| (choice.clone(), choice.clone()));
        return rsx! { Select { name, label, value, error, options: [(String::new(), "Choose…".into())].into_iter().chain(choices).collect() } };
    }
    let kind = if question.kind == QuestionKind::Date { "date" } else { "text" };
    let keyboard = if question.kind == QuestionKind::Number { "decimal" } else { "text" };
    rsx! { Input { name, label, value, error, r#type: kind, inputmode: keyboard, required: question.required } }
}

pub fn form(tenant: &Tenant, typed: &Fields, problems: &Problems) -> Element {
    if !tenant.profile.accepts_enquiries && !typed.has("message") {
        return rsx! { p { class: "notice", id: "enquire", "{tenant.profile.name} is not taking new enquiries just now." } };
    }
    let service = tenant.catalogue.get(typed.get("service"));
    let subject = typed.given("subject").or(service.map(|service| service.listing.name.as_str())).unwrap_or_default();
    rsx! {
        form { class: "card stack", id: "enquire", method: "post", action: "/s/{tenant.slug}#enquire",
            h2 {
                if let Some(service) = service { "Enquire about {service.listing.name}" } else { "Send an enquiry" }
            }
            Alert { text: problems.general.clone().or(problems.of("service_id").map(|_| "That service has just been removed. Please send this again.".into())) }
            input { r#type: "hidden", name: "request_id", value: random_token() }
            input { r#type: "hidden", name: "service", value: service.map_or("", |service| &service.id) }
            Input { name: "subject", label: "What do you need?", value: subject, error: problems.of("subject"), required: true }
            for question in service.iter().flat_map(|service| &service.questions) {
                {question_field(question, typed, problems)}
            }
            TextArea { name: "message", label: "Details", value: typed.get("message"), hint: "You can attach photos and drawings on the next page.", error: problems.of("initial_message"), required: true, rows: "4" }
            div { class: "pair",
                Input { name: "contact_name", label: "Your name (optional)", value: typed.get("contact_name"), error: problems.of("contact_name"), autocomplete: "name" }
                Input { name: "location", label: "Where (optional)", value: typed.get("location"), error: problems.of("location") }
            }
            Input {
                name: "contact_email",
                label: "Your email address (optional)",
                value: typed.get("contact_email"),
                hint: "So that we can tell you when there is a reply.",
                error: problems.of("contact_email"),
                r#type: "email",
                autocomplete: "email",
            }
            div { class: "actions", button { class: "button", r#type: "submit", "Send enquiry" } }
        }
    }
}
