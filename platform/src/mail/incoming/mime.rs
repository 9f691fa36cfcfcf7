//! mail-parser follows mails inside mails to any depth, and overflows the stack on a deep enough nest. That would
//! abort the whole program, so attached mails are hidden from it and stay plain bytes.

use std::sync::LazyLock;

use mail_parser::{Message, MessageParser, MessagePart, MimeHeaders, parsers::MessageStream};
use regex::bytes::Regex;

const MOST_PARTS: usize = 500;
/// A longer header might name any type, so it is sealed unread.
const LONGEST_TYPE: usize = 16 * 1024;
const SEALED_TYPE: &str = "x";

/// As leniently as the parser finds the header: anywhere, and with spaces in its name.
static CONTENT_TYPE: LazyLock<Regex> = LazyLock::new(|| {
    let name: String = "content-type".chars().map(|letter| format!(r"{letter}\s*")).collect();
    Regex::new(&format!("(?i-u){name}:")).expect("the pattern is valid")
});

/// A copy in which every attached mail has a type that the parser does not know.
pub fn seal(raw: &[u8]) -> Option<Vec<u8>> {
    let mut sealed = raw.to_vec();
    let starts: Vec<_> = CONTENT_TYPE.find_iter(raw).map(|name| name.end()).take(MOST_PARTS + 1).collect();
    if starts.len() > MOST_PARTS {
        return None;
    }
    for start in starts {
        let mut stream = MessageStream::new(&raw[start..raw.len().min(start + LONGEST_TYPE)]);
        let value = stream.parse_content_type();
        let kind = value.as_content_type().map(|kind| (kind.ctype(), kind.subtype()));
        let nests = matches!(kind, Some(("message", Some("rfc822" | "global")) | ("multipart", Some("digest"))));
        if nests || stream.offset() >= LONGEST_TYPE {
            sealed[start..start + 2].copy_from_slice(format!("{SEALED_TYPE}/").as_bytes());
        }
    }
    Some(sealed)
}

pub fn parse(sealed: &[u8]) -> Option<Message<'_>> {
    MessageParser::new()
        .parse(sealed)
        .filter(|message| message.parts.first().is_some_and(|root| !root.headers.is_empty()))
}

pub fn is_attached_mail(part: &MessagePart) -> bool {
    part.content_type().is_some_and(|kind| kind.ctype() == SEALED_TYPE)
}
