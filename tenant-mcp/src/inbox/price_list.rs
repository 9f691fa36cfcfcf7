//! The way in for a list that only an assistant can read, such as a photo of a price board.

use platform::{Error, Result, catalogue::price_list::typed_rows};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{InboxTool, Staff, catalogue::Variant, tool};
use crate::tools::Effect;

/// The rest are counted, and the preview shows them all.
const SERVICES_ECHOED: usize = 100;

pub fn tools() -> Vec<InboxTool> {
    vec![tool(
        "propose_price_list",
        "Propose a price list",
        Effect::Overwrites,
        propose,
        "Leaves a whole price list as a draft, which a person checks and publishes at review_url. Nothing is published \
         by this call. Use it when your user shows you a photo, a scan or a description of their prices. Copy each price \
         as it is written, and never guess one that you cannot read: leave the service out and tell your user. It \
         replaces your last proposal. Give your user review_url, and pass on anything in left_out.",
    )]
}

#[derive(Deserialize, JsonSchema)]
struct Arguments {
    services: Vec<Service>,
    /// True if this is the whole list, so that publishing it removes the services that are not in it.
    replace_all: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
struct Service {
    name: String,
    description: Option<String>,
    category: Option<String>,
    /// As it is written: 60, 45 per hour, from 120, £95 + parts, 500 for £39, on request.
    price: Option<String>,
    /// For a service with several prices, such as one for each size.
    variants: Option<Vec<Variant>>,
}

#[derive(Serialize, JsonSchema)]
struct Proposed {
    /// Where a person logs in to check and publish it.
    review_url: String,
    /// How many services publishing it would add, change and remove.
    added: usize,
    changed: usize,
    removed: usize,
    /// How the first of the new and changed prices were read.
    read_as: Vec<String>,
    /// What could not be read, and why.
    left_out: Vec<String>,
    /// What the person will be asked.
    questions: Vec<String>,
}

async fn propose(Staff { platform, member }: Staff, given: Arguments) -> Result<Proposed> {
    if given.services.is_empty() {
        return Err(Error::invalid("services", "Give at least one service."));
    }
    let rows = given.services.iter().enumerate().flat_map(|(number, service)| {
        let variants = service.variants.iter().flatten().map(|variant| (variant.name.as_str(), variant.price.as_str()));
        let plain = service.price.as_deref().or(variants.clone().next().is_none().then_some(""));
        let (description, category) = (service.description.as_deref(), service.category.as_deref());
        plain.map(|price| ("", price)).into_iter().chain(variants).map(move |(variant, price)| {
            (
                number,
                [service.name.as_str(), description.unwrap_or_default(), category.unwrap_or_default(), variant, price],
            )
        })
    });
    let (id, report) = platform.propose_price_list(&member, typed_rows(rows), given.replace_all != Some(true)).await?;
    let read = report.changed.iter().chain(&report.added).take(SERVICES_ECHOED);
    Ok(Proposed {
        review_url: platform.links().to(&format!("/admin/import/{id}")),
        added: report.added.len(),
        changed: report.changed.len(),
        removed: report.removed.len(),
        read_as: read.map(|change| format!("{}: {}", change.name, change.price)).collect(),
        left_out: report
            .skipped
            .iter()
            .take(SERVICES_ECHOED)
            .map(|row| format!("{}: {}", row.name, row.reason))
            .collect(),
        questions: report.questions.into_iter().map(|question| question.message).collect(),
    })
}
