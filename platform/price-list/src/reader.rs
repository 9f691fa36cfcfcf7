//! Takes a file through every stage.

use std::collections::HashSet;

use crate::{
    Answer, Choices, LeftOut, MAX_CATALOGUE_PRICES, MAX_ROWS, Memory, Options, Question, Reading, Refusal, Role,
    accounting::{Part, Reason, settle},
    cell_text::fingerprint,
    collector::Collector,
    file::{self, Opened},
    formats::Import,
    layout::{self, Field, Meaning, Table},
    row_choice,
    row_prices::{Conventions, RowPrices, Stop},
    sections::Sections,
    sheet::Sheet,
    sheet_choice, view,
};

/// More amounts than this, left out with no explanation, are a question.
const FEW: usize = 3;

/// Reads a price list of any format that we know, told apart by content.
pub fn read(file: &[u8], options: &Options) -> Result<Reading, Refusal> {
    let opened = file::open(file, options)?;
    let sheets = &opened.sheets;
    let mut tables = layout::find_tables(sheets);
    let layout = layout::fingerprint(&tables);
    let remembered = options.memory.as_ref().map(|memory| memory.choices_for(layout)).unwrap_or_default();
    let mut choices = options.choices.clone().after(&remembered);

    let stray_rows;
    (choices.rows, stray_rows) = row_choice::apply(sheets, &choices.rows);
    if !choices.rows.is_empty() {
        tables = layout::find_tables(sheets);
    }
    let stray_columns = layout::apply_choices(&mut tables, &choices.columns);
    choices.columns.retain(|(column, _)| !stray_columns.contains(column));
    layout::assign_roles(&mut tables, options, &choices);
    let mut questions = Vec::new();
    let chosen_sheets = sheet_choice::choose(&mut tables, &choices, &mut questions);
    check_size(&tables)?;

    // What was remembered about numbers and dates gives way to what this file shows.
    let mut settled =
        Settled { given: Choices { currency: choices.currency, ..options.choices.clone() }, fallback: remembered };
    let mut reading = loop {
        match read_tables(&opened, &tables, options, &settled) {
            Ok(reading) => break reading,
            Err(Stop::Refuse(refusal)) => return Err(refusal),
            Err(Stop::Ask(question)) => {
                // Each of these is asked once, since its answer holds for the whole file.
                for answer in question.suggested() {
                    settled.given.set(question.key, &answer.value).map_err(Refusal::new)?;
                }
                questions.push(*question);
                sheets.iter().for_each(Sheet::forget_fates);
            }
        }
    };
    let doubtful = reading.left_out.iter().filter(|entry| !entry.is_explained).map(|entry| entry.amounts).sum();
    if doubtful > choices.left_out.unwrap_or(0).max(FEW) {
        questions.push(ask_about_left_out(doubtful, &reading.left_out));
    }
    for question in &questions {
        question.suggested().try_for_each(|answer| choices.set(question.key, &answer.value)).map_err(Refusal::new)?;
    }
    choices.left_out = choices.left_out.map(|_| doubtful);
    choices.sheets = chosen_sheets;

    let is_new = |reference: &&String| options.choices.names(reference);
    let stray = |what: &str, all: &[String]| -> Vec<String> {
        all.iter().filter(is_new).map(|name| format!("The file has no {what} \"{name}\".")).collect()
    };
    reading.stray_choices = [stray("column", &stray_columns), stray("row", &stray_rows)].concat();
    Ok(Reading { questions, memory: Memory { layout, choices }, ..reading })
}

/// How numbers, dates and currencies are to be read.
pub struct Settled {
    pub given: Choices,
    /// For what neither the choices nor the file say.
    pub fallback: Choices,
}

fn check_size(tables: &[Table]) -> Result<(), Refusal> {
    let read = || tables.iter().filter(|table| table.left_out.is_none());
    if read().filter(|table| table.columns.start == 0).map(|table| table.rows.len()).sum::<usize>() > MAX_ROWS {
        return Err(Refusal::too_many_rows());
    }
    let prices = read().flat_map(|table| table.with_role(Role::Price)).map(|field| field.profile.prices());
    if prices.sum::<usize>() > MAX_CATALOGUE_PRICES { Err(Refusal::too_many_prices()) } else { Ok(()) }
}

