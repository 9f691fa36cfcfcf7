//! Which of a person's columns hold the prices that buyers pay. Where that is in doubt, it asks, and goes on with the
//! answer that it suggests.

use super::{
    arithmetic, grid,
    heading::{Meaning, PriceSort},
    not_prices,
    table::{Field, Table},
};
use crate::{
    Answer, Choices, FileCurrency, Options, Question, Role, accounting::Reason, cell_kind::Kind, cell_text::key,
    sheet_choice,
};

/// What the rest of the file says.
pub struct File<'a> {
    pub options: &'a Options,
    pub choices: &'a Choices,
    /// Whether any table shows by a sign or a header that it holds prices.
    pub any_is_clear: bool,
    pub any_has_amounts: bool,
}

pub fn is_clearly_priced(table: &Table) -> bool {
    let is_clear =
        |field: &Field| field.profile.is_signed() || (field.heading.is_price() && field.profile.prices() > 0);
    table.is_export() || table.is_list() || table.fields.iter().any(is_clear)
}

fn sort_of(field: &Field) -> Option<PriceSort> {
    if let Meaning::Price(sort) = field.heading.meaning { Some(sort) } else { None }
}

pub fn assign(table: &mut Table, file: &File) {
    grid::read_scale(table);
    claim_numeric_labels(table);
    not_prices::explain(table);
    let has_amounts = |field: &Field| {
        field.profile.holds_prices() || (field.heading.is_price() && field.profile.amounts() + field.profile.wordy > 0)
    };
    let of_sort = |table: &Table, wanted: fn(PriceSort) -> bool| {
        table.open(|field| field.reason.is_none() && has_amounts(field) && sort_of(field).is_some_and(wanted))
    };
    for index in of_sort(table, |sort| matches!(sort, PriceSort::Break(_))) {
        table.suggest(index, Role::BreakPrice);
    }
    let mut candidates =
        table.open(|field| field.reason.is_none() && has_amounts(field) && field.heading.meaning != Meaning::Notes);
    let mut unchosen = "You chose other columns as the prices.";
    if table.field(Role::Price).is_none() {
        let wanted = match file.choices.currency {
            Some(FileCurrency::Whole(currency)) => currency,
            _ => file.options.currency,
        };
        set_aside_overflow(table, &mut candidates);
        set_aside_companions(table, &mut candidates);
        not_prices::drop_repeats(table, &mut candidates, wanted);
        set_aside_other_numbers(table, &mut candidates);
        unchosen = "It was not chosen as a price that buyers pay.";
        for index in choose(table, &candidates, file) {
            table.fields[index].role = Role::Price;
        }
    }
    if table.with_role(Role::Price).count() == 1 {
        let is_from = table.field(Role::Price).is_some_and(|price| price.heading.is_from);
        of_sort(table, |sort| sort == PriceSort::High)
            .into_iter()
            .filter(|_| is_from)
            .for_each(|index| table.suggest(index, Role::MaxPrice));
        let sales = of_sort(table, |sort| sort == PriceSort::Sale);
        let price = table.fields.iter().position(|field| field.role == Role::Price).unwrap_or_default();
        for index in
            sales.into_iter().filter(|sale| !arithmetic::is_mostly_dearer(table, *sale, price)).collect::<Vec<_>>()
        {
            table.suggest(index, Role::SalePrice);
        }
    }
    for index in candidates {
        table.fields[index].reason.get_or_insert(Reason::explained(unchosen));
    }
    if table.field(Role::Price).or(table.field(Role::BreakPrice)).is_none() {
        without_prices(table, file);
    }
}

/// In a table of nothing but numbers, the first column says what each row is: a quantity, a size or a number of people.
fn claim_numeric_labels(table: &mut Table) {
    let [first, _, ..] = &table.fields[..] else { return };
    let values = table.amounts([0]);
    let is_scale = first.profile.money == 0 && values.len() > 1 && values.is_sorted_by(|a, b| a < b);
    let may_be = matches!(first.heading.meaning, Meaning::Unknown | Meaning::Other | Meaning::Attribute);
    if is_scale && may_be && !table.fields.iter().any(|field| field.profile.holds_labels()) {
        table.suggest(0, Role::Variant);
    }
}

