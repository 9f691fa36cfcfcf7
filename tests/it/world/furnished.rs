//! A platform with something of every kind in it, and the proof that its users' credentials still open it elsewhere.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Clock, PASSWORD, PriceSite, Receiver, Setup, Store, Ticket, World, each};

const DRAWING: &[u8] = b"%PDF-1.7 \x00\xff\xfe not text";
const MESSAGE: &str = "Two lines,\n\"quoted\" \\ and naïve: 水 🚿";

/// What users hold. None of it is in the database as it stands here.
#[derive(Serialize, Deserialize)]
pub struct Furnished {
    ticket: Value,
    comparison: String,
    cookie: String,
    inbox_key: String,
    invitation: String,
    bill: String,
    operator_key: String,
    payment: String,
    ledger: String,
}

fn enquiry() -> Value {
    json!({ "initial_message": MESSAGE, "contact_email": "buyer@example.com", "request_id": "the-first-enquiry-of-all" })
}

impl World {
    /// A server on a database that is there already, with its clock where a new world's starts.
    pub async fn on(store: Store) -> Self {
        let clock = Clock::default();
        clock.set(super::DAWN.parse().unwrap());
        Self::start(store, clock, None, Setup::default()).await
    }

    /// Leaves the database as the server left it.
    pub async fn stopped(self) -> Store {
        drop(self.stop);
        self.serving.await.unwrap().unwrap();
        self.store
    }

    /// A subscriber that has been paid for a quote. Returns the path of the payment's page, and the supplier's ledger.
    async fn furnish_with_money(&self) -> (String, String) {
        self.sell_plan("flex", &["5", "0.40", "20"]).await;
        let shop = self.shop("seller", "GBP").await.with_bank().await.with_cards().await;
        shop.subscribe("flex").await;
        let deal = shop.deal("250", "100%").await;
        deal.pay().await;
        (deal.url().replace(&self.url, ""), shop.owner.get("/admin/ledger.csv").await.is(200).html.clone())
    }

    /// Returns an operator's key.
    async fn furnish_console(&self) -> String {
        self.operator().await.post("/operator/settings", &[("terms", "Be fair")]).await.is(303);
        let key = self.platform.create_operator_key(&self.platform.command_line(), "Kept", None).await.unwrap();
        self.browser().post("/s/rival/report", &[("complaint", "spam"), ("text", "Too keen")]).await;
        key
    }

    /// The world must have Stripe.
    pub async fn furnish(&self) -> Furnished {
        let (agent, owner) = (self.supplier("acme").await, self.owner("acme").await);
        self.supplier("rival").await;
        self.supplier("gone").await;
        self.platform.erase_supplier(&self.platform.as_operator("gone").await.unwrap()).await.unwrap();
        owner.follow(&PriceSite::start("Name,Price\nBoiler service,£90\nLabour,£45 per hour").await.url).await;
        owner.paste("Name,Price\nNot yet published,£1").await;
        owner.post("/admin/replies", &[("title", "Thanks"), ("text", "Thank you, {name}")]).await.is(303);
        owner.post("/admin/team", &[("email", "new@example.com"), ("role", "member")]).await.is(303);
        owner.post("/admin/tools/webhooks", &[("url", &Receiver::start().await.url)]).await.is(303);
        agent.call("get_services", json!({ "query": "boiler" })).await;

        let ticket = agent.enquire(enquiry()).await;
        agent.call("save_notes", ticket.and(json!({ "notes": "Ask about Friday" }))).await;
        owner.attach(&ticket.page(), "The plan", &[("plan.pdf", DRAWING)]).await.is(303);
        owner.quote(&ticket, &[]).await;
        owner.post(&format!("{}/notes", ticket.page()), &[("note", "Bring a ladder")]).await.is(303);
        owner.triage(&ticket, "label:urgent").await.is(303);
        let inbox_key = self.key("acme", "draft").await;
        self.inbox(&inbox_key).call("reply", json!({ "conversation_id": ticket.id(), "message": "A draft" })).await;
        let (comparison, _) = self.directory().ask(&["acme", "rival"], json!({})).await;
        let bank = [("account_name", "Acme"), ("account_number", "12345678"), ("current_password", PASSWORD)];
        owner.post("/admin/payments", &bank).await.is(303);
        let job = agent.enquire(json!({})).await;
        let quote = owner.quote(&job, &[("upfront", "100%")]).await;
        let bill = agent.respond(&job, &quote, "accept").await.unwrap()["payment"]["url"]
            .as_str()
            .unwrap()
            .replace(&self.url, "");
        let received = [("do", "received"), ("amount", "40"), ("seen", "0")];
        owner.post(&format!("{}/quotes/{quote}/payments", job.page()), &received).await.is(303);
        owner.get("/admin?q=boiler").await.is(200);
        let spam = agent.enquire(json!({ "subject": "Cheap pills", "initial_message": "Buy now" })).await;
        owner.triage(&spam, "block").await.is(303);

        let ((payment, ledger), operator_key) = (self.furnish_with_money().await, self.furnish_console().await);

        let login = self.browser().log_in("acme@example.com", PASSWORD).await;
        let invitation = self.mail_to("new@example.com").await[0].link();
        self.settle().await;
        self.indexed().await;
        self.platform.flush_usage().await.unwrap();
        let cookie = login.header("set-cookie").split(';').next().unwrap().into();
        Furnished {
            ticket: ticket.0,
            comparison: comparison.buyer(),
            cookie,
            inbox_key,
            invitation,
            bill,
            operator_key,
            payment,
            ledger,
        }
    }
}

