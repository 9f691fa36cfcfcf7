//! Finds money in running text: `Cut and finish from £32 (45 min)`.

use std::{collections::HashSet, ops::Range, sync::LazyLock};

use super::{
    MAX_TERMS,
    amount::{Amount, Multiple},
    clauses::Clauses,
    tokens::{Cursor, Lexeme, fold},
    unit,
    vocabulary::{ADDED, APPROXIMATE, BETWEEN, CEILING, FREE, FROM, PREAMBLE, QUOTE, SALE, TO, WAS},
};
use crate::money::Currency;

/// A line of a price list is far shorter, and a page of prose has its first amounts within it.
const MAX_TEXT: usize = 4_000;

/// A quick test that spares most names the grammar: false only if no price starts as `text` does.
pub fn may_open_a_price(text: &str, usual: Currency) -> bool {
    static FIRST_WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
        let phrases = [ADDED, APPROXIMATE, BETWEEN, CEILING, FREE, FROM, PREAMBLE, QUOTE, SALE, WAS]
            .into_iter()
            .flat_map(|all| all.split('|'));
        // The `a` of `a partir de` also starts article numbers and descriptions, so it counts with its next word.
        let opening = |phrase: &'static str| {
            phrase.match_indices(' ').find(|(at, _)| *at > 1).map_or(phrase, |(at, _)| &phrase[..at])
        };
        phrases.map(opening).collect()
    });
    let word = &text[..text.find(|c: char| !c.is_alphabetic()).unwrap_or(text.len())];
    // `US$`, `P.O.A.`, `P/O/A`
    let is_short = word.len() <= 3 && text[word.len()..].starts_with(['$', '.', '/']);
    let is_letter = word.chars().count() == 1 && text[word.len()..].starts_with(' ');
    let second = text
        .get(word.len() + 1..)
        .filter(|_| is_letter)
        .map(|rest| rest.find(|c: char| !c.is_alphabetic()).unwrap_or(rest.len()));
    let opening = &text[..word.len() + second.map_or(0, |length| length + 1)];
    word.is_empty()
        || is_short
        || FIRST_WORDS.contains(fold(opening).as_str())
        || Currency::from_sign(word, usual).is_some()
}

/// A name that ends with the `from` of its price, without that word: `Highlights` for `Highlights (from)`.
pub fn without_from(name: &str) -> Option<&str> {
    const ENDINGS: [&str; 17] = [
        "prices start from",
        "prices from",
        "starting from",
        "starting at",
        "starts from",
        "starts at",
        "from",
        "ab",
        "a partir de",
        "à partir de",
        "desde",
        "vanaf",
        "a partire da",
        "от",
        "från",
        "fr",
        "od",
    ];
    let name = name.trim_end_matches([' ', ':', ')', '.', '…', '*']);
    ENDINGS.iter().find_map(|ending| {
        let (rest, end) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
        // `Volvo AB` is a name.
        let is_it = end == *ending || (ending.len() > 2 && end.eq_ignore_ascii_case(ending));
        let is_apart = !rest.ends_with(char::is_alphanumeric);
        (is_it && is_apart).then(|| rest.trim_end_matches([' ', '(', ',', '-', '–', ':']))
    })
}

/// Where `text` has amounts that are marked as money: by a sign, a code, or a dash for the cents.
pub fn amounts_in(text: &str, usual: Currency) -> Vec<Range<usize>> {
    let text = &text[..text.floor_char_boundary(MAX_TEXT)];
    let mut found = Vec::new();
    if !text.contains(|c: char| c.is_ascii_digit()) {
        return found;
    }
    let mut cursor = Cursor::new(text);
    while let Some(start) = cursor.peek().map(|token| token.start) {
        let first = cursor.position;
        let is_inside_a_word = text[..start].ends_with(|c: char| c.is_ascii_alphanumeric())
            && text[start..].starts_with(|c: char| c.is_ascii_alphanumeric());
        let marked = cursor.attempt(|cursor| {
            (!is_inside_a_word && !leaves_sign_to_next(cursor, usual)).then_some(())?;
            let amount = Amount::take(cursor, usual)?;
            is_marked(&amount, cursor.text_since(first), usual).then_some(amount)
        });
        match marked {
            Some(amount) => {
                let written = cursor.text_since(first);
                // The `120` of `£45 120 min` is no part of the amount.
                let is_run_on = written.ends_with(amount.digits) && unit::take_known(&mut cursor.clone()).is_some();
                let cut = amount.digits.rfind(' ').filter(|_| is_run_on).map_or(0, |at| amount.digits.len() - at);
                found.push(start..start + written.trim_end_matches('.').len() - cut);
            }
            None => cursor.position += 1,
        }
    }
    found
}

/// Letters count as a sign only where they cannot be a word, as in `TOP 10` or `2 pounds of mince`.
fn is_marked(amount: &Amount, written: &str, usual: Currency) -> bool {
    match (amount.currency, amount.multiple) {
        (Some(_), Multiple::Hundredths) => written.contains('¢') || (usual == Currency::GBP && amount.digits.len() < 4),
        (Some(currency), _) => {
            let has_symbol = written.contains(|c: char| !c.is_ascii() || c == '$');
            currency == usual || has_symbol || (currency.is_widely_known() && !written.to_lowercase().contains("pound"))
        }
        (None, _) => amount.has_dash_for_cents(),
    }
}

