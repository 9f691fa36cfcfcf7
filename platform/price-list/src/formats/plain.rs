//! A list that a person laid out: sections, totals and notes among the items, and names left out where they repeat.

use prices::{
    money::DecimalMark,
    price::{Charge, Price, without_from},
};

use super::{
    Format, Import,
    import::{Offer, description},
};
use crate::{
    Role, RowRole,
    accounting::{Fate, Reason, settle},
    layout::{
        Field, Meaning, Table, is_variant_label,
        outline::{self, Line, is_small_print},
        says_only_price,
    },
    row_prices::Stop,
    sections::{HEADER, TITLE},
    sheet::{Origin, Row},
};

pub struct Plain;

impl Format for Plain {
    fn name(&self) -> &'static str {
        "Price list"
    }

    fn signature(&self) -> &'static [&'static str] {
        &[]
    }

    fn roles(&self) -> &'static [(Role, &'static str)] {
        &[]
    }

    fn decimal_mark(&self) -> Option<DecimalMark> {
        None
    }

    fn read(&self, import: &mut Import) -> Result<(), Stop> {
        let table = import.table;
        open_titles(import);
        let mut walk = Walk::new(table);
        for (&row, line) in table.rows.iter().zip(outline::read(table)) {
            let mut skip = |reason: &str| import.collector.skip(row, row.label(), Reason::explained(reason));
            match line {
                Line::Section(title, rank) => {
                    import.open_section(row, title, rank);
                    walk.start_section();
                }
                Line::Note => import.skip_note(row),
                Line::Total => skip("It is a total, not an item."),
                Line::Feature => skip("It holds no prices."),
                Line::StruckOut => skip(if row.hidden { "It is hidden in the page." } else { "It is struck out." }),
                Line::Ignored => {
                    skip("You chose not to import it.");
                    walk.offer(import, row);
                }
                Line::Product => {
                    walk.offer(import, row);
                    import.pass_over(row);
                    import.set_role(row, RowRole::Section);
                }
                Line::Item => {
                    let offer = walk.offer(import, row);
                    walk.publish(import, offer)?;
                }
            }
        }
        Ok(())
    }
}

/// Starts the sections that the rows above a table, and its first header, name.
fn open_titles(import: &mut Import) {
    let table = import.table;
    let top = table.header.first().or(table.rows.first()).map_or(0, |row| row.number);
    let is_title = |row: &&Row| {
        row.number + 2 >= top && row.lone().is_some_and(|cell| cell.kind().is_label() && !is_small_print(cell.text))
    };
    let title = table
        .above
        .iter()
        .rev()
        .take(2)
        .find(is_title)
        .filter(|row| row.origin == Origin::Cells && row.chosen() != Some(RowRole::Ignore));
    // A header that is only repeated at the top of a page ends no section.
    if title.is_some() || !import.sections.continues(table.number, table.columns.start) {
        import.sections.close(TITLE);
    }
    for &row in &table.above {
        match row.origin {
            Origin::Heading(rank) if row.chosen() != Some(RowRole::Ignore) => {
                import.open_section(row, row.label(), rank)
            }
            _ if row.cells().any(|cell| cell.kind().has_money()) => import.skip_note(row),
            _ => {}
        }
    }
    if let Some(row) = title {
        import.sections.open(row.label(), TITLE, true);
        settle(row.cells(), Fate::LABEL);
    }
    if let Some(title) = &table.title {
        import.sections.open(title, HEADER, true);
    }
}

/// What carries down from row to row.
struct Walk<'a> {
    table: &'a Table<'a>,
    /// The columns of categories, whether each is written only where it changes, and what it last said.
    categories: Vec<(usize, bool, &'a str)>,
    /// The last row that had a name.
    above: Option<Offer<'a>>,
    /// Programs that keep costs write 0 where no price has been set.
    zero_is_unpriced: bool,
    /// That of the row above.
    variant: Vec<String>,
    is_in_section: bool,
    /// Whether the names before the first section are mostly sizes or the like.
    rows_are_variants: Option<bool>,
}

impl<'a> Walk<'a> {
    fn new(table: &'a Table<'a>) -> Self {
        let category = |field: &Field| (field.column, is_written_once(table, field), "");
        Self {
            table,
            categories: table.with_role(Role::Category).map(category).collect(),
            above: None,
            variant: Vec::new(),
            is_in_section: false,
            rows_are_variants: table.field(Role::Name).filter(|name| name.heading.meaning != Meaning::Size).map(
                |name| {
                    let rows = table.rows.iter().take(200).take_while(|row| row.lone().is_none());
                    let (variants, others): (Vec<Row>, Vec<Row>) =
                        rows.partition(|row| is_variant_label(row.text(name.column)));
                    variants.len() > 2 * others.len()
                },
            ),
            zero_is_unpriced: table.with_role(Role::Ignore).any(|field| field.heading.meaning == Meaning::Private),
        }
    }

