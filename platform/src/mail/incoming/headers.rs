use std::{collections::HashSet, sync::LazyLock};

use mail_parser::{HeaderForm, HeaderName, HeaderValue, Message, MimeHeaders};
use regex::Regex;

const RECIPIENTS: [&str; 7] = ["To", "Cc", "Bcc", "Delivered-To", "X-Original-To", "Envelope-To", "X-Envelope-To"];
const ONLY_ON_AUTOMATIC_MAIL: [&str; 6] =
    ["X-Autoreply", "X-Autorespond", "X-Autoresponder", "X-Failed-Recipients", "List-Id", "List-Post"];

/// For responders that set no header.
static AUTOMATIC_SUBJECT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = "(?i)^(auto(matic)?[ -]?(reply|response)|out of (the )?office( auto ?reply)?|undeliverable\
        |automatische antwort|abwesenheitsnotiz|réponse automatique|respuesta automática|automatisch antwoord\
        |risposta automatica)\\s*:";
    Regex::new(pattern).expect("the pattern is valid")
});

/// Comments and quoted strings, which repeat what the sender wrote.
static ASIDES: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""(\\.|[^"\\])*"|\([^()]*\)"#).expect("the pattern is valid"));
static DMARC_FAILED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(^|;)\s*dmarc\s*=\s*fail\b").expect("the pattern is valid"));

/// With two authors, the server may have checked one and we the other.
pub fn author(message: &Message) -> Option<String> {
    let [author] = addresses(message, "From").try_into().ok()?;
    (values(message, "From").count() == 1).then_some(author)
}

pub fn recipients(message: &Message) -> Vec<String> {
    distinct(RECIPIENTS.iter().flat_map(|name| addresses(message, name)))
}

pub fn is_automatic(message: &Message) -> bool {
    let first_word = |value: &str| value.split([' ', ';', '(']).next().unwrap_or_default().to_owned();
    let is_daemon = |address: &String| address.starts_with("mailer-daemon@") || address.starts_with("postmaster@");
    let mut precedence = values(message, "Precedence").chain(values(message, "X-Precedence"));
    values(message, "Auto-Submitted").any(|value| first_word(&value) != "no")
        || precedence.any(|value| matches!(&*first_word(&value), "bulk" | "junk" | "list" | "auto_reply"))
        || ONLY_ON_AUTOMATIC_MAIL.iter().any(|name| values(message, name).any(|value| value != "no"))
        || values(message, "Return-Path").any(|value| value == "<>")
        || message.is_content_type("multipart", "report")
        || addresses(message, "From").iter().any(is_daemon)
        || message.subject().is_some_and(|subject| AUTOMATIC_SUBJECT.is_match(subject))
}

/// Only the topmost header is our own server's. Those below it may be the sender's work.
pub fn fails_authentication(message: &Message) -> bool {
    let topmost = values(message, "Authentication-Results").next();
    topmost.is_some_and(|results| DMARC_FAILED.is_match(&ASIDES.replace_all(&results, " ")))
}

pub fn distinct(items: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = HashSet::new();
    items.filter(|item| seen.insert(item.clone())).collect()
}

/// From the top down, in lower case.
fn values<'a>(message: &'a Message, name: &'a str) -> impl Iterator<Item = String> + 'a {
    let headers = message.headers().iter().filter(move |header| header.name().eq_ignore_ascii_case(name));
    headers
        .filter_map(|header| message.raw_message.get(header.offset_start as usize..header.offset_end as usize))
        .map(|value| String::from_utf8_lossy(value).trim().to_lowercase())
}

fn addresses(message: &Message, name: &'static str) -> Vec<String> {
    let values = message.header_as(HeaderName::from(name), HeaderForm::Addresses);
    let all = values.iter().filter_map(HeaderValue::as_address).flat_map(|list| list.iter());
    all.filter_map(|one| one.address())
        .filter(|address| address.contains('@') && !address.contains(char::is_control))
        .map(str::to_lowercase)
        .collect()
}
