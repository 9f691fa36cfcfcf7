//! The close look at one supplier: whether it fits, how well, and through which services.

use super::{
    super::entry::PROFILE,
    Hit, Search,
    evidence::{self, Evidence},
};

/// Of each supplier, this many services are judged for their rough score and as many for their keywords.
const SERVICES_JUDGED: usize = 5;
const MATCHED_SERVICES: usize = 3;
const MIN_SHARE_OF_BEST_SERVICE: f32 = 0.7;
/// Rewards a supplier whose profile and service both fit.
const AGREEMENT_WEIGHT: f32 = 0.1;

pub struct Candidate {
    pub hit: Hit,
    pub score: f32,
    /// Raises its rank, but not the bar for the others.
    pub bonus: f32,
}

impl Candidate {
    pub fn rank(&self) -> f32 {
        self.score + self.bonus
    }
}

struct Judged {
    row: usize,
    similarity: Option<f32>,
    /// Decides which services are shown.
    own: Evidence,
    /// Decides the supplier's rank.
    in_context: Evidence,
    bonus: f32,
    /// Its place among the supplier's services. These often differ in one word, which vectors hardly notice.
    order: f32,
}

impl Search<'_> {
    pub(super) fn examine(&self, supplier: usize) -> Option<Candidate> {
        let entry = &self.snapshot.entries[supplier];
        let profile = self.judge(supplier, PROFILE, None);
        let mut services = self.best_services(supplier, (PROFILE + 1..entry.rows.len()).collect(), &profile);

        // The bar is set before the price is looked at: a cheap extra does not stand in for the dear thing asked for.
        let merit = |service: &Judged| service.own.score + service.bonus;
        let bar = services.iter().find(|service| service.own.fits).map(|best| merit(best) * MIN_SHARE_OF_BEST_SERVICE);
        if let Some(limit) = self.max_price {
            services = self.best_services(supplier, entry.rows_within(limit).collect(), &profile);
        }
        let shown: Vec<_> = match bar {
            Some(bar) => services.iter().filter(|service| service.own.fits && merit(service) >= bar).collect(),
            // Only the profile can fit, and these show that something is within the price.
            None => services.iter().filter(|_| self.max_price.is_some()).collect(),
        };
        if self.max_price.is_some() && shown.is_empty() {
            return None;
        }

        let fitting = services.iter().chain([&profile]).filter(|row| row.in_context.fits);
        let best = fitting.clone().map(|row| row.in_context.score).reduce(f32::max)?;
        let agreement = services.first().map_or(0.0, |service| service.own.score.min(profile.own.score).max(0.0));
        let ids = shown.iter().take(MATCHED_SERVICES).map(|service| entry.rows[service.row].service_id.to_string());
        Some(Candidate {
            hit: Hit { id: entry.id, matched_services: ids.collect() },
            score: best + AGREEMENT_WEIGHT * agreement,
            bonus: fitting.map(|row| row.bonus).fold(0.0, f32::max),
        })
    }

    /// Judges the most promising of these rows; best first.
    fn best_services(&self, supplier: usize, mut rows: Vec<usize>, profile: &Judged) -> Vec<Judged> {
        if rows.len() > SERVICES_JUDGED {
            let (mut rough, mut keywords, mut chosen) = (Vec::new(), Vec::new(), Vec::new());
            self.rough_scores(supplier, &mut rough);
            self.matches.strengths(supplier, &mut keywords);
            for scores in [rough, keywords] {
                rows.select_nth_unstable_by(SERVICES_JUDGED, |a, b| scores[*b].total_cmp(&scores[*a]).then(a.cmp(b)));
                chosen.extend(&rows[..SERVICES_JUDGED]);
            }
            rows = chosen;
        }
        rows.sort_unstable();
        rows.dedup();
        let mut judged: Vec<_> = rows.into_iter().map(|row| self.judge(supplier, row, profile.similarity)).collect();
        judged.sort_by(|a, b| b.order.total_cmp(&a.order));
        judged
    }

    fn judge(&self, supplier: usize, row: usize, profile_similarity: Option<f32>) -> Judged {
        let rows = &self.snapshot.entries[supplier].rows;
        let comparable = self.comparable(supplier);
        let similarity =
            comparable.and_then(|(sense, theirs)| evidence::similarity(&sense.meaning, theirs.of_row(row)));
        let exact = self.matches.exact(supplier, row);
        let stuffing = rows[row].stuffing.max(rows[PROFILE].stuffing);
        let judge = |keywords, similarity| self.standard.judge(keywords, similarity, exact, stuffing);
        let keywords = self.matches.own(supplier, row);
        let (own, bonus) = (judge(keywords, similarity), evidence::bonus(exact));
        let in_context =
            judge(self.matches.in_context(supplier, row), evidence::in_context(similarity, profile_similarity));
        Judged { row, similarity, own, in_context, bonus, order: own.score + bonus + keywords.present }
    }
}
