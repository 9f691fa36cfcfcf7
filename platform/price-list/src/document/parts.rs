//! Cuts each line into labels and prices.

use std::{ops::Range, sync::LazyLock};

use prices::{
    money::Currency,
    price::{Notation, Price, fold, prices_in, unit, without_from},
};
use regex::{Match, Regex};

use super::{Line, Piece, SOFT_BREAK, SheetRow, Showing, is_tighter};
use crate::{
    cell_kind::Kind,
    cell_text::{is_among, key},
};

/// A longer line is prose, and is cut into no more parts than this.
const MAX_PARTS: usize = 60;

/// What parts the columns of a line: tabs, wide spaces, bars and leaders.
static GAP: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r"(?:\s*(?:\t|[ \u{a0}]{3}|[|¦•·]|(?:[._] ?){2}[._]+|(?:\. ){2,}\.|…[….]*|-{3,}|[–—]{2,}|={3,})\s*)+|\u{1f}+";
    Regex::new(pattern).expect("the pattern is valid")
});

/// A number at the end of a line, as in `Haircut 25` and `Labour - 40/hr`.
static LAST_NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    let number = r"[0-9]{1,7}(?:[.,][0-9]{1,3}){0,2}";
    let pattern = format!(
        r"(?i)[\s:=]((?:from |ab )?{number}(?:(?: ?[-–/] ?| to ){number})?[k+]?(?: ?(?:/ ?|per |an )\p{{L}}+| ?pp| ?ph| each| onwards)?(?:(?: ?\+ ?| (?:plus|inc|incl|including|ex|excl)\.? )\p{{L}}+)?)\.?$"
    );
    Regex::new(&pattern).expect("the pattern is valid")
});

static LISTED_NUMBER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\p{L} ([0-9]{1,6}(?:[.,][0-9]{2})?)(?:,? |$)").expect("the pattern is valid"));

