//! An immutable copy of all that one supplier publishes, loaded on first use and kept in a bounded cache.

use std::{
    sync::{
        Arc,
        atomic::{AtomicI64, AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use quick_cache::{
    DefaultHashBuilder, OptionsBuilder, Weighter,
    sync::{Cache, DefaultLifecycle, EntryAction},
};

use super::{Profile, slug};
use crate::{
    Error, Platform, Result, Time,
    catalogue::{Catalogue, MAX_CATALOGUE_BYTES, SMALL},
    console::Standing,
    db::{Db, sql},
    directory::Presence,
    limits::{Meter, Plan},
};

const MOST_SHARDS: u64 = 4;
const CACHED_SLUGS: usize = 200_000;

#[derive(Clone)]
pub struct Tenant {
    pub(crate) id: i64,
    pub slug: String,
    pub profile: Profile,
    /// With the operator's overrides.
    pub plan: Plan,
    /// Whether it pays for that plan through Stripe.
    pub(crate) is_subscribed: bool,
    pub catalogue: Arc<Catalogue>,
    pub availability: super::Availability,
    /// An operator added it, or an owner has confirmed their address.
    pub is_confirmed: bool,
    pub standing: Standing,
    /// Whether anybody in its team wants mail.
    pub(crate) wants_mail: bool,
    pub(crate) webhooks: Vec<i64>,
    pub presence: Presence,
    /// Measured, once there has been a reply.
    pub usual_reply_seconds: Option<u32>,
    /// Changes with every edit, and is the same on all nodes.
    pub revision: i64,
    /// Differs for every copy in this process. Whatever is worked out from a copy alone may be remembered under it.
    pub edition: u64,
    /// Ask clock-dependent questions at this time. The copy is replaced when an answer would change.
    pub as_of: Time,
    stale_at: Option<Time>,
    pub(crate) meter: Arc<Meter>,
}

/// Proof that a supplier exists. [`Platform::tenant`] gives it only for one that anyone may read and enquire of.
#[derive(Clone)]
pub struct PublicTenant(Arc<Tenant>);

impl std::ops::Deref for PublicTenant {
    type Target = Tenant;

    fn deref(&self) -> &Tenant {
        &self.0
    }
}

#[derive(Clone)]
pub(super) struct ByMemory {
    heaviest: u64,
}

impl Weighter<i64, PublicTenant> for ByMemory {
    fn weight(&self, _: &i64, tenant: &PublicTenant) -> u64 {
        // In a small cache, an entry heavier than its shard would never be kept, and be loaded for every call.
        (2_048 + tenant.catalogue.bytes() as u64).min(self.heaviest)
    }
}

pub(crate) struct Tenants {
    /// A slug never changes hands, so this cannot go stale.
    ids: Cache<String, i64>,
    pub(super) loaded: Cache<i64, PublicTenant, ByMemory>,
    /// The newest revision that `loaded` is known to reflect.
    pub(super) seen: AtomicI64,
    editions: AtomicU64,
}

impl Tenants {
    pub async fn new(db: &Db, bytes: u64) -> Result<Self> {
        // Each shard has room for the largest catalogue, so that none has to count for less than it takes.
        let shards = (bytes / MAX_CATALOGUE_BYTES as u64).clamp(1, MOST_SHARDS);
        let shards = 1 << shards.ilog2();
        let options = OptionsBuilder::new()
            .estimated_items_capacity(20_000)
            .weight_capacity(bytes)
            .shards(shards as usize)
            .build()
            .expect("the capacities are set");
        let weighter = ByMemory { heaviest: bytes / shards / 100 * 95 };
        Ok(Self {
            ids: Cache::new(CACHED_SLUGS),
            loaded: Cache::with_options(options, weighter, DefaultHashBuilder::default(), DefaultLifecycle::default()),
            seen: AtomicI64::new(sql("SELECT value FROM revision").one(db).await?.get("value")?),
            editions: AtomicU64::default(),
        })
    }
}

fn next_change(catalogue: &Catalogue, availability: &super::Availability, now: Time) -> Option<Time> {
    [catalogue.next_change(now), availability.hours.next_change(now)].into_iter().flatten().min()
}

impl Platform {
    /// The supplier that has, or once had, this slug. One that is suspended or not yet approved is not found.
    pub async fn tenant(&self, slug: &str) -> Result<PublicTenant> {
        let tenant = self.any_tenant(slug).await?;
        if tenant.standing.is_public() { Ok(tenant) } else { Err(Error::NotFound) }
    }

    /// For its own team and for operators.
    pub(crate) async fn any_tenant(&self, slug: &str) -> Result<PublicTenant> {
        let id = match self.tenants.ids.get(slug) {
            Some(id) => id,
            None => Box::pin(self.look_up_slug(slug.to_ascii_lowercase())).await?,
        };
        self.tenant_by_id(id).await
    }

    async fn look_up_slug(&self, slug: String) -> Result<i64> {
        if !slug::could_exist(&slug) {
            return Err(Error::NotFound);
        }
        let look_up = async { slug::holder(&self.db, &slug).await?.ok_or(Error::NotFound) };
        self.tenants.ids.get_or_insert_async(&slug, look_up).await
    }

    pub(crate) async fn tenant_by_id(&self, id: i64) -> Result<PublicTenant> {
        let loaded = &self.tenants.loaded;
        match loaded.get(&id) {
            Some(tenant) if tenant.stale_at.is_some_and(|stale_at| stale_at <= self.now()) => Ok(self.renew(&tenant)),
            Some(tenant) => Ok(tenant),
            // Boxed, so that the common path does not carry this large future.
            None => Box::pin(loaded.get_or_insert_async(&id, self.load_tenant(id))).await,
        }
    }

    /// The same data at a later time. It takes no query, so it works while the database is away.
    fn renew(&self, stale: &PublicTenant) -> PublicTenant {
        let (as_of, edition) = (self.now(), self.tenants.editions.fetch_add(1, Relaxed));
        let stale_at = next_change(&stale.catalogue, &stale.availability, as_of);
        let renewed = PublicTenant(Arc::new(Tenant { edition, as_of, stale_at, ..Tenant::clone(stale) }));
        // An edit may have dropped or replaced the copy meanwhile, and must not be undone.
        drop(self.tenants.loaded.entry(&stale.id, Some(Duration::ZERO), |_, kept| {
            if kept.edition == stale.edition {
                *kept = renewed.clone();
            }
            EntryAction::Retain(())
        }));
        renewed
    }

    async fn load_tenant(&self, id: i64) -> Result<PublicTenant> {
        let row = sql("SELECT s.slug, s.profile, s.availability, s.confirmed, s.reply_seconds, s.revision, p.*,
                 s.overrides, s.paid_plan, s.wants_listing, s.works_remotely, s.proved_domain,
                 s.approved, s.unlisted, s.suspended, s.suspension_reason, s.test_run,
                 (SELECT COUNT(*) FROM directory d WHERE d.id = s.id) AS is_listed,
                 (SELECT COUNT(*) FROM (SELECT 1 FROM services WHERE supplier_id = $1 LIMIT $2) AS few) AS service_count,
                 (SELECT COUNT(*) FROM webhooks WHERE supplier_id = $1) AS webhook_count
             FROM suppliers s JOIN plans_in_force f ON f.supplier_id = s.id JOIN plans p ON p.name = f.plan
             WHERE s.id = $1");
        let row = row.bind(id).bind(SMALL + 1).small(true).one(&self.db).await?;
        let catalogue = Arc::new(Catalogue::load(&self.db, id, row.get::<usize>("service_count")? <= SMALL).await?);
        let wants_mail =
            crate::accounts::Colleague::all(&self.db, id).await?.iter().any(|member| member.preferences.wants_any());
        let webhooks = match row.get("webhook_count")? {
            0_i64 => Vec::new(),
            _ => sql("SELECT id FROM webhooks WHERE supplier_id = $1").bind(id).all(&self.db).await?,
        };
        let availability: super::Availability = row.json("availability")?;
        let plan = Plan::read(&row)?.overridden(&row.json("overrides")?);
        let (meter, as_of) = (self.limits.meter(id), self.now());
        Ok(PublicTenant(Arc::new(Tenant {
            id,
            slug: row.get("slug")?,
            profile: row.json("profile")?,
            revision: row.get("revision")?,
            usual_reply_seconds: row.optional("reply_seconds")?,
            edition: self.tenants.editions.fetch_add(1, Relaxed),
            as_of,
            stale_at: next_change(&catalogue, &availability, as_of),
            is_subscribed: row.optional::<String>("paid_plan")?.is_some(),
            is_confirmed: row.get("confirmed")?,
            standing: Standing::read(&row)?,
            webhooks: webhooks.iter().map(|row| row.get("id")).collect::<Result<_>>()?,
            wants_mail,
            availability,
            presence: Presence::read(&row)?,
            catalogue,
            plan,
            meter,
        })))
    }
}
