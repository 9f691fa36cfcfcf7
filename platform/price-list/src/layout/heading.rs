//! What the words of one header say about its column.

use std::{
    collections::{HashMap, HashSet},
    sync::LazyLock,
};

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

/// In bytes, of which other scripts take several for a letter.
const MAX_HEADER: usize = 240;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Meaning {
    #[default]
    Unknown,
    Plain(Role),
    Price(PriceSort),
    /// Cost, margin and the like.
    Private,
    /// What the supplier notes for itself, as likely as not.
    Notes,
    /// Numbers of another kind: stock, minutes, a total, last year's price.
    Other,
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
    /// A bare `Cost`, which in a list with no other price is what buyers pay.
    pub may_be_price: bool,
    /// `Trade`, `Wholesale`, `Staff`: a price that may be confidential.
    pub is_for_trade: bool,
    /// `Delivery`, `Booking fee`: a charge that comes on top of a price.
    pub is_extra_charge: bool,
    pub is_tax: bool,
    pub is_profit: bool,
    pub is_total: bool,
    /// `Guests`, `Age`: a count, unless its cells are money.
    pub is_count: bool,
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

static MEANINGS: LazyLock<HashMap<&str, Meaning>> = LazyLock::new(|| {
    HEADERS.iter().rev().flat_map(|(meaning, keys)| keys.split(' ').map(|key| (key, *meaning))).collect()
});

static TOTAL_STARTS: LazyLock<HashSet<String>> =
    LazyLock::new(|| TOTALS.split(' ').map(|word| word.chars().take(3).collect()).collect());

static VARIANT_WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| SIZES.split(' ').chain(LEVELS.split(' ')).collect());

fn listed(text: &str) -> Option<Meaning> {
    let key = key(text);
    MEANINGS.get(key.as_str()).copied()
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
        let is_word_too = is_among(&word.to_uppercase(), "ALL TOP CUP PEN TRY GEL MAD MOP BOB SOS RON AMD BAM POUND");
        word.eq_ignore_ascii_case("kr") || (!is_word_too && Currency::from_sign(word, Currency::USD).is_some())
    };
    words.filter(is_sign).chain(text.matches(['£', '€', '¥', '₹', '₽', '₱', '₪', '₺', '₴', '₦', '₩', '฿']))
}

pub fn is_price_word(word: &str) -> bool {
    is_among(word, PRICE_WORDS) || PRICE_ENDINGS.iter().any(|ending| word.ends_with(ending))
}

impl Heading {
    pub fn read(header: &str) -> Self {
        if header.len() > MAX_HEADER {
            return Self::default();
        }
        let folded = fold(&spaced(header));
        let words: Vec<&str> = folded.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
        let any = |list| words.iter().any(|word| is_among(word, list));
        let mut heading = Self::by_meaning(header, &words);
        heading.is_for_trade = any(TRADE_WORDS);
        heading.is_extra_charge = any(EXTRA_CHARGE_WORDS);
        heading.is_profit = any(PROFIT_WORDS);
        heading.is_tax = any(TAX_WORDS) && heading.tax.is_none();
        heading.is_count = any(COUNT_WORDS) && !any(NOT_PRICE_WORDS);
        heading.is_total = any(TOTALS) && !heading.is_tax;
        heading
    }

