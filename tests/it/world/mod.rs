//! A running platform of a test's own, and the ways to use it.

mod agent;
mod browser;
mod directory;
mod furnished;
mod imap;
mod letters;
mod operator;
mod price_site;
mod program;
mod receiver;
mod smtp;
mod store;
mod stripe;
mod tamperer;

use std::num::NonZeroU32;

pub use agent::{Agent, MODERN, Ticket, VERSIONS};
pub use browser::{Browser, Seen};
pub use furnished::Furnished;
pub use imap::ImapServer;
pub use letters::Letter;
pub use operator::OPERATOR;
use platform::{
    Clock, Links, Platform, Reach, Settings, directory::DirectorySettings, limits::PlanChange, mail::Transport,
};
pub use price_site::PriceSite;
pub use program::{Program, Running};
pub use receiver::Receiver;
use serde_json::{Value, json};
pub use smtp::SmtpServer;
pub use store::Store;
pub use stripe::{FakeStripe, Fault};
pub use tamperer::{Tamperer, Trick};
use tokio::{sync::oneshot, task::JoinHandle};

pub const PASSWORD: &str = "a password for tests";
/// Early in a day and in a quarter of an hour, so that no allowance renews in the middle of a test.
const DAWN: &str = "2031-03-04T10:00:00Z";
const SENDER: &str = "Tradedoor <post@door.example>";
pub const SECRET: &str = "a secret that only tests use";

#[derive(Clone)]
pub struct Setup {
    pub address_limit: u32,
    pub public_url: Option<&'static str>,
    /// Lets a test pose as several callers, through `X-Forwarded-For`.
    pub behind_proxy: bool,
    /// Without it, mail is written to the test's folder.
    pub smtp_url: Option<String>,
    pub imap_url: Option<String>,
    pub reach: Reach,
    pub secret: &'static str,
    pub directory: DirectorySettings,
    pub has_stripe: bool,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            address_limit: 1_000,
            public_url: None,
            behind_proxy: false,
            smtp_url: None,
            imap_url: None,
            reach: Reach::AlsoLoopback,
            secret: SECRET,
            directory: DirectorySettings::default(),
            has_stripe: false,
        }
    }
}

pub struct World {
    pub url: String,
    pub platform: Platform,
    pub clock: Clock,
    pub store: Store,
    pub stripe: Option<FakeStripe>,
    setup: Setup,
    stop: oneshot::Sender<std::time::Duration>,
    serving: JoinHandle<platform::Result<()>>,
}

impl World {
    pub async fn new() -> Self {
        Self::with(Setup::default()).await
    }

    pub async fn with_stripe() -> Self {
        Self::with(Setup { has_stripe: true, ..Setup::default() }).await
    }

    pub async fn with(setup: Setup) -> Self {
        Self::with_store(Store::new().await, setup).await
    }

    pub async fn with_store(store: Store, setup: Setup) -> Self {
        let clock = Clock::default();
        clock.set(DAWN.parse().unwrap());
        let stripe = if setup.has_stripe { Some(FakeStripe::start(clock.clone()).await) } else { None };
        let world = Self::start(store, clock, stripe, setup).await;
        world.platform.set_plan("open", PlanChange::default()).await.unwrap();
        world
    }

    async fn start(store: Store, clock: Clock, stripe: Option<FakeStripe>, setup: Setup) -> Self {
        let listener = tradedoor::server::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        // Where a command that runs beside this server looks for it.
        std::fs::write(store.folder().join("secret"), SECRET).unwrap();
        let settings = Settings {
            database: store.location(),
            secret: Some(setup.secret.parse().unwrap()),
            links: Links::new(setup.public_url.unwrap_or(&url).parse().unwrap()),
            address_limit: NonZeroU32::new(setup.address_limit).unwrap(),
            mail: match &setup.smtp_url {
                Some(url) => Transport::smtp(url, SENDER),
                None => Transport::folder(store.folder().join("mail"), SENDER),
            }
            .unwrap(),
            mailbox: setup.imap_url.as_deref().map(|url| platform::mail::Mailbox::new(url).unwrap()),
            reach: setup.reach,
            cache_megabytes: platform::DEFAULT_CACHE_MEGABYTES,
            stripe: stripe.as_ref().map(|stripe| stripe.client_for(&url)),
            clock: clock.clone(),
        };
        let platform = Platform::open(settings).await.unwrap();
        platform.start_directory(setup.directory.clone()).await.unwrap();
        let proxies = if setup.behind_proxy { vec!["127.0.0.1/32".parse().unwrap()] } else { vec![] };
        let (stop, stopped) = oneshot::channel();
        let (stopped, most) = (async { stopped.await.unwrap_or_default() }, tradedoor::server::DEFAULT_MAX_CONNECTIONS);
        let serving = tokio::spawn(tradedoor::server::serve(platform.clone(), listener, proxies, most, stopped));
        Self { url, platform, clock, store, stripe, setup, stop, serving }
    }

