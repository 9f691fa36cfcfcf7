//! What one amount buys. Units that we know are put into English; others stay as written, in lower case.

use std::{collections::HashMap, sync::LazyLock};

use super::{
    MAX_UNIT, fold, tax,
    tokens::{Cursor, Lexeme},
    vocabulary as words,
};
use crate::money::{Currency, Decimal};

/// Singular, plural and other spellings, folded and without dots or spaces.
const UNITS: &[(&str, &str, &str)] = &[
    ("hour", "hours", "h hr hrs stunde stunden std heure heures hora horas uur uren u ora ore"),
    ("minute", "minutes", "min mins minuten minuto minutos minuut minuti minut мин"),
    ("day", "days", "tag tage jour jours journee dia dias dag dagen giorno giorni giornata"),
    ("half day", "half days", "half-day halbtag demi-journee dagdeel"),
    ("night", "nights", "nacht nachte nachten nuit nuits nuitee noche noches notte notti"),
    ("week", "weeks", "wk wks woche wochen semaine semaines semana semanas weken settimana settimane"),
    ("month", "months", "mo mth calendarmonth monat monate mois mes meses maand maanden mnd mese mesi"),
    ("year", "years", "yr yrs annum jahr jahre an ans annee ano anos jaar anno anni"),
    ("each", "items", "ea item"),
    ("piece", "pieces", "pc pcs pce stuck stueck stk st pieza piezas stuk stuks pezzo pezzi pz szt шт"),
    ("unit", "units", "einheit unite unites unidad unidades ud uds eenheid unita"),
    ("person", "people", "persons pers personen personne personnes persona personas persoon persone"),
    ("kg", "kg", "kgs kilo kilos kilogram kilograms kilogramm kilogramme kilogramo chilo"),
    ("g", "g", "gr gram grams gramm gramme grammes gramos grammi"),
    ("tonne", "tonnes", "tonnen tonelada tonnellata"),
    ("lb", "lb", "lbs"),
    ("oz", "oz", "ounce ounces"),
    ("litre", "litres", "l lt ltr liter liters litro litros litri"),
    ("ml", "ml", ""),
    ("cl", "cl", ""),
    ("gallon", "gallons", "gal"),
    ("m", "m", "metre metres meter meters metro metros metri mtr mt mts"),
    ("linear metre", "linear metres", "lm lfm lfdm linearmeter runningmetre metrelineaire metrolineal strekkendemeter"),
    (
        "m²",
        "m²",
        "m2 m^2 sqm qm mq squaremetre squaremetres squaremeter squaremeters sqmetre quadratmeter \
        metrecarre metrescarres metrocuadrado metroscuadrados vierkantemeter metroquadro metroquadrato",
    ),
    ("m³", "m³", "m3 m^3 cbm cubicmetre cubicmetres cubicmeter kubikmeter metrecube metrocubico kuub metrocubo"),
    ("cm", "cm", ""),
    ("km", "km", "kilometre kilometres kilometer kilometers kilometro chilometro"),
    ("mile", "miles", ""),
    ("ft", "ft", "foot feet"),
    ("ft²", "ft²", "ft2 sqft squarefoot squarefeet"),
    ("kwh", "kwh", ""),
    ("page", "pages", "seite seiten pagina paginas pagine"),
    ("word", "words", "wort worter mot mots palabra palabras woord woorden parola parole"),
    ("box", "boxes", "bx boite boites caja cajas doos scatola"),
    ("pack", "packs", "pk pkg packung paquet paquete pak confezione"),
    ("bag", "bags", "beutel sac saco bolsa zak sacco"),
    ("bottle", "bottles", "btl flasche flaschen bouteille bouteilles botella botellas fles flessen bottiglia"),
    ("roll", "rolls", "rolle rollen rouleau rollo rol rotolo"),
    ("pair", "pairs", "paar paire paio"),
    ("dozen", "dozen", "doz dutzend douzaine docena dozijn dozzina"),
    ("session", "sessions", "sitzung seance seances sesion sesiones sessie seduta"),
    ("pallet", "pallets", ""),
    ("case", "cases", ""),
    ("set", "sets", ""),
    ("sheet", "sheets", ""),
    ("visit", "visits", ""),
    ("lesson", "lessons", ""),
    ("room", "rooms", ""),
    ("user", "users", ""),
    ("seat", "seats", ""),
    ("head", "heads", ""),
    ("guest", "guests", ""),
    ("copy", "copies", ""),
    ("board", "boards", ""),
];

/// Words that are a "per" and a unit in one.
const ADVERBS: &[(&str, &str)] = &[
    ("each", "each|ea|apiece|cad|cadauno|c / u"),
    ("hour", "hourly|ph|pu|stundlich"),
    ("day", "daily|pd|taglich"),
    ("week", "weekly|pw|wochentlich"),
    ("month", "monthly|pcm|pm|monatlich|mtl|mensuel|mensual|mensuales|maandelijks|mensile"),
    ("year", "yearly|annually|pa|jahrlich|annuel|anual|jaarlijks|annuo"),
    ("person", "pp"),
    ("person per night", "pppn"),
];

