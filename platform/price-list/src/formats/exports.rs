//! What the exports of several programs have in common.

use prices::price::{Charge, Price};

/// For exports that write 0 where no price has been set.
pub fn zero_is_unpriced(price: &mut Price) -> Result<(), String> {
    if price.charge == Charge::Free {
        price.charge = Charge::Quote;
    }
    Ok(())
}

/// The first of a list such as `Clothing > Shirts, Sale`, in which `\,` is a comma.
pub fn first_category(list: &str, separator: char) -> String {
    let end = list.match_indices(separator).map(|(index, _)| index).find(|index| !list[..*index].ends_with('\\'));
    list[..end.unwrap_or(list.len())].replace('\\', "")
}

/// `Pantry > Pickled veg` for `/pantry/pickled-veg`.
pub fn category_from_slug(slug: &str) -> String {
    let title = |part: &str| {
        let mut letters = part.trim().chars().map(|c| if c == '-' { ' ' } else { c });
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
    };
    slug.split('/').filter(|part| !part.trim().is_empty()).map(title).collect::<Vec<_>>().join(" > ")
}
