//! Remembers rmcp's own answers to catalogue reads, and sends the same bytes again under a new id.
//!
//! It builds no answer. The key holds everything that rmcp's answer can depend on, and a request with anything
//! unusual about it is not looked up at all.

use std::{collections::BTreeMap, convert::Infallible};

use axum::{
    body::Body,
    response::{IntoResponse, Response},
};
use bytes::Bytes;
use http::{HeaderMap, HeaderValue, StatusCode, header};
use platform::suppliers::PublicTenant;
use quick_cache::{Weighter, sync::Cache};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use crate::{
    server::NotedSearch,
    tools::{self, Effect},
};

const CACHE_BYTES: u64 = 256 << 20;
const LONGEST_REQUEST: usize = 4_096;
const ANSWER_START: &str = r#"{"jsonrpc":"2.0","id":"#;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Envelope<'a> {
    jsonrpc: &'a str,
    #[serde(borrow)]
    id: &'a RawValue,
    method: &'a str,
    #[serde(borrow, default, deserialize_with = "even_null")]
    params: Option<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Params<'a> {
    #[serde(default)]
    name: &'a str,
    #[serde(borrow, default, deserialize_with = "even_null")]
    arguments: Option<&'a RawValue>,
    #[serde(borrow, default, rename = "_meta")]
    meta: BTreeMap<&'a str, &'a RawValue>,
}

/// rmcp tells a null from a field that is left out.
fn even_null<'de, D: Deserializer<'de>>(json: D) -> Result<Option<&'de RawValue>, D::Error> {
    Deserialize::deserialize(json).map(Some)
}

/// serde would also read a list as a struct.
fn object<'a, T: Deserialize<'a>>(json: &'a str) -> Option<T> {
    json.starts_with('{').then(|| serde_json::from_str(json).ok())?
}

