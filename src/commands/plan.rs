use std::{num::NonZeroU32, str::FromStr};

use platform::{
    Platform,
    limits::{Plan, PlanChange},
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Create a plan or change it. A limit that is left out stays as it is; a new plan has none
    Set {
        name: String,
        /// Tool calls a second, or "unlimited"
        #[arg(long, value_name = "N")]
        calls_per_second: Option<Limit<NonZeroU32>>,
        /// New enquiries a day, or "unlimited"
        #[arg(long, value_name = "N")]
        enquiries_per_day: Option<Limit<u32>>,
        /// Megabytes of attachments, or "unlimited"
        #[arg(long, value_name = "N")]
        storage_mb: Option<Limit<u32>>,
    },
    /// Show every plan
    List,
}

#[derive(Clone)]
pub struct Limit<T>(Option<T>);

impl<T: FromStr> FromStr for Limit<T> {
    type Err = T::Err;

    fn from_str(text: &str) -> Result<Self, T::Err> {
        if text.eq_ignore_ascii_case("unlimited") { Ok(Self(None)) } else { text.parse().map(Some).map(Self) }
    }
}

fn describe(plan: &Plan) -> String {
    let limit = |limit: Option<u32>| limit.map_or("unlimited".into(), |limit| limit.to_string());
    let (calls, enquiries) = (limit(plan.calls_per_second.map(Into::into)), limit(plan.enquiries_per_day));
    format!(
        "{}: {calls} calls a second, {enquiries} enquiries a day, {} MB of files",
        plan.name,
        limit(plan.storage_megabytes)
    )
}

impl Command {
    pub async fn run(self, platform: &Platform) -> anyhow::Result<()> {
        let plans = match self {
            Self::List => platform.plans().await?,
            Self::Set { name, calls_per_second, enquiries_per_day, storage_mb } => {
                let change = PlanChange {
                    calls_per_second: calls_per_second.map(|limit| limit.0),
                    enquiries_per_day: enquiries_per_day.map(|limit| limit.0),
                    storage_megabytes: storage_mb.map(|limit| limit.0),
                };
                vec![platform.set_plan(&name, change).await?]
            }
        };
        plans.iter().for_each(|plan| println!("{}", describe(plan)));
        Ok(())
    }
}
