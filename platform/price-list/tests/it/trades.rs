//! Small lists as trades write them, each of a kind that is easy to misread.

use prices::price::Effect;

use crate::{
    reader::{lines, read, suggested},
    workbooks::{sheet_xml, xlsx},
};

#[track_caller]
fn assert_suggested(currency: &str, file: &str, expected: &[&str]) {
    assert_eq!(lines(&suggested(currency, file)), expected, "{file}");
}

#[test]
fn a_typed_price_without_its_sign_is_not_a_description() {
    assert_suggested(
        "GBP",
        "call out £60\nboiler service 85\ngas cert £70\nleak 60 to 90\nflush £300\noutside tap 120 inc parts\n\
         taps £20\nRefit 8k onwards\nWeekends +50%",
        &[
            "call out: £60.00",
            "boiler service: £85.00",
            "gas cert: £70.00",
            "leak: £60.00 to £90.00",
            "flush: £300.00",
            "outside tap: 120 inc parts",
            "taps: £20.00",
            "Refit: From £8,000.00",
            "Weekends: +50%",
        ],
    );
    assert_suggested(
        "BRL",
        "Mão R$ 30\nEscova: curto 40, longo 65",
        &["Mão: BRL 30.00", "Escova: [curto] BRL 40.00 | [longo] BRL 65.00"],
    );
}

#[test]
fn a_number_is_never_cut_in_two() {
    assert_suggested(
        "JPY",
        "カット　４，４００円\nカラー　6,600円〜\n",
        &["カット: JPY 4,400", "カラー: From JPY 6,600"],
    );
    assert_suggested("JPY", "Item,Price\n回数券,2万7000円", &["回数券: JPY 27,000"]);
    assert_suggested(
        "GBP",
        "Infill £28\nPolish hands 25 toes 22",
        &["Infill: £28.00", "Polish hands: £25.00", "toes: £22.00"],
    );
    assert_suggested("EUR", "Corte 12 €\nBarba 7'50 €", &["Corte: €12.00", "Barba: €7.50"]);
    assert_suggested("EUR", "Corte 12 €\nTinte 80/90 €", &["Corte: €12.00", "Tinte: 80/90 €"]);
    assert_suggested("USD", "Item,Price\nScreen,119/179 OEM", &["Screen: 119/179 OEM"]);
}

#[test]
fn a_second_amount_is_a_term_or_a_variant_and_no_service() {
    for line in ["Delivery £10, free over £200", "Eggs £1.80 half doz, £3.40 dozen"] {
        assert_eq!(lines(&read("GBP", line)), [line.replacen(' ', ": ", 1)]);
    }
    assert_suggested("GBP", "Gents cut £18 kids £12", &["Gents cut: £18.00 | [kids] £12.00"]);
    assert_suggested("USD", "$35 Fade\n$20 Kids under 12", &["Fade: US$35.00", "Kids under 12: US$20.00"]);
}

#[test]
fn small_print_with_money_is_no_service() {
    for line in
        ["A £15 fee applies for missed appointments.", "Cash only, £3 fee for cards", "SARL au capital de £5000"]
    {
        let reading = read("GBP", format!("Cut £20\nShave £9\n{line}"));
        assert_eq!((reading.listings.len(), reading.amounts.left_out), (2, 1), "{line}");
    }
}

#[test]
fn a_section_below_a_grid_takes_neither_its_variant_nor_its_unit() {
    assert_suggested(
        "GBP",
        "Hall hire (per hour)\n,Residents,Others\nMain hall,12,16\nKitchen,6,8\n\nFixed rates\nParty,45\nWedding,450\n",
        &[
            "Main hall: [Residents] £12.00 per hour | [Others] £16.00 per hour",
            "Kitchen: [Residents] £6.00 per hour | [Others] £8.00 per hour",
            "Fixed rates / Party: £45.00",
            "Fixed rates / Wedding: £450.00",
        ],
    );
}

#[test]
fn columns_that_are_not_the_price() {
    assert_suggested(
        "GBP",
        "Item,2026 price,2027 price,Mark up\nMulch,55,60,1.5\nSoil,42,45,1.4",
        &["Mulch: £60.00", "Soil: £45.00"],
    );
    assert_suggested(
        "GBP",
        "Job,Labour,Parts,Total\nTube,10,2.50,12.50\nChain,15,19.95,34.95",
        &["Tube: £12.50", "Chain: £34.95"],
    );
    assert_suggested("GBP", "Tool,Day,Week,Bond\nDigger,90,280,500", &["Digger: £90.00 per day | £280.00 per week"]);
}

