//! Cuts a sheet into tables. A header is a row of labels that stands over amounts, whatever its words.

use std::{collections::BTreeSet, ops::Range};

use super::{
    header::{self, Below},
    heading::{Heading, Meaning},
    side_by_side,
    table::{Field, Table, format_key},
};
use crate::{
    RowRole,
    cell_kind::Kind,
    cell_text::{self, key},
    document::ENTRY_COLUMNS,
    formats::{self, Format},
    sheet::{MAX_COLUMNS, MAX_LETTERHEAD_ROWS, Origin, Row, Sheet},
};

/// Shop exports reach a few hundred columns.
const MAX_FIELDS: usize = 1_000;
/// On one sheet. Further headers are then read as rows, and reported as such.
const MAX_TABLES: usize = 500;
const MOST_SIDE_BY_SIDE: usize = 8;

/// A table's rows, before its columns are looked at.
#[derive(Default)]
struct Part<'a> {
    above: Vec<Row<'a>>,
    header: Vec<Row<'a>>,
    rows: Vec<Row<'a>>,
    /// The columns in which its rows have prices.
    priced: BTreeSet<usize>,
    columns: Range<usize>,
}

pub fn of_sheet(sheet: &Sheet) -> Vec<Table<'_>> {
    let rows: Vec<Row> = sheet.rows().collect();
    let mut tables = match export(sheet, &rows) {
        Some(table) => vec![table],
        None => {
            blocks(&rows).flat_map(|block| parts(block, 0..MAX_COLUMNS, 0)).map(|part| plain(sheet, part)).collect()
        }
    };
    tables.iter_mut().for_each(Table::survey);
    inherit_headers(&mut tables);
    give_titles(&mut tables);
    tables
}

fn table<'a>(sheet: &'a Sheet, format: &'static dyn Format, part: Part<'a>, fields: Vec<Field<'a>>) -> Table<'a> {
    let Part { above, header, rows, columns, .. } = part;
    let (notes, questions) = (Vec::new(), Vec::new());
    Table {
        sheet,
        format,
        above,
        header,
        fields,
        rows,
        columns,
        number: None,
        title: None,
        notes,
        questions,
        left_out: None,
    }
}

/// The one table of a program's export, known by its header.
fn export<'a>(sheet: &'a Sheet, rows: &[Row<'a>]) -> Option<Table<'a>> {
    let keys = |row: &Row| row.cells().take(MAX_FIELDS).map(|cell| format_key(cell.text)).collect::<Vec<_>>();
    let mut top = rows.iter().take(MAX_LETTERHEAD_ROWS).enumerate();
    let (index, format) = top.find_map(|(index, row)| Some((index, formats::recognise(&keys(row))?)))?;
    let tidy = |text| cell_text::line(text, header::MAX_HEADER).unwrap_or_default();
    let fields =
        rows[index].cells().take(MAX_FIELDS).map(|cell| Field::new(cell.column, tidy(cell.text), Heading::default()));
    let (above, header, rows) = (rows[..index].to_vec(), vec![rows[index]], rows[index + 1..].to_vec());
    Some(table(
        sheet,
        format,
        Part { above, header, rows, columns: 0..MAX_COLUMNS, ..Part::default() },
        fields.collect(),
    ))
}

fn plain<'a>(sheet: &'a Sheet, part: Part<'a>) -> Table<'a> {
    let entry = |(column, role): (usize, &crate::Role)| Field::new(column, role.label().into(), Heading::default());
    let fields = match part.rows.iter().any(|row| row.origin == Origin::Entry) {
        true => ENTRY_COLUMNS.iter().enumerate().map(entry).collect(),
        false => header::fields(&part.header),
    };
    table(sheet, &formats::Plain, part, fields)
}

/// A document's tables and lists, each with the headings and prose that lead up to it. A spreadsheet is one block.
fn blocks<'r, 'a>(rows: &'r [Row<'a>]) -> impl Iterator<Item = &'r [Row<'a>]> {
    let (mut starts, mut last) = (vec![0], None::<(usize, Origin)>);
    for (index, row) in rows.iter().enumerate() {
        if !matches!(row.origin, Origin::Cells | Origin::TableStart | Origin::Entry) {
            continue;
        }
        if let Some((end, before)) = last
            && (row.origin == Origin::TableStart || (row.origin == Origin::Entry) != (before == Origin::Entry))
        {
            // Small print that follows a table belongs to it.
            let heading = (end + 1..index).find(|between| matches!(rows[*between].origin, Origin::Heading(_)));
            starts.push(heading.unwrap_or(index));
        }
        last = Some((index, row.origin));
    }
    starts.push(rows.len());
    let spans: Vec<_> = starts.windows(2).map(|pair| &rows[pair[0]..pair[1]]).collect();
    spans.into_iter().filter(|block| !block.is_empty())
}

