use std::{cell::Cell, env, path::Path, sync::LazyLock};

use super::*;

pub fn model() -> &'static Model {
    static MODEL: LazyLock<Model> = LazyLock::new(|| {
        let folder = env::var_os("TRADEDOOR_TEST_MODEL").expect("set TRADEDOOR_TEST_MODEL to the model's folder");
        Model::load(Path::new(&folder)).unwrap()
    });
    &MODEL
}

#[test]
#[ignore = "needs TRADEDOOR_TEST_MODEL"]
fn a_need_finds_a_trade_that_shares_no_word_with_it() {
    let directory = Directory::new(Some(model()));
    for (need, id) in [("my boiler is leaking", HEATING), ("my tooth hurts", DENTIST), ("bookkeeper", ACCOUNTANT)] {
        assert_eq!(directory.ids(need), [id], "{need}");
    }
    for description in [
        "Gas Safe registered heating engineer serving Leeds and the surrounding area since 1998.",
        "Friendly, family-run heating engineers. No call-out fee.",
        "Plumbing and heating.",
    ] {
        directory.add([supplier(HEATING, "Northgate", description)]);
        assert_eq!(directory.ids("my boiler is leaking"), [HEATING], "{description}");
    }
}

#[test]
#[ignore = "needs TRADEDOOR_TEST_MODEL"]
fn only_changed_passages_are_embedded_again() {
    let mut bakery = town().remove(1);
    let stored = embed(model(), &bakery, None, || true).unwrap().to_bytes();
    let earlier = Embeddings::from_bytes(&stored).unwrap();
    bakery.services[0].lowest_prices.clear();
    assert!(earlier.is_current(model(), &bakery));

    bakery.services[0].name = "Rye loaf".into();
    assert!(!earlier.is_current(model(), &bakery));
    assert_eq!(embed(model(), &bakery, Some(&earlier), || false), None);
    let computed = Cell::new(0);
    let count = || {
        computed.set(computed.get() + 1);
        true
    };
    assert!(embed(model(), &bakery, Some(&earlier), count).unwrap().is_current(model(), &bakery));
    assert_eq!(computed.get(), 1);
}

#[test]
#[ignore = "needs TRADEDOOR_TEST_MODEL"]
fn the_vectors_of_another_model_are_not_used() {
    let (directory, heating) = (Directory::new(Some(model())), town().remove(0));
    let foreign = Embeddings { fingerprint: "other".into(), ..embed(model(), &heating, None, || true).unwrap() };
    assert!(!foreign.is_current(model(), &heating));
    assert_eq!(embed(model(), &heating, Some(&foreign), || false), None);

    directory.index.put(&heating, Some(&foreign));
    directory.index.commit().unwrap();
    assert_eq!([directory.ids("my boiler is leaking"), directory.ids("heating")], [vec![], vec![HEATING]]);
}
