use platform::inbox::{Assignee, Filter};

use crate::form::Fields;

const KEYS: [&str; 5] = ["state", "q", "assignee", "label", "before"];

/// Which enquiries the list shows. It travels in links, so that opening one keeps the list as it is.
#[derive(Clone)]
pub struct View(Vec<(&'static str, String)>);

impl View {
    pub fn read(asked: &Fields) -> Self {
        Self(KEYS.into_iter().filter_map(|key| Some((key, asked.given(key)?.into()))).collect())
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|(known, _)| *known == key).map(|(_, value)| value.as_str())
    }

    pub fn filter(&self) -> Filter {
        Filter {
            state: self.get("state").and_then(|state| state.parse().ok()),
            snoozed: self.get("state") == Some("snoozed"),
            assignee: self.get("assignee").map(|id| id.parse().map_or(Assignee::Nobody, Assignee::Account)),
            label: self.get("label").map(Into::into),
            query: self.get("q").map(Into::into),
            before: self.get("before").map(Into::into),
        }
    }

    /// From its first page, with one key set or, given nothing, left out.
    pub fn with(&self, key: &'static str, value: &str) -> Self {
        let others = self.0.iter().filter(|(other, _)| ![key, "before"].contains(other)).cloned();
        Self(others.chain((!value.is_empty()).then(|| (key, value.into()))).collect())
    }

    pub fn link(&self, path: &str) -> String {
        let query = url::form_urlencoded::Serializer::new(String::new()).extend_pairs(&self.0).finish();
        if query.is_empty() { path.into() } else { format!("{path}?{query}") }
    }
}
