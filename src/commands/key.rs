use platform::{Platform, accounts::Scope};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Make a key for /inbox/mcp, and print it alone
    Create {
        #[arg(long, value_name = "SLUG")]
        supplier: String,
        /// With draft, replies and quotes wait for a person to send them
        #[arg(long, default_value = "draft", value_parser = ["read", "draft", "send"])]
        scope: String,
        /// What the admin calls it
        #[arg(long, default_value = "Made by the operator")]
        name: String,
    },
}

impl Command {
    pub async fn run(self, platform: &Platform) -> anyhow::Result<()> {
        let Self::Create { supplier, scope, name } = self;
        println!(
            "{}",
            platform.create_key(&platform.as_operator(&supplier).await?, &name, scope.parse::<Scope>()?).await?
        );
        Ok(())
    }
}
