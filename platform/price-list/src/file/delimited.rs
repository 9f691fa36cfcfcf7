//! CSV, TSV and text pasted from a spreadsheet.

use std::{borrow::Cow, io::Read};

use prices::money::Currency;

use crate::{
    Refusal,
    cell_kind::Kind,
    export,
    layout::{Heading, Meaning},
    sheet::{MAX_COLUMNS, Sheet, Usage},
};

const SAMPLE_BYTES: usize = 64 * 1024;
const SAMPLE_ROWS: usize = 200;
/// The reader holds a whole row, at several bytes for each separator.
const MAX_ROW_BYTES: u64 = 2 * 1024 * 1024;
/// A last row of our own, which a quote that is never closed would swallow.
const END: &str = "\u{4}";

pub fn read(text: &str, separator: u8) -> Result<Sheet, Refusal> {
    match split(text, separator, true) {
        // Feeds with tabs do not quote, so a cell may well begin with a quotation mark.
        Err(_) if separator == b'\t' => split(text, separator, false),
        sheet => sheet,
    }
}

/// The separator under which prices stand in cells of their own. `None` for lines that have their prices among words.
pub fn separator(text: &str, usual: Currency) -> Option<u8> {
    if let [b's', b'e', b'p', b'=', stated, b'\r' | b'\n', ..] = text.as_bytes() {
        return Some(*stated);
    }
    if text.starts_with(&export::HEADER[..5].join(",")) {
        return Some(b',');
    }
    let sample = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    // Of equals the last wins, since a comma is the likeliest to be part of the text.
    let scores = [b',', b'|', b';', b'\t'].map(|separator| (Score::of(sample, separator, usual), separator));
    let (best, separator) =
        scores.into_iter().max_by_key(|(score, _)| (score.priced + 3 * score.headers, score.split))?;
    let ends_in_price =
        |line: &&str| line.trim_end().ends_with(char::is_numeric) || Kind::of(line.trim(), usual).has_money();
    let priced_lines =
        sample.split(['\n', '\r']).filter(|line| !line.is_empty()).take(best.rows).filter(ends_in_price).count();
    let is_table = best.priced * 2 > priced_lines
        || best.headers > 0 && best.split * 2 >= best.rows
        || priced_lines == 0 && best.split * 2 >= best.rows;
    let is_list_of_names =
        priced_lines == 0 && Heading::read(sample.lines().next().unwrap_or_default()).meaning != Meaning::Unknown;
    (is_table || is_list_of_names).then_some(separator)
}

/// How many of the first rows make sense under one separator.
#[derive(Default)]
struct Score {
    rows: usize,
    split: usize,
    priced: usize,
    headers: usize,
}

impl Score {
    fn of(sample: &str, separator: u8, usual: Currency) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        let reader = builder.has_headers(false).flexible(true).delimiter(separator).from_reader(sample.as_bytes());
        let (mut score, mut cut_numbers) = (Self::default(), 0);
        for record in reader.into_records().take(SAMPLE_ROWS).map_while(Result::ok) {
            let cells: Vec<&str> = record.iter().take(100).collect();
            let filled = || cells.iter().map(|cell| cell.trim()).filter(|cell| !cell.is_empty());
            score.rows += 1;
            score.split += usize::from(cells.len() > 1);
            let is_priced = filled().count() > 1 && filled().any(|cell| Kind::of(cell, usual).is_price());
            // `Cut 12,50` and `Boiler £1,800`
            let cuts_number = |pair: &[&str]| {
                let decimals = pair[1].bytes().take_while(u8::is_ascii_digit).count();
                let last_word = pair[0].rsplit_once([' ', '\u{3000}', ';', '\t', '|']).map_or("", |(_, word)| word);
                (2..=3).contains(&decimals)
                    && last_word.ends_with(|c: char| c.is_ascii_digit())
                    && Kind::of(last_word.trim_start_matches('+'), usual).is_amount()
            };
            // `Eggs £2 for six, £3.50 a dozen`
            let cuts_clause =
                |pair: &[&str]| pair[1].starts_with(' ') && Kind::of(pair[0].trim(), usual) == Kind::Phrase;
            let is_cut = cells.windows(2).any(|pair| cuts_number(pair) || cuts_clause(pair));
            cut_numbers += usize::from(is_priced && separator == b',' && is_cut);
            score.priced += usize::from(is_priced);
            let known =
                || filled().filter(|cell| cell.len() < 40 && Heading::read(cell).meaning != Meaning::Unknown).count();
            let is_whole = || !cells.iter().any(|cell| cell.contains([';', '\t']));
            score.headers += usize::from(score.headers == 0 && score.priced == 0 && known() > 1 && is_whole());
        }
        if cut_numbers * 4 >= score.priced * 3 && score.headers == 0 {
            score.priced = 0;
        }
        score
    }
}

