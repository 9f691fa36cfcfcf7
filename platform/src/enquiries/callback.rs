//! Tells an agent's own server that there is news, and nothing more.

use serde_json::{Value, json};

use super::EnquiryAccess;
use crate::{
    Error, Platform,
    db::sql,
    jobs::{Job, Kind, Outcome, Unfinished, enqueue},
    outbound::{Answer, signing_secret},
};

struct Callback {
    access: EnquiryAccess,
    url: url::Url,
    is_verified: bool,
}

impl Platform {
    pub(super) fn callback_secret(&self, conversation_id: &str, salt: &[u8]) -> String {
        signing_secret(&self.secret.derive("callback", &[conversation_id.as_bytes(), salt]))
    }

    async fn callback(&self, conversation_id: &str) -> crate::Result<Callback> {
        let access = self.access_for_job(conversation_id).await?;
        let select = sql("SELECT callback_url, callback_verified FROM conversations WHERE id = $1");
        let row = select.bind(conversation_id).one(&self.db).await?;
        let url = row.convert("callback_url", |url: String| url.parse().ok())?.ok_or(Error::NotFound)?;
        Ok(Callback { access, url, is_verified: row.get("callback_verified")? })
    }

    async fn post_to(
        &self,
        Callback { access, url, .. }: &Callback,
        id: &str,
        mut event: Value,
    ) -> Result<Answer, Unfinished> {
        let (secret, now) = (self.callback_secret(access.id(), &access.salt), self.now());
        event["timestamp"] = json!(now);
        event["data"] = json!({ "conversation_id": access.id() });
        let id = format!("msg_{}_{id}", access.id());
        let answer =
            self.outbound.post_signed(url, &secret, &id, now, &event.to_string()).await.map_err(Unfinished::Retry)?;
        match answer.status {
            200..300 => Ok(answer),
            410 => {
                sql("UPDATE conversations SET callback_url = NULL WHERE id = $1")
                    .bind(access.id())
                    .run(&self.db)
                    .await?;
                Err(Unfinished::Moot)
            }
            status => Err(Unfinished::Retry(format!("The receiver answered with status {status}."))),
        }
    }

    /// Anybody can name any address, so it gets news only after it has echoed a challenge.
    pub(crate) async fn verify_callback(&self, conversation_id: &str) -> Outcome {
        let (callback, challenge) = (self.callback(conversation_id).await?, crate::random_token());
        let answer = self
            .post_to(&callback, &challenge[..8], json!({ "type": "callback.verification", "challenge": challenge }))
            .await?;
        if !answer.body.contains(&challenge) {
            return Err(Unfinished::Retry("The receiver did not echo the challenge.".into()));
        }
        let mut tx = self.db.begin().await?;
        let verify = sql("UPDATE conversations SET callback_verified = 1 WHERE id = $1 RETURNING last_for_agent");
        if verify.bind(conversation_id).one(&mut tx).await?.get::<i64>("last_for_agent")? > 0 {
            enqueue(&mut tx, [Job::new(Kind::CallBack, conversation_id, self.now())]).await?;
        }
        Ok(tx.commit().await?)
    }

    pub(crate) async fn call_back(&self, conversation_id: &str) -> Outcome {
        let callback = self.callback(conversation_id).await?;
        if callback.is_verified {
            self.post_to(&callback, &callback.access.position().to_string(), json!({ "type": "conversation.updated" }))
                .await?;
        }
        Ok(())
    }
}
