//! The one parser of prices, for forms and files alike.

use std::{borrow::Cow, fmt};

use super::{
    Charge, DateOrder, MAX_BREAKS, MAX_TERMS, Price, QuantityBreak, Sale,
    amount::{Amount, Context},
    clauses::{Clauses, WrittenCharge},
    date::{self, Edge},
    terms,
    tokens::{Cursor, Lexeme},
    unit,
    vocabulary::CONTINENTAL,
};
use crate::money::{Currency, Decimal, DecimalMark, Number, is_quantity};

/// Room for every condition and the most breaks.
const MAX_TEXT: usize = 4_000;
const NEGATIVE: [char; 3] = ['-', '−', '('];

/// What is known about a price's writer before reading it.
#[derive(Clone, Debug)]
pub struct Notation {
    pub currency: Currency,
    pub decimal_mark: Option<DecimalMark>,
    pub date_order: Option<DateOrder>,
    /// Whether a number without a sign is written in the way that is customary for its currency.
    pub trust_custom: bool,
    /// Whether the text is all that says what is priced. A file may say "per litre" in any other cell.
    pub stands_alone: bool,
    /// Whether the amounts around it are so large that three digits after any mark are thousands.
    pub groups_thousands: bool,
    /// The unit of a price that names none.
    pub unit: Option<String>,
}

impl Notation {
    pub fn typed(currency: Currency) -> Self {
        Self {
            currency,
            decimal_mark: None,
            date_order: None,
            trust_custom: true,
            stands_alone: true,
            unit: None,
            groups_thousands: false,
        }
    }

    pub fn in_a_file(currency: Currency) -> Self {
        Self { stands_alone: false, ..Self::typed(currency) }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Misread {
    AmbiguousNumber { written: String, grouped: Decimal, fractional: Decimal },
    AmbiguousDate(String),
    Invalid(String),
}

impl fmt::Display for Misread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AmbiguousNumber { written, grouped, fractional } => {
                let small = Number::unmistakable(*fractional);
                write!(f, "\"{written}\" could mean {grouped} or {fractional}. Write {grouped} or {small}.")
            }
            Self::AmbiguousDate(date) => write!(f, "\"{date}\" could be either of two days. Write it like 2026-03-31."),
            Self::Invalid(message) => f.write_str(message),
        }
    }
}

impl Price {
    /// Reads a price as people type it. Empty text asks for a quotation. The price is in `currency` unless the text
    /// names another.
    pub fn parse(text: &str, currency: Currency) -> Result<Self, String> {
        Self::read(text, &Notation::typed(currency)).map_err(|misread| misread.to_string())
    }

    /// Whether `text` asks for a quotation in so many words, as `POA` does and an empty text does not.
    pub fn names_a_quotation(text: &str, usual: Currency) -> bool {
        Clauses::read(text, usual).is_ok_and(|clauses| matches!(clauses.charge, Some(WrittenCharge::Quote)))
    }

    /// Reads a price, with its terms if it says more than the grammar can hold.
    pub fn read(text: &str, notation: &Notation) -> Result<Self, Misread> {
        let text = &*in_ordinary_characters(text.trim());
        match Self::read_strictly(text, notation) {
            Err(refusal) if !text.starts_with(NEGATIVE) && text.len() <= MAX_TEXT => {
                let is_ungrammatical = Clauses::read(text, notation.currency).is_err();
                is_ungrammatical.then(|| terms::read(text, notation)).flatten().unwrap_or(Err(refusal))
            }
            read => read,
        }
    }

