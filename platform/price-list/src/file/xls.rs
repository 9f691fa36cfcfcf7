//! Excel 97–2003 workbooks.

use std::{
    collections::HashMap,
    io::{Cursor, Read},
    ops::Range,
};

use calamine::{Data, DataRef, Reader, Xls, XlsOptions};

use super::{
    number_format::NumberFormat,
    workbook::{self, Workbook},
};
use crate::{
    Choices, MAX_FILE_BYTES, Refusal,
    sheet::{Sheet, Usage},
};

/// The library fills in a sheet's whole rectangle.
const MAX_AREA: usize = 3_000_000;

pub fn read(file: &[u8], choices: &Choices) -> Result<Workbook, Refusal> {
    if cfb::CompoundFile::open(Cursor::new(file)).is_ok_and(|container| container.is_stream("/WordDocument")) {
        return Err(Refusal::new("This is a Word document of the old kind. Save it as DOCX or PDF."));
    }
    let damaged = |error| Refusal::damaged("an Excel workbook, perhaps with a password,", error);
    let mut options = XlsOptions::default();
    options.max_cells = MAX_AREA;
    let mut book = Xls::new_with_options(Cursor::new(file), options).map_err(damaged)?;
    let appearance = Appearance::read(file).ok_or_else(unknown_looks)?;
    let all_names = book.sheet_names();
    let (mut found, mut usage, plain) =
        (Workbook::listing(book.sheets_metadata()), Usage::default(), NumberFormat::default());
    for name in found.names_to_read(choices) {
        let range = book.worksheet_range(&name).map_err(damaged)?;
        let (top, left) = range.start().unwrap_or_default();
        let looks = all_names.iter().position(|other| *other == name).and_then(|index| appearance.sheets.get(index));
        let looks = looks.filter(|looks| looks.is_read).ok_or_else(unknown_looks)?;
        let mut sheet = Sheet::named(&name);
        for (row, column, value) in range.used_cells() {
            let (row, column) = (top + row as u32, left as usize + column);
            let format_id = looks.formats.get(&(row as u16, column as u16));
            let format = format_id.and_then(|id| appearance.formats.get(id)).unwrap_or(&plain);
            let (text, numeric) = workbook::cell_text(&borrowed(value), format);
            sheet.push(&mut usage, row + 1, column, &text, numeric)?;
        }
        looks.hidden_rows.iter().for_each(|row| sheet.hide_row(u32::from(*row) + 1));
        sheet.hidden_columns.clone_from(&looks.hidden_columns);
        looks.merges.iter().for_each(|(rows, columns)| sheet.merge(rows.clone(), columns.clone()));
        found.sheets.push(sheet);
    }
    Ok(found)
}

fn unknown_looks() -> Refusal {
    Refusal::new("We cannot tell which rows of this workbook are hidden, so none is published. Save it as XLSX.")
}

fn borrowed(value: &Data) -> DataRef<'_> {
    match value {
        Data::Int(number) => DataRef::Int(*number),
        Data::Float(number) => DataRef::Float(*number),
        Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => DataRef::SharedString(text),
        Data::Bool(flag) => DataRef::Bool(*flag),
        Data::DateTime(moment) => DataRef::DateTime(*moment),
        Data::Error(error) => DataRef::Error(error.clone()),
        Data::Empty => DataRef::Empty,
    }
}

/// What the library leaves out: number formats, which hold the currency, hidden rows and columns, and merges.
#[derive(Default)]
struct Appearance {
    formats: HashMap<u16, NumberFormat>,
    sheets: Vec<SheetAppearance>,
}

#[derive(Default)]
struct SheetAppearance {
    formats: HashMap<(u16, u16), u16>,
    hidden_rows: Vec<u16>,
    hidden_columns: Vec<Range<usize>>,
    merges: Vec<(Range<u32>, Range<usize>)>,
    /// Whether the end of its records was reached.
    is_read: bool,
}

