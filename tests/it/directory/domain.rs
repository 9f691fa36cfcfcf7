//! Proofs of a domain, against a web server and a name server of the test's own.

use std::sync::{Arc, Mutex};

use platform::{Reach, directory::DirectorySettings};
use serde_json::{Value, json};
use tokio::net::{TcpListener, UdpSocket};

use crate::world::{Browser, Seen, Setup, World};

type Published = Arc<Mutex<String>>;

async fn website(file: Published) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/about?us", listener.local_addr().unwrap());
    let serve = axum::routing::get(async move || file.lock().unwrap().clone());
    tokio::spawn(async { axum::serve(listener, axum::Router::new().route("/.well-known/tradedoor.txt", serve)).await });
    url
}

/// Knows one TXT record, at `_tradedoor.acme.example`.
async fn name_server(record: Published) -> std::net::SocketAddr {
    const QUESTION: &[u8] = b"\x0a_tradedoor\x04acme\x07example\0\0\x10\0\x01";
    let socket = UdpSocket::bind("127.0.0.1:0").await.unwrap();
    let address = socket.local_addr().unwrap();
    tokio::spawn(async move {
        let mut query = [0; 512];
        while let Ok((_, asker)) = socket.recv_from(&mut query).await {
            let question = &query[12..query.iter().skip(12).position(|byte| *byte == 0).unwrap() + 17];
            let text = record.lock().unwrap().clone();
            let is_known = question.eq_ignore_ascii_case(QUESTION) && !text.is_empty();
            let header = [0x85, if is_known { 0x80 } else { 0x83 }, 0, 1, 0, is_known.into(), 0, 0, 0, 0];
            let mut answer = [&query[..2], &header, question].concat();
            if is_known {
                answer.extend([0xc0, 12, 0, 16, 0, 1, 0, 0, 0, 60, 0, text.len() as u8 + 1, text.len() as u8]);
                answer.extend(text.bytes());
            }
            socket.send_to(&answer, asker).await.unwrap();
        }
    });
    address
}

/// Sets the website, and returns the owner with the text to publish.
async fn claim(world: &World, slug: &str, website: &str) -> (Browser, String) {
    let owner = world.owner(slug).await;
    owner.post("/admin/profile", &[("name", slug), ("description", "Plumbers."), ("website", website)]).await.is(303);
    let text = owner.get("/admin/directory").await.between("tradedoor-verification=", "<").to_owned();
    (owner, format!("tradedoor-verification={text}"))
}

async fn check(owner: &Browser, method: &str) -> Seen {
    owner.post("/admin/directory/proof", &[("method", method)]).await
}

async fn verified_domain(world: &World) -> Value {
    world.indexed().await;
    world.directory().call("search_suppliers", json!({ "query": "acme" })).await["suppliers"][0]["verified_domain"]
        .take()
}

#[tokio::test]
async fn a_file_proves_a_domain_for_one_supplier_until_the_website_changes() {
    let (world, file) = (World::new().await, Published::default());
    let (agent, site) = (world.supplier("acme").await, website(file.clone()).await);
    world.supplier("impostor").await;
    let ((owner, text), (impostor, _)) = (claim(&world, "acme", &site).await, claim(&world, "impostor", &site).await);
    check(&owner, "file").await.is(422).shows("not a line of it");
    world.browser().get("/s/acme").await.shows("No verified domain");

    *file.lock().unwrap() = format!("{text}\r\n");
    check(&impostor, "file").await.is(422);
    check(&owner, "file").await.is(303);
    assert_eq!(verified_domain(&world).await, "127.0.0.1");
    assert_eq!(agent.call("get_provider_info", json!({})).await["domain_verified"], true);
    for path in ["/s/acme", "/?q=acme"] {
        world.browser().get(path).await.shows("Verified domain: 127.0.0.1");
    }
    claim(&world, "acme", "https://bank.example").await;
    assert_eq!(verified_domain(&world).await, Value::Null);
}

#[tokio::test]
async fn a_dns_record_proves_a_domain() {
    let record = Published::default();
    let directory = DirectorySettings { name_server: Some(name_server(record.clone()).await), model: None };
    let world = World::with(Setup { directory, ..Default::default() }).await;
    world.supplier("acme").await;
    let (owner, text) = claim(&world, "acme", "www.acme.example").await;
    for wrong in ["", "tradedoor-verification=babab"] {
        *record.lock().unwrap() = wrong.into();
        check(&owner, "dns").await.is(422).shows("No TXT record");
    }
    *record.lock().unwrap() = text;
    check(&owner, "dns").await.is(303);
    assert_eq!(verified_domain(&world).await, "www.acme.example");
}

#[tokio::test]
async fn a_check_reaches_no_private_address() {
    let (world, file) = (World::with(Setup { reach: Reach::Public, ..Default::default() }).await, Published::default());
    world.supplier("acme").await;
    let (owner, text) = claim(&world, "acme", &website(file.clone()).await).await;
    *file.lock().unwrap() = text;
    check(&owner, "file").await.is(422).shows("public internet");
}

#[tokio::test]
async fn checks_are_few_enough_to_trouble_no_website() {
    let world = World::new().await;
    world.supplier("acme").await;
    let (owner, _) = claim(&world, "acme", &website(Published::default()).await).await;
    for _ in 0..20 {
        check(&owner, "file").await.is(422);
    }
    check(&owner, "file").await.is(429);
}
