//! A member adds, changes or deletes one service.

use super::{MAX_SERVICES, Service, ServiceForm, new_service_id, service::Typed, size::Size, write_services};
use crate::{
    Error, Platform, Result,
    accounts::{Action, Member},
    db::{Json, sql},
    suppliers::{Edit, Tenant},
};

/// `service` as a person has made it of `before`, if the catalogue has room for it.
fn typed_service(tenant: &Tenant, before: Option<&Service>, service: Service) -> Result<Service> {
    if let Some(refusal) = Size::replacing(tenant, before, &service).refusal(tenant) {
        return Err(Error::invalid("name", refusal));
    }
    Ok(Service { typed: Some(Typed::after_edit(before, &service.listing).into()), ..service })
}

impl Platform {
    /// Returns the service's id. Adding the very same service again, as a double click does, adds nothing.
    pub async fn add_service(&self, member: &Member, form: &ServiceForm) -> Result<String> {
        let (tenant, supplier_id) = (member.tenant(), member.supplier_id());
        let (listing, questions) = form.check(tenant.profile.currency, None)?;
        let mut edit = Edit::by(self, member, Action::ChangedAService).await?;
        let twin = sql("SELECT id FROM services WHERE supplier_id = $1 AND listing = $2 AND questions = $3");
        if let Some(twin) =
            twin.bind(supplier_id).bind(Json(&listing)).bind(Json(&questions)).optional(&mut edit.tx).await?
        {
            return twin.get("id");
        }
        let size =
            sql("SELECT COUNT(*) AS count, COALESCE(MAX(position), 0) AS last FROM services WHERE supplier_id = $1");
        let size = size.bind(supplier_id).one(&mut edit.tx).await?;
        let count = size.get("count")?;
        if let Some(refusal) = tenant.plan.refuses_services(count, count + 1) {
            return Err(Error::Limited(refusal));
        }
        if count >= MAX_SERVICES {
            return Err(Error::invalid("name", format!("A catalogue holds at most {MAX_SERVICES} services.")));
        }
        let id = new_service_id(&listing.name, |id| tenant.catalogue.get(id).is_some());
        let service = typed_service(tenant, None, Service::new(id, listing, questions))?;
        let stored = service.stored(size.get::<usize>("last")? + 1, true);
        write_services(&mut edit.tx, &[(supplier_id, stored)], edit.revision).await?;
        edit.commit().await?;
        Ok(service.id)
    }

    pub async fn change_service(&self, member: &Member, id: &str, form: &ServiceForm) -> Result<()> {
        let tenant = member.tenant();
        let before = tenant.catalogue.get(id).ok_or(Error::NotFound)?;
        let (listing, questions) = form.check(tenant.profile.currency, Some(before))?;
        let service = typed_service(tenant, Some(before), Service::new(id.into(), listing, questions))?;
        let mut edit = Edit::by(self, member, Action::ChangedAService).await?;
        let update = sql("UPDATE services SET listing = $3, questions = $4, typed = $5, revision = $6
             WHERE supplier_id = $1 AND id = $2");
        let update = update.bind(tenant.id).bind(id).bind(Json(&service.listing)).bind(Json(&service.questions));
        match update.bind(Json(&service.typed)).bind(edit.revision).run(&mut edit.tx).await? {
            0 => Err(Error::NotFound),
            _ => edit.commit().await,
        }
    }

    pub async fn delete_service(&self, member: &Member, id: &str) -> Result<()> {
        let mut edit = Edit::by(self, member, Action::ChangedAService).await?;
        let delete = sql("DELETE FROM services WHERE supplier_id = $1 AND id = $2");
        match delete.bind(member.supplier_id()).bind(id).run(&mut edit.tx).await? {
            0 => Err(Error::NotFound),
            _ => edit.commit().await,
        }
    }
}
