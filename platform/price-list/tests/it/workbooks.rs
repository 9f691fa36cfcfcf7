use crate::reader::{lines, question, read, read_with, skipped, zipped};

const STYLES: &str = r##"<styleSheet><numFmts><numFmt numFmtId="164" formatCode="#,##0.00\ [$€-407]"/>
    <numFmt numFmtId="165" formatCode="&quot;from £&quot;0.00&quot;/hr&quot;;;&quot;POA&quot;"/></numFmts>
    <cellXfs><xf numFmtId="0"/><xf numFmtId="164"/><xf numFmtId="165"/><xf numFmtId="14"/><xf numFmtId="7"/></cellXfs></styleSheet>"##;

/// Rows of cells between commas. `12@1` is a number in style 1, and `!` hides its row.
pub fn sheet_xml(rows: &str) -> String {
    let cell = |cell: &str| match cell.split_once('@').unwrap_or((cell, "0")) {
        (value, style) if value.parse::<f64>().is_ok() => format!(r#"<c s="{style}"><v>{value}</v></c>"#),
        (text, _) => format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#),
    };
    let row = |line: &str| {
        let cells: String = line.trim_start_matches('!').split(',').map(cell).collect();
        format!(r#"<row hidden="{}">{cells}</row>"#, u8::from(line.starts_with('!')))
    };
    rows.lines().map(row).collect()
}

/// Sheets by name, which `!` hides, and the XML of their rows.
pub fn xlsx(sheets: &[(&str, String)]) -> Vec<u8> {
    let (mut book, mut links, mut parts) = (String::new(), String::new(), Vec::new());
    for (id, (name, rows)) in sheets.iter().enumerate() {
        let state = if name.starts_with('!') { "hidden" } else { "visible" };
        book += &format!(r#"<sheet name="{name}" sheetId="{id}" state="{state}" r:id="r{id}"/>"#);
        links += &format!(r#"<Relationship Id="r{id}" Type="{RELATIONS}/worksheet" Target="worksheets/{id}.xml"/>"#);
        parts
            .push((format!("xl/worksheets/{id}.xml"), format!("<worksheet><sheetData>{rows}</sheetData></worksheet>")));
    }
    let root = format!(r#"<Relationship Id="r" Type="{RELATIONS}/officeDocument" Target="xl/workbook.xml"/>"#);
    parts.extend([
        ("_rels/.rels".into(), format!("<Relationships>{root}</Relationships>")),
        ("xl/workbook.xml".into(), format!(r#"<workbook xmlns:r="{RELATIONS}"><sheets>{book}</sheets></workbook>"#)),
        ("xl/_rels/workbook.xml.rels".into(), format!("<Relationships>{links}</Relationships>")),
        ("xl/styles.xml".into(), STYLES.into()),
    ]);
    zipped(&parts.iter().map(|(name, content)| (name.as_str(), content.as_str())).collect::<Vec<_>>())
}

const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

pub fn ods(body: &str) -> Vec<u8> {
    let hiding = r#"<style:style style:name="off"><style:table-properties table:display="false"/></style:style>"#;
    zipped(&[("content.xml", &format!("<office:document-content>{hiding}{body}</office:document-content>"))])
}

pub fn ods_text(text: &str) -> String {
    format!("<table:table-cell><text:p>{text}</text:p></table:table-cell>")
}

#[test]
fn a_number_format_is_part_of_the_price() {
    let book =
        xlsx(&[("A", sheet_xml("Item,Price\nLabour,45@2\nRefit,0@2\nFuel,1.459\nMarked up,14.9985@2\nLocal,5@4"))]);
    assert_eq!(
        lines(&read("GBP", book)),
        [
            "Labour: From £45.00 per hour",
            "Refit: Quotation required",
            "Fuel: £1.459",
            "Marked up: From £15.00 per hour",
            "Local: £5.00"
        ]
    );
    let in_euros = xlsx(&[("A", sheet_xml("Item,Price\nDiesel,1.859@1"))]);
    assert_eq!(question("GBP", &in_euros).key, "currency");
    assert_eq!(lines(&read("EUR", &in_euros)), ["Diesel: €1.8590"]);
}

#[test]
fn a_date_is_a_sales_end_and_never_a_price() {
    let reading =
        read("GBP", xlsx(&[("A", sheet_xml("Item,Price,Sale price,Sale ends\nA,10,8,46204@3\nB,46204@3\nC,3"))]));
    assert_eq!(lines(&reading), ["A: £10.00, sale £8.00 until 1 July 2026", "C: £3.00"]);
}

#[test]
fn visible_sheets_are_categories_and_hidden_things_stay_hidden() {
    let sheet = |rows| sheet_xml(&format!("Item,Price\n{rows}"));
    let reading =
        read("GBP", xlsx(&[("!Staff", sheet("Tea,1")), ("Drinks", sheet("Tea,2\n!Mead,9")), ("Food", sheet("Bun,3"))]));
    assert_eq!(lines(&reading), ["Drinks / Tea: £2.00", "Food / Bun: £3.00"]);
    assert_eq!(skipped(&reading), [(3, "Mead")]);
}

#[test]
fn sheets_that_compete_or_look_private_are_asked_about() {
    let sheet = |rows| sheet_xml(&format!("Item,Price\n{rows}"));
    let years = xlsx(&[("2025", sheet("Tea,1")), ("2026", sheet("Tea,2"))]);
    assert_eq!(question("GBP", &years).key, "sheet");
    assert_eq!(lines(&read_with("GBP", &years, &[("sheet", "2026")]).unwrap()), ["Tea: £2.00"]);
    assert_eq!(read_with("GBP", &years, &[("sheet", "all")]).unwrap().listings.len(), 2);
    assert!(read_with("GBP", &years, &[("sheet", "2027")]).unwrap_err().to_string().contains("2025, 2026"));
    assert!(
        question("GBP", xlsx(&[("Menu", sheet("Tea,2")), ("Our costs", sheet("Milk,1"))]))
            .message
            .contains("Our costs")
    );
}

#[test]
fn xls() {
    let file = include_bytes!("../fixtures/farm-shop.xls");
    assert_eq!(
        lines(&read("EUR", file)),
        ["Käse: €24.00, sale €20.00 until 1 July 2026", "Diesel: €1.8590", "Hoffest: From €1,250.00"]
    );
    assert_eq!(question("GBP", file).key, "currency");
}

#[test]
fn opendocument() {
    let row = |attributes: &str, name, price: &str| {
        let padding = r#"<table:table-cell table:number-columns-repeated="16000"/>"#;
        format!("<table:table-row {attributes}>{}{price}{padding}</table:table-row>", ods_text(name))
    };
    let price = r#"<table:table-cell office:value-type="currency" office:currency="CAD" office:value="1250.5">
        <office:annotation><text:p>cost 3</text:p></office:annotation><text:p>1 250,50 $</text:p></table:table-cell>"#;
    let rows = row("", "Item", &ods_text("Price"))
        + &row("", "Oak<text:s/>door", price)
        + &row(r#"table:visibility="collapse""#, "Old", price);
    let padding = r#"<table:table-row table:number-rows-repeated="1048000"><table:table-cell/></table:table-row>"#;
    let book = ods(&format!(
        r#"<table:table table:name="Off" table:style-name="off">{rows}</table:table><table:table table:name="On">{rows}{padding}</table:table>"#
    ));
    assert_eq!(lines(&read("CAD", &book)), ["Oak door: CAD 1,250.50"]);
    assert_eq!(question("USD", &book).key, "currency");
}
