//! Finds the stored service that each listing of a file continues, so that ids and questions survive an import.

use std::collections::{HashMap, HashSet};

use crate::catalogue::{Service, listing::Listing};

type Likeness = fn(&Listing) -> Option<String>;

const IDENTICAL: Likeness = |listing| serde_json::to_string(listing).ok();
const BY_NAME_AND_CODE: Likeness =
    |listing| Some(format!("{}\n{}", listing.name.to_lowercase(), listing.code.as_ref()?));
const BY_NAME_AND_CATEGORY: Likeness = |listing| Some(name_and_category(listing));
const BY_NAME: Likeness = |listing| Some(listing.name.to_lowercase());
const BY_CODE: Likeness = |listing| listing.code.clone();

pub(super) fn name_and_category(listing: &Listing) -> String {
    format!("{}\n{}", listing.name, listing.category.as_deref().unwrap_or_default()).to_lowercase()
}

pub(super) struct Pairs<'a> {
    /// For each listing, the service that it continues.
    pub continued: Vec<Option<&'a Service>>,
    left: Vec<Option<&'a Service>>,
}

impl<'a> Pairs<'a> {
    /// Tries each likeness in turn, from the surest to the loosest.
    pub fn of(stored: &'a [Service], listings: &[Listing]) -> Self {
        let mut pairs = Self { continued: vec![None; listings.len()], left: stored.iter().map(Some).collect() };
        let has_codes = !are_row_numbers(listings.iter());
        // Only where names repeat can the whole listing say more than they do.
        let mut names = HashSet::new();
        if !stored.iter().all(|service| names.insert(&service.listing.name)) {
            pairs.add(listings, IDENTICAL);
        }
        if has_codes {
            pairs.add(listings, BY_NAME_AND_CODE);
        }
        pairs.add(listings, BY_NAME_AND_CATEGORY);
        pairs.add(listings, BY_NAME);
        // Codes that have moved from one service to another are positions in the list, whatever they look like.
        let has_moved = |(listing, service): (&Listing, &Option<&Service>)| {
            service.is_some_and(|service| {
                listing.code.is_some() && service.listing.code.is_some() && listing.code != service.listing.code
            })
        };
        if has_codes && !listings.iter().zip(&pairs.continued).any(has_moved) {
            pairs.add(listings, BY_CODE);
        }
        pairs
    }

    fn add(&mut self, listings: &[Listing], likeness: Likeness) {
        let mut candidates: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, service) in self.left.iter().enumerate().rev() {
            if let Some(key) = service.and_then(|service| likeness(&service.listing)) {
                candidates.entry(key).or_default().push(index);
            }
        }
        if candidates.is_empty() {
            return;
        }
        for (listing, pair) in listings.iter().zip(&mut self.continued).filter(|(_, pair)| pair.is_none()) {
            let found = likeness(listing).and_then(|key| candidates.get_mut(&key)?.pop());
            *pair = found.and_then(|index| self.left[index].take());
        }
    }

    /// The services that no listing continues.
    pub fn missing(&self) -> impl Iterator<Item = &'a Service> {
        self.left.iter().flatten().copied()
    }
}

/// Whether the codes only count the rows, and so say nothing about which service is which.
fn are_row_numbers<'a>(listings: impl Iterator<Item = &'a Listing>) -> bool {
    let codes = listings.filter_map(|listing| listing.code.as_deref());
    let numbers: Option<Vec<usize>> = codes.map(|code| code.trim_matches(['#', '.', ')']).parse().ok()).collect();
    numbers.is_some_and(|numbers| numbers.iter().all(|number| *number <= 2 * numbers.len() + 10))
}
