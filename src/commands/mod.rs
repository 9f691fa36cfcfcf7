pub mod account;
pub mod backup;
pub mod catalogue;
pub mod doctor;
mod import_report;
pub mod key;
pub mod loadtest;
pub mod operator;
pub mod plan;
pub mod secret;
pub mod serve;
pub mod stdio;
mod stripe;
pub mod supplier;
pub mod throw_away;

/// As in `1 supplier` and `2 suppliers`.
fn counted(number: u64, thing: &str) -> String {
    format!("{number} {thing}{}", if number == 1 { "" } else { "s" })
}
