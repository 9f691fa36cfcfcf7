//! Which sheets of a workbook are the price list.

use std::collections::{HashMap, HashSet};

use prices::price::fold;

use crate::{
    Answer, Choices, Question, Role,
    accounting::Reason,
    cell_text::{excerpt, is_among},
    layout::{self, Table},
    sheet::Sheet,
};

/// Words in a sheet's name which suggest that it is not for buyers, or no longer.
const NOT_FOR_BUYERS: &str = "cost costs costing costings margin margins internal private confidential staff trade \
    wholesale supplier suppliers purchase purchases purchasing old archive archived draft backup copy orders \
    invoices sales workings expenses wages payroll stock inventory customers clients competitors mates friends owing owed debtors calc calculations \
    einkauf ek kalkulation intern alt archiv entwurf handler achat achats couts interne \
    ancien brouillon costes compras interno antiguo borrador inkoop oud archief costi acquisti vecchio bozza";

/// Headers of a record of who bought what.
const LEDGER_HEADERS: &str = "customer customername client clientname invoice invoiceno employee kunde klant cliente";

pub fn place(sheet: &Sheet) -> String {
    if sheet.name.is_empty() { "The file".into() } else { format!("Sheet \"{}\"", sheet.name) }
}

fn looks_private(name: &str) -> bool {
    fold(name).split(|c: char| !c.is_alphabetic()).any(|word| is_among(word, NOT_FOR_BUYERS))
}

/// Leaves out the tables of the sheets that are not to be published, and drops the questions about them. Several
/// sheets are one list, unless they price the same thing or one of them looks private.
///
/// Returns the sheets that were chosen or suggested, if there was a choice.
pub fn choose(tables: &mut [Table], choices: &Choices, questions: &mut Vec<Question>) -> Vec<String> {
    let mut names: Vec<&str> = Vec::new();
    names.extend(tables.iter().filter(|table| table.left_out.is_none()).map(|table| table.sheet.name.as_str()));
    names.dedup();
    let mut chosen = choices.clone();
    if let Some(question) = (choices.sheets.is_empty() && names.len() > 1).then(|| ask(&names, tables)).flatten() {
        chosen.sheets = question.suggested().map(|answer| answer.value.clone()).collect();
        questions.push(question);
    }
    for table in tables.iter_mut().filter(|table| !chosen.wants_sheet(&table.sheet.name)) {
        table.left_out = Some((place(table.sheet), Reason::explained("It was not chosen.")));
        table.questions.clear();
    }
    for question in tables.iter_mut().flat_map(|table| std::mem::take(&mut table.questions)) {
        let values =
            |question: &Question| question.options.iter().map(|answer| answer.value.clone()).collect::<Vec<_>>();
        if !questions.iter().any(|earlier| values(earlier) == values(&question)) {
            questions.push(question);
        }
    }
    chosen.sheets
}

fn ask(names: &[&str], tables: &[Table]) -> Option<Question> {
    let is_ledger = |table: &&Table| table.fields.iter().any(|field| is_among(&field.key, LEDGER_HEADERS));
    let ledgers: HashSet<&str> = tables.iter().filter(is_ledger).map(|table| table.sheet.name.as_str()).collect();
    let mut unsuggested: HashSet<&str> =
        names.iter().copied().filter(|name| looks_private(name) || ledgers.contains(name)).collect();
    let private = names.iter().find(|name| unsuggested.contains(*name));
    let mut cause = private.map(|name| format!("\"{name}\" may not be meant for buyers"));
    for (item, one, other) in shared_items(tables) {
        cause.get_or_insert_with(|| format!("\"{}\" is on both \"{one}\" and \"{other}\"", excerpt(item)));
        // Of `2025` and `2026`, the later is the list.
        if let Some((first, second)) = year_in(one).zip(year_in(other)).filter(|(first, second)| first != second) {
            unsuggested.insert(if first < second { one } else { other });
        }
    }
    let is_suggested =
        |name: &str| !unsuggested.contains(name) || (unsuggested.len() == names.len() && name == names[0]);
    let options = names.iter().map(|name| Answer::new(*name, format!("\"{name}\""), is_suggested(name))).collect();
    let message = format!("Several sheets hold prices, and {}. Which should be published?", cause?);
    Some(Question::any_of(message, "sheet", options))
}

pub fn year_in(name: &str) -> Option<u32> {
    name.split(|c: char| !c.is_ascii_digit())
        .filter_map(|digits| digits.parse().ok())
        .find(|n| (2000..2100).contains(n))
}

/// For each two sheets that price the same item: that item, and their names.
fn shared_items<'a>(tables: &[Table<'a>]) -> Vec<(&'a str, &'a str, &'a str)> {
    let (mut homes, mut shared, mut pairs) = (HashMap::new(), Vec::new(), HashSet::new());
    for table in tables.iter().filter(|table| table.left_out.is_none()) {
        let sheet = table.sheet.name.as_str();
        for &row in table.rows.iter().filter(|row| !table.text(**row, Role::Price).is_empty()) {
            let name = table.text(row, Role::Name);
            let home = std::mem::replace(homes.entry(name.to_lowercase()).or_insert(sheet), sheet);
            if home != sheet && !name.is_empty() && !layout::is_total(name) && pairs.insert((home, sheet)) {
                shared.push((name, home, sheet));
            }
        }
    }
    shared
}
