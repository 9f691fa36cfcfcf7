//! Searches are costly and anonymous. They get half the cores and a short queue, and a flood is refused at once.

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::{Error, Result, limits::Address};

/// Well below the whole queue, so that one caller cannot fill it.
pub const PLACES_PER_ADDRESS: u32 = 16;
const PLACES_PER_TURN: usize = 64;

type Queue = Arc<Mutex<HashMap<Address, usize>>>;

pub struct Gate {
    turns: Arc<Semaphore>,
    queue: Queue,
    places: usize,
    places_per_address: usize,
}

/// The right to use one core, until it is dropped.
pub struct Turn {
    _permit: OwnedSemaphorePermit,
    _place: Place,
}

struct Place(Queue, Address);

impl Drop for Place {
    fn drop(&mut self) {
        let mut queue = self.0.lock();
        if let Some(held) = queue.remove(&self.1).filter(|held| *held > 1) {
            queue.insert(self.1, held - 1);
        }
    }
}

fn busy() -> Error {
    Error::Limited("The directory has too many searches at once, so this one was not run. Retry in 1 second.".into())
}

impl Gate {
    pub fn new(places_per_address: u32) -> Self {
        let turns = std::thread::available_parallelism().map_or(1, |cores| (cores.get() / 2).max(1));
        Self {
            turns: Arc::new(Semaphore::new(turns)),
            queue: Queue::default(),
            places: turns * PLACES_PER_TURN,
            places_per_address: places_per_address as usize,
        }
    }

    pub async fn enter(&self, address: Address) -> Result<Turn> {
        let place = self.place(address)?;
        Ok(Turn { _permit: self.turns.clone().acquire_owned().await.map_err(|_| busy())?, _place: place })
    }

    fn place(&self, address: Address) -> Result<Place> {
        let mut queue = self.queue.lock();
        let held = queue.get(&address).copied().unwrap_or(0);
        if held >= self.places_per_address || queue.values().sum::<usize>() >= self.places {
            return Err(busy());
        }
        queue.insert(address, held + 1);
        Ok(Place(self.queue.clone(), address))
    }
}

#[cfg(test)]
mod tests {
    use std::net::{IpAddr, Ipv4Addr};

    use super::*;

    #[test]
    fn one_address_cannot_fill_the_queue_and_many_cannot_stretch_it() {
        let (gate, address) = (Gate::new(2), |n: usize| Address::from(IpAddr::from(Ipv4Addr::from_bits(n as u32))));
        let mut held: Vec<_> = (0..3).filter_map(|_| gate.place(address(0)).ok()).collect();
        assert_eq!(held.len(), 2);
        held.extend((1..2 * gate.places).filter_map(|n| gate.place(address(n)).ok()));
        assert_eq!(held.len(), gate.places);
        held.clear();
        assert!(gate.queue.lock().is_empty());
    }
}
