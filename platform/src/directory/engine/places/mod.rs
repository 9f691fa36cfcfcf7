//! Where a supplier works, and whether that suits the place that a buyer asks for.

mod gazetteer;
mod reading;
#[cfg(test)]
mod tests;

use gazetteer::Place;
use reading::{Reading, Spot};

const NEARBY_KM: f32 = 25.0;

pub struct Location(Reading);

/// The places that a buyer asks for. A supplier needs to suit one of them.
pub struct PlaceFilter(Reading);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Nearness {
    /// In a town nearby, or covering an area that includes the place.
    Around,
    There,
}

impl Location {
    pub fn new(text: Option<&str>, remote: bool) -> Self {
        let mut reading = reading::read(text.unwrap_or_default());
        reading.remote |= remote;
        reading.spots.shrink_to_fit();
        Self(reading)
    }
}

impl PlaceFilter {
    /// `None` when the text has no words.
    pub fn new(text: &str) -> Option<Self> {
        let mut reading = reading::read(text);
        let words = reading.words.trim();
        if words.is_empty() || words == "anywhere" {
            return None;
        }
        if reading.spots.is_empty() && !reading.remote {
            let known = Place::named(words).first().copied().filter(Place::is_town);
            reading.spots.push(known.map_or(Spot::Unknown { name: words.to_owned(), within: None }, Spot::Known));
        }
        Some(Self(reading))
    }

    /// The need and the place of a query such as "roofer in Leeds". Only known places count.
    pub fn ending(query: &str) -> Option<(&str, Self)> {
        let lower = query.to_ascii_lowercase();
        let (at, word) =
            [" in ", " near ", " around "].iter().filter_map(|word| Some((lower.rfind(word)?, word))).max()?;
        let reading = reading::read(&query[at + word.len()..]);
        let is_known = !reading.spots.is_empty() && reading.spots.iter().all(|spot| matches!(spot, Spot::Known(_)));
        is_known.then(|| (&query[..at], Self(reading)))
    }

    pub fn nearness(&self, Location(location): &Location) -> Option<Nearness> {
        if self.0.remote && location.remote {
            return Some(Nearness::There);
        }
        let each = self.0.spots.iter().map(|wanted| match wanted {
            Spot::Known(wanted) => location.spots.iter().filter_map(|spot| nearness(wanted, spot)).max(),
            Spot::Unknown { name, within } => nearness_by_name(name, within.as_ref(), location),
        });
        each.max().flatten()
    }

    /// Tells the buyer how the place was understood.
    pub fn sentence(&self) -> String {
        let mut clauses: Vec<_> = self.0.spots.iter().map(describe).collect();
        if self.0.remote {
            clauses.push("who work remotely".to_owned());
        }
        let hint = if self.0.remote { "" } else { " Add \"or remote\" to include those who work remotely." };
        format!("Suppliers {}.{hint}", clauses.join(", or "))
    }
}

fn nearness(wanted: &Place, spot: &Spot) -> Option<Nearness> {
    let place = spot.place()?;
    let km = wanted.km_from(place);
    if km == Some(0.0) || wanted.contains(place) {
        return Some(Nearness::There);
    }
    let covered = matches!(spot, Spot::Known(area) if area.contains(wanted));
    (covered || km.is_some_and(|km| km <= NEARBY_KM)).then_some(Nearness::Around)
}

fn nearness_by_name(name: &str, within: Option<&Place>, location: &Reading) -> Option<Nearness> {
    let overlaps = |area: &Place| {
        let mut places = location.spots.iter().filter_map(Spot::place).peekable();
        places.peek().is_none() || places.any(|place| area.contains(place) || place.contains(area))
    };
    let mut found_at = location.words.match_indices(name).map(|(at, _)| at);
    let bytes = location.words.as_bytes();
    if found_at.any(|at| bytes[at - 1] == b' ' && bytes[at + name.len()] == b' ') && within.is_none_or(overlaps) {
        return Some(Nearness::There);
    }
    let within = within?;
    let covers = |spot: &Spot| matches!(spot, Spot::Known(area) if area.contains(within));
    location.spots.iter().any(covers).then_some(Nearness::Around)
}

fn describe(spot: &Spot) -> String {
    match spot {
        Spot::Known(town) if town.is_town() => format!("in, covering or within {NEARBY_KM} km of {}", town.full_name()),
        Spot::Known(area) => format!("in or covering {}", area.full_name()),
        Spot::Unknown { name, within: None } => format!("whose location mentions \"{name}\" (not a known place)"),
        Spot::Unknown { name, within: Some(area) } => {
            format!("whose location mentions \"{name}\" (not a known place in {})", area.full_name())
        }
    }
}
