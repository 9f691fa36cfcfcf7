//! What ranking needs of one supplier. A supplier is a list of rows: its profile, then each service.

use std::sync::Arc;

use super::{
    Document, Embeddings,
    keywords::RowText,
    meaning::{Meaning, Sketch},
    passages::passages,
    places::Location,
};
use crate::money::{Currency, Decimal};

pub const PROFILE: usize = 0;

pub struct Entry {
    pub id: i64,
    pub location: Location,
    pub rows: Box<[Row]>,
    /// Each price with its row.
    prices: Box<[(u32, Currency, Decimal)]>,
    pub vectors: Option<Vectors>,
}

pub struct Row {
    /// Empty for the profile.
    pub service_id: Box<str>,
    /// From 0 to 1: how far its text repeats itself beyond what ordinary writing does.
    pub stuffing: f32,
}

/// One item for each embedded passage, in order of row.
pub struct Vectors {
    pub fingerprint: String,
    pub rows: Vec<usize>,
    pub sketches: Vec<Sketch>,
    pub meanings: Vec<Arc<Meaning>>,
}

impl Entry {
    pub fn new(document: &Document, texts: &[RowText], embeddings: Option<&Embeddings>) -> Self {
        let ids = [""].into_iter().chain(document.services.iter().map(|service| service.id.as_str()));
        let prices = (1..).zip(&document.services).flat_map(|(row, service)| {
            service.lowest_prices.iter().map(move |(currency, amount)| (row, *currency, *amount))
        });
        Self {
            id: document.id,
            location: Location::new(document.location.as_deref(), document.remote),
            rows: ids.zip(texts).map(|(id, text)| Row { service_id: id.into(), stuffing: text.stuffing }).collect(),
            prices: prices.collect(),
            vectors: embeddings.map(|embeddings| Vectors::new(document, embeddings)),
        }
    }

    /// The rows of the services that can be had for this much, in order.
    pub fn rows_within(&self, (currency, limit): (Currency, Decimal)) -> impl Iterator<Item = usize> {
        self.prices.iter().filter(move |price| price.1 == currency && price.2 <= limit).map(|price| price.0 as usize)
    }
}

impl Vectors {
    /// Passages that changed since the embeddings were made are left out.
    fn new(document: &Document, embeddings: &Embeddings) -> Self {
        let passages = passages(document);
        let found = passages.iter().filter_map(|passage| {
            let row = passage.service.map_or(PROFILE, |position| position + 1);
            Some((row, embeddings.by_passage.get(&passage.hash)?.clone()))
        });
        let (rows, meanings): (Vec<_>, Vec<_>) = found.unzip();
        let sketches = meanings.iter().map(|meaning| meaning.sketch()).collect();
        Self { fingerprint: embeddings.fingerprint.clone(), rows, sketches, meanings }
    }

    pub fn of_row(&self, row: usize) -> &[Arc<Meaning>] {
        &self.meanings[self.rows.partition_point(|at| *at < row)..self.rows.partition_point(|at| *at <= row)]
    }
}
