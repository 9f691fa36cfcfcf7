//! Sorting enquiries, one or many at a time. An enquirer sees none of it but a close.

use chrono::TimeDelta;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::search::{add_terms, assignee_term, label_term};
use crate::{
    Error, Platform, Result, Secret, Time,
    accounts::{Member, Role},
    db::{Json, Row, Tx, rows, sql, stored_as_text, values},
    enquiries::{Details, EntryKind, Seat, day_allowance},
    input::Checker,
    jobs::{self, Job, Kind, Unfinished, enqueue},
    limits::refund,
};

const MOST_AT_ONCE: usize = 60;
const MOST_LABELS: usize = 10;

#[derive(
    Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema, strum::EnumString, strum::IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Outcome {
    Won,
    Lost,
    NoAnswer,
    /// Also blocks the sender, and gives the enquiry back to the day's allowance.
    Spam,
}

stored_as_text!(Outcome);

pub enum Triage {
    Assign(Option<i64>),
    Label(String),
    Unlabel(String),
    /// `None` wakes it now. So does any new message.
    Snooze(Option<TimeDelta>),
    Close(Option<Outcome>),
    Block(bool),
    Read(bool),
    DiscardDrafts,
}

/// What a block goes by: the enquiry's words and its email address. Never the network address, which all users of
/// a hosted assistant share.
pub(crate) fn block_marks(secret: &Secret, twin_key: i64, details: &Details) -> Vec<String> {
    [Some(twin_key.to_string()), details.contact_email.as_ref().map(|email| secret.pseudonym(email))]
        .into_iter()
        .flatten()
        .collect()
}

impl Platform {
    pub async fn triage(&self, member: &Member, conversation_ids: &[&str], triage: &Triage) -> Result<()> {
        let mut check = Checker::default();
        check.at_most("id", conversation_ids.len(), MOST_AT_ONCE);
        if conversation_ids.is_empty() {
            check.refuse("id", "Tick at least one enquiry first.");
        }
        check.finish()?;
        let mut seats = Vec::new();
        for id in conversation_ids {
            seats.push(self.supplier_seat(member, id).await?);
        }
        member.require(Role::Member)?;
        if let Triage::Assign(Some(id)) = triage
            && !self.team(member).await?.iter().any(|colleague| colleague.id == *id && colleague.role >= Role::Member)
        {
            return Err(Error::invalid("assignee", "Choose somebody in the team who can reply."));
        }
        for seat in seats {
            let mut tx = self.db.begin().await?;
            let row = sql("SELECT * FROM conversations WHERE id = $1 {lock}")
                .bind(&seat.conversation_id)
                .one(&mut tx)
                .await?;
            self.sort(&mut tx, &seat, &row, triage).await?;
            let closes = matches!(triage, Triage::Close(_) | Triage::Block(true));
            self.commit_with(tx, &Vec::from_iter(closes.then(|| seat.append(EntryKind::Closed, self.now())))).await?;
        }
        self.tell_inbox(member.supplier_id());
        Ok(())
    }

    async fn sort(&self, tx: &mut Tx, seat: &Seat, row: &Row, triage: &Triage) -> Result<()> {
        let (supplier_id, now) = (seat.tenant.id, self.now());
        let on_it = |statement| sql(statement).bind(&seat.conversation_id);
        let change = match triage {
            Triage::Assign(to) => {
                let terms = [row.optional("assignee")?, *to].map(|id| id.map(|id| assignee_term(supplier_id, id)));
                swap_term(tx, row, terms).await?;
                on_it("UPDATE conversations SET assignee = $2 WHERE id = $1").bind(*to)
            }
            Triage::Label(label) => on_it("UPDATE conversations SET labels = $2 WHERE id = $1")
                .bind(Json(relabel(tx, row, label, true).await?)),
            Triage::Unlabel(label) => on_it("UPDATE conversations SET labels = $2 WHERE id = $1")
                .bind(Json(relabel(tx, row, label, false).await?)),
            Triage::Snooze(None) => on_it("UPDATE conversations SET snoozed = 0 WHERE id = $1"),
            Triage::Snooze(Some(pause)) => {
                enqueue(tx, [Job::new(Kind::Wake, &seat.conversation_id, now + *pause)]).await?;
                on_it("UPDATE conversations SET snoozed = 1, snoozed_until = $2 WHERE id = $1 AND state <> 'closed'")
                    .bind(now + *pause)
            }
            Triage::Close(outcome) => {
                if *outcome == Some(Outcome::Spam) {
                    self.block(tx, seat, row, true).await?;
                }
                on_it("UPDATE conversations SET outcome = $2, supplier_read = position WHERE id = $1")
                    .bind(outcome.map(<&str>::from))
            }
            Triage::Block(is_blocked) => {
                self.block(tx, seat, row, *is_blocked).await?;
                on_it("UPDATE conversations SET outcome = NULLIF(outcome, 'spam') WHERE id = $1 AND blocked = 0")
            }
            Triage::Read(is_read) => {
                on_it("UPDATE conversations SET supplier_read = position * $2 WHERE id = $1").bind(*is_read)
            }
            Triage::DiscardDrafts => on_it("DELETE FROM drafts WHERE conversation_id = $1"),
        };
        change.run(tx).await.map(drop)
    }

