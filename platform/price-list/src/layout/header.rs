//! Tells headers from the rows around them, and joins a header of several rows into one for each column.

use std::{collections::BTreeSet, ops::Range};

use prices::{
    money::Number,
    price::{Charge, Notation, Price},
};

use super::{
    heading::{Heading, Meaning, PriceSort, is_variant_label},
    table::Field,
};
use crate::{
    Role,
    cell_kind::Kind,
    cell_text::{self, key},
    sheet::{Cell, MAX_LETTERHEAD_ROWS, Origin, Row},
};

pub const MAX_HEADER: usize = 120;
/// Of a person's own table.
const MAX_FIELDS: usize = 200;
const MOST_ROWS: usize = 3;
/// How many priced rows show where a table's amounts are.
const LOOK_AHEAD: usize = 8;

fn is_cells(row: Row) -> bool {
    matches!(row.origin, Origin::Cells | Origin::TableStart)
}

fn cells<'a>(row: Row<'a>) -> impl Iterator<Item = Cell<'a>> + Clone {
    row.cells().take(MAX_FIELDS)
}

/// The columns of a row's prices. A number to the left of its name is a counter or a code, unless it is the only one.
pub fn price_columns(row: Row) -> Vec<usize> {
    let name = cells(row).find(|cell| cell.kind().is_label()).map_or(0, |cell| cell.column);
    let (before, after): (Vec<Cell>, Vec<Cell>) = cells(row)
        .filter(|cell| cell.kind().is_price())
        .partition(|cell| cell.column < name && cell.kind() == Kind::Number);
    if after.is_empty() { before } else { after }.iter().map(|cell| cell.column).collect()
}

pub fn has_price(row: Row) -> bool {
    is_cells(row) && cells(row).any(|cell| cell.kind().is_amount() || (cell.kind().is_price() && row.lone().is_none()))
}

/// The shape of the priced rows that come next.
#[derive(Default)]
pub struct Below {
    pub rows: usize,
    pub priced: BTreeSet<usize>,
    labelled: BTreeSet<usize>,
}

impl Below {
    pub fn of(rows: &[Row]) -> Self {
        let mut below = Self::default();
        let belongs = |row: &&Row| has_price(**row) || row.lone().is_some();
        for row in rows.iter().take(3 * LOOK_AHEAD).take_while(belongs).filter(|row| has_price(**row)).take(LOOK_AHEAD)
        {
            below.rows += 1;
            below.priced.extend(price_columns(*row));
            below.labelled.extend(cells(*row).filter(|cell| cell.kind().is_label()).map(|cell| cell.column));
        }
        below.labelled.retain(|column| !below.priced.contains(column));
        below
    }

    /// The cells of `row` that stand over prices.
    fn under<'a>(&self, row: Row<'a>) -> Vec<Cell<'a>> {
        let is_short = |cell: &Cell| cell.text.chars().count() <= MAX_HEADER && cell.kind() != Kind::NotOffered;
        // A title that is merged across the whole table heads no column.
        let is_title = |cell: &Cell| self.labelled.first().is_some_and(|name| cell.columns().contains(name));
        cells(row)
            .filter(|cell| self.priced.range(cell.columns()).next().is_some() && is_short(cell) && !is_title(cell))
            .collect()
    }

    /// The text of `row` over the names.
    fn corner<'a>(&self, row: Row<'a>) -> &'a str {
        self.labelled.first().map_or("", |name| row.text(*name))
    }
}

fn is_known(text: &str) -> bool {
    Heading::read(text).meaning != Meaning::Unknown
}

fn names_items(text: &str) -> bool {
    matches!(Heading::read(text).meaning, Meaning::Plain(Role::Name | Role::Description))
}

