//! Searches of small, invented directories. Each story holds both with keywords alone and with the model.

mod stories;
mod with_model;

use super::*;
use crate::money::Currency;

const HEATING: i64 = 1;
const BAKERY: i64 = 2;
const DENTIST: i64 = 3;
const ACCOUNTANT: i64 = 4;
const PARTS: i64 = 5;

struct Directory {
    index: Index,
    model: Option<&'static Model>,
}

impl Directory {
    fn new(model: Option<&'static Model>) -> Self {
        let directory = Self { index: Index::new(), model };
        directory.add(town());
        directory
    }

    fn add(&self, documents: impl IntoIterator<Item = Document>) {
        for document in documents {
            let embeddings = self.model.map(|model| embed(model, &document, None, || true).unwrap());
            self.index.put(&document, embeddings.as_ref());
        }
        self.index.commit().unwrap();
    }

    fn search(&self, query: Query) -> Found {
        self.index.search(self.model, &query)
    }

    fn ids(&self, text: &str) -> Vec<i64> {
        ids(&self.search(query(text)))
    }

    #[track_caller]
    fn first(&self, text: &str) -> Hit {
        self.search(query(text)).hits.first().cloned().unwrap_or_else(|| panic!("nobody fits {text:?}"))
    }
}

fn ids(found: &Found) -> Vec<i64> {
    found.hits.iter().map(|hit| hit.id).collect()
}

fn query(text: &str) -> Query<'_> {
    Query { text, limit: 10, ..Query::default() }
}

fn supplier(id: i64, name: &str, description: &str) -> Document {
    Document { id, name: name.into(), description: description.into(), ..Document::default() }
}

fn service(name: &str, pounds: u32) -> ServiceDocument {
    let lowest_prices = vec![(Currency::GBP, pounds.into())];
    ServiceDocument { id: name.into(), name: name.into(), lowest_prices, ..ServiceDocument::default() }
}

fn town() -> Vec<Document> {
    let part = |name, code: &str| ServiceDocument { code: Some(code.into()), ..service(name, 20) };
    vec![
        Document { location: Some("Leeds, UK".into()), ..supplier(HEATING, "Hartley & Sons Ltd", "Heating engineer.") },
        Document {
            location: Some("Bristol, UK".into()),
            services: vec![service("Sourdough loaf", 4), service("Wedding cake", 300), service("Croissant", 2)],
            ..supplier(BAKERY, "Crumb", "Artisan bakery making bread and pastries.")
        },
        supplier(DENTIST, "Bright Smile", "Family dental practice."),
        Document {
            remote: true,
            capabilities: vec!["Payroll".into(), "Tax returns".into()],
            ..supplier(ACCOUNTANT, "Ledger Lane", "Chartered accountants for sole traders.")
        },
        Document {
            services: vec![part("Ball bearing", "XJ-900/B"), part("Roller bearing", "XJ-901/B")],
            ..supplier(PARTS, "Spindle Supplies", "Spare parts for machines.")
        },
    ]
}
