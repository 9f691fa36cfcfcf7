//! Writes a whole catalogue. The slow work is done before the transaction, in which all other suppliers' edits wait.

use std::collections::HashSet;

use crate::{
    Platform, Result,
    catalogue::{Service, service::StoredService, write_services},
    db::{rows, sql, values},
    suppliers::{Edit, Tenant},
};

pub(super) struct Replacement {
    services: Vec<(i64, StoredService)>,
    gone: Vec<String>,
}

impl Replacement {
    pub fn new(tenant: &Tenant, services: &[Service]) -> Self {
        let (before, staying) = (&tenant.catalogue, services.iter().map(|s| &s.id).collect::<HashSet<_>>());
        let changes_nothing = before.services() == services;
        let stored = |(position, service): (usize, &Service)| {
            let has_changed = before.get(&service.id).is_none_or(|old| old.listing != service.listing);
            (tenant.id, service.stored(position, has_changed))
        };
        let gone = before.services().iter().filter(|service| !staying.contains(&service.id));
        Self {
            services: services.iter().enumerate().filter(|_| !changes_nothing).map(stored).collect(),
            gone: gone.map(|service| service.id.clone()).collect(),
        }
    }

    /// Begins the edit that makes these services the catalogue. They were worked out from `tenant`, and a service that
    /// a person has edited since stays as they left it, so that no run of edits can hold an import up.
    ///
    /// `None` if another import or an undo came between.
    pub async fn begin<'a>(mut self, platform: &'a Platform, tenant: &Tenant) -> Result<Option<Edit<'a>>> {
        let mut edit = Edit::begin(platform, tenant.id).await?;
        let claim = sql("INSERT INTO import_answers (supplier_id, revision) VALUES ($1, $2)
             ON CONFLICT (supplier_id) DO UPDATE SET revision = excluded.revision WHERE import_answers.revision <= $3");
        if claim.bind(tenant.id).bind(edit.revision).bind(tenant.revision).run(&mut edit.tx).await? == 0 {
            return Ok(None);
        }
        let edited = sql("SELECT id FROM services WHERE supplier_id = $1 AND revision > $2");
        let edited = edited.bind(tenant.id).bind(tenant.revision).all(&mut edit.tx).await?;
        let edited: HashSet<String> = edited.iter().map(|row| row.get("id")).collect::<Result<_>>()?;
        self.services.retain(|(_, service)| !edited.contains(&service.id));
        let gone = self.gone.iter().filter(|id| !edited.contains(*id)).map(|id| values![tenant.id, id]);
        rows("DELETE FROM services WHERE (supplier_id, id) IN ({rows})", gone).run(&mut edit.tx).await?;
        write_services(&mut edit.tx, &self.services, edit.revision).await?;
        Ok(Some(edit))
    }
}
