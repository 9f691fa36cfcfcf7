use super::*;

macro_rules! both_ways {
    ($($story:ident),* $(,)?) => {$(
        mod $story {
            use super::*;

            #[test]
            fn by_keywords() {
                $story(Directory::new(None));
            }

            #[test]
            #[ignore = "needs TRADEDOOR_TEST_MODEL"]
            fn by_meaning() {
                $story(Directory::new(Some(with_model::model())));
            }
        }
    )*};
}

both_ways!(
    an_exact_name_comes_first,
    a_part_number_is_found_however_it_is_written,
    typos_are_forgiven,
    a_trade_is_found_by_its_work,
    one_service_in_a_big_catalogue_is_found,
    repeating_keywords_buys_no_rank,
    nobody_is_shown_when_nobody_fits,
    the_matching_service_must_be_within_the_price,
    a_place_filters_and_is_explained,
    changes_show_at_the_commit,
    pages_follow_on,
    the_one_who_fits_is_found_in_a_crowd,
);

fn an_exact_name_comes_first(directory: Directory) {
    directory.add([supplier(10, "Hartley Sons Hire", "Sons of Hartley."), supplier(11, "We Can", "Odd jobs.")]);
    assert_eq!(directory.first("hartley and sons").id, HEATING);
    assert_eq!(directory.ids("We Can"), [11]);
}

fn a_part_number_is_found_however_it_is_written(directory: Directory) {
    for text in ["XJ-901/B", "xj901b", "xj 901 b", "price of two XJ901-B please"] {
        let hit = directory.first(text);
        assert_eq!((hit.id, hit.matched_services[0].as_str()), (PARTS, "Roller bearing"), "{text}");
    }
}

fn typos_are_forgiven(directory: Directory) {
    for (text, id) in [("acountants", ACCOUNTANT), ("bakrey", BAKERY), ("sourdoguhh", BAKERY), ("Hartly", HEATING)] {
        assert_eq!(directory.first(text).id, id, "{text}");
    }
}

fn a_trade_is_found_by_its_work(directory: Directory) {
    directory.add([supplier(10, "Aqua", "Plumbing for homes.")]);
    assert_eq!(directory.first("I need a plumber").id, 10);
}

fn one_service_in_a_big_catalogue_is_found(directory: Directory) {
    let mut services: Vec<_> = (0..2000).map(|size| service(&format!("Hex bolt {size} mm"), 1)).collect();
    services.push(service("Piano tuning", 60));
    directory.add([Document { services, ..supplier(10, "Fixings Direct", "Wholesale fasteners.") }]);
    assert_eq!(directory.first("tuning for my piano"), Hit { id: 10, matched_services: vec!["Piano tuning".into()] });
    assert_eq!(directory.first("1777 mm bolt").matched_services[0], "Hex bolt 1777 mm");
}

fn repeating_keywords_buys_no_rank(directory: Directory) {
    let honest = "We do boiler repair and yearly servicing for homes.";
    directory.add([
        supplier(10, "Acme", &"boiler repair ".repeat(50)),
        supplier(11, "Acme", &format!("{honest} {}", "Boiler repair. ".repeat(20))),
        supplier(12, &"Boiler repair ".repeat(5), honest),
        supplier(13, "Acme", honest),
    ]);
    assert_eq!(directory.first("boiler repair").id, 13);

    let offering =
        |id, times| Document { services: vec![service("Gutter cleaning", 50); times], ..supplier(id, "Up", "") };
    directory.add([offering(20, 1), offering(21, 40)]);
    assert_eq!(directory.ids("gutter cleaning"), [20, 21]);
}

fn nobody_is_shown_when_nobody_fits(directory: Directory) {
    let long = "é".repeat(100_000);
    for text in ["", "the of", "?!", "asdfghjkl", "blorp snarf", "scuba diving lessons", "divorce lawyer", &long] {
        assert_eq!(directory.ids(text), [0; 0], "{text}");
    }
    assert_eq!(directory.ids("sourdough"), [BAKERY]);
}

fn the_matching_service_must_be_within_the_price(directory: Directory) {
    let within = |text, currency, amount: u32| {
        directory.search(Query { max_price: Some((currency, amount.into())), ..query(text) }).hits
    };
    assert_eq!(within("wedding cake", Currency::GBP, 300)[0].matched_services, ["Wedding cake"]);
    assert_eq!(within("wedding cake", Currency::GBP, 299), []);
    assert_eq!(within("wedding cake", Currency::EUR, 900), []);
    assert_eq!(within("Crumb", Currency::GBP, 2)[0].matched_services, ["Croissant"]);
    assert_eq!(within("dental practice", Currency::GBP, 900), []);
}

fn a_place_filters_and_is_explained(directory: Directory) {
    let at = |text, place| directory.search(Query { place: Some(place), ..query(text) });
    directory.add([Document { id: 0, location: Some("Bradford".into()), ..town().remove(0) }]);
    assert_eq!(ids(&at("heating", "Leeds")), [HEATING, 0]);
    assert_eq!(ids(&at("payroll", "remote")), [ACCOUNTANT]);
    let elsewhere = at("heating", "Bristol");
    assert_eq!(elsewhere.hits, []);
    assert!(elsewhere.place.unwrap().contains("Bristol, England"));
}

fn changes_show_at_the_commit(directory: Directory) {
    directory.index.remove(DENTIST);
    directory.index.put(&supplier(BAKERY, "Spokes", "Bicycle hire."), None);
    assert_eq!((directory.index.len(), directory.ids("dental")), (5, vec![DENTIST]));
    assert_eq!(directory.ids("bicycle"), [0; 0]);

    directory.index.commit().unwrap();
    assert_eq!((directory.index.len(), directory.ids("bicycle")), (4, vec![BAKERY]));
    assert_eq!([directory.ids("dental"), directory.ids("sourdough")], [[0; 0]; 2]);
    assert_eq!(directory.first("payroll").id, ACCOUNTANT);
}

fn pages_follow_on(directory: Directory) {
    // A commit for each, and edits, so that segments with replaced rows are merged on the way.
    (10..22).for_each(|id| directory.add([supplier(id, "Blooms", "Florist.")]));
    (10..22).step_by(3).for_each(|id| directory.add([supplier(id, "Blooms", "Florist.")]));
    assert_eq!(directory.first("sourdough").matched_services, ["Sourdough loaf"]);
    let page = |skip| directory.search(Query { skip, limit: 6, ..query("florist") });
    assert_eq!([ids(&page(0)), ids(&page(6))].concat(), Vec::from_iter(10..22));
    assert_eq!([page(0).has_more, page(6).has_more, page(usize::MAX).has_more], [true, false, false]);
}

fn the_one_who_fits_is_found_in_a_crowd(directory: Directory) {
    directory.add((10..1200).map(|id| supplier(id, "Fixers", "Clock repair.")));
    directory.add([supplier(2000, "Fixers", "Violin repair.")]);
    assert_eq!(directory.first("violin repair").id, 2000);
}

#[test]
fn an_empty_index_finds_nobody() {
    assert_eq!(Index::new().search(None, &query("anything")), Found::default());
}