    /// Another server on the same database.
    pub async fn second_node(&self) -> Self {
        Self::start(self.store.clone(), self.clock.clone(), self.stripe.clone(), self.setup.clone()).await
    }

    pub async fn restart(self) -> Self {
        drop(self.stop);
        self.serving.await.unwrap().unwrap();
        Self::start(self.store, self.clock, self.stripe, self.setup).await
    }

    pub async fn restart_with_secret(mut self, secret: &'static str) -> Self {
        self.setup.secret = secret;
        self.restart().await
    }

    /// A plumber with three services and no limits, whose owner is `{slug}@example.com`.
    pub async fn supplier(&self, slug: &str) -> Agent {
        let services = json!([
            { "name": "Boiler service", "category": "Heating", "description": "A yearly check.", "price": "£85" },
            { "name": "Labour", "category": "Heating", "price": "£45 per hour" },
            { "name": "Bathroom refit", "category": "Bathrooms", "price": "POA" },
        ]);
        self.supplier_with(slug, json!({ "services": services, "capabilities": ["Gas", "Oil"] })).await
    }

    /// `fields` are those of a line of `supplier import`.
    pub async fn supplier_with(&self, slug: &str, fields: Value) -> Agent {
        let email = format!("{slug}@example.com");
        let line = json!({ "slug": slug, "name": format!("{slug} Ltd"), "description": "Plumbers.", "email": email, "plan": "open" });
        let checked = self.platform.check_suppliers(&merged(line, fields).to_string()).await.unwrap();
        self.platform.import_suppliers(checked, drop).await.unwrap();
        self.agent(slug)
    }

    /// Waits until every job that is due has run.
    pub async fn settle(&self) {
        eventually("the jobs are done", async || !self.platform.has_due_jobs().await.unwrap()).await;
    }

    pub async fn after(&self, pause: chrono::TimeDelta) {
        self.clock.advance(pause);
        self.settle().await;
    }

    /// All that has been written to one address, oldest first.
    pub async fn mail_to(&self, address: &str) -> Vec<Letter> {
        self.settle().await;
        Letter::in_folder(&self.store.folder().join("mail")).into_iter().filter(|letter| letter.to == address).collect()
    }

    pub fn agent(&self, slug: &str) -> Agent {
        Agent::new(&self.url, slug)
    }

    pub async fn key(&self, slug: &str, scope: &str) -> String {
        self.platform
            .create_key(&self.platform.as_operator(slug).await.unwrap(), "Test", scope.parse().unwrap())
            .await
            .unwrap()
    }

    /// A supplier's own assistant.
    pub fn inbox(&self, key: &str) -> Agent {
        self.agent("").at(format!("{}/inbox/mcp", self.url), Some(key))
    }

    pub async fn account_id(&self, email: &str) -> String {
        self.store.sql(&format!("SELECT CAST(id AS TEXT) FROM accounts WHERE email = '{email}'")).await.remove(0)
    }

    /// Somebody whom `owner` has invited, logged in.
    pub async fn colleague(&self, owner: &Browser, email: &str, role: &str) -> Browser {
        owner.post("/admin/team", &[("email", email), ("role", role)]).await.is(303);
        let browser = self.browser();
        browser.post(&self.mail_to(email).await[0].link(), &[("password", PASSWORD)]).await.redirects_to("/login");
        browser.log_in(email, PASSWORD).await.redirects_to("/admin");
        browser
    }

    pub fn browser(&self) -> Browser {
        Browser::new(&self.url)
    }

    /// The supplier's owner, logged in.
    pub async fn owner(&self, slug: &str) -> Browser {
        let email = format!("{slug}@example.com");
        self.platform.set_password(&email, PASSWORD).await.unwrap();
        let browser = self.browser();
        browser.log_in(&email, PASSWORD).await.redirects_to("/admin");
        browser
    }
}

pub fn merged(mut base: Value, more: Value) -> Value {
    base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    base
}

/// One field of every item in a list.
pub fn each(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

/// For what another process or a background task brings about.
pub async fn eventually(what: &str, holds: impl AsyncFn() -> bool) {
    for _ in 0..600 {
        if holds().await {
            return;
        }
        tokio::time::sleep(std::time::Duration::from_millis(50)).await;
    }
    panic!("this never happened: {what}");
}

fn http_builder() -> reqwest::ClientBuilder {
    // reqwest builds no client without a TLS provider, even for plain HTTP.
    #[expect(deprecated, reason = "ring is the platform's provider")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    reqwest::Client::builder().no_proxy().tls_certs_only([]).redirect(reqwest::redirect::Policy::none())
}
