use super::*;

fn nearness(wanted: &str, location: &str) -> Option<Nearness> {
    PlaceFilter::new(wanted).unwrap().nearness(&Location::new(Some(location), false))
}

fn check(expected: Option<Nearness>, pairs: &[(&str, &str)]) {
    let wrong: Vec<_> = pairs.iter().filter(|(wanted, location)| nearness(wanted, location) != expected).collect();
    assert!(wrong.is_empty(), "not {expected:?}: {wrong:?}");
}

#[test]
fn a_supplier_is_in_its_town_county_region_and_country_by_any_name() {
    let wanted =
        ["leeds", "near Leeds", "Leeds, England", "West Yorkshire", "Yorkshire", "England", "uk", "U.K.", "GB"];
    for location in ["Leeds, UK", "Leeds", "Based in Leeds", "Unit 4, 12 London Road, Leeds LS1 4AP, United Kingdom"] {
        check(Some(Nearness::There), &wanted.map(|wanted| (wanted, location)));
    }
    check(
        Some(Nearness::There),
        &[
            ("Great Britain", "Cardiff"),
            ("Europe", "Lyon"),
            ("Munich", "München, Deutschland"),
            ("USA", "Austin, TX"),
            ("paris tx", "Paris, Texas"),
            ("California", "San Jose, CA"),
            ("Canada", "Toronto, CA"),
            ("Oregon", "Portland, OR"),
            ("NYC", "New York, NY"),
            ("Australia", "Perth, WA"),
            ("Saint Albans", "St. Albans"),
            ("Newcastle upon Tyne", "Newcastle and Sunderland, UK"),
            ("Paris", "London, Paris and Berlin"),
            ("Bath or York", "York"),
        ],
    );
}

#[test]
fn neighbours_and_those_who_cover_a_wider_area_are_around() {
    check(
        Some(Nearness::Around),
        &[
            ("Leeds", "Bradford, UK"),
            ("Leeds", "UK-wide"),
            ("Leeds", "Anywhere in Yorkshire"),
            ("Leeds", "Bristol, UK, and nationwide"),
            ("Maidstone", "Mobile service across Kent and Surrey"),
            ("Nether Wallop, Hampshire", "England"),
        ],
    );
}

#[test]
fn other_places_and_namesakes_do_not_suit() {
    check(
        None,
        &[
            ("Leeds", "Bristol, UK"),
            ("Leeds", "Manchester"),
            ("Leeds", "Bristol, UK, and remote"),
            ("Leeds", "Nether Wallop, UK"),
            ("Leeds", "Leeds, Maine"),
            ("Leeds", ""),
            ("York", "New York"),
            ("Wales", "Sydney, New South Wales"),
            ("Ireland", "Belfast, Northern Ireland"),
            ("London", "London, Ontario"),
            ("London", "12 London Road, Leeds"),
            ("London", "Kent, not London"),
            ("France", "Paris, Texas"),
            ("Canada", "San Jose, CA"),
            ("India", "Based in Leeds"),
            ("Wall", "Nether Wallop"),
        ],
    );
}

#[test]
fn a_village_is_matched_by_its_name() {
    let location = "Nether Wallop, Hampshire, UK";
    check(Some(Nearness::There), &[("nether wallop", location), ("Nether Wallop, UK", location), ("UK", location)]);
    check(None, &[("Nether Wallop, France", location)]);
}

#[test]
fn remote_work_is_read_from_the_text_or_the_setting() {
    check(Some(Nearness::There), &[("works remotely", "Bristol, UK, and remote"), ("Leeds or remote", "Online")]);
    check(None, &[("remote", "Bristol"), ("remote", "Bristol, no remote work"), ("remote", "Anywhere in Kent")]);
    assert!(PlaceFilter::new("remote").unwrap().nearness(&Location::new(None, true)).is_some());
}

#[test]
fn the_sentence_says_which_place_was_meant() {
    let sentence = |text| PlaceFilter::new(text).unwrap().sentence();
    assert_eq!(
        sentence("paris, texas or remote"),
        "Suppliers in, covering or within 25 km of Paris, Texas, United States, or who work remotely."
    );
    assert!(sentence("uk").starts_with("Suppliers in or covering United Kingdom. Add"));
    assert!(sentence("Narnia").contains("\"narnia\" (not a known place)"));
    assert!(PlaceFilter::new(" ,, ").is_none());
}
