use std::{fmt, sync::LazyLock};

use chrono::{Datelike, NaiveDate};
use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::catalogue::price::{
    Misread,
    date::{self, Edge},
};

const MOST_HOLIDAYS: usize = 100;
const LONGEST_LINE: usize = 80;

static BETWEEN_DATES: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)[-–—]|\.\.| to | until ").expect("the pattern is valid"));

/// Days on which the supplier does not open, the first and the last included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Holiday {
    pub first: NaiveDate,
    pub last: NaiveDate,
}

/// One date or range on each line. The result is in order of time.
pub fn parse_holidays(typed: &str) -> Result<Vec<Holiday>, String> {
    let lines: Vec<_> = typed.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    if lines.len() > MOST_HOLIDAYS {
        return Err(format!("Give at most {MOST_HOLIDAYS} holidays; this has {}.", lines.len()));
    }
    let mut holidays = lines.into_iter().map(parse_line).collect::<Result<Vec<_>, _>>()?;
    holidays.sort();
    holidays.dedup();
    Ok(holidays)
}

pub fn format_holidays(holidays: &[Holiday]) -> String {
    holidays.iter().map(Holiday::to_string).collect::<Vec<_>>().join("\n")
}

impl fmt::Display for Holiday {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [first, last] = [self.first, self.last].map(|day| day.format("%-d %B %Y"));
        if self.first == self.last { write!(f, "{first}") } else { write!(f, "{first} to {last}") }
    }
}

fn parse_line(line: &str) -> Result<Holiday, String> {
    let line: String = line.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(LONGEST_LINE).collect();
    // A dash may part two dates or the parts of one, so each is tried.
    let ranges = BETWEEN_DATES.find_iter(&line).map(|between| (&line[..between.start()], &line[between.end()..]));
    let mut readings = [(&*line, &*line)].into_iter().chain(ranges).map(|(first, last)| read(first.trim(), last));
    match readings.find(|reading| !matches!(reading, Err(Misread::Invalid(_)))) {
        Some(Ok(holiday)) if holiday.first <= holiday.last => Ok(holiday),
        Some(Ok(_)) => Err(format!("\"{line}\" ends before it starts.")),
        Some(Err(_)) => Err(format!("\"{line}\" can be read day first or month first. Write the month as a word.")),
        None => Err(format!("\"{line}\" is not a date. Write it like 25 December 2027 or 24-26 December 2027.")),
    }
}

fn read(first: &str, last: &str) -> Result<Holiday, Misread> {
    let order = date::order_shown(first).or(date::order_shown(last));
    let day = |text: &str| date::read(text, Edge::Start, order).map(|moment| moment.date_naive());
    let last = day(last)?;
    // The first date may leave its month and year to the last, as in 24-26 December 2027 or 24 Dec - 2 Jan 2028.
    let in_year = |year: i32| day(&format!("{first} {year}")).ok();
    let shortened = || {
        let same_month = first.trim_end_matches(['s', 't', 'n', 'd', 'r', 'h', '.']).parse().ok();
        let same_year = in_year(last.year()).filter(|first| *first <= last);
        same_month.and_then(|number| last.with_day(number)).or(same_year).or_else(|| in_year(last.year() - 1))
    };
    Ok(Holiday { first: day(first).or_else(|misread| shortened().ok_or(misread))?, last })
}
