//! The list of enquiries. A page of it costs the same however many there are.

use chrono::TimeDelta;

use super::{Outcome, search};
use crate::{
    Platform, Result, Time,
    accounts::Member,
    db::{Row, rows, sql, values},
    enquiries::{Author, Details, EntryKind, State},
};

pub(super) const PAGE: usize = 40;
/// Counting stops here.
const MOST_COUNTED: u32 = 100;
const STATES: [State; 3] = [State::WaitingForSupplier, State::WaitingForAgent, State::Closed];
/// The same words within this time are probably one enquiry sent again.
pub(super) const REPEAT_WINDOW: TimeDelta = TimeDelta::minutes(15);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Assignee {
    Nobody,
    Account(i64),
}

#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub state: Option<State>,
    /// Only what is snoozed, which all other views but a search leave out.
    pub snoozed: bool,
    pub assignee: Option<Assignee>,
    pub label: Option<String>,
    pub query: Option<String>,
    /// The `older` of the page before.
    pub before: Option<String>,
}

pub struct Summary {
    pub id: String,
    pub subject: String,
    pub contact_name: Option<String>,
    pub state: State,
    pub outcome: Option<Outcome>,
    pub unread: bool,
    pub assignee: Option<i64>,
    pub labels: Vec<String>,
    /// It probably repeats the one listed above it.
    pub is_repeat: bool,
    /// The start of the last entry.
    pub preview: String,
    pub last_kind: EntryKind,
    pub last_author: Author,
    pub updated_at: Time,
    twin: (i64, Time),
}

pub struct InboxPage {
    pub enquiries: Vec<Summary>,
    /// The cursor of the next page.
    pub older: Option<String>,
}

/// Among the hundred newest of each state that are not snoozed.
#[derive(Default)]
pub struct Counts {
    states: [u32; 3],
    pub unread: u32,
    pub snoozed: u32,
}

impl Counts {
    /// `7`, or `99+`.
    pub fn label(count: u32) -> String {
        if count < MOST_COUNTED { count.to_string() } else { format!("{}+", MOST_COUNTED - 1) }
    }

    pub fn waiting(&self) -> u32 {
        self.states[State::WaitingForSupplier as usize]
    }

    pub fn is_empty(&self) -> bool {
        self.states == [0; 3] && self.snoozed == 0
    }
}

impl Summary {
    fn read(row: &Row) -> Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            subject: row.get("subject")?,
            contact_name: row.json::<Details>("details")?.contact_name,
            state: row.get("state")?,
            outcome: row.optional("outcome")?,
            unread: row.get::<i64>("last_for_supplier")? > row.get("supplier_read")?,
            assignee: row.optional("assignee")?,
            labels: row.json("labels")?,
            is_repeat: false,
            preview: row.get("preview")?,
            last_kind: row.get("kind")?,
            last_author: row.get("author")?,
            updated_at: row.get("updated_at")?,
            twin: (row.get("twin_key")?, row.get("created_at")?),
        })
    }
}

/// Moves each likely repeat to just below the enquiry that it repeats.
fn with_repeats_together(summaries: Vec<Summary>) -> Vec<Summary> {
    let mut listed: Vec<Summary> = Vec::new();
    for summary in summaries {
        let (key, at) = summary.twin;
        match listed.iter().rposition(|other| other.twin.0 == key && (other.twin.1 - at).abs() <= REPEAT_WINDOW) {
            Some(twin) => listed.insert(twin + 1, Summary { is_repeat: true, ..summary }),
            None => listed.push(summary),
        }
    }
    listed
}

impl Platform {
    /// Most recently active first; with a search, label or assignee, most recently opened first.
    pub async fn inbox(&self, member: &Member, filter: &Filter) -> Result<InboxPage> {
        let cursor = filter.before.as_deref().and_then(|cursor| cursor.split_once('.'));
        let before = cursor.and_then(|(rank, id)| Some((rank.parse().ok()?, id))).unwrap_or((i64::MAX, ""));
        let terms = search::terms_of(member.supplier_id(), filter);
        let found = match terms.is_empty() {
            true => self.most_recent(member, filter, before).await?,
            false => self.with_terms(member, filter, terms, before.0).await?,
        };
        let mut ranked =
            found.iter().map(|row| Ok((row.get("rank")?, row.get("id")?))).collect::<Result<Vec<(i64, String)>>>()?;
        ranked.sort_unstable_by(|a, b| b.cmp(a));
        let older = ranked.get(PAGE).map(|_| format!("{}.{}", ranked[PAGE - 1].0, ranked[PAGE - 1].1));
        ranked.truncate(PAGE);

        let summaries = rows(
            "SELECT c.id, c.subject, c.details, c.state, c.outcome, c.assignee, c.labels, c.twin_key, c.last_for_supplier,
                    c.supplier_read, c.created_at, c.updated_at, SUBSTR(e.text, 1, 140) AS preview, e.kind, e.author
             FROM conversations c JOIN entries e ON e.conversation_id = c.id AND e.position = c.position
             WHERE c.id IN ({rows})",
            ranked.iter().map(|(_, id)| values![id]),
        );
        let mut enquiries = summaries.all(&self.db).await?.iter().map(Summary::read).collect::<Result<Vec<_>>>()?;
        enquiries.sort_by_cached_key(|summary| ranked.iter().position(|(_, id)| *id == summary.id));
        Ok(InboxPage { enquiries: with_repeats_together(enquiries), older })
    }

    /// One index serves every view: the newest of each state are fetched apart, to be merged.
    async fn most_recent(
        &self,
        member: &Member,
        filter: &Filter,
        (before, before_id): (i64, &str),
    ) -> Result<Vec<Row>> {
        let mut found = Vec::new();
        for state in STATES.into_iter().filter(|state| filter.state.is_none_or(|only| only == *state)) {
            let select = sql("SELECT updated_at AS rank, id FROM conversations
                 WHERE supplier_id = $1 AND state = $2 AND snoozed = $3 AND (updated_at, id) < ($4, $5)
                     AND ($6 = 0 OR assignee IS NULL)
                 ORDER BY updated_at DESC, id DESC LIMIT $7");
            let select =
                select.bind(member.supplier_id()).bind(state).bind(filter.snoozed).bind(before).bind(before_id);
            found.extend(select.bind(filter.assignee == Some(Assignee::Nobody)).bind(PAGE + 1).all(&self.db).await?);
        }
        Ok(found)
    }

    pub async fn inbox_counts(&self, member: &Member) -> Result<Counts> {
        let mut counts = Counts::default();
        let views =
            STATES.map(|state| (state, false)).into_iter().chain(STATES[..2].iter().map(|state| (*state, true)));
        for (state, snoozed) in views {
            let count = sql(
                "SELECT COUNT(*) AS count, COUNT(CASE WHEN last_for_supplier > supplier_read THEN 1 END) AS unread FROM (
                     SELECT last_for_supplier, supplier_read FROM conversations
                     WHERE supplier_id = $1 AND state = $2 AND snoozed = $3 ORDER BY updated_at DESC LIMIT $4) AS newest",
            );
            let row =
                count.bind(member.supplier_id()).bind(state).bind(snoozed).bind(MOST_COUNTED).one(&self.db).await?;
            if snoozed {
                counts.snoozed += row.get::<u32>("count")?;
            } else {
                counts.states[state as usize] = row.get("count")?;
                counts.unread += row.get::<u32>("unread")?;
            }
        }
        Ok(counts)
    }
}
