//! A file between its arrival and its import. It may hold cost prices, so it is kept no longer than needed.

use chrono::TimeDelta;

use super::{Import, Report};
use crate::{
    Error, Platform, Result, Time,
    accounts::{Member, Role},
    catalogue::price_list::MAX_FILE_BYTES,
    db::{sql, stored_as_text},
    input::file_name,
    random_token,
};

const KEPT_FOR: TimeDelta = TimeDelta::days(1);
/// The supplier may not look at its assistant's proposal at once.
const PROPOSAL_KEPT_FOR: TimeDelta = TimeDelta::days(14);

#[derive(Default)]
pub struct Upload {
    pub file_name: String,
    pub file: Vec<u8>,
    /// The address that it was fetched from.
    pub link: Option<String>,
    /// Whether its preview starts by keeping the services that are not in it.
    pub keep_missing: bool,
}

/// A price list that the supplier's assistant has left for a person to check.
pub struct Proposal {
    pub id: String,
    pub at: Time,
}

/// A supplier has one upload from each at a time.
#[derive(Clone, Copy, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
enum Source {
    Member,
    Assistant,
}

stored_as_text!(Source);

impl Upload {
    pub fn too_large() -> Error {
        Error::invalid("file", format!("The file is over the limit of {} MB.", MAX_FILE_BYTES >> 20))
    }
}

impl From<Upload> for Import {
    fn from(Upload { file_name, file, link, keep_missing }: Upload) -> Self {
        Self { file_name, file: file.into(), link, keep_missing, ..Self::default() }
    }
}

impl Platform {
    /// Returns the upload's id.
    pub async fn hold_upload(&self, member: &Member, upload: &Upload) -> Result<String> {
        member.require(Role::Member)?;
        self.hold(member, upload, Source::Member).await
    }

    /// Leaves a list for a person to check and publish, unless it cannot be read. Returns its id with the preview.
    pub async fn propose_price_list(
        &self,
        member: &Member,
        text: String,
        keep_missing: bool,
    ) -> Result<(String, Report)> {
        member.require(Role::Drafter)?;
        let upload = || Upload {
            file_name: "Your assistant's proposal".into(),
            file: text.clone().into(),
            link: None,
            keep_missing,
        };
        let outcome = self.preview_import(member, &upload().into()).await?;
        let report = outcome.map_err(|refusal| Error::invalid("services", refusal.message))?;
        Ok((self.hold(member, &upload(), Source::Assistant).await?, report))
    }

    async fn hold(&self, member: &Member, upload: &Upload, source: Source) -> Result<String> {
        match upload.file.len() {
            0 => return Err(Error::invalid("file", "Choose a file, paste your prices, or give a link.")),
            1..=MAX_FILE_BYTES => {}
            _ => return Err(Upload::too_large()),
        }
        let id = random_token();
        let name = if upload.link.is_some() { upload.file_name.clone() } else { file_name(&upload.file_name) };
        sql("INSERT INTO uploads (supplier_id, source, id, file_name, link, keep_missing, revision, created_at, file)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT (supplier_id, source) DO UPDATE
             SET id = excluded.id, file_name = excluded.file_name, link = excluded.link, file = excluded.file,
                 keep_missing = excluded.keep_missing, revision = excluded.revision, created_at = excluded.created_at")
        .bind(member.supplier_id())
        .bind(source)
        .bind(&id)
        .bind(name)
        .bind(upload.link.as_deref())
        .bind(upload.keep_missing)
        .bind(member.tenant().revision)
        .bind(self.now())
        .bind(&upload.file[..])
        .run(&self.db)
        .await?;
        Ok(id)
    }

    /// The import of an upload, as of the catalogue that the supplier had when it arrived.
    pub async fn upload(&self, member: &Member, id: &str) -> Result<Import> {
        member.require(Role::Member)?;
        let select =
            sql("SELECT file_name, file, link, keep_missing, revision FROM uploads WHERE supplier_id = $1 AND id = $2");
        let row = select.bind(member.supplier_id()).bind(id).one(&self.db).await?;
        let (link, keep_missing) = (row.optional("link")?, row.get("keep_missing")?);
        let upload = Upload { file_name: row.get("file_name")?, file: row.get("file")?, link, keep_missing };
        Ok(Import { previewed_at: Some(row.get("revision")?), ..upload.into() })
    }

    pub async fn proposal(&self, member: &Member) -> Result<Option<Proposal>> {
        let select = sql("SELECT id, created_at FROM uploads WHERE supplier_id = $1 AND source = $2");
        let row = select.bind(member.supplier_id()).bind(Source::Assistant).optional(&self.db).await?;
        row.map(|row| Ok(Proposal { id: row.get("id")?, at: row.get("created_at")? })).transpose()
    }

    pub async fn discard_upload(&self, member: &Member, id: &str) -> Result<()> {
        member.require(Role::Member)?;
        let delete = sql("DELETE FROM uploads WHERE supplier_id = $1 AND id = $2");
        delete.bind(member.supplier_id()).bind(id).run(&self.db).await.map(drop)
    }

    pub(crate) async fn drop_old_uploads(&self) -> Result<()> {
        let delete = sql("DELETE FROM uploads WHERE (source = $1 AND created_at < $2) OR created_at < $3");
        delete
            .bind(Source::Member)
            .bind(self.now() - KEPT_FOR)
            .bind(self.now() - PROPOSAL_KEPT_FOR)
            .run(&self.db)
            .await
            .map(drop)
    }
}
