//! Finds links to us, also when they are wrapped over lines or packed into a link scanner's own.

use std::sync::LazyLock;

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use percent_encoding::percent_decode_str;
use regex::Regex;
use url::Url;

use super::{LINK, phrases::pattern};

const MOST_PIECES: usize = 40;
/// Programs wrap at about 72 characters, so a shorter line ended of its own accord.
const FULL_LINE: usize = 60;

/// A run of the characters that a link can hold.
static RUN: LazyLock<Regex> = LazyLock::new(|| pattern("[!#-;=?-~]+"));
static SCHEME: LazyLock<Regex> = LazyLock::new(|| pattern("(?i)https?:/"));
static NEXT_LINE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[ \t]*\n[> \t]*([!#-;=?-~]+)"));
static WORD_OR_NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^[(*_]?([A-Z]?[a-z']{1,20}(-[A-Za-z][a-z]+)?|[A-Z]{1,12}|[-+$0-9.,:/%_*]+|www\..*|.*@.*)[-.,:;!?)*_]*$")
});
/// A mark with its brackets, and with the target that a scanner gave it.
static BRACKETED: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r"(<{LINK}>|{LINK})( ?<({LINK}|https?://[^<>\s]*)>)?")));

pub struct OurLinks {
    host: String,
    /// The host, and no longer name or mail address that holds it.
    whole_host: Regex,
    base64_origin: String,
}

impl OurLinks {
    pub fn new(origin: &str) -> Self {
        let host = Url::parse(origin).ok().and_then(|url| url.host_str().map(String::from));
        let host = host.unwrap_or_else(|| origin.to_lowercase());
        let whole_host = pattern(&format!(r"(^|[^a-z0-9.@-]){}($|[^a-z0-9.-]|\.($|[^a-z0-9]))", regex::escape(&host)));
        let whole_groups = &origin.as_bytes()[..origin.len() / 3 * 3];
        Self { host, whole_host, base64_origin: URL_SAFE_NO_PAD.encode(whole_groups) }
    }

    /// Puts [`LINK`] in the place of each.
    pub fn mark(&self, text: &str) -> String {
        let mut marked = String::new();
        let (mut copied, mut searched, mut joined) = (0, 0, 0);
        while let Some(run) = RUN.find_at(text, searched) {
            searched = run.end();
            let start = match SCHEME.find(run.as_str()) {
                Some(scheme) if !self.is_ours(&run.as_str()[..scheme.start()]) => run.start() + scheme.start(),
                None if !run.as_str().to_ascii_lowercase().contains(&self.host) => continue,
                _ => run.start(),
            };
            // A piece of someone else's link may still be a link of ours by itself.
            if start < joined && !self.is_ours(run.as_str()) {
                continue;
            }
            let (link, end) = unwrapped(text, start, run.end(), &self.host);
            joined = end;
            if self.is_ours(&link) || self.is_ours(&text[start..run.end()]) {
                marked += &text[copied..start];
                marked.push(LINK);
                copied = start + text[start..end].trim_end_matches(['.', ',', ';', ':', '!', '?', ')', ']']).len();
                searched = end;
            }
        }
        marked += &text[copied..];
        BRACKETED.replace_all(&marked, LINK.to_string()).into_owned()
    }

    fn is_ours(&self, link: &str) -> bool {
        let mut plain = link.to_ascii_lowercase();
        if plain.contains("urldefense") {
            // Proofpoint's second form writes `-` for `%` and `_` for `/`.
            plain = format!("{plain} {}", plain.replace('-', "%").replace('_', "/"));
        }
        // Each scanner on the way encodes it once more.
        for _ in 0..4 {
            plain = percent_decode_str(&plain).decode_utf8_lossy().into_owned();
        }
        // Our bare name is no link.
        plain.contains('/') && (self.whole_host.is_match(&plain) || link.contains(&self.base64_origin))
    }
}

/// The link that starts at `start` with the pieces that carry it on in later lines, and where the last piece ends.
fn unwrapped(text: &str, start: usize, first_end: usize, host: &str) -> (String, usize) {
    let (mut link, mut end) = (text[start..first_end].to_owned(), first_end);
    let is_bracketed = text[..start].ends_with('<');
    for _ in 0..MOST_PIECES {
        let Some(piece) = NEXT_LINE.captures(&text[end..]).and_then(|next| next.get(1)) else { break };
        let after = &text[end + piece.end()..];
        let is_enclosed = is_bracketed && (after.starts_with('>') || after.starts_with('\n'));
        let was_full = text[..end].bytes().rev().take(FULL_LINE).take_while(|byte| *byte != b'\n').count() == FULL_LINE;
        let looks_encoded = !WORD_OR_NUMBER.is_match(piece.as_str()) && (was_full || piece.len() >= 8);
        let is_new_link = SCHEME.find(piece.as_str()).is_some_and(|scheme| scheme.start() == 0);
        let splits_host = host
            .char_indices()
            .skip(1)
            .any(|(at, _)| link.ends_with(&host[..at]) && piece.as_str().starts_with(&host[at..]));
        if !(is_enclosed || splits_host || looks_encoded && !is_new_link) {
            break;
        }
        link += piece.as_str();
        end += piece.end();
    }
    (link, end)
}
