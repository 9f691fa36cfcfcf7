//! Starting and stopping the platform.

use std::{
    num::NonZeroU32,
    sync::{Arc, atomic::Ordering::Relaxed},
};

use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{Clock, Links, Location, Parts, Platform, Result, Secret, accounts, db, enquiries, limits, suppliers};

pub const DEFAULT_CACHE_MEGABYTES: NonZeroU32 = NonZeroU32::new(768).unwrap();

pub struct Settings {
    pub database: Location,
    /// A process without one must make no token or link, since no other could read it.
    pub secret: Option<Secret>,
    pub links: Links,
    /// Multiplies every per-address allowance.
    pub address_limit: NonZeroU32,
    /// For catalogues and remembered answers.
    pub cache_megabytes: NonZeroU32,
    pub mail: crate::mail::Transport,
    /// Where replies by mail arrive.
    pub mailbox: Option<crate::mail::Mailbox>,
    /// Which addresses users may have us call.
    pub reach: crate::Reach,
    pub stripe: Option<crate::stripe::Stripe>,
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
    #[error(
        "this secret does not open this database. Set TRADEDOOR_SECRET to the one that its other nodes use, or put \
         back the file `secret` in the data folder; if it is lost, read `tradedoor secret reset --help`"
    )]
    WrongSecret,
}

impl From<crate::Error> for StartError {
    fn from(error: crate::Error) -> Self {
        Self::Database(error.to_string())
    }
}

impl Platform {
    /// Opens the database, creating or migrating it as needed.
    pub async fn open(settings: Settings) -> Result<Self, StartError> {
        let db = db::Db::open(&settings.database).await?;
        let secret = match &settings.secret {
            Some(secret) => crate::root_key::unlock(&db, secret).await?,
            None => Secret::random(),
        };
        let bytes_for_answers = (u64::from(settings.cache_megabytes.get()) << 20) / 3;
        let tenants = suppliers::Tenants::new(&db, 2 * bytes_for_answers).await?;
        let limits = limits::Limits::new(settings.address_limit);
        Ok(Self(Arc::new(Parts {
            tenants,
            bytes_for_answers,
            directory: crate::directory::Directory::new(&limits),
            limits,
            site: Default::default(),
            passwords: accounts::Passwords::default(),
            heavy: crate::turns::Turns::between(2, 2, 16),
            enquiries: enquiries::Desk::new(&db),
            db,
            started_at: settings.clock.now(),
            clock: settings.clock,
            secret,
            links: settings.links,
            mail: settings.mail,
            mailbox: settings.mailbox,
            stripe: settings.stripe,
            outbound: crate::outbound::Client::new(settings.reach),
            is_draining: false.into(),
            stopping: CancellationToken::new(),
            tasks: TaskTracker::new(),
        })))
    }

    /// Whether the database answers.
    pub async fn is_ready(&self) -> bool {
        db::sql("SELECT value FROM revision").one(&self.db).await.is_ok()
    }

    /// Asks load balancers to send no more. Everything still works.
    pub fn begin_drain(&self) {
        self.is_draining.store(true, Relaxed);
    }

    pub fn is_draining(&self) -> bool {
        self.is_draining.load(Relaxed)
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
