//! Reads the mailbox, and turns replies into messages.
//!
//! A mail is deleted only once its message is saved, and reading it twice adds nothing. One that cannot be placed is
//! answered once, and stays in the mailbox marked as seen.

use std::{
    collections::HashMap,
    convert::Infallible,
    time::{Duration, Instant},
};

use chrono::TimeDelta;

use super::{
    Notice,
    incoming::{Incoming, Ours},
    mailbox::{Mailbox, Waiting},
    outgoing::Mail,
    post::REPLY_ABOVE,
};
use crate::{
    Error, Platform, Result,
    enquiries::{Message, Seat},
    files::MAX_FILES_PER_MESSAGE,
    jobs::Unfinished,
    limits::{Allowance, refund, spend, window_end},
    secret::{fingerprint, pronounceable},
};

const MAX_MAIL_BYTES: usize = 40 << 20;

const PUT_OFF: Duration = Duration::from_secs(600);
const MOST_PUT_OFF: usize = 100;

enum Fate {
    Done,
    Unplaced,
    /// Unplaced, and the answer that says so could not be sent yet.
    Later,
}

impl Platform {
    /// Runs for as long as it is polled.
    pub(crate) async fn read_replies(&self, mailbox: &Mailbox) {
        loop {
            let Err(why) = self.read_until_failure(mailbox).await;
            tracing::warn!(why, "cannot read replies by mail, and will try again");
            tokio::time::sleep(Duration::from_secs(10)).await;
        }
    }

    async fn read_until_failure(&self, mailbox: &Mailbox) -> Result<Infallible, String> {
        let mut session = mailbox.connect().await?;
        let mut put_off: HashMap<u32, Instant> = HashMap::new();
        loop {
            put_off.retain(|_, since| since.elapsed() < PUT_OFF);
            let mut waiting = session.unseen(20 + put_off.len()).await?;
            waiting.retain(|mail| !put_off.contains_key(&mail.uid));
            if waiting.is_empty() {
                session.wait_for_mail(Duration::from_secs(5)).await?;
            }
            for Waiting { uid, size } in waiting {
                let is_whole = size <= MAX_MAIL_BYTES;
                let raw = if is_whole { session.fetch(uid).await? } else { session.fetch_header(uid).await? };
                match self.take_mail(raw, is_whole).await.map_err(|error| error.to_string())? {
                    Fate::Done => session.delete(uid).await?,
                    Fate::Later if put_off.len() < MOST_PUT_OFF => drop(put_off.insert(uid, Instant::now())),
                    Fate::Later | Fate::Unplaced => session.mark_seen(uid).await?,
                }
            }
        }
    }

    async fn take_mail(&self, raw: Vec<u8>, is_whole: bool) -> Result<Fate> {
        let (platform, content) = (self.clone(), pronounceable(&fingerprint(&String::from_utf8_lossy(&raw))));
        let parse = move || {
            let domain = platform.mail.sender_address().rsplit('@').next().unwrap_or_default();
            Incoming::parse(&raw, &Ours { origin: platform.links.origin(), top_line: REPLY_ABOVE, domain })
        };
        let Ok(Some(mail)) = self.heavy.run(parse).await else { return Ok(Fate::Unplaced) };
        // Answering a machine, or a forged sender, would start a loop or hit a bystander.
        let sender = mail
            .from
            .as_deref()
            .filter(|from| !mail.is_automatic && !mail.fails_authentication && *from != self.mail.sender_address());
        let Some(sender) = sender else { return Ok(if mail.is_automatic { Fate::Done } else { Fate::Unplaced }) };
        let id = self.secret.pseudonym(&format!("{sender} {}", mail.message_id.as_ref().unwrap_or(&content)));
        let once = [Allowance {
            name: format!("mail-in:{id}"),
            limit: 1,
            ends_at: window_end(self.now(), TimeDelta::days(90)),
        }];
        if self.used_of(&once[0]).await? > 0 {
            return Ok(Fate::Done);
        }

        let mut seat = None;
        for recipient in mail.recipients.iter().take(20) {
            match self.seat_by_mail(recipient, sender).await {
                Err(Error::NotFound) => {}
                found => seat = Some(found?),
            }
        }
        let refusal = match &seat {
            None => Some(String::new()),
            Some(_) if !is_whole => Some(format!("It is over {} MB.", MAX_MAIL_BYTES >> 20)),
            Some(seat) => match self.post_mail(seat, &mail, &id).await {
                Err(error @ Error::Storage(_)) => return Err(error),
                posted => posted.err().map(|error| error.to_string()),
            },
        };
        let mut tx = self.db.begin().await?;
        let is_first = spend(&mut tx, &once).await?.is_none();
        tx.commit().await?;
        let Some(why) = refusal else { return Ok(Fate::Done) };
        if is_first && let Err(Unfinished::Retry(_)) = self.say_not_delivered(sender, seat.map(|_| why), &id).await {
            let mut tx = self.db.begin().await?;
            refund(&mut tx, &once).await?;
            tx.commit().await?;
            return Ok(Fate::Later);
        }
        Ok(Fate::Unplaced)
    }

    async fn post_mail(&self, seat: &Seat, mail: &Incoming, request_id: &str) -> Result<()> {
        if mail.files.len() > MAX_FILES_PER_MESSAGE {
            return Err(Error::invalid("files", format!("Attach at most {MAX_FILES_PER_MESSAGE} to one message.")));
        }
        let mut files = Vec::new();
        for file in &mail.files {
            match self
                .receive_file(seat, &file.name, futures_util::stream::iter([Ok::<_, Infallible>(&file.bytes[..])]))
                .await
            {
                Ok(received) => files.push(received),
                Err(error) => {
                    self.discard_files(&files).await;
                    return Err(error);
                }
            }
        }
        self.post_message(seat, &Message { text: &mail.text, files: &files, request_id, seen: None }).await
    }

    /// `why` is given where the sender is known, and so may be told more, and as often as needed.
    async fn say_not_delivered(&self, sender: &str, why: Option<String>, id: &str) -> Result<(), Unfinished> {
        let notice = Notice {
            subject: "Your email was not delivered",
            text: "We could not add your email to a conversation, so nobody has read it. Reply from the address that our \
                   email was sent to, or use the link in that email.",
            link_label: "Tradedoor",
            link: self.links.to("/"),
            message_id: format!("undelivered.{id}"),
        };
        let Some(why) = why else { return self.send_notice(sender, notice).await };
        let text = format!("We could not add your email to the conversation, so nobody has read it.\n\n{why}");
        self.send_mail(Mail { text, ..notice.to(sender) }).await
    }
}
