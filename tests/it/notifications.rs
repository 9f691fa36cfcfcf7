//! The supplier is told, and can answer by mail.

use chrono::TimeDelta;
use serde_json::json;

use crate::world::{ImapServer, Letter, Setup, World, each, eventually};

const OWNER: &str = "acme@example.com";

#[tokio::test]
async fn each_piece_of_news_is_mailed_in_one_thread_and_a_burst_goes_in_one() {
    let world = World::new().await;
    let (agent, owner) = (world.supplier("acme").await, world.owner("acme").await);
    let ticket = agent.enquire(json!({ "location": "Leeds", "contact_email": "buyer@example.com" })).await;
    world.settle().await;
    for text in ["One", "Two", "Three"] {
        agent.say(&ticket, text).await;
        world.settle().await;
    }
    world.after(TimeDelta::seconds(20)).await;
    let quote = owner.quote(&ticket, &[]).await;
    agent.respond(&ticket, &quote, "accept").await.unwrap();

    let [enquiry, burst, accepted] = &world.mail_to(OWNER).await[..] else { panic!("not three mails") };
    assert!(
        enquiry.says("Can you come this week?")
            && enquiry.says("Leeds")
            && enquiry.text.starts_with("Replies to this email are not read")
    );
    assert!(burst.text.contains("One\n\nTwo\n\nThree") && accepted.says("£100.00 was accepted"));
    for letter in [enquiry, burst, accepted] {
        assert_eq!(
            (letter.link(), letter.header("auto-submitted")),
            (format!("{}#message", ticket.page()), "auto-generated".into())
        );
        assert!(
            letter.header("references").contains(ticket.id())
                && letter.header("references") == enquiry.header("references")
        );
    }
}

#[tokio::test]
async fn an_agent_that_answers_everything_at_once_makes_a_bounded_number_of_messages_and_mails() {
    let world = World::new().await;
    let agent = world.supplier("acme").await;
    world.owner("acme").await.post("/admin/hours", &[("away_notice", "Back on Monday")]).await.is(303);
    let ticket = agent.enquire(json!({})).await;
    for _ in 0..40 {
        let _ = agent.try_call("send_message", ticket.and(json!({ "message": "Thank you for your message." }))).await;
        world.clock.advance(TimeDelta::seconds(2));
    }
    world.after(TimeDelta::minutes(1)).await;
    assert_eq!(world.store.count("entries").await, 20);
    assert!((1..=5).contains(&world.mail_to(OWNER).await.len()));
}

#[tokio::test]
async fn one_reminder_comes_after_a_working_day_and_members_choose_what_they_get() {
    let world = World::new().await;
    let (agent, owner) = (world.supplier("acme").await, world.owner("acme").await);
    let colleague = world.colleague(&owner, "quiet@example.com", "member").await;
    colleague.post("/admin/notifications", &[("messages", "on")]).await.is(303);
    owner.post("/admin/hours", &[("time_zone", "UTC"), ("Tuesday", "9-12"), ("Friday", "9-17")]).await.is(303);
    let (ticket, answered) = (agent.enquire(json!({})).await, agent.enquire(json!({})).await);
    world.settle().await;
    owner.reply(&answered, "At once").await;
    for (days, mails) in [(2, 2), (2, 3), (7, 3)] {
        world.after(TimeDelta::days(days)).await;
        assert_eq!(world.mail_to(OWNER).await.len(), mails);
    }
    assert!(world.mail_to(OWNER).await[2].says("still waiting"));

    owner.triage(&ticket, &format!("assign:{}", world.account_id(OWNER).await)).await.is(303);
    agent.say(&ticket, "Somebody else's").await;
    agent.say(&answered, "Anybody's").await;
    let letters = world.mail_to("quiet@example.com").await;
    assert!(letters.len() == 2 && letters[1].says("Anybody's"), "{letters:?}");
}

fn answer(to: &Letter, from: &str, id: &str, headers: &str, text: &str) -> Vec<u8> {
    let quoted: String = to.text.lines().map(|line| format!("> {line}\n")).collect();
    let head = format!(
        "From: Somebody <{from}>\nTo: {}\nSubject: Re: it\nMessage-ID: <{id}@example.com>\n{headers}",
        to.header("reply-to").to_uppercase()
    );
    let file = "--b\nContent-Type: text/plain\nContent-Disposition: attachment; filename=sizes.txt\n\n90 by 240\n--b--";
    let body = format!(
        "--b\nContent-Type: text/plain; charset=utf-8\n\n{text}\n\nOn Tue, 4 Mar 2031, Tradedoor <post@door.example> wrote:\n{quoted}"
    );
    format!("{head}Content-Type: multipart/mixed; boundary=b\n\n{body}{file}\n").replace('\n', "\r\n").into()
}

#[tokio::test]
#[ignore = "needs Dovecot"]
async fn people_press_reply() {
    let imap = ImapServer::start().await;
    let world = World::with(Setup { imap_url: Some(imap.url.clone()), ..Default::default() }).await;
    let (agent, owner, buyer) = (world.supplier("acme").await, world.owner("acme").await, "buyer@example.com");
    let ticket = agent.enquire(json!({ "contact_email": buyer })).await;
    world.browser().post(&world.mail_to(buyer).await[0].link(), &[]).await.is(303);
    let deliver = async |mails: &[Vec<u8>]| {
        mails.iter().for_each(|mail| imap.deliver(mail));
        eventually("the mailbox is read", async || imap.waiting() == 0).await;
    };
    let told = world.mail_to(OWNER).await.remove(0);
    assert!(told.text.starts_with("You can answer by replying"));
    let (reply, forged) = (
        answer(&told, "ACME@example.com", "1", "", "Tuesday at 9."),
        answer(&told, "stranger@example.com", "2", "", "£1"),
    );
    let away = answer(&told, OWNER, "3", "Auto-Submitted: auto-replied\n", "I am away");
    let bounce = answer(&told, "MAILER-DAEMON@example.com", "4", "Return-Path: <>\n", "Undeliverable");
    deliver(&[reply.clone(), forged.clone(), away, bounce]).await;
    world.clock.advance(TimeDelta::days(2));
    deliver(&[reply, forged]).await;

    let news = world.mail_to(buyer).await.remove(1);
    deliver(&[answer(
        &news,
        buyer,
        "5",
        "",
        &format!("Fine. I saw it at {}", ticket.0["buyer_url"].as_str().unwrap()),
    )])
    .await;
    let messages = agent.read(&ticket).await["messages"].take();
    assert_eq!(each(&messages, "author"), json!(["agent", "supplier", "buyer"]));
    assert_eq!(
        (&messages[1]["text"], &messages[1]["attachments"][0]["name"]),
        (&json!("Tuesday at 9."), &json!("sizes.txt"))
    );
    owner.get(&ticket.page()).await.shows("Fine. I saw it at").lacks(&ticket.buyer());
    let refusals = world.mail_to("stranger@example.com").await;
    assert!(
        refusals.len() == 1
            && refusals[0].says("not delivered")
            && world.mail_to("mailer-daemon@example.com").await.is_empty()
    );

    world.browser().post(&format!("{}/replace-link", ticket.buyer()), &[]).await.is(303);
    deliver(&[answer(&news, buyer, "6", "", "By the old address")]).await;
    owner.get(&ticket.page()).await.lacks("By the old address");
}
