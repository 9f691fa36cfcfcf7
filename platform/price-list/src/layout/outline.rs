//! Tells the items of a person's table from its sections, notes and totals.
//!
//! The hard case is a name with nothing beside it, which is either a section or an item to be quoted.

use prices::{
    money::Decimal,
    price::{Notation, Price, fold, tax},
};

use super::{Field, Heading, Meaning, Table, is_price_word, is_total, is_variant_label};
use crate::{
    Role, RowRole,
    cell_kind::{Kind, magnitude},
    cell_text::{is_among, key},
    sections::{GROUP, SECTION},
    sheet::{Cell, Origin, Row},
};

#[derive(Clone, Copy, PartialEq)]
pub enum Line<'a> {
    Item,
    /// A name whose prices are in the rows below.
    Product,
    /// A title and its rank.
    Section(&'a str, i8),
    Note,
    Total,
    /// In a comparison of packages, what each includes.
    Feature,
    StruckOut,
    /// A person chose to leave it out.
    Ignored,
}

pub fn read<'a>(table: &Table<'a>) -> Vec<Line<'a>> {
    let shape = Shape::of(table);
    let mut lines: Vec<Line> = table.rows.iter().map(|row| shape.by_itself(*row)).collect();
    if !shape.prices.is_empty() {
        mark_features(&shape, &mut lines);
        mark_unlabelled_total(&shape, &mut lines);
        shape.read_lone_names(&mut lines);
    }
    // Of two titles in a row, the first holds the second.
    for index in 1..lines.len() {
        if let (Line::Section(title, SECTION), Line::Section(_, SECTION)) = (lines[index - 1], lines[index]) {
            lines[index - 1] = Line::Section(title, GROUP);
        }
    }
    lines
}

struct Shape<'t, 'a> {
    table: &'t Table<'a>,
    name: Option<usize>,
    prices: Vec<usize>,
    /// Columns that are filled beside sections too, such as a row counter or a total of zero.
    everywhere: Vec<usize>,
    /// Whether the items' own names are written as headings are.
    items_shout: bool,
}

impl<'t, 'a> Shape<'t, 'a> {
    fn of(table: &'t Table<'a>) -> Self {
        let is_everywhere = |field: &&Field| {
            matches!(field.heading.meaning, Meaning::Unknown | Meaning::Other)
                && table.rows.iter().all(|row| {
                    row.kind(field.column).is_some_and(|kind| kind.is_label() == field.profile.holds_labels())
                })
        };
        let priced =
            [Role::Price, Role::BreakPrice, Role::SalePrice].into_iter().flat_map(|role| table.with_role(role));
        Self {
            table,
            name: table.field(Role::Name).map(|field| field.column),
            items_shout: table.field(Role::Name).is_some_and(|name| name.mostly(is_styled)),
            prices: priced.map(|field| field.column).collect(),
            everywhere: table.with_role(Role::Ignore).filter(is_everywhere).map(|field| field.column).collect(),
        }
    }

    /// A counter, or the total of zero on an order form, is beside sections too.
    fn says_something(&self, cell: Cell) -> bool {
        let is_unused = self.table.with_role(Role::Ignore).any(|field| field.column == cell.column);
        let is_filler = self.everywhere.contains(&cell.column)
            || (is_unused && cell.kind().is_amount() && !cell.text.contains(|c| matches!(c, '1'..='9')));
        let is_numbering = is_unused && cell.kind() == Kind::Number && Some(cell.column) < self.name;
        !(cell.is_copy() || is_filler || (is_numbering && self.table.sheet.is_document))
    }

