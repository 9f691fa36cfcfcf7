//! The answers of one import, kept for the next.

use serde::{Deserialize, Serialize};

use crate::{Choices, Role, RowRole};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Memory {
    /// Differs between files whose sheets or headers differ.
    pub layout: u64,
    pub choices: Choices,
}

impl Memory {
    /// What still holds for a file of this `layout`. In another layout, that is only what was to stay unpublished.
    pub(crate) fn choices_for(&self, layout: u64) -> Choices {
        if layout == self.layout {
            return self.choices.clone();
        }
        let by_header = |(column, role): &(String, Role)| {
            let header = column.split_once(':').filter(|(table, _)| table.parse::<usize>().is_ok());
            let header = header.map_or(column.as_str(), |(_, header)| header);
            (*role == Role::Ignore && header.contains(char::is_alphabetic)).then(|| (header.to_owned(), *role))
        };
        Choices {
            columns: self.choices.columns.iter().filter_map(by_header).collect(),
            rows: self.choices.rows.iter().filter(|(_, role)| *role == RowRole::Ignore).cloned().collect(),
            ..Choices::default()
        }
    }
}
