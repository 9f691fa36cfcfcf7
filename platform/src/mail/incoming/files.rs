use std::collections::HashMap;

use mail_parser::{
    Encoding, Message, MessagePart, MimeHeaders, PartType,
    decoders::{base64::base64_decode, quoted_printable::quoted_printable_decode},
};

use super::{
    File, body,
    html::{self, Shown},
    mime, one_line,
};
use crate::mail::quoting::Sieve;

/// An image in the text is decoration up to about 300 by 200 pixels, unless it has the weight of a photo.
const LOGO_PIXELS: usize = 60_000;
const LOGO_BYTES: usize = 100_000;
const DEEPEST_MAIL: usize = 3;
const SIGNATURES: [&str; 3] = ["pkcs7-signature", "x-pkcs7-signature", "pgp-signature"];

pub fn attached(message: &Message, sieve: &Sieve) -> Vec<File> {
    let pages = message.parts.iter().filter(|part| part.is_text_html()).filter_map(MessagePart::text_contents);
    let shown: HashMap<_, _> = pages.flat_map(html::images).collect();
    let is_wanted = |part: &&MessagePart| {
        let in_text = part.content_id().and_then(|id| shown.get(id));
        let is_unnamed_text = part.is_text() && part.attachment_name().is_none();
        !(part.contents().is_empty()
            || is_unnamed_text && subtype(part).is_none_or(|subtype| subtype != "calendar")
            || subtype(part).is_some_and(|subtype| SIGNATURES.contains(&subtype))
            || in_text.is_some_and(|shown| is_logo(part.contents(), *shown))
            || holds_our_link(part, sieve, DEEPEST_MAIL))
    };
    message.attachments().filter(is_wanted).map(|part| File { name: name(part), bytes: bytes(message, part) }).collect()
}

fn subtype<'a>(part: &'a MessagePart) -> Option<&'a str> {
    part.content_type()?.subtype()
}

fn is_logo(image: &[u8], shown: Shown) -> bool {
    let Ok(size) = imagesize::blob_size(image) else { return false };
    let scaled = |side: usize, to: usize, from: usize| side.saturating_mul(to) / from.max(1);
    let (width, height) = match shown {
        (Some(width), Some(height)) => (width, height),
        (Some(width), None) => (width, scaled(size.height, width, size.width)),
        (None, Some(height)) => (scaled(size.width, height, size.height), height),
        (None, None) => (size.width, size.height),
    };
    image.len() <= LOGO_BYTES && width.saturating_mul(height) <= LOGO_PIXELS
}

/// People attach our own mail, and with it their link. What nests too deeply to look into counts as holding one.
fn holds_our_link(part: &MessagePart, sieve: &Sieve, depth: usize) -> bool {
    let is_mail = mime::is_attached_mail(part) || name(part).to_lowercase().ends_with(".eml");
    if !is_mail {
        return part.is_text_html() && sieve.finds_link(&html::to_text(part.text_contents().unwrap_or_default()));
    }
    let Some(sealed) = mime::seal(part.contents()).filter(|_| depth > 0) else { return true };
    sieve.finds_link(&String::from_utf8_lossy(&sealed))
        || mime::parse(&sealed).is_some_and(|mail| {
            sieve.finds_link(&body::text(&mail))
                || mail.attachments().any(|part| holds_our_link(part, sieve, depth - 1))
        })
}

fn name(part: &MessagePart) -> String {
    let given = one_line(part.attachment_name().unwrap_or_default().rsplit(['/', '\\']).next().unwrap_or_default());
    match subtype(part) {
        _ if !given.is_empty() => given,
        _ if mime::is_attached_mail(part) => "mail.eml".into(),
        Some("calendar") => "invitation.ics".into(),
        Some(ending @ ("jpeg" | "png" | "gif" | "webp" | "heic" | "pdf")) => format!("attachment.{ending}"),
        _ => "attachment".into(),
    }
}

/// The parser turns text files into UTF-8, which would damage a spreadsheet's CSV.
fn bytes(message: &Message, part: &MessagePart) -> Vec<u8> {
    let source = message.raw_message.get(part.offset_body as usize..part.offset_end as usize);
    let original = source.filter(|_| matches!(part.body, PartType::Text(_) | PartType::Html(_)));
    let original = original.and_then(|source| match part.encoding {
        Encoding::Base64 => base64_decode(source),
        Encoding::QuotedPrintable => quoted_printable_decode(source),
        Encoding::None => Some(source.to_vec()),
    });
    original.unwrap_or_else(|| part.contents().to_vec())
}
