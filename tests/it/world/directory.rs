use serde_json::{Value, json};

use super::{Agent, Ticket, World, each, eventually, merged};

impl World {
    pub fn directory(&self) -> Agent {
        Agent::directory(&self.url)
    }

    pub async fn json_at(&self, path: &str) -> Value {
        serde_json::from_str(&self.browser().get(path).await.is(200).html).unwrap()
    }

    /// Waits until `/ready` says that no supplier waits to be indexed.
    pub async fn indexed(&self) {
        eventually("all are indexed", async || self.json_at("/ready").await["search"]["pending"] == 0).await;
    }

    /// The slugs that a search finds, once the index is up to date.
    pub async fn found(&self, query: &str, more: Value) -> Value {
        self.indexed().await;
        let found = self.directory().call("search_suppliers", merged(json!({ "query": query }), more)).await;
        each(&found["suppliers"], "slug")
    }
}

impl Agent {
    /// The result of `request_quotes`, and its conversations.
    pub async fn ask(&self, suppliers: &[&str], more: Value) -> (Ticket, Vec<Ticket>) {
        let enquiry =
            json!({ "suppliers": suppliers, "subject": "New boiler", "initial_message": "What would it cost?" });
        let asked = self.call("request_quotes", merged(enquiry, more)).await;
        let tickets = asked["enquiries"].as_array().unwrap().iter().cloned().map(Ticket).collect();
        (Ticket(asked), tickets)
    }
}
