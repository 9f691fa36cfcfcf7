//! A spreadsheet's number as its reader sees it. The format may be all that says `€`, `from` or `/hr`.

use rust_decimal::{RoundingStrategy, prelude::FromPrimitive};

use prices::money::Decimal;

/// The text around a number, and the most decimals shown.
#[derive(Clone, Default)]
pub struct Look {
    pub before: String,
    pub after: String,
    pub decimals: Option<u32>,
    has_digits: bool,
}

/// An Excel format code, such as `[$€-407] #,##0.00;-#,##0.00;"free"`.
#[derive(Clone, Default)]
pub struct NumberFormat {
    positive: Look,
    zero: Option<Look>,
}

impl NumberFormat {
    pub fn new(code: &str) -> Self {
        let mut looks = vec![Look::default()];
        let mut marks = code.chars().take(255);
        while let Some(mark) = marks.next() {
            let Some(look) = looks.last_mut() else { break };
            let literal: String = match mark {
                '"' => marks.by_ref().take_while(|c| *c != '"').collect(),
                '\\' => marks.next().into_iter().collect(),
                '[' => {
                    let inside: String = marks.by_ref().take_while(|c| *c != ']').collect();
                    inside.strip_prefix('$').and_then(|sign| sign.split('-').next()).unwrap_or_default().into()
                }
                '£' | '€' | '$' | '¥' | '%' | ' ' | '-' | '+' => mark.into(),
                _ => {
                    match mark {
                        ';' => looks.push(Look::default()),
                        '_' | '*' => drop(marks.next()),
                        '.' => look.decimals = Some(0),
                        '0' | '#' | 'G' | '@' => {
                            (look.has_digits, look.decimals) = (true, look.decimals.map(|shown| shown + 1));
                            look.after.clear();
                        }
                        _ => {}
                    }
                    continue;
                }
            };
            if look.has_digits { &mut look.after } else { &mut look.before }.push_str(&literal);
        }
        let zero = looks.get(2).cloned().filter(|look| !look.has_digits);
        Self { positive: looks.swap_remove(0), zero }
    }

    pub fn show(&self, value: f64) -> String {
        match &self.zero {
            Some(zero) if value == 0.0 => zero.before.clone(),
            _ => self.positive.show(value),
        }
    }
}

impl Look {
    /// From the text that a spreadsheet displayed: `ab 1.250,00 €`.
    pub fn of_displayed(text: &str) -> Self {
        let is_digit = |c: char| c.is_ascii_digit();
        let Some(start) = text.find(is_digit) else { return Self::default() };
        let number = text[start..].split(|c: char| !(is_digit(c) || c.is_whitespace() || ".,'’".contains(c))).next();
        let number = number.unwrap_or_default().trim_end_matches(|c| !is_digit(c));
        let decimals = number.rsplit_once(['.', ',']).map(|(_, fraction)| fraction.len() as u32);
        Self {
            before: text[..start].replace('-', ""),
            after: text[start + number.len()..].into(),
            decimals,
            has_digits: true,
        }
    }

    pub fn show(&self, value: f64) -> String {
        let value = if self.after.contains('%') { value * 100.0 } else { value };
        let Some(mut number) = Decimal::from_f64(value).and_then(|exact| exact.round_sf(15)).map(|n| n.normalize())
        else {
            return format!("{value:e}");
        };
        // The long tail of a formula's result is not part of the price. A typed 0.045 or 1.459 is.
        if let Some(shown) = self.decimals.filter(|_| number.scale() > 3 && number >= Decimal::ONE) {
            number = number.round_dp_with_strategy(shown.max(2), RoundingStrategy::MidpointAwayFromZero).normalize();
        }
        let sign = if number < Decimal::ZERO { "-" } else { "" };
        format!("{sign}{}{}{}", self.before.trim_start(), number.abs(), self.after.trim_end())
    }
}
