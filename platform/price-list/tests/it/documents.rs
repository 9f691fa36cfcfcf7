//! PDFs, Word files, pages and typed text, and the writers that make them for the tests.

use crate::reader::{lines, read, suggested, zipped};

/// A text, and how far it stands from the left and the bottom of its page.
pub type Placed = (usize, usize, String);

/// A page without text shows a picture.
pub fn pdf(pages: &[Vec<Placed>]) -> Vec<u8> {
    let kids: String = (0..pages.len()).map(|page| format!("{} 0 R ", 4 + 2 * page)).collect();
    let mut objects: Vec<Vec<u8>> = vec![
        "<</Type/Catalog/Pages 2 0 R>>".into(),
        format!("<</Type/Pages/Count {}/Kids[{kids}]>>", pages.len()).into(),
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>".into(),
    ];
    for page in pages {
        let shown: String =
            page.iter().map(|(x, y, text)| format!("BT /F 10 Tf {x} {y} Td ({text}) Tj ET\n")).collect();
        let shown =
            if page.is_empty() { "500 0 0 500 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI".into() } else { shown };
        let shown = encoding_rs::WINDOWS_1252.encode(&shown).0;
        let resources = "/MediaBox[0 0 842 842]/Resources<</Font<</F 3 0 R>>>>";
        objects.push(format!("<</Type/Page/Parent 2 0 R{resources}/Contents {} 0 R>>", objects.len() + 2).into());
        objects.push([format!("<</Length {}>>stream\n", shown.len()).as_bytes(), &shown, b"\nendstream"].concat());
    }
    let (mut file, mut index) = (b"%PDF-1.4\n".to_vec(), String::new());
    for (number, object) in objects.iter().enumerate() {
        index += &format!("{:010} 00000 n \n", file.len());
        file.extend([format!("{} 0 obj\n", number + 1).as_bytes(), object, b"\nendobj\n"].concat());
    }
    let (size, start) = (objects.len() + 1, file.len());
    let trailer = format!("trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{start}\n%%EOF");
    file.extend(format!("xref\n0 {size}\n0000000000 65535 f \n{index}{trailer}").bytes());
    file
}

pub fn docx(body: &str) -> Vec<u8> {
    zipped(&[("word/document.xml", &format!("<w:document><w:body>{body}</w:body></w:document>"))])
}

pub fn docx_paragraph(text: &str) -> String {
    format!("<w:p><w:r><w:t>{text}</w:t></w:r></w:p>")
}

#[test]
fn text_as_typed_on_a_phone() {
    assert_eq!(lines(&read("GBP", "Call-out £60")), ["Call-out: £60.00"]);
    let typed = "Hi, our prices\n\nTaps\n- New washer £25\n- Mixer tap: from £80\n\nHeating\nBoiler service £95 + parts\n\
        Labour 45/hr\n\nRing 0113 496 0123";
    assert_eq!(
        lines(&read("GBP", typed)),
        [
            "Taps / New washer: £25.00",
            "Taps / Mixer tap: From £80.00",
            "Heating / Boiler service: £95 + parts",
            "Heating / Labour: £45.00 per hour"
        ]
    );
}

#[test]
fn a_pdf_in_two_columns_with_dot_leaders() {
    let column = |x: usize, items: [(&str, &str); 3]| {
        let line =
            |(index, (name, price)): (usize, (&str, &str))| (x, 700 - 14 * index, format!("{name} ........ {price}"));
        items.into_iter().enumerate().map(line).collect::<Vec<_>>()
    };
    let left = column(50, [("Soup", "£5.50"), ("Olives", "£3"), ("Bread", "£2.20")]);
    let right = column(400, [("Tart", "£6"), ("Sorbet", "£4.50"), ("Cheese", "£9")]);
    assert_eq!(
        lines(&read("GBP", pdf(&[[left, right].concat()]))),
        ["Soup: £5.50", "Olives: £3.00", "Bread: £2.20", "Tart: £6.00", "Sorbet: £4.50", "Cheese: £9.00"]
    );
}

#[test]
fn a_page_of_a_pdf_that_is_a_picture_is_named() {
    let page = vec![(50, 700, "Cut £25".to_owned()), (50, 686, "Shave £12".to_owned())];
    let reading = suggested("GBP", pdf(&[page, Vec::new()]));
    assert_eq!(lines(&reading), ["Cut: £25.00", "Shave: £12.00"]);
    assert!(reading.left_out.iter().any(|part| part.place == "Page 2" && !part.is_explained), "{:?}", reading.left_out);
}

#[test]
fn cards_on_a_page_and_what_it_hides() {
    let card =
        |name: &str, price: &str| format!("<div><h3>{name}</h3><p>Inside and out.</p><span>{price}</span></div>");
    let page = format!(
        "<html><script>var x = '£1'</script><h2>Valeting</h2>{}{}<p hidden>Mates' rate £5</p></html>",
        card("Mini valet", "£30"),
        card("Full valet", "from £75")
    );
    assert_eq!(lines(&read("GBP", page)), ["Valeting / Mini valet: £30.00", "Valeting / Full valet: From £75.00"]);
}

#[test]
fn deleted_text_of_a_word_file_is_not_read() {
    let changed = "<w:p><w:r><w:t>Cut </w:t></w:r><w:del><w:r><w:delText>£20</w:delText></w:r></w:del>\
        <w:ins><w:r><w:t>£25</w:t></w:r></w:ins></w:p>";
    assert_eq!(lines(&read("GBP", docx(&(docx_paragraph("Shave £9") + changed)))), ["Shave: £9.00", "Cut: £25.00"]);
}

#[test]
fn amounts_in_prose_are_a_question() {
    let text = "Cut £25\nShave £12\n\nWe started out charging £4 a head, when the shop next door asked £6 and the one in \
        town £9, and for years we took no more than £30 in a day, though nobody believes that now.";
    let reading = suggested("GBP", text);
    assert_eq!(lines(&reading), ["Cut: £25.00", "Shave: £12.00"]);
    assert_eq!(reading.amounts.to_string(), "6 amounts: 2 published, 4 left out");
    assert_eq!(reading.questions[0].key, "left-out");
}
