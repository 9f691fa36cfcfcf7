use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines},
    process::{Child, ChildStdout, Command},
};

use super::{SECRET, Store};

/// The real binary, on a test's database.
pub struct Program(pub Store);

pub struct Running {
    pub url: String,
    child: Child,
    output: Lines<BufReader<ChildStdout>>,
}

impl Program {
    pub async fn new() -> Self {
        Self(Store::new().await)
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tradedoor"));
        command.env_clear().args(arguments).arg("--data-dir").arg(self.0.folder()).current_dir(self.0.folder());
        command.env("TRADEDOOR_SEARCH_MODEL", "none");
        if let Some(url) = &self.0.postgres {
            command.env("TRADEDOOR_DATABASE_URL", url).env("TRADEDOOR_SECRET", SECRET);
        }
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
        command
    }

    /// Standard output, or on failure standard error.
    pub async fn try_run(&self, arguments: &[&str], input: &str) -> Result<String, String> {
        let mut child = self.command(arguments).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).await.unwrap();
        let output = child.wait_with_output().await.unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
    }

    pub async fn run(&self, arguments: &[&str]) -> String {
        self.try_run(arguments, "").await.unwrap()
    }

    pub async fn fails(&self, arguments: &[&str]) -> String {
        self.try_run(arguments, "").await.unwrap_err()
    }

    pub async fn add_supplier(&self, slug: &str, more: &[&str]) {
        let email = format!("{slug}@example.com");
        self.run(&[&["supplier", "add", slug, "--name", slug, "--email", &email], more].concat()).await;
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.0.folder().join(name), content).unwrap();
    }

    /// Starts `serve` or `demo` on a free port.
    pub async fn start(&self, arguments: &[&str]) -> Running {
        self.start_with(arguments, &[]).await
    }

    pub async fn start_with(&self, arguments: &[&str], variables: &[(&str, &str)]) -> Running {
        let mut command = self.command(arguments);
        command.envs(variables.iter().copied());
        let mut child = command.args(["--listen", "127.0.0.1:0", "--address-limit", "1000"]).spawn().unwrap();
        let mut output = BufReader::new(child.stdout.take().unwrap()).lines();
        let Some(first) = output.next_line().await.unwrap() else {
            panic!("{}", String::from_utf8_lossy(&child.wait_with_output().await.unwrap().stderr));
        };
        Running { url: first.rsplit(' ').next().unwrap().into(), child, output }
    }
}

impl Running {
    /// Reads standard output up to the line that holds `last`.
    pub async fn output_until(&mut self, last: &str) -> String {
        let mut text = String::new();
        while !text.contains(last) {
            text += &(self.output.next_line().await.unwrap().unwrap() + "\n");
        }
        text
    }

    pub async fn kill(mut self) {
        self.child.kill().await.unwrap();
    }

    /// Sends SIGTERM, expects a clean exit, and returns the log.
    pub async fn stop(self) -> String {
        kill_process(Pid::from_raw(self.child.id().unwrap() as i32).unwrap(), Signal::TERM).unwrap();
        let output = self.child.wait_with_output().await.unwrap();
        let log = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "{log}");
        log
    }
}
