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
    let (currency, choices) = (currency.parse().unwrap(), Choices::default());
    Options { currency, also_accepted: Vec::new(), now: now(), choices, memory: None }
}

/// With any open questions answered as suggested.
pub fn read_with(currency: &str, file: impl AsRef<[u8]>, choices: &[(&str, &str)]) -> Result<Reading, Refusal> {
    let mut options = options(currency);
    choices.iter().for_each(|(key, value)| options.choices.set(key, value).unwrap());
    tradedoor_price_list::read(file.as_ref(), &options)
}

#[track_caller]
pub fn suggested(currency: &str, file: impl AsRef<[u8]>) -> Reading {
    read_with(currency, file, &[]).unwrap_or_else(|refusal| panic!("{refusal}"))
}

/// For a file that needs no question.
#[track_caller]
pub fn read(currency: &str, file: impl AsRef<[u8]>) -> Reading {
    let reading = suggested(currency, file);
    assert_eq!(reading.questions, []);
    reading
}

/// The first question that a file raises.
#[track_caller]
pub fn question(currency: &str, file: impl AsRef<[u8]>) -> Question {
    let reading = suggested(currency, file);
    reading.questions.first().cloned().unwrap_or_else(|| panic!("expected a question, got {:?}", lines(&reading)))
}

#[track_caller]
pub fn refusal(file: impl AsRef<[u8]>) -> String {
    match read_with("GBP", file, &[]) {
        Err(refusal) => refusal.message,
        Ok(reading) => panic!("expected a refusal, got {:?}", lines(&reading).first()),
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