    /// Reads a price only if the grammar accounts for every word of it.
    pub fn read_strictly(text: &str, notation: &Notation) -> Result<Self, Misread> {
        if let Some((amount, currency)) = plain_amount(text, notation.currency) {
            return Ok(Self { unit: notation.unit.clone(), ..Self::new(Charge::Exact(amount), currency) });
        }
        let text = &*in_ordinary_characters(text.trim());
        let refuse = |advice: &str| Misread::Invalid(format!("Cannot read \"{}\" as a price. {advice}", excerpt(text)));
        if text.len() > MAX_TEXT {
            return Err(refuse("It is too long."));
        }
        if text.starts_with(NEGATIVE) && text.contains(|c: char| c.is_ascii_digit()) {
            return Err(refuse("A price cannot be negative."));
        }
        let is_blank = text.chars().all(|c| matches!(c, '-' | '–' | '—' | '?' | '£' | '€' | '$' | ' '));
        let clauses = Clauses::read(if is_blank { "" } else { text }, notation.currency).map_err(|rest| {
            let unknown =
                if rest == text { String::new() } else { format!("\"{}\" is not understood. ", excerpt(rest)) };
            refuse(&format!(
                "{unknown}Write it like 45, 45 per hour, from 120, 80 - 120, £95 + parts, free or on request."
            ))
        })?;

        // `A4` is no price per 4.
        if clauses.charge.is_none()
            && clauses.amounts().next().is_none()
            && clauses.min_quantity.is_none()
            && clauses.unit.as_deref().is_some_and(|unit| unit.contains(char::is_numeric))
        {
            return Err(refuse("It has no amount."));
        }

        let mut named = clauses.amounts().filter_map(|amount| amount.currency);
        let currency = named.next().unwrap_or(notation.currency);
        if named.any(|other| other != currency) {
            return Err(refuse("Use one currency in a price."));
        }
        let unit = clauses.unit.clone().or_else(|| notation.unit.clone());
        let by_time = unit.as_deref().is_some_and(|unit| unit::is_period(unit) || unit == "person");
        let context = Context {
            notation,
            language_mark: language_mark(text),
            metered: !by_time && (unit.is_some() || !notation.stands_alone),
        };
        let reader = Values { currency, context, refuse: &refuse };
        let mut price = Self { unit, tax: clauses.tax, ..Self::new(reader.charge(clauses.charge)?, currency) };
        price.min_charge = clauses.min_charge.map(|amount| reader.amount(amount)).transpose()?;
        price.min_quantity = clauses.min_quantity.map(|digits| reader.quantity(digits)).transpose()?;
        reader.add_tiers(&mut price, &clauses)?;
        reader.add_sale(&mut price, &clauses)?;
        price.terms = clauses.terms.as_deref().map(Box::from);
        if let Some(pieces) = clauses.pack {
            if clauses.unit.is_some() {
                return Err(refuse("Give either the size of a pack or a unit."));
            }
            price.set_pack(pieces);
        }
        if let Some(stray) = clauses.counted_in.iter().find(|counted| !is_same_unit(counted, price.unit.as_deref())) {
            if !price.breaks.is_empty() || text.chars().count() > MAX_TERMS {
                return Err(refuse(&format!("Its quantity is in \"{stray}\", so give the price per {stray}.")));
            }
            // `£40/hr, minimum 30 minutes`
            (price.min_quantity, price.terms) = (None, Some(text.into()));
        }
        if price.charge == Charge::Exact(Decimal::ZERO) && price.breaks.is_empty() && price.sale.is_none() {
            price.charge = Charge::Free;
        }
        Ok(price)
    }
}

/// Gives the written parts of one price their values.
struct Values<'a> {
    currency: Currency,
    context: Context<'a>,
    refuse: &'a dyn Fn(&str) -> Misread,
}

