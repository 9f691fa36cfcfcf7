//! Tradedoor's MCP endpoints: thin doors onto the platform, tolerant of how real clients behave.

mod arguments;
mod http;
mod page;
mod schema;
mod server;
mod tools;

pub use http::{Endpoints, ROUTES, Route, is_probe, not_found};
