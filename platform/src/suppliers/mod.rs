//! Suppliers: their addresses, their profiles, and the copies of them that serve reads.

mod bulk;
mod create;
mod profile;
mod revision;
mod slug;
mod tenant;

pub use bulk::{BulkReport, CheckedSuppliers};
pub use create::{NewSupplier, SignUp};
pub use profile::{Capability, Profile, ProfileForm};
pub(crate) use revision::{Edit, next_revision};
pub(crate) use tenant::Tenants;
pub use tenant::{PublicTenant, Tenant};