/// The rows among `unpriced` that look most like the header of what is `below`.
pub fn best(rows: &[Row], unpriced: Range<usize>, below: &Below) -> Option<Range<usize>> {
    let score = |index: &usize| {
        let row = Some(rows[*index]).filter(|row| is_cells(*row) && row.chosen().is_none())?;
        let over = below.under(row);
        let is_in_margin =
            |cell: Cell| below.priced.first().is_none_or(|price| cell.column < *price) || below.labelled.is_empty();
        let is_alone = row.lone().is_some_and(|cell| is_in_margin(cell) || cell.text.len() > 40);
        // Without prices, only its words can show a header.
        if over.is_empty() && !below.priced.is_empty() && row.lone().is_some() {
            return None;
        }
        let known = cells(row).filter(|cell| is_known(cell.text)).count();
        let labelled = cells(row).filter(|cell| below.labelled.contains(&cell.column)).count();
        let is_header = match below.priced.is_empty() {
            true => known >= 2 || (*index == 0 && cells(row).any(|cell| names_items(cell.text))),
            false => (!over.is_empty() && !is_alone) || known >= 2,
        };
        is_header.then_some(2 * (known + over.len()) + labelled)
    };
    // A header is near the top of a long run of unpriced rows, or near its end.
    let is_near = |index: &usize| index - unpriced.start < MAX_LETTERHEAD_ROWS || unpriced.end - index < 10;
    let mut scored: Vec<(usize, usize)> =
        unpriced.clone().filter(is_near).filter_map(|index| Some((score(&index)?, index))).collect();
    if below.priced.is_empty() {
        scored.iter_mut().for_each(|(_, index)| *index = usize::MAX - *index);
    }
    let (_, main) = scored.into_iter().max()?;
    let main = if below.priced.is_empty() { usize::MAX - main } else { main };
    let mut header = main..main + 1;
    while header.len() < MOST_ROWS
        && header.end < unpriced.end
        && are_one(rows[header.end - 1], rows[header.end], below, false)
    {
        header.end += 1;
    }
    while header.len() < MOST_ROWS
        && header.start > unpriced.start
        && are_one(rows[header.start - 1], rows[header.start], below, true)
    {
        header.start -= 1;
    }
    Some(header)
}

/// Whether two neighbouring rows are one header, as `Price` over `Small | Large` is.
fn are_one(upper: Row, lower: Row, below: &Below, is_looking_up: bool) -> bool {
    let added = if is_looking_up { upper } else { lower };
    let over = below.under(added);
    let is_brief = |cell: &Cell| cell.text.chars().count() <= if is_looking_up { 40 } else { 80 };
    let is_title =
        |cell: &Cell| cell.text.ends_with(':') || key(cell.text).contains("list") || cell.kind() == Kind::Phrase;
    let (top, bottom) = (below.corner(upper), below.corner(lower));
    let corners_agree = top.is_empty()
        || bottom.is_empty()
        || top == bottom
        || bottom.starts_with(['(', '['])
        || (is_known(top) && is_known(bottom));
    let is_repeat = cells(upper).map(|cell| cell.text).eq(cells(lower).map(|cell| cell.text));
    let is_over_all = upper.lone().zip(lower.cells().next()).is_some_and(|(title, first)| {
        let heads_labels = lower.cells().count() > over.len().max(below.priced.len())
            || matches!(Heading::read(first.text).meaning, Meaning::Quantity | Meaning::Attribute);
        title.column <= first.column && heads_labels
    });
    let is_usable =
        !is_over_all && is_cells(added) && added.chosen().is_none() && !over.is_empty() && over.iter().all(is_brief);
    let is_near = !is_looking_up || upper.number + 1 == lower.number || over.len() > 1;
    is_usable && corners_agree && is_near && !is_repeat && !(is_looking_up && over.iter().any(is_title))
}

/// What is known about a row of labels in the middle of a table.
pub struct Evidence<'a> {
    pub is_set_apart: bool,
    /// Whether the rows below it have prices in columns where those above had none.
    pub has_moved: bool,
    /// The header in force.
    pub before: &'a [Row<'a>],
}

