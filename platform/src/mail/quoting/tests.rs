use proptest::prelude::*;

use super::*;

const OURS: Ours = Ours { origin: "https://door.example", top_line: "Reply above this line.", domain: "mail.example" };
const SENT: &str = "Reply above this line.\n\nCan you come on Friday?\n\nOpen:\nhttps://door.example/e/Zq7xK2pT9wLm4RvB\n\nSent for Acme.";
const ACME: &str = "Acme <post+k3y@mail.example>";

fn words(text: &str) -> String {
    Sieve::new(&OURS).new_words(text, false)
}

fn quoted(text: &str) -> String {
    text.lines().map(|line| format!("> {line}\n")).collect()
}

fn outlook(above: &str, copy: &str) -> String {
    format!(
        "{above}\n________________________________\nFrom: {ACME}\nSent: 4 March 2031\nTo: Ann\nSubject: Hi\n\n{copy}"
    )
}

#[test]
fn an_attribution_goes_with_its_quote_or_copy() {
    for attribution in [
        "On Tue, 4 Mar 2031 at 10:00, ACME wrote:",
        "On Tue, Mar 4, 2031 at 10:00\u{202f}AM Acme Heating and Plumbing <\npost+k3y@mail.example> wrote:",
        "On Tue, 4 Mar 2031 at 10:00, Acme <post+k3y@mail.example\n> wrote:",
        "On Tue, 4 Mar 2031 at 10:00, ACME\nwrote:",
        "On 04/03/2031 10:00, Acme wrote:",
        "    On Tuesday, 4 March 2031 at 10:00:00 GMT, ACME wrote:  ",
        "Am Di., 4. März 2031 um 10:00 Uhr schrieb Acme <\npost+k3y@mail.example>:",
        "Am 04.03.31 um 10:00 schrieb Acme:",
        "ACME schrieb am Di., 4. März 2031, 10:00:",
        "Le mar. 4 mars 2031 à 10:00, ACME a\nécrit\u{a0}:",
        "El mar, 4 mar 2031 a las 10:00, Acme (<post+k3y@mail.example>)\nescribió:",
        "Op di 4 mrt 2031 om 10:00 schreef ACME:",
        "Op 4 mrt 2031 om 10:00 heeft ACME het volgende geschreven:",
        "Il giorno mar 4 mar 2031 alle ore 10:00 ACME ha scritto:",
        "2031-03-04 10:00 GMT+01:00 ACME:",
    ] {
        for history in [quoted(SENT), SENT.into()] {
            let reply = format!("On Friday at 9:30, yes.\n{}\n\n{history}", attribution.replace("ACME", ACME));
            assert_eq!(words(&reply), "On Friday at 9:30, yes.", "{reply}");
        }
    }
    assert_eq!(words(&format!("Tak.\n\nwt., 4 mar 2031 o 10:00 {ACME} napisał(a):\n\n{}", quoted(SENT))), "Tak.");
    let apple = quoted(&format!("On 4 Mar 2031, at 10:00, Acme wrote:\n\n\u{feff}{SENT}"));
    assert_eq!(words(&format!("Yes.\n\nSent from my iPhone\n\n{apple}")), "Yes.");
}

#[test]
fn a_copied_header_goes_with_its_copy() {
    for heading in [
        "-----Original Message-----\nFrom: ACME\nSent: Tuesday\nTo: Ann\nSubject: Hi",
        "*From:* Acme\n*Sent:* Tuesday\n*To:* Ann\n*Subject:* A subject that\nis wrapped",
        "-------- Original Message --------\nSubject: Hi\nDate: Tuesday\nFrom: ACME\nTo: Ann",
        "Von: ACME\nGesendet: Dienstag\nAn: Ann\nBetreff: Hi",
        "De\u{a0}: ACME\nEnvoyé\u{a0}: mardi\nÀ\u{a0}: Ann\nObjet\u{a0}: Hi",
        "De: ACME\nEnviado el: martes\nPara: Ann\nAsunto: Hi",
        "Van: ACME\nVerzonden: dinsdag\nAan: Ann\nOnderwerp: Hi",
        "Da: ACME\nInviato: martedì\nA: Ann\nOggetto: Hi",
        "",
    ] {
        assert_eq!(words(&format!("Yes.\n\n{}\n\n{SENT}", heading.replace("ACME", ACME))), "Yes.", "{heading}");
    }
}

#[test]
fn answers_between_and_below_quotes_stay() {
    let reply = format!(
        "On 04/03/2031 10:00, Acme wrote:\n> Reply above\n> this line.\n> When?\nFriday.\n\n> How many?\n\n\
         >10 if you can.\n\n{}\nThanks,\nAnn",
        quoted(SENT)
    );
    assert_eq!(words(&reply), "Friday.\n\n>10 if you can.\n\nThanks,\nAnn");
    assert_eq!(words(&outlook("Hello", "> When?\nFriday.\n> Sent for Acme.")), "Hello\n\nFriday.");
}

