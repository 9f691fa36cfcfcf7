//! The same words as plain text and as HTML. Styles are inline, since many mail programs drop style sheets.

use quick_xml::escape::partial_escape;

use super::Mail;

const PAGE: &str = "max-width:600px;margin:0 auto;padding:16px;color:#1b211e;\
    font:16px/1.5 -apple-system,'Segoe UI',Roboto,Helvetica,Arial,sans-serif;overflow-wrap:anywhere";
const PARAGRAPH: &str = "margin:0 0 16px";
const TOP_LINE: &str = "margin:0 0 24px;font-size:13px;color:#59615c";
const FOOTER: &str = "margin:24px 0 0;padding-top:16px;border-top:1px solid #e0ded7;font-size:13px;color:#59615c";
// A border and not padding, which Outlook ignores on a link.
const BUTTON: &str = "display:inline-block;border:solid #12664f;border-width:10px 20px;border-radius:8px;\
    background:#12664f;color:#ffffff;font-weight:600;text-decoration:none";

pub fn text(mail: &Mail) -> String {
    let blocks = [
        mail.top_line.clone(),
        Some(mail.text.clone()),
        mail.link.as_ref().map(|(label, url)| format!("{label}:\n{url}")),
        Some(mail.footer.clone()),
        mail.unsubscribe_url.as_ref().map(|url| format!("Unsubscribe:\n{url}")),
    ];
    let blocks: Vec<_> = blocks.iter().flatten().map(|block| clean(block)).filter(|block| !block.is_empty()).collect();
    blocks.join("\n\n") + "\n"
}

pub fn html(mail: &Mail) -> String {
    let mut blocks = Vec::from_iter(mail.top_line.iter().map(|line| paragraph(TOP_LINE, &lines(line))));
    blocks.extend(clean(&mail.text).split("\n\n").map(|text| paragraph(PARAGRAPH, &lines(text))));
    blocks.extend(mail.link.iter().map(|(label, url)| paragraph("margin:24px 0", &link(BUTTON, label, url))));

    let unsubscribe = mail.unsubscribe_url.iter().map(|url| link("color:#59615c", "Unsubscribe", url));
    let footer: Vec<_> = [lines(&mail.footer)].into_iter().chain(unsubscribe).filter(|html| !html.is_empty()).collect();
    if !footer.is_empty() {
        blocks.push(paragraph(FOOTER, &footer.join("<br>\n")));
    }
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\
         <meta name=\"viewport\" content=\"width=device-width,initial-scale=1\"></head>\n\
         <body style=\"margin:0;background:#ffffff\"><div style=\"{PAGE}\">\n{}\n</div></body></html>\n",
        blocks.join("\n")
    )
}

fn paragraph(style: &str, html: &str) -> String {
    format!("<p dir=\"auto\" style=\"{style}\">{html}</p>")
}

fn link(style: &str, label: &str, url: &str) -> String {
    format!("<a href=\"{}\" style=\"{style}\">{}</a>", lines(url), lines(label))
}

fn lines(text: &str) -> String {
    partial_escape(clean(text)).replace('"', "&quot;").replace('\n', "<br>\n")
}

fn clean(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', "").trim().to_owned()
}
