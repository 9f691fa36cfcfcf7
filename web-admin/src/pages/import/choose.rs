//! Where an import starts: a file, pasted text or a link. Also the last import, and the link that is followed.

use axum::{
    extract::{Multipart, multipart::MultipartError},
    response::{IntoResponse, Redirect},
};
use dioxus::prelude::*;
use platform::{
    Error,
    accounts::Role,
    catalogue::{
        import::{LastImport, LinkOutcome, PriceLink, Upload},
        price_list::MAX_FILE_BYTES,
    },
};

use crate::{
    failure::Page,
    form::{Fields, Problems, drain},
    login::Admin,
    ui::{Alert, Glyph, Icon, Input, Moment, Section, TextArea},
};

/// What the form sent.
#[derive(Default)]
struct Given {
    file: Upload,
    pasted: String,
    link: String,
}

pub async fn show(admin: Admin) -> Page {
    view(&admin, &Given::default(), &Problems::default()).await
}

pub async fn upload(admin: Admin, mut form: Multipart) -> Page {
    let mut given = Given::default();
    let held = async {
        receive(&mut form, &mut given).await?;
        hold(&admin, &mut given).await
    };
    match held.await {
        Ok(id) => Ok(Redirect::to(&format!("/admin/import/{id}")).into_response()),
        Err(error) => {
            drain(form).await;
            view(&admin, &given, &Problems::from(error)?).await
        }
    }
}

/// Stops following the link, or reads it now.
pub async fn follow_link(admin: Admin, fields: Fields) -> Page {
    admin.member.require(Role::Member)?;
    let followed = admin.platform.price_link(&admin.member).await?.filter(|_| !fields.has("stop"));
    let Some(PriceLink { url, .. }) = followed else {
        if fields.has("stop") {
            admin.platform.stop_following_link(&admin.member).await?;
        }
        return Ok(Redirect::to("/admin/import").into_response());
    };
    let mut given = Given { link: url, ..Given::default() };
    match hold(&admin, &mut given).await {
        Ok(id) => Ok(Redirect::to(&format!("/admin/import/{id}")).into_response()),
        Err(error) => view(&admin, &given, &Problems::from(error)?).await,
    }
}

async fn receive(form: &mut Multipart, given: &mut Given) -> platform::Result<()> {
    let broken = |_: MultipartError| Error::invalid("file", "The file did not arrive whole. Please try again.");
    while let Some(mut field) = form.next_field().await.map_err(broken)? {
        let (name, file_name) = (field.name().unwrap_or_default().to_owned(), field.file_name().map(String::from));
        let mut content = Vec::new();
        while let Some(chunk) = field.chunk().await.map_err(broken)? {
            if content.len() + chunk.len() > MAX_FILE_BYTES {
                return Err(Upload::too_large());
            }
            content.extend_from_slice(&chunk);
        }
        match name.as_str() {
            "file" => {
                given.file = Upload { file_name: file_name.unwrap_or_default(), file: content, ..Upload::default() }
            }
            "pasted" => given.pasted = String::from_utf8_lossy(&content).into(),
            "link" => given.link = String::from_utf8_lossy(&content).trim().into(),
            _ => {}
        }
    }
    Ok(())
}

async fn hold(Admin { platform, member }: &Admin, given: &mut Given) -> platform::Result<String> {
    member.require(Role::Member)?;
    let pasted = given.pasted.trim();
    if [!given.file.file.is_empty(), !pasted.is_empty(), !given.link.is_empty()]
        .iter()
        .filter(|is_given| **is_given)
        .count()
        > 1
    {
        return Err(Error::invalid("file", "Give one thing at a time: a file, pasted prices or a link."));
    }
    // A link that is pasted where prices belong is still a link.
    let is_link = (pasted.starts_with("http") || pasted.starts_with("www.")) && !pasted.contains(char::is_whitespace);
    let upload = if is_link || !given.link.is_empty() {
        platform.fetch_price_list(member, if is_link { pasted } else { &given.link }).await?
    } else if pasted.is_empty() {
        std::mem::take(&mut given.file)
    } else {
        Upload { file_name: "Pasted prices".into(), file: given.pasted.clone().into(), ..Upload::default() }
    };
    platform.hold_upload(member, &upload).await
}

/// What waits for a person to look at it: an assistant's proposal, or a change in the list that is followed.
pub async fn waiting_for_you(Admin { platform, member }: &Admin) -> platform::Result<Vec<(&'static str, String)>> {
    let proposal = platform.proposal(member).await?.filter(|_| member.role() >= Role::Member);
    let proposed = proposal
        .map(|proposal| ("Your assistant has proposed a price list.", format!("/admin/import/{}", proposal.id)));
    let followed = platform.price_link(member).await?.and_then(|link| match link.outcome {
        LinkOutcome::Waiting { .. } => Some("Your price list on the web has changed, and needs your yes."),
        LinkOutcome::Failed(_) => Some("We could not read your price list on the web."),
        LinkOutcome::InStep | LinkOutcome::Published(_) => None,
    });
    Ok(proposed.into_iter().chain(followed.map(|text| (text, "/admin/import".into()))).collect())
}

