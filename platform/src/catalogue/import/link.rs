//! A price list at an address on the web, which the supplier may have us read again every day.
//!
//! Small changes are published. Anything that a person would want to see first waits for them, and a failure changes
//! nothing.

use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

use super::{Import, Report, Upload, link_news, plan::Plan, share_links};
use crate::{
    Error, Platform, Result, Time,
    accounts::{Member, Role},
    catalogue::price_list::{MAX_FILE_BYTES, Memory},
    db::{Json, Tx, sql},
    jobs::{Job, Kind, Outcome, Unfinished, enqueue},
    limits::{Allowance, spend, window_end},
    mail::tell_owners,
};

const BETWEEN_CHECKS: TimeDelta = TimeDelta::days(1);
/// For one supplier. Anybody can sign up, and must not be able to aim our requests at a stranger's site.
const FETCHES_AN_HOUR: u32 = 30;
/// More removals than this wait for a yes, and so do more than a fifth of a catalogue.
const MANY_REMOVALS: usize = 20;

pub struct PriceLink {
    pub url: String,
    pub checked_at: Time,
    pub outcome: LinkOutcome,
    keep_missing: bool,
    /// Of the listings that were last published from it.
    digest: String,
}

/// What the last reading of a link came to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LinkOutcome {
    InStep,
    /// With a line for each change.
    Published(Vec<String>),
    /// Why it waits for a yes, and the digest of what is waiting.
    Waiting {
        reasons: Vec<String>,
        digest: String,
    },
    Failed(String),
}

