use platform::Platform;
use url::Url;

use super::serve::public_url;
use crate::storage::Storage;

#[derive(clap::Args)]
pub struct Options {
    slug: String,
    /// The address of the server beside it, for the links in results
    #[arg(long, env = "TRADEDOOR_PUBLIC_URL", value_name = "URL", value_parser = public_url, default_value = crate::storage::DEFAULT_URL)]
    public_url: Url,
}

pub async fn run(storage: Storage, Options { slug, public_url }: Options) -> anyhow::Result<()> {
    let platform = Platform::open(storage.settings_for(public_url)?).await?;
    platform.as_operator(&slug).await?;
    platform.start_upkeep();
    let served = tenant_mcp::serve_stdio(platform.clone(), slug).await;
    platform.stop().await?;
    served.map_err(anyhow::Error::msg)
}
