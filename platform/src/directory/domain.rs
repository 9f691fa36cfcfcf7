//! Anyone can sign up under any name, so a supplier can prove that it controls its website's domain.

use std::time::Duration;

use chrono::TimeDelta;
use hickory_resolver::{
    TokioResolver,
    config::{NameServerConfig, ResolverConfig},
    net::{NetError, runtime::TokioRuntimeProvider},
    proto::rr::RData,
};
use url::Url;

use crate::{
    Error, Platform, Result,
    accounts::{Action, Member, Role},
    db::sql,
    limits::{Allowance, spend, window_end},
    secret::pronounceable,
    suppliers::Edit,
};

const CHECKS_PER_HOUR: u32 = 20;
const DNS_PATIENCE: Duration = Duration::from_secs(8);

#[derive(Clone, Copy, Default, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum ProofMethod {
    #[default]
    Dns,
    File,
}

/// What a supplier must publish, in either place.
pub struct Challenge {
    pub domain: String,
    /// Differs for every supplier and domain, so that nobody can borrow another's.
    pub text: String,
    pub record_name: String,
    pub file_url: Url,
}

impl Platform {
    /// `None` while the profile names no website.
    pub fn domain_challenge(&self, member: &Member) -> Option<Challenge> {
        let website = member.tenant().profile.website.as_ref()?;
        let domain = website.host().to_owned();
        let mut file_url = Url::parse(website.as_str()).ok()?.join("/.well-known/tradedoor.txt").ok()?;
        // On a shared machine, anybody may listen on a high port.
        if file_url.domain().is_some() {
            file_url.set_port(None).ok()?;
        }
        let proof = self.secret.derive("domain proof", &[&member.supplier_id().to_be_bytes(), domain.as_bytes()]);
        Some(Challenge {
            text: format!("tradedoor-verification={}", pronounceable(&proof[..12])),
            record_name: format!(
                "_tradedoor.{}",
                domain.strip_prefix("www.").filter(|d| d.contains('.')).unwrap_or(&domain)
            ),
            domain,
            file_url,
        })
    }

    pub async fn prove_domain(&self, member: &Member, method: ProofMethod) -> Result<()> {
        member.require(Role::Owner)?;
        let refuse = |why: String| Error::invalid("proof", why);
        let challenge = self.domain_challenge(member);
        let challenge = challenge.ok_or_else(|| refuse("First add your website to your profile.".into()))?;
        self.outbound.check(challenge.file_url.as_str()).map_err(refuse)?;
        self.count_domain_check(member).await?;
        match method {
            ProofMethod::Dns => self.find_record(&challenge).await,
            ProofMethod::File => self.find_file(&challenge).await,
        }
        .map_err(refuse)?;
        let mut edit = Edit::by(self, member, Action::ProvedADomain).await?;
        let note = sql("UPDATE suppliers SET proved_domain = $2 WHERE id = $1");
        note.bind(member.supplier_id()).bind(&challenge.domain).run(&mut edit.tx).await?;
        edit.commit().await
    }

    async fn count_domain_check(&self, member: &Member) -> Result<()> {
        let name = format!("domain-checks:{}", member.supplier_id());
        let checks = Allowance { name, limit: CHECKS_PER_HOUR, ends_at: window_end(self.now(), TimeDelta::hours(1)) };
        let mut tx = self.db.begin().await?;
        if spend(&mut tx, &[checks]).await?.is_some() {
            return Err(Error::Limited("You have checked too often. Try again in an hour.".into()));
        }
        tx.commit().await
    }

    async fn find_file(&self, Challenge { text, file_url, .. }: &Challenge) -> Result<(), String> {
        let answer = self.outbound.get(file_url).await?;
        let has_text = answer.body.trim_start_matches('\u{feff}').lines().any(|line| line.trim() == text);
        match answer.status {
            200 if has_text => Ok(()),
            200 => Err("The file is there, but the text is not a line of it.".into()),
            300..400 => Err("That address redirects. Give your website's final address in your profile.".into()),
            status => Err(format!("Your website answered with status {status}, and not with the file.")),
        }
    }

    async fn find_record(&self, Challenge { text, record_name, .. }: &Challenge) -> Result<(), String> {
        let no_answer = || "The name servers gave no answer. Try again in a few minutes.".to_owned();
        let resolver = self.resolver().inspect_err(|error| tracing::warn!(%error, "cannot look up DNS records"));
        let resolver = resolver.map_err(|_| no_answer())?;
        // The final dot keeps this machine's search domains out.
        let lookup = resolver.txt_lookup(format!("{}.", record_name.trim_end_matches('.')));
        let records = match tokio::time::timeout(DNS_PATIENCE, lookup).await {
            Ok(Ok(found)) => found.answers().to_vec(),
            Ok(Err(error)) if error.is_no_records_found() => Vec::new(),
            _ => return Err(no_answer()),
        };
        let holds_text =
            |data: &RData| matches!(data, RData::TXT(txt) if txt.txt_data.concat().trim_ascii() == text.as_bytes());
        match records.iter().any(|record| holds_text(&record.data)) {
            true => Ok(()),
            false => {
                Err("No TXT record of that name holds the text yet. A new record can take an hour to show.".into())
            }
        }
    }

    /// A new one each time, since one that remembered "no such record" would hide the record just added.
    fn resolver(&self) -> Result<TokioResolver, NetError> {
        let Some(address) = self.directory.name_server.get() else { return TokioResolver::builder_tokio()?.build() };
        let mut server = NameServerConfig::udp_and_tcp(address.ip());
        server.connections.iter_mut().for_each(|connection| connection.port = address.port());
        let config = ResolverConfig::from_name_servers(vec![server]);
        TokioResolver::builder_with_config(config, TokioRuntimeProvider::default()).build()
    }
}
