//! Where the tables of a sheet are, and what each of their columns holds.

mod header;
mod heading;
mod inference;
mod price_columns;
mod table;
mod vocabulary;

pub use self::{
    header::find_tables,
    heading::{Heading, Meaning, PriceSort, is_price_word, is_total, signs_in},
    table::{Field, Table},
};
use super::{Options, Refusal, Role};

/// Gives every column its role: the person's choice, else the format's, else what header and cells suggest.
pub fn assign_roles(tables: &mut [Table], options: &Options) -> Result<(), Refusal> {
    // A position means a column of the first table, which is the one that a report shows.
    let reported: Vec<String> = tables[0].fields.iter().map(|field| field.header.clone()).collect();
    for (column, role) in &options.choices.columns {
        let mut found = false;
        for table in tables.iter_mut() {
            let by_position = table.fields.iter().map(|field| &field.header).eq(&reported);
            found |= table.choose(column, *role, by_position);
        }
        if !found {
            let message = format!("The file has no column \"{column}\". Its columns are: {}.", reported.join(", "));
            return Err(Refusal::Unreadable(message));
        }
    }
    for index in 0..tables.len() {
        let table = &mut tables[index];
        if table.format.roles().is_empty() {
            let inferred = inference::assign(table, options);
            inferred.map_err(|refusal| refusal.with_columns(tables[0].report()))?;
        } else {
            assign_by_format(table);
        }
    }
    Ok(())
}

fn assign_by_format(table: &mut Table) {
    for &(role, keys) in table.format.roles() {
        // The earlier key wins where a role has room for one column.
        for key in keys.split(' ') {
            for index in 0..table.fields.len() {
                if table.fields[index].key == key {
                    table.suggest(index, role);
                }
            }
        }
    }
    if table.field(Role::Name).is_none() {
        table.notes.push("No column is read as the name.".into());
    }
}
