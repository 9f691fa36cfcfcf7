use std::{
    net::SocketAddr,
    num::{NonZeroU32, NonZeroUsize},
    time::Duration,
};

use anyhow::Context;
use ipnet::IpNet;
use platform::{
    Platform, Reach, Settings,
    directory::{DEFAULT_MODEL, DirectorySettings},
    mail::{Mailbox, Transport},
};
use tokio::net::TcpListener;
use url::Url;

use crate::{
    monitoring::metrics,
    server,
    storage::{Storage, default_sender},
};

#[derive(clap::Args)]
pub struct Options {
    /// The address and port to listen on
    #[arg(long, env = "TRADEDOOR_LISTEN", default_value = "127.0.0.1:8080", value_name = "ADDRESS")]
    pub listen: String,
    /// The address that the outside world uses, such as https://tradedoor.example.com
    #[arg(long, env = "TRADEDOOR_PUBLIC_URL", value_name = "URL", value_parser = public_url)]
    pub public_url: Option<Url>,
    /// A proxy whose X-Forwarded-For is believed, as an address or a network; may be repeated
    #[arg(long, env = "TRADEDOOR_TRUSTED_PROXY", value_name = "CIDR", value_delimiter = ',', value_parser = network)]
    pub trusted_proxy: Vec<IpNet>,
    /// Serve Prometheus metrics at /metrics on this address, such as 127.0.0.1:9464. Keep it private
    #[arg(long, env = "TRADEDOOR_METRICS_LISTEN", value_name = "ADDRESS")]
    metrics_listen: Option<String>,
    /// Multiplies every per-address allowance, for load tests from one machine
    #[arg(long, env = "TRADEDOOR_ADDRESS_LIMIT", default_value = "1", value_name = "N")]
    address_limit: NonZeroU32,
    /// The most connections held at once. More are answered with 503, and idle ones are then closed
    #[arg(long, env = "TRADEDOOR_MAX_CONNECTIONS", default_value_t = server::DEFAULT_MAX_CONNECTIONS, value_name = "N")]
    max_connections: NonZeroUsize,
    /// How long to go on serving after SIGTERM while /health fails, so that load balancers move away first
    #[arg(long, env = "TRADEDOOR_DRAIN_SECONDS", default_value = "1", value_name = "N")]
    drain_seconds: u32,
    /// Memory for catalogues and remembered answers. What does not fit is read again when it is asked for
    #[arg(long, env = "TRADEDOOR_CACHE_MEGABYTES", default_value_t = platform::DEFAULT_CACHE_MEGABYTES, value_name = "N")]
    cache_megabytes: NonZeroU32,
    /// The mail server: smtps://user:password@host, or smtp://… for STARTTLS. Without it, mail is written to files
    #[arg(long, env = "TRADEDOOR_SMTP_URL", value_name = "URL", hide_env_values = true)]
    smtp_url: Option<String>,
    /// The mailbox where replies arrive: imaps://user:password@host. It must get the sender's mail, with any +tag
    #[arg(long, env = "TRADEDOOR_IMAP_URL", value_name = "URL", hide_env_values = true)]
    imap_url: Option<String>,
    /// The sender of our mail [default: the mailbox's address, or post@ the public host]
    #[arg(long, env = "TRADEDOOR_MAIL_FROM", value_name = "ADDRESS")]
    mail_from: Option<String>,
    /// The search model: a name on Hugging Face, fetched in the background; a folder; or none, for keywords alone
    #[arg(long, env = "TRADEDOOR_SEARCH_MODEL", default_value = DEFAULT_MODEL, value_name = "NAME|DIR|none")]
    pub search_model: String,
    /// The DNS server at which suppliers' proofs of a domain are looked up, such as 10.0.0.2:53 [default: the system's]
    #[arg(long, env = "TRADEDOOR_NAME_SERVER", value_name = "ADDRESS")]
    name_server: Option<SocketAddr>,
    /// Lets callbacks, webhooks and links to price lists go to this machine. For development only
    #[arg(long, env = "TRADEDOOR_ALLOW_LOOPBACK_CALLBACKS")]
    allow_loopback_callbacks: bool,
    #[command(flatten)]
    stripe: super::stripe::StripeOptions,
}

