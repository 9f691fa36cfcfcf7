//! JSON-LD, parsed one level at a time, so that a large document is never a tree in memory.

use std::collections::HashMap;

use serde_json::value::RawValue;

#[derive(Clone, Default)]
pub struct Node<'a>(HashMap<String, &'a RawValue>);

/// The members of an array, or the one value that stands for an array of one.
pub fn members(value: &RawValue) -> Vec<&RawValue> {
    if value.get().starts_with('[') { serde_json::from_str(value.get()).unwrap_or_default() } else { vec![value] }
}

/// `Offer` for `https://schema.org/Offer` and `schema:Offer`.
fn local(name: &str) -> &str {
    name.rsplit(['/', ':']).next().unwrap_or(name)
}

fn scalar(value: &RawValue) -> Option<String> {
    match value.get().as_bytes().first()? {
        b'"' => serde_json::from_str(value.get()).ok(),
        b'{' | b'[' | b'n' => None,
        _ => Some(value.get().into()),
    }
}

impl<'a> Node<'a> {
    pub fn new(value: &'a RawValue) -> Option<Self> {
        let fields: HashMap<String, &RawValue> = serde_json::from_str(value.get()).ok()?;
        Some(Self(
            fields
                .into_iter()
                .map(|(key, value)| (if key.contains(':') { local(&key).into() } else { key }, value))
                .collect(),
        ))
    }

    /// The bytes of JSON that its properties take.
    pub fn size(&self) -> usize {
        self.0.values().map(|value| value.get().len()).sum()
    }

    pub fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    /// Whether it only points to a node that is described elsewhere.
    pub fn is_reference(&self) -> bool {
        self.has("@id") && self.0.keys().all(|key| key.starts_with('@'))
    }

    pub fn values(&self, key: &str) -> Vec<&'a RawValue> {
        self.0.get(key).map(|value| members(value)).unwrap_or_default()
    }

    pub fn child(&self, key: &str) -> Option<Self> {
        Self::new(self.values(key).first()?)
    }

    /// A property's text, or that of the thing it names.
    pub fn text(&self, key: &str) -> Option<String> {
        let value = *self.values(key).first()?;
        let inner =
            || Self::new(value).and_then(|node| ["@value", "name"].iter().find_map(|key| scalar(node.0.get(*key)?)));
        scalar(value).or_else(inner).filter(|text| !text.trim().is_empty())
    }

    /// Whether a property such as `@type` names one of `terms`.
    pub fn names(&self, key: &str, terms: &[&str]) -> bool {
        self.values(key).into_iter().filter_map(scalar).any(|term| terms.contains(&local(&term)))
    }

    pub fn is(&self, types: &[&str]) -> bool {
        self.names("@type", types) || self.names("type", types)
    }
}
