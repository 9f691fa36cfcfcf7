//! Cuts each line into labels and prices.

use std::{ops::Range, sync::LazyLock};

use prices::{
    money::Currency,
    price::{Notation, Price, fold, prices_in, without_from},
};
use regex::Regex;

use super::{
    Line, Piece, SOFT_BREAK, SheetRow, Showing, is_tighter,
    unsigned::{Doubt, settle_doubts, stray_number, unsigned_prices},
};
use crate::cell_text::{is_among, key};

/// A longer line is prose, and is cut into no more parts than this.
const MAX_PARTS: usize = 60;

/// What parts the columns of a line: tabs, wide spaces, bars and leaders.
static GAP: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r"(?:\s*(?:\t|[ \u{a0}]{3}|[|¦•·]|(?:[._] ?){2}[._]+|(?:\. ){2,}\.|…[….]*|-{3,}|[–—]{2,}|={3,})\s*)+|\u{1f}+";
    Regex::new(pattern).expect("the pattern is valid")
});

#[derive(Clone, Debug)]
pub struct Part {
    /// As written, so that neighbours can be joined again.
    pub text: String,
    pub x: Range<f32>,
    pub is_price: bool,
    /// Whether something that the eye can see parts it from the one before.
    pub follows_gap: bool,
    /// What it would be as a price, where only the lines around it can tell.
    pub doubt: Option<Doubt>,
}

/// A line with its parts, and the rows that it has become.
pub struct Cut {
    pub line: Line,
    pub parts: Vec<Part>,
    /// Present once a table has taken it.
    pub rows: Option<Vec<SheetRow>>,
    /// Whether it was typed among prices and ends in a number that may be one, which must not pass for a description.
    pub has_loose_number: bool,
}

impl Cut {
    pub fn price_count(&self) -> usize {
        self.parts.iter().filter(|part| part.is_price).count()
    }

    pub fn is_priced(&self) -> bool {
        self.price_count() > 0
    }

    /// Whether it may name, describe or head a price.
    pub fn is_free_text(&self) -> bool {
        self.rows.is_none() && !self.is_priced() && self.line.showing == Showing::Shown
    }

    fn is_only_a_price(&self) -> bool {
        self.parts.len() == 1 && self.is_priced()
    }
}

pub fn of_lines(lines: Vec<Line>, usual: Currency) -> Vec<Cut> {
    let mut cuts: Vec<Cut> = Vec::with_capacity(lines.len());
    let mut loosest = f32::INFINITY;
    for mut line in join_fragments(lines, usual) {
        let rows = Some(std::mem::take(&mut line.table)).filter(|rows| !rows.is_empty());
        let parts =
            pieces_of(&line.pieces, usual).into_iter().flat_map(|(piece, gap)| split(piece, gap, line.is_typed, usual));
        let parts: Vec<Part> = parts.take(MAX_PARTS).collect();
        line.bond = line.bond.min(std::mem::replace(&mut loosest, f32::INFINITY));
        if rows.is_none() && !parts.iter().any(|part| part.text.contains(char::is_alphanumeric)) {
            // A rule or an ornament sets apart what it stands between.
            loosest = line.bond - 0.5;
        } else {
            cuts.push(Cut { line, parts, rows, has_loose_number: false });
        }
    }
    settle_doubts(&mut cuts);
    join_cells_of_rows(cuts)
}

/// The pieces between a line's gaps, each with whether its gap can be seen. The halves of one price are put together.
fn pieces_of(pieces: &[Piece], usual: Currency) -> Vec<(Piece, bool)> {
    let mut found: Vec<(Piece, bool)> = Vec::new();
    for piece in pieces {
        let (mut start, mut is_seen) = (0, true);
        let gaps = GAP.find_iter(&piece.text).map(|gap| gap.range()).take(MAX_PARTS);
        for gap in gaps.chain(std::iter::once(piece.text.len()..piece.text.len())) {
            let part = slice(piece, start..gap.start);
            let follows_gap = std::mem::replace(&mut is_seen, !piece.text[gap.clone()].starts_with(SOFT_BREAK));
            start = gap.end;
            match found.last_mut() {
                _ if part.text.trim().is_empty() => is_seen |= follows_gap,
                Some((last, _)) if are_one_price(&last.text, &part.text, usual) => {
                    (last.text, last.x.end) = (format!("{} {}", last.text.trim(), part.text.trim()), part.x.end);
                }
                _ => found.push((part, follows_gap)),
            }
        }
    }
    found
}

/// A stretch of a piece. Its place is worked out as if all letters were as wide.
pub fn slice(piece: &Piece, bytes: Range<usize>) -> Piece {
    let at = |byte: usize| piece.x.start + (piece.x.end - piece.x.start) * byte as f32 / piece.text.len().max(1) as f32;
    Piece { x: at(bytes.start)..at(bytes.end), text: piece.text[bytes].into() }
}

/// `£` and `20`, `from` and `£20`, `£20` and `/ hour`.
fn are_one_price(first: &str, second: &str, usual: Currency) -> bool {
    let (first, second) = (first.trim(), second.trim());
    if first.len() > 40 || second.len() > 40 {
        return false;
    }
    let is_sign = |text: &str| Currency::from_sign(text.trim_end_matches('.'), usual).is_some();
    let opens = is_sign(first)
        || without_from(first) == Some("")
        || (first.ends_with('-') && first.len() > 1 && first.contains(char::is_numeric));
    let first_word = fold(second.split(' ').next().unwrap_or_default());
    let closes = is_sign(second)
        || second.starts_with(['/', '+']) && !second.contains(char::is_numeric)
        || is_among(&first_word, "per pro par por each pp a an now ttc ht inc incl excl inkl zzgl")
        || second.starts_with(",-");
    let joined = format!("{first} {second}");
    (opens || closes)
        && joined.contains(char::is_numeric)
        && !matches!(
            Price::read_strictly(&joined, &Notation::in_a_file(usual)),
            Err(prices::price::Misread::Invalid(_))
        )
}

