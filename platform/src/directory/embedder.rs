//! Computes the vectors that suppliers lack, and stores them. A lease keeps two nodes from computing the same.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use chrono::TimeDelta;

use super::{
    engine::{Model, embed},
    off_thread,
};
use crate::{
    Platform, Result,
    db::{rows, sql, values},
};

const SUPPLIERS_PER_TURN: usize = 32;
/// After this long a turn starts on no further supplier, so that a new edit waits little.
const TURN: Duration = Duration::from_secs(1);
/// How long the work of a node that died lies idle.
const LEASE: TimeDelta = TimeDelta::seconds(20);

impl Platform {
    pub(super) async fn update_embeddings(&self) -> Result<()> {
        let Some(model) = self.directory.model() else { return Ok(()) };
        while !self.stopping.is_cancelled() && self.embed_some(&model).await? {}
        Ok(())
    }

    /// Whether it got anywhere.
    async fn embed_some(&self, model: &Arc<Model>) -> Result<bool> {
        let ids = self.directory.backlog.lock().to_embed(SUPPLIERS_PER_TURN);
        if ids.is_empty() {
            return Ok(false);
        }
        let leased = self.lease(&ids).await?;
        // Read after the lease is taken, so that what its last holder stored is seen.
        let mut documents = self.documents(&ids, true).await?;
        let (model, stopping, mine) = (model.clone(), self.stopping.clone(), leased.clone());
        let (done, computed) = off_thread(move || {
            let (started, mut done, mut computed) = (Instant::now(), Vec::new(), Vec::new());
            for id in ids {
                match documents.remove(&id).filter(|loaded| !loaded.is_embedded_by(&model)) {
                    None => done.push(id),
                    Some(loaded) if mine.contains(&id) && (computed.is_empty() || started.elapsed() < TURN) => {
                        let keep_going = || !stopping.is_cancelled();
                        if let Some(vectors) = embed(&model, &loaded.document, loaded.stored.as_ref(), keep_going) {
                            computed.push((id, vectors.to_bytes()));
                            done.push(id);
                        }
                    }
                    Some(_) => {}
                }
            }
            (done, computed)
        })
        .await;
        self.store_and_release(&computed, &leased).await?;
        let mut backlog = self.directory.backlog.lock();
        done.iter().for_each(|id| backlog.index_again(*id));
        Ok(!done.is_empty())
    }

    /// Those of these suppliers that no other node is working on.
    async fn lease(&self, ids: &[i64]) -> Result<Vec<i64>> {
        let (mut tx, now, mut leased) = (self.db.begin().await?, self.now(), Vec::new());
        for id in in_lock_order(ids) {
            let lease =
                sql("INSERT INTO embeddings (supplier_id, leased_until) SELECT id, $2 FROM suppliers WHERE id = $1
                 ON CONFLICT (supplier_id) DO UPDATE SET leased_until = $2 WHERE embeddings.leased_until <= $3");
            if lease.bind(id).bind(now + LEASE).bind(now).run(&mut tx).await? > 0 {
                leased.push(id);
            }
        }
        tx.commit().await?;
        Ok(leased)
    }

    async fn store_and_release(&self, computed: &[(i64, Vec<u8>)], leased: &[i64]) -> Result<()> {
        let mut tx = self.db.begin().await?;
        let ids = || leased.iter().map(|id| values![*id]);
        let lock = "SELECT supplier_id FROM embeddings WHERE supplier_id IN ({rows}) ORDER BY supplier_id {lock}";
        rows(lock, ids()).all(&mut tx).await?;
        for (id, vectors) in computed {
            let store = sql("UPDATE embeddings SET vectors = $2 WHERE supplier_id = $1");
            store.bind(*id).bind(&vectors[..]).run(&mut tx).await?;
        }
        rows("UPDATE embeddings SET leased_until = 0 WHERE supplier_id IN ({rows})", ids()).run(&mut tx).await?;
        tx.commit().await
    }
}

/// The same on every node, so that they cannot deadlock.
fn in_lock_order(ids: &[i64]) -> Vec<i64> {
    let mut ids = ids.to_vec();
    ids.sort_unstable();
    ids
}
