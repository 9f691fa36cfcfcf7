//! DOCX and ODT, written out as the HTML that says the same, so that one reader serves pages and documents.

use std::{collections::HashMap, fmt::Write, io::BufRead};

use quick_xml::{escape::partial_escape, events::BytesStart};

use super::xml::{self, Step, attribute};
use crate::{MAX_FILE_BYTES, Refusal};

/// Follows a document's elements, and passes over those whose content is not shown.
fn convert(
    content: impl BufRead,
    unseen: &[&str],
    mut write: impl FnMut(Step, &mut String),
) -> Result<String, Refusal> {
    let (mut html, mut skipped) = (String::from("<pre>"), 0);
    xml::walk(content, |step| {
        match step {
            Step::Open(name, _) if skipped > 0 || unseen.contains(&name) => skipped += 1,
            Step::Close(_) if skipped > 0 => skipped -= 1,
            Step::Text(_) if skipped > 0 => {}
            step => write(step, &mut html),
        }
        if html.len() > MAX_FILE_BYTES {
            Err(Refusal::new("The document holds more than 20 MB of text, which is the limit."))
        } else {
            Ok(())
        }
    })?;
    Ok(html)
}

pub fn from_docx(content: impl BufRead) -> Result<String, Refusal> {
    let (mut css, mut in_text, mut in_run) = (String::new(), false, false);
    // A cell's tag is written once its properties are known.
    let (mut cell, mut has_text) = (None::<String>, false);
    convert(content, &["Fallback", "del", "moveFrom", "instrText", "tabs", "sectPr"], |step, html| match step {
        Step::Open(name, tag) => {
            let value = attribute(tag, "val");
            let is_on = !matches!(value.as_deref(), Some("0" | "false" | "none"));
            if matches!(name, "p" | "tbl") {
                html.extend(cell.take().map(|attributes| format!("<td{attributes}>")));
            }
            match name {
                "p" => {
                    html.push_str("<div>");
                    has_text = false;
                }
                "pStyle" => html.extend(heading_level(&value.unwrap_or_default()).map(|level| format!("<h{level}>"))),
                "r" => {
                    css.clear();
                    in_run = true;
                }
                "b" if is_on => css.push_str("font-weight:bold;"),
                "strike" | "dstrike" if is_on => css.push_str("text-decoration:line-through;"),
                "vanish" if is_on => css.push_str("display:none;"),
                "vertAlign" if value.as_deref() == Some("superscript") => css.push_str("vertical-align:super;"),
                "sz" => css.extend(xml::number(tag, "val").map(|halves| format!("font-size:{}pt;", halves / 2))),
                "t" => {
                    _ = write!(html, "<font style=\"{css}\">");
                    in_text = true;
                }
                "tab" | "ptab" if in_run => html.push('\t'),
                "br" | "cr" => html.push_str("<br>"),
                "noBreakHyphen" => html.push('-'),
                "tbl" => html.push_str("<table>"),
                "tr" => html.push_str("<tr>"),
                "gridBefore" => html.extend(xml::number(tag, "val").map(|count| format!("<td colspan={count}></td>"))),
                "tc" => cell = Some(String::new()),
                "gridSpan" => cell
                    .iter_mut()
                    .for_each(|cell| cell.extend(xml::number(tag, "val").map(|span| format!(" colspan={span}")))),
                "vMerge" if value.as_deref() != Some("restart") => {
                    cell.iter_mut().for_each(|cell| cell.push_str(" data-continues"))
                }
                _ => {}
            }
        }
        Step::Text(text) if in_text => {
            html.push_str(&partial_escape(text));
            has_text |= !text.trim().is_empty();
        }
        Step::Close("t") => {
            html.push_str("</font>");
            in_text = false;
        }
        Step::Close("r") => in_run = false,
        Step::Close("p") => html.push_str(if has_text { "</div>" } else { "</div><hr>" }),
        Step::Close("tbl") => html.push_str("</table>"),
        Step::Close(_) | Step::Text(_) => {}
    })
}

/// From the id of a style, which Word makes from its name in the user's language.
fn heading_level(style: &str) -> Option<u32> {
    let (name, level) = style.split_at(style.trim_end_matches(|c: char| c.is_ascii_digit()).len());
    let is_heading = ["heading", "title", "berschrift", "titel", "titre", "ttulo", "titolo", "kop", "nagwek", "nadpis"]
        .contains(&name.to_lowercase().as_str());
    is_heading.then(|| level.parse().map_or(1, |level: u32| level.saturating_add(1).min(6)))
}

pub fn from_odt(content: impl BufRead) -> Result<String, Refusal> {
    let (mut styles, mut style) = (HashMap::<String, String>::new(), String::new());
    let (mut paragraphs, mut has_text) = (0, false);
    convert(
        content,
        &["tracked-changes", "annotation", "covered-table-cell", "desc", "title", "note-citation"],
        |step, html| match step {
            Step::Open(name, tag) => {
                let css = attribute(tag, "style-name").and_then(|name| styles.get(&name)).cloned().unwrap_or_default();
                let span = |name| xml::number(tag, name).unwrap_or(1);
                match name {
                    "style" => style = attribute(tag, "name").unwrap_or_default(),
                    "text-properties" => drop(styles.insert(style.clone(), odt_css(tag))),
                    "p" | "h" => {
                        _ = write!(html, "<div style=\"{css}\">");
                        html.extend(
                            (name == "h").then(|| format!("<h{}>", span("outline-level").saturating_add(1).min(6))),
                        );
                        (paragraphs, has_text) = (paragraphs + 1, false);
                    }
                    "span" => _ = write!(html, "<font style=\"{css}\">"),
                    "s" => html.push_str(&" ".repeat(span("c").min(8) as usize)),
                    "tab" => html.push('\t'),
                    "line-break" => html.push_str("<br>"),
                    "table" => html.push_str("<table>"),
                    "table-row" => html.push_str("<tr>"),
                    "table-cell" => {
                        _ = write!(
                            html,
                            "<td colspan={} rowspan={}>",
                            span("number-columns-spanned"),
                            span("number-rows-spanned")
                        )
                    }
                    _ => {}
                }
            }
            Step::Text(text) if paragraphs > 0 => {
                html.push_str(&partial_escape(text.replace('\n', " ")));
                has_text |= !text.trim().is_empty();
            }
            Step::Close("p" | "h") => {
                (html.push_str(if has_text { "</div>" } else { "</div><hr>" }), paragraphs -= 1).0
            }
            Step::Close("span") => html.push_str("</font>"),
            Step::Close("table") => html.push_str("</table>"),
            Step::Close(_) | Step::Text(_) => {}
        },
    )
}

fn odt_css(properties: &BytesStart) -> String {
    let is = |name, test: fn(&str) -> bool| attribute(properties, name).is_some_and(|value| test(&value));
    let rules = [
        (is("font-weight", |weight| weight == "bold"), "font-weight:bold;"),
        (is("text-line-through-style", |style| style != "none"), "text-decoration:line-through;"),
        (is("display", |display| display == "none"), "display:none;"),
        (is("text-position", |position| position.starts_with("super")), "vertical-align:super;"),
    ];
    let size = attribute(properties, "font-size").and_then(|size| size.strip_suffix("pt")?.parse::<f32>().ok());
    rules
        .iter()
        .filter(|(applies, _)| *applies)
        .map(|(_, rule)| (*rule).to_owned())
        .chain(size.map(|points| format!("font-size:{points}pt;")))
        .collect()
}
