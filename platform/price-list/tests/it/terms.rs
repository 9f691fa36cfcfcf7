//! Prices as trades write them, and what an estimate makes of them.

use prices::{
    estimate::{Item, best_pack, estimate},
    money::Currency,
    price::Price,
};

use crate::reader::{now, read};

fn totals(price: &Price, quantity: &str) -> [Option<String>; 2] {
    let estimate = estimate(&[Item { price, quantity: quantity.parse().unwrap() }], now());
    [estimate.total_min, estimate.total_max].map(|total| Some(estimate.currency?.plain(total?)))
}

#[test]
fn terms_are_kept_as_written_and_give_no_false_total() {
    for (text, at_least) in [
        ("£95 + parts", Some("285.00")),
        ("£8 extra", Some("24.00")),
        ("£60 first hour, then £40/hr", Some("60.00")),
        ("£160 / £165", Some("480.00")),
        ("12.5%", None),
        ("half price", None),
        ("about £40", None),
        ("£10 or 3 for £25", None),
        ("up to £170", None),
        ("£10 off", None),
    ] {
        let price = Price::parse(text, Currency::GBP).unwrap();
        assert_eq!(price.terms.as_deref(), Some(text));
        assert_eq!(totals(&price, "3"), [at_least.map(String::from), None], "{text}");
    }
}

#[test]
fn words_that_the_grammar_cannot_hold_never_give_a_firm_total() {
    for text in [
        "£120 + parts",
        "£45 per hour weekends",
        "£45 for children",
        "10/15",
        "10%",
        "£40/hr, minimum 30 minutes",
        "£5 or €6",
    ] {
        if let Ok(price) = Price::parse(text, Currency::GBP) {
            assert_eq!((price.terms.as_deref(), &totals(&price, "2")[1]), (Some(text), &None), "{text}");
        }
    }
}

#[test]
fn a_closing_dash_is_no_term() {
    let price = Price::parse("Rs. 500/-", "INR".parse().unwrap()).unwrap();
    assert_eq!(totals(&price, "2"), [Some("1000.00".into()), Some("1000.00".into())]);
}

#[test]
fn an_estimate_of_a_pack_counts_pieces() {
    let reading = read("GBP", "Product,100,250,500\nBusiness cards,£15,£25,£39\nFlyers,£20,£30,£45\n");
    let packs = &reading.listings[0].prices;
    for (pieces, pack, total) in
        [("500", 500, "39.00"), ("300", 500, "39.00"), ("1", 100, "15.00"), ("1000", 500, "78.00")]
    {
        let best = best_pack(packs.iter(), pieces.parse().unwrap(), now()).unwrap();
        assert_eq!(best.pack_size.unwrap().get(), pack, "{pieces}");
        assert_eq!(totals(best, pieces)[0].as_deref(), Some(total), "{pieces}");
    }
    let working = &estimate(&[Item { price: &packs[2], quantity: 300.into() }], now()).lines[0].working;
    assert!(working.contains("300") && working.contains("500"), "{working}");
}

#[test]
fn an_estimate_of_boxes_counts_boxes() {
    let price = Price::parse("£12 per box of 50", Currency::GBP).unwrap();
    assert_eq!((price.pack_size, totals(&price, "2")[0].as_deref()), (None, Some("24.00")));
}
