use mail_parser::MessageParser;

use super::*;

fn mail() -> Mail {
    Mail { to: "ann@example.com".into(), subject: "Hello".into(), message_id: "m2".into(), ..Mail::default() }
}

fn raw(mail: &Mail) -> String {
    let sender = "Tradedoor <post@door.example>".parse().unwrap();
    String::from_utf8(mail.render(&sender, "2031-03-04T10:00:00Z".parse().unwrap()).unwrap().formatted()).unwrap()
}

#[test]
fn headers_thread_the_mail_and_keep_responders_quiet() {
    let raw = raw(&Mail {
        thread: Some("m1".into()),
        reply_to: Some("post+abc@door.example".into()),
        unsubscribe_url: Some("https://door.example/u/1".into()),
        ..mail()
    });
    for line in [
        "Date: Tue, 04 Mar 2031 10:00:00 +0000",
        "From: Tradedoor <post@door.example>",
        "Reply-To: post+abc@door.example",
        "Message-ID: <m2@door.example>",
        "In-Reply-To: <m1@door.example>",
        "References: <m1@door.example>",
        "Auto-Submitted: auto-generated",
        "X-Auto-Response-Suppress: All",
        "List-Unsubscribe: <https://door.example/u/1>",
        "List-Unsubscribe-Post: List-Unsubscribe=One-Click",
    ] {
        assert!(raw.lines().any(|found| found == line), "{line} is not in {raw}");
    }
}

#[test]
fn the_first_mail_of_a_thread_does_not_answer_itself() {
    assert!(!raw(&Mail { thread: Some("m2".into()), ..mail() }).contains("In-Reply-To"));
}

#[test]
fn peoples_text_stays_text() {
    let raw = raw(&Mail {
        from_name: Some("Müller \"& Söhne\", <boss@example.org>\r\nCc: x@example.org".into()),
        subject: "Hi\r\nBcc: x@example.org =?utf-8?q?hidden?=".into(),
        text: "<script>alert(1)</script> & more\rnext\0".into(),
        link: Some(("<b>Open</b>".into(), "https://door.example/?a=\"1\"&b".into())),
        footer: "<img src=x>".into(),
        ..mail()
    });
    let parsed = MessageParser::new().parse(&raw).unwrap();
    let from: Vec<_> = parsed.from().unwrap().iter().map(|from| (from.name(), from.address())).collect();
    assert_eq!(from, [(Some("Müller \"& Söhne\", <boss@example.org> Cc: x@example.org"), Some("post@door.example"))]);
    assert_eq!(parsed.subject(), Some("Hi Bcc: x@example.org = ?utf-8?q?hidden?="));
    assert!(parsed.cc().is_none() && parsed.bcc().is_none());
    assert!(parsed.body_text(0).unwrap().starts_with("<script>alert(1)</script> & more\r\nnext\r\n"));
    let html = parsed.body_html(0).unwrap();
    assert!(html.contains("&lt;script&gt;alert(1)&lt;/script&gt; &amp; more<br>"), "{html}");
    assert!(html.contains("href=\"https://door.example/?a=&quot;1&quot;&amp;b\""), "{html}");
    assert!(!html.contains("<b>") && !html.contains("<img"), "{html}");
}

#[test]
fn links_stay_whole_and_lines_stay_legal() {
    let url = format!("https://door.example/e/{}?a=b", "t".repeat(300));
    let linked = Mail { text: "£85".into(), link: Some(("Open".into(), url.clone())), ..mail() };
    assert!(raw(&linked).contains(&format!("£85\r\n\r\nOpen:\r\n{url}\r\n")));

    let raw = raw(&Mail { text: "long ".repeat(500), subject: "s".repeat(2_000), ..linked });
    assert!(raw.lines().all(|line| line.len() <= LONGEST_LINE));
    assert!(MessageParser::new().parse(&raw).unwrap().body_text(0).unwrap().contains(&url));
}
