use axum::{
    extract::{Multipart, multipart::MultipartError},
    response::{IntoResponse, Redirect},
};
use dioxus::prelude::*;
use platform::{
    Error,
    catalogue::{import::Upload, price_list::MAX_FILE_BYTES},
};

use crate::{
    failure::Page,
    form::{Problems, drain},
    login::Admin,
    ui::{Alert, Glyph, Icon, Input, Moment, Section, TextArea},
};

pub async fn show(admin: Admin) -> Page {
    view(&admin, &Problems::default()).await
}

pub async fn upload(admin: Admin, mut form: Multipart) -> Page {
    let held = async { admin.platform.hold_upload(&admin.member, &receive(&mut form).await?).await };
    match held.await {
        Ok(id) => Ok(Redirect::to(&format!("/admin/import/{id}")).into_response()),
        Err(error) => {
            drain(form).await;
            view(&admin, &Problems::from(error)?).await
        }
    }
}

/// The file or, without one, the pasted rows.
async fn receive(form: &mut Multipart) -> platform::Result<Upload> {
    let broken = |_: MultipartError| Error::invalid("file", "The file did not arrive whole. Please try again.");
    let mut upload = Upload { file_name: String::new(), file: Vec::new() };
    while let Some(mut field) = form.next_field().await.map_err(broken)? {
        if !upload.file.is_empty() || !matches!(field.name(), Some("file" | "pasted")) {
            continue;
        }
        upload.file_name = field.file_name().unwrap_or("pasted rows").into();
        while let Some(chunk) = field.chunk().await.map_err(broken)? {
            if upload.file.len() + chunk.len() > MAX_FILE_BYTES {
                return Err(Upload::too_large());
            }
            upload.file.extend_from_slice(&chunk);
        }
    }
    Ok(upload)
}

async fn view(admin: &Admin, problems: &Problems) -> Page {
    let last = admin.platform.last_import(&admin.member).await?;
    let content = || {
        rsx! {
            header { class: "heading",
                div {
                    a { class: "back", href: "/admin/services", Icon { glyph: Glyph::Back } "Services and prices" }
                    h1 { "Import your price list" }
                    p { "Use the file you already have. You see every change before anything is published." }
                }
            }
            Alert { text: problems.general.clone() }
            form { class: "card stack", method: "post", action: "/admin/import", enctype: "multipart/form-data",
                Input {
                    name: "file",
                    label: "A spreadsheet, or an export from your shop",
                    hint: "Excel, CSV, ODS, Shopify, WooCommerce, Squarespace, Square, Wix, Etsy, Xero or a Google Merchant feed. Up to 20 MB. Cost prices and hidden products stay private.",
                    error: problems.of("file"),
                    r#type: "file",
                    "data-most-bytes": "{MAX_FILE_BYTES}",
                }
                TextArea { name: "pasted", label: "Or paste rows from a spreadsheet", rows: "5", placeholder: "Service\tPrice\nCall-out\t£60\nLabour\t£45 per hour" }
                div { class: "actions", button { class: "button", r#type: "submit", "Preview" } }
            }
            if let Some(last) = last {
                form { class: "card stack", method: "post", action: "/admin/import/undo",
                    h2 { "Your last import" }
                    p { "{last.file_name}, " Moment { at: last.at } ". Undoing it removes what it added, and puts back what it changed or removed." }
                    div { class: "actions", button { class: "button quiet", r#type: "submit", "Undo this import" } }
                }
            }
            if !admin.member.tenant().catalogue.services().is_empty() {
                p { class: "hint", "To edit many prices at once, " a { href: "/admin/prices.csv", "download your list" } ", change it in a spreadsheet and import it again." }
            }
        }
    };
    admin.page(Section::Services, "Import your price list", problems.status, content).await
}
