use prices::{
    estimate::{Estimate, Item, estimate},
    money::{Currency, Decimal},
    price::{Charge, Price},
};
use proptest::{collection::vec, prelude::*};

use crate::{reader::now, strategies};

fn of(order: &[(&str, &str)]) -> Estimate {
    let prices: Vec<Price> = order.iter().map(|(text, _)| Price::parse(text, Currency::GBP).unwrap()).collect();
    let items =
        prices.iter().zip(order).map(|(price, (_, quantity))| Item { price, quantity: quantity.parse().unwrap() });
    estimate(&items.collect::<Vec<_>>(), now())
}

fn totals(order: &[(&str, &str)]) -> [Option<String>; 2] {
    let estimate = of(order);
    [estimate.total_min, estimate.total_max].map(|total| Some(estimate.currency?.plain(total?)))
}

#[test]
fn the_working_shows_each_rule() {
    for (price, quantity, working) in [
        ("£45/hr + VAT", "3", "3 hours at £45.00 per hour = £135.00, excluding tax."),
        ("£40/hr, minimum 2 hours", "0.5", "2 hours at £40.00 per hour = £80.00; 0.5 is below the minimum quantity."),
        ("£40/hr, min charge £90", "1", "1 hour at £40.00 per hour = £40.00; the minimum charge makes it £90.00."),
        ("£5, 10+: £4", "9", "9 at £5.00 = £45.00."),
        ("£5, 10+: £4", "10", "10 at £4.00 (price for 10 or more) = £40.00."),
        ("£5, 10+: £4, sale £3", "10", "10 at £3.00 (sale price) = £30.00."),
        ("£5, 10+: £4, sale £4.50", "10", "10 at £4.00 (price for 10 or more) = £40.00."),
        ("£5, sale £3 until 2026-05-31", "1", "1 at £5.00 = £5.00."),
        ("£80-£120", "2", "2 at £80.00 to £120.00 = £160.00 to £240.00."),
    ] {
        assert_eq!(of(&[(price, quantity)]).lines[0].working, working);
    }
}

#[test]
fn each_line_is_rounded_once_to_its_currency() {
    assert_eq!(totals(&[("0.045 per page", "101"), ("0.045 per page", "1")])[0].as_deref(), Some("4.60"));
    assert_eq!(totals(&[("JPY 15", "0.5")])[0].as_deref(), Some("8"));
    assert_eq!(totals(&[("KWD 1.505", "0.5")])[0].as_deref(), Some("0.753"));
}

#[test]
fn a_total_is_given_only_as_far_as_it_is_known() {
    assert_eq!(totals(&[("£10", "1"), ("£5-£8", "2")]), [Some("20.00".into()), Some("26.00".into())]);
    assert_eq!(totals(&[("£10", "1"), ("from £5", "2")]), [Some("20.00".into()), None]);
    assert_eq!(totals(&[("£10", "1"), ("POA", "1")]), [None, None]);
    assert_eq!(totals(&[("£10", "1"), ("€10", "1")]), [None, None]);
    assert_eq!(totals(&[("free", "1"), ("€10", "1")]), [Some("10.00".into()), Some("10.00".into())]);
    assert_eq!(totals(&[("£10", "-1")]), [None, None]);
    assert_eq!(totals(&[("£1000000000000", "79228162514264337593543950335")]), [None, None]);
}

#[test]
fn notes_say_how_tax_stands() {
    assert!(of(&[("£10 + VAT", "1")]).notes[0].contains("not included"));
    assert!(of(&[("£10 + VAT", "1"), ("£10 inc VAT", "1")]).notes[0].contains("differently"));
    assert_eq!(of(&[("£10", "1")]).notes, [""; 0]);
}

proptest! {
    #![proptest_config(strategies::seeded(300))]

    #[test]
    fn a_total_is_the_sum_of_lines_that_respect_their_minimums(order in vec((strategies::price(), strategies::quantity()), 1..4), currency in strategies::currency()) {
        let prices: Vec<Price> = order.iter().map(|(price, _)| Price { currency, ..price.clone() }).collect();
        let items: Vec<Item> = prices.iter().zip(&order).map(|(price, (_, quantity))| Item { price, quantity: *quantity }).collect();
        let whole = estimate(&items, now());
        for (item, line) in items.iter().zip(&whole.lines) {
            prop_assert_eq!(line, &estimate(&[*item], now()).lines[0]);
            prop_assert_eq!(line.needs_quote, item.price.charge == Charge::Quote);
            if let Some(min) = line.min {
                prop_assert_eq!(min, currency.round(min));
                prop_assert!(min >= currency.round(item.price.min_charge.unwrap_or_default()));
                prop_assert!(line.max.is_none_or(|max| max >= min));
            }
        }
        prop_assert_eq!(whole.total_min, whole.lines.iter().map(|line| line.min).sum::<Option<Decimal>>());
        prop_assert_eq!(whole.total_max, whole.lines.iter().map(|line| line.max).sum::<Option<Decimal>>());
    }

    #[test]
    fn without_breaks_more_never_costs_less(price in strategies::price(), quantity in strategies::quantity(), more in strategies::quantity()) {
        let price = Price { breaks: Vec::new(), ..price };
        let cost = |quantity| estimate(&[Item { price: &price, quantity }], now()).total_min;
        prop_assert!(cost(quantity) <= cost(quantity + more));
    }
}
