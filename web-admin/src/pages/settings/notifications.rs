use axum::response::{IntoResponse, Redirect};
use dioxus::prelude::*;
use platform::accounts::Preferences;

use super::{Shown, Submit};
use crate::{
    failure::Page,
    form::{Asked, Fields},
    login::Admin,
};

pub async fn save(Admin { platform, member }: Admin, fields: Fields) -> Page {
    let [enquiries, messages, quote_responses, reminders, others] =
        ["enquiries", "messages", "quote_responses", "reminders", "others"].map(|name| fields.has(name));
    platform.set_preferences(&member, Preferences { enquiries, messages, quote_responses, reminders, others }).await?;
    Ok(Redirect::to("/admin/notifications?done=kept").into_response())
}

pub async fn show(admin: Admin, Asked(asked): Asked) -> Page {
    let team = admin.platform.team(&admin.member).await?;
    let wants = team
        .iter()
        .find(|colleague| Some(colleague.id) == admin.member.id())
        .map(|me| me.preferences)
        .unwrap_or_default();
    let choices = [
        ("enquiries", wants.enquiries, "New enquiries"),
        ("messages", wants.messages, "New messages"),
        ("quote_responses", wants.quote_responses, "Quotes that are accepted or declined"),
        ("reminders", wants.reminders, "One reminder when an enquiry has waited a working day"),
        ("others", wants.others, "All of that also for enquiries that are assigned to somebody else"),
    ];
    let content = || {
        rsx! {
            {admin.unconfirmed_notice()}
            form { method: "post", action: "/admin/notifications",
                fieldset { class: "card stack",
                    legend { "Email {admin.member.email()} about" }
                    for (name, checked, label) in choices {
                        label { class: "check", input { r#type: "checkbox", name, checked } "{label}" }
                    }
                    Submit { "Save" }
                }
            }
        }
    };
    admin.settings_page("/admin/notifications", &Shown::asked(&asked), content).await
}
