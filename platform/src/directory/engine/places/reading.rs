//! Reads the places out of free text such as "Bristol, UK, and remote".

use super::gazetteer::{self, Place};

const MAX_WORDS: usize = 60;
const MAX_NAME_WORDS: usize = 6;
const MAX_CODE_LETTERS: usize = 3;
const REMOTE: &[&str] = &["anywhere", "global", "globally", "online", "remote", "remotely", "virtual", "worldwide"];
const NATIONWIDE: &[&str] = &["countrywide", "national", "nationally", "nationwide"];
const DENIALS: &[&str] = &["except", "excluding", "no", "not"];
const CONJUNCTIONS: &[&str] = &["and", "or", "plus"];
/// After a town's name, these make it the name of a street.
const STREETS: &[&str] = &["ave", "avenue", "close", "drive", "lane", "rd", "road", "square", "st", "street", "way"];
/// Words that surround a place's name. Several are also the name of somewhere.
const PADDING: &[&str] = &[
    "a",
    "across",
    "all",
    "also",
    "area",
    "areas",
    "around",
    "at",
    "available",
    "based",
    "by",
    "center",
    "central",
    "centre",
    "city",
    "county",
    "cover",
    "covering",
    "east",
    "eastern",
    "from",
    "fully",
    "greater",
    "in",
    "km",
    "mainland",
    "me",
    "miles",
    "mobile",
    "near",
    "nearby",
    "north",
    "northern",
    "of",
    "on",
    "only",
    "over",
    "region",
    "serve",
    "service",
    "serving",
    "site",
    "south",
    "southern",
    "surrounding",
    "the",
    "throughout",
    "to",
    "we",
    "west",
    "western",
    "wide",
    "within",
    "work",
    "working",
    "works",
];

#[derive(Clone, Debug, PartialEq)]
pub enum Spot {
    Known(Place),
    /// A name that the gazetteer lacks, such as a village's, with the area written after it.
    Unknown {
        name: String,
        within: Option<Place>,
    },
}

#[derive(Default)]
pub struct Reading {
    pub spots: Vec<Spot>,
    pub remote: bool,
    /// Every word as a key, with a space on either side.
    pub words: String,
}

struct Word {
    key: String,
    capitals: bool,
    /// Counts the punctuation before it; no name spans two parts.
    part: usize,
    /// Only a comma or a bracket comes before it, as before the country in "Leeds, UK".
    continues: bool,
}

/// A name in the text and the places that it may mean: none, if the gazetteer lacks it.
struct Mention {
    name: String,
    candidates: Vec<Place>,
    within: Option<Place>,
    continues: bool,
}

pub fn read(text: &str) -> Reading {
    let words = split(text);
    let (mut mentions, mut remote, mut nationwide) = (Vec::<Mention>::new(), false, false);
    let (mut at, mut continues, mut denied_part, mut unknown_until) = (0, true, None, None);
    while let Some(word) = words.get(at) {
        let among = |list: &[&str]| list.contains(&word.key.as_str());
        let (length, candidates) = longest_name(&words, at).unwrap_or((1, Vec::new()));
        let next = words.get(at + length).filter(|next| next.part == word.part);
        let is_street = |word: &Word| STREETS.contains(&word.key.as_str());
        continues &= word.continues;
        if denied_part == Some(word.part) || next.is_some_and(is_street) || (length == 1 && is_street(word)) {
            // Neither an exception nor a street says where the supplier works.
        } else if !candidates.is_empty() {
            mentions.push(Mention { name: join(&words[at..at + length]), candidates, within: None, continues });
            continues = true;
        } else if among(DENIALS) {
            denied_part = Some(word.part);
        } else if among(REMOTE) {
            remote |= next.is_none_or(|next| next.key != "in");
        } else if among(NATIONWIDE) {
            nationwide = true;
        } else if among(CONJUNCTIONS) {
            continues = false;
        } else if !among(PADDING) && !word.key.starts_with(|first: char| first.is_ascii_digit()) {
            match mentions.last_mut().filter(|_| unknown_until == Some((at, word.part))) {
                Some(last) => last.name = format!("{} {}", last.name, word.key),
                None => mentions.push(Mention { name: word.key.clone(), candidates, within: None, continues }),
            }
            (continues, unknown_until) = (true, Some((at + 1, word.part)));
        }
        at += length;
    }
    let mut spots = settle(mentions);
    if nationwide {
        let countries: Vec<_> = spots.iter().filter_map(|spot| spot.place()?.country()).collect();
        spots.extend(countries.into_iter().map(Spot::Known));
    }
    Reading { spots, remote, words: format!(" {} ", join(&words)) }
}

