//! The HTTP server: connections in, and an orderly stop.

mod front;
mod health;

use std::{convert::Infallible, io, pin::pin, sync::Arc, time::Duration};

use front::Front;
pub use health::HEALTH_ROUTES;
use hyper::{server::conn::http1, service::service_fn};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    server::graceful::GracefulShutdown,
};
use ipnet::IpNet;
use platform::Platform;
use tokio::net::{TcpListener, TcpSocket};

/// How long a connection may take to send a request's head, or sit idle. Longer than proxies keep theirs.
const IDLE: Duration = Duration::from_secs(75);
/// How long requests under way may take to finish once we stop.
const GRACE: Duration = Duration::from_secs(10);
/// The default of 128 would drop connections when many agents arrive at once.
const BACKLOG: u32 = 4_096;

pub async fn bind(address: &str) -> io::Result<TcpListener> {
    let address = tokio::net::lookup_host(address).await?.next().ok_or(io::ErrorKind::AddrNotAvailable)?;
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

/// Serves until `stop`, then answers those who wait, finishes what is under way, and closes the platform.
pub async fn serve(
    platform: Platform,
    listener: TcpListener,
    trusted_proxies: Vec<IpNet>,
    stop: impl Future<Output = ()>,
) -> platform::Result<()> {
    platform.start_upkeep();
    platform.start_jobs();
    let front = Arc::new(Front::new(platform.clone(), trusted_proxies));
    let (connections, mut stop) = (GracefulShutdown::new(), pin!(stop));
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(IDLE);
    loop {
        let (stream, peer) = tokio::select! {
            () = &mut stop => break,
            accepted = listener.accept() => match accepted {
                Ok(accepted) => accepted,
                Err(error) => {
                    tracing::warn!(%error, "cannot accept a connection");
                    tokio::time::sleep(Duration::from_millis(100)).await;
                    continue;
                }
            },
        };
        let _ = stream.set_nodelay(true);
        let front = front.clone();
        let service = service_fn(move |request| {
            let front = front.clone();
            async move { Ok::<_, Infallible>(front.answer(request, peer.ip()).await) }
        });
        tokio::spawn(connections.watch(http.serve_connection(TokioIo::new(stream), service)));
    }
    drop(listener);
    platform.begin_stop();
    if tokio::time::timeout(GRACE, connections.shutdown()).await.is_err() {
        tracing::warn!("stopping with some requests unfinished");
    }
    platform.stop().await
}
