//! The address that a reply by mail goes to: the sender's own with a tag, as in `post+m…@example.com`.
//!
//! The tag names the conversation and the side. Its proof covers the recipient's address, so it works only for mail
//! that comes from there. It is base32, since mail systems may change the case.

use data_encoding::BASE32_NOPAD;
use subtle::ConstantTimeEq;
use uuid::Uuid;

use crate::{
    Error, Platform, Result,
    accounts::{Colleague, Role},
    enquiries::{Author, EnquiryAccess, Seat},
    mail::BuyerMail,
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Replier {
    Member,
    Buyer,
}

impl Platform {
    fn tag(&self, access: &EnquiryAccess, replier: Replier, email: &str) -> String {
        // A buyer's address ends with the link, when that is replaced.
        let (side, salt) = if replier == Replier::Member { ("m", &[][..]) } else { ("b", &access.salt[..]) };
        let proof =
            self.secret.derive("reply address", &[access.id().as_bytes(), side.as_bytes(), email.as_bytes(), salt]);
        let id = Uuid::parse_str(access.id()).unwrap_or_default();
        side.to_owned() + &BASE32_NOPAD.encode(&[id.as_bytes(), &proof[..9]].concat()).to_lowercase()
    }

    /// `None` where no mailbox is read.
    pub(super) fn reply_address(&self, access: &EnquiryAccess, replier: Replier, email: &str) -> Option<String> {
        let (name, domain) = self.mailbox.as_ref().and(self.mail.sender_address().rsplit_once('@'))?;
        Some(format!("{name}+{}@{domain}", self.tag(access, replier, email)))
    }

    /// Where a mail from `sender` to `recipient` belongs, and as whom it speaks.
    pub(super) async fn seat_by_mail(&self, recipient: &str, sender: &str) -> Result<Seat> {
        let read = || {
            let tag = recipient.rsplit_once('@')?.0.rsplit_once('+')?.1;
            let bytes = BASE32_NOPAD.decode(tag.get(1..)?.to_uppercase().as_bytes()).ok()?;
            Some((tag, Uuid::from_slice(bytes.get(..16)?).ok()?))
        };
        let (tag, id) = read().ok_or(Error::NotFound)?;
        let (access, replier) = (
            self.access_for_job(&id.to_string()).await?,
            if tag.starts_with('m') { Replier::Member } else { Replier::Buyer },
        );
        if !bool::from(tag.as_bytes().ct_eq(self.tag(&access, replier, sender).as_bytes())) {
            return Err(Error::NotFound);
        }
        if replier == Replier::Buyer {
            let is_theirs = access.details().contact_email.as_deref() == Some(sender)
                && access.buyer_mail != BuyerMail::Unconfirmed;
            return is_theirs.then(|| access.seat()).ok_or(Error::NotFound);
        }
        let team = Colleague::all(&self.db, access.tenant().id).await?;
        let member =
            team.iter().find(|member| member.email == sender && member.role >= Role::Member).ok_or(Error::NotFound)?;
        Ok(Seat { author: Author::Supplier, by: Some(member.id), ..access.seat() })
    }
}
