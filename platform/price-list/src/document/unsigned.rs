//! Prices without a currency sign, which only the lines around them can tell from other numbers.

use std::{ops::Range, sync::LazyLock};

use prices::{
    money::Currency,
    price::{fold, unit},
};
use regex::{Match, Regex};

use super::{
    Showing,
    parts::{Cut, Part},
};
use crate::{
    cell_kind::Kind,
    cell_text::{is_among, key},
    layout::outline::has_phone_number,
};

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

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Doubt {
    /// A bare number that stands apart, or has cents.
    Likely,
    /// A bare number that only ends a line.
    Possible,
    /// One of several bare numbers that each have a label.
    Listed,
    /// A bare number among words, which is never taken for a price but may be one.
    Stray,
    /// `free`, `on request`.
    Word,
}

/// What may be a price in a text that has no currency sign.
pub fn unsigned_prices(text: &str, usual: Currency) -> Vec<(Range<usize>, Option<Doubt>)> {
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
        let is_other = announces_a_count(before)
            || (before.ends_with(|c: char| c.is_ascii_digit()) && !has_cents)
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

fn announces_a_count(before: &str) -> bool {
    const WORDS: &str =
        "tel phone fax call page of no nr suite unit serves min minimum max age under over to and for from";
    is_among(&key(before.trim_end().rsplit(' ').next().unwrap_or_default()), WORDS)
}

/// The first number in a short line that nothing shows to be a count, a size, a time or a phone number.
pub fn stray_number(text: &str) -> Option<Range<usize>> {
    let number = LISTED_NUMBER.captures(text)?.get(1)?;
    let (before, next) = (&text[..number.start()], text[number.end()..].split_whitespace().next().unwrap_or_default());
    let is_other = announces_a_count(before)
        || is_opening_time(before)
        || is_year(number.as_str())
        || unit::is_known(next)
        || has_phone_number(text);
    (number.len() > 1 && text.split(' ').count() <= 9 && !is_other).then(|| number.range())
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
pub fn settle_doubts(cuts: &mut [Cut]) {
    let is_signed: Vec<bool> = cuts.iter().map(Cut::is_priced).collect();
    let may_be = |cut: &Cut, index: usize| {
        cut.parts[index].doubt.is_some_and(|doubt| !matches!(doubt, Doubt::Word | Doubt::Stray))
            && (index > 0 || cut.parts.len() == 1)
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
                None | Some(Doubt::Stray) => false,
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
