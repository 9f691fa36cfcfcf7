//! Cuts lists to a size that every client shows whole.

use platform::{Error, Result, suppliers::Tenant};
use serde::Serialize;

const RESULT_BYTES: usize = 16_000;
/// What is left free beside each list.
const OTHER_FIELDS_BYTES: usize = 1_000;

fn json_size(value: &impl Serialize) -> usize {
    serde_json::to_vec(value).map_or(0, |json| json.len())
}

/// As many items as fit beside `envelope`, and at least one.
pub fn fill<T: Serialize>(items: impl Iterator<Item = T>, envelope: &impl Serialize) -> Vec<T> {
    fill_share(items, envelope, 1)
}

/// As [`fill`], for one of several lists in a result.
pub fn fill_share<T: Serialize>(items: impl Iterator<Item = T>, envelope: &impl Serialize, sharers: usize) -> Vec<T> {
    let room = (RESULT_BYTES / sharers).saturating_sub(OTHER_FIELDS_BYTES);
    let (mut page, mut size) = (Vec::new(), json_size(envelope));
    for item in items {
        size += json_size(&item) + 1;
        if size > room && !page.is_empty() {
            break;
        }
        page.push(item);
    }
    page
}

/// A place in one of a supplier's lists. It names the revision, since after an edit it could skip or repeat items.
pub struct Cursor {
    pub skip: usize,
    revision: i64,
    total: usize,
}

impl Cursor {
    pub fn read(given: Option<&str>, tenant: &Tenant, total: usize) -> Result<Self> {
        let revision = tenant.revision;
        let Some(given) = given else { return Ok(Self { skip: 0, revision, total }) };
        let place = given.trim().strip_prefix(&format!("r{revision}-")).and_then(|skip| skip.parse().ok());
        place.filter(|skip| *skip < total).map(|skip| Self { skip, revision, total }).ok_or_else(|| {
            Error::invalid(
                "cursor",
                "This is not the next_cursor of this list, or the list has changed. Leave it out to start again.",
            )
        })
    }

    pub fn after(&self, shown: usize) -> Option<String> {
        let next = self.skip + shown;
        (next < self.total).then(|| format!("r{}-{next}", self.revision))
    }
}

/// For a text that only sets the scene, and that could fill a result by itself.
pub fn shortened(mut text: String, most_bytes: usize) -> String {
    if text.len() > most_bytes {
        text.truncate(text.floor_char_boundary(most_bytes));
        text.push('…');
    }
    text
}