fn parts<'a>(rows: &[Row<'a>], columns: Range<usize>, depth: usize) -> Vec<Part<'a>> {
    if rows.iter().any(|row| row.origin == Origin::Entry) {
        return vec![Part { rows: rows.to_vec(), columns, ..Part::default() }];
    }
    let halves = |rows: &[Row<'a>]| {
        let boundary = (depth < MOST_SIDE_BY_SIDE).then(|| side_by_side::boundary(rows))??;
        let half = |columns: Range<usize>| {
            let rows: Vec<Row> = rows.iter().map(|row| row.within(&columns)).filter(|row| !row.is_blank()).collect();
            parts(&rows, columns, depth + 1)
        };
        Some(half(columns.start..boundary).into_iter().chain(half(boundary..columns.end)).collect::<Vec<_>>())
    };
    if let Some(parts) = halves(rows) {
        return parts;
    }
    let stacked = stacked(rows, &columns);
    if stacked.len() == 1 {
        return stacked;
    }
    let or_halves =
        |part: Part<'a>| halves(&[&part.above[..], &part.header, &part.rows].concat()).unwrap_or(vec![part]);
    stacked.into_iter().flat_map(or_halves).collect()
}

/// The tables that stand one above the other.
fn stacked<'a>(rows: &[Row<'a>], columns: &Range<usize>) -> Vec<Part<'a>> {
    let gaps = Gaps::of(rows);
    let new_part = || Part { columns: columns.clone(), ..Part::default() };
    let (mut done, mut current) = (Vec::new(), new_part());
    let mut start = 0;
    while start < rows.len() {
        let is_item = |index: &usize| {
            rows[*index].chosen() != Some(RowRole::Header)
                && header::has_price(rows[*index])
                && !header::is_scale(rows, *index, &current.header, gaps.sets_apart(rows, *index))
        };
        let end = (start..rows.len()).find(is_item).unwrap_or(rows.len());
        let may_start = done.len() < MAX_TABLES && (end > start || gaps.sets_apart(rows, end));
        let next = may_start.then(|| next_table(rows, start..end, &current, &gaps)).flatten();
        match next {
            Some(header) => {
                current.rows.extend(&rows[start..header.start]);
                let above =
                    if current.is_letterhead() { current.take_all() } else { current.take_titles(rows[header.start]) };
                let finished = std::mem::replace(
                    &mut current,
                    Part { above, header: rows[header.clone()].to_vec(), ..new_part() },
                );
                done.extend((!finished.rows.is_empty() || !finished.header.is_empty()).then_some(finished));
                current.rows.extend(&rows[header.end..end]);
            }
            None => current.rows.extend(&rows[start..end]),
        }
        if let Some(item) = rows.get(end) {
            current.priced.extend(header::price_columns(*item));
            current.rows.push(*item);
        }
        start = end + 1;
    }
    done.push(current);
    done
}

/// The header of the table that starts among the `unpriced` rows, if one does. It is empty for a table that has none.
fn next_table(rows: &[Row], unpriced: Range<usize>, current: &Part, gaps: &Gaps) -> Option<Range<usize>> {
    if let Some(last) = unpriced.clone().rfind(|index| rows[*index].chosen() == Some(RowRole::Header)) {
        let is_chosen = |index: &usize| rows[*index].chosen() == Some(RowRole::Header);
        return Some((unpriced.start..=last).rev().take_while(is_chosen).last()?..last + 1);
    }
    let below = Below::of(&rows[unpriced.end..]);
    let is_first = current.header.is_empty() && current.is_letterhead();
    let Some(header) = header::best(rows, unpriced.clone(), &below).filter(|_| is_first || !below.priced.is_empty())
    else {
        let is_elsewhere = |column: &usize| {
            !current.priced.contains(column) && current.header.iter().all(|row| row.get(*column).is_none())
        };
        let has_moved = below.rows > 1 && !current.priced.is_empty() && below.priced.iter().all(is_elsewhere);
        return (has_moved && gaps.sets_apart(rows, unpriced.end)).then_some(unpriced.end..unpriced.end);
    };
    let has_moved = !below.priced.is_subset(&current.priced);
    let evidence =
        header::Evidence { is_set_apart: gaps.sets_apart(rows, header.start), has_moved, before: &current.header };
    (is_first || header::starts_table(&rows[header.clone()], &below, &evidence)).then_some(header)
}

