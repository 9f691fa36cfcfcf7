//! Where the data is kept: the settings that every command takes.

use std::{
    fs::DirBuilder,
    num::NonZeroU32,
    path::{Path, PathBuf},
};

use anyhow::{Context, bail};
use platform::{Clock, Links, Location, Platform, Reach, Secret, Settings, directory::ModelSource, mail::Transport};
use url::Url;

pub const DEFAULT_URL: &str = "http://127.0.0.1:8080";
const DATABASE: &str = "tradedoor.db";

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Settings")]
pub struct Storage {
    /// The folder for the SQLite database and the server's key
    #[arg(long, env = "TRADEDOOR_DATA_DIR", global = true, default_value = "tradedoor-data", value_name = "DIR")]
    data_dir: PathBuf,
    /// Use PostgreSQL instead of SQLite: postgres://user:password@host/database
    #[arg(long, env = "TRADEDOOR_DATABASE_URL", global = true, value_name = "URL", hide_env_values = true)]
    database_url: Option<String>,
    /// The key that all nodes share. With SQLite, one is made and kept in the data folder
    #[arg(long, env = "TRADEDOOR_SECRET", global = true, hide_env_values = true)]
    secret: Option<String>,
    #[arg(skip)]
    schema: Option<&'static str>,
}

impl Storage {
    /// A folder, and in PostgreSQL a schema, of the demo's own.
    pub fn for_demo(self) -> Self {
        Self { data_dir: self.data_dir.join("demo"), schema: Some("tradedoor_demo"), ..self }
    }

    /// SQLite in `folder`, whatever the flags say.
    pub fn in_folder(folder: &Path) -> Self {
        Self { data_dir: folder.into(), ..Self::default() }
    }

    pub fn describe(&self) -> String {
        match self.postgres().and(self.schema) {
            Some(schema) => format!("the schema {schema}"),
            None => self.data_dir.display().to_string(),
        }
    }

    pub fn postgres(&self) -> Option<&str> {
        self.database_url.as_deref().filter(|url| !url.is_empty())
    }

    fn file(&self, name: &str) -> anyhow::Result<PathBuf> {
        let mut folder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        let made = folder.recursive(true).create(&self.data_dir);
        made.with_context(|| format!("cannot create the data folder {}", self.data_dir.display()))?;
        Ok(self.data_dir.join(name))
    }

    /// Also makes the folder that SQLite needs.
    pub fn made_location(&self) -> anyhow::Result<Location> {
        if self.postgres().is_none() {
            self.file(DATABASE)?;
        }
        self.location()
    }

    pub fn location(&self) -> anyhow::Result<Location> {
        match self.postgres() {
            Some(url) if url.starts_with("postgres://") || url.starts_with("postgresql://") => {
                Ok(Location::Postgres { url: url.into(), schema: self.schema })
            }
            Some(_) => bail!("--database-url must start with postgres://; leave it out to use SQLite"),
            None => Ok(Location::Sqlite(self.data_dir.join(DATABASE))),
        }
    }

    pub fn secret(&self) -> anyhow::Result<Secret> {
        match self.secret.as_deref().filter(|secret| !secret.is_empty()) {
            Some(secret) => secret.parse().map_err(anyhow::Error::msg),
            None if self.postgres().is_some() && self.schema.is_none() => {
                bail!(
                    "with PostgreSQL, set TRADEDOOR_SECRET to the same key on every node; `openssl rand -hex 32` makes one"
                )
            }
            None => {
                let path = self.file("secret")?;
                Secret::kept_at(&path).with_context(|| format!("cannot use the key in {}", path.display()))
            }
        }
    }

    /// The file that holds the key, unless the operator gives one.
    fn secret_file(&self) -> Option<PathBuf> {
        let is_given = self.secret.as_deref().is_some_and(|secret| !secret.is_empty());
        (!is_given && self.postgres().is_none()).then(|| self.data_dir.join("secret"))
    }

    pub fn describe_secret(&self) -> String {
        self.secret_file().map_or("TRADEDOOR_SECRET".into(), |path| format!("the file {}", path.display()))
    }

    /// Whether there is a key to start with. Unlike starting, this makes none.
    pub fn check_secret(&self, is_needed: bool) -> anyhow::Result<()> {
        match self.secret_file().filter(|path| !path.exists()) {
            Some(path) if is_needed => {
                bail!("{} is missing; put it back, or set TRADEDOOR_SECRET to what it held", path.display())
            }
            Some(_) => Ok(()),
            None => self.secret().map(drop),
        }
    }

    /// Where mail goes while no server is set.
    pub fn outbox(&self) -> PathBuf {
        self.data_dir.join("mail")
    }

    /// What `--search-model` means. A downloaded model is kept in the data folder.
    pub fn model_source(&self, given: &str) -> Option<ModelSource> {
        let is_name =
            given.split('/').count() == 2 && given.split('/').all(|part| part.starts_with(char::is_alphanumeric));
        match given {
            "none" => None,
            _ if is_name && !PathBuf::from(given).is_dir() => {
                Some(ModelSource::Hub { name: given.into(), kept_in: self.data_dir.join("models") })
            }
            _ => Some(ModelSource::Folder(given.into())),
        }
    }

    /// What a process that sends no mail and answers no callers starts from.
    pub fn settings(&self, secret: Option<Secret>, url: Url) -> anyhow::Result<Settings> {
        let links = Links::new(url);
        Ok(Settings {
            database: self.made_location()?,
            secret,
            mail: Transport::folder(self.outbox(), &default_sender(&links)).map_err(anyhow::Error::msg)?,
            links,
            address_limit: NonZeroU32::MIN,
            cache_megabytes: platform::DEFAULT_CACHE_MEGABYTES,
            mailbox: None,
            stripe: None,
            reach: Reach::Public,
            clock: Clock::default(),
        })
    }

    pub fn settings_for(&self, public_url: Url) -> anyhow::Result<Settings> {
        self.settings(Some(self.secret()?), public_url)
    }

    /// Runs an operator's command. None of them makes a token or a link, so they need no key or public address.
    pub async fn with(&self, command: impl AsyncFnOnce(&Platform) -> anyhow::Result<()>) -> anyhow::Result<()> {
        self.reaching(Reach::Public, command).await
    }

    /// As [`Self::with`], for a command that fetches from an address.
    pub async fn reaching(
        &self,
        reach: Reach,
        command: impl AsyncFnOnce(&Platform) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let platform = Platform::open(Settings { reach, ..self.settings(None, DEFAULT_URL.parse()?)? }).await?;
        let outcome = command(&platform).await;
        let stopped = platform.stop().await;
        outcome.and(stopped.map_err(Into::into))
    }
}

pub fn default_sender(links: &Links) -> String {
    let is_name = links.host().contains(|c: char| c.is_ascii_alphabetic()) && !links.host().contains(':');
    format!("Tradedoor <post@{}>", if is_name { links.host() } else { "localhost" })
}
