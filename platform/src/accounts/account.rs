use std::collections::HashMap;

use super::check_password;
use crate::{
    Error, Platform, Result, Time,
    db::{On, Tx, rows, sql, values},
    input::{Checker, normal_email},
    secret::random_id,
};

/// Returns the new account's id, or `None` if the address has one already.
pub(crate) async fn create(
    tx: &mut Tx,
    email: &str,
    hash: Option<&str>,
    confirmed: bool,
    now: Time,
) -> Result<Option<i64>> {
    let id = random_id();
    let insert =
        sql("INSERT INTO accounts (id, email, password_hash, confirmed, created_at) VALUES ($1, $2, $3, $4, $5)
         ON CONFLICT (email) DO NOTHING");
    let added = insert.bind(id).bind(email).bind(hash).bind(confirmed).bind(now).run(tx).await?;
    Ok((added > 0).then_some(id))
}

pub(crate) async fn create_without_passwords(tx: &mut Tx, emails: &[&str], now: Time) -> Result<()> {
    let accounts = emails.iter().map(|email| values![random_id(), *email, true, now]);
    let insert = "INSERT INTO accounts (id, email, confirmed, created_at) {rows} ON CONFLICT (email) DO NOTHING";
    rows(insert, accounts).run(tx).await.map(drop)
}

/// The accounts of these addresses, for an operator who gives them a supplier. Anyone can sign up under any
/// address, so an unconfirmed account is an error: it may be a stranger's.
pub(crate) async fn vouched_for<'a>(on: impl Into<On<'a>>, emails: &[&str]) -> Result<HashMap<String, Result<i64>>> {
    let select = "SELECT id, email, confirmed FROM accounts WHERE email IN ({rows})";
    let mut accounts = HashMap::new();
    for row in rows(select, emails.iter().map(|email| values![*email])).all(on).await? {
        let email: String = row.get("email")?;
        let id = if row.get("confirmed")? {
            row.get("id")
        } else {
            let advice = "Give its rightful owner a new password first, with `tradedoor account password`.";
            Err(Error::invalid("email", format!("Somebody signed up as {email} and has not confirmed it. {advice}")))
        };
        accounts.insert(email, id);
    }
    Ok(accounts)
}

impl Platform {
    /// For operators, who vouch for the address by handing the password over. Ends every login of the account.
    pub async fn set_password(&self, email: &str, password: &str) -> Result<()> {
        let mut check = Checker::default();
        check_password(&mut check, "password", password);
        check.finish()?;
        let hash = self.passwords.hash(password).await?;
        let mut tx = self.db.begin().await?;
        let update = sql("UPDATE accounts SET password_hash = $2, confirmed = 1 WHERE email = $1 RETURNING id");
        let account = update.bind(normal_email(email)).bind(hash).optional(&mut tx).await?;
        let id: i64 = account.ok_or_else(|| Error::invalid("email", "No account has this address."))?.get("id")?;
        sql("DELETE FROM logins WHERE account_id = $1").bind(id).run(&mut tx).await?;
        tx.commit().await
    }
}
