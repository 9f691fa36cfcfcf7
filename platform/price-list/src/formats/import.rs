//! The steps that every format takes with a row.

use crate::{
    Refusal, Role,
    cell_text::{self, excerpt, is_withheld, yes_or_no},
    collector::Collector,
    layout::Table,
    row_prices::{Problem, RowPrices},
    sheet::Row,
};
use prices::{
    listing::{Listing, MAX_CATEGORY, MAX_CODE, MAX_DESCRIPTION, MAX_NAME, MAX_VARIANT},
    price::{Charge, Price},
};

pub struct Import<'a, 'c> {
    pub table: &'a Table<'a>,
    pub prices: RowPrices<'a>,
    pub collector: &'c mut Collector,
}

/// One row that a buyer can order, before its text is made fit to publish.
#[derive(Clone)]
pub struct Offer<'a> {
    pub row: Row<'a>,
    /// The row that describes the product. Often the same.
    pub product: Row<'a>,
    /// Offers of one group are variants of one listing.
    pub group: String,
    pub name: &'a str,
    pub category: String,
    pub code: &'a str,
    pub variant: Vec<&'a str>,
}

impl<'a> Import<'a, '_> {
    /// What the columns' roles say about `row`, a variant of `product`.
    pub fn offer(&self, product: Row<'a>, row: Row<'a>) -> Offer<'a> {
        let text = |role| self.table.text(product, role);
        Offer {
            row,
            product,
            group: format!("{}\n{}", self.table.sheet.name, product.number),
            name: text(Role::Name),
            category: text(Role::Category).into(),
            code: text(Role::Code),
            variant: self.table.texts(row, Role::Variant).collect(),
        }
    }

    /// Why buyers are not to see a row.
    pub fn withheld(&self, row: Row<'a>) -> Option<String> {
        if row.hidden {
            return Some("The row is hidden in the spreadsheet.".into());
        }
        self.table.fields.iter().filter(|field| matches!(field.role, Role::Published | Role::Hidden)).find_map(
            |field| {
                let text = row.cell(field.column);
                let withheld = match field.role {
                    Role::Hidden => yes_or_no(text).unwrap_or_else(|| is_withheld(text)),
                    // Where the published rows are ticked, the others are not published.
                    _ if text.is_empty() => {
                        !field.sample.is_empty() && field.sample.iter().all(|tick| ["x", "X", "✓", "✔"].contains(tick))
                    }
                    _ => is_withheld(text),
                };
                withheld.then(|| format!("It is not published: {} is \"{}\".", field.label(), excerpt(text)))
            },
        )
    }

    pub fn skip(&mut self, offer: &Offer, reason: impl Into<String>) {
        self.collector.skip(offer.row.number, offer.name, reason);
    }

    /// Publishes an offer at the prices in its row.
    pub fn publish(&mut self, offer: &Offer<'a>) -> Result<(), Refusal> {
        self.publish_with(offer, offer.row, |_| Ok(()))
    }

    /// Publishes an offer at the prices in `priced`, as `adjust` changes them, unless it is withheld or unreadable.
    pub fn publish_with(
        &mut self,
        offer: &Offer<'a>,
        priced: Row<'a>,
        adjust: impl Fn(&mut Price) -> Result<(), String>,
    ) -> Result<(), Refusal> {
        let (name, prices) = match self.check(offer, priced, adjust) {
            Ok(checked) => checked,
            Err(Problem::Ask(question)) => return Err(question),
            Err(Problem::Skip(reason)) => {
                self.skip(offer, reason);
                return Ok(());
            }
        };
        let table = self.table;
        let code = cell_text::line(offer.code.trim_start_matches('\''), MAX_CODE);
        let describe = || Listing {
            name: name.clone(),
            description: description(table, offer.product),
            category: cell_text::line(&offer.category, MAX_CATEGORY),
            code: code.clone(),
            prices: Vec::new(),
        };
        for mut price in prices {
            let parts: Vec<&str> = offer.variant.iter().copied().chain(price.variant.as_deref()).collect();
            price.variant = cell_text::line(&parts.join(" / "), MAX_VARIANT);
            if price.charge == Charge::Free && table.text(priced, Role::Price).contains('0') {
                self.collector.note("A price of 0 is published as free. Leave it empty to ask for a quotation.");
            }
            self.collector.add(offer.row.number, &offer.group, code.as_deref(), price, &describe);
        }
        Ok(())
    }

    fn check(
        &self,
        offer: &Offer<'a>,
        priced: Row<'a>,
        adjust: impl Fn(&mut Price) -> Result<(), String>,
    ) -> Result<(String, Vec<Price>), Problem> {
        let of_product = (offer.product.number != offer.row.number).then(|| self.withheld(offer.product)).flatten();
        if let Some(reason) = of_product.or_else(|| self.withheld(offer.row)).or_else(|| self.misaligned(offer.row)) {
            return Err(Problem::Skip(reason));
        }
        let name = cell_text::line(offer.name, MAX_NAME).ok_or_else(|| Problem::Skip("It has no name.".into()))?;
        let mut prices = self.prices.read(priced)?;
        prices.iter_mut().try_for_each(adjust).map_err(Problem::Skip)?;
        Ok((name, prices))
    }

    /// An unquoted `1,800` is two cells, and moves the rest of its row along.
    pub fn misaligned(&self, row: Row<'a>) -> Option<String> {
        let width = self.table.width;
        let usual = self.table.rows[self.table.rows.len() / 2].width.max(width);
        let spills = row.cells().any(|(column, _)| column >= width) || row.width > usual;
        (width > 0 && row.width > width && spills).then(|| {
            "It has more cells than the header. Put quotation marks around text that holds the separator.".into()
        })
    }
}

pub fn description(table: &Table, row: Row) -> Option<String> {
    // WooCommerce writes line breaks as `\n`.
    let plain = |text: &str| {
        cell_text::paragraphs(
            &text.replace("\r\n\\n", "\n").replace("\n\\n", "\n").replace("\\n", "\n"),
            MAX_DESCRIPTION,
        )
    };
    let mut parts: Vec<String> = table.texts(row, Role::Description).filter_map(plain).collect();
    parts.dedup();
    (!parts.is_empty()).then(|| cell_text::shorten(parts.join("\n\n"), MAX_DESCRIPTION))
}

/// For exports that write 0 where no price has been set.
pub fn zero_is_unpriced(price: &mut Price) -> Result<(), String> {
    if price.charge == Charge::Free {
        price.charge = Charge::Quote;
    }
    Ok(())
}

/// The first of a list such as `Clothing > Shirts, Sale`, in which `\,` is a comma.
pub fn first_category(list: &str, separator: char) -> String {
    let end = list.match_indices(separator).map(|(index, _)| index).find(|index| !list[..*index].ends_with('\\'));
    list[..end.unwrap_or(list.len())].replace('\\', "")
}

/// `Pantry > Pickled veg` for `/pantry/pickled-veg`.
pub fn category_from_slug(slug: &str) -> String {
    let title = |part: &str| {
        let mut letters = part.trim().chars().map(|c| if c == '-' { ' ' } else { c });
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
    };
    slug.split('/').filter(|part| !part.trim().is_empty()).map(title).collect::<Vec<_>>().join(" > ")
}
