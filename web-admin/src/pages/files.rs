//! Attachments going out, and coming in from agents.

use axum::{
    Json,
    extract::{Path, Request, State},
    response::{IntoResponse, Response},
};
use http::{StatusCode, header};
use platform::{Error, Platform, Result, enquiries::Message, files::Attachment};
use serde_json::json;

use super::buyer::Buyer;
use crate::{
    conversation::Posted,
    download,
    failure::{Page, explain},
    login::Admin,
};

pub async fn for_supplier(Admin { platform, member }: Admin, Path((id, file_id)): Path<(String, String)>) -> Page {
    Ok(download::file(platform.download(&platform.supplier_seat(&member, &id).await?, &file_id).await?))
}

pub async fn for_buyer(Buyer { platform, access, .. }: Buyer, Path((_, file_id)): Path<(String, String)>) -> Page {
    Ok(download::file(platform.download(&access.seat(), &file_id).await?))
}

pub async fn for_agent(State(platform): State<Platform>, Path(token): Path<String>) -> Response {
    platform.download_by_link(&token).await.map_or_else(refusal, download::file)
}

/// Takes the file as the whole body, or as a form's part.
pub async fn upload(State(platform): State<Platform>, Path(token): Path<String>, request: Request) -> Response {
    let sent = |files: Vec<Attachment>| {
        let files: Vec<_> =
            files.iter().map(|file| json!({ "name": file.name, "type": file.media_type, "size": file.size })).collect();
        Json(json!({ "sent": files })).into_response()
    };
    receive(&platform, &token, request).await.map_or_else(refusal, sent)
}

async fn receive(platform: &Platform, token: &str, request: Request) -> Result<Vec<Attachment>> {
    let ticket = platform.upload_ticket(token).await?;
    let files =
        if request.headers().get(header::CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"multipart/")) {
            let posted = Posted::read(platform, &ticket.seat, request).await;
            posted.send(platform, &ticket.seat, &ticket.request_id).await?;
            posted.files
        } else {
            let mut body = request.into_body().into_data_stream();
            let received = platform.receive_file(&ticket.seat, &ticket.file_name, &mut body).await;
            crate::form::discard(async { while let Some(Ok(_)) = futures_util::StreamExt::next(&mut body).await {} })
                .await;
            let files = vec![received?];
            platform
                .post_message(
                    &ticket.seat,
                    &Message { text: "", files: &files, request_id: &ticket.request_id, seen: None },
                )
                .await?;
            files
        };
    Ok(files.into_iter().map(|file| file.attachment).collect())
}

fn refusal(error: Error) -> Response {
    let (status, text) = match error {
        Error::NotFound => {
            (StatusCode::NOT_FOUND, "This link has expired or is wrong. Ask the MCP endpoint for a fresh one.".into())
        }
        other => explain(&other),
    };
    (status, Json(json!({ "error": text }))).into_response()
}
