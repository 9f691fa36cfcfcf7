//! From bytes to sheets of cells, whatever the container.

mod archive;
mod delimited;
mod json_ld;
mod json_node;
mod json_offer;
mod merchant_xml;
mod number_format;
mod ods;
mod workbook;
mod xls;
mod xlsx;
mod xml;

use std::{borrow::Cow, panic};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use super::{MAX_FILE_BYTES, Options, Refusal, sheet::Sheet};
use prices::money::Currency;

pub fn open(file: &[u8], options: &Options) -> Result<Vec<Sheet>, Refusal> {
    if file.len() > MAX_FILE_BYTES {
        return Err(Refusal::Unreadable("The file is larger than 20 MB, which is the limit.".into()));
    }
    let (is_zip, is_xls) = (file.starts_with(b"PK\x03\x04"), file.starts_with(b"\xd0\xcf\x11\xe0"));
    if is_zip || is_xls {
        // The workbook library indexes by numbers that the file supplies.
        let read = || if is_zip { archive::read(file, &options.choices) } else { xls::read(file, &options.choices) };
        return panic::catch_unwind(read).unwrap_or_else(|_| Err(Refusal::damaged("a workbook", "it is damaged")));
    }
    let text = decode(file, options.currency);
    let start = text.trim_start();
    if start.starts_with("%PDF") || start.chars().take(40).any(|c| c < '\t') {
        return Err(unsupported());
    }
    let sheet = match start.as_bytes() {
        [b'<', ..] => match json_ld::scripts(start) {
            scripts if scripts.is_empty() => merchant_xml::read(start)?,
            scripts => json_ld::read(&scripts, options.now)?,
        },
        [b'{' | b'[', ..] if start[1..].trim_start().starts_with(['{', '[', '"', '}', ']']) => {
            json_ld::read(&[start], options.now)?
        }
        _ => delimited::read(&text)?,
    };
    Ok(vec![sheet])
}

fn unsupported() -> Refusal {
    Refusal::Unreadable(
        "This kind of file cannot be read. Use CSV (UTF-8), XLSX, XLS, ODS, a Google Merchant feed or JSON-LD, \
         or paste the cells from a spreadsheet."
            .into(),
    )
}

fn decode(file: &[u8], currency: Currency) -> Cow<'_, str> {
    // The detector is slow, and learns nothing from ASCII. A currency's code starts with its country's.
    let sample = &file[encoding_rs::Encoding::ascii_valid_up_to(file).saturating_sub(100)..];
    let country = if currency == Currency::EUR { "de".into() } else { currency.code()[..2].to_lowercase() };
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&sample[..sample.len().min(1 << 18)], sample.len() <= 1 << 18);
    detector.guess(Some(country.as_bytes()), Utf8Detection::Allow).decode(file).0
}
