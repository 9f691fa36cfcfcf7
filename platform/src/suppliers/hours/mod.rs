//! Opening hours. A supplier is open whenever the clock on its wall shows a time within them.

mod day;
mod holiday;
#[cfg(test)]
mod tests;

use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime, Offset, SubsecRound, TimeDelta, TimeZone, Timelike, Utc};
use chrono_tz::Tz;
use serde::{Deserialize, Serialize};

pub use day::{Span, format_day, parse_day};
pub use holiday::{Holiday, format_holidays, parse_holidays};

/// In minutes.
const DAY: u32 = 24 * 60;
const LOOK_AHEAD: TimeDelta = TimeDelta::days(400);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Hours {
    /// UTC if there is none.
    pub time_zone: Option<Tz>,
    /// From Monday. A span that passes midnight belongs to the day on which it starts, for holidays too.
    pub week: [Vec<Span>; 7],
    pub holidays: Vec<Holiday>,
}

impl Hours {
    /// A time zone or holidays alone state no hours.
    pub fn is_stated(&self) -> bool {
        self.week.iter().any(|day| !day.is_empty())
    }

    pub fn is_open(&self, now: DateTime<Utc>) -> Option<bool> {
        self.is_stated().then(|| self.is_open_at(now))
    }

    /// When the supplier next opens or closes, if that is within 400 days.
    pub fn next_change(&self, now: DateTime<Utc>) -> Option<DateTime<Utc>> {
        let is_open = self.is_open(now)?;
        std::iter::successors(Some(now.trunc_subsecs(0)), |at| Some(self.next_edge(*at)))
            .take_while(|at| *at - now <= LOOK_AHEAD)
            .find(|at| self.is_open_at(*at) != is_open)
    }

    /// `now`, if the supplier is open.
    pub fn next_open(&self, now: DateTime<Utc>) -> Option<DateTime<Utc>> {
        if self.is_open(now)? { Some(now) } else { self.next_change(now) }
    }

    /// When the supplier will have been open for so long. Without stated hours all time counts, as it does once the
    /// supplier has been closed for 400 days.
    pub fn after_open_time(&self, start: DateTime<Utc>, open_time: TimeDelta) -> DateTime<Utc> {
        let (mut at, mut left) = (start, open_time);
        while self.is_stated() && left > TimeDelta::zero() {
            let Some(opens) = self.next_open(at) else { return at + LOOK_AHEAD + left };
            let open_for = self.next_change(opens).map_or(left, |closes| left.min(closes - opens));
            (at, left) = (opens + open_for, left - open_for);
        }
        at + left
    }

    fn is_open_at(&self, at: DateTime<Utc>) -> bool {
        let wall = self.wall_clock(at);
        let minute = wall.num_seconds_from_midnight() / 60;
        self.spans_around(wall.date()).any(|(opens, closes)| (opens..closes).contains(&minute))
    }

    /// The next moment at which anything can change: the end of a span, midnight, or the clocks being reset.
    fn next_edge(&self, at: DateTime<Utc>) -> DateTime<Utc> {
        let wall = self.wall_clock(at);
        let second = wall.num_seconds_from_midnight();
        let edges = self.spans_around(wall.date()).flat_map(|(opens, closes)| [opens, closes]);
        let minute = edges.filter(|minute| minute * 60 > second).fold(DAY, u32::min);
        let (mut before, mut edge) = (at, at + TimeDelta::seconds((minute * 60 - second).into()));
        let offset = self.offset(at);
        // The zone tells its offset at any moment but not when that changes, so that is found by halving.
        while self.offset(edge) != offset && (edge - before).num_seconds() > 1 {
            let middle = before + TimeDelta::seconds((edge - before).num_seconds() / 2);
            *(if self.offset(middle) == offset { &mut before } else { &mut edge }) = middle;
        }
        edge
    }

    /// The day's spans and what is left of the night before, in minutes from the day's start.
    fn spans_around(&self, day: NaiveDate) -> impl Iterator<Item = (u32, u32)> {
        let last_night = day.pred_opt().into_iter().flat_map(|eve| self.spans_on(eve));
        let last_night = last_night.map(|span| (0, span.closes.saturating_sub(DAY)));
        last_night.chain(self.spans_on(day).iter().map(|span| (span.opens, span.closes)))
    }

    fn spans_on(&self, day: NaiveDate) -> &[Span] {
        let is_holiday = self.holidays.iter().any(|holiday| (holiday.first..=holiday.last).contains(&day));
        if is_holiday { &[] } else { &self.week[day.weekday().num_days_from_monday() as usize] }
    }

    fn wall_clock(&self, at: DateTime<Utc>) -> NaiveDateTime {
        at.naive_utc() + self.offset(at)
    }

    fn offset(&self, at: DateTime<Utc>) -> chrono::FixedOffset {
        self.time_zone.unwrap_or(Tz::UTC).offset_from_utc_datetime(&at.naive_utc()).fix()
    }
}
