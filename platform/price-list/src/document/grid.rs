//! Finds the lines that stand in columns under a header, and makes a table of them.

use std::ops::Range;

use prices::money::Currency;

use super::{
    Piece, SheetRow, Showing, is_tighter,
    parts::{Cut, Part, slice},
    phrase::speaks_of_all_prices,
};
use crate::{
    cell_kind::Kind,
    layout::{Heading, Meaning, is_variant_label},
    sheet::Origin,
};

const MOST_HEADER_LINES: usize = 3;
/// How far a piece may stand from its column, in points.
const SLACK: f32 = 20.0;
/// So many lines without a row end a table.
const LONGEST_PAUSE: usize = 12;

struct Grid {
    columns: Vec<Column>,
    header: Vec<String>,
    is_positioned: bool,
}

#[derive(Clone)]
struct Column {
    x: Range<f32>,
    is_priced: bool,
}

pub fn find(cuts: &mut [Cut], usual: Currency) {
    let mut index = 0;
    while index < cuts.len() {
        index = match Grid::at(cuts, index, usual) {
            Some((grid, first)) => grid.take(cuts, index..first, usual),
            None => index + 1,
        };
    }
}

/// A line's cells: its parts, with those that no gap sets apart put together again, unless both are prices.
fn cells(cut: &Cut) -> Vec<Part> {
    let mut cells: Vec<Part> = Vec::new();
    for part in &cut.parts {
        let is_mark = !part.follows_gap && !part.text.contains(char::is_alphanumeric);
        match cells.last_mut() {
            Some(last) if last.is_price && is_mark => {}
            Some(last) if !part.follows_gap && !part.may_be_price() => {
                (last.text, last.x.end) = (format!("{} {}", last.text.trim_end(), part.text.trim()), part.x.end);
            }
            None if !part.text.contains(char::is_alphanumeric) => {}
            _ => cells.push(part.clone()),
        }
    }
    cells
}

fn is_row(cut: &Cut) -> bool {
    let is_open = cut.rows.is_none() && cut.line.showing == Showing::Shown;
    is_open && (cut.is_priced() || cut.parts.iter().skip(1).any(|part| part.may_be_price() && part.follows_gap))
}

fn distance(one: &Range<f32>, other: &Range<f32>) -> f32 {
    one.start.max(other.start) - one.end.min(other.end)
}

/// The words of a header that was typed with single spaces or slashes: `Small Medium Large`.
fn spread_labels(cell: &Part, count: usize) -> Option<Vec<Part>> {
    let text = cell.text.trim().trim_end_matches([')', ':']);
    let (title, list) = text.split_once(['(', ':']).unwrap_or(("", text));
    let labels: Vec<&str> =
        if list.contains(['/', ',']) { list.split(['/', ',']).collect() } else { list.split(' ').collect() };
    let labels: Vec<&str> = labels.into_iter().map(str::trim).filter(|label| !label.is_empty()).collect();
    let start = labels.len().checked_sub(count).filter(|_| count > 1)?;
    let is_list = labels[start..].iter().all(|label| is_variant_label(label)) || (start == 0 && list.contains('/'));
    let corner = [title, &labels[..start].join(" ")].concat();
    is_list.then(|| {
        [corner.as_str()]
            .iter()
            .chain(&labels[start..])
            .map(|label| Part::label((*label).into(), cell.x.clone()))
            .collect()
    })
}

