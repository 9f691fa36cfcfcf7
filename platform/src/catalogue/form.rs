//! A service as a person types it.

use std::collections::HashSet;

use super::{
    Question, QuestionForm, Service,
    listing::{Listing, MAX_CATEGORY, MAX_DESCRIPTION, MAX_NAME, MAX_PRICES, MAX_VARIANT},
    price::{Charge, Price},
    question::check_questions,
};
use crate::{Result, input::Checker, money::Currency};

#[derive(Clone, Debug, Default)]
pub struct ServiceForm {
    pub name: String,
    pub description: String,
    pub category: String,
    /// Empty rows are dropped. With none left, the service needs a quotation.
    pub prices: Vec<PriceForm>,
    pub questions: Vec<QuestionForm>,
}

#[derive(Clone, Debug, Default)]
pub struct PriceForm {
    pub variant: String,
    pub text: String,
}

impl PriceForm {
    pub fn is_empty(&self) -> bool {
        self.variant.trim().is_empty() && self.text.trim().is_empty()
    }

    /// Reads the price. It must be in the supplier's currency, or in one that the service `before` already used.
    pub fn read(&self, currency: Currency, before: Option<&Service>) -> Result<Price, String> {
        let stored = before.map_or(&[][..], |service| &service.listing.prices);
        // Untouched text stays the stored price, even where its "$" would now be read as another dollar.
        if let Some(untouched) =
            stored.iter().find(|price| price.currency != currency && price.to_string() == self.text)
        {
            return Ok(untouched.clone());
        }
        let price = Price::parse(&self.text, currency)?;
        if price.currency != currency && !stored.iter().any(|stored| stored.currency == price.currency) {
            return Err(format!(
                "This price is in {}, but the supplier's currency is {currency}. Nothing is ever converted.",
                price.currency
            ));
        }
        Ok(price)
    }
}

impl Service {
    pub fn form(&self) -> ServiceForm {
        let listing = &self.listing;
        let price =
            |price: &Price| PriceForm { variant: price.variant.clone().unwrap_or_default(), text: price.to_string() };
        ServiceForm {
            name: listing.name.clone(),
            description: listing.description.clone().unwrap_or_default(),
            category: listing.category.clone().unwrap_or_default(),
            prices: listing.prices.iter().map(price).collect(),
            questions: self.questions.iter().map(Question::form).collect(),
        }
    }
}

impl ServiceForm {
    pub(crate) fn check(&self, currency: Currency, before: Option<&Service>) -> Result<(Listing, Vec<Question>)> {
        let mut check = Checker::default();
        let listing = Listing {
            name: check.line("name", &self.name, MAX_NAME),
            description: check.optional_text("description", &self.description, MAX_DESCRIPTION),
            category: check.optional_line("category", &self.category, MAX_CATEGORY),
            code: before.and_then(|service| service.listing.code.clone()),
            prices: self.check_prices(&mut check, currency, before),
        };
        let questions = check_questions(&mut check, &self.questions);
        check.finish()?;
        Ok((listing, questions))
    }

    fn check_prices(&self, check: &mut Checker, currency: Currency, before: Option<&Service>) -> Vec<Price> {
        let (mut prices, mut seen) = (Vec::new(), HashSet::new());
        let rows: Vec<_> = self.prices.iter().enumerate().filter(|(_, row)| !row.is_empty()).collect();
        check.at_most("prices", rows.len(), MAX_PRICES);
        for (index, row) in rows.into_iter().take(MAX_PRICES) {
            let field = format!("prices[{index}]");
            let variant = check.optional_line(&field, &row.variant, MAX_VARIANT);
            let Some(price) = check.take(&field, row.read(currency, before)) else { continue };
            if !seen.insert((variant.as_deref().map(str::to_lowercase), price.unit.clone())) {
                check
                    .refuse(&field, "Another price is for the same thing. Name each variant, such as Small and Large.");
            }
            prices.push(Price { variant, ..price });
        }
        if prices.is_empty() {
            prices.push(Price::new(Charge::Quote, currency));
        }
        prices
    }
}
