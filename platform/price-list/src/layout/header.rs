//! Finds headers: under a letterhead, on two rows, again further down, or side by side.

use std::ops::Range;

use super::{
    heading::{Heading, Meaning, PriceSort},
    table::{Field, Table, format_key, is_price},
};
use crate::{
    Role,
    cell_text::{self, key},
    formats::{self, Format},
    sheet::{MAX_COLUMNS, MAX_LETTERHEAD_ROWS, Row, Sheet},
};

/// Shop exports reach a few hundred columns.
const MAX_FIELDS: usize = 1_000;
/// A person's own table is narrower.
const MAX_PLAIN_FIELDS: usize = 200;
const MAX_TABLES: usize = 500;
const NAME: Meaning = Meaning::Plain(Role::Name);

pub fn find_tables(sheet: &Sheet) -> Vec<Table<'_>> {
    let rows: Vec<Row> = sheet.rows().collect();
    let top = &rows[..rows.len().min(MAX_LETTERHEAD_ROWS)];
    let keys = |row: &Row| row.cells().take(MAX_FIELDS).map(|(_, text)| format_key(text)).collect::<Vec<_>>();
    let mut tables = Vec::new();
    if let Some((index, format)) =
        top.iter().enumerate().find_map(|(index, row)| Some((index, formats::recognise(&keys(row))?)))
    {
        let field = |(column, text)| Field::new(column, tidy(text), Heading::default());
        let fields = rows[index].cells().take(MAX_FIELDS).map(field).collect();
        tables.push(table(sheet, format, &rows[..index], fields, &rows[index + 1..], rows[index].width));
    } else if let Some(mut index) = find_header(top) {
        let letterhead = &rows[..index];
        loop {
            let (fields, start) = read_header(&rows, index);
            let is_last = tables.len() >= MAX_TABLES;
            let end =
                (start..rows.len()).find(|next| !is_last && starts_table(rows[*next], &fields)).unwrap_or(rows.len());
            let whole = table(sheet, &formats::Plain, letterhead, fields, &rows[start..end], rows[index].width);
            tables.extend(side_by_side(whole));
            if end == rows.len() {
                break;
            }
            index = end;
        }
        carry_titles(&mut tables);
    } else {
        let width = rows.iter().map(|row| row.width).filter(|width| *width > 1).min().unwrap_or(0);
        let width = if sheet.separator == Some(b',') { width } else { 0 };
        tables.push(table(sheet, &formats::Plain, &[], Vec::new(), &rows, width));
    }
    tables.retain(|table| !table.rows.is_empty());
    tables.iter_mut().for_each(Table::survey);
    tables
}

fn table<'a>(
    sheet: &'a Sheet,
    format: &'static dyn Format,
    letterhead: &[Row<'a>],
    fields: Vec<Field<'a>>,
    rows: &[Row<'a>],
    width: usize,
) -> Table<'a> {
    let (letterhead, height) = (letterhead.to_vec(), rows.len());
    Table { sheet, format, letterhead, title: None, fields, rows: rows.to_vec(), height, width, notes: Vec::new() }
}

fn tidy(header: &str) -> String {
    cell_text::line(header, 120).unwrap_or_default()
}

fn meanings(row: Row) -> Vec<Meaning> {
    row.cells().take(MAX_PLAIN_FIELDS).map(|(_, text)| Heading::read(text).meaning).collect()
}

fn is_break(text: &str) -> bool {
    matches!(Heading::read(text).meaning, Meaning::Price(PriceSort::Break(_)))
}

fn holds_a_price(row: Row) -> bool {
    row.cells().take(MAX_PLAIN_FIELDS).any(|(_, text)| is_price(text) && !is_break(text))
}

