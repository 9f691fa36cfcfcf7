//! Mail to buyers.

use chrono::TimeDelta;
use futures_util::future::join_all;
use serde_json::json;

use crate::world::{Letter, Setup, SmtpServer, World};

const BUYER: &str = "buyer@example.com";

#[tokio::test]
async fn a_buyer_hears_nothing_of_anybodys_until_they_confirm_and_can_leave_in_one_click() {
    let world = World::new().await;
    let agent = world.supplier_with("acme", json!({ "name": "Marker \"Ltd\" <x@y.example>", "currency": "JPY" })).await;
    let (owner, buyer) = (world.owner("acme").await, world.browser());
    let ticket = agent.enquire(json!({ "subject": "Marker\r\nBcc: z@example.com", "contact_name": "Marker", "contact_email": " Buyer@Example.com" })).await;
    owner.reply(&ticket, "Marker, too early").await;
    let letters = world.mail_to(BUYER).await;
    assert!(letters.len() == 1 && !letters[0].says("Marker") && !letters[0].says(&ticket.buyer()), "{letters:?}");

    buyer.post(&letters[0].link(), &[]).await.redirects_to(&ticket.buyer());
    owner.reply(&ticket, "<b>Tuesday</b>?").await;
    world.settle().await;
    agent.say(&ticket, "Fine.").await;
    owner.quote(&ticket, &[("description", "Job"), ("unit_price", "1500")]).await;
    let [_, reply, quote] = &world.mail_to(BUYER).await[..] else { panic!("not three mails") };
    assert!(
        reply.text.starts_with("Replies to this email are not read")
            && reply.text.contains("<b>Tuesday</b>?")
            && !reply.html.contains("<b>T")
    );
    assert!(quote.says("JPY 1,500") && !quote.says("Tuesday") && !quote.says("acme@example.com"));
    assert_eq!(
        (reply.link(), reply.header("bcc"), reply.header("references")),
        (ticket.buyer(), String::new(), quote.header("references"))
    );
    assert_eq!(
        (reply.header("auto-submitted"), reply.header("list-unsubscribe-post")),
        ("auto-generated".into(), "List-Unsubscribe=One-Click".into())
    );

    let leave = reply.header("list-unsubscribe").trim_matches(['<', '>']).to_owned();
    buyer.get(&leave).await.is(200);
    owner.reply(&ticket, "Opening the link did nothing").await;
    assert_eq!(world.mail_to(BUYER).await.len(), 4);
    buyer.post(&leave, &[("List-Unsubscribe", "One-Click")]).await.is(200);
    buyer.post(&letters[0].link(), &[]).await.is(404);
    owner.reply(&ticket, "Gone?").await;
    assert_eq!(world.mail_to(BUYER).await.len(), 4);
}

#[tokio::test]
async fn nobody_can_use_us_to_pester_an_address() {
    let world = World::new().await;
    let agents = [world.supplier("one").await, world.supplier("two").await];
    let sent = || {
        Letter::in_folder(&world.store.folder().join("mail"))
            .into_iter()
            .filter(|letter| letter.to.starts_with("vic"))
            .count()
    };
    for expected in [3, 6, 9, 10, 10] {
        for (number, address) in ["victim", "VICTIM", "vic.tim", "victim+1", "victim+2"].iter().enumerate() {
            agents[number % 2].enquire(json!({ "contact_email": format!("{address}@example.com") })).await;
        }
        world.settle().await;
        assert_eq!(sent(), expected);
        world.clock.advance(TimeDelta::days(1));
    }
}

#[tokio::test]
#[ignore = "needs Mailpit"]
async fn with_mail_down_ten_tries_and_a_restart_make_one_enquiry_and_one_mail_each() {
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let world = World::with(Setup { smtp_url: Some(format!("smtp://127.0.0.1:{port}")), ..Default::default() }).await;
    let (agent, request) =
        (world.supplier("acme").await, json!({ "request_id": "one request id for all", "contact_email": BUYER }));
    let tickets = join_all((0..10).map(|_| agent.enquire(request.clone()))).await;
    for _ in 0..5 {
        world.after(TimeDelta::minutes(5)).await;
    }
    let world = world.restart().await;
    assert_eq!(world.agent("acme").enquire(request).await.token(), tickets[0].token());

    let smtp = SmtpServer::start_on(port).await;
    for _ in 0..2 {
        world.after(TimeDelta::hours(1)).await;
    }
    let mut recipients: Vec<_> = smtp.received().await.iter().map(|raw| Letter::new(raw).to).collect();
    recipients.sort();
    assert_eq!(recipients, ["acme@example.com", BUYER]);
}
