//! Suppliers that a load test makes and removes again. They have no members, no plan's limits and no listing.

use super::{
    bulk::check_line,
    create::{Admission, insert},
    next_revision, slug,
};
use crate::{
    Error, Platform, Result,
    accounts::{Scope, new_key},
    catalogue,
    console::Operator,
    db::{Json, Row, rows, sql, values},
    input::Checker,
    limits::{Limit, Overrides},
    secret::{fingerprint, random_id},
};

/// In one call, of either kind.
pub const MOST_TEST_SUPPLIERS: usize = 100;
/// That one call erases, so that it ends before its caller gives up.
const MOST_CONVERSATIONS: usize = 5_000;
const CONVERSATIONS_PER_COMMIT: usize = 500;

pub struct TestSuppliers {
    pub run: String,
    /// As for `supplier import`. A slug is only a hint, and an email address or plan is ignored.
    pub lines: Vec<serde_json::Value>,
    /// The only limits that they get.
    pub limits: Vec<(Limit, String)>,
    pub with_keys: bool,
}

pub struct TestSupplier {
    pub slug: String,
    pub inbox_key: Option<String>,
}

/// What one call removed, or in a dry run would.
pub struct TestRemoval {
    pub suppliers: usize,
    pub conversations: usize,
    /// Suppliers.
    pub remaining: usize,
}

fn check_run(typed: &str) -> Result<String> {
    let run = ::slug::slugify(typed);
    if !typed.contains(char::is_alphanumeric) || run.len() > 40 {
        return Err(Error::invalid("run", "Give a label of up to 40 letters, digits and hyphens."));
    }
    Ok(run)
}

impl Platform {
    /// Returns them in the order given, or in a dry run none.
    pub async fn add_test_suppliers(
        &self,
        by: &Operator,
        asked: TestSuppliers,
        dry_run: bool,
    ) -> Result<Vec<TestSupplier>> {
        let (run, mut check) = (check_run(&asked.run)?, Checker::default());
        let mut overrides: Overrides = Limit::all().map(|limit| (limit, None)).collect();
        for (limit, typed) in &asked.limits {
            overrides.insert(*limit, check.take(limit.name(), limit.parse(typed)).flatten());
        }
        check.at_most("suppliers", asked.lines.len(), MOST_TEST_SUPPLIERS);
        if asked.lines.is_empty() {
            check.refuse("suppliers", "Give at least one.");
        }
        check.finish()?;

        let (plans, mut new) = (self.plans().await?, Vec::new());
        for (index, mut line) in asked.lines.into_iter().enumerate() {
            let field = format!("suppliers[{index}]");
            let fields = line.as_object_mut().ok_or_else(|| Error::invalid(&field, "Give an object."))?;
            let hint = fields.insert("slug".into(), "unused".into());
            fields.retain(|name, _| name != "email" && name != "plan");
            let mut one = check_line(index, &line.to_string(), &plans)
                .map_err(|error| Error::invalid(field, error.to_string()))?;
            one.supplier.slug = slug::for_test(&run, hint.as_ref().and_then(|hint| hint.as_str()).unwrap_or_default());
            new.push(one);
        }
        if dry_run {
            return Ok(Vec::new());
        }

        let (mut tx, now) = (self.db.begin().await?, self.now());
        let revision = next_revision(&mut tx).await?;
        insert(&mut tx, &Vec::from_iter(new.iter().map(|one| &one.supplier)), Admission::Test(&run), revision, now)
            .await?;
        let limit = sql("UPDATE suppliers SET overrides = $2 WHERE revision = $1");
        limit.bind(revision).bind(Json(overrides)).run(&mut tx).await?;
        let (mut services, mut keys, mut added) = (Vec::new(), Vec::new(), Vec::new());
        for one in &new {
            let (id, inbox_key) = (one.supplier.id, asked.with_keys.then(new_key));
            services.extend(
                one.services.iter().enumerate().map(|(position, service)| (id, service.stored(position, true))),
            );
            keys.extend(
                inbox_key.iter().map(|key| values![random_id(), id, fingerprint(key), "Load test", Scope::Send, now]),
            );
            added.push(TestSupplier { slug: one.supplier.slug.clone(), inbox_key });
        }
        catalogue::write_services(&mut tx, &services, revision).await?;
        rows("INSERT INTO api_keys (id, supplier_id, token_hash, name, scope, created_at) {rows}", keys)
            .run(&mut tx)
            .await?;
        by.note(&mut tx, &format!("Add test suppliers to the run {run}: {}.", added.len()), None, now).await?;
        tx.commit().await?;
        Ok(added)
    }

