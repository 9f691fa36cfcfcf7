//! The files in `fixtures/layouts`, whose README describes `expected.json`.

use std::{fs, path::Path};

use prices::{
    listing::Listing,
    money::Decimal,
    price::{Charge, Kind, Price, Tax},
};
use serde::Deserialize;

use crate::reader::{lines, now, suggested};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/layouts");

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Expected {
    file: String,
    currency: String,
    checks: Vec<Check>,
    absent_amounts: Vec<Decimal>,
    absent_names: Vec<String>,
    absent_text: Vec<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Check {
    name: String,
    variant: Option<String>,
    amount: Option<Decimal>,
    kind: Option<Kind>,
    unit: Option<String>,
    category: Option<String>,
    tax: Option<Tax>,
}

fn amounts(price: &Price) -> Vec<Decimal> {
    let own = match price.charge {
        Charge::Exact(amount) | Charge::From(amount) => vec![amount],
        Charge::Range(low, high) => vec![low, high],
        Charge::Free => vec![Decimal::ZERO],
        Charge::Quote => Vec::new(),
    };
    let sale = price.sale.iter().map(|sale| sale.amount);
    own.into_iter().chain(price.breaks.iter().map(|step| step.amount)).chain(sale).collect()
}

impl Check {
    fn matches(&self, listing: &Listing, price: &Price) -> bool {
        let labels =
            format!("{} {:?} {:?} {:?}", listing.name, listing.category, price.variant, price.unit).to_lowercase();
        let wanted = format!("{} {}", self.name, self.variant.as_deref().unwrap_or_default()).to_lowercase();
        wanted.split(|c: char| !c.is_alphanumeric()).all(|word| labels.contains(word))
            && self.amount.is_none_or(|amount| amounts(price).contains(&amount))
            && self.kind.is_none_or(|kind| kind == price.kind_at(now()))
            && (self.unit.is_none() || self.unit == price.unit)
            && (self.category.is_none() || self.category == listing.category)
            && (self.tax.is_none() || self.tax == price.tax)
    }
}

fn all_expected() -> Vec<(Vec<u8>, Expected)> {
    let all: Vec<Expected> =
        serde_json::from_slice(&fs::read(Path::new(FOLDER).join("expected.json")).unwrap()).unwrap();
    assert_eq!(all.len(), 28);
    all.into_iter().map(|expected| (fs::read(Path::new(FOLDER).join(&expected.file)).unwrap(), expected)).collect()
}

#[test]
fn each_layout_gives_its_expected_prices() {
    for (file, expected) in all_expected() {
        let (name, reading) = (&expected.file, suggested(&expected.currency, file));
        let prices =
            || reading.listings.iter().flat_map(|listing| listing.prices.iter().map(move |price| (listing, price)));
        for check in &expected.checks {
            assert!(
                prices().any(|(listing, price)| check.matches(listing, price)),
                "{name}: {check:?} in {:#?}",
                lines(&reading)
            );
        }
        for (listing, price) in prices() {
            assert!(!amounts(price).iter().any(|amount| expected.absent_amounts.contains(amount)), "{name}: {price}");
            assert!(!expected.absent_names.contains(&listing.name), "{name}: {}", listing.name);
        }
        let published = serde_json::to_string(&reading.listings).unwrap();
        assert!(!expected.absent_text.iter().any(|text| published.contains(text)), "{name}");
        assert_eq!(reading.amounts.total, reading.amounts.published + reading.amounts.left_out, "{name}");
    }
}

/// The same cells, as other programs and people save them.
fn saved_again(file: &[u8]) -> Vec<Vec<u8>> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(file);
    let rows: Vec<csv::StringRecord> = reader.records().map(Result::unwrap).collect();
    let write = |separator: u8, quoting: csv::QuoteStyle, padding: usize| {
        let mut writer = csv::WriterBuilder::new();
        let mut writer = writer
            .delimiter(separator)
            .quote_style(quoting)
            .flexible(true)
            .terminator(csv::Terminator::CRLF)
            .from_writer(Vec::new());
        rows.iter().for_each(|row| writer.write_record(row.iter().chain(vec![""; padding])).unwrap());
        String::from_utf8(writer.into_inner().unwrap()).unwrap()
    };
    let (plain, tabs) = (write(b',', csv::QuoteStyle::Necessary, 0), write(b'\t', csv::QuoteStyle::Necessary, 0));
    vec![
        write(b';', csv::QuoteStyle::Necessary, 0).into(),
        write(b',', csv::QuoteStyle::Always, 3).into(),
        format!("\u{feff}{plain}\r\n,,\r\n").into(),
        format!("Our prices\r\n\r\n{plain}").into(),
        format!("\u{feff}{tabs}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        format!("sep=,\r\n{plain}").into(),
        format!("```csv\n{plain}```").into(),
        tabs.into(),
    ]
}

#[test]
fn saving_a_layout_again_changes_no_price() {
    for (file, expected) in all_expected().into_iter().filter(|(_, expected)| expected.file.ends_with(".csv")) {
        let wanted = lines(&suggested(&expected.currency, &file));
        for (way, again) in saved_again(&file).iter().enumerate() {
            assert_eq!(lines(&suggested(&expected.currency, again)), wanted, "{}, saved in way {way}", expected.file);
        }
    }
}
