//! Matches a file's listings to the stored services, so that ids and questions survive, and says what would change.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use crate::{
    Time,
    catalogue::{
        Service,
        listing::Listing,
        new_service_id,
        price::Price,
        price_list::{Column, Reading, Role, Skipped},
    },
};

const PRICES_SHOWN: usize = 6;

#[derive(Debug, Serialize)]
pub struct Report {
    pub format: &'static str,
    pub added: Vec<Change>,
    pub changed: Vec<Change>,
    pub removed: Vec<Change>,
    pub unchanged: usize,
    pub skipped: Vec<Skipped>,
    pub columns: Vec<Column>,
    pub notes: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Change {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub category: Option<String>,
    /// The prices as they were read.
    pub price: String,
    /// For a change: what it was before.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub was: Option<String>,
}

pub(super) struct Plan {
    pub services: Vec<Service>,
    pub report: Report,
}

/// From surest to loosest. A code alone comes last, since some are row numbers that shift.
const LIKENESSES: [fn(&Listing) -> Option<String>; 5] = [
    |listing| serde_json::to_string(listing).ok(),
    |listing| Some(format!("{}\n{}", listing.name.to_lowercase(), listing.code.as_ref()?)),
    |listing| Some(format!("{}\n{}", listing.name, listing.category.as_deref().unwrap_or_default()).to_lowercase()),
    |listing| Some(listing.name.to_lowercase()),
    |listing| listing.code.clone(),
];

/// For each listing, the stored service that it continues, and the services that none continues.
fn pair<'a>(stored: &'a [Service], listings: &[Listing]) -> (Vec<Option<&'a Service>>, Vec<&'a Service>) {
    let (mut pairs, mut left) = (vec![None; listings.len()], stored.iter().map(Some).collect::<Vec<_>>());
    for likeness in LIKENESSES {
        let mut candidates: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, service) in left.iter().enumerate().rev() {
            if let Some(key) = service.and_then(|service| likeness(&service.listing)) {
                candidates.entry(key).or_default().push(index);
            }
        }
        if candidates.is_empty() {
            continue;
        }
        for (listing, pair) in listings.iter().zip(&mut pairs).filter(|(_, pair)| pair.is_none()) {
            let found = likeness(listing).and_then(|key| candidates.get_mut(&key)?.pop());
            *pair = found.and_then(|index| left[index].take());
        }
    }
    (pairs, left.into_iter().flatten().collect())
}

fn prices(listing: &Listing, now: Time) -> String {
    let one = |price: &Price| {
        let text = [vec![price.headline(now)], price.conditions(now)].concat().join(", ");
        price.variant.as_ref().map_or(text.clone(), |variant| format!("{variant}: {text}"))
    };
    let mut shown: Vec<_> = listing.prices.iter().take(PRICES_SHOWN).map(one).collect();
    if listing.prices.len() > PRICES_SHOWN {
        shown.push(format!("and {} more", listing.prices.len() - PRICES_SHOWN));
    }
    shown.join("; ")
}

fn change(listing: &Listing, before: Option<&Listing>, now: Time) -> Change {
    let was = before.map(|before| {
        let differences = [
            (before.prices != listing.prices, prices(before, now)),
            (before.name != listing.name, format!("named “{}”", before.name)),
            (before.category != listing.category, "in another category".into()),
            (before.description != listing.description, "described differently".into()),
            (before.code != listing.code, "under another article number".into()),
        ];
        differences.into_iter().filter(|(differs, _)| *differs).map(|(_, what)| what).collect::<Vec<_>>().join(", ")
    });
    Change { name: listing.name.clone(), category: listing.category.clone(), price: prices(listing, now), was }
}

pub(super) fn plan(stored: &[Service], reading: Reading, keep_missing: bool, now: Time) -> Plan {
    let Reading { format, listings, skipped, columns, notes } = reading;
    let describes = columns.iter().any(|column| column.role == Role::Description);
    let (pairs, missing) = pair(stored, &listings);
    let mut report =
        Report { format, added: vec![], changed: vec![], removed: vec![], unchanged: 0, skipped, columns, notes };
    let mut ids: HashSet<String> = stored.iter().map(|service| service.id.clone()).collect();
    let mut services = Vec::with_capacity(listings.len());
    for (mut listing, before) in listings.into_iter().zip(pairs) {
        let Some(before) = before else {
            report.added.push(change(&listing, None, now));
            let id = new_service_id(&listing.name, |id| !ids.insert(id.to_owned()));
            services.push(Service { id, listing, questions: Vec::new() });
            continue;
        };
        // A list of names and prices does not wipe the descriptions that were typed in since.
        if !describes && listing.description.is_none() {
            listing.description.clone_from(&before.listing.description);
        }
        if listing == before.listing {
            report.unchanged += 1;
        } else {
            report.changed.push(change(&listing, Some(&before.listing), now));
        }
        services.push(Service { id: before.id.clone(), listing, questions: before.questions.clone() });
    }
    if keep_missing {
        report.unchanged += missing.len();
        services.extend(missing.into_iter().cloned());
    } else {
        report.removed = missing.into_iter().map(|service| change(&service.listing, None, now)).collect();
    }
    Plan { services, report }
}
