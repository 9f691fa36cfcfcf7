//! From bytes to sheets of cells, whatever the container.

mod archive;
mod delimited;
mod html;
mod html_table;
mod json_ld;
mod json_node;
mod json_offer;
mod merchant_xml;
mod number_format;
mod ods;
mod pdf;
mod text;
mod word;
mod workbook;
mod xls;
mod xlsx;
mod xml;

use std::{borrow::Cow, panic};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use prices::money::Currency;

use self::{archive::Content, workbook::Workbook};
use crate::{
    Choices, MAX_FILE_BYTES, Options, Refusal,
    accounting::Reason,
    cell_kind::Kind,
    document::{self, Line},
    sheet::{Origin, Sheet},
};

#[derive(Default)]
pub struct Opened {
    pub sheets: Vec<Sheet>,
    /// What a document is called in the report. A table is called after the program that made it.
    pub format: Option<&'static str>,
    /// The sheets and pages that were not read, and why.
    pub unread: Vec<(String, Reason)>,
}

pub fn open(file: &[u8], options: &Options) -> Result<Opened, Refusal> {
    if file.len() > MAX_FILE_BYTES {
        return Err(Refusal::new("The file is larger than 20 MB, which is the limit."));
    }
    // The libraries index by numbers that the file supplies.
    let opened = panic::catch_unwind(|| by_content(file, options));
    let mut opened = opened.unwrap_or_else(|_| Err(Refusal::damaged("a workbook or a document", "it is damaged")))?;
    for sheet in &mut opened.sheets {
        sheet.currency = Some(options.currency);
        sheet.spread_merged_cells();
    }
    Ok(opened)
}

fn by_content(file: &[u8], options: &Options) -> Result<Opened, Refusal> {
    let usual = options.currency;
    if file.starts_with(b"PK\x03\x04") {
        match archive::open(file)? {
            Content::Document(format, page) => of_document(format, html::lines(&page, usual)?, usual),
            Content::Workbook(read) => of_workbook(|choices| read(file, choices), options),
        }
    } else if file.starts_with(b"\xd0\xcf\x11\xe0") {
        of_workbook(|choices| xls::read(file, choices), options)
    } else if file[..file.len().min(1_024)].windows(5).any(|start| start == b"%PDF-") {
        let pdf::Text { lines, pages_without_text } = pdf::read(file, usual)?;
        let picture =
            |page| (format!("Page {page}"), Reason::doubtful("It is a picture, so any prices on it cannot be read."));
        Ok(Opened {
            unread: pages_without_text.into_iter().map(picture).collect(),
            ..of_document("PDF", lines, usual)?
        })
    } else if infer::is_image(file) {
        Err(Refusal::only_pictures("a photo or a scan"))
    } else {
        of_text(&text::with_pound_signs(&decode(file)), options)
    }
}

fn decode(file: &[u8]) -> Cow<'_, str> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(file, true);
    detector.guess(None, Utf8Detection::Allow).decode(file).0
}

fn unsupported() -> Refusal {
    Refusal::new(
        "This kind of file cannot be read. Use a spreadsheet (XLSX, XLS, ODS or CSV), a document (PDF, DOCX or ODT), \
         a web page, a shop's export or plain text, or paste the prices.",
    )
}

fn of_sheet(sheet: Sheet) -> Opened {
    Opened { sheets: vec![sheet], ..Opened::default() }
}

fn of_document(format: &'static str, lines: Vec<Line>, usual: Currency) -> Result<Opened, Refusal> {
    Ok(Opened { format: Some(format), ..of_sheet(document::sheet(lines, usual)?) })
}

/// Reads every sheet, so that those which were not chosen can be accounted for, unless that passes a limit.
fn of_workbook(read: impl Fn(&Choices) -> Result<Workbook, Refusal>, options: &Options) -> Result<Opened, Refusal> {
    let whole = read(&Choices::default());
    let Workbook { mut sheets, visible, hidden } =
        if whole.is_err() && !options.choices.sheets.is_empty() { read(&options.choices)? } else { whole? };
    workbook::check_choice(&visible, &options.choices)?;
    let place = |name: &String| format!("Sheet \"{name}\"");
    let unchosen = visible
        .iter()
        .filter(|name| !options.choices.wants_sheet(name) && !sheets.iter().any(|sheet| sheet.name == name.trim()));
    let unchosen = unchosen.map(|name| (place(name), Reason::explained("It was not chosen.")));
    let unread = hidden.iter().map(|name| (place(name), Reason::explained("It is hidden."))).chain(unchosen).collect();
    sheets.retain(|sheet| sheet.rows().next().is_some());
    for sheet in &mut sheets {
        sheet.currency = Some(options.currency);
        if let Some(lines) = typed_lines(sheet) {
            let name = std::mem::take(&mut sheet.name);
            *sheet = document::sheet(lines, options.currency)?;
            sheet.name = name;
        }
    }
    Ok(Opened { sheets, unread, format: None })
}

