//! Documents through which crawlers, registries and assistants find the directory and its suppliers.

mod crawlers;
mod registry;

use axum::{
    Extension, Router,
    extract::State,
    middleware::map_response,
    response::{IntoResponse, Response},
    routing::{MethodRouter, get},
};
use http::{HeaderMap, HeaderValue, StatusCode, header};
use platform::{Error, Platform, directory::RollQuery, limits::Address};
use serde_json::json;

use crate::{
    directory,
    http::{card, cors, failure},
};

/// The catalogue has no pages. The registry has all suppliers.
const MOST_IN_CATALOGUE: usize = 1_000;

type Answer = Result<Response, Failure>;

struct Failure(Error);

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        match self.0 {
            Error::NotFound => failure(StatusCode::NOT_FOUND, "not_found", "Nothing is listed here."),
            Error::Limited(text) => {
                ([(header::RETRY_AFTER, "1")], failure(StatusCode::TOO_MANY_REQUESTS, "busy", &text)).into_response()
            }
            error @ Error::Storage(_) => {
                tracing::error!(%error, "a discovery document failed");
                failure(StatusCode::SERVICE_UNAVAILABLE, "unavailable", "Retry in a few seconds.")
            }
            error => failure(StatusCode::BAD_REQUEST, "invalid_request", &error.to_string()),
        }
    }
}

fn table() -> [(&'static str, MethodRouter<Platform>); 9] {
    [
        ("/.well-known/ai-catalog.json", get(catalogue)),
        ("/.well-known/mcp.json", get(directory_card)),
        ("/mcp/server-card", get(server_card)),
        ("/llms.txt", get(crawlers::llms)),
        ("/robots.txt", get(crawlers::robots)),
        ("/sitemap.xml", get(crawlers::sitemap)),
        ("/v0.1/servers", get(registry::list)),
        ("/v0.1/servers/{name}/versions", get(registry::versions)),
        ("/v0.1/servers/{name}/versions/{version}", get(registry::version)),
    ]
}

pub fn routes() -> impl Iterator<Item = &'static str> {
    table().into_iter().map(|(path, _)| path)
}

/// Each request must carry the caller's [`Address`] as an extension.
pub fn router(platform: Platform) -> Router {
    let preflight = async |headers: HeaderMap| cors::preflight(&headers);
    let open_to_all = async |mut response: Response| {
        cors::allow(&mut response);
        response.headers_mut().insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
        response
    };
    let add = |router: Router<Platform>, (path, handler): (&str, MethodRouter<Platform>)| {
        let handler = handler.options(preflight);
        router.route(&format!("{path}/"), handler.clone()).route(path, handler)
    };
    table().into_iter().fold(Router::new(), add).layer(map_response(open_to_all)).with_state(platform)
}

async fn server_card(State(platform): State<Platform>, headers: HeaderMap) -> Response {
    card::respond(&headers, card::MEDIA_TYPE, card::of_directory(platform.links()))
}

async fn directory_card(State(platform): State<Platform>, headers: HeaderMap) -> Response {
    card::respond(&headers, "application/json", card::of_directory(platform.links()))
}

async fn catalogue(
    State(platform): State<Platform>,
    Extension(from): Extension<Address>,
    headers: HeaderMap,
) -> Answer {
    let links = platform.links();
    let entry = |id: &str, name: &str, mcp: String| {
        json!({
            "identifier": format!("urn:air:{}:mcp:{id}", links.host()),
            "displayName": name,
            "type": card::MEDIA_TYPE,
            "url": format!("{mcp}/server-card"),
        })
    };
    let suppliers = platform.roll(RollQuery { limit: MOST_IN_CATALOGUE, ..Default::default() }, from).await?;
    let mut entries = vec![entry(card::DIRECTORY, directory::TITLE, links.directory())];
    entries.extend(suppliers.iter().map(|one| entry(&one.slug, &one.profile.name, links.mcp(&one.slug))));
    Ok(card::respond(&headers, "application/ai-catalog+json", json!({ "specVersion": "1.0", "entries": entries })))
}
