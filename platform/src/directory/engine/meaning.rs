//! What a text means, as small vectors: one for the whole and one for each telling word.

use std::{array, f32::consts::PI, sync::LazyLock};

pub const DIMENSIONS: usize = 384;
const SKETCH_BYTES: usize = DIMENSIONS / 8;

/// The share of signs in which two vectors differ estimates the angle between them.
static COSINE_BY_DISTANCE: LazyLock<[f32; DIMENSIONS + 1]> =
    LazyLock::new(|| array::from_fn(|distance| (PI * distance as f32 / DIMENSIONS as f32).cos()));

/// A vector's signs alone: an eighth of the size and far quicker to compare, but rough.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sketch([u64; DIMENSIONS / 64]);

impl Sketch {
    pub fn of<T: Default + PartialOrd>(vector: &[T; DIMENSIONS]) -> Self {
        let signs = |values: &[T]| values.iter().fold(0, |bits, value| bits << 1 | u64::from(*value > T::default()));
        Self(array::from_fn(|at| signs(&vector[at * 64..][..64])))
    }

    /// The estimated cosine with the nearest of `others`, or -1 if there are none.
    pub fn nearest(&self, others: &[Self]) -> f32 {
        let distance = |other: &Self| self.0.iter().zip(other.0).map(|(a, b)| (a ^ b).count_ones()).sum::<u32>();
        COSINE_BY_DISTANCE[others.iter().map(distance).min().map_or(DIMENSIONS, |distance| distance as usize)]
    }
}

#[derive(Debug, PartialEq)]
pub struct Meaning {
    whole: [i8; DIMENSIONS],
    length: f32,
    pub words: Box<[Sketch]>,
}

impl Meaning {
    pub fn new(whole: &[f32; DIMENSIONS], words: Box<[Sketch]>) -> Self {
        let largest = whole.iter().fold(f32::MIN_POSITIVE, |largest, value| value.abs().max(largest));
        Self::from_parts(whole.map(|value| (value / largest * 127.0).round() as i8), words)
    }

    fn from_parts(whole: [i8; DIMENSIONS], words: Box<[Sketch]>) -> Self {
        Self { length: dot(&whole, &whole).sqrt().max(1.0), whole, words }
    }

    pub fn sketch(&self) -> Sketch {
        Sketch::of(&self.whole)
    }

    pub fn cosine(&self, other: &Self) -> f32 {
        dot(&self.whole, &other.whole) / (self.length * other.length)
    }

    pub fn write(&self, bytes: &mut Vec<u8>) {
        bytes.extend(self.whole.map(i8::cast_unsigned));
        bytes.push(self.words.len() as u8);
        bytes.extend(self.words.iter().flat_map(|word| word.0).flat_map(u64::to_le_bytes));
    }

    /// Takes one meaning off the front of `bytes`.
    pub fn read(bytes: &mut &[u8]) -> Option<Self> {
        let whole = *bytes.split_off(..DIMENSIONS)?.first_chunk::<DIMENSIONS>()?;
        let count = usize::from(*bytes.split_off_first()?);
        let words = bytes.split_off(..count * SKETCH_BYTES)?.as_chunks::<SKETCH_BYTES>().0.iter();
        let words = words.map(|word| Sketch(array::from_fn(|at| u64::from_le_bytes(word.as_chunks().0[at]))));
        Some(Self::from_parts(whole.map(u8::cast_signed), words.collect()))
    }
}

fn dot(a: &[i8; DIMENSIONS], b: &[i8; DIMENSIONS]) -> f32 {
    a.iter().zip(b).map(|(a, b)| i32::from(*a) * i32::from(*b)).sum::<i32>() as f32
}
