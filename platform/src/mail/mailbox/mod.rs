//! The IMAP folder in which replies arrive.

mod connect;
mod session;

use std::time::Duration;

use async_imap::error::Error;

use super::transport::Server;
pub use session::{Session, Waiting};

const TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Clone)]
pub struct Mailbox {
    server: Server,
    user: String,
    password: String,
}

impl Mailbox {
    /// `imaps://` is TLS, and `imap://` insists on STARTTLS except to loopback. The path may name a folder.
    pub fn new(url: &str) -> Result<Self, String> {
        let mut server = Server::parse(url, "imap")?;
        let login = server.login.take();
        let (user, password) = login.ok_or("Give the login too, as in imaps://user:password@mail.example.com.")?;
        Ok(Self { server, user, password })
    }

    pub fn user(&self) -> &str {
        &self.user
    }

    pub async fn connect(&self) -> Result<Session, String> {
        let client = within(TIMEOUT, "Connecting to the mailbox", connect::connect(&self.server)).await?;
        let login = async { client.login(&self.user, &self.password).await.map_err(|(error, _)| error) };
        // Some servers repeat a command that they refuse.
        let hidden =
            |error: String| if self.password.is_empty() { error } else { error.replace(&self.password, "…") };
        let imap = within(TIMEOUT, "Logging in to the mailbox", login).await.map_err(hidden)?;
        let folder = if self.server.path.is_empty() { "INBOX" } else { &self.server.path };
        within(TIMEOUT, "Opening the mailbox's folder", Session::open(imap, folder)).await
    }
}

async fn within<T>(limit: Duration, doing: &str, work: impl Future<Output = Result<T, Error>>) -> Result<T, String> {
    match tokio::time::timeout(limit, work).await {
        Ok(Ok(done)) => Ok(done),
        // The server's own words are the quoted part of the library's text.
        Ok(Err(Error::No(why) | Error::Bad(why))) => {
            Err(format!("{doing} was refused: {}", why.split('"').nth(1).unwrap_or("no reason was given.")))
        }
        // The library's text for an answer that it cannot parse holds the answer, which may be someone's mail.
        Ok(Err(Error::Io(error))) if error.kind() != std::io::ErrorKind::Other => {
            Err(format!("{doing} failed: {error}."))
        }
        Ok(Err(Error::ConnectionLost)) => Err(format!("{doing} failed: the connection was lost.")),
        Ok(Err(_)) => Err(format!("{doing} failed: we and the server did not understand each other.")),
        Err(_) => Err(format!("{doing} failed: the server did not answer in time.")),
    }
}

#[cfg(test)]
mod tests {
    use tokio::{
        io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
        net::TcpListener,
    };

    use super::*;

    /// Connects to a server that refuses every command and repeats it. Returns our error and all that it heard.
    async fn refused(query: &str) -> (String, String) {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let mailbox = Mailbox::new(&format!("imap://me:hunter2@{}{query}", listener.local_addr().unwrap())).unwrap();
        let server = tokio::spawn(async move {
            let (reader, mut writer) = listener.accept().await.unwrap().0.into_split();
            let (mut lines, mut heard) = (BufReader::new(reader).lines(), String::new());
            writer.write_all(b"* OK ready\r\n").await.unwrap();
            while let Ok(Some(line)) = lines.next_line().await {
                _ = writer
                    .write_all(format!("{}\r\n", line.replacen(' ', " NO ", 1).replace('"', "")).as_bytes())
                    .await;
                heard += &line;
            }
            heard
        });
        (mailbox.connect().await.err().unwrap(), server.await.unwrap())
    }

    #[tokio::test]
    async fn no_password_is_sent_when_tls_is_needed_and_refused() {
        let (_, heard) = refused("?tls=required").await;
        assert!(heard.ends_with("STARTTLS"), "{heard}");
    }

    #[tokio::test]
    async fn a_refused_login_does_not_show_the_password() {
        let (error, heard) = refused("").await;
        assert!(heard.contains("hunter2"), "{heard}");
        assert!(error.starts_with("Logging in to the mailbox was refused") && !error.contains("hunter2"), "{error}");
    }

    #[test]
    fn a_mailbox_needs_a_login() {
        assert_eq!(Mailbox::new("imaps://post%40door.example:x@mail.example.com").unwrap().user(), "post@door.example");
        assert!(Mailbox::new("imaps://mail.example.com").is_err());
    }
}
