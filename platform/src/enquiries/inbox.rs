//! The supplier's view of its enquiries.

use std::cmp::Reverse;

use super::{Author, Details, EntryKind, History, State};
use crate::{
    Platform, Result, Time,
    accounts::Member,
    db::{Row, rows, sql, values},
};

const PAGE: usize = 40;
/// Counting stops here, so that a long queue costs no more than a short one.
const MOST_COUNTED: u32 = 100;
const STATES: [State; 3] = [State::WaitingForSupplier, State::WaitingForAgent, State::Closed];

pub struct Summary {
    pub id: String,
    pub subject: String,
    pub contact_name: Option<String>,
    pub state: State,
    pub unread: bool,
    /// The start of the last entry.
    pub preview: String,
    pub last_kind: EntryKind,
    pub last_author: Author,
    pub updated_at: Time,
}

pub struct InboxPage {
    /// Most recently active first.
    pub enquiries: Vec<Summary>,
    /// The cursor of the next page.
    pub older: Option<String>,
}

/// How many enquiries are in each state, up to a hundred.
pub struct Counts([u32; 3]);

impl Counts {
    /// `7`, or `99+`.
    pub fn label(&self, state: State) -> String {
        match self.of(state) {
            MOST_COUNTED.. => format!("{}+", MOST_COUNTED - 1),
            count => count.to_string(),
        }
    }

    pub fn of(&self, state: State) -> u32 {
        self.0[state as usize]
    }

    pub fn is_empty(&self) -> bool {
        self.0 == [0; 3]
    }
}

pub struct Thread {
    pub id: String,
    pub subject: String,
    pub state: State,
    pub details: Details,
    pub history: History,
    /// The position up to which the agent has fetched replies.
    pub agent_read: i64,
}

impl Summary {
    fn read(row: &Row) -> Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            subject: row.get("subject")?,
            contact_name: row.json::<Details>("details")?.contact_name,
            state: row.get("state")?,
            unread: row.get::<i64>("last_for_supplier")? > row.get("supplier_read")?,
            preview: row.get("preview")?,
            last_kind: row.get("kind")?,
            last_author: row.get("author")?,
            updated_at: row.get("updated_at")?,
        })
    }
}

impl Platform {
    pub async fn inbox(&self, member: &Member, only: Option<State>, cursor: Option<&str>) -> Result<InboxPage> {
        let cursor = cursor.and_then(|cursor| cursor.split_once('.'));
        let (before, before_id) = cursor.and_then(|(at, id)| Some((at.parse().ok()?, id))).unwrap_or((i64::MAX, ""));
        // One index serves every view: the newest of each state are merged here.
        let mut newest: Vec<(i64, String)> = Vec::new();
        for state in STATES.into_iter().filter(|state| only.is_none_or(|only| only == *state)) {
            let select = sql("SELECT updated_at, id FROM conversations
                 WHERE supplier_id = $1 AND state = $2 AND (updated_at, id) < ($3, $4)
                 ORDER BY updated_at DESC, id DESC LIMIT $5");
            let select = select.bind(member.supplier_id()).bind(state).bind(before).bind(before_id).bind(PAGE + 1);
            for row in select.all(&self.db).await? {
                newest.push((row.get("updated_at")?, row.get("id")?));
            }
        }
        newest.sort_unstable_by(|a, b| b.cmp(a));
        let older = newest.get(PAGE).map(|_| format!("{}.{}", newest[PAGE - 1].0, newest[PAGE - 1].1));
        newest.truncate(PAGE);

        let summaries = rows(
            "SELECT c.id, c.subject, c.details, c.state, c.last_for_supplier, c.supplier_read, c.updated_at,
                    SUBSTR(e.text, 1, 140) AS preview, e.kind, e.author
             FROM conversations c JOIN entries e ON e.conversation_id = c.id AND e.position = c.position
             WHERE c.id IN ({rows})",
            newest.iter().map(|(_, id)| values![id]),
        );
        let mut enquiries = summaries.all(&self.db).await?.iter().map(Summary::read).collect::<Result<Vec<_>>>()?;
        enquiries.sort_by_cached_key(|summary| Reverse((summary.updated_at, summary.id.clone())));
        Ok(InboxPage { enquiries, older })
    }

    pub async fn inbox_counts(&self, member: &Member) -> Result<Counts> {
        let mut counts = [0; 3];
        for state in STATES {
            let count =
                sql("SELECT COUNT(*) AS count FROM (SELECT 1 FROM conversations WHERE supplier_id = $1 AND state = $2
                                                ORDER BY updated_at DESC LIMIT $3) AS newest");
            let row = count.bind(member.supplier_id()).bind(state).bind(MOST_COUNTED).one(&self.db).await?;
            counts[state as usize] = row.get("count")?;
        }
        Ok(Counts(counts))
    }

    /// The whole conversation, which then counts as read.
    pub async fn read_thread(&self, member: &Member, conversation_id: &str) -> Result<Thread> {
        let select = sql("SELECT * FROM conversations WHERE id = $1 AND supplier_id = $2");
        let row = select.bind(conversation_id).bind(member.supplier_id()).one(&self.db).await?;
        let (id, incoming): (String, i64) = (row.get("id")?, row.get("last_for_supplier")?);
        let history = self.history(&id, 0, row.get("position")?).await?;
        if incoming > row.get("supplier_read")? {
            let mark = sql("UPDATE conversations SET supplier_read = $2 WHERE id = $1 AND supplier_read < $2");
            mark.bind(&id).bind(incoming).run(&self.db).await?;
        }
        Ok(Thread {
            id,
            subject: row.get("subject")?,
            state: row.get("state")?,
            details: row.json("details")?,
            history,
            agent_read: row.get("agent_read")?,
        })
    }
}
