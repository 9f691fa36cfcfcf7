//! A web page as lines and tables. How deeply two lines are nested together says how closely they belong.

use std::sync::LazyLock;

use prices::money::Currency;
use regex::Regex;
use scraper::{ElementRef, Html, Node};

use super::html_table;
use crate::{
    Refusal,
    cell_text::fingerprint,
    document::{Line, Piece, SOFT_BREAK, Showing, emphasis, raised},
};

/// The parser takes quadratic time over elements that are never closed.
const MAX_OPEN_ELEMENTS: usize = 2_000;
const MAX_DEPTH: usize = 200;
const NOT_CONTENT: &str = "head script style noscript template svg iframe object canvas nav textarea button";
const BLOCKS: &str = "address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption \
    figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main ol option p pre section select summary tbody td tfoot th \
    thead tr ul";

static TAG: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"<(/?)([A-Za-z][A-Za-z0-9-]*)[^<>]*?(/?)>").expect("the pattern is valid"));

pub fn lines(page: &str, usual: Currency) -> Result<Vec<Line>, Refusal> {
    check_nesting(page)?;
    let mut writer = Writer::new(usual);
    writer.element(Html::parse_document(page).root_element(), Style::default())?;
    Ok(writer.finish())
}

fn is_one_of(name: &str, names: &str) -> bool {
    names.split_whitespace().any(|known| known == name)
}

fn check_nesting(page: &str) -> Result<(), Refusal> {
    const NEVER_NESTED: &str =
        "area base br col embed hr img input link meta param source track wbr p li dd dt td th tr option a";
    let (mut open, mut count) = (Vec::<String>::new(), 0);
    for tag in TAG.captures_iter(page) {
        let name = tag[2].to_ascii_lowercase();
        count += 1;
        if !tag[1].is_empty() {
            open.truncate(open.iter().rposition(|other| *other == name).unwrap_or(open.len()));
        } else if !is_one_of(&name, NEVER_NESTED) && (tag[3].is_empty() || is_one_of(&name, BLOCKS)) {
            open.push(name);
        }
        if open.len() > MAX_OPEN_ELEMENTS || count > 1_000_000 {
            return Err(Refusal::damaged("a web page", "it is nested too deeply or has too many elements"));
        }
    }
    Ok(())
}

#[derive(Clone, Copy, Default)]
pub struct Style {
    depth: usize,
    class: u64,
    points: Option<f32>,
    is_bold: bool,
    is_heading: bool,
    is_raised: bool,
    keeps_spaces: bool,
    showing: Showing,
}

impl Style {
    pub fn depth(self) -> usize {
        self.depth
    }

    pub fn within(mut self, element: ElementRef) -> Self {
        let (name, value) = (element.value().name(), element.value());
        let css = value.attr("style").unwrap_or_default().to_lowercase().replace(' ', "");
        let class = value.attr("class").unwrap_or_default().to_lowercase();
        let has_class = |parts: &[&str]| parts.iter().any(|part| class.contains(part));
        let level = name
            .strip_prefix('h')
            .and_then(|level| level.parse::<usize>().ok())
            .filter(|level| (1..=6).contains(level));
        let size = css.split_once("font-size:").and_then(|(_, size)| {
            let size = size.split(';').next()?;
            size.strip_suffix("pt")
                .and_then(|points| points.parse().ok())
                .or_else(|| Some(size.strip_suffix("px")?.parse::<f32>().ok()? * 0.75))
        });
        self.depth += 1;
        if is_one_of(name, BLOCKS) || !class.is_empty() {
            self.class = if class.is_empty() { 0 } else { fingerprint(&class) };
        }
        self.is_heading |= level.is_some() || is_one_of(name, "caption legend summary");
        self.points = match level {
            Some(level) => Some([34.0, 30.0, 27.0, 24.0, 22.0, 20.0][level - 1]),
            None if is_one_of(name, "caption legend summary") => Some(19.0),
            None if self.is_heading => self.points,
            None => size.or(self.points),
        };
        self.is_bold |= is_one_of(name, "b strong dt")
            || css.contains("font-weight:bold")
            || css.contains("font-weight:700")
            || (has_class(&["title", "heading"])
                && element.text().map(str::len).take(20).sum::<usize>() < 120
                && element.child_elements().count() < 2);
        self.is_raised |=
            name == "sup" || css.contains("vertical-align:super") || has_class(&["cents", "decimal", "fraction"]);
        self.keeps_spaces |= name == "pre";
        // A tab or a fold is hidden only until somebody opens it.
        let is_folded =
            has_class(&["tab", "panel", "collapse", "accordion", "modal", "content", "section", "page", "menu"])
                || value.attr("role") == Some("tabpanel");
        if (value.attr("hidden").is_some() || css.contains("display:none"))
            && !is_folded
            && !(name == "div" && value.id().is_some())
        {
            self.showing = Showing::Hidden;
        } else if is_one_of(name, "del s strike")
            || css.contains("line-through")
            || has_class(&["line-through", "strike", "old-price", "price-old", "was-price", "original-price"])
        {
            self.showing = Showing::StruckOut;
        }
        self
    }
}

