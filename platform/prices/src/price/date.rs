//! The dates of sales. A date without a zone is in UTC.

use std::sync::LazyLock;

use chrono::{DateTime, Datelike, FixedOffset, NaiveDate, NaiveTime, TimeDelta, Utc};
use regex::Regex;
use serde::{Deserialize, Serialize};

use super::{Misread, fold};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

/// A sale includes the whole of its last day.
#[derive(Clone, Copy, PartialEq)]
pub enum Edge {
    Start,
    End,
}

const MONTHS: [&str; 12] = [
    "january januar janvier enero januari gennaio",
    "february februar fevrier febrero februari febbraio",
    "march marz mars marzo maart mrt mrz",
    "april avril abril aprile",
    "may mai mayo mei maggio",
    "june juni juin junio giugno",
    "july juli juillet julio luglio",
    "august aout agosto augustus",
    "september septembre septiembre settembre",
    "october oktober octobre octubre ottobre",
    "november novembre noviembre",
    "december dezember decembre diciembre dicembre",
];

static DATE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x)^(?:
          (?<y1>[0-9]{4}) [-/.] (?<m1>[0-9]{1,2}) [-/.] (?<d1>[0-9]{1,2})
        | (?<a>[0-9]{1,2}) (?: (?<dots>\.) | [-/] ) (?<b>[0-9]{1,2}) [-/.] (?<y2>[0-9]{4}|[0-9]{2})
        | (?<d3>[0-9]{1,2}) (?:st|nd|rd|th|er|\.)? [\ -] (?:de\ )?
            (?<m3>[A-Za-zäéû]{3,10}) [.,]? [\ -] (?:de\ )? (?<y3>[0-9]{4}|[0-9]{2})
        | (?<m4>[A-Za-z]{3,9}) \.? \ (?<d4>[0-9]{1,2}) (?:st|nd|rd|th)? ,? \ (?<y4>[0-9]{4})
        )
        (?: (?:T|,?\ ) (?<hour>[0-9]{1,2}) : (?<minute>[0-9]{2})
            (?: : (?<second>[0-9]{2}) (?:\.(?<fraction>[0-9]{1,9}))? )?
            (?: \ ? (?<half>[AaPp])[Mm] )? (?: Z | \ UTC | \ ? (?<zone>[+-][0-9]{2}:?[0-9]{2}) )? )?";
    Regex::new(pattern).expect("the pattern is valid")
});

fn month_named(name: &str) -> Option<u32> {
    let name = fold(name);
    let mut found = (1..).zip(MONTHS).filter(|(_, names)| names.split(' ').any(|full| full.starts_with(&name)));
    found.next().filter(|_| found.next().is_none()).map(|(month, _)| month)
}

/// How many bytes at the start of `text` have the shape of a date.
pub(super) fn length_at_start(text: &str) -> Option<usize> {
    // A date has a digit among its first dozen characters, and most words are not near one.
    if text.len() < 8 || !text.bytes().take(12).any(|byte| byte.is_ascii_digit()) || !DATE.is_match(text) {
        return None;
    }
    let parts = DATE.captures(text)?;
    let length = parts.get(0)?.end();
    let named = parts.name("m3").or(parts.name("m4")).is_none_or(|name| month_named(name.as_str()).is_some());
    // `9.50-12.50` and `10-12.50` are ranges of prices: a date repeats its separator.
    let mut separators = text.chars().filter(|c| !c.is_ascii_digit());
    let regular = parts.name("a").or(parts.name("y1")).is_none() || separators.next() == separators.next();
    (named && regular && !text[length..].starts_with(|c: char| c.is_ascii_digit())).then_some(length)
}

/// The order that a date such as `31/01/2026` proves.
pub fn order_shown(text: &str) -> Option<DateOrder> {
    let parts = DATE.captures(text.trim())?;
    let number = |name| parts.name(name)?.as_str().parse::<u32>().ok();
    match (number("a")?, number("b")?) {
        (13.., _) => Some(DateOrder::DayFirst),
        (_, 13..) => Some(DateOrder::MonthFirst),
        _ => parts.name("dots").map(|_| DateOrder::DayFirst),
    }
}

pub fn read(text: &str, edge: Edge, order: Option<DateOrder>) -> Result<DateTime<Utc>, Misread> {
    let text = text.trim();
    let invalid = || Misread::Invalid(format!("\"{text}\" is not a date. Write it like 2026-03-31."));
    let parts = DATE.captures(text).filter(|parts| parts[0].len() == text.len()).ok_or_else(invalid)?;
    let field = |names: &[&str]| names.iter().find_map(|name| parts.name(name)).map(|found| found.as_str());
    let number = |names: &[&str]| field(names).and_then(|digits| digits.parse::<u32>().ok());

    let (day, month) = match number(&["a"]).zip(number(&["b"])) {
        Some((a, b)) => match order_shown(text).or(order) {
            Some(DateOrder::MonthFirst) => (Some(b), Some(a)),
            None if a != b => return Err(Misread::AmbiguousDate(text.into())),
            _ => (Some(a), Some(b)),
        },
        None => (number(&["d1", "d3", "d4"]), number(&["m1"]).or_else(|| month_named(field(&["m3", "m4"])?))),
    };
    let moment = || {
        let year = number(&["y1", "y2", "y3", "y4"]).map(|year| if year < 100 { year + 2000 } else { year })?;
        let date = NaiveDate::from_ymd_opt(year.try_into().ok()?, month?, day?)?;
        let Some(hour) = number(&["hour"]) else {
            let date = if edge == Edge::End { date.succ_opt()? } else { date };
            return Some(date.and_time(NaiveTime::MIN).and_utc());
        };
        let hour = field(&["half"]).map_or(hour, |half| hour % 12 + if matches!(half, "p" | "P") { 12 } else { 0 });
        let nanoseconds = format!("{:0<9}", field(&["fraction"]).unwrap_or("")).parse().ok()?;
        let local = date.and_hms_nano_opt(hour, number(&["minute"])?, number(&["second"]).unwrap_or(0), nanoseconds)?;
        let east = field(&["zone"]).map_or(Ok(0), |zone| zone.parse().map(|zone: FixedOffset| zone.local_minus_utc()));
        Some(local.and_utc() - TimeDelta::seconds(east.ok()?.into()))
    };
    // The last day of 9999 is how some systems write "no end", and RFC 3339 cannot write the day after.
    let latest = NaiveDate::from_ymd_opt(9999, 12, 31).map(|date| date.and_time(NaiveTime::MIN).and_utc());
    moment().filter(|moment| moment.year() >= 1900).zip(latest).map(|(a, b)| a.min(b)).ok_or_else(invalid)
}

/// `31 March 2026` for a whole day, else with the time.
pub(super) fn write(moment: DateTime<Utc>, edge: Edge) -> String {
    let day = if edge == Edge::End { moment.date_naive().pred_opt() } else { Some(moment.date_naive()) };
    match day.filter(|_| moment.time() == NaiveTime::MIN) {
        Some(day) => day.format("%-d %B %Y").to_string(),
        None => moment.format("%-d %B %Y %H:%M:%S%.f UTC").to_string(),
    }
}
