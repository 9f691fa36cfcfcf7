use std::{
    net::{IpAddr, Ipv4Addr, Ipv6Addr},
    sync::LazyLock,
};

use ipnet::IpNet;

static SPECIAL: LazyLock<Vec<IpNet>> = LazyLock::new(|| {
    let ranges = [
        "0.0.0.0/8",        // this network
        "10.0.0.0/8",       // private
        "100.64.0.0/10",    // carrier-grade NAT
        "127.0.0.0/8",      // loopback
        "168.63.129.16/32", // Azure's host agent, which looks public
        "169.254.0.0/16",   // link-local, with the clouds' metadata services
        "172.16.0.0/12",    // private
        "192.0.0.0/24",     // protocol assignments
        "192.0.2.0/24",     // documentation
        "192.88.99.0/24",   // 6to4 relays
        "192.168.0.0/16",   // private
        "198.18.0.0/15",    // benchmarks
        "198.51.100.0/24",  // documentation
        "203.0.113.0/24",   // documentation
        "224.0.0.0/3",      // multicast, reserved and broadcast
        "2001::/23",        // protocol assignments, with Teredo
        "2001:db8::/32",    // documentation
        "2002::/16",        // 6to4
        "3fff::/20",        // documentation
    ];
    ranges.iter().map(|range| range.parse().expect("a valid range")).collect()
});

/// Whether the address is an ordinary host's on the public internet.
pub fn is_public(address: IpAddr) -> bool {
    if let IpAddr::V6(address) = address {
        if let Some(inner) = translated(address) {
            return is_public(inner.into());
        }
        // Global unicast is 2000::/3. All else is local, multicast or reserved.
        if address.segments()[0] >> 13 != 1 {
            return false;
        }
    }
    !SPECIAL.iter().any(|range| range.contains(&address))
}

/// The IPv4 host behind a mapped or NAT64 address. A network with only IPv6 reaches every IPv4 host that way.
fn translated(address: Ipv6Addr) -> Option<Ipv4Addr> {
    match address.segments() {
        [0, 0, 0, 0, 0, 0xffff, ..] | [0x64, 0xff9b, 0, 0, 0, 0, ..] => Some(Ipv4Addr::from(address.to_bits() as u32)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::is_public;

    #[test]
    fn special_ranges_are_not_public() {
        let special = "0.0.0.0 0.255.255.255 10.0.0.1 100.64.0.0 100.127.255.255 127.0.0.1 127.255.255.254
            168.63.129.16 169.254.169.254 172.16.0.0 172.31.255.255 192.0.0.192 192.0.2.1 192.88.99.1 192.168.1.1
            198.18.0.0 198.19.255.255 198.51.100.7 203.0.113.9 224.0.0.1 240.0.0.1 255.255.255.255
            :: ::1 ::8.8.8.8 ::ffff:127.0.0.1 ::ffff:10.0.0.1 ::ffff:0:10.0.0.1 64:ff9b::169.254.169.254
            64:ff9b:1::8.8.8.8 100::1 2001::1 2001:2::1 2001:1ff::1 2001:db8::1 2002:7f00:1:: 3fff:fff::1 5f00::1
            fc00::1 fd00:ec2::254 fe80::1 fec0::1 ff02::1";
        for address in special.split_whitespace() {
            assert!(!is_public(address.parse().unwrap()), "{address}");
        }
    }

    #[test]
    fn their_neighbours_are() {
        let public = "1.0.0.0 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 128.0.0.0 169.253.255.255
            172.15.255.255 172.32.0.0 192.0.1.1 192.169.0.0 198.17.255.255 198.20.0.0 223.255.255.255
            ::ffff:8.8.8.8 64:ff9b::8.8.8.8 2001:200::1 2003::1 2606:4700::1111";
        for address in public.split_whitespace() {
            assert!(is_public(address.parse().unwrap()), "{address}");
        }
    }
}
