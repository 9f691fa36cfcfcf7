//! Whether words say that tax is included.

use super::{
    Tax,
    tokens::{Cursor, Lexeme},
    vocabulary::{EXCLUDED, GROSS, INCLUDED, NET, STATUTORY, TAX, WITH, WITHOUT},
};

/// `+ VAT`, `inkl. 19% MwSt.`, `IVA no incluido`, `TTC`.
pub(super) fn take(cursor: &mut Cursor) -> Option<Tax> {
    take_named(cursor).or_else(|| either(cursor, GROSS, NET))
}

fn take_named(cursor: &mut Cursor) -> Option<Tax> {
    cursor.attempt(|cursor| {
        let before = either(cursor, WITH, WITHOUT);
        while cursor.take(STATUTORY) {}
        skip_rate(cursor);
        cursor.expect(TAX)?;
        skip_rate(cursor);
        before.or_else(|| either(cursor, INCLUDED, EXCLUDED))
    })
}

fn either(cursor: &mut Cursor, included: &'static str, excluded: &'static str) -> Option<Tax> {
    if cursor.take(excluded) { Some(Tax::Excluded) } else { cursor.take(included).then_some(Tax::Included) }
}

fn skip_rate(cursor: &mut Cursor) {
    cursor.attempt(|cursor| {
        cursor.take("at|@|(|von|de|del|al");
        cursor.take_lexeme(&Lexeme::Number)?;
        cursor.expect("%|% )")
    });
}

/// What a header or a sentence says about tax, if it says one thing, and its other words.
pub fn split_off(text: &str) -> (Option<Tax>, String) {
    let mut cursor = Cursor::new(text);
    let (mut said, mut others) = (Vec::new(), String::new());
    while let Some(token) = cursor.peek().cloned() {
        if let Some(tax) = take(&mut cursor) {
            said.push(tax);
        } else {
            others.extend([if token.after_space { " " } else { "" }, token.text]);
            cursor.position += 1;
        }
    }
    said.dedup();
    (if let [tax] = said[..] { Some(tax) } else { None }, others)
}
