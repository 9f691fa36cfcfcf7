//! Any file is read or refused, and what is read can be exported and read again.

#![no_main]

use price_list::{Choices, Options, export, read};
use prices::money::Currency;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let (now, choices) = (Default::default(), Choices::default());
    let mut options = Options { currency: Currency::GBP, also_accepted: Vec::new(), now, choices, memory: None };
    if let Ok(reading) = read(file, &options) {
        let prices = reading.listings.iter().flat_map(|listing| &listing.prices);
        options.also_accepted = prices.map(|price| price.currency).collect();
        let again = read(&export(reading.listings.iter()), &options).map_err(|refusal| refusal.message);
        assert_eq!(again.map(|again| again.listings), Ok(reading.listings));
    }
});
