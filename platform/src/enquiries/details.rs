//! What an enquiry says.

use serde::{Deserialize, Serialize};

use crate::{
    Result,
    catalogue::{Answer, check_answers},
    input::Checker,
    suppliers::PublicTenant,
};

pub const MAX_SUBJECT: usize = 200;
pub const MAX_MESSAGE: usize = 20_000;

/// An enquiry as it arrives. An empty text is one that was not given.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Enquiry {
    pub subject: String,
    pub initial_message: String,
    pub service_id: String,
    pub project_summary: String,
    pub technologies: Vec<String>,
    pub location: String,
    pub agent_reference: String,
    pub contact_name: String,
    pub contact_email: String,
    pub budget: String,
    pub needed_by: String,
    /// A question's id or wording, and its answer.
    pub answers: Vec<(String, String)>,
    pub callback_url: String,
    pub request_id: String,
}

/// All that is kept of an enquiry besides its subject and first message.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Details {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub service_id: Option<String>,
    /// As it was called then; the service may be gone by now.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub service_name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub project_summary: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub technologies: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent_reference: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub contact_name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub contact_email: Option<String>,
    /// The address was set on the buyer's page, so by whoever held the link.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub email_added_later: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub budget: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub needed_by: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub answers: Vec<Answer>,
}

impl Details {
    /// What was given besides the answers, each with its label.
    pub fn facts(&self) -> Vec<(&'static str, String)> {
        let technologies = Some(self.technologies.join(", ")).filter(|list| !list.is_empty());
        let facts = [
            ("Service", &self.service_name),
            ("Name", &self.contact_name),
            ("Email", &self.contact_email),
            ("Location", &self.location),
            ("Budget", &self.budget),
            ("Needed by", &self.needed_by),
            ("Technologies", &technologies),
            ("Project", &self.project_summary),
            ("Their reference", &self.agent_reference),
        ];
        facts.into_iter().filter_map(|(label, value)| Some((label, value.clone()?))).collect()
    }
}

pub(super) struct Content {
    pub subject: String,
    pub message: String,
    pub details: Details,
    pub callback_url: Option<String>,
}

impl Enquiry {
    pub(super) fn check(&self, tenant: &PublicTenant, outbound: &crate::outbound::Client) -> Result<Content> {
        let asked_for = Some(&self.service_id).filter(|id| !id.trim().is_empty());
        let service = asked_for.map(|id| tenant.catalogue.require("service_id", id)).transpose()?;
        let mut check = Checker::default();
        check.at_most("technologies", self.technologies.len(), 30);
        let content = Content {
            subject: check.line("subject", &self.subject, MAX_SUBJECT),
            message: check.text("initial_message", &self.initial_message, MAX_MESSAGE),
            callback_url: (Some(&self.callback_url).filter(|url| !url.trim().is_empty()))
                .and_then(|url| check.take("callback_url", outbound.check(url)))
                .map(String::from),
            details: Details {
                email_added_later: false,
                service_id: service.map(|service| service.id.clone()),
                service_name: service.map(|service| service.listing.name.clone()),
                project_summary: check.optional_text("project_summary", &self.project_summary, MAX_MESSAGE),
                technologies: (self.technologies.iter().take(30))
                    .filter_map(|name| check.optional_line("technologies", name, 100))
                    .collect(),
                location: check.optional_line("location", &self.location, 300),
                agent_reference: check.optional_line("agent_reference", &self.agent_reference, 200),
                contact_name: check.optional_line("contact_name", &self.contact_name, 200),
                contact_email: check.optional_email("contact_email", &self.contact_email),
                budget: check.optional_line("budget", &self.budget, 200),
                needed_by: check.optional_line("needed_by", &self.needed_by, 200),
                answers: check_answers(&mut check, service.map_or(&[], |service| &service.questions), &self.answers),
            },
        };
        check.finish()?;
        Ok(content)
    }
}
