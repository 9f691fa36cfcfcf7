use std::collections::BTreeMap;

use axum::{
    Extension,
    response::{IntoResponse, Redirect},
};
use dioxus::prelude::*;
use platform::{
    accounts::{MIN_PASSWORD, Workplace},
    limits::{Address, Plan, Usage},
};

use crate::{
    failure::Page,
    form::{Asked, Fields, Problems},
    login::Admin,
    ui::{Alert, Done, Input, Section, Select, size_text},
};

const USAGE_DAYS: u32 = 30;

pub async fn show(admin: Admin, Asked(asked): Asked) -> Page {
    view(&admin, None, &Problems::default(), asked.get("done")).await
}

pub async fn change_password(admin: Admin, Extension(address): Extension<Address>, fields: Fields) -> Page {
    let (current, new) = (fields.get("current_password"), fields.get("new_password"));
    match admin.platform.change_password(&admin.member, current, new, address).await {
        Ok(()) => Ok(Redirect::to("/admin/account?done=password").into_response()),
        Err(error) => view(&admin, None, &Problems::from(error)?, "").await,
    }
}

pub async fn change_address(admin: Admin, fields: Fields) -> Page {
    match admin.platform.change_slug(&admin.member, fields.get("slug")).await {
        Ok(()) => Ok(Redirect::to("/admin/account?done=address").into_response()),
        Err(error) => view(&admin, Some(fields.get("slug")), &Problems::from(error)?, "").await,
    }
}

pub async fn switch_supplier(Admin { platform, member }: Admin, fields: Fields) -> Page {
    platform.switch_workplace(&member, fields.get("supplier")).await?;
    Ok(Redirect::to("/admin").into_response())
}

async fn view(admin: &Admin, typed_slug: Option<&str>, problems: &Problems, done: &str) -> Page {
    let Admin { platform, member } = admin;
    let tenant = member.tenant();
    let usage = platform.usage(member, USAGE_DAYS).await?;
    let (enquiries, workplaces) = (platform.enquiries_today(member).await?, platform.workplaces(member).await?);
    let stored = platform.storage_used(member).await?;
    let content = || {
        rsx! {
            header { class: "heading",
                div {
                    h1 { "Account" }
                    p { "Logged in as {member.email()}" }
                }
                form { method: "post", action: "/logout", button { class: "button quiet", r#type: "submit", "Log out" } }
            }
            Done { what: done }
            Alert { text: problems.summary() }
            if workplaces.len() > 1 {
                {switcher(&tenant.slug, &workplaces)}
            }
            {plan(&tenant.plan, (enquiries, stored), &usage, &platform.now().date_naive().to_string())}
            form { class: "card stack", method: "post", action: "/admin/account/password",
                h2 { "Password" }
                div { class: "pair",
                    Input {
                        name: "current_password",
                        label: "Current password",
                        error: problems.of("current_password"),
                        r#type: "password",
                        required: true,
                        autocomplete: "current-password",
                    }
                    Input {
                        name: "new_password",
                        label: "New password",
                        hint: "At least {MIN_PASSWORD} characters.",
                        error: problems.of("new_password"),
                        r#type: "password",
                        required: true,
                        autocomplete: "new-password",
                    }
                }
                div { class: "actions", button { class: "button quiet", r#type: "submit", "Change password" } }
            }
            form { class: "card stack", method: "post", action: "/admin/account/address",
                h2 { "Address" }
                Input {
                    name: "slug",
                    label: "The name in your address",
                    value: typed_slug.unwrap_or(&tenant.slug),
                    hint: "Now {platform.links().page(&tenant.slug)}. Earlier addresses keep working.",
                    error: problems.of("slug"),
                    required: true,
                    autocapitalize: "none",
                }
                div { class: "actions", button { class: "button quiet", r#type: "submit", "Change address" } }
            }
        }
    };
    admin.page(Section::Account, "Account", problems.status, content).await
}

fn switcher(current: &str, workplaces: &[Workplace]) -> Element {
    let options = workplaces.iter().map(|place| (place.slug.clone(), place.name.clone())).collect();
    rsx! {
        form { class: "card stack", method: "post", action: "/admin/account/switch",
            h2 { "Your businesses" }
            Select { name: "supplier", label: "Work in", value: current, options }
            div { class: "actions", button { class: "button quiet", r#type: "submit", "Switch" } }
        }
    }
}

fn plan(plan: &Plan, (enquiries, stored): (u32, usize), usage: &[Usage], today: &str) -> Element {
    let mut by_tool: BTreeMap<&str, (i64, i64)> = BTreeMap::new();
    for Usage { day, tool, calls } in usage {
        let (on_the_day, in_all) = by_tool.entry(tool).or_default();
        *in_all += calls;
        *on_the_day += if day == today { *calls } else { 0 };
    }
    let limit = |limit: Option<u32>| limit.map_or("no limit".into(), |limit| limit.to_string());
    rsx! {
        section { class: "card stack",
            h2 { "Plan and usage" }
            dl { class: "facts",
                dt { "Plan" }
                dd { "{plan.name}" }
                dt { "Enquiries today" }
                dd { "{enquiries} (daily limit: {limit(plan.enquiries_per_day)})" }
                dt { "Attachments" }
                dd { "{size_text(stored)} (limit: {plan.storage_bytes().map_or(\"none\".into(), size_text)})" }
                dt { "Calls a second" }
                dd { "{limit(plan.calls_per_second.map(Into::into))}" }
            }
            if by_tool.is_empty() {
                p { class: "hint", "No assistant has called in the last {USAGE_DAYS} days." }
            } else {
                table {
                    thead { tr { th { "Calls by assistants" } th { class: "number", "Today" } th { class: "number", "{USAGE_DAYS} days" } } }
                    tbody {
                        for (tool, (on_the_day, in_all)) in by_tool {
                            tr { td { code { "{tool}" } } td { class: "number", "{on_the_day}" } td { class: "number", "{in_all}" } }
                        }
                    }
                }
                p { class: "hint", "Days run from midnight UTC." }
            }
        }
    }
}
