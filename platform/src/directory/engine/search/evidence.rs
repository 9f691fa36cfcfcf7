//! Weighs keywords and meaning into one score, and decides what is too weak to show.

use std::sync::Arc;

use super::super::{
    keywords::{Exact, Share},
    meaning::Meaning,
};

const KEYWORD_WEIGHT: f32 = 0.3;
/// Stands in for the similarity of a row that has no vector but has every word of the query.
const SIMILARITY_OF_FULL_MATCH: f32 = 1.5;
const STUFFING_PENALTY: f32 = 0.4;
/// The share of its lead over the profile that a service loses, and the most that it can lose.
const DOUBT: f32 = 0.6;
const MAX_DOUBT: f32 = 0.2;

const MIN_SCORE: f32 = 0.36;
/// For each tenfold growth of the directory, from ten suppliers to a thousand.
const MIN_SCORE_GROWTH: f32 = 0.05;
const MIN_SCORE_PER_GIBBERISH: f32 = 0.3;
const MIN_SCORE_PER_VAGUENESS: f32 = 0.3;
/// The share of the query's words that a row without a vector needs: less when keywords are all that there is.
const MIN_WORDS_BESIDE_MODEL: f32 = 0.5;
const MIN_WORDS_WITHOUT_MODEL: f32 = 0.25;
const ALL_WORDS: f32 = 0.999;

/// How well one row answers a query.
#[derive(Clone, Copy)]
pub struct Evidence {
    pub score: f32,
    /// Whether it is good enough to show at all.
    pub fits: bool,
}

/// The standard that rows are held to in one search.
pub struct Standard {
    min_score: f32,
    min_words: f32,
}

impl Standard {
    /// Chance resemblances grow with the size of the directory and the vagueness of the query, and are all that
    /// gibberish has. There is no vagueness without a model.
    pub fn new(suppliers: usize, gibberish: f32, vagueness: Option<f32>) -> Self {
        let growth = (suppliers.clamp(10, 1000) as f32 / 10.0).log10();
        Self {
            min_score: MIN_SCORE
                + MIN_SCORE_GROWTH * growth
                + MIN_SCORE_PER_GIBBERISH * gibberish
                + MIN_SCORE_PER_VAGUENESS * vagueness.unwrap_or(0.0),
            min_words: if vagueness.is_some() { MIN_WORDS_BESIDE_MODEL } else { MIN_WORDS_WITHOUT_MODEL },
        }
    }

    pub fn judge(&self, keywords: Share, similarity: Option<f32>, exact: Option<Exact>, stuffing: f32) -> Evidence {
        let meaning = similarity.unwrap_or(SIMILARITY_OF_FULL_MATCH * keywords.present.midpoint(keywords.strength));
        let score = meaning + KEYWORD_WEIGHT * keywords.strength;
        let fits = match similarity {
            Some(_) => score >= self.min_score || keywords.present >= ALL_WORDS,
            None => keywords.present >= self.min_words,
        };
        Evidence { score: score * (1.0 - STUFFING_PENALTY * stuffing), fits: fits || exact.is_some() }
    }
}

/// The cosine of the whole texts, plus that of each word of the query with the nearest word of the passage. The second
/// finds the one item in a list that the first averages away.
pub fn similarity(query: &Meaning, passages: &[Arc<Meaning>]) -> Option<f32> {
    let each = passages.iter().map(|passage| {
        let words: f32 = query.words.iter().map(|word| word.nearest(&passage.words).max(0.0)).sum();
        query.cosine(passage) + words / query.words.len().max(1) as f32
    });
    each.reduce(f32::max)
}

/// A service's few words resemble many things by chance, so it counts for less when its profile is unlike the query.
pub fn in_context(of_service: Option<f32>, of_profile: Option<f32>) -> Option<f32> {
    let doubt = of_service.zip(of_profile).map_or(0.0, |(service, profile)| (service - profile) * DOUBT);
    Some(of_service? - doubt.clamp(0.0, MAX_DOUBT))
}

/// What naming a row outright adds to its rank.
pub fn bonus(exact: Option<Exact>) -> f32 {
    match exact {
        None => 0.0,
        Some(Exact::ServiceName) => 0.3,
        Some(Exact::SupplierName) => 1.0,
        Some(Exact::Code) => 2.0,
    }
}
