use axum::{
    Extension,
    extract::State,
    response::{IntoResponse, Redirect, Response},
};
use dioxus::prelude::*;
use http::HeaderMap;
use platform::{Platform, limits::Address};

use crate::{
    failure::Page,
    form::{Asked, Fields, Problems},
    login::{self, Admin},
    ui::{self, Alert, Input},
};

pub async fn show(State(platform): State<Platform>, headers: HeaderMap, Asked(asked): Asked) -> Response {
    let next = login::destination(asked.get("next"));
    match login::member(&platform, &headers).await {
        Ok(_) => Redirect::to(next).into_response(),
        Err(_) => view("", next, &Problems::default()),
    }
}

pub async fn submit(State(platform): State<Platform>, Extension(address): Extension<Address>, fields: Fields) -> Page {
    let next = login::destination(fields.get("next"));
    Ok(match platform.log_in(fields.get("email"), fields.get("password"), address).await {
        Ok(token) => login::redirect_with(&platform, Some(token), next),
        Err(error) => view(fields.get("email"), next, &Problems::from(error)?),
    })
}

pub async fn log_out(Admin { platform, member }: Admin) -> Page {
    platform.log_out(&member).await?;
    Ok(login::redirect_with(&platform, None, "/login"))
}

fn view(email: &str, next: &str, problems: &Problems) -> Response {
    let content = rsx! {
        form { class: "narrow card stack", method: "post", action: "/login",
            h1 { "Log in" }
            Alert { text: problems.general.clone() }
            input { r#type: "hidden", name: "next", value: next }
            Input { name: "email", label: "Email address", value: email, r#type: "email", required: true, autocomplete: "username" }
            Input {
                name: "password",
                label: "Password",
                error: problems.of("password"),
                r#type: "password",
                required: true,
                autocomplete: "current-password",
            }
            button { class: "button", r#type: "submit", "Log in" }
            p { class: "hint", "New here? " a { href: "/signup", "List your business" } }
        }
    };
    (problems.status, ui::public_page("Log in", content)).into_response()
}
