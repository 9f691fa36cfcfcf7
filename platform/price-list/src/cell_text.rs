//! Makes a cell's text fit to publish, and reads the words for yes and no.

use std::{borrow::Cow, sync::LazyLock};

use regex::{Captures, Regex};
use unicode_normalization::UnicodeNormalization;

use prices::price::fold;

/// Converting has a cost, and only the start of a longer text is kept anyway.
const MAX_HTML: usize = 100_000;

/// Only real tags and entities count, so `<5 kg` and `R&D` stay as they are.
static HTML: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = concat!(
        r"(?i-u)</[a-z][a-z0-9]*>|<!--|&(?:[a-z]{2,8}|#[0-9]{2,6}|#x[0-9a-f]{2,5});",
        r"|<(?:p|br|hr|div|span|ul|ol|li|img|meta|b|i|h[1-6]|strong|em|a|table|script|style|iframe)[\s/>]",
    );
    Regex::new(pattern).expect("the pattern is valid")
});

/// Tags lose their attributes first: the converter takes quadratic time over tags that never end.
static TAG: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"<(/?[A-Za-z][A-Za-z0-9]*)[^<>]*>|<!--|<").expect("the pattern is valid"));

fn without_html(text: &str) -> Cow<'_, str> {
    let text = &text[..text.floor_char_boundary(MAX_HTML)];
    // Shops guard their exports against formulas with an apostrophe.
    let text = text.strip_prefix('\'').filter(|rest| rest.starts_with(['=', '+', '-', '@'])).unwrap_or(text);
    if !text.contains(['<', '&']) || !HTML.is_match(text) {
        return text.into();
    }
    let bare = TAG.replace_all(text, |found: &Captures| match found.get(1) {
        Some(name) => format!("<{}>", name.as_str()),
        None => if &found[0] == "<" { "&lt;" } else { "<!--" }.into(),
    });
    nanohtml2text::html2text(&bare).into()
}

fn push_words(out: &mut String, text: &str) {
    let words =
        text.split(|c: char| c.is_whitespace() || c.is_control() || c == '\u{feff}').filter(|word| !word.is_empty());
    for (index, word) in words.enumerate() {
        out.push_str(if index > 0 { " " } else { "" });
        // A Mac may save `ü` as two characters, which would not match the name that is stored.
        if word.is_ascii() { out.push_str(word) } else { out.extend(word.nfc()) }
    }
}

pub fn shorten(mut text: String, limit: usize) -> String {
    if text.len() > limit && text.chars().count() > limit {
        text = text.chars().take(limit - 1).collect::<String>().trim_end().to_owned() + "…";
    }
    text
}

/// Plain text on one line, if there is any.
pub fn line(text: &str, limit: usize) -> Option<String> {
    let mut line = String::with_capacity(text.len().min(limit));
    push_words(&mut line, &without_html(text));
    Some(shorten(line, limit)).filter(|line| !line.is_empty())
}

/// Plain text that keeps its line breaks, with at most one empty line in a row.
pub fn paragraphs(text: &str) -> Option<String> {
    let mut out = String::with_capacity(text.len().min(MAX_HTML));
    let mut gap = "";
    for line in without_html(text).replace("\r\n", "\n").split(['\n', '\r']) {
        if line.trim().is_empty() {
            gap = if out.is_empty() { "" } else { "\n\n" };
        } else {
            out.push_str(gap);
            push_words(&mut out, line);
            gap = "\n";
        }
    }
    Some(out).filter(|text| !text.is_empty())
}

/// A cell as a message quotes it.
pub fn excerpt(text: &str) -> String {
    let mut line = String::new();
    push_words(&mut line, &text[..text.floor_char_boundary(400)]);
    shorten(line, 60)
}

/// Folded letters and digits only, which is how headers and flags are compared.
pub fn key(text: &str) -> String {
    let mut key = fold(&text[..text.floor_char_boundary(200)]);
    key.retain(char::is_alphanumeric);
    key
}

/// The same for texts that differ only in case, spacing, marks and markup. It is stored, so it must never change.
pub fn fingerprint(text: &str) -> u64 {
    let plain = without_html(text);
    let letters = plain.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).take(1_000);
    // FNV-1a
    letters.fold(0xcbf2_9ce4_8422_2325, |hash, letter| (hash ^ u64::from(letter)).wrapping_mul(0x0100_0000_01b3))
}

pub fn is_among(word: &str, words: &str) -> bool {
    words.as_bytes().split(|byte| *byte == b' ').any(|listed| listed == word.as_bytes())
}

pub fn yes_or_no(text: &str) -> Option<bool> {
    const YES: &str = "yes y true 1 x on ja j wahr waar oui o vrai si s verdadero vero";
    const NO: &str = "no n false 0 off nein falsch nee onwaar non faux falso";
    match text {
        "✓" | "✔" | "☑" => Some(true),
        "✗" | "✘" | "☐" | "-1" | "'-1" => Some(false),
        _ => {
            Some(key(text)).and_then(|key| is_among(&key, YES).then_some(true).or(is_among(&key, NO).then_some(false)))
        }
    }
}

/// Whether a status says that buyers are not to see the item.
pub fn is_withheld(status: &str) -> bool {
    const WITHHELD: &str = "draft archived archive hidden invisible inactive disabled private pending unlisted \
        unpublished notpublished notactive notvisible deleted trash discontinued obsolete retired withdrawn expired \
        internal unavailable notavailable notforsale donotpublish offline entwurf archiviert versteckt verborgen \
        ausgeblendet inaktiv deaktiviert gesperrt geloscht eingestellt privat intern brouillon archivee masque cache \
        inactif desactive prive supprime borrador archivado oculto inactivo desactivado descatalogado privado baja \
        concept gearchiveerd inactief vervallen verwijderd bozza archiviato nascosto inattivo disattivato privato \
        fuoriproduzione";
    !status.is_empty() && (yes_or_no(status) == Some(false) || is_among(&key(status), WITHHELD))
}
