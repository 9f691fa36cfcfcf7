//! How each maker of price lists arranges its rows.

mod etsy;
mod exports;
mod import;
mod jobber;
mod merchant;
mod own;
mod plain;
mod quickbooks;
mod schema_org;
mod shopify;
mod square;
mod squarespace;
mod wix;
mod woocommerce;
mod xero;

pub use self::{import::Import, plain::Plain};
use crate::{Role, row_prices::Stop};
use prices::money::DecimalMark;

pub trait Format: Sync {
    fn name(&self) -> &'static str;

    /// Its header has one key from each of these lists. A key is folded, without spaces, and has `#` for a number.
    fn signature(&self) -> &'static [&'static str];

    /// The keys of the columns that it publishes, the preferred first. Without any, roles are inferred.
    fn roles(&self) -> &'static [(Role, &'static str)];

    /// The decimal mark that it writes, whatever the supplier's language.
    fn decimal_mark(&self) -> Option<DecimalMark> {
        Some(DecimalMark::Point)
    }

    fn read(&self, import: &mut Import) -> Result<(), Stop>;
}

const EXPORTS: [&dyn Format; 12] = [
    &own::Own,
    &schema_org::SchemaOrg,
    &wix::Wix,
    &shopify::Shopify,
    &woocommerce::WooCommerce,
    &squarespace::Squarespace,
    &square::Square,
    &etsy::Etsy,
    &xero::Xero,
    &quickbooks::QuickBooks,
    &jobber::Jobber,
    &merchant::Merchant,
];

/// The program whose export has a header with these keys.
pub fn recognise(keys: &[String]) -> Option<&'static dyn Format> {
    let has_one = |wanted: &&str| wanted.split(' ').any(|wanted| keys.iter().any(|key| key == wanted));
    EXPORTS.into_iter().find(|format| format.signature().iter().all(has_one))
}
