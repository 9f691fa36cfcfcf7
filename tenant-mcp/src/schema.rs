//! Tool schemas in the plain subset of JSON Schema that every client and model provider takes.

use rmcp::model::JsonObject;
use schemars::{JsonSchema, generate::SchemaSettings};
use serde_json::Value;

pub fn input<T: JsonSchema>() -> JsonObject {
    generate::<T>(SchemaSettings::draft2020_12().for_deserialize())
}

pub fn output<T: JsonSchema>() -> JsonObject {
    generate::<T>(SchemaSettings::draft2020_12().for_serialize())
}

fn generate<T: JsonSchema>(settings: SchemaSettings) -> JsonObject {
    let generator = settings.with(|settings| settings.inline_subschemas = true).into_generator();
    let Value::Object(mut root) = generator.into_root_schema_for::<T>().to_value() else { return JsonObject::new() };
    root.shift_remove("description");
    root.entry("properties").or_insert_with(|| JsonObject::new().into());
    simplify(&mut root);
    root
}

fn simplify(schema: &mut JsonObject) {
    // An optional value is shown by `required` alone, so "this or null" becomes "this".
    if let Some(Value::Array(options)) = schema.shift_remove("anyOf")
        && let Some(Value::Object(option)) = options.into_iter().find(|option| option["type"] != "null")
    {
        for (keyword, value) in option {
            schema.entry(keyword).or_insert(value);
        }
    }
    // schemars writes an enum whose values have comments as a choice between constants.
    if let Some(Value::Array(options)) = schema.shift_remove("oneOf") {
        let values =
            |option: &Value| option["enum"].as_array().cloned().unwrap_or_else(|| vec![option["const"].clone()]);
        schema.insert("type".into(), "string".into());
        schema.insert("enum".into(), options.iter().flat_map(values).collect());
    }
    if let Some(Value::Array(types)) = schema.get("type") {
        let only = types.iter().find(|name| *name != "null").cloned().unwrap_or_default();
        schema.insert("type".into(), only);
    }
    for keyword in ["$schema", "title", "format", "default", "exclusiveMinimum", "additionalProperties"] {
        schema.shift_remove(keyword);
    }
    // Doc comments keep their line breaks.
    let mut description = schema.get("description").and_then(Value::as_str).unwrap_or_default().replace('\n', " ");
    if let Some(Value::Array(values)) = schema.get_mut("enum") {
        values.retain(Value::is_string);
        description = format!("{description} One of: {}.", listed(values)).trim().to_owned();
    }
    if !description.is_empty() {
        schema.insert("description".into(), description.into());
    }

    if let Some(Value::Object(items)) = schema.get_mut("items") {
        simplify(items);
    }
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        properties.values_mut().filter_map(Value::as_object_mut).for_each(simplify);
    }
}

pub fn listed(values: &[Value]) -> String {
    values.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(", ")
}
