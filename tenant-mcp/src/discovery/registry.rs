//! A read-only MCP sub-registry: the directory, then each listed supplier. Each has one version, this program's.

use std::collections::HashMap;

use axum::{
    Extension,
    extract::{Path, Query, State},
};
use http::HeaderMap;
use platform::{
    Error, Links, Platform, Result, Time,
    directory::{Enrolled, RollQuery},
    limits::Address,
};
use serde_json::{Value, json};

use super::Answer;
use crate::{
    http::card::{self, DIRECTORY},
    tools::rfc3339,
};

const SCHEMA: &str = "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json";
const JSON: &str = "application/json";
const USUAL_LIMIT: usize = 30;
const MOST_PER_PAGE: usize = 100;

/// A registry's entry is a server card under another schema.
fn entry(mut server: Value, published_at: Time, updated_at: Time) -> Value {
    server["$schema"] = SCHEMA.into();
    server["remotes"] = json!([{ "type": server["remotes"][0]["type"], "url": server["remotes"][0]["url"] }]);
    let official = json!({
        "status": "active",
        "publishedAt": rfc3339(published_at),
        "updatedAt": rfc3339(updated_at),
        "isLatest": true,
    });
    json!({ "server": server, "_meta": { "io.modelcontextprotocol.registry/official": official } })
}

/// It changes only with this program or its settings, so with a start.
fn directory_entry(platform: &Platform) -> Value {
    entry(card::of_directory(platform.links()), platform.started_at(), platform.started_at())
}

fn supplier_entry(links: &Links, one: &Enrolled) -> Value {
    entry(card::of_supplier(links, &one.slug, &one.profile), one.created_at, one.updated_at)
}

fn is_served(version: &str) -> bool {
    ["latest", env!("CARGO_PKG_VERSION")].contains(&version)
}

fn server_list(servers: Vec<Value>, next_cursor: Option<&str>) -> Value {
    let mut metadata = json!({ "count": servers.len() });
    if let Some(cursor) = next_cursor {
        metadata["nextCursor"] = cursor.into();
    }
    json!({ "servers": servers, "metadata": metadata })
}

pub async fn list(
    State(platform): State<Platform>,
    Extension(from): Extension<Address>,
    Query(asked): Query<HashMap<String, String>>,
    headers: HeaderMap,
) -> Answer {
    let given = |name: &str| asked.get(name).map(|value| value.trim()).filter(|value| !value.is_empty());
    let limit = given("limit").map_or(Ok(USUAL_LIMIT), str::parse);
    let limit = limit.map_err(|_| Error::invalid("limit", "Give a whole number."))?.clamp(1, MOST_PER_PAGE);
    // A plus sign that was not escaped arrives as a space.
    let updated_since = given("updated_since").map(|time| time.replace(' ', "+").parse::<Time>()).transpose();
    let updated_since = updated_since.map_err(|_| Error::invalid("updated_since", "Give a time in RFC 3339."))?;
    if !given("version").is_none_or(is_served) {
        return Ok(card::respond(&headers, JSON, server_list(Vec::new(), None)));
    }

    let (links, cursor) = (platform.links(), given("cursor"));
    let containing = &given("search").unwrap_or_default().to_lowercase();
    let has_directory = cursor.is_none()
        && card::name(links, DIRECTORY).contains(containing)
        && updated_since.is_none_or(|since| platform.started_at() >= since);
    let after = cursor.filter(|cursor| *cursor != DIRECTORY).unwrap_or_default();
    let query = RollQuery { after, containing, name_prefix: &card::name(links, ""), updated_since, limit: limit + 1 };
    let suppliers = platform.roll(query, from).await?;

    let mut found: Vec<_> = has_directory.then(|| (DIRECTORY, directory_entry(&platform))).into_iter().collect();
    found.extend(suppliers.iter().map(|one| (one.slug.as_str(), supplier_entry(links, one))));
    let next_cursor = (found.len() > limit).then(|| found[limit - 1].0);
    let servers = found.into_iter().take(limit).map(|(_, entry)| entry).collect();
    Ok(card::respond(&headers, JSON, server_list(servers, next_cursor)))
}

async fn named(platform: &Platform, name: &str) -> Result<Value> {
    match name.strip_prefix(&card::name(platform.links(), "")).ok_or(Error::NotFound)? {
        DIRECTORY => Ok(directory_entry(platform)),
        slug => Ok(supplier_entry(platform.links(), &platform.enrolled(slug).await?)),
    }
}

pub async fn versions(State(platform): State<Platform>, Path(name): Path<String>, headers: HeaderMap) -> Answer {
    Ok(card::respond(&headers, JSON, server_list(vec![named(&platform, &name).await?], None)))
}

pub async fn version(
    State(platform): State<Platform>,
    Path((name, version)): Path<(String, String)>,
    headers: HeaderMap,
) -> Answer {
    if !is_served(&version) {
        return Err(Error::NotFound.into());
    }
    Ok(card::respond(&headers, JSON, named(&platform, &name).await?))
}
