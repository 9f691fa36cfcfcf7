//! schema.org products, services, menus and offer catalogues, laid out as a table with a row for each offer.

use std::{
    collections::{HashMap, HashSet},
    sync::LazyLock,
};

use chrono::{DateTime, Utc};
use regex::Regex;
use serde_json::value::RawValue;

use super::{
    json_node::{Node, members},
    json_offer::{self, Terms},
};
use crate::{
    MAX_FILE_BYTES, Refusal,
    sheet::{Sheet, Usage},
};

const MAX_DEPTH: usize = 24;
const MAX_VALUES: usize = 3_000_000;
/// Each level is parsed again, and references can lead to one node many times.
const MAX_BYTES_PARSED: usize = 20 * MAX_FILE_BYTES;

const ITEM_FIELDS: [&str; 7] = ["schema.org item", "name", "description", "category", "sku", "variant", "status"];
const CONTAINERS: [&str; 11] = [
    "@graph",
    "mainEntity",
    "makesOffer",
    "hasOfferCatalog",
    "itemListElement",
    "item",
    "hasMenu",
    "menu",
    "hasMenuSection",
    "hasMenuItem",
    "department",
];
const OFFERS: [&str; 4] = ["Offer", "AggregateOffer", "OfferForLease", "OfferForPurchase"];
const ITEMS: [&str; 7] =
    ["Product", "ProductGroup", "IndividualProduct", "Service", "MenuItem", "Course", "TaxiService"];

/// The JSON-LD blocks of a web page.
pub fn scripts(page: &str) -> Vec<&str> {
    static SCRIPT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?is)<script[^>]*application/ld\+json[^>]*>(.*?)</script>").expect("the pattern is valid")
    });
    SCRIPT.captures_iter(page).filter_map(|found| found.get(1)).map(|json| json.as_str()).collect()
}

pub fn read(documents: &[&str], now: DateTime<Utc>) -> Result<Sheet, Refusal> {
    let mut walk = Walk { now, ..Walk::default() };
    for (column, field) in ITEM_FIELDS.iter().chain(&json_offer::FIELDS).enumerate() {
        walk.sheet.push(&mut walk.usage, 0, column, field, false)?;
    }
    let mut roots = Vec::new();
    for document in documents {
        if document.bytes().filter(|byte| *byte == b',').count() > MAX_VALUES {
            return Err(too_intricate());
        }
        let root: &RawValue = serde_json::from_str(document).map_err(|error| Refusal::damaged("JSON", error))?;
        for (value, node) in members(root).into_iter().filter_map(|value| Some((value, Node::new(value)?))) {
            roots.extend(if node.has("@graph") { node.values("@graph") } else { vec![value] });
        }
    }
    // What another node points to is read there, and not a second time by itself.
    let (mut later, mut first) = (Vec::new(), Vec::new());
    for (value, node) in roots.into_iter().filter_map(|value| Some((value, Node::new(value)?))) {
        let id = node.text("@id");
        walk.by_id.extend(id.clone().map(|id| (id, value)));
        let leads =
            ["offers", "itemOffered", "hasVariant", "hasOfferCatalog", "makesOffer"].iter().any(|key| node.has(key));
        if id.is_none() || leads { &mut first } else { &mut later }.push((id, value));
    }
    for (id, value) in first.into_iter().chain(later) {
        if id.is_none_or(|id| walk.visited.insert(id)) {
            walk.visit(value, None, 0)?;
        }
    }
    if walk.rows == 0 {
        return Err(Refusal::new("The file has no items: it holds no schema.org product, service or offer."));
    }
    Ok(walk.sheet)
}

fn too_intricate() -> Refusal {
    Refusal::damaged("JSON-LD", "it is nested too deeply or has too many values")
}

#[derive(Default)]
struct Walk<'a> {
    now: DateTime<Utc>,
    sheet: Sheet,
    usage: Usage,
    rows: u32,
    bytes_parsed: usize,
    by_id: HashMap<String, &'a RawValue>,
    visited: HashSet<String>,
}

