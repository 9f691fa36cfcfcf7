//! Decides what each line without a price is: the name of a price near it, a description, a heading, or prose.

use std::ops::Range;

use super::{
    SheetRow, Showing, is_tighter,
    parts::Cut,
    phrase::{self, Entry, is_prose, speaks_of_all_prices, tidy},
};
use crate::{
    cell_text::{is_among, key},
    layout::{
        is_variant_label,
        outline::{has_phone_number, is_small_print, is_styled},
        says_only_price,
    },
    sheet::Origin,
};

/// How far from its price a name may stand, and how many lines may describe one item.
const REACH: usize = 16;

#[derive(Clone, Default)]
enum Use {
    #[default]
    Prose,
    Entries(Vec<Entry>),
    /// It has become part of an entry.
    Taken,
    Heading(i8),
}

struct List {
    cuts: Vec<Cut>,
    texts: Vec<String>,
    uses: Vec<Use>,
    /// For each priced line, the first line of its item.
    starts: Vec<usize>,
    /// That of most lines.
    usual_emphasis: i8,
}

pub fn rows(cuts: Vec<Cut>) -> Vec<SheetRow> {
    let (aside, cuts): (Vec<Cut>, Vec<Cut>) = cuts.into_iter().partition(|cut| cut.line.showing != Showing::Shown);
    let mut emphases: Vec<i8> = cuts.iter().map(|cut| cut.line.emphasis).collect();
    emphases.sort_unstable();
    let read = |cut: &Cut| {
        Some(cut)
            .filter(|cut| cut.rows.is_none())
            .and_then(|cut| phrase::read(&cut.parts))
            .map_or(Use::Prose, Use::Entries)
    };
    let mut list = List {
        texts: cuts.iter().map(|cut| cut.line.text()).collect(),
        uses: cuts.iter().map(read).collect(),
        starts: (0..cuts.len()).collect(),
        usual_emphasis: emphases.get(emphases.len() / 3).copied().unwrap_or_default(),
        cuts,
    };
    list.find_names();
    list.find_descriptions_and_headings();
    let aside = aside.into_iter().filter(|cut| cut.is_priced() || cut.line.showing == Showing::Margin).map(|cut| {
        let origin = if cut.line.showing == Showing::Margin { Origin::Prose } else { Origin::StruckOut };
        SheetRow { is_hidden: cut.line.showing == Showing::Hidden, ..SheetRow::new(origin, [cut.line.text()]) }
    });
    list.into_rows().into_iter().chain(aside).collect()
}

/// How much a line looks like a name, from 0 for not at all.
fn likeness_to_a_name(text: &str) -> u8 {
    const BADGES: &str = "mostpopular popular bestvalue bestseller recommended new sale booknow buynow ordernow readmore \
        learnmore moreinfo addtocart addtobasket getstarted select choose book enquirenow contactus beliebt with includes including";
    let (name, count) = (tidy(text), text.split(' ').count());
    if !name.contains(char::is_alphabetic)
        || count > 14
        || is_among(&key(text), BADGES)
        || says_only_price(&name)
        || name.starts_with('(')
        || has_phone_number(text)
    {
        return 0;
    }
    let is_sentence = is_prose(text) || (text.ends_with(['.', '!', '?']) && count > 4);
    let marks = [
        !is_sentence,
        !is_sentence,
        count <= 6,
        !text.contains(", "),
        !name.starts_with(char::is_lowercase),
        is_styled(text),
        !is_variant_label(&name),
    ];
    // `Lesson prices` is a title.
    marks.into_iter().map(u8::from).sum::<u8>().saturating_sub(2 * u8::from(speaks_of_all_prices(text)))
}

const NAME_LIKE: u8 = 4;
/// The rank of a heading that only says "prices from", and so ends no section.
const SAYS_FROM: i8 = 0;

impl List {
    fn bond(&self, index: usize) -> f32 {
        self.cuts.get(index).filter(|_| index > 0).map_or(f32::NEG_INFINITY, |cut| cut.line.bond)
    }

    fn is_open(&self, index: usize) -> bool {
        self.cuts.get(index).is_some_and(Cut::is_free_text) && matches!(self.uses[index], Use::Prose)
    }

    fn stands_out(&self, index: usize) -> bool {
        let line = &self.cuts[index].line;
        (line.is_heading || line.emphasis > self.usual_emphasis) && likeness_to_a_name(&self.texts[index]) > 2
    }

    fn entries(&mut self, index: usize) -> &mut [Entry] {
        if let Use::Entries(entries) = &mut self.uses[index] { entries } else { &mut [] }
    }

