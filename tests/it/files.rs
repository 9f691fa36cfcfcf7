//! Attachments, in both directions.

use chrono::TimeDelta;
use platform::limits::PlanChange;
use serde_json::{Value, json};

use crate::world::{Agent, Ticket, World, each};

const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR";

async fn put(agent: &Agent, ticket: &Ticket, name: &str, bytes: Vec<u8>) -> (u16, Value) {
    let link = agent.call("get_upload_link", ticket.and(json!({ "file_name": name }))).await;
    let response = agent.http.put(link["upload_url"].as_str().unwrap()).body(bytes).send().await.unwrap();
    (response.status().as_u16(), response.json().await.unwrap())
}

#[tokio::test]
async fn files_travel_whole_by_links_that_expire() {
    let world = World::new().await;
    let (agent, owner) = (world.supplier("acme").await, world.owner("acme").await);
    let ticket = agent.enquire(json!({})).await;
    let drawing: Vec<u8> = b"%PDF-1.7".iter().copied().chain((0..1_500_000_u32).map(|n| (n % 251) as u8)).collect();
    for _double_click in 0..2 {
        owner.attach(&ticket.page(), "Two files", &[("../Zeichnung ü.pdf", &drawing), ("photo", PNG)]).await.is(303);
    }
    let link =
        agent.call("get_upload_link", ticket.and(json!({ "file_name": "notes.txt" }))).await["upload_url"].take();
    let upload = async || agent.http.put(link.as_str().unwrap()).body("Some notes").send().await.unwrap().status();
    assert_eq!((upload().await.as_u16(), upload().await.as_u16()), (200, 200));
    world.browser().attach(&ticket.buyer(), "", &[("site.png", PNG)]).await.is(303);

    let messages = agent.read(&ticket).await["messages"].take();
    assert_eq!(
        (each(&messages, "author"), world.store.count("files").await),
        (json!(["agent", "supplier", "agent", "buyer"]), 4)
    );
    let files = &messages[1]["attachments"];
    assert_eq!(
        (each(files, "name"), each(files, "type")),
        (json!(["Zeichnung ü.pdf", "photo"]), json!(["application/pdf", "image/png"]))
    );
    assert_eq!(files[0]["size"], drawing.len());
    let download = async || agent.http.get(files[0]["url"].as_str().unwrap()).send().await.unwrap();
    assert!(download().await.bytes().await.unwrap() == drawing);
    assert_eq!(owner.get(&ticket.page()).await.shows("notes.txt").html.matches("loading=\"lazy\"").count(), 2);

    world.clock.advance(TimeDelta::minutes(31));
    assert_eq!((download().await.status().as_u16(), upload().await.as_u16()), (404, 404));
}

#[tokio::test]
async fn nothing_uploaded_can_run_as_a_page() {
    let world = World::new().await;
    let (agent, owner) = (world.supplier("acme").await, world.owner("acme").await);
    let ticket = agent.enquire(json!({})).await;
    for (name, content) in [
        ("logo.svg", r#"<svg xmlns="http://www.w3.org/2000/svg" onload="alert(1)"/>"#),
        ("photo.png", "<!DOCTYPE html><script>alert(1)</script>"),
        ("other.png", "x<script>alert(1)</script>"),
        ("a\".html\r\nSet-Cookie: b=c", "alert(1)"),
    ] {
        assert_eq!(put(&agent, &ticket, name, content.into()).await.0, 200);
    }
    for (browser, page) in [(&owner, ticket.page()), (&world.browser(), ticket.buyer())] {
        let html = browser.get(&page).await.lacks("loading=\"lazy\"").html.clone();
        let ids: Vec<_> = html.split("/files/").skip(1).map(|rest| rest.split('"').next().unwrap()).collect();
        assert_eq!(ids.len(), 4);
        for id in ids {
            let file = browser.get(&format!("{page}/files/{id}")).await;
            assert_eq!(
                (file.header("content-type"), file.header("x-content-type-options"), file.header("set-cookie")),
                ("application/octet-stream", "nosniff", "")
            );
            assert!(
                file.header("content-disposition").starts_with("attachment")
                    && file.header("content-security-policy").contains("sandbox")
            );
        }
    }
}

#[tokio::test]
async fn a_file_over_a_limit_is_refused_and_leaves_nothing_but_the_typed_text() {
    let world = World::new().await;
    let (agent, owner) = (world.supplier("acme").await, world.owner("acme").await);
    let ticket = agent.enquire(json!({})).await;
    let (status, refusal) = put(&agent, &ticket, "huge.bin", vec![1; (25 << 20) + 1]).await;
    assert!(status == 422 && refusal["error"].as_str().unwrap().contains("25 MB"));
    owner
        .attach(&ticket.page(), "Keep me", &[("a.png", PNG); 11])
        .await
        .is(422)
        .shows("at most 10 files")
        .shows(">Keep me</textarea>");
    assert_eq!((world.store.count("files").await, world.store.count("file_chunks").await), (0, 0));
    assert_eq!(put(&agent, &ticket, "largest.bin", vec![1; 25 << 20]).await.0, 200);

    world
        .platform
        .set_plan("open", PlanChange { storage_megabytes: Some(Some(28)), ..Default::default() })
        .await
        .unwrap();
    let (status, refusal) = put(&agent, &ticket, "more.bin", vec![1; 1 << 20]).await;
    assert!(status == 429 && refusal["error"].as_str().unwrap().contains("storage is full"));
    owner.attach(&ticket.page(), "", &[("reserved.bin", &vec![1; 3 << 20])]).await.is(303);
    owner.attach(&ticket.page(), "", &[("a.png", PNG)]).await.is(429);
    assert_eq!(agent.say(&ticket, "Words still go.").await["seq"], 4);
}
