//! The server card: what a client or a registry learns of an endpoint without connecting.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use axum::response::{IntoResponse, Response};
use http::{HeaderMap, StatusCode, header};
use platform::{Links, suppliers::Profile};
use serde_json::{Value, json};

use crate::{directory, server::PROTOCOL_VERSIONS};

pub const MEDIA_TYPE: &str = "application/mcp-server-card+json";
/// Stands where a slug would. No supplier may take it.
pub const DIRECTORY: &str = "directory";
const SCHEMA: &str = "https://static.modelcontextprotocol.io/schemas/v1/server-card.schema.json";
const MAX_TEXT: usize = 100;

fn shortened(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    if line.chars().count() <= MAX_TEXT { line } else { line.chars().take(MAX_TEXT - 1).chain(['…']).collect() }
}

/// `com.example.door/slug`
pub fn name(links: &Links, slug: &str) -> String {
    let labels =
        links.host().rsplit(|c: char| !c.is_ascii_alphanumeric() && c != '-').filter(|label| !label.is_empty());
    format!("{}/{slug}", labels.collect::<Vec<_>>().join("."))
}

pub fn of_supplier(links: &Links, slug: &str, profile: &Profile) -> Value {
    let description = Some(profile.description.as_str()).filter(|text| !text.is_empty());
    let description = description.unwrap_or("A supplier's services and prices, and enquiries that a person answers.");
    card(name(links, slug), &profile.name, description, links.page(slug), links.mcp(slug))
}

pub fn of_directory(links: &Links) -> Value {
    card(name(links, DIRECTORY), directory::TITLE, directory::DESCRIPTION, links.to("/"), links.directory())
}

fn card(name: String, title: &str, description: &str, page: String, mcp: String) -> Value {
    json!({
        "$schema": SCHEMA,
        "name": name,
        "version": env!("CARGO_PKG_VERSION"),
        "title": shortened(title),
        "description": shortened(description),
        "websiteUrl": page,
        "remotes": [{ "type": "streamable-http", "url": mcp, "supportedProtocolVersions": PROTOCOL_VERSIONS }],
    })
}

/// A public document that any page may read and any cache may keep for a minute.
pub fn respond(request: &HeaderMap, media_type: &'static str, document: impl ToString) -> Response {
    let body = document.to_string();
    let tag = format!("\"{:x}\"", BuildHasherDefault::<DefaultHasher>::new().hash_one(&body));
    let is_known = request
        .get(header::IF_NONE_MATCH)
        .and_then(|known| known.to_str().ok())
        .is_some_and(|known| known.contains(&tag));
    let headers =
        [(header::CONTENT_TYPE, media_type), (header::ETAG, &tag), (header::CACHE_CONTROL, "public, max-age=60")];
    let mut response =
        if is_known { (StatusCode::NOT_MODIFIED, headers).into_response() } else { (headers, body).into_response() };
    super::cors::allow(&mut response);
    response
}
