//! Public endpoints use no cookies, so any page may call them, except one that anybody on the path could have forged.

use axum::response::{IntoResponse, Response};
use http::{HeaderMap, HeaderValue, StatusCode, header};
use platform::Links;
use url::Url;

pub fn is_allowed(origin: &HeaderValue, links: &Links) -> bool {
    match origin.to_str().map(Url::parse) {
        Ok(Ok(url)) if url.scheme() == "http" => {
            url.host_str().is_some_and(|host| [links.host(), "localhost", "127.0.0.1", "[::1]"].contains(&host))
        }
        // Desktop clients send schemes of their own.
        Ok(Ok(_)) => true,
        _ => false,
    }
}

pub fn preflight(request: &HeaderMap) -> Response {
    let asked = request.get(header::ACCESS_CONTROL_REQUEST_HEADERS).cloned();
    let usual = HeaderValue::from_static("content-type, mcp-protocol-version, mcp-method, mcp-name");
    let headers = [
        (header::ACCESS_CONTROL_ALLOW_METHODS, HeaderValue::from_static("GET, POST, DELETE, OPTIONS")),
        (header::ACCESS_CONTROL_ALLOW_HEADERS, asked.unwrap_or(usual)),
        (header::ACCESS_CONTROL_MAX_AGE, HeaderValue::from_static("86400")),
    ];
    (StatusCode::NO_CONTENT, headers).into_response()
}

pub fn allow(response: &mut Response) {
    let headers = response.headers_mut();
    headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, HeaderValue::from_static("*"));
    headers.insert(header::ACCESS_CONTROL_EXPOSE_HEADERS, HeaderValue::from_static("etag, retry-after"));
}
