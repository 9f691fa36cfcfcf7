//! Tells a supplier's own systems what enquirers do, in signed calls that are retried and logged.

mod deliver;

use crate::{
    Error, Platform, Result, Time,
    accounts::{Action, Member, Role},
    db::{sql, stored_as_text},
    input::Checker,
    jobs::{Job, Kind, enqueue},
    outbound::signing_secret,
    secret::random_id,
    suppliers::{Edit, Tenant},
};

const MOST_WEBHOOKS: usize = 5;

#[derive(Clone, Copy, Debug, Default, PartialEq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Format {
    #[default]
    Json,
    /// `{"text": …}`, as Slack's incoming webhooks take it.
    Slack,
}

stored_as_text!(Format);

pub struct Webhook {
    pub id: i64,
    pub url: String,
    pub format: Format,
    pub secret: String,
    /// The latest attempts, newest first.
    pub deliveries: Vec<Delivery>,
}

pub struct Delivery {
    pub at: Time,
    pub event: String,
    /// Absent if it was delivered.
    pub failure: Option<String>,
}

/// One job for each of the supplier's webhooks, about the entry at `position`.
pub(crate) fn announcements(
    tenant: &Tenant,
    conversation_id: &str,
    position: i64,
    at: Time,
) -> impl Iterator<Item = Job> {
    tenant.webhooks.iter().map(move |id| Job::new(Kind::Webhook, format!("{conversation_id}:{position}:{id}"), at))
}

impl Platform {
    fn webhook_secret(&self, id: i64) -> String {
        signing_secret(&self.secret.derive("webhook", &[&id.to_be_bytes()]))
    }

    pub async fn webhooks(&self, member: &Member) -> Result<Vec<Webhook>> {
        member.require(Role::Owner)?;
        let mut webhooks = Vec::new();
        for row in sql("SELECT * FROM webhooks WHERE supplier_id = $1 ORDER BY url")
            .bind(member.supplier_id())
            .all(&self.db)
            .await?
        {
            let (id, mut deliveries) = (row.get("id")?, Vec::new());
            for line in sql("SELECT * FROM deliveries WHERE webhook_id = $1 ORDER BY at DESC LIMIT 30")
                .bind(id)
                .all(&self.db)
                .await?
            {
                deliveries.push(Delivery {
                    at: line.get("at")?,
                    event: line.get("event")?,
                    failure: line.optional("failure")?,
                });
            }
            webhooks.push(Webhook {
                id,
                url: row.get("url")?,
                format: row.get("format")?,
                secret: self.webhook_secret(id),
                deliveries,
            });
        }
        Ok(webhooks)
    }

    pub async fn add_webhook(&self, member: &Member, url: &str, format: Format) -> Result<()> {
        member.require_confirmed_owner()?;
        let mut check = Checker::default();
        let url = check.take("url", self.outbound.check(url)).map(String::from);
        check.at_most("url", member.tenant().webhooks.len() + 1, MOST_WEBHOOKS);
        check.finish()?;
        let mut edit = Edit::by(self, member, Action::AddedAWebhook).await?;
        let add = sql("INSERT INTO webhooks (id, supplier_id, url, format, account_id) VALUES ($1, $2, $3, $4, $5)
             ON CONFLICT (supplier_id, url) DO UPDATE SET format = excluded.format");
        add.bind(random_id())
            .bind(member.supplier_id())
            .bind(url)
            .bind(format)
            .bind(member.id())
            .run(&mut edit.tx)
            .await?;
        edit.commit().await
    }

    pub async fn remove_webhook(&self, member: &Member, id: i64) -> Result<()> {
        member.require(Role::Owner)?;
        let mut edit = Edit::by(self, member, Action::RemovedAWebhook).await?;
        sql("DELETE FROM webhooks WHERE supplier_id = $1 AND id = $2 RETURNING id")
            .bind(member.supplier_id())
            .bind(id)
            .one(&mut edit.tx)
            .await?;
        edit.commit().await
    }

    /// Sends one test event. Its outcome appears in the log.
    pub async fn test_webhook(&self, member: &Member, id: i64) -> Result<()> {
        member.require(Role::Owner)?;
        if !member.tenant().webhooks.contains(&id) {
            return Err(Error::NotFound);
        }
        let mut tx = self.db.begin().await?;
        enqueue(&mut tx, [Job::new(Kind::Webhook, format!("test:0:{id}"), self.now())]).await?;
        tx.commit().await
    }
}
