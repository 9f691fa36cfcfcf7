//! From a file to a live catalogue: choose it, settle what is unclear, look at the changes, publish.

mod choose;
mod preview;

use axum::{
    extract::Path,
    response::{IntoResponse, Redirect},
};
pub use choose::{show, upload};
use platform::{Error, catalogue::import::Import};

use crate::{
    download,
    failure::Page,
    form::{Asked, Fields},
    login::Admin,
};

/// The answers so far, as keys and values of [`platform::catalogue::price_list::Choices`]. They travel in the form.
struct Answers {
    given: Vec<(String, String)>,
    keep_missing: bool,
}

impl Answers {
    fn read(fields: &Fields) -> Self {
        let pair = |answer: &str| answer.split_once(':').map(|(key, value)| (key.into(), value.into()));
        // A column that is left as it was suggested is no answer, so the reader stays free to ask about it.
        let given = fields.all("answer").filter_map(pair).collect();
        Self { given, keep_missing: fields.given("keep_missing").is_some() }
    }
}

async fn prepare(admin: &Admin, id: &str, answers: &Answers) -> platform::Result<Import> {
    let upload = admin.platform.upload(&admin.member, id).await?;
    let mut import = Import { file_name: upload.file_name, file: upload.file.into(), ..Default::default() };
    import.keep_missing = answers.keep_missing;
    for (key, value) in &answers.given {
        import.choices.set(key, value).map_err(|message| Error::invalid(key, message))?;
    }
    Ok(import)
}

pub async fn preview(admin: Admin, Path(id): Path<String>, Asked(asked): Asked) -> Page {
    let answers = Answers::read(&asked);
    let import = prepare(&admin, &id, &answers).await?;
    let outcome = admin.platform.preview_import(&admin.member, &import).await?;
    preview::view(&admin, &import.file_name, &answers, &outcome).await
}

pub async fn publish(admin: Admin, Path(id): Path<String>, fields: Fields) -> Page {
    let answers = Answers::read(&fields);
    let import = prepare(&admin, &id, &answers).await?;
    let outcome = admin.platform.import_catalogue(&admin.member, &import).await?;
    if outcome.is_err() {
        return preview::view(&admin, &import.file_name, &answers, &outcome).await;
    }
    admin.platform.discard_upload(&admin.member, &id).await?;
    Ok(Redirect::to("/admin/services?done=imported").into_response())
}

pub async fn undo(Admin { platform, member }: Admin) -> Page {
    platform.undo_import(&member).await?;
    Ok(Redirect::to("/admin/services?done=undone").into_response())
}

pub async fn export(Admin { platform, member }: Admin) -> Page {
    let csv = platform.export_catalogue(&member).await?;
    Ok(download::attachment(&format!("{}-prices.csv", member.tenant().slug), download::CSV, csv))
}