impl Grid {
    /// The grid whose header starts at line `start`, and its first row.
    fn at(cuts: &[Cut], start: usize, usual: Currency) -> Option<(Self, usize)> {
        let is_label_line = |cut: &Cut| {
            let is_bare = |part: &Part| !part.is_price || Kind::of(part.text.trim(), usual) == Kind::Number;
            let is_open = cut.rows.is_none() && cut.line.showing == Showing::Shown;
            is_open && cut.parts.iter().all(|part| is_bare(part) && part.text.trim().chars().count() <= 45)
        };
        let top = cells(cuts.get(start).filter(|cut| is_label_line(cut))?);
        let is_scale = top.iter().filter(|cell| cell.may_be_price()).count() > 1;
        if is_row(&cuts[start])
            && !(is_scale && cuts.get(start + 1).is_some_and(|next| !is_label_line(next) && next.price_count() > 1))
        {
            return None;
        }
        let first = (start + 1..cuts.len().min(start + 7))
            .take_while(|index| cuts[*index].rows.is_none())
            .find(|index| is_row(&cuts[*index]))?;
        let following = cuts[first..].iter().take(3 * LONGEST_PAUSE).enumerate();
        let following = following.take_while(|(offset, cut)| {
            cut.rows.is_none()
                && (*offset == 0
                    || is_row(cut)
                    || cut.parts.len() < 2
                    || cut.line.is_positioned && cut.parts.len() < 3 && !is_label_line(cut))
        });
        let rows: Vec<Vec<Part>> =
            following.filter(|(_, cut)| is_row(cut)).take(8).map(|(_, cut)| cells(cut)).collect();
        let prices = |row: &[Part]| row.iter().filter(|cell| cell.may_be_price()).count();
        let fullest = rows.iter().rev().max_by_key(|row| (prices(row), row.len()))?;
        // In `Small £5 Large £7` every price has its own label.
        let after_price: Vec<&Part> = cuts[first].parts.iter().skip_while(|part| !part.is_price).collect();
        let is_labelled = |pair: &[&Part]| {
            !pair[0].may_be_price()
                && pair[0].text.trim().len() > 4
                && pair[1].is_price
                && !(pair[0].follows_gap && pair[1].follows_gap)
        };
        if after_price.windows(2).any(is_labelled) {
            return None;
        }
        let is_positioned = cuts[start].line.is_positioned;
        let mut columns: Vec<Column> = fullest
            .iter()
            .enumerate()
            .map(|(at, cell)| Column { x: cell.x.clone(), is_priced: cell.is_price || (at > 0 && cell.may_be_price()) })
            .collect();
        for row in rows.iter().filter(|row| row.len() == fullest.len() && is_positioned) {
            for (column, cell) in columns.iter_mut().zip(row) {
                column.x = column.x.start.min(cell.x.start)..column.x.end.max(cell.x.end);
            }
        }
        if columns[0].is_priced && columns.iter().all(|column| column.is_priced) {
            // The names stand on lines of their own, left of the prices.
            columns.insert(0, Column { x: -1.0..columns[0].x.start - SLACK, is_priced: false });
        }
        let mut grid = Self { header: vec![String::new(); columns.len()], columns, is_positioned };
        let spread =
            Some(&top[..]).filter(|top| top.len() == 1).and_then(|top| spread_labels(&top[0], prices(fullest)));
        let is_by_order = spread.is_some() || !is_positioned;
        let top = spread.unwrap_or(top);
        let known = top.iter().filter(|cell| Heading::read(cell.text.trim()).meaning != Meaning::Unknown).count();
        let is_over_prices =
            |cell: &Part| grid.columns.iter().any(|column| column.is_priced && distance(&column.x, &cell.x) < SLACK);
        let is_header = match prices(fullest) {
            _ if is_by_order => {
                top.len() > 1
                    && (top.len() == grid.columns.len() || top.len() == prices(fullest))
                    && (prices(fullest) > 1 || known > 0)
                    && first <= start + 2
            }
            1 => {
                top.len() > 1
                    && top.last().is_some_and(is_over_prices)
                    && (known > 0 || top.len() > 2 || is_variant_label(top[top.len() - 1].text.trim()))
            }
            _ => {
                top.last().is_some_and(is_over_prices)
                    && (top.len() > 1 || distance(&top[0].x, &grid.columns[0].x) > 0.0)
                    || (top.len() > 1 && top.len() == prices(fullest) && first == start + 1)
            }
        };
        if !is_header {
            return None;
        }
        grid.add_header_line(&top, is_by_order, true);
        let mut end = start + 1;
        while end < first.min(start + MOST_HEADER_LINES) && is_label_line(&cuts[end]) && is_positioned {
            let more = cells(&cuts[end]);
            if !more.iter().any(|cell| grid.nearest(&cell.x).is_some_and(|column| grid.columns[column].is_priced))
                || cuts[end].line.emphasis > cuts[start].line.emphasis + 1
            {
                break;
            }
            grid.add_header_line(&more, false, false);
            end += 1;
        }
        // A line that stands over the prices, and nearer to them, is the header if any is.
        let is_rival = |cut: &Cut| {
            cut.parts.len() > 1
                && cells(cut).iter().any(|cell| grid.nearest(&cell.x).is_some_and(|at| grid.columns[at].is_priced))
        };
        let unheaded = grid
            .columns
            .iter()
            .zip(&grid.header)
            .filter(|(column, header)| column.is_priced && header.is_empty())
            .count();
        (unheaded < 2 && !cuts[end..first].iter().any(is_rival)).then_some((grid, end))
    }

