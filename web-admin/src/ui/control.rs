//! Form fields, each with its label, hint and error.

use dioxus::prelude::*;
use platform::money::Currency;

use super::{Glyph, Icon};

fn field(name: &str, label: &str, hint: Option<&str>, error: Option<&str>, control: Element) -> Element {
    rsx! {
        div { class: "field",
            label { r#for: name, "{label}" }
            {control}
            div { id: "{name}-about",
                if let Some(error) = error {
                    p { class: "error", role: "alert", "{error}" }
                }
                if let Some(hint) = hint {
                    p { class: "hint", "{hint}" }
                }
            }
        }
    }
}

#[component]
pub fn Input(
    name: String,
    label: String,
    #[props(default)] value: String,
    hint: Option<String>,
    error: Option<String>,
    #[props(extends = GlobalAttributes, extends = input)] attributes: Vec<Attribute>,
) -> Element {
    let control = rsx! {
        input {
            id: "{name}",
            name: "{name}",
            value,
            aria_describedby: "{name}-about",
            aria_invalid: if error.is_some() { "true" },
            ..attributes,
        }
    };
    field(&name, &label, hint.as_deref(), error.as_deref(), control)
}

#[component]
pub fn TextArea(
    name: String,
    label: String,
    #[props(default)] value: String,
    hint: Option<String>,
    error: Option<String>,
    #[props(extends = GlobalAttributes, extends = textarea)] attributes: Vec<Attribute>,
) -> Element {
    let control = rsx! {
        textarea {
            id: "{name}",
            name: "{name}",
            aria_describedby: "{name}-about",
            aria_invalid: if error.is_some() { "true" },
            ..attributes,
            "{value}"
        }
    };
    field(&name, &label, hint.as_deref(), error.as_deref(), control)
}

/// `options` are values with their labels.
#[component]
pub fn Select(
    name: String,
    label: String,
    value: String,
    options: Vec<(String, String)>,
    hint: Option<String>,
    error: Option<String>,
) -> Element {
    let control = rsx! {
        select { id: "{name}", name: "{name}", aria_describedby: "{name}-about",
            for (option, label) in options {
                option { selected: option == value, value: "{option}", "{label}" }
            }
        }
    };
    field(&name, &label, hint.as_deref(), error.as_deref(), control)
}

#[component]
pub fn CurrencySelect(value: String, hint: Option<String>, error: Option<String>) -> Element {
    let chosen = value.parse().unwrap_or(Currency::GBP);
    let usual = [Currency::GBP, Currency::EUR, Currency::USD];
    let mut others: Vec<_> = Currency::current().chain([chosen]).filter(|currency| !usual.contains(currency)).collect();
    others.sort_by_key(|currency| currency.code());
    others.dedup();
    let options = usual.iter().chain(&others).map(|c| (c.to_string(), format!("{c} – {}", c.name()))).collect();
    rsx! {
        Select { name: "currency", label: "Currency", value: "{chosen}", options, hint, error }
    }
}

/// A list of rows that ends in an empty one. The script's button copies that; without it, saving brings another.
#[component]
pub fn Rows(legend: String, hint: String, add: String, error: Option<String>, children: Element) -> Element {
    rsx! {
        fieldset { class: "card",
            legend { "{legend}" }
            p { class: "hint", "{hint}" }
            if let Some(error) = error {
                p { class: "error", role: "alert", "{error}" }
            }
            div { class: "rows", {children} }
            button { class: "button quiet small", r#type: "button", "data-add-row": "", hidden: true,
                Icon { glyph: Glyph::Plus }
                "{add}"
            }
        }
    }
}

#[component]
pub fn PasswordAgain(error: Option<String>) -> Element {
    rsx! { Input { name: "current_password", label: "Your password", error, r#type: "password", required: true, autocomplete: "current-password" } }
}
