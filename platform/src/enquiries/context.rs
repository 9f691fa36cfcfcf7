//! What an agent with no memory needs to carry on, and the notes that it leaves for itself.

use super::{EnquiryAccess, History, State};
use crate::{Platform, Result, Time, db::sql, input::Checker, quotes::Quote};

pub const MAX_NOTES: usize = 20_000;
const RECENT_ENTRIES: i64 = 20;

pub struct Context {
    pub state: State,
    pub recent: History,
    pub position: i64,
    /// The position up to which the agent has fetched replies.
    pub agent_read: i64,
    /// The position of the last message or quote from anybody but the agent.
    pub last_for_agent: i64,
    pub open_quotes: Vec<Quote>,
    pub accepted_quotes: Vec<Quote>,
    pub notes: Option<(String, Time)>,
}

impl Platform {
    pub async fn context(&self, access: &EnquiryAccess) -> Result<Context> {
        let (progress, position) = (access.progress, access.position());
        let notes = sql("SELECT text, saved_at FROM agent_notes WHERE conversation_id = $1").bind(access.id());
        let notes =
            notes.optional(&self.db).await?.map(|row| Ok::<_, crate::Error>((row.get("text")?, row.get("saved_at")?)));
        let (open_quotes, accepted_quotes) = self.live_quotes(access.id()).await?;
        Ok(Context {
            state: progress.state,
            recent: self.history(access.id(), position - RECENT_ENTRIES, position).await?,
            position,
            agent_read: access.agent_read,
            last_for_agent: progress.last_for_agent,
            open_quotes,
            accepted_quotes,
            notes: notes.transpose()?.filter(|(text, _): &(String, _)| !text.is_empty()),
        })
    }

    /// Replaces the notes. They are in a table that no supplier's query reads, and they move no cursor.
    pub async fn save_notes(&self, access: &EnquiryAccess, notes: &str) -> Result<Time> {
        let mut check = Checker::default();
        let (text, now) = (check.optional_text("notes", notes, MAX_NOTES).unwrap_or_default(), self.now());
        check.finish()?;
        let save = sql("INSERT INTO agent_notes (conversation_id, text, saved_at) VALUES ($1, $2, $3)
             ON CONFLICT (conversation_id) DO UPDATE SET text = excluded.text, saved_at = excluded.saved_at");
        save.bind(access.id()).bind(text).bind(now).run(&self.db).await?;
        Ok(now)
    }
}
