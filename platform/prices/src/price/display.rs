//! A price in English: whole for the form that edits it, and in parts for the pages that show it.

use std::fmt;

use chrono::{DateTime, Utc};

use super::{
    Charge, Price, Sale, Tax,
    date::{self, Edge},
    unit,
};
use crate::money::{Currency, Decimal, Number};

impl Price {
    /// What a buyer pays at `now`: `£45.00 per hour`, `From £120.00`, `Quotation required`, `Free`.
    pub fn headline(&self, now: DateTime<Utc>) -> String {
        let charge = self.charge_at(now);
        let text = charge_text(charge, |amount| self.currency.display(amount));
        if matches!(charge, Charge::Quote | Charge::Free) { text } else { text + &self.per_unit() }
    }

    /// What else a buyer should know at `now`. A sale that is not running is not announced.
    pub fn conditions(&self, now: DateTime<Utc>) -> Vec<String> {
        let money = |amount| self.currency.display(amount);
        let sale = self.sale_at(now);
        let mut conditions = Vec::from_iter(self.terms.as_ref().map(|terms| format!("“{terms}”")));
        if let (Some(sale), Charge::Exact(regular)) = (sale, self.charge) {
            let until = sale.ends_at.map(|end| format!(" until {}", date::write(end, Edge::End))).unwrap_or_default();
            conditions.push(format!("Sale price{until}, normally {}", money(regular)));
        }
        conditions.extend(self.min_quantity.map(|least| format!("Minimum {}", self.counted(least))));
        conditions.extend(self.min_charge.map(|least| format!("Minimum charge {}", money(least))));
        for step in self.breaks.iter().filter(|step| sale.is_none_or(|sale| step.amount < sale.amount)) {
            conditions.push(format!(
                "{} or more: {}{}",
                self.counted(step.min_quantity),
                money(step.amount),
                self.per_unit()
            ));
        }
        conditions.extend(self.tax.map(|tax| match tax {
            Tax::Included => "Tax included".into(),
            Tax::Excluded => "Tax not included".into(),
        }));
        conditions
    }

    /// ` per hour`, ` each`, or nothing.
    pub fn per_unit(&self) -> String {
        match self.unit.as_deref() {
            None => String::new(),
            Some("each") => " each".into(),
            Some(unit) => format!(" per {unit}"),
        }
    }

    /// A quantity in this price's unit: `3 hours`.
    pub fn counted(&self, quantity: Decimal) -> String {
        unit::counted(&quantity.normalize().to_string(), self.unit_of_quantity())
    }

    /// What a quantity of it counts.
    pub fn unit_of_quantity(&self) -> Option<&str> {
        if self.pack_size.is_some() { Some("piece") } else { self.unit.as_deref() }
    }

    /// An amount that reads back the same whatever currency the supplier has changed to since.
    fn typed_amount(&self, amount: Decimal) -> String {
        let country = if self.currency == Currency::USD { "US" } else { "" };
        let text = format!("{country}{}", self.currency.display(amount));
        let doubtful = amount.normalize().scale() == 3
            && self.currency.decimals() < 3
            && Self::parse(&text, self.currency).map(|read| read.charge) != Ok(Charge::Exact(amount));
        if doubtful { text + "0" } else { text }
    }

    fn typed_quantity(&self, quantity: Decimal) -> String {
        let is_plain = |unit: &&str| unit::is_known(unit) && !unit::counts_things(unit) && *unit != "minute";
        let counted = unit::counted(&Number::unmistakable(quantity), self.unit.as_deref().filter(is_plain));
        counted.split(" × ").next().unwrap_or_default().into()
    }

    /// The unit, in quotes if it would otherwise be read as something else.
    fn typed_unit(&self) -> String {
        let plain = self.per_unit();
        match &self.unit {
            Some(unit) if !self.reads_as_unit(&plain) => format!(" per \"{}\"", unit.replace('"', "\"\"")),
            _ => plain,
        }
    }

    fn reads_as_unit(&self, plain: &str) -> bool {
        let expected = Self { unit: self.unit.clone(), ..Self::new(Charge::Exact(Decimal::ONE), self.currency) };
        Self::parse(&format!("1{plain}"), self.currency) == Ok(expected)
    }
}

fn charge_text(charge: Charge, money: impl Fn(Decimal) -> String) -> String {
    match charge {
        Charge::Exact(amount) => money(amount),
        Charge::From(amount) => format!("From {}", money(amount)),
        Charge::Range(low, high) => format!("{} to {}", money(low), money(high)),
        Charge::Quote => "Quotation required".into(),
        Charge::Free => "Free".into(),
    }
}

/// Everything but the variant, as text that [`Price::parse`] reads back.
impl fmt::Display for Price {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let says_all = |terms: &&str| {
            Self::parse(terms, self.currency).is_ok_and(|read| Self { variant: self.variant.clone(), ..read } == *self)
        };
        if let Some(terms) = self.terms.as_deref().filter(says_all) {
            return f.write_str(terms);
        }
        let charge = charge_text(self.charge, |amount| self.typed_amount(amount));
        match self.pack_size {
            Some(pieces) => write!(f, "{pieces} for {charge}")?,
            None => write!(f, "{charge}{}", self.typed_unit())?,
        }
        if let Some(terms) = &self.terms {
            write!(f, ", terms \"{}\"", terms.replace('"', "\"\""))?;
        }
        if let Some(least) = self.min_quantity {
            write!(f, ", minimum {}", self.typed_quantity(least))?;
        }
        if let Some(least) = self.min_charge {
            write!(f, ", minimum charge {}", self.typed_amount(least))?;
        }
        for step in &self.breaks {
            write!(f, ", {} or more: {}", Number::unmistakable(step.min_quantity), self.typed_amount(step.amount))?;
        }
        if let Some(&Sale { amount, starts_at, ends_at }) = self.sale.as_deref() {
            write!(f, ", sale {}", self.typed_amount(amount))?;
            for (word, moment, edge) in [("from", starts_at, Edge::Start), ("until", ends_at, Edge::End)] {
                if let Some(moment) = moment {
                    write!(f, " {word} {}", date::write(moment, edge))?;
                }
            }
        }
        match self.tax {
            Some(Tax::Included) => f.write_str(", including tax"),
            Some(Tax::Excluded) => f.write_str(", excluding tax"),
            None => Ok(()),
        }
    }
}
