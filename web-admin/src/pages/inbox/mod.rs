//! The inbox: enquiries on the left, one conversation on the right.

mod queue;
mod thread;
mod welcome;

use axum::{
    extract::{Path, Request},
    response::{IntoResponse, Redirect, Response},
};
use dioxus::prelude::*;
use platform::enquiries::State;
use queue::Filter;

use crate::{
    conversation::{self, Posted},
    failure::Page,
    form::{Asked, Problems},
    login::Admin,
    ui::Section,
};

pub async fn list(admin: Admin, Asked(asked): Asked) -> Page {
    view(&admin, &Filter::read(&asked), None, "", &Problems::default()).await
}

pub async fn open(admin: Admin, Path(id): Path<String>, Asked(asked): Asked) -> Page {
    view(&admin, &Filter::read(&asked), Some(&id), "", &Problems::default()).await
}

pub async fn reply(admin: Admin, Path(id): Path<String>, Asked(asked): Asked, request: Request) -> Page {
    let (filter, seat) = (Filter::read(&asked), admin.platform.supplier_seat(&admin.member, &id).await?);
    let posted = Posted::read(&admin.platform, &seat, request).await;
    let message = posted.fields.get("message");
    match posted.send(&admin.platform, &seat, posted.fields.get("request_id")).await {
        Ok(()) => Ok(Redirect::to(&filter.link(&format!("/admin/enquiries/{id}"))).into_response()),
        Err(error) => view(&admin, &filter, Some(&id), message, &Problems::from(error)?).await,
    }
}

pub async fn close(Admin { platform, member }: Admin, Path(id): Path<String>, Asked(asked): Asked) -> Page {
    platform.close_enquiry(&platform.supplier_seat(&member, &id).await?, "").await?;
    Ok(Redirect::to(&Filter::read(&asked).link(&format!("/admin/enquiries/{id}"))).into_response())
}

pub async fn events(admin: Admin) -> Response {
    let watch = admin.platform.watch_inbox(&admin.member);
    conversation::changes(watch, admin, |admin| {
        Box::pin(async { admin.platform.still_member(&admin.member).await.is_ok() })
    })
}

fn state_badge(state: State) -> Element {
    let (tone, label) = match state {
        State::WaitingForSupplier => ("urgent", "Waiting for you"),
        State::WaitingForAgent => ("calm", "Waiting for the agent"),
        State::Closed => ("", "Closed"),
    };
    rsx! { span { class: "badge {tone}", "{label}" } }
}

async fn view(admin: &Admin, filter: &Filter, open: Option<&str>, draft: &str, problems: &Problems) -> Page {
    let Admin { platform, member } = admin;
    // First, so that the list shows it as read.
    let thread = match open {
        Some(id) => Some(platform.read_thread(member, id).await?),
        None => None,
    };
    let page = platform.inbox(member, filter.state, filter.before.as_deref()).await?;
    let counts = platform.inbox_counts(member).await?;

    let showing = match &thread {
        Some(_) => "thread",
        None if counts.is_empty() => "welcome",
        None => "queue",
    };
    let content = rsx! {
        div { class: "inbox", id: "inbox", "data-showing": showing, "data-events": "/admin/events",
            h1 { class: "unseen", "Inbox" }
            {queue::view(filter, &page, &counts, open)}
            match &thread {
                Some(thread) => thread::view(thread, filter, draft, problems),
                None => welcome::view(admin, &counts),
            }
        }
    };
    let title = thread.as_ref().map_or("Inbox", |thread| &thread.subject);
    let title = match counts.of(State::WaitingForSupplier) {
        0 => title.to_owned(),
        _ => format!("({}) {title}", counts.label(State::WaitingForSupplier)),
    };
    Ok((problems.status, admin.frame(Section::Inbox, &title, &counts, content)).into_response())
}
