//! What one priced line says: a name and its price, several labelled prices, or only a sentence with money in it.

use std::sync::LazyLock;

use prices::price::{fold, without_from};
use regex::Regex;

use super::parts::Part;
use crate::{cell_text::is_among, layout::is_variant_label};

/// The longest words after a price that are kept as its terms. Longer ones describe the item.
const MAX_TERMS: usize = 80;

/// A bullet or a number that starts a line.
static BULLET: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"^(?:[^\p{L}\p{N}(\["“'‘<+&]|[0-9]{1,3}[.)](?:\s+|(\p{Lu})))+"#).expect("the pattern is valid")
});

#[derive(Clone, Debug, Default)]
pub struct Entry {
    /// Empty if another line has it.
    pub name: String,
    pub variant: String,
    pub price: String,
    pub description: String,
}

fn words(text: &str) -> Vec<String> {
    fold(text)
        .split(|c: char| !c.is_alphanumeric() && c != '\'')
        .filter(|word| !word.is_empty())
        .map(String::from)
        .collect()
}

/// A label without its bullet, and without the marks that lead to its price.
pub fn tidy(label: &str) -> String {
    let label = BULLET.replace(label.trim(), "$1");
    label.trim_end_matches(|c: char| c.is_whitespace() || ":-–—=,;(@.…".contains(c)).into()
}

/// Whether money in a sentence is a deposit, a threshold, a saving or the like, and so nothing to order.
pub fn states_a_condition(text: &str) -> bool {
    const CONDITIONS: &str = "deposit deposits cancellation cancellations cancelled cancel minimum min over above save saving \
        savings off discount voucher vouchers late insured insurance liability refund refundable worth value total \
        anzahlung kaution storno mindestbestellwert rabatt gutschein sparen acompte caution annulation remise \
        fianza cancelacion descuento aanbetaling borg annulering korting caparra sconto";
    words(text).iter().any(|word| is_among(word, CONDITIONS))
}

/// Whether text reads as a sentence rather than as a name.
pub fn is_prose(text: &str) -> bool {
    const SENTENCE_WORDS: &str = "is are was were will would may must can we we'll we're you you'll i it that which if please \
        has have be ist sind wird werden wir sie bitte nous vous est sont sera nosotros usted es son wij zijn wordt siamo sono";
    let words = words(text);
    words.len() > 3
        && (words.iter().filter(|word| is_among(word, SENTENCE_WORDS)).count()
            > usize::from(words.len() > 12 && text.contains(['-', '–', ':'])))
}

/// The entries of a line. `None` if it is a sentence that only mentions money.
pub fn read(parts: &[Part]) -> Option<Vec<Entry>> {
    let parts = &parts[parts.iter().position(|part| part.is_price || !tidy(&part.text).is_empty())?..];
    let first_price = parts.iter().position(|part| part.is_price)?;
    if first_price == 0 {
        return price_first(parts);
    }
    let mut entries = vec![opening(&parts[..first_price], &parts[first_price])?];
    let mut rest = &parts[first_price + 1..];
    if let Some(all) = labelled_after(&entries[0], &parts[first_price..]) {
        return Some(all);
    }
    while !rest.is_empty() {
        let (labels, price) = rest.split_at(rest.iter().position(|part| part.is_price).unwrap_or(rest.len()));
        let (label, last) = (joined(labels), entries.last_mut()?);
        rest = price.get(1..).unwrap_or_default();
        match price.first() {
            None => add_tail(last, labels),
            Some(price) if label.trim().is_empty() || label.trim() == "," => {
                last.price = format!("{} / {}", last.price, price.text.trim())
            }
            Some(price) if links_two_amounts(&label) && !labels[0].follows_gap => {
                last.price = format!("{}{label}{}", last.price, price.text)
            }
            Some(price) => entries.push(Entry {
                name: tidy(label.trim_start_matches([',', ' ', '/']).trim_start_matches("and ")),
                price: price.text.trim().into(),
                ..Entry::default()
            }),
        }
    }
    // `Cash only, £3 fee for cards`
    let is_clause = joined(&parts[..first_price]).trim_end().ends_with(',')
        && entries.len() == 1
        && words(&entries[0].price).iter().any(|word| is_among(word, "fee surcharge credit voucher"));
    let is_running_text = is_clause
        || entries.iter().skip(1).any(|entry| is_prose(&entry.name) || words(&entry.name).len() > 8)
        || (!parts[first_price].follows_gap
            && entries.last().is_some_and(|last| is_prose(&last.price) && !last.price.contains('(')));
    (!is_running_text).then(|| with_variants(entries))
}