/// The lines of a text, without the quotes and empty cells with which a spreadsheet saves a single column.
pub fn unquoted_lines(text: &str) -> Vec<Cow<'_, str>> {
    let lines = if text.contains('\n') { text.split('\n') } else { text.split('\r') };
    let unquoted = |line| {
        let line = str::trim_end_matches(line, ['\r', ',', ';']);
        let inner = line.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        inner.map_or(line.into(), |inner| inner.replace("\"\"", "\"").into())
    };
    lines.take(4 * crate::MAX_ROWS).map(unquoted).collect()
}

fn split(text: &str, separator: u8, quoting: bool) -> Result<Sheet, Refusal> {
    let input = text.as_bytes().chain(&b"\n"[..]).chain(END.as_bytes()).take(MAX_ROW_BYTES);
    let mut builder = csv::ReaderBuilder::new();
    let mut reader = builder.has_headers(false).flexible(true).delimiter(separator).quoting(quoting).from_reader(input);
    let (mut sheet, mut usage, mut record) = (Sheet::default(), Usage::default(), csv::StringRecord::new());
    sheet.separator = Some(separator);
    let (mut row, mut offset, mut width) = (0, 0, 0);
    while reader.read_record(&mut record).map_err(|error| Refusal::damaged("CSV", error))? {
        row += 1 + empty_lines_at(text, offset);
        if reader.get_ref().limit() == 0 {
            return Err(Refusal::new(format!("Row {row} is longer than 2 MB. Is a quotation mark (\") left open?")));
        }
        reader.get_mut().set_limit(MAX_ROW_BYTES);
        offset = reader.position().byte() as usize;
        if offset > text.len() + 1 && record.iter().eq([END]) {
            return Ok(sheet);
        }
        // A comma and a space in a row that is too wide are part of a name: `Website, five pages,250`.
        let is_text = |field: &&str| field.starts_with(' ') && field.contains(char::is_alphabetic);
        if separator == b','
            && record.len() > width
            && record.len() == width + record.iter().skip(1).filter(is_text).count()
        {
            record = record
                .iter()
                .collect::<Vec<_>>()
                .chunk_by(|_, next| is_text(next))
                .map(|parts| parts.join(","))
                .collect();
        } else if record.iter().filter(|field| !field.is_empty()).count() > 1 {
            width = if width == 0 { record.len() } else { width };
        }
        for (column, field) in record.iter().enumerate().take(MAX_COLUMNS + 1) {
            sheet.push(&mut usage, row, column, field, false)?;
        }
        sheet.set_width(row, record.len());
    }
    if reader.get_ref().limit() == 0 {
        return Err(Refusal::too_many_rows());
    }
    Err(Refusal::new(format!("Row {row} opens a quotation mark (\") that is never closed. Close or remove it.")))
}

/// The reader skips empty lines, but a spreadsheet gives them numbers.
fn empty_lines_at(text: &str, offset: usize) -> u32 {
    let rest = text.get(offset..).unwrap_or_default();
    let breaks = &rest[..rest.len() - rest.trim_start_matches(['\r', '\n']).len()];
    let unfinished = breaks.starts_with('\n') && text[..offset].ends_with('\r');
    (breaks.len() - breaks.matches("\r\n").count() - usize::from(unfinished)) as u32
}