// Record types of the BIFF8 stream, named as in [MS-XLS].
const FORMULA: u16 = 0x0006;
const EOF: u16 = 0x000a;
const COL_INFO: u16 = 0x007d;
const BOUND_SHEET: u16 = 0x0085;
const MUL_RK: u16 = 0x00bd;
const XF: u16 = 0x00e0;
const MERGE_CELLS: u16 = 0x00e5;
const NUMBER: u16 = 0x0203;
const ROW: u16 = 0x0208;
const RK: u16 = 0x027e;
const FORMAT: u16 = 0x041e;

fn word(bytes: &[u8], offset: usize) -> Option<u16> {
    bytes.get(offset..)?.first_chunk().map(|pair| u16::from_le_bytes(*pair))
}

impl Appearance {
    fn read(file: &[u8]) -> Option<Self> {
        let mut stream = Vec::new();
        let mut container = cfb::CompoundFile::open(Cursor::new(file)).ok()?;
        container.open_stream("/Workbook").ok()?.take(MAX_FILE_BYTES as u64).read_to_end(&mut stream).ok()?;
        let (mut found, mut styles, mut sheet_starts) = (Self::default(), Vec::new(), HashMap::new());
        let (mut offset, mut current) = (0, None);
        while let Some((kind, length)) = word(&stream, offset).zip(word(&stream, offset + 2)) {
            let Some(data) = stream.get(offset + 4..offset + 4 + usize::from(length)) else { break };
            current = sheet_starts.get(&offset).copied().or(current);
            match kind {
                FORMAT => drop(found.formats.insert(word(data, 0)?, NumberFormat::new(&format_code(data)?))),
                XF => styles.push(word(data, 2)?),
                BOUND_SHEET => {
                    sheet_starts.insert(u32::from_le_bytes(*data.first_chunk()?) as usize, found.sheets.len());
                    found.sheets.push(SheetAppearance::default());
                }
                _ => current.map_or(Some(()), |index: usize| found.sheets[index].note(kind, data, &styles))?,
            }
            offset += 4 + data.len();
        }
        Some(found)
    }
}

fn format_code(record: &[u8]) -> Option<String> {
    let (is_wide, text) = (record.get(4)? & 1 == 1, record.get(5..)?);
    Some(if is_wide {
        encoding_rs::UTF_16LE.decode_without_bom_handling(text).0.into()
    } else {
        text.iter().copied().map(char::from).collect()
    })
}

impl SheetAppearance {
    fn note(&mut self, kind: u16, data: &[u8], styles: &[u16]) -> Option<()> {
        self.is_read |= kind == EOF;
        if ![NUMBER, RK, FORMULA, MUL_RK, ROW, COL_INFO, MERGE_CELLS].contains(&kind)
            || (kind == MERGE_CELLS && data.len() < 4)
        {
            return Some(());
        }
        let (first, second) = (word(data, 0)?, word(data, 2)?);
        let format_at = |offset| styles.get(usize::from(word(data, offset)?)).copied();
        match kind {
            NUMBER | RK | FORMULA => drop(self.formats.insert((first, second), format_at(4)?)),
            MUL_RK => {
                for (index, column) in (second..=word(data, data.len() - 2)?).enumerate() {
                    self.formats.insert((first, column), format_at(4 + 6 * index)?);
                }
            }
            MERGE_CELLS => {
                for area in data[2..].chunks_exact(8) {
                    let [top, bottom, left, right] = [word(area, 0)?, word(area, 2)?, word(area, 4)?, word(area, 6)?];
                    self.merges.push((u32::from(top) + 1..u32::from(bottom) + 2, left.into()..usize::from(right) + 1));
                }
            }
            ROW if word(data, 12)? & 0x20 != 0 => self.hidden_rows.push(first),
            COL_INFO if word(data, 8)? & 1 != 0 => self.hidden_columns.push(first.into()..usize::from(second) + 1),
            _ => {}
        }
        Some(())
    }
}
