//! The style sheet, script and icon, built into the binary.

use std::{
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    sync::LazyLock,
};

use axum::{extract::Path, response::IntoResponse};
use http::header;
use platform::Error;

use crate::failure::Page;

const STYLE: &str = concat!(
    include_str!("../assets/base.css"),
    include_str!("../assets/controls.css"),
    include_str!("../assets/layout.css"),
    include_str!("../assets/conversation.css"),
    include_str!("../assets/quote.css"),
    include_str!("../assets/import.css"),
    include_str!("../assets/sorting.css"),
    include_str!("../assets/directory.css"),
    include_str!("../assets/console.css"),
);

const FILES: &[(&str, &str, &str)] = &[
    ("app.css", "text/css; charset=utf-8", STYLE),
    ("app.js", "text/javascript; charset=utf-8", include_str!("../assets/app.js")),
    ("inbox.js", "text/javascript; charset=utf-8", include_str!("../assets/inbox.js")),
    ("icon.svg", "image/svg+xml", include_str!("../assets/icon.svg")),
];

/// The address changes with the content, so a browser may keep a file for ever.
pub fn address(file: &str) -> String {
    static VERSION: LazyLock<u64> = LazyLock::new(|| BuildHasherDefault::<DefaultHasher>::new().hash_one(FILES));
    format!("/assets/{file}?v={:x}", *VERSION)
}

pub async fn serve(Path(file): Path<String>) -> Page {
    let (_, kind, content) = FILES.iter().find(|(name, ..)| *name == file).ok_or(Error::NotFound)?;
    let headers = [(header::CONTENT_TYPE, *kind), (header::CACHE_CONTROL, "public, max-age=31536000, immutable")];
    Ok((headers, *content).into_response())
}
