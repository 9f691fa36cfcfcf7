//! Folders of price lists with an `expected.json`, as `fixtures/README.md` describes it.

use std::{fs, path::Path};

use prices::{
    money::Decimal,
    price::{Charge, Kind, Price},
};
use serde::Deserialize;

use crate::reader::{lines, now, question, read, read_with};

#[derive(Deserialize)]
struct Expected {
    file: String,
    currency: String,
    items: Option<usize>,
    refused_naming: Option<String>,
    #[serde(default)]
    items_also_ok: Vec<usize>,
    #[serde(default)]
    prices: Vec<ExpectedPrice>,
    #[serde(default)]
    absent: Vec<String>,
    #[serde(default)]
    absent_names: Vec<String>,
}

#[derive(Debug, Deserialize)]
struct ExpectedPrice {
    name: String,
    kind: Option<Kind>,
    variant: Option<String>,
    amount: Option<Decimal>,
    max_amount: Option<Decimal>,
    unit: Option<String>,
}

impl ExpectedPrice {
    fn matches(&self, price: &Price, is_complete: bool) -> bool {
        let amounts = match price.charge_at(now()) {
            Charge::Exact(amount) | Charge::From(amount) => (Some(amount), None),
            Charge::Range(low, high) => (Some(low), Some(high)),
            Charge::Quote | Charge::Free => (None, None),
        };
        amounts == (self.amount, self.max_amount)
            && self.variant == price.variant
            && self.kind.is_none_or(|kind| kind == price.kind_at(now()))
            && (self.unit == price.unit || !is_complete)
    }
}

fn check_folder(folder: &Path, lists_every_price: bool) {
    let all: Vec<Expected> = serde_json::from_slice(&fs::read(folder.join("expected.json")).unwrap()).unwrap();
    assert!(!all.is_empty());
    for expected in all {
        let (name, file) = (&expected.file, fs::read(folder.join(&expected.file)).unwrap());
        if let Some(cause) = &expected.refused_naming {
            assert!(question(&expected.currency, file).message.contains(cause), "{name}");
            continue;
        }
        let listings = read(&expected.currency, file).listings;
        assert!(expected.items == Some(listings.len()) || expected.items_also_ok.contains(&listings.len()), "{name}");
        let prices: Vec<_> =
            listings.iter().flat_map(|listing| listing.prices.iter().map(|price| (&listing.name, price))).collect();
        for wanted in &expected.prices {
            assert!(
                prices.iter().any(|(name, price)| **name == wanted.name && wanted.matches(price, lists_every_price)),
                "{wanted:?}"
            );
        }
        assert!(!lists_every_price || prices.len() == expected.prices.len(), "{name}");
        assert!(
            prices.iter().all(
                |(name, price)| price.currency.code() == expected.currency && !expected.absent_names.contains(name)
            ),
            "{name}"
        );
        let published = serde_json::to_string(&listings).unwrap();
        assert!(!expected.absent.iter().any(|text| published.contains(text)), "{name}");
    }
}

#[test]
fn our_samples() {
    check_folder(Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures")), true);
}

#[test]
#[ignore = "needs the folder of other people's files in TRADEDOOR_PUBLIC_DATA"]
fn public_samples() {
    let folder = std::env::var_os("TRADEDOOR_PUBLIC_DATA")
        .expect("TRADEDOOR_PUBLIC_DATA names the folder that holds catalogues/");
    check_folder(&Path::new(&folder).join("catalogues"), false);
}

#[test]
fn the_ways_that_a_file_is_saved_make_no_difference() {
    let text = "Preisliste\n\nArtikel;Preis\nMöhren, süß;2,40 €\nKäse;1.250,00\n";
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{}", text.replace(';', "\t")).encode_utf16().flat_map(order).collect()
    };
    let files: [Vec<u8>; 8] = [
        format!("\u{feff}{text}").into(),
        format!("sep=;\r\n{text}").into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.replace(';', "|").into(),
        encoding_rs::WINDOWS_1252.encode(text).0.into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    for file in files {
        let reading = read_with("EUR", &file, &[]).unwrap_or_else(|_| panic!("{}", file.escape_ascii()));
        assert_eq!(reading.questions, []);
        assert_eq!(lines(&reading), ["Möhren, süß: €2.40", "Käse: €1,250.00"]);
    }
    let russian = encoding_rs::WINDOWS_1251.encode("Услуга;Цена\nСтрижка мужская;500\nОкрашивание волос;1500\n").0;
    assert_eq!(lines(&read("RUB", russian))[0], "Стрижка мужская: RUB 500.00");
    let polish = encoding_rs::WINDOWS_1250.encode("Usługa;Cena\nStrzyżenie męskie;50 zł\nŚwieże pączki;9 zł\n").0;
    assert_eq!(lines(&read("PLN", polish))[0], "Strzyżenie męskie: PLN 50.00");
    let pounds = encoding_rs::WINDOWS_1252.encode("Item,Price\nCut,£5\n").0;
    assert_eq!(lines(&read("GBP", pounds)), ["Cut: £5.00"]);
}
