use std::net::{IpAddr, SocketAddr};

use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use url::{Host, Url};

use super::is_public;

pub(super) const NOT_A_URL: &str = "Give a full web address, such as https://example.com/page.";
const NOT_PUBLIC: &str = "Give an address on the public internet.";
const LONGEST_URL: usize = 2_000;
const PRIVATE_ENDINGS: [&str; 3] = [".local", ".internal", ".home.arpa"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reach {
    Public,
    /// For tests and local development.
    AlsoLoopback,
}

/// One answer for a name that is unknown and one that is private, so that nobody can list our internal names.
#[derive(Debug, thiserror::Error)]
#[error("The host's name does not lead to a public address.")]
pub(super) struct Unreachable;

impl Reach {
    pub(super) fn admit(self, url: &Url) -> Result<(), String> {
        let host = url.host().filter(|_| matches!(url.scheme(), "http" | "https")).ok_or(NOT_A_URL)?;
        if url.as_str().len() > LONGEST_URL {
            return Err(format!("Use an address of at most {LONGEST_URL} characters."));
        }
        if !url.username().is_empty() || url.password().is_some() {
            return Err("Leave the user name and password out of the address.".into());
        }
        let allowed = match host {
            Host::Ipv4(address) => self.allows(address.into()),
            Host::Ipv6(address) => self.allows(address.into()),
            Host::Domain(name) => self.allows_name(name.trim_end_matches('.')),
        };
        if allowed { Ok(()) } else { Err(NOT_PUBLIC.into()) }
    }

    fn allows(self, address: IpAddr) -> bool {
        is_public(address) || self == Self::AlsoLoopback && address.is_loopback()
    }

    fn allows_name(self, name: &str) -> bool {
        if name == "localhost" || name.ends_with(".localhost") {
            return self == Self::AlsoLoopback;
        }
        name.contains('.') && !PRIVATE_ENDINGS.iter().any(|ending| name.ends_with(ending))
    }
}

/// The addresses checked are the very ones connected to, so a name cannot change its answer in between.
impl Resolve for Reach {
    fn resolve(&self, name: Name) -> Resolving {
        let reach = *self;
        Box::pin(async move {
            let found = tokio::net::lookup_host((name.as_str(), 0)).await.map_err(|_| Unreachable)?;
            let allowed: Vec<SocketAddr> = found.filter(|address| reach.allows(address.ip())).collect();
            if allowed.is_empty() { Err(Unreachable.into()) } else { Ok(Box::new(allowed.into_iter()) as Addrs) }
        })
    }
}
