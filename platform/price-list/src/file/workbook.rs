//! What the three kinds of workbook share.

use calamine::DataRef;

use super::number_format::NumberFormat;
use crate::{Choices, Refusal, sheet::Sheet};

/// A cell's text, and whether it is a number.
pub fn cell_text(value: &DataRef, format: &NumberFormat) -> (String, bool) {
    let text = match value {
        DataRef::Int(number) => return (format.show(*number as f64), true),
        DataRef::Float(number) => return (format.show(*number), true),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.clone(),
        DataRef::SharedString(text) => (*text).into(),
        DataRef::Bool(flag) => flag.to_string(),
        DataRef::DateTime(moment) => match moment.to_ymd_hms_milli() {
            (.., hour, minute, _, _) if moment.as_f64() < 1.0 => format!("{hour}:{minute:02}"),
            (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year}-{month:02}-{day:02} {hour}:{minute:02}:{second:02}")
            }
        },
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
    };
    (text, false)
}

/// Refuses a choice of sheet that names none of the `visible` ones.
pub fn check_choice(visible: &[String], choices: &Choices) -> Result<(), Refusal> {
    let exists = |wanted: &&String| visible.iter().any(|name| name.trim().to_lowercase() == wanted.to_lowercase());
    match choices.sheets.iter().find(|wanted| *wanted != "all" && !exists(wanted)) {
        Some(missing) => Err(Refusal::new(format!(
            "The workbook has no visible sheet \"{missing}\". Its sheets are: {}.",
            visible.join(", ")
        ))),
        None => Ok(()),
    }
}

#[derive(Default)]
pub struct Workbook {
    pub sheets: Vec<Sheet>,
    /// The names of its worksheets, whether or not they were read.
    pub visible: Vec<String>,
    pub hidden: Vec<String>,
}

impl Workbook {
    pub fn listing(sheets: &[calamine::Sheet]) -> Self {
        let names = |is_visible: bool| {
            let worksheets = sheets.iter().filter(|sheet| sheet.typ == calamine::SheetType::WorkSheet);
            let wanted = worksheets.filter(|sheet| (sheet.visible == calamine::SheetVisible::Visible) == is_visible);
            wanted.map(|sheet| sheet.name.clone()).collect()
        };
        Self { sheets: Vec::new(), visible: names(true), hidden: names(false) }
    }

    pub fn names_to_read(&self, choices: &Choices) -> Vec<String> {
        self.visible.iter().filter(|name| choices.wants_sheet(name)).cloned().collect()
    }
}
