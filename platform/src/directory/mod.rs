//! The directory: which suppliers are in it, how they are found, and how they prove who they are.

mod backlog;
mod documents;
mod domain;
mod embedder;
mod engine;
mod gate;
mod indexer;
mod presence;
mod roll;
mod search;
mod start;

use std::{net::SocketAddr, sync::OnceLock};

pub use domain::{Challenge, ProofMethod};
pub use engine::DEFAULT_MODEL;
use parking_lot::{Mutex, RwLock};
pub use presence::Presence;
pub use roll::{Enrolled, RollQuery};
pub use search::{Match, Matches, NOBODY_FITS, Need};
pub use start::{DirectorySettings, ModelSource, SearchStatus};
use tokio::sync::watch;

use crate::limits::Limits;

/// What this process holds for the directory. All of it can be rebuilt from the database.
pub(crate) struct Directory {
    index: engine::Index,
    model: RwLock<start::ModelState>,
    backlog: Mutex<backlog::Backlog>,
    /// True once the index has held every supplier. Until then, finding nobody would mean nothing.
    is_built: watch::Sender<bool>,
    gate: gate::Gate,
    name_server: OnceLock<SocketAddr>,
}

impl Directory {
    pub fn new(limits: &Limits) -> Self {
        Self {
            index: engine::Index::new(),
            model: RwLock::new(start::ModelState::Off),
            backlog: Mutex::default(),
            is_built: watch::Sender::new(false),
            gate: gate::Gate::new(limits.per_address(gate::PLACES_PER_ADDRESS)),
            name_server: OnceLock::new(),
        }
    }
}

async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    match tokio::task::spawn_blocking(work).await.map_err(tokio::task::JoinError::try_into_panic) {
        Ok(done) => done,
        Err(Ok(panic)) => std::panic::resume_unwind(panic),
        // The runtime is shutting down, and is about to drop this task.
        Err(Err(_)) => std::future::pending().await,
    }
}
