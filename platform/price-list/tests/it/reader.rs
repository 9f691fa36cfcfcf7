//! Reads a file as a supplier would have it read, and puts the outcome in few words.

use std::io::{Cursor, Write};

use chrono::{DateTime, Utc};
use prices::listing::Listing;
use tradedoor_price_list::{Choices, Options, Question, Reading, Refusal};
use zip::{ZipWriter, write::SimpleFileOptions};

pub fn now() -> DateTime<Utc> {
    "2026-06-01T12:00:00Z".parse().unwrap()
}

pub fn options(currency: &str) -> Options {
    Options { currency: currency.parse().unwrap(), also_accepted: Vec::new(), now: now(), choices: Choices::default() }
}

pub fn read_with(currency: &str, file: impl AsRef<[u8]>, choices: &[(&str, &str)]) -> Result<Reading, Refusal> {
    let mut options = options(currency);
    choices.iter().for_each(|(key, value)| options.choices.set(key, value).unwrap());
    tradedoor_price_list::read(file.as_ref(), &options)
}

#[track_caller]
pub fn read(currency: &str, file: impl AsRef<[u8]>) -> Reading {
    read_with(currency, file, &[]).unwrap()
}

#[track_caller]
pub fn question(currency: &str, file: impl AsRef<[u8]>) -> Question {
    match read_with(currency, file, &[]) {
        Err(Refusal::Question(question)) => *question,
        other => panic!("expected a question, got {other:?}"),
    }
}

#[track_caller]
pub fn refusal(file: impl AsRef<[u8]>) -> String {
    match read_with("GBP", file, &[]) {
        Err(Refusal::Unreadable(message)) => message,
        other => panic!("expected a refusal, got {:?}", other.map(|reading| reading.listings.len())),
    }
}

/// `Category / Name: [Variant] price | price` for each listing.
pub fn lines(reading: &Reading) -> Vec<String> {
    let line = |listing: &Listing| {
        let prices = listing.prices.iter().map(|price| match &price.variant {
            Some(variant) => format!("[{variant}] {price}"),
            None => price.to_string(),
        });
        let category = listing.category.as_ref().map(|category| format!("{category} / ")).unwrap_or_default();
        format!("{category}{}: {}", listing.name, prices.collect::<Vec<_>>().join(" | "))
    };
    reading.listings.iter().map(line).collect()
}

pub fn skipped(reading: &Reading) -> Vec<(u32, &str)> {
    reading.skipped.iter().map(|skipped| (skipped.row, skipped.name.as_str())).collect()
}

pub fn zipped(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        archive.start_file(*name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
