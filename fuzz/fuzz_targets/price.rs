//! Whatever is accepted as a price reads back from its own text, and can be estimated.

#![no_main]

use prices::{
    estimate::{Item, estimate},
    money::Currency,
    price::{Price, prices_in},
};

libfuzzer_sys::fuzz_target!(|text: &str| {
    assert!(prices_in(text, Currency::GBP).into_iter().all(|span| text.get(span).is_some()));
    if let Ok(price) = Price::parse(text, Currency::GBP) {
        assert_eq!(Price::parse(&price.to_string(), price.currency).as_ref(), Ok(&price), "{price}");
        estimate(&[Item { price: &price, quantity: 300.into() }], Default::default());
    }
});
