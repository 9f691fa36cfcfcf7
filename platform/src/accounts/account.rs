use std::collections::HashMap;

use crate::{
    Error, Result, Time,
    db::{On, Tx, rows, sql, values},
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
