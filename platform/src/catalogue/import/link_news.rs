//! Tells a supplier's owners what the daily reading of their price list did.

use super::{Change, LinkOutcome, Move, Report};
use crate::{
    Error, Platform,
    jobs::Outcome,
    mail::{Notice, owner_and_rest},
};

const LINES_MAILED: usize = 100;

/// A line for each change that was published, and for each price that could not be read.
pub(super) fn lines(report: &Report) -> Vec<String> {
    let of_move = |name: &str, Move { variant, from, to, .. }: &Move| {
        let name = variant.as_ref().map_or(name.into(), |variant| format!("{name}, {variant}"));
        format!("{name}: {} (was {})", to.as_deref().unwrap_or("removed"), from.as_deref().unwrap_or("not listed"))
    };
    let of_change = |change: &Change| {
        let details = change.details.iter().map(|detail| format!("{} was {detail}", change.name));
        change.moves.iter().map(|one| of_move(&change.name, one)).chain(details).collect::<Vec<_>>()
    };
    let missed = report.left_out.iter().filter(|entry| !entry.is_explained);
    let mut lines: Vec<String> = missed.map(|entry| format!("Left out: {}. {}", entry.place, entry.reason)).collect();
    lines.extend(report.removed.iter().map(|change| format!("Removed: {}", change.name)));
    lines.extend(report.changed.iter().flat_map(of_change));
    lines.extend(report.added.iter().map(|change| format!("Added: {}: {}", change.name, change.price)));
    let more = lines.len().saturating_sub(LINES_MAILED);
    lines.truncate(LINES_MAILED);
    lines.iter_mut().for_each(|line| line.truncate(line.floor_char_boundary(500)));
    lines.extend((more > 0).then(|| format!("There are {more} more changes.")));
    lines
}

impl Platform {
    pub(crate) async fn tell_of_price_link(&self, subject: &str) -> Outcome {
        let (tenant, owner, _) = owner_and_rest(self, subject).await?;
        let link = self.link_of(tenant.id).await?.ok_or(Error::NotFound)?;
        let (subject, text, link_label, lines) = match link.outcome {
            _ if !owner.is_confirmed => return Ok(()),
            LinkOutcome::InStep => return Ok(()),
            LinkOutcome::Published(lines) => (
                "Your prices were updated from your price list",
                "Your price list has changed, and we have published the changes. You can undo this.",
                "See the import",
                lines,
            ),
            LinkOutcome::Waiting { reasons, .. } => (
                "Your price list has changed, and needs your yes",
                "Your price list has changed in a way that you should see first. Your published prices are as they were.",
                "Check the changes",
                reasons,
            ),
            LinkOutcome::Failed(why) => (
                "We could not read your price list",
                "Your published prices are as they were. We will try again every day.",
                "See the link",
                vec![why],
            ),
        };
        let message_id = format!("prices.{}.{}.{}", tenant.id, owner.id, link.checked_at.timestamp());
        let notice = Notice { subject, text, link_label, link: self.links.to("/admin/import"), message_id };
        self.send_to_owner(&tenant, notice.to(&owner.email), &format!("\n\n{}", lines.join("\n"))).await
    }
}
