use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

fn at(text: &str) -> DateTime<Utc> {
    format!("{}:00Z", text.replace(' ', "T")).parse().unwrap()
}

fn daily(typed: &str) -> Hours {
    let week = std::array::from_fn(|_| parse_day(typed).unwrap());
    Hours { time_zone: Some(Tz::Europe__London), week, holidays: Vec::new() }
}

#[test]
fn hours_follow_the_wall_clock_through_the_year_and_past_midnight() {
    assert_eq!(daily("09:00–17:00").is_open(at("2031-01-15 08:30")), Some(false));
    assert_eq!(daily("09:00–17:00").is_open(at("2031-07-15 08:30")), Some(true));
    assert_eq!(daily("21:00–02:00").is_open(at("2031-01-15 01:00")), Some(true));
    assert_eq!(daily("21:00–02:00").is_open(at("2031-01-15 02:00")), Some(false));
}

#[test]
fn a_time_that_the_clocks_skip_comes_as_they_jump() {
    assert_eq!(daily("01:30-04:00").next_open(at("2031-03-30 00:00")), Some(at("2031-03-30 01:00")));
    assert_eq!(daily("21:00-03:00").next_change(at("2031-10-25 23:00")), Some(at("2031-10-26 03:00")));
}

#[test]
fn open_time_skips_nights_and_holidays() {
    let hours = Hours { holidays: parse_holidays("25-26 December 2031").unwrap(), ..daily("9-5") };
    assert_eq!(hours.after_open_time(at("2031-12-24 16:00"), TimeDelta::hours(4)), at("2031-12-27 12:00"));
    assert_eq!(serde_json::from_value::<Hours>(serde_json::to_value(&hours).unwrap()).unwrap(), hours);
}

#[test]
fn hours_that_never_change_end_the_search() {
    let (now, hour) = (at("2031-03-04 10:00"), TimeDelta::hours(1));
    let unstated = Hours::default();
    assert_eq!((unstated.is_open(now), unstated.next_change(now), unstated.next_open(now)), (None, None, None));
    assert_eq!(unstated.after_open_time(now, hour), now + hour);

    let always = daily("24 hours");
    assert_eq!((always.next_change(now), always.after_open_time(now, hour)), (None, now + hour));

    let never = Hours { holidays: parse_holidays("2030-01-01 to 2040-01-01").unwrap(), ..always };
    assert_eq!((never.next_open(now), never.after_open_time(now, hour)), (None, now + LOOK_AHEAD + hour));
}

#[test]
fn a_day_is_read_as_people_mean_it() {
    for (typed, meant) in [
        ("9-5", "09:00–17:00"),
        ("9:00 to 5:30", "09:00–17:30"),
        ("0830-1700", "08:30–17:00"),
        ("830-5", "08:30–17:00"),
        ("9h-12h30 / 14h-18h", "09:00–12:30, 14:00–18:00"),
        ("9am-12, 1pm-5.30pm", "09:00–12:00, 13:00–17:30"),
        ("9-12 and 1-5", "09:00–12:00, 13:00–17:00"),
        ("12-2, 6-11", "12:00–14:00, 18:00–23:00"),
        ("14-18, 8-12h", "08:00–12:00, 14:00–18:00"),
        ("2-6", "14:00–18:00"),
        ("9-9", "09:00–21:00"),
        ("11:00-10:00", "11:00–22:00"),
        ("9-5 P.M.", "09:00–17:00"),
        ("5-11pm", "17:00–23:00"),
        ("noon until midnight", "12:00–24:00"),
        ("6pm-12am", "18:00–24:00"),
        ("21:00-02:00", "21:00–02:00"),
        ("9pm-2", "21:00–02:00"),
        ("00:00-24:00", "24 hours"),
        ("Open 24 hours", "24 hours"),
        (" Closed ", "closed"),
        ("", "closed"),
    ] {
        assert_eq!(parse_day(typed).map(|spans| format_day(&spans)), Ok(meant.into()), "{typed}");
    }
    for typed in ["9", "9-", "9-5-6", "25-26", "9:60-17", "13pm-2", "9-24:30", "mornings", "09:00-14:00, 13:00-17:00"] {
        assert!(parse_day(typed).is_err(), "{typed}");
    }
}

