use mail_parser::{Message, MessagePart, MimeHeaders, PartType};

use super::html;

/// The whole body as plain text, in which quotes start with `>`.
pub fn text(message: &Message) -> String {
    let plain = joined(message.text_bodies());
    if plain.trim().is_empty() { joined(message.html_bodies()) } else { plain }
}

/// Apple Mail starts a new part after each photo.
fn joined<'a>(parts: impl Iterator<Item = &'a MessagePart<'a>>) -> String {
    parts.filter_map(part_text).collect::<Vec<_>>().join("\n")
}

fn part_text(part: &MessagePart) -> Option<String> {
    let says = |name, value: &str| {
        part.content_type().and_then(|kind| kind.attribute(name)).is_some_and(|set| set.eq_ignore_ascii_case(value))
    };
    match &part.body {
        PartType::Html(source) => Some(html::to_text(source)),
        PartType::Text(text) if says("format", "flowed") => Some(unwrap_flowed(text, says("delsp", "yes"))),
        PartType::Text(text) => Some(text.to_string()),
        _ => None,
    }
}

/// RFC 3676: a line that ends in a space goes on in the next, if that is quoted as deeply.
fn unwrap_flowed(text: &str, delete_space: bool) -> String {
    let mut unwrapped = String::new();
    let mut open_depth = None;
    for line in text.lines() {
        let unquoted = line.trim_start_matches('>');
        let depth = line.len() - unquoted.len();
        let words = unquoted.strip_prefix(' ').unwrap_or(unquoted);
        if open_depth != Some(depth) {
            unwrapped.push('\n');
            unwrapped += &"> ".repeat(depth);
        }
        let goes_on = words.ends_with(' ') && words != "-- ";
        unwrapped += if goes_on && delete_space { &words[..words.len() - 1] } else { words };
        open_depth = goes_on.then_some(depth);
    }
    unwrapped
}
