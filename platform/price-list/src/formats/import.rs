//! The steps that every format takes with a table and its rows.

use std::cell::RefCell;

use prices::{
    listing::{Listing, MAX_CATEGORY, MAX_CODE, MAX_DESCRIPTION, MAX_NAME, MAX_VARIANT},
    price::{Charge, Price},
};

use crate::{
    Role, RowRole,
    accounting::{Fate, Part, Reason, settle},
    cell_kind::Kind,
    cell_text::{self, excerpt, is_withheld, shorten, yes_or_no},
    collector::{Collector, Owner},
    document::states_a_condition,
    export::unguard,
    layout::{Field, Meaning, Table},
    row_prices::{RowPrices, Stop},
    sections::{Path, Sections},
    sheet::{Origin, Row},
};

pub struct Import<'a, 'c> {
    pub table: &'a Table<'a>,
    pub collector: &'c mut Collector,
    pub sections: &'c mut Sections,
    /// Whether text is taken as it stands, with no markup or spacing removed.
    pub is_verbatim: bool,
    prices: RowPrices<'a>,
    /// What each row of the table was read as.
    roles: Vec<RowRole>,
}

/// One row that a buyer can order, before its text is made fit to publish.
#[derive(Clone)]
pub struct Offer<'a> {
    pub row: Row<'a>,
    /// The row that describes the product. Often the same.
    pub product: Row<'a>,
    /// Offers of one group are variants of one listing.
    pub group: String,
    pub name: &'a str,
    /// Takes the place of the name, where that comes from a title above the row.
    pub title: Option<String>,
    pub category: String,
    pub sections: Path,
    pub code: &'a str,
    pub variant: Vec<String>,
    /// Words of the name's cell that describe it.
    pub subtitle: &'a str,
    /// The one price column that it takes, where each column is a service of its own.
    pub column: Option<usize>,
}

impl<'a, 'c> Import<'a, 'c> {
    pub fn new(
        table: &'a Table<'a>,
        prices: RowPrices<'a>,
        collector: &'c mut Collector,
        sections: &'c mut Sections,
    ) -> Self {
        let roles = vec![RowRole::Ignore; table.rows.len()];
        Self { table, collector, sections, is_verbatim: false, prices, roles }
    }

    /// Reads the table, and gives each of its cells a fate. Returns what each row was read as.
    pub fn run(mut self) -> Result<Vec<RowRole>, Stop> {
        let table = self.table;
        let cells = || table.rows.iter().flat_map(|row| row.cells());
        settle(table.header.iter().flat_map(|row| row.cells()), Fate::LABEL);
        if let Some((place, reason)) = table.left_out.clone() {
            self.leave_out_table(place, reason);
            return Ok(self.roles);
        }
        table.notes.iter().for_each(|note| self.collector.note(note));
        table.format.read(&mut self)?;
        self.prices.confirm_currency()?;

        let mut fates = vec![None; table.fields.last().map_or(0, |last| last.column + 1)];
        for field in table.with_role(Role::Ignore).filter(|field| !field.sample.is_empty()) {
            fates[field.column] = Some(self.leave_out_column(field));
        }
        for cell in cells().filter(|cell| cell.fate() == Fate::OPEN) {
            cell.set_fate(fates.get(cell.column).copied().flatten().unwrap_or(Fate::OPEN));
        }
        for row in &table.above {
            self.collector.leave_out(*row, Reason::explained("It stands above the table, in its title or letterhead."));
        }
        Ok(self.roles)
    }

    fn leave_out_column(&mut self, field: &Field) -> Fate {
        let of_table = self.table.describe().map(|table| format!(" of {table}")).unwrap_or_default();
        let name = field.label();
        let place = format!("Column {}{of_table}", name.strip_prefix("column ").unwrap_or(&name));
        // An export has dozens of columns that no buyer would miss.
        let part = if self.table.is_export() { Part::Row } else { Part::Whole };
        self.collector.accounts.leave_out(place, field.reason_left_out(self.table.is_export()), part)
    }

