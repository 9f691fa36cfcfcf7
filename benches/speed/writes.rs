//! Durable enquiries, beside stock rmcp writing three rows with sqlx in one transaction each.

use std::time::{Duration, Instant};

use futures_util::future::join_all;
use serde_json::json;
use tokio::process::Command;

use crate::{
    client::{Connection, MODERN, tool_call},
    median,
    server::{Server, Site},
    stock, verdict,
};

const SUPPLIERS: usize = 1_000;

async fn per_second(server: &Server, writers: usize, round: usize) -> f64 {
    let start = Instant::now();
    let writing = (0..writers).map(async |writer| {
        let (mut connection, mut sent) = (Connection::to(server).await, 0);
        while start.elapsed() < Duration::from_secs(2) {
            let request_id = format!("request-{writers}-{round}-{writer}-{sent:08}");
            let enquiry = json!({ "subject": "Leaking boiler", "initial_message": "Could somebody come this week?", "request_id": request_id });
            connection.send(&tool_call(&format!("/s/s{}/mcp", (writer * 31 + sent * 7) % SUPPLIERS), MODERN, "create_enquiry", enquiry)).await;
            sent += 1;
        }
        sent as f64
    });
    join_all(writing).await.iter().sum::<f64>() / start.elapsed().as_secs_f64()
}

pub async fn run() {
    let (site, theirs) = (Site::new().await, Site::new().await);
    site.add_suppliers(
        (0..SUPPLIERS).map(|number| json!({ "slug": format!("s{number}"), "name": "Supplier", "plan": "bench" })),
    )
    .await;
    let ours = site.serve(&[]).await;
    let mut command = Command::new(std::env::current_exe().unwrap());
    let stock = Server::start(
        command
            .env(stock::ANSWER_VARIABLE, r#"{"state":"waiting"}"#)
            .env(stock::DATABASE_VARIABLE, theirs.database_url()),
    )
    .await;
    println!("\nDurable enquiries to {SUPPLIERS} suppliers that get no mail, median of 3 rounds in turns");
    for (writers, target) in [(64, 2.0), (1, 1.0)] {
        let mut rates = [Vec::new(), Vec::new()];
        for round in 0..3 {
            rates[0].push(per_second(&stock, writers, round).await);
            rates[1].push(per_second(&ours, writers, round).await);
            // Our background indexing must not be charged to the baseline's next round.
            while site.count("conversations WHERE indexed < position").await > 0 {
                tokio::time::sleep(Duration::from_millis(200)).await;
            }
        }
        let [stock, ours] = rates.map(median);
        let what = format!("{writers} writing, a second: stock {stock:.0}, ours {ours:.0}");
        verdict(&what, format!("{:.1}x", ours / stock), &format!("at least {target}x"), ours >= target * stock);
    }
}