/// An unquoted `1,200` pushes the last cell of its row into a column that the header does not have.
fn set_aside_overflow(table: &Table, candidates: &mut Vec<usize>) {
    let width = table.header.last().filter(|_| table.sheet.separator.is_some()).map_or(usize::MAX, |row| row.width);
    let is_overflow = |field: &Field| field.column >= width && field.profile.filled * 2 < table.rows.len();
    if !candidates.iter().all(|index| is_overflow(&table.fields[*index])) {
        candidates.retain(|index| !is_overflow(&table.fields[*index]));
    }
}

/// A sale price, the top of a range and a maker's recommendation go with a price, and are one only by themselves.
fn set_aside_companions(table: &mut Table, candidates: &mut Vec<usize>) {
    let sort = |index: usize| sort_of(&table.fields[index]);
    let is_main = |index: &usize| {
        matches!(sort(*index), Some(PriceSort::Plain | PriceSort::Selling)) || table.fields[*index].heading.is_from
    };
    let mains: Vec<usize> = candidates.iter().copied().filter(is_main).collect();
    let Some(&main) = mains.first() else { return };
    let is_companion = |index: &mut usize| match sort(*index) {
        // "Price | Sale price", where the first is what the supplier pays.
        Some(PriceSort::Sale) => mains.len() == 1 && !arithmetic::is_mostly_dearer(table, *index, main),
        Some(PriceSort::High) => table.fields[main].heading.is_from,
        Some(PriceSort::Advisory) => true,
        Some(PriceSort::Weak) => !mains.contains(index),
        _ => false,
    };
    let companions: Vec<usize> = candidates.extract_if(.., is_companion).collect();
    for index in companions {
        let field = &mut table.fields[index];
        match sort_of(field) {
            Some(PriceSort::Advisory) => field.reason = Some(Reason::explained("It is a maker's recommended price.")),
            Some(PriceSort::Weak) if field.key == "minimum" => table.suggest(index, Role::MinQuantity),
            Some(PriceSort::Weak) => field.reason = Some(Reason::explained("Another column is headed as the price.")),
            _ => {}
        }
    }
}

/// Beside a column that is clearly the price, bare numbers under another header are something else, unless they move
/// with it.
fn set_aside_other_numbers(table: &mut Table, candidates: &mut Vec<usize>) {
    let is_clear = |index: &usize| table.fields[*index].heading.is_price() || table.fields[*index].profile.is_signed();
    let Some(price) = candidates.iter().copied().find(is_clear) else { return };
    // Under `Price match` or `Fee review`, a grid's column is one of several things on offer.
    let is_the_price = sort_of(&table.fields[price]).is_some_and(|sort| sort != PriceSort::Qualified)
        || (table.fields[price].heading.is_price() && candidates.len() == 2);
    let is_other = |index: &mut usize| {
        let (field, model) = (&table.fields[*index], &table.fields[price]);
        let lacks_the_sign = model.profile.is_signed() && field.profile.money == 0 && field.profile.numbers > 0;
        let is_unlike =
            || arithmetic::looks_like_minutes(table, *index) || !arithmetic::are_alike(table, *index, price);
        !is_clear(index) && !grid::names_a_variant(field) && (lacks_the_sign || (is_the_price && is_unlike()))
    };
    for index in candidates.extract_if(.., is_other).collect::<Vec<_>>() {
        table.fields[index].reason =
            Some(Reason::explained("Its numbers do not look like prices, and another column does."));
    }
}

