//! Enquiries, and the conversations that they open.

mod access;
mod append;
mod callback;
mod comparison;
mod context;
mod details;
mod entry;
mod message;
mod news;
mod open;
mod pace;
mod privacy;
mod progress;
mod read;
mod retry;
mod seat;
mod several;

pub use access::{EnquiryAccess, resume_keys};
pub(crate) use append::Append;
pub use comparison::Comparison;
pub use context::{Context, MAX_NOTES};
pub use details::{Details, Enquiry, MAX_MESSAGE, MAX_SUBJECT};
pub use entry::{Entry, EntryKind, History};
pub use message::{Message, Sent};
pub use news::Watch;
pub use open::{Opened, Way};
pub(crate) use open::{day_allowance, first_number_at};
pub use progress::{Author, State};
pub use read::{Conversation, MAX_WAIT};
pub use seat::Seat;
pub use several::{Asked, MAX_ASKED};

use std::sync::Arc;

use crate::db::{Batcher, Db};

/// What this process holds for enquiries: the two queues of writes, and who waits for what.
pub(crate) struct Desk {
    opens: Batcher<open::Open>,
    appends: Batcher<append::Append>,
    news: Arc<news::News>,
}

impl Desk {
    pub fn new(db: &Db) -> Self {
        let news = Arc::new(news::News::new(db.has_signals()));
        let (of_opens, of_appends) = (news.clone(), news.clone());
        Self {
            opens: Batcher::start(db.clone(), move |open: &open::Open, stored| {
                of_opens.publish(open.tenant.id, &stored.id, 1);
            }),
            appends: Batcher::start(db.clone(), move |append: &append::Append, done| {
                of_appends.publish(append.tenant.id, &append.conversation_id, done.progress.position);
            }),
            news,
        }
    }
}
