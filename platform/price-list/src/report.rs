//! What reading a file comes to: listings and a report, or a refusal.

use std::{collections::HashSet, fmt};

use prices::listing::Listing;
use serde::Serialize;

use crate::{MAX_CATALOGUE_PRICES, MAX_ROWS, Memory, Question, Role, TableView, cell_text::fingerprint};

#[derive(Clone, Debug)]
pub struct Reading {
    /// For people: `Shopify export`, `Price list`.
    pub format: &'static str,
    /// Never empty. Where there are questions, these follow from the suggested answers.
    pub listings: Vec<Listing>,
    /// What the file leaves open, and no choice has settled.
    pub questions: Vec<Question>,
    pub amounts: Amounts,
    pub left_out: Vec<LeftOut>,
    pub skipped: Vec<Skipped>,
    /// Prices that are in the file and could not be read.
    pub unreadable: Vec<Unreadable>,
    pub tables: Vec<TableView>,
    pub notes: Vec<String>,
    /// Choices that name a column, row or sheet which the file does not have.
    pub stray_choices: Vec<String>,
    /// What to remember for the next import, once this one is published.
    pub memory: Memory,
    /// Whether the file has a place for descriptions, so that an empty one means that there is none.
    pub gives_descriptions: bool,
    pub gives_categories: bool,
    /// Whether it is our own export, in which every text is as the supplier wants it.
    pub is_own_export: bool,
    /// Whether it is [`crate::typed_rows`], which may give only some of a service's variants.
    pub is_typed_for_us: bool,
    /// Whether answers from the last import bore on it.
    pub used_memory: bool,
    pub(crate) private_texts: HashSet<u64>,
}

impl Reading {
    /// Whether `text` is in a column of the file that is not published.
    pub fn keeps_private(&self, text: &str) -> bool {
        self.private_texts.contains(&fingerprint(text))
    }
}

/// How many cells and phrases of the file could be prices, and what became of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Amounts {
    pub total: usize,
    pub published: usize,
    pub left_out: usize,
}

/// `212 amounts: 204 published, 8 left out`
impl fmt::Display for Amounts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { total, published, left_out } = self;
        write!(f, "{total} amount{}: {published} published, {left_out} left out", if *total == 1 { "" } else { "s" })
    }
}

/// A sheet, column, row or cell that is not published.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LeftOut {
    pub place: String,
    pub amounts: usize,
    pub examples: Vec<String>,
    pub reason: String,
    /// False if its amounts may be prices that were missed.
    #[serde(rename = "explained")]
    pub is_explained: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Skipped {
    /// Given where the file has several sheets.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sheet: Option<String>,
    /// As a spreadsheet numbers it. In XML and JSON-LD, the offer's place in the file.
    pub row: u32,
    pub name: String,
    pub reason: String,
    /// `Row 7`, or `Spring, row 7`.
    #[serde(skip)]
    pub place: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Unreadable {
    /// The service that the price belongs to, without prices.
    pub listing: Listing,
    pub variant: Option<String>,
    /// How many listings come before it.
    pub position: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Column {
    /// The first column is 1.
    pub position: usize,
    pub header: String,
    pub role: Role,
    pub samples: Vec<String>,
    /// What a choice calls it.
    #[serde(skip)]
    pub reference: String,
}

/// Why nothing can be published from a file.
#[derive(Clone, Debug, PartialEq)]
pub struct Refusal {
    pub message: String,
    /// What was made of the file, if it could be opened. Correcting these may be all that it needs.
    pub tables: Vec<TableView>,
}

impl Refusal {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), tables: Vec::new() }
    }

    pub fn too_many_prices() -> Self {
        Self::new(format!("A catalogue holds at most {},000 prices.", MAX_CATALOGUE_PRICES / 1000))
    }

    pub(crate) fn too_many_rows() -> Self {
        Self::new(format!("The file has more than {},000 rows, which is the limit.", MAX_ROWS / 1000))
    }

    pub(crate) fn damaged(kind: &str, cause: impl fmt::Display) -> Self {
        Self::new(format!("The file looks like {kind} but cannot be read ({cause}). Save or export it again."))
    }

    /// For a file whose prices can only be seen, not read.
    pub(crate) fn only_pictures(what: &str) -> Self {
        Self::new(format!(
            "This is {what}, so it has no text to read. Use the file that it was made from, or type the prices. \
             Or show it to your own AI assistant: once that is connected to your inbox, it can read the picture and \
             propose the list for you to check (its tool is propose_price_list)."
        ))
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Refusal {}