impl Furnished {
    pub async fn all_works_in(&self, world: &World) {
        let (agent, ticket, stranger) = (world.agent("acme"), Ticket(self.ticket.clone()), world.browser());
        assert_eq!(each(&agent.call("get_pricing", json!({})).await["prices"], "amount")[0], "90.00");
        assert_eq!(world.found("boiler", json!({})).await.as_array().unwrap().len(), 2);

        let conversation = agent.read(&ticket).await;
        assert_eq!(conversation["messages"][0]["text"], MESSAGE);
        let file = agent.http.get(conversation["messages"][1]["attachments"][0]["url"].as_str().unwrap());
        assert_eq!(file.send().await.unwrap().bytes().await.unwrap(), DRAWING);
        assert_eq!(agent.call("get_context", ticket.and(json!({}))).await["memory"]["notes"], "Ask about Friday");
        let retried = agent.enquire(enquiry()).await;
        assert_eq!((retried.id(), retried.token()), (ticket.id(), ticket.token()));
        stranger.get(&ticket.buyer()).await.is(200).shows("plan.pdf");
        stranger.get(&self.comparison).await.is(200).shows("rival Ltd");
        stranger.get(&self.invitation).await.is(200);
        stranger.get(&self.bill).await.shows("Pay £60.00").shows("12345678");

        let by_cookie = agent.http.get(format!("{}{}", world.url, ticket.page())).header("cookie", &self.cookie);
        stranger.send(by_cookie).await.is(200).shows("Bring a ladder").shows("urgent").shows("A draft");
        let found = world.inbox(&self.inbox_key).call("list_enquiries", json!({ "query": "naïve" })).await;
        assert_eq!(each(&found["enquiries"], "conversation_id"), json!([ticket.id()]));

        let operator = world.agent("").at(format!("{}/operator/mcp", world.url), Some(&self.operator_key));
        assert!(operator.call("list_reports", json!({})).await.to_string().contains("Too keen"));
        stranger.get("/terms").await.shows("Be fair");
        stranger.get(&self.payment).await.shows("Paid. Thank you");
        let seller = world.browser();
        seller.log_in("seller@example.com", PASSWORD).await.redirects_to("/admin");
        seller.get("/admin/plan").await.shows("Your plan: flex");
        assert_eq!(seller.get("/admin/ledger.csv").await.shows("250.00").html, self.ledger);

        let owner = world.browser();
        owner.log_in("acme@example.com", PASSWORD).await.redirects_to("/admin");
        owner.reply(&ticket, "Still here").await;
        owner.get("/admin/ledger.csv").await.shows("payment,bank_transfer,Q-0002,GBP,40.00");
        let quote = conversation["quotes"][0]["quote_id"].as_str().unwrap();
        assert_eq!(agent.respond(&ticket, quote, "accept").await.unwrap()["quote"]["status"], "accepted");
        world.supplier("newcomer").await.enquire(json!({})).await;
    }
}
