//! What the words of one header say about its column.

use std::sync::LazyLock;

use regex::Regex;

use super::vocabulary::*;
use crate::{
    Role,
    cell_text::{is_among, key},
};
use prices::{
    money::{Currency, Decimal, Number, is_quantity},
    price::{Tax, fold, tax, unit},
};

const MAX_HEADER: usize = 120;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Meaning {
    #[default]
    Unknown,
    Plain(Role),
    Price(PriceSort),
    /// Cost, margin and the like.
    Private,
    /// Stock, a pack size or a quantity break: only the cells can tell.
    Quantity,
    /// Such as colour or duration, which may tell variants apart.
    Attribute,
    /// A category, if there is no other.
    Type,
    /// `Small`, `Adult`: a variant with its prices below.
    Size,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PriceSort {
    Plain,
    Selling,
    /// `Trade price`, `Weekend rate`.
    Qualified,
    Sale,
    /// A maker's recommended price.
    Advisory,
    /// `Amount`, `From`.
    Weak,
    /// The top of a range.
    High,
    /// For this quantity and more.
    Break(Decimal),
}

#[derive(Clone, Debug, Default)]
pub struct Heading {
    pub meaning: Meaning,
    pub tax: Option<Tax>,
    /// A sign or code. What `$` means depends on the supplier.
    pub sign: Option<String>,
    pub unit: Option<String>,
    /// Whether amounts below it are the least that a buyer pays.
    pub is_from: bool,
    /// Whether amounts below it are in pence or cents.
    pub in_hundredths: bool,
    /// Whether it says that amounts are for one thing, whatever the pack holds.
    pub is_for_one: bool,
    /// Its words besides those for price, tax, currency and unit.
    pub qualifier: String,
}

static BREAK: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = concat!(
        r"(?:(?:^|[ (])(?:ab|from|vanaf|desde|da|des|a partir de) |≥ ?|>= ?)([0-9][0-9.,]*)",
        r"|([0-9][0-9.,]*) ?(?:\+|or more|(?:-|to|bis) ?[0-9][0-9.,]*)",
    );
    Regex::new(pattern).expect("the pattern is valid")
});

fn listed(text: &str) -> Option<Meaning> {
    let key = key(text);
    HEADERS.iter().find(|(_, keys)| is_among(&key, keys)).map(|(meaning, _)| *meaning)
}

/// `unit_price` and `UnitPrice` as `unit price`.
fn spaced(text: &str) -> String {
    let mut spaced = String::new();
    let mut run = 0;
    for letter in text.chars() {
        if letter.is_uppercase() && run > 2 {
            spaced.push(' ');
        }
        run = if letter.is_lowercase() { run + 1 } else { 0 };
        spaced.push(if letter == '_' || letter.is_whitespace() { ' ' } else { letter });
    }
    spaced
}

/// The currency signs and codes in a header or a sentence.
pub fn signs_in(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !(c.is_alphabetic() || c == '$')).filter(|word| !word.is_empty());
    let is_sign = |word: &&str| {
        let is_word_too = is_among(word, "ALL TOP CUP PEN TRY GEL MAD MOP BOB SOS RON");
        word.eq_ignore_ascii_case("kr") || (!is_word_too && Currency::from_sign(word, Currency::USD).is_some())
    };
    words.filter(is_sign).chain(text.matches(['£', '€', '¥', '₹']))
}

pub fn is_price_word(word: &str) -> bool {
    is_among(word, PRICE_WORDS) || PRICE_ENDINGS.iter().any(|ending| word.ends_with(ending))
}

impl Heading {
    pub fn read(header: &str) -> Self {
        let of = |meaning| Self { meaning, ..Self::default() };
        if header.len() > MAX_HEADER {
            return Self::default();
        }
        let is_rate_of_tax = header.contains('%');
        if let Some(meaning) = listed(header).filter(|_| !is_rate_of_tax && signs_in(header).next().is_none()) {
            return of(meaning);
        }
        // `500 g`, `30 min`
        let size = header.trim_start_matches(|c: char| c.is_ascii_digit() || matches!(c, '.' | ','));
        if size.len() < header.len() && unit::is_known(size) {
            return of(Meaning::Size);
        }
        let text = spaced(header);
        let folded = fold(&text);
        let is_private = |word| is_among(word, PRIVATE_WORDS) || PRIVATE_PARTS.iter().any(|part| word.contains(part));
        if folded.split(|c: char| !c.is_alphabetic()).any(is_private) {
            return of(Meaning::Private);
        }
        let priced = Self::read_price(&text);
        match listed(header.split(['(', '[']).next().unwrap_or(header)) {
            Some(Meaning::Size) => Self { meaning: Meaning::Size, ..priced },
            Some(meaning) if priced.meaning == Meaning::Unknown && !is_rate_of_tax => Self { meaning, ..priced },
            _ => priced,
        }
    }