pub struct Writer {
    usual: Currency,
    lines: Vec<Line>,
    text: String,
    /// The style of the line's first letters, and whether all of them are bold.
    style: Option<Style>,
    /// What is hidden or struck out in the line.
    aside: Vec<(String, Showing)>,
    bond: f32,
    has_break: bool,
}

impl Writer {
    pub fn new(usual: Currency) -> Self {
        Self {
            usual,
            lines: Vec::new(),
            text: String::new(),
            style: None,
            aside: Vec::new(),
            bond: f32::INFINITY,
            has_break: false,
        }
    }

    pub fn finish(mut self) -> Vec<Line> {
        self.end_line(0.0);
        self.lines
    }

    /// Ends the line. The next one will be bound to it by `bond` at most.
    fn end_line(&mut self, bond: f32) {
        let piece = |text: &str| vec![Piece { text: text.trim_matches([' ', SOFT_BREAK]).into(), x: 0.0..0.0 }];
        let (text, style) = (std::mem::take(&mut self.text), self.style.take().unwrap_or_default());
        if text.contains(|c: char| !c.is_whitespace() && c != SOFT_BREAK) {
            let emphasis = emphasis(style.points.unwrap_or(12.0), style.is_bold || style.is_heading);
            self.push(Line {
                pieces: piece(&text),
                emphasis,
                is_heading: style.is_heading,
                class: style.class,
                ..Line::default()
            });
        }
        for (text, showing) in self.aside.drain(..) {
            self.lines.push(Line { pieces: piece(&text), showing, bond: f32::INFINITY, ..Line::default() });
        }
        (self.bond, self.has_break) = (self.bond.min(bond), false);
    }

    fn push(&mut self, line: Line) {
        self.lines.push(Line { bond: std::mem::replace(&mut self.bond, f32::INFINITY), ..line });
    }

    /// An empty line parts its neighbours more than a break does.
    fn end_or_skip_line(&mut self, bond: f32) {
        let is_empty = self.text.trim().is_empty();
        self.end_line(if is_empty { bond - 0.25 } else { bond });
    }

    pub fn children(&mut self, element: ElementRef, style: Style) -> Result<(), Refusal> {
        if style.depth > MAX_DEPTH {
            element.text().for_each(|text| self.words(text, style));
            return Ok(());
        }
        for child in element.children() {
            match (child.value(), ElementRef::wrap(child)) {
                (Node::Text(text), _) => self.words(text, style),
                (_, Some(child)) => self.element(child, style)?,
                _ => {}
            }
        }
        if self.lines.len() > crate::MAX_ROWS * 2 { Err(Refusal::too_many_rows()) } else { Ok(()) }
    }

