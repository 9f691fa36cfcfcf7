//! The prices of one schema.org offer.

use chrono::{DateTime, Utc};

use super::json_node::Node;
use prices::price::date::{self, Edge};

pub const FIELDS: [&str; 9] =
    ["price", "max price", "currency", "unit", "min quantity", "tax included", "sale price", "sale start", "sale end"];

/// Prices that a buyer does not pay, but that a sale is measured against.
const FORMER_PRICES: [&str; 2] = ["StrikethroughPrice", "ListPrice"];
const ADVISORY_PRICES: [&str; 4] = ["MSRP", "SRP", "MinimumAdvertisedPrice", "InvoicePrice"];

/// UN/CEFACT codes. `C62` is "one", which says nothing.
const UNIT_CODES: &str = "HUR=hour MIN=minute DAY=day WEE=week MON=month ANN=year KGM=kg GRM=g TNE=tonne LBR=lb \
    ONZ=oz LTR=litre MLT=ml CLT=cl MTR=m CMT=cm KMT=km SMI=mile FOT=ft MTK=m² FTK=ft² MTQ=m³ KWH=kwh H87=piece \
    EA=each IE=person PR=pair SET=set DZN=dozen C62=";

pub struct Terms {
    pub name: Option<String>,
    /// In the order of [`FIELDS`].
    pub cells: [Option<String>; FIELDS.len()],
}

pub fn is_priced(offer: &Node) -> bool {
    ["price", "lowPrice", "minPrice", "priceSpecification"].iter().any(|key| offer.has(key))
}

/// One for each price that a buyer can pay. An offer with none has one that is blank.
pub fn terms(offer: &Node, now: DateTime<Utc>) -> Vec<Terms> {
    let is_for_everyone = |spec: &Node| {
        !spec.has("validForMemberTier")
            && !spec.names("priceType", &ADVISORY_PRICES)
            && !spec.is(&["DeliveryChargeSpecification", "PaymentChargeSpecification"])
    };
    let all = offer.values("priceSpecification").into_iter().take(200).filter_map(Node::new).filter(is_for_everyone);
    let (mut former, mut specs): (Vec<Node>, Vec<Node>) = all.partition(|spec| spec.names("priceType", &FORMER_PRICES));
    if specs.is_empty() && !offer.has("price") {
        specs = std::mem::take(&mut former);
    }
    // Beside the offer's own price, a different one per reference quantity is only there for comparison.
    if let Some(price) = offer.text("price").map(|price| price.parse::<f64>().ok()) {
        let is_same = |spec: &Node| spec.text("price").is_none_or(|own| own.parse().ok() == price);
        specs.retain(|spec| is_same(spec) || spec.has("eligibleQuantity") || is_dated(spec));
        if !specs.iter().any(is_same) {
            specs.insert(0, Node::default());
        }
    }
    // A dated price beside an undated one is a sale.
    if let [first, second] = &specs[..]
        && is_dated(first) != is_dated(second)
        && !first.has("eligibleQuantity")
        && !second.has("eligibleQuantity")
        && unit(first) == unit(second)
    {
        former = vec![specs.remove(usize::from(is_dated(first)))];
    } else if specs.iter().any(|spec| is_current(spec, now)) {
        specs.retain(|spec| is_current(spec, now));
    }
    if specs.is_empty() {
        specs.push(Node::default());
    }
    let regular = former.first().and_then(|spec| spec.text("price").or_else(|| offer.text("price")));
    specs.iter().map(|spec| of_specification(offer, spec, regular.clone())).collect()
}

fn of_specification(offer: &Node, spec: &Node, regular: Option<String>) -> Terms {
    let field = |key| spec.text(key).or_else(|| offer.text(key));
    let high = field("highPrice").or_else(|| field("maxPrice")).filter(|_| field("price").is_none());
    let low = field("lowPrice").or_else(|| field("minPrice"));
    let price = field("price").or(low.map(|low| if high.is_some() { low } else { format!("from {low}") }));
    let quantity = spec.child("eligibleQuantity").or_else(|| offer.child("eligibleQuantity")).unwrap_or_default();
    let (price, sale) = if regular.is_some() { (regular, price) } else { (price, None) };
    let dated = |moment: Option<String>| moment.filter(|_| sale.is_some());
    let (start, end) = (dated(field("validFrom")), dated(field("validThrough").or_else(|| field("priceValidUntil"))));
    let unit = unit(spec).or_else(|| unit(offer));
    let (currency, tax) = (field("priceCurrency"), field("valueAddedTaxIncluded"));
    Terms {
        name: field("name"),
        cells: [price, high, currency, unit, quantity.text("minValue"), tax, sale, start, end],
    }
}

fn is_dated(spec: &Node) -> bool {
    spec.has("validFrom") || spec.has("validThrough")
}

fn is_current(spec: &Node, now: DateTime<Utc>) -> bool {
    let moment = |key, edge| date::read(&spec.text(key)?, edge, None).ok();
    moment("validFrom", Edge::Start).is_none_or(|start| start <= now)
        && moment("validThrough", Edge::End).is_none_or(|end| now < end)
}

fn unit(spec: &Node) -> Option<String> {
    let name = |node: &Node| {
        let code = node.text("unitCode");
        let known = UNIT_CODES
            .split(' ')
            .filter_map(|pair| pair.split_once('='))
            .find(|(known, _)| Some(*known) == code.as_deref());
        known
            .map(|(_, name)| name.into())
            .filter(|name: &String| !name.is_empty())
            .or_else(|| node.text("unitText"))
            .or(code.filter(|_| known.is_none()))
    };
    let reference = spec.child("referenceQuantity").unwrap_or_default();
    match (reference.text("value"), name(&reference).or_else(|| name(spec))) {
        (Some(count), name) if count != "1" => Some(format!("{count} {}", name.unwrap_or_default())),
        (_, name) => name,
    }
}