/// In `Room 2 £30`, the sign belongs to the 30. In `30 € 45 €` and `30 € 45 min` it does not.
fn leaves_sign_to_next(cursor: &Cursor, usual: Currency) -> bool {
    let mut ahead = cursor.clone();
    if ahead.take_lexeme(&Lexeme::Number).is_none() || !ahead.peek().is_some_and(|sign| sign.after_space) {
        return false;
    }
    let is_sign = |cursor: &Cursor| {
        cursor.peek().is_some_and(|token| Currency::from_sign(token.text.trim_end_matches('.'), usual).is_some())
    };
    if !is_sign(&ahead) {
        return false;
    }
    ahead.position += 1;
    let is_joined = ahead.peek().is_some_and(|token| !token.after_space);
    if ahead.take_lexeme(&Lexeme::Number).is_none() {
        return false;
    }
    is_joined || !(ends_with_own_sign(ahead.clone(), is_sign) || unit::take_known(&mut ahead).is_some())
}

/// Whether a run of signs and numbers ends with a sign, as `€ 45 €` does and `€ 45 € 60` does not.
fn ends_with_own_sign(mut cursor: Cursor, is_sign: impl Fn(&Cursor) -> bool) -> bool {
    while is_sign(&cursor) {
        cursor.position += 1;
        if cursor.take_lexeme(&Lexeme::Number).is_none() {
            return true;
        }
    }
    false
}

/// Where `text` has whole prices: each amount with the `from`, range, unit and conditions that belong to it.
pub fn prices_in(text: &str, usual: Currency) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    for amount in amounts_in(text, usual) {
        let taken = found.last().map_or(0, |last| last.end);
        if amount.start >= taken {
            let start = taken + opening(&text[taken..amount.start], &text[amount.clone()]);
            let end = start + readable_length(&text[start..], usual);
            let is_whole = end >= amount.end && !belongs_to_next(&text[amount.end..end], &text[end..]);
            found.push(if is_whole {
                start..end
            } else if end >= amount.end || text[start..amount.start].trim_end().ends_with('/') {
                start..amount.end
            } else {
                amount
            });
        }
    }
    found
}

/// Whether the words that the grammar took for a unit start what comes next: `£5 / Large £7`, `£10 Bottle of wine`.
fn belongs_to_next(unit: &str, rest: &str) -> bool {
    let goes_on =
        rest.trim_start_matches([' ', ':', '-', '–']).starts_with(|c: char| c.is_alphanumeric() || "£€$".contains(c));
    let is_introduced = Cursor::new(unit).sees("per|pro|par|por|a|an|each|ea|pp|ph|+|-|to|(|,|inc|incl|ex|excl")
        || unit.trim_start().strip_prefix('/').is_some_and(|name| {
            !name.starts_with(' ') || unit::is_known(name.trim()) && !rest.contains(char::is_numeric)
        });
    goes_on && !is_introduced && !unit.contains(['£', '€', '$'])
}

/// Where the words that open a price begin: `from`, `was`, the `80 -` of a range, or the `3 for` of a pack.
fn opening(before: &str, amount: &str) -> usize {
    let skipped = before.floor_char_boundary(before.len().saturating_sub(40));
    let leading =
        |text: &str| text.split(|c: char| !c.is_ascii_digit()).next().and_then(|digits| digits.parse::<u32>().ok());
    let mut cursor = Cursor::new(&before[skipped..]);
    while let Some(token) = cursor.peek().cloned() {
        let opens = |cursor: &mut Cursor| {
            let is_worded = cursor.take(FROM) || cursor.take("was|statt|between|von|entre|tussen");
            let is_counted = cursor.attempt(|cursor| {
                let low = leading(cursor.take_lexeme(&Lexeme::Number)?)?;
                let is_pack = cursor.take("for");
                (is_pack || cursor.take(TO) || cursor.take("/")).then_some(())?;
                // `Level 2 - 30 €` and `Route 66 - £90` are a name and a price.
                let is_range = leading(amount).is_some_and(|high| low < high && high / 4 <= low);
                (is_pack || is_worded || is_range).then_some(())
            });
            cursor.take(":");
            (is_worded || is_counted.is_some()) && cursor.peek().is_none()
        };
        if token.after_space && opens(&mut cursor.clone()) {
            return skipped + token.start;
        }
        cursor.position += 1;
    }
    before.len()
}

/// How much of the start of `text` the grammar reads as one price.
pub(super) fn readable_length(text: &str, usual: Currency) -> usize {
    let text = &text[..text.floor_char_boundary(MAX_TERMS)];
    let mut read = &text[..text.len() - Clauses::read(text, usual).err().map_or(0, str::len)];
    // In `£90 - 5 day hire` and `£85 for 1 hour of tuition`, the grammar stops in the middle of other words.
    if text[read.len()..].starts_with(char::is_alphabetic) && read.ends_with(' ') {
        let number = read.rfind(" - ").filter(|dash| read[dash + 3..].starts_with(|c: char| c.is_ascii_digit()));
        let is_range = |dash: &usize| {
            !read[..*dash].contains(char::is_alphabetic)
                && !read[*dash..].contains(char::is_alphabetic)
                && unit::take_known(&mut Cursor::new(&text[read.len()..])).is_none()
        };
        let cut = number
            .filter(|dash| !is_range(dash))
            .or(read.find(" for ").filter(|at| read[..*at].contains(['£', '€', '$'])));
        read = &read[..cut.unwrap_or(read.len())];
    }
    read = read.trim_end_matches([' ', '(', ',', ';', ':', '.', '\n']);
    for joiner in [" and", " und", " et", " only", " price", " Price"] {
        read = read.strip_suffix(joiner).unwrap_or(read).trim_end_matches([' ', ',']);
    }
    // Half of a bracket belongs to the words around it.
    let open = read.rfind('(').filter(|open| !read[*open..].contains(')'));
    open.map_or(read, |open| read[..open].trim_end()).trim_end_matches(|c| c == ')' && !read.contains('(')).len()
}
