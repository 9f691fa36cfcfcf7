use std::time::Duration;

use async_imap::{
    error::Error,
    types::{Fetch, UnsolicitedResponse},
};
use futures_util::TryStreamExt;

use super::{TIMEOUT, connect::Stream, within};

type Imap = async_imap::Session<Box<dyn Stream>>;

const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(120);
/// Servers may hang up on a client that has idled for half an hour.
const LONGEST_IDLE: Duration = Duration::from_secs(25 * 60);

/// After an error, or a call that was dropped half-way, every call fails: connect again.
pub struct Session {
    /// Taken for the length of each call, and put back only if that went well.
    imap: Option<Imap>,
    can_idle: bool,
    can_expunge_one: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Waiting {
    pub uid: u32,
    /// In bytes.
    pub size: usize,
}

impl Session {
    pub(super) async fn open(mut imap: Imap, folder: &str) -> Result<Self, Error> {
        let can = imap.capabilities().await?;
        imap.select(folder).await?;
        Ok(Self { imap: Some(imap), can_idle: can.has_str("IDLE"), can_expunge_one: can.has_str("UIDPLUS") })
    }

    /// The oldest first.
    pub async fn unseen(&mut self, most: usize) -> Result<Vec<Waiting>, String> {
        let mut imap = self.take()?;
        let listing = async {
            // Makes the server look for new mail, and shows a lost connection, which a search takes for "none".
            imap.run_command_and_check_ok("NOOP").await?;
            // This search covers all that was announced so far.
            while imap.unsolicited_responses.try_recv().is_ok() {}
            let mut uids = Vec::from_iter(imap.uid_search("UNSEEN UNDELETED").await?);
            uids.sort_unstable();
            uids.truncate(most);
            if uids.is_empty() {
                return Ok(Vec::new());
            }
            let set = uids.iter().map(u32::to_string).collect::<Vec<_>>().join(",");
            let sizes: Vec<_> = imap.uid_fetch(set, "RFC822.SIZE").await?.try_collect().await?;
            let size = |uid| sizes.iter().filter(|fetch| fetch.uid == Some(uid)).find_map(|fetch| fetch.size);
            Ok(uids.into_iter().filter_map(|uid| Some(Waiting { uid, size: size(uid)? as usize })).collect())
        };
        let waiting = within(TIMEOUT, "Listing mail", listing).await?;
        self.imap = Some(imap);
        Ok(waiting)
    }

    /// Leaves the mail unseen.
    pub async fn fetch(&mut self, uid: u32) -> Result<Vec<u8>, String> {
        self.download(uid, "BODY.PEEK[]", Fetch::body).await
    }

    pub async fn fetch_header(&mut self, uid: u32) -> Result<Vec<u8>, String> {
        self.download(uid, "BODY.PEEK[HEADER]", Fetch::header).await
    }

    /// Without UIDPLUS the mail is only flagged, since a plain EXPUNGE would take what others have flagged too.
    pub async fn delete(&mut self, uid: u32) -> Result<(), String> {
        self.run("Deleting a mail", format!(r"UID STORE {uid} +FLAGS.SILENT (\Seen \Deleted)")).await?;
        if self.can_expunge_one {
            self.run("Deleting a mail", format!("UID EXPUNGE {uid}")).await?;
        }
        Ok(())
    }

    pub async fn mark_seen(&mut self, uid: u32) -> Result<(), String> {
        self.run("Marking a mail as seen", format!(r"UID STORE {uid} +FLAGS.SILENT (\Seen)")).await
    }

    /// Returns when mail may have come since the last [`Self::unseen`], and after `timeout` at the latest.
    pub async fn wait_for_mail(&mut self, timeout: Duration) -> Result<(), String> {
        let imap = self.take()?;
        let mut announced = std::iter::from_fn(|| imap.unsolicited_responses.try_recv().ok());
        let has_come = announced.any(|news| matches!(news, UnsolicitedResponse::Exists(_)));
        let timeout = timeout.min(LONGEST_IDLE);
        self.imap = Some(if has_come {
            imap
        } else if self.can_idle {
            within(timeout + TIMEOUT, "Waiting for mail", idle(imap, timeout)).await?
        } else {
            tokio::time::sleep(timeout).await;
            imap
        });
        Ok(())
    }

    async fn download(&mut self, uid: u32, what: &str, pick: fn(&Fetch) -> Option<&[u8]>) -> Result<Vec<u8>, String> {
        let mut imap = self.take()?;
        let fetching = async { imap.uid_fetch(uid.to_string(), what).await?.try_collect().await };
        let fetched: Vec<Fetch> = within(DOWNLOAD_TIMEOUT, "Fetching a mail", fetching).await?;
        let bytes = fetched.iter().filter(|fetch| fetch.uid == Some(uid)).find_map(pick);
        let bytes = bytes.ok_or("Fetching a mail failed: the server no longer has it.")?.to_vec();
        self.imap = Some(imap);
        Ok(bytes)
    }

    /// The library's own `uid_store` and `uid_expunge` take a refusal for success.
    async fn run(&mut self, doing: &str, command: String) -> Result<(), String> {
        let mut imap = self.take()?;
        within(TIMEOUT, doing, imap.run_command_and_check_ok(command)).await?;
        self.imap = Some(imap);
        Ok(())
    }

    fn take(&mut self) -> Result<Imap, String> {
        self.imap.take().ok_or_else(|| "The connection to the mailbox was lost.".into())
    }
}

async fn idle(imap: Imap, timeout: Duration) -> Result<Imap, Error> {
    let announced = imap.unsolicited_responses.clone();
    let mut idle = imap.idle();
    idle.init().await?;
    // News may arrive ahead of the server's consent to idle.
    if announced.is_empty() {
        let (news, _keeps_waiting) = idle.wait();
        // The library's own timeout starts again with each of the server's keep-alives.
        if let Ok(news) = tokio::time::timeout(timeout, news).await {
            news?;
        }
    }
    idle.done().await
}