impl Values<'_> {
    fn amount(&self, amount: Amount) -> Result<Decimal, Misread> {
        amount.value(self.currency, &self.context)
    }

    fn quantity(&self, digits: &str) -> Result<Decimal, Misread> {
        let mark = self.context.notation.decimal_mark.or(self.currency.customary_mark());
        let value = match Number::read(digits) {
            Some(Number::Ambiguous { grouped, fractional, .. }) if mark.is_none() && fractional.is_integer() => grouped,
            Some(number @ Number::Ambiguous { grouped, fractional, .. }) => {
                number.value(mark).ok_or(Misread::AmbiguousNumber { written: digits.into(), grouped, fractional })?
            }
            Some(Number::Clear(value, _)) => value,
            None => Decimal::ZERO,
        };
        is_quantity(value)
            .then_some(value)
            .ok_or_else(|| (self.refuse)(&format!("\"{digits}\" is not a usable quantity.")))
    }

    fn charge(&self, written: Option<WrittenCharge>) -> Result<Charge, Misread> {
        Ok(match written {
            None | Some(WrittenCharge::Quote) => Charge::Quote,
            Some(WrittenCharge::Free) => Charge::Free,
            Some(WrittenCharge::Exact(amount)) => Charge::Exact(self.amount(amount)?),
            Some(WrittenCharge::From(amount)) => Charge::From(self.amount(amount)?),
            Some(WrittenCharge::Range(low, high)) => {
                let (low, high) = (low.signed_like(high), high.signed_like(low));
                match (self.amount(low)?, self.amount(high)?) {
                    (low, high) if low > high => return Err((self.refuse)("Put the lower amount first.")),
                    (low, high) if low == high => Charge::Exact(low),
                    (low, high) => Charge::Range(low, high),
                }
            }
        })
    }

    fn add_tiers(&self, price: &mut Price, clauses: &Clauses) -> Result<(), Misread> {
        let mut tiers = Vec::new();
        for tier in &clauses.tiers {
            let last = tier.last.map(|last| self.quantity(last)).transpose()?;
            let first = if tier.first == "0" { Decimal::ONE } else { self.quantity(tier.first)? };
            tiers.push((QuantityBreak { min_quantity: first, amount: self.amount(tier.amount)? }, last));
        }
        tiers.sort_by_key(|(tier, _)| tier.min_quantity);
        let Some(&(lowest, _)) = tiers.first() else { return Ok(()) };
        let is_seamless = tiers.windows(2).all(|pair| {
            let ((tier, last), next) = (pair[0], pair[1].0.min_quantity);
            tier.min_quantity < next && last.is_none_or(|last| last <= next && next <= last + Decimal::ONE)
        });
        if !is_seamless || tiers.last().is_some_and(|(_, last)| last.is_some()) {
            return Err((self.refuse)("Give every quantity one price, like 5, 10+: 4.50, 50+: 4."));
        }
        if clauses.charge.is_none() {
            tiers.remove(0);
            price.charge = Charge::Exact(lowest.amount);
            price.min_quantity = price.min_quantity.or(Some(lowest.min_quantity).filter(|first| *first > Decimal::ONE));
        }
        if !matches!(price.charge, Charge::Exact(_)) || tiers.len() > MAX_BREAKS {
            return Err((self.refuse)(&format!("Only an exact price can have quantity breaks, at most {MAX_BREAKS}.")));
        }
        price.breaks = tiers.into_iter().map(|(tier, _)| tier).collect();
        if price.unit.is_none() {
            price.unit = clauses.counted_in.first().filter(|counted| unit::counts_things(counted)).cloned();
        }
        Ok(())
    }

    fn add_sale(&self, price: &mut Price, clauses: &Clauses) -> Result<(), Misread> {
        let (regular, amount) = match (price.charge, clauses.was, clauses.sale) {
            (_, None, None) if clauses.starts.or(clauses.ends).is_none() => return Ok(()),
            (Charge::Exact(regular), None, Some(sale)) => (regular, self.amount(sale)?),
            (Charge::Exact(sale), Some(was), None) => (self.amount(was)?, sale),
            (_, Some(was), Some(sale)) if clauses.charge.is_none() => (self.amount(was)?, self.amount(sale)?),
            _ => return Err((self.refuse)("Write a sale like 60, sale 45 until 2026-03-31.")),
        };
        let moment = |text: Option<&str>, edge| {
            text.map(|text| date::read(text, edge, self.context.notation.date_order)).transpose()
        };
        let (starts_at, ends_at) = (moment(clauses.starts, Edge::Start)?, moment(clauses.ends, Edge::End)?);
        if starts_at.zip(ends_at).is_some_and(|(start, end)| start >= end) {
            return Err((self.refuse)("The sale ends before it starts."));
        }
        price.charge = Charge::Exact(regular);
        price.sale = Some(Box::new(Sale { amount, starts_at, ends_at }));
        Ok(())
    }
}

