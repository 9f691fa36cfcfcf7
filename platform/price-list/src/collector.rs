//! Groups priced rows into listings, and keeps the report.

use std::collections::{HashMap, HashSet};

use super::{Column, Reading, Refusal, Skipped, cell_text::excerpt};
use prices::{
    listing::{Listing, MAX_DESCRIPTION, MAX_PRICES},
    money::Decimal,
    price::{Charge, MAX_BREAKS, Price, QuantityBreak},
};

const MAX_NOTES: usize = 30;

#[derive(Default)]
pub struct Collector {
    listings: Vec<Listing>,
    skipped: Vec<Skipped>,
    notes: Vec<String>,
    /// The newest listing of each group.
    groups: HashMap<String, usize>,
    /// The sheet being read, where there are several.
    pub sheet: Option<String>,
    /// Whether codes stay as they are, even where two listings share one.
    pub keeps_codes: bool,
}

impl Collector {
    pub fn start_table(&mut self, sheet: Option<&String>) {
        self.sheet = sheet.cloned();
    }

    pub fn note(&mut self, note: &str) {
        if self.notes.len() < MAX_NOTES && !self.notes.iter().any(|known| known == note) {
            self.notes.push(note.into());
        }
    }

    pub fn skip(&mut self, row: u32, name: &str, reason: impl Into<String>) {
        self.skipped.push(Skipped { sheet: self.sheet.clone(), row, name: excerpt(name), reason: reason.into() });
    }

    /// Adds a price to the listing of `group`. `describe` gives that listing, without prices, if it is new.
    pub fn add(&mut self, row: u32, group: &str, code: Option<&str>, price: Price, describe: &dyn Fn() -> Listing) {
        if let Some(&index) = self.groups.get(group) {
            let listing = &mut self.listings[index];
            let is_full = listing.prices.len() == MAX_PRICES;
            let is_same_article = code.is_none() || listing.prices.len() > 1 || listing.code.as_deref() == code;
            let twin =
                listing.prices.iter_mut().find(|other| other.variant == price.variant && other.unit == price.unit);
            let reason = match twin {
                None if is_full => Some(format!("An item can have at most {MAX_PRICES} variants.")),
                None => return listing.prices.push(price),
                Some(twin) if *twin == price => is_same_article.then(|| "It repeats an earlier row.".into()),
                Some(twin) => {
                    if add_break(twin, &price) {
                        return;
                    }
                    None
                }
            };
            let name = listing.name.clone();
            match reason {
                Some(reason) => return self.skip(row, &name, reason),
                None if is_same_article => self.note(&format!(
                    "\"{}\" is listed again with another price, and is published twice. \
                     If a column tells the rows apart, make it the variant.",
                    excerpt(&name)
                )),
                None => {}
            }
        }
        self.groups.insert(group.into(), self.listings.len());
        self.listings.push(Listing { prices: vec![price], ..describe() });
    }

    /// Keeps what a later row says about its own variant.
    pub fn describe_variant(&mut self, group: &str, variant: &str, text: &str) {
        let Some(listing) = self.groups.get(group).map(|index| &mut self.listings[*index]) else { return };
        let known = listing.description.as_deref().unwrap_or_default();
        if known.len() + variant.len() + text.len() + 3 <= MAX_DESCRIPTION && !known.contains(text) {
            listing.description = Some(format!("{known}\n{variant}: {text}").trim_start().into());
        }
    }

    pub fn finish(mut self, format: &'static str, columns: Vec<Column>) -> Result<Reading, Refusal> {
        self.skipped.sort_by(|a, b| (&a.sheet, a.row).cmp(&(&b.sheet, b.row)));
        self.skipped.dedup();
        if self.listings.is_empty() {
            let example = self.skipped.first().map(|first| {
                format!(
                    " Every row was skipped, starting with row {} (\"{}\"). {}",
                    first.row, first.name, first.reason
                )
            });
            return Err(Refusal::Unreadable(format!(
                "The file has no items to publish.{}",
                example.unwrap_or_default()
            )));
        }
        if !self.keeps_codes {
            // A code that two listings share identifies neither.
            let mut seen = HashSet::new();
            let codes = self.listings.iter().filter_map(|listing| listing.code.as_ref());
            let shared: HashSet<String> = codes.filter(|code| !seen.insert(*code)).cloned().collect();
            self.listings.iter_mut().for_each(|listing| drop(listing.code.take_if(|code| shared.contains(code))));
        }
        Ok(Reading { format, listings: self.listings, skipped: self.skipped, columns, notes: self.notes })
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
