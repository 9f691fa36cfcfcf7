//! Confirming an address and resetting a password. A link works once, since using it changes what it was signed over.

use chrono::TimeDelta;

use super::{Member, check_password};
use crate::{
    Error, Platform, Result, Time,
    db::{Row, Tx, sql},
    input::{Checker, normal_email},
    jobs::{Job, Kind, Outcome, enqueue},
    limits::{Address, Allowance, spend, window_end},
    mail::Notice,
    random_token,
    suppliers::next_revision,
};

const CONFIRM: &str = "confirm account";
const RESET: &str = "reset password";
/// In an hour, which is also how long a link works: so whoever uses them up leaves the owner a good link.
const RESETS_PER_ACCOUNT: u32 = 3;
const RESETS_PER_ADDRESS: u32 = 20;

/// Confirms the account and the suppliers that it owns. Call it before anything else in the transaction is locked.
async fn confirm(tx: &mut Tx, account_id: i64, now: Time) -> Result<()> {
    let revision = next_revision(tx).await?;
    sql("UPDATE accounts SET confirmed = 1 WHERE id = $1").bind(account_id).run(&mut *tx).await?;
    let owned = sql("UPDATE suppliers SET confirmed = 1, revision = $2, edited_at = $3
         WHERE confirmed = 0 AND id IN (SELECT supplier_id FROM members WHERE account_id = $1 AND role = 'owner')");
    owned.bind(account_id).bind(revision).bind(now).run(tx).await.map(drop)
}

/// Gives the account to whoever has proved that the address is theirs, and ends every login.
pub(super) async fn take_over(tx: &mut Tx, account_id: i64, hash: &str, now: Time) -> Result<()> {
    next_revision(tx).await?;
    // What an unconfirmed account has set up may be a stranger's.
    let set = sql(
        "UPDATE accounts SET password_hash = $2, totp_secret = CASE WHEN confirmed = 1 THEN totp_secret END WHERE id = $1",
    );
    set.bind(account_id).bind(hash).run(&mut *tx).await?;
    sql("DELETE FROM logins WHERE account_id = $1").bind(account_id).run(&mut *tx).await?;
    confirm(tx, account_id, now).await
}

impl Platform {
    fn state_of(&self, account: &Row) -> Result<String> {
        let hash: Option<String> = account.optional("password_hash")?;
        Ok(self.secret.pseudonym(&format!("{}{}", account.get::<i64>("confirmed")?, hash.unwrap_or_default())))
    }

    /// A token that ends when the account is confirmed or its password changes.
    pub(super) fn sign_account(&self, purpose: &str, account: &Row, valid_for: TimeDelta) -> Result<String> {
        Ok(self.sign(purpose, &[&account.get::<i64>("id")?.to_string(), &self.state_of(account)?], valid_for))
    }

    pub(super) async fn signed_account<'a>(
        &self,
        on: impl Into<crate::db::On<'a>>,
        purpose: &str,
        token: &str,
    ) -> Result<Row> {
        let [id, state] = self.signed_fields(purpose, token)?;
        let account = sql("SELECT * FROM accounts WHERE id = $1").bind(id.parse::<i64>().ok()).one(on).await?;
        if self.state_of(&account)? == state { Ok(account) } else { Err(Error::NotFound) }
    }

    pub async fn resend_confirmation(&self, member: &Member) -> Result<()> {
        let (id, mut tx) = (member.person()?.account_id, self.db.begin().await?);
        self.spend_mail_request(&mut tx, &id.to_string()).await?;
        enqueue(&mut tx, [Job::new(Kind::Welcome, id, self.now())]).await?;
        tx.commit().await
    }

    pub(crate) async fn confirmation_url(&self, account_id: i64) -> Result<String> {
        let account = sql("SELECT * FROM accounts WHERE id = $1").bind(account_id).one(&self.db).await?;
        Ok(self.links.to(&format!("/verify/{}", self.sign_account(CONFIRM, &account, TimeDelta::days(7))?)))
    }

    /// The mail after a sign-up, which alone tells whether the address had an account.
    pub(crate) async fn welcome(&self, account_id: i64, had_account: bool) -> Outcome {
        let account = sql("SELECT email, confirmed FROM accounts WHERE id = $1").bind(account_id).one(&self.db).await?;
        let message_id = format!("{account_id}.{}", random_token());
        let notice = match (had_account, account.get("confirmed")?) {
            (true, _) => Notice {
                subject: "You already have a Tradedoor account",
                text: "Somebody tried to sign up with this address, which has an account already, so nothing was changed. \
                       If that was you, log in with your earlier password or choose a new one.",
                link_label: "Choose a new password",
                link: self.links.to("/reset"),
                message_id,
            },
            (false, true) => return Ok(()),
            (false, false) => Notice {
                subject: "Confirm your email address for Tradedoor",
                text: "Confirm this address, and we will email you each enquiry so that you can answer it between jobs.",
                link_label: "Confirm my address",
                link: self.confirmation_url(account_id).await?,
                message_id,
            },
        };
        self.send_notice(&account.get::<String>("email")?, notice).await
    }

    /// Checks the link, and changes nothing.
    pub async fn check_confirmation(&self, token: &str) -> Result<()> {
        self.signed_account(&self.db, CONFIRM, token).await.map(drop)
    }

    pub async fn confirm_account(&self, token: &str) -> Result<()> {
        let id = self.signed_account(&self.db, CONFIRM, token).await?.get("id")?;
        let mut tx = self.db.begin().await?;
        confirm(&mut tx, id, self.now()).await?;
        tx.commit().await?;
        self.follow_revisions().await
    }

    /// Does the same, as far as the caller can tell, whether or not the address has an account.
    pub async fn request_reset(&self, email: &str, address: Address) -> Result<()> {
        let (email, now) = (normal_email(email), self.now());
        let hourly = |of: &str, limit| {
            [Allowance {
                name: format!("resets:{}", self.secret.pseudonym(of)),
                limit,
                ends_at: window_end(now, TimeDelta::hours(1)),
            }]
        };
        let mut tx = self.db.begin().await?;
        if spend(&mut tx, &hourly(&address.to_string(), self.limits.per_address(RESETS_PER_ADDRESS))).await?.is_some() {
            return Err(Error::Limited("Too many requests have come from your network. Try again in an hour.".into()));
        }
        let is_allowed = spend(&mut tx, &hourly(&email, RESETS_PER_ACCOUNT)).await?.is_none();
        if let Some(account) =
            sql("SELECT id FROM accounts WHERE email = $1").bind(&email).optional(&mut tx).await?.filter(|_| is_allowed)
        {
            enqueue(&mut tx, [Job::new(Kind::ResetPassword, account.get::<i64>("id")?, now)]).await?;
        }
        tx.commit().await
    }

    pub(crate) async fn send_reset(&self, account_id: i64) -> Outcome {
        let account = sql("SELECT * FROM accounts WHERE id = $1").bind(account_id).one(&self.db).await?;
        let notice = Notice {
            subject: "Choose a new Tradedoor password",
            text: "This link lets you choose a new password. It works once, for an hour.",
            link_label: "Choose a new password",
            link: self.links.to(&format!("/reset/{}", self.sign_account(RESET, &account, TimeDelta::hours(1))?)),
            message_id: format!("{account_id}.{}", random_token()),
        };
        let email: String = account.get("email")?;
        if account.get("confirmed")? {
            self.send_mail(notice.to(&email)).await
        } else {
            self.send_notice(&email, notice).await
        }
    }

    /// Checks the link, and changes nothing.
    pub async fn check_reset(&self, token: &str) -> Result<()> {
        self.signed_account(&self.db, RESET, token).await.map(drop)
    }

    /// Logs nobody in, so that it is no way round the second step.
    pub async fn reset_password(&self, token: &str, password: &str) -> Result<()> {
        self.check_reset(token).await?;
        let hash = self.checked_hash(password).await?;
        let mut tx = self.db.begin().await?;
        // With that lock held, a second use of the link sees the first.
        next_revision(&mut tx).await?;
        let id = self.signed_account(&mut tx, RESET, token).await?.get("id")?;
        take_over(&mut tx, id, &hash, self.now()).await?;
        tx.commit().await
    }

    /// For operators, who vouch for the address by handing the password over. It also turns off the second step.
    pub async fn set_password(&self, email: &str, password: &str) -> Result<()> {
        let hash = self.checked_hash(password).await?;
        let account =
            sql("SELECT id FROM accounts WHERE email = $1").bind(normal_email(email)).optional(&self.db).await?;
        let id = account.ok_or_else(|| Error::invalid("email", "No account has this address."))?.get("id")?;
        let mut tx = self.db.begin().await?;
        take_over(&mut tx, id, &hash, self.now()).await?;
        sql("UPDATE accounts SET totp_secret = NULL WHERE id = $1").bind(id).run(&mut tx).await?;
        tx.commit().await
    }

    async fn checked_hash(&self, password: &str) -> Result<String> {
        let mut check = Checker::default();
        check_password(&mut check, "password", password);
        check.finish()?;
        self.passwords.hash(password).await
    }
}
