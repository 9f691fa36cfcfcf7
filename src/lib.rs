//! The `tradedoor` program: flags, wiring, start and stop.

mod commands;
mod demo;
mod monitoring;
pub mod server;
mod storage;

use clap::{CommandFactory, Parser, Subcommand};
use commands::{
    account, backup, catalogue, doctor, key, loadtest, operator, plan, secret, serve, stdio, supplier, throw_away,
};
use monitoring::log;

/// Gives every supplier an MCP endpoint: real prices, enquiries and human replies for AI agents.
#[derive(Parser)]
#[command(version)]
pub struct Cli {
    #[command(flatten)]
    storage: storage::Storage,
    #[command(flatten)]
    log: log::LogOptions,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Serve a few fictional suppliers, kept apart from real data
    Demo(serve::Options),
    /// Serve the platform
    Serve(serve::Options),
    /// Check the database, public URL, proxy, mail, Stripe and search model, with the settings of serve
    Doctor(serve::Options),
    /// Write all data to one file, while the server runs
    Backup(backup::Backup),
    /// Load a backup into a new SQLite or PostgreSQL database
    Restore(backup::Restore),
    /// Measure a throw-away server, or with --url a running one
    Loadtest(Box<loadtest::Command>),
    #[command(hide = true)]
    ThrowAway(serve::Options),
    /// Print a script that completes commands in a shell
    Completions { shell: clap_complete::Shell },
    /// Add and remove suppliers
    #[command(subcommand)]
    Supplier(supplier::Command),
    /// Import and export a supplier's price list
    #[command(subcommand)]
    Catalogue(catalogue::Command),
    /// Serve one supplier's endpoint on standard input and output
    Stdio(stdio::Options),
    /// Set what suppliers may use
    #[command(subcommand)]
    Plan(plan::Command),
    /// Add and remove the people who use the console
    #[command(subcommand)]
    Operator(operator::Command),
    /// Make keys for suppliers' and operators' own assistants
    #[command(subcommand)]
    Key(key::Command),
    /// Change the secret that nodes start with
    #[command(subcommand)]
    Secret(secret::Command),
    /// Help somebody into their account
    #[command(subcommand)]
    Account(account::Command),
}

pub fn run(Cli { storage, log, command }: Cli) -> anyhow::Result<()> {
    log::start(&log)?;
    tokio::runtime::Runtime::new()?.block_on(async {
        match command {
            Command::Demo(options) => demo::run(storage, options).await,
            Command::Serve(options) => serve::run(storage, options).await,
            Command::Doctor(options) => doctor::run(storage, options).await,
            Command::Backup(command) => command.run(storage).await,
            Command::Restore(command) => command.run(storage).await,
            Command::Loadtest(command) => command.run(storage).await,
            Command::ThrowAway(options) => throw_away::serve(storage, options).await,
            Command::Completions { shell } => print_completions(shell),
            Command::Supplier(command) => storage.with(async |platform| command.run(platform).await).await,
            Command::Stdio(options) => stdio::run(storage, options).await,
            Command::Catalogue(command) => {
                storage.reaching(command.reach(), async |platform| command.run(platform).await).await
            }
            Command::Operator(command) => storage.with(async |platform| command.run(platform).await).await,
            Command::Key(command) => storage.with(async |platform| command.run(platform).await).await,
            Command::Secret(command) => storage.with(async |platform| command.run(&storage, platform).await).await,
            Command::Plan(command) => storage.with(async |platform| command.run(platform).await).await,
            Command::Account(command) => storage.with(async |platform| command.run(platform).await).await,
        }
    })
}

fn print_completions(shell: clap_complete::Shell) -> anyhow::Result<()> {
    // The generator would panic at a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "tradedoor", &mut script);
    Ok(std::io::Write::write_all(&mut std::io::stdout(), &script)?)
}
