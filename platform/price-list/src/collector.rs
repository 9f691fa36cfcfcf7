//! Groups priced rows into listings, and keeps the report.

use std::collections::{HashMap, HashSet};

use prices::{
    listing::{Listing, MAX_CATEGORY, MAX_DESCRIPTION, MAX_PRICES},
    money::Decimal,
    price::{Charge, MAX_BREAKS, Price, QuantityBreak},
};

use crate::{
    LeftOut, MAX_CATALOGUE_PRICES, Refusal, Skipped, Unreadable,
    accounting::{Accounts, Part, Reason, place_of, settle},
    cell_text::{excerpt, shorten},
    sections::{self, Path},
    sheet::Row,
};

const MAX_NOTES: usize = 50;

#[derive(Default)]
pub struct Collector {
    pub accounts: Accounts,
    /// In our own export, codes stay as they are even where two listings share one.
    pub is_own_export: bool,
    pub is_typed_for_us: bool,
    names_sheet: bool,
    /// Each with the sections that it stands in, which make its category once all are known.
    listings: Vec<(Listing, Path)>,
    unreadable: Vec<(Unreadable, Path)>,
    prices: usize,
    skipped: Vec<Skipped>,
    notes: Vec<String>,
    notes_not_kept: usize,
    /// The newest listing of each group.
    groups: HashMap<String, usize>,
}

pub struct Collected {
    pub listings: Vec<Listing>,
    pub unreadable: Vec<Unreadable>,
    pub skipped: Vec<Skipped>,
    pub notes: Vec<String>,
}

/// The listing that a price belongs to.
pub struct Owner<'a> {
    /// The same for all its prices.
    pub group: &'a str,
    pub code: Option<&'a str>,
    pub sections: &'a Path,
    /// Gives the listing without prices. It is called only if the listing is new.
    pub describe: &'a dyn Fn() -> Listing,
}

impl Collector {
    pub fn new(names_sheet: bool) -> Self {
        Self { names_sheet, ..Self::default() }
    }

    pub fn place_of(&self, row: Row) -> String {
        place_of(row, self.names_sheet)
    }

    pub fn note(&mut self, note: &str) {
        if self.notes.iter().any(|known| known == note) {
            return;
        }
        if self.notes.len() < MAX_NOTES { self.notes.push(note.into()) } else { self.notes_not_kept += 1 }
    }

    /// Reports a row, or one of its prices, as not published.
    pub fn report(&mut self, row: Row, name: &str, reason: &str) {
        let sheet = self.names_sheet.then(|| row.sheet.name.clone());
        let skipped =
            Skipped { sheet, row: row.number, name: excerpt(name), reason: reason.into(), place: self.place_of(row) };
        if self.skipped.last() != Some(&skipped) {
            self.skipped.push(skipped);
        }
    }

    /// Leaves out all of a row that has no fate yet.
    pub fn leave_out(&mut self, row: Row, reason: Reason) {
        settle(row.cells(), self.accounts.leave_out(self.place_of(row), reason, Part::Row));
    }

    pub fn skip(&mut self, row: Row, name: &str, reason: Reason) {
        self.report(row, name, &reason.text);
        self.leave_out(row, reason);
    }

    pub fn add_unreadable(&mut self, owner: &Owner, variant: Option<String>) {
        self.unreadable.push((
            Unreadable { listing: (owner.describe)(), variant, position: self.listings.len() },
            owner.sections.clone(),
        ));
    }

    /// Adds a price to its listing, or says why not.
    pub fn add(&mut self, owner: &Owner, price: Price) -> Result<Result<(), Reason>, Refusal> {
        self.prices += 1;
        if self.prices > MAX_CATALOGUE_PRICES {
            return Err(Refusal::too_many_prices());
        }
        if let Some(&index) = self.groups.get(owner.group) {
            let listing = &mut self.listings[index].0;
            let is_full = listing.prices.len() == MAX_PRICES;
            let is_same_article =
                owner.code.is_none() || listing.prices.len() > 1 || listing.code.as_deref() == owner.code;
            match listing.prices.iter_mut().find(|other| other.variant == price.variant && other.unit == price.unit) {
                None if is_full => {
                    return Ok(Err(Reason::doubtful(format!("An item can have at most {MAX_PRICES} variants."))));
                }
                None => {
                    listing.prices.push(price);
                    return Ok(Ok(()));
                }
                Some(twin) if *twin == price && is_same_article => {
                    return Ok(Err(Reason::explained("It repeats an earlier row.")));
                }
                Some(twin) => {
                    if add_break(twin, &price) {
                        return Ok(Ok(()));
                    }
                }
            }
            if is_same_article {
                let name = excerpt(&listing.name);
                self.note(&format!(
                    "\"{name}\" is listed again with another price, and is published twice. \
                     If a column tells the rows apart, make it the variant."
                ));
            }
        }
        self.groups.insert(owner.group.into(), self.listings.len());
        self.listings.push((Listing { prices: vec![price], ..(owner.describe)() }, owner.sections.clone()));
        Ok(Ok(()))
    }