impl Spot {
    /// The place itself, or failing that the area around it.
    pub fn place(&self) -> Option<&Place> {
        match self {
            Self::Known(place) => Some(place),
            Self::Unknown { within, .. } => within.as_ref(),
        }
    }
}

fn split(text: &str) -> Vec<Word> {
    let plain = deunicode::deunicode(text).replace(". ", " ").replace(['.', '\'', '`'], "").replace('&', " and ");
    let (mut words, mut continues) = (Vec::new(), true);
    for (part, text) in plain.split_inclusive([',', '(', ')', ';', ':', '/', '|', '+', '\n']).enumerate() {
        for word in text.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty()) {
            let capitals = word.bytes().all(|byte| byte.is_ascii_uppercase());
            words.push(Word { key: gazetteer::key(word), capitals, part, continues });
            continues = true;
        }
        continues &= text.ends_with([',', '(']);
    }
    words.truncate(MAX_WORDS);
    words
}

fn join(words: &[Word]) -> String {
    words.iter().map(|word| word.key.as_str()).collect::<Vec<_>>().join(" ")
}

/// How many words from `at` name a place, and the places of that name.
fn longest_name(words: &[Word], at: usize) -> Option<(usize, Vec<Place>)> {
    let first = &words[at];
    let in_part = words[at..].iter().take(MAX_NAME_WORDS).take_while(|word| word.part == first.part).count();
    let alone = in_part == 1 && (at == 0 || words[at - 1].part != first.part);
    let key = first.key.as_str();
    let ordinary = [PADDING, CONJUNCTIONS, DENIALS, REMOTE, NATIONWIDE].iter().any(|list| list.contains(&key));
    // "IN" and "OR" are states when they end a part, and "us" is a country only when it stands alone.
    let may_be_name = match key.len() <= MAX_CODE_LETTERS {
        true if ordinary => first.capitals && in_part == 1,
        true => first.capitals || alone || (in_part == 1 && key != "us") || ["uk", "usa"].contains(&key),
        false => !ordinary,
    };
    let lengths = (if may_be_name { 1 } else { 2 }..=in_part).rev();
    lengths.map(|length| (length, Place::named(&join(&words[at..at + length])))).find(|(_, found)| !found.is_empty())
}

/// Lets each area narrow the name before it, as in "Paris, Texas", and picks one meaning for what remains.
fn settle(mentions: Vec<Mention>) -> Vec<Spot> {
    let mut settled: Vec<Mention> = Vec::new();
    for mention in mentions {
        if !(mention.continues && settled.last_mut().is_some_and(|last| last.narrow_to(&mention))) {
            settled.push(mention);
        }
    }
    // In "Newcastle and Sunderland, UK" the country is meant for both.
    let country = settled.iter().rev().find_map(|mention| mention.within?.country());
    let spots = settled.into_iter().map(|Mention { name, candidates, within, .. }| {
        let local = candidates.iter().find(|place| country.is_some_and(|country| country.contains(place)));
        let chosen = local.filter(|_| within.is_none()).or(candidates.first());
        chosen.map_or(Spot::Unknown { name, within }, |place| Spot::Known(*place))
    });
    spots.collect()
}

impl Mention {
    /// Whether `next` only says more about where this is, and so is no place of its own.
    fn narrow_to(&mut self, next: &Self) -> bool {
        let areas = || next.candidates.iter().filter(|place| !place.is_town());
        let Some(first) = self.candidates.first().copied() else {
            if let Some(inner) = self.within {
                return areas().any(|area| area.contains(&inner));
            }
            // What comes before a town is a building or a district of it.
            match next.candidates.first() {
                Some(town) if town.is_town() => self.candidates.clone_from(&next.candidates),
                area => self.within = area.copied(),
            }
            return !next.candidates.is_empty();
        };
        let around = |place: &Place| areas().find(|area| area.contains(place)).copied();
        if let Some(area) = self.candidates.iter().find_map(around) {
            self.candidates.retain(|place| around(place).is_some());
            self.within = Some(area);
            return true;
        }
        match next.candidates.first() {
            // A postcode, or a remark.
            None => next.name.bytes().any(|byte| byte.is_ascii_digit()),
            // A small namesake, as in "Leeds, Maine".
            Some(area) if first.is_town() && self.within.is_none() && !area.is_town() && area.depth() <= 2 => {
                (self.candidates, self.within) = (Vec::new(), Some(*area));
                true
            }
            Some(_) => false,
        }
    }
}