/// The lines of a sheet that was filled in like a notepad, with each name and its price in one cell.
fn typed_lines(sheet: &Sheet) -> Option<Vec<Line>> {
    if !sheet.hidden_columns.is_empty() || !sheet.rows().all(|row| row.lone().is_some() && !row.hidden) {
        return None;
    }
    let mut before = 0;
    let texts = sheet.rows().flat_map(|row| {
        let gap = (row.number > std::mem::replace(&mut before, row.number) + 1).then_some("");
        gap.into_iter().chain(row.label().lines())
    });
    Some(text::lines(texts))
        .filter(|_| sheet.rows().flat_map(|row| row.cells()).any(|cell| cell.text.contains(char::is_numeric)))
}

fn of_text(whole: &str, options: &Options) -> Result<Opened, Refusal> {
    let (text, usual) = (whole.trim_start(), options.currency);
    if text.chars().take(40).any(|c| c < '\t') || text.starts_with("{\\rtf") {
        return Err(unsupported());
    }
    match text.as_bytes() {
        [b'<', b'!' | b'?' | b'a'..=b'z' | b'A'..=b'Z', ..] if merchant_xml::is_feed(text) => {
            Ok(of_sheet(merchant_xml::read(text)?))
        }
        [b'<', b'!' | b'?' | b'a'..=b'z' | b'A'..=b'Z', ..] if !text::is_markdown(text) || text.contains("</html>") => {
            of_page(text, options)
        }
        [b'{' | b'[', ..] if text[1..].trim_start().starts_with(['{', '[', '"', '}', ']']) => {
            Ok(of_sheet(json_ld::read(&[text], options.now)?))
        }
        _ if text::has_markdown_table(text) => of_document("Markdown", text::markdown(text, usual)?, usual),
        // A saved page may start with the settings of the program that builds the site.
        _ if text.starts_with("---") && text.contains("</") => {
            of_document("Markdown", text::markdown(text, usual)?, usual)
        }
        _ => match delimited::separator(whole, usual) {
            Some(separator) if separator != b'|' || !text::is_markdown(text) => {
                Ok(of_sheet(delimited::read(whole, separator)?))
            }
            _ if text::is_markdown(text) => of_document("Markdown", text::markdown(text, usual)?, usual),
            _ => of_document("Text", text::lines(delimited::unquoted_lines(text).iter().map(|line| &**line)), usual),
        },
    }
}

/// A page's schema.org data is exact, but may cover only a part of what the page shows.
fn of_page(page: &str, options: &Options) -> Result<Opened, Refusal> {
    let mut shown = of_document("Web page", html::lines(page, options.currency)?, options.currency)?;
    shown.sheets[0].currency = Some(options.currency);
    let scripts = json_ld::scripts(page);
    let on_page = shown.sheets[0]
        .rows()
        .filter(|row| row.origin != Origin::Prose)
        .flat_map(|row| row.cells())
        .filter(|cell| cell.kind().is_amount())
        .count();
    match json_ld::read(&scripts, options.now) {
        Ok(data)
            if data.rows().filter(|row| row.cells().any(|cell| cell.kind() == Kind::Number)).count() * 10
                >= on_page * 9 =>
        {
            Ok(of_sheet(data))
        }
        Err(refusal) if on_page == 0 && !scripts.is_empty() && !refusal.message.contains("no items") => Err(refusal),
        _ if on_page == 0 && shown.sheets[0].rows().count() < 5 && page.contains("<script") => Err(Refusal::new(
            "The page has no items of its own: a script loads them later. Open it in a browser, and copy and paste the prices.",
        )),
        _ => Ok(shown),
    }
}