/// Cards often give each half of a price a line of its own.
fn join_fragments(lines: Vec<Line>, usual: Currency) -> Vec<Line> {
    let mut joined: Vec<Line> = Vec::with_capacity(lines.len());
    let bonds: Vec<f32> = lines.iter().map(|line| line.bond).collect();
    for (index, line) in lines.into_iter().enumerate() {
        let is_short =
            |line: &Line| line.pieces.len() == 1 && line.pieces[0].text.len() < 60 && line.showing == Showing::Shown;
        let belongs_below = bonds.get(index + 1).is_some_and(|next| is_tighter(*next, line.bond))
            && Currency::from_sign(&line.text(), usual).is_some();
        match joined.last_mut() {
            Some(last)
                if is_short(last)
                    && is_short(&line)
                    && !belongs_below
                    && are_one_price(&last.text(), &line.text(), usual) =>
            {
                last.pieces[0].text = format!("{} {}", last.text(), line.text());
            }
            _ => joined.push(line),
        }
    }
    joined
}

fn split(piece: Piece, follows_gap: bool, is_typed: bool, usual: Currency) -> Vec<Part> {
    let text = piece.text.as_str();
    let mut spans: Vec<(Range<usize>, Option<Doubt>)> =
        prices_in(text, usual).into_iter().map(|span| (span, None)).collect();
    if spans.is_empty() {
        spans = unsigned_prices(text.trim_end(), usual);
    }
    if spans.is_empty() && is_typed {
        spans.extend(stray_number(text).map(|number| (number, Some(Doubt::Stray))));
    }
    let (mut parts, mut start) = (Vec::new(), 0);
    let mut push = |bytes: Range<usize>, is_price, doubt| {
        let Piece { text, x } = slice(&piece, bytes);
        if !text.trim().is_empty() {
            parts.push(Part { text, x, is_price, doubt, follows_gap: follows_gap && parts.is_empty() });
        }
    };
    for (span, doubt) in spans {
        push(start..span.start, false, None);
        start = span.end;
        push(span, doubt.is_none(), doubt);
    }
    push(start..text.len(), false, None);
    parts
}

/// A page may make a grid of boxes, in which every cell is a line. Those of one row are closer than their neighbours.
fn join_cells_of_rows(cuts: Vec<Cut>) -> Vec<Cut> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    let is_cell = |cut: &Cut| {
        cut.parts.len() == 1 && cut.rows.is_none() && !cut.line.is_positioned && cut.line.showing == Showing::Shown
    };
    let mut start = 0;
    while start + 1 < cuts.len() {
        let bond = cuts[start + 1].line.bond;
        let length = 1 + cuts[start + 1..].iter().take_while(|cut| cut.line.bond == bond).count();
        let is_whole = is_tighter(bond, cuts[start].line.bond)
            && cuts.get(start + length).is_none_or(|next| is_tighter(bond, next.line.bond));
        if is_whole && cuts[start..start + length].iter().all(is_cell) {
            runs.push(start..start + length);
            start += length;
        } else {
            start += (length - 1).max(1);
        }
    }
    let is_row = |run: &Range<usize>| {
        let cells = &cuts[run.clone()];
        !cells[0].is_priced()
            && cells
                .iter()
                .rev()
                .take_while(|cut| cut.is_only_a_price() || key(&cut.parts[0].text).len() < 3)
                .filter(|cut| cut.is_priced())
                .count()
                > 1
    };
    let mut is_joined = vec![false; cuts.len()];
    for (index, run) in runs.iter().enumerate() {
        let fits = |other: &Range<usize>| {
            is_row(other) && other.len().abs_diff(run.len()) <= 1 && (other.start == run.end || other.end == run.start)
        };
        if is_row(run)
            || runs.get(index + 1).is_some_and(fits)
            || index
                .checked_sub(1)
                .is_some_and(|before| fits(&runs[before]) && cuts[run.clone()].iter().any(Cut::is_priced))
        {
            is_joined[run.start + 1..run.end].fill(true);
        }
    }
    let mut joined: Vec<Cut> = Vec::with_capacity(cuts.len());
    for (mut cut, is_joined) in cuts.into_iter().zip(is_joined) {
        match joined.last_mut().filter(|_| is_joined) {
            Some(row) => {
                row.line.pieces.append(&mut cut.line.pieces);
                row.parts.extend(cut.parts.into_iter().map(|part| Part { follows_gap: true, ..part }));
            }
            None => joined.push(cut),
        }
    }
    joined
}

impl Part {
    pub fn label(text: String, x: Range<f32>) -> Self {
        Self { text, x, is_price: false, follows_gap: true, doubt: None }
    }

    /// Whether it is a price, or would be one in a column of prices.
    pub fn may_be_price(&self) -> bool {
        self.is_price || self.doubt.is_some_and(|doubt| !matches!(doubt, Doubt::Possible | Doubt::Stray))
    }
}
