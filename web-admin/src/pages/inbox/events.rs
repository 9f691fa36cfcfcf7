use std::{convert::Infallible, time::Duration};

use axum::response::{
    IntoResponse,
    sse::{Event, KeepAlive, Sse},
};
use futures_util::stream;

use crate::login::Admin;

/// However busy the inbox, a browser is asked to fetch it no more often than this.
const PACE: Duration = Duration::from_millis(250);

/// Says only that something changed. The script then fetches the page, which checks the login as any request does.
pub async fn events(admin: Admin) -> impl IntoResponse {
    let watch = admin.platform.watch_inbox(&admin.member);
    let changes = stream::unfold((admin, watch, true), async |(admin, mut watch, first)| {
        // The first event covers whatever happened between rendering the page and connecting.
        if !first {
            tokio::time::sleep(PACE).await;
            watch.changed().await.then_some(())?;
            admin.platform.still_member(&admin.member).await.ok()?;
        }
        Some((Ok::<_, Infallible>(Event::default().data("changed")), (admin, watch, false)))
    });
    ([("x-accel-buffering", "no")], Sse::new(changes).keep_alive(KeepAlive::default()))
}