async fn view(admin: &Admin, given: &Given, problems: &Problems) -> Page {
    let last = admin.platform.last_import(&admin.member).await?;
    let followed = admin.platform.price_link(&admin.member).await?;
    let proposal = admin.platform.proposal(&admin.member).await?.filter(|_| admin.member.role() >= Role::Member);
    let content = || {
        rsx! {
            header { class: "heading",
                div {
                    a { class: "back", href: "/admin/services", Icon { glyph: Glyph::Back } "Services and prices" }
                    h1 { "Import your price list" }
                    p { "Use the list you already have. You see every change before anything is published." }
                }
            }
            Alert { text: problems.general.clone() }
            if let Some(proposal) = proposal {
                p { class: "notice", "Your assistant proposed a price list, " Moment { at: proposal.at } ". " a { href: "/admin/import/{proposal.id}", "Check it" } }
            }
            form { class: "card stack", method: "post", action: "/admin/import", enctype: "multipart/form-data",
                Input {
                    name: "file",
                    label: "A spreadsheet, a PDF, a Word file, or an export from your shop or accounts",
                    hint: "Up to 20 MB. Costs, margins, notes and hidden rows stay private.",
                    error: problems.of("file"),
                    r#type: "file",
                    "data-most-bytes": "{MAX_FILE_BYTES}",
                }
                TextArea { name: "pasted", label: "Or type or paste your prices", value: "{given.pasted}", rows: "5", placeholder: "Call-out £60\nLabour £45 per hour\nBoiler service from £85" }
                Input {
                    name: "link",
                    label: "Or give a link",
                    value: "{given.link}",
                    hint: "The prices page of your website, a file on the web, or a Google Sheet that anyone with the link can view.",
                    error: problems.of("link"),
                    inputmode: "url",
                    autocapitalize: "none",
                }
                div { class: "actions", button { class: "button", r#type: "submit", "Preview" } }
            }
            if let Some(link) = &followed {
                {followed_link(link)}
            }
            if let Some(last) = &last {
                {last_import(last)}
            }
            if !admin.member.tenant().catalogue.services().is_empty() {
                p { class: "hint", "To edit many prices at once, " a { href: "/admin/prices.csv", "download your list" } ", change it in a spreadsheet and import it again." }
            }
        }
    };
    admin.page(Section::Services, "Import your price list", problems.status, content).await
}

fn followed_link(link: &PriceLink) -> Element {
    let (state, class, lines) = match &link.outcome {
        LinkOutcome::InStep => ("Nothing had changed.", "hint", &[][..]),
        LinkOutcome::Published(lines) => ("These changes were published:", "hint", &lines[..]),
        LinkOutcome::Waiting { reasons, .. } => {
            ("It has changed, and needs your yes. Your prices are as they were.", "notice", &reasons[..])
        }
        LinkOutcome::Failed(why) => {
            ("We could not read it. Your prices are as they were.", "notice bad", std::slice::from_ref(why))
        }
    };
    let is_waiting = matches!(link.outcome, LinkOutcome::Waiting { .. });
    rsx! {
        form { class: "card stack", method: "post", action: "/admin/import/link",
            h2 { "Kept in step every day" }
            p { "{link.url}" }
            p { class, "Last read " Moment { at: link.checked_at } ". {state}" }
            if !lines.is_empty() {
                ul { class: "points", for line in lines { li { "{line}" } } }
            }
            div { class: "actions",
                button { class: if is_waiting { "button" } else { "button quiet" }, r#type: "submit", if is_waiting { "Check the changes" } else { "Read it now" } }
                button { class: "button quiet", r#type: "submit", name: "stop", value: "on", "Stop following it" }
            }
        }
    }
}

fn last_import(last: &LastImport) -> Element {
    rsx! {
        form { class: "card stack", method: "post", action: "/admin/import/undo",
            h2 { "Your last import" }
            p { "{last.file_name}, " Moment { at: last.at } "."
                if !last.changed_something {
                    " It changed nothing, so there is nothing to undo."
                } else {
                    " Undoing it removes what it added, and puts back what it changed or removed."
                    match last.edited_since {
                        0 => rsx! {},
                        1 => rsx! { " The service that you have added or edited since stays as it is." },
                        count => rsx! { " The {count} services that you have added or edited since stay as they are." },
                    }
                }
            }
            if last.changed_something {
                input { r#type: "hidden", name: "revision", value: "{last.revision}" }
                div { class: "actions", button { class: "button quiet", r#type: "submit", "Undo this import" } }
            }
        }
    }
}