/// The first row that names an item and a price, else the row that says most, else the row above the first price.
fn find_header(top: &[Row]) -> Option<usize> {
    let mut best = (0, None);
    for (index, &row) in top.iter().enumerate() {
        let meanings = meanings(row);
        let names_item =
            meanings.iter().any(|meaning| matches!(meaning, Meaning::Plain(Role::Name | Role::Description)));
        let names_price = meanings
            .iter()
            .any(|meaning| matches!(meaning, Meaning::Price(sort) if !matches!(sort, PriceSort::Break(_))));
        let known = meanings.iter().filter(|meaning| **meaning != Meaning::Unknown).count();
        if meanings.len() < 2 && !(names_item && index == 0) {
            continue;
        }
        let is_data = holds_a_price(row);
        if names_item && names_price && (!is_data || known * 2 > meanings.len()) {
            // `Drinks | Price` may have come before `Item | Price`.
            let earlier = best.1.filter(|earlier: &usize| {
                best.0 >= 3 && top[*earlier + 1..index].iter().any(|row| holds_a_price(*row))
            });
            return earlier.or(Some(index));
        }
        let score = if is_data && !(names_item && index == 0) {
            0
        } else {
            known + usize::from(names_item) + 2 * usize::from(names_price)
        };
        if score > best.0 {
            best = (score, Some(index));
        }
    }
    let first_priced = top.iter().position(|row| row.cells().count() > 1 && holds_a_price(*row));
    let above = first_priced.and_then(|first| (0..first).rfind(|index| top[*index].cells().count() > 1));
    best.1.filter(|index| best.0 >= 2 || first_priced.is_none_or(|first| *index < first)).or(above)
}

/// The fields of the header at `index`, and where its rows start.
fn read_header<'a>(rows: &[Row<'a>], index: usize) -> (Vec<Field<'a>>, usize) {
    let header = rows[index];
    let below = rows.get(index + 1).filter(|below| continues_header(header, **below));
    let above = index.checked_sub(1).map(|above| rows[above]).filter(|above| heads_header(*above, header));
    let (upper, lower) = match below {
        Some(below) => (Some(header), *below),
        None => (above, header),
    };
    let mut columns: Vec<usize> =
        upper.iter().chain([&lower]).flat_map(|row| row.cells()).map(|(column, _)| column).collect();
    columns.sort_unstable();
    columns.dedup();
    let mut spanning = "";
    let field = |column| {
        let (own, low) = (upper.map_or("", |upper| upper.cell(column)), lower.cell(column));
        // A merged cell's text is in its first column only.
        let is_self_contained =
            matches!(Heading::read(low).meaning, Meaning::Plain(_) | Meaning::Quantity | Meaning::Attribute);
        if !own.is_empty() || is_self_contained {
            spanning = own;
        }
        let header = tidy(&format!("{spanning} {low}"));
        let known = |text: &&str| Some(Heading::read(text)).filter(|heading| heading.meaning != Meaning::Unknown);
        let mut heading = [header.as_str(), low, own].iter().find_map(known).unwrap_or_else(|| Heading::read(&header));
        if heading.is_price() && !spanning.is_empty() && Heading::read(low).meaning == Meaning::Size {
            heading.meaning = Meaning::Size;
        }
        spanning = if low.is_empty() { "" } else { spanning };
        Field::new(column, header, heading)
    };
    (columns.into_iter().take(MAX_PLAIN_FIELDS).map(field).collect(), index + 1 + usize::from(below.is_some()))
}

/// `in €` under `Preis`, or `Small | Large` under `Price`.
fn continues_header(header: Row, below: Row) -> bool {
    let meaning = |column| Heading::read(header.cell(column)).meaning;
    let under_price = below
        .cells()
        .take(MAX_PLAIN_FIELDS)
        .any(|(column, _)| matches!(meaning(column), Meaning::Price(_) | Meaning::Private));
    let names_item = below.cells().take(MAX_PLAIN_FIELDS).any(|(column, text)| {
        let is_first = Some(column) == header.cells().next().map(|(first, _)| first)
            && !matches!(meaning(column), Meaning::Price(_));
        (is_first || meaning(column) == NAME)
            && !text.starts_with(['(', '['])
            && Heading::read(text).meaning == Meaning::Unknown
    });
    let is_repeat = below.cells().map(|(_, text)| text).eq(header.cells().map(|(_, text)| text));
    let names_price = meanings(below).iter().any(|meaning| matches!(meaning, Meaning::Price(_)));
    let has_name = below.cells().take(MAX_PLAIN_FIELDS).any(|(column, _)| meaning(column) == NAME);
    // An order form's header may hold its running total.
    let heads_names = !has_name && meanings(below).contains(&NAME);
    let is_priced = !heads_names
        && below.cells().take(MAX_PLAIN_FIELDS).any(|(_, text)| is_price(text) && (has_name || !is_break(text)));
    (under_price || (names_price && below.cells().count() > 1)) && !names_item && !is_repeat && !is_priced
}

