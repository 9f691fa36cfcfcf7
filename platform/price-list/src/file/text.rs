//! Markdown, and text as it is typed or pasted.

use std::{borrow::Cow, sync::LazyLock};

use prices::money::Currency;
use pulldown_cmark::{Event, Options, Parser};
use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use super::html;
use crate::{
    Refusal,
    document::{Line, PLAIN, Piece},
};

/// What a messaging app puts before a message that is copied: `[03/01/2027, 10:15] Bob: `.
static MESSAGE_STAMP: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^\[[0-9/.,: apmAPM]{10,30}\] [^:]{1,40}: ").expect("the pattern is valid"));

/// Of a letter, in points, as if the text were set in a typewriter's font.
const LETTER_WIDTH: f32 = 6.0;

fn is_rule_of_table(line: &str) -> bool {
    line.contains('|') && line.contains('-') && line.chars().all(|c| "|-: \t".contains(c))
}

/// Whether `text` has marks that only Markdown uses.
/// `£` and the Polish `Ł` are one byte in older encodings, and a list of prices alone does not show which is meant.
/// Outside a word, it is money.
pub fn with_pound_signs(text: &str) -> Cow<'_, str> {
    static ALONE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"Ł( ?[0-9]|[^\p{L}. ]|$| [^\p{Lu}])").expect("the pattern is valid"));
    ALONE.replace_all(text, "£$1")
}

pub fn is_markdown(text: &str) -> bool {
    let is_heading = |line: &str| line.starts_with('#') && line.trim_start_matches('#').starts_with(' ');
    let is_bold = |line: &str| {
        line.trim_start_matches(['-', ' ']).starts_with("**") && line.matches("**").count() > 1 && !line.contains("***")
    };
    text.lines().take(500).any(|line| is_heading(line) || is_rule_of_table(line) || is_bold(line))
}

pub fn has_markdown_table(text: &str) -> bool {
    text.lines().take(500).any(is_rule_of_table)
}

pub fn markdown(text: &str, usual: Currency) -> Result<Vec<Line>, Refusal> {
    let text = widen_tables(text);
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    // People start a new line for each price, whether or not Markdown would show it so.
    let events =
        Parser::new_ext(&text, options).map(|event| if event == Event::SoftBreak { Event::HardBreak } else { event });
    let mut page = String::new();
    pulldown_cmark::html::push_html(&mut page, events);
    html::lines(&page, usual)
}

/// Markdown drops the cells of a row that its header has no column for. This gives the header those columns.
fn widen_tables(text: &str) -> String {
    let mut lines: Vec<String> = text.lines().map(String::from).collect();
    let width = |line: &str| line.trim().trim_start_matches('|').trim_end_matches('|').split('|').count();
    let mut rule = 1;
    while rule < lines.len() {
        let rows = lines[rule + 1..].iter().take_while(|row| is_rule_of_table(&lines[rule]) && row.contains('|'));
        let (count, widest) = rows.fold((0, 0), |(count, widest), row| (count + 1, width(row).max(widest)));
        let missing = widest.saturating_sub(width(&lines[rule]));
        for (index, cell) in [(rule - 1, " |"), (rule, "-|")].into_iter().filter(|_| missing > 0) {
            let line = lines[index].trim_end();
            lines[index] = format!("{}|{}", line.strip_suffix('|').unwrap_or(line), cell.repeat(missing));
        }
        rule += 1 + count;
    }
    lines.join("\n")
}

/// Japanese and Chinese are typed with digits, marks and spaces of their own width.
fn in_narrow_characters(text: &str) -> String {
    let is_wide = |c: &char| matches!(c, '０'..='９' | '，' | '．' | '＋' | '￥' | '\u{3000}');
    text.chars().map(|c| Some(c).filter(is_wide).and_then(|wide| wide.nfkc().next()).unwrap_or(c)).collect()
}

pub fn lines<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<Line> {
    let (mut lines, mut is_after_gap) = (Vec::new(), false);
    // One more than the limit is enough to have the text refused.
    for text in texts.map(str::trim_end) {
        if text.is_empty() {
            is_after_gap = true;
            continue;
        }
        let text = &text[MESSAGE_STAMP.find(text).map_or(0, |stamp| stamp.end())..];
        // Messaging apps make `*this*` bold.
        let inner =
            text.trim().strip_prefix('*').and_then(|rest| rest.strip_suffix('*')).filter(|inner| !inner.contains('*'));
        let text = inner.unwrap_or(text);
        let piece = Piece { text: in_narrow_characters(text), x: 0.0..text.chars().count() as f32 * LETTER_WIDTH };
        lines.push(Line {
            pieces: vec![piece],
            is_positioned: text.contains("  ") && !text.contains('\t'),
            is_typed: true,
            emphasis: PLAIN + i8::from(inner.is_some()),
            bond: if std::mem::take(&mut is_after_gap) { -2.0 } else { -1.0 },
            ..Line::default()
        });
        if lines.len() > 2 * crate::MAX_ROWS {
            break;
        }
    }
    lines
}
