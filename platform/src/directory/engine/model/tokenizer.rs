//! BERT's uncased WordPiece tokenizer.

use std::{collections::HashMap, ops::Range};

use serde::Deserialize;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

const MAX_WORD_BYTES: usize = 100;

pub struct Tokenizer {
    ids: HashMap<String, i32>,
    start: i32,
    end: i32,
    unknown: i32,
}

pub struct Tokens {
    pub ids: Vec<i32>,
    /// Each word with the positions of its pieces in `ids`.
    pub words: Vec<(String, Range<usize>)>,
}

impl Tokenizer {
    /// Reads a `tokenizer.json`, or a `vocab.txt` with one piece a line.
    pub fn parse(text: &str) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct File {
            model: WordPiece,
        }
        #[derive(Deserialize)]
        struct WordPiece {
            vocab: HashMap<String, i32>,
        }
        let ids = if text.trim_start().starts_with('{') {
            serde_json::from_str::<File>(text).map_err(|error| error.to_string())?.model.vocab
        } else {
            text.lines().map(str::to_owned).zip(0..).collect()
        };
        let id = |piece| ids.get(piece).copied().ok_or_else(|| format!("it has no {piece}, so it is not BERT's"));
        Ok(Self { start: id("[CLS]")?, end: id("[SEP]")?, unknown: id("[UNK]")?, ids })
    }

    /// Whether this lower-case word is common enough to be one piece.
    pub fn knows(&self, word: &str) -> bool {
        self.ids.contains_key(word)
    }

    /// As many whole words as fit in `limit` tokens.
    pub fn encode(&self, text: &str, limit: usize) -> Tokens {
        let plain: String = text.to_lowercase().nfd().filter(|letter| !is_combining_mark(*letter)).collect();
        let mut tokens = Tokens { ids: vec![self.start], words: Vec::new() };
        for word in plain.split_whitespace().flat_map(split_at_symbols) {
            let pieces = self.pieces(word).unwrap_or_else(|| vec![self.unknown]);
            let positions = tokens.ids.len()..tokens.ids.len() + pieces.len();
            if positions.end >= limit {
                break;
            }
            tokens.ids.extend(pieces);
            tokens.words.push((word.to_owned(), positions));
        }
        tokens.ids.push(self.end);
        tokens
    }

    pub fn pieces(&self, word: &str) -> Option<Vec<i32>> {
        let (mut rest, mut pieces) = (Some(word).filter(|word| word.len() <= MAX_WORD_BYTES)?, Vec::new());
        while !rest.is_empty() {
            let mark = if pieces.is_empty() { "" } else { "##" };
            let mut piece = format!("{mark}{rest}");
            while !self.ids.contains_key(&piece) {
                piece.pop().filter(|_| piece.len() > mark.len())?;
            }
            pieces.push(self.ids[&piece]);
            rest = &rest[piece.len() - mark.len()..];
        }
        Some(pieces)
    }
}

/// Punctuation and Chinese characters are words of their own.
fn split_at_symbols(text: &str) -> impl Iterator<Item = &str> {
    let stands_alone = |letter: char| !letter.is_alphanumeric() || ('\u{3400}'..='\u{9fff}').contains(&letter);
    let pieces = text.split_inclusive(stands_alone).flat_map(move |piece| {
        let (word, symbol) = piece.split_at(piece.trim_end_matches(stands_alone).len());
        [word, symbol]
    });
    pieces.filter(|piece| !piece.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tokenizer() -> Tokenizer {
        Tokenizer::parse("[UNK]\n[CLS]\n[SEP]\ncafe\nplum\nplumb\n##ing\n-\n").unwrap()
    }

    #[test]
    fn words_become_their_longest_pieces() {
        let tokens = tokenizer().encode("CAFÉ-Plumbing plumx", 20);
        assert_eq!(tokens.ids, [1, 3, 7, 5, 6, 0, 2]);
        assert_eq!(tokens.words[2], ("plumbing".to_owned(), 3..5));
    }

    #[test]
    fn the_limit_cuts_between_words() {
        assert_eq!(tokenizer().encode("cafe plumbing", 4).ids, [1, 3, 2]);
    }

    #[test]
    fn another_kind_of_vocabulary_is_refused() {
        assert!(Tokenizer::parse(r#"{"model": {"vocab": {"<s>": 0}}}"#).err().unwrap().contains("[CLS]"));
    }
}