    fn nearest(&self, x: &Range<f32>) -> Option<usize> {
        let by_distance =
            |a: &usize, b: &usize| distance(&self.columns[*a].x, x).total_cmp(&distance(&self.columns[*b].x, x));
        (0..self.columns.len()).min_by(by_distance)
    }

    fn add_header_line(&mut self, cells: &[Part], is_by_order: bool, may_add_columns: bool) {
        let priced = self.columns.iter().filter(|column| column.is_priced).count();
        let is_full = cells.len() == self.columns.len()
            || (cells.len() == priced && priced > 1 && distance(&cells[0].x, &self.columns[0].x) > 0.0);
        if (is_by_order || is_full) && cells.len() <= self.columns.len() {
            let skipped = self.columns.len() - cells.len();
            self.header[skipped..].iter_mut().zip(cells).for_each(|(header, cell)| add_words(header, &cell.text));
            return;
        }
        for cell in cells {
            let covered: Vec<usize> = (0..self.columns.len())
                .filter(|at| self.columns[*at].is_priced && distance(&self.columns[*at].x, &cell.x) < 0.0)
                .collect();
            let piece = Piece { text: cell.text.trim().into(), x: cell.x.clone() };
            if covered.len() > 1 && piece.text.split(' ').count().is_multiple_of(covered.len()) {
                // `Half tray Full tray`, where the gap between two headers is as narrow as a space.
                let words: Vec<&str> = piece.text.split(' ').collect();
                covered
                    .iter()
                    .zip(words.chunks(words.len() / covered.len()))
                    .for_each(|(at, words)| add_words(&mut self.header[*at], &words.join(" ")));
            } else if covered.len() > 1 && piece.text.split(' ').count() > covered.len() {
                let mut start = 0;
                for word in piece.text.split(' ') {
                    let nearest = self.nearest(&slice(&piece, start..start + word.len()).x).unwrap_or_default();
                    add_words(&mut self.header[nearest.clamp(covered[0], covered[covered.len() - 1])], word);
                    start += word.len() + 1;
                }
            } else if covered.len() > 1 {
                covered.iter().for_each(|at| add_words(&mut self.header[*at], &piece.text));
            } else if let Some(nearest) = self.nearest(&cell.x) {
                let is_new = may_add_columns
                    && distance(&self.columns[nearest].x, &cell.x) > SLACK
                    && (nearest > 0 || !self.header[0].is_empty())
                    && cells.len() > self.columns.len();
                let at =
                    if is_new { self.columns.partition_point(|column| column.x.start < cell.x.start) } else { nearest };
                if is_new {
                    self.columns
                        .insert(at, Column { x: cell.x.clone(), is_priced: at > 0 && self.columns[at - 1].is_priced });
                    self.header.insert(at, String::new());
                }
                add_words(&mut self.header[at], &cell.text);
            }
        }
    }