/// The endpoint that is called, with the supplier that the call is for.
#[derive(Clone, Copy)]
pub enum Door<'a> {
    Supplier(&'a PublicTenant),
    Directory(Option<&'a PublicTenant>),
}

/// The `supplier` argument of a request that might be looked up.
pub fn supplier_named(body: &[u8]) -> Option<String> {
    #[derive(Deserialize)]
    struct Named {
        supplier: String,
    }
    let request: Envelope = object(str::from_utf8(body).ok().filter(|body| body.len() <= LONGEST_REQUEST)?)?;
    object::<Named>(object::<Params>(request.params?.get())?.arguments?.get()).map(|named| named.supplier)
}

/// A request that may be answered from memory. Making one counts the call against the supplier's plan.
pub struct Lookup {
    key: Vec<u8>,
    /// The answer's first bytes, up to and including this request's id.
    start: Bytes,
    pub admitted: Option<platform::Result<()>>,
}

impl Lookup {
    pub fn new(headers: &HeaderMap, body: &[u8], door: Door) -> Option<Self> {
        if body.len() > LONGEST_REQUEST {
            return None;
        }
        let Envelope { jsonrpc: "2.0", id, method, params } = object(str::from_utf8(body).ok()?)? else { return None };
        let params: Params = object(params.map_or("{}", RawValue::get))?;
        let tool = match method {
            "tools/list" if params.name.is_empty() => None,
            "tools/call" => Some(tools::named(params.name).filter(|tool| tool.effect == Effect::ReadsCatalogue)?),
            _ => return None,
        };
        let (tenant, is_directory) = match door {
            Door::Supplier(tenant) => (Some(tenant), false),
            Door::Directory(tenant) => (tenant, true),
        };
        let read = match tool {
            Some(tool) => Some((tool, tenant?)),
            None => None,
        };
        if !is_plain(id) {
            return None;
        }

        let mut key = Vec::with_capacity(body.len() + 256);
        let mut add = |part: &[u8]| {
            key.extend_from_slice(&(part.len() as u32).to_le_bytes());
            key.extend_from_slice(part);
        };
        // The list of tools is the same for every supplier.
        add(&read.map_or(u64::MAX, |(_, tenant)| tenant.edition).to_le_bytes());
        add(&[is_directory.into()]);
        add(params.name.as_bytes());
        add(params.arguments.map_or("", RawValue::get).as_bytes());
        for (name, value) in params.meta.into_iter().filter(|(name, value)| !is_ignored(name, value)) {
            add(name.as_bytes());
            add(value.get().as_bytes());
        }
        add(b"headers");
        for (name, value) in headers {
            if matches!(name.as_str(), "host" | "content-type" | "last-event-id") || name.as_str().starts_with("mcp-") {
                add(name.as_str().as_bytes());
                add(value.as_bytes());
            }
        }
        if key.len() > 2 * LONGEST_REQUEST || !headers.contains_key(header::HOST) {
            return None;
        }

        // A refusal is remembered like any answer, so a flood costs no more than the calls that it replaces.
        let admitted = read.map(|(tool, tenant)| tenant.admit(tool.id));
        key.push(matches!(admitted, Some(Err(_))).into());
        Some(Self { key, start: [ANSWER_START, id.get()].concat().into(), admitted })
    }
}

/// A number or text that rmcp would write back byte for byte.
fn is_plain(value: &RawValue) -> bool {
    let json = value.get();
    (json.len() <= 15 && json.bytes().all(|b| b.is_ascii_digit())) || (json.starts_with('"') && !json.contains('\\'))
}

/// Clients put trace ids and progress tokens in `_meta`. They differ on every call and change no answer.
fn is_ignored(name: &str, value: &RawValue) -> bool {
    let is_shallow = || value.get().bytes().filter(|b| b"[{".contains(b)).count() < 32;
    let is_readable = || is_shallow() && serde_json::from_str::<serde_json::Value>(value.get()).is_ok();
    !name.starts_with("io.modelcontextprotocol/") && (is_plain(value) || (name != "progressToken" && is_readable()))
}

#[derive(Clone)]
struct ByLength;

impl Weighter<Vec<u8>, Remembered> for ByLength {
    fn weight(&self, key: &Vec<u8>, (rest, _): &Remembered) -> u64 {
        (128 + key.len() + rest.len()) as u64
    }
}

/// The bytes of an answer that follow its id, and the search that it answers, if any.
type Remembered = (Bytes, Option<NotedSearch>);

pub struct Replay {
    answers: Cache<Vec<u8>, Remembered, ByLength>,
    /// An answer is kept from the second time that it is asked for, so that a crawl or a run of new searches takes no memory.
    asked_once: Cache<u64, ()>,
    hasher: std::hash::RandomState,
}

impl Default for Replay {
    fn default() -> Self {
        Self {
            answers: Cache::with_weighter(20_000, CACHE_BYTES, ByLength),
            asked_once: Cache::new(200_000),
            hasher: Default::default(),
        }
    }
}

impl Replay {
    pub fn answer(&self, lookup: &Lookup, tenant: Option<&PublicTenant>) -> Option<Response> {
        let (rest, search) = self.answers.get(&lookup.key)?;
        if let Some(((query, found), tenant)) = search.as_deref().and_then(std::sync::OnceLock::get).zip(tenant) {
            tenant.note_search(query, *found);
        }
        let length = lookup.start.len() + rest.len();
        let pieces = futures_util::stream::iter([lookup.start.clone(), rest].map(Ok::<_, Infallible>));
        let mut response = Response::new(Body::from_stream(pieces));
        response.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static("application/json"));
        response.headers_mut().insert(header::CONTENT_LENGTH, length.into());
        Some(response)
    }

    pub async fn remember(&self, mut lookup: Lookup, response: Response) -> Response {
        let is_json = response.headers().get(header::CONTENT_TYPE).is_some_and(|kind| kind == "application/json");
        if response.status() != StatusCode::OK || !is_json {
            return response;
        }
        let asked = std::hash::BuildHasher::hash_one(&self.hasher, &lookup.key);
        if self.asked_once.remove(&asked).is_none() {
            self.asked_once.insert(asked, ());
            return response;
        }
        let (mut parts, body) = response.into_parts();
        let Ok(answer) = axum::body::to_bytes(body, usize::MAX).await else {
            return StatusCode::INTERNAL_SERVER_ERROR.into_response();
        };
        if let Some(rest) = answer.strip_prefix(&lookup.start[..]).filter(|rest| rest.starts_with(br#","result":"#)) {
            lookup.key.shrink_to_fit();
            // A copy, because rmcp's buffer has room to spare.
            self.answers.insert(lookup.key, (Bytes::copy_from_slice(rest), parts.extensions.remove()));
        }
        Response::from_parts(parts, answer.into())
    }
}
