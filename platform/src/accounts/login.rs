//! Logging in and out, and changing one's password.

use chrono::TimeDelta;

use super::{Member, check_password};
use crate::{
    Error, Platform, Result, Time,
    db::{Tx, sql},
    input::{Checker, normal_email},
    limits::{Address, Allowance, refund, spend, window_end},
    secret::{fingerprint, random_token},
};

pub const LOGIN_DAYS: i64 = 30;

/// Failed attempts in a quarter of an hour. One address runs out long before it can lock the account's owner out.
const FAILURES_PER_ACCOUNT_AND_ADDRESS: u32 = 8;
const FAILURES_PER_ADDRESS: u32 = 60;
const FAILURES_PER_ACCOUNT: u32 = 100;

/// The value of the login cookie. The database holds only its hash.
pub struct LoginToken(pub String);

pub(crate) async fn start_login(tx: &mut Tx, account_id: i64, supplier_id: i64, now: Time) -> Result<LoginToken> {
    let token = random_token();
    sql("INSERT INTO logins (token_hash, supplier_id, account_id, expires_at) VALUES ($1, $2, $3, $4)")
        .bind(fingerprint(&token))
        .bind(supplier_id)
        .bind(account_id)
        .bind(now + TimeDelta::days(LOGIN_DAYS))
        .run(tx)
        .await?;
    Ok(LoginToken(token))
}

impl Platform {
    pub async fn log_in(&self, email: &str, password: &str, address: Address) -> Result<LoginToken> {
        let wrong = || Error::invalid("password", "The email address or the password is wrong.");
        let (account_id, mut tx) = self.verify_password(email, password, address).await?.ok_or_else(wrong)?;
        let first = sql("SELECT m.supplier_id FROM members m JOIN suppliers s ON s.id = m.supplier_id
             WHERE m.account_id = $1 ORDER BY m.joined_at, s.slug LIMIT 1");
        let supplier_id = first.bind(account_id).optional(&mut tx).await?.ok_or_else(wrong)?.get("supplier_id")?;
        let token = start_login(&mut tx, account_id, supplier_id, self.now()).await?;
        tx.commit().await?;
        Ok(token)
    }

    pub async fn log_out(&self, member: &Member) -> Result<()> {
        sql("DELETE FROM logins WHERE token_hash = $1").bind(member.person()?.login).run(&self.db).await.map(drop)
    }

    /// Ends the account's other logins.
    pub async fn change_password(&self, member: &Member, current: &str, new: &str, address: Address) -> Result<()> {
        let mut check = Checker::default();
        check_password(&mut check, "new_password", new);
        check.finish()?;
        let hash = self.passwords.hash(new).await?;
        let verified = self.verify_password(member.email(), current, address).await?;
        let (id, mut tx) = verified.ok_or_else(|| Error::invalid("current_password", "This is not your password."))?;
        sql("UPDATE accounts SET password_hash = $2 WHERE id = $1").bind(id).bind(hash).run(&mut tx).await?;
        let others = sql("DELETE FROM logins WHERE account_id = $1 AND token_hash <> $2");
        others.bind(id).bind(member.person()?.login).run(&mut tx).await?;
        tx.commit().await
    }

    /// A throttled check. On success, the account and a transaction in which its password is still this one.
    async fn verify_password(&self, email: &str, password: &str, address: Address) -> Result<Option<(i64, Tx)>> {
        let email = normal_email(email);
        // Counted before the check and given back after it, so that parallel guesses gain nothing.
        let attempts = self.attempts(&email, address);
        let mut tx = self.db.begin().await?;
        if let Some(spent) = spend(&mut tx, &attempts).await? {
            let minutes = (attempts[spent].ends_at - self.now()).num_minutes() + 1;
            return Err(Error::Limited(format!("Too many failed attempts. Try again in {minutes} min.")));
        }
        tx.commit().await?;

        let account =
            sql("SELECT password_hash FROM accounts WHERE email = $1").bind(&email).optional(&self.db).await?;
        let stored: Option<String> = account.map(|row| row.optional("password_hash")).transpose()?.flatten();
        if !self.passwords.verify(password, stored.clone()).await? {
            return Ok(None);
        }
        let mut tx = self.db.begin().await?;
        refund(&mut tx, &attempts).await?;
        let unchanged = sql("SELECT id FROM accounts WHERE email = $1 AND password_hash = $2 {lock}");
        let account = unchanged.bind(&email).bind(stored).optional(&mut tx).await?;
        account.map(|row| Ok((row.get("id")?, tx))).transpose()
    }

    fn attempts(&self, email: &str, address: Address) -> [Allowance; 3] {
        let (account, address) = (self.secret.pseudonym(email), self.secret.pseudonym(&address.to_string()));
        let ends_at = window_end(self.now(), TimeDelta::minutes(15));
        let allowance = |of: String, limit| Allowance { name: format!("logins:{of}"), limit, ends_at };
        [
            allowance(format!("{account}:{address}"), FAILURES_PER_ACCOUNT_AND_ADDRESS),
            allowance(format!(":{address}"), self.limits.per_address(FAILURES_PER_ADDRESS)),
            allowance(format!("{account}:"), FAILURES_PER_ACCOUNT),
        ]
    }

    pub(crate) async fn drop_expired_logins(&self) -> Result<()> {
        sql("DELETE FROM logins WHERE expires_at < $1").bind(self.now()).run(&self.db).await.map(drop)
    }
}
