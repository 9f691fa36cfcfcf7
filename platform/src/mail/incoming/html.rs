//! What we need from a mail's HTML: its words, and how large it shows each image.

use std::collections::HashMap;

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

/// A width and a height in pixels, where the page gives them.
pub type Shown = (Option<usize>, Option<usize>);

fn tokens(html: &str) -> impl Iterator<Item = Token> {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(html, emitter).flatten()
}

fn attribute(tag: &StartTag<()>, name: &str) -> Option<String> {
    tag.attributes.get(name.as_bytes()).map(|value| String::from_utf8_lossy(value).trim().to_owned())
}

/// By the `Content-ID` of the part that holds the image.
pub fn images(html: &str) -> HashMap<String, Shown> {
    let image = |token| {
        let Token::StartTag(tag) = token else { return None };
        let pixels = |name| attribute(&tag, name)?.trim_end_matches("px").parse().ok();
        Some((attribute(&tag, "src")?.strip_prefix("cid:")?.to_owned(), (pixels("width"), pixels("height"))))
    };
    tokens(html).filter_map(image).collect()
}

/// Written as a mail program writes its plain part: quotes after `>`, and a link's target in angle brackets.
pub fn to_text(html: &str) -> String {
    let mut page = Page::default();
    for token in tokens(html) {
        match token {
            Token::StartTag(tag) => page.open(&tag),
            Token::EndTag(tag) => page.close(&tag.name),
            Token::String(text) if !page.is_hidden => page.write(&String::from_utf8_lossy(&text)),
            _ => {}
        }
    }
    page.end_line();
    page.text
}

#[derive(Default)]
struct Page {
    text: String,
    line: String,
    /// For each open `blockquote`, whether it quotes. Gmail also uses the element to indent.
    blockquotes: Vec<bool>,
    quote_depth: usize,
    /// The open link's target, and its words so far.
    link: Option<(String, String)>,
    is_hidden: bool,
    is_preformatted: bool,
    /// Outlook makes a paragraph of every line.
    is_tight_paragraph: bool,
}

impl Page {
    fn open(&mut self, tag: &StartTag<()>) {
        self.part(&tag.name);
        match tag.name.as_slice() {
            b"style" | b"script" | b"title" => self.is_hidden = true,
            b"br" => self.break_line(),
            b"pre" => self.is_preformatted = true,
            b"li" => self.line += "- ",
            b"p" => self.is_tight_paragraph = attribute(tag, "class").is_some_and(|class| class.starts_with("Mso")),
            b"a" => self.link = attribute(tag, "href").filter(|to| to.starts_with("http")).zip(Some(String::new())),
            b"blockquote" => {
                let indents =
                    attribute(tag, "style").is_some_and(|style| style.replace(' ', "").contains("border:none"));
                let quotes = !indents || attribute(tag, "type").is_some();
                self.blockquotes.push(quotes);
                self.quote_depth += usize::from(quotes);
            }
            _ => {}
        }
    }

    fn close(&mut self, name: &[u8]) {
        self.part(name);
        match name {
            b"style" | b"script" | b"title" => self.is_hidden = false,
            b"pre" => self.is_preformatted = false,
            b"p" if !self.is_tight_paragraph => self.break_line(),
            b"a" => self
                .line
                .extend(self.link.take().filter(|(to, words)| words.trim() != to).map(|(to, _)| format!(" <{to}>"))),
            b"blockquote" => self.quote_depth -= usize::from(self.blockquotes.pop() == Some(true)),
            _ => {}
        }
    }

    /// What both ends of an element do to the flow of text.
    fn part(&mut self, name: &[u8]) {
        match name {
            b"p" | b"div" | b"blockquote" | b"pre" | b"li" | b"tr" | b"table" | b"hr" | [b'h', b'1'..=b'6'] => {
                self.end_line();
            }
            b"td" | b"th" => self.write(" "),
            _ => {}
        }
    }

    fn write(&mut self, text: &str) {
        if let Some((_, words)) = &mut self.link {
            *words += text;
        }
        for letter in text.chars() {
            if self.is_preformatted && letter == '\n' {
                self.break_line();
            } else if self.is_preformatted || !letter.is_ascii_whitespace() {
                self.line.push(letter);
            } else if !self.line.is_empty() && !self.line.ends_with(' ') {
                self.line.push(' ');
            }
        }
    }

    fn end_line(&mut self) {
        if !self.line.is_empty() {
            self.break_line();
        }
    }

    fn break_line(&mut self) {
        if self.quote_depth > 0 {
            self.text += "> ";
        }
        self.text.extend(self.line.drain(..).chain(['\n']));
    }
}
