//! A quote as a person types it.

use serde::{Deserialize, Serialize};

use super::offer::{Discount, Line, Offer};
use crate::{
    Result,
    catalogue::{
        estimate::{Item, estimate, unit_charge},
        price::{Charge, Price, Tax},
    },
    input::Checker,
    money::{Currency, Decimal, MAX_AMOUNT, Number, parse_percent, parse_quantity},
    suppliers::Tenant,
};

pub const MAX_LINES: usize = 50;
pub const DEFAULT_VALID_DAYS: u32 = 30;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct QuoteForm {
    /// Empty rows are dropped.
    pub lines: Vec<LineForm>,
    /// `10%`, or an amount.
    pub discount: String,
    pub tax_percent: String,
    pub tax_included: bool,
    /// What is paid on acceptance: `25%`, `100%`, or an amount. Nothing, if empty.
    pub upfront: String,
    pub valid_days: String,
    pub terms: String,
    /// Sent as a message just before the quote.
    pub message: String,
    /// Leaves the open quotes open, instead of superseding them.
    pub is_alternative: bool,
    /// The one quote that it replaces. Its alternatives stay open.
    pub revises: Option<String>,
    /// As in [`crate::enquiries::Message`].
    #[serde(skip)]
    pub seen: Option<i64>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct LineForm {
    pub description: String,
    /// One, if empty.
    pub quantity: String,
    /// It may name a unit: `45 per hour`.
    pub unit_price: String,
}

impl LineForm {
    pub fn is_empty(&self) -> bool {
        self.description.trim().is_empty() && self.unit_price.trim().is_empty()
    }

    pub fn new(
        description: String,
        quantity: Decimal,
        unit_price: Option<Decimal>,
        unit: Option<String>,
        currency: Currency,
    ) -> Self {
        let price = |amount| Price { unit, ..Price::new(Charge::Exact(amount), currency) }.to_string();
        Self {
            description,
            quantity: Number::unmistakable(quantity),
            unit_price: unit_price.map(price).unwrap_or_default(),
        }
    }

    /// A published price at this quantity, with its minimums, breaks and sale. One that is not exact is left for
    /// the supplier to fill in.
    fn from_catalogue(tenant: &Tenant, name: &str, price: &Price, quantity: Decimal) -> Self {
        let mut description = price.variant.as_ref().map_or(name.into(), |variant| format!("{name}, {variant}"));
        let line = estimate(&[Item { price, quantity }], tenant.as_of).lines.remove(0);
        let (mut quantity, mut unit) = (line.units, price.unit.clone());
        description.extend(price.terms.as_ref().map(|terms| format!(" ({terms})")));
        let mut amount = match unit_charge(price, line.charged_quantity, tenant.as_of).0 {
            _ if line.max.is_none() => None,
            Charge::Exact(amount) => Some(amount),
            Charge::Free => Some(Decimal::ZERO),
            _ => None,
        };
        if amount.is_some_and(|amount| Some(price.currency.round(amount * quantity)) != line.min) {
            description += &format!(" × {} (minimum charge)", quantity.normalize());
            (quantity, unit, amount) = (Decimal::ONE, None, line.min);
        }
        Self::new(description, quantity, amount, unit, price.currency)
    }
}

/// An exact amount in the quote's currency, with its unit.
fn amount(typed: &str, currency: Currency) -> Result<(Decimal, Option<String>), String> {
    let price = Price::parse(typed, currency)?;
    let is_bare = price == Price { unit: price.unit.clone(), ..Price::new(price.charge, price.currency) };
    match price.charge {
        _ if price.currency != currency => Err(format!("This quote is in {currency}, and nothing is ever converted.")),
        Charge::Exact(amount) if is_bare => Ok((amount, price.unit)),
        Charge::Free if is_bare => Ok((Decimal::ZERO, price.unit)),
        _ => Err("Give one exact amount, such as 45 or 45 per hour. Tax has a field of its own.".into()),
    }
}

impl QuoteForm {
    pub fn for_supplier(tenant: &Tenant) -> Self {
        Self {
            tax_included: tenant.profile.tax == Some(Tax::Included),
            valid_days: DEFAULT_VALID_DAYS.to_string(),
            ..Self::default()
        }
    }

    /// A quote treats tax one way, which the first price that says decides.
    pub fn add_from_catalogue(&mut self, tenant: &Tenant, name: &str, price: &Price, quantity: Decimal) -> Result<()> {
        let is_included = tenant.profile.tax_of(price).map_or(self.tax_included, |tax| tax == Tax::Included);
        if is_included != self.tax_included && self.lines.iter().any(|line| !line.is_empty()) {
            let (its, theirs) = if is_included { ("includes", "do not") } else { ("does not include", "do") };
            return Err(crate::Error::invalid(
                "pick",
                format!("This price {its} tax, and the quote's lines {theirs}. Type the line in yourself."),
            ));
        }
        self.tax_included = is_included;
        self.lines.push(LineForm::from_catalogue(tenant, name, price, quantity));
        Ok(())
    }

    /// The start of a revision.
    pub fn revising(super::Quote { id, offer, .. }: &super::Quote) -> Self {
        let currency = offer.currency;
        let line =
            |l: &Line| LineForm::new(l.description.clone(), l.quantity, Some(l.unit_price), l.unit.clone(), currency);
        Self {
            lines: offer.lines.iter().map(line).collect(),
            discount: match offer.discount_percent {
                _ if offer.discount.is_zero() => String::new(),
                Some(percent) => format!("{percent}%"),
                None => Price::new(Charge::Exact(offer.discount), currency).to_string(),
            },
            tax_percent: offer.tax_percent.to_string(),
            tax_included: offer.tax_included,
            upfront: match offer.upfront {
                Some(all) if all == offer.total => "100%".into(),
                deposit => deposit.map(Number::unmistakable).unwrap_or_default(),
            },
            revises: Some(id.clone()),
            valid_days: DEFAULT_VALID_DAYS.to_string(),
            terms: offer.terms.clone().unwrap_or_default(),
            ..Self::default()
        }
    }

    /// The offer, and for how many days it holds.
    pub(super) fn check(&self, tenant: &Tenant) -> Result<(Offer, u32)> {
        let (mut check, currency) = (Checker::default(), tenant.profile.currency);
        let lines = self.check_lines(&mut check, currency);
        let discount = match self.discount.trim() {
            "" => Ok(Discount::Amount(Decimal::ZERO)),
            typed if typed.ends_with('%') => parse_percent(typed).map(Discount::Percent),
            typed => amount(typed, currency).map(|(amount, _)| Discount::Amount(amount)),
        };
        let discount = check.take("discount", discount).unwrap_or(Discount::Amount(Decimal::ZERO));
        let tax_percent = check.take("tax_percent", parse_percent(&self.tax_percent)).unwrap_or_default();
        let days = match self.valid_days.trim() {
            "" => Some(DEFAULT_VALID_DAYS),
            typed => typed.parse().ok().filter(|days| (1..=365).contains(days)),
        };
        let days =
            check.take("valid_days", days.ok_or("Give a number of days from 1 to 365.".into())).unwrap_or_default();
        let terms = check.optional_text("terms", &self.terms, 4_000);
        check.finish()?;

        let offer = Offer::new(currency, lines, discount, tax_percent, self.tax_included);
        if offer.discount > offer.sum_of_lines() {
            return Err(crate::Error::invalid("discount", "The discount is more than the lines add up to."));
        }
        let upfront = self.upfront_of(&offer).map_err(|why| crate::Error::invalid("upfront", why))?;
        Ok((Offer { supplier_name: tenant.profile.name.clone(), terms, upfront, ..offer }, days))
    }

    fn upfront_of(&self, Offer { currency, total, .. }: &Offer) -> Result<Option<Decimal>, String> {
        let amount = currency.round(match &*self.upfront.trim().to_lowercase() {
            "" | "none" => Decimal::ZERO,
            "all" | "full" | "in full" => *total,
            typed if typed.ends_with('%') => total * parse_percent(typed)? / Decimal::ONE_HUNDRED,
            _ => currency.exact(&self.upfront)?,
        });
        if amount > *total {
            return Err(format!("This is more than the total of {}.", currency.display(*total)));
        }
        Ok(Some(amount).filter(|amount| !amount.is_zero()))
    }

    fn check_lines(&self, check: &mut Checker, currency: Currency) -> Vec<Line> {
        let rows: Vec<_> = self.lines.iter().enumerate().filter(|(_, row)| !row.is_empty()).collect();
        if rows.is_empty() {
            check.refuse("lines", "A quote needs at least one line.");
        }
        check.at_most("lines", rows.len(), MAX_LINES);
        let mut lines = Vec::new();
        for (index, row) in rows.into_iter().take(MAX_LINES) {
            let field = |name| format!("lines[{index}].{name}");
            let description = check.line(&field("description"), &row.description, 500);
            let quantity =
                if row.quantity.trim().is_empty() { Ok(Decimal::ONE) } else { parse_quantity(&row.quantity) };
            let quantity = check.take(&field("quantity"), quantity);
            let (Some(quantity), Some((price, unit))) =
                (quantity, check.take(&field("unit_price"), amount(&row.unit_price, currency)))
            else {
                continue;
            };
            if quantity * price > MAX_AMOUNT.into() {
                check.refuse(&field("quantity"), "This line comes to more than a quote can hold.");
            }
            lines.push(Line::new(description, quantity, unit, price, currency));
        }
        lines
    }
}
