//! Countries, regions and towns by name, from GeoNames (CC BY 4.0). `build_gazetteer.py` writes the data.
//!
//! A line holds a key, the name if it is not the key capitalised, the paths of the areas that the place covers or
//! lies in (`GB/ENG/G5/`), and a town's latitude and longitude. The key `=GB/` gives the name of that path.

use std::ops::Range;

/// Sorted by key, the best-known place first. It is searched where it lies, so it takes no heap.
const LINES: &str = include_str!("gazetteer.tsv");
const EARTH_RADIUS_KM: f32 = 6371.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    key: &'static str,
    name: &'static str,
    paths: &'static str,
    position: Option<(f32, f32)>,
}

impl Place {
    /// Every place with this key, the best known first.
    pub fn named(key: &str) -> Vec<Self> {
        let mut unsearched = 0..LINES.len();
        while !unsearched.is_empty() {
            let line = line_around(unsearched.start.midpoint(unsearched.end));
            if LINES[line.clone()].split('\t').next() < Some(key) {
                unsearched.start = line.end;
            } else {
                unsearched.end = line.start;
            }
        }
        LINES[unsearched.start..].lines().filter_map(Self::from_line).take_while(|place| place.key == key).collect()
    }

    fn from_line(line: &'static str) -> Option<Self> {
        let mut columns = line.split('\t');
        let (key, name, paths) = (columns.next()?, columns.next()?, columns.next()?);
        let mut degrees = columns.filter_map(|column| column.parse().ok());
        Some(Self { key, name, paths, position: degrees.next().zip(degrees.next()) })
    }

    pub fn is_town(&self) -> bool {
        self.position.is_some()
    }

    /// 1 for a country or a group of them, 2 for a state or region, 3 for a county.
    pub fn depth(&self) -> usize {
        self.paths().next().map_or(0, |path| path.matches('/').count())
    }

    fn paths(&self) -> impl Iterator<Item = &'static str> {
        self.paths.split(' ')
    }

    pub fn contains(&self, other: &Self) -> bool {
        !self.is_town() && other.paths().all(|inner| self.paths().any(|outer| inner.starts_with(outer)))
    }

    pub fn country(&self) -> Option<Self> {
        self.enclosing(1)
    }

    fn enclosing(&self, depth: usize) -> Option<Self> {
        let path: String = self.paths().next()?.split_inclusive('/').take(depth).collect();
        Self::named(&format!("={path}")).first().copied().filter(|area| area.contains(self))
    }

    /// The distance between two towns. The earth is as good as flat over the distances that matter here.
    pub fn km_from(&self, other: &Self) -> Option<f32> {
        let (here, there) = self.position.zip(other.position)?;
        let east = (here.1 - there.1) * here.0.to_radians().cos();
        Some((here.0 - there.0).hypot(east).to_radians() * EARTH_RADIUS_KM)
    }

    /// `Leeds, England, United Kingdom`
    pub fn full_name(&self) -> String {
        let around =
            [2, 1].into_iter().filter(|depth| *depth <= self.depth()).filter_map(|depth| self.enclosing(depth));
        let mut names: Vec<_> = [*self].into_iter().chain(around).map(|place| place.short_name()).collect();
        names.dedup();
        names.join(", ")
    }

    fn short_name(&self) -> String {
        if !self.name.is_empty() {
            return self.name.to_owned();
        }
        let words: Vec<_> = self.key.split(' ').map(|word| word[..1].to_ascii_uppercase() + &word[1..]).collect();
        words.join(" ")
    }
}

/// The line that a byte belongs to, with its line break.
fn line_around(at: usize) -> Range<usize> {
    let (before, after) = LINES.as_bytes().split_at(at);
    let start = before.iter().rposition(|byte| *byte == b'\n').map_or(0, |found| found + 1);
    start..after.iter().position(|byte| *byte == b'\n').map_or(LINES.len(), |found| at + found + 1)
}

/// A word as keys spell it.
pub fn key(word: &str) -> String {
    if word.eq_ignore_ascii_case("saint") { "st".to_owned() } else { word.to_ascii_lowercase() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_is_found_by_its_key() {
        for line in LINES.lines() {
            let place = Place::from_line(line).unwrap();
            assert!(Place::named(place.key).contains(&place), "{line}");
        }
    }
}
