//! Puts a page's runs of text in reading order. A gap down the page is a gutter only if what stands on each side of it
//! is a list by itself; otherwise it parts the columns of one table.

use std::ops::Range;

use prices::{money::Currency, price::amounts_in};

use super::words::{Run, by_baseline};
use crate::{
    cell_kind::Kind,
    document::{Line, Piece, Showing, emphasis},
};

const MOST_SPLITS: usize = 6;
const MOST_GUTTERS_TRIED: usize = 40;
/// The bond of a line that starts a column or a page.
const APART: f32 = -4.0;

#[derive(Clone)]
struct Text {
    run: Run,
    has_price: bool,
    /// Whether it has words of its own, besides any price.
    has_label: bool,
}

type Rows = Vec<Vec<Text>>;

pub fn lines(runs: Vec<Run>, usual: Currency) -> Vec<Line> {
    let (struck, runs): (Vec<Run>, Vec<Run>) =
        runs.into_iter().partition(|run| run.is_struck && !amounts_in(&run.text, usual).is_empty());
    let text = |run: Run| {
        let kind = Kind::of(&run.text, usual);
        let is_word = run.text.chars().filter(|c| c.is_alphabetic()).count() > 1
            && Currency::from_sign(&run.text, usual).is_none();
        Text { has_price: kind.is_price() || kind == Kind::Phrase, has_label: kind.is_label() && is_word, run }
    };
    let mut lines = Vec::new();
    read(runs.into_iter().map(text).collect(), 0, &mut lines);
    let aside = |run: Run| Line {
        pieces: vec![Piece { text: run.text, x: run.x }],
        showing: Showing::StruckOut,
        bond: f32::INFINITY,
        ..Line::default()
    };
    lines.extend(struck.into_iter().map(aside));
    lines
}

fn rows(texts: Vec<Text>) -> Rows {
    by_baseline(texts, |text| (text.run.x.start, text.run.y, text.run.size), 0.4)
}

fn read(texts: Vec<Text>, splits: usize, lines: &mut Vec<Line>) {
    let mut rows = rows(texts);
    let Some((gutter, band)) = (splits < MOST_SPLITS).then(|| best_gutter(&rows)).flatten() else {
        let mut above = None::<(f32, f32)>;
        for row in with_drifted_prices(rows) {
            let named = &row.iter().find(|text| text.has_label).unwrap_or(&row[0]).run;
            let bond = above.map_or(APART, |(y, size)| (-(named.y - y) / named.size.max(size)).max(APART));
            above = Some((named.y, named.size));
            let emphasis = emphasis(named.size, named.is_bold);
            let pieces = row.into_iter().map(|text| Piece { text: text.run.text, x: text.run.x }).collect();
            lines.push(Line { pieces, is_positioned: true, emphasis, bond, ..Line::default() });
        }
        return;
    };
    let below = rows.split_off(band.end).concat();
    let (left, right) = rows.split_off(band.start).into_iter().flatten().partition(|text| text.run.x.start < gutter);
    read(rows.concat(), splits + 1, lines);
    read(left, splits + 1, lines);
    read(right, splits + 1, lines);
    // Bands follow one another down the page, however many there are.
    read(below, splits, lines);
}

/// A price may stand a little above or below the line of its name.
fn with_drifted_prices(mut rows: Rows) -> Rows {
    for index in 0..rows.len() {
        let Some(price) =
            rows[index].first().filter(|_| rows[index].iter().all(|text| !text.has_label)).map(|text| text.run.clone())
        else {
            continue;
        };
        let distance = |other: &usize| (rows[*other][0].run.y - price.y).abs();
        let is_its_name = |other: &usize| {
            let is_unpriced = |row: &&Vec<Text>| {
                !row.is_empty() && row.iter().all(|text| !text.has_price && text.run.x.end < price.x.start)
            };
            rows.get(*other).filter(is_unpriced).is_some() && distance(other) < 0.75 * price.size
        };
        let near: Vec<usize> = [index.wrapping_sub(1), index + 1].into_iter().filter(is_its_name).collect();
        // Halfway between two lines, it stands beside a cell that has both.
        let is_centred =
            matches!(near[..], [above, below] if (distance(&above) - distance(&below)).abs() < 0.15 * price.size);
        if let Some(name) = near.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).filter(|_| !is_centred)
        {
            let prices = std::mem::take(&mut rows[index]);
            rows[name].extend(prices);
        }
    }
    rows.retain(|row| !row.is_empty());
    rows
}