/// In `Tree work £250 half day £450 full day`, each label follows its price. `parts` start at the first price.
fn labelled_after(first: &Entry, parts: &[Part]) -> Option<Vec<Entry>> {
    let entry = |group: &[Part]| {
        let text = joined(group);
        let (price, label) = text.trim().split_at(text.trim().rfind(char::is_numeric)? + 1);
        let is_plain = price.starts_with(|c: char| !c.is_numeric()) && !label.trim_start().starts_with("per ");
        let variant = Some(tidy(label)).filter(|label| is_plain && is_variant_label(label))?;
        Some(Entry { price: price.into(), variant, ..first.clone() })
    };
    let entries: Vec<Entry> = parts.chunk_by(|_, next| !next.is_price).map(entry).collect::<Option<_>>()?;
    (entries.len() > 1 && first.variant.is_empty()).then_some(entries)
}

fn joined(parts: &[Part]) -> String {
    parts.iter().fold(String::new(), |text, part| {
        let needs_space = !text.is_empty() && !text.ends_with(' ') && !part.text.starts_with(' ');
        text + if needs_space { " " } else { "" } + &part.text
    })
}

/// The entry of a line's first price, from the labels before it.
fn opening(labels: &[Part], price: &Part) -> Option<Entry> {
    // Of two boxes to tick on one line, the price belongs to the second.
    let labels =
        &labels[labels.iter().rposition(|label| label.text.trim_start().starts_with(['❏', '☐', '□'])).unwrap_or(0)..];
    let whole = joined(labels);
    let is_set_off = price.follows_gap || whole.trim_end().ends_with([':', '-', '–', '—', '=']);
    let mut entry = Entry { price: price.text.trim().into(), ..Entry::default() };
    // `+ £5` and `about £40` keep the word that qualifies them.
    let mut labels: Vec<String> = labels.iter().map(|label| label.text.trim().to_owned()).collect();
    for word in [" +", " (add", " add", " approx", " approx.", " about", " around", " ca.", " up to", " upto"] {
        if let Some(rest) = labels.last().and_then(|last| Some(format!(" {last}").strip_suffix(word)?.to_owned())) {
            entry.price = format!("{} {}", word.trim(), entry.price);
            *labels.last_mut()? = rest;
        }
    }
    for label in labels.iter().filter(|label| !tidy(label).is_empty()) {
        let is_code = entry.name.chars().filter(|c| c.is_alphabetic()).count() < 2;
        if entry.name.is_empty() || is_code || (entry.description.is_empty() && label.starts_with(['(', '&'])) {
            entry.name = format!("{} {label}", entry.name).trim().into();
        } else if entry.variant.is_empty() && is_variant_label(tidy(label).as_str()) {
            entry.variant = tidy(label);
        } else {
            entry.description = format!("{} {}", entry.description, tidy(label)).trim().into();
        }
    }
    entry.name = tidy(&entry.name);
    if let Some(name) = without_verb(&entry.name).filter(|_| entry.description.is_empty()) {
        entry.name = name;
        return Some(entry);
    }
    split_off_description(&mut entry);
    let name = words(&entry.name);
    let ends_in_threshold = name.last().is_some_and(|last| {
        is_among(last, "over above under below of than save worth to by a an the and or uber ab de von")
    });
    let opens_condition =
        name.first().is_some_and(|first| is_among(first, "minimum min save rrp was mindestbestellwert"))
            && name.len() < 4
            && !name.iter().any(|word| is_among(word, "charge fee call callout"));
    let is_footnote = whole.trim_start().starts_with('*') && !whole.trim_start().starts_with("* ") && !is_set_off;
    let is_sentence = (is_prose(&entry.name) && !price.follows_gap)
        || matches!(entry.name.as_str(), "A" | "An") && !is_set_off
        || (!is_set_off
            && (name.len() > 14
                || (ends_in_threshold
                    && without_from(&entry.name).is_none()
                    && name.len() > 1
                    && !entry.name.ends_with('A'))));
    (!is_sentence && !opens_condition && !is_footnote).then_some(entry)
}

