//! Tells the items of a person's list from its sections, notes and totals.
//!
//! The hard case is a name with nothing beside it, which is either a section or an item to be quoted.

use crate::{
    Role,
    cell_text::is_among,
    layout::{Field, Meaning, Table, is_price_word, is_total},
    sheet::Row,
};
use prices::price::{fold, tax};

#[derive(Clone, Copy, PartialEq)]
pub enum Line<'a> {
    Item,
    /// A name whose prices are in the rows below.
    Product,
    /// Another variant, unit or quantity of the item above.
    Continuation,
    Section(&'a str),
    Note,
    Total,
}

pub fn read<'a>(table: &Table<'a>) -> Vec<Line<'a>> {
    let rows = &table.rows;
    let name_column = table.field(Role::Name).map(|field| field.column);
    // A column such as a row counter is filled beside sections too.
    let is_everywhere = |field: &&Field| {
        field.heading.meaning == Meaning::Unknown && rows.iter().all(|row| !row.cell(field.column).is_empty())
    };
    let everywhere: Vec<usize> =
        table.with_role(Role::Ignore).filter(is_everywhere).map(|field| field.column).collect();
    let lone_cell = |row: Row<'a>| {
        let mut cells = row.cells().filter(|(column, _)| !everywhere.contains(column));
        cells.next().filter(|_| cells.next().is_none())
    };
    let mut lines: Vec<Line> = rows.iter().map(|row| by_itself(table, *row, lone_cell(*row))).collect();
    if table.field(Role::Price).or(table.field(Role::BreakPrice)).is_none() {
        return lines;
    }
    let is_full = |index: usize| rows.get(index).is_some_and(|row| lone_cell(*row).is_none());
    let full_items: Vec<usize> = (0..rows.len())
        .filter(|index| is_full(*index) && matches!(lines[*index], Line::Item | Line::Continuation))
        .collect();
    let last_item = full_items.last().copied().unwrap_or(rows.len());
    let all_have =
        |role| !full_items.is_empty() && full_items.iter().all(|index| !table.text(rows[*index], role).is_empty());
    let items_have_codes = all_have(Role::Code);
    let items_shout = full_items.iter().filter(|index| is_styled(table.text(rows[**index], Role::Name))).count() * 2
        > full_items.len();
    let after_gap = |index: usize| index > 0 && rows[index].number > rows[index - 1].number + 1;
    let gaps_mean_something = full_items.iter().filter(|index| after_gap(**index)).count() * 2 < full_items.len();

    let lone: Vec<(usize, usize, &str)> = (0..rows.len())
        .filter(|index| lines[*index] == Line::Item)
        .filter_map(|index| lone_cell(rows[index]).map(|(column, text)| (index, column, text)))
        .collect();
    let stands_out = |text| !items_shout && is_styled(text);
    let any_stands_out = lone.iter().any(|(index, _, text)| *index < last_item && stands_out(text));
    let opens_with_section = lone.first().is_some_and(|(index, ..)| full_items.first() > Some(index))
        && lone.iter().filter(|(index, ..)| is_full(index + 1)).count() > 1;

    let mut in_footer = false;
    for (index, column, text) in lone {
        let is_name = Some(column) == name_column;
        let is_set_apart = after_gap(index) && gaps_mean_something;
        let follows_note = index > 0 && matches!(lines[index - 1], Line::Note | Line::Total);
        in_footer |= index > last_item && (is_set_apart || follows_note);
        lines[index] = if index > last_item {
            if is_name && !in_footer && !items_have_codes { Line::Item } else { Line::Note }
        } else if is_name && lines.get(index + 1) == Some(&Line::Continuation) {
            Line::Product
        } else if !is_name {
            let is_margin =
                Some(column) < name_column || table.field(Role::Category).is_some_and(|field| field.column == column);
            if is_margin && text.contains(char::is_alphabetic) { Line::Section(text) } else { Line::Item }
        } else if items_have_codes || stands_out(text) {
            Line::Section(text)
        } else {
            let heads_items = is_full(index + 1) || is_set_apart || index == 0;
            let is_section =
                !any_stands_out && !all_have(Role::Category) && heads_items && (opens_with_section || is_set_apart);
            if is_section { Line::Section(text) } else { Line::Item }
        };
    }
    lines
}

fn by_itself<'a>(table: &Table, row: Row, lone: Option<(usize, &str)>) -> Line<'a> {
    let name = table.text(row, Role::Name);
    let label = if name.is_empty() { row.cells().next().map_or("", |(_, text)| text) } else { name };
    let has = |role| !table.text(row, role).is_empty();
    if is_total(label) && (name.is_empty() || !has(Role::Code)) && !has(Role::Unit) {
        Line::Total
    } else if lone.is_some_and(|(_, text)| is_sentence(text)) {
        Line::Note
    } else if name.is_empty()
        && [Role::Variant, Role::Unit, Role::PackSize, Role::MinQuantity].into_iter().any(has)
        && (has(Role::Price) || has(Role::BreakPrice))
        && (!has(Role::Code) || has(Role::Variant))
    {
        Line::Continuation
    } else {
        Line::Item
    }
}

/// Written as headings are: `DRINKS`, `Drinks:`, `-- Drinks --`.
fn is_styled(text: &str) -> bool {
    let is_shouted = text.chars().filter(|c| c.is_uppercase()).count() > 3 && !text.contains(char::is_lowercase);
    is_shouted || text.ends_with(':') || text.starts_with(['-', '='])
}

/// Small print or contact details.
fn is_sentence(text: &str) -> bool {
    if text.len() > 100
        || text.starts_with(['*', '#', '©'])
        || text.contains('@')
        || !text.contains(char::is_alphanumeric)
    {
        return true;
    }
    let folded = fold(text);
    let words: Vec<&str> = folded.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    let is_telltale = |word: &&str| {
        is_among(
            word,
            "www http https tel iban valid please updated gultig bitte vorbehalten \
             valable valido validos geldig validi",
        ) || (words.len() > 2
            && is_price_word(word)
            && is_among(word, "prices rates preise prix tarifs precios prijzen prezzi"))
    };
    let is_page_number = matches!(words[..], ["page" | "seite" | "pagina"] | ["page", "of"] | ["seite", "von"]);
    words.iter().any(is_telltale)
        || is_page_number
        || (words.len() > 5 && text.ends_with('.'))
        || tax::split_off(text)
            .0
            .is_some_and(|_| words.iter().any(|word| is_among(word, "vat tax gst mwst ust tva iva btw")))
}
