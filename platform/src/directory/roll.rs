//! The listed suppliers in order of slug, for crawlers and registries. Long lists take turns with searches.

use super::off_thread;
use crate::{
    Platform, Result, Time,
    db::{Row, sql},
    limits::Address,
    suppliers::Profile,
};

pub struct Enrolled {
    pub slug: String,
    pub profile: Profile,
    pub created_at: Time,
    pub updated_at: Time,
}

#[derive(Default)]
pub struct RollQuery<'a> {
    /// The last slug of the page before.
    pub after: &'a str,
    /// Only those for which `name_prefix`, followed by the slug, holds this text.
    pub containing: &'a str,
    pub name_prefix: &'a str,
    pub updated_since: Option<Time>,
    pub limit: usize,
}

fn enrolled(row: &Row) -> Result<Enrolled> {
    Ok(Enrolled {
        slug: row.get("slug")?,
        profile: row.json("profile")?,
        created_at: row.get("created_at")?,
        updated_at: row.get("updated_at")?,
    })
}

impl Platform {
    pub async fn roll(&self, query: RollQuery<'_>, from: Address) -> Result<Vec<Enrolled>> {
        let _turn = self.directory.gate.enter(from).await?;
        let literal = query.containing.to_lowercase().replace('!', "!!").replace('%', "!%").replace('_', "!_");
        let page = sql("SELECT slug, profile, created_at, updated_at FROM directory
             WHERE slug > $1 AND ($2 || slug) LIKE $3 ESCAPE '!' AND updated_at >= $4 ORDER BY slug LIMIT $5");
        let page = page.bind(query.after).bind(query.name_prefix).bind(format!("%{literal}%"));
        let found = page.bind(query.updated_since.unwrap_or_default()).bind(query.limit).all(&self.db).await?;
        off_thread(move || found.iter().map(enrolled).collect()).await
    }

    pub async fn enrolled(&self, slug: &str) -> Result<Enrolled> {
        let one = sql("SELECT slug, profile, created_at, updated_at FROM directory WHERE id = $1");
        enrolled(&one.bind(self.tenant(slug).await?.id).one(&self.db).await?)
    }

    /// Slugs with the time of their last edit, and how many there are in all.
    pub async fn listed_slugs(&self, skip: usize, limit: usize, from: Address) -> Result<(Vec<(String, Time)>, usize)> {
        let _turn = self.directory.gate.enter(from).await?;
        let total = sql("SELECT COUNT(*) AS total FROM directory").one(&self.db).await?.get("total")?;
        let page = sql("SELECT slug, updated_at FROM directory ORDER BY slug LIMIT $1 OFFSET $2");
        let found = page.bind(limit).bind(skip).all(&self.db).await?;
        let slugs = found.iter().map(|row| Ok((row.get("slug")?, row.get("updated_at")?)));
        Ok((slugs.collect::<Result<_>>()?, total))
    }
}
