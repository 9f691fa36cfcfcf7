//! Bends arguments, as clients really send them, into the shape of the tool's schema, or says what is wrong.

use heck::ToSnakeCase;
use platform::{
    Error, Problem,
    money::{Decimal, MAX_DECIMALS},
};
use rmcp::model::JsonObject;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::schema::listed;

/// A list of wrong items would otherwise make an error as long as the request.
const MOST_PROBLEMS: usize = 10;

pub fn read<T: DeserializeOwned>(given: JsonObject, schema: &JsonObject) -> platform::Result<T> {
    let mut problems = Vec::new();
    let arguments = object(given, schema, "", &mut problems);
    if !problems.is_empty() {
        problems.truncate(MOST_PROBLEMS);
        return Err(Error::Invalid(problems));
    }
    serde_path_to_error::deserialize(Value::Object(arguments))
        .map_err(|error| Error::invalid(error.path().to_string(), format!("{}.", error.inner())))
}

/// What clients put in an optional argument that they do not use.
fn is_absent(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => matches!(text.trim(), "" | "null" | "undefined"),
        Value::Array(items) => items.iter().all(is_absent),
        Value::Object(fields) => fields.is_empty(),
        _ => false,
    }
}

fn object(given: JsonObject, schema: &JsonObject, path: &str, problems: &mut Vec<Problem>) -> JsonObject {
    let no_properties = JsonObject::new();
    let properties = schema.get("properties").and_then(Value::as_object).unwrap_or(&no_properties);
    let required = schema.get("required").and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
    let is_required = |name: &str| required.iter().any(|required| required == name);

    let mut found = JsonObject::new();
    for (key, value) in given {
        let exact = properties.contains_key(&key);
        let name = if exact { key } else { key.to_snake_case() };
        // A required text may really be the word "null".
        let absent = if is_required(&name) { value.is_null() } else { is_absent(&value) };
        if properties.contains_key(&name) && !absent && (exact || !found.contains_key(&name)) {
            found.insert(name, value);
        }
    }
    for (name, property) in properties.iter().filter_map(|(name, property)| Some((name, property.as_object()?))) {
        let field = || if path.is_empty() { name.clone() } else { format!("{path}.{name}") };
        match found.get_mut(name) {
            Some(value) => *value = conform(value.take(), property, &field(), problems),
            None if is_required(name) => {
                problems.push(Problem { field: field(), message: format!("This is required. {}", expected(property)) });
            }
            None => {}
        }
    }
    found
}

fn conform(value: Value, schema: &JsonObject, field: &str, problems: &mut Vec<Problem>) -> Value {
    let wanted = schema.get("type").and_then(Value::as_str).unwrap_or_default();
    let value = match value {
        Value::String(text) if wanted != "string" => serde_json::from_str(&text).unwrap_or(Value::String(text)),
        other => other,
    };
    let minimum = schema.get("minimum").and_then(Value::as_f64).unwrap_or(f64::MIN);
    let conformed = match (wanted, value) {
        ("string", Value::String(text)) => match schema.get("enum").and_then(Value::as_array) {
            Some(values) => values.iter().find(|value| **value == text.to_snake_case()).cloned(),
            None => Some(text.into()),
        },
        ("string", value @ (Value::Number(_) | Value::Bool(_))) if !schema.contains_key("enum") => {
            Some(value.to_string().into())
        }
        ("number", value) => value.as_f64().is_some_and(|number| number >= minimum).then_some(value),
        ("integer", value) => value.as_f64().filter(|n| n.fract() == 0.0 && *n >= minimum).map(|n| (n as i64).into()),
        ("boolean", value @ Value::Bool(_)) => Some(value),
        ("object", Value::Object(fields)) => Some(object(fields, schema, field, problems).into()),
        ("array", value) => schema.get("items").and_then(Value::as_object).map(|item_schema| {
            let items = as_items(value, item_schema).into_iter().filter(|item| !is_absent(item)).enumerate();
            items.map(|(index, item)| conform(item, item_schema, &format!("{field}[{index}]"), problems)).collect()
        }),
        _ => None,
    };
    conformed.unwrap_or_else(|| {
        problems.push(Problem { field: field.into(), message: expected(schema) });
        Value::Null
    })
}

/// A lone value stands for a list of one, and `{"a": 1}` for a list of pairs such as `[{"key": "a", "value": 1}]`.
fn as_items(value: Value, item_schema: &JsonObject) -> Vec<Value> {
    let names: Vec<_> =
        item_schema.get("properties").and_then(Value::as_object).into_iter().flat_map(JsonObject::keys).collect();
    match (value, &names[..]) {
        (Value::Array(items), _) => items,
        (Value::Object(map), [key, value]) if !map.keys().any(|given| given.to_snake_case() == **key) => {
            let pairs = map.into_iter().filter(|(_, given)| !is_absent(given));
            pairs.map(|(name, given)| serde_json::json!({ *key: name, *value: given })).collect()
        }
        (single, _) => vec![single],
    }
}

fn expected(schema: &JsonObject) -> String {
    if let Some(values) = schema.get("enum").and_then(Value::as_array) {
        return format!("Valid values: {}.", listed(values));
    }
    let what = match schema.get("type").and_then(Value::as_str).unwrap_or_default() {
        "string" => "text".into(),
        "integer" => "a whole number".into(),
        "number" => "a number".into(),
        "boolean" => "true or false".into(),
        "array" => "a list".into(),
        _ => {
            let names = schema.get("required").and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
            format!("an object with {}", listed(names))
        }
    };
    match schema.get("minimum") {
        Some(minimum) => format!("Give {what}, {minimum} or more."),
        None => format!("Give {what}."),
    }
}

/// A number that keeps the digits it was written with.
#[derive(serde::Deserialize, schemars::JsonSchema)]
#[schemars(description = "")]
pub struct Amount(#[schemars(with = "f64")] serde_json::Number);

impl Amount {
    pub fn decimal(&self) -> Option<Decimal> {
        let text = self.0.to_string();
        // A client's own arithmetic leaves tails such as 0.30000000000000004.
        let exact = text.parse().or_else(|_| Decimal::from_scientific(&text)).ok();
        exact.map(|exact: Decimal| exact.round_dp(MAX_DECIMALS).normalize())
    }
}
