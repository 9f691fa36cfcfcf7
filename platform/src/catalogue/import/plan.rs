//! Works out the catalogue that a file makes of the stored one, and reports the difference.

use std::collections::{HashMap, HashSet};

use serde::Serialize;
use sha2::{Digest, Sha256};

use super::{
    Change, Import,
    matching::{Pairs, name_and_category},
};
use crate::{
    Time,
    catalogue::{
        Service,
        listing::{Listing, MAX_PRICES},
        new_service_id,
        price_list::{
            Amounts, Column, LeftOut, Memory, Question, Reading, Skipped, TableView, Unreadable, fingerprint,
        },
        service::Typed,
    },
    suppliers::Tenant,
};

/// How many names a note gives.
const NAMED: usize = 5;

#[derive(Debug, Serialize)]
pub struct Report {
    pub format: &'static str,
    pub added: Vec<Change>,
    /// The largest changes come first.
    pub changed: Vec<Change>,
    pub removed: Vec<Change>,
    pub unchanged: usize,
    pub amounts: Amounts,
    pub left_out: Vec<LeftOut>,
    pub skipped: Vec<Skipped>,
    /// Those of the first table.
    pub columns: Vec<Column>,
    pub notes: Vec<String>,
    /// What was left open. The rest of the report follows from the suggested answers.
    pub questions: Vec<Question>,
    #[serde(skip)]
    pub tables: Vec<TableView>,
    /// Answers that name something which the file does not have.
    #[serde(skip)]
    pub stray_choices: Vec<String>,
    /// Whether answers from the last import were used.
    #[serde(skip)]
    pub used_memory: bool,
    /// The revision of the catalogue that the file was compared with.
    #[serde(skip)]
    pub revision: i64,
    /// Whether it leaves a service alone that was added or edited after the preview.
    #[serde(skip)]
    pub kept_later_edits: bool,
    #[serde(skip)]
    pub is_published: bool,
}

impl Report {
    pub fn changes_nothing(&self) -> bool {
        self.added.is_empty() && self.changed.is_empty() && self.removed.is_empty()
    }
}

pub(super) struct Plan {
    pub services: Vec<Service>,
    pub report: Report,
    pub memory: Memory,
    /// The same for files that give the same listings.
    pub digest: String,
}

pub(super) fn plan(tenant: &Tenant, mut reading: Reading, import: &Import, now: Time) -> Plan {
    let stored = tenant.catalogue.services();
    let digest = import.link.as_ref().map(|_| digest(&reading.listings)).unwrap_or_default();
    let (listings, unreadable) =
        with_unreadable(std::mem::take(&mut reading.listings), std::mem::take(&mut reading.unreadable));
    let pairs = Pairs::of(stored, &listings);
    let is_edited_since = |service: &Service| import.previewed_at.is_some_and(|seen| service.revision > seen);

    let mut ids: HashSet<String> = stored.iter().map(|service| service.id.clone()).collect();
    let (mut added, mut changed, mut unchanged) = (Vec::new(), Vec::new(), 0);
    let (mut services, mut edited, mut old_prices) = (Vec::with_capacity(listings.len()), Vec::new(), Vec::new());
    for (index, (mut listing, before)) in listings.into_iter().zip(&pairs.continued).enumerate() {
        let Some(before) = *before else {
            if !listing.prices.is_empty() {
                added.push(Change::whole(&listing, now));
                services.push(Service::new(
                    new_service_id(&listing.name, |id| !ids.insert(id.to_owned())),
                    listing,
                    Vec::new(),
                ));
            }
            continue;
        };
        if keep_old_prices(&mut listing, &before.listing, unreadable.get(&index).map_or(&[], Vec::as_slice)) {
            old_prices.push(&before.listing.name);
        }
        if reading.is_typed_for_us && import.keep_missing {
            keep_other_variants(&mut listing, &before.listing);
        }
        let service = if is_edited_since(before) { before.clone() } else { continued(before, listing, &reading) };
        edited.extend(is_edited_since(before).then_some(&before.listing.name));
        match service.listing == before.listing {
            true => unchanged += 1,
            false => changed.push(Change::between(&before.listing, &service.listing, now)),
        }
        services.push(service);
    }
    let mut removed = Vec::new();
    for service in pairs.missing() {
        let is_own = import.is_unattended && service.typed.as_ref().is_some_and(|typed| typed.is_added);
        if import.keep_missing || is_own || is_edited_since(service) {
            edited.extend((!import.keep_missing && is_edited_since(service)).then_some(&service.listing.name));
            services.push(service.clone());
            unchanged += 1;
        } else {
            removed.push(Change::whole(&service.listing, now));
        }
    }
    changed.sort_by_cached_key(|change| std::cmp::Reverse(change.weight()));

    let format = if reading.is_typed_for_us { "Proposal" } else { reading.format };
    let Reading {
        questions, amounts, left_out, skipped, tables, mut notes, stray_choices, memory, used_memory, ..
    } = reading;
    notes.extend(note("A price that could not be read stays as it was for", &old_prices));
    notes.extend(note("What was added or edited after the preview stays as it is:", &edited));
    let columns = tables.iter().find(|table| table.columns.iter().any(|column| column.role != Default::default()));
    let report = Report {
        columns: columns.map(|table| table.columns.clone()).unwrap_or_default(),
        revision: tenant.revision,
        kept_later_edits: !edited.is_empty(),
        is_published: false,
        format,
        added,
        changed,
        removed,
        unchanged,
        amounts,
        left_out,
        skipped,
        notes,
        questions,
        tables,
        stray_choices,
        used_memory,
    };
    Plan { services, report, memory, digest }
}

