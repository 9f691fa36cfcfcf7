pub mod account;
pub mod plan;
pub mod serve;
pub mod supplier;
