//! Lists that people lay out themselves.

use prices::listing::{MAX_DESCRIPTION, MAX_NAME};

use crate::reader::{lines, read, skipped, suggested};

#[track_caller]
fn assert_read(currency: &str, file: &str, expected: &[&str]) {
    assert_eq!(lines(&read(currency, file)), expected);
}

#[test]
fn column_names_in_six_languages() {
    assert_read(
        "EUR",
        "Art.-Nr.;Bezeichnung;ME;PE;EK;VK netto;UVP\n1;Schraube;Stk;100;2,10;4,50;6\n",
        &["Schraube: €4.50 per 100 pieces, excluding tax"],
    );
    assert_read(
        "EUR",
        "Référence;Désignation;Unité;Prix unitaire HT;TVA\nA1;Pose;heure;45;20%\n",
        &["Pose: €45.00 per hour, excluding tax"],
    );
    assert_read("EUR", "Código;Descripción;Coste;Precio (€)\nA2;Tinte;4;desde 30\n", &["Tinte: From €30.00"]);
    assert_read(
        "EUR",
        "Omschrijving;Inkoopprijs;Prijs incl. btw\nKnippen;4;32,50\n",
        &["Knippen: €32.50, including tax"],
    );
    assert_read("EUR", "Prodotto;Costo;Prezzo al kg\nPecorino;9;18,90\n", &["Pecorino: €18.90 per kg"]);
    assert_read("GBP", "product_name,cost_price,Sales Price / Rate\nDesign,20,75\n", &["Design: £75.00"]);
}

#[test]
fn pasted_cells_need_no_header() {
    assert_read("GBP", "Haircut\t£25\nColour\tfrom £40\n", &["Haircut: £25.00", "Colour: From £40.00"]);
}

#[test]
fn a_letterhead_sections_and_a_footer() {
    let reading = read(
        "GBP",
        "Acme Ltd\n1 High St, Leeds\nAll prices exclude VAT\n\nItem,Price\nSTARTERS,\nSoup,5\nOysters,\nMAINS,\nTotal eclipse pie,12\n\nTotal,17\nThank you\n",
    );
    assert_eq!(
        lines(&reading),
        [
            "STARTERS / Soup: £5.00, excluding tax",
            "STARTERS / Oysters: Quotation required",
            "MAINS / Total eclipse pie: £12.00, excluding tax"
        ]
    );
    assert_eq!(skipped(&reading), [(12, "Total"), (13, "Thank you")]);
}

#[test]
fn a_name_alone_is_an_item_unless_the_list_has_sections() {
    assert_read(
        "GBP",
        "Item,Price\nTap,5\nFlush,\nSink,9\n",
        &["Tap: £5.00", "Flush: Quotation required", "Sink: £9.00"],
    );
    assert_read("GBP", "Item,Price\nHot,\nTea,2\nCold,\nJuice,3\n", &["Hot / Tea: £2.00", "Cold / Juice: £3.00"]);
}

#[test]
fn small_print_about_one_amount_does_not_apply_to_all() {
    assert_read("GBP", "Item,Price\nTap,5\n\nDelivery price is €5 + VAT\n", &["Tap: £5.00"]);
}

#[test]
fn headers_on_two_rows() {
    assert_read("GBP", ",Cost,Retail\nItem,Price,Price\nOak,41,69\n", &["Oak: £69.00"]);
    assert_read("GBP", "Item,Cost,Retail\n,Price,Price\nOak,41,69\n", &["Oak: £69.00"]);
    assert_read("GBP", "Item,Price,\n,Small,Large\nLatte,2.5,3\n", &["Latte: [Small] £2.50 | [Large] £3.00"]);
}

#[test]
fn several_tables_on_one_sheet() {
    assert_read("GBP", "Item,Price,,Item,Price\nTea,2,,Cake,3\n", &["Tea: £2.00", "Cake: £3.00"]);
    assert_read(
        "GBP",
        "Doors\nItem,Price\nPine,90\n\nFloors\nItem,Price per m2\nOak,40\n",
        &["Doors / Pine: £90.00", "Floors / Oak: £40.00 per m²"],
    );
}

