use base64::{Engine, engine::general_purpose::STANDARD};

use super::*;
use crate::mail::outgoing::Mail;

const OURS: Ours = Ours { origin: "https://door.example", top_line: "Reply above this line.", domain: "door.example" };

fn parse(headers: &str, body: &str) -> Incoming {
    let raw = format!("{headers}\nX-Mailer: test\n\n{body}").replace('\n', "\r\n");
    Incoming::parse(raw.as_bytes(), &OURS).unwrap()
}

fn mixed(parts: &[String]) -> Incoming {
    let body: String = parts.iter().map(|part| format!("--part\n{part}\n")).collect();
    parse("Content-Type: multipart/mixed; boundary=part", &format!("{body}--part--\n"))
}

fn encoded(headers: &str, bytes: &[u8]) -> String {
    format!("{headers}\nContent-Transfer-Encoding: base64\n\n{}", STANDARD.encode(bytes))
}

fn names(mail: &Incoming) -> Vec<&str> {
    mail.files.iter().map(|file| &*file.name).collect()
}

fn our_mail() -> String {
    let mail = Mail {
        to: "ann@example.com".into(),
        text: "Can you come?\n\nOn Friday?".into(),
        link: Some(("Open".into(), "https://door.example/e/Zq7xK2pT9wLm4RvB".into())),
        footer: "Sent for Acme.".into(),
        top_line: Some(OURS.top_line.into()),
        ..Mail::default()
    };
    let message = mail.render(&"post@door.example".parse().unwrap(), Default::default()).unwrap();
    String::from_utf8(message.formatted()).unwrap()
}

#[test]
fn the_header_says_who_wrote_to_whom_about_what() {
    let mail = parse(
        "Delivered-To: post+a@door.example\nx-original-to: <post+b@door.example>\nFrom: \"bob@example.org\" <Ann@Example.com>\n\
         To: Acme <Post+A@door.example>\nCc: Team: c@example.com;\nMessage-ID: <m3@example.com>\nIn-Reply-To: <m2@x>\n\
         References: <m1@x>\n <m2@x>\nSubject: =?iso-8859-1?q?Gr=FC=DFe?= https://door.example/e/1",
        "",
    );
    assert_eq!(mail.from.as_deref(), Some("ann@example.com"));
    assert_eq!(mail.recipients, ["post+a@door.example", "c@example.com", "post+b@door.example"]);
    assert_eq!(mail.message_id.as_deref(), Some("m3@example.com"));
    assert!(!mail.is_automatic && !mail.fails_authentication);
}

#[test]
fn there_is_one_author_or_none() {
    for headers in ["From: a@example.com, b@example.com", "From: a@example.com\nFrom: Bob", "To: a@example.com"] {
        assert_eq!(parse(headers, "Hi").from, None, "{headers}");
    }
    assert!(Incoming::parse(b"", &OURS).is_none());
}

#[test]
fn machines_are_told_from_people() {
    for header in [
        "Auto-Submitted: auto-replied",
        "Precedence: Bulk",
        "X-Autoreply: yes",
        "List-Id: <news.example.com>",
        "Return-Path: <>",
        "From: MAILER-DAEMON@example.com",
        "Content-Type: multipart/report; report-type=disposition-notification; boundary=x",
        "Subject: Automatic reply: Boiler",
    ] {
        assert!(parse(header, "Hi").is_automatic, "{header}");
    }
    for header in ["Auto-Submitted: No (typed)", "Subject: Re: Out of office: cleaning", "Precedence: first-class"] {
        assert!(!parse(header, "Hi").is_automatic, "{header}");
    }
    assert!(Incoming::parse(our_mail().as_bytes(), &OURS).unwrap().is_automatic);
}

#[test]
fn only_our_servers_verdict_counts() {
    let fails = |top: &str, below: &str| {
        parse(&format!("Authentication-Results: mx; {top}\nAuthentication-Results: mx; {below}"), "")
            .fails_authentication
    };
    assert!(fails("spf=pass;\n DMARC=fail (p=none)", "dmarc=pass"));
    assert!(!fails("dmarc=pass", "dmarc=fail"));
    assert!(!fails("arc=pass (i=1; dmarc=fail); dmarc=pass", "none"));
}

#[test]
fn flowed_text_is_unwrapped() {
    let body = "It costs  \n=A385.\n >= 2 cost less.\n\nOn 04/03/2031 10:00, Acme wrote:\n> Open: https://door.exa \n> mple/e/1";
    let kind = "Content-Type: text/plain; charset=windows-1252; format=flowed; delsp=yes";
    let body = body.replace(" \n", "=20\n").replace(">=", ">=3D");
    let mail = parse(&format!("{kind}\nContent-Transfer-Encoding: quoted-printable"), &body);
    assert_eq!(mail.text, "It costs £85.\n>= 2 cost less.");
}

