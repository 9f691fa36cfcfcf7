//! Cuts a price's text into numbers, words and marks, and steps through them.

use std::rc::Rc;

use super::{date, vocabulary::Phrases};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Lexeme {
    Number,
    Date,
    /// Folded letters or one mark.
    Word(String),
    Quoted(String),
}

#[derive(Clone, Debug)]
pub(super) struct Token<'a> {
    pub lexeme: Lexeme,
    pub text: &'a str,
    pub start: usize,
    pub after_space: bool,
}

/// Lower case without accents, as the vocabularies are written.
pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    for letter in text.chars().flat_map(char::to_lowercase) {
        match letter {
            'à'..='å' => folded.push('a'),
            'è'..='ë' => folded.push('e'),
            'ì'..='ï' => folded.push('i'),
            'ò'..='ö' => folded.push('o'),
            'ù'..='ü' => folded.push('u'),
            'ç' => folded.push('c'),
            'ñ' => folded.push('n'),
            'ß' => folded.push_str("ss"),
            '’' => folded.push('\''),
            '‐'..='―' | '−' => folded.push('-'),
            '\u{300}'..='\u{36f}' => {}
            _ => folded.push(letter),
        }
    }
    folded
}

#[derive(Clone)]
pub(super) struct Cursor<'a> {
    text: &'a str,
    tokens: Rc<[Token<'a>]>,
    pub position: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut tokens = Vec::new();
        let (mut start, mut after_space) = (0, true);
        while let Some(first) = text[start..].chars().next() {
            if first.is_whitespace() && first != '\n' {
                (start, after_space) = (start + first.len_utf8(), true);
                continue;
            }
            let rest = &text[start..];
            // The mark of `8"` opens no quotation.
            let is_inches = first == '"' && text[..start].ends_with(|c: char| c.is_ascii_digit());
            let (lexeme, length) = next_lexeme(if is_inches { "\"" } else { rest }, first);
            tokens.push(Token { lexeme, text: &rest[..length], start, after_space });
            (start, after_space) = (start + length, false);
        }
        Self { text, tokens: tokens.into(), position: 0 }
    }

    pub fn peek(&self) -> Option<&Token<'a>> {
        self.tokens.get(self.position)
    }

    /// The text from token `first` to the cursor.
    pub fn text_since(&self, first: usize) -> &'a str {
        let last = &self.tokens[self.position - 1];
        &self.text[self.tokens[first].start..last.start + last.text.len()]
    }

    pub fn rest(&self) -> &'a str {
        self.peek().map_or("", |token| &self.text[token.start..])
    }

    /// Runs `read`, and steps back if it finds nothing.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let position = self.position;
        let found = read(self);
        if found.is_none() {
            self.position = position;
        }
        found
    }

    pub fn take_lexeme(&mut self, lexeme: &Lexeme) -> Option<&'a str> {
        let text = self.peek().filter(|token| token.lexeme == *lexeme)?.text;
        self.position += 1;
        Some(text)
    }

    /// Steps over the longest of `phrases` that comes next.
    pub fn take(&mut self, phrases: Phrases) -> bool {
        let length = self.longest(phrases);
        self.position += length;
        length > 0
    }

    pub fn expect(&mut self, phrases: Phrases) -> Option<()> {
        self.take(phrases).then_some(())
    }

    pub fn sees(&self, phrases: Phrases) -> bool {
        self.longest(phrases) > 0
    }

    fn longest(&self, phrases: Phrases) -> usize {
        let ahead = &self.tokens[self.position..];
        let Some(Lexeme::Word(first)) = ahead.first().map(|token| &token.lexeme) else { return 0 };
        let matched = |phrase: &[u8]| {
            phrase.split(|byte| *byte == b' ').enumerate().try_fold(0, |_, (index, wanted)| {
                matches!(&ahead.get(index)?.lexeme, Lexeme::Word(word) if word.as_bytes() == wanted)
                    .then_some(index + 1)
            })
        };
        // By bytes, since this is most of the time that reading a price takes.
        let all = phrases.as_bytes().split(|byte| *byte == b'|');
        all.filter(|phrase| phrase.first() == first.as_bytes().first()).filter_map(matched).max().unwrap_or(0)
    }
}

/// Whether any of `phrases` is anywhere in `text`.
pub(super) fn contains(text: &str, phrases: Phrases) -> bool {
    let mut cursor = Cursor::new(text);
    while cursor.peek().is_some() && !cursor.sees(phrases) {
        cursor.position += 1;
    }
    cursor.peek().is_some()
}

fn next_lexeme(rest: &str, first: char) -> (Lexeme, usize) {
    if first.is_ascii_alphanumeric()
        && let Some(length) = date::length_at_start(rest)
    {
        return (Lexeme::Date, length);
    }
    if first.is_ascii_digit() || (first == '.' && digits(&rest[1..]) > 0) {
        return (Lexeme::Number, number_length(rest));
    }
    if first == '"'
        && let Some((content, length)) = quoted(rest)
    {
        return (Lexeme::Quoted(content), length);
    }
    let length = if first.is_alphabetic() { word_length(rest) } else { first.len_utf8() };
    let mut word = fold(&rest[..length]);
    if first.is_alphabetic() {
        word.retain(|letter| letter != '.');
    }
    (Lexeme::Word(word), length)
}

fn digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

fn number_length(text: &str) -> usize {
    let mut end = digits(text);
    let mut may_group_by_space = end <= 3;
    while let Some(mark) = text[end..].chars().next() {
        let following = digits(&text[end + mark.len_utf8()..]);
        match mark {
            '.' | ',' if following > 0 => may_group_by_space = false,
            '万' if following <= 4 => may_group_by_space = false,
            '\'' | '’' if matches!(following, 2 | 3) => {}
            ' ' | '\u{a0}' | '\u{202f}' | '\u{2009}' if following == 3 && may_group_by_space => {}
            _ => break,
        }
        end += mark.len_utf8() + following;
    }
    end
}

/// Letters, with the dots of `P.O.A.` and `MwSt.`, the sign of `US$` and the apostrophe of `l'heure`.
fn word_length(text: &str) -> usize {
    let letters = |text: &str| {
        text.find(|c: char| !(c.is_alphabetic() || matches!(c, '²' | '³' | '\u{300}'..='\u{36f}')))
            .unwrap_or(text.len())
    };
    let mut end = letters(text);
    let initials = end == 1;
    while initials && text[end..].starts_with('.') && letters(&text[end + 1..]) == 1 {
        end += 2;
    }
    match text[end..].chars().next() {
        Some('.') => end + 1,
        Some('$') if end <= 3 => end + 1,
        Some(apostrophe @ ('\'' | '’')) if end <= 5 => end + apostrophe.len_utf8(),
        _ => end,
    }
}

/// Text between double quotes, in which `""` is one quote.
fn quoted(text: &str) -> Option<(String, usize)> {
    let mut end = 1;
    loop {
        end += text[end..].find('"')? + 1;
        if !text[end..].starts_with('"') {
            return Some((text[1..end - 1].replace("\"\"", "\""), end));
        }
        end += 1;
    }
}
