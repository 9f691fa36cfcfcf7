//! Prices, estimates and price lists, through their public interface. The expected answers are model-labelled.

mod documents;
mod estimates;
mod export;
mod layouts;
mod limits;
mod questions;
mod random_layouts;
mod reader;
mod sample_layouts;
mod samples;
mod schema_org;
mod shop_exports;
mod strategies;
mod terms;
mod trades;
mod typed_prices;
mod workbooks;
