//! How text is cut into the words that are indexed and searched.

use std::collections::HashSet;

use rust_stemmers::{Algorithm, Stemmer};

/// Words that say nothing about a trade. Sorted.
const FILLER: &[&str] = &[
    "a", "about", "am", "an", "and", "any", "anyone", "are", "as", "at", "be", "been", "but", "by", "can", "could",
    "do", "does", "e", "find", "for", "from", "g", "get", "had", "has", "have", "how", "i", "if", "in", "into", "is",
    "its", "looking", "me", "my", "near", "need", "needed", "needs", "of", "on", "or", "our", "please", "s", "some",
    "somebody", "someone", "t", "that", "the", "their", "there", "these", "they", "this", "to", "us", "want", "was",
    "we", "were", "what", "where", "which", "who", "will", "with", "would", "you", "your",
];
const LEGAL_FORMS: &[&str] = &["co", "corp", "gmbh", "inc", "limited", "llc", "llp", "ltd", "plc", "pty"];
const EXCEPTIONS: [&str; 2] = ["except ", "excluding "];
const MAX_WORD_BYTES: usize = 40;
const MIN_CODE_BYTES: usize = 4;

pub fn is_filler(word: &str) -> bool {
    FILLER.binary_search(&word).is_ok()
}

pub fn stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(word).into_owned()
}

/// Lower case, without accents.
pub fn plain(text: &str) -> String {
    deunicode::deunicode(text).to_ascii_lowercase()
}

/// The runs of letters or of digits in plain text.
pub fn runs(plain: &str) -> impl Iterator<Item = &str> {
    let class = |byte: &u8| (byte.is_ascii_alphabetic(), byte.is_ascii_digit());
    let runs = plain.as_bytes().chunk_by(move |a, b| class(a) == class(b));
    runs.filter(|run| run[0].is_ascii_alphanumeric()).filter_map(|run| str::from_utf8(run).ok())
}

/// The telling words of a text, in order and with repeats, then its part numbers in one piece each.
pub fn keywords(text: &str) -> Vec<String> {
    let plain = without_exceptions(&plain(text));
    let telling = runs(&plain).filter(|word| !is_filler(word)).map(str::to_owned);
    let joined = plain.split_whitespace().filter(|piece| runs(piece).count() > 1).filter_map(code);
    telling.chain(joined).filter(|word| word.len() <= MAX_WORD_BYTES).collect()
}

/// "Vans (except electric)" is no answer to "electric".
fn without_exceptions(plain: &str) -> String {
    let clauses = plain.split_inclusive(['.', ';', ')', '\n']).map(|clause| {
        let starts = EXCEPTIONS.iter().filter_map(|word| clause.find(word));
        &clause[..starts.min().unwrap_or(clause.len())]
    });
    clauses.collect::<Vec<_>>().join(" ")
}

/// A part number without its punctuation, if the text could be one.
pub fn code(text: &str) -> Option<String> {
    let joined: String = runs(&plain(text)).collect();
    (joined.len() >= MIN_CODE_BYTES && joined.bytes().any(|byte| byte.is_ascii_digit())).then_some(joined)
}

/// One form for the ways of writing a name: "The Oak & Ash Co." is "oakash".
pub fn name_key(name: &str) -> String {
    let plain = plain(name);
    let mut words: Vec<_> = runs(&plain).filter(|word| !["and", "the"].contains(word)).collect();
    while words.len() > 1 && words.last().is_some_and(|last| LEGAL_FORMS.contains(last)) {
        words.pop();
    }
    words.concat()
}

/// The share of keywords that repeat an earlier one.
pub fn repetition(keywords: &[String]) -> f32 {
    let distinct: HashSet<_> = keywords.iter().map(|word| stem(word)).collect();
    (keywords.len() - distinct.len()) as f32 / keywords.len().max(1) as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn filler_is_sorted_for_its_binary_search() {
        assert!(FILLER.is_sorted());
    }

    #[test]
    fn keywords_leave_out_filler_and_exceptions_and_join_part_numbers() {
        assert_eq!(keywords("The Café's XJ-900 (except blue) pump"), ["cafe", "xj", "900", "pump", "xj900"]);
    }
}
