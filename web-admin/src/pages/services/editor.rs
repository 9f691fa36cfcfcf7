use axum::{
    extract::Path,
    response::{Html, IntoResponse, Redirect},
};
use dioxus::prelude::*;
use platform::{
    Error,
    catalogue::{PriceForm, QuestionForm, QuestionKind, Service, ServiceForm},
};
use strum::VariantArray;

use crate::{
    failure::Page,
    form::{Asked, Fields, Problems},
    login::Admin,
    ui::{Alert, Glyph, Icon, Input, Rows, Section, TextArea},
};

const SAVED: &str = "/admin/services?done=saved";

pub async fn new(admin: Admin) -> Page {
    view(&admin, None, ServiceForm::default(), &Problems::default()).await
}

pub async fn add(admin: Admin, fields: Fields) -> Page {
    let form = read(&fields);
    match admin.platform.add_service(&admin.member, &form).await {
        Ok(_) => Ok(Redirect::to(SAVED).into_response()),
        Err(error) => view(&admin, None, form, &Problems::from(error)?).await,
    }
}

pub async fn edit(admin: Admin, Path(id): Path<String>) -> Page {
    let service = admin.member.tenant().catalogue.get(&id).ok_or(Error::NotFound)?;
    view(&admin, Some(service), service.form(), &Problems::default()).await
}

pub async fn change(admin: Admin, Path(id): Path<String>, fields: Fields) -> Page {
    let form = read(&fields);
    match admin.platform.change_service(&admin.member, &id, &form).await {
        Ok(()) => Ok(Redirect::to(SAVED).into_response()),
        Err(error) => view(&admin, admin.member.tenant().catalogue.get(&id), form, &Problems::from(error)?).await,
    }
}

pub async fn delete(Admin { platform, member }: Admin, Path(id): Path<String>) -> Page {
    platform.delete_service(&member, &id).await?;
    Ok(Redirect::to("/admin/services?done=deleted").into_response())
}

/// For the script, which shows it while a price is typed.
pub async fn price_reading(admin: Admin, Asked(asked): Asked) -> Html<String> {
    let price = PriceForm { variant: String::new(), text: asked.text("price") };
    let service = admin.member.tenant().catalogue.get(asked.get("service"));
    Html(dioxus_ssr::render_element(reading(&admin, service, &price)))
}

fn read(fields: &Fields) -> ServiceForm {
    let column = |name| fields.all(name).chain(std::iter::repeat(""));
    let prices = fields.all("price").zip(column("variant"));
    let questions =
        fields.all("question").zip(column("question_kind")).zip(column("question_need")).zip(column("choices"));
    ServiceForm {
        name: fields.text("name"),
        description: fields.text("description"),
        category: fields.text("category"),
        prices: prices.map(|(text, variant)| PriceForm { variant: variant.into(), text: text.into() }).collect(),
        questions: questions
            .map(|(((question, kind), need), choices)| QuestionForm {
                question: question.into(),
                kind: kind.parse().unwrap_or_default(),
                required: need == "required",
                choices: choices.into(),
            })
            .collect(),
    }
}

fn reading(admin: &Admin, service: Option<&Service>, price: &PriceForm) -> Element {
    let now = admin.platform.now();
    match price.read(admin.member.tenant().profile.currency, service) {
        _ if price.is_empty() => rsx! {},
        Ok(price) => rsx! {
            span { class: "hint", "Read as " strong { "{price.headline(now)}" }
                for condition in price.conditions(now) {
                    " · {condition}"
                }
            }
        },
        Err(message) => rsx! { span { class: "error", "{message}" } },
    }
}

