//! Prices, estimates and price lists, through their public interface. The expected answers are model-labelled.

mod estimates;
mod export;
mod layouts;
mod limits;
mod questions;
mod reader;
mod samples;
mod schema_org;
mod shop_exports;
mod strategies;
mod typed_prices;
mod workbooks;