impl<'a> Walk<'a> {
    /// Parses a node, following a reference.
    fn node(&mut self, value: &'a RawValue) -> Result<Node<'a>, Refusal> {
        let mut node = Node::new(value).unwrap_or_default();
        self.spend(value.get().len() + 100)?;
        if let Some((id, target)) =
            node.text("@id").filter(|_| node.is_reference()).and_then(|id| self.by_id.get_key_value(&id))
        {
            self.visited.insert(id.clone());
            self.bytes_parsed += target.get().len();
            node = Node::new(target).unwrap_or_default();
        }
        Ok(node)
    }

    fn spend(&mut self, bytes: usize) -> Result<(), Refusal> {
        self.bytes_parsed += bytes;
        if self.bytes_parsed > MAX_BYTES_PARSED { Err(too_intricate()) } else { Ok(()) }
    }

    fn visit(&mut self, value: &'a RawValue, category: Option<&str>, depth: usize) -> Result<(), Refusal> {
        if depth > MAX_DEPTH {
            return Err(too_intricate());
        }
        let node = self.node(value)?;
        if node.is(&OFFERS) || (node.has("itemOffered") && !node.is(&["Demand"])) {
            return match node.values("itemOffered")[..] {
                [item] if item.get().starts_with('{') => match self.node(item)? {
                    inner if inner.is(&["OfferCatalog"]) => self.visit(item, category, depth + 1),
                    inner => self.add_item(&inner, Some(&node), category),
                },
                _ => self.add_item(&node, Some(&node), category),
            };
        }
        // A menu's offer only says when it is served.
        let is_offered = node.has("offers")
            && (!node.is(&["Menu", "MenuSection"])
                || node.child("offers").is_some_and(|offer| json_offer::is_priced(&offer)));
        if is_offered || (node.is(&ITEMS) && !node.has("hasOfferCatalog")) {
            self.add_item(&node, None, category)?;
        }
        let own_name = node.text("name").filter(|_| node.is(&["OfferCatalog", "MenuSection"]));
        let mut children = CONTAINERS.iter().flat_map(|key| node.values(key));
        children.try_for_each(|child| self.visit(child, own_name.as_deref().or(category), depth + 1))
    }

    fn add_item(&mut self, item: &Node<'a>, offer: Option<&Node<'a>>, category: Option<&str>) -> Result<(), Refusal> {
        let either = |key| item.text(key).or_else(|| offer?.text(key));
        let name = either("name").or_else(|| item.text("serviceType")).or_else(|| item.text("itemOffered"));
        let category = category.map(String::from).or_else(|| either("category"));
        let code = item.text("productGroupID").or_else(|| either("sku"));
        let group = format!("{name:?} {category:?} {code:?}");
        let mut cells = [Some(group), name.clone(), either("description"), category, code, None, None];

        let variants = item.values("hasVariant");
        for variant in &variants {
            let variant = self.node(variant)?;
            let traits: Vec<String> =
                ["color", "size", "material", "pattern"].iter().filter_map(|key| variant.text(key)).collect();
            cells[5] = if traits.is_empty() { variant.text("name") } else { Some(traits.join(" / ")) };
            let priced = if variant.has("offers") { &variant } else { item };
            self.add_offers(&cells, priced, offer)?;
        }
        if variants.is_empty() { self.add_offers(&cells, item, offer) } else { Ok(()) }
    }

    fn add_offers(
        &mut self,
        cells: &[Option<String>; 7],
        item: &Node<'a>,
        given: Option<&Node<'a>>,
    ) -> Result<(), Refusal> {
        let stated = given.filter(|offer| json_offer::is_priced(offer) || !item.has("offers"));
        let values = if stated.is_some() { Vec::new() } else { item.values("offers") };
        if values.is_empty() {
            return self.add_offer(cells, stated.unwrap_or(&Node::default()));
        }
        for value in values {
            let offer = self.node(value)?;
            let inner = if json_offer::is_priced(&offer) { Vec::new() } else { offer.values("offers") };
            if inner.is_empty() {
                self.add_offer(cells, &offer)?;
            }
            for value in inner {
                let offer = self.node(value)?;
                self.add_offer(cells, &offer)?;
            }
        }
        Ok(())
    }

    fn add_offer(&mut self, item: &[Option<String>; 7], offer: &Node) -> Result<(), Refusal> {
        self.spend(offer.size())?;
        for Terms { name, cells } in json_offer::terms(offer, self.now) {
            let mut row = item.clone();
            row[5] = row[5].take().or(name.filter(|name| Some(name) != item[1].as_ref()));
            row[6] = offer.names("availability", &["Discontinued"]).then(|| "discontinued".into());
            self.rows += 1;
            for (column, text) in row.iter().chain(&cells).enumerate() {
                self.sheet.push(&mut self.usage, self.rows, column, text.as_deref().unwrap_or_default(), false)?;
            }
        }
        Ok(())
    }
}
