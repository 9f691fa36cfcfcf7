//! What the supplier has answered and corrected so far. It all travels in the preview's one form.

use platform::{Error, catalogue::import::Import};

use crate::form::Fields;

/// Each is `key:value`, for [`platform::catalogue::price_list::Choices`].
#[derive(Default)]
pub struct Answers {
    pub given: Vec<String>,
    /// Whether they publish something that the preview did not show.
    pub go_beyond_preview: bool,
}

/// The number of the table that an answer about a column names, where the file has several.
fn table_of(answer: &str) -> Option<Option<usize>> {
    let reference = answer.strip_prefix("column:")?;
    Some(reference.split_once(':').and_then(|(table, _)| table.parse().ok()))
}

impl Answers {
    /// The form's fields: `earlier` answers, the `reply-N` to each question, an `answer` for each column or row that was
    /// corrected, and what the preview `assumed` and which columns it `priced`.
    pub fn read(fields: &Fields) -> Self {
        let filled = |name| fields.all(name).filter(|value| !value.is_empty());
        let replies: Vec<&str> = fields.all_starting("reply-").collect();
        let corrections: Vec<&str> = filled("answer").collect();
        // Naming one column as a price would otherwise take the place of those that were found without asking.
        let is_touched = |priced: &&str| {
            corrections.iter().any(|answer| answer.ends_with("=price") && table_of(answer) == table_of(priced))
        };
        let all = filled("earlier").chain(replies.iter().copied()).chain(filled("priced").filter(is_touched));
        let mut given: Vec<String> = Vec::new();
        for answer in all.chain(corrections.iter().copied()) {
            let subject = |answer: &str| answer.rsplit_once('=').map_or(answer, |(subject, _)| subject).to_owned();
            given.retain(|earlier| subject(earlier) != subject(answer));
            given.push(answer.into());
        }
        let is_unseen =
            |answer: &&str| !answer.ends_with("=ignore") && !fields.all("assumed").any(|assumed| assumed == *answer);
        let removes_more = fields.has("kept_missing") && !fields.has("keep_missing");
        let go_beyond_preview =
            fields.has("revision") && (replies.iter().chain(&corrections).any(is_unseen) || removes_more);
        Self { given, go_beyond_preview }
    }

    pub fn apply(&self, fields: &Fields, import: &mut Import) -> platform::Result<()> {
        for (key, value) in self.given.iter().filter_map(|answer| answer.split_once(':')) {
            import.choices.set(key, value).map_err(|message| Error::invalid(key, message))?;
        }
        // An unticked box sends nothing, so only a form that showed it can say no.
        let is_from_preview = fields.has("revision");
        import.keep_missing = fields.given("keep_missing").is_some() || (import.keep_missing && !is_from_preview);
        import.keeps_in_step = (is_from_preview || fields.has("keep_in_step")).then(|| fields.has("keep_in_step"));
        import.forgets_answers = fields.has("fresh");
        Ok(())
    }
}
