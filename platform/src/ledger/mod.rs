//! Every movement of money, as rows that are only ever added. They hold ids and amounts, and outlive what they are about.

mod export;
mod revenue;

use chrono::TimeDelta;
pub use revenue::Revenue;

use crate::{
    Result, Time,
    db::{Row, Tx, sql, stored_as_text},
    jobs::{Outcome, Unfinished},
    money::{Decimal, Money},
};

#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Kind {
    /// From a buyer to a supplier.
    Payment,
    /// As above, but not what we asked for, so it does not count towards the quote.
    Unmatched,
    /// From a supplier to the operator, for a plan.
    Subscription,
    Refund,
    RefundFailed,
    Dispute,
    DisputeWon,
    /// The operator's share of a payment.
    Fee,
    FeeRefund,
}

stored_as_text!(Kind);

impl Kind {
    /// What makes a movement appear once.
    pub(crate) fn key(self, reference: &str) -> String {
        format!("{}:{reference}", <&str>::from(self))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Movement {
    pub kind: Kind,
    /// Stripe's id for it, or ours.
    pub reference: String,
    /// Never negative.
    pub money: Money,
    pub at: Time,
}

/// Whom a movement concerns. Without a payment, it is about the supplier's plan.
#[derive(Clone, Copy)]
pub(crate) struct About<'a> {
    pub supplier_id: i64,
    pub payment_id: Option<&'a str>,
}

impl Movement {
    pub(crate) fn read(row: &Row) -> Result<Self> {
        let key: String = row.get("key")?;
        let reference = key.split_once(':').unwrap_or_default().1.into();
        Ok(Self { kind: row.get("kind")?, reference, money: row.money()?, at: row.get("at")? })
    }

    /// What the supplier and the operator each gain by it.
    fn gains(&self, is_about_plan: bool) -> [Decimal; 2] {
        let is_back = matches!(self.kind, Kind::Refund | Kind::Dispute | Kind::FeeRefund);
        let amount = if is_back { -self.money.amount } else { self.money.amount };
        let is_operators = is_about_plan || matches!(self.kind, Kind::Fee | Kind::FeeRefund);
        if is_operators { [-amount, amount] } else { [amount, Decimal::ZERO] }
    }
}

/// Has a job look for refunds and disputes less and less often, for half a year. A later one still comes as an event.
pub(crate) fn look_again(paid_at: Time, now: Time) -> Outcome {
    let age = now - paid_at;
    let next = now + age.clamp(TimeDelta::hours(1), TimeDelta::days(14));
    if age < TimeDelta::days(180) { Err(Unfinished::Until(next)) } else { Ok(()) }
}

/// Returns those that were not there yet.
pub(crate) async fn record<'m>(tx: &mut Tx, about: About<'_>, found: &'m [Movement]) -> Result<Vec<&'m Movement>> {
    let mut added = Vec::new();
    for movement @ Movement { kind, reference, money, at } in found {
        let insert = sql("INSERT INTO ledger (key, at, supplier_id, payment_id, kind, amount, currency)
             VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING");
        let insert = insert.bind(kind.key(reference)).bind(*at).bind(about.supplier_id).bind(about.payment_id);
        if insert.bind(*kind).bind(money.plain()).bind(money.currency).run(&mut *tx).await? > 0 {
            let is_about_plan = about.payment_id.is_none();
            revenue::add(tx, *at, money.currency.of(movement.gains(is_about_plan)[1]), is_about_plan).await?;
            added.push(movement);
        }
    }
    Ok(added)
}