/// Most cells of a large list hold `45`, `£19.90` or `19,90 €`, which mean the same to every writer.
fn plain_amount(text: &str, usual: Currency) -> Option<(Decimal, Currency)> {
    const SIGNS: [char; 3] = ['£', '€', '$'];
    let number = text.strip_prefix(SIGNS).or_else(|| text.strip_suffix(SIGNS)).map_or(text, str::trim);
    let currency = text.matches(SIGNS).next().map_or(Some(usual), |sign| Currency::from_sign(sign, usual))?;
    let (whole, cents) = number.split_once(['.', ',']).unwrap_or((number, "0"));
    let is_digits =
        |digits: &str, most| (1..=most).contains(&digits.len()) && digits.bytes().all(|b| b.is_ascii_digit());
    (is_digits(whole, 9) && is_digits(cents, 2)).then_some(())?;
    let amount = Decimal::from(whole.parse::<u32>().ok()?) + Decimal::new(cents.parse().ok()?, cents.len() as u32);
    (!amount.is_zero()).then(|| (amount.normalize(), currency))
}

/// Undoes full-width letters and digits, and the exponent with which a spreadsheet may save a number.
fn in_ordinary_characters(text: &str) -> Cow<'_, str> {
    let narrow = |c: char| ('！'..='～').contains(&c).then(|| char::from_u32(c as u32 - 0xfee0)).flatten();
    if text.chars().any(|c| narrow(c).is_some()) && !text.contains('"') {
        return text.chars().map(|c| narrow(c).unwrap_or(c)).collect();
    }
    let has_exponent = text.len() < 30 && ["E+", "e+", "E-", "e-"].iter().any(|mark| text.contains(mark));
    let number = has_exponent.then(|| Decimal::from_scientific(&text.replace(',', ".")).ok()).flatten();
    number.map_or(text.into(), |number| Number::unmistakable(number).into())
}

fn is_same_unit(counted: &str, unit: Option<&str>) -> bool {
    let Some(unit) = unit.filter(|unit| !unit::counts_things(unit)) else {
        return unit::counts_things(counted) || (unit.is_some() && !unit::is_known(counted));
    };
    let noun = unit.split(" of ").next().unwrap_or(unit);
    counted.strip_prefix(noun).is_some_and(|ending| matches!(ending, "" | "s" | "es" | "n" | "en" | "e"))
}

fn language_mark(text: &str) -> Option<DecimalMark> {
    let mut cursor = Cursor::new(text);
    while cursor.peek().is_some() {
        if cursor.sees(CONTINENTAL) {
            return Some(DecimalMark::Comma);
        }
        cursor.position += 1;
    }
    None
}

/// The decimal marks that the numbers in `text` prove.
pub fn decimal_marks_in(text: &str) -> Vec<DecimalMark> {
    let mut marks = Vec::new();
    if text.len() > MAX_TEXT || !text.contains(['.', ',']) {
        return marks;
    }
    let mut cursor = Cursor::new(text);
    while let Some(token) = cursor.peek() {
        if token.lexeme == Lexeme::Number
            && let Some(Number::Clear(_, mark)) = Number::read(token.text)
        {
            marks.extend(mark);
        }
        cursor.position += 1;
    }
    marks.extend(text.contains(",-").then_some(DecimalMark::Comma));
    marks
}

fn excerpt(text: &str) -> String {
    match text.char_indices().nth(80) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}
