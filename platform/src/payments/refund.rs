use super::way::Refund;
use crate::{Error, Platform, Result, accounts::Role, enquiries::Seat, money::payable};

/// A refund as its form sends it.
pub struct RefundForm<'a> {
    pub payment_id: &'a str,
    pub amount: &'a str,
    /// What the page showed as refunded already. With this, a form that is sent again refunds nothing.
    pub seen_refunded: &'a str,
}

impl Platform {
    pub async fn refund(&self, seat: &Seat, quote_id: &str, form: &RefundForm<'_>) -> Result<()> {
        seat.as_supplier()?;
        seat.role.require(Role::Owner)?;
        let payments = self.payments(seat, quote_id).await?;
        let no_such = || Error::invalid("payment", "This quote has no such payment.");
        let payment = payments.iter().find(|payment| payment.id == form.payment_id).ok_or_else(no_such)?;
        let currency = payment.money.currency;
        let (money, refunded) = (payable(currency, "refund", form.amount)?, currency.of(payment.refunded()));
        if form.seen_refunded.parse() != Ok(refunded.amount) {
            let why = format!("{refunded} of this payment is refunded by now, so nothing more was.");
            return Err(Error::invalid("refund", why));
        }
        if money.amount > payment.refundable() {
            let most = currency.of(payment.refundable());
            return Err(Error::invalid("refund", format!("At most {most} of this payment can be refunded.")));
        }
        payment.method.way().refund(self, Refund { seat, payment, money }).await
    }
}