    /// Keeps what a later row says about its own variant.
    pub fn describe_variant(&mut self, group: &str, variant: &str, text: &str) {
        let Some((listing, _)) = self.groups.get(group).map(|index| &mut self.listings[*index]) else { return };
        let known = listing.description.as_deref().unwrap_or_default();
        if known.contains(text) {
            return;
        }
        if known.len() + variant.len() + text.len() + 3 <= MAX_DESCRIPTION {
            listing.description = Some(format!("{known}\n{variant}: {text}").trim_start().into());
        } else {
            let name = excerpt(&listing.name);
            self.note(&format!("The description of \"{name}\" has no room for what is said about all its variants."));
        }
    }

    /// Fails with a message if nothing is to be published.
    pub fn finish(mut self, left_out: &[LeftOut]) -> Result<Collected, String> {
        if self.listings.is_empty() {
            return Err(self.explain_emptiness(left_out));
        }
        let shared = sections::shared(self.listings.iter().map(|(_, path)| path));
        let mut is_cut = false;
        let mut categorise = |listing: &mut Listing, path: &Path| {
            if !path.is_empty() {
                let category = sections::category(path, shared, listing.category.as_deref());
                is_cut |= category.as_ref().is_some_and(|category| category.chars().count() > MAX_CATEGORY);
                listing.category = category.map(|category| shorten(category, MAX_CATEGORY));
            }
        };
        self.listings.iter_mut().for_each(|(listing, path)| categorise(listing, path));
        self.unreadable.iter_mut().for_each(|(unreadable, path)| categorise(&mut unreadable.listing, path));
        if is_cut {
            self.note(&format!("A category is longer than {MAX_CATEGORY} characters, and was cut to that length."));
        }
        let mut listings: Vec<Listing> = self.listings.into_iter().map(|(listing, _)| listing).collect();
        if !self.is_own_export {
            // A code that two listings share identifies neither.
            let mut seen = HashSet::new();
            let codes = listings.iter().filter_map(|listing| listing.code.as_ref());
            let shared: HashSet<String> = codes.filter(|code| !seen.insert(*code)).cloned().collect();
            listings.iter_mut().for_each(|listing| drop(listing.code.take_if(|code| shared.contains(code))));
        }
        self.notes.extend(
            (self.notes_not_kept > 0).then(|| format!("There are {} more notes like these.", self.notes_not_kept)),
        );
        let unreadable = self.unreadable.into_iter().map(|(unreadable, _)| unreadable).collect();
        Ok(Collected { listings, unreadable, skipped: self.skipped, notes: self.notes })
    }

    fn explain_emptiness(&self, left_out: &[LeftOut]) -> String {
        let with_amounts =
            left_out.iter().find_map(|entry| Some((&entry.place, entry.examples.first()?, &entry.reason)));
        let skipped = self.skipped.first().map(|first| (&first.place, &first.name, &first.reason));
        match with_amounts.or(skipped) {
            Some((place, text, reason)) => {
                format!("The file has no items to publish. {place} (\"{text}\") was left out. {reason}")
            }
            None => "The file has no items: we found no name with a price beside it.".into(),
        }
    }
}

/// Makes one price with a quantity break of two that differ in their minimum quantity.
fn add_break(known: &mut Price, new: &Price) -> bool {
    let step = |price: &Price| match price.charge {
        Charge::Exact(amount) => {
            Some(QuantityBreak { min_quantity: price.min_quantity.unwrap_or(Decimal::ONE), amount })
        }
        _ => None,
    };
    let Some((base, added)) = step(known).zip(step(new)) else { return false };
    let mut steps = [&[base, added], &known.breaks[..]].concat();
    steps.sort_by_key(|step| step.min_quantity);
    let is_distinct = steps.windows(2).all(|pair| pair[0].min_quantity < pair[1].min_quantity);
    if !is_distinct
        || !new.breaks.is_empty()
        || steps.len() > MAX_BREAKS + 1
        || (known.currency, known.tax) != (new.currency, new.tax)
    {
        return false;
    }
    if steps.remove(0) == added {
        known.clone_from(new);
    }
    known.breaks = steps;
    true
}
