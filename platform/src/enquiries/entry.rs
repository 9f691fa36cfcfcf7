use super::Author;
use crate::{
    Result, Time,
    db::{Row, Tx, rows, stored_as_text, values},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum EntryKind {
    Message,
    /// Its text is the reason, if one was given.
    Closed,
}

stored_as_text!(EntryKind);

/// One thing that happened in a conversation, which both sides may see.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub position: i64,
    /// Messages are numbered 1, 2, 3… without gaps.
    pub seq: Option<i64>,
    pub kind: EntryKind,
    pub author: Author,
    pub text: String,
    pub at: Time,
}

impl Entry {
    pub(super) fn read(row: &Row) -> Result<Self> {
        Ok(Self {
            position: row.get("position")?,
            seq: row.optional("seq")?,
            kind: row.get("kind")?,
            author: row.get("author")?,
            text: row.get("text")?,
            at: row.get("created_at")?,
        })
    }
}

pub(super) struct NewEntry<'a> {
    pub conversation_id: &'a str,
    pub supplier_id: i64,
    pub position: i64,
    pub seq: Option<i64>,
    pub kind: EntryKind,
    pub author: Author,
    pub text: &'a str,
    pub retry_key: Option<[u8; 32]>,
    pub at: Time,
}

pub(super) async fn insert_entries(tx: &mut Tx, entries: &[NewEntry<'_>]) -> Result<()> {
    rows(
        "INSERT INTO entries (conversation_id, supplier_id, position, seq, kind, author, text, retry_key, created_at)
         {rows}",
        entries.iter().map(|e| {
            values![e.conversation_id, e.supplier_id, e.position, e.seq, e.kind, e.author, e.text, e.retry_key, e.at]
        }),
    )
    .run(tx)
    .await
    .map(drop)
}