/// `Delivery` from `Delivery is`, and nothing from `We charge` or `Our prices start at`.
fn without_verb(name: &str) -> Option<String> {
    const VERBS: [&str; 14] = [
        " is only",
        " is just",
        " are charged at",
        " is charged at",
        " priced at",
        " start at",
        " starts at",
        " is",
        " are",
        " costs",
        " cost",
        " charge",
        " kostet",
        " coûte",
    ];
    let (verb, subject) = VERBS.iter().find_map(|verb| Some((verb, name.strip_suffix(verb)?)))?;
    let subject = ["Our ", "The ", "A ", "An ", "Each ", "My "]
        .iter()
        .fold(subject, |subject, article| subject.strip_prefix(article).unwrap_or(subject));
    let is_speaker = matches!(subject, "We" | "I");
    // `Call-out charge` and `Labour cost` are names.
    if matches!(*verb, " charge" | " cost") && !is_speaker && !subject.ends_with('s')
        || words(subject).len() > 5
        || is_prose(subject)
        || states_a_condition(subject)
    {
        return None;
    }
    let mut letters = subject.chars().filter(|_| !is_speaker);
    let from = if verb.contains("start") { " from" } else { "" };
    Some(letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(from.chars()).collect())
}

/// `Lasagne - layers of pasta and slow-cooked beef`
fn split_off_description(entry: &mut Entry) {
    let split = [" - ", " – ", " — ", "- ", ": "]
        .iter()
        .filter_map(|mark| entry.name.split_once(mark))
        .min_by_key(|(name, _)| name.len());
    if let Some((name, rest)) = split.filter(|(name, rest)| {
        (1..=7).contains(&words(name).len())
            && words(rest).len() > 4
            && (entry.name.contains(" - ") || !rest.starts_with(char::is_lowercase) || !entry.name.contains("- "))
            && without_from(rest).is_none()
    }) {
        (entry.name, entry.description) = (name.trim().into(), format!("{rest} {}", entry.description).trim().into());
    }
}

/// Whether the words between two amounts make one price of them: `£60 first hour, then £40`.
fn links_two_amounts(label: &str) -> bool {
    const LINKS: &str = "or then plus first thereafter additional extra was now save saving usually normally instead min minimum \
        max deposit free oder danach statt ou puis";
    let words = words(label);
    let is_alternative =
        words.len() > 1 && is_among(&words[0], "or oder ou") && is_variant_label(&words[1..].join(" "));
    // `£1.80 half dozen, £3.40 dozen`: the words before the comma are about the first amount.
    let ends_a_clause = label.trim_end().ends_with(',') && !label.trim_start().starts_with(',');
    words.is_empty()
        || ends_a_clause
        || label.trim_start().starts_with(['+', '(']) && !label.contains(')')
        || (words.iter().any(|word| is_among(word, LINKS)) && !is_alternative && !is_variant_label(&tidy(label)))
}

/// Words after a line's last price are its terms or, set apart or long, a description.
fn add_tail(entry: &mut Entry, labels: &[Part]) {
    for label in labels.iter().filter(|label| label.text.contains(char::is_alphanumeric) || label.text.contains(')')) {
        let (text, plain) = (label.text.trim_end().trim_end_matches(['.', '-', ' ']), tidy(&label.text));
        let is_set_off = label.follows_gap || text.trim_start().starts_with(['-', '–', '—', ':', '.']);
        let is_unit =
            ["per ", "pro ", "par ", "each"].iter().any(|per| fold(&plain).starts_with(per)) && plain.len() < 30;
        if entry.variant.is_empty()
            && !is_unit
            && is_variant_label(plain.trim_matches(['(', ')']))
            && !entry.price.contains(" / ")
        {
            entry.variant = plain.trim_matches(['(', ')']).into();
        } else if is_unit && is_set_off {
            entry.price = format!("{} {plain}", entry.price);
        } else if (is_set_off && !plain.starts_with('+'))
            || text.len() > MAX_TERMS
            || !entry.description.is_empty() && label.follows_gap
        {
            entry.description =
                format!("{} {}", entry.description, text.trim_start_matches([' ', '-', '–', '—', ':', '.', ',']))
                    .trim()
                    .into();
        } else {
            entry.price = format!("{}{}{text}", entry.price, if text.starts_with([' ', ',', ')']) { "" } else { " " });
        }
    }
}