/// Starts, renews or ends the daily reading of the address that an import came from.
pub(super) async fn follow(tx: &mut Tx, supplier_id: i64, import: &Import, digest: &str, now: Time) -> Result<()> {
    let Some(url) = &import.link else { return Ok(()) };
    let query = match import.keeps_in_step {
        Some(false) => {
            let stop = sql("DELETE FROM price_links WHERE supplier_id = $1 AND url = $2");
            return stop.bind(supplier_id).bind(url).run(tx).await.map(drop);
        }
        Some(true) => {
            enqueue(tx, [Job::new(Kind::CheckPriceLink, supplier_id, now + BETWEEN_CHECKS)]).await?;
            sql("INSERT INTO price_links (supplier_id, url, keep_missing, digest, checked_at, outcome)
                 VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (supplier_id) DO UPDATE
                 SET url = excluded.url, keep_missing = excluded.keep_missing, digest = excluded.digest,
                     checked_at = excluded.checked_at, outcome = excluded.outcome")
        }
        None => sql("UPDATE price_links SET keep_missing = $3, digest = $4, checked_at = $5, outcome = $6
             WHERE supplier_id = $1 AND url = $2"),
    };
    let query = query.bind(supplier_id).bind(url).bind(import.keep_missing).bind(digest).bind(now);
    query.bind(Json(LinkOutcome::InStep)).run(tx).await.map(drop)
}

/// Why a change must be seen before it is published. Empty if it is small.
fn reasons_to_wait(plan: &Plan, memory: Option<&Memory>) -> Vec<String> {
    let Report { removed, changed, unchanged, questions, .. } = &plan.report;
    let gone = removed.len();
    let prices_gone = changed.iter().flat_map(|change| &change.moves).filter(|one| one.to.is_none()).count();
    let is_many = |gone: usize| gone > MANY_REMOVALS || (gone > 1 && gone * 4 > changed.len() + unchanged);
    let large: Vec<&str> =
        changed.iter().filter(|change| change.is_large()).map(|change| change.name.as_str()).collect();
    let reasons = [
        memory
            .is_none_or(|memory| memory.layout != plan.memory.layout)
            .then(|| "The list is laid out differently.".into()),
        questions.first().map(|question| format!("There is a question: {}", question.message)),
        is_many(gone).then(|| format!("{gone} services would be removed.")),
        (!is_many(gone) && is_many(gone + prices_gone))
            .then(|| format!("{} prices would be removed.", gone + prices_gone)),
        large.first().map(|name| match large.len() - 1 {
            0 => format!("The price of “{name}” would change by over half, or in kind."),
            more => format!("The prices of “{name}” and {more} more would change by over half, or in kind."),
        }),
    ];
    reasons.into_iter().flatten().collect()
}

impl Platform {
    /// Fetches the file behind a link as it was typed.
    pub async fn fetch_price_list(&self, member: &Member, typed: &str) -> Result<Upload> {
        member.require(Role::Member)?;
        let typed = if typed.contains("://") { typed.trim().to_owned() } else { format!("https://{}", typed.trim()) };
        let url = self.outbound.check(&typed).map_err(|why| Error::invalid("link", why))?;
        let ends_at = window_end(self.now(), TimeDelta::hours(1));
        let fetches =
            [Allowance { name: format!("fetches:{}", member.supplier_id()), limit: FETCHES_AN_HOUR, ends_at }];
        let mut tx = self.db.begin().await?;
        if spend(&mut tx, &fetches).await?.is_some() {
            return Err(Error::Limited(format!(
                "We read {FETCHES_AN_HOUR} links an hour for a business. Try again later, or upload the file."
            )));
        }
        tx.commit().await?;
        let mut upload = self.download_price_list(url.as_str()).await.map_err(|why| Error::invalid("link", why))?;
        upload.keep_missing =
            self.price_link(member).await?.is_some_and(|link| link.url == url.as_str() && link.keep_missing);
        Ok(upload)
    }

    async fn download_price_list(&self, link: &str) -> Result<Upload, String> {
        let url = self.outbound.check(link)?;
        let got = self.outbound.download(&share_links::address_of_file(&url), MAX_FILE_BYTES).await?;
        match got.status {
            _ if share_links::is_login_page(&got.url) => Err(NOT_SHARED.into()),
            401 | 403 => Err(NOT_SHARED.into()),
            404 | 410 => Err("There is nothing at this address.".into()),
            200 if got.body.is_empty() => Err("The page at this address is empty.".into()),
            200 => {
                let file_name = format!("{}{}", url.host_str().unwrap_or_default(), url.path().trim_end_matches('/'))
                    .chars()
                    .take(120)
                    .collect();
                Ok(Upload { file_name, file: got.body, link: Some(link.into()), keep_missing: false })
            }
            status => Err(format!("The site answered with an error ({status}). Try again later.")),
        }
    }

    pub async fn price_link(&self, member: &Member) -> Result<Option<PriceLink>> {
        self.link_of(member.supplier_id()).await
    }

    pub(super) async fn link_of(&self, supplier_id: i64) -> Result<Option<PriceLink>> {
        let select = sql("SELECT * FROM price_links WHERE supplier_id = $1").bind(supplier_id);
        let Some(row) = select.optional(&self.db).await? else { return Ok(None) };
        Ok(Some(PriceLink {
            url: row.get("url")?,
            checked_at: row.get("checked_at")?,
            outcome: row.json("outcome")?,
            keep_missing: row.get("keep_missing")?,
            digest: row.get("digest")?,
        }))
    }

    pub async fn stop_following_link(&self, member: &Member) -> Result<()> {
        member.require(Role::Member)?;
        sql("DELETE FROM price_links WHERE supplier_id = $1").bind(member.supplier_id()).run(&self.db).await.map(drop)
    }

    /// The daily job. It ends once the supplier has no link.
    pub(crate) async fn check_price_link(&self, supplier_id: i64) -> Outcome {
        let link = self.link_of(supplier_id).await?.ok_or(Error::NotFound)?;
        let due = link.checked_at + BETWEEN_CHECKS;
        if due > self.now() {
            return Err(Unfinished::Until(due));
        }
        if !self.newest_tenant(supplier_id).await?.standing.is_suspended {
            self.keep_in_step(supplier_id, &link).await?;
        }
        Err(Unfinished::Until(self.now() + BETWEEN_CHECKS))
    }

    async fn keep_in_step(&self, supplier_id: i64, link: &PriceLink) -> Result<()> {
        let import = match self.download_price_list(&link.url).await {
            Ok(upload) => Import { keep_missing: link.keep_missing, is_unattended: true, ..upload.into() },
            Err(why) => return self.record_check(supplier_id, link, LinkOutcome::Failed(why)).await,
        };
        // The supplier may have stopped it while the site was answering.
        self.link_of(supplier_id).await?.filter(|now| now.url == link.url).ok_or(Error::NotFound)?;
        let tenant = self.newest_tenant(supplier_id).await?;
        let plan = match self.plan_import(&tenant, &import).await? {
            Ok(plan) => plan,
            Err(refusal) => return self.record_check(supplier_id, link, LinkOutcome::Failed(refusal.message)).await,
        };
        // A list that has not changed does not take back what was edited here.
        let is_same = plan.digest == link.digest || plan.report.changes_nothing();
        if is_same && (plan.report.questions.is_empty() || plan.digest == link.digest) {
            return self.record_check(supplier_id, link, LinkOutcome::InStep).await;
        }
        let reasons = reasons_to_wait(&plan, self.import_memory(supplier_id).await?.as_ref());
        if !reasons.is_empty() {
            return self.record_check(supplier_id, link, LinkOutcome::Waiting { reasons, digest: plan.digest }).await;
        }
        let (outcome, now) = (LinkOutcome::Published(link_news::lines(&plan.report)), self.now());
        let record = async |tx: &mut Tx| record(tx, supplier_id, link, &outcome, now).await;
        self.publish_plan(&self.as_operator(&tenant.slug).await?, &tenant, plan, &import, record).await.map(drop)
    }

    async fn record_check(&self, supplier_id: i64, link: &PriceLink, outcome: LinkOutcome) -> Result<()> {
        let mut tx = self.db.begin().await?;
        record(&mut tx, supplier_id, link, &outcome, self.now()).await?;
        tx.commit().await
    }
}

const NOT_SHARED: &str =
    "The site does not let us read this. If it is a shared file, set it so that anyone with the link can view it.";

/// Keeps the outcome of a check, and tells the owners unless they have heard the same already.
async fn record(tx: &mut Tx, supplier_id: i64, link: &PriceLink, outcome: &LinkOutcome, now: Time) -> Result<()> {
    let update = sql("UPDATE price_links SET checked_at = $3, outcome = $4 WHERE supplier_id = $1 AND url = $2");
    let is_followed = update.bind(supplier_id).bind(&link.url).bind(now).bind(Json(outcome)).run(&mut *tx).await? > 0;
    let is_news = match (&link.outcome, outcome) {
        (_, LinkOutcome::InStep) | (LinkOutcome::Failed(_), LinkOutcome::Failed(_)) => false,
        (_, LinkOutcome::Published(_)) => true,
        (before, now) => before != now,
    };
    if is_followed && is_news { tell_owners(tx, Kind::TellOfPriceLink, supplier_id, "", now).await } else { Ok(()) }
}
