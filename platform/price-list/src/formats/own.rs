//! Our own export. Its text is taken as it stands: nothing in it is HTML, a section or a total.

use super::{Format, Import};
use crate::{
    Role,
    accounting::{Fate, settle},
    row_prices::Stop,
};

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

    fn read(&self, import: &mut Import) -> Result<(), Stop> {
        let table = import.table;
        let number = table.keyed("listingnumber");
        // A list that was typed for us has the same rows, but no claim to be the whole of each service.
        (import.is_verbatim, import.collector.is_own_export) = (true, table.field(Role::Currency).is_some());
        import.collector.is_typed_for_us = !import.collector.is_own_export;
        let numbers = table.fields.iter().find(|field| field.key == "listingnumber").map(|field| field.column);
        for &row in &table.rows {
            settle(numbers.and_then(|column| row.get(column)), Fate::LABEL);
            let mut offer = import.offer(row, row);
            offer.group = format!("{} {:?} {:?}", number(row), offer.name, offer.category);
            import.publish(&offer)?;
        }
        Ok(())
    }
}
