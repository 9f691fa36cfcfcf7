//! Explains the columns of numbers that are not what buyers pay: costs, counters, stock, totals and the like.

use prices::{
    money::{Currency, Decimal},
    price::{Tax, fold},
};

use super::{
    arithmetic,
    heading::{Heading, Meaning, PriceSort},
    table::{Field, Table},
};
use crate::{Role, accounting::Reason, cell_kind::Kind, cell_text::is_among};

pub const PRIVATE: &str = "It looks like your own costs or margins, so it stays private.";
/// Sums are tried between so many columns at most.
const MOST_COMPARED: usize = 8;

pub fn explain(table: &mut Table) {
    explain_sums(table);
    let amounts = table.open(|field| field.profile.holds_prices() && field.reason.is_none());
    let first_label = table.fields.iter().position(|field| field.profile.holds_labels());
    let is_calendar =
        first_label.is_none() && amounts.len() > 3 && amounts.windows(2).all(|pair| counts_on(table, pair));
    for &index in &amounts {
        let field = &table.fields[index];
        let has_others = amounts.iter().any(|other| *other > index);
        let values = table.amounts([index]);
        let are_whole = field.profile.money == 0 && values.iter().all(|[value]| value.is_integer());
        let is_beside_money =
            field.profile.money == 0 && amounts.iter().any(|other| table.fields[*other].profile.is_signed());
        let reason = match field.heading.meaning {
            _ if is_calendar => "It counts days or weeks.",
            Meaning::Private => PRIVATE,
            Meaning::Notes => continue,
            Meaning::Price(_) | Meaning::Size => continue,
            Meaning::Unknown if (are_whole || is_beside_money) && has_others && Some(index) < first_label => {
                "It numbers the items."
            }
            Meaning::Unknown
                if are_whole && amounts.len() > 1 && values.len() > 3 && arithmetic::is_counter(table, index) =>
            {
                "It numbers the items."
            }
            Meaning::Unknown
                if !values.is_empty() && are_whole && values.iter().all(|[value]| *value <= Decimal::ONE) =>
            {
                "It holds only 0 and 1."
            }
            Meaning::Unknown if field.profile.amounts() == 0 && field.mostly(|text| text.contains('%')) => {
                "It holds percentages."
            }
            Meaning::Unknown if are_opening_hours(table, field) => "It looks like opening hours.",
            Meaning::Unknown => continue,
            // `Total care` in a grid, which unlike `Total price` is no sum.
            Meaning::Other if amounts.len() > 2 && names_something_on_offer(field) => {
                table.fields[index].heading.meaning = Meaning::Unknown;
                continue;
            }
            // `Format`, `Unit` and `2 guests` over money head prices after all.
            meaning
                if field.profile.is_signed()
                    && (meaning != Meaning::Other || field.heading.is_count)
                    && !field.heading.is_tax =>
            {
                table.fields[index].heading.meaning = Meaning::Unknown;
                continue;
            }
            _ => "Its header says that these numbers are not the prices that buyers pay.",
        };
        table.fields[index].reason = Some(Reason::explained(reason));
    }
}

/// Whether the second column is always one more than the first.
fn counts_on(table: &Table, pair: &[usize]) -> bool {
    table.fields[pair[0]].profile.money == 0
        && table.amounts([pair[0], pair[1]]).iter().all(|[one, next]| one + Decimal::ONE == *next)
}

fn names_something_on_offer(field: &Field) -> bool {
    let words: Vec<&str> = field.own_header.split(' ').collect();
    let is_unknown = |word: &&str| word.len() > 3 && Heading::read(word).meaning == Meaning::Unknown;
    field.heading.is_total && words.len() > 1 && words[1..].iter().all(is_unknown)
}

fn are_opening_hours(table: &Table, field: &Field) -> bool {
    const DAYS: &str =
        "mon tue wed thu fri sat sun die mit don fre sam son lun mar mer jeu ven dim maa din woe vri zat zon";
    let is_day = |text: &str| is_among(&fold(text).chars().take(3).collect::<String>(), DAYS);
    field.profile.money == 0 && field.mostly(|text| text.contains(['-', '–'])) && table.fields[0].mostly(is_day)
}

/// `Price + Profit = List price`, `Price + VAT = Total`, `Price × Quantity = Total`.
fn explain_sums(table: &mut Table) {
    let mut columns = table.open(|field| field.profile.amounts() > 0 && field.profile.holds_prices());
    columns.truncate(MOST_COMPARED);
    let triples = columns.iter().flat_map(|a| columns.iter().flat_map(|b| columns.iter().map(|c| [*a, *b, *c])));
    for [base, part, whole] in triples.filter(|[a, b, c]| a != b && b != c && a != c).collect::<Vec<_>>() {
        let heading = |index: usize| &table.fields[index].heading;
        let may_be_price = |index| matches!(heading(index).meaning, Meaning::Price(_) | Meaning::Unknown);
        let is_total = may_be_price(whole) || heading(whole).is_total;
        if !may_be_price(base) || !is_total || table.fields[base].reason.is_some() {
            continue;
        }
        let explain = |table: &mut Table, index: usize, reason: &str| {
            table.fields[index].reason = Some(Reason::explained(reason))
        };
        if heading(part).is_tax && arithmetic::is_sum(table, base, part, whole) {
            explain(table, base, "It is the price before tax. The price with tax is published.");
            let heading = &mut table.fields[whole].heading;
            (heading.meaning, heading.tax) = (Meaning::Price(PriceSort::Plain), Some(Tax::Included));
        } else if heading(part).is_profit && arithmetic::is_sum(table, base, part, whole) {
            explain(
                table,
                base,
                "With the profit it adds up to the selling price, so it is your cost and stays private.",
            );
            table.fields[whole].heading.meaning = Meaning::Price(PriceSort::Plain);
        } else if heading(whole).is_total && may_be_price(part) && arithmetic::is_sum(table, base, part, whole) {
            for index in [base, part] {
                explain(table, index, "It is a part of the total, which is published.");
            }
            table.fields[whole].heading.meaning = Meaning::Price(PriceSort::Plain);
        } else if (heading(part).meaning == Meaning::Quantity
            || (heading(part).meaning == Meaning::Unknown && is_count(table, part, base)))
            && arithmetic::is_product(table, base, part, whole)
        {
            explain(table, whole, "It is the price times the quantity.");
            explain(table, part, "It is the quantity of an order.");
            table.fields[base].heading.is_for_one = true;
        }
    }
}