/// Whether `header` starts another table. If not, it is an item with words where its price should be.
pub fn starts_table(header: &[Row], below: &Below, evidence: &Evidence) -> bool {
    let over: Vec<Cell> = header.iter().flat_map(|row| below.under(*row)).collect();
    let headings: Vec<Heading> = over.iter().map(|cell| Heading::read(cell.text)).collect();
    // `Price varies` and `Included` say how one item is priced.
    let is_terms = |(cell, heading): (&Cell, &Heading)| {
        let read = Price::read(cell.text, &Notation::in_a_file(header[0].sheet.usual_currency()));
        heading.unit.is_none() && read.is_ok_and(|price| price.charge == Charge::Quote && price.terms.is_some())
    };
    if over.is_empty()
        || over.iter().zip(&headings).any(is_terms)
        || over.iter().any(|cell| cell.kind() == Kind::Phrase)
    {
        return false;
    }
    let covered = over.iter().flat_map(|cell| below.priced.range(cell.columns())).collect::<BTreeSet<_>>().len();
    let covers = covered * 2 > below.priced.len();
    let repeats = header
        .iter()
        .flat_map(|row| cells(*row))
        .any(|cell| evidence.before.iter().any(|row| key(row.text(cell.column)) == key(cell.text)));
    let says_price = headings.iter().any(Heading::is_price);
    let only_heads = |(cell, heading): (&Cell, &Heading)| {
        let is_bare =
            matches!(heading.meaning, Meaning::Price(PriceSort::Plain | PriceSort::Weak)) && heading.unit.is_none();
        is_bare
            || cell.kind() == Kind::Number
            || (is_variant_label(cell.text) && (heading.unit.is_none() || over.len() > 1))
    };
    let is_worded = over.iter().zip(&headings).all(only_heads)
        || (says_price && header.iter().flat_map(|row| cells(*row)).any(|cell| names_items(cell.text)));
    let are_several =
        over.iter().any(|cell| cell.text != over[0].text) && over.iter().all(|cell| cell.text.chars().count() <= 40);
    let Evidence { is_set_apart, has_moved, .. } = *evidence;
    (is_worded || repeats || (is_set_apart && (says_price || has_moved))) && (covers || says_price || has_moved)
        || (covered * 4 >= below.priced.len() * 3 && are_several)
}

/// Whether a row of numbers is a header, as in `Flyers | 100 | 250 | 500`.
pub fn is_scale(rows: &[Row], index: usize, header: &[Row], is_set_apart: bool) -> bool {
    let row = rows[index];
    let steps: Vec<Cell> = cells(row).filter(|cell| cell.kind().is_price()).take(30).collect();
    // `1-9 pcs | 10-49 pcs | 50+`, in which only the last reads as a price.
    let is_span = |cell: &Cell| {
        cell.kind().is_label() && cell.text.starts_with(char::is_numeric) && cell.text.contains(['-', '–'])
    };
    let ends_open = matches!(steps[..], [last] if last.text.ends_with('+') && last.kind() == Kind::Number);
    if ends_open && header.is_empty() && row.chosen().is_none() && cells(row).filter(is_span).count() > 1 {
        return true;
    }
    if steps.len() < 2 || row.chosen().is_some() || steps.iter().any(|cell| cell.kind() != Kind::Number) {
        return false;
    }
    let first_count =
        |cell: &Cell| Number::read(cell.text.split(['-', '+', '–']).next()?.trim())?.count().map(u32::from);
    let Some(counts) = steps
        .iter()
        .map(|cell| first_count(cell).or(cell.text.starts_with("0-").then_some(0)))
        .collect::<Option<Vec<_>>>()
    else {
        return false;
    };
    let Some(next) = rows[index + 1..].iter().take(3).find(|row| has_price(**row)) else { return false };
    if !counts.is_sorted_by(|a, b| a < b) || steps.iter().all(|step| next.get(step.column).is_none()) {
        return false;
    }
    let mut labels = cells(row).filter(|cell| cell.kind().is_label()).peekable();
    let has_label = labels.peek().is_some();
    let is_headed = has_label
        && labels.all(|cell| {
            !matches!(Heading::read(cell.text).meaning, Meaning::Unknown | Meaning::Size | Meaning::Price(_))
                && !is_variant_label(cell.text)
        });
    let repeats = header.iter().any(|above| steps.iter().all(|step| above.text(step.column) == step.text));
    let is_over_money = steps.iter().all(|step| next.kind(step.column) != Some(Kind::Number))
        && steps.iter().any(|step| next.kind(step.column) == Some(Kind::Money));
    let are_spans = steps.iter().filter(|step| step.text.contains(['-', '+', '–'])).count() >= 2
        && steps.last().is_some_and(|last| last.text.ends_with('+'));
    let before = rows[..index].last().copied();
    let is_under_labels =
        before.is_some_and(|above| !has_price(above) && steps.iter().all(|step| above.get(step.column).is_some()));
    let is_top = !is_under_labels && (is_set_apart || before.is_none_or(|above| !has_price(above)));
    let follows_scale = header.is_empty() || header.iter().any(|above| has_price(*above));
    let is_series = counts.windows(2).all(|pair| pair[1] == pair[0] + 1) && (counts[0] == 1 || counts[0] > 2_000);
    let is_evident = is_series || super::grid::are_print_runs(&counts) || are_spans;
    repeats
        || (is_headed && (is_top || header.is_empty()))
        || (is_top && (!has_label || is_over_money || (is_evident && follows_scale)))
}

