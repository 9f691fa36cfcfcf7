//! Reads suppliers for the engine. It goes past the cache of tenants, which indexing would fill with all of them.

use std::collections::HashMap;

use super::{
    engine::{Document, Embeddings, Model, ServiceDocument},
    off_thread,
};
use crate::{
    Platform, Result, Time,
    catalogue::{
        listing::Listing,
        price::{Charge, Price},
    },
    db::{Row, rows, values},
    money::{Currency, Decimal},
    suppliers::Profile,
};

pub struct Loaded {
    pub document: Document,
    pub stored: Option<Embeddings>,
    pub price_change: Option<Time>,
}

/// What a price filter compares. A price by quote has none.
pub fn lowest_amount(price: &Price, now: Time) -> Option<Decimal> {
    match price.charge_at(now) {
        Charge::Exact(amount) | Charge::From(amount) | Charge::Range(amount, _) => Some(amount),
        Charge::Free => Some(Decimal::ZERO),
        Charge::Quote => None,
    }
}

fn service(id: String, listing: Listing, now: Time) -> ServiceDocument {
    let mut lowest_prices: Vec<(Currency, Decimal)> = Vec::new();
    for (currency, amount) in listing.prices.iter().filter_map(|p| Some((p.currency, lowest_amount(p, now)?))) {
        match lowest_prices.iter_mut().find(|(known, _)| *known == currency) {
            Some((_, lowest)) => *lowest = amount.min(*lowest),
            None => lowest_prices.push((currency, amount)),
        }
    }
    let Listing { name, description, category, code, prices } = listing;
    let variants = prices.into_iter().filter_map(|price| price.variant).collect();
    ServiceDocument { id, name, description, category, code, variants, lowest_prices }
}

fn supplier(row: &Row) -> Result<Document> {
    let Profile { name, description, location, capabilities, .. } = row.json("profile")?;
    let capabilities = capabilities.into_iter().map(|capability| match capability.description {
        Some(description) => format!("{}. {description}", capability.name),
        None => capability.name,
    });
    Ok(Document {
        id: row.get("id")?,
        name,
        description,
        location,
        remote: row.get("works_remotely")?,
        capabilities: capabilities.collect(),
        services: Vec::new(),
    })
}

impl Platform {
    /// Those of these suppliers that are in the directory.
    pub(super) async fn documents(&self, ids: &[i64], with_vectors: bool) -> Result<HashMap<i64, Loaded>> {
        let select = async |text| rows(text, ids.iter().map(|id| values![*id])).all(&self.db).await;
        let suppliers = select("SELECT id, profile, works_remotely FROM directory WHERE id IN ({rows})").await?;
        let services = select(
            "SELECT supplier_id, id, listing FROM services WHERE supplier_id IN ({rows})
             ORDER BY supplier_id, position, id",
        );
        let services = services.await?;
        let vectors = match with_vectors {
            true => select("SELECT supplier_id, vectors FROM embeddings WHERE supplier_id IN ({rows})").await?,
            false => Vec::new(),
        };
        let now = self.now();
        off_thread(move || {
            let mut all = HashMap::new();
            for row in suppliers {
                let document = supplier(&row)?;
                all.insert(document.id, Loaded { document, stored: None, price_change: None });
            }
            for row in services {
                let Some(loaded) = all.get_mut(&row.get("supplier_id")?) else { continue };
                let listing: Listing = row.json("listing")?;
                let changes = listing.prices.iter().filter_map(|price| price.next_change(now));
                loaded.price_change = changes.chain(loaded.price_change).min();
                loaded.document.services.push(service(row.get("id")?, listing, now));
            }
            for row in vectors {
                let Some(loaded) = all.get_mut(&row.get("supplier_id")?) else { continue };
                loaded.stored = row.optional::<Vec<u8>>("vectors")?.and_then(|bytes| Embeddings::from_bytes(&bytes));
            }
            Ok(all)
        })
        .await
    }
}

impl Loaded {
    pub fn is_embedded_by(&self, model: &Model) -> bool {
        self.stored.as_ref().is_some_and(|stored| stored.is_current(model, &self.document))
    }
}