    fn read_price(text: &str) -> Self {
        let (tax, mut rest) = tax::split_off(text);
        let sign = signs_in(&rest).last().map(String::from);
        for found in signs_in(&rest.clone()) {
            rest = rest.replacen(found, " ", 1);
        }
        let mut rest = fold(&rest);
        // `Price from 1.3.2026` is neither a quantity break nor a "from" price.
        let is_dated = rest.split(|c: char| !c.is_ascii_digit()).any(|number| matches!(number.parse(), Ok(2010..2100)));
        let span = BREAK.captures(&rest).filter(|_| !is_dated).and_then(|found| {
            let first = found.get(1).or(found.get(2))?.as_str();
            let quantity = match Number::read(first)? {
                Number::Clear(quantity, _) | Number::Ambiguous { grouped: quantity, .. } => quantity.max(Decimal::ONE),
            };
            is_quantity(quantity).then_some((quantity, found.get(0)?.range()))
        });
        if let Some((_, range)) = &span {
            rest.replace_range(range.clone(), " ");
        }
        let mut heading = Self { tax, sign, ..Self::default() };
        let rest = heading.take_unit(&rest.replace('/', " per "));
        let mut words = Vec::new();
        let mut has_price_word = false;
        for word in rest.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()) {
            has_price_word |= is_price_word(word);
            let stem =
                word.strip_suffix("satz").or_else(|| PRICE_ENDINGS.iter().find_map(|ending| word.strip_suffix(ending)));
            let word =
                if is_among(word, PRICE_WORDS) { "" } else { stem.filter(|_| is_price_word(word)).unwrap_or(word) };
            heading.is_for_one |= is_among(word, "unit each einzel unitaire unitario");
            match word {
                "p" | "pence" | "cent" | "cents" | "ct" => {
                    heading.in_hundredths = word != "p" || rest.contains("( p )") || rest.contains("(p)")
                }
                "netto" => heading.tax = Some(Tax::Excluded),
                "brutto" => heading.tax = Some(Tax::Included),
                _ if word.len() < 2 || word == "per" || is_among(word, NEUTRAL_WORDS) => {}
                _ => words.push(word),
            }
        }
        // `Day rate`, `Hourly`, `Kilopreis`
        let name = words.join(" ");
        let named_unit =
            unit::recognise(name.trim_start_matches("full ")).or_else(|| unit::recognise(name.strip_suffix("es")?));
        if let Some(named) = named_unit.filter(|_| heading.unit.is_none() && name != "min") {
            // `Weekly` heads prices, but `Hours` and `kg` head quantities.
            let is_priced = has_price_word || span.is_some() || heading.sign.is_some();
            if !is_priced && (name.ends_with(['s', 'n']) || !unit::is_period(&named)) {
                return Self { qualifier: name, ..heading };
            }
            (heading.unit, words) = (Some(named), Vec::new());
        }
        let any = |list| words.iter().any(|word| is_among(word, list));
        let all = |list| !words.is_empty() && words.iter().all(|word| is_among(word, list));
        let is_marked = heading.sign.is_some() || heading.tax.is_some() || heading.unit.is_some();
        heading.is_from = all(LOW_WORDS) && !is_dated;
        let sort = match span {
            _ if any(NOT_PRICE_WORDS) || (rest.contains("price list") || rest.contains('%')) => None,
            Some((quantity, _)) if words.is_empty() || all("qty quantity") => Some(PriceSort::Break(quantity)),
            _ if any(ADVISORY_WORDS) => Some(PriceSort::Advisory),
            _ if all(HIGH_WORDS) => Some(PriceSort::High),
            _ if all(SALE_WORDS) => Some(PriceSort::Sale),
            _ if all(WEAK_PRICE_WORDS) || (all(LOW_WORDS) && !has_price_word && !is_marked) => Some(PriceSort::Weak),
            _ if all("retail selling sell") => Some(PriceSort::Selling),
            _ if all("trade wholesale") => Some(PriceSort::Qualified),
            _ if !has_price_word && (!is_marked || (heading.sign.is_none() && !words.is_empty())) => None,
            _ if !has_price_word && heading.unit.is_none() && rest.contains(|c: char| c.is_ascii_digit()) => None,
            _ if words.is_empty() || all(LOW_WORDS) => Some(PriceSort::Plain),
            _ if all(SELLING_WORDS) => Some(PriceSort::Selling),
            _ => Some(PriceSort::Qualified),
        };
        Self { meaning: sort.map_or(Meaning::Unknown, Meaning::Price), qualifier: words.join(" "), ..heading }
    }

    /// Takes the unit of `price per kg` and leaves `price`.
    fn take_unit(&mut self, text: &str) -> String {
        let spaced = format!(" {} ", text.replace(['(', '['], " ( ").replace([')', ']', ','], " ) "));
        let found = [" per ", " pro ", " je ", " par ", " por ", " al ", " au ", " a l'", " a la ", " all'"]
            .iter()
            .filter_map(|word| {
                let (before, after) = spaced.split_once(word)?;
                let (name, rest) = after.split_at(after.find(['(', ')']).unwrap_or(after.len()));
                let name = name.trim().trim_end_matches(" in").trim_end_matches(" en");
                // `Price / Rate` names one thing twice.
                let is_loose = (word.starts_with(" a") && !unit::is_known(name)) || name.split(' ').any(is_price_word);
                (!is_loose).then(|| (unit::read(name), format!("{before} {rest}")))
            });
        let Some((unit, rest)) = found.min_by_key(|(_, rest)| rest.len()) else { return text.into() };
        self.is_for_one = matches!(unit.as_deref(), Some("unit" | "each"));
        self.unit = unit.filter(|_| !self.is_for_one);
        rest
    }

    pub fn is_price(&self) -> bool {
        matches!(self.meaning, Meaning::Price(_))
    }
}

/// Whether a row with this name adds up the rows above it.
pub fn is_total(name: &str) -> bool {
    let letters = |text: &str| key(text).replace(|c: char| c.is_ascii_digit(), "");
    let start: String = letters(name).chars().take(3).collect();
    let may_be =
        name.len() < 40 && is_among(&start, "tot sub gra ord sum ges zwi end sou vat tax mws ust tva iva btw net");
    may_be && (is_among(&letters(name), TOTALS) || is_among(&letters(&tax::split_off(name).1), TOTALS))
}
