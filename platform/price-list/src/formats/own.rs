//! Our own export. Its text is taken as it stands: nothing in it is HTML, a section or a total.

use super::{Format, Import};
use crate::{Refusal, Role, cell_text::shorten, export::unguard, row_prices::Problem};
use prices::listing::{Listing, MAX_CATEGORY, MAX_CODE, MAX_DESCRIPTION, MAX_NAME, MAX_VARIANT};

pub struct Own;

impl Format for Own {
    fn name(&self) -> &'static str {
        "Tradedoor export"
    }

    fn signature(&self) -> &'static [&'static str] {
        &["name", "price", "listingnumber"]
    }

    fn roles(&self) -> &'static [(Role, &'static str)] {
        &[
            (Role::Name, "name"),
            (Role::Description, "description"),
            (Role::Category, "category"),
            (Role::Code, "code"),
            (Role::Variant, "variant"),
            (Role::Price, "price"),
            (Role::Currency, "currency"),
            (Role::Unit, "unit"),
        ]
    }

    fn read(&self, import: &mut Import) -> Result<(), Refusal> {
        let table = import.table;
        let number = table.keyed("listingnumber");
        import.collector.keeps_codes = true;
        for &row in &table.rows {
            let text = |role, limit| Some(shorten(unguard(row.verbatim(table.field(role)?.column))?.into(), limit));
            let Some(name) = text(Role::Name, MAX_NAME) else {
                import.collector.skip(row.number, "", "It has no name.");
                continue;
            };
            let prices = match import
                .withheld(row)
                .or_else(|| import.misaligned(row))
                .map_or_else(|| import.prices.read(row), |reason| Err(Problem::Skip(reason)))
            {
                Ok(prices) => prices,
                Err(Problem::Ask(question)) => return Err(question),
                Err(Problem::Skip(reason)) => {
                    import.collector.skip(row.number, &name, reason);
                    continue;
                }
            };
            let (category, code) = (text(Role::Category, MAX_CATEGORY), text(Role::Code, MAX_CODE));
            let group = format!("{} {name:?} {category:?}", number(row));
            let describe = || Listing {
                name: name.clone(),
                description: text(Role::Description, MAX_DESCRIPTION),
                category: category.clone(),
                code: code.clone(),
                prices: Vec::new(),
            };
            for mut price in prices {
                price.variant = text(Role::Variant, MAX_VARIANT);
                import.collector.add(row.number, &group, code.as_deref(), price, &describe);
            }
        }
        Ok(())
    }
}
