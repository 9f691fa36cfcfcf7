//! Where a file is ambiguous it is asked about, and each answer on offer settles it.

use prices::money::Currency;
use tradedoor_price_list::{Choices, Options, Role};

use crate::reader::{lines, options, question, read, read_with};

/// The first listing under each of the question's options.
#[track_caller]
fn outcomes(currency: &str, file: &str, key: &str) -> Vec<String> {
    let question = question(currency, file);
    assert_eq!(question.key, key);
    assert_ne!(question.suggested().count(), 0);
    question
        .options
        .iter()
        .filter_map(|answer| read_with(currency, file, &[(key, &answer.value)]).ok())
        .inspect(|reading| assert!(reading.questions.iter().all(|again| *again != question)))
        .map(|reading| lines(&reading).remove(0))
        .collect()
}

#[test]
fn the_decimal_mark() {
    assert_eq!(outcomes("EUR", "Item;Price\nOil;1,800\n", "decimal"), ["Oil: €1,800.00", "Oil: €1.80"]);
    assert_eq!(outcomes("GBP", "Item;Price\nOil;1,800\n", "decimal"), ["Oil: £1,800.00", "Oil: £1.80"]);
    assert_eq!(question("GBP", "Item\tPrice\nA\t1,800\nB\t4,95\nC\t4.95\n").key, "decimal");
    assert_eq!(lines(&read("EUR", "Item;Price\nOil;1,800\nGas;4,95\n"))[0], "Oil: €1.80");
    assert_eq!(lines(&read("EUR", "Item;Price\nOil;1,800\nGas;4.95\n"))[0], "Oil: €1,800.00");
    assert_eq!(
        lines(&read("EUR", "Item;Price\nOil;1,800\nGas;4,95\nTank;1.234,56\nPump;\n")),
        ["Oil: €1.80", "Gas: €4.95", "Tank: €1,234.56", "Pump: Quotation required"]
    );
    assert_eq!(lines(&read("GBP", "Item\tPrice\nOil\t£1,800\n")), ["Oil: £1,800.00"]);
}

#[test]
fn the_price_column() {
    assert_eq!(outcomes("GBP", "Item,Trade price,Retail price\nOak,41,69\n", "column"), ["Oak: £41.00", "Oak: £69.00"]);
    assert_eq!(outcomes("GBP", "Item,Price,Price\nOak,41,69\n", "column"), ["Oak: £41.00", "Oak: £69.00"]);
    assert_eq!(outcomes("GBP", "Item,Price,Sale price\nOak,41,69\n", "column"), ["Oak: £41.00", "Oak: £69.00"]);
    assert_eq!(outcomes("GBP", "Service,Cost\nCut,25\n", "column"), ["Cut: £25.00", "Cut: Quotation required"]);
    assert_eq!(outcomes("GBP", "Service,Notes\nAudit,We look\n", "unpriced"), ["Audit: Quotation required"]);
}

#[test]
fn the_name_column() {
    assert_eq!(outcomes("GBP", "Maker,Thing,Price\nAcme,Anvil,5\n", "column"), ["Acme: £5.00", "Anvil: £5.00"]);
}

#[test]
fn a_quantity_that_may_be_a_pack() {
    assert_eq!(
        outcomes("EUR", "Artikel;Menge;Einheit;Preis\nKohl;5;kg;6,50\n", "column"),
        ["Kohl: €6.50 per 5 kg", "Kohl: €6.50 per kg, minimum 5 kg", "Kohl: €6.50 per kg"]
    );
}

#[test]
fn the_order_of_a_date() {
    assert_eq!(
        outcomes("GBP", "Item,Price,Sale price,Sale ends\nA,10,8,07/08/2026\n", "date-order"),
        ["A: £10.00, sale £8.00 until 7 August 2026", "A: £10.00, sale £8.00 until 8 July 2026"]
    );
    let settled = read("GBP", "Item,Price,Sale price,Sale ends\nA,10,8,07/08/2026\nB,10,8,12/25/2026\n");
    assert_eq!(lines(&settled)[0], "A: £10.00, sale £8.00 until 8 July 2026");
}

#[test]
fn another_currency_wherever_it_is_stated() {
    for file in [
        "Item,Price (EUR)\nA,10\n",
        "All prices in euros\nItem,Price\nA,10\n",
        "Item,Price,Currency\nA,10,eur\n",
        "Item,Price\nA,€10\n",
    ] {
        assert_eq!(outcomes("GBP", file, "currency"), ["A: €10.00", "A: €10.00"]);
    }
    assert_eq!(outcomes("GBP", "Item,Price\nA,5\nB,€10\n", "currency"), ["A: €5.00", "A: £5.00"]);
    assert_eq!(lines(&read("GBP", "Item,Price EUR,Price GBP\nA,10,9\n")), ["A: £9.00"]);
}

#[test]
fn a_currency_already_held_is_asked_about_only_beside_bare_amounts() {
    let options = Options { also_accepted: vec![Currency::EUR], ..options("GBP") };
    let asks = |file: &str| tradedoor_price_list::read(file.as_bytes(), &options).unwrap().questions.len();
    assert_eq!((asks("Item,Price\nA,£5\nB,€10\n"), asks("Item,Price\nA,5\nB,€10\n")), (0, 1));
}

#[test]
fn columns_are_mapped_by_header_or_position() {
    let file = "Room,Notes,Weekday,Weekend\nLoft,private,80,95\n";
    let choices =
        [("column", "1=name"), ("column", "notes=ignore"), ("column", "Weekday=price"), ("column", "4=price")];
    let reading = read_with("GBP", file, &choices).unwrap();
    assert_eq!(lines(&reading), ["Loft: [Weekday] £80.00 | [Weekend] £95.00"]);
    assert_eq!(reading.listings[0].description, None);
    assert_eq!(
        reading.tables[0].columns.iter().map(|column| column.role).collect::<Vec<_>>(),
        [Role::Name, Role::Ignore, Role::Price, Role::Price]
    );
    assert!(read_with("GBP", file, &[("column", "Monday=price")]).unwrap().stray_choices[0].contains("Monday"));
}

#[test]
fn the_command_line_is_told_the_flag() {
    let asked = question("GBP", "Item,Trade price,Retail price\nOak,41,69\n");
    assert!(asked.to_string().contains("--column 'Retail price=price'"));
    for (key, value) in
        [("column", "Price"), ("column", "A=cost"), ("decimal", "x"), ("currency", "coins"), ("colour", "red")]
    {
        assert!(Choices::default().set(key, value).is_err(), "{key} {value}");
    }
}
