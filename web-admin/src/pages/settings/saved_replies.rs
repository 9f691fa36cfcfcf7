use axum::response::{IntoResponse, Redirect};
use dioxus::prelude::*;
use platform::inbox::VARIABLES;

use super::{RowButton, Shown, Submit, after};
use crate::{
    failure::Page,
    form::{Asked, Fields},
    login::Admin,
    ui::{Input, TextArea},
};

pub async fn show(admin: Admin, Asked(asked): Asked) -> Page {
    let mut shown = Shown::asked(&asked);
    if let Some(reply) =
        admin.platform.saved_replies(&admin.member).await?.into_iter().find(|reply| reply.title == asked.get("edit"))
    {
        shown.typed = [("title".into(), reply.title), ("text".into(), reply.text)].into_iter().collect();
    }
    view(&admin, shown).await
}

pub async fn save(admin: Admin, fields: Fields) -> Page {
    let saved = admin.platform.save_reply(&admin.member, fields.get("title"), fields.get("text")).await;
    after(saved, "/admin/replies?done=kept", fields, |shown| view(&admin, shown)).await
}

pub async fn delete(Admin { platform, member }: Admin, fields: Fields) -> Page {
    platform.delete_saved_reply(&member, fields.get("id")).await?;
    Ok(Redirect::to("/admin/replies?done=deleted").into_response())
}

async fn view(admin: &Admin, shown: Shown) -> Page {
    let (replies, Shown { typed, problems, .. }) = (admin.platform.saved_replies(&admin.member).await?, &shown);
    let variables = format!("These are filled in for you: {{{}}}.", VARIABLES.join("}, {"));
    let edit_link =
        |title: &str| format!("?edit={}", url::form_urlencoded::byte_serialize(title.as_bytes()).collect::<String>());
    let content = || {
        rsx! {
            form { class: "card stack", method: "post", action: "/admin/replies",
                Input { name: "title", label: "Title", value: typed.get("title"), error: problems.of("title"), required: true, placeholder: "Ask for photos" }
                TextArea { name: "text", label: "Reply", value: typed.get("text"), hint: variables, error: problems.of("text"), required: true, rows: "4" }
                Submit { "Save reply" }
            }
            if !replies.is_empty() {
                ul { class: "card listing",
                    for reply in &replies {
                        li {
                            div { a { href: edit_link(&reply.title), strong { "{reply.title}" } } p { class: "hint prose", "{reply.text}" } }
                            RowButton { action: "/admin/replies/delete", id: "{reply.title}", label: "Delete" }
                        }
                    }
                }
            }
        }
    };
    admin.settings_page("/admin/replies", &shown, content).await
}
