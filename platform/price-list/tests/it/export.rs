use prices::listing::Listing;
use proptest::{collection::vec, option, prelude::*, sample::select};
use tradedoor_price_list::{Options, export};

use crate::{
    reader::{lines, options, read},
    strategies,
};

fn text() -> impl Strategy<Value = String> {
    const AWKWARD: &[&str] = &[
        "Total",
        "Price",
        "Summe",
        "<p>a &amp; b</p>",
        "'quoted",
        "''",
        "=1+1",
        "+44 113",
        "-",
        "@home",
        "\tx",
        "\rx",
        " =x",
        "a;b;c;d",
        "a\tb\tc",
        "\"",
        "x\r\ny\n",
        " ",
        "DRINKS:",
        "007",
        "u\u{308}",
        "Default Title",
        "a\\nb",
        "\u{feff}",
        "\0",
        "\u{4}",
    ];
    // A catalogue holds no empty text.
    prop_oneof![select(AWKWARD).prop_map(String::from), "[a-b'=\",;\n €]{1,6}", "\\PC{1,32}"]
}

fn listing() -> impl Strategy<Value = Listing> {
    let optional = || option::of(text());
    (text(), optional(), optional(), optional(), vec((optional(), strategies::any_price()), 1..4)).prop_map(
        |(name, description, category, code, all)| {
            let mut listing = Listing { name, description, category, code, prices: Vec::new() };
            for (variant, mut price) in all {
                price.variant = variant;
                if !listing.prices.iter().any(|other| (&other.variant, &other.unit) == (&price.variant, &price.unit)) {
                    listing.prices.push(price);
                }
            }
            listing
        },
    )
}

proptest! {
    #![proptest_config(strategies::seeded(300))]

    #[test]
    fn an_export_imports_back_unchanged(mut listings in vec(listing(), 1..5)) {
        listings.push(listings[0].clone());
        let also_accepted = listings.iter().flat_map(|listing| &listing.prices).map(|price| price.currency).collect();
        let reading = tradedoor_price_list::read(&export(listings.iter()), &Options { also_accepted, ..options("GBP") });
        prop_assert_eq!(reading.map(|reading| reading.listings), Ok(listings));
    }

    #[test]
    fn no_cell_of_an_export_is_a_formula(listings in vec(listing(), 1..3)) {
        for record in csv::Reader::from_reader(&export(listings.iter())[..]).into_records() {
            prop_assert!(!record.unwrap().iter().any(|cell| cell.starts_with(['=', '+', '-', '@', '\t', '\r'])));
        }
    }
}

#[test]
fn an_export_can_be_edited_and_added_to() {
    let file = export(read("GBP", "Item,Price\nLabour,£45/hr\n").listings.iter());
    let edited =
        String::from_utf8(file).unwrap().replace("£45.00", "50") + "Mug,,,Small,4,,Pieces,,\nMug,,,Large,5,,,,\n";
    assert_eq!(
        lines(&read("GBP", edited)),
        ["Labour: £50.00 per hour", "Mug: [Small] £4.00 per piece | [Large] £5.00"]
    );
}
