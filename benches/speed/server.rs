//! The processes under test.

use std::{path::Path, process::Stdio};

use sqlx::{AssertSqlSafe, Connection, PgConnection};
use tempfile::TempDir;
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::{Child, Command},
};

pub struct Server {
    pub address: String,
    child: Child,
}

/// A field of `/proc/PID/status`, such as `VmRSS`.
pub fn megabytes(pid: u32, field: &str) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let kibibytes: f64 =
        status.lines().find(|line| line.starts_with(field))?.split_whitespace().nth(1)?.parse().ok()?;
    Some(kibibytes * 1.024 / 1_000.0)
}

impl Server {
    /// The command's first line must end with its address.
    pub async fn start(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).kill_on_drop(true).spawn().unwrap();
        let mut first = String::new();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut first).await.unwrap();
        Self { address: first.trim().rsplit_once("http://").unwrap().1.into(), child }
    }

    pub fn cpu_seconds(&self) -> f64 {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", self.child.id().unwrap())).unwrap();
        let user_and_system = stat.rsplit_once(')').unwrap().1.split_whitespace().skip(11).take(2);
        user_and_system.map(|ticks| ticks.parse::<f64>().unwrap()).sum::<f64>()
            / rustix::param::clock_ticks_per_second() as f64
    }

    pub fn peak_megabytes(&self) -> f64 {
        megabytes(self.child.id().unwrap(), "VmHWM").unwrap()
    }

    pub fn megabytes(&self) -> f64 {
        megabytes(self.child.id().unwrap(), "VmRSS").unwrap()
    }
}

/// An empty installation, with a plan whose limits are on but too high to refuse anything.
pub struct Site {
    folder: TempDir,
    postgres: Option<String>,
}

impl Site {
    pub async fn new() -> Self {
        // On the build's disk, since a temporary folder may be in memory, where a commit costs nothing.
        let mut site = Self { folder: TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap(), postgres: None };
        if let Ok(server) = std::env::var("TRADEDOOR_TEST_POSTGRES") {
            let name = format!("bench_{}", platform::random_token().to_lowercase().replace('-', "_"));
            let create = sqlx::raw_sql(AssertSqlSafe(format!("CREATE DATABASE {name}")));
            create.execute(&mut PgConnection::connect(&server).await.unwrap()).await.unwrap();
            let mut url: url::Url = server.parse().unwrap();
            url.set_path(&name);
            site.postgres = Some(url.into());
        }
        site.run(&["plan", "set", "bench", "--calls-per-second", "1000000", "--enquiries-per-day", "100000000"]).await;
        site
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn database_url(&self) -> String {
        self.postgres.clone().unwrap_or_else(|| format!("sqlite://{}/tradedoor.db", self.folder().display()))
    }

    pub async fn count(&self, rows: &str) -> i64 {
        let (url, select) = (self.database_url(), AssertSqlSafe(format!("SELECT COUNT(*) FROM {rows}")));
        match self.postgres {
            Some(_) => {
                sqlx::query_scalar(select).fetch_one(&mut PgConnection::connect(&url).await.unwrap()).await.unwrap()
            }
            None => sqlx::query_scalar(select)
                .fetch_one(&mut sqlx::SqliteConnection::connect(&url).await.unwrap())
                .await
                .unwrap(),
        }
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tradedoor"));
        command
            .args(arguments)
            .args(["--data-dir", ".", "--secret", "a secret for benchmarks"])
            .current_dir(self.folder());
        command.envs(self.postgres.iter().map(|url| ("TRADEDOOR_DATABASE_URL", url)));
        command
    }

    pub async fn run(&self, arguments: &[&str]) -> String {
        let output = self.command(arguments).output().await.unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    pub async fn add_suppliers(&self, lines: impl Iterator<Item = serde_json::Value>) {
        let lines: String = lines.map(|line| format!("{line}\n")).collect();
        std::fs::write(self.folder().join("suppliers.jsonl"), lines).unwrap();
        self.run(&["supplier", "import", "suppliers.jsonl"]).await;
    }

    pub async fn serve(&self, more: &[&str]) -> Server {
        self.start(&[more, &["--search-model", "none"]].concat()).await
    }

    pub async fn serve_with_model(&self) -> Server {
        let model = std::env::var("TRADEDOOR_TEST_MODEL").unwrap_or(platform::directory::DEFAULT_MODEL.into());
        self.start(&["--search-model", &model]).await
    }

    async fn start(&self, more: &[&str]) -> Server {
        let arguments = ["serve", "--listen", "127.0.0.1:0", "--address-limit", "100000", "--log", "error"];
        Server::start(self.command(&arguments).args(more)).await
    }
}
