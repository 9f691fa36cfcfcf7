//! The two ways in which mail leaves: freely to an address whose owner asked for it, and sparingly to any other.

use chrono::TimeDelta;

use super::{outgoing::Mail, transport::SendError};
use crate::{
    Platform,
    jobs::{Outcome, Unfinished},
    limits::{Allowance, refund, spend, window_end},
};

/// To one unconfirmed mailbox, from the whole platform.
const UNCONFIRMED_PER_DAY: u32 = 3;
const UNCONFIRMED_PER_MONTH: u32 = 10;

pub(super) const REPLY_ABOVE: &str = "You can answer by replying to this email, above this line.";
const NOT_READ: &str = "Replies to this email are not read. Please use the link below.";

/// Mail to an address that may be anybody's. Its words are static, so no user's text can get in.
pub(crate) struct Notice {
    pub subject: &'static str,
    pub text: &'static str,
    pub link_label: &'static str,
    pub link: String,
    pub message_id: String,
}

impl Notice {
    pub fn to(self, address: &str) -> Mail {
        Mail {
            to: address.into(),
            subject: self.subject.into(),
            text: self.text.into(),
            link: Some((self.link_label.into(), self.link)),
            footer: "If you did not ask for this, you need do nothing.".into(),
            message_id: self.message_id,
            ..Default::default()
        }
    }
}

/// The same for every spelling that reaches one mailbox, such as `j.o+a@` and `jo+b@`.
fn mailbox(address: &str) -> String {
    let (name, domain) = address.rsplit_once('@').unwrap_or((address, ""));
    let name = name.split('+').next().unwrap_or(name).replace('.', "");
    format!("{name}@{}", domain.replace("googlemail.com", "gmail.com"))
}

impl Platform {
    pub(crate) async fn send_mail(&self, mut mail: Mail) -> Outcome {
        mail.top_line = Some(if mail.reply_to.is_some() { REPLY_ABOVE } else { NOT_READ }.into());
        self.mail.send(&mail, self.now()).await.map_err(|error| match error {
            SendError::Temporary(why) => Unfinished::Retry(why),
            SendError::Permanent(why) => Unfinished::Dead(why),
        })
    }

    /// Over the cap, nothing is sent.
    pub(crate) async fn send_notice(&self, to: &str, notice: Notice) -> Outcome {
        self.send_capped(to, notice, [UNCONFIRMED_PER_DAY, UNCONFIRMED_PER_MONTH]).await
    }

    /// For what nobody asked for just now. It leaves part of the cap for a link that somebody is waiting on.
    pub(super) async fn send_nudge(&self, to: &str, notice: Notice) -> Outcome {
        self.send_capped(to, notice, [UNCONFIRMED_PER_DAY - 1, UNCONFIRMED_PER_MONTH / 2]).await
    }

    async fn send_capped(&self, to: &str, notice: Notice, [per_day, per_month]: [u32; 2]) -> Outcome {
        let name = self.secret.pseudonym(&mailbox(to));
        let caps = [(1, per_day), (30, per_month)].map(|(days, limit)| Allowance {
            name: format!("mail:{days}:{name}"),
            limit,
            ends_at: window_end(self.now(), TimeDelta::days(days)),
        });
        let mut tx = self.db.begin().await?;
        if spend(&mut tx, &caps).await?.is_some() {
            return Ok(());
        }
        tx.commit().await?;
        let sent = self.send_mail(notice.to(to)).await;
        if let Err(Unfinished::Retry(_)) = sent {
            let mut tx = self.db.begin().await?;
            refund(&mut tx, &caps).await?;
            tx.commit().await?;
        }
        sent
    }

    /// Bounds how many addresses one conversation or account can have us write to.
    pub(crate) async fn spend_mail_request(&self, tx: &mut crate::db::Tx, asker: &str) -> crate::Result<()> {
        let ends_at = window_end(self.now(), TimeDelta::days(1));
        match spend(tx, &[Allowance { name: format!("mail-requests:{asker}"), limit: 3, ends_at }]).await? {
            Some(_) => {
                Err(crate::Error::Limited("We have sent enough of these emails for today. Try again tomorrow.".into()))
            }
            None => Ok(()),
        }
    }
}
