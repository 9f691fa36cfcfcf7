//! Bank transfer. The money passes us by, so the supplier's word is all that we have.

use futures_util::future::BoxFuture;

use super::{
    MethodKind, Payee, Payment, Stage,
    way::{Offered, Refund, Way},
};
use crate::{
    Error, Platform, Result,
    enquiries::{Author, Seat},
    ledger::{Kind, Movement},
    money::{Money, payable},
};

pub(super) struct Transfer;

impl Way for Transfer {
    fn words(&self) -> &'static str {
        "by bank transfer"
    }

    fn witness(&self) -> Author {
        Author::Supplier
    }

    fn offer(&self, _: &Platform, payee: &Payee, _: Money, reference: &str) -> Option<Offered> {
        let bank = payee.bank.clone()?;
        let mut details = vec![("account_name", bank.name), ("account_number", bank.number)];
        details.extend(bank.code.map(|code| ("bank_code", code)));
        details.push(("reference", reference.into()));
        Some(Ok(details))
    }

    fn refund<'a>(&self, platform: &'a Platform, refund: Refund<'a>) -> BoxFuture<'a, Result<()>> {
        let Refund { seat, payment, money } = refund;
        Box::pin(async move {
            let mut till = platform.till(seat, &payment.quote_id).await?;
            // Otherwise another refund got in first, and the supplier must see that.
            if till.payments.iter().any(|now| now.id == payment.id && now.refunded() == payment.refunded()) {
                let refund =
                    Movement { kind: Kind::Refund, reference: payment.next_refund_key(), money, at: platform.now() };
                till.record(payment, &[refund]).await?;
            }
            till.commit().await
        })
    }
}

impl Platform {
    /// `seen_paid` is what the supplier's page showed as paid, so that no transfer is entered twice.
    pub async fn mark_received(&self, seat: &Seat, quote_id: &str, amount: &str, seen_paid: &str) -> Result<()> {
        seat.as_supplier()?;
        let quote = self.quote(seat, quote_id).await?;
        let money = payable(quote.offer.currency, "amount", amount)?;
        let mut till = self.quiet_till(seat, quote_id).await?;
        let paid = money.currency.of(till.quote.balance.paid);
        if seen_paid.parse() != Ok(paid.amount) {
            let why = format!("What is paid has just changed to {paid}, so this was not added.");
            return Err(Error::invalid("amount", why));
        }
        let left = money.currency.of(quote.offer.total - paid.amount);
        if money.amount > left.amount {
            return Err(Error::invalid("amount", format!("Only {left} of this quote is unpaid.")));
        }
        let now = self.now();
        let payment = Payment::new(MethodKind::BankTransfer, seat, &quote, money.amount, now);
        let payment = Payment { stage: Stage::Paid, ..payment };
        payment.insert(&mut till.tx).await?;
        till.record(&payment, &[Movement { kind: Kind::Payment, reference: payment.id.clone(), money, at: now }])
            .await?;
        till.commit().await
    }
}