impl<'a> Part<'a> {
    /// Whether what has gathered so far is no table. A letterhead may hold a year, a rate or a phone number.
    fn is_letterhead(&self) -> bool {
        let priced = || self.rows.iter().filter(|row| header::has_price(**row));
        let is_stray = |row: &Row| row.chosen().is_none() && row.cells().all(|cell| cell.kind() != Kind::Money);
        self.header.is_empty() && priced().nth(2).is_none() && priced().all(is_stray)
    }

    fn take_all(&mut self) -> Vec<Row<'a>> {
        [std::mem::take(&mut self.above), std::mem::take(&mut self.rows)].concat()
    }

    /// Its last rows, as far as they are the titles of the table that starts at `next`.
    fn take_titles(&mut self, next: Row) -> Vec<Row<'a>> {
        let mut top = next.number;
        let is_title = |row: &&Row| {
            let is_near = row.number + 2 >= std::mem::replace(&mut top, row.number);
            is_near && row.lone().is_some_and(|cell| cell.kind().is_label())
        };
        let titles = self.rows.iter().rev().take(2).take_while(is_title).count();
        // The nearer of two is the title, unless a gap parts both from the items above.
        let first = self.rows.len() - titles;
        let is_attached = titles == 2 && first > 0 && self.rows[first - 1].number + 1 == self.rows[first].number;
        self.rows.split_off(first + usize::from(is_attached))
    }
}

/// Whether empty rows mean anything. Some files have one after every row.
struct Gaps {
    are_rare: bool,
}

impl Gaps {
    fn of(rows: &[Row]) -> Self {
        Self { are_rare: rows.windows(2).filter(|pair| pair[1].number > pair[0].number + 1).count() * 2 < rows.len() }
    }

    /// Whether an empty row or a title comes before the row at `index`.
    fn sets_apart(&self, rows: &[Row], index: usize) -> bool {
        let Some((row, before)) = rows.get(index).zip(index.checked_sub(1).map(|before| rows[before])) else {
            return index == 0;
        };
        (self.are_rare && row.number > before.number + 1) || before.lone().is_some_and(|cell| cell.kind().is_label())
    }
}

/// In a document, a grid without a header goes on from the one before it, if that has the same columns.
fn inherit_headers(tables: &mut [Table]) {
    for index in 1..tables.len() {
        let (before, table) = tables.split_at_mut(index);
        let (before, table) = (&before[index - 1], &mut table[0]);
        let shape =
            |table: &Table| table.fields.iter().map(|f| (f.column, f.profile.holds_prices())).collect::<Vec<_>>();
        let is_grid = table.fields.iter().filter(|field| field.profile.holds_prices()).count() > 1;
        if table.header.is_empty() && !table.is_list() && !before.is_list() && is_grid && shape(table) == shape(before)
        {
            for (field, model) in table.fields.iter_mut().zip(&before.fields).skip(1) {
                (field.header, field.own_header) = (model.header.clone(), model.own_header.clone());
                (field.key, field.heading) = (model.key.clone(), model.heading.clone());
            }
        }
    }
}

/// A first header that is no known word, and differs from table to table, is the title of a section.
fn give_titles(tables: &mut [Table]) {
    let first_header = |table: &Table| {
        let first = table.fields.iter().find(|field| field.profile.holds_labels()).filter(|_| !table.is_list())?;
        (first.heading.meaning == Meaning::Unknown && !first.header.is_empty()).then(|| first.header.clone())
    };
    let all: Vec<Option<String>> = tables.iter().map(first_header).collect();
    let keys: Vec<String> = all.iter().flatten().map(|header| key(header)).collect();
    let has_company = tables.len() > 1;
    for (table, header) in tables.iter_mut().zip(all) {
        let is_unique =
            |header: &String| keys.iter().filter(|other| **other == key(header)).count() * 2 <= keys.len().max(2);
        table.title = header.filter(|header| has_company && is_unique(header));
    }
}