#[test]
fn holidays_are_read_unless_they_could_mean_two_things() {
    for (typed, meant) in [
        ("2027-12-25", "25 December 2027"),
        ("25/12/2027\n\nDec 25, 2027\n03.04.2027", "3 April 2027\n25 December 2027"),
        ("2027-12-24 - 2028-01-02", "24 December 2027 to 2 January 2028"),
        ("24 Dec – 2 Jan 2028", "24 December 2027 to 2 January 2028"),
        ("24th-26th December 2027", "24 December 2027 to 26 December 2027"),
        ("03/04/2027 to 15/04/2027", "3 April 2027 to 15 April 2027"),
    ] {
        let holidays = parse_holidays(typed).unwrap();
        assert_eq!(format_holidays(&holidays), meant);
        assert_eq!(parse_holidays(meant), Ok(holidays));
    }
    for (typed, problem) in [
        ("03/04/2027", "day first or month first"),
        ("03/04/2027 - 05/04/2027", "day first or month first"),
        ("2027-12-26 to 2027-12-24", "ends before it starts"),
        ("30 February 2027", "is not a date"),
        ("25 December", "is not a date"),
    ] {
        assert!(parse_holidays(typed).unwrap_err().contains(problem), "{typed}");
    }
}

fn any_day() -> impl Strategy<Value = Vec<Span>> {
    prop::collection::vec((0..DAY / 15, 1..=DAY / 15), 0..4).prop_map(|mut quarters| {
        quarters.sort();
        let mut spans: Vec<_> = quarters.iter().map(|(a, b)| Span { opens: a * 15, closes: (a + b) * 15 }).collect();
        spans.dedup_by(|later, earlier| later.opens < earlier.closes);
        spans
    })
}

/// Spells out every span as two moments on the wall clock.
fn oracle(hours: &Hours, at: DateTime<Utc>) -> bool {
    let wall = at.with_timezone(&hours.time_zone.unwrap()).naive_local();
    [wall.date(), wall.date().pred_opt().unwrap()].into_iter().any(|day| {
        let moment = |minutes: u32| NaiveDateTime::from(day) + TimeDelta::minutes(minutes.into());
        let spans = &hours.week[day.weekday().number_from_monday() as usize - 1];
        hours.holidays.iter().all(|holiday| day < holiday.first || day > holiday.last)
            && spans.iter().any(|span| moment(span.opens) <= wall && wall < moment(span.closes))
    })
}

/// Days on which clocks change: by an hour, by half an hour, at midnight, and by a whole day.
const CHANGES: [(Tz, &str); 7] = [
    (Tz::Europe__London, "2031-03-30 01:00"),
    (Tz::Europe__London, "2031-10-26 01:00"),
    (Tz::Australia__Lord_Howe, "2024-04-06 15:00"),
    (Tz::Australia__Lord_Howe, "2024-10-05 15:30"),
    (Tz::America__Santiago, "2024-04-07 03:00"),
    (Tz::America__Santiago, "2024-09-08 04:00"),
    (Tz::Pacific__Apia, "2011-12-30 10:00"),
];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_formatted_day_reads_back(spans in any_day()) {
        prop_assert_eq!(parse_day(&format_day(&spans)), Ok(spans));
    }

    #[test]
    fn every_answer_agrees_with_looking_at_each_minute(
        week in prop::array::uniform7(any_day()),
        (zone, change) in prop::sample::select(&CHANGES[..]),
        minutes_before in 0..1_500i64,
        holiday in prop::option::of(-1..3i64),
        open_minutes in 1..900usize,
    ) {
        let start = at(change) - TimeDelta::minutes(minutes_before);
        let holiday = holiday.map(|days| start.date_naive() + TimeDelta::days(days));
        let holidays = Vec::from_iter(holiday.map(|day| Holiday { first: day, last: day }));
        let hours = Hours { time_zone: Some(zone), week, holidays };
        prop_assume!(hours.is_stated());
        let minutes: Vec<_> = (0..3 * DAY).map(|minute| start + TimeDelta::minutes(minute.into())).collect();
        let open: Vec<_> = minutes.iter().map(|minute| oracle(&hours, *minute)).collect();
        let seen = |moment: Option<DateTime<Utc>>| moment.filter(|moment| moment <= minutes.last().unwrap());

        for from in (0..2_000).step_by(47) {
            let now = minutes[from] + TimeDelta::milliseconds(20_500);
            prop_assert_eq!(hours.is_open(now), Some(open[from]));
            let change = (from..open.len()).find(|minute| open[*minute] != open[from]);
            prop_assert_eq!(seen(hours.next_change(now)), change.map(|minute| minutes[minute]));
        }
        let mut open_ones = minutes.iter().zip(&open).filter(|(_, open)| **open).map(|(minute, _)| *minute);
        prop_assert_eq!(seen(hours.next_open(start)), open_ones.clone().next());
        let after = hours.after_open_time(start, TimeDelta::minutes(open_minutes as i64));
        prop_assert_eq!(seen(Some(after - TimeDelta::minutes(1))), open_ones.nth(open_minutes - 1));
    }
}
