//! Responses that a browser saves, and never runs.

use axum::{
    body::Body,
    response::{IntoResponse, Response},
};
use http::header;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

pub const CSV: &str = "text/csv; charset=utf-8";

fn response(disposition: &str, name: &str, media_type: &str, body: Body) -> Response {
    let plain = name.replace(|c: char| !c.is_ascii_alphanumeric() && !"._- ".contains(c), "_");
    let disposition = format!(
        "{disposition}; filename=\"{plain}\"; filename*=UTF-8''{}",
        utf8_percent_encode(name, NON_ALPHANUMERIC)
    );
    let headers = [
        (header::CONTENT_TYPE, media_type),
        (header::CONTENT_DISPOSITION, &disposition),
        (header::CONTENT_SECURITY_POLICY, "default-src 'none'; sandbox"),
    ];
    (headers, body).into_response()
}

pub fn attachment(name: &str, media_type: &str, body: impl Into<Body>) -> Response {
    response("attachment", name, media_type, body.into())
}

/// Only plain pictures are shown. All else is saved, under a type that no browser would run.
pub fn file(download: platform::files::Download) -> Response {
    let file = download.attachment.clone();
    let (disposition, media_type) = match &*file.media_type {
        _ if file.is_previewed() => ("inline", &*file.media_type),
        "application/pdf" => ("attachment", "application/pdf"),
        _ => ("attachment", "application/octet-stream"),
    };
    let mut response = response(disposition, &file.name, media_type, Body::from_stream(download.chunks()));
    response.headers_mut().insert(header::CONTENT_LENGTH, file.size.into());
    response
}
