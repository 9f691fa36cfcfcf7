use platform::{
    Result,
    files::{LINK_MINUTES, MAX_FILE_BYTES},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Call, Effect, Tool, ToolId, conversation::Key, rfc3339};

pub struct GetUploadLink;

#[derive(Deserialize, JsonSchema)]
pub struct Arguments {
    #[serde(flatten)]
    key: Key,
    /// The name that the supplier will see, such as floor-plan.pdf.
    file_name: String,
}

#[derive(Serialize, JsonSchema)]
pub struct UploadLink {
    /// PUT the file's bytes here, as in: curl -T FILE URL
    upload_url: String,
    max_bytes: usize,
    expires_at: String,
}

impl Tool for GetUploadLink {
    const ID: ToolId = ToolId::GetUploadLink;
    const TITLE: &str = "Get a link to send a file";
    const DESCRIPTION: &str = "Gives a short-lived link for sending the supplier a drawing, photo or document of up to \
        25 MB. This call sends nothing: an HTTP PUT of the file to the link adds it to the conversation. Send only \
        files that the user wants shared. If you cannot make HTTP requests, ask the user to attach the file on their \
        buyer_url page.";
    const EFFECT: Effect = Effect::ReadsConversation;
    type Arguments = Arguments;
    type Output = UploadLink;

    async fn call(call: &Call, Arguments { key, file_name }: Arguments) -> Result<UploadLink> {
        let expires_at = rfc3339(call.platform.now() + chrono::TimeDelta::minutes(LINK_MINUTES));
        let upload_url = call.platform.upload_url(&key.admit(call, Self::ID).await?, &file_name);
        Ok(UploadLink { upload_url, max_bytes: MAX_FILE_BYTES, expires_at })
    }
}
