//! One link to the conversations that were opened together.
//!
//! It opens each only for as long as that conversation has the keys that it had when the link was made.

use super::{Conversation, EnquiryAccess};
use crate::{
    Error, Platform, Result,
    db::{rows, sql, values},
    jobs::{Job, Kind, enqueue},
    mail::BuyerMail,
    secret::{fingerprint, pronounceable},
};

/// Proof that the caller holds a comparison's link.
pub struct Comparison {
    /// In the order in which the suppliers were named. Never empty.
    accesses: Vec<EnquiryAccess>,
    /// How many more there were, before their links were replaced.
    pub left_out: usize,
}

impl Comparison {
    pub fn accesses(&self) -> &[EnquiryAccess] {
        &self.accesses
    }
}

impl Platform {
    /// Returns the link's path, which is the same for the same conversations.
    pub(super) async fn start_comparison(&self, accesses: &[EnquiryAccess]) -> Result<String> {
        let mut salts: Vec<&[u8]> = accesses.iter().map(|access| &access.salt[..]).collect();
        salts.sort_unstable();
        let key = pronounceable(&self.secret.derive("comparison link", &salts)[..16]).replace('-', "");
        let members = accesses.iter().enumerate();
        let members = members.map(|(place, access)| values![fingerprint(&key), access.id(), place, &access.salt[..]]);
        let mut tx = self.db.begin().await?;
        let insert = "INSERT INTO comparisons (key_hash, conversation_id, place, salt) {rows} ON CONFLICT DO NOTHING";
        let is_new = rows(insert, members).run(&mut tx).await? > 0;
        // One message confirms the address for all of them.
        let unconfirmed = accesses.iter().find(|access| is_new && access.buyer_mail == BuyerMail::Unconfirmed);
        enqueue(&mut tx, unconfirmed.map(|access| Job::new(Kind::ConfirmBuyer, access.id(), self.now()))).await?;
        tx.commit().await?;
        Ok(format!("/e/compare/{key}"))
    }

    /// `key` is the last part of the link.
    pub async fn comparison(&self, key: &str) -> Result<Comparison> {
        let members = sql("SELECT conversation_id, salt FROM comparisons WHERE key_hash = $1 ORDER BY place");
        let members = members.bind(fingerprint(&key.trim().to_ascii_lowercase())).all(&self.db).await?;
        let mut accesses = Vec::new();
        for member in &members {
            let access = self.access_for_job(&member.get::<String>("conversation_id")?).await?;
            if access.salt == member.get::<Vec<u8>>("salt")? {
                accesses.push(access);
            }
        }
        let left_out = members.len() - accesses.len();
        if accesses.is_empty() { Err(Error::NotFound) } else { Ok(Comparison { accesses, left_out }) }
    }

    pub async fn compared_conversations(&self, comparison: &Comparison) -> Result<Vec<Conversation>> {
        futures_util::future::try_join_all(comparison.accesses.iter().map(|a| self.whole_conversation(a))).await
    }

    /// Replaces the keys of every conversation, since the old link showed them all. Returns the new link's path.
    pub async fn replace_comparison(&self, comparison: &Comparison) -> Result<String> {
        let mut fresh = Vec::new();
        for access in &comparison.accesses {
            let path = self.replace_keys(access).await?;
            fresh.push(self.buyer_access(path.trim_start_matches("/e/")).await?);
        }
        self.start_comparison(&fresh).await
    }

    /// Confirms the buyer's address in the conversations that were opened with this one and have the same address.
    pub(crate) async fn confirm_alongside(&self, confirmed: &EnquiryAccess) -> Result<()> {
        let others =
            sql("SELECT DISTINCT b.conversation_id FROM comparisons a JOIN comparisons b ON b.key_hash = a.key_hash
             WHERE a.conversation_id = $1 AND b.conversation_id <> $1");
        for row in others.bind(confirmed.id()).all(&self.db).await? {
            let other = self.access_for_job(&row.get::<String>("conversation_id")?).await?;
            if other.details().contact_email == confirmed.details().contact_email {
                self.note_confirmed(&other).await?;
            }
        }
        Ok(())
    }
}