    /// The text for each column, if a line fits the grid.
    fn place(&self, cells: &[Part]) -> Option<Vec<String>> {
        let priced: Vec<usize> = (0..self.columns.len()).filter(|at| self.columns[*at].is_priced).collect();
        let is_price = |(at, cell): &(usize, &Part)| {
            cell.is_price
                || (*at > 0
                    && (cell.may_be_price()
                        || cell.text.trim().len() < 4 && Kind::of(cell.text.trim(), Currency::USD) == Kind::NotOffered))
        };
        let is_complete = cells.iter().enumerate().filter(is_price).count() == priced.len();
        let (mut texts, mut next_price) = (vec![String::new(); self.columns.len()], priced.iter());
        for (at, cell) in cells.iter().enumerate() {
            let nearest = self.nearest(&cell.x)?;
            let column = match is_price(&(at, cell)) {
                _ if cells.len() == self.columns.len() && is_complete => at,
                true if is_complete => *next_price.next()?,
                _ if !self.is_positioned => Some(0).filter(|_| is_complete)?,
                true if cell.is_price => Some(nearest).filter(|at| {
                    // A price in running text is in no column, wherever it happens to stand.
                    cell.follows_gap
                        && self.columns[*at].is_priced
                        && distance(&self.columns[*at].x, &cell.x) < SLACK
                        && texts[*at].is_empty()
                })?,
                _ if at == 0 && cell.x.start < self.columns[0].x.end => 0,
                _ => nearest,
            };
            add_words(&mut texts[column], &cell.text);
        }
        Some(texts)
    }

    /// Makes rows of the `header` lines and of those below that fit. Returns where to look for the next grid.
    fn take(&self, cuts: &mut [Cut], header: Range<usize>, usual: Currency) -> usize {
        let priced = self.columns.iter().filter(|column| column.is_priced).count();
        let mut rows: Vec<(usize, Vec<String>)> = Vec::new();
        let (mut end, mut follows_heading) = (header.end, false);
        // One text above several prices is more likely the rest of a row than a new header.
        let is_headed =
            |(next, _): (Self, usize)| priced < 2 || next.header.iter().filter(|text| !text.is_empty()).count() > 1;
        while let Some(cut) = cuts.get(end).filter(|cut| cut.rows.is_none()) {
            let last = rows.last().map_or(header.end, |(index, _)| *index);
            if end > last + LONGEST_PAUSE || (!rows.is_empty() && Self::at(cuts, end, usual).is_some_and(is_headed)) {
                break;
            }
            if let [.., (before, _), (last, _)] = rows[..] {
                follows_heading |= is_tighter(
                    cuts[before + 1..=last].iter().map(|cut| cut.line.bond).fold(0.0, f32::min) - 0.5,
                    cut.line.bond,
                );
            }
            if is_row(cut) {
                let cells = cells(cut);
                // Under a new heading, a lone price that happens to stand in a column is not of that column.
                let may_belong = !follows_heading || cells.iter().filter(|cell| cell.may_be_price()).count() >= priced;
                match self.place(&cells).filter(|_| may_belong) {
                    Some(texts) => {
                        rows.push((end, texts));
                        follows_heading = false;
                    }
                    None if !may_belong => break,
                    None => {}
                }
            } else if let Some((last, _)) = rows.last() {
                follows_heading |= cut.is_free_text()
                    && (cut.line.is_heading
                        || cut.line.emphasis > cuts[*last].line.emphasis
                        || speaks_of_all_prices(&cut.line.text()));
            }
            end += 1;
        }
        let Some(after) = rows.last().map(|(last, _)| last + 1) else { return header.start + 1 };
        let mut wrapped = self.attach_wrapped_lines(cuts, header.end..end, &mut rows);
        wrapped.extend(header.clone());
        wrapped.into_iter().for_each(|index| cuts[index].rows = Some(Vec::new()));
        let mut before = header.start;
        for (index, texts) in rows {
            // A line that did not fit has become a list, and the table starts again after it.
            let starts = before == header.start
                || cuts[before + 1..index].iter().any(|cut| cut.rows.is_none() && cut.is_priced());
            let title = starts.then(|| SheetRow::new(Origin::TableStart, self.header.clone()));
            let at = if before == header.start { header.start } else { index };
            cuts[at].rows.get_or_insert_default().extend(title);
            cuts[index].rows.get_or_insert_default().push(SheetRow::new(Origin::Cells, texts));
            before = index;
        }
        after
    }

