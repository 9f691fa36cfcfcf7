//! The report of an import, for a terminal.

use platform::catalogue::{
    import::{Change, Move, Report},
    price_list::{LeftOut, Question, Role},
};

/// Of each kind. Large changes are all shown, and `--json` gives everything.
const LINES_SHOWN: usize = 50;

/// A file's text must not be able to steer the terminal.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', " ")
}

pub fn describe(report: &Report, dry_run: bool) -> String {
    let Report {
        format,
        added,
        changed,
        removed,
        unchanged,
        amounts,
        left_out,
        skipped,
        columns,
        notes,
        questions,
        ..
    } = report;
    let used = columns.iter().filter(|column| column.role != Role::Ignore).map(|column| match column.header.as_str() {
        "" => format!("{}={}", column.position, column.role.key()),
        header => format!("{header}={}", column.role.key()),
    });
    let mut lines = vec![format!("Read as: {format}"), format!("Columns: {}", used.collect::<Vec<_>>().join(", "))];
    let mut section = |title: &str, most: usize, items: &mut dyn ExactSizeIterator<Item = String>| {
        let count = items.len();
        lines.extend((count > 0).then(|| format!("{title}:")));
        lines.extend(items.take(most).map(|item| format!("  {item}")));
        lines.extend((count > most).then(|| format!("  and {} more; --json lists all", count - most)));
    };
    let (large, small) = changed.split_at(changed.partition_point(Change::is_large));
    section("Answered as suggested", usize::MAX, &mut questions.iter().map(answered));
    section("Large changes", usize::MAX, &mut large.iter().map(change));
    for (title, changes) in [("Added", &added[..]), ("Changed", small), ("Removed", removed)] {
        section(title, LINES_SHOWN, &mut changes.iter().map(change));
    }
    section(
        "Skipped",
        LINES_SHOWN,
        &mut skipped.iter().map(|skip| format!("{}, {}: {}", skip.place, skip.name, skip.reason)),
    );
    section("Left out", LINES_SHOWN, &mut left_out.iter().map(leaving));
    section("Notes", usize::MAX, &mut notes.iter().cloned());
    lines.extend(
        report
            .used_memory
            .then(|| "The answers of the last import were used; --forget-answers reads it afresh.".into()),
    );
    lines.push(format!("{amounts}."));
    let (added, changed, removed, skipped) = (added.len(), changed.len(), removed.len(), skipped.len());
    lines.push(format!(
        "{added} added, {changed} changed, {removed} removed, {unchanged} unchanged, {skipped} skipped."
    ));
    lines.extend(dry_run.then(|| "This was a dry run: nothing was changed.".into()));
    lines.iter().map(|line| printable(&line.replace('\n', " ")) + "\n").collect()
}

fn answered(question: &Question) -> String {
    let answers: Vec<&str> = question.suggested().map(|answer| answer.label.as_str()).collect();
    format!("{} {}", question.message, answers.join("; "))
}

fn change(change: &Change) -> String {
    let of_move = |Move { variant, from, to, .. }: &Move| {
        let variant = variant.as_ref().map(|variant| format!("{variant}: ")).unwrap_or_default();
        format!("{variant}{} (was {})", to.as_deref().unwrap_or("removed"), from.as_deref().unwrap_or("not listed"))
    };
    let moves: Vec<String> = change.moves.iter().map(of_move).collect();
    let prices = if moves.is_empty() { change.price.clone() } else { moves.join("; ") };
    let details =
        if change.details.is_empty() { String::new() } else { format!(" (was {})", change.details.join(", ")) };
    format!("{}: {prices}{details}", change.name)
}

fn leaving(LeftOut { place, amounts, examples, reason, .. }: &LeftOut) -> String {
    match amounts {
        0 => format!("{place}: {reason}"),
        count if *count > examples.len() => {
            format!("{place} ({count} amounts, such as {}): {reason}", examples.join("; "))
        }
        _ => format!("{place} ({}): {reason}", examples.join("; ")),
    }
}