    fn lone_cell(&self, row: Row<'a>) -> Option<Cell<'a>> {
        let mut cells =
            row.cells().filter(|cell| self.says_something(*cell) || (cell.is_copy() && Some(cell.column) == self.name));
        let first = cells.next()?;
        // `Drinks | - | -` and `Drinks | Drinks`
        cells
            .all(|cell| cell.text == first.text || (cell.kind() == Kind::NotOffered && self.prices.len() > 1))
            .then_some(first)
    }

    fn price_cells(&self, row: Row<'a>) -> impl Iterator<Item = Cell<'a>> {
        self.prices.iter().filter_map(move |column| row.get(*column))
    }

    fn is_priced(&self, row: Row<'a>) -> bool {
        let notation = Notation::in_a_file(self.table.sheet.usual_currency());
        let has_terms = |cell: Cell| Price::read(cell.text, &notation).is_ok_and(|price| price.terms.is_some());
        self.price_cells(row).any(|cell| cell.kind().is_price() || cell.text.starts_with('#') || has_terms(cell))
    }

    fn by_itself(&self, row: Row<'a>) -> Line<'a> {
        let table = self.table;
        let name = table.text(row, Role::Name);
        let label = if name.is_empty() { row.label() } else { name };
        let has = |role| !table.text(row, role).is_empty();
        match (row.chosen(), row.origin) {
            (Some(RowRole::Ignore), _) => return Line::Ignored,
            (Some(RowRole::Item), _) => return Line::Item,
            (_, Origin::Heading(rank)) => return Line::Section(label, rank),
            (Some(RowRole::Section), _) => return Line::Section(label, SECTION),
            (_, Origin::Prose) => return Line::Note,
            (_, Origin::StruckOut) => return Line::StruckOut,
            _ => {}
        }
        let says_total = is_total(label) || (name.is_empty() && row.cells().any(|cell| is_total(cell.text)));
        if says_total && (name.is_empty() || !has(Role::Code)) && !has(Role::Unit) {
            return Line::Total;
        }
        // `APPLE | 1-year warranty | Call for a quote`
        if self.prices.len() > 1
            && !self.items_shout
            && is_styled(name)
            && !self.price_cells(row).any(|cell| cell.kind().is_amount())
        {
            return Line::Section(name, SECTION);
        }
        if self.prices.is_empty() || self.is_priced(row) {
            return if self.prices.is_empty() && row.lone().is_some_and(|cell| is_small_print(cell.text)) {
                Line::Note
            } else {
                Line::Item
            };
        }
        let lone = self.lone_cell(row);
        let has_words_for_prices = self.price_cells(row).any(|cell| cell.kind() != Kind::NotOffered);
        if lone.is_some_and(|cell| is_small_print(cell.text) || cell.kind().has_money()) || label.starts_with('*') {
            Line::Note
        } else if name.is_empty() && !has(Role::Variant) {
            let first = row.cells().find(|cell| self.says_something(*cell));
            let is_category = |cell: &Cell| table.with_role(Role::Category).any(|field| field.column == cell.column);
            let is_title = |cell: &Cell| cell.text.contains(char::is_alphabetic) && !is_small_print(cell.text);
            match first.filter(is_title) {
                Some(cell) if is_category(&cell) => Line::Product,
                Some(cell)
                    if self.name.is_none_or(|name| cell.column < name) || (lone.is_some() && is_styled(cell.text)) =>
                {
                    Line::Section(cell.text, SECTION)
                }
                _ => Line::Note,
            }
        } else if has_words_for_prices && self.prices.len() > 1 {
            // `Arrival | 15:00 | 17:00`
            Line::Feature
        } else {
            Line::Item
        }
    }

    fn read_lone_names(&self, lines: &mut [Line<'a>]) {
        let (table, rows) = (self.table, &self.table.rows);
        let is_lone = |index: usize| self.lone_cell(rows[index]).is_some_and(|cell| Some(cell.column) == self.name);
        let (lone, items): (Vec<usize>, Vec<usize>) =
            (0..rows.len()).filter(|index| lines[*index] == Line::Item).partition(|index| is_lone(*index));
        let lone: Vec<usize> = lone.into_iter().filter(|index| rows[*index].chosen().is_none()).collect();
        let (Some(&last_item), false) = (items.last(), lone.is_empty()) else { return };
        let name = |index: usize| table.text(rows[index], Role::Name);
        let is_item = |index: usize| items.binary_search(&index).is_ok();
        let all_have = |role| items.iter().all(|index| !table.text(rows[*index], role).is_empty());
        let (items_have_codes, items_have_categories) = (all_have(Role::Code), all_have(Role::Category));
        let after_gap = |index: usize| index > 0 && rows[index].number > rows[index - 1].number + 1;
        let gaps_mean_something = items.iter().filter(|index| after_gap(**index)).count() * 2 < items.len();
        let is_set_apart = |index: usize| after_gap(index) && gaps_mean_something;
        let is_merged = |index: usize| {
            self.lone_cell(rows[index])
                .is_some_and(|cell| self.prices.iter().any(|price| cell.columns().contains(price)))
        };
        let stands_out = |index: usize| (!self.items_shout && is_styled(name(index))) || is_merged(index);
        let is_styled_section = |line: &Line| matches!(line, Line::Section(title, SECTION) if is_styled(title));
        let any_stands_out =
            lone.iter().any(|index| *index < last_item && stands_out(*index)) || lines.iter().any(is_styled_section);
        let heading_items = lone.iter().filter(|index| is_item(**index + 1)).count();
        let opens_with_section = lone[0] < items[0] && heading_items > 1;
        let is_grid = table.with_role(Role::Price).count() > 1;

        let is_brief = |text: &str| text.split(' ').count() <= 4 && !text.contains(char::is_numeric);

        let mut in_footer = false;
        for &index in &lone {
            let follows_note = index > 0 && matches!(lines[index - 1], Line::Note | Line::Total);
            in_footer |= index > last_item && (is_set_apart(index) || follows_note);
            let next_name = is_item(index + 1).then(|| name(index + 1));
            lines[index] = if index > last_item {
                if in_footer || items_have_codes || table.sheet.is_document || stands_out(index) {
                    Line::Note
                } else {
                    Line::Item
                }
            } else if next_name == Some("") {
                Line::Product
            } else if items_have_codes || stands_out(index) || next_name.is_some_and(is_variant_label) {
                Line::Section(name(index), SECTION)
            } else {
                let heads_items = next_name.is_some() || is_set_apart(index) || index < items[0];
                let is_usual = opens_with_section || is_set_apart(index) || is_grid || table.sheet.is_document;
                let is_section = heads_items && is_usual && !any_stands_out && !items_have_categories;
                match is_section {
                    true => Line::Section(name(index), SECTION),
                    false if table.header.is_empty() && index + 1 == items[0] && is_brief(name(index)) => {
                        Line::Section(name(index), SECTION)
                    }
                    // Without a header, what comes before the first price is the letterhead.
                    false if table.sheet.is_document || (table.header.is_empty() && index < items[0]) => Line::Note,
                    false => Line::Item,
                }
            };
        }
    }
}

/// Where packages stand side by side and one row is their price, the other rows of numbers are what they include.
fn mark_features<'a>(shape: &Shape<'_, 'a>, lines: &mut [Line<'a>]) {
    let table = shape.table;
    if table.with_role(Role::Price).count() < 2 || table.rows.len() > 200 {
        return;
    }
    let heading = |row: Row<'a>| Heading::read(table.text(row, Role::Name));
    let is_signed = |row: Row<'a>| shape.price_cells(row).any(|cell| cell.kind() == Kind::Money);
    let says_price =
        |row: Row<'a>| heading(row).is_price() && heading(row).qualifier.is_empty() && shape.is_priced(row);
    let has_price_row = table
        .rows
        .iter()
        .any(|row| says_price(*row) && fold(table.text(*row, Role::Name)).split(' ').any(is_price_word));
    let signed = table.rows.iter().filter(|row| is_signed(**row)).count();
    for (&row, line) in
        table.rows.iter().zip(lines).filter(|(row, line)| **line == Line::Item && row.chosen().is_none())
    {
        let is_measure =
            matches!(heading(row).meaning, Meaning::Other | Meaning::Attribute | Meaning::Quantity) && !is_signed(row);
        let is_private = heading(row).meaning == Meaning::Private && has_price_row;
        if is_private || (!is_signed(row) && !heading(row).is_price() && has_price_row) || (is_measure && signed > 0) {
            *line = Line::Feature;
        }
    }
}

/// A last row that adds up those above it is a total in any language.
fn mark_unlabelled_total<'a>(shape: &Shape<'_, 'a>, lines: &mut [Line<'a>]) {
    let table = shape.table;
    let Some(last) = lines.iter().rposition(|line| *line == Line::Item).filter(|last| (3..2_000).contains(last)) else {
        return;
    };
    let amount = |row: &Row<'a>| magnitude(row.text(shape.prices[0]), table.sheet.usual_currency());
    let above: Vec<Decimal> = table.rows[..last]
        .iter()
        .zip(&*lines)
        .filter(|(_, line)| **line == Line::Item)
        .filter_map(|(row, _)| amount(row))
        .collect();
    // Three parts and a bundle of them are no total.
    let is_named = !table.text(table.rows[last], Role::Name).is_empty();
    if above.len() > if is_named { 4 } else { 1 }
        && amount(&table.rows[last]) == Some(above.iter().sum())
        && table.rows[last].chosen().is_none()
    {
        lines[last] = Line::Total;
    }
}