    fn element(&mut self, element: ElementRef, outer: Style) -> Result<(), Refusal> {
        let (name, bond) = (element.value().name(), outer.depth as f32);
        let class = element.value().attr("class").unwrap_or_default();
        let is_control =
            is_one_of(name, NOT_CONTENT) || (name == "a" && (class.contains("btn") || class.contains("button")));
        // A fold's title, or an option with its price, may be a button.
        let says_more = || {
            is_one_of(name, "button a")
                && (class.contains("accordion") || element.text().any(|text| text.contains(char::is_numeric)))
        };
        if is_control && !says_more() {
            return Ok(());
        }
        let style = outer.within(element);
        if name == "br" {
            self.end_or_skip_line(bond + 0.5);
        } else if name == "table" {
            self.end_line(bond);
            let mut lines = html_table::lines(element, style, self.usual)?.into_iter();
            lines.next().into_iter().for_each(|first| self.push(first));
            self.lines.extend(lines);
            self.end_line(bond);
        } else if is_one_of(name, BLOCKS) || is_control {
            self.end_line(bond);
            let before = self.lines.len();
            self.children(element, style)?;
            let is_spacer = self.lines.len() == before && is_one_of(name, "p hr") && self.text.trim().is_empty();
            self.end_line(if is_spacer { bond - 0.25 } else { bond });
        } else {
            // Styles may set any such element apart, as a name from its price.
            let may_be_apart = !style.is_raised
                && (element.value().attr("class").is_some()
                    || is_one_of(name, "span small b strong em i a label") && !style.keeps_spaces);
            self.has_break |= may_be_apart;
            self.children(element, style)?;
            self.has_break |= may_be_apart;
        }
        Ok(())
    }

    fn words(&mut self, text: &str, style: Style) {
        if style.showing != Showing::Shown {
            match self.aside.last_mut().filter(|(_, showing)| *showing == style.showing) {
                Some((aside, _)) => aside.push_str(text),
                None => self.aside.push((text.into(), style.showing)),
            }
            return;
        }
        if style.keeps_spaces
            && let Some((first, rest)) = text.split_once('\n')
        {
            self.words(first, style);
            for line in rest.split('\n') {
                self.end_or_skip_line(style.depth as f32 + 0.5);
                self.words(line, style);
            }
            return;
        }
        let Some(first) = text.trim_start().chars().next() else {
            self.text.push_str(if style.keeps_spaces || text.contains('\u{a0}') {
                text
            } else if self.text.ends_with(' ') || text.is_empty() {
                ""
            } else {
                " "
            });
            return;
        };
        if text.contains(char::is_alphabetic) {
            let line = self.style.get_or_insert(style);
            line.is_bold &= style.is_bold || text.contains(char::is_numeric);
        }
        let last = self.text.chars().next_back().unwrap_or(' ');
        let is_joined = !last.is_whitespace() && !text.starts_with(char::is_whitespace);
        let is_one_word = is_joined
            && ((last.is_alphabetic() && first.is_lowercase())
                || (last.is_uppercase() && first.is_uppercase())
                || ".,".contains(first)
                || (".,".contains(last) && first.is_numeric()));
        let is_mid_sentence = first.is_lowercase()
            && !self.text.trim_end().ends_with(char::is_numeric)
            && self.text.contains(char::is_alphabetic)
            && style.is_bold == self.style.is_some_and(|line| line.is_bold);
        if std::mem::take(&mut self.has_break) && !is_one_word && !style.is_raised && !is_mid_sentence {
            self.text.push(SOFT_BREAK);
        }
        let text = if style.is_raised { raised(&self.text, text) } else { text.into() };
        for letter in text.chars() {
            let is_space = !style.keeps_spaces && letter.is_ascii_whitespace();
            if !(is_space && self.text.ends_with(' ')) {
                self.text.push(if is_space { ' ' } else { letter });
            }
        }
    }
}
