//! One search: a quick scan of every supplier, then a close look at the most promising.

mod evidence;
mod examine;
mod scan;

use evidence::Standard;

use super::{
    Model,
    entry::Vectors,
    index::Snapshot,
    keywords::Matches,
    meaning::{Meaning, Sketch},
    model::Understood,
    places::{Nearness, PlaceFilter},
    words,
};
use crate::money::{Currency, Decimal};

const MAX_QUERY_CHARS: usize = 500;
const SAME_PLACE_BONUS: f32 = 0.1;
/// Below this share of the best score, a supplier would be padding.
const MIN_SHARE_OF_BEST: f32 = 0.55;

#[derive(Clone, Copy, Debug, Default)]
pub struct Query<'a> {
    pub text: &'a str,
    pub place: Option<&'a str>,
    pub max_price: Option<(Currency, Decimal)>,
    pub skip: usize,
    pub limit: usize,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Found {
    /// Best first; none when nobody fits.
    pub hits: Vec<Hit>,
    pub has_more: bool,
    /// A sentence on how the place was understood.
    pub place: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    pub id: i64,
    /// The ids of up to three services, best first, all within the price.
    pub matched_services: Vec<String>,
}

pub fn search(snapshot: Option<&Snapshot>, model: Option<&Model>, query: &Query) -> Found {
    let rank = |text, place: Option<PlaceFilter>| {
        let search = snapshot.and_then(|snapshot| Search::new(snapshot, model, &Query { text, ..*query }));
        (search.map_or_else(Vec::new, |search| search.rank(place.as_ref())), place)
    };
    let (text, place) = (shortened(query.text), query.place.and_then(|place| PlaceFilter::new(&shortened(place))));
    // The end of "crack in bath" only looks like a place, so where that reading finds nobody the words count instead.
    let local = PlaceFilter::ending(&text).filter(|_| place.is_none()).map(|(need, place)| rank(need, Some(place)));
    let (ranked, place) = local.filter(|(ranked, _)| !ranked.is_empty()).unwrap_or_else(|| rank(&text, place));
    Found {
        has_more: ranked.len() > query.skip.saturating_add(query.limit),
        hits: ranked.into_iter().skip(query.skip).take(query.limit).collect(),
        place: place.as_ref().map(PlaceFilter::sentence),
    }
}

fn shortened(text: &str) -> String {
    text.chars().take(MAX_QUERY_CHARS).collect()
}

/// Suppliers are known here by their position in the snapshot.
struct Search<'a> {
    snapshot: &'a Snapshot,
    matches: Matches<'a>,
    sense: Option<Sense<'a>>,
    standard: Standard,
    max_price: Option<(Currency, Decimal)>,
}

/// The query as the model reads it.
struct Sense<'a> {
    fingerprint: &'a str,
    meaning: Meaning,
    sketch: Sketch,
    vagueness: f32,
}

impl<'a> Search<'a> {
    fn new(snapshot: &'a Snapshot, model: Option<&'a Model>, query: &Query) -> Option<Self> {
        let matches = snapshot.keywords.matches(query.text, model);
        let matches = matches.inspect_err(|error| tracing::error!(%error, "the search index is unreadable")).ok()?;
        let sense = model.filter(|_| !words::keywords(query.text).is_empty()).and_then(|model| {
            let Understood { meaning, vagueness } = model.query(&matches.text)?;
            Some(Sense { fingerprint: model.fingerprint(), sketch: meaning.sketch(), meaning, vagueness })
        });
        let standard =
            Standard::new(snapshot.entries.len(), matches.gibberish, sense.as_ref().map(|sense| sense.vagueness));
        Some(Self { snapshot, matches, sense, standard, max_price: query.max_price })
    }

    fn rank(&self, place: Option<&PlaceFilter>) -> Vec<Hit> {
        let examined = self.shortlist(place).into_iter().filter_map(|supplier| {
            let nearness = place.and_then(|place| place.nearness(&self.snapshot.entries[supplier].location));
            let mut candidate = self.examine(supplier)?;
            candidate.bonus += if nearness == Some(Nearness::There) { SAME_PLACE_BONUS } else { 0.0 };
            Some(candidate)
        });
        let mut candidates: Vec<_> = examined.collect();
        let best = candidates.iter().map(|candidate| candidate.score).fold(0.0, f32::max);
        candidates.retain(|candidate| candidate.rank() >= best * MIN_SHARE_OF_BEST);
        candidates.sort_by(|a, b| b.rank().total_cmp(&a.rank()).then(a.hit.id.cmp(&b.hit.id)));
        candidates.into_iter().map(|candidate| candidate.hit).collect()
    }

    /// The query's vectors and the supplier's, if the same model made both.
    fn comparable(&self, supplier: usize) -> Option<(&Sense<'a>, &Vectors)> {
        let both = self.sense.as_ref().zip(self.snapshot.entries[supplier].vectors.as_ref());
        both.filter(|(sense, vectors)| sense.fingerprint == vectors.fingerprint)
    }
}
