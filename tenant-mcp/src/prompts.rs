//! Ready-made requests that a user can pick. They hold our words and the user's, never the supplier's.

use platform::{Error, Result, suppliers::Tenant};
use rmcp::model::{CompletionInfo, GetPromptResult, JsonObject, Prompt, PromptArgument, PromptMessage, Role};

struct Template {
    name: &'static str,
    title: &'static str,
    description: &'static str,
    text: &'static str,
}

const PROMPTS: [Template; 2] = [
    Template {
        name: "scope_enquiry",
        title: "Scope an enquiry",
        description: "Work out what the supplier needs to know, and draft an enquiry that it can quote from.",
        text: "Help me write an enquiry that this supplier can quote from at once. Read get_provider_info and \
               get_services, and tell me if it does not seem to fit. Ask me the service's questions, and whatever \
               else is missing: where, when, how much, and my budget. Show me the draft, and call create_enquiry only \
               once I have agreed to it.",
    },
    Template {
        name: "compare_prices",
        title: "Compare prices",
        description: "Set this supplier's options side by side, from its published prices.",
        text: "Compare this supplier's options for me in a table, from get_services and get_pricing. Use \
               estimate_price for any quantity. Show units, minimums, tax and the supplier's notice. State no price \
               that is not in the data, and say so where a quotation is required. Send no enquiry.",
    },
];

pub fn list() -> Vec<Prompt> {
    let argument = |name, description| PromptArgument::new(name).with_description(description).with_required(false);
    let arguments =
        vec![argument("need", "What you need, in your own words"), argument("service_id", "A service to start from")];
    PROMPTS
        .iter()
        .map(|p| Prompt::new(p.name, Some(p.description), Some(arguments.clone())).with_title(p.title))
        .collect()
}

pub fn get(tenant: &Tenant, name: &str, arguments: &JsonObject) -> Result<GetPromptResult> {
    let unknown = || Error::invalid("name", format!("Valid values: {}.", PROMPTS.map(|prompt| prompt.name).join(", ")));
    let prompt = PROMPTS.iter().find(|prompt| prompt.name == name).ok_or_else(unknown)?;
    let given = |name| arguments.get(name).and_then(|value| value.as_str()).filter(|text| !text.trim().is_empty());
    let mut text = prompt.text.to_owned();
    if let Some(id) = given("service_id") {
        text += &format!("\n\nStart from the service with the id {}.", tenant.catalogue.require("service_id", id)?.id);
    }
    if let Some(need) = given("need") {
        text += &format!("\n\nWhat I need: {need}");
    }
    Ok(GetPromptResult::new(vec![PromptMessage::new_text(Role::User, text)]).with_description(prompt.description))
}

/// The ids that start with what is typed or, failing that, those of the services that its words find.
pub async fn complete(tenant: &Tenant, argument: &str, typed: &str) -> Result<CompletionInfo> {
    let mut info = CompletionInfo::default();
    if argument != "service_id" {
        return Ok(info);
    }
    let (catalogue, start) = (&tenant.catalogue, typed.trim().to_lowercase());
    let most = CompletionInfo::MAX_VALUES + 1;
    info.values = catalogue.ids_starting_with(&start).take(most).map(Into::into).collect();
    if info.values.is_empty() {
        info.values = catalogue.search(Some(typed), None).await?.from(0).take(most).map(|s| s.id.clone()).collect();
    }
    info.has_more = Some(info.values.len() == most);
    info.values.truncate(CompletionInfo::MAX_VALUES);
    Ok(info)
}