#[derive(Clone, Debug)]
pub struct Part {
    /// As written, so that neighbours can be joined again.
    pub text: String,
    pub x: Range<f32>,
    pub is_price: bool,
    /// Whether something that the eye can see parts it from the one before.
    pub follows_gap: bool,
    /// What it would be as a price, where only the lines around it can tell.
    doubt: Option<Doubt>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Doubt {
    /// A bare number that stands apart, or has cents.
    Likely,
    /// A bare number that only ends a line.
    Possible,
    /// One of several bare numbers that each have a label.
    Listed,
    /// `free`, `on request`.
    Word,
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
        let parts = pieces_of(&line.pieces, usual).into_iter().flat_map(|(piece, gap)| split(piece, gap, usual));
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

fn split(piece: Piece, follows_gap: bool, usual: Currency) -> Vec<Part> {
    let text = piece.text.as_str();
    let mut spans: Vec<(Range<usize>, Option<Doubt>)> =
        prices_in(text, usual).into_iter().map(|span| (span, None)).collect();
    if spans.is_empty() {
        spans = unsigned_prices(text.trim_end(), usual);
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

/// What may be a price in a text that has no currency sign.
fn unsigned_prices(text: &str, usual: Currency) -> Vec<(Range<usize>, Option<Doubt>)> {
    if text.len() > 300 {
        return Vec::new();
    }
    match Kind::of(text.trim(), usual) {
        Kind::Number if !is_year(text) => return vec![(0..text.len(), Some(Doubt::Likely))],
        Kind::PriceWord if text.contains('%') && text.split_whitespace().count() > 4 => return Vec::new(),
        Kind::PriceWord if !is_button(text) => return vec![(0..text.len(), Some(Doubt::Word))],
        Kind::Text | Kind::NumberWithWords => {}
        _ => return Vec::new(),
    }
    let (mut found, mut end) = (Vec::new(), text.len());
    while let Some(number) = LAST_NUMBER.captures(text[..end].trim_end()).and_then(|found| found.get(1)) {
        let before = text[..number.start()].trim_end();
        let has_cents = number.as_str().rsplit_once(['.', ',']).is_some_and(|(_, cents)| cents.len() == 2);
        let is_priced =
            has_cents || number.as_str().contains(char::is_alphabetic) || before.ends_with([':', '-', '–', '=']);
        let last_word = key(before.rsplit(' ').next().unwrap_or_default());
        let is_other = is_among(
            &last_word,
            "tel phone fax call page of no nr suite unit serves min minimum max age under over to and for from",
        ) || (before.ends_with(|c: char| c.is_ascii_digit()) && !has_cents)
            || is_year(number.as_str())
            || is_opening_time(before);
        if is_other
            || !(found.is_empty() || has_cents)
            || !matches!(Kind::of(number.as_str(), usual), Kind::Number | Kind::NumberWithWords)
        {
            break;
        }
        found.insert(0, (number.range(), Some(if is_priced { Doubt::Likely } else { Doubt::Possible })));
        end = number.start();
    }
    // `short 40, medium 50, long 65`
    let listed: Vec<_> = LISTED_NUMBER.captures_iter(text).filter_map(|found| found.get(1)).collect();
    if found.len() == 1 && are_listed_prices(text, &listed) {
        return listed.into_iter().map(|number| (number.range(), Some(Doubt::Listed))).collect();
    }
    if found.is_empty() {
        found.extend(last_words_of_price(text, usual).map(|start| (start..text.len(), Some(Doubt::Word))));
    }
    found
}

/// Whether bare numbers are a price each, as in `half 110 full 200`, and not as in `Massage 60 min 45`.
fn are_listed_prices(text: &str, numbers: &[Match]) -> bool {
    let is_punctuated = text.contains(':') && numbers.len() == text.split(", ").count();
    let are_alike = |pair: &[Match]| {
        let (label, lengths) =
            (text[pair[0].end()..pair[1].start()].trim_matches([' ', ',']), (pair[0].len(), pair[1].len()));
        lengths.0 > 1
            && lengths.0.abs_diff(lengths.1) <= 1
            && label.len() > 2
            && !label.contains(' ')
            && !unit::is_known(label)
            && !is_among(&key(label), "people guests persons adults photos items pack")
    };
    numbers.len() > 1 && (is_punctuated || numbers.windows(2).all(are_alike))
}

/// Where `on request` starts in `Bathroom refit on request`.
fn last_words_of_price(text: &str, usual: Currency) -> Option<usize> {
    let starts: Vec<usize> = text.rmatch_indices(' ').take(4).map(|(space, _)| space + 1).collect();
    starts.into_iter().rev().find(|start| {
        let (before, end) = (text[..*start].trim_end(), &text[*start..]);
        let is_set_off = before.ends_with([':', '-', '–', '=']);
        let last_word = key(before.rsplit(' ').next().unwrap_or_default());
        let is_adjective = is_among(
            &last_word,
            "gluten dairy sugar nut alcohol toll smoke feel for is are a your our available stress hassle",
        );
        (is_set_off
            || (before.split(' ').count() <= 5 && !is_adjective && !is_button(end) && !end.ends_with(['.', '!'])))
            && Kind::of(end, usual) == Kind::PriceWord
            && (is_set_off || !end.contains('%') || end.starts_with('+'))
    })
}

fn is_year(text: &str) -> bool {
    matches!(text.trim().parse(), Ok(1_990..=2_040)) && text.trim() != "2000"
}

fn is_opening_time(label: &str) -> bool {
    const DAYS: &str =
        "monday tuesday wednesday thursday friday saturday sunday mon tue wed thu fri sat sun monfri open";
    fold(label)
        .split(|c: char| !c.is_alphabetic())
        .filter(|word| !word.is_empty())
        .all(|word| is_among(word, DAYS) || word == "to")
        && label.contains(char::is_alphabetic)
}

/// Words that ask for a quotation in a price column, but are a link or a name anywhere else.
fn is_button(text: &str) -> bool {
    const LINKS: &str = "contactus call callus custom bespoke ask enquire inquire quote getaquote requestaquote requestquote \
        devis offerte anfrage presupuesto preventivo nouscontacter consultar variable por aa vb offert";
    is_among(&key(text), LINKS)
}

/// A bare number is a price among other prices, and an address or a page number by itself.
fn settle_doubts(cuts: &mut [Cut]) {
    let is_signed: Vec<bool> = cuts.iter().map(Cut::is_priced).collect();
    let may_be = |cut: &Cut, index: usize| {
        cut.parts[index].doubt.is_some_and(|doubt| doubt != Doubt::Word) && (index > 0 || cut.parts.len() == 1)
    };
    let is_bare: Vec<bool> =
        cuts.iter().map(|cut| !cut.is_priced() && (0..cut.parts.len()).any(|index| may_be(cut, index))).collect();
    let count = |flags: &[bool]| flags.iter().filter(|flag| **flag).count();
    let is_unsigned_list = count(&is_bare) > count(&is_signed);
    let is_short = cuts.len() <= 3;
    // Somebody who types a list forgets a sign here and there.
    let is_like_neighbour = |index: usize| {
        let is_typed = cuts[index].line.is_typed;
        let mark = |cut: &Cut| match &cut.parts[..] {
            [label, _, ..] if is_typed || label.text.trim_start().starts_with(|c: char| !c.is_lowercase()) => {
                Some((label.text.trim_end().chars().last().filter(|c| ":-–=".contains(*c)), cut.line.emphasis))
            }
            _ => None,
        };
        let is_alike = |other: usize| {
            is_signed.get(other) == Some(&true)
                && mark(&cuts[other])
                    .zip(mark(&cuts[index]))
                    .is_some_and(|(its, own)| its == own || ((own.0.is_some() || is_typed) && its.1 == own.1))
        };
        let label = &cuts[index].parts.first()?.text;
        let is_numbering =
            is_among(&key(label), "level package option stage year grade day week step room class menu set")
                || cuts[index].parts.last()?.text.len() < 2 && mark(&cuts[index])?.0.is_none();
        (label.split(' ').count() <= 5
            && !is_numbering
            && !cuts[index].line.is_positioned
            && (is_alike(index.wrapping_sub(1)) || is_alike(index + 1)))
        .then_some(())
    };
    let lacks_sign: Vec<bool> =
        (0..cuts.len()).map(|index| is_bare[index] && is_like_neighbour(index).is_some()).collect();
    for (index, cut) in cuts.iter_mut().enumerate() {
        let near = |flags: &[bool]| count(&flags[index.saturating_sub(4)..flags.len().min(index + 5)]);
        let in_unsigned_list = is_unsigned_list && (near(&is_bare) > 1 || is_short) || lacks_sign[index];
        let is_hours =
            cut.parts.len() == 2 && is_opening_time(&cut.parts[0].text) && cut.parts[1].text.contains(['-', '–']);
        let (is_alone, last) = (cut.parts.len() == 1, cut.parts.len().saturating_sub(1));
        for (at, part) in cut.parts.iter_mut().enumerate().filter(|_| cut.line.showing != Showing::Margin && !is_hours)
        {
            let has_cents = part.text.contains(['.', ',']);
            part.is_price |= match part.doubt {
                None => false,
                Some(_) if at == 0 && !is_alone => false,
                Some(Doubt::Word) => !is_signed[index] && near(&is_signed) + near(&is_bare) > 0,
                Some(_) if is_signed[index] => false,
                Some(Doubt::Likely) => {
                    in_unsigned_list
                        || (near(&is_signed) > 0
                            && (has_cents || (!is_alone && at == last && (part.follows_gap || cut.line.is_typed))))
                }
                Some(Doubt::Possible) => in_unsigned_list,
                Some(Doubt::Listed) => in_unsigned_list || (near(&is_signed) > 0 && cut.line.is_typed),
            };
        }
        let is_loose = |part: &Part| !part.is_price && part.doubt.is_some_and(|doubt| doubt != Doubt::Word);
        cut.has_loose_number = cut.line.is_typed
            && !is_hours
            && !cut.is_priced()
            && cut.parts.iter().any(is_loose)
            && near(&is_signed) + near(&is_bare) > 1;
        if cut.has_loose_number {
            continue;
        }
        // What is no price goes back to its label.
        cut.parts.dedup_by(|part, before| {
            let belongs = part.doubt.is_some()
                && !part.is_price
                && !before.is_price
                && before.text.ends_with([' ', ':', '='])
                && !part.follows_gap;
            if belongs {
                before.text.push_str(&part.text);
                before.x.end = part.x.end;
            }
            belongs
        });
    }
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
        self.is_price || self.doubt.is_some_and(|doubt| doubt != Doubt::Possible)
    }
}
