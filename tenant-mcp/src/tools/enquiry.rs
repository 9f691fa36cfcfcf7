use platform::{
    Result,
    enquiries::{Author, Enquiry, MAX_MESSAGE, MAX_SUBJECT, State},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Call, Effect, Tool, ToolId};

pub struct CreateEnquiry;

#[derive(Deserialize, JsonSchema)]
pub struct Arguments {
    /// One line that says what is wanted.
    #[schemars(length(max = MAX_SUBJECT))]
    subject: String,
    /// The request, in plain text for a busy person, with enough detail to quote from.
    #[schemars(length(max = MAX_MESSAGE))]
    initial_message: String,
    /// The service that this is about. An id from get_services.
    #[serde(default)]
    service_id: String,
    /// Background on the wider project.
    #[serde(default)]
    project_summary: String,
    /// Technologies, materials or products involved.
    #[serde(default)]
    technologies: Vec<String>,
    /// Where the work or delivery would be.
    #[serde(default)]
    location: String,
    /// Your own reference for this enquiry. The supplier sees it.
    #[serde(default)]
    agent_reference: String,
    /// The user's name, if they agree to share it.
    #[serde(default)]
    contact_name: String,
    /// The user's email address, if they agree to share it. Once they confirm it, replies are mailed to them.
    #[serde(default)]
    contact_email: String,
    /// The user's budget with its currency, if they agree to share it.
    #[serde(default)]
    budget: String,
    /// When it is needed, as a date or in words.
    #[serde(default)]
    needed_by: String,
    /// Answers to the questions that get_services shows for the service.
    #[serde(default)]
    answers: Vec<Answer>,
    /// Only if you run a public HTTPS server: it is told when there is news, in Standard Webhooks form and with no
    /// content. It must first answer a callback.verification event with that event's challenge.
    #[serde(default)]
    callback_url: String,
    /// A fresh random id of 16 or more characters, such as a UUID. Repeating a call with the same id and arguments
    /// within 24 hours returns the same conversation and sends nothing twice.
    #[serde(default)]
    request_id: String,
}

#[derive(Deserialize, JsonSchema)]
struct Answer {
    question_id: String,
    /// Text, a number, one of the choices, or a date as YYYY-MM-DD.
    answer: String,
}

#[serde_with::skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct Opened {
    conversation_id: String,
    /// Needed with conversation_id for every later call. Keep it exactly as it is.
    access_token: String,
    state: State,
    /// Pass it to get_conversation as after.
    cursor: i64,
    /// The user's own private page for this conversation. Give it to them.
    buyer_url: String,
    /// Checks the signature of calls to callback_url. It is not shown again.
    callback_secret: Option<String>,
    /// When to look for a reply.
    check_after_seconds: u32,
    next_step: &'static str,
}

impl From<Arguments> for Enquiry {
    fn from(given: Arguments) -> Self {
        Self {
            subject: given.subject,
            initial_message: given.initial_message,
            service_id: given.service_id,
            project_summary: given.project_summary,
            technologies: given.technologies,
            location: given.location,
            agent_reference: given.agent_reference,
            contact_name: given.contact_name,
            contact_email: given.contact_email,
            budget: given.budget,
            needed_by: given.needed_by,
            answers: given.answers.into_iter().map(|given| (given.question_id, given.answer)).collect(),
            callback_url: given.callback_url,
            request_id: given.request_id,
        }
    }
}

impl Tool for CreateEnquiry {
    const ID: ToolId = ToolId::CreateEnquiry;
    const TITLE: &str = "Send an enquiry";
    const DESCRIPTION: &str = "Sends an enquiry or a request for a quotation to a person at this supplier. Call it only \
        when the user clearly wants to contact the supplier, never to test or to browse, and share only the personal \
        details that they agreed to. It commits the user to nothing. Give a fresh random request_id, so that a retry \
        is safe. Keep the conversation_id and access_token from the result: they are the only way back to the reply. \
        A person answers, which can take hours, so check back with get_conversation.";
    const EFFECT: Effect = Effect::OpensEnquiry;
    type Arguments = Arguments;
    type Output = Opened;

    async fn call(Call { platform, tenant, address, way, .. }: &Call, arguments: Arguments) -> Result<Opened> {
        let opened = platform.open_by(*way, tenant, &arguments.into(), Author::Agent, *address).await?;
        Ok(Opened {
            conversation_id: opened.conversation_id,
            access_token: opened.access_token,
            state: opened.state,
            cursor: opened.cursor,
            buyer_url: platform.links().to(&opened.buyer_path),
            callback_secret: opened.callback_secret,
            check_after_seconds: tenant.check_after_seconds(opened.state, platform.now()),
            next_step: "The enquiry is with the supplier. Keep conversation_id and access_token, and check back with \
                        get_conversation, passing cursor as after. Give the user buyer_url, where they can follow \
                        it and reply after this chat has ended.",
        })
    }
}