fn choose(table: &mut Table, candidates: &[usize], file: &File) -> Vec<usize> {
    let fields: Vec<&Field> = candidates.iter().map(|index| &table.fields[*index]).collect();
    let is_clear = is_clearly_priced(table) || fields.iter().any(|field| grid::names_a_variant(field));
    let is_for_buyers = |field: &&Field| !field.heading.is_for_trade;
    let is_evident = match fields[..] {
        [] => return or_cost(table, file),
        _ if !is_clear && file.any_is_clear => false,
        [only] => !only.heading.is_extra_charge || table.sheet.is_document,
        // A page or a leaflet shows buyers all its columns.
        _ if table.sheet.is_document => {
            fields.iter().all(|field| !field.header.is_empty()) || never_share_a_row(table, &fields)
        }
        _ => {
            let is_told_apart = |field: &&Field| grid::names_a_variant(field) || field.heading.unit.is_some();
            let differ = fields
                .iter()
                .enumerate()
                .all(|(at, field)| fields[..at].iter().all(|other| other.header != field.header));
            let are_unheaded = fields.iter().all(|field| field.header.is_empty());
            (fields.iter().all(is_told_apart) && fields.iter().all(is_for_buyers) && differ)
                || (are_unheaded && never_share_a_row(table, &fields))
        }
    };
    if is_evident {
        if let ([only], false) = (&fields[..], is_clear) {
            table.notes.push(format!("The prices were taken from {}.", only.label()));
        }
        return candidates.to_vec();
    }
    let has_cents = fields.iter().any(|field| field.mostly(|text| text.contains(['.', ','])));
    let is_grid = fields.len() > 1 && table.rows.len() > 5 && fields.iter().all(|field| !field.header.is_empty());
    let is_likely = is_clear || !file.any_is_clear || !table.sheet.is_document || has_cents || is_grid;
    let suggested = if is_likely { suggest(table, candidates) } else { Vec::new() };
    ask(table, candidates, &suggested, !is_clear || candidates.len() == 1);
    suggested
}

/// Typed with tabs, a list has its one price in whichever column the tabs reach.
fn never_share_a_row(table: &Table, fields: &[&Field]) -> bool {
    table
        .rows
        .iter()
        .all(|row| fields.iter().filter(|field| row.kind(field.column).is_some_and(Kind::is_price)).count() < 2)
}

/// The columns that are most likely meant for buyers.
fn suggest(table: &Table, candidates: &[usize]) -> Vec<usize> {
    let field = |index: usize| &table.fields[index];
    let keep = |from: &[usize], test: &dyn Fn(usize) -> bool| -> Vec<usize> {
        let kept: Vec<usize> = from.iter().copied().filter(|index| test(*index)).collect();
        if kept.is_empty() { from.to_vec() } else { kept }
    };
    let dearest = |of: &[usize]| {
        of.iter()
            .copied()
            .reduce(|best, next| if arithmetic::is_mostly_dearer(table, next, best) { next } else { best })
    };
    let all = keep(candidates, &|index| !field(index).heading.is_for_trade);
    // Of `2026 price` and `2027 price`, the later is the list.
    let year = |index: usize| sheet_choice::year_in(&field(index).header);
    let latest = all.iter().filter_map(|index| year(*index)).max();
    let all = keep(&all, &|index| year(index).is_none() || year(index) == latest);
    let is_general = |index: usize| {
        matches!(sort_of(field(index)), Some(PriceSort::Plain | PriceSort::Selling | PriceSort::Sale))
            && field(index).heading.unit.is_none()
            && !grid::names_a_variant(field(index))
    };
    let general: Vec<usize> = all.iter().copied().filter(|index| is_general(*index)).collect();
    if let Some(main) = dearest(&general) {
        // A lower price under a header that we do not know may be what the supplier pays.
        let is_option = |index: usize| {
            let is_dearer = arithmetic::is_mostly_dearer(table, index, main);
            !is_general(index)
                && (grid::names_a_variant(field(index)) || field(index).heading.unit.is_some() || is_dearer)
        };
        return keep(&all, &|index| index == main || is_option(index));
    }
    let all = keep(&all, &|index| grid::names_a_variant(field(index)) || !arithmetic::looks_like_minutes(table, index));
    let has_cents = |index: usize| {
        field(index).profile.money > 0 || field(index).sample.iter().any(|text| text.contains(['.', ',']))
    };
    match all[..] {
        [one, other]
            if !arithmetic::are_alike(table, one, other)
                && !all
                    .iter()
                    .any(|index| field(*index).profile.is_signed() || grid::names_a_variant(field(*index))) =>
        {
            let is_round = |index: usize| field(index).sample.iter().all(|text| text.ends_with(['0', '5']));
            match (has_cents(one), has_cents(other)) {
                (true, false) => vec![one],
                (false, true) => vec![other],
                _ if is_round(one) && is_round(other) => all,
                _ => keep(&all, &is_round).last().copied().into_iter().collect(),
            }
        }
        // `Netto | Brutto`, `Zakup | Sprzedaż`
        [one, other]
            if !all.iter().any(|index| grid::names_a_variant(field(*index)))
                && (arithmetic::is_marked_up(table, one, other) || share_a_price_word(field(one), field(other))) =>
        {
            dearest(&all).into_iter().collect()
        }
        [base, part, whole]
            if arithmetic::is_sum(table, base, part, whole) && arithmetic::is_marked_up(table, base, whole) =>
        {
            vec![whole]
        }
        _ => all,
    }
}

