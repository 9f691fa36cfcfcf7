//! Files that are too large, damaged or not price lists.

use prices::listing::MAX_PRICES;
use proptest::{collection::vec, prelude::*, sample::select};
use tradedoor_price_list::{MAX_FILE_BYTES, MAX_PAGES, MAX_ROWS, MAX_UNPACKED_BYTES, export};

use crate::{
    documents::pdf,
    reader::{lines, options, read, refusal, zipped},
    strategies,
    workbooks::{ods, ods_text, sheet_xml, xlsx},
};

#[test]
fn a_file_without_items_is_refused() {
    for file in
        ["", "\n\n", "Item,Price\n", "Item,Price\nTotal,5\n", "Item,Price,Status\nA,5,draft\n", "Dear Sir", "[]"]
    {
        assert!(refusal(file).contains("no items"), "{file}");
    }
}

#[test]
fn other_and_damaged_files_are_refused_by_name() {
    for file in [&b"{\\rtf1 Cut 5}"[..], b"\x7fELF\x02\x01\x01\0", &zipped(&[("ppt/presentation.xml", "")])] {
        assert!(refusal(file).contains("kind of file"), "{}", refusal(file));
    }
    assert!(refusal("%PDF-1.7").contains("PDF"));
    for picture in [&b"\x89PNG\r\n\x1a\n\0\0"[..], &pdf(&[Vec::new()])] {
        assert!(refusal(picture).contains("propose_price_list"), "{}", refusal(picture));
    }
    assert!(refusal("Item,Price\n\"Oak,10\nAsh,12\n").contains("Row 2"));
    assert!(refusal(",".repeat(5_000_000)).contains("2 MB"));
    assert!(refusal("<rss><item><title>A</title><price>5</price></item>").contains("cut short"));
    assert!(refusal(&include_bytes!("../fixtures/print-shop.xlsx")[..2_000]).contains("workbook"));
    assert!(refusal(&include_bytes!("../fixtures/farm-shop.xls")[..2_000]).contains("workbook"));
}

#[test]
fn the_row_limit_is_exact() {
    let file = |rows| (0..rows).fold(String::from("Acme\nItem,Price\n"), |file, row| file + &format!("A{row},1\n"));
    assert_eq!(read("GBP", file(MAX_ROWS)).listings.len(), MAX_ROWS);
    assert!(refusal(file(MAX_ROWS + 1)).contains("50,000 rows"));
    assert!(refusal(vec![b'a'; MAX_FILE_BYTES + 1]).contains("20 MB"));
}

#[test]
fn a_document_and_a_catalogue_have_their_limits() {
    let page = vec![(50, 700, "Cut".to_owned()), (300, 700, "£5".to_owned())];
    assert!(refusal(pdf(&vec![page; MAX_PAGES + 1])).contains("the limit is 200"));
    let header = (1..=26).fold(String::from("Item"), |header, size| header + &format!(",{size} kg"));
    let wide = (0..10_000).fold(header, |file, row| file + &format!("\nPart {row}{}", ",£2".repeat(26)));
    assert!(refusal(wide).contains("250,000 prices"));
}

#[test]
fn variants_past_the_limit_are_skipped() {
    let file = (0..=MAX_PRICES).fold(String::from("Item,Size,Price\n"), |file, size| file + &format!("A,{size},1\n"));
    let reading = read("GBP", file);
    assert_eq!((reading.listings[0].prices.len(), reading.skipped.len()), (MAX_PRICES, 1));
}

#[test]
fn an_archive_that_unpacks_too_far_is_refused_whatever_it_states() {
    let mut archive = zipped(&[("content.xml", &" ".repeat(MAX_UNPACKED_BYTES as usize + 1))]);
    assert!(refusal(&archive).contains("200 MB"));
    let stated = (MAX_UNPACKED_BYTES as u32 + 1).to_le_bytes();
    for start in [22, archive.windows(4).rposition(|bytes| bytes == stated).unwrap()] {
        archive[start..start + 4].copy_from_slice(&100_u32.to_le_bytes());
    }
    let message = refusal(&archive);
    assert!(message.contains("size"), "{message}");
}

#[test]
fn a_far_cell_costs_nothing() {
    let far = r#"<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>"#;
    assert_eq!(lines(&read("GBP", xlsx(&[("A", sheet_xml("Item,Price\nTea,2") + far)]))), ["Tea: £2.00"]);
}

#[test]
fn repeats_are_counted_not_expanded() {
    let table = |row: String| ods(&format!("<table:table>{row}</table:table>"));
    let rows =
        format!(r#"<table:table-row table:number-rows-repeated="99999999999">{}</table:table-row>"#, ods_text("A"));
    assert!(refusal(table(rows)).contains("50,000 rows"));
    let cell = r#"<table:table-cell table:number-columns-repeated="4000000000"><text:p>A</text:p></table:table-cell>"#;
    assert!(refusal(table(format!("<table:table-row>{cell}</table:table-row>"))).contains("16,384 columns"));
}

#[test]
fn depth_and_cycles_are_refused() {
    assert!(refusal("<div>".repeat(100_000)).contains("too deeply"));
    assert!(refusal(format!("<rss><item>{}", "<a>".repeat(100_000))).contains("too deeply"));
    assert!(refusal(format!("{}1{}", r#"{"item":"#.repeat(5_000), "}".repeat(5_000))).contains("too deeply"));
    assert!(refusal(r#"{"@id":"a","name":"A","itemListElement":[{"@id":"a"},{"@id":"a"}]}"#).contains("too deeply"));
}

proptest! {
    #![proptest_config(strategies::seeded(300))]

    #[test]
    fn whatever_is_read_can_be_exported(header in vec(select(HEADERS), 0..5), rows in vec(vec(select(CELLS), 0..7), 1..5)) {
        let header = [&["Item", "Price"], &header[..]].concat();
        let file: Vec<String> = [header].iter().chain(&rows).map(|row| row.join(";")).collect();
        if let Ok(reading) = tradedoor_price_list::read(file.join("\n").as_bytes(), &options("GBP")) {
            let again = tradedoor_price_list::read(&export(reading.listings.iter()), &options("GBP"));
            prop_assert_eq!(again.map(|again| again.listings).map_err(|refusal| refusal.message), Ok(reading.listings));
        }
    }
}

const HEADERS: &[&str] = &[
    "Item",
    "Price",
    "Unit",
    "Size",
    "Qty",
    "Min qty",
    "10+",
    "Sale price",
    "Sale ends",
    "Pack size",
    "Max price",
    "Min charge",
    "PE",
    "Status",
    "Category",
    "",
];
const CELLS: &[&str] = &[
    "",
    "",
    "Oak",
    "é",
    "0",
    "1",
    "2",
    "12",
    "4.5",
    "£9/hr",
    "from 3",
    "POA",
    "free",
    "kg",
    "500g",
    "10+",
    "2026-12-31",
    "-",
    "Total",
    "Price",
    "<b>",
];
