use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    match tradedoor::run(tradedoor::Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
