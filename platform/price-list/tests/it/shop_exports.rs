//! Headers are as the programs write them. The rows are invented.

use crate::reader::{lines, read, skipped};

#[test]
fn shopify_with_its_newer_headers() {
    let reading = read("GBP", "\
Title,URL handle,Description,Type,Published on online store,Status,Option1 name,Option1 value,Price,Price / International,Compare-at price,Cost per item,Unit price total measure,Unit price total measure unit
Jam,jam,<p>Fig</p>,Pantry,TRUE,active,Size,Small,4.00,9,5.00,1,250.0,g
,jam,,,,,,Large,7.00,9,,2,500.0,g
,jam,,,,,,,,,,,,
Gin,gin,,,TRUE,unlisted,Size,Small,20,,,,,
,gin,,,,,,Large,30,,,,,
");
    assert_eq!(lines(&reading), ["Pantry / Jam: [Small] £4.00 per 250 g | [Large] £7.00 per 500 g"]);
    assert_eq!(skipped(&reading), [(5, "Gin"), (6, "Gin")]);
}

#[test]
fn woocommerce_sales_follow_their_dates_and_variations_their_parent() {
    let reading = read(
        "GBP",
        r#"ID,Type,SKU,Name,Published,Visibility in catalog,Date sale price starts,Date sale price ends,Sale price,Regular price,Categories,Parent,Attribute 1 name,Attribute 1 value(s)
2,variation,,Cap - Red,1,visible,2026-07-01 0:00:00,2026-07-31 23:59:59,8,10,,id:1,Colour,Red
1,variable,CAP,Cap,1,visible,,,,,"Hats\, caps, Sale",,Colour,"Red, Blue"
3,variation,,Cap - Blue,1,visible,,2026-01-31,8,10,,CAP,Colour,Blue
4,variation,,Cap - Tan,0,visible,,,,10,,CAP,Colour,Tan
5,variable,BAG,Bag,'-1,visible,,,,,,,,
6,variation,,Bag - Red,1,visible,,,,30,,BAG,Colour,Red
7,simple,,Pin,1,hidden,,,,1,,,,
"#,
    );
    assert_eq!(
        lines(&reading),
        ["Hats, caps / Cap: [Red] £10.00, sale £8.00 from 1 July 2026 until 31 July 2026 23:59:59 UTC | [Blue] £10.00"]
    );
    assert_eq!(skipped(&reading), [(5, "Cap"), (7, "Bag"), (8, "Pin")]);
}

#[test]
fn woocommerce_in_german() {
    let file = "ID,Typ,Artikelnummer,Name,Veröffentlicht,Sichtbarkeit im Katalog,Angebotspreis,Regulärer Preis,Übergeordnetes Produkt,Attribut 1 Wert(e)
1,variable,T,Tee,1,visible,,,,\"Grün, Rot\"\n2,variation,,Tee - Grün,1,visible,\"3,5\",\"4,95\",T,Grün\n";
    assert_eq!(lines(&read("EUR", file)), ["Tee: [Grün] €4.95, sale €3.50"]);
}

#[test]
fn square() {
    let reading = read("GBP", "\
Token,Item Name,Variation Name,Unit and Precision,Categories,Square Online Item Visibility,Price,Online Sale Price,Archived,Default Unit Cost,Price High Street
A,Latte,Regular,,Drinks (P4UDVM47WMBWY7UAJDOH7BI5),visible,3.00,,N,0.4,9
B,Latte,Large,,,visible,3.60,3.20,N,0.5,9
C,Beans,Regular,Kilogram (.000),,visible,24.00,,N,,
D,Cake,Regular,,,visible,variable,,N,,
E,Staff tea,Regular,,,hidden,0.50,,N,,
F,Bun,Regular,,,visible,1.00,,Y,,
");
    assert_eq!(
        lines(&reading),
        [
            "Drinks / Latte: [Regular] £3.00 | [Large] £3.60, sale £3.20",
            "Beans: £24.00 per kg",
            "Cake: Quotation required"
        ]
    );
    assert_eq!(skipped(&reading), [(6, "Staff tea"), (7, "Bun")]);
}

#[test]
fn wix_adds_surcharges_and_then_discounts() {
    let reading = read("GBP", "\
handleId,fieldType,name,collection,price,surcharge,visible,discountMode,discountValue,cost,productOptionName1,productOptionDescription1
p1,Product,Scarf,Silk;Gifts,40.0,,true,PERCENT,10.0,9,Colour,#fff:White;#000:Black
p1,Variant,,,,,true,,,,,#fff:White
p1,Variant,,,,-5.0,true,,,,,#000:Black
p2,Product,Hat,,20.0,,true,AMOUNT,0.0,,Size,S;M
p3,Product,Belt,,20.0,,false,AMOUNT,0.0,,,
");
    assert_eq!(
        lines(&reading),
        ["Silk / Scarf: [White] £40.00, sale £36.00 | [Black] £35.00, sale £31.50", "Hat: £20.00"]
    );
}

#[test]
fn wix_with_prices_on_its_variants() {
    let file = "handle,fieldType,name,visible,categorySlugs,price,strikethroughPrice,productOptionChoices1
m,PRODUCT,Mug,TRUE,kitchen-ware;gifts,9,,S;L\nm,VARIANT,,TRUE,,9,12,S\nm,VARIANT,,TRUE,,11,,L\nm,MEDIA,,,,,,\n";
    assert_eq!(lines(&read("GBP", file)), ["Kitchen ware / Mug: [S] £9.00 | [L] £11.00"]);
}

#[test]
fn etsy_prices_with_variations_are_the_lowest() {
    let file = "TITLE,DESCRIPTION,PRICE,CURRENCY_CODE,QUANTITY,MATERIALS,VARIATION 1 VALUES,SKU\nRing,,18,GBP,5,Brass,\"S,M\",R\nPin,,4.5,GBP,9,,,\n";
    assert_eq!(lines(&read("GBP", file)), ["Ring: From £18.00", "Pin: £4.50"]);
}

#[test]
fn xero_publishes_only_the_sales_side() {
    let reading = read(
        "GBP",
        "\
*ItemCode,ItemName,PurchasesDescription,PurchasesUnitPrice,SalesDescription,SalesUnitPrice,SalesAccount,Status
A,Valve,secret,2.1250,Brass valve,7.5000,200,Active
B,Toner,secret,30.0000,,,,Active
C,Survey,,,,0.0000,200,Active
D,Tap,,,,5.0000,200,Archived
",
    );
    assert_eq!(lines(&reading), ["Valve: £7.50", "Survey: Quotation required"]);
    assert!(!format!("{:?}", reading.listings).contains("secret"));
}

#[test]
fn a_merchant_feed_in_xml() {
    let feed = r#"<?xml version="1.0" encoding="ISO-8859-1"?><rss xmlns:g="http://base.google.com/ns/1.0"><channel><title>Shop</title>
        <item><g:id>1</g:id><title>Café shirt - Red</title><g:shipping><g:price>4 GBP</g:price></g:shipping><g:price>20.00 GBP</g:price>
          <g:item_group_id>s</g:item_group_id><g:product_type>Tops &amp; tees</g:product_type></item>
        <item><g:id>2</g:id><title><![CDATA[Café shirt - Rose]]></title><g:price>22.00 GBP</g:price><g:item_group_id>s</g:item_group_id>
          <g:sale_price>18 GBP</g:sale_price><g:sale_price_effective_date>2026-05-01T00:00+0100/2026-07-01T00:00+0100</g:sale_price_effective_date></item>
        <item><g:id>3</g:id><title>Oil</title><g:price>6 GBP</g:price><g:unit_pricing_measure>750ml</g:unit_pricing_measure></item>
        </channel></rss>"#;
    assert_eq!(
        lines(&read("GBP", encoding_rs::WINDOWS_1252.encode(feed).0)),
        [
            "Tops & tees / Café shirt: [Red] £20.00 | [Rose] £22.00, sale £18.00 from 30 April 2026 23:00:00 UTC until 30 June 2026 23:00:00 UTC",
            "Oil: £6.00 per 750 ml",
        ]
    );
}

#[test]
fn a_merchant_feed_may_start_a_cell_with_a_quotation_mark() {
    let feed = "id\ttitle\tprice\timage link\n1\t\"Big knife\t5 GBP\t\n2\tFork\t2 GBP\t\n";
    assert_eq!(lines(&read("GBP", feed)), ["\"Big knife: £5.00", "Fork: £2.00"]);
}
