//! The one client for calls to URLs that users give us. Whoever types a URL must not reach our own network with it.

mod address;
mod guard;
#[cfg(test)]
mod tests;

use std::{error::Error, sync::Arc, time::Duration};

use base64::{Engine, engine::general_purpose::STANDARD};
use chrono::{DateTime, Utc};
use reqwest::{
    RequestBuilder,
    header::{CONTENT_TYPE, LOCATION},
    redirect,
};
use standardwebhooks::{HEADER_WEBHOOK_ID, HEADER_WEBHOOK_SIGNATURE, HEADER_WEBHOOK_TIMESTAMP, Webhook};
use url::Url;

pub use address::is_public;
pub use guard::Reach;
use guard::Unreachable;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const TIMEOUT: Duration = Duration::from_secs(10);
const LONGEST_BODY: usize = 64 * 1024;
/// For a download, with all its redirects.
const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(25);
const MOST_REDIRECTS: usize = 5;
const TOO_SLOW: &str = "The server did not answer in time.";

#[derive(Clone)]
pub struct Client {
    http: reqwest::Client,
    reach: Reach,
}

/// Whatever the server said, a redirect or an error status included.
#[derive(Debug, PartialEq)]
pub struct Answer {
    pub status: u16,
    /// Its first 64 KiB.
    pub body: String,
}

/// What stood at the end of an address's redirects.
pub struct Download {
    pub url: Url,
    pub status: u16,
    pub body: Vec<u8>,
}

impl Client {
    pub fn new(reach: Reach) -> Self {
        let http = reqwest::Client::builder()
            .tls_backend_preconfigured(tls())
            .dns_resolver(reach)
            // A proxy would look the name up itself, out of the guard's sight.
            .no_proxy()
            .redirect(redirect::Policy::none())
            .connect_timeout(CONNECT_TIMEOUT)
            .timeout(TIMEOUT)
            // Calls are rare and go to many hosts: idle connections would only use up file handles.
            .pool_max_idle_per_host(0)
            .user_agent(concat!("Tradedoor/", env!("CARGO_PKG_VERSION")))
            .build()
            .expect("the client's settings are fixed and valid");
        Self { http, reach }
    }

    /// Says what is wrong with a URL as far as that shows without the network. Where a name leads is checked on
    /// every call.
    pub fn check(&self, typed_url: &str) -> Result<Url, String> {
        let mut url = Url::parse(typed_url.trim()).map_err(|_| guard::NOT_A_URL)?;
        url.set_fragment(None);
        self.reach.admit(&url)?;
        Ok(url)
    }

    /// Posts JSON, signed as Standard Webhooks describes. Keep `id` the same across retries.
    pub async fn post_signed(
        &self,
        url: &Url,
        secret: &str,
        id: &str,
        now: DateTime<Utc>,
        body: &str,
    ) -> Result<Answer, String> {
        let signature = Webhook::new(secret)
            .and_then(|webhook| webhook.sign(id, now.timestamp(), body.as_bytes()))
            .map_err(|_| "The signing secret is not valid.")?;
        let request = self
            .http
            .post(url.clone())
            .header(CONTENT_TYPE, "application/json")
            .header(HEADER_WEBHOOK_ID, id)
            .header(HEADER_WEBHOOK_TIMESTAMP, now.timestamp())
            .header(HEADER_WEBHOOK_SIGNATURE, signature);
        self.send(url, request.body(body.to_owned())).await
    }

    pub async fn get(&self, url: &Url) -> Result<Answer, String> {
        self.send(url, self.http.get(url.clone())).await
    }

    /// Fetches a whole file of at most `most_bytes`. Each redirect is held to the same rules as the first address.
    pub async fn download(&self, url: &Url, most_bytes: usize) -> Result<Download, String> {
        let too_large = || format!("The file at this address is over the limit of {} MB.", most_bytes >> 20);
        let follow = async {
            let mut url = url.clone();
            for _ in 0..=MOST_REDIRECTS {
                self.reach.admit(&url)?;
                let mut response =
                    self.http.get(url.clone()).timeout(DOWNLOAD_TIMEOUT).send().await.map_err(explain)?;
                let location = response.headers().get(LOCATION).filter(|_| response.status().is_redirection());
                if let Some(location) = location {
                    let next = location.to_str().ok().and_then(|location| url.join(location).ok());
                    url = next.ok_or("The server sent us on to an address that is not valid.")?;
                    continue;
                }
                if response.content_length().is_some_and(|length| length > most_bytes as u64) {
                    return Err(too_large());
                }
                let mut body = Vec::new();
                while let Some(chunk) = response.chunk().await.map_err(explain)? {
                    if body.len() + chunk.len() > most_bytes {
                        return Err(too_large());
                    }
                    body.extend_from_slice(&chunk);
                }
                return Ok(Download { url, status: response.status().as_u16(), body });
            }
            Err(format!("The address redirects more than {MOST_REDIRECTS} times."))
        };
        tokio::time::timeout(DOWNLOAD_TIMEOUT, follow).await.unwrap_or_else(|_| Err(TOO_SLOW.into()))
    }

    async fn send(&self, url: &Url, request: RequestBuilder) -> Result<Answer, String> {
        // A literal address never meets the resolver.
        self.reach.admit(url)?;
        let mut response = request.send().await.map_err(explain)?;
        let mut body = Vec::new();
        while body.len() < LONGEST_BODY
            && let Some(chunk) = response.chunk().await.map_err(explain)?
        {
            body.extend_from_slice(&chunk);
        }
        body.truncate(LONGEST_BODY);
        // PostgreSQL refuses text with a NUL in it.
        let body = String::from_utf8_lossy(&body).replace('\0', "");
        Ok(Answer { status: response.status().as_u16(), body })
    }
}

pub fn signing_secret(bytes: &[u8; 32]) -> String {
    format!("whsec_{}", STANDARD.encode(bytes))
}

/// Trusts the roots built into the program, so that it works in a container that has none.
#[expect(deprecated, reason = "ring lacks post-quantum key exchange, but is the provider that sqlx uses too")]
pub(crate) fn tls() -> rustls::ClientConfig {
    let roots = rustls::RootCertStore { roots: webpki_roots::TLS_SERVER_ROOTS.to_vec() };
    rustls::ClientConfig::builder_with_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .with_safe_default_protocol_versions()
        .expect("ring supports the default versions")
        .with_root_certificates(roots)
        .with_no_client_auth()
}

/// In our own words: reqwest's hold the URL, and a webhook's path is often its secret.
fn explain(error: reqwest::Error) -> String {
    let mut cause: Option<&(dyn Error + 'static)> = Some(&error);
    while let Some(current) = cause {
        if let Some(unreachable) = current.downcast_ref::<Unreachable>() {
            return unreachable.to_string();
        }
        if let Some(tls) = current.downcast_ref::<rustls::Error>() {
            return match tls {
                rustls::Error::InvalidCertificate(_) => "The server's certificate is not valid.",
                _ => "A secure connection could not be made.",
            }
            .into();
        }
        // An I/O error's `source` skips the error that it wraps.
        cause = match current.downcast_ref::<std::io::Error>() {
            Some(io) => io.get_ref().map(|inner| inner as _),
            None => current.source(),
        };
    }
    if error.is_timeout() {
        TOO_SLOW
    } else if error.is_connect() {
        "The server did not accept a connection."
    } else {
        "The server's answer could not be read."
    }
    .into()
}
