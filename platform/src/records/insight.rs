use std::{cmp::Reverse, collections::BTreeMap};

use chrono::{NaiveDate, NaiveTime, TimeDelta};

use crate::{
    Platform, Result, Time,
    accounts::Member,
    db::sql,
    enquiries::{Details, first_number_at},
    money::Decimal,
    quotes::{Quote, Status},
};

pub const INSIGHT_DAYS: u32 = 30;
const MOST_ROWS: usize = 10_000;
const TOP: usize = 8;
const WAITS: [(&str, i64); 5] = [
    ("Under 15 minutes", 15),
    ("Under an hour", 60),
    ("Under 4 hours", 240),
    ("Under a day", 1_440),
    ("Longer", i64::MAX),
];

pub type Ranking = Vec<(String, i64)>;

/// The last [`INSIGHT_DAYS`] days, without spam.
#[derive(Default)]
pub struct Insight {
    pub calls: BTreeMap<NaiveDate, i64>,
    pub tools: Ranking,
    pub enquiries: BTreeMap<NaiveDate, i64>,
    pub services: Ranking,
    pub first_replies: Ranking,
    pub median_wait: Option<TimeDelta>,
    pub quotes: Ranking,
    /// The sum of accepted quotes, for each currency.
    pub won: Vec<String>,
    pub searches: Ranking,
    pub fruitless_searches: Ranking,
    /// There were more enquiries than are counted here.
    pub is_cut_short: bool,
}

fn top(counts: impl IntoIterator<Item = (String, i64)>) -> Ranking {
    let mut sums = BTreeMap::<String, i64>::new();
    counts.into_iter().for_each(|(name, count)| *sums.entry(name).or_default() += count);
    let mut ranking = Vec::from_iter(sums);
    ranking.sort_by_key(|(_, count)| Reverse(*count));
    ranking.truncate(TOP);
    ranking
}

impl Platform {
    pub async fn insight(&self, member: &Member) -> Result<Insight> {
        let first_day = self.now().date_naive() - TimeDelta::days(i64::from(INSIGHT_DAYS) - 1);
        let days: BTreeMap<_, _> = first_day.iter_days().take(INSIGHT_DAYS as usize).map(|day| (day, 0)).collect();
        let mut insight = Insight { calls: days.clone(), enquiries: days, ..Default::default() };
        let usage = self.usage(member, INSIGHT_DAYS).await?;
        for (day, calls) in usage.iter().filter_map(|usage| Some((usage.day.parse().ok()?, usage.calls))) {
            *insight.calls.entry(day).or_default() += calls;
        }
        insight.tools = top(usage.into_iter().map(|usage| (usage.tool, usage.calls)));

        let (mut all, mut fruitless) = (Vec::new(), Vec::new());
        let searches = sql("SELECT query, found, count FROM searches WHERE supplier_id = $1 AND day >= $2");
        for row in searches.bind(member.supplier_id()).bind(first_day.to_string()).all(&self.db).await? {
            let search: (String, i64) = (row.get("query")?, row.get("count")?);
            fruitless.extend((!row.get::<bool>("found")?).then(|| search.clone()));
            all.push(search);
        }
        (insight.searches, insight.fruitless_searches) = (top(all), top(fruitless));

        let since = first_day.and_time(NaiveTime::MIN).and_utc();
        self.count_enquiries(member, since, &mut insight).await?;
        self.count_quotes(member, since, &mut insight).await?;
        Ok(insight)
    }

    async fn count_enquiries(&self, member: &Member, since: Time, insight: &mut Insight) -> Result<()> {
        let select = sql("SELECT details, created_at, first_reply_at FROM conversations
             WHERE supplier_id = $1 AND number >= $2 AND blocked = 0 ORDER BY number DESC LIMIT $3");
        let found =
            select.bind(member.supplier_id()).bind(first_number_at(since)).bind(MOST_ROWS).all(&self.db).await?;
        let (mut services, mut waits) = (Vec::new(), Vec::new());
        for row in &found {
            let opened: Time = row.get("created_at")?;
            *insight.enquiries.entry(opened.date_naive()).or_default() += 1;
            services.extend(row.json::<Details>("details")?.service_name.map(|name| (name, 1)));
            waits.extend(row.optional::<Time>("first_reply_at")?.map(|replied| replied - opened));
        }
        waits.sort_unstable();
        let mut counted = 0;
        for (label, minutes) in WAITS {
            let within = waits.partition_point(|wait| wait.num_minutes() < minutes);
            insight.first_replies.push((label.into(), (within - std::mem::replace(&mut counted, within)) as i64));
        }
        insight.first_replies.push(("No reply yet".into(), (found.len() - waits.len()) as i64));
        (insight.services, insight.median_wait, insight.is_cut_short) =
            (top(services), waits.get(waits.len() / 2).copied(), found.len() == MOST_ROWS);
        Ok(())
    }

    async fn count_quotes(&self, member: &Member, since: Time, insight: &mut Insight) -> Result<()> {
        let select = sql(
            "SELECT * FROM (SELECT * FROM quotes WHERE supplier_id = $1 ORDER BY number DESC LIMIT $3) AS latest WHERE created_at >= $2",
        );
        let (mut statuses, mut won) = (Vec::new(), BTreeMap::new());
        for row in select.bind(member.supplier_id()).bind(since).bind(MOST_ROWS).all(&self.db).await? {
            let Quote { status, offer, .. } = Quote::read(&row, self.now())?;
            if status == Status::Accepted {
                won.entry(offer.currency.code()).or_insert((offer.currency, Decimal::ZERO)).1 += offer.total;
            }
            statuses.extend((status != Status::Superseded).then(|| (<&str>::from(status).to_owned(), 1)));
        }
        (insight.quotes, insight.won) =
            (top(statuses), won.into_values().map(|(currency, sum)| currency.display(sum)).collect());
        Ok(())
    }
}
