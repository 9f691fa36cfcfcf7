//! One day's hours, as people type them.

use std::{fmt, sync::LazyLock};

use regex::Regex;
use serde::{Deserialize, Serialize};

use super::DAY;

const NOON: u32 = DAY / 2;
const MOST_SPANS: usize = 6;
const ALL_DAY: Span = Span { opens: 0, closes: DAY };
const EXAMPLE: &str = "Write hours like 9-5, 09:00-12:30, 1.30pm-5pm, 24 hours or closed.";

static BETWEEN_SPANS: LazyLock<Regex> = LazyLock::new(|| Regex::new("[,;&/\n]| and ").expect("the pattern is valid"));
static BETWEEN_TIMES: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("[-–—−]|to|until|till?").expect("the pattern is valid"));
static TIME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?<hour>[0-9]{1,2})(?:[:.h]?(?<minute>[0-5][0-9]))? ?(?:(?<half>[ap])\.?(?:m\.?)?|h|uhr)?$")
        .expect("the pattern is valid")
});

/// In minutes from the midnight at which the day starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Span {
    pub opens: u32,
    /// Past 1,440 when it is on the next day.
    pub closes: u32,
}

/// In order of time. A day that is closed has none.
pub fn parse_day(typed: &str) -> Result<Vec<Span>, String> {
    let typed = typed.trim().to_lowercase();
    match typed.trim_start_matches("open ") {
        "" | "-" | "–" | "closed" => return Ok(Vec::new()),
        "24 hours" | "24 hrs" | "24hrs" | "24h" | "24/7" | "all day" => return Ok(vec![ALL_DAY]),
        _ => {}
    }
    let mut spans: Vec<Span> = Vec::new();
    for text in BETWEEN_SPANS.split(&typed).map(str::trim).filter(|text| !text.is_empty()) {
        if spans.len() == MOST_SPANS {
            return Err(format!("Give at most {MOST_SPANS} periods for a day."));
        }
        spans.push(parse_span(text, spans.last()).ok_or(EXAMPLE)?);
    }
    spans.sort();
    match spans.windows(2).find(|pair| pair[1].opens < pair[0].closes) {
        Some(pair) => Err(format!("{} and {} overlap.", pair[0], pair[1])),
        None => Ok(spans),
    }
}

pub fn format_day(spans: &[Span]) -> String {
    match spans {
        [] => "closed".into(),
        [ALL_DAY] => "24 hours".into(),
        _ => spans.iter().map(Span::to_string).collect::<Vec<_>>().join(", "),
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let clock = |minutes: u32| format!("{:02}:{:02}", minutes / 60, minutes % 60);
        let closes = if self.closes > DAY { self.closes - DAY } else { self.closes };
        let text = format!("{}–{}", clock(self.opens), clock(closes));
        // 11:00–10:00 alone means until ten at night.
        if parse_span(&text, None) == Some(*self) { f.write_str(&text) } else { write!(f, "{text} next day") }
    }
}

#[derive(Clone, Copy)]
struct Time {
    minutes: u32,
    form: Form,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// `5` or `10:30`, which may be before or after noon.
    Bare,
    /// `5pm`
    WithHalf,
    /// `05:00`, `17` or `noon`
    Exact,
}

fn parse_span(text: &str, previous: Option<&Span>) -> Option<Span> {
    let next_day = text.strip_suffix("next day");
    let [from, to] = BETWEEN_TIMES.split(next_day.unwrap_or(text)).collect::<Vec<_>>().try_into().ok()?;
    let (from, to) = (parse_time(from)?, parse_time(to)?);
    let readings = |time: Time| {
        let other_half = (time.form == Form::Bare && next_day.is_none()).then_some(time.minutes + NOON);
        [Some(time.minutes), other_half].into_iter().flatten().map(|minutes| minutes % DAY)
    };
    let length = |opens: u32, closes: u32| (closes + DAY - opens - 1) % DAY + 1;

    let opens = match to.form {
        // 5-11pm, but 9-5pm.
        Form::WithHalf => readings(from).min_by_key(|opens| length(*opens, to.minutes))?,
        // 2-6 is an afternoon, and so is the second half of 9-12, 5-8.
        Form::Bare => {
            let earliest = previous.map_or(5 * 60, |previous| previous.closes);
            readings(from).find(|opens| *opens >= earliest).unwrap_or(from.minutes % DAY)
        }
        Form::Exact => from.minutes % DAY,
    };
    Some(Span { opens, closes: opens + readings(to).map(|closes| length(opens, closes)).min()? })
}

fn parse_time(text: &str) -> Option<Time> {
    let text = match text.trim() {
        "noon" | "midday" | "12 noon" => "12h",
        "midnight" | "12 midnight" => "0",
        text => text,
    };
    let parts = TIME.captures(text)?;
    let hour: u32 = parts["hour"].parse().ok()?;
    let minute = parts.name("minute").map_or(Some(0), |minute| minute.as_str().parse().ok())?;
    let (hour, form) = match parts.name("half").map(|half| half.as_str()) {
        Some(_) if !(1..=12).contains(&hour) => return None,
        Some(half) => (hour % 12 + if half == "p" { 12 } else { 0 }, Form::WithHalf),
        None if hour > 12 || text.starts_with('0') || text.contains('h') => (hour, Form::Exact),
        None => (hour, Form::Bare),
    };
    Some(Time { minutes: hour * 60 + minute, form }).filter(|time| time.minutes <= DAY)
}
