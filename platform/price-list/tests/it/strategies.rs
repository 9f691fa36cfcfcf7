//! Any price that the product can hold.

use chrono::{DateTime, Utc};
use prices::{
    money::{Currency, Decimal},
    price::{Charge, Price, QuantityBreak, Sale, Tax},
};
use proptest::{
    collection::btree_map,
    option,
    prelude::*,
    sample::select,
    test_runner::{Config, RngSeed},
};

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() }
}

pub fn amount() -> impl Strategy<Value = Decimal> {
    (prop_oneof![1..2_000_i64, 1..1_000_000_i64, 1..400_000_000_000_i64], 0..=6_u32)
        .prop_map(|(digits, decimals)| Decimal::new(digits, decimals))
}

pub fn quantity() -> impl Strategy<Value = Decimal> {
    (1..20_000_i64, 0..=3_u32).prop_map(|(digits, decimals)| Decimal::new(digits, decimals))
}

fn charge() -> impl Strategy<Value = Charge> {
    prop_oneof![
        4 => amount().prop_map(Charge::Exact),
        1 => amount().prop_map(Charge::From),
        1 => (amount(), amount()).prop_map(|(low, more)| Charge::Range(low, low + more)),
        1 => Just(Charge::Quote),
        1 => Just(Charge::Free),
    ]
}

fn unit() -> impl Strategy<Value = String> {
    const UNITS: &[&str] = &[
        "hour",
        "half day",
        "minute",
        "m²",
        "kg",
        "each",
        "piece",
        "500 g",
        "box of 50",
        "4x250ml",
        "user per month",
        "board",
        "100",
        "hours",
        "6\" pot",
        "box, large",
        "sale",
        "=sum",
        "0,75 litres",
        "dozen",
        "person per night",
    ];
    prop_oneof![4 => select(UNITS).prop_map(String::from), 1 => "[a-z0-9£\"/+.]([a-z0-9 ,;£\"/+.-]{0,8}[a-z0-9])?"]
}

fn sale() -> impl Strategy<Value = Sale> {
    let moment =
        |days: std::ops::Range<i64>| {
            let time = prop_oneof![Just((0, 0)), (0..86_400_i64, Just(0)), (0..86_400_i64, 0..1_000_000_000_u32)];
            option::of((days, time).prop_map(|(day, (second, nanos))| {
                DateTime::<Utc>::from_timestamp(day * 86_400 + second, nanos).unwrap()
            }))
        };
    (amount(), moment(20_000..20_600), moment(20_601..21_000)).prop_map(|(amount, starts_at, ends_at)| Sale {
        amount,
        starts_at,
        ends_at,
    })
}

pub fn currency() -> impl Strategy<Value = Currency> {
    select(&["GBP", "EUR", "USD", "JPY", "KWD", "CAD", "SEK", "CLP", "TND", "CHF", "ALL", "PEN"][..])
        .prop_map(|code| code.parse().unwrap())
}

pub fn price() -> impl Strategy<Value = Price> {
    let tax = option::of(select(&[Tax::Included, Tax::Excluded][..]));
    let minimums = (option::weighted(0.3, quantity()), option::weighted(0.3, amount()));
    let breaks = btree_map(quantity(), amount(), 0..3);
    (charge(), currency(), option::of(unit()), minimums, breaks, tax, option::of(sale())).prop_map(
        |(charge, currency, unit, (min_quantity, min_charge), breaks, tax, sale)| {
            let mut price = Price { unit, min_quantity, min_charge, tax, ..Price::new(charge, currency) };
            if matches!(charge, Charge::Exact(_)) {
                price.breaks =
                    breaks.into_iter().map(|(min_quantity, amount)| QuantityBreak { min_quantity, amount }).collect();
                price.sale = sale.map(Box::new);
            }
            price
        },
    )
}

/// The same, or a price for a pack or with terms.
pub fn any_price() -> impl Strategy<Value = Price> {
    const TERMS: &[&str] = &["£95 + parts", "£60 first hour, then £40/hr", "12.5%", "half price", "£160 / £165"];
    let pack = (amount(), currency(), 2..10_000_u32).prop_map(|(amount, currency, pieces)| {
        let mut price = Price::new(Charge::Exact(amount), currency);
        price.set_pack(pieces.try_into().unwrap());
        price
    });
    prop_oneof![8 => price(), 1 => pack, 1 => select(TERMS).prop_map(|text| Price::parse(text, Currency::GBP).unwrap())]
}
