use std::net::{IpAddr, Ipv6Addr};

use ipnet::IpNet;

/// Who is calling, as far as limits go: an IPv4 address, or an IPv6 /64, since one customer gets a whole one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Address(IpAddr);

impl Address {
    /// Walks `X-Forwarded-For` from its end for as long as a trusted proxy wrote it. The rest may be invented.
    pub fn of<'a>(peer: IpAddr, forwarded_for: impl DoubleEndedIterator<Item = &'a str>, trusted: &[IpNet]) -> Self {
        let mut hops = forwarded_for.flat_map(|header| header.split(',')).rev();
        let mut caller = peer.to_canonical();
        while trusted.iter().any(|proxies| proxies.contains(&caller)) {
            match hops.next().and_then(parse_hop) {
                Some(hop) => caller = hop.to_canonical(),
                None => break,
            }
        }
        caller.into()
    }
}

/// Some proxies add the port.
fn parse_hop(hop: &str) -> Option<IpAddr> {
    let hop = hop.trim();
    hop.parse().ok().or_else(|| hop.parse::<std::net::SocketAddr>().ok().map(|socket| socket.ip()))
}

impl From<IpAddr> for Address {
    fn from(ip: IpAddr) -> Self {
        Self(match ip.to_canonical() {
            IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
            v4 => v4,
        })
    }
}

impl std::fmt::Display for Address {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn caller(peer: &str, headers: &[&str]) -> String {
        let trusted = ["10.0.0.0/8".parse().unwrap()];
        Address::of(peer.parse().unwrap(), headers.iter().copied(), &trusted).to_string()
    }

    #[test]
    fn only_trusted_proxies_are_believed() {
        assert_eq!(caller("192.0.2.1", &["198.51.100.7"]), "192.0.2.1");
        assert_eq!(caller("10.0.0.1", &["203.0.113.9, 198.51.100.7"]), "198.51.100.7");
        assert_eq!(caller("10.0.0.1", &["203.0.113.9", "198.51.100.7:4711, 10.0.0.2"]), "198.51.100.7");
        assert_eq!(caller("::ffff:10.0.0.1", &["198.51.100.7"]), "198.51.100.7");
        assert_eq!(caller("10.0.0.1", &["203.0.113.9, unknown"]), "10.0.0.1");
    }

    #[test]
    fn an_ipv6_network_is_one_caller() {
        assert_eq!(caller("2001:db8:0:1::1", &[]), caller("2001:db8:0:1:ffff::2", &[]));
        assert_ne!(caller("2001:db8:0:1::1", &[]), caller("2001:db8:0:2::1", &[]));
    }
}
