//! Many suppliers at once, from lines of JSON. Every line is checked before any is written, and a supplier that
//! is already there with the same owner is left alone, so an interrupted import can be run again.

use std::collections::{HashMap, HashSet};

use serde::Deserialize;

use super::{
    ProfileForm,
    create::{Admission, SupplierRow, check_plan, insert},
    next_revision, slug,
};
use crate::{
    Error, Platform, Result, accounts,
    catalogue::{self, PriceForm, Service, ServiceForm},
    db::{rows, values},
    input::Checker,
    limits::Plan,
    secret::random_id,
};

/// Rows in one transaction: few enough that a server beside the import hardly waits.
const ROWS_PER_COMMIT: usize = 5_000;

#[derive(Deserialize)]
struct Line {
    slug: String,
    name: String,
    description: Option<String>,
    email: Option<String>,
    currency: Option<String>,
    plan: Option<String>,
    location: Option<String>,
    capabilities: Option<Vec<String>>,
    services: Option<Vec<LineService>>,
}

#[derive(Deserialize)]
struct LineService {
    name: String,
    description: Option<String>,
    category: Option<String>,
    price: Option<serde_json::Value>,
}

pub(super) struct Checked {
    line: usize,
    pub supplier: SupplierRow,
    email: Option<String>,
    pub services: Vec<Service>,
}

/// A file in which nothing is wrong.
pub struct CheckedSuppliers {
    new: Vec<Checked>,
    existing: usize,
}

impl CheckedSuppliers {
    pub fn to_add(&self) -> usize {
        self.new.len()
    }
}

#[derive(Debug, PartialEq)]
pub struct BulkReport {
    pub added: usize,
    pub services: usize,
    pub existing: usize,
}

fn at_line(line: usize, error: Error) -> Error {
    match error {
        Error::Invalid(_) => Error::invalid(format!("line {line}"), error.to_string()),
        other => other,
    }
}

pub(super) fn check_line(line: usize, text: &str, plans: &[Plan]) -> Result<Checked> {
    let typed: Line = serde_json::from_str(text)
        .map_err(|error| Error::invalid("JSON", error.to_string().replace("line 1 column", "column")))?;
    let mut check = Checker::default();
    let profile = ProfileForm {
        name: typed.name,
        description: typed.description.unwrap_or_default(),
        location: typed.location.unwrap_or_default(),
        currency: typed.currency.unwrap_or_default(),
        capabilities: typed.capabilities.into_iter().flatten().map(|name| (name, String::new())).collect(),
        ..Default::default()
    };
    let supplier = SupplierRow {
        id: random_id(),
        slug: check.take("slug", slug::parse(&typed.slug)).unwrap_or_default(),
        plan: check_plan(&mut check, typed.plan.as_deref(), plans),
        profile: profile.check(&mut check),
        owner: None,
    };
    let email = check.optional_email("email", &typed.email.unwrap_or_default());
    let typed_services = typed.services.unwrap_or_default();
    check.at_most("services", typed_services.len(), catalogue::MAX_SERVICES);
    check.finish()?;

    let (mut services, mut ids) = (Vec::new(), HashSet::new());
    for typed in typed_services {
        let text = match typed.price {
            Some(serde_json::Value::String(text)) => text,
            // A number in JSON has no thousands mark, which a trailing zero makes plain to the parser.
            Some(serde_json::Value::Number(number)) if number.is_f64() => format!("{number}000"),
            other => other.map(|value| value.to_string()).unwrap_or_default(),
        };
        let form = ServiceForm {
            name: typed.name,
            description: typed.description.unwrap_or_default(),
            category: typed.category.unwrap_or_default(),
            prices: vec![PriceForm { variant: String::new(), text }],
            ..Default::default()
        };
        let named = |error: Error| Error::invalid(format!("service “{}”", form.name), error.to_string());
        let (listing, questions) = form.check(supplier.profile.currency, None).map_err(named)?;
        let id = catalogue::new_service_id(&listing.name, |id| !ids.insert(id.to_owned()));
        services.push(Service::new(id, listing, questions));
    }
    Ok(Checked { line, supplier, email, services })
}

