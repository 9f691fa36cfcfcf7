//! Starting and stopping the platform.

use std::{num::NonZeroU32, sync::Arc};

use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{Clock, Links, Location, Parts, Platform, Result, Secret, accounts, db, enquiries, limits, suppliers};

pub struct Settings {
    pub database: Location,
    pub secret: Secret,
    pub links: Links,
    /// Multiplies every per-address allowance.
    pub address_limit: NonZeroU32,
    pub mail: crate::mail::Transport,
    /// Where replies by mail arrive.
    pub mailbox: Option<crate::mail::Mailbox>,
    /// Which addresses users may have us call.
    pub reach: crate::Reach,
    pub clock: Clock,
}

#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error(
        "this database has schema version {found}, but this tradedoor knows only up to {known}. \
         Nothing was changed; run a newer tradedoor"
    )]
    NewerSchema { found: usize, known: usize },
    #[error("cannot open the database: {0}")]
    Database(String),
}

impl Platform {
    /// Opens the database, creating or migrating it as needed.
    pub async fn open(settings: Settings) -> Result<Self, StartError> {
        let db = db::Db::open(&settings.database).await?;
        let tenants = suppliers::Tenants::new(&db).await.map_err(|error| StartError::Database(error.to_string()))?;
        let limits = limits::Limits::new(settings.address_limit);
        Ok(Self(Arc::new(Parts {
            tenants,
            directory: crate::directory::Directory::new(&limits),
            limits,
            passwords: accounts::Passwords::default(),
            heavy: crate::turns::Turns::between(2, 2),
            enquiries: enquiries::Desk::new(&db),
            db,
            started_at: settings.clock.now(),
            clock: settings.clock,
            secret: settings.secret,
            links: settings.links,
            mail: settings.mail,
            mailbox: settings.mailbox,
            outbound: crate::outbound::Client::new(settings.reach),
            stopping: CancellationToken::new(),
            tasks: TaskTracker::new(),
        })))
    }

    /// Whether the database answers.
    pub async fn is_ready(&self) -> bool {
        !self.stopping.is_cancelled() && db::sql("SELECT value FROM revision").one(&self.db).await.is_ok()
    }

    /// Releases everyone who waits, and ends background work. Requests are still served.
    pub fn begin_stop(&self) {
        self.stopping.cancel();
    }

    /// Writes what is held in memory and closes the database.
    pub async fn stop(&self) -> Result<()> {
        self.begin_stop();
        self.tasks.close();
        self.tasks.wait().await;
        let flushed = self.flush_usage().await;
        self.db.close().await;
        flushed
    }
}
