//! Walks every route and tool with every role. One that has no expectation here fails the test.

mod routes;
mod tools;

use reqwest::Method;
use serde_json::json;

use crate::world::{Browser, Ticket, World};

const MARKER: &str = "private-marker";
/// What holds one supplier's data, and must not change under anybody else's requests.
const TABLES: &[&str] = &[
    "members",
    "invitations",
    "api_keys",
    "webhooks",
    "notes",
    "saved_replies",
    "quotes",
    "payees",
    "payments",
    "files",
    "uploads",
    "imports",
    "import_answers",
    "price_links",
    "suppliers",
    "services",
    "conversations",
    "entries",
];

/// The ids of one supplier's things, real or made up.
#[derive(Clone)]
struct Things {
    slug: &'static str,
    ticket: Ticket,
    service: String,
    upload: String,
    quote: String,
    file: String,
    /// What stands for a credential in a path.
    link: String,
    /// An invitation, a key, a webhook and an account.
    ids: [String; 4],
    comparison: String,
}

impl Things {
    async fn of(world: &World, slug: &'static str, text: &str) -> Self {
        let (agent, owner) = (world.agent(slug), world.owner(slug).await);
        let upload =
            owner.paste(&format!("Name,Price,Cost\nLabour,50,{text}")).await.rsplit('/').next().unwrap().into();
        let ticket = agent.enquire(json!({ "subject": text, "initial_message": text, "contact_name": text })).await;
        let quote = owner.quote(&ticket, &[("terms", text)]).await;
        owner.attach(&ticket.page(), "", &[("plan.txt", text.as_bytes())]).await.is(303);
        let file = owner.get(&ticket.page()).await.between("/files/", "\"").into();
        let (asked, _) = world.directory().ask(&[slug], json!({ "subject": text })).await;
        owner.post(&format!("{}/notes", ticket.page()), &[("note", text)]).await.is(303);
        owner.post("/admin/replies", &[("title", "Hello"), ("text", text)]).await.is(303);
        owner.post("/admin/team", &[("email", &format!("{text}@example.com")), ("role", "member")]).await.is(303);
        owner.post("/admin/tools/keys", &[("name", text)]).await.is(200);
        owner.post("/admin/tools/webhooks", &[("url", &format!("{}/{text}", world.url))]).await.is(303);
        let mut ids = Vec::new();
        for (table, column) in
            [("invitations", "id"), ("api_keys", "id"), ("webhooks", "id"), ("members", "account_id")]
        {
            let select = format!(
                "SELECT CAST(t.{column} AS TEXT) FROM {table} t JOIN suppliers s ON s.id = t.supplier_id WHERE s.slug = '{slug}'"
            );
            ids.push(world.store.sql(&select).await.remove(0));
        }
        Self {
            slug,
            ids: ids.try_into().unwrap(),
            comparison: asked.buyer().rsplit('/').next().unwrap().into(),
            link: ticket.buyer()[3..].into(),
            ticket,
            upload,
            quote,
            file,
            service: agent.service_id("Labour").await,
        }
    }

    fn unknown() -> Self {
        let ticket =
            json!({ "conversation_id": "0190b6f4-0000-7000-8000-000000000000", "access_token": "babab-babab" });
        Self {
            slug: "nobody",
            ticket: Ticket(ticket),
            service: "labour-babab".into(),
            upload: "none".into(),
            quote: "none".into(),
            file: "none".into(),
            link: "none".into(),
            ids: ["1"; 4].map(Into::into),
            comparison: "none".into(),
        }
    }

    async fn visit(&self, browser: &Browser, method: &Method, route: &str, site: &str) -> crate::world::Seen {
        let path = route
            .replace("{slug}", self.slug)
            .replace("{upload_id}", &self.upload)
            .replace("{quote_id}", &self.quote)
            .replace("{file_id}", &self.file)
            .replace("{bill}", &format!("{}-babab", self.quote))
            .replace("{link}", &self.link)
            .replace("{key}", &self.comparison)
            .replace("{name}", &format!("1.0.0.127%2F{}", self.slug))
            .replace("{version}", "latest")
            .replace("{token}", &self.link)
            .replace("{plan}", "open")
            .replace("{format}", "json")
            .replace("{file}", "app.css")
            .replace("{conversation_id}", self.ticket.id())
            .replace("{service_id}", &self.service);
        assert!(!path.contains('{'), "{route} has a parameter that this test cannot fill");
        let named = ["uninvite", "revoke", "webhooks", "role"].iter().position(|part| route.contains(part));
        let id = named.map_or(self.ticket.id(), |which| &self.ids[which]);
        let form = [
            ("id", id),
            ("action", "read"),
            ("role", "owner"),
            ("listed", "on"),
            ("method", "file"),
            ("note", "Hello"),
            ("message", "Hello"),
            ("name", "Changed"),
            ("supplier", self.slug),
            ("decision", "accept"),
        ];
        let request = browser.request(method.clone(), &path).header("sec-fetch-site", site);
        let request = match (method.as_str(), route) {
            ("POST", "/admin/import") => request.multipart(reqwest::multipart::Form::new().text("pasted", "")),
            ("POST", _) => request.form(&form),
            _ => request,
        };
        browser.send(request).await
    }
}

async fn rows_of(world: &World, slug: &str) -> Vec<String> {
    world.settle().await;
    let id = world.store.sql(&format!("SELECT CAST(id AS TEXT) FROM suppliers WHERE slug = '{slug}'")).await.remove(0);
    let mut rows = Vec::new();
    for table in TABLES {
        rows.extend(world.store.dump(table).await.into_iter().filter(|row| row.contains(&id)));
    }
    rows
}