    /// Whether a line's prices are nameless, or are labelled only as variants.
    fn wants_name(&self, index: usize) -> bool {
        let Some(Use::Entries(entries)) = self.uses.get(index) else { return false };
        let is_variant = |entry: &Entry| {
            says_only_price(&entry.name) || is_variant_label(&entry.name) || entry.name.starts_with("Price for ")
        };
        entries.iter().any(is_variant)
            && entries.iter().all(|entry| is_variant(entry) || (entry.name.len() < 16 && entries.len() > 1))
    }

    /// The open lines that end just before `index`.
    fn run_before(&self, index: usize) -> Range<usize> {
        // A sentence with money in it may stand between a name and its price.
        let is_passable = |line: &usize| self.cuts[*line].rows.is_none() && matches!(self.uses[*line], Use::Prose);
        index - (0..index).rev().take(REACH).take_while(is_passable).count()..index
    }

    /// The lines that belong more closely with `priced` than with any other price: a card, or a paragraph.
    fn card(&self, priced: Range<usize>) -> Range<usize> {
        let before = self.run_before(priced.start).start;
        let after = (priced.end..self.cuts.len())
            .take(2 * REACH)
            .find(|index| !self.is_open(*index))
            .unwrap_or(self.cuts.len().min(priced.end + 2 * REACH));
        let loosest = |lines: Range<usize>| lines.map(|index| self.bond(index)).fold(f32::INFINITY, f32::min);
        let wall = loosest(before..priced.start + 1).max(loosest(priced.end..after + 1));
        let start = (before..=priced.start).rfind(|index| !is_tighter(self.bond(*index), wall)).unwrap_or(before);
        start..(priced.end..=after).find(|index| !is_tighter(self.bond(*index), wall)).unwrap_or(after)
    }

    fn find_names(&mut self) {
        let mut index = 0;
        while index < self.cuts.len() {
            if !self.wants_name(index) {
                self.join_wrapped_name(index);
                self.take_name_above(index);
                index += 1;
                continue;
            }
            let is_labelled = |line: usize| matches!(&self.uses[line], Use::Entries(all) if all.iter().any(|entry| !says_only_price(&entry.name) || !entry.variant.is_empty() || entry.price.contains(" per ") || entry.price.contains('/')));
            let end = (index + 1..).find(|next| !self.wants_name(*next) || !is_labelled(*next)).unwrap_or(index + 1);
            self.name(index..end);
            index = end;
        }
    }

    /// `Deep clean of a flat with` above `two bedrooms £120`.
    fn join_wrapped_name(&mut self, index: usize) {
        let Some(above) = index.checked_sub(1).filter(|above| self.is_open(*above)) else { return };
        let text = self.texts[above].clone();
        let is_alike =
            self.cuts[above].line.emphasis == self.cuts[index].line.emphasis && !self.cuts[above].line.is_heading;
        let is_long = text.len() > 24 && tidy(&text).starts_with(char::is_uppercase) && !text.ends_with(['.', ':']);
        if is_alike
            && is_long
            && !is_tighter(self.bond(above), self.bond(index))
            && self.cuts[index].line.is_positioned
            && let [entry] = self.entries(index)
            && entry.name.starts_with(char::is_lowercase)
        {
            entry.name = format!("{} {}", tidy(&text), entry.name);
            (self.uses[above], self.starts[index]) = (Use::Taken, above);
        }
    }

    /// `Pastrami` above `Served on a roll with mustard and pickles ... £9`.
    fn take_name_above(&mut self, index: usize) {
        let Some(above) = index.checked_sub(1).filter(|above| self.is_open(*above)) else { return };
        let is_last = !matches!(self.uses.get(index + 1), Some(Use::Entries(_)))
            || likeness_to_a_name(&self.texts[index + 1]) > 3;
        let is_name = likeness_to_a_name(&self.texts[above]) >= 6
            && !self.texts[above].ends_with(':')
            && !is_tighter(self.bond(above), self.bond(index));
        let (name, is_smaller) =
            (tidy(&self.texts[above]), self.cuts[index].line.emphasis < self.cuts[above].line.emphasis);
        // A heading may stand over one long name. A name stands over every price.
        let is_headed_alike = |other: &usize| {
            *other != index
                && self.cuts.get(*other).is_some_and(Cut::is_priced)
                && !self.cuts[other - 1].is_priced()
                && self.cuts[other - 1].line.emphasis == self.cuts[above].line.emphasis
        };
        let is_name = is_name && (index.saturating_sub(4).max(1)..index + 5).any(|other| is_headed_alike(&other));
        if let [entry] = self.entries(index)
            && is_last
            && is_name
            && entry.description.is_empty()
            && entry.name.split(' ').count() + entry.name.matches(", ").count() + usize::from(is_smaller) > 7
        {
            entry.description = std::mem::replace(&mut entry.name, name);
            (self.uses[above], self.starts[index]) = (Use::Taken, above);
        }
    }

