//! What a cell looks like, whatever its language. Layouts are judged by the pattern that these kinds make.

use prices::{
    money::{Currency, Decimal},
    price::{Charge, Misread, Notation, Price, amounts_in, may_open_a_price, unit},
};

use crate::{
    cell_text::{is_among, key},
    layout::is_price_word,
};

/// A longer cell is a text, whatever it starts with.
const MAX_PRICE_BYTES: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// `£25`, `from 30 € + parts`.
    Money,
    /// `25`, `10-15`, `60/pc`: a price only if its column says so.
    Number,
    /// `2.50 for both`, `ab 4 Nächte`: a number with words, which may as well be a label.
    NumberWithWords,
    /// `POA`, `free`, `12.5%`.
    PriceWord,
    /// `n/a`, `-`.
    NotOffered,
    /// `30 min`, `500 g`.
    Size,
    /// `Call-out £60`: words with money among them.
    Phrase,
    Text,
}

impl Kind {
    pub fn of(text: &str, usual: Currency) -> Self {
        if text.len() < 10 && text.bytes().all(|byte| byte.is_ascii_digit()) && !text.starts_with('0') {
            return Self::Number;
        }
        if text.len() < 12 && is_not_offered(text) {
            return Self::NotOffered;
        }
        let has_digit = text.contains(char::is_numeric);
        let has_money = || has_digit && !amounts_in(text, usual).is_empty();
        let worded = || if has_money() { Self::Phrase } else { Self::Text };
        if text.len() > MAX_PRICE_BYTES || !may_open_a_price(text, usual) {
            return worded();
        }
        if unit::is_size(text) {
            return Self::Size;
        }
        if is_identifier(text) || heads_a_year(text) {
            return Self::Text;
        }
        let notation = Notation::in_a_file(usual);
        let (read, is_strict) = match Price::read_strictly(text, &notation) {
            Err(Misread::Invalid(_)) if has_digit => (Price::read(text, &notation), false),
            read => (read, true),
        };
        match read {
            Err(Misread::Invalid(_)) => worded(),
            Ok(price) if !has_digit => {
                // `Price` and `per hour` read as prices without an amount, but are headers.
                let says_so = price.charge == Charge::Free || Price::names_a_quotation(text, usual);
                if says_so { Self::PriceWord } else { Self::Text }
            }
            _ if has_money() => {
                let start = amounts_in(text, usual)[0].start;
                let opens_with_it =
                    is_strict || !text[..start].contains(char::is_alphabetic) || opens_price(text, start, usual);
                if opens_with_it { Self::Money } else { Self::Phrase }
            }
            Ok(price) if price.charge == Charge::Quote => {
                if text.contains('%') {
                    Self::PriceWord
                } else {
                    Self::Text
                }
            }
            // `Price 2026` is a header, and `TOP 10` is no sum of Tongan money.
            Ok(price) if price.currency != usual || text.split(' ').next().is_some_and(|w| is_price_word(&key(w))) => {
                Self::Text
            }
            _ if is_strict => Self::Number,
            _ => Self::NumberWithWords,
        }
    }

    pub fn is_amount(self) -> bool {
        matches!(self, Self::Money | Self::Number)
    }

    /// Whether it is something that stands where a price does.
    pub fn is_price(self) -> bool {
        self.is_amount() || self == Self::PriceWord
    }

    pub fn has_money(self) -> bool {
        matches!(self, Self::Money | Self::Phrase)
    }

    pub fn is_label(self) -> bool {
        matches!(self, Self::Text | Self::Size | Self::Phrase | Self::NumberWithWords)
    }
}

/// Whether the words before the amount at `start` are only a `from` or the like.
fn opens_price(text: &str, start: usize, usual: Currency) -> bool {
    is_among(&key(&text[..start]), "upto max approx about around ca circa add plus biszu")
        || Price::read_strictly(&format!("{}1", &text[..start]), &Notation::in_a_file(usual)).is_ok()
}

/// `2026 price`
fn heads_a_year(text: &str) -> bool {
    text.split_once(' ').is_some_and(|(year, word)| matches!(year.parse(), Ok(2010..2100)) && is_price_word(&key(word)))
}

fn is_not_offered(text: &str) -> bool {
    let is_mark =
        text.chars().all(|c| matches!(c, '-' | '–' | '—' | '/' | '×' | '✗' | '✘' | '.' | ' ' | '£' | '$' | '€'));
    is_mark || (text.len() < 6 && is_among(&key(text), "na x nvt nd null none"))
}

/// Phone numbers, bar codes and padded article numbers.
fn is_identifier(text: &str) -> bool {
    let is_plain = text.bytes().all(|byte| byte.is_ascii_digit() || b" -/()+".contains(&byte));
    let is_padded = text.starts_with('0') && text.as_bytes().get(1).is_some_and(u8::is_ascii_digit);
    let is_long = text.bytes().filter(u8::is_ascii_digit).count() >= 10 && text.matches('-').count() != 1;
    is_plain && (is_padded || is_long || (text.starts_with('+') && text.len() > 8))
}

/// A cell's amount, roughly: for comparing columns, never for publishing.
pub fn magnitude(text: &str, usual: Currency) -> Option<Decimal> {
    match Price::read(text, &Notation::in_a_file(usual)) {
        Ok(price) => match price.charge {
            Charge::Exact(amount) | Charge::From(amount) | Charge::Range(amount, _) => Some(amount),
            Charge::Free => Some(Decimal::ZERO),
            Charge::Quote => None,
        },
        Err(Misread::AmbiguousNumber { grouped, .. }) => Some(grouped),
        Err(_) => None,
    }
}