#[test]
fn variants_in_rows_or_columns() {
    assert_read("GBP", "Item,Size,Price\nShirt,,\n,S,10\n,L,12\n", &["Shirt: [S] £10.00 | [L] £12.00"]);
    assert_read(
        "GBP",
        "Treatment,Duration,Price\nMassage,30 min,30\nMassage,60 min,50\n",
        &["Massage: [30 min] £30.00 | [60 min] £50.00"],
    );
    assert_read("GBP", "Pizza,Small,Medium,Large\nFunghi,8,-,12\n", &["Funghi: [Small] £8.00 | [Large] £12.00"]);
    assert_read("GBP", "Product,1 kg,500 g\nTea,20,11\n", &["Tea: [1 kg] £20.00 | [500 g] £11.00"]);
    assert_read(
        "GBP",
        "Equipment,Day rate,Week rate,Deposit\nDigger,90,300,500\n",
        &["Digger: £90.00 per day | £300.00 per week"],
    );
}

#[test]
fn quantity_breaks_in_rows_or_columns() {
    assert_read("GBP", "Product,1-9,10-49,50+\nNut,,0.2,0.15\n", &["Nut: £0.20, minimum 10, 50 or more: £0.15"]);
    assert_read(
        "GBP",
        "Product,Min qty,Price\nBolt,100,0.4\nBolt,1,0.5\n,500,0.3\n",
        &["Bolt: £0.50, 100 or more: £0.40, 500 or more: £0.30"],
    );
}

#[test]
fn a_price_keeps_its_pack_but_not_its_stock() {
    assert_read(
        "GBP",
        "Product,Qty,Price\nFlyers,250,19\nFlyers,500,29\n",
        &["Flyers: 250 for £19.00 | 500 for £29.00"],
    );
    assert_read(
        "GBP",
        "Item,Unit,Pack size,Price\nFlour,bag,25kg,18\nRice,g,500,2\n",
        &["Flour: £18.00 per bag of 25 kg", "Rice: £2.00 per 500 g"],
    );
    let stock_or_pack = suggested("GBP", "Item,Quantity,Price\nMug,40,3\n");
    assert_eq!((lines(&stock_or_pack), stock_or_pack.questions.len()), (vec!["Mug: £3.00".to_owned()], 1));
}

#[test]
fn a_price_spread_over_cells() {
    assert_read("GBP", "Service,Min price,Max price\nA,10,20\nB,30,\n", &["A: £10.00 to £20.00", "B: From £30.00"]);
    assert_read(
        "GBP",
        "Service,,Price,\nA,from,10,per hour\nB,,30,each\n",
        &["A: From £10.00 per hour", "B: £30.00 each"],
    );
    assert_read("GBP", "Item,Price ex VAT,VAT,Price inc VAT\nA,10,2,12\n", &["A: £12.00, including tax"]);
}

#[test]
fn a_header_or_a_switch_changes_what_an_amount_means() {
    assert_read("GBP", "Item,Price (pence)\nA,45\n", &["A: £0.45"]);
    assert_read("EUR", "Artikel;Preis ab 1.3.2026\nA;45\n", &["A: €45.00"]);
    assert_read("GBP", "Item,Price,Sale price,On sale\nA,9,5,no\nB,9,5,yes\n", &["A: £9.00", "B: £9.00, sale £5.00"]);
}

#[test]
fn what_a_spreadsheet_does_to_numbers_is_undone() {
    assert_read(
        "GBP",
        "Item,Price\nA,19.899999999999999\nB,33.3333333333\nC,4.5E-02\n",
        &["A: £19.90", "B: £33.33", "C: £0.045"],
    );
}

#[test]
fn rows_that_cannot_be_trusted_are_skipped() {
    let reading = suggested(
        "GBP",
        "Item,Status,Price\nBoiler,,£1,800\nTap,Active,40\nTap,Active,40\nOld,Discontinued,9\nPipe,,#REF!\n,,7\n",
    );
    assert_eq!(lines(&reading), ["Tap: £40.00"]);
    assert_eq!(reading.questions[0].key, "left-out");
    assert_eq!(skipped(&reading), [(2, "Boiler"), (4, "Tap"), (5, "Old"), (6, "Pipe"), (7, "7")]);
}

#[test]
fn text_is_plain_within_limits_and_only_from_known_columns() {
    let long = "x".repeat(6_000);
    let reading = read(
        "GBP",
        format!(
            "Item,Description,Internal notes,Rack,Price\nR&D <5 kg,<p>Oak &amp; ash</p><script>x()</script>,secret,secret,1\n{long},{long},,,2\n"
        ),
    );
    let [first, second] = &reading.listings[..] else { panic!("{reading:?}") };
    assert_eq!((first.name.as_str(), first.description.as_deref()), ("R&D <5 kg", Some("Oak & ash")));
    assert_eq!(
        (second.name.chars().count(), second.description.as_ref().unwrap().chars().count()),
        (MAX_NAME, MAX_DESCRIPTION)
    );
    assert!(!format!("{:?}", reading.listings).contains("secret"));
}
