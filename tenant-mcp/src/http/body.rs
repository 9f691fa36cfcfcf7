use std::time::Duration;

use axum::{
    Json,
    body::Body,
    response::{IntoResponse, Response},
};
use bytes::Bytes;
use http::StatusCode;
use http_body_util::{BodyExt, LengthLimitError, Limited};
use serde::Deserialize;
use serde_json::{Value, json, value::RawValue};

const MAX_BYTES: usize = 256 * 1024;
const PATIENCE: Duration = Duration::from_secs(20);

pub enum Refusal {
    TooLarge,
    Incomplete,
}

pub async fn read(mut body: Body) -> Result<Bytes, Refusal> {
    match tokio::time::timeout(PATIENCE, Limited::new(&mut body, MAX_BYTES).collect()).await {
        Ok(Ok(whole)) => Ok(whole.to_bytes()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => {
            // Closing on a client that is still sending resets the connection, and it would never see why.
            let discard = async { while let Some(Ok(_)) = body.frame().await {} };
            let _ = tokio::time::timeout(Duration::from_secs(1), discard).await;
            Err(Refusal::TooLarge)
        }
        _ => Err(Refusal::Incomplete),
    }
}

/// Some clients send a call's arguments as null, or as JSON inside a string. rmcp takes only an object.
pub fn with_arguments_as_object(body: Bytes) -> Bytes {
    #[derive(Deserialize)]
    struct Request<'a> {
        #[serde(borrow)]
        params: Params<'a>,
    }
    #[derive(Deserialize)]
    struct Params<'a> {
        #[serde(borrow)]
        arguments: &'a RawValue,
    }
    let repaired = || {
        let given = serde_json::from_slice::<Request>(&body).ok()?.params.arguments.get();
        let arguments = match serde_json::from_str::<Option<String>>(given).ok()?.as_deref() {
            None | Some("" | "null") => serde_json::Map::new(),
            Some(json) => serde_json::from_str(json).ok()?,
        };
        let mut request: Value = serde_json::from_slice(&body).ok()?;
        *request.pointer_mut("/params/arguments")? = arguments.into();
        Some(request.to_string().into())
    };
    repaired().unwrap_or(body)
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let (status, message) = match self {
            Self::TooLarge => {
                (StatusCode::PAYLOAD_TOO_LARGE, "The request is over the limit of 256 KiB. Nothing was done.")
            }
            Self::Incomplete => (StatusCode::REQUEST_TIMEOUT, "The request did not arrive whole. Nothing was done."),
        };
        // Codes of our own stay outside the range that JSON-RPC reserves.
        let error = json!({ "code": status.as_u16(), "message": message });
        (status, Json(json!({ "jsonrpc": "2.0", "id": null, "error": error }))).into_response()
    }
}
