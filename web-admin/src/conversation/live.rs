use std::{convert::Infallible, sync::Arc, time::Duration};

use axum::response::{
    IntoResponse, Response,
    sse::{Event, KeepAlive, Sse},
};
use futures_util::{future::BoxFuture, stream};
use platform::enquiries::Watch;

/// However busy things are, a browser is asked to fetch its page no more often than this.
const PACE: Duration = Duration::from_millis(250);
/// A quiet stream also ends this soon after its reader has lost the right to it.
const RECHECK: Duration = Duration::from_secs(2);

/// Says only that something changed. The script then fetches the page, which is checked as any request is.
pub fn changes<R: Send + Sync + 'static>(
    watch: Watch,
    reader: R,
    is_allowed: fn(&R) -> BoxFuture<'_, bool>,
) -> Response {
    let events = stream::unfold((watch, Arc::new(reader), true), move |(mut watch, reader, is_first)| async move {
        // The first event covers whatever happened between rendering the page and connecting.
        let mut has_changed = is_first;
        while !has_changed {
            tokio::time::sleep(PACE).await;
            let waited = tokio::time::timeout(RECHECK, watch.changed()).await;
            if waited == Ok(false) || !is_allowed(&reader).await {
                return None;
            }
            has_changed = waited.is_ok();
        }
        Some((Ok::<_, Infallible>(Event::default().data("changed")), (watch, reader, false)))
    });
    ([("x-accel-buffering", "no")], Sse::new(events).keep_alive(KeepAlive::default())).into_response()
}
