use std::{net::TcpListener, process::Stdio, time::Duration};

use serde_json::Value;
use tempfile::TempDir;
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    net::TcpStream,
    process::{Child, Command},
};

/// A Mailpit of the test's own.
pub struct SmtpServer {
    pub url: String,
    pub api_socket: std::path::PathBuf,
    api: reqwest::Client,
    _child: Child,
    _folder: TempDir,
}

impl SmtpServer {
    pub async fn start() -> Self {
        // Another test may take the port before Mailpit does.
        for _ in 0..5 {
            let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
            if let Some(server) = Self::try_start(port).await {
                return server;
            }
        }
        panic!("Mailpit does not start");
    }

    /// For a server that comes up where the platform has been failing to find one.
    pub async fn start_on(port: u16) -> Self {
        Self::try_start(port).await.expect("Mailpit does not start")
    }

    async fn try_start(port: u16) -> Option<Self> {
        let folder = tempfile::tempdir().unwrap();
        let (address, socket) = (format!("127.0.0.1:{port}"), folder.path().join("api"));
        let mut child = Command::new("mailpit")
            .args(["--smtp", &address, "--listen", &format!("unix:{}:600", socket.display())])
            .args(["--max", "0", "--disable-version-check", "--smtp-disable-rdns", "--quiet"])
            .args(["--smtp-auth-accept-any", "--smtp-auth-allow-insecure", "--database"])
            .arg(folder.path().join("mail.db"))
            .stdin(Stdio::null())
            .kill_on_drop(true)
            .spawn()
            .expect("mailpit must be on the PATH");
        for _ in 0..1_500 {
            if child.try_wait().unwrap().is_some() {
                return None;
            }
            if socket.exists() && greets(&address).await {
                let api = super::http_builder().unix_socket(socket.clone()).build().unwrap();
                return Some(Self {
                    url: format!("smtp://{address}"),
                    api_socket: socket,
                    api,
                    _child: child,
                    _folder: folder,
                });
            }
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
        None
    }

    /// Every mail so far, raw, the oldest first.
    pub async fn received(&self) -> Vec<Vec<u8>> {
        let list: Value = serde_json::from_slice(&self.get("messages?limit=100000").await).unwrap();
        let mut mails = Vec::new();
        for message in list["messages"].as_array().unwrap().iter().rev() {
            mails.push(self.get(&format!("message/{}/raw", message["ID"].as_str().unwrap())).await);
        }
        mails
    }

    async fn get(&self, path: &str) -> Vec<u8> {
        let response = self.api.get(format!("http://localhost/api/v1/{path}")).send().await.unwrap();
        response.error_for_status().unwrap().bytes().await.unwrap().into()
    }
}

async fn greets(address: &str) -> bool {
    let Ok(stream) = TcpStream::connect(address).await else { return false };
    let greeting = tokio::time::timeout(Duration::from_secs(1), BufReader::new(stream).lines().next_line()).await;
    matches!(greeting, Ok(Ok(Some(line))) if line.contains("Mailpit"))
}
