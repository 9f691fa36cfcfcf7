//! OpenDocument spreadsheets. The workbook library would expand every repeated cell and drop currencies.

use std::{collections::HashSet, io::BufRead};

use quick_xml::events::BytesStart;

use super::{
    number_format::Look,
    workbook::Workbook,
    xml::{self, Step, attribute},
};
use crate::{
    Choices, Refusal,
    sheet::{MAX_COLUMNS, Sheet, Usage},
};

/// Of one cell, so that a row's cells stay small until they are counted.
const MAX_CELL_BYTES: usize = 128 * 1024;

pub fn read(content: impl BufRead, choices: &Choices) -> Result<Workbook, Refusal> {
    let mut reader = Content::default();
    xml::walk(content, |step| {
        match step {
            Step::Open(name, tag) => reader.open(name, tag, choices),
            Step::Text(text) => reader.append(text),
            Step::Close(name) => reader.close(name)?,
        }
        Ok(())
    })?;
    Ok(reader.found)
}

#[derive(Default)]
struct Content {
    found: Workbook,
    usage: Usage,
    style: String,
    hiding_styles: HashSet<String>,
    /// Absent inside a sheet that is not to be read.
    sheet: Option<Sheet>,
    rows_done: u32,
    row_repeats: u32,
    row_hidden: bool,
    /// Column, text and whether it is a number, kept only for a row that repeats.
    row_cells: Vec<(usize, String, bool)>,
    column: usize,
    cell: Cell,
    in_paragraph: bool,
    in_comment: bool,
}

#[derive(Default)]
struct Cell {
    repeats: usize,
    displayed: String,
    number: Option<f64>,
    currency: Option<String>,
    /// A date or a yes or no, in a form that does not depend on language.
    value: Option<String>,
}

fn is_hidden(tag: &BytesStart) -> bool {
    attribute(tag, "visibility").is_some_and(|visibility| visibility != "visible")
}

impl Content {
    fn open(&mut self, name: &str, tag: &BytesStart, choices: &Choices) {
        let repeats = |name| xml::number(tag, name).unwrap_or(1).max(1);
        match name {
            "style" => self.style = attribute(tag, "name").unwrap_or_default(),
            "table-properties" if attribute(tag, "display").as_deref() == Some("false") => {
                self.hiding_styles.insert(self.style.clone());
            }
            "table" => {
                let name = attribute(tag, "name").unwrap_or_default();
                let visible = attribute(tag, "style-name").is_none_or(|style| !self.hiding_styles.contains(&style));
                self.sheet = (visible && choices.wants_sheet(&name)).then(|| Sheet::named(&name));
                let names = if visible { &mut self.found.visible } else { &mut self.found.hidden };
                names.extend((names.len() < 1_000).then_some(name));
                (self.rows_done, self.column) = (0, 0);
            }
            "table-column" if self.column < MAX_COLUMNS => {
                let columns = self.column..self.column.saturating_add(repeats("number-columns-repeated") as usize);
                self.column = columns.end;
                if let Some(sheet) = self.sheet.as_mut().filter(|_| is_hidden(tag)) {
                    sheet.hidden_columns.push(columns);
                }
            }
            "table-row" => {
                (self.column, self.row_repeats, self.row_hidden) = (0, repeats("number-rows-repeated"), is_hidden(tag))
            }
            "table-cell" | "covered-table-cell" => {
                if let Some(sheet) = &mut self.sheet {
                    let (top, height) = (self.rows_done.saturating_add(1), repeats("number-rows-spanned"));
                    let width = repeats("number-columns-spanned") as usize;
                    sheet.merge(top..top.saturating_add(height), self.column..self.column.saturating_add(width));
                }
                self.cell = Cell {
                    repeats: repeats("number-columns-repeated") as usize,
                    displayed: String::new(),
                    number: attribute(tag, "value").and_then(|value| value.parse().ok()),
                    currency: attribute(tag, "currency"),
                    value: attribute(tag, "date-value").or_else(|| attribute(tag, "boolean-value")),
                };
            }
            "annotation" => self.in_comment = true,
            "p" => {
                self.in_paragraph = true;
                self.append(if self.cell.displayed.is_empty() { "" } else { "\n" });
            }
            "s" | "tab" => self.append(" "),
            "line-break" => self.append("\n"),
            _ => {}
        }
    }

    fn append(&mut self, text: &str) {
        if self.in_paragraph && !self.in_comment {
            let room = MAX_CELL_BYTES.saturating_sub(self.cell.displayed.len());
            self.cell.displayed.push_str(&text[..text.floor_char_boundary(room)]);
        }
    }

    fn close(&mut self, name: &str) -> Result<(), Refusal> {
        match name {
            "p" => self.in_paragraph = false,
            "annotation" => self.in_comment = false,
            "table-cell" | "covered-table-cell" => return self.close_cell(),
            "table-row" => return self.close_row(),
            "table" => self.found.sheets.extend(self.sheet.take().filter(|sheet| sheet.rows().next().is_some())),
            _ => {}
        }
        Ok(())
    }

    fn close_cell(&mut self) -> Result<(), Refusal> {
        let cell = std::mem::take(&mut self.cell);
        let columns = self.column..self.column.saturating_add(cell.repeats);
        self.column = columns.end;
        let (text, numeric) = cell.into_text();
        let Some(sheet) = self.sheet.as_mut().filter(|_| !text.trim().is_empty()) else { return Ok(()) };
        for column in columns {
            sheet.push(&mut self.usage, self.rows_done.saturating_add(1), column, &text, numeric)?;
            self.row_cells.extend((self.row_repeats > 1).then(|| (column, text.clone(), numeric)));
        }
        Ok(())
    }

    fn close_row(&mut self) -> Result<(), Refusal> {
        let (first, cells) = (self.rows_done.saturating_add(1), std::mem::take(&mut self.row_cells));
        self.rows_done = self.rows_done.saturating_add(self.row_repeats);
        let Some(sheet) = &mut self.sheet else { return Ok(()) };
        for row in first..=if cells.is_empty() { first } else { self.rows_done } {
            for (column, text, numeric) in cells.iter().filter(|_| row > first) {
                sheet.push(&mut self.usage, row, *column, text, *numeric)?;
            }
            if self.row_hidden {
                sheet.hide_row(row);
            }
        }
        Ok(())
    }
}

impl Cell {
    fn into_text(self) -> (String, bool) {
        let shows_words = !self.displayed.is_empty() && !self.displayed.contains(|c: char| c.is_ascii_digit());
        let Some(number) = self.number.filter(|_| !shows_words) else {
            return (self.value.unwrap_or(self.displayed), false);
        };
        let mut look = Look::of_displayed(&self.displayed);
        // The code says which dollar or krone a bare sign means.
        let around = format!("{}{}", look.before, look.after);
        if let Some(code) = self.currency.filter(|_| matches!(around.trim(), "" | "$" | "kr" | "kr." | "¥")) {
            (look.before, look.after) = (String::new(), format!(" {code}"));
        }
        (look.show(number), true)
    }
}
