//! A search of the directory, for agents and people alike.

use std::{cmp::Reverse, time::Duration};

use futures_util::future::join_all;

use super::{
    documents::lowest_amount,
    engine::{Hit, Query},
    off_thread,
};
use crate::{
    Error, Platform, Result,
    catalogue::{Service, price::Price},
    input::Checker,
    limits::Address,
    money::{Currency, Decimal},
    suppliers::PublicTenant,
};

pub const NOBODY_FITS: &str = "No listed supplier fits. Try other words, a wider area or no price limit.";
const MOST_RESULTS: usize = 50;
const SUMMARY_CHARS: usize = 300;
const WAIT_FOR_INDEX: Duration = Duration::from_secs(10);

/// A search as it is typed. An empty text is one that was not given.
#[derive(Default)]
pub struct Need {
    pub query: String,
    pub location: String,
    pub max_price: String,
    pub currency: String,
    pub skip: usize,
    pub limit: usize,
}

pub struct Matches {
    /// Best first.
    pub suppliers: Vec<Match>,
    /// The `skip` of the next page, if there is one.
    pub next: Option<usize>,
    /// A sentence on how the place was understood.
    pub place: Option<String>,
}

pub struct Match {
    pub tenant: PublicTenant,
    /// Its place among all results, from 0.
    pub rank: usize,
    /// The id of each service, and which of its prices to show.
    services: Vec<(String, usize)>,
}

impl Match {
    pub fn services(&self) -> impl Iterator<Item = (&Service, &Price)> {
        self.services.iter().filter_map(|(id, price)| {
            let service = self.tenant.catalogue.get(id)?;
            Some((service, service.listing.prices.get(*price)?))
        })
    }

    /// The start of the description, on one line.
    pub fn summary(&self) -> String {
        let line = self.tenant.profile.description.split_whitespace().collect::<Vec<_>>().join(" ");
        let Some((end, _)) = line.char_indices().nth(SUMMARY_CHARS) else { return line };
        format!("{}…", line[..end].rsplit_once(' ').map_or(&line[..end], |(whole_words, _)| whole_words))
    }
}

impl Need {
    fn check(&self) -> Result<Option<(Currency, Decimal)>> {
        let mut check = Checker::default();
        if self.query.trim().is_empty() {
            check.refuse("query", "Say what is needed, such as “boiler repair”.");
        }
        let mut limit = None;
        if !self.max_price.trim().is_empty() {
            let amount = self.max_price.trim().parse().ok().filter(|amount| *amount >= Decimal::ZERO);
            let amount = check.take("max_price", amount.ok_or("Give a number, such as 250.".into()));
            let currency = match self.currency.trim() {
                "" => Err("max_price needs a currency, such as GBP, since nothing is converted.".into()),
                code => code.parse(),
            };
            limit = check.take("currency", currency).zip(amount);
        }
        check.finish().map(|()| limit)
    }
}

/// Of the prices within the limit: that of the variant which the query names most fully, or else the lowest.
fn price_to_show(tenant: &PublicTenant, id: &str, query: &str, limit: Option<(Currency, Decimal)>) -> Option<usize> {
    let words = |text: &str| -> Vec<String> {
        text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
    };
    let asked = words(query);
    let prices = tenant.catalogue.get(id)?.listing.prices.iter().enumerate();
    let prices = prices.map(|(at, price)| (at, price, lowest_amount(price, tenant.as_of)));
    let within = prices.filter(|(_, price, amount)| {
        limit.is_none_or(|(currency, most)| price.currency == currency && amount.is_some_and(|amount| amount <= most))
    });
    let named = |price: &Price| {
        words(price.variant.as_deref().unwrap_or_default()).iter().filter(|word| asked.contains(word)).count()
    };
    within.min_by_key(|(_, price, amount)| (Reverse(named(price)), amount.unwrap_or(Decimal::MAX))).map(|(at, ..)| at)
}

impl Platform {
    pub async fn search_suppliers(&self, need: &Need, from: Address) -> Result<Matches> {
        let (max_price, skip, limit) = (need.check()?, need.skip, need.limit.clamp(1, MOST_RESULTS));
        let mut is_built = self.directory.is_built.subscribe();
        if tokio::time::timeout(WAIT_FOR_INDEX, is_built.wait_for(|is_built| *is_built)).await.is_err() {
            return Err(Error::Limited("The directory is still starting. Retry in a few seconds.".into()));
        }
        let turn = self.directory.gate.enter(from).await?;
        let (platform, text, place) = (self.clone(), need.query.clone(), need.location.clone());
        // The turn goes with the work, which carries on even if the caller hangs up.
        let (found, _turn) = off_thread(move || {
            let query = Query { text: &text, place: Some(&place), max_price, skip, limit };
            (platform.directory.index.search(platform.directory.model().as_deref(), &query), turn)
        })
        .await;

        let asked: String = need.query.chars().take(SUMMARY_CHARS).collect();
        let tenants = join_all(found.hits.iter().map(|hit| self.tenant_by_id(hit.id))).await;
        let mut suppliers = Vec::new();
        for (at, (Hit { matched_services, .. }, tenant)) in found.hits.into_iter().zip(tenants).enumerate() {
            // The index may be a moment behind.
            let tenant = match tenant {
                Ok(tenant) if tenant.presence.is_listed => tenant,
                Ok(_) | Err(Error::NotFound) => continue,
                Err(error) => return Err(error),
            };
            let priced = |id: String| price_to_show(&tenant, &id, &asked, max_price).map(|price| (id, price));
            let services: Vec<_> = matched_services.into_iter().filter_map(priced).collect();
            if max_price.is_none() || !services.is_empty() {
                suppliers.push(Match { tenant, rank: skip + at, services });
            }
        }
        Ok(Matches { suppliers, next: found.has_more.then(|| skip + limit), place: found.place })
    }
}
