//! How an edit reaches every process: it takes the next revision, and each process polls for revisions it lacks.

use std::sync::atomic::Ordering::Relaxed;

use super::PublicTenant;
use crate::{
    Error, Platform, Result,
    accounts::{Action, Member, Role, audit},
    db::{Tx, sql},
};

/// Call it first in the transaction. Its lock also makes edits take turns.
pub(crate) async fn next_revision(tx: &mut Tx) -> Result<i64> {
    sql("UPDATE revision SET value = value + 1 RETURNING value").one(tx).await?.get("value")
}

/// A transaction that changes what one supplier publishes.
pub(crate) struct Edit<'a> {
    pub tx: Tx,
    platform: &'a Platform,
    pub supplier_id: i64,
    /// The revision that it takes.
    pub revision: i64,
}

impl<'a> Edit<'a> {
    pub async fn begin(platform: &'a Platform, supplier_id: i64) -> Result<Self> {
        let mut tx = platform.db.begin().await?;
        let revision = next_revision(&mut tx).await?;
        let mark = sql("UPDATE suppliers SET revision = $2, edited_at = $3 WHERE id = $1");
        if mark.bind(supplier_id).bind(revision).bind(platform.now()).run(&mut tx).await? == 0 {
            return Err(Error::NotFound);
        }
        Ok(Self { tx, platform, supplier_id, revision })
    }

    /// An edit by somebody who may make it, with its line in the audit log.
    pub async fn by(platform: &'a Platform, member: &Member, action: Action) -> Result<Self> {
        member.require(Role::Member)?;
        let mut edit = Self::begin(platform, member.supplier_id()).await?;
        audit(&mut edit.tx, member, action, None, platform.now()).await?;
        Ok(edit)
    }

    /// The next call to this process sees the edit.
    pub async fn commit(self) -> Result<()> {
        self.tx.commit().await?;
        self.platform.tenants.loaded.remove(&self.supplier_id);
        Ok(())
    }
}

impl Platform {
    /// A copy that has every edit so far, other nodes' included.
    pub(crate) async fn newest_tenant(&self, id: i64) -> Result<PublicTenant> {
        let newest: i64 =
            sql("SELECT revision FROM suppliers WHERE id = $1").bind(id).one(&self.db).await?.get("revision")?;
        self.tenants.loaded.remove_if(&id, |tenant| tenant.revision != newest);
        self.tenant_by_id(id).await
    }

    /// Drops the copies of suppliers that were edited since the last look.
    pub(crate) async fn follow_revisions(&self) -> Result<()> {
        let tenants = &self.tenants;
        let edited = sql("SELECT id, revision FROM suppliers WHERE revision > $1
             UNION ALL SELECT supplier_id, revision FROM removals WHERE revision > $1")
        .bind(tenants.seen.load(Relaxed));
        let mut newest = 0;
        for row in edited.all(&self.db).await? {
            let (id, revision): (i64, i64) = (row.get("id")?, row.get("revision")?);
            // Removing also cancels a load that began before the edit.
            if tenants.loaded.peek(&id).is_none_or(|tenant| tenant.revision < revision) {
                tenants.loaded.remove(&id);
            }
            newest = newest.max(revision);
        }
        tenants.seen.fetch_max(newest, Relaxed);
        Ok(())
    }
}
