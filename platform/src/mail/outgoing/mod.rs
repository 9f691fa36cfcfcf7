//! A mail of ours, and its form on the wire.

mod body;
#[cfg(test)]
mod tests;

use chrono::{DateTime, Utc};
use lettre::{
    Address, Message,
    address::Envelope,
    message::{
        Body, Mailbox, MultiPart, SinglePart,
        header::{ContentTransferEncoding, ContentType, HeaderName, HeaderValue},
    },
};

const LONGEST_NAME: usize = 100;
const LONGEST_SUBJECT: usize = 200;
/// SMTP's limit, in bytes.
const LONGEST_LINE: usize = 998;

#[derive(Clone, Debug, Default)]
pub struct Mail {
    pub to: String,
    /// Shown in place of the sender's own name.
    pub from_name: Option<String>,
    pub subject: String,
    pub text: String,
    /// A label and a URL.
    pub link: Option<(String, String)>,
    pub footer: String,
    pub reply_to: Option<String>,
    /// The part before the `@`. The domain is the sender's.
    pub message_id: String,
    /// The same part of the id that the thread starts from.
    pub thread: Option<String>,
    /// Mail programs post to it, as RFC 8058 describes, and people open it.
    pub unsubscribe_url: Option<String>,
    pub top_line: Option<String>,
}

impl Mail {
    /// The error names no address.
    pub(super) fn render(&self, sender: &Mailbox, now: DateTime<Utc>) -> Result<Message, String> {
        let id = |local: &str| format!("<{local}@{}>", sender.email.domain());
        let to: Address = self.to.parse().map_err(|_| "The recipient's address is not valid.")?;
        let name = self.from_name.as_deref().map(|name| header_text(name, LONGEST_NAME));
        let envelope = Envelope::new(Some(sender.email.clone()), vec![to.clone()]).map_err(|e| e.to_string())?;
        let mut message = Message::builder()
            .envelope(envelope)
            .date(now.into())
            .from(Mailbox::new(name.or_else(|| sender.name.clone()), sender.email.clone()))
            .to(to.into())
            .subject(header_text(&self.subject, LONGEST_SUBJECT))
            .message_id(Some(id(&self.message_id)))
            .raw_header(header("Auto-Submitted", "auto-generated"))
            // Exchange ignores the standard header.
            .raw_header(header("X-Auto-Response-Suppress", "All"));
        if let Some(reply_to) = &self.reply_to {
            let address: Address = reply_to.parse().map_err(|_| "The reply address is not valid.")?;
            message = message.reply_to(address.into());
        }
        if let Some(root) = self.thread.as_ref().filter(|root| **root != self.message_id) {
            message = message.in_reply_to(id(root)).references(id(root));
        }
        if let Some(url) = &self.unsubscribe_url {
            message = message
                .raw_header(header("List-Unsubscribe", &format!("<{url}>")))
                .raw_header(header("List-Unsubscribe-Post", "List-Unsubscribe=One-Click"));
        }
        let parts = MultiPart::alternative().singlepart(plain_part(&body::text(self)));
        message.multipart(parts.singlepart(SinglePart::html(body::html(self)))).map_err(|error| error.to_string())
    }
}

fn header(name: &'static str, value: &str) -> HeaderValue {
    HeaderValue::new(HeaderName::new_from_ascii_str(name), value.into())
}

/// One line. `=?` is split because a mail program would decode what follows it.
fn header_text(text: &str, longest: usize) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ").replace("=?", "= ?").chars().take(longest).collect()
}

/// Unencoded where SMTP allows it, so that a link can be copied from the raw mail in one piece.
fn plain_part(text: &str) -> SinglePart {
    if text.lines().any(|line| line.len() >= LONGEST_LINE) {
        return SinglePart::plain(text.to_owned());
    }
    let encoding = if text.is_ascii() { ContentTransferEncoding::SevenBit } else { ContentTransferEncoding::EightBit };
    let body = Body::dangerous_pre_encoded(text.replace('\n', "\r\n").into_bytes(), encoding);
    SinglePart::builder().content_type(ContentType::TEXT_PLAIN).body(body)
}
