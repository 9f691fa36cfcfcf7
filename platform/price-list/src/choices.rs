use serde::{Deserialize, Serialize};

use crate::{Role, RowRole};

/// Each costs a search of the file.
const MAX_CHOICES: usize = 2_000;
use prices::{
    money::{Currency, DecimalMark},
    price::DateOrder,
};

/// A person's answers to what a file leaves open.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Choices {
    /// A header or a position from 1, and its role. `2:` in front means the second table's. Of two for one column, the
    /// later counts.
    pub columns: Vec<(String, Role)>,
    /// A row's number, the address of a cell in it or that cell's text, and what the row is.
    pub rows: Vec<(String, RowRole)>,
    pub decimal: Option<DecimalMark>,
    /// Names, or `all`.
    pub sheets: Vec<String>,
    pub date_order: Option<DateOrder>,
    pub currency: Option<FileCurrency>,
    /// Whether a file without prices is imported, with everything to be quoted.
    pub unpriced: bool,
    /// How many amounts that were not understood may be left out.
    pub left_out: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FileCurrency {
    /// The file is in this currency, amounts without a sign included.
    Whole(Currency),
    /// Each amount keeps the currency that it states. The others are in the supplier's.
    AsWritten,
}

impl Choices {
    /// Every key of [`Self::set`]. `column`, `row` and `sheet` may be given many times.
    pub const KEYS: [&str; 8] = ["column", "row", "decimal", "sheet", "date-order", "currency", "unpriced", "left-out"];

    pub fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        let refuse = |allowed: &str| Err(format!("\"{value}\" is not a choice for {key}. Use {allowed}."));
        if self.columns.len() + self.rows.len() + self.sheets.len() >= MAX_CHOICES {
            return Err(format!("An import takes at most {MAX_CHOICES} answers. Change the file itself instead."));
        }
        match (key, value.trim().to_lowercase().as_str()) {
            ("column", _) => match value.rsplit_once('=').filter(|(column, _)| !column.trim().is_empty()) {
                Some((column, role)) => self.columns.push((column.trim().into(), role.parse()?)),
                None => return refuse("HEADER=ROLE or POSITION=ROLE, such as \"Retail price=price\" or 3=ignore"),
            },
            ("row", _) => match value.rsplit_once('=').filter(|(row, _)| !row.trim().is_empty()) {
                Some((row, role)) => self.rows.push((row.trim().into(), role.parse()?)),
                None => return refuse("NUMBER=ROLE or NAME=ROLE, such as 12=ignore or Drinks=section"),
            },
            ("left-out", "accept") => self.left_out = Some(usize::MAX),
            ("left-out", _) => return refuse("accept"),
            ("decimal", "point" | "dot" | ".") => self.decimal = Some(DecimalMark::Point),
            ("decimal", "comma" | ",") => self.decimal = Some(DecimalMark::Comma),
            ("decimal", _) => return refuse("point or comma"),
            ("sheet", "") => return refuse("a sheet's name, or all"),
            ("sheet", _) => self.sheets.push(value.trim().into()),
            ("date-order", "day-first" | "dmy") => self.date_order = Some(DateOrder::DayFirst),
            ("date-order", "month-first" | "mdy") => self.date_order = Some(DateOrder::MonthFirst),
            ("date-order", _) => return refuse("day-first or month-first"),
            ("currency", "as-written") => self.currency = Some(FileCurrency::AsWritten),
            ("currency", code) => match code.parse() {
                Ok(currency) => self.currency = Some(FileCurrency::Whole(currency)),
                Err(_) => return refuse("a code such as EUR, or as-written"),
            },
            ("unpriced", "quote") => self.unpriced = true,
            ("unpriced", _) => return refuse("quote"),
            _ => return Err(format!("\"{key}\" is not a choice. Use one of: {}.", Self::KEYS.join(", "))),
        }
        Ok(())
    }

    /// These choices, with `earlier` ones where these say nothing.
    pub(crate) fn after(self, earlier: &Self) -> Self {
        // Naming the price columns of a table replaces those that were named before.
        let table_of = |column: &str| column.split_once(':').and_then(|(table, _)| table.parse::<usize>().ok());
        let is_replaced = |(column, role): &&(String, Role)| {
            let is_rival = |(new, its): &(String, Role)| its == role && table_of(new) == table_of(column);
            self.columns
                .iter()
                .any(|new| new.0 == *column || (matches!(role, Role::Price | Role::Name) && is_rival(new)))
        };
        Self {
            columns: earlier.columns.iter().filter(|old| !is_replaced(old)).chain(&self.columns).cloned().collect(),
            rows: [&earlier.rows[..], &self.rows].concat(),
            sheets: if self.sheets.is_empty() { earlier.sheets.clone() } else { self.sheets },
            decimal: self.decimal.or(earlier.decimal),
            date_order: self.date_order.or(earlier.date_order),
            currency: self.currency.or(earlier.currency),
            unpriced: self.unpriced || earlier.unpriced,
            left_out: self.left_out.or(earlier.left_out),
        }
    }

    /// Whether a choice names this column or row.
    pub(crate) fn names(&self, reference: &str) -> bool {
        self.columns.iter().any(|(column, _)| column == reference) || self.rows.iter().any(|(row, _)| row == reference)
    }

    pub(crate) fn wants_sheet(&self, name: &str) -> bool {
        let name = name.trim().to_lowercase();
        self.sheets.is_empty() || self.sheets.iter().any(|wanted| wanted == "all" || wanted.to_lowercase() == name)
    }
}