    /// Gives the prices on the lines of `priced` the name that stands before or after them.
    fn name(&mut self, priced: Range<usize>) {
        let card = self.card(priced.clone());
        let run = self.run_before(priced.start);
        // A line of several columns holds the names of several things.
        let open = |lines: Range<usize>| {
            lines.filter(|line| self.is_open(*line) && self.cuts[*line].line.pieces.len() < 3).collect::<Vec<_>>()
        };
        let (before, after) = (open(card.start..priced.start), open(priced.end..card.end));
        let best = |lines: &[usize]| {
            lines
                .iter()
                .copied()
                .filter(|line| likeness_to_a_name(&self.texts[*line]) >= NAME_LIKE)
                .max_by_key(|line| likeness_to_a_name(&self.texts[*line]))
        };
        let marked: Vec<usize> = before.iter().copied().filter(|line| self.stands_out(*line)).collect();
        let in_card = marked
            .iter()
            .copied()
            .max_by_key(|line| self.cuts[*line].line.is_heading || likeness_to_a_name(&self.texts[*line]) > 5)
            .or_else(|| {
                after.iter().copied().take(2).find(|line| self.stands_out(*line)).filter(|_| best(&before).is_none())
            })
            .or_else(|| {
                best(&before.iter().rev().copied().collect::<Vec<_>>()).filter(|line| {
                    self.texts[*line].matches(", ").count() < 2 || open(run.clone()).len() == before.len()
                })
            });
        let in_run = || {
            let lines = open(run.clone());
            let heading = lines.iter().rposition(|line| self.stands_out(*line));
            // A heading is the name, unless the next price has a plain line for one and so has this.
            let next = (priced.end..self.cuts.len())
                .take(REACH)
                .find(|line| !self.is_open(*line))
                .filter(|line| self.wants_name(*line));
            let next_is_plain =
                next.is_some_and(|next| next > priced.end && !(priced.end..next).any(|line| self.stands_out(line)));
            let plain = best(&lines[heading.map_or(0, |at| at + 1)..]);
            match heading {
                Some(at) if !next_is_plain || plain.is_none_or(|plain| likeness_to_a_name(&self.texts[plain]) < 6) => {
                    Some(lines[at])
                }
                _ => plain,
            }
        };
        let is_named_after = || {
            after.first().is_some_and(|first| is_tighter(self.bond(*first), self.bond(priced.start)))
                && !open(run.clone()).iter().any(|line| self.stands_out(*line) && *line >= card.start)
        };
        let following = || best(&after[..after.len().min(1)]).filter(|_| is_named_after());
        let only_way = || {
            Some(priced.end).filter(|next| {
                self.is_open(*next)
                    && likeness_to_a_name(&self.texts[*next]) >= NAME_LIKE
                    && !self.stands_out(*next)
                    && self.wants_name(next + 1)
            })
        };
        let is_one_thing = !matches!(&self.uses[priced.start], Use::Entries(all) if all.iter().filter(|entry| says_only_price(&entry.name) && entry.variant.is_empty()).count() > 1);
        let Some(title) = in_card.or_else(following).or_else(in_run).or_else(only_way).filter(|_| is_one_thing) else {
            for line in priced {
                // The section above names a variant. A bare price would only be guessed at.
                if self.entries(line).iter().all(|entry| says_only_price(&entry.name) && entry.variant.is_empty()) {
                    self.uses[line] = Use::Prose;
                }
            }
            return;
        };
        let name = tidy(&self.texts[title]);
        let between = open(title + 1..priced.start);
        // `Cut` above `Long hair` above `£40`
        let variant = between.last().copied().filter(|line| is_variant_label(&tidy(&self.texts[*line])));
        let describing: Vec<usize> = between.into_iter().filter(|line| Some(*line) != variant).collect();
        let (description, variant_text) = (self.describe(&describing), variant.map(|line| tidy(&self.texts[line])));
        let is_shared = self.stands_out(title)
            && (priced.end..self.cuts.len())
                .take(REACH)
                .find(|line| !self.is_open(*line) || self.stands_out(*line))
                .is_some_and(|next| {
                    matches!(self.uses[next], Use::Entries(_)) && (variant.is_some() || !self.wants_name(next))
                });
        self.uses[title] = if is_shared { Use::Heading(self.cuts[title].line.emphasis) } else { Use::Taken };
        variant.into_iter().for_each(|line| self.uses[line] = Use::Taken);
        for line in priced.clone() {
            self.starts[line] = title.min(priced.start);
            for entry in self.entries(line) {
                let label = std::mem::replace(&mut entry.name, name.clone());
                if prices::price::without_from(&label).is_some() || label.contains("start") && says_only_price(&label) {
                    entry.price.insert_str(0, "from ");
                }
                let label =
                    Some(label.trim_start_matches("Price for ").to_owned()).filter(|_| !says_only_price(&label));
                let parts = [variant_text.clone(), label, Some(std::mem::take(&mut entry.variant))];
                entry.variant =
                    parts.into_iter().flatten().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" / ");
            }
        }
        self.add_description(priced.start, &description);
        let inside: Vec<usize> = (priced.end..card.end)
            .filter(|line| {
                self.is_open(*line) && card.start <= title && title < card.end && card.len() < self.cuts.len() / 2
            })
            .collect();
        let inside: Vec<usize> = inside
            .into_iter()
            .take_while(|line| {
                self.cuts[*line].line.emphasis < self.cuts[title].line.emphasis || !self.stands_out(*line)
            })
            .collect();
        let more = self.describe(&inside);
        self.add_description(priced.start, &more);
    }

    /// Takes `lines` as a description.
    fn describe(&mut self, lines: &[usize]) -> String {
        let mut description = String::new();
        for &line in lines {
            self.uses[line] = Use::Taken;
            let text = self.texts[line].trim_start_matches(['•', '-', '–', '✓', '✔', ' ']);
            if text.len() > 20 || likeness_to_a_name(text) > 0 || text.starts_with('(') {
                let is_wrapped = self.cuts[line].line.is_positioned
                    && !description.ends_with('.')
                    && !text.starts_with(char::is_uppercase);
                description += if description.is_empty() {
                    ""
                } else if is_wrapped {
                    " "
                } else {
                    "\n"
                };
                description += text;
            }
        }
        description
    }

    fn add_description(&mut self, line: usize, text: &str) {
        if let Some(entry) = self.entries(line).first_mut().filter(|_| !text.is_empty()) {
            entry.description = format!("{}\n{text}", entry.description).trim().into();
        }
    }

    fn is_anchor(&self, index: usize) -> bool {
        self.cuts[index].rows.is_some() || matches!(self.uses[index], Use::Entries(_))
    }

    fn find_descriptions_and_headings(&mut self) {
        let anchors: Vec<usize> = (0..self.cuts.len()).filter(|index| self.is_anchor(*index)).collect();
        let described = anchors.iter().filter(|anchor| self.is_open(**anchor + 1)).count();
        let are_descriptions_usual = described * 2 > anchors.len() && anchors.len() > 2;
        let names_shout = anchors
            .iter()
            .filter(|anchor| self.cuts[**anchor].parts.first().is_some_and(|name| is_styled(tidy(&name.text).as_str())))
            .count()
            * 2
            > anchors.len();
        for at in 0..=anchors.len() {
            let (above, below) = (at.checked_sub(1).map(|at| anchors[at]), anchors.get(at).copied());
            let lines = above.map_or(0, |above| above + 1)..below.map_or(self.cuts.len(), |below| self.starts[below]);
            for line in lines
                .clone()
                .filter(|line| self.is_open(*line) && !self.cuts[*line].has_loose_number)
                .collect::<Vec<_>>()
            {
                if let Some(rank) = self.heading_rank(line, &lines, below, names_shout, are_descriptions_usual) {
                    self.uses[line] = Use::Heading(rank);
                }
            }
            let Some(above) = above.filter(|above| self.cuts[*above].rows.is_none()) else { continue };
            let outer =
                self.bond(self.starts[above]).min(self.bond(lines.end).max(self.bond(self.starts[above]) - 0.1));
            let belongs = |line: &usize| {
                let is_level = !is_tighter(self.bond(lines.start).max(outer), self.bond(*line));
                let is_close = is_tighter(self.bond(*line), self.bond(lines.end)) && below.is_some()
                    || is_tighter(self.bond(*line), self.bond(self.starts[above]));
                let is_general =
                    is_small_print(&self.texts[*line]) && self.texts[*line].len() <= 100 && !are_descriptions_usual;
                let may_follow = below.is_some() && line - above <= 3 || are_descriptions_usual && line - above <= 2;
                // A group of lines beside the item's own is another item, with words for its price.
                let is_sibling = *line == lines.start
                    && is_tighter(self.bond(above), self.bond(*line))
                    && self.starts[above] < above
                    && is_tighter(self.bond(line + 1), self.bond(*line))
                    && !self.cuts[*line].line.is_positioned;
                self.is_open(*line)
                    && !self.cuts[*line].has_loose_number
                    && !self.texts[*line].starts_with('©')
                    && is_level
                    && !is_sibling
                    && (is_close || may_follow)
                    && !is_general
                    && !speaks_of_all_prices(&self.texts[*line])
            };
            let describing: Vec<usize> = lines.clone().take(REACH).take_while(belongs).collect();
            let description = self.describe(&describing);
            self.add_description(above, &description);
        }
    }

    /// `lines` are those between the priced lines around `line`, and `below` is the next priced one.
    fn heading_rank(
        &self,
        line: usize,
        lines: &Range<usize>,
        below: Option<usize>,
        names_shout: bool,
        are_descriptions_usual: bool,
    ) -> Option<i8> {
        let (own, text) = (&self.cuts[line].line, &self.texts[line]);
        // `(Prices from)` beside a title
        if text.len() < 24 && says_only_price(text) && prices::price::without_from(text).is_some() {
            return Some(SAYS_FROM);
        }
        let count = text.split(' ').count();
        if own.is_heading {
            return (count <= 14 && !text.starts_with('(')).then_some(own.emphasis);
        }
        let item = self.cuts[self.starts[below?]].line.emphasis;
        let is_title = count <= 8
            && likeness_to_a_name(text).max(if says_only_price(&tidy(text)) { NAME_LIKE } else { 0 }) >= NAME_LIKE
            && (!is_small_print(text) || text.ends_with(':'));
        if !is_title || own.emphasis < item.min(self.usual_emphasis) {
            return None;
        }
        if own.emphasis > item || (is_styled(text) && (!names_shout || text.ends_with(':'))) {
            return Some(own.emphasis);
        }
        let is_last =
            line + 1 == lines.end || (line + 2 == lines.end && likeness_to_a_name(&self.texts[line + 1]) < NAME_LIKE);
        let (before, after) = (self.bond(line), self.bond(line + 1));
        let is_set_apart = is_tighter(after, before)
            || (line > 0
                && lines.start > 0
                && is_tighter(self.bond(lines.start - 1), before)
                && !is_tighter(before, after));
        let is_like_another = own.class != 0
            && (line.saturating_sub(100)..line)
                .any(|other| self.cuts[other].line.class == own.class && matches!(self.uses[other], Use::Heading(_)));
        let is_plain_title = !is_tighter(before, after)
            && count <= 4
            && likeness_to_a_name(text) >= 6
            && (line > lines.start || lines.start == 0 || !are_descriptions_usual);
        (is_last && ((is_set_apart && likeness_to_a_name(text) > 4) || is_plain_title || is_like_another))
            .then_some(own.emphasis - 1)
    }

    fn into_rows(self) -> Vec<SheetRow> {
        let mut rows = Vec::new();
        // Sizes of type are no outline: a heading that has had items of its own holds no later heading.
        let mut last = None::<(i8, bool)>;
        for ((cut, text), used) in self.cuts.into_iter().zip(self.texts).zip(self.uses) {
            match (cut.rows, used) {
                (Some(table), _) => rows.extend(table),
                (None, Use::Taken) => {}
                (None, Use::Heading(SAYS_FROM)) => rows.push(SheetRow::new(Origin::Heading(SAYS_FROM), [text])),
                (None, Use::Heading(rank)) => {
                    let rank = last
                        .filter(|(_, has_items)| *has_items && !cut.line.is_heading)
                        .map_or(rank, |(before, _)| rank.max(before));
                    last = (!cut.line.is_heading).then_some((rank, false));
                    rows.push(SheetRow::new(Origin::Heading(rank), [tidy(&text)]));
                }
                (None, Use::Entries(entries)) => {
                    last.iter_mut().for_each(|(_, has_items)| *has_items = true);
                    let row = |entry: Entry| {
                        SheetRow::new(Origin::Entry, [entry.name, entry.variant, entry.price, entry.description])
                    };
                    rows.extend(entries.into_iter().map(row));
                }
                // A bare number that stands apart is an amount to account for, so it keeps a cell of its own.
                (None, Use::Prose)
                    if cut.has_loose_number
                        || cut.parts.len() > 1
                            && cut.parts.iter().any(|part| part.may_be_price() && part.follows_gap) =>
                {
                    rows.push(SheetRow::new(Origin::Prose, cut.parts.into_iter().map(|part| part.text)));
                }
                (None, Use::Prose) => rows.push(SheetRow::new(Origin::Prose, [text])),
            }
        }
        rows
    }
}