#[test]
fn a_size_carries_down_to_its_lengths() {
    assert_suggested(
        "GBP",
        "Item,Size,Length,Price\nPost,75x75,1.8m,7\n,,2.4m,9\n,100x100,1.8m,11\n,,2.4m,14",
        &["Post: [75x75 / 1.8m] £7.00 | [75x75 / 2.4m] £9.00 | [100x100 / 1.8m] £11.00 | [100x100 / 2.4m] £14.00"],
    );
}

#[test]
fn a_sheet_of_customers_is_not_suggested() {
    let sheets = [("Hire", "Item,Price\nMixer,45"), ("March", "Customer,Job,Amount\nAcme,Digger,780")];
    let reading = suggested("GBP", xlsx(&sheets.map(|(name, rows)| (name, sheet_xml(rows)))));
    assert_eq!((lines(&reading), reading.questions.len()), (vec!["Mixer: £45.00".to_owned()], 1));
}

#[test]
fn numbers_that_count_are_no_prices() {
    assert_suggested(
        "HKD",
        ",,$HKD\n1,Longjing,$880\n2,Jasmine,$118\n2.1,Jasmine pearls,$318",
        &["Longjing: HKD 880.00", "Jasmine: HKD 118.00", "Jasmine pearls: HKD 318.00"],
    );
    let weeks = "|1|2|3|4|\n|-|-|-|-|\n|5|6|7|8|\n|9|10|11|12|";
    assert_suggested("EUR", &format!("Cottage 700 €\n\n# Weeks\n\n{weeks}"), &["Cottage: €700.00"]);
}

#[test]
fn offert_is_a_gift_in_france_and_a_quotation_in_sweden() {
    assert_suggested("EUR", "Item,Price\nCafé,offert\nThé,3", &["Café: Free", "Thé: €3.00"]);
    assert_suggested("SEK", "Item,Price\nTak,offert\nGolv,3", &["Tak: Quotation required", "Golv: SEK 3.00"]);
}

#[test]
fn a_label_stays_with_its_own_price() {
    assert_suggested(
        "GBP",
        "Tree work £250 half day £450 full day",
        &["Tree work: [half day] £250.00 | [full day] £450.00"],
    );
    assert_suggested("GBP", "[03/01/2027, 10:15] Bob: Boiler service 85 quid", &["Boiler service: £85.00"]);
    let sponge = suggested("GBP", "Scone £2\nTea £2\nSponge 6\" £25, 8\" £35, 10\" £50");
    assert_eq!(lines(&sponge)[2], "Sponge: [6\"] £25.00 | [8\"] £35.00 | [10\"] £50.00");
}

#[test]
fn a_typed_number_that_is_not_understood_is_reported() {
    let reading = read("GBP", "Oven £45\nCarpet 25 first room 15 each after\nHob £10\nWindows 12 50\nFridge £20");
    assert_eq!(lines(&reading), ["Oven: £45.00", "Hob: £10.00", "Fridge: £20.00"]);
    assert_eq!(reading.left_out.iter().filter(|part| !part.is_explained).count(), 2, "{:?}", reading.left_out);
}

#[test]
fn a_quantity_that_is_quoted_gets_no_total() {
    let reading = read("GBP", "Product,1-9,10-49,50+\nShirt,12,10,8\nHoodie,25,22,POA");
    assert_eq!(lines(&reading)[0], "Shirt: £12.00, 10 or more: £10.00, 50 or more: £8.00");
    assert_eq!(reading.listings[1].prices[0].effect_of_terms(), Effect::Unknown);
}

#[test]
fn a_count_under_a_title_or_a_pack_header_is_a_pack() {
    assert_suggested(
        "GBP",
        "Item,Pack,Price\nEnvelopes,500,29\nBanner,1,65",
        &["Envelopes: 500 for £29.00", "Banner: £65.00"],
    );
    let reading = suggested("GBP", "Business cards\nQty,Single sided,Double sided\n100,19,25\n250,29,39\n500,45,59");
    let packs = reading.listings.iter().flat_map(|listing| &listing.prices).map(|price| price.pack_size.unwrap().get());
    assert_eq!(packs.collect::<Vec<_>>(), [100, 250, 500, 100, 250, 500]);
}
