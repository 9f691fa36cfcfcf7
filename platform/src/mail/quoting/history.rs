//! History comes in two forms. A *quote* has `>` before each line, so what stands between quotes is the person's.
//! A *copy* is our mail as it was, under a heading, and nothing marks where it ends or what was typed into it.

use super::{LINK, TOP_LINE, phrases};

pub fn remove(lines: &[&str], at_domain: &str, has_files: bool) -> Vec<String> {
    let reply = Reply { lines, at_domain };
    let copy = reply.copy_of_ours();
    let mut words = reply.unquoted(copy.map_or(lines.len(), |(heading, _)| heading));
    if let Some((_, body)) = copy {
        let copy = &lines[body..reply.next_heading(body)];
        let is_silent = words.iter().all(|line| line.trim().is_empty()) && !has_files;
        let may_be_inside = is_silent || words.iter().any(|line| phrases::points_below(line));
        words.push(String::new());
        if may_be_inside {
            // A scanner may have rewritten our button's link past recognition.
            words
                .extend(phrases::LINK_TARGET.replace_all(&copy.join("\n"), LINK.to_string()).lines().map(String::from));
        } else {
            words.extend(past_our_mail(copy).iter().map(|line| line.to_string()));
        }
    }
    words
}

struct Reply<'a> {
    lines: &'a [&'a str],
    at_domain: &'a str,
}

impl Reply<'_> {
    /// The lines before `end`, less quotes and their headings.
    fn unquoted(&self, end: usize) -> Vec<String> {
        let mut words = Vec::new();
        let (mut at, mut in_history) = (0, false);
        while at < end {
            if let Some(after) = self.heading(at).filter(|after| self.opens_quote(*after)) {
                (at, in_history) = (after, true);
            } else if self.is_quoted(at) {
                let after = (at..end).find(|at| !self.is_quoted(*at)).unwrap_or(end);
                // Apple Mail puts the attribution inside the quote.
                let is_attributed = |line: &&str| phrases::is_attribution(line.trim_start_matches(['>', ' ']));
                in_history |= self.mention_us(at, after) || self.lines[at..after].iter().any(is_attributed);
                if in_history {
                    words.push(String::new());
                } else {
                    words.extend(self.lines[at..after].iter().map(|line| line.to_string()));
                }
                at = after;
            } else {
                words.push(self.lines[at].to_owned());
                at += 1;
            }
        }
        words
    }

    /// The first line of our copied mail's heading, and the line after the heading. A copy of anyone else's mail was
    /// forwarded on purpose, and stays.
    fn copy_of_ours(&self) -> Option<(usize, usize)> {
        let mut at = 0;
        while at < self.lines.len() {
            match self.heading(at).filter(|body| !self.opens_quote(*body)) {
                Some(body) => {
                    let end = self.next_heading(body);
                    if self.mention_us(at, (body..end).find(|at| self.is_quoted(*at)).unwrap_or(end)) {
                        return Some((at, body));
                    }
                    at = end;
                }
                None if self.line(at).starts_with(TOP_LINE) => return Some((at, at)),
                None => at += 1,
            }
        }
        None
    }

    fn next_heading(&self, from: usize) -> usize {
        (from..self.lines.len()).find(|at| self.heading(*at).is_some()).unwrap_or(self.lines.len())
    }

    /// If the heading of a quote or copy starts at this line, the line after it.
    fn heading(&self, at: usize) -> Option<usize> {
        let fields = if phrases::is_rule(self.line(at)) { self.next_filled(at + 1) } else { at };
        self.fields(fields).or_else(|| self.attribution(at))
    }

    fn opens_quote(&self, at: usize) -> bool {
        self.is_quoted(self.next_filled(at))
    }

    /// From, Sent, To and Subject, in any order and perhaps wrapped.
    fn fields(&self, at: usize) -> Option<usize> {
        let is_field = |at: &usize| phrases::is_from_field(self.line(*at)) || phrases::is_other_field(self.line(*at));
        if !is_field(&at) {
            return None;
        }
        let fields: Vec<_> = (at..at + 12).take_while(|at| !self.line(*at).is_empty()).filter(is_field).collect();
        let has_from = fields.iter().any(|at| phrases::is_from_field(self.line(*at)));
        fields.last().filter(|_| has_from && fields.len() >= 3).map(|last| last + 1)
    }

    /// If an attribution starts at this line, the line after it. It may be wrapped, even before its closing `>`.
    fn attribution(&self, at: usize) -> Option<usize> {
        if self.line(at).starts_with('>') {
            return None;
        }
        let mut lines = (at..at + 3).take_while(|at| !self.line(*at).is_empty());
        let last = lines.find(|at| self.line(*at).ends_with(':'))?;
        let from = |start: usize| (start..=last).map(|at| self.line(at)).collect::<Vec<_>>().join(" ");
        let is_whole = |start: usize| {
            let text = from(start);
            let in_another_language = || text.contains(&format!("{}>", self.at_domain)) && self.opens_quote(last + 1);
            text.len() <= phrases::LONGEST
                && (phrases::is_attribution(&text)
                    // These have no first word to go by, so a line above counts only if it visibly breaks off.
                    || (start == last || self.line(start).ends_with('<'))
                        && (phrases::is_bare_attribution(&text) || in_another_language()))
        };
        // A sentence of the person's may start like one, directly above the real thing.
        let starts_later = (at + 1..=last).any(|start| phrases::is_attribution(&from(start)));
        (is_whole(at) && !starts_later).then_some(last + 1)
    }

    /// A lone ">10 units" is arithmetic.
    fn is_quoted(&self, at: usize) -> bool {
        let has_mark = |at: usize| self.line(at).starts_with('>');
        let is_amount = |rest: &str| rest.starts_with(|c: char| c.is_ascii_digit() || "=£€$".contains(c));
        let is_alone = || !has_mark(at + 1) && !at.checked_sub(1).is_some_and(has_mark);
        self.line(at).strip_prefix('>').is_some_and(|rest| !(is_amount(rest) && is_alone()))
    }

    fn mention_us(&self, from: usize, to: usize) -> bool {
        let mentions = |line: &&str| line.contains([LINK, TOP_LINE]) || line.to_lowercase().contains(self.at_domain);
        self.lines[from..to].iter().any(mentions)
    }

    fn next_filled(&self, from: usize) -> usize {
        (from..self.lines.len()).find(|at| !self.line(*at).is_empty()).unwrap_or(self.lines.len())
    }

    /// Empty past the end.
    fn line(&self, at: usize) -> &str {
        self.lines.get(at).map_or("", |line| line.trim_start())
    }
}

/// Our mails end with a link and a paragraph of footer, or with the link to unsubscribe.
fn past_our_mail<'a>(copy: &'a [&'a str]) -> &'a [&'a str] {
    let Some(last_link) = copy.iter().rposition(|line| line.contains(LINK)) else { return &[] };
    let rest = &copy[last_link + 1..];
    if copy[last_link.saturating_sub(1)..=last_link].iter().any(|line| line.contains("Unsubscribe")) {
        return rest;
    }
    let footer = rest.iter().take_while(|line| line.is_empty() || phrases::is_rule(line)).count();
    &rest[footer + rest[footer..].iter().take_while(|line| !line.is_empty()).count()..]
}
