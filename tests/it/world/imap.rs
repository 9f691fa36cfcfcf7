use std::{
    collections::HashSet,
    fs,
    net::TcpListener,
    os::unix::fs::{PermissionsExt, chown},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::atomic::{AtomicU32, Ordering::Relaxed},
    time::Duration,
};

use rustix::process::{Pid, Signal, getegid, geteuid, kill_process};
use tempfile::TempDir;
use tokio::net::TcpStream;

const NOBODY: u32 = 65_534;

/// A Dovecot of the test's own, with one mailbox.
pub struct ImapServer {
    pub url: String,
    child: Child,
    folder: TempDir,
    delivered: AtomicU32,
}

impl ImapServer {
    pub async fn start() -> Self {
        // Another test may take the port before Dovecot does.
        for _ in 0..5 {
            if let Some(server) = Self::try_start().await {
                return server;
            }
        }
        panic!("Dovecot does not start");
    }

    async fn try_start() -> Option<Self> {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path();
        fs::set_permissions(root, fs::Permissions::from_mode(0o755)).unwrap();
        for name in ["mail", "mail/new", "mail/cur", "mail/tmp"] {
            fs::create_dir(root.join(name)).unwrap();
            hand_over(&root.join(name));
        }
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        fs::write(root.join("dovecot.conf"), configuration(root, port)).unwrap();
        let child = Command::new("dovecot")
            // Debian keeps it in a folder that only root has on the PATH.
            .env("PATH", std::env::var("PATH").unwrap() + ":/usr/sbin")
            .args(["-F", "-c"])
            .arg(root.join("dovecot.conf"))
            .stdin(Stdio::null())
            .spawn()
            .expect("Dovecot must be installed");
        let url = format!("imap://replies%40example.com:pass%2Fword@127.0.0.1:{port}");
        let mut server = Self { url, child, folder, delivered: AtomicU32::new(0) };
        for _ in 0..1_500 {
            if server.child.try_wait().unwrap().is_some() {
                return None;
            }
            // It writes this file once it has the port.
            let has_started = server.folder.path().join("run/master.pid").exists();
            if has_started && TcpStream::connect(("127.0.0.1", port)).await.is_ok() {
                return Some(server);
            }
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
        None
    }

    pub fn deliver(&self, raw: &[u8]) {
        // Dovecot orders new mail by the number that a name starts with.
        let name = format!("{}.test", 1_000_000_000 + self.delivered.fetch_add(1, Relaxed));
        let draft = self.maildir("tmp").join(&name);
        fs::write(&draft, raw).unwrap();
        hand_over(&draft);
        fs::rename(draft, self.maildir("new").join(name)).unwrap();
    }

    /// How many mails are neither seen nor deleted.
    pub fn waiting(&self) -> usize {
        // A set, because a mail may move from `new` to `cur` while we look.
        let mut waiting = HashSet::new();
        for file in ["new", "cur"].into_iter().flat_map(|name| fs::read_dir(self.maildir(name)).unwrap()) {
            let name = file.unwrap().file_name().into_string().unwrap();
            let (mail, flags) = name.split_once(":2,").unwrap_or((&name, ""));
            if !flags.contains(['S', 'T']) {
                waiting.insert(mail.to_owned());
            }
        }
        waiting.len()
    }

    fn maildir(&self, name: &str) -> PathBuf {
        self.folder.path().join("mail").join(name)
    }
}

impl Drop for ImapServer {
    fn drop(&mut self) {
        // Asked to stop and not killed, so that it takes its helper processes along.
        if let Ok(None) = self.child.try_wait() {
            _ = kill_process(Pid::from_child(&self.child), Signal::TERM);
            _ = self.child.wait();
        }
    }
}

/// Dovecot refuses to read mail as root.
fn mail_owner() -> (u32, u32) {
    if geteuid().is_root() { (NOBODY, NOBODY) } else { (geteuid().as_raw(), getegid().as_raw()) }
}

fn hand_over(path: &Path) {
    let (user, group) = mail_owner();
    chown(path, Some(user), Some(group)).unwrap();
}

fn configuration(root: &Path, port: u16) -> String {
    let (root, (uid, gid)) = (root.display(), mail_owner());
    let id = |flag| String::from_utf8(Command::new("id").arg(flag).output().unwrap().stdout).unwrap();
    let accounts = if geteuid().is_root() {
        String::new()
    } else {
        let (user, group) = (id("-un"), id("-gn"));
        format!("default_login_user = {user}default_internal_user = {user}default_internal_group = {group}")
    };
    format!(
        "{accounts}
base_dir = {root}/run
state_dir = {root}/state
log_path = {root}/log
protocols = imap
listen = 127.0.0.1
ssl = no
auth_failure_delay = 0
first_valid_uid = 1
mail_location = maildir:{root}/mail
passdb {{
  driver = static
  args = password=pass/word
}}
userdb {{
  driver = static
  args = uid={uid} gid={gid} home={root}/mail
}}
service anvil {{
  chroot =
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {port}
  }}
  inet_listener imaps {{
    port = 0
  }}
}}
"
    )
}
