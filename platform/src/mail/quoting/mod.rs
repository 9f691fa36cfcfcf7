//! Sifts a person's new words from a reply. Where it cannot tell, it keeps: losing what someone wrote is worse than
//! showing some quote. Links to us are credentials, and go wherever they stand.

mod history;
mod links;
mod phrases;
#[cfg(test)]
mod tests;

use regex::Regex;

use links::OurLinks;

/// Stand in for our links and our top line while the text is sifted. They are private-use characters.
const LINK: char = '\u{f8f0}';
const TOP_LINE: char = '\u{f8f1}';

/// How to tell our own mail when it comes back.
pub struct Ours<'a> {
    /// Scheme, host and port of our links.
    pub origin: &'a str,
    /// What our mails start with.
    pub top_line: &'a str,
    /// That of the addresses that we send from.
    pub domain: &'a str,
}

pub(super) struct Sieve {
    links: OurLinks,
    top_line: Option<Regex>,
    at_domain: String,
}

impl Sieve {
    pub fn new(ours: &Ours) -> Self {
        let words: Vec<_> = ours.top_line.split_whitespace().map(regex::escape).collect();
        Self {
            links: OurLinks::new(ours.origin),
            top_line: Regex::new(&words.join(r"[\s>]+")).ok().filter(|_| !words.is_empty()),
            at_domain: format!("@{}", ours.domain.to_lowercase()),
        }
    }

    /// `has_files` explains a reply without words.
    pub fn new_words(&self, text: &str, has_files: bool) -> String {
        let mut text = self.links.mark(&clean(text));
        if let Some(top_line) = &self.top_line {
            text = top_line.replace_all(&text, TOP_LINE.to_string()).into_owned();
        }
        let text = phrases::IMAGE_PLACEHOLDER.replace_all(&text, "");
        let lines: Vec<_> = text.lines().map(str::trim_end).filter(|line| !phrases::is_advert(line)).collect();
        tidy(&history::remove(&lines, &self.at_domain, has_files))
    }

    pub fn finds_link(&self, text: &str) -> bool {
        self.links.mark(&clean(text)).contains(LINK)
    }
}

/// Some programs put invisible break points into long links.
fn clean(text: &str) -> String {
    let is_invisible = |c: char| matches!(c, LINK | TOP_LINE | '\u{ad}' | '\u{200b}' | '\u{feff}' | '\u{fffc}');
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace(['\u{a0}', '\u{202f}'], " ");
    text.replace(|c: char| is_invisible(c) || c.is_control() && c != '\n' && c != '\t', "")
}

fn tidy(lines: &[String]) -> String {
    let mut text = String::new();
    for line in lines {
        let is_blank = line.chars().all(|c| c.is_whitespace() || matches!(c, LINK | TOP_LINE | '>'));
        if !is_blank {
            text += line.replace(LINK, "[link removed]").replace(TOP_LINE, "").trim_end();
            text.push('\n');
        } else if !text.ends_with("\n\n") {
            text.push('\n');
        }
    }
    text.trim().to_owned()
}