    fn leave_out_table(&mut self, place: String, reason: Reason) {
        let table = self.table;
        for &row in table.above.iter().chain(&table.rows) {
            match row.origin {
                Origin::Heading(rank) => self.open_section(row, row.label(), rank),
                // Money among words is not explained by the lack of a price column.
                _ if row.cells().any(|cell| cell.kind() == Kind::Phrase) && !place.starts_with("Sheet") => {
                    self.skip_note(row)
                }
                _ => {}
            }
        }
        let is_table = !table.sheet.is_document || table.fields.len() > 1;
        let fate = self.collector.accounts.leave_out(place, reason, if is_table { Part::Whole } else { Part::Row });
        settle(table.above.iter().chain(&table.rows).flat_map(|row| row.cells()), fate);
    }

    pub fn set_role(&mut self, row: Row, role: RowRole) {
        if let Ok(index) = self.table.rows.binary_search_by_key(&row.number, |other| other.number) {
            self.roles[index] = role;
        }
    }

    pub fn open_section(&mut self, row: Row, title: &str, rank: i8) {
        self.sections.open(title, rank, false);
        self.set_role(row, RowRole::Section);
        settle(row.cells().filter(|cell| cell.text == title && !cell.kind().has_money()), Fate::LABEL);
    }

    /// Small print. Money in it is explained if its words say that it is a deposit, a threshold or the like.
    pub fn skip_note(&mut self, row: Row) {
        let is_stray = match row.lone() {
            Some(cell) => !row.sheet.is_document && cell.kind().is_amount(),
            None => row.sheet.is_document && row.cells().skip(1).any(|cell| cell.kind() == Kind::Number),
        };
        let is_condition =
            !is_stray && row.cells().all(|cell| !cell.kind().has_money() || states_a_condition(cell.text));
        let reason = match is_condition {
            true => Reason::explained("It is a note, not an item."),
            false if row.cells().any(|cell| cell.kind() == Kind::Phrase) => {
                Reason::doubtful("It is in a sentence, and we could not tell what it is the price of.")
            }
            false => Reason::doubtful("We could not tell what it is the price of."),
        };
        // A page is mostly prose, and only the lines with money in them are worth a word.
        if !row.sheet.is_document || row.cells().any(|cell| cell.kind().has_money()) {
            self.collector.report(row, row.label(), &reason.text);
        }
        self.collector.leave_out(row, reason);
    }