    fn start_section(&mut self) {
        (self.above, self.is_in_section) = (None, true);
        self.categories.iter_mut().for_each(|(.., last)| *last = "");
    }

    fn offer(&mut self, import: &Import<'a, '_>, row: Row<'a>) -> Offer<'a> {
        let mut own = import.offer(row, row);
        let mut has_changed = false;
        for (column, carries, last) in &mut self.categories {
            let text = row.text(*column);
            if !text.is_empty() || !*carries || has_changed {
                has_changed |= *carries && !text.is_empty() && text != *last;
                *last = text;
            }
        }
        let categories: Vec<&str> =
            self.categories.iter().map(|(.., last)| *last).filter(|text| !text.is_empty()).collect();
        own.category = categories.join(" > ");
        (own.name, own.subtitle) = split_name(own.name);
        let has_name_of_its_own = !own.name.is_empty()
            && self.table.field(Role::Name).and_then(|name| row.get(name.column)).is_some_and(|cell| !cell.is_copy());
        let is_described = |row| !self.table.text(row, Role::Description).is_empty();
        match self.above.clone().filter(|_| !has_name_of_its_own && !has_changed) {
            Some(above) if self.continues(&above, &own) => {
                // Of `Size | Length`, the size is written once for its lengths.
                let blank = self.table.with_role(Role::Variant).take_while(|field| row.get(field.column).is_none());
                self.variant.truncate(if own.variant.is_empty() { 0 } else { blank.count() });
                self.variant.extend(own.variant);
                Offer { row, variant: self.variant.clone(), ..above }
            }
            _ => {
                let is_whole = own.variant.len() == self.table.with_role(Role::Variant).count();
                self.variant = if is_whole { own.variant.clone() } else { Vec::new() };
                // Without a variant, rows that are described differently are different things.
                let described = if own.variant.is_empty() && is_described(row) {
                    self.table.text(row, Role::Description)
                } else {
                    ""
                };
                own.group = group(&own, described);
                self.above = Some(own.clone()).filter(|own| !own.name.is_empty());
                own
            }
        }
    }

    /// Whether a row without a name is another price of the item above.
    fn continues(&self, above: &Offer<'a>, own: &Offer<'a>) -> bool {
        let has = |row, role| !self.table.text(row, role).is_empty();
        let differs = [Role::Variant, Role::Unit, Role::PackSize, Role::Quantity, Role::MinQuantity]
            .into_iter()
            .any(|role| has(own.row, role));
        let awaits_price = above.row.number + 2 >= own.row.number && !has(above.row, Role::Price);
        (differs || awaits_price || own.name == above.name)
            && (!has(own.row, Role::Code) || has(own.row, Role::Variant))
    }

    fn publish(&self, import: &mut Import<'a, '_>, mut offer: Offer<'a>) -> Result<(), Stop> {
        let table = self.table;
        let name_says_from = without_from(offer.name).inspect(|name| offer.name = name).is_some();
        let is_from = name_says_from || import.sections.says_from();
        let adjust = |price: &mut Price| {
            match price.charge {
                Charge::Exact(amount) if is_from && price.breaks.is_empty() && price.sale.is_none() => {
                    price.charge = Charge::From(amount)
                }
                Charge::Free if self.zero_is_unpriced && table.text(offer.row, Role::Price).contains('0') => {
                    price.charge = Charge::Quote
                }
                _ => {}
            }
            Ok(())
        };
        for offer in self.named(offer.clone()) {
            import.publish_with(&offer, offer.row, adjust)?;
            let described = !offer.variant.is_empty() && import.withheld(offer.row).is_none();
            if let Some(text) = described.then(|| description(table, offer.row, "")).flatten() {
                import.collector.describe_variant(&offer.group, &offer.variant.join(" / "), &text);
            }
        }
        Ok(())
    }

    /// A row that is labelled `Large`, `Price` or not at all takes its name from the columns or from the title above.
    fn named(&self, mut offer: Offer<'a>) -> Vec<Offer<'a>> {
        let table = self.table;
        let only_says_price = says_only_price(offer.name);
        let is_nameless = offer.name.is_empty() || only_says_price;
        let columns: Vec<&Field> = table.with_role(Role::Price).collect();
        let is_service = |field: &&Field| {
            field.pack.is_none()
                && field.variant.as_ref().is_some_and(|label| label.chars().filter(|c| c.is_alphabetic()).count() > 3)
        };
        let are_all_variants = || columns.iter().all(|field| is_variant_label(&field.own_header));
        let has_title = !offer.sections.is_empty();
        let may_be_across = columns.len() > 1 && columns.iter().all(is_service);
        // The rows of a grid are all variants or all services, unless sections group them.
        let is_variant = match self.rows_are_variants {
            Some(are_variants) if columns.len() > 1 && !self.is_in_section => are_variants,
            _ => self.is_variant(&offer),
        };
        if !(is_nameless || ((has_title || may_be_across || table.header.len() == 1) && is_variant)) {
            return vec![offer];
        }
        let label = Some(offer.name.to_owned()).filter(|_| !is_nameless);
        let is_across = may_be_across
            && (only_says_price || table.field(Role::Name).is_none() || !is_nameless)
            && (is_nameless && !has_title || only_says_price || !are_all_variants());
        if is_across {
            offer.variant.splice(..0, label);
            let of_column = |field: &&'a Field<'a>| {
                let mut offer = Offer {
                    name: field.variant.as_deref().unwrap_or_default(),
                    column: Some(field.column),
                    ..offer.clone()
                };
                offer.group = group(&offer, "");
                offer
            };
            return columns.iter().filter(|field| offer.row.get(field.column).is_some()).map(of_column).collect();
        }
        let corner = table
            .fields
            .first()
            .filter(|field| field.heading.meaning == Meaning::Unknown && !table.is_list() && !field.header.is_empty());
        let described = Some(table.text(offer.row, Role::Description))
            .filter(|text| !text.is_empty() && is_nameless && !table.is_list());
        let is_untold =
            is_nameless && offer.variant.is_empty() && table.field(Role::Quantity).is_none() && self.above.is_some();
        match offer.sections.split_last() {
            _ if described.is_some() => offer.name = described.unwrap_or_default(),
            _ if is_untold && !only_says_price => return vec![offer],
            Some((title, outer)) => (offer.title, offer.sections) = (Some(title.title.clone()), outer.into()),
            None if !offer.category.is_empty() && is_nameless => {
                offer.title = Some(std::mem::take(&mut offer.category))
            }
            None if is_nameless
                && table.field(Role::Name).is_none()
                && corner.is_none()
                && !offer.variant.is_empty() =>
            {
                offer.title = Some(offer.variant.remove(0))
            }
            None if corner.is_some()
                && (table.field(Role::Name).is_none() || table.rows.len() < 12 && self.all_are_variants()) =>
            {
                offer.title = corner.map(|corner| corner.header.clone())
            }
            None => return vec![offer],
        }
        offer.variant.splice(..0, label);
        offer.group = group(&offer, "");
        vec![offer]
    }

    fn is_variant(&self, offer: &Offer) -> bool {
        let is_sized = |name: &Field| matches!(name.heading.meaning, Meaning::Size);
        is_variant_label(offer.name) || self.table.field(Role::Name).is_some_and(is_sized)
    }

    fn all_are_variants(&self) -> bool {
        self.table.field(Role::Name).is_some_and(|name| name.sample.iter().all(|text| is_variant_label(text)))
    }
}

fn group(offer: &Offer, described: &str) -> String {
    let sections = offer.sections.iter().map(|section| section.title.as_str());
    let name = offer.title.as_deref().unwrap_or(offer.name);
    [name, &offer.category, described].into_iter().chain(sections).collect::<Vec<_>>().join("\n")
}

/// A long cell whose first line is the name, and whose other lines describe it.
fn split_name(text: &str) -> (&str, &str) {
    text.split_once('\n')
        .filter(|(first, _)| text.len() > 70 && first.len() > 3)
        .map_or((text, ""), |(name, rest)| (name.trim(), rest))
}

/// Whether each category is written once, on the first of its rows.
fn is_written_once(table: &Table, field: &Field) -> bool {
    let filled = table.rows.iter().filter_map(|row| row.get(field.column)).filter(|cell| !cell.is_copy());
    let texts: Vec<&str> = filled.map(|cell| cell.text).collect();
    let is_before_name = table.field(Role::Name).is_none_or(|name| field.column < name.column);
    let repeats = texts.windows(2).filter(|pair| pair[0] == pair[1]).count();
    repeats * 4 < texts.len() && (is_before_name || (texts.len() > 1 && texts.len() * 2 <= table.rows.len()))
}
