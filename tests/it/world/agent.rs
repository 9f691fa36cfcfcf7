use reqwest::{Client, RequestBuilder};
use serde_json::{Value, json};

use super::merged;

pub const MODERN: &str = "2026-07-28";
pub const VERSIONS: [&str; 4] = ["2025-03-26", "2025-06-18", "2025-11-25", MODERN];

/// Speaks MCP over plain HTTP, so that a test can also say what no well-behaved client would.
#[derive(Clone)]
pub struct Agent {
    pub url: String,
    pub http: Client,
    version: &'static str,
    forwarded_for: Option<String>,
    key: Option<String>,
}

/// An opened enquiry.
#[derive(Clone)]
pub struct Ticket(pub Value);

impl Ticket {
    pub fn id(&self) -> &str {
        self.0["conversation_id"].as_str().unwrap()
    }

    pub fn token(&self) -> &str {
        self.0["access_token"].as_str().unwrap()
    }

    pub fn page(&self) -> String {
        format!("/admin/enquiries/{}", self.id())
    }

    /// The path of the buyer's page.
    pub fn buyer(&self) -> String {
        url::Url::parse(self.0["buyer_url"].as_str().unwrap()).unwrap().path().into()
    }

    /// The id and token, and more arguments.
    pub fn and(&self, more: Value) -> Value {
        merged(json!({ "conversation_id": self.id(), "access_token": self.token() }), more)
    }
}

impl Agent {
    pub fn new(server: &str, slug: &str) -> Self {
        let http = super::http_builder().build().unwrap();
        Self { url: format!("{server}/s/{slug}/mcp"), http, version: MODERN, forwarded_for: None, key: None }
    }

    pub fn directory(server: &str) -> Self {
        Self::new(server, "").at(format!("{server}/mcp"), None)
    }

    pub fn at(self, url: String, key: Option<&str>) -> Self {
        Self { url, key: key.map(Into::into), ..self }
    }

    pub fn speaking(&self, version: &'static str) -> Self {
        Self { version, ..self.clone() }
    }

    pub fn from(&self, forwarded_for: &str) -> Self {
        Self { forwarded_for: Some(forwarded_for.into()), ..self.clone() }
    }

    pub fn request(&self, method: &str, mut params: Value) -> RequestBuilder {
        let mut request = self.http.post(&self.url).header("mcp-protocol-version", self.version);
        if self.version == MODERN {
            params["_meta"] = json!({
                "io.modelcontextprotocol/protocolVersion": MODERN,
                "io.modelcontextprotocol/clientCapabilities": {},
            });
            request = request.header("mcp-method", method);
            if let Some(name) = params["name"].as_str().or(params["uri"].as_str()) {
                request = request.header("mcp-name", name);
            }
        }
        if let Some(key) = &self.key {
            request = request.bearer_auth(key);
        }
        if let Some(address) = &self.forwarded_for {
            request = request.header("x-forwarded-for", address);
        }
        request.json(&json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }))
    }

    pub async fn rpc(&self, method: &str, params: Value) -> Value {
        let response = self.request(method, params).send().await.unwrap();
        let (status, body) = (response.status(), response.text().await.unwrap());
        assert_eq!(status, 200, "{body}");
        serde_json::from_str(&body).unwrap()
    }

    /// The structured result, or the text of a tool error. Checks the shape that every result must have.
    pub async fn try_call(&self, tool: &str, arguments: Value) -> Result<Value, String> {
        let answer = self.rpc("tools/call", json!({ "name": tool, "arguments": arguments })).await;
        let result = &answer["result"];
        let text = result["content"][0]["text"].as_str().unwrap_or_else(|| panic!("no text in {answer}"));
        if result["isError"] == true {
            assert_eq!(result.get("structuredContent"), None, "an error is text alone");
            return Err(text.into());
        }
        assert_eq!(serde_json::from_str::<Value>(text).unwrap(), result["structuredContent"]);
        assert!(!has_null(&result["structuredContent"]), "absent values are left out: {text}");
        Ok(result["structuredContent"].clone())
    }

    pub async fn call(&self, tool: &str, arguments: Value) -> Value {
        self.try_call(tool, arguments).await.unwrap_or_else(|error| panic!("{tool} failed: {error}"))
    }

    pub async fn error(&self, tool: &str, arguments: Value) -> String {
        self.try_call(tool, arguments).await.expect_err(tool)
    }

    /// Every page of a list, each of which must be of a size that clients show whole.
    pub async fn pages(&self, tool: &str, list: &str, mut arguments: Value) -> Vec<Value> {
        let mut items = Vec::new();
        loop {
            let page = self.call(tool, arguments.clone()).await;
            assert!(page.to_string().len() <= 16_384);
            items.extend(page[list].as_array().unwrap().clone());
            match page.get("next_cursor") {
                Some(cursor) => arguments["cursor"] = cursor.clone(),
                None => return items,
            }
        }
    }

    pub async fn service_id(&self, name: &str) -> String {
        let services = self.pages("get_services", "services", json!({})).await;
        services.iter().find(|service| service["name"] == name).unwrap()["service_id"].as_str().unwrap().into()
    }

    pub async fn try_enquire(&self, more: Value) -> Result<Ticket, String> {
        let arguments = json!({ "subject": "Leaking boiler", "initial_message": "Can you come this week?" });
        self.try_call("create_enquiry", merged(arguments, more)).await.map(Ticket)
    }

    pub async fn enquire(&self, more: Value) -> Ticket {
        self.try_enquire(more).await.unwrap()
    }

    pub async fn read(&self, ticket: &Ticket) -> Value {
        self.call("get_conversation", ticket.and(json!({}))).await
    }

    pub async fn respond(&self, ticket: &Ticket, quote_id: &str, decision: &str) -> Result<Value, String> {
        self.try_call("respond_to_quote", ticket.and(json!({ "quote_id": quote_id, "decision": decision }))).await
    }

    pub async fn say(&self, ticket: &Ticket, message: &str) -> Value {
        self.call("send_message", ticket.and(json!({ "message": message }))).await
    }
}

fn has_null(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(has_null),
        Value::Object(fields) => fields.values().any(has_null),
        other => other.is_null(),
    }
}