/// One field for each column under `header`.
pub fn fields<'a>(header: &[Row<'a>]) -> Vec<Field<'a>> {
    let columns: BTreeSet<usize> = header.iter().flat_map(|row| cells(*row)).map(|cell| cell.column).collect();
    let mut spanning = vec![""; header.len()];
    let field = |column: usize| {
        let own = header.iter().map(|row| row.text(column)).rfind(|text| !text.is_empty()).unwrap_or_default();
        let stands_alone = matches!(
            Heading::read(own).meaning,
            Meaning::Plain(_) | Meaning::Quantity | Meaning::Attribute | Meaning::Notes
        );
        for (level, row) in header.iter().enumerate() {
            let has_lower = header[level + 1..].iter().any(|lower| lower.get(column).is_some());
            let is_merged = cells(*row).any(|cell| cell.columns().len() > 1);
            // Saved as CSV, a merged cell's text is in its first column only.
            spanning[level] = match cells(*row).find(|cell| cell.columns().contains(&column)) {
                Some(cell) => cell.text,
                None if has_lower && !is_merged && !stands_alone => spanning[level],
                None => "",
            };
        }
        let mut parts: Vec<&str> = spanning.iter().copied().filter(|text| !text.is_empty()).collect();
        parts.dedup();
        for (level, text) in spanning.iter_mut().enumerate() {
            if header[level + 1..].iter().all(|lower| lower.get(column).is_none()) || stands_alone {
                *text = "";
            }
        }
        joined(column, &parts)
    };
    columns.into_iter().take(MAX_FIELDS).map(field).collect()
}

fn joined<'a>(column: usize, parts: &[&str]) -> Field<'a> {
    let tidy = |text: &str| cell_text::line(text, MAX_HEADER).unwrap_or_default();
    let (header, own) = (tidy(&parts.join(" ")), tidy(parts.last().unwrap_or(&"")));
    let whole = Heading::read(&header);
    let known = |text: &&str| Some(Heading::read(text)).filter(|heading| heading.meaning != Meaning::Unknown);
    // `Quantity` over `100 | 250` says what the numbers are, not what the cells below them are.
    let is_number = Number::read(&own).is_some();
    let by_part = parts.iter().rev().take(if is_number { 1 } else { MOST_ROWS }).find_map(known);
    let is_clearer = |part: &Heading| {
        whole.meaning == Meaning::Unknown || (part.meaning, whole.meaning) == (Meaning::Quantity, Meaning::Other)
    };
    let heading = by_part.filter(is_clearer).unwrap_or(whole);
    let meaning = if is_number && parts.len() > 1 && heading.meaning != Meaning::Private {
        Meaning::Unknown
    } else {
        heading.meaning
    };
    Field { own_header: own, ..Field::new(column, header, Heading { meaning, ..heading }) }
}
