//! The catalogue as CSV that a spreadsheet opens safely and that imports back unchanged.

use super::row_prices::unit_in;
use prices::{listing::Listing, price::Price};

/// The last column holds a listing's rows together, even where two listings have one name.
pub(super) const HEADER: [&str; 9] =
    ["name", "description", "category", "variant", "price", "currency", "unit", "code", "listing_number"];

pub fn export<'a>(listings: impl Iterator<Item = &'a Listing>) -> Vec<u8> {
    // Without the byte-order mark, Excel reads the file in the system's legacy encoding.
    let mut writer = csv::Writer::from_writer("\u{feff}".as_bytes().to_vec());
    writer.write_record(HEADER).expect("memory takes every write");
    for (number, listing) in (1_u64..).zip(listings) {
        for (index, price) in listing.prices.iter().enumerate() {
            // A unit that its column would respell stays in the price's text.
            let unit =
                price.unit.as_deref().filter(|unit| !needs_guard(unit) && unit_in(unit).as_deref() == Some(unit));
            let text = Price { unit: price.unit.clone().filter(|_| unit.is_none()), ..price.clone() }.to_string();
            let cells = [
                Some(listing.name.as_str()),
                listing.description.as_deref().filter(|_| index == 0),
                listing.category.as_deref(),
                price.variant.as_deref(),
                Some(&text),
                Some(price.currency.code()),
                unit,
                listing.code.as_deref(),
                Some(&number.to_string()),
            ];
            writer.write_record(cells.map(guard)).expect("memory takes every write");
        }
    }
    writer.into_inner().expect("memory takes every write")
}

/// A file of rows that somebody typed. Each has the number of its service, and a name, description, category, variant
/// and price.
pub fn typed_rows<'a>(rows: impl Iterator<Item = (usize, [&'a str; 5])>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(HEADER[..5].iter().chain(HEADER.last())).expect("memory takes every write");
    for (number, [name, description, category, variant, price]) in rows {
        let texts =
            [name, description, category, variant].map(|text| guard(Some(text.trim()).filter(|text| !text.is_empty())));
        writer
            .write_record(texts.into_iter().chain([price.into(), (number + 1).to_string()]))
            .expect("memory takes every write");
    }
    String::from_utf8_lossy(&writer.into_inner().expect("memory takes every write")).into()
}

fn needs_guard(text: &str) -> bool {
    text.trim().is_empty()
        || text.starts_with(['\t', '\r', '\''])
        || text.trim_start().starts_with(['=', '+', '-', '@'])
}

/// An apostrophe in front keeps a cell from being run as a formula.
pub fn guard(text: Option<&str>) -> String {
    match text {
        Some(text) if needs_guard(text) => format!("'{text}"),
        _ => text.unwrap_or_default().into(),
    }
}

pub(super) fn unguard(cell: &str) -> Option<&str> {
    (!cell.trim().is_empty()).then(|| cell.strip_prefix('\'').filter(|text| needs_guard(text)).unwrap_or(cell))
}
