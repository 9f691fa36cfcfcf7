//! Side effects. A job is written in the transaction of its cause, leased, retried with back-off, and kept when dead.
//!
//! It holds ids, never anybody's text, and works out from the database what is still to do. So asking twice for the
//! same job makes one, and erasing a conversation leaves nothing to send.

mod backlog;
mod queue;
mod worker;

use std::time::{Duration, Instant};

use chrono::TimeDelta;
pub(crate) use queue::{Job, enqueue, enqueuing};

use crate::{Error, Platform, Time, db::stored_as_text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Kind {
    ConfirmBuyer,
    TellBuyer,
    VerifyCallback,
    CallBack,
    ExpireQuote,
    MeasureReplies,
    TellTeam,
    TellMember,
    RemindTeam,
    RemindMember,
    Wake,
    Welcome,
    HasAccount,
    ResetPassword,
    Invite,
    TellStanding,
    WarnOfLimit,
    AlertOperator,
    Webhook,
    TellOfMoney,
    FollowAccount,
    FollowPayment,
    FollowSubscription,
    ChargeEnquiry,
    CheckPriceLink,
    TellOfPriceLink,
}

/// Each lane has workers of its own, so that a stranger's slow server cannot hold up mail.
#[derive(Clone, Copy, strum::EnumString, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
enum Lane {
    Mail,
    Calls,
    Chores,
    Stripe,
}

stored_as_text!(Kind, Lane);

/// Why a job did not finish. The text names no person or address, since operators see it.
#[derive(Clone)]
pub(crate) enum Unfinished {
    /// It is not yet time. This counts as no attempt.
    Until(Time),
    Retry(String),
    Dead(String),
    /// What the job was about is gone, so nothing is left to do.
    Moot,
}

pub(crate) type Outcome = Result<(), Unfinished>;

impl From<Error> for Unfinished {
    fn from(error: Error) -> Self {
        match error {
            Error::NotFound => Self::Moot,
            other => Self::Retry(other.to_string()),
        }
    }
}

impl Kind {
    fn lane(self) -> Lane {
        match self {
            Self::ConfirmBuyer | Self::TellBuyer | Self::TellMember | Self::RemindMember => Lane::Mail,
            Self::Welcome | Self::HasAccount | Self::ResetPassword | Self::Invite => Lane::Mail,
            Self::TellStanding | Self::WarnOfLimit | Self::AlertOperator | Self::TellOfMoney => Lane::Mail,
            Self::TellOfPriceLink => Lane::Mail,
            Self::VerifyCallback | Self::CallBack | Self::Webhook | Self::CheckPriceLink => Lane::Calls,
            Self::FollowAccount | Self::FollowPayment | Self::FollowSubscription | Self::ChargeEnquiry => Lane::Stripe,
            Self::ExpireQuote | Self::MeasureReplies | Self::TellTeam | Self::RemindTeam | Self::Wake => Lane::Chores,
        }
    }

    /// The pause after this many failures, or `None` to give up, which comes after about three days.
    fn back_off(self, failures: u32) -> Option<TimeDelta> {
        // An address that has not proved to want our calls gets few.
        let most = if self == Self::VerifyCallback { 5 } else { 24 };
        (failures < most).then(|| TimeDelta::seconds(3_i64.pow(failures.min(9)).min(4 * 3_600)))
    }
}

impl Platform {
    /// For the note that something was sent. It waits out a short outage, since giving up would send it again.
    pub(crate) async fn insist<T, F: Future<Output = crate::Result<T>>>(
        &self,
        note: impl Fn() -> F,
    ) -> crate::Result<T> {
        let started = Instant::now();
        loop {
            match note().await {
                Err(Error::Storage(_))
                    if started.elapsed() < Duration::from_secs(45) && !self.stopping.is_cancelled() =>
                {
                    tokio::time::sleep(Duration::from_millis(250)).await;
                }
                outcome => return outcome,
            }
        }
    }

    async fn perform(&self, kind: Kind, subject: &str) -> Outcome {
        let id = subject.parse().unwrap_or_default();
        match kind {
            Kind::ConfirmBuyer => self.ask_buyer_to_confirm(subject).await,
            Kind::TellBuyer => self.tell_buyer(subject).await,
            Kind::VerifyCallback => self.verify_callback(subject).await,
            Kind::CallBack => self.call_back(subject).await,
            Kind::ExpireQuote => self.expire_quote(subject).await,
            Kind::MeasureReplies => Ok(self.measure_replies(id).await?),
            Kind::TellTeam => self.tell_team(subject).await,
            Kind::RemindTeam => self.remind_team(subject).await,
            Kind::TellMember | Kind::RemindMember => self.tell_member(subject, kind == Kind::RemindMember).await,
            Kind::Wake => self.wake(subject).await,
            Kind::Welcome | Kind::HasAccount => self.welcome(id, kind == Kind::HasAccount).await,
            Kind::ResetPassword => self.send_reset(id).await,
            Kind::Invite => self.send_invitation(id).await,
            Kind::TellStanding => self.tell_standing(subject).await,
            Kind::WarnOfLimit => self.send_limit_warning(subject).await,
            Kind::AlertOperator => self.alert_operator(id).await,
            Kind::TellOfMoney => self.tell_of_money(subject).await,
            Kind::FollowAccount => self.follow_account(id).await,
            Kind::FollowPayment => self.follow_payment(subject).await,
            Kind::FollowSubscription => self.follow_subscription(id).await,
            Kind::ChargeEnquiry => self.charge_enquiry(subject).await,
            Kind::CheckPriceLink => self.check_price_link(id).await,
            Kind::TellOfPriceLink => self.tell_of_price_link(subject).await,
            Kind::Webhook => self.deliver(subject).await,
        }
    }
}
