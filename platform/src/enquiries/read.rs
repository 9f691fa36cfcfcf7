//! The agent's view of a conversation.

use std::time::Duration;

use super::{EnquiryAccess, Entry, State, progress::Progress};
use crate::{Error, Platform, Result, db::sql};

/// Clients give up on a call after 30 seconds.
pub const MAX_WAIT: Duration = Duration::from_secs(25);
const MOST_ENTRIES: i64 = 100;

pub struct Conversation {
    pub subject: String,
    pub state: State,
    /// The first of those after the cursor. There are more if the last one is before `position`.
    pub entries: Vec<Entry>,
    pub position: i64,
}

impl Platform {
    /// What came after the cursor. If nothing has, waits up to `wait` for it.
    pub async fn conversation(&self, access: &EnquiryAccess, after: i64, wait: Duration) -> Result<Conversation> {
        let mut progress = access.progress;
        if !(0..=progress.position).contains(&after) {
            let valid = format!("from 0 to {}", progress.position);
            return Err(Error::invalid(
                "after",
                format!("Give the cursor of an earlier result ({valid}), or leave it out."),
            ));
        }
        if progress.position == after && progress.state != State::Closed && !wait.is_zero() {
            let mut watch = self.watch_conversation(access.id(), after);
            // Whatever came between the token's check and the watch's start would otherwise be missed.
            progress = self.progress(access).await?;
            if progress.position == after {
                let _ = tokio::time::timeout(wait.min(MAX_WAIT), watch.beyond(after)).await;
                progress = self.progress(access).await?;
            }
        }
        let mut entries = Vec::new();
        if progress.position > after {
            // Bounded by the position that the state was read at, so that the two agree.
            let last = progress.position.min(after + MOST_ENTRIES);
            entries = self.entries(access.id(), after, last).await?;
        }
        Ok(Conversation {
            subject: access.subject.clone(),
            state: progress.state,
            entries,
            position: progress.position,
        })
    }

    /// Notes that the agent was given these entries. Writes only when one of them is news to it.
    pub async fn note_delivered(&self, access: &EnquiryAccess, entries: &[Entry]) {
        let news = entries.iter().rev().find(|entry| entry.author != super::Author::Agent);
        let Some(position) = news.map(|entry| entry.position).filter(|position| *position > access.agent_read) else {
            return;
        };
        let note = sql("UPDATE conversations SET agent_read = $2 WHERE id = $1 AND agent_read < $2");
        if let Err(error) = note.bind(access.id()).bind(position).run(&self.db).await {
            tracing::warn!(%error, "could not note that a reply was read");
        }
    }

    async fn progress(&self, access: &EnquiryAccess) -> Result<Progress> {
        let select = sql(
            "SELECT state, position, seq, unanswered, last_for_supplier, last_for_agent FROM conversations WHERE id = $1",
        );
        Progress::read(&select.bind(access.id()).one(&self.db).await?)
    }

    pub(super) async fn entries(&self, conversation_id: &str, after: i64, last: i64) -> Result<Vec<Entry>> {
        let select = sql("SELECT position, seq, kind, author, text, created_at FROM entries
             WHERE conversation_id = $1 AND position > $2 AND position <= $3 ORDER BY position");
        select.bind(conversation_id).bind(after).bind(last).all(&self.db).await?.iter().map(Entry::read).collect()
    }
}
