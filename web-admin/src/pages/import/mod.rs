//! From a file to a live catalogue: choose it, settle what is unclear, look at the changes, publish.

mod answers;
mod changes;
mod choose;
mod preview;
mod source;

use axum::{
    extract::Path,
    response::{IntoResponse, Redirect},
};
pub use choose::{follow_link, show, upload, waiting_for_you};
use platform::catalogue::import::{Import, Undone};

use self::{answers::Answers, preview::Preview};
use crate::{
    download,
    failure::Page,
    form::{Asked, Fields},
    login::Admin,
};

async fn prepare(admin: &Admin, id: &str, fields: &Fields) -> platform::Result<Option<(Import, Answers)>> {
    let (mut import, answers) = match admin.platform.upload(&admin.member, id).await {
        Err(platform::Error::NotFound) => return Ok(None),
        found => (found?, Answers::read(fields)),
    };
    answers.apply(fields, &mut import)?;
    if import.keeps_in_step.is_none() && import.link.is_some() {
        let followed = admin.platform.price_link(&admin.member).await?;
        import.keeps_in_step = followed.is_some_and(|followed| Some(followed.url) == import.link).then_some(true);
    }
    Ok(Some((import, answers)))
}

async fn show_preview(admin: &Admin, id: &str, fields: &Fields, notice: Option<&str>) -> Page {
    let Some((mut import, answers)) = prepare(admin, id, fields).await? else { return preview::gone(admin).await };
    import.previewed_at = None;
    let outcome = admin.platform.preview_import(&admin.member, &import).await?;
    let page = fields.get("page").parse().unwrap_or(1);
    Preview { id, import: &import, answers: &answers, outcome: &outcome, page, notice }.view(admin).await
}

pub async fn preview(admin: Admin, Path(id): Path<String>, Asked(asked): Asked) -> Page {
    show_preview(&admin, &id, &asked, None).await
}

/// The preview's form. Any button but those that only look again, or discard it, publishes.
pub async fn publish(admin: Admin, Path(id): Path<String>, fields: Fields) -> Page {
    if fields.has("page") || fields.has("update") {
        return show_preview(&admin, &id, &fields, None).await;
    }
    let Some((mut import, answers)) = prepare(&admin, &id, &fields).await? else { return preview::gone(&admin).await };
    if fields.has("discard") {
        admin.platform.discard_upload(&admin.member, &id).await?;
        return Ok(Redirect::to("/admin/import").into_response());
    }
    if answers.go_beyond_preview {
        let notice =
            "Nothing is published yet, because your answers change what would be. Check it again, then publish.";
        return show_preview(&admin, &id, &fields, Some(notice)).await;
    }
    import.previewed_at = fields.get("revision").parse().ok().or(import.previewed_at);
    let outcome = admin.platform.import_catalogue(&admin.member, &import).await?;
    let Some(report) = outcome.as_ref().ok().filter(|report| report.is_published) else {
        let notice = outcome.is_ok().then_some("Nothing is published yet, because there is a question to answer.");
        return show_preview(&admin, &id, &fields, notice).await;
    };
    admin.platform.discard_upload(&admin.member, &id).await?;
    let done = match report.changes_nothing() {
        _ if report.kept_later_edits => "imported-around-edits",
        true => "imported-unchanged",
        false => "imported",
    };
    Ok(Redirect::to(&format!("/admin/services?done={done}")).into_response())
}

pub async fn undo(Admin { platform, member }: Admin, fields: Fields) -> Page {
    let done = match platform.undo_import(&member, fields.get("revision").parse().ok()).await? {
        Undone::Import { kept } if kept.is_empty() => "undone",
        Undone::Import { .. } => "undone-around-edits",
        Undone::NoChange | Undone::NoImport => "nothing-to-undo",
    };
    Ok(Redirect::to(&format!("/admin/services?done={done}")).into_response())
}

pub async fn export(Admin { platform, member }: Admin) -> Page {
    let csv = platform.export_catalogue(&member).await?;
    Ok(download::attachment(&format!("{}-prices.csv", member.tenant().slug), download::CSV, csv))
}
