use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// What a column holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    #[default]
    Ignore,
    Name,
    Description,
    Category,
    Code,
    Variant,
    Price,
    MaxPrice,
    PriceType,
    Currency,
    Unit,
    Quantity,
    PackSize,
    PriceUnit,
    MinQuantity,
    MinCharge,
    BreakPrice,
    SalePrice,
    SaleStart,
    SaleEnd,
    TaxIncluded,
    Published,
    Hidden,
}

impl Role {
    pub const ALL: [Self; 23] = [
        Self::Ignore,
        Self::Name,
        Self::Description,
        Self::Category,
        Self::Code,
        Self::Variant,
        Self::Price,
        Self::MaxPrice,
        Self::PriceType,
        Self::Currency,
        Self::Unit,
        Self::Quantity,
        Self::PackSize,
        Self::PriceUnit,
        Self::MinQuantity,
        Self::MinCharge,
        Self::BreakPrice,
        Self::SalePrice,
        Self::SaleStart,
        Self::SaleEnd,
        Self::TaxIncluded,
        Self::Published,
        Self::Hidden,
    ];

    /// Its name in flags and forms.
    pub fn key(self) -> &'static str {
        self.words().0
    }

    pub fn label(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Ignore => ("ignore", "Not imported"),
            Self::Name => ("name", "Name"),
            Self::Description => ("description", "Description"),
            Self::Category => ("category", "Category"),
            Self::Code => ("code", "Article number"),
            Self::Variant => ("variant", "Variant"),
            Self::Price => ("price", "Price"),
            Self::MaxPrice => ("max-price", "Top of a price range"),
            Self::PriceType => ("price-type", "Kind of price (from, hourly…)"),
            Self::Currency => ("currency", "Currency"),
            Self::Unit => ("unit", "Unit"),
            Self::Quantity => ("quantity", "Number of pieces that the price buys"),
            Self::PackSize => ("pack-size", "Pack size"),
            Self::PriceUnit => ("price-unit", "Quantity that the price is for"),
            Self::MinQuantity => ("min-quantity", "Minimum quantity"),
            Self::MinCharge => ("min-charge", "Minimum charge"),
            Self::BreakPrice => ("break-price", "Price from the quantity in the header"),
            Self::SalePrice => ("sale-price", "Sale price"),
            Self::SaleStart => ("sale-start", "First day of the sale"),
            Self::SaleEnd => ("sale-end", "Last day of the sale"),
            Self::TaxIncluded => ("tax-included", "Whether tax is included"),
            Self::Published => ("published", "Published (yes or no)"),
            Self::Hidden => ("hidden", "Hidden (yes or no)"),
        }
    }

    /// Whether its cells say what is priced, and hold no price themselves.
    pub(crate) fn is_label(self) -> bool {
        use Role::*;
        !matches!(self, Ignore | Price | MaxPrice | MinCharge | BreakPrice | SalePrice)
    }

    /// Whether several columns can hold it at once.
    pub(crate) fn may_repeat(self) -> bool {
        use Role::*;
        matches!(self, Description | Category | Variant | Unit | PriceType | BreakPrice | Published | Hidden)
    }
}

impl FromStr for Role {
    type Err = String;

    fn from_str(key: &str) -> Result<Self, String> {
        let wanted = key.trim().to_lowercase().replace(['_', ' '], "-");
        Self::ALL.into_iter().find(|role| role.key() == wanted).ok_or_else(|| {
            format!("\"{key}\" is not a role of a column. Use one of: {}.", Self::ALL.map(Self::key).join(", "))
        })
    }
}

/// What a row is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RowRole {
    Item,
    Section,
    Header,
    Ignore,
}

impl RowRole {
    pub const ALL: [Self; 4] = [Self::Item, Self::Section, Self::Header, Self::Ignore];

    /// Its name in flags and forms.
    pub fn key(self) -> &'static str {
        self.words().0
    }

    pub fn label(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Item => ("item", "Service"),
            Self::Section => ("section", "Category"),
            Self::Header => ("header", "Headings"),
            Self::Ignore => ("ignore", "Not imported"),
        }
    }
}

impl FromStr for RowRole {
    type Err = String;

    fn from_str(key: &str) -> Result<Self, String> {
        Self::ALL.into_iter().find(|role| role.key().eq_ignore_ascii_case(key.trim())).ok_or_else(|| {
            format!("\"{key}\" is not a role of a row. Use one of: {}.", Self::ALL.map(Self::key).join(", "))
        })
    }
}
