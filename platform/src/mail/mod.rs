//! Mail, out and in.

mod buyer;
mod outgoing;
mod post;
mod transport;

pub use buyer::BuyerMail;
pub use transport::Transport;
