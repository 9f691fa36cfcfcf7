//! Adding to a conversation: a message or a close, from either side.

use std::collections::{BTreeMap, HashMap};

use super::{
    Author, EnquiryAccess, EntryKind, MAX_MESSAGE, State,
    entry::{NewEntry, insert_entries},
    progress::Progress,
    retry::{RetryKey, RetryTable},
};
use crate::{
    Error, Platform, Result, Time,
    accounts::Member,
    db::{Batched, Tx, rows, sql, values},
    input::Checker,
};

const MAX_REASON: usize = 2_000;

const RETRIES: RetryTable = RetryTable {
    find: "SELECT retry_key, created_at, seq FROM entries WHERE retry_key IN ({rows})",
    release: "UPDATE entries SET retry_key = NULL WHERE retry_key IN ({rows})",
};

pub struct Sent {
    pub state: State,
    pub seq: i64,
    /// Messages from others that the agent has not fetched.
    pub unread: u32,
}

pub(crate) struct Append {
    pub(super) conversation_id: String,
    pub(super) supplier_id: i64,
    kind: EntryKind,
    author: Author,
    text: String,
    retry_key: Option<RetryKey>,
    at: Time,
}

pub(crate) struct Appended {
    pub(super) progress: Progress,
    seq: i64,
}

/// A conversation, its supplier, and who acts in it.
type Actor<'a> = (&'a str, i64, Author);

impl Platform {
    pub async fn send_message(&self, access: &EnquiryAccess, message: &str, request_id: &str) -> Result<Sent> {
        let done = self.add_message((access.id(), access.tenant().id, Author::Agent), message, request_id).await?;
        let mut unread = 0;
        if done.progress.last_for_agent > access.agent_read {
            let count = sql("SELECT COUNT(*) AS count FROM entries
                 WHERE conversation_id = $1 AND position > $2 AND kind = 'message' AND author <> 'agent'");
            // The message is sent, so failing now would only make the agent send it again.
            let counted = count.bind(access.id()).bind(access.agent_read).one(&self.db).await;
            unread = counted.and_then(|row| row.get("count")).unwrap_or(1);
        }
        Ok(Sent { state: done.progress.state, seq: done.seq, unread })
    }

    pub async fn close_enquiry(&self, access: &EnquiryAccess, reason: &str) -> Result<State> {
        self.add_close((access.id(), access.tenant().id, Author::Agent), reason).await
    }

    pub async fn reply(&self, member: &Member, conversation_id: &str, message: &str, request_id: &str) -> Result<()> {
        self.add_message((conversation_id, member.supplier_id(), Author::Supplier), message, request_id).await.map(drop)
    }

    pub async fn close_as_supplier(&self, member: &Member, conversation_id: &str) -> Result<()> {
        self.add_close((conversation_id, member.supplier_id(), Author::Supplier), "").await.map(drop)
    }

    async fn add_message(&self, actor: Actor<'_>, message: &str, request_id: &str) -> Result<Appended> {
        let mut check = Checker::default();
        let text = check.text("message", message, MAX_MESSAGE);
        check.finish()?;
        let retry_key = Some(request_id.trim()).filter(|id| !id.is_empty()).map(|request_id| {
            self.secret.derive("message retry", &[actor.0, actor.2.into(), request_id, &text].map(str::as_bytes))
        });
        self.append(actor, EntryKind::Message, text, retry_key).await
    }

    async fn add_close(&self, actor: Actor<'_>, reason: &str) -> Result<State> {
        let mut check = Checker::default();
        let reason = check.optional_text("reason", reason, MAX_REASON).unwrap_or_default();
        check.finish()?;
        Ok(self.append(actor, EntryKind::Closed, reason, None).await?.progress.state)
    }

    async fn append(
        &self,
        actor: Actor<'_>,
        kind: EntryKind,
        text: String,
        retry_key: Option<RetryKey>,
    ) -> Result<Appended> {
        let (id, supplier_id, author) = actor;
        let append = Append { conversation_id: id.into(), supplier_id, kind, author, text, retry_key, at: self.now() };
        self.enquiries.appends.write(append).await
    }
}

impl Batched for Append {
    type Done = Appended;

    async fn apply(tx: &mut Tx, appends: &[Self]) -> Result<Vec<Result<Appended>>> {
        let locked = rows(
            "SELECT id, supplier_id, state, position, seq, unanswered, last_for_supplier, last_for_agent
             FROM conversations WHERE id IN ({rows}) ORDER BY id {lock}",
            appends.iter().map(|append| values![&append.conversation_id]),
        );
        let mut conversations = HashMap::new();
        for row in locked.all(&mut *tx).await? {
            conversations.insert((row.get::<String>("id")?, row.get::<i64>("supplier_id")?), Progress::read(&row)?);
        }
        let keys: Vec<_> = appends.iter().filter_map(|append| append.retry_key).collect();
        let mut sent = HashMap::new();
        for (key, row) in RETRIES.earlier(tx, &keys, appends[0].at).await? {
            sent.insert(key, row.get::<i64>("seq")?);
        }

        let (mut outcomes, mut entries, mut moved) = (Vec::new(), Vec::new(), BTreeMap::new());
        for append in appends {
            let Append { conversation_id, supplier_id, kind, author, text, retry_key, at } = append;
            let Some(progress) = conversations.get_mut(&(conversation_id.clone(), *supplier_id)) else {
                outcomes.push(Err(Error::NotFound));
                continue;
            };
            if let Some(seq) = retry_key.and_then(|key| sent.get(&key[..])) {
                outcomes.push(Ok(Appended { progress: *progress, seq: *seq }));
                continue;
            }
            let advanced = progress.advance(*author, *kind);
            if let Ok(true) = advanced {
                entries.push(NewEntry {
                    conversation_id,
                    supplier_id: *supplier_id,
                    position: progress.position,
                    seq: (*kind == EntryKind::Message).then_some(progress.seq),
                    kind: *kind,
                    author: *author,
                    text,
                    retry_key: *retry_key,
                    at: *at,
                });
                sent.extend(retry_key.map(|key| (key.to_vec(), progress.seq)));
                moved.insert(conversation_id, (*progress, *at));
            }
            outcomes.push(advanced.map(|_| Appended { progress: *progress, seq: progress.seq }));
        }

        insert_entries(tx, &entries).await?;
        rows(
            "WITH moved (id, state, position, seq, unanswered, last_for_supplier, last_for_agent, at) AS ({rows})
             UPDATE conversations SET state = moved.state, position = moved.position, seq = moved.seq,
                 unanswered = moved.unanswered, last_for_supplier = moved.last_for_supplier,
                 last_for_agent = moved.last_for_agent, updated_at = moved.at
             FROM moved WHERE conversations.id = moved.id",
            moved.into_iter().map(|(id, (p, at))| {
                values![id, p.state, p.position, p.seq, p.unanswered, p.last_for_supplier, p.last_for_agent, at]
            }),
        )
        .run(tx)
        .await?;
        Ok(outcomes)
    }
}