/// The gutter that parts the most prices, and the rows that it runs through.
fn best_gutter(rows: &Rows) -> Option<(f32, Range<usize>)> {
    let mut edges: Vec<f32> =
        rows.iter().flatten().filter(|text| text.has_label).map(|text| text.run.x.start - 1.0).collect();
    edges.sort_by(f32::total_cmp);
    edges.dedup_by(|next, first| *next - *first < 4.0);
    let step = edges.len().div_ceil(MOST_GUTTERS_TRIED).max(1);
    let mut best = None::<(usize, f32, Range<usize>)>;
    for gutter in edges.into_iter().skip(1).step_by(step) {
        let is_crossed = |row: &Vec<Text>| row.iter().any(|text| text.run.x.start < gutter && gutter < text.run.x.end);
        let mut start = 0;
        for band in rows.split(is_crossed) {
            for part in sections(band, gutter) {
                let score = score(&band[part.clone()], gutter);
                if score > best.as_ref().map_or(0, |(most, ..)| *most) {
                    best = Some((score, gutter, start + part.start..start + part.end));
                }
            }
            start += band.len() + 1;
        }
    }
    best.map(|(_, gutter, band)| (gutter, band))
}

/// Cuts a band at each heading that stands over both columns, and leaves out what is a table across them.
fn sections(band: &[Vec<Text>], gutter: f32) -> Vec<Range<usize>> {
    let Some(item) =
        band.iter().filter(|row| row.iter().any(|text| text.has_price)).flatten().find(|text| text.has_label)
    else {
        return std::iter::once(0..band.len()).collect();
    };
    let weight = |text: &Text| emphasis(text.run.size, text.run.is_bold);
    let is_heading = |text: &Text| text.has_label && !text.has_price && weight(text) > weight(item);
    let right_has_headings = band.iter().flatten().any(|text| text.run.x.start >= gutter && is_heading(text));
    let is_cut = |row: &[Text]| matches!(row, [only] if is_heading(only) && !right_has_headings);
    let mut starts: Vec<usize> = (1..band.len()).filter(|index| is_cut(&band[*index])).collect();
    starts.insert(0, 0);
    starts.push(band.len());
    starts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

/// What stands on one side of a gutter.
#[derive(Default)]
struct Side {
    /// Lines with a label and a price, with only a price, and with only words.
    named: usize,
    nameless: usize,
    worded: usize,
}

impl Side {
    fn of(band: &[Vec<Text>], is_on_it: impl Fn(&Text) -> bool) -> Self {
        let mut side = Self::default();
        for row in rows(band.iter().flatten().filter(|text| is_on_it(text)).cloned().collect()) {
            match row.iter().rposition(|text| text.has_price) {
                Some(price) if row[..=price].iter().any(|text| text.has_label) => side.named += 1,
                Some(_) => side.nameless += 1,
                None => side.worded += 1,
            }
        }
        side
    }

    fn priced(&self) -> usize {
        self.named + self.nameless
    }

    fn is_list(&self) -> bool {
        self.named > 0 && self.named >= 2 * self.nameless
    }

    /// Each price stands under its name.
    fn is_cards(&self) -> bool {
        self.nameless > self.named && self.worded >= self.nameless
    }
}

/// How surely `gutter` parts two columns of a band, from 0 for not at all.
fn score(band: &[Vec<Text>], gutter: f32) -> usize {
    let is_left = |text: &Text| text.run.x.start < gutter;
    if band.iter().flatten().all(is_left) || !band.iter().flatten().any(is_left) {
        return 0;
    }
    let (left, right) = (Side::of(band, is_left), Side::of(band, |text| !is_left(text)));
    let both = |test: &dyn Fn(&Text) -> bool, other: &dyn Fn(&Text) -> bool| {
        band.iter().filter(|row| row.iter().any(test) && row.iter().any(other)).count()
    };
    if left.priced() > 0 && right.priced() > 0 {
        // `Small £5   Large £7` under each name is one list, and so is `Cut  £20   Wash and finish  £5 extra`.
        let are_lists = (left.is_list() || left.is_cards() || left.priced() <= left.worded)
            && (right.is_list() || (right.is_cards() && !left.is_list()));
        let variants =
            band.iter().flatten().filter(|text| !is_left(text) && text.has_label && is_variant(&text.run.text)).count();
        return if are_lists && variants * 2 <= right.priced() {
            100 * left.priced().min(right.priced()) + left.named + right.named
        } else {
            0
        };
    }
    // Prose beside a list keeps to lines of its own.
    let (prose, list) = if left.priced() == 0 { (&left, &right) } else { (&right, &left) };
    let shared = both(&|text| is_left(text) == (left.priced() == 0), &|text| text.has_price);
    usize::from(
        prose.worded >= 4 && list.is_list() && list.named >= 3 && shared * 2 < list.named && shared * 3 < prose.worded,
    )
}

fn is_variant(text: &str) -> bool {
    let label = text.split(['£', '€', '$']).next().unwrap_or(text);
    crate::layout::is_variant_label(label.trim())
}