#[test]
fn answers_inside_and_below_a_copy_stay() {
    let answered = SENT.replace("Friday?", "Friday? NO, MONDAY");
    for above in ["", "See my answers below.", "Comments in red", "Antworten siehe unten"] {
        let words = words(&outlook(above, &answered));
        assert!(words.contains("NO, MONDAY") && !words.contains("Zq7x") && !words.contains("k3y"), "{words}");
    }
    assert_eq!(words(&outlook("Hello", &format!("{SENT}\n\nMonday."))), "Hello\n\nMonday.");
    let with_unsubscribe = format!("{SENT}\nUnsubscribe<https://door.example/u/1>\n\nMonday.");
    assert_eq!(words(&outlook("Hello", &with_unsubscribe)), "Hello\n\nMonday.");
    assert_eq!(Sieve::new(&OURS).new_words(&outlook("Get Outlook for iOS<https://aka.ms/o0ukef>", SENT), true), "");
}

#[test]
fn what_only_looks_like_history_stays() {
    for text in [
        "On Monday at 9:30 my colleague wrote:\nwe have none left.",
        "From: Leeds\nTo: York\nDate: Friday\nPrice: £90",
        "Prices:\n> 5 units £4\n> 50 units £3",
        "Sent from my warehouse today.\nGet Outlook for iOS working first.",
        "Yes.\n\n--\nAnn, 07700 900123\n__________\nAcme Ltd",
        "See this.\n\n---------- Forwarded message ---------\nFrom: Bob <bob@example.org>\nDate: Monday\nTo: Ann\n\n£40",
        "I found you on door.example. Write to help@door.example or see https://mydoor.example/a,\n\
         https://door.example.org/b and https://shop.door.example/c.",
    ] {
        assert_eq!(words(text), text);
        assert_eq!(words(&outlook(&format!("{text}\n"), SENT)), text);
        assert_eq!(words(&format!("{text}\n\nOn 04/03/2031 10:00, Acme wrote:\n{}", quoted(SENT))), text);
    }
}

#[test]
fn phones_adverts_go() {
    for advert in [
        "Sent from my iPad",
        "Sent from my Samsung Galaxy smartphone.",
        "Sent from Yahoo Mail on Android",
        "Sent from Outlook for Android<https://aka.ms/AAb9ysg>",
        "Von meinem iPhone gesendet",
        "Envoyé de mon iPhone",
        "Enviado desde mi iPhone",
        "Verstuurd vanaf mijn iPhone",
        "Inviato da iPhone",
    ] {
        assert_eq!(words(&format!("Yes.\n\n{advert}\n")), "Yes.");
    }
}

const LINKS: [&str; 9] = [
    "https://door.example/e/Zq7xK2pT9wLm4RvB",
    "HTTP://DOOR.EXAMPLE:443/e/Zq7xK2pT9wLm4RvB",
    "door.example/e/Zq7x\u{200b}K2pT9wLm4RvB",
    "https://eur01.safelinks.protection.outlook.com/?url=https%3A%2F%2Fdoor.example%2Fe%2FZq7xK2pT9wLm4RvB&data=05%7C02",
    "https://www.google.com/url?q=https%3A%2F%2Fscan.example%2F%3Fu%3Dhttps%253A%252F%252Fdoor.example%252Fe%252FZq7x",
    "https://urldefense.proofpoint.com/v2/url?u=https-3A__door.example_e_Zq7xK2pT9wLm4RvB&d=Dw",
    "https://urldefense.com/v3/__https://door.example/e/Zq7xK2pT9wLm4RvB__;!!Ab$",
    "https://protect-eu.mimecast.com/s/Zq7xK2pT9?domain=door.example",
    "https://scan.example/?u=aHR0cHM6Ly9kb29yLmV4YW1wbGUvZS9acTd4",
];

#[test]
fn our_links_go_however_they_are_written() {
    for link in LINKS {
        assert_eq!(words(&format!("I opened {link}, thanks")), "I opened [link removed], thanks");
        assert_eq!(words(&format!("Open<{link}>\n{link}\nThanks")), "Open[link removed]\n\nThanks");
        assert_eq!(words(&format!("See {link} <https://scan.example/opaque>")), "See [link removed]");
        assert_eq!(words(&format!("{link}\n07700 900123")), "07700 900123");
    }
}

#[test]
fn a_wrapped_link_leaves_nothing_usable() {
    for link in LINKS.iter().filter(|link| link.is_ascii()) {
        for cut in 8..link.len() {
            let (start, end) = link.split_at(cut);
            assert_eq!(words(&format!("See <{start}\n{end}> now")), "See [link removed] now", "{start} {end}");
            let bare = words(&format!("See {start}\n{end}\nThanks"));
            assert!(!bare.contains("Zq7x") && bare.starts_with("See") && bare.ends_with("Thanks"), "{bare}");
        }
    }
}

proptest! {
    #[test]
    fn no_arrangement_of_lines_lets_a_link_through(
        lines in prop::collection::vec(prop::sample::select(vec![
            "", ">", "> é", "Yes", "see below", "________", "From: a@mail.example", "To: b", "Sent: c", "wrote:",
            "On 4 March 2031 a", "On 4 March 2031 a wrote:", "Unsubscribe", OURS.top_line, "<", "https://a.example/",
            LINKS[0], LINKS[2], LINKS[3],
        ]), 0..25),
    ) {
        let words = words(&lines.join("\n"));
        prop_assert!(!words.contains("K2pT9") && !words.contains([LINK, TOP_LINE]), "{words}");
    }
}
