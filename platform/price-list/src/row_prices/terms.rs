//! The columns that qualify a price: range, minimums, quantity breaks, sale and tax.

use super::{Problem, RowPrices, amount_text};
use crate::{
    Role,
    cell_text::{excerpt, key, yes_or_no},
    layout::{Field, Meaning, PriceSort, pieces_in},
    sheet::Row,
};
use prices::{
    money::{Decimal, parse_quantity},
    price::{
        Charge, MAX_BREAKS, Notation, Price, QuantityBreak, Sale, Tax,
        date::{self, Edge},
        tax, unit,
    },
};

impl<'a> RowPrices<'a> {
    pub(super) fn add_terms(&self, row: Row<'a>, field: &Field, price: &mut Price) -> Result<(), Problem> {
        self.add_breaks(row, price)?;
        self.add_sale(row, price)?;
        if let Charge::Exact(low) | Charge::From(low) = price.charge {
            let is_plain = price.breaks.is_empty() && price.sale.is_none();
            match self.amount(row, self.table.field(Role::MaxPrice), price)?.filter(|_| is_plain) {
                Some(high) if high < low => return Err(Problem::Skip("Its highest price is below its lowest.".into())),
                Some(high) => price.charge = if high == low { Charge::Exact(low) } else { Charge::Range(low, high) },
                None if field.heading.is_from && is_plain => price.charge = Charge::From(low),
                None => {}
            }
        }
        price.min_charge = price.min_charge.or(self.amount(row, self.table.field(Role::MinCharge), price)?);
        self.add_minimum(row, price)?;
        self.add_pack(row, field, price)?;
        let has_amount = !matches!(price.charge, Charge::Quote | Charge::Free);
        let general = field.heading.tax.or(self.conventions.tax).filter(|_| has_amount);
        price.tax = price.tax.or_else(|| self.tax_in(row)).or(general);
        Ok(())
    }

    /// The amount in a cell beside `price`. Zero is how exports leave such a cell empty.
    fn amount(&self, row: Row<'a>, field: Option<&Field>, price: &Price) -> Result<Option<Decimal>, Problem> {
        let Some((field, text)) = field.map(|field| (field, row.text(field.column))) else { return Ok(None) };
        if !text.contains(|c: char| c.is_ascii_digit()) {
            return Ok(None);
        }
        let currency = if field.heading.sign.is_some() { self.notation(row, field)?.currency } else { price.currency };
        let other =
            self.parse(row, &amount_text(row, field, currency), &Notation { currency, ..self.notation(row, field)? })?;
        match other.charge {
            Charge::Free => Ok(None),
            Charge::Exact(amount)
                if other.terms.is_none() && (other.currency == price.currency || price.charge == Charge::Quote) =>
            {
                Ok(Some(amount))
            }
            _ => Err(Problem::Skip(format!(
                "\"{}\" under {} is not one amount in {}.",
                excerpt(text),
                field.label(),
                price.currency
            ))),
        }
    }

    fn add_breaks(&self, row: Row<'a>, price: &mut Price) -> Result<(), Problem> {
        let mut steps = Vec::new();
        for field in self.table.with_role(Role::BreakPrice).take(MAX_BREAKS) {
            let least = match field.heading.meaning {
                Meaning::Price(PriceSort::Break(least)) => Some(least),
                _ => parse_quantity(field.header.trim_matches(|c: char| !c.is_ascii_digit())).ok(),
            };
            let least =
                least.ok_or_else(|| Problem::Skip(format!("The header {} names no quantity.", field.label())))?;
            let is_quoted = Price::names_a_quotation(row.text(field.column), price.currency);
            if is_quoted && !steps.is_empty() {
                price.terms.get_or_insert_with(|| format!("Quotation required for {least} or more").into());
            }
            steps.extend(
                self.amount(row, Some(field), price)?.map(|amount| QuantityBreak { min_quantity: least, amount }),
            );
        }
        steps.sort_by_key(|step| step.min_quantity);
        steps.dedup_by_key(|step| step.min_quantity);
        if let (Charge::Quote, Some(first)) = (price.charge, steps.first()) {
            price.charge = Charge::Exact(first.amount);
            price.min_quantity = Some(first.min_quantity).filter(|least| *least > Decimal::ONE);
        }
        steps.retain(|step| step.min_quantity > price.min_quantity.unwrap_or(Decimal::ONE));
        match price.charge {
            Charge::Exact(base) if steps.iter().any(|step| step.amount > base) => {
                return Err(Problem::Skip("Its price rises with the quantity, so it is not a price for each.".into()));
            }
            Charge::Exact(_) if price.breaks.is_empty() => price.breaks = steps,
            _ => {}
        }
        Ok(())
    }