/// `£20 Dry cut`, `£85 for one hour`, or a price by itself.
fn price_first(parts: &[Part]) -> Option<Vec<Entry>> {
    let mut entries: Vec<Entry> = Vec::new();
    let mut is_linked = false;
    for group in parts.chunk_by(|_, next| !next.is_price) {
        let (price, label) = (group[0].text.trim(), joined(&group[1..]));
        match entries.last_mut().filter(|_| is_linked) {
            Some(last) => last.price.push_str(price),
            None => entries.push(Entry { price: price.into(), ..Entry::default() }),
        }
        let (entry, is_last) = (entries.last_mut()?, std::ptr::eq(group.last()?, parts.last()?));
        let was_linked = std::mem::replace(&mut is_linked, !is_last && links_two_amounts(&label));
        let plain = tidy(label.trim_end().trim_end_matches(" or").trim_end_matches(" and"));
        if is_linked {
            entry.price.push_str(if label.trim().is_empty() { " / " } else { &label });
        } else if is_prose(&plain) && !plain.starts_with("for ") && !label.contains([':', '-', '–'])
            || (states_a_condition(&plain)
                && !group[1].follows_gap
                && !plain.starts_with(char::is_uppercase)
                && !plain.starts_with('('))
        {
            return None;
        } else if let Some(purpose) = plain.strip_prefix("for ").filter(|_| !was_linked) {
            entry.variant = purpose.trim_start_matches("the ").into();
        } else if was_linked
            || plain.starts_with(['(', '+'])
            || (is_variant_label(&plain) && !(plain.starts_with(char::is_uppercase) && plain.contains(' ')))
            || (plain.starts_with(char::is_lowercase) && !group[1].follows_gap && is_qualifier(&plain))
        {
            add_tail(entry, &group[1..]);
        } else if !plain.is_empty() {
            entry.name = tidy(&group[1].text);
            entry.description = joined(&group[2..]).trim().into();
            split_off_description(entry);
        }
    }
    Some(entries)
}

fn is_qualifier(text: &str) -> bool {
    words(text)
        .first()
        .is_some_and(|first| is_among(first, "extra plus per each only including includes incl excl if when with"))
}

/// In `Cut: short £30, long £40` and `Latte small £3 large £4`, the labels are variants of one name.
fn with_variants(mut entries: Vec<Entry>) -> Vec<Entry> {
    let [first, others @ ..] = &mut entries[..] else { return entries };
    if others.is_empty() {
        return entries;
    }
    let by_colon =
        first.name.split_once(": ").or_else(|| first.name.split_once(" - ")).or_else(|| first.name.split_once(" – "));
    let by_word = || {
        let starts = first.name.match_indices(' ').map(|(space, _)| first.name.split_at(space));
        starts.into_iter().find(|(_, last)| is_variant_label(last.trim_matches([' ', '('])))
    };
    let are_variants = others.iter().all(|other| is_variant_label(other.name.trim_start_matches("or ")));
    let (name, variant) =
        match by_colon.or_else(|| by_word().filter(|_| are_variants && !is_variant_label(&first.name))) {
            _ if !first.variant.is_empty() || (!first.description.is_empty() && first.description.len() < 30) => (
                first.name.clone(),
                std::mem::take(if first.variant.is_empty() { &mut first.description } else { &mut first.variant }),
            ),
            Some((name, variant)) => (name.to_owned(), variant.trim_matches([' ', '(', ')']).to_owned()),
            None if are_variants
                && !is_variant_label(&first.name)
                && (first.name.len() > 12 || others[0].name.starts_with(char::is_lowercase)) =>
            {
                (first.name.clone(), String::new())
            }
            None => return entries,
        };
    (first.name, first.variant) = (name.clone(), variant);
    for other in others {
        other.variant = std::mem::replace(&mut other.name, name.clone()).trim_start_matches("or ").into();
    }
    entries
}

/// `All prices include VAT`, which describes no one item.
pub fn speaks_of_all_prices(text: &str) -> bool {
    words(text).iter().any(|word| is_among(word, "prices preise prix tarifs precios prijzen prezzi"))
}
