//! Excel workbooks, streamed cell by cell.

use std::{
    collections::{HashMap, HashSet},
    io::Cursor,
};

use calamine::{Reader, Xlsx};

use super::{
    archive::{self, Archive},
    number_format::NumberFormat,
    workbook::{self, Workbook},
    xml::{self, Step},
};
use crate::{
    Choices, Refusal,
    sheet::{MAX_COLUMNS, Sheet, Usage, address},
};

/// Formats below this number are built in, and show the currency of whichever computer opens the file.
const FIRST_CUSTOM_FORMAT: u32 = 164;

pub fn read(file: &[u8], choices: &Choices) -> Result<Workbook, Refusal> {
    let archive = &mut archive::reopen(file)?;
    let damaged = |error| Refusal::damaged("an Excel workbook", error);
    let mut book = Xlsx::new(Cursor::new(file)).map_err(damaged)?;
    let parts = sheet_parts(archive)?;
    let (mut found, mut usage, mut formats) =
        (Workbook::listing(book.sheets_metadata()), Usage::default(), HashMap::new());
    let mut parts_read = HashSet::new();
    for name in found.names_to_read(choices) {
        // Sheets that share one part would multiply the work that the limit on unpacked size allows.
        let Some(part) = parts.get(&name).filter(|part| parts_read.insert(part.to_lowercase())) else { continue };
        let mut sheet = Sheet::named(&name);
        let mut cells = book.worksheet_cells_reader(&name).map_err(damaged)?;
        while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(damaged)? {
            let style = style.min(cells.styles().len());
            let format = formats.entry(style).or_insert_with(|| number_format(cells.styles().get(style)));
            let (text, numeric) = workbook::cell_text(cell.get_value(), format);
            let (row, column) = cell.get_position();
            sheet.push(&mut usage, row.saturating_add(1), column as usize, &text, numeric)?;
        }
        mark_hidden_and_merged(&mut sheet, archive, part)?;
        found.sheets.push(sheet);
    }
    Ok(found)
}

fn number_format(style: Option<&calamine::Style>) -> NumberFormat {
    style.and_then(|style| style.number_format.as_ref()).map_or_else(NumberFormat::default, |format| {
        let built_in =
            format.format_id.is_some_and(|id| id < FIRST_CUSTOM_FORMAT) && !format.format_code.contains("[$");
        NumberFormat::new(&format.format_code.replace('$', if built_in { "" } else { "$" }))
    })
}

/// Each sheet's part in the archive, by the sheet's name.
fn sheet_parts(archive: &mut Archive) -> Result<HashMap<String, String>, Refusal> {
    let mut pairs = |part, element, key, value| {
        let mut pairs = HashMap::new();
        xml::walk(archive::part(archive, part)?, |step| {
            if let Step::Open(name, tag) = step
                && name == element
            {
                pairs.extend(xml::attribute(tag, key).zip(xml::attribute(tag, value)));
            }
            Ok(())
        })
        .map(|()| pairs)
    };
    let targets = pairs("xl/_rels/workbook.xml.rels", "Relationship", "Id", "Target")?;
    let path = |target: &String| target.strip_prefix('/').map_or_else(|| format!("xl/{target}"), String::from);
    let ids = pairs("xl/workbook.xml", "sheet", "name", "id")?;
    Ok(ids.into_iter().filter_map(|(name, id)| Some((name, path(targets.get(&id)?)))).collect())
}

/// The workbook library does not say which rows and columns are hidden, and reads merged cells only in a second pass.
fn mark_hidden_and_merged(sheet: &mut Sheet, archive: &mut Archive, part: &str) -> Result<(), Refusal> {
    let mut row = 0_u32;
    xml::walk(archive::part(archive, part)?, |step| {
        if let Step::Open("mergeCell", tag) = step {
            let area = xml::attribute(tag, "ref").unwrap_or_default();
            if let Some(((left, top), (right, bottom))) =
                area.split_once(':').and_then(|(first, last)| address(first).zip(address(last)))
            {
                sheet.merge(top..bottom.saturating_add(1), left..right + 1);
            }
        }
        let Step::Open(name @ ("row" | "col"), tag) = step else { return Ok(()) };
        let hidden = matches!(xml::attribute(tag, "hidden").as_deref(), Some("1" | "true"));
        if name == "row" {
            row = xml::number(tag, "r").unwrap_or(row.saturating_add(1));
            if hidden {
                sheet.hide_row(row);
            }
        } else if let Some((first, last)) = xml::number(tag, "min").zip(xml::number(tag, "max"))
            && hidden
            && sheet.hidden_columns.len() < MAX_COLUMNS
        {
            sheet.hidden_columns.push(first.saturating_sub(1) as usize..last as usize);
        }
        Ok(())
    })
}