    fn add_sale(&self, row: Row<'a>, price: &mut Price) -> Result<(), Problem> {
        let Some(amount) = self.amount(row, self.table.field(Role::SalePrice), price)? else { return Ok(()) };
        let switch = self.table.fields.iter().find(|field| field.key == "onsale");
        if switch.is_some_and(|switch| yes_or_no(row.text(switch.column)) != Some(true)) {
            return Ok(());
        }
        let (start, end) = match (self.table.text(row, Role::SaleStart), self.table.text(row, Role::SaleEnd)) {
            // Google's feeds hold both ends in one cell.
            (both, "") if both.matches('/').count() == 1 => both.split_once('/').unwrap_or_default(),
            ends => ends,
        };
        let moment = |text: &str, edge| {
            let read = || {
                date::read(text, edge, self.conventions.notation.date_order)
                    .map_err(|misread| self.problem(row, misread))
            };
            (!text.trim().is_empty()).then(read).transpose()
        };
        let sale = Sale { amount, starts_at: moment(start, Edge::Start)?, ends_at: moment(end, Edge::End)? };
        let is_over = sale.ends_at.is_some_and(|end| end <= self.options.now || Some(end) <= sale.starts_at);
        match price.charge {
            Charge::Exact(regular) if amount < regular && !is_over => price.sale = Some(Box::new(sale)),
            Charge::Quote
                if sale.starts_at.or(sale.ends_at).is_none() && self.table.text(row, Role::Price).is_empty() =>
            {
                let field = self.table.field(Role::SalePrice);
                let read = field
                    .map(|field| self.parse(row, row.text(field.column), &self.notation(row, field)?))
                    .transpose()?;
                (price.charge, price.currency) =
                    (Charge::Exact(amount), read.map_or(price.currency, |read| read.currency));
            }
            _ => {}
        }
        Ok(())
    }

    /// `10`, `10+`, `10-49`, `ab 10`, `2 hours`, or a minimum charge such as `£90`.
    fn add_minimum(&self, row: Row<'a>, price: &mut Price) -> Result<(), Problem> {
        let Some(field) = self.table.field(Role::MinQuantity) else { return Ok(()) };
        let cell = row.text(field.column).trim_start_matches(|c: char| c.is_ascii_lowercase() || " .≥>=".contains(c));
        let least = cell.split(['+', '-', '–']).next().unwrap_or_default().split(" to ").next().unwrap_or_default();
        let least = least.trim().trim_end_matches(" or more");
        if !least.contains(|c: char| matches!(c, '1'..='9')) {
            return Ok(());
        }
        let notation = Notation { unit: price.unit.clone(), currency: price.currency, ..self.notation(row, field)? };
        let read = self.parse(row, &format!("minimum {least}"), &notation)?;
        price.min_quantity = price.min_quantity.max(read.min_quantity.filter(|least| *least != Decimal::ONE));
        price.min_charge = price.min_charge.or(read.min_charge);
        Ok(())
    }

    /// The number of pieces that the price is for, from the header of its column or from a column of quantities.
    fn add_pack(&self, row: Row<'a>, field: &Field, price: &mut Price) -> Result<(), Problem> {
        let text = self.table.text(row, Role::Quantity);
        let unreadable = || Problem::Skip(format!("\"{}\" is not a number of pieces.", excerpt(text)));
        let pieces = if text.is_empty() { field.pack } else { Some(pieces_in(text).ok_or_else(unreadable)?) };
        match (pieces.filter(|pieces| pieces.get() > 1), price.unit.as_deref()) {
            (None, _) => {}
            // `10` and `hour` are a block of ten hours, which is counted as one.
            (Some(count), Some(name)) if !unit::counts_things(name) => {
                price.unit = unit::read(&format!("{count} {name}"))
            }
            (Some(pieces), _) => price.set_pack(pieces),
        }
        Ok(())
    }

    fn tax_in(&self, row: Row<'a>) -> Option<Tax> {
        let field = self.table.field(Role::TaxIncluded)?;
        let text = Some(row.text(field.column)).filter(|text| !text.is_empty() && text.len() < 40)?;
        let yes_means_included = field.heading.tax != Some(Tax::Excluded);
        let by_flag = yes_or_no(text).map(|yes| if yes == yes_means_included { Tax::Included } else { Tax::Excluded });
        by_flag.or_else(|| {
            [text.into(), format!("{} tax", key(text)), format!("tax {}", key(text))]
                .iter()
                .find_map(|text| tax::split_off(text).0)
        })
    }
}