static SPELLINGS: LazyLock<HashMap<String, (&str, &str)>> = LazyLock::new(|| {
    let spellings = UNITS.iter().flat_map(|&(one, many, others)| {
        [one, many].into_iter().chain(others.split_whitespace()).map(move |spelling| (key(spelling), (one, many)))
    });
    spellings.collect()
});

fn key(text: &str) -> String {
    fold(text).replace([' ', '.'], "")
}

fn known(text: &str) -> Option<(&'static str, &'static str)> {
    SPELLINGS.get(&key(text)).copied()
}

pub fn is_known(text: &str) -> bool {
    known(text).is_some()
}

/// Whether `text` is nothing but a length of time, a weight or the like: `45 min`, `1.5 l`, `60-90 mins`, `1hr 30min`.
pub fn is_size(text: &str) -> bool {
    if text.len() > 40 || !text.starts_with(|c: char| c.is_ascii_digit()) {
        return false;
    }
    let (mut cursor, mut is_named) = (Cursor::new(text), false);
    while take_size(&mut cursor) {
        cursor.attempt(|cursor| cursor.expect("-|to|/").and_then(|()| cursor.take_lexeme(&Lexeme::Number)));
        cursor.take("-");
        is_named |= take_known(&mut cursor).is_some_and(|unit| unit != "each") || cursor.take("mm|'|\"|″|”|inch|mls");
    }
    is_named && cursor.peek().is_none()
}

/// Whether a quantity in `unit` is a plain count of things.
pub fn counts_things(unit: &str) -> bool {
    matches!(unit, "each" | "piece" | "unit")
}

pub fn is_period(unit: &str) -> bool {
    matches!(unit, "hour" | "half day" | "day" | "night" | "week" | "month" | "year")
}

pub fn is_measure(unit: &str) -> bool {
    matches!(
        unit,
        "kg" | "g"
            | "tonne"
            | "lb"
            | "oz"
            | "litre"
            | "ml"
            | "cl"
            | "gallon"
            | "m"
            | "linear metre"
            | "m²"
            | "m³"
            | "ft"
            | "ft²"
    )
}

/// A unit that we know, by its name or a word such as `hourly`.
pub fn recognise(word: &str) -> Option<String> {
    let by_adverb =
        || ADVERBS.iter().find(|(_, adverbs)| adverbs.split('|').any(|adverb| adverb == word)).map(|(unit, _)| *unit);
    known(word).map(|(one, _)| one).or_else(by_adverb).map(String::from)
}

/// `500 g` from `500.0` and `g`.
pub fn of_size(count: &str, name: &str) -> Option<String> {
    let count = count.parse::<Decimal>().ok().filter(|count| *count > Decimal::ZERO && !name.is_empty())?;
    read(&format!("{} {name}", count.normalize()))
}

/// `3 hours`, `1 kg`, `2 × box of 50`.
pub fn counted(quantity: &str, unit: Option<&str>) -> String {
    match unit.filter(|unit| *unit != "each").map(|unit| (unit, known(unit))) {
        None => quantity.into(),
        Some((unit, Some((one, many)))) if one == unit => {
            format!("{quantity} {}", if quantity == "1" { one } else { many })
        }
        Some((unit, _)) => format!("{quantity} × {unit}"),
    }
}

/// Reads text that holds only a unit, such as a cell of a unit column.
pub fn read(text: &str) -> Option<String> {
    let mut cursor = Cursor::new(text);
    let phrase = take(&mut cursor).filter(|_| cursor.peek().is_none());
    let unit: String =
        phrase.unwrap_or_else(|| tidy(text)).chars().filter(|c| !c.is_control()).take(MAX_UNIT).collect();
    Some(unit).filter(|unit| unit.chars().any(char::is_alphanumeric) && unit != "1")
}

fn tidy(text: &str) -> String {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    let name = text.trim_start_matches(|c: char| c.is_ascii_digit() || matches!(c, '.' | ','));
    match (&text[..text.len() - name.len()], known(&name.replace("(s)", ""))) {
        ("" | "1", Some((one, _))) => one.into(),
        (count, Some((_, many))) => format!("{count} {many}"),
        (_, None) => text,
    }
}

