//! A mail that someone sent us, reduced to what they meant to say.

mod body;
mod files;
mod headers;
mod html;
mod mime;
#[cfg(test)]
mod tests;

use mail_parser::HeaderName;

pub use super::quoting::Ours;
use super::quoting::Sieve;

#[derive(Debug)]
pub struct Incoming {
    /// In lower case. `None` unless the mail names exactly one author.
    pub from: Option<String>,
    /// In lower case, since servers on the way may change the case anyhow.
    pub recipients: Vec<String>,
    /// Without angle brackets.
    pub message_id: Option<String>,
    /// The new words only.
    pub text: String,
    pub files: Vec<File>,
    /// An automatic reply, a bounce, a receipt or mail from a list.
    pub is_automatic: bool,
    /// Our own mail server found that the author's domain did not send it.
    pub fails_authentication: bool,
}

#[derive(Debug, PartialEq)]
pub struct File {
    /// As the sender chose it, less any folders.
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Incoming {
    /// `raw` may be the header alone. `None` if it is no mail, or has an absurd number of parts.
    pub fn parse(raw: &[u8], ours: &Ours) -> Option<Self> {
        let sealed = mime::seal(raw)?;
        let message = mime::parse(&sealed)?;
        let sieve = Sieve::new(ours);
        let files = files::attached(&message, &sieve);
        Some(Self {
            from: headers::author(&message),
            recipients: headers::recipients(&message),
            message_id: message.header(HeaderName::MessageId).and_then(|id| id.as_text()).map(one_line),
            text: sieve.new_words(&body::text(&message), !files.is_empty()),
            files,
            is_automatic: headers::is_automatic(&message),
            fails_authentication: headers::fails_authentication(&message),
        })
    }
}

fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}
