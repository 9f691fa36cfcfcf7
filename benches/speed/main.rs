//! Measures the release binary over loopback: `cargo bench -- [PART]…`. Linux only, since it reads `/proc`.
//!
//! It runs on SQLite, or on PostgreSQL when `TRADEDOOR_TEST_POSTGRES` is set as for the tests. The parts that
//! search use the model in `TRADEDOOR_TEST_MODEL`, or else download it.

mod catalogue;
mod client;
mod conversations;
mod reads;
mod relevance;
mod search;
mod server;
mod stock;
mod writes;

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let asked: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let wants = |part: &str| asked.is_empty() || asked.iter().any(|asked| asked == part);
    if let Ok(answer) = std::env::var(stock::ANSWER_VARIABLE) {
        return stock::serve(&answer);
    }
    if wants("reads") {
        reads::run().await;
    }
    if wants("writes") {
        writes::run().await;
    }
    if wants("conversation") {
        conversations::long().await;
    }
    if wants("inbox") {
        conversations::inbox().await;
    }
    if wants("catalogue") {
        catalogue::run().await;
    }
    if wants("search") {
        search::run().await;
    }
    if let Some(at) = asked.iter().position(|asked| asked == "relevance") {
        relevance::run(asked.get(at + 1).expect("give the data's folder: relevance FOLDER").as_ref()).await;
    }
}

/// Prints a figure with its target, and says so when it is missed.
fn verdict(what: &str, figure: String, target: &str, is_met: bool) {
    println!("{what:<58} {figure:>12}   target {target}{}", if is_met { "" } else { "   MISSED" });
}

fn within_2x(what: &str, small_ms: f64, large_ms: f64) {
    let what = format!("{what}: {small_ms:.2} ms, then {large_ms:.2} ms");
    verdict(&what, format!("{:.2}x", large_ms / small_ms), "at most 2x", large_ms <= 2.0 * small_ms);
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
