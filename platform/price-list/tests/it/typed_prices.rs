use prices::{
    money::{Currency, parse_quantity},
    price::{Kind, Price},
};
use proptest::prelude::*;

use crate::{reader::now, strategies};

fn parse(currency: &str, text: &str) -> Result<Price, String> {
    Price::parse(text, currency.parse().unwrap())
}

#[track_caller]
fn assert_read(currency: &str, cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(parse(currency, text).map(|price| price.to_string()).as_deref(), Ok(*expected), "{text}");
    }
}

#[test]
fn english_prices() {
    assert_read(
        "GBP",
        &[
            ("", "Quotation required"),
            ("P.O.A.", "Quotation required"),
            ("price on application", "Quotation required"),
            ("Free.", "Free"),
            ("£0", "Free"),
            ("£45/hr", "£45.00 per hour"),
            ("45 an hour", "£45.00 per hour"),
            ("£45ph", "£45.00 per hour"),
            ("from £120", "From £120.00"),
            ("£120+", "From £120.00"),
            ("£80 - £120 per day", "£80.00 to £120.00 per day"),
            ("9.50-12.50", "£9.50 to £12.50"),
            ("50-80p", "£0.50 to £0.80"),
            ("£2-3k", "£2,000.00 to £3,000.00"),
            ("45p/mile", "£0.45 per mile"),
            ("0.045 per page", "£0.045 per page"),
            ("£3 per 500g", "£3.00 per 500 g"),
            ("£12 per box of 50", "£12.00 per box of 50"),
            ("£30 per sq. m+VAT", "£30.00 per m², excluding tax"),
            ("£5 per cup", "£5.00 per cup"),
        ],
    );
}

#[test]
fn prices_in_other_languages() {
    assert_read(
        "EUR",
        &[
            ("€ 12,-", "€12.00"),
            ("ab 1.250,00 €", "From €1,250.00"),
            ("45 € pro Std. inkl. 19% MwSt.", "€45.00 per hour, including tax"),
            ("1\u{202f}250,50 € HT", "€1,250.50, excluding tax"),
            ("12€50", "€12.50"),
            ("de 10 à 20 € l'heure", "€10.00 to €20.00 per hour"),
            ("30 € al día IVA no incluido", "€30.00 per day, excluding tax"),
            ("vanaf € 48 p.p.", "From €48.00 per person"),
            ("da 30 € a persona", "From €30.00 per person"),
            ("su richiesta", "Quotation required"),
            ("kostenlos", "Free"),
        ],
    );
}

#[test]
fn conditions() {
    assert_read(
        "GBP",
        &[
            ("£40/hr, minimum 2 hours", "£40.00 per hour, minimum 2 hours"),
            ("£40 per hour (2 hour minimum)", "£40.00 per hour, minimum 2 hours"),
            ("£40/hr min charge £90", "£40.00 per hour, minimum charge £90.00"),
            ("min charge £90", "Quotation required, minimum charge £90.00"),
            ("£5 each, 10+ £4.50, £4 for 50 or more", "£5.00 each, 10 or more: £4.50, 50 or more: £4.00"),
            ("5-9: £5, 10+: £4", "£5.00, minimum 5, 10 or more: £4.00"),
            ("was £60 now £45", "£60.00, sale £45.00"),
            (
                "£60, sale £45 from 1 Mar 2026 until 31/03/2026",
                "£60.00, sale £45.00 from 1 March 2026 until 31 March 2026",
            ),
        ],
    );
}

#[test]
fn three_digits_after_a_mark_follow_the_currency() {
    assert_read(
        "GBP",
        &[
            ("£1,800", "£1,800.00"),
            ("$1,800", "US$1,800.00"),
            ("£1.459", "£1.459"),
            ("KWD 1.500", "KWD 1.500"),
            ("JPY 1,500", "JPY 1,500"),
            ("CLP 1.500", "CLP 1,500"),
            ("€1,800", "€1,800.00"),
            ("1.800 €", "€1,800.00"),
            ("CHF 1'250.–", "CHF 1,250.00"),
        ],
    );
}

#[test]
fn a_shared_sign_means_the_suppliers_currency() {
    assert_read("CAD", &[("$45", "CAD 45.00"), ("US$45", "US$45.00"), ("$45 AUD", "AUD 45.00")]);
    assert_read("NOK", &[("450 kr", "NOK 450.00")]);
    assert!(parse("GBP", "450 kr").is_err());
}

#[test]
fn what_could_be_misread_is_refused_and_quoted() {
    let doubtful = [
        "1,800",
        "1,859 €/l",
        "£1.500",
        "KWD 1,500",
        "10 20",
        "30 min",
        "-5",
        "(5.00)",
        "£120 - £80",
        "£5 - €6",
        "1.2.3",
        "2026-01-02",
        "1-9: £5",
        "99999999999999999999999999999999",
        "2000000000000",
    ];
    for text in doubtful {
        let message = parse("EUR", text).expect_err(text);
        let quoted = message.split('"').nth(1).unwrap();
        assert!(text.contains(quoted), "{message}");
    }
    assert!(parse("GBP", "£9, sale £5 until 01/02/2026").unwrap_err().contains("01/02/2026"));
}

#[test]
fn pages_show_what_a_buyer_pays_by_the_clock() {
    let price = parse("GBP", "£60/day + VAT, min 2 days, 5+: £50, 10+: £40, sale £45 until 2026-06-01").unwrap();
    assert_eq!((price.headline(now()).as_str(), price.kind_at(now())), ("£45.00 per day", Kind::Rate));
    assert_eq!(
        price.conditions(now()),
        [
            "Sale price until 1 June 2026, normally £60.00",
            "Minimum 2 days",
            "10 days or more: £40.00 per day",
            "Tax not included"
        ]
    );
    assert_eq!(price.headline("2026-06-02T00:00:00Z".parse().unwrap()), "£60.00 per day");
}

#[test]
fn quantities() {
    for (text, expected) in [("3", "3"), ("2,5", "2.5"), ("1.125", "1.125"), ("10,000", "10000"), (" 1 500 ", "1500")] {
        assert_eq!(parse_quantity(text), Ok(expected.parse().unwrap()));
    }
    for text in ["", "0", "-1", "two", "1,500", "1.000", "1000000001", "0.0000001"] {
        assert!(parse_quantity(text).is_err(), "{text}");
    }
}

proptest! {
    #![proptest_config(strategies::seeded(1_000))]

    #[test]
    fn a_price_reads_back_from_its_own_text(price in strategies::any_price()) {
        prop_assert_eq!(Price::parse(&price.to_string(), price.currency), Ok(price.clone()), "{}", price);
    }

    #[test]
    fn whatever_is_accepted_reads_back(text in "(£|€|\\$|[0-9]{1,4}|[.,/+:\"-]| | |per |ab |min |k|p|kg|é|VAT|sale |each|x){1,8}") {
        if let Ok(price) = Price::parse(&text, Currency::GBP) {
            prop_assert_eq!(Price::parse(&price.to_string(), price.currency), Ok(price));
        }
    }
}
