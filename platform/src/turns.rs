use std::{
    collections::HashMap,
    sync::{Arc, Weak},
};

use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::{Error, Result};

/// How much of one supplier's work may wait behind its own.
const WAITING_FOR_ONE: usize = 4;

/// Runs work that takes a core and much memory off the async threads, only a few at once.
pub(crate) struct Turns {
    all: Queue,
    by_supplier: Mutex<HashMap<i64, Weak<Queue>>>,
}

struct Queue {
    turns: Arc<Semaphore>,
    places: Semaphore,
}

fn failed() -> Error {
    Error::Limited("That could not be done just now. Try again in a moment.".into())
}

impl Queue {
    fn new(turns: usize, waiting: usize) -> Self {
        Self { turns: Arc::new(Semaphore::new(turns)), places: Semaphore::new(turns + waiting) }
    }

    /// Waits for a turn, and passes it to `work`.
    async fn with_turn<T>(&self, work: impl AsyncFnOnce(OwnedSemaphorePermit) -> Result<T>) -> Result<T> {
        let _place = self.places.try_acquire().map_err(|_| failed())?;
        work(self.turns.clone().acquire_owned().await.map_err(|_| failed())?).await
    }
}

impl Turns {
    /// Half the cores, within these bounds. Whoever waits holds memory too, so only `waiting` may.
    pub fn between(least: usize, most: usize, waiting: usize) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Self { all: Queue::new((cores / 2).clamp(least, most), waiting), by_supplier: Mutex::default() }
    }

    pub async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
        // The turn goes with the work, which carries on even if the caller hangs up.
        self.all
            .with_turn(async |turn| tokio::task::spawn_blocking(move || (work(), turn).0).await.map_err(|_| failed()))
            .await
    }

    /// As [`Self::run`], where one supplier takes one place at most, however much it asks for.
    pub async fn run_for<T: Send + 'static>(
        &self,
        supplier_id: i64,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        let own = {
            let mut queues = self.by_supplier.lock();
            queues.retain(|_, queue| queue.strong_count() > 0);
            let own = queues
                .get(&supplier_id)
                .and_then(Weak::upgrade)
                .unwrap_or_else(|| Arc::new(Queue::new(1, WAITING_FOR_ONE)));
            queues.insert(supplier_id, Arc::downgrade(&own));
            own
        };
        let held = own.clone();
        own.with_turn(async |turn| self.run(move || (work(), turn, held).0).await).await
    }
}
