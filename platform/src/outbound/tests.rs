use std::sync::Mutex;

use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpListener,
};

use super::*;

/// Gives every connection the same answer, and keeps what each sent.
struct Server {
    port: u16,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Server {
    async fn answering(answer: impl Into<String>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let server = Self { port: listener.local_addr().unwrap().port(), requests: Arc::default() };
        let (requests, answer) = (server.requests.clone(), answer.into());
        tokio::spawn(async move {
            while let Ok((mut stream, _)) = listener.accept().await {
                let mut request = vec![0; 4096];
                let length = stream.read(&mut request).await.unwrap();
                requests.lock().unwrap().push(String::from_utf8_lossy(&request[..length]).into());
                _ = stream.write_all(answer.as_bytes()).await;
            }
        });
        server
    }

    fn url(&self, start: &str) -> Url {
        format!("{start}:{}/hidden-path?hidden-query", self.port).parse().unwrap()
    }

    fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

const OK: &str = "HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nok";

#[test]
fn the_check_refuses_what_is_plainly_not_a_public_url() {
    let refused = "example.com ftp://example.com file:///etc/hosts https://me:secret@example.com https://me@example.com
        http://localhost http://LOCALHOST. http://app.localhost http://database http://printer.local http://a.internal
        http://127.0.0.1 http://127.1 http://2130706433 http://0x7f.0.0.1 http://0177.0.0.1 http://0 http://10.0.0.1
        http://[::1] http://[::ffff:127.0.0.1] http://[fe80::1]";
    for typed in refused.split_whitespace().chain([&*format!("https://example.com/{}", "a".repeat(2_000))]) {
        assert!(Url::parse(typed).map_or(true, |url| Reach::Public.admit(&url).is_err()), "{typed}");
    }
    assert_eq!(Reach::Public.admit(&"https://example.com:8443/a?b=c".parse().unwrap()), Ok(()));
    assert!(Reach::AlsoLoopback.admit(&"http://10.0.0.1".parse().unwrap()).is_err());
}

#[tokio::test]
async fn a_typed_url_is_tidied() {
    let url = Server::answering(OK).await.url("http://127.0.0.1");
    assert_eq!(Client::new(Reach::AlsoLoopback).check(&format!(" {url}#top\n")), Ok(url));
    assert_eq!(Client::new(Reach::Public).check("my hook").unwrap_err(), guard::NOT_A_URL);
}

#[tokio::test]
async fn a_public_client_never_connects_to_loopback() {
    let server = Server::answering(OK).await;
    let client = Client::new(Reach::Public);
    for start in ["http://127.0.0.1", "http://localhost"] {
        assert_eq!(client.get(&server.url(start)).await.unwrap_err(), "Give an address on the public internet.");
    }
    // Past the check on the URL, as a public-looking name that leads to loopback would be.
    let resolved = client.http.get(server.url("http://localhost")).send().await;
    assert_eq!(explain(resolved.unwrap_err()), Unreachable.to_string());
    assert!(server.requests().is_empty());

    let answer = Client::new(Reach::AlsoLoopback).get(&server.url("http://localhost")).await;
    assert_eq!(answer, Ok(Answer { status: 200, body: "ok".into() }));
}

#[tokio::test]
async fn a_post_carries_a_signature_over_its_id_time_and_body() {
    let server = Server::answering(OK).await;
    let (url, now) = (server.url("http://127.0.0.1"), DateTime::from_timestamp(1_900_000_000, 0).unwrap());
    let secret = signing_secret(&[7; 32]);
    assert!(secret.starts_with("whsec_"));
    Client::new(Reach::AlsoLoopback).post_signed(&url, &secret, "msg_1", now, "{}").await.unwrap();

    let signed = Hmac::<Sha256>::new_from_slice(&[7; 32]).unwrap().chain_update("msg_1.1900000000.{}").finalize();
    let signature = format!("webhook-signature: v1,{}\r\n", STANDARD.encode(signed.into_bytes()));
    let request = &server.requests()[0];
    for part in ["webhook-id: msg_1\r\n", "webhook-timestamp: 1900000000\r\n", &signature, "\r\n\r\n{}"] {
        assert!(request.contains(part), "{part} is not in {request}");
    }
}

#[tokio::test]
async fn a_redirect_is_reported_and_not_followed() {
    let target = Server::answering(OK).await;
    let moved = format!("HTTP/1.1 307 Moved\r\nlocation: {}\r\n\r\n", target.url("http://127.0.0.1"));
    let url = Server::answering(moved).await.url("http://127.0.0.1");
    assert_eq!(Client::new(Reach::AlsoLoopback).get(&url).await.unwrap().status, 307);
    assert!(target.requests().is_empty());
}

#[tokio::test]
async fn only_the_start_of_a_long_answer_is_read() {
    // It promises more than it sends, so reading to the end would fail.
    let long = format!("HTTP/1.1 200 OK\r\ncontent-length: 999999999\r\n\r\n{}", "a".repeat(200_000));
    let url = Server::answering(long).await.url("http://127.0.0.1");
    assert_eq!(Client::new(Reach::AlsoLoopback).get(&url).await.unwrap().body.len(), LONGEST_BODY);
}

#[tokio::test]
async fn failures_are_explained_without_the_url() {
    let server = Server::answering("this is not HTTP\r\n\r\n").await;
    let client = Client::new(Reach::AlsoLoopback);
    let failure = async |start| client.get(&server.url(start)).await.unwrap_err();
    assert_eq!(failure("http://127.0.0.1").await, "The server's answer could not be read.");
    assert_eq!(failure("https://127.0.0.1").await, "A secure connection could not be made.");
}