    /// What the columns' roles say about `row`, a variant of `product`.
    pub fn offer(&self, product: Row<'a>, row: Row<'a>) -> Offer<'a> {
        let text = |role| self.text(product, role);
        let variant = |field: &Field| match row.get(field.column)? {
            _ if self.is_verbatim => None,
            cell if cell.kind() == Kind::NotOffered && !self.table.is_export() => None,
            // A bare `30` says nothing without the `Minutes` above it.
            cell if !self.table.is_export()
                && !self.table.is_list()
                && field.profile.holds_prices()
                && field.heading.meaning != Meaning::Plain(Role::Variant) =>
            {
                Some(format!("{} {}", field.header, cell.text).trim().to_owned())
            }
            cell => Some(cell.text.to_owned()),
        };
        let verbatim =
            self.is_verbatim.then(|| self.text(row, Role::Variant).to_owned()).filter(|text| !text.is_empty());
        Offer {
            row,
            product,
            group: format!("{}\n{}", self.table.sheet.name, product.number),
            name: text(Role::Name),
            title: None,
            category: text(Role::Category).into(),
            sections: if self.is_verbatim { Path::default() } else { self.sections.path() },
            code: text(Role::Code),
            variant: self.table.with_role(Role::Variant).filter_map(variant).chain(verbatim).collect(),
            subtitle: "",
            column: None,
        }
    }

    fn text(&self, row: Row<'a>, role: Role) -> &'a str {
        match self.table.field(role).filter(|_| self.is_verbatim) {
            Some(field) => unguard(row.verbatim(field.column)).unwrap_or_default(),
            None => self.table.text(row, role),
        }
    }

    /// Why buyers are not to see a row.
    pub fn withheld(&self, row: Row<'a>) -> Option<String> {
        match row.chosen() {
            Some(RowRole::Ignore) => return Some("You chose not to import it.".into()),
            Some(RowRole::Item) => return None,
            _ if row.hidden => {
                return Some(format!(
                    "It is hidden in the {}.",
                    if row.sheet.is_document { "page" } else { "spreadsheet" }
                ));
            }
            _ => {}
        }
        self.table.fields.iter().filter(|field| matches!(field.role, Role::Published | Role::Hidden)).find_map(
            |field| {
                let text = row.text(field.column);
                let withheld = match field.role {
                    Role::Hidden => yes_or_no(text).unwrap_or_else(|| is_withheld(text)),
                    // Where the published rows are ticked, the others are not published.
                    _ if text.is_empty() => {
                        !field.sample.is_empty() && field.sample.iter().all(|tick| ["x", "X", "✓", "✔"].contains(tick))
                    }
                    _ => is_withheld(text),
                };
                withheld.then(|| format!("It is not published: {} is \"{}\".", field.label(), excerpt(text)))
            },
        )
    }

    /// Leaves out a row for a reason that the format gives.
    pub fn skip(&mut self, offer: &Offer, reason: impl Into<String>) {
        self.collector.skip(offer.row, offer.name, Reason::explained(reason));
    }

    /// For a row that only describes a product, whose prices are in other rows.
    pub fn pass_over(&mut self, row: Row<'a>) {
        self.set_role(row, RowRole::Item);
        self.settle_labels(row);
    }

    /// The same, where the product's row may have a price that its variants replace.
    pub fn pass_over_parent(&mut self, row: Row<'a>) {
        self.pass_over(row);
        self.collector.leave_out(row, Reason::explained("The product's variants have prices of their own."));
    }

    /// Publishes an offer at the prices in its row.
    pub fn publish(&mut self, offer: &Offer<'a>) -> Result<(), Stop> {
        self.publish_with(offer, offer.row, |_| Ok(()))
    }

    /// Publishes an offer at the prices in `priced`, as `adjust` changes them, unless it is withheld or unreadable.
    pub fn publish_with(
        &mut self,
        offer: &Offer<'a>,
        priced: Row<'a>,
        adjust: impl Fn(&mut Price) -> Result<(), String>,
    ) -> Result<(), Stop> {
        let of_product = (offer.product.number != offer.row.number).then(|| self.withheld(offer.product)).flatten();
        if let Some(reason) = of_product.or_else(|| self.withheld(offer.row)) {
            self.skip(offer, reason);
            return Ok(());
        }
        let text = Text { is_verbatim: self.is_verbatim, cut: RefCell::default() };
        let Some(name) = text.line(offer.title.as_deref().unwrap_or(offer.name), "name", MAX_NAME) else {
            self.collector.skip(offer.row, offer.row.label(), Reason::doubtful("It has no name."));
            return Ok(());
        };
        let code = text.line(
            if self.is_verbatim { offer.code } else { offer.code.trim_start_matches('\'') },
            "article number",
            MAX_CODE,
        );
        let (table, verbatim) = (self.table, self.is_verbatim.then(|| self.text(offer.product, Role::Description)));
        let describe = || Listing {
            name: name.clone(),
            description: text.fit(
                verbatim.map(String::from).or_else(|| description(table, offer.product, offer.subtitle)),
                "description",
                MAX_DESCRIPTION,
            ),
            category: text.line(&offer.category, "category", MAX_CATEGORY),
            code: code.clone(),
            prices: Vec::new(),
        };
        let owner =
            Owner { group: &offer.group, code: code.as_deref(), sections: &offer.sections, describe: &describe };
        if let Some(reason) = self.misaligned(offer.row) {
            self.collector.add_unreadable(&owner, None);
            self.collector.skip(offer.row, offer.name, Reason::doubtful(reason));
            return Ok(());
        }
        for read in self.prices.read(priced, offer.column)? {
            let variant = |own: Option<&str>| {
                let label = read.variant.as_deref().filter(|_| offer.column.is_none());
                let parts: Vec<&str> = offer.variant.iter().map(String::as_str).chain(label).chain(own).collect();
                text.line(&parts.join(" / "), "variant", MAX_VARIANT)
            };
            let fate = match read.price.clone().and_then(|mut price| adjust(&mut price).map(|()| price)) {
                Ok(mut price) => {
                    price.variant = variant(price.variant.as_deref());
                    self.add(offer, priced, &owner, price)?
                }
                Err(reason) => {
                    self.collector.add_unreadable(&owner, variant(None));
                    self.collector.report(offer.row, offer.name, &reason);
                    let place = self.collector.place_of(offer.row);
                    self.collector.accounts.leave_out(place, Reason::doubtful(reason), Part::Price)
                }
            };
            settle(read.column.and_then(|column| priced.get(column)), fate);
        }
        for (what, limit) in text.cut.take() {
            let place = self.collector.place_of(offer.row);
            self.collector
                .note(&format!("{place}: the {what} is longer than {limit} characters, and was cut to that length."));
        }
        self.pass_over(offer.row);
        Ok(())
    }

    fn add(&mut self, offer: &Offer<'a>, priced: Row<'a>, owner: &Owner, price: Price) -> Result<Fate, Stop> {
        if price.charge == Charge::Free && self.table.text(priced, Role::Price).contains('0') {
            self.collector.note("A price of 0 is published as free. Leave it empty to ask for a quotation.");
        }
        let is_ranged = matches!(price.charge, Charge::Range(..) | Charge::Exact(_));
        let has_breaks = !price.breaks.is_empty() || self.table.field(Role::Price).is_none();
        let companions = [
            (
                Role::SalePrice,
                price.sale.is_some() || self.table.text(priced, Role::Price).is_empty(),
                "The sale is not on, or its price is not lower.",
            ),
            (Role::BreakPrice, has_breaks, "It is not a price for a larger quantity."),
            (Role::MaxPrice, is_ranged, "The price has no lower end."),
            (Role::MinCharge, price.min_charge.is_some(), "It is no minimum charge."),
        ];
        let place = |collector: &Collector| collector.place_of(offer.row);
        if let Err(reason) = self.collector.add(owner, price)? {
            self.collector.report(offer.row, offer.name, &reason.text);
            return Ok(self.collector.accounts.leave_out(place(self.collector), reason, Part::Row));
        }
        for (role, is_used, otherwise) in companions {
            for cell in self.table.with_role(role).filter_map(|field| priced.get(field.column)) {
                let left_out = || (place(self.collector), Reason::explained(otherwise));
                let fate = (!is_used).then(left_out).map_or(Fate::PUBLISHED, |(place, reason)| {
                    self.collector.accounts.leave_out(place, reason, Part::Row)
                });
                settle([cell], fate);
            }
        }
        Ok(Fate::PUBLISHED)
    }

    fn settle_labels(&self, row: Row<'a>) {
        let labels = self.table.fields.iter().filter(|field| field.role.is_label());
        settle(labels.filter_map(|field| row.get(field.column)), Fate::LABEL);
    }

    /// An unquoted `1,800` is two cells, and moves the rest of its row along.
    fn misaligned(&self, row: Row<'a>) -> Option<&'static str> {
        let width = match self.table.header.last() {
            Some(header) => header.width,
            None if self.table.sheet.separator == Some(b',') => self.table.rows[self.table.rows.len() / 2].width,
            None => 0,
        };
        let usual = self.table.rows[self.table.rows.len() / 2].width.max(width);
        let spills = row.cells().next_back().is_some_and(|last| last.column >= width) || row.width > usual;
        let is_separator_in_text = self.table.sheet.separator != Some(b'\t');
        (width > 1 && row.width > width && spills && is_separator_in_text)
            .then_some("It has more cells than the header. Put quotation marks around text that holds the separator.")
    }
}

/// Makes the text of one row fit to publish, and remembers what it had to cut.
struct Text {
    is_verbatim: bool,
    cut: RefCell<Vec<(&'static str, usize)>>,
}

impl Text {
    fn line(&self, text: &str, what: &'static str, limit: usize) -> Option<String> {
        self.fit(if self.is_verbatim { Some(text.into()) } else { cell_text::line(text, usize::MAX) }, what, limit)
    }

    fn fit(&self, text: Option<String>, what: &'static str, limit: usize) -> Option<String> {
        let text = text.filter(|text| !text.is_empty())?;
        if text.len() > limit && text.chars().count() > limit {
            self.cut.borrow_mut().push((what, limit));
        }
        Some(shorten(text, limit))
    }
}

pub fn description(table: &Table, row: Row, subtitle: &str) -> Option<String> {
    // WooCommerce writes line breaks as `\n`.
    let plain =
        |text: &str| cell_text::paragraphs(&text.replace("\r\n\\n", "\n").replace("\n\\n", "\n").replace("\\n", "\n"));
    let texts = [subtitle].into_iter().filter(|text| !text.is_empty()).chain(table.texts(row, Role::Description));
    let mut parts: Vec<String> = texts.filter_map(plain).collect();
    parts.dedup();
    (!parts.is_empty()).then(|| parts.join("\n\n"))
}