/// Which of two factors is the quantity: the one that is whole and has no sign, or else the one on the left.
fn is_count(table: &Table, index: usize, other: usize) -> bool {
    let is_whole = |index: usize| {
        table.fields[index].profile.money == 0 && table.amounts([index]).iter().all(|[n]| n.is_integer())
    };
    is_whole(index) && (!is_whole(other) || table.fields[other].heading.is_price() || index < other)
}

/// Drops the `candidates` that are all zero, or only state a price again: in another currency, before tax, or per kilo.
pub fn drop_repeats(table: &mut Table, candidates: &mut Vec<usize>, wanted: Currency) {
    let fields: Vec<&Field> = candidates.iter().map(|index| &table.fields[*index]).collect();
    let is_unused = |field: &Field| {
        field.profile.price_words == 0 && field.sample.iter().all(|text| !text.contains(|c| matches!(c, '1'..='9')))
    };
    let is_foreign = |field: &Field| {
        field.heading.sign.as_ref().is_some_and(|sign| Currency::from_sign(sign, wanted) != Some(wanted))
    };
    let has_gross_twin = |field: &Field| {
        let is_twin = |other: &&Field| {
            (&other.heading.qualifier, &other.heading.unit) == (&field.heading.qualifier, &field.heading.unit)
        };
        field.heading.tax != Some(Tax::Included)
            && fields.iter().any(|other| is_twin(other) && other.heading.tax == Some(Tax::Included))
    };
    let has_whole = fields.iter().any(|field| field.heading.unit.is_none() && field.heading.is_price());
    let is_comparison = |field: &Field| {
        has_whole && matches!(field.heading.unit.as_deref(), Some("kg" | "litre" | "100 g" | "100 ml" | "lb"))
    };
    let tests = [
        (&is_unused as &dyn Fn(&Field) -> bool, "It holds only zeros."),
        (&is_foreign, "It gives the price again in another currency."),
        (&has_gross_twin, "It is the price before tax. The price with tax is published."),
        (&is_comparison, "It gives the price again by weight or volume."),
    ];
    let mut dropped = Vec::new();
    for (repeats, reason) in tests {
        if !candidates.iter().all(|index| repeats(&table.fields[*index])) {
            dropped
                .extend(candidates.extract_if(.., |index| repeats(&table.fields[*index])).map(|index| (index, reason)));
        }
    }
    dropped.into_iter().for_each(|(index, reason)| table.fields[index].reason = Some(Reason::explained(reason)));
}

/// `min £30`, `£5 extra for delivery`
fn adds_to_a_price(note: &str) -> bool {
    fold(note).split(|c: char| !c.is_alphabetic()).any(|word| is_among(word, "min minimum extra plus surcharge"))
        && Kind::of(note, Currency::USD).has_money()
}

impl Field<'_> {
    /// Why a column that has no role is not published.
    pub fn reason_left_out(&self, is_export: bool) -> Reason {
        debug_assert_eq!(self.role, Role::Ignore);
        match (&self.reason, self.heading.meaning) {
            _ if self.chosen => Reason::explained("You chose not to import it."),
            _ if self.hidden => Reason::explained("It is hidden in the spreadsheet."),
            _ if is_export => Reason::explained("In this kind of export it is not something that buyers see."),
            (Some(reason), _) => reason.clone(),
            (_, Meaning::Private) => Reason::explained(PRIVATE),
            (_, Meaning::Notes) if self.sample.iter().any(|text| adds_to_a_price(text)) => Reason::doubtful(
                "Notes stay private, but these seem to hold a minimum or an extra charge. Write that in the price.",
            ),
            (_, Meaning::Notes) => Reason::explained("Notes stay private, unless you import them as the description."),
            (_, Meaning::Unknown | Meaning::Price(_) | Meaning::Size)
                if self.profile.money > 0 || self.profile.holds_prices() =>
            {
                Reason::doubtful("It may hold prices, but we could not tell what for.")
            }
            (_, Meaning::Price(_)) if self.sample.iter().any(|text| text.contains(char::is_numeric)) => {
                Reason::doubtful("It is headed like a price, but we could not read what is in it.")
            }
            _ => Reason::explained("It is not a name, a description or a price."),
        }
    }
}
