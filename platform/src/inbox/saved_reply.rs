use serde::Serialize;

use super::Thread;
use crate::{
    Platform, Result,
    accounts::{Member, Role},
    db::sql,
    enquiries::MAX_MESSAGE,
    input::Checker,
};

const MOST: usize = 100;

/// Each is written in braces, as in `{name}`.
pub const VARIABLES: [&str; 6] = ["name", "subject", "service", "location", "business", "page"];

#[derive(Serialize)]
pub struct SavedReply {
    pub title: String,
    pub text: String,
}

/// Splits a text at its variables: each piece comes with the name that stands before it, if any.
fn pieces(text: &str) -> impl Iterator<Item = (Option<&str>, &str)> {
    let mut parts = text.split('{');
    let first = parts.next().map(|start| (None, start));
    first.into_iter().chain(
        parts.map(|part| part.split_once('}').map_or((Some(part), ""), |(name, rest)| (Some(name.trim()), rest))),
    )
}

impl Platform {
    /// In one pass, so that an enquirer's own braces stay text.
    pub fn fill_in(&self, reply: &SavedReply, member: &Member, thread: &Thread) -> String {
        let (tenant, details) = (member.tenant(), &thread.details);
        let value = |name: &str| match &*name.to_lowercase() {
            "name" => details.contact_name.clone().unwrap_or("there".into()),
            "subject" => thread.subject.clone(),
            "service" => details.service_name.clone().unwrap_or(thread.subject.clone()),
            "location" => details.location.clone().unwrap_or("your address".into()),
            "business" => tenant.profile.name.clone(),
            _ => self.links.page(&tenant.slug),
        };
        pieces(&reply.text).map(|(name, rest)| name.map(value).unwrap_or_default() + rest).collect()
    }

    pub async fn saved_replies(&self, member: &Member) -> Result<Vec<SavedReply>> {
        let select = sql("SELECT title, text FROM saved_replies WHERE supplier_id = $1 ORDER BY title")
            .bind(member.supplier_id());
        select
            .all(&self.db)
            .await?
            .iter()
            .map(|row| Ok(SavedReply { title: row.get("title")?, text: row.get("text")? }))
            .collect()
    }

    /// Replaces the one with the same title.
    pub async fn save_reply(&self, member: &Member, title: &str, text: &str) -> Result<()> {
        member.require(Role::Member)?;
        let mut check = Checker::default();
        let (title, text) = (check.line("title", title, 60), check.text("text", text, MAX_MESSAGE));
        if let Some(unknown) =
            pieces(&text).filter_map(|(name, _)| name).find(|name| !VARIABLES.contains(&&*name.to_lowercase()))
        {
            let unknown: String = unknown.chars().take(30).collect();
            check.refuse("text", format!("{{{unknown}}} is no variable. Use {{{}}}.", VARIABLES.join("}, {")));
        }
        check.at_most(
            "title",
            self.saved_replies(member).await?.iter().filter(|saved| saved.title != title).count() + 1,
            MOST,
        );
        check.finish()?;
        let save = sql("INSERT INTO saved_replies (supplier_id, title, text) VALUES ($1, $2, $3)
             ON CONFLICT (supplier_id, title) DO UPDATE SET text = excluded.text");
        save.bind(member.supplier_id()).bind(title).bind(text).run(&self.db).await.map(drop)
    }

    pub async fn delete_saved_reply(&self, member: &Member, title: &str) -> Result<()> {
        member.require(Role::Member)?;
        let delete = sql("DELETE FROM saved_replies WHERE supplier_id = $1 AND title = $2");
        delete.bind(member.supplier_id()).bind(title).run(&self.db).await.map(drop)
    }
}