impl Options {
    /// Adds what only a server needs to the settings that every command has.
    pub fn apply_to(&self, settings: &mut Settings, storage: &Storage) -> anyhow::Result<()> {
        let mailbox = given(&self.imap_url).map(Mailbox::new).transpose();
        settings.mailbox = mailbox.map_err(anyhow::Error::msg).context("--imap-url is wrong")?;
        let own_address = settings.mailbox.as_ref().map(Mailbox::user).filter(|user| user.contains('@'));
        let sender = given(&self.mail_from).or(own_address).map_or_else(|| default_sender(&settings.links), Into::into);
        let mail = match given(&self.smtp_url) {
            Some(url) => Transport::smtp(url, &sender),
            None => Transport::folder(storage.outbox(), &sender),
        };
        settings.mail = mail.map_err(anyhow::Error::msg).context("--smtp-url or --mail-from is wrong")?;
        settings.stripe = self.stripe.client()?;
        settings.cache_megabytes = self.cache_megabytes;
        settings.address_limit = self.address_limit;
        if self.allow_loopback_callbacks {
            settings.reach = Reach::AlsoLoopback;
        }
        Ok(())
    }
}

/// A variable that is set but empty, as compose leaves them, counts as not set.
fn given(setting: &Option<String>) -> Option<&str> {
    setting.as_deref().filter(|text| !text.is_empty())
}

pub fn public_url(text: &str) -> Result<Url, &'static str> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https") && url.path() == "/");
    url.ok_or("give a scheme and a host with no path, such as https://tradedoor.example.com")
}

fn network(text: &str) -> Result<IpNet, &'static str> {
    let text = text.trim();
    let network = text.parse().or_else(|_| text.parse::<std::net::IpAddr>().map(IpNet::from));
    network.map_err(|_| "give an address or a network, such as 10.0.0.0/8")
}

/// A platform with its port bound, not yet answering.
pub struct Started {
    pub platform: Platform,
    directory: DirectorySettings,
    listener: TcpListener,
    trusted_proxies: Vec<IpNet>,
    max_connections: NonZeroUsize,
    drain: Duration,
    remark: Option<String>,
}

impl Started {
    pub async fn new(storage: &Storage, options: Options) -> anyhow::Result<Self> {
        let listener = server::bind(&options.listen).await;
        let listener =
            listener.with_context(|| format!("cannot listen on {} (--listen changes it)", options.listen))?;
        let bound = listener.local_addr()?;
        if options.public_url.is_none() && !(bound.ip().is_loopback() && options.trusted_proxy.is_empty()) {
            tracing::warn!(
                "no --public-url is set, so links name this machine and MCP calls to other names are refused"
            );
        }
        let own = if bound.ip().is_unspecified() { SocketAddr::from(([127, 0, 0, 1], bound.port())) } else { bound };
        let url = options.public_url.clone().map_or_else(|| format!("http://{own}").parse(), Ok)?;
        let mut settings = storage.settings_for(url)?;
        options.apply_to(&mut settings, storage)?;
        let mut remark = given(&options.smtp_url).is_none().then(|| {
            format!("No --smtp-url is set, so mail is written to {} and not sent.\n", storage.outbox().display())
        });
        let model = storage.model_source(&options.search_model);
        let platform = Platform::open(settings).await?;
        if let Some(address) = given(&options.metrics_listen) {
            let listener = server::bind(address).await;
            let listener =
                listener.with_context(|| format!("cannot listen on {address} (--metrics-listen changes it)"))?;
            *remark.get_or_insert_default() += &format!("Metrics are at http://{}/metrics\n", listener.local_addr()?);
            metrics::start(platform.clone(), listener)?;
        }
        let directory = DirectorySettings { model, name_server: options.name_server };
        Ok(Self {
            platform,
            directory,
            listener,
            trusted_proxies: options.trusted_proxy,
            max_connections: options.max_connections,
            drain: Duration::from_secs(options.drain_seconds.into()),
            remark,
        })
    }

    /// Prints `greeting`, then serves until Ctrl-C or SIGTERM.
    pub async fn serve(self, greeting: &str) -> anyhow::Result<()> {
        let started = self.platform.start_directory(self.directory).await;
        started.map_err(anyhow::Error::msg).context("--search-model is wrong")?;
        let stop = stop_signal(self.drain)?;
        print!(
            "Tradedoor is listening on http://{}\n{}{greeting}",
            self.listener.local_addr()?,
            self.remark.unwrap_or_default()
        );
        Ok(server::serve(self.platform, self.listener, self.trusted_proxies, self.max_connections, stop).await?)
    }
}

/// Gives how long to drain. Whoever presses Ctrl-C is not kept waiting.
#[cfg(unix)]
pub fn stop_signal(drain: Duration) -> std::io::Result<impl Future<Output = Duration>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! { _ = interrupt.recv() => Duration::ZERO, _ = terminate.recv() => drain }
    })
}

#[cfg(not(unix))]
pub fn stop_signal(_: Duration) -> std::io::Result<impl Future<Output = Duration>> {
    Ok(async {
        let _ = tokio::signal::ctrl_c().await;
        Duration::ZERO
    })
}

pub async fn run(storage: Storage, options: Options) -> anyhow::Result<()> {
    Started::new(&storage, options).await?.serve("").await
}
