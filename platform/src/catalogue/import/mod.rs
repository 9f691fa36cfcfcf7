//! Replaces a catalogue with a price list: previewed first, all or nothing, and with a way back.

mod changes;
mod link;
mod link_news;
mod matching;
mod plan;
mod publish;
mod share_links;
mod undo;
mod upload;

use std::{collections::HashSet, sync::Arc};

pub use changes::{Change, Move};
pub use link::{LinkOutcome, PriceLink};
pub use plan::Report;
pub use undo::{LastImport, Undone};
pub use upload::{Proposal, Upload};

use self::{plan::Plan, publish::Replacement};
use super::{
    price_list::{self, Choices, Memory, Options, Refusal},
    size::Size,
};
use crate::{
    Platform, Result,
    accounts::{Action, Member, Role, audit},
    db::{Json, Tx, sql},
    suppliers::PublicTenant,
};

#[derive(Clone, Default)]
pub struct Import {
    pub file_name: String,
    pub file: Arc<Vec<u8>>,
    /// The address that the file came from.
    pub link: Option<String>,
    /// Whether that address is to be read again every day. `None` leaves it as it is.
    pub keeps_in_step: Option<bool>,
    pub choices: Choices,
    /// Publishes with the suggested answer to each open question.
    pub accepts_suggestions: bool,
    /// Reads the file without the answers of the last import.
    pub forgets_answers: bool,
    /// Leaves services that are not in the file, instead of removing them.
    pub keep_missing: bool,
    /// The revision that the preview showed. Services that changed after it stay as they are.
    pub previewed_at: Option<i64>,
    /// Nobody has seen a preview, so services that were added by hand stay.
    pub is_unattended: bool,
}

impl Import {
    /// Whether its answers are whole, and all about this file.
    fn settles(&self, report: &Report) -> bool {
        // A correction in a preview can outlive the table that it was made in. A flag that names nothing is a slip.
        let is_on_target = report.stray_choices.is_empty() || self.previewed_at.is_some();
        is_on_target && (report.questions.is_empty() || self.accepts_suggestions)
    }
}

/// A refusal is an ordinary outcome. So is a report with questions, which is not published.
pub type Outcome = Result<Report, Refusal>;

impl Platform {
    pub async fn preview_import(&self, member: &Member, import: &Import) -> Result<Outcome> {
        let tenant = self.newest_tenant(member.supplier_id()).await?;
        Ok(self.plan_import(&tenant, import).await?.map(|plan| plan.report))
    }

    pub async fn import_catalogue(&self, member: &Member, import: &Import) -> Result<Outcome> {
        member.require(Role::Member)?;
        let mut is_repeat = false;
        loop {
            let tenant = self.newest_tenant(member.supplier_id()).await?;
            let plan = match self.plan_import(&tenant, import).await? {
                Ok(plan) if import.settles(&plan.report) => plan,
                open => return Ok(open.map(|plan| plan.report)),
            };
            // The second of a double click must not take the first one's place as the import to undo.
            if is_repeat && plan.report.changes_nothing() {
                return Ok(Ok(Report { is_published: true, ..plan.report }));
            }
            if let Some(report) = self.publish_plan(member, &tenant, plan, import, async |_| Ok(())).await? {
                return Ok(Ok(report));
            }
            is_repeat = true;
        }
    }

    /// CSV that imports back unchanged.
    pub async fn export_catalogue(&self, member: &Member) -> Result<Vec<u8>> {
        let tenant = member.tenant().clone();
        let export = move || price_list::export(tenant.catalogue.services().iter().map(|s| &s.listing));
        self.heavy.run_for(member.supplier_id(), export).await
    }

    async fn import_memory(&self, supplier_id: i64) -> Result<Option<Memory>> {
        let select = sql("SELECT memory FROM import_answers WHERE supplier_id = $1 AND memory IS NOT NULL");
        select.bind(supplier_id).optional(&self.db).await?.map(|row| row.json("memory")).transpose()
    }

    async fn plan_import(&self, tenant: &PublicTenant, import: &Import) -> Result<Result<Plan, Refusal>> {
        let memory = if import.forgets_answers { None } else { self.import_memory(tenant.id).await? };
        let (supplier_id, tenant, import, now) = (tenant.id, tenant.clone(), import.clone(), self.now());
        let plan = move || {
            let held: HashSet<_> = tenant.catalogue.prices_from(0).map(|(_, price)| price.currency).collect();
            let (currency, also_accepted) = (tenant.profile.currency, held.into_iter().collect());
            let options = Options { currency, also_accepted, now, choices: import.choices.clone(), memory };
            let plan = plan::plan(&tenant, price_list::read(&import.file, &options)?, &import, now);
            let by_plan = || tenant.plan.refuses_services(tenant.catalogue.services().len(), plan.services.len());
            match Size::of(&plan.services).refusal(&tenant).or_else(by_plan) {
                Some(message) => Err(Refusal { message, tables: plan.report.tables }),
                None => Ok(plan),
            }
        };
        self.heavy.run_for(supplier_id, plan).await
    }

    /// Makes a plan the catalogue, with whatever `also` writes. `None` if another import came between.
    async fn publish_plan(
        &self,
        member: &Member,
        tenant: &PublicTenant,
        Plan { services, report, memory, digest }: Plan,
        import: &Import,
        also: impl AsyncFnOnce(&mut Tx) -> Result<()>,
    ) -> Result<Option<Report>> {
        let before = tenant.clone();
        let prepare = move || (undo::way_back(&before, &services), Replacement::new(&before, &services));
        let (way_back, replacement) = self.heavy.run_for(tenant.id, prepare).await?;
        let Some(mut edit) = replacement.begin(self, tenant).await? else { return Ok(None) };
        let now = self.now();
        undo::remember(&mut edit, &way_back, &import.file_name, now).await?;
        let remember = sql("UPDATE import_answers SET memory = $2 WHERE supplier_id = $1");
        remember.bind(tenant.id).bind(Json(&memory)).run(&mut edit.tx).await?;
        link::follow(&mut edit.tx, tenant.id, import, &digest, now).await?;
        also(&mut edit.tx).await?;
        audit(&mut edit.tx, member, Action::ImportedAPriceList, None, now).await?;
        edit.commit().await?;
        Ok(Some(Report { is_published: true, ..report }))
    }
}
