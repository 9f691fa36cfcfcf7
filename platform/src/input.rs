//! Cleans and checks what people and agents type, collecting every problem so that one answer names them all.

use email_address::{EmailAddress, Options};
use serde::{Deserialize, Serialize};
use url::Url;

use crate::{Error, Problem, Result};

#[derive(Default)]
pub(crate) struct Checker {
    problems: Vec<Problem>,
}

impl Checker {
    pub fn refuse(&mut self, field: &str, message: impl Into<String>) {
        self.problems.push(Problem { field: field.into(), message: message.into() });
    }

    /// Keeps the value, or records why there is none.
    pub fn take<T>(&mut self, field: &str, parsed: Result<T, String>) -> Option<T> {
        parsed.map_err(|message| self.refuse(field, message)).ok()
    }

    pub fn optional_text(&mut self, field: &str, typed: &str, max: usize) -> Option<String> {
        let text = typed.replace("\r\n", "\n").replace('\r', "\n");
        let text = text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', "");
        self.within(field, text.trim().to_owned(), max)
    }

    pub fn optional_line(&mut self, field: &str, typed: &str, max: usize) -> Option<String> {
        let words = typed.split(|c: char| c == ' ' || c.is_control()).filter(|word| !word.is_empty());
        self.within(field, words.collect::<Vec<_>>().join(" ").trim().to_owned(), max)
    }

    pub fn text(&mut self, field: &str, typed: &str, max: usize) -> String {
        let text = self.optional_text(field, typed, max);
        self.required(field, text)
    }

    pub fn line(&mut self, field: &str, typed: &str, max: usize) -> String {
        let line = self.optional_line(field, typed, max);
        self.required(field, line)
    }

    pub fn optional_email(&mut self, field: &str, typed: &str) -> Option<String> {
        let email = normal_email(typed);
        let options = Options::default().with_required_tld().without_display_text().without_domain_literal();
        let plain = !email.contains(|c: char| c.is_control() || c.is_whitespace() || c == '"');
        let valid = plain && email.len() <= 254 && EmailAddress::parse_with_options(&email, options).is_ok();
        if !email.is_empty() && !valid {
            self.refuse(field, "Give an email address, such as name@example.com.");
        }
        Some(email).filter(|email| !email.is_empty())
    }

    pub fn email(&mut self, field: &str, typed: &str) -> String {
        let email = self.optional_email(field, typed);
        self.required(field, email)
    }

    pub fn optional_web_address(&mut self, field: &str, typed: &str) -> Option<WebAddress> {
        let line = self.optional_line(field, typed, 500)?;
        self.take(field, line.try_into())
    }

    pub fn at_most(&mut self, field: &str, count: usize, max: usize) {
        if count > max {
            self.refuse(field, format!("Give at most {max}; this has {count}."));
        }
    }

    pub fn finish(self) -> Result<()> {
        if self.problems.is_empty() { Ok(()) } else { Err(Error::Invalid(self.problems)) }
    }

    fn within(&mut self, field: &str, text: String, max: usize) -> Option<String> {
        let length = text.chars().count();
        if length > max {
            self.refuse(field, format!("Use at most {max} characters; this has {length}."));
        }
        (length > 0).then_some(text)
    }

    fn required(&mut self, field: &str, text: Option<String>) -> String {
        text.unwrap_or_else(|| {
            self.refuse(field, "This must not be empty.");
            String::new()
        })
    }
}

pub(crate) fn normal_email(typed: &str) -> String {
    typed.trim().to_lowercase()
}

/// A link that is safe to put in a page: `http` or `https`, never `javascript:`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct WebAddress(Url);

impl WebAddress {
    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }

    pub fn host(&self) -> &str {
        self.0.host_str().unwrap_or_default()
    }
}

impl TryFrom<String> for WebAddress {
    type Error = String;

    fn try_from(typed: String) -> Result<Self, String> {
        // People leave out the scheme.
        let full = if typed.contains("://") { typed } else { format!("https://{typed}") };
        Url::parse(&full)
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"))
            .filter(|url| url.username().is_empty() && url.password().is_none())
            .filter(|url| url.host_str().is_some_and(|host| host.contains('.')))
            .map(Self)
            .ok_or_else(|| "Give a web address, such as https://example.com.".into())
    }
}

/// The last part of a path, short, and without characters that hide or reorder what a name really says.
pub(crate) fn file_name(sent: &str) -> String {
    let is_hidden = |c: char| {
        c.is_control() || matches!(c, '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let name = sent.rsplit(['/', '\\']).next().unwrap_or_default().replace(is_hidden, "");
    let name: Vec<char> = name.trim().trim_start_matches('.').chars().collect();
    // The end is kept, since that is where the type is.
    Some(String::from_iter(&name[name.len().saturating_sub(120)..]))
        .filter(|name| !name.is_empty())
        .unwrap_or("file".into())
}
