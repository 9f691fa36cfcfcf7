//! Tests through the real doors: HTTP, the binary, official clients and a browser.
//!
//! They run on SQLite, or on PostgreSQL when `TRADEDOOR_TEST_POSTGRES` holds the URL of a server where they may
//! create databases. The ignored ones need more than Rust; `.ci/run` sets that up.

mod accounts;
mod admin;
mod arguments;
mod catalogue;
mod clients;
mod commands;
mod definitions;
mod enquiries;
mod estimates;
mod http;
mod import;
mod inbox;
mod isolation;
mod limits;
mod manual;
mod protocol;
mod replay;
mod retries;
mod storage;
mod world;