    /// Gives each row the lines above and below it over which its cells run. Returns those lines.
    fn attach_wrapped_lines(&self, cuts: &[Cut], lines: Range<usize>, rows: &mut [(usize, Vec<String>)]) -> Vec<usize> {
        let mut attached = Vec::new();
        for at in 0..=rows.len() {
            let start = at.checked_sub(1).map_or(lines.start, |before| rows[before].0 + 1);
            let end = rows.get(at).map_or(lines.end.max(start), |(index, _)| *index);
            let bond = |index: usize| cuts.get(index).map_or(f32::NEG_INFINITY, |cut| cut.line.bond);
            // The widest gap is where one row ends and the next begins.
            let parting = match at {
                0 => start,
                _ if at == rows.len() => (start..=end)
                    .find(|index| is_tighter(bond(start).max(bond(start - 1)), bond(*index)))
                    .unwrap_or(end),
                _ => (start..=end)
                    .reduce(|widest, index| if is_tighter(bond(index), bond(widest)) { widest } else { index })
                    .unwrap_or(end),
            };
            for index in start..parting {
                let (row, texts) = &mut rows[at - 1];
                let is_close = is_tighter(bond(index), bond(parting));
                if !self.attach(&cuts[index], &cuts[*row], texts, is_close, false) {
                    break;
                }
                attached.push(index);
            }
            for index in (parting..end).rev() {
                let Some((row, texts)) = rows.get_mut(at) else { break };
                if !self.attach(&cuts[index], &cuts[*row], texts, is_tighter(bond(index + 1), bond(parting)), true) {
                    break;
                }
                attached.push(index);
            }
        }
        attached
    }

    fn attach(&self, line: &Cut, row: &Cut, texts: &mut Vec<String>, is_close: bool, is_above: bool) -> bool {
        if !line.is_free_text()
            || speaks_of_all_prices(&line.line.text())
            || line.line.is_heading
            || (line.line.emphasis > row.line.emphasis + 1)
            || !self.is_positioned && is_above
        {
            return false;
        }
        let cells = cells(line);
        let column_of = |cell: &Part| {
            if cell.x.start < self.columns[0].x.end || !self.is_positioned {
                0
            } else {
                self.nearest(&cell.x).unwrap_or(0)
            }
        };
        let is_lower = |text: &str| text.trim_start().starts_with(|c: char| c.is_lowercase() || c == '(');
        let runs_on = |text: &str| {
            text.trim_end().ends_with([',', '&', '-', '/', '+'])
                || [" and", " with", " of", " for"].iter().any(|word| text.trim_end().ends_with(word))
        };
        let mut description = None;
        for cell in &cells {
            let (column, own) = (column_of(cell), &texts[column_of(cell)]);
            // A line that overlaps the row's own is beside a centred cell.
            let overlaps = self.is_positioned && if is_above { row.line.bond } else { line.line.bond } > -0.9;
            let continues = own.is_empty()
                || overlaps
                || if is_above {
                    is_lower(own) && !is_lower(&cell.text) || runs_on(&cell.text)
                } else {
                    runs_on(own) || (is_lower(&cell.text) && !is_lower(own))
                };
            if self.columns[column].is_priced
                && cells.len() == 1
                && !is_lower(&cell.text)
                && !cell.text.starts_with(['/', '+'])
            {
                return false;
            }
            if column == 0 && !continues && cells.len() == 1 {
                let describes = is_close || line.line.emphasis < row.line.emphasis || cell.text.split(' ').count() > 4;
                if is_above || !describes || line.line.emphasis > row.line.emphasis {
                    return false;
                }
                description = Some(&cell.text);
            }
        }
        if let Some(text) = description {
            texts.resize(self.columns.len() + 1, String::new());
            add_words(&mut texts[self.columns.len()], text);
            return true;
        }
        for cell in &cells {
            let own = &mut texts[column_of(cell)];
            if is_above {
                *own = format!("{} {own}", cell.text.trim()).trim().into()
            } else {
                add_words(own, &cell.text)
            }
        }
        true
    }
}

fn add_words(text: &mut String, more: &str) {
    if !text.is_empty() {
        text.push(' ');
    }
    text.push_str(more.trim());
}