#[test]
fn html_alone_is_read_with_our_own_html_quoted_in_it() {
    let ours = mime::parse(our_mail().as_bytes()).unwrap().body_html(0).unwrap().into_owned();
    let attribution =
        "On Tue, 4 Mar 2031 at 10:00, Acme &lt;<a href=mailto:post@door.example>post@door.example</a>&gt; wrote:";
    let fields = "<b>From:</b> Acme<br><b>Sent:</b> Tuesday<br><b>To:</b> Ann<br><b>Subject:</b> Hi";
    for history in [
        format!("<div class=gmail_quote><div>{attribution}<br></div><blockquote>{ours}</blockquote></div>"),
        format!("<blockquote type=cite>{attribution}<br><br></blockquote><blockquote type=cite>{ours}</blockquote>"),
        format!("<div class=yahoo_quoted><div>{attribution}</div><div><br></div><div>{ours}</div></div>"),
        format!("<hr><div id=divRplyFwdMsg>{fields}<div>&nbsp;</div></div><div>{ours}</div>"),
    ] {
        let html = format!(
            "<style>p > a {{}}</style><div>Yes,\n <b>&pound;85</b>:</div><blockquote style='border: none'>\
             <a href='https://example.com/a'>this one</a></blockquote><br>{history}<div>Ann</div>"
        );
        let mail = parse("Content-Type: text/html; charset=utf-8", &html);
        assert_eq!(mail.text, "Yes, £85:\nthis one <https://example.com/a>\n\nAnn", "{history}");
    }
}

#[test]
fn photos_and_documents_are_files_and_logos_are_not() {
    let image = |id: &str, width: u32, height: u32, weight: usize| {
        let png = [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", &width.to_be_bytes()[..], &height.to_be_bytes(), &vec![0; weight]];
        encoded(&format!("Content-Type: image/png; name={id}.png\nContent-ID: <{id}>"), &png.concat())
    };
    let html = "Look<img src=cid:logo><img src=cid:sharp width=150><img src=cid:screen><img src=cid:photo width=150>";
    let mail = mixed(&[
        format!("Content-Type: text/html\n\n{html}"),
        image("logo", 200, 60, 5_000),
        image("sharp", 1200, 400, 40_000),
        image("screen", 800, 600, 9_000),
        image("photo", 4000, 3000, 300_000),
        image("icon", 16, 16, 100),
        encoded("Content-Type: application/pkcs7-signature; name=smime.p7s", b"signed"),
        encoded("Content-Type: application/pdf", b"%PDF"),
        encoded("Content-Type: text/csv\nContent-Disposition: attachment; filename=\"../prices.csv\"", b"\xa385\r\n"),
    ]);
    assert_eq!(mail.text, "Look");
    assert_eq!(names(&mail), ["screen.png", "photo.png", "icon.png", "attachment.pdf", "prices.csv"]);
    assert_eq!(mail.files[4].bytes, b"\xa385\r\n");
}

#[test]
fn an_attached_mail_is_a_file_unless_it_holds_our_link() {
    let mail = mixed(&[
        "\nBefore".into(),
        "Content-Type: message/rfc822\n\nSubject: Prices\n\n£40".into(),
        format!("Content-Type: message/rfc822\n\n{}", our_mail().replace('\r', "")),
        encoded("Content-Type: application/octet-stream; name=ours.eml", our_mail().as_bytes()),
        "\nAfter".into(),
    ]);
    assert_eq!(mail.text, "Before\nAfter");
    assert_eq!(mail.files, [File { name: "mail.eml".into(), bytes: "Subject: Prices\r\n\r\n£40".into() }]);
}

#[test]
fn a_deep_nest_of_mails_does_not_overflow_the_stack() {
    let nest = "Content-Type: message/rfc822\n\n".repeat(20_000) + "Subject: Hi\n\nHi";
    assert!(Incoming::parse(nest.as_bytes(), &OURS).is_none());
    let padded = format!("Content-Type:{}message/rfc822", " ".repeat(20_000));
    for kind in [&padded, "Content-Type: message/rfc822", "content -type:\n (mail) Message/Global"] {
        let mail = mixed(&["\nHello".into(), encoded(kind, nest.as_bytes())]);
        assert_eq!((&*mail.text, mail.files.len()), ("Hello", 0));
    }
}
