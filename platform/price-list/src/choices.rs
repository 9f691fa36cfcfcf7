use serde::{Deserialize, Serialize};

use super::Role;
use prices::{
    money::{Currency, DecimalMark},
    price::DateOrder,
};

/// A person's answers to what a file leaves open.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Choices {
    /// A header or a position from 1, and its role. Of two for one column, the later counts.
    pub columns: Vec<(String, Role)>,
    pub decimal: Option<DecimalMark>,
    /// Names, or `all`.
    pub sheets: Vec<String>,
    pub date_order: Option<DateOrder>,
    pub currency: Option<FileCurrency>,
    /// Whether a file without prices is imported, with everything to be quoted.
    pub unpriced: bool,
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
    /// Every key of [`Self::set`]. `column` and `sheet` may be given many times.
    pub const KEYS: [&str; 6] = ["column", "decimal", "sheet", "date-order", "currency", "unpriced"];

    pub fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        let refuse = |allowed: &str| Err(format!("\"{value}\" is not a choice for {key}. Use {allowed}."));
        match (key, value.trim().to_lowercase().as_str()) {
            ("column", _) => match value.rsplit_once('=').filter(|(column, _)| !column.trim().is_empty()) {
                Some((column, role)) => self.columns.push((column.trim().into(), role.parse()?)),
                None => return refuse("HEADER=ROLE or POSITION=ROLE, such as \"Retail price=price\" or 3=ignore"),
            },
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

    pub(super) fn wants_sheet(&self, name: &str) -> bool {
        let name = name.trim().to_lowercase();
        self.sheets.is_empty() || self.sheets.iter().any(|wanted| wanted == "all" || wanted.to_lowercase() == name)
    }
}
