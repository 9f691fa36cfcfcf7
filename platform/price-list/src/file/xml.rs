//! Streams XML of bounded depth. Entities that a document defines for itself are never expanded.

use std::io::BufRead;

use quick_xml::{
    Reader, XmlVersion,
    escape::resolve_xml_entity,
    events::{BytesStart, Event},
};

use crate::Refusal;

const MAX_DEPTH: usize = 64;

/// Names are without their namespace prefix.
pub enum Step<'a> {
    Open(&'a str, &'a BytesStart<'a>),
    Text(&'a str),
    Close(&'a str),
}

pub fn walk(input: impl BufRead, mut visit: impl FnMut(Step) -> Result<(), Refusal>) -> Result<(), Refusal> {
    let damaged = |cause: &dyn std::fmt::Display| Refusal::damaged("XML", cause);
    let mut reader = Reader::from_reader(input);
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().allow_dangling_amp = true;
    let (mut buffer, mut depth) = (Vec::new(), 0);
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer).map_err(|error| damaged(&error))? {
            Event::Start(_) if depth == MAX_DEPTH => return Err(damaged(&"it is nested too deeply")),
            Event::Start(tag) => {
                depth += 1;
                visit(Step::Open(tag.local_name().as_ref(), &tag))?;
            }
            Event::End(tag) => {
                depth -= 1;
                visit(Step::Close(tag.local_name().as_ref()))?;
            }
            Event::Text(text) => visit(Step::Text(&text.xml10_content()))?,
            Event::CData(text) => visit(Step::Text(&text.xml10_content()))?,
            Event::GeneralRef(entity) => {
                let name = entity.xml10_content();
                let known = entity.resolve_char_ref().ok().flatten().map(String::from);
                let known = known.or_else(|| resolve_xml_entity(&name).map(String::from));
                visit(Step::Text(&known.unwrap_or_else(|| format!("&{name};"))))?;
            }
            Event::Eof if depth > 0 => return Err(damaged(&"it is cut short")),
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

pub fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let mut attributes = tag.attributes();
    let found =
        attributes.with_checks(false).flatten().find(|attribute| attribute.key.local_name().as_ref() == name)?;
    found.normalized_value(XmlVersion::Implicit1_0).ok().map(String::from)
}

pub fn number(tag: &BytesStart, name: &str) -> Option<u32> {
    attribute(tag, name)?.parse::<u64>().ok().map(|number| number.try_into().unwrap_or(u32::MAX))
}
