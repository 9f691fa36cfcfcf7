//! The profile, the catalogue and each service, for clients that attach documents instead of calling tools.

use platform::{Result, catalogue, suppliers::Tenant};
use rmcp::model::{ListResourcesResult, ReadResourceResult, Resource, ResourceContents, ResourceTemplate};
use serde::Serialize;
use serde_json::{Value, json};

use crate::{
    page::{self, Cursor},
    server::Call,
    tools::{pricing::Price, provider, services::Service},
};

const JSON: &str = "application/json";

/// A client that is connected to several suppliers must be able to tell their resources apart.
fn uri(tenant: &Tenant, path: &str) -> String {
    format!("tradedoor://{}/{path}", tenant.slug)
}

pub fn list(tenant: &Tenant, cursor: Option<&str>) -> Result<ListResourcesResult> {
    let resource =
        |path: &str, title: &str| Resource::new(uri(tenant, path), path).with_title(title).with_mime_type(JSON);
    let fixed = [
        resource("profile", "Profile").with_description("Who the supplier is, and how to reach it."),
        resource("catalogue", "Catalogue").with_description("Services with their prices. A long one gives next_uri."),
    ];
    let services = tenant.catalogue.services();
    let cursor = Cursor::read(cursor, tenant, fixed.len() + services.len())?;
    let services = services[cursor.skip.saturating_sub(fixed.len())..].iter();
    let services = services.map(|service| resource(&format!("services/{}", service.id), &service.listing.name));
    let mut list =
        ListResourcesResult::with_all_items(page::fill(fixed.into_iter().skip(cursor.skip).chain(services), &()));
    list.next_cursor = cursor.after(list.resources.len());
    Ok(list)
}

pub fn templates(tenant: &Tenant) -> Vec<ResourceTemplate> {
    let service = ResourceTemplate::new(uri(tenant, "services/{service_id}"), "service").with_title("One service");
    vec![service.with_description("A service with its prices and questions.").with_mime_type(JSON)]
}

#[derive(Serialize)]
struct PricedService {
    #[serde(flatten)]
    service: Service,
    prices: Vec<Price>,
}

fn priced(tenant: &Tenant, service: &catalogue::Service) -> PricedService {
    let prices = service.listing.prices.iter().map(|price| Price::new(tenant, service, price)).collect();
    PricedService { service: service.into(), prices }
}

fn catalogue_page(tenant: &Tenant, cursor: Option<&str>) -> Result<Value> {
    let (all, notice) = (tenant.catalogue.services(), tenant.profile.notice());
    let cursor = Cursor::read(cursor, tenant, all.len())?;
    let services = page::fill(all[cursor.skip..].iter().map(|service| priced(tenant, service)), &notice);
    let mut page = json!({ "services": services, "total": all.len(), "notice": notice });
    if let Some(next) = cursor.after(services.len()) {
        page["next_uri"] = uri(tenant, &format!("catalogue/{next}")).into();
    }
    Ok(page)
}

pub async fn read(call: &Call, address: &str) -> Result<ReadResourceResult> {
    let (tenant, not_found) = (&call.tenant, platform::Error::NotFound);
    let (slug, path) =
        address.strip_prefix("tradedoor://").and_then(|rest| rest.split_once('/')).ok_or(not_found.clone())?;
    // An earlier slug of the same supplier will do.
    if call.platform.tenant(slug).await?.slug != tenant.slug {
        return Err(not_found);
    }
    let content = match path.split_once('/').unwrap_or((path, "")) {
        ("profile", "") => json!(provider::info(call)),
        ("catalogue", cursor) => catalogue_page(tenant, Some(cursor).filter(|cursor| !cursor.is_empty()))?,
        ("services", id) => {
            let mut service = json!(priced(tenant, tenant.catalogue.get(id).ok_or(not_found)?));
            service["notice"] = tenant.profile.notice().into();
            service
        }
        _ => return Err(not_found),
    };
    Ok(ReadResourceResult::new(vec![ResourceContents::text(content.to_string(), address).with_mime_type(JSON)]))
}
