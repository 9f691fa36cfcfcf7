//! Money, prices as trades write them, and what an order costs at those prices. It needs no database.

pub mod estimate;
pub mod listing;
pub mod money;
pub mod price;