fn read_tables(opened: &Opened, tables: &[Table], options: &Options, settled: &Settled) -> Result<Reading, Stop> {
    let names_sheet = opened.sheets.len() > 1;
    let mut collector = Collector::new(names_sheet);
    let mut roles = Vec::with_capacity(tables.len());
    for of_sheet in tables.chunk_by(|one, other| std::ptr::eq(one.sheet, other.sheet)) {
        let (conventions, mut sections) =
            (Conventions::of_sheet(of_sheet, options, settled), Sections::of(of_sheet[0].sheet));
        for table in of_sheet {
            let prices = RowPrices::new(table, options, settled, conventions.for_table(table, settled));
            roles.push(Import::new(table, prices, &mut collector, &mut sections).run()?);
        }
    }
    for sheet in opened.sheets.iter().filter(|sheet| !tables.iter().any(|table| std::ptr::eq(table.sheet, *sheet))) {
        let fate =
            collector.accounts.leave_out(sheet_choice::place(sheet), Reason::explained("It is empty."), Part::Row);
        settle(sheet.rows().flat_map(|row| row.cells()), fate);
    }
    for (place, reason) in &opened.unread {
        collector.accounts.leave_out(place.clone(), reason.clone(), Part::Whole);
    }
    let (amounts, left_out) = collector.accounts.close(&opened.sheets);
    let views = view::of(tables, &roles, &collector.accounts, names_sheet);
    let read = || tables.iter().filter(|table| table.left_out.is_none());
    let (is_own_export, is_typed_for_us) = (collector.is_own_export, collector.is_typed_for_us);
    // A column that was chosen not to be imported takes back what it once published.
    let has_place = |table: &Table, role: Role| {
        let is_it = |field: &Field| {
            field.role == role
                || (field.chosen && field.role == Role::Ignore && field.heading.meaning == Meaning::Plain(role))
        };
        table.fields.iter().any(|field| is_it(field) && field.profile.filled > 0)
            || (is_own_export && table.field(role).is_some())
    };
    let collected = collector.finish(&left_out).map_err(|message| Refusal { message, tables: views.clone() })?;
    Ok(Reading {
        format: opened.format.or(read().next().map(|table| table.format.name())).unwrap_or_default(),
        gives_descriptions: read().any(|table| has_place(table, Role::Description)),
        gives_categories: read().any(|table| has_place(table, Role::Category)),
        is_own_export,
        is_typed_for_us,
        used_memory: settled.fallback != Choices::default(),
        listings: collected.listings,
        skipped: collected.skipped,
        unreadable: collected.unreadable,
        notes: collected.notes,
        private_texts: private_texts(tables),
        tables: views,
        amounts,
        left_out,
        questions: Vec::new(),
        stray_choices: Vec::new(),
        memory: Memory::default(),
    })
}

fn private_texts(tables: &[Table]) -> HashSet<u64> {
    let mut texts = HashSet::new();
    for table in tables {
        for field in table.with_role(Role::Ignore).filter(|field| field.profile.labels > 0) {
            let cells = table.rows.iter().map(|row| row.text(field.column)).filter(|text| !text.is_empty());
            texts.extend(cells.map(fingerprint));
        }
    }
    texts
}

fn ask_about_left_out(count: usize, left_out: &[LeftOut]) -> Question {
    let examples = left_out
        .iter()
        .filter(|entry| !entry.is_explained)
        .take(3)
        .filter_map(|entry| Some(format!("\"{}\" ({})", entry.examples.first()?, entry.place)));
    let message = format!(
        "{count} amounts that may be prices were not understood, such as {}. Should the rest be published without them?",
        examples.collect::<Vec<_>>().join(", ")
    );
    Question::one_of(message, "left-out", vec![Answer::new("accept", "Publish the rest, and leave these out", true)])
}
