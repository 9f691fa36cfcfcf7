use axum::response::{IntoResponse, Redirect};
use dioxus::prelude::*;
use platform::{
    accounts::Key,
    webhooks::{Format, Webhook},
};

use super::{RowButton, Shown, Submit, after};
use crate::{
    failure::Page,
    form::{Asked, Fields, Problems},
    login::Admin,
    ui::{Copyable, Input, Moment, Select},
};

pub async fn show(admin: Admin, Asked(asked): Asked) -> Page {
    view(&admin, Shown::asked(&asked), None).await
}

pub async fn create_key(admin: Admin, typed: Fields) -> Page {
    match admin
        .platform
        .create_key(&admin.member, typed.get("name"), typed.get("scope").parse().unwrap_or_default())
        .await
    {
        Ok(key) => view(&admin, Shown::default(), Some(key)).await,
        Err(error) => view(&admin, Shown { problems: Problems::from(error)?, typed, ..Shown::default() }, None).await,
    }
}

pub async fn revoke_key(Admin { platform, member }: Admin, fields: Fields) -> Page {
    platform.revoke_key(&member, fields.id()?).await?;
    Ok(Redirect::to("/admin/tools?done=deleted").into_response())
}

pub async fn add_webhook(admin: Admin, fields: Fields) -> Page {
    let added = admin
        .platform
        .add_webhook(&admin.member, fields.get("url"), fields.get("format").parse().unwrap_or_default())
        .await;
    after(added, "/admin/tools?done=kept", fields, |shown| view(&admin, shown, None)).await
}

pub async fn test_webhook(Admin { platform, member }: Admin, fields: Fields) -> Page {
    platform.test_webhook(&member, fields.id()?).await?;
    Ok(Redirect::to("/admin/tools?done=tested").into_response())
}

pub async fn remove_webhook(Admin { platform, member }: Admin, fields: Fields) -> Page {
    platform.remove_webhook(&member, fields.id()?).await?;
    Ok(Redirect::to("/admin/tools?done=deleted").into_response())
}

fn options<const N: usize>(options: [(&str, &str); N]) -> Vec<(String, String)> {
    options.map(|(value, label)| (value.into(), label.into())).into()
}

async fn view(admin: &Admin, shown: Shown, new_key: Option<String>) -> Page {
    let (Admin { platform, member }, Shown { typed, problems, .. }) = (admin, &shown);
    let (webhooks, keys, url) =
        (platform.webhooks(member).await?, platform.keys_of(member).await?, platform.links().to("/inbox/mcp"));
    let content = || {
        rsx! {
            if let Some(key) = &new_key {
                section { class: "card stack",
                    h2 { "Your new key" }
                    p { "Copy it now: it is not shown again." }
                    Copyable { text: "{key}" }
                    p { "For Claude Code:" }
                    Copyable { text: "claude mcp add --transport http inbox {url} --header \"Authorization: Bearer {key}\"" }
                }
            }
            form { class: "card stack", method: "post", action: "/admin/tools/keys",
                h2 { "Let your own assistant work the inbox" }
                p { "It connects to {url} with a key. Enquiries come from strangers, who may try to trick it, so let it draft and do the sending yourself." }
                div { class: "pair",
                    Input { name: "name", label: "A name for the key", value: typed.get("name"), error: problems.of("name"), required: true, placeholder: "Office laptop" }
                    Select {
                        name: "scope",
                        label: "It may",
                        value: typed.get("scope"),
                        options: options([("draft", "Read and draft"), ("read", "Only read"), ("send", "Read, send and edit prices")]),
                    }
                }
                Submit { "Create key" }
            }
            {key_list(&keys)}
            form { class: "card stack", method: "post", action: "/admin/tools/webhooks",
                h2 { "Send enquiries to Slack or your own system" }
                div { class: "pair",
                    Input { name: "url", label: "Webhook address", value: typed.get("url"), error: problems.of("url"), r#type: "url", required: true }
                    Select { name: "format", label: "As", value: typed.get("format"), options: options([("json", "Signed JSON"), ("slack", "A Slack message")]) }
                }
                Submit { "Add webhook" }
            }
            for hook in &webhooks {
                {webhook(hook)}
            }
        }
    };
    admin.settings_page("/admin/tools", &shown, content).await
}

fn key_list(keys: &[Key]) -> Element {
    rsx! {
        if !keys.is_empty() {
            ul { class: "card listing",
                for key in keys {
                    li {
                        div { strong { "{key.name}" } p { class: "hint", "May {<&str>::from(key.scope)}. Made " Moment { at: key.created_at } } }
                        RowButton { action: "/admin/tools/keys/revoke", id: "{key.id}", label: "Revoke" }
                    }
                }
            }
        }
    }
}

fn webhook(webhook: &Webhook) -> Element {
    rsx! {
        section { class: "card stack",
            h2 { "{webhook.url}" }
            if webhook.format == Format::Json {
                details { summary { "Signing secret" } Copyable { text: "{webhook.secret}" } }
            }
            div { class: "actions",
                RowButton { action: "/admin/tools/webhooks/test", id: "{webhook.id}", label: "Send a test" }
                RowButton { action: "/admin/tools/webhooks/remove", id: "{webhook.id}", label: "Remove" }
            }
            if !webhook.deliveries.is_empty() {
                table {
                    thead { tr { th { "When" } th { "Event" } th { "Outcome" } } }
                    tbody {
                        for delivery in &webhook.deliveries {
                            tr { td { Moment { at: delivery.at } } td { "{delivery.event}" } td { {delivery.failure.as_deref().unwrap_or("Delivered")} } }
                        }
                    }
                }
            }
        }
    }
}
