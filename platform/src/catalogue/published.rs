//! One supplier's services in memory, arranged so that a page of them costs the same however many there are.

use std::sync::Arc;

use tokio::sync::OnceCell;

use super::{Service, price::Price, search::Index};
use crate::{
    Error, Result, Time,
    db::{Db, sql},
};

/// Up to this many services are read, parsed or indexed in place; more would hold up other requests.
pub(crate) const SMALL: usize = 200;

pub struct Catalogue {
    pub(super) services: Arc<[Service]>,
    /// Positions, in order of id.
    by_id: Box<[u32]>,
    /// For each service, how many prices there are up to and including its own.
    price_ends: Box<[usize]>,
    pub(super) index: OnceCell<Box<Index>>,
    bytes: usize,
}

/// Runs work whose cost grows with the number of services.
pub(super) async fn in_proportion<T: Send + 'static>(count: usize, work: impl FnOnce() -> T + Send + 'static) -> T {
    if count <= SMALL {
        return work();
    }
    tokio::task::spawn_blocking(work).await.unwrap_or_else(|failed| std::panic::resume_unwind(failed.into_panic()))
}

impl Catalogue {
    pub(crate) async fn load(db: &Db, supplier_id: i64, is_small: bool) -> Result<Self> {
        let select = sql(
            "SELECT id, listing, questions, revision, typed FROM services WHERE supplier_id = $1 ORDER BY position, id",
        );
        let rows = select.bind(supplier_id).small(is_small).all(db).await?;
        let parse =
            |rows: Vec<_>| rows.into_iter().map(|row| Service::read(&row)).collect::<Result<_>>().map(Self::new);
        in_proportion(rows.len(), move || parse(rows)).await
    }

    pub(super) fn new(mut services: Vec<Service>) -> Self {
        let mut by_id: Box<[u32]> = (0..services.len() as u32).collect();
        by_id.sort_unstable_by_key(|position| &services[*position as usize].id);
        let (mut prices, mut bytes, mut price_ends) = (0, 0, Vec::with_capacity(services.len()));
        for service in &mut services {
            service.listing.prices.shrink_to_fit();
            prices += service.listing.prices.len();
            price_ends.push(prices);
            bytes += service.bytes();
        }
        Self { services: services.into(), by_id, price_ends: price_ends.into(), index: OnceCell::new(), bytes }
    }

    pub fn services(&self) -> &[Service] {
        &self.services
    }

    pub fn get(&self, id: &str) -> Option<&Service> {
        let found = self.by_id.binary_search_by_key(&id, |position| &self.services[*position as usize].id).ok()?;
        Some(&self.services[self.by_id[found] as usize])
    }

    pub fn ids_starting_with<'a>(&'a self, start: &'a str) -> impl Iterator<Item = &'a str> {
        let id = |position: &u32| self.services[*position as usize].id.as_str();
        let first = self.by_id.partition_point(|position| id(position) < start);
        self.by_id[first..].iter().map(id).take_while(move |id| id.starts_with(start))
    }

    /// As [`Self::get`], for an id that an agent gave in `field`.
    pub fn require(&self, field: &str, id: &str) -> Result<&Service> {
        self.get(&id.trim().to_lowercase()).ok_or_else(|| {
            let ids = self.services.iter().map(|service| service.id.as_str());
            Error::invalid(field, format!("No service has this id. {}", choices(ids, "Call get_services for all.")))
        })
    }

    pub fn price_count(&self) -> usize {
        self.price_ends.last().copied().unwrap_or(0)
    }

    /// Every price with its service, without the first `skip`.
    pub fn prices_from(&self, skip: usize) -> impl Iterator<Item = (&Service, &Price)> {
        let first = self.price_ends.partition_point(|end| *end <= skip);
        let before = first.checked_sub(1).map_or(0, |previous| self.price_ends[previous]);
        let prices = self.services[first..].iter().flat_map(|s| s.listing.prices.iter().map(move |price| (s, price)));
        prices.skip(skip - before)
    }

    pub(crate) fn next_change(&self, now: Time) -> Option<Time> {
        self.prices_from(0).filter_map(|(_, price)| price.next_change(now)).min()
    }

    /// Roughly how much memory it takes, with its search index.
    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }
}

/// Names the valid values for an error, or the first of them and where to find the rest.
pub(super) fn choices<'a>(mut values: impl Iterator<Item = &'a str>, where_more: &str) -> String {
    let shown: Vec<_> = values.by_ref().take(25).collect();
    match (shown.is_empty(), values.next()) {
        (true, _) => "This supplier lists none.".into(),
        (false, None) => format!("Valid values: {}.", shown.join(", ")),
        (false, Some(_)) => format!("Valid values include: {}. {where_more}", shown.join(", ")),
    }
}
