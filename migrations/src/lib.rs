//! The database schema. One SQL text serves SQLite and PostgreSQL.

/// Applied in order; a database's version is how many of them it has had. Never edit one that is released.
pub const STEPS: &[&str] = &[include_str!("../sql/0001_first.sql"), include_str!("../sql/0002_price_lists.sql")];
