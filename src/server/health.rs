//! For load balancers.

use std::time::Duration;

use axum::{Json, Router, extract::State, response::IntoResponse, routing::get};
use http::StatusCode;
use platform::Platform;
use serde_json::json;

pub const HEALTH_ROUTES: [&str; 2] = ["/health", "/ready"];

pub fn router(platform: Platform) -> Router {
    let [alive, able] = HEALTH_ROUTES;
    Router::new().route(alive, get("ok\n")).route(able, get(ready)).with_state(platform)
}

async fn ready(State(platform): State<Platform>) -> impl IntoResponse {
    let check = async { platform.notice_edits().await.is_ok() && platform.is_ready().await };
    let ready = tokio::time::timeout(Duration::from_secs(2), check).await.unwrap_or(false);
    let status = if ready { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE };
    (status, Json(json!({ "ready": ready, "search": platform.search_status() })))
}
