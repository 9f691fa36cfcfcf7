//! What the sums between columns say about them: a total, a profit or a tax shows itself in any language.

use prices::money::Decimal;

use super::table::Table;

/// Whether nearly all rows pass, and at least two.
fn holds<T>(rows: &[T], test: impl Fn(&T) -> bool) -> bool {
    rows.len() >= 2 && rows.iter().filter(|row| test(row)).count() * 10 >= rows.len() * 9
}

fn is_close(one: Decimal, other: Decimal) -> bool {
    (one - other).abs() <= Decimal::new(2, 2)
}

pub fn is_sum(table: &Table, one: usize, other: usize, sum: usize) -> bool {
    let rows = table.amounts([one, other, sum]);
    let adds_up = |[one, other, sum]: &[Decimal; 3]| is_close(one + other, *sum);
    rows.iter().any(|row| !row[0].is_zero() && !row[1].is_zero()) && (holds(&rows, adds_up) || rows.iter().all(adds_up))
}

pub fn is_product(table: &Table, one: usize, other: usize, product: usize) -> bool {
    let rows = table.amounts([one, other, product]);
    let multiplies =
        |[one, other, product]: &[Decimal; 3]| one.checked_mul(*other).is_some_and(|it| is_close(it, *product));
    rows.iter().any(|row| row[0] > Decimal::ONE && row[1] > Decimal::ONE) && holds(&rows, multiplies)
}

/// Whether `high` is always `low` plus the same share, as a price with tax or a mark-up is.
pub fn is_marked_up(table: &Table, low: usize, high: usize) -> bool {
    let ratios: Vec<Decimal> =
        table.amounts([low, high]).iter().filter_map(|[low, high]| high.checked_div(*low)).collect();
    let is_like_first = |ratio: &Decimal| (ratio - ratios[0]).abs() < Decimal::new(1, 2);
    ratios.len() >= 3 && ratios[0] > Decimal::ONE && holds(&ratios, is_like_first)
}

pub fn is_mostly_dearer(table: &Table, one: usize, other: usize) -> bool {
    table.amounts([one, other]).iter().map(|[one, other]| one.cmp(other) as i32).sum::<i32>() > 0
}

/// Whether two columns move together, as two prices of one thing do and a price and a stock do not.
pub fn are_alike(table: &Table, one: usize, other: usize) -> bool {
    let rows = table.amounts([one, other]);
    let is_near = |[one, other]: &&[Decimal; 2]| *one <= other * Decimal::TEN && *other <= one * Decimal::TEN;
    let (higher, lower) = (rows.iter().filter(|[a, b]| a > b).count(), rows.iter().filter(|[a, b]| a < b).count());
    rows.iter().filter(is_near).count() * 10 >= rows.len() * 8 && higher.min(lower) * 5 <= rows.len()
}

/// Whether it numbers its rows, perhaps afresh in each section.
pub fn is_counter(table: &Table, index: usize) -> bool {
    let values = table.amounts([index]);
    let steps = values.windows(2).filter(|pair| pair[1][0] == pair[0][0] + Decimal::ONE).count();
    table.fields[index].profile.money == 0 && steps > 0 && steps * 10 >= (values.len() - 1) * 7
}

/// Whether it holds the usual lengths of appointments, in minutes.
pub fn looks_like_minutes(table: &Table, index: usize) -> bool {
    let values = table.amounts([index]);
    let is_among = |lengths: &[u32], value: Decimal| lengths.iter().any(|length| value == (*length).into());
    let usual = values.iter().filter(|[value]| is_among(&[15, 30, 45, 60, 75, 90, 120, 150, 180, 240], *value)).count();
    let is_round = |[value]: &[Decimal; 1]| (value % Decimal::from(5)).is_zero() && *value <= 480.into();
    table.fields[index].profile.money == 0
        && values.len() >= 2
        && values.iter().all(is_round)
        && usual * 4 >= values.len() * 3
}
