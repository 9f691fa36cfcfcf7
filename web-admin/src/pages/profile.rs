use axum::response::{IntoResponse, Redirect};
use dioxus::prelude::*;
use platform::{catalogue::price::Tax, suppliers::ProfileForm};

use crate::{
    failure::Page,
    form::{Asked, Fields, Problems},
    login::Admin,
    ui::{Alert, CurrencySelect, Done, Input, Rows, Section, Select, TextArea},
};

const TAX: [(Option<Tax>, &str, &str); 3] = [
    (None, "", "Don’t say"),
    (Some(Tax::Included), "included", "Prices include tax"),
    (Some(Tax::Excluded), "excluded", "Tax is added on top"),
];

pub async fn show(admin: Admin, Asked(asked): Asked) -> Page {
    view(&admin, admin.member.tenant().profile.form(), &Problems::default(), asked.get("done")).await
}

pub async fn save(admin: Admin, fields: Fields) -> Page {
    let descriptions = fields.all("capability_description").chain(std::iter::repeat(""));
    let form = ProfileForm {
        name: fields.text("name"),
        description: fields.text("description"),
        location: fields.text("location"),
        currency: fields.given("currency").unwrap_or(admin.member.tenant().profile.currency.code()).into(),
        email: fields.text("email"),
        phone: fields.text("phone"),
        website: fields.text("website"),
        engagement_models: fields.get("engagement_models").split([',', ';']).map(|model| model.trim().into()).collect(),
        capabilities: fields
            .all("capability")
            .zip(descriptions)
            .map(|(name, text)| (name.into(), text.into()))
            .collect(),
        pricing_notice: fields.text("pricing_notice"),
        tax: TAX.iter().find(|(_, value, _)| *value == fields.get("tax")).and_then(|(tax, ..)| *tax),
        paused: fields.given("paused").is_some(),
    };
    match admin.platform.save_profile(&admin.member, &form).await {
        Ok(()) => Ok(Redirect::to("/admin/profile?done=saved").into_response()),
        Err(error) => view(&admin, form, &Problems::from(error)?, "").await,
    }
}

async fn view(admin: &Admin, mut form: ProfileForm, problems: &Problems, done: &str) -> Page {
    form.capabilities.push(Default::default());
    let content = || {
        rsx! {
            header { class: "heading",
                div {
                    h1 { "Profile" }
                    p { "Assistants and your public page show everything here." }
                }
            }
            Done { what: done }
            Alert { text: problems.summary() }
            form { class: "stack", method: "post", action: "/admin/profile",
                {business(&form, problems)}
                {capabilities(&form, problems)}
                {pricing(&form, problems)}
                {contact(&form, problems)}
                div { class: "actions sticky", button { class: "button", r#type: "submit", "Save profile" } }
            }
        }
    };
    admin.page(Section::Profile, "Profile", problems.status, content).await
}

fn business(form: &ProfileForm, problems: &Problems) -> Element {
    rsx! {
        fieldset { class: "card stack",
            legend { "Your business" }
            Input { name: "name", label: "Name", value: "{form.name}", error: problems.of("name"), required: true }
            TextArea {
                name: "description",
                label: "What you do",
                value: "{form.description}",
                hint: "A few plain sentences: the work you take on, and for whom.",
                error: problems.of("description"),
                rows: "4",
            }
            div { class: "pair",
                Input { name: "location", label: "Where you work", value: "{form.location}", hint: "Such as Leeds, UK", error: problems.of("location") }
                Input {
                    name: "engagement_models",
                    label: "How you take on work",
                    value: form.engagement_models.join(", "),
                    hint: "Such as fixed price, hourly, retainer",
                    error: problems.of("engagement_models"),
                }
            }
            label { class: "check",
                input { r#type: "checkbox", name: "paused", checked: form.paused }
                "Pause new enquiries. Open conversations carry on."
            }
        }
    }
}

fn capabilities(form: &ProfileForm, problems: &Problems) -> Element {
    rsx! {
        Rows {
            legend: "Capabilities",
            hint: "Skills, equipment and qualifications. Empty a row to remove it.",
            add: "Add a capability",
            error: problems.of("capabilities"),
            for (index, (name, description)) in form.capabilities.iter().enumerate() {
                div { class: "row",
                    label { "Capability" input { name: "capability", value: "{name}" } }
                    label { class: "wide", "Details (optional)" input { name: "capability_description", value: "{description}" } }
                    if let Some(error) = problems.of(&format!("capabilities[{index}]")) {
                        p { class: "error", role: "alert", "{error}" }
                    }
                }
            }
        }
    }
}

fn pricing(form: &ProfileForm, problems: &Problems) -> Element {
    let tax = TAX.iter().find(|(tax, ..)| *tax == form.tax).map_or("", |(_, value, _)| value);
    rsx! {
        fieldset { class: "card stack",
            legend { "About your prices" }
            div { class: "pair",
                CurrencySelect {
                    value: "{form.currency}",
                    hint: "For new prices. Those you already have keep their currency.",
                    error: problems.of("currency"),
                }
                Select {
                    name: "tax",
                    label: "Tax",
                    value: tax,
                    options: TAX.iter().map(|(_, value, label)| (value.to_string(), label.to_string())).collect(),
                    hint: "For prices that do not say so themselves.",
                }
            }
            TextArea {
                name: "pricing_notice",
                label: "Pricing notice",
                value: "{form.pricing_notice}",
                hint: "Goes with every price and estimate, such as “Parts and parking are extra”.",
                error: problems.of("pricing_notice"),
                rows: "2",
            }
        }
    }
}

fn contact(form: &ProfileForm, problems: &Problems) -> Element {
    rsx! {
        fieldset { class: "card stack",
            legend { "Public contact details (optional)" }
            div { class: "pair",
                Input { name: "email", label: "Email address", value: "{form.email}", error: problems.of("email"), r#type: "email" }
                Input { name: "phone", label: "Phone", value: "{form.phone}", error: problems.of("phone"), r#type: "tel" }
            }
            Input { name: "website", label: "Website", value: "{form.website}", error: problems.of("website"), inputmode: "url" }
        }
    }
}