async fn view(admin: &Admin, service: Option<&Service>, mut form: ServiceForm, problems: &Problems) -> Page {
    let title = if service.is_some() { "Edit service" } else { "Add a service" };
    let id = service.map_or("new", |service| &service.id);
    let categories: Vec<_> = admin.member.tenant().catalogue.categories().await.take(200).collect();
    if form.prices.last().is_none_or(|last| !last.is_empty()) {
        form.prices.push(PriceForm::default());
    }
    if form.questions.last().is_none_or(|last| !last.question.is_empty()) {
        form.questions.push(QuestionForm::default());
    }
    let content = || {
        rsx! {
            header { class: "heading",
                div {
                    a { class: "back", href: "/admin/services", Icon { glyph: Glyph::Back } "Services and prices" }
                    h1 { "{title}" }
                }
            }
            Alert { text: problems.summary() }
            form { class: "stack", method: "post", action: "/admin/services/{id}",
                div { class: "card stack",
                    div { class: "pair",
                        Input { name: "name", label: "Name", value: "{form.name}", error: problems.of("name"), required: true }
                        Input { name: "category", label: "Category (optional)", value: "{form.category}", error: problems.of("category"), list: "categories" }
                    }
                    datalist { id: "categories",
                        for category in categories {
                            option { value: category }
                        }
                    }
                    TextArea { name: "description", label: "Description (optional)", value: "{form.description}", error: problems.of("description"), rows: "3" }
                }
                {prices(admin, service, &form.prices, problems)}
                {questions(&form.questions, problems)}
                div { class: "actions sticky", button { class: "button", r#type: "submit", "Save service" } }
            }
            if service.is_some() {
                details { class: "danger",
                    summary { "Delete this service" }
                    form { method: "post", action: "/admin/services/{id}/delete",
                        p { "Assistants will stop seeing it. Enquiries about it are kept." }
                        button { class: "button bad", r#type: "submit", "Yes, delete it" }
                    }
                }
            }
        }
    };
    admin.page(Section::Services, title, problems.status, content).await
}

fn prices(admin: &Admin, service: Option<&Service>, prices: &[PriceForm], problems: &Problems) -> Element {
    let reader = format!("/admin/price-reading?service={}", service.map_or("", |service| &service.id));
    rsx! {
        Rows {
            legend: "Price",
            hint: "Type it as you would say it: 60, 45 per hour, from 120, 80-120, free, on request, or 40/hr + VAT, minimum 2 hours.",
            add: "Add a variant",
            error: problems.of("prices"),
            for (index, price) in prices.iter().enumerate() {
                div { class: "row",
                    label { class: "wide", "Price" input { name: "price", value: "{price.text}", "data-read": "{reader}", autocomplete: "off" } }
                    label { "Variant (optional)" input { name: "variant", value: "{price.variant}", placeholder: "Such as Large" } }
                    p { class: "reading", aria_live: "polite",
                        match problems.of(&format!("prices[{index}]")) {
                            Some(error) => rsx! { span { class: "error", "{error}" } },
                            None => reading(admin, service, price),
                        }
                    }
                }
            }
        }
    }
}

fn questions(questions: &[QuestionForm], problems: &Problems) -> Element {
    let kind_label = |kind| match kind {
        QuestionKind::Text => "Text",
        QuestionKind::Number => "A number",
        QuestionKind::Choice => "A choice",
        QuestionKind::Date => "A date",
    };
    rsx! {
        Rows {
            legend: "Questions (optional)",
            hint: "What you need to know before you can quote. Assistants ask their user, so the first message is enough.",
            add: "Add a question",
            error: problems.of("questions"),
            for (index, question) in questions.iter().enumerate() {
                div { class: "row",
                    label { class: "wide", "Question" input { name: "question", value: "{question.question}" } }
                    label { class: "slim", "Answer"
                        select { name: "question_kind",
                            for kind in QuestionKind::VARIANTS {
                                option { value: <&str>::from(kind), selected: *kind == question.kind, "{kind_label(*kind)}" }
                            }
                        }
                    }
                    label { class: "slim", "Needed"
                        select { name: "question_need",
                            option { value: "optional", "Optional" }
                            option { value: "required", selected: question.required, "Required" }
                        }
                    }
                    label { class: "choices", "Choices" input { name: "choices", value: "{question.choices}", placeholder: "Gas; Oil; Electric" } }
                    if let Some(error) = problems.of(&format!("questions[{index}]")) {
                        p { class: "error", role: "alert", "{error}" }
                    }
                }
            }
        }
    }
}
