//! The directory: `/mcp`, the home page's search, asking several suppliers, and being found from outside.

mod discovery;
mod domain;
mod endpoint;
mod model;
mod quotes;
mod search;
