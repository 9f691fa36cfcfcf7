//! How large one supplier's catalogue may be, whatever its plan.

use super::{
    MAX_SERVICES, Service,
    price_list::{MAX_CATALOGUE_PRICES, Refusal},
};
use crate::suppliers::Tenant;

/// In memory. The default cache has room for a catalogue of this size, and the largest file makes a smaller one.
pub(crate) const MAX_BYTES: usize = 240 << 20;

#[derive(Clone, Copy, Default)]
pub(super) struct Size {
    services: usize,
    prices: usize,
    bytes: usize,
}

impl Size {
    pub fn of<'a>(services: impl IntoIterator<Item = &'a Service>) -> Self {
        services.into_iter().fold(Self::default(), |size, service| Self {
            services: size.services + 1,
            prices: size.prices + service.listing.prices.len(),
            bytes: size.bytes + service.bytes(),
        })
    }

    fn now(tenant: &Tenant) -> Self {
        let catalogue = &tenant.catalogue;
        Self { services: catalogue.services().len(), prices: catalogue.price_count(), bytes: catalogue.bytes() }
    }

    /// Of a supplier's catalogue, with `new` in the place of `old`.
    pub fn replacing(tenant: &Tenant, old: Option<&Service>, new: &Service) -> Self {
        let (now, old, new) = (Self::now(tenant), Self::of(old), Self::of([new]));
        Self {
            services: now.services + new.services - old.services,
            prices: now.prices + new.prices - old.prices,
            bytes: (now.bytes + new.bytes).saturating_sub(old.bytes),
        }
    }

    /// Why a supplier's catalogue may not grow to this size. One that is too large already may shrink.
    pub fn refusal(self, tenant: &Tenant) -> Option<String> {
        let now = Self::now(tenant);
        if self.services > MAX_SERVICES.max(now.services) {
            Some(format!("A catalogue holds at most {MAX_SERVICES} services."))
        } else if self.prices > MAX_CATALOGUE_PRICES.max(now.prices) {
            Some(Refusal::too_many_prices().message)
        } else if self.bytes > MAX_BYTES.max(now.bytes) {
            Some("The catalogue would hold too much text. Shorten the descriptions or the names of variants.".into())
        } else {
            None
        }
    }
}