/// Two columns that both say `price` and name no variant are more often a cost and a price than two options.
fn share_a_price_word(one: &Field, other: &Field) -> bool {
    let first_word = |field: &Field| field.header.split([' ', '_']).next().map(key);
    one.heading.is_price()
        && other.heading.is_price()
        && first_word(one) == first_word(other)
        && !one.header.contains(char::is_numeric)
}

fn ask(table: &mut Table, candidates: &[usize], suggested: &[usize], may_be_none: bool) {
    let option =
        |index: &usize| table.answer(*index, Role::Price, &table.with_example(*index), suggested.contains(index));
    let mut options: Vec<Answer> = candidates.iter().map(option).collect();
    let labels: Vec<String> = candidates.iter().take(20).map(|index| table.fields[*index].label()).collect();
    let question = match candidates {
        [only] => {
            options[0].label = format!("Yes, publish {}", options[0].label);
            options.push(table.answer(*only, Role::Ignore, "No, keep it private", suggested.is_empty()));
            Question::one_of(format!("Does {} hold the prices that buyers pay?", labels[0]), "column", options)
        }
        _ => {
            let none = Answer::new(format!("{}=ignore", table.within_table("*")), "None of them", suggested.is_empty());
            options.extend(may_be_none.then_some(none));
            let message = format!(
                "More than one column could be the price that buyers pay: {}. Which should be published? \
                 If you choose several, each becomes a variant.",
                labels.join(", ")
            );
            Question::any_of(message, "column", options)
        }
    };
    table.ask(question);
}

/// `Cost` is what buyers pay if the table has no other price, or else it is the supplier's secret.
fn or_cost(table: &mut Table, file: &File) -> Vec<usize> {
    if table.field(Role::BreakPrice).is_some() {
        return Vec::new();
    }
    let blank = table.open(|field| sort_of(field) == Some(PriceSort::Plain) && field.profile.amounts() == 0);
    let costs = table.open(|field| field.heading.may_be_price && field.profile.holds_prices());
    if !blank.is_empty() || costs.is_empty() {
        return blank.into_iter().take(1).collect();
    }
    if table.sheet.is_document {
        return costs;
    }
    let suggested = if file.any_is_clear && table.number.is_some() && !is_clearly_priced(table) {
        Vec::new()
    } else {
        costs.clone()
    };
    ask(table, &costs, &suggested, true);
    suggested
}

fn without_prices(table: &mut Table, file: &File) {
    let is_headed = table.fields.iter().any(|field| field.heading.meaning != Meaning::Unknown || field.chosen);
    let is_refused = table.fields.iter().all(|field| field.chosen && field.role == Role::Ignore);
    let is_all_there_is = table.number.is_none() || !file.any_has_amounts;
    if is_headed && is_all_there_is && !is_refused && !table.sheet.is_document && table.questions.is_empty() {
        let answer = Answer::new("quote", "Publish every item as \"quotation required\"", true);
        let question = Question::one_of(
            "No column holds prices. Should everything be published without one?",
            "unpriced",
            vec![answer],
        );
        table.questions.extend((!file.choices.unpriced).then_some(question));
        return;
    }
    let place =
        table.describe().map_or_else(|| sheet_choice::place(table.sheet), |table| table.replacen("the", "The", 1));
    table.left_out = Some((place, Reason::explained("No column of it is read as a price.")));
}
