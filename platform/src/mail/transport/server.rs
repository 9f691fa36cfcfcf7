use std::net::IpAddr;

use percent_encoding::percent_decode_str;
use url::Url;

/// A mail server's URL, taken apart. It holds a password, so it has no `Debug`, and no error repeats the URL.
#[derive(Clone)]
pub(in crate::mail) struct Server {
    pub host: String,
    pub port: Option<u16>,
    pub security: Security,
    /// A user name and a password.
    pub login: Option<(String, String)>,
    /// Without the slashes around it.
    pub path: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::mail) enum Security {
    Plain,
    StartTls,
    Tls,
}

impl Server {
    /// `scheme` is the protocol's plain one: with an `s` added it means TLS from the first byte.
    pub fn parse(url: &str, scheme: &str) -> Result<Self, String> {
        let malformed = || {
            format!(
                "Give a URL such as {scheme}s://user:password@mail.example.com. \
                 In the user name and password write # as %23, / as %2F, ? as %3F and % as %25."
            )
        };
        let url = Url::parse(url.trim()).map_err(|_| malformed())?;
        let host = url.host_str().ok_or_else(malformed)?.trim_matches(['[', ']']).to_lowercase();
        // An `@` past the host means that a password was cut short, and its start taken for the host or port.
        if url.fragment().is_some() || url.path().contains('@') {
            return Err(malformed());
        }
        let decoded = |text| percent_decode_str(text).decode_utf8().map(String::from).map_err(|_| malformed());
        let login = match (url.username(), url.password()) {
            ("", None) => None,
            ("", Some(_)) | (_, None) => return Err(malformed()),
            (user, Some(password)) => Some((decoded(user)?, decoded(password)?)),
        };
        let is_loopback = host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback());
        let security = match (url.scheme().strip_prefix(scheme), url.query()) {
            (Some("s"), None | Some("tls=required")) => Security::Tls,
            (Some(""), None | Some("tls=none")) if is_loopback => Security::Plain,
            (Some(""), None | Some("tls=required")) => Security::StartTls,
            (Some(""), Some("tls=none")) if login.is_none() => Security::Plain,
            (Some(""), Some("tls=none")) => {
                return Err("A password goes to another machine only over TLS. Leave out tls=none.".into());
            }
            (Some(""), Some(_)) => {
                return Err("The URL may end in ?tls=required or ?tls=none, and nothing else.".into());
            }
            _ => return Err(malformed()),
        };
        Ok(Self { host, port: url.port(), security, login, path: decoded(url.path().trim_matches('/'))? })
    }
}

#[cfg(test)]
mod tests {
    use super::{Security::*, *};

    #[test]
    fn only_loopback_is_plain_unasked() {
        for (url, security) in [
            ("smtp://127.0.0.1:1025", Plain),
            ("smtp://me:secret@LOCALHOST", Plain),
            ("smtp://[::1]:25", Plain),
            ("smtp://localhost?tls=required", StartTls),
            ("smtp://localhost.example.com", StartTls),
            ("smtp://me:secret@mail.example.com", StartTls),
            ("smtp://relay:25?tls=none", Plain),
            ("smtps://me:secret@mail.example.com", Tls),
        ] {
            assert_eq!(Server::parse(url, "smtp").unwrap().security, security, "{url}");
        }
    }

    #[test]
    fn the_login_and_path_are_decoded() {
        let server = Server::parse("imaps://me%40example.com:a%2Fb%23@mail.example.com/My%20Mail/", "imap").unwrap();
        assert_eq!(server.login, Some(("me@example.com".into(), "a/b#".into())));
        assert_eq!(server.path, "My Mail");
    }

    #[test]
    fn a_bad_url_is_refused_without_being_repeated() {
        for url in [
            "smtp://me:hunter2@mail.example.com?tls=none",
            "smtp://me:hunter2@mail.example.com?tls=opportunistic",
            "smtp://me:hunter2#@mail.example.com",
            "smtp://me:12/hunter2@mail.example.com",
            "smtp://hunter2@mail.example.com",
            "https://me:hunter2@mail.example.com",
            "me:hunter2@mail.example.com",
        ] {
            assert!(!Server::parse(url, "smtp").err().expect(url).contains("hunter2"), "{url}");
        }
    }
}