    fn by_meaning(header: &str, words: &[&str]) -> Self {
        let of = |meaning| Self { meaning, ..Self::default() };
        let is_rate_of_tax = header.contains('%');
        if let Some(meaning) = listed(header).filter(|_| !is_rate_of_tax && signs_in(header).next().is_none()) {
            return of(meaning);
        }
        // `500 g`, `30 min`
        if unit::is_size(header) && !BREAK.is_match(header) {
            return of(Meaning::Size);
        }
        let priced = Self::read_price(&spaced(header));
        let is_private =
            |word: &&&str| is_among(word, PRIVATE_WORDS) || PRIVATE_PARTS.iter().any(|part| word.contains(part));
        if words.iter().any(|word| is_private(&word))
            || is_among(&key(header), "markup boughtfor paid wepay pa paht coef")
        {
            let only_says_cost = words.iter().filter(is_private).all(|word| is_among(word, COST_WORDS));
            let may_be_price = only_says_cost
                && words.iter().any(|word| is_private(&word))
                && !words.iter().any(|word| is_price_word(word) || is_among(word, "our my unit"));
            return Self { meaning: Meaning::Private, may_be_price, ..priced };
        }
        let any = |list| words.iter().any(|word| is_among(word, list));
        let is_marked = priced.sign.is_some() || words.iter().any(|word| is_price_word(word));
        // `Time (min)`, `Hours afloat`, but not `Hours 1-4`
        let counts_time = any(TIME_WORDS) && !header.contains(char::is_numeric) && priced.meaning == Meaning::Unknown;
        match listed(header.split(['(', '[']).next().unwrap_or(header)) {
            Some(Meaning::Size) => Self { meaning: Meaning::Size, ..priced },
            Some(meaning) if priced.meaning == Meaning::Unknown && !is_rate_of_tax => Self { meaning, ..priced },
            _ if priced.meaning != Meaning::Unknown && (is_marked || !any(COUNT_WORDS)) => priced,
            _ if words.iter().all(|word| !is_among(word, COUNT_WORDS)) && any(NOTE_WORDS) => of(Meaning::Notes),
            _ if counts_time => of(Meaning::Attribute),
            _ if is_rate_of_tax && words.len() < 3 && !header.contains(char::is_numeric) => of(Meaning::Other),
            _ if any(NOT_PRICE_WORDS)
                || (any(COUNT_WORDS)
                    && (!is_marked || any("date code id valid"))
                    && !header.contains(char::is_numeric)) =>
            {
                of(Meaning::Other)
            }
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
            _ if any(NOT_PRICE_WORDS)
                || any("date code id valid")
                || (rest.contains("price list") || rest.contains('%')) =>
            {
                None
            }
            _ if all("list") && has_price_word => Some(PriceSort::Plain),
            Some((quantity, _)) if words.is_empty() || all("qty quantity") => Some(PriceSort::Break(quantity)),
            _ if any("rrp msrp srp uvp") || (any(ADVISORY_WORDS) && has_price_word) => Some(PriceSort::Advisory),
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
                let is_priced = self.sign.is_some()
                    || before.trim().is_empty()
                    || before.split(' ').any(|word| is_price_word(word) || is_among(word, COST_WORDS));
                let is_loose = ((word.starts_with(" a") || !is_priced) && !unit::is_known(name))
                    || name.split(' ').any(is_price_word);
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
    let start: String = name.chars().filter(|c| c.is_alphabetic()).take(3).flat_map(char::to_lowercase).collect();
    let may_be = name.len() < 40 && TOTAL_STARTS.contains(start.as_str());
    may_be && (is_among(&letters(name), TOTALS) || is_among(&letters(&tax::split_off(name).1), TOTALS))
}

/// Whether a label names a size, a level or a length of time, and so is no service by itself: `Large`, `60 min`.
pub fn is_variant_label(text: &str) -> bool {
    if text.is_empty() || text.len() > 40 {
        return false;
    }
    let folded = fold(text);
    let mut words = folded.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let is_variant_word = |word: &str| VARIANT_WORDS.contains(word);
    let has_number = text.contains(|c: char| c.is_ascii_digit());
    let is_counted = |word: &str| has_number && (unit::is_known(word) || is_among(word, COUNTED_WORDS));
    let is_per_unit = ["per ", "pro ", "par "].iter().any(|per| folded.strip_prefix(per).is_some_and(unit::is_known));
    let is_inches = text.strip_suffix(['"', '″', '”']).is_some_and(|number| number.parse::<u8>().is_ok());
    is_per_unit
        || is_inches
        || words.clone().any(|word| is_variant_word(word) || is_counted(word))
            && words.all(|word| is_variant_word(word) || is_counted(word) || is_among(word, VARIANT_FILLERS))
}

/// `Price`, `Cost:`, `Prices start at`.
pub fn says_only_price(name: &str) -> bool {
    let folded = fold(&name[..name.floor_char_boundary(40)]);
    let mut words = folded.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let is_filler = |word: &str| {
        is_price_word(word) && word.len() < 10
            || is_among(word, "cost costs only now just our the start starts at from ab fran vanaf desde")
    };
    name.len() < 30 && words.all(is_filler)
}