/// `per hour`, `/m²`, `each`, `pro 100 g`, `per person per night`, or a known unit by itself.
pub(super) fn take(cursor: &mut Cursor) -> Option<String> {
    let introduced = cursor.attempt(|cursor| {
        // `for children` names a buyer, not a unit.
        let needs_measure = cursor.sees(words::LOOSE_PER) && !cursor.sees("for each");
        cursor.expect(words::PER)?;
        take_noun(cursor).filter(|unit| !needs_measure || is_known(unit) || unit.contains(|c: char| c.is_ascii_digit()))
    });
    let mut unit = introduced
        .or_else(|| ADVERBS.iter().find(|(_, adverbs)| cursor.take(adverbs)).map(|(unit, _)| (*unit).into()))
        .or_else(|| take_known(cursor).map(String::from))?;
    while let Some(next) = cursor.attempt(|cursor| cursor.expect(words::AND_PER).and_then(|()| take_noun(cursor))) {
        unit = format!("{unit} per {next}");
    }
    Some(unit).filter(|unit| unit.chars().count() <= MAX_UNIT)
}

/// The unit after a quantity: `2 hours`, `10 boards`.
pub(super) fn take_counted(cursor: &mut Cursor) -> Option<String> {
    if cursor.sees(words::MINIMUM) {
        return None;
    }
    take_known(cursor).map(String::from).or_else(|| take_word(cursor).map(str::to_lowercase))
}

fn take_noun(cursor: &mut Cursor) -> Option<String> {
    if let Some(Lexeme::Quoted(unit)) = cursor.peek().map(|token| token.lexeme.clone()) {
        cursor.position += 1;
        return Some(unit).filter(|unit| !unit.trim().is_empty());
    }
    let first = cursor.position;
    let sized = take_size(cursor);
    if take_known(cursor).is_some() {
        // `25 kg bag` goes on; `hour weekends` is a condition that we cannot hold.
        if sized {
            take_word(cursor);
        }
    } else if take_word(cursor).is_some() {
        // `119/179 OEM` is two prices, but `3/6 eggs` and `12/50 labels` are packs.
        let count = cursor.text_since(first).split(' ').next().and_then(|count| count.parse::<u32>().ok());
        let is_odd = count.is_some_and(|count| count > 12 && count % 10 != 0 && count % 12 != 0 && count % 25 != 0);
        if is_odd && cursor.text_since(first - 1).starts_with('/') {
            return None;
        }
        if take_known(cursor).is_none() {
            take_word(cursor);
        }
    } else if !sized || (cursor.text_since(first - 1).starts_with('/') && !cursor.text_since(first).starts_with("100"))
    {
        // `10/15` is two prices.
        return None;
    }
    let name = tidy(cursor.text_since(first));
    let contents = cursor.attempt(|cursor| {
        cursor.expect(words::OF)?;
        let first = cursor.position;
        take_size(cursor).then_some(())?;
        take_known(cursor);
        Some(tidy(cursor.text_since(first)))
    });
    Some(contents.map_or(name.clone(), |contents| format!("{name} of {contents}")))
}

/// `500`, `4x250`.
fn take_size(cursor: &mut Cursor) -> bool {
    let found = cursor.take_lexeme(&Lexeme::Number).is_some();
    if found {
        cursor.attempt(|cursor| cursor.expect("x|×").and_then(|()| cursor.take_lexeme(&Lexeme::Number)));
    }
    found
}

pub(super) fn take_known(cursor: &mut Cursor) -> Option<&'static str> {
    let first = cursor.position;
    (1..=3).rev().find_map(|length| {
        cursor.attempt(|cursor| {
            for _ in 0..length {
                cursor.peek()?;
                cursor.position += 1;
            }
            known(cursor.text_since(first)).map(|(one, _)| one)
        })
    })
}

/// A word that means nothing else in a price, with whatever is joined to it: `a4`, `call-out`.
fn take_word<'a>(cursor: &mut Cursor<'a>) -> Option<&'a str> {
    use words::{FREE, FROM, MINIMUM, MINIMUM_CHARGE, PREAMBLE, QUALIFIER, SALE, SEPARATOR, TAX, TO, WAS};
    let first = cursor.position;
    let is_word = |cursor: &Cursor| cursor.peek().is_some_and(|token| token.text.starts_with(char::is_alphabetic));
    let reserved = [FREE, FROM, MINIMUM, MINIMUM_CHARGE, PREAMBLE, QUALIFIER, SALE, SEPARATOR, TAX, TO, WAS];
    let paper_size = cursor.rest().as_bytes().get(1).is_some_and(u8::is_ascii_digit);
    if !is_word(cursor) || (!paper_size && reserved.iter().any(|phrases| cursor.sees(phrases))) {
        return None;
    }
    let token = cursor.peek()?;
    let is_currency = Currency::from_sign(token.text, Currency::EUR).is_some();
    if token.lexeme == Lexeme::Date || is_currency || tax::take(cursor).is_some() {
        cursor.position = first;
        return None;
    }
    cursor.position += 1;
    while cursor.peek().is_some_and(|token| !token.after_space && token.text.starts_with(char::is_alphanumeric))
        || cursor.peek().is_some_and(|token| !token.after_space && token.text == "-")
    {
        cursor.position += 1;
    }
    Some(cursor.text_since(first).trim_end_matches('.'))
}
