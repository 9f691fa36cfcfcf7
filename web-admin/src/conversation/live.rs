use std::{convert::Infallible, sync::Arc, time::Duration};

use axum::response::{
    IntoResponse, Response,
    sse::{Event, KeepAlive, Sse},
};
use futures_util::{
    future::{BoxFuture, select_all},
    stream,
};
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
    changes_in_any(vec![watch], reader, is_allowed)
}

pub fn changes_in_any<R: Send + Sync + 'static>(
    watches: Vec<Watch>,
    reader: R,
    is_allowed: fn(&R) -> BoxFuture<'_, bool>,
) -> Response {
    let events = stream::unfold((watches, Arc::new(reader), true), move |(mut watches, reader, is_first)| async move {
        // The first event covers whatever happened between rendering the page and connecting.
        let mut has_changed = is_first;
        while !has_changed {
            tokio::time::sleep(PACE).await;
            let changes: Vec<_> = watches.iter_mut().map(|watch| Box::pin(watch.changed())).collect();
            let waited = tokio::time::timeout(RECHECK, select_all(changes)).await.map(|(is_running, ..)| is_running);
            if waited == Ok(false) || !is_allowed(&reader).await {
                return None;
            }
            has_changed = waited.is_ok();
        }
        Some((Ok::<_, Infallible>(Event::default().data("changed")), (watches, reader, false)))
    });
    ([("x-accel-buffering", "no")], Sse::new(events).keep_alive(KeepAlive::default())).into_response()
}