/// `Cost | Retail` over `Price | Price`, but not a title.
fn heads_header(above: Row, header: Row) -> bool {
    let first = header.cells().next().map(|(column, _)| column);
    let says_something = |(column, text): (usize, &str)| {
        let is_money = matches!(Heading::read(text).meaning, Meaning::Price(_) | Meaning::Private);
        Some(column) > first && is_money && !text.ends_with(':') && !header.cell(column).is_empty()
    };
    let is_label = |(_, text): (usize, &str)| text.len() <= 30;
    above.number + 1 == header.number
        && above.cells().all(is_label)
        && above.cells().take(MAX_PLAIN_FIELDS).any(says_something)
        && !holds_a_price(above)
}

/// Whether a row further down is a header in its own right.
fn starts_table(row: Row, fields: &[Field]) -> bool {
    let is_amount = |(_, text): (usize, &str)| {
        text.contains(|c: char| c.is_ascii_digit()) && !text.contains(['+', '-']) && !text.contains(char::is_alphabetic)
    };
    if row.cells().any(is_amount) || row.cells().count() < 2 {
        return false;
    }
    let is_price_header = |text: &str| text.len() < 40 && !is_price(text) && Heading::read(text).is_price();
    let mut price_cells = fields.iter().filter(|field| field.heading.is_price()).map(|field| row.cell(field.column));
    let has_word = |text: &str| text.split(|c: char| !c.is_alphabetic()).any(|word| super::is_price_word(&key(word)));
    if price_cells.clone().any(is_price) {
        return false;
    }
    price_cells.any(|text| has_word(text) && is_price_header(text))
        || (row.cells().take(20).any(|(_, text)| text.len() < 40 && has_word(text) && is_price_header(text))
            && meanings(row).contains(&NAME))
}

/// Splits `Item | Price | Item | Price` in two.
fn side_by_side(mut whole: Table) -> Vec<Table> {
    let Some(first) = whole.fields.first().map(|field| field.key.clone()) else { return vec![whole] };
    let starts: Vec<usize> = whole.fields.iter().filter(|field| field.key == first).map(|field| field.column).collect();
    let ends = starts.iter().skip(1).copied().chain([MAX_COLUMNS]);
    let blocks: Vec<Range<usize>> = starts.iter().copied().zip(ends).map(|(start, end)| start..end).collect();
    let is_priced = |block: &Range<usize>| {
        whole.fields.iter().any(|field| block.contains(&field.column) && field.heading.is_price())
    };
    if blocks.len() < 2 || blocks.len() > 8 || !blocks.iter().all(is_priced) {
        return vec![whole];
    }
    let mut height = whole.height;
    let split = |block: &Range<usize>| {
        let fields = whole.fields.extract_if(.., |field| block.contains(&field.column)).collect();
        let rows: Vec<Row> = whole.rows.iter().map(|row| row.within(block)).filter(|row| !row.is_blank()).collect();
        Table {
            height: std::mem::take(&mut height),
            ..table(whole.sheet, whole.format, &whole.letterhead, fields, &rows, whole.width)
        }
    };
    blocks.iter().map(split).collect()
}

/// Where a header is repeated for each section, the lone cell above it is that section's title.
fn carry_titles(tables: &mut [Table]) {
    for index in (0..tables.len()).filter(|_| tables.len() > 1).collect::<Vec<_>>() {
        let Some(top) = tables[index].rows.first().map(|row| row.number) else { continue };
        let before = if index == 0 { &mut tables[0].letterhead } else { &mut tables[index - 1].rows };
        let is_title = |row: &Row| row.cells().count() == 1 && row.number < top && row.number + 2 >= top;
        let title = before
            .last()
            .filter(|row| is_title(row))
            .and_then(|row| row.cells().next())
            .filter(|(_, text)| text.len() <= 60);
        if title.is_some() && index > 0 {
            before.pop();
        }
        // `Drinks | Price`
        let own = tables[index].fields.first().filter(|field| field.heading.meaning == Meaning::Unknown);
        tables[index].title = title.map(|(_, text)| text.into()).or_else(|| own.map(|field| field.header.clone()));
    }
}
