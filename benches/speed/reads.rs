//! `get_services` at 1,000 suppliers, with limits and metering on, beside stock rmcp giving the same answer.

use std::time::{Duration, Instant};

use futures_util::future::join_all;
use serde_json::{Value, json};
use tokio::process::Command;

use crate::{
    client::{Connection, MODERN, tool_call},
    median,
    server::{Server, Site},
    stock, verdict,
};

const SUPPLIERS: usize = 1_000;
const CONNECTIONS: usize = 32;
const ROUNDS: usize = 5;
const ROUND: Duration = Duration::from_secs(2);

fn supplier(number: usize) -> Value {
    let description = "Carried out on site by a qualified engineer, with all parts checked against the maker's schedule, \
                       a written report the same day, and twelve months' guarantee on the work.";
    let service = |n| json!({ "name": format!("Maintenance visit {n}"), "category": "Maintenance", "description": description, "price": "£85" });
    json!({ "slug": format!("s{number}"), "name": format!("Supplier {number}"), "plan": "bench", "services": (0..20).map(service).collect::<Vec<_>>() })
}

/// Calls a second, and calls per second of the server's CPU time.
async fn round(server: &Server, requests: &[Vec<u8>]) -> (f64, f64) {
    let (cpu, start) = (server.cpu_seconds(), Instant::now());
    let callers = (0..CONNECTIONS).map(async |caller| {
        let (mut connection, mut calls) = (Connection::to(server).await, 0);
        while start.elapsed() < ROUND {
            connection.send(&requests[(caller * 31 + calls * 7) % requests.len()]).await;
            calls += 1;
        }
        calls as f64
    });
    let calls: f64 = join_all(callers).await.iter().sum();
    (calls / start.elapsed().as_secs_f64(), calls / (server.cpu_seconds() - cpu))
}

pub async fn run() {
    let site = Site::new().await;
    site.add_suppliers((0..SUPPLIERS).map(supplier)).await;
    let ours = site.serve(&[]).await;
    println!("\nCatalogue reads: {SUPPLIERS} suppliers, {CONNECTIONS} connections, median of {ROUNDS} rounds in turns");
    verdict("Memory after start", format!("{:.0} MB", ours.megabytes()), "under 60 MB", ours.megabytes() < 60.0);
    let mut connection = Connection::to(&ours).await;
    let answer = connection.call("/s/s0/mcp", "get_services", json!({})).await.to_string();
    let stock = Server::start(Command::new(std::env::current_exe().unwrap()).env(stock::ANSWER_VARIABLE, answer)).await;

    for version in [MODERN, "2025-11-25"] {
        let requests: Vec<_> =
            (0..SUPPLIERS).map(|n| tool_call(&format!("/s/s{n}/mcp"), version, "get_services", json!({}))).collect();
        for request in &requests {
            connection.send(request).await;
        }
        let answer = connection.send(&requests[0]).await.to_vec();
        assert_eq!(answer, Connection::to(&stock).await.send(&requests[0]).await, "the answers must be the same bytes");
        if version == MODERN {
            let idle = ours.megabytes();
            verdict("Memory, idle, after every supplier was read", format!("{idle:.0} MB"), "under 60 MB", idle < 60.0);
        }
        let mut rounds = [Vec::new(), Vec::new()];
        for _ in 0..ROUNDS {
            rounds[0].push(round(&stock, &requests).await);
            rounds[1].push(round(&ours, &requests).await);
        }
        let [(stock_rate, stock_cpu), (our_rate, our_cpu)] = rounds.map(|rounds| {
            let (rates, per_cpu) = rounds.into_iter().unzip();
            (median(rates), median(per_cpu))
        });
        println!("{version}, an answer of {} bytes", answer.len());
        let what = format!("  calls per CPU-second: stock {stock_cpu:.0}, ours {our_cpu:.0}");
        verdict(&what, format!("{:.1}x", our_cpu / stock_cpu), "at least 4x", our_cpu >= 4.0 * stock_cpu);
        let what = format!("  calls a second: stock {stock_rate:.0}, ours {our_rate:.0}");
        verdict(&what, format!("{:.1}x", our_rate / stock_rate), "at least 3x", our_rate >= 3.0 * stock_rate);
    }
    println!("Memory at the end, with both protocols' answers remembered: {:.0} MB", ours.megabytes());
}