impl Platform {
    pub async fn check_suppliers(&self, lines: &str) -> Result<CheckedSuppliers> {
        let plans = self.plans().await?;
        let (mut checked, mut first_lines) = (Vec::new(), HashMap::new());
        for (line, text) in (1..).zip(lines.lines()).filter(|(_, text)| !text.trim().is_empty()) {
            let one = check_line(line, text, &plans).map_err(|error| at_line(line, error))?;
            let plan = plans.iter().find(|plan| plan.name == one.supplier.plan);
            if let Some(refusal) = plan.and_then(|plan| plan.refuses_services(0, one.services.len())) {
                return Err(at_line(line, Error::invalid("services", refusal)));
            }
            if let Some(first) = first_lines.insert(one.supplier.slug.clone(), line) {
                let message = format!("“{}” is also on line {first}.", one.supplier.slug);
                return Err(at_line(line, Error::invalid("slug", message)));
            }
            checked.push(one);
        }
        if checked.is_empty() {
            return Err(Error::invalid("file", "It holds no suppliers. Give one JSON object on each line."));
        }

        let owners = self.owners_by_slug(&checked).await?;
        let emails: Vec<&str> = checked.iter().filter_map(|one| one.email.as_deref()).collect();
        let known = accounts::vouched_for(&self.db, &emails).await?;
        let mut result = CheckedSuppliers { new: Vec::new(), existing: 0 };
        for one in checked {
            if let Some(Err(error)) = one.email.as_ref().and_then(|email| known.get(email)) {
                return Err(at_line(one.line, error.clone()));
            }
            match owners.get(&one.supplier.slug) {
                None => result.new.push(one),
                Some(owners) if owners.contains(&one.email) => result.existing += 1,
                Some(_) => return Err(at_line(one.line, slug::taken(&one.supplier.slug))),
            }
        }
        Ok(result)
    }

    /// For each slug in use, the logins of its supplier: `None` if it has none, and nothing if it is gone.
    async fn owners_by_slug(&self, checked: &[Checked]) -> Result<HashMap<String, Vec<Option<String>>>> {
        let found = rows(
            "SELECT l.slug, s.id, a.email FROM slugs l LEFT JOIN suppliers s ON s.id = l.supplier_id
             LEFT JOIN members m ON m.supplier_id = s.id LEFT JOIN accounts a ON a.id = m.account_id
             WHERE l.slug IN ({rows})",
            checked.iter().map(|one| values![&one.supplier.slug]),
        );
        let mut owners: HashMap<_, Vec<_>> = HashMap::new();
        for row in found.all(&self.db).await? {
            let logins = owners.entry(row.get("slug")?).or_default();
            if row.optional::<i64>("id")?.is_some() {
                logins.push(row.optional("email")?);
            }
        }
        Ok(owners)
    }

    /// For operators. `progress` hears how many suppliers each commit added.
    pub async fn import_suppliers(&self, file: CheckedSuppliers, progress: impl Fn(usize)) -> Result<BulkReport> {
        let services = file.new.iter().map(|one| one.services.len()).sum();
        let report = BulkReport { added: file.new.len(), services, existing: file.existing };
        let (mut group, mut size) = (Vec::new(), 0);
        let mut remaining = file.new.into_iter().peekable();
        while let Some(one) = remaining.next() {
            size += 4 + one.services.len();
            group.push(one);
            if size >= ROWS_PER_COMMIT || remaining.peek().is_none() {
                self.insert_group(&mut group).await?;
                progress(group.len());
                (group, size) = (Vec::new(), 0);
                self.db.let_other_writers_in().await;
            }
        }
        Ok(report)
    }

    async fn insert_group(&self, group: &mut [Checked]) -> Result<()> {
        let (mut tx, now) = (self.db.begin().await?, self.now());
        let revision = next_revision(&mut tx).await?;
        let emails: Vec<&str> = group.iter().filter_map(|one| one.email.as_deref()).collect();
        accounts::create_without_passwords(&mut tx, &emails, now).await?;
        let owners = accounts::vouched_for(&mut tx, &emails).await?;
        for one in &mut *group {
            one.supplier.owner = one.email.as_ref().and_then(|email| owners.get(email)).cloned().transpose()?;
        }
        insert(
            &mut tx,
            &group.iter().map(|one| &one.supplier).collect::<Vec<_>>(),
            Admission::ByOperator,
            revision,
            now,
        )
        .await?;
        let mut services = Vec::new();
        for one in &*group {
            services.extend(
                one.services.iter().enumerate().map(|(position, s)| (one.supplier.id, s.stored(position, true))),
            );
        }
        catalogue::write_services(&mut tx, &services, revision).await?;
        tx.commit().await
    }
}
