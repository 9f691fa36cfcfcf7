//! A file between its upload and its import. It may hold cost prices, so it is kept no longer than needed.

use chrono::TimeDelta;

use crate::{
    Error, Platform, Result,
    accounts::{Member, Role},
    catalogue::price_list::MAX_FILE_BYTES,
    db::sql,
    input::file_name,
    random_token,
};

pub struct Upload {
    pub file_name: String,
    pub file: Vec<u8>,
}

impl Upload {
    pub fn too_large() -> Error {
        Error::invalid("file", format!("The file is over the limit of {} MB.", MAX_FILE_BYTES >> 20))
    }
}

impl Platform {
    /// Returns the upload's id. A supplier has one at a time.
    pub async fn hold_upload(&self, member: &Member, upload: &Upload) -> Result<String> {
        member.require(Role::Member)?;
        match upload.file.len() {
            0 => return Err(Error::invalid("file", "Choose a file, or paste some rows.")),
            1..=MAX_FILE_BYTES => {}
            _ => return Err(Upload::too_large()),
        }
        let id = random_token();
        sql("INSERT INTO uploads (supplier_id, id, file_name, created_at, file) VALUES ($1, $2, $3, $4, $5)
             ON CONFLICT (supplier_id) DO UPDATE
             SET id = excluded.id, file_name = excluded.file_name, created_at = excluded.created_at, file = excluded.file")
        .bind(member.supplier_id())
        .bind(&id)
        .bind(file_name(&upload.file_name))
        .bind(self.now())
        .bind(&upload.file[..])
        .run(&self.db)
        .await?;
        Ok(id)
    }

    pub async fn upload(&self, member: &Member, id: &str) -> Result<Upload> {
        member.require(Role::Member)?;
        let select = sql("SELECT file_name, file FROM uploads WHERE supplier_id = $1 AND id = $2");
        let row = select.bind(member.supplier_id()).bind(id).one(&self.db).await?;
        Ok(Upload { file_name: row.get("file_name")?, file: row.get("file")? })
    }

    pub async fn discard_upload(&self, member: &Member, id: &str) -> Result<()> {
        let delete = sql("DELETE FROM uploads WHERE supplier_id = $1 AND id = $2");
        delete.bind(member.supplier_id()).bind(id).run(&self.db).await.map(drop)
    }

    pub(crate) async fn drop_old_uploads(&self) -> Result<()> {
        let old = self.now() - TimeDelta::days(1);
        sql("DELETE FROM uploads WHERE created_at < $1").bind(old).run(&self.db).await.map(drop)
    }
}
