//! The text layer of a PDF, as lines in reading order.

mod columns;
mod glyphs;
mod words;

use std::{
    collections::HashMap,
    io::{self, Read},
};

use flate2::read::ZlibDecoder;
use hayro_interpret::{
    InterpreterCache,
    hayro_syntax::{Filter, LoadPdfError, Pdf, object::Object},
};
use prices::{money::Currency, price::amounts_in};

use crate::{
    MAX_PAGES, MAX_UNPACKED_BYTES, Refusal,
    document::{Line, Showing},
};

pub struct Text {
    pub lines: Vec<Line>,
    /// The pages that are pictures, counted from 1.
    pub pages_without_text: Vec<usize>,
}

pub fn read(file: &[u8], usual: Currency) -> Result<Text, Refusal> {
    let starts = regex::bytes::Regex::new(r"(?-u)stream\r?\n").expect("the pattern is valid");
    check_unpacked_size(starts.find_iter(file).map(|start| file[start.end()..].into()))?;
    let pdf = Pdf::new(file.to_vec()).map_err(|error| match error {
        LoadPdfError::Decryption(_) => Refusal::new("The PDF needs a password. Save a copy without one."),
        LoadPdfError::Invalid => Refusal::damaged("a PDF", "it is damaged"),
    })?;
    let count = pdf.pages().len();
    if count > MAX_PAGES {
        return Err(Refusal::new(format!("The PDF has {count} pages, and the limit is {MAX_PAGES}.")));
    }
    check_streams(&pdf)?;
    let (cache, mut budget) = (InterpreterCache::new(), glyphs::Budget::default());
    let (mut pages, mut pages_without_text) = (Vec::new(), Vec::new());
    for (number, page) in (1..).zip(pdf.pages().iter()) {
        let drawn = glyphs::of_page(page, &cache, &mut budget)?;
        if drawn.is_picture {
            pages_without_text.push(number);
        } else {
            pages.push(columns::lines(words::runs(drawn.glyphs), usual));
        }
    }
    if pages.iter().all(Vec::is_empty) {
        return Err(Refusal::only_pictures("a scan, or a PDF whose letters are pictures"));
    }
    mark_margins(&mut pages, usual);
    Ok(Text { lines: pages.concat(), pages_without_text })
}

/// The PDF library unpacks a stream whole, however large it turns out.
fn check_unpacked_size<'a>(streams: impl Iterator<Item = std::borrow::Cow<'a, [u8]>>) -> Result<(), Refusal> {
    let mut remaining = MAX_UNPACKED_BYTES;
    for stream in streams {
        let mut decoder = ZlibDecoder::new(&*stream).take(remaining + 1);
        // What is not packed this way is no larger than the file.
        _ = io::copy(&mut decoder, &mut io::sink());
        let spent = decoder.get_ref().total_out().max(decoder.get_ref().total_in()).max(1_000);
        remaining = remaining
            .checked_sub(spent)
            .ok_or_else(|| Refusal::new("The file unpacks to more than 200 MB, which is the limit."))?;
    }
    Ok(())
}

/// Streams that are encrypted or packed twice do not show their size in the file's bytes.
fn check_streams(pdf: &Pdf) -> Result<(), Refusal> {
    let streams = || {
        pdf.objects()
            .into_iter()
            .filter_map(|object| if let Object::Stream(stream) = object { Some(stream) } else { None })
    };
    let expands =
        |filter: &&Filter| matches!(filter, Filter::FlateDecode | Filter::LzwDecode | Filter::RunLengthDecode);
    if streams().any(|stream| stream.filters().iter().filter(expands).count() > 1) {
        return Err(Refusal::damaged("a PDF", "its content is packed twice"));
    }
    check_unpacked_size(
        streams().map(|stream| stream.raw_data()).filter(|data| matches!(data, std::borrow::Cow::Owned(_))),
    )
}

/// Page numbers, and the lines that come back at the top or foot of most pages.
fn mark_margins(pages: &mut [Vec<Line>], usual: Currency) {
    let edges =
        |page: &[Line]| (0..page.len()).filter(|index| *index < 2 || index + 2 >= page.len()).collect::<Vec<_>>();
    let key = |line: &Line| line.text().replace(|c: char| c.is_ascii_digit(), "");
    let mut counts = HashMap::<String, usize>::new();
    for page in pages.iter() {
        edges(page).into_iter().for_each(|index| *counts.entry(key(&page[index])).or_default() += 1);
    }
    let least = (pages.len() / 2).max(2);
    for page in pages {
        for index in edges(page) {
            let (line, text) = (&page[index], page[index].text());
            let is_number = text.len() < 4 && text.parse::<u8>().is_ok() && line.bond < -2.5;
            // The header of a table comes back too, and is needed.
            let is_header =
                line.pieces.len() > 1 && !text.contains(['@', '.']) && !text.to_lowercase().contains("page");
            let repeats = counts[&key(line)] >= least && text.contains(char::is_alphabetic) && !is_header;
            if is_number || (repeats && amounts_in(&text, usual).is_empty()) {
                page[index].showing = Showing::Margin;
            }
        }
    }
}
