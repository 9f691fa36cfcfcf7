//! How often `search_suppliers` finds the industry that the US Census Bureau gave an entry of its NAICS index.

use std::path::Path;

use serde_json::{Value, json};

use crate::{client::Connection, search::indexed, server::Site, verdict};

fn lines(folder: &Path, name: &str) -> Vec<Value> {
    let text = std::fs::read_to_string(folder.join(name)).unwrap_or_else(|error| panic!("cannot read {name}: {error}"));
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// `folder` holds `profiles.jsonl` (`code`, `title`, `description`) and `queries.jsonl` (`query`, `code`).
pub async fn run(folder: &Path) {
    let (profiles, queries, site) =
        (lines(folder, "profiles.jsonl"), lines(folder, "queries.jsonl"), Site::new().await);
    let supplier = |p: &Value| json!({ "slug": p["code"], "name": p["title"], "description": p["description"] });
    site.add_suppliers(profiles.iter().map(supplier)).await;
    println!("\nRelevance: {} suppliers, {} queries", profiles.len(), queries.len());
    for has_model in [false, true] {
        let server = if has_model { site.serve_with_model().await } else { site.serve(&[]).await };
        indexed(&server, has_model).await;
        let (mut connection, mut first, mut top_ten, mut nobody) = (Connection::to(&server).await, 0, 0, 0);
        for query in &queries {
            let found = connection.call("/mcp", "search_suppliers", json!({ "query": query["query"] })).await;
            let suppliers = found["suppliers"].as_array().unwrap();
            let rank = suppliers.iter().position(|supplier| supplier["slug"] == query["code"]);
            first += usize::from(rank == Some(0));
            top_ten += usize::from(rank.is_some());
            nobody += usize::from(suppliers.is_empty());
        }
        let [first, top_ten, nobody] =
            [first, top_ten, nobody].map(|count| 100.0 * count as f64 / queries.len() as f64);
        if has_model {
            verdict("With the model: the right one first", format!("{first:.1}%"), "at least 47%", first >= 47.0);
            verdict("  in the top ten", format!("{top_ten:.1}%"), "at least 85%", top_ten >= 85.0);
            println!("  nobody fits: {nobody:.1}%");
        } else {
            println!("Keywords alone: {first:.1}% first, {top_ten:.1}% in the top ten, nobody fits: {nobody:.1}%");
        }
    }
}
