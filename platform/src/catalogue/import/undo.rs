//! Takes back the last import. Whatever a person has added, edited or deleted since stays as they left it.

use std::{
    borrow::Cow,
    collections::{HashMap, HashSet},
};

use serde::{Deserialize, Serialize};

use super::publish::Replacement;
use crate::{
    Error, Platform, Result, Time,
    accounts::{Action, Member, Role, audit},
    catalogue::Service,
    db::sql,
    suppliers::{Edit, Tenant},
};

pub struct LastImport {
    pub file_name: String,
    pub at: Time,
    /// Tells it from a later import.
    pub revision: i64,
    pub changed_something: bool,
    /// The services that were added or edited by hand since, which an undo leaves.
    pub edited_since: usize,
}

#[derive(Debug, PartialEq)]
pub enum Undone {
    /// With the names of the services that stay as a person edited them since.
    Import {
        kept: Vec<String>,
    },
    /// The last import changed nothing.
    NoChange,
    NoImport,
}

#[derive(Serialize, Deserialize)]
struct WayBack<'a> {
    added: HashSet<Cow<'a, str>>,
    /// As they were before the import changed or removed them.
    replaced: Vec<Cow<'a, Service>>,
    /// Those of them that it removed. Imports of version 0.1.0 do not say.
    #[serde(default)]
    removed: Option<HashSet<Cow<'a, str>>>,
    order: Vec<Cow<'a, str>>,
}

/// The way back from an import that changed nothing.
const NO_WAY_NEEDED: &str = "";

/// What it takes to get from `after` back to the supplier's catalogue, as it is stored.
pub(super) fn way_back(tenant: &Tenant, after: &[Service]) -> String {
    let before = &tenant.catalogue;
    if before.services().iter().map(|service| &service.listing).eq(after.iter().map(|service| &service.listing)) {
        return NO_WAY_NEEDED.into();
    }
    let now: HashMap<&str, &Service> = after.iter().map(|service| (service.id.as_str(), service)).collect();
    let ids = || before.services().iter().map(|service| service.id.as_str());
    let is_replaced = |old: &&Service| now.get(old.id.as_str()).is_none_or(|new| new.listing != old.listing);
    let way_back = WayBack {
        added: now.keys().filter(|id| before.get(id).is_none()).map(|id| (*id).into()).collect(),
        replaced: before.services().iter().filter(is_replaced).map(Cow::Borrowed).collect(),
        removed: Some(ids().filter(|id| !now.contains_key(id)).map(Cow::from).collect()),
        order: ids().map(Cow::from).collect(),
    };
    serde_json::to_string(&way_back).expect("a service is plain data")
}

pub(super) async fn remember(edit: &mut Edit<'_>, way_back: &str, file_name: &str, now: Time) -> Result<()> {
    let save =
        sql("INSERT INTO imports (supplier_id, file_name, way_back, created_at, revision) VALUES ($1, $2, $3, $4, $5)
         ON CONFLICT (supplier_id) DO UPDATE SET file_name = excluded.file_name, way_back = excluded.way_back,
             created_at = excluded.created_at, revision = excluded.revision");
    let save = save.bind(edit.supplier_id).bind(file_name).bind(way_back).bind(now).bind(edit.revision);
    save.run(&mut edit.tx).await.map(drop)
}

impl WayBack<'_> {
    /// The catalogue without the import that took `revision`, and the names of what stays edited.
    fn restore(self, current: &[Service], revision: i64) -> (Vec<Service>, Vec<String>) {
        let mut replaced: HashMap<_, _> = self.replaced.into_iter().map(|s| (s.id.clone(), s.into_owned())).collect();
        let (mut services, mut kept) = (Vec::new(), Vec::new());
        for service in current {
            let (before, is_added) = (replaced.remove(&service.id), self.added.contains(service.id.as_str()));
            if service.revision > revision {
                kept.extend((is_added || before.is_some()).then(|| service.listing.name.clone()));
                services.push(service.clone());
            } else if !is_added {
                services.push(Service {
                    questions: service.questions.clone(),
                    ..before.unwrap_or_else(|| service.clone())
                });
            }
        }
        let was_removed = |service: &Service| self.removed.as_ref().is_none_or(|ids| ids.contains(service.id.as_str()));
        services.extend(replaced.into_values().filter(was_removed));
        let places: HashMap<&str, usize> = self.order.iter().map(AsRef::as_ref).zip(0..).collect();
        services.sort_by_cached_key(|service| places.get(service.id.as_str()).copied().unwrap_or(usize::MAX));
        (services, kept)
    }
}

impl Platform {
    pub async fn last_import(&self, member: &Member) -> Result<Option<LastImport>> {
        let select = sql("SELECT file_name, created_at, revision, SUBSTR(way_back, 1, 1) AS opening FROM imports
             WHERE supplier_id = $1");
        let Some(row) = select.bind(member.supplier_id()).optional(&self.db).await? else { return Ok(None) };
        let revision = row.get("revision")?;
        Ok(Some(LastImport {
            file_name: row.get("file_name")?,
            at: row.get("created_at")?,
            changed_something: row.get::<String>("opening")? != NO_WAY_NEEDED,
            edited_since: member.tenant().catalogue.services().iter().filter(|s| s.revision > revision).count(),
            revision,
        }))
    }

    /// Undoes the last import, if it is the one that took the revision `meant` or none is given.
    pub async fn undo_import(&self, member: &Member, meant: Option<i64>) -> Result<Undone> {
        member.require(Role::Member)?;
        loop {
            let tenant = self.newest_tenant(member.supplier_id()).await?;
            let last = sql("SELECT way_back, revision FROM imports WHERE supplier_id = $1").bind(tenant.id);
            let Some(row) = last.optional(&self.db).await? else { return Ok(Undone::NoImport) };
            let (way_back, revision): (String, i64) = (row.get("way_back")?, row.get("revision")?);
            if meant.is_some_and(|meant| meant != revision) {
                return Ok(Undone::NoImport);
            }
            if way_back == NO_WAY_NEEDED {
                return Ok(Undone::NoChange);
            }
            let current = tenant.clone();
            let restore = move || {
                let way_back: WayBack = serde_json::from_str(&way_back).map_err(Error::storage)?;
                let (services, kept) = way_back.restore(current.catalogue.services(), revision);
                match current.plan.refuses_services(current.catalogue.services().len(), services.len()) {
                    Some(refusal) => Err(Error::Limited(refusal)),
                    None => Ok((Replacement::new(&current, &services), kept)),
                }
            };
            let (replacement, kept) = self.heavy.run_for(tenant.id, restore).await??;
            let Some(mut edit) = replacement.begin(self, &tenant).await? else { continue };
            sql("DELETE FROM imports WHERE supplier_id = $1").bind(tenant.id).run(&mut edit.tx).await?;
            // Its answers may be why it was undone.
            sql("UPDATE import_answers SET memory = NULL WHERE supplier_id = $1")
                .bind(tenant.id)
                .run(&mut edit.tx)
                .await?;
            audit(&mut edit.tx, member, Action::UndidAnImport, None, self.now()).await?;
            edit.commit().await?;
            return Ok(Undone::Import { kept });
        }
    }
}
