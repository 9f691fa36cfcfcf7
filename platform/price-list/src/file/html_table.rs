//! A page's table: cells of a price list, or only a frame that the page is laid out in.

use prices::{money::Currency, price::amounts_in};
use scraper::ElementRef;

use super::html::{Style, Writer};
use crate::{
    Refusal,
    cell_kind::Kind,
    document::{Line, PLAIN, SheetCell, SheetRow, Showing},
    sheet::Origin,
};

const MAX_SPAN: usize = 100;

struct Cell {
    lines: Vec<Line>,
    width: usize,
    height: usize,
    /// Word marks the lower cells of a merged one, where HTML counts them.
    continues_above: bool,
}

pub fn lines(table: ElementRef, style: Style, usual: Currency) -> Result<Vec<Line>, Refusal> {
    let content = |element: ElementRef, style: Style| {
        let mut writer = Writer::new(usual);
        writer.children(element, style.within(element)).map(|()| writer.finish())
    };
    let (mut lines, mut rows, mut aside) = (Vec::new(), Vec::new(), Vec::new());
    for part in table.child_elements() {
        if part.value().name() == "caption" {
            lines.extend(content(part, style)?);
        }
        for row in part.child_elements().filter(|row| row.value().name() == "tr") {
            let mut cells = Vec::new();
            for cell in row.child_elements() {
                let span = |name| {
                    cell.value().attr(name).and_then(|span| span.trim().parse().ok()).unwrap_or(1).clamp(1, MAX_SPAN)
                };
                let mut lines = content(cell, style.within(part).within(row))?;
                aside.extend(lines.extract_if(.., |line| line.showing != Showing::Shown));
                let continues_above = cell.value().attr("data-continues").is_some();
                cells.push(Cell { lines, width: span("colspan"), height: span("rowspan"), continues_above });
            }
            rows.extend(unzip(cells, usual));
        }
    }
    let bond = lines
        .first()
        .or(rows.iter().flatten().flat_map(|cell| &cell.lines).next())
        .map_or(0.0, |_| style.depth() as f32);
    if holds_prices(&rows, usual) {
        lines.push(Line { table: sheet_rows(rows), emphasis: PLAIN, bond, ..Line::default() });
    } else {
        rows.into_iter().for_each(|row| lines.extend(as_lines(row, bond)));
    }
    lines.extend(aside);
    Ok(lines)
}

impl Cell {
    fn text(&self) -> String {
        self.lines.iter().map(Line::text).collect::<Vec<_>>().join("\n")
    }

    fn priced_lines(&self, usual: Currency) -> usize {
        self.lines
            .iter()
            .filter(|line| Kind::of(&line.text(), usual).is_amount() || !amounts_in(&line.text(), usual).is_empty())
            .count()
    }
}

/// One row for each line, where a cell lists names and the next lists as many prices.
fn unzip(cells: Vec<Cell>, usual: Currency) -> Vec<Vec<Cell>> {
    let filled = || cells.iter().filter(|cell| !cell.lines.is_empty());
    let count = filled().map(|cell| cell.lines.len()).max().unwrap_or_default();
    let is_parallel = count > 1 && filled().count() > 1 && filled().all(|cell| cell.lines.len() == count);
    if !is_parallel
        || !filled().any(|cell| cell.priced_lines(usual) == count)
        || !filled().any(|cell| cell.priced_lines(usual) == 0)
    {
        return vec![cells];
    }
    let of_line = |index: usize| {
        cells
            .iter()
            .map(|cell| Cell { lines: cell.lines.get(index).cloned().into_iter().collect(), height: 1, ..*cell })
            .collect()
    };
    (0..count).map(of_line).collect()
}

fn holds_prices(rows: &[Vec<Cell>], usual: Currency) -> bool {
    let (mut alone, mut among_words) = (0, 0);
    for cell in rows.iter().flatten().filter(|cell| !cell.lines.is_empty()) {
        if cell.lines.iter().any(|line| !line.table.is_empty()) {
            return false;
        }
        let (kind, priced) = (Kind::of(&cell.text(), usual), cell.priced_lines(usual));
        if kind.is_amount() && priced < 2 && cell.lines.len() < 4 { alone += 1 } else { among_words += priced }
    }
    alone > 0
        && alone >= among_words
        && rows.iter().any(|row| row.iter().filter(|cell| !cell.lines.is_empty()).count() > 1)
}

fn sheet_rows(rows: Vec<Vec<Cell>>) -> Vec<SheetRow> {
    let mut found: Vec<SheetRow> = Vec::new();
    // For each column, the row in which a taller cell above ends.
    let mut busy_until = Vec::<usize>::new();
    for (number, row) in rows.into_iter().enumerate() {
        let (mut column, mut cells) = (0, Vec::new());
        for cell in row {
            column += busy_until.iter().skip(column).take_while(|until| **until > number).count();
            let columns = column..column + cell.width;
            busy_until.resize(busy_until.len().max(columns.end), 0);
            busy_until[columns.clone()].fill(number + cell.height);
            column = columns.end;
            let above = found
                .iter_mut()
                .rev()
                .take(MAX_SPAN)
                .flat_map(|row| &mut row.cells)
                .find(|above| above.columns == columns);
            match above.filter(|_| cell.continues_above) {
                Some(above) => above.height += 1,
                None => cells.push(SheetCell { text: cell.text(), columns, height: cell.height as u32 }),
            }
        }
        let is_first = found.iter().all(|row| row.cells.iter().all(|cell| cell.text.is_empty()));
        found.push(SheetRow {
            origin: if is_first { Origin::TableStart } else { Origin::Cells },
            is_hidden: false,
            cells,
        });
    }
    found
}

/// A row of short cells is one line with gaps. Other cells are boxes of lines, one after another.
fn as_lines(row: Vec<Cell>, bond: f32) -> Vec<Line> {
    let mut boxes: Vec<Vec<Line>> = row.into_iter().map(|cell| cell.lines).filter(|lines| !lines.is_empty()).collect();
    for (index, lines) in boxes.iter_mut().enumerate() {
        lines[0].bond = bond + if index == 0 { 1.0 } else { 2.0 };
    }
    if boxes.iter().all(|lines| lines.len() == 1 && lines[0].table.is_empty()) {
        let joined = boxes.into_iter().flatten().reduce(|mut line, next| {
            line.pieces.extend(next.pieces);
            line
        });
        return joined.into_iter().collect();
    }
    boxes.concat()
}
