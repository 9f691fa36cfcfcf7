//! Joins a page's letters into runs of text, which end at any gap wider than a space.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use super::glyphs::Glyph;
use crate::document::raised;

/// Gaps, as shares of the font's size.
const SPACE: f32 = 0.15;
const COLUMN_GAP: f32 = 0.75;

#[derive(Clone, Debug)]
pub struct Run {
    pub text: String,
    pub x: Range<f32>,
    pub y: f32,
    pub size: f32,
    pub is_bold: bool,
    pub is_struck: bool,
}

/// Sorts things into lines, from the top, by their baselines and sizes.
pub fn by_baseline<T>(mut things: Vec<T>, place: impl Fn(&T) -> (f32, f32, f32), tolerance: f32) -> Vec<Vec<T>> {
    things.sort_by(|a, b| place(a).1.total_cmp(&place(b).1));
    let mut lines: Vec<Vec<T>> = Vec::new();
    for thing in things {
        let (_, y, size) = place(&thing);
        match lines.last_mut().filter(|line| y - place(&line[0]).1 <= tolerance * size.min(place(&line[0]).2)) {
            Some(line) => line.push(thing),
            None => lines.push(vec![thing]),
        }
    }
    lines.iter_mut().for_each(|line| line.sort_by(|a, b| place(a).0.total_cmp(&place(b).0)));
    lines
}

pub fn runs(mut glyphs: Vec<Glyph>) -> Vec<Run> {
    lower_raised_letters(&mut glyphs);
    let mut runs = Vec::new();
    let has_spaces = glyphs.iter().filter(|glyph| glyph.text == " ").count() * 20 > glyphs.len();
    for mut line in by_baseline(glyphs, |glyph| (glyph.x, glyph.y, glyph.size), 0.1) {
        // Bold and shadows are faked by drawing a letter twice.
        line.dedup_by(|again, first| again.text == first.text && again.x - first.x < 0.3 * first.width);
        line.dedup_by(|space, before| {
            let is_space = space.text.trim().is_empty();
            before.is_before_space |= is_space && !space.text.is_empty() && space.x > before.x + before.width / 2.0;
            is_space
        });
        line.retain(|glyph| !glyph.text.trim().is_empty());
        drop_leaders(&mut line);
        let gap = |before: &Glyph, after: &Glyph| (after.x - before.x - before.width) / before.size.max(after.size);
        let is_one =
            |before: &Glyph, after: &Glyph| gap(before, after) < COLUMN_GAP && before.is_struck == after.is_struck;
        for letters in line.chunk_by(is_one) {
            // Widely spaced letters are still one word.
            let mut gaps: Vec<f32> = letters.windows(2).map(|pair| gap(&pair[0], &pair[1])).collect();
            gaps.sort_by(f32::total_cmp);
            let tracking = gaps.get(gaps.len() / 3).filter(|_| gaps.len() > 2).map_or(0.0, |usual| usual.max(0.0));
            let mut text = letters[0].text.clone();
            for pair in letters.windows(2) {
                // Where the page has spaces of its own, a narrow gap is only kerning.
                let least = if pair[0].is_before_space {
                    0.03
                } else {
                    tracking + if has_spaces { 2.0 * SPACE } else { SPACE }
                };
                text.extend((gap(&pair[0], &pair[1]) > least).then_some(' '));
                text.push_str(&pair[1].text);
            }
            let (first, last) = (&letters[0], &letters[letters.len() - 1]);
            let named = letters.iter().find(|glyph| glyph.text.starts_with(char::is_alphanumeric)).unwrap_or(first);
            let x = first.x..last.x + last.width;
            runs.push(Run {
                text: in_reading_order(&text),
                x,
                y: first.y,
                size: named.size,
                is_bold: named.is_bold && last.is_bold,
                is_struck: first.is_struck,
            });
        }
    }
    runs
}

/// Puts the cents of `12⁵⁰` and the marks of footnotes on their line. They follow what they belong to in the file.
fn lower_raised_letters(glyphs: &mut [Glyph]) {
    let mut index = 1;
    while index < glyphs.len() {
        let base = glyphs[index - 1].clone();
        let is_raised =
            |glyph: &&Glyph| glyph.size < 0.85 * base.size && (0.1..0.7).contains(&((base.y - glyph.y) / base.size));
        let is_next = (glyphs[index].x - base.x - base.width).abs() < 0.5 * base.size;
        let count = glyphs[index..].iter().take(6).take_while(is_raised).count() * usize::from(is_next);
        if count > 0 {
            let text: String = glyphs[index..index + count].iter().map(|glyph| glyph.text.as_str()).collect();
            let end = glyphs[index + count - 1].x + glyphs[index + count - 1].width;
            glyphs[index..index + count].iter_mut().for_each(|glyph| glyph.text.clear());
            glyphs[index - 1].text.push_str(&raised(&base.text, &text));
            glyphs[index - 1].width = end - base.x;
        }
        index += count + 1;
    }
}

/// The dots that lead to a price, which leave a gap where they were.
fn drop_leaders(line: &mut Vec<Glyph>) {
    let weight = |glyph: &Glyph| match glyph.text.as_str() {
        "." | "_" | "·" | "-" | "\u{fffd}" => 1,
        "…" => 3,
        _ => 0,
    };
    let stretches = line.chunk_by(|a, b| (weight(a) > 0) == (weight(b) > 0));
    *line = stretches.filter(|glyphs| glyphs.iter().map(weight).sum::<usize>() < 4).flatten().cloned().collect();
}

/// A page has Hebrew and Arabic from left to right, as they stand, and ligatures as one letter.
fn in_reading_order(text: &str) -> String {
    let is_right_to_left =
        |c: char| matches!(c, '\u{590}'..='\u{6ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}');
    let is_ligature = |c: char| matches!(c, '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}');
    let mut text = text.to_owned();
    if text.contains(is_right_to_left) {
        let turn =
            |word: &str| if word.contains(is_right_to_left) { word.chars().rev().collect() } else { word.to_owned() };
        text = text.split(' ').rev().map(turn).collect::<Vec<_>>().join(" ");
    }
    if text.contains(is_ligature) { text.nfkc().collect() } else { text }
}