/// Written as headings are: `DRINKS`, `Drinks:`, `-- Drinks --`.
pub fn is_styled(text: &str) -> bool {
    let is_shouted = text.chars().filter(|c| c.is_uppercase()).count() > 3 && !text.contains(char::is_lowercase);
    is_shouted || text.ends_with(':') || text.starts_with("--") || text.starts_with(['=', '◆', '■', '~'])
}

pub fn has_phone_number(text: &str) -> bool {
    let runs = text.split(|c: char| !c.is_ascii_digit() && !" -()+".contains(c));
    runs.into_iter().any(|run| run.bytes().filter(u8::is_ascii_digit).count() >= 10)
}

/// Small print, contact details, or what a program prints in place of rows.
pub fn is_small_print(text: &str) -> bool {
    if text.chars().count() > 100
        || text.starts_with(['*', '#', '©', '※', '†', '`'])
        || text.starts_with("sep=")
        || text.contains('@')
        || !text.contains(char::is_alphabetic)
        || has_phone_number(text)
        || is_among(
            &key(text),
            "noitemsfound noresults noresultsfound nodata noitems norecordsfound noproductsfound thankyou",
        )
    {
        return true;
    }
    let folded = fold(text);
    let words: Vec<&str> = folded.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    let is_telltale = |word: &&str| {
        is_among(
            word,
            "www http https tel iban valid please updated gultig bitte vorbehalten valable valido validos geldig validi",
        ) || (words.len() > 3
            && is_among(word, "prices preise prix tarifs precios prijzen prezzi are is may will must"))
    };
    let is_page_number = matches!(words[..], ["page" | "seite" | "pagina"] | ["page", "of"] | ["seite", "von"]);
    words.iter().any(is_telltale)
        || is_page_number
        || (words.len() > 5 && text.ends_with(['.', '!']))
        || (words.iter().any(|word| is_among(word, "vat tax gst hst mwst ust tva iva btw"))
            && tax::split_off(text).0.is_some())
}
