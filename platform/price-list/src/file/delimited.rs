//! CSV, TSV and text pasted from a spreadsheet.

use std::io::Read;

use crate::{
    Refusal, export,
    layout::Heading,
    sheet::{MAX_COLUMNS, MAX_LETTERHEAD_ROWS, Sheet, Usage},
};

const SAMPLE_BYTES: usize = 16 * 1024;
/// The reader holds a whole row, at several bytes for each separator.
const MAX_ROW_BYTES: u64 = 2 * 1024 * 1024;
/// A last row of our own, which a quote that is never closed would swallow.
const END: &str = "\u{4}";

pub fn read(text: &str) -> Result<Sheet, Refusal> {
    let separator = separator(text);
    match split(text, separator, true) {
        // Feeds with tabs do not quote, so a cell may well begin with a quotation mark.
        Err(_) if separator == b'\t' => split(text, separator, false),
        sheet => sheet,
    }
}

fn separator(text: &str) -> u8 {
    if let [b's', b'e', b'p', b'=', stated, b'\r' | b'\n', ..] = text.as_bytes() {
        return *stated;
    }
    if text.starts_with(&export::HEADER.join(",")) {
        return b',';
    }
    let sample = typical_lines(&text[..text.floor_char_boundary(SAMPLE_BYTES)]);
    csv_nose::Sniffer::new().sniff_bytes(sample.as_bytes()).map_or(b',', |found| found.dialect.delimiter)
}

/// The header and some whole rows. A letterhead's address, or a long description, looks like a table of its own.
fn typical_lines(text: &str) -> String {
    let is_header = |line: &str| {
        let cells: Vec<&str> = line
            .split([',', ';', '\t', '|'])
            .map(|cell| cell.trim_matches(['"', ' ']))
            .filter(|cell| !cell.is_empty())
            .collect();
        cells.len() > 1 && cells.iter().take(100).any(|cell| Heading::read(cell).is_price())
    };
    let lines = text.split(['\n', '\r']).filter(|line| !line.is_empty());
    let Some(start) = lines.clone().take(MAX_LETTERHEAD_ROWS).position(is_header) else { return text.into() };
    let whole = lines
        .skip(start)
        .take(20)
        .enumerate()
        .take_while(|(index, line)| *index == 0 || (line.len() < 500 && line.matches('"').count() % 2 == 0));
    whole.flat_map(|(_, line)| [line, "\n"]).collect()
}

fn split(text: &str, separator: u8, quoting: bool) -> Result<Sheet, Refusal> {
    let input = text.as_bytes().chain(&b"\n"[..]).chain(END.as_bytes()).take(MAX_ROW_BYTES);
    let mut builder = csv::ReaderBuilder::new();
    let mut reader = builder.has_headers(false).flexible(true).delimiter(separator).quoting(quoting).from_reader(input);
    let (mut sheet, mut usage, mut record) = (Sheet::default(), Usage::default(), csv::StringRecord::new());
    sheet.separator = Some(separator);
    let (mut row, mut offset) = (0, 0);
    while reader.read_record(&mut record).map_err(|error| Refusal::damaged("CSV", error))? {
        row += 1 + empty_lines_at(text, offset);
        if reader.get_ref().limit() == 0 {
            return Err(Refusal::Unreadable(format!(
                "Row {row} is longer than 2 MB. Is a quotation mark (\") left open?"
            )));
        }
        reader.get_mut().set_limit(MAX_ROW_BYTES);
        offset = reader.position().byte() as usize;
        if offset > text.len() + 1 && record.iter().eq([END]) {
            return Ok(sheet);
        }
        for (column, field) in record.iter().enumerate().take(MAX_COLUMNS + 1) {
            sheet.push(&mut usage, row, column, field, false)?;
        }
        sheet.set_width(row, record.len());
    }
    if reader.get_ref().limit() == 0 {
        return Err(Refusal::too_many_rows());
    }
    Err(Refusal::Unreadable(format!("Row {row} opens a quotation mark (\") that is never closed. Close or remove it.")))
}

/// The reader skips empty lines, but a spreadsheet gives them numbers.
fn empty_lines_at(text: &str, offset: usize) -> u32 {
    let rest = text.get(offset..).unwrap_or_default();
    let breaks = &rest[..rest.len() - rest.trim_start_matches(['\r', '\n']).len()];
    let unfinished = breaks.starts_with('\n') && text[..offset].ends_with('\r');
    (breaks.len() - breaks.matches("\r\n").count() - usize::from(unfinished)) as u32
}
