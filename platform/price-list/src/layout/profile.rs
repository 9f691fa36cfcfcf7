//! What the cells of one column look like, taken together.

use crate::cell_kind::Kind;

#[derive(Clone, Copy, Debug, Default)]
pub struct Profile {
    pub filled: usize,
    pub money: usize,
    pub numbers: usize,
    pub price_words: usize,
    /// Cells with words around a number, which count for either side.
    pub wordy: usize,
    pub sizes: usize,
    pub labels: usize,
}

impl Profile {
    pub fn add(&mut self, kind: Kind) {
        self.filled += usize::from(kind != Kind::NotOffered);
        self.labels += usize::from(kind.is_label());
        match kind {
            Kind::Money => self.money += 1,
            Kind::Number => self.numbers += 1,
            Kind::PriceWord => self.price_words += 1,
            Kind::NumberWithWords | Kind::Phrase => self.wordy += 1,
            Kind::Size => self.sizes += 1,
            Kind::NotOffered | Kind::Text => {}
        }
    }

    pub fn amounts(self) -> usize {
        self.money + self.numbers
    }

    pub fn prices(self) -> usize {
        self.amounts() + self.price_words
    }

    /// Whether at least half of it could be prices.
    pub fn holds_prices(self) -> bool {
        self.prices() > 0 && (self.prices() + self.wordy.min(self.amounts())) * 2 >= self.filled
    }

    pub fn holds_labels(self) -> bool {
        self.labels > 0 && !self.holds_prices()
    }

    pub fn is_signed(self) -> bool {
        self.money > 0 && self.money >= self.numbers
    }
}