fn digest(listings: &[Listing]) -> String {
    data_encoding::HEXLOWER.encode(&Sha256::digest(serde_json::to_vec(listings).unwrap_or_default()))
}

fn note(opening: &str, names: &[&String]) -> Option<String> {
    let shown: Vec<String> = names.iter().take(NAMED).map(|name| format!("“{name}”")).collect();
    let more = if names.len() > NAMED { format!(" and {} more", names.len() - NAMED) } else { String::new() };
    (!names.is_empty()).then(|| format!("{opening} {}{more}.", shown.join(", ")))
}

/// The listings with those among them that have no readable price, and for each the variants that could not be read.
fn with_unreadable(
    listings: Vec<Listing>,
    unreadable: Vec<Unreadable>,
) -> (Vec<Listing>, HashMap<usize, Vec<Option<String>>>) {
    if unreadable.is_empty() {
        return (listings, HashMap::new());
    }
    let mut known: HashSet<String> = listings.iter().map(name_and_category).collect();
    let mut variants = HashMap::<String, Vec<Option<String>>>::new();
    let mut placed: Vec<(usize, Listing)> = Vec::new();
    for Unreadable { listing, variant, position } in unreadable {
        let key = name_and_category(&listing);
        variants.entry(key.clone()).or_default().push(variant);
        placed.extend(known.insert(key).then_some((position, listing)));
    }
    placed.extend(listings.into_iter().enumerate());
    placed.sort_by_key(|(position, _)| *position);
    let of_listing = |(index, (_, listing)): (usize, &(usize, Listing))| {
        Some((index, variants.get(&name_and_category(listing))?.clone()))
    };
    let by_index = placed.iter().enumerate().filter_map(of_listing).collect();
    (placed.into_iter().map(|(_, listing)| listing).collect(), by_index)
}

/// Puts the old prices in the place of those that could not be read. Returns whether there were any.
fn keep_old_prices(listing: &mut Listing, before: &Listing, unreadable: &[Option<String>]) -> bool {
    let (count, has_none) = (listing.prices.len(), listing.prices.is_empty());
    for (at, old) in before.prices.iter().enumerate().filter(|_| !unreadable.is_empty()) {
        let is_replaced = listing.prices.iter().any(|new| (&new.variant, &new.unit) == (&old.variant, &old.unit));
        // A row that is out of step has no variant that we could read either.
        if !is_replaced && (has_none || unreadable.contains(&old.variant) || unreadable.contains(&None)) {
            listing.prices.insert(at.min(listing.prices.len()), old.clone());
        }
    }
    listing.prices.len() > count
}

/// A proposal for one variant says nothing about the others.
fn keep_other_variants(listing: &mut Listing, before: &Listing) {
    if listing.prices.iter().all(|price| price.variant.is_some()) {
        for (at, old) in before.prices.iter().enumerate() {
            if !listing.prices.iter().any(|new| new.variant == old.variant) && listing.prices.len() < MAX_PRICES {
                listing.prices.insert(at.min(listing.prices.len()), old.clone());
            }
        }
    }
}

/// `before` with what the file says. Text that a person typed stays until the file's own text changes.
fn continued(before: &Service, mut listing: Listing, reading: &Reading) -> Service {
    let mut typed = before.typed.as_deref().cloned().unwrap_or_default();
    let merge = |new: &mut Option<String>, old: &Option<String>, replaced: &mut Option<u64>, has_place: bool| {
        let is_kept = match (&*new, *replaced) {
            _ if reading.is_own_export && has_place => false,
            (None, Some(_)) => true,
            (Some(new), Some(replaced)) => fingerprint(new) == replaced,
            (Some(_), None) => false,
            // What an earlier import published goes once the file has it in a column that is not published.
            (None, None) => {
                !has_place
                    && !old
                        .iter()
                        .flat_map(|old| old.lines().chain([old.as_str()]))
                        .any(|line| reading.keeps_private(line))
            }
        };
        if is_kept {
            new.clone_from(old)
        } else if new != old {
            *replaced = None
        }
    };
    merge(&mut listing.description, &before.listing.description, &mut typed.description, reading.gives_descriptions);
    merge(&mut listing.category, &before.listing.category, &mut typed.category, reading.gives_categories);
    let typed = Some(Typed { is_added: false, ..typed }).filter(|typed| *typed != Typed::default()).map(Box::new);
    Service { id: before.id.clone(), listing, questions: before.questions.clone(), revision: before.revision, typed }
}