    async fn block(&self, tx: &mut Tx, seat: &Seat, row: &Row, is_blocked: bool) -> Result<()> {
        let marks = block_marks(&self.secret, row.get("twin_key")?, &row.json("details")?);
        let statement = match is_blocked {
            true => "INSERT INTO blocks (supplier_id, mark) {rows} ON CONFLICT DO NOTHING",
            false => "DELETE FROM blocks WHERE (supplier_id, mark) IN ({rows})",
        };
        rows(statement, marks.iter().map(|mark| values![seat.tenant.id, mark])).run(&mut *tx).await?;
        // The sender's own share stays spent, and an enquiry is given back only once.
        let allowance = day_allowance(&seat.tenant, row.get("created_at")?);
        if is_blocked && !row.get::<bool>("refunded")? && self.now() < allowance.ends_at {
            refund(tx, &[allowance]).await?;
        }
        let set = sql(
            "UPDATE conversations SET blocked = $2, refunded = CASE WHEN $2 = 1 THEN 1 ELSE refunded END WHERE id = $1",
        );
        set.bind(&seat.conversation_id).bind(is_blocked).run(tx).await.map(drop)
    }

    /// Those that have been used.
    pub async fn labels(&self, member: &Member) -> Result<Vec<String>> {
        let select =
            sql("SELECT name FROM labels WHERE supplier_id = $1 ORDER BY name LIMIT 200").bind(member.supplier_id());
        select.all(&self.db).await?.iter().map(|row| row.get("name")).collect()
    }

    /// Puts a snoozed enquiry back at the top, unread.
    pub(crate) async fn wake(&self, conversation_id: &str) -> jobs::Outcome {
        let snoozed = sql("SELECT supplier_id, snoozed_until FROM conversations WHERE id = $1 AND snoozed = 1");
        let row = snoozed.bind(conversation_id).one(&self.db).await?;
        let (until, now): (Time, _) = (row.get("snoozed_until")?, self.now());
        if now < until {
            return Err(Unfinished::Until(until));
        }
        let wake = sql(
            "UPDATE conversations SET snoozed = 0, supplier_read = 0, updated_at = $2 WHERE id = $1 AND snoozed = 1 AND snoozed_until <= $2",
        );
        wake.bind(conversation_id).bind(now).run(&self.db).await?;
        self.tell_inbox(row.get("supplier_id")?);
        Ok(())
    }
}

async fn swap_term(tx: &mut Tx, row: &Row, [old, new]: [Option<i64>; 2]) -> Result<()> {
    let (number, supplier_id): (i64, i64) = (row.get("number")?, row.get("supplier_id")?);
    sql("DELETE FROM terms WHERE term = $1 AND number = $2").bind(old).bind(number).run(&mut *tx).await?;
    add_terms(tx, new.map(|term| (term, number, supplier_id)).into_iter().collect()).await
}

/// Returns the conversation's labels with this one, or without it.
async fn relabel(tx: &mut Tx, row: &Row, typed: &str, has_it: bool) -> Result<Vec<String>> {
    let (mut check, supplier_id, mut labels): (_, i64, Vec<String>) =
        (Checker::default(), row.get("supplier_id")?, row.json("labels")?);
    let label = check.line("label", typed, 30).to_lowercase();
    labels.retain(|other| *other != label);
    labels.extend(has_it.then(|| label.clone()));
    check.at_most("label", labels.len(), MOST_LABELS);
    check.finish()?;
    let term = label_term(supplier_id, &label);
    swap_term(tx, row, [Some(term), has_it.then_some(term)]).await?;
    let known = match has_it {
        true => sql("INSERT INTO labels (supplier_id, name) VALUES ($1, $2) ON CONFLICT DO NOTHING").bind(supplier_id).bind(&label),
        false => sql("DELETE FROM labels WHERE supplier_id = $1 AND name = $2 AND NOT EXISTS (SELECT 1 FROM terms WHERE term = $3)")
            .bind(supplier_id)
            .bind(&label)
            .bind(term),
    };
    known.run(tx).await?;
    Ok(labels)
}
