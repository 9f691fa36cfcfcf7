//! What reading a file comes to: listings and a report, or a refusal.

use std::fmt;

use serde::Serialize;

use super::{MAX_ROWS, Role};
use prices::listing::Listing;

#[derive(Clone, Debug, Serialize)]
pub struct Reading {
    /// For people: `Shopify export`, `Price list`.
    pub format: &'static str,
    /// Never empty.
    pub listings: Vec<Listing>,
    pub skipped: Vec<Skipped>,
    /// Those of the first table, where a file has several.
    pub columns: Vec<Column>,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Skipped {
    /// Given where several sheets were read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sheet: Option<String>,
    /// As a spreadsheet numbers it. In XML and JSON-LD, the offer's place in the file.
    pub row: u32,
    pub name: String,
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Column {
    /// The first column is 1.
    pub position: usize,
    pub header: String,
    pub role: Role,
    pub samples: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Refusal {
    Unreadable(String),
    Question(Box<Question>),
}

/// Something that only the supplier can settle, by `Choices::set(key, value)`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Question {
    pub message: String,
    pub key: &'static str,
    /// Values, each with a label for people.
    pub options: Vec<(String, String)>,
    pub columns: Vec<Column>,
}

impl Skipped {
    /// `Row 7`, or `Spring, row 7`.
    pub fn place(&self) -> String {
        self.sheet.as_ref().map_or(format!("Row {}", self.row), |sheet| format!("{sheet}, row {}", self.row))
    }
}

impl Refusal {
    pub(super) fn ask(message: String, key: &'static str, options: Vec<(String, String)>) -> Self {
        Self::Question(Box::new(Question { message, key, options, columns: Vec::new() }))
    }

    pub(super) fn with_columns(mut self, columns: Vec<Column>) -> Self {
        if let Self::Question(question) = &mut self {
            question.columns = columns;
        }
        self
    }

    pub(super) fn no_items() -> Self {
        Self::Unreadable("The file has no items: it needs a row for each, with a name and a price.".into())
    }

    pub(super) fn too_many_rows() -> Self {
        Self::Unreadable(format!("The file has more than {},000 rows, which is the limit.", MAX_ROWS / 1000))
    }

    pub(super) fn damaged(kind: &str, cause: impl fmt::Display) -> Self {
        Self::Unreadable(format!("The file looks like {kind} but cannot be read ({cause}). Save or export it again."))
    }
}

/// For the command line: a question ends with the flags that answer it.
impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreadable(message) => f.write_str(message),
            Self::Question(question) => {
                write!(f, "{} Answer with:", question.message)?;
                question.options.iter().try_for_each(|(value, label)| {
                    let is_plain = value.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '='));
                    let value = if is_plain { value.clone() } else { format!("'{}'", value.replace('\'', r"'\''")) };
                    write!(f, "\n  --{} {value}  ({label})", question.key)
                })
            }
        }
    }
}

impl std::error::Error for Refusal {}
