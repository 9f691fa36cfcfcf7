//! Mail, out and in.

mod buyer;
mod incoming;
mod mailbox;
mod outgoing;
mod post;
mod quoting;
mod replies;
mod reply_address;
mod team;
mod transport;

pub use buyer::BuyerMail;
pub use mailbox::Mailbox;
pub(crate) use post::Notice;
pub use transport::Transport;