    /// Some of those of one run, or of all.
    pub async fn remove_test_suppliers(&self, by: &Operator, run: Option<&str>, dry_run: bool) -> Result<TestRemoval> {
        let run = run.map(check_run).transpose()?;
        let some = sql("SELECT id, (SELECT COUNT(*) FROM conversations c WHERE c.supplier_id = s.id) AS conversations
             FROM suppliers s WHERE test_run IS NOT NULL AND test_run = COALESCE($1, test_run) LIMIT $2");
        let (mut emptied, mut unfinished, mut room) = (Vec::new(), None, MOST_CONVERSATIONS);
        for row in some.bind(run.as_ref()).bind(MOST_TEST_SUPPLIERS).all(&self.db).await? {
            let (id, conversations) = (row.get::<i64>("id")?, row.get::<usize>("conversations")?);
            if conversations > room {
                unfinished = Some(id);
                break;
            }
            emptied.push(id);
            room -= conversations;
        }
        let conversations = if unfinished.is_some() { MOST_CONVERSATIONS } else { MOST_CONVERSATIONS - room };
        let mut suppliers = emptied.len();
        if !dry_run && suppliers + conversations > 0 {
            suppliers = self.erase_test_suppliers(by, &emptied).await?;
            if let Some(id) = unfinished {
                let some = sql("SELECT id FROM conversations WHERE supplier_id = $1 LIMIT $2").bind(id).bind(room);
                self.erase_in_turns(some.all(&self.db).await?).await?;
            }
        }
        let left = sql(
            "SELECT COUNT(*) AS count FROM suppliers WHERE test_run IS NOT NULL AND test_run = COALESCE($1, test_run)",
        );
        let left: usize = left.bind(run).one(&self.db).await?.get("count")?;
        Ok(TestRemoval {
            suppliers,
            conversations,
            remaining: left.saturating_sub(if dry_run { suppliers } else { 0 }),
        })
    }

    async fn erase_in_turns(&self, mut conversations: Vec<Row>) -> Result<()> {
        while !conversations.is_empty() {
            self.erase_found(conversations.split_off(conversations.len().saturating_sub(CONVERSATIONS_PER_COMMIT)))
                .await?;
        }
        Ok(())
    }

    async fn erase_test_suppliers(&self, by: &Operator, ids: &[i64]) -> Result<usize> {
        let each = || ids.iter().map(|id| values![*id]);
        let conversations = || rows("SELECT id FROM conversations WHERE supplier_id IN ({rows})", each());
        self.erase_in_turns(conversations().all(&self.db).await?).await?;

        let mut tx = self.db.begin().await?;
        next_revision(&mut tx).await?;
        let latest = conversations().all(&mut tx).await?;
        crate::inbox::forget_words(&mut tx, &latest.iter().map(|row| row.get("id")).collect::<Result<Vec<_>>>()?)
            .await?;
        let erase =
            rows("DELETE FROM suppliers WHERE test_run IS NOT NULL AND id IN ({rows}) RETURNING id, slug", each());
        let (mut gone, mut removals) = (Vec::new(), Vec::new());
        for row in erase.all(&mut tx).await? {
            gone.push(values![row.get::<String>("slug")?]);
            removals.push(values![next_revision(&mut tx).await?, row.get::<i64>("id")?]);
        }
        let removed = gone.len();
        rows("DELETE FROM slugs WHERE slug IN ({rows})", gone).run(&mut tx).await?;
        rows("DELETE FROM usage WHERE supplier_id IN ({rows})", each()).run(&mut tx).await?;
        rows("INSERT INTO removals (revision, supplier_id) {rows}", removals).run(&mut tx).await?;
        by.note(&mut tx, &format!("Remove test suppliers: {removed}."), None, self.now()).await?;
        tx.commit().await?;
        self.follow_revisions().await?;
        Ok(removed)
    }
}
