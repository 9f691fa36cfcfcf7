//! What a buyer can take back.

use super::{Details, EnquiryAccess, access::Salt};
use crate::{
    Error, Platform, Result,
    db::{Json, sql},
    secret::fingerprint,
};

impl Platform {
    /// Removes the name, email address and location that came with the enquiry, and ends all mail.
    pub async fn erase_contact(&self, access: &EnquiryAccess) -> Result<()> {
        let details = Details { contact_name: None, contact_email: None, location: None, ..access.details().clone() };
        if details == *access.details() {
            return Ok(());
        }
        let erase = sql("UPDATE conversations SET details = $2, buyer_mail = 'off' WHERE id = $1");
        let mut tx = self.db.begin().await?;
        erase.bind(access.id()).bind(Json(details)).run(&mut tx).await?;
        crate::inbox::forget_words(&mut tx, &[access.id().into()]).await?;
        tx.commit().await?;
        self.mail.erase([access.id().into()].into()).await;
        self.db.forget_deleted().await
    }

    /// Ends the link, the token, file links and the callback, and returns the path of the new link.
    pub async fn replace_keys(&self, access: &EnquiryAccess) -> Result<String> {
        let salt: Salt = rand::random();
        let keys = self.keys(access.id(), &salt);
        let mut tx = self.db.begin().await?;
        // Without its retry key, repeating the first call cannot fetch the new token.
        let replace = sql("UPDATE conversations SET salt = $3, token_hash = $4, retry_key = NULL, callback_url = NULL
             WHERE id = $1 AND salt = $2 RETURNING details");
        let replace = replace.bind(access.id()).bind(&access.salt[..]).bind(salt).bind(fingerprint(&keys.token));
        let details: Details = replace.optional(&mut tx).await?.ok_or(Error::NotFound)?.json("details")?;
        // Whoever had the leaked link may have put their own address in, and mail would bring them the new one.
        if details.email_added_later {
            sql("UPDATE conversations SET buyer_mail = 'off' WHERE id = $1").bind(access.id()).run(&mut tx).await?;
        }
        tx.commit().await?;
        Ok(keys.buyer_path)
    }
}
