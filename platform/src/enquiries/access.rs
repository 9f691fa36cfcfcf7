use subtle::ConstantTimeEq;

use super::progress::Progress;
use crate::{Error, Platform, Result, db::sql, secret::fingerprint, suppliers::PublicTenant};

/// Proof that the caller holds a conversation's token, with the conversation as it stood at the check.
pub struct EnquiryAccess {
    id: String,
    tenant: PublicTenant,
    pub(super) subject: String,
    pub(super) progress: Progress,
    pub(super) agent_read: i64,
}

impl EnquiryAccess {
    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn tenant(&self) -> &PublicTenant {
        &self.tenant
    }
}

/// Some agents hide what looks like a secret, and later send what they hid it with.
fn is_masked(token: &str) -> bool {
    ["*", "•", "…", "...", "xxxx", "redacted", "masked", "hidden", "[", "<"].iter().any(|sign| token.contains(sign))
}

impl Platform {
    /// An unknown id, another supplier's and a wrong token are all [`Error::NotFound`].
    pub async fn enquiry_access(
        &self,
        tenant: &PublicTenant,
        conversation_id: &str,
        token: &str,
    ) -> Result<EnquiryAccess> {
        let (id, token) = (conversation_id.trim().to_ascii_lowercase(), token.trim().to_ascii_lowercase());
        if is_masked(&token) {
            return Err(Error::invalid(
                "access_token",
                "This looks like a masked or shortened copy. Send the full token from the create_enquiry result: \
                 eight short words joined by hyphens. If it is lost, repeat that create_enquiry call with the same \
                 arguments and request_id within 24 hours, which returns it again and sends nothing twice.",
            ));
        }
        let found = sql(
            "SELECT token_hash, subject, agent_read, state, position, seq, unanswered, last_for_supplier, last_for_agent
             FROM conversations WHERE id = $1 AND supplier_id = $2",
        );
        let row = found.bind(&id).bind(tenant.id).one(&self.db).await?;
        if !bool::from(row.get::<Vec<u8>>("token_hash")?.ct_eq(&fingerprint(&token))) {
            return Err(Error::NotFound);
        }
        Ok(EnquiryAccess {
            id,
            tenant: tenant.clone(),
            subject: row.get("subject")?,
            progress: Progress::read(&row)?,
            agent_read: row.get("agent_read")?,
        })
    }
}
