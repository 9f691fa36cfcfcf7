//! Quotes: exact, unchanging, and settled once.

use chrono::TimeDelta;
use futures_util::future::join_all;
use proptest::{prelude::*, strategy::ValueTree, test_runner::TestRunner};
use serde_json::{Value, json};

use crate::world::{World, each, merged};

#[tokio::test]
async fn a_quote_reaches_the_agent_as_exact_data_and_never_changes() {
    let world = World::new().await;
    let (agent, owner) = (world.supplier("acme").await, world.owner("acme").await);
    let ticket = agent.enquire(json!({})).await;
    let form = [
        ("description", "Labour"),
        ("quantity", "2,5"),
        ("unit_price", "£45/hr"),
        ("description", "Washers"),
        ("quantity", "3"),
        ("unit_price", "0.335"),
        ("discount", "10 %"),
        ("tax_percent", "17.5%"),
        ("valid_days", "7"),
        ("terms", "Half up front."),
        ("note", "As promised."),
    ];
    let id = owner.quote(&ticket, &form).await;
    owner.post("/admin/profile", &[("name", "Renamed"), ("currency", "EUR")]).await.is(303);

    let mut read = agent.read(&ticket).await;
    assert_eq!((&read["state"], each(&read["messages"], "seq")), (&json!("waiting_for_agent"), json!([1, 2])));
    let sent_at = read["quotes"][0]["sent_at"].take();
    let expected = json!({
        "quote_id": id, "number": "Q-0001", "status": "open", "currency": "GBP", "terms": "Half up front.",
        "lines": [
            { "description": "Labour", "quantity": "2.5", "unit": "hour", "unit_price": "45.00", "amount": "112.50" },
            { "description": "Washers", "quantity": "3", "unit_price": "0.335", "amount": "1.01" },
        ],
        "discount": "11.35", "subtotal": "102.16", "tax": "17.88", "tax_percent": "17.5", "lines_include_tax": false,
        "total": "120.04", "valid_until": "2031-03-11T23:59:59Z", "sent_at": null,
    });
    assert_eq!(read["quotes"], json!([expected]));
    let accepted = agent.respond(&ticket, &id, "Accept").await.unwrap();
    assert_eq!(accepted["quote"], merged(expected, json!({ "status": "accepted", "sent_at": sent_at })));
    world.browser().get(&format!("{}/quotes/{id}", ticket.buyer())).await.shows("acme Ltd").shows("£120.04");
}

#[tokio::test]
async fn the_builder_takes_catalogue_prices_and_sends_only_what_was_previewed() {
    let world = World::new().await;
    let (agent, owner) = (world.supplier("acme").await, world.owner("acme").await);
    owner.import("name,price\nLabour,\"£40 per hour, minimum charge £90\"\nRefit,from 900\n").await;
    let (ticket, labour) = (agent.enquire(json!({})).await, format!("{}/0", agent.service_id("Labour").await));
    let path = format!("{}/quotes", ticket.page());
    owner.post(&path, &[("pick", &labour), ("pick_quantity", "3")]).await.shows("£120.00");
    owner.post(&path, &[("pick", &labour), ("pick_quantity", "1")]).await.shows("(minimum charge)").shows("£90.00");
    owner
        .post(&path, &[("pick", &format!("{}/0", agent.service_id("Refit").await))])
        .await
        .is(422)
        .shows("one exact amount");
    for (field, value) in [
        ("unit_price", "€5"),
        ("unit_price", "5 + VAT"),
        ("quantity", "0"),
        ("discount", "101"),
        ("tax_percent", "200"),
        ("valid_days", "0"),
    ] {
        let form = [(field, value), ("description", "Job"), ("unit_price", "100")];
        owner.post(&path, &form).await.is(422).shows(&format!("value=\"{value}\"")).lacks("Send quote");
    }
    let seen = owner.post(&path, &[("description", "Job"), ("unit_price", "100")]).await;
    let edited =
        [("description", "Job"), ("unit_price", "1000"), ("do", "send"), ("previewed", seen.hidden("previewed"))];
    owner.post(&path, &edited).await.is(200).shows("£1,000.00");
    assert_eq!(world.store.count("quotes").await, 0);
}

#[tokio::test]
async fn quotes_are_numbered_per_supplier_in_their_own_currencys_coins() {
    let world = World::new().await;
    for (currency, price, total) in [("JPY", "1500", "1649"), ("KWD", "1.500", "1.649"), ("EUR", "15", "16.49")] {
        let slug = currency.to_lowercase();
        let (agent, owner) =
            (world.supplier_with(&slug, json!({ "currency": currency })).await, world.owner(&slug).await);
        for number in ["Q-0001", "Q-0002"] {
            let ticket = agent.enquire(json!({})).await;
            owner.quote(&ticket, &[("description", "Tea"), ("unit_price", price), ("tax_percent", "9.9")]).await;
            let quote = &agent.read(&ticket).await["quotes"][0];
            assert_eq!((&quote["number"], &quote["total"]), (&json!(number), &json!(total)));
        }
    }
}

#[tokio::test]
async fn of_racing_responses_on_two_nodes_exactly_one_wins() {
    let world = World::new().await;
    let other = world.second_node().await;
    let (agents, owner) = ([world.supplier("acme").await, other.agent("acme")], world.owner("acme").await);
    for _ in 0..4 {
        let ticket = agents[0].enquire(json!({})).await;
        let id = owner.quote(&ticket, &[]).await;
        let decisions = ["accept", "accept", "decline", "decline"].repeat(3);
        let respond = async |(number, decision): (usize, &&str)| {
            let arguments = ticket.and(json!({ "quote_id": id, "decision": decision, "message": decision }));
            agents[number % 2].try_call("respond_to_quote", arguments).await
        };
        let won: Vec<_> = join_all(decisions.iter().enumerate().map(respond)).await.into_iter().flatten().collect();
        let read = agents[0].read(&ticket).await;
        assert!(won.len() == 6 && won.iter().all(|answer| answer["quote"] == read["quotes"][0]));
        assert_eq!((&read["cursor"], read["messages"].as_array().unwrap().len()), (&json!(4), 2));
    }
}

#[tokio::test]
async fn a_price_brings_its_own_tax_into_a_quote() {
    let world = World::new().await;
    let (agent, owner) = (world.supplier("acme").await, world.owner("acme").await);
    owner.import("name,price\nGross,£120 inc. VAT\nNet,£100 + VAT\n").await;
    let path = format!("{}/quotes", agent.enquire(json!({})).await.page());
    for (name, tax) in [("Gross", "added"), ("Net", "included")] {
        let pick = format!("{}/0", agent.service_id(name).await);
        let form =
            [("pick", &*pick), ("tax", tax), ("tax_percent", "20"), ("description", "Other"), ("unit_price", "5")];
        owner.post(&path, &form[..3]).await.shows("Total (GBP)</th><td class=\"number\">£120.00");
        owner.post(&path, &form).await.is(422).shows("Type the line in yourself");
    }
}

#[tokio::test]
async fn a_revision_replaces_only_its_own_quote_and_never_an_accepted_one() {
    let world = World::new().await;
    let (agent, owner) = (world.supplier("acme").await, world.owner("acme").await);
    let ticket = agent.enquire(json!({})).await;
    let first = owner.quote(&ticket, &[]).await;
    owner.quote(&ticket, &[("is_alternative", "on")]).await;
    let revised = owner.quote(&ticket, &[("revises", &first)]).await;
    assert_eq!(each(&agent.read(&ticket).await["quotes"], "status"), json!(["superseded", "open", "open"]));
    let (path, form) =
        (format!("{}/quotes", ticket.page()), [("description", "Job"), ("unit_price", "90"), ("revises", &revised)]);
    let preview = owner.post(&path, &form).await;
    agent.respond(&ticket, &revised, "accept").await.unwrap();
    let send = [&form[..], &[("do", "send"), ("previewed", preview.hidden("previewed"))]].concat();
    owner.post(&path, &send).await.is(422).shows("have just accepted Q-0003");
}

#[derive(Clone, Copy, Debug)]
enum Action {
    Quote { alternative: bool, days: i64 },
    Respond { which: usize, accept: bool, on_page: bool },
    Withdraw(usize),
    Write { by_supplier: bool },
    Close,
    Wait(i64),
}

fn action() -> impl Strategy<Value = Action> {
    prop_oneof![
        3 => (any::<bool>(), 1..4_i64).prop_map(|(alternative, days)| Action::Quote { alternative, days }),
        3 => (0..3_usize, any::<bool>(), any::<bool>()).prop_map(|(which, accept, on_page)| Action::Respond { which, accept, on_page }),
        1 => (0..3_usize).prop_map(Action::Withdraw),
        2 => any::<bool>().prop_map(|by_supplier| Action::Write { by_supplier }),
        1 => Just(Action::Close),
        1 => (1..3_i64).prop_map(Action::Wait),
    ]
}

/// What should be true, worked out in the plainest way.
#[derive(Default)]
struct Model {
    /// Id, status, and the last day on which it holds.
    quotes: Vec<(String, &'static str, i64)>,
    state: &'static str,
    messages: usize,
    day: i64,
}

impl Model {
    fn end_open(&mut self, status: &'static str, unless_valid_on: Option<i64>) {
        for quote in &mut self.quotes {
            if quote.1 == "open" && unless_valid_on.is_none_or(|day| quote.2 < day) {
                quote.1 = status;
            }
        }
    }
}

#[tokio::test]
async fn random_actions_leave_a_polling_agent_knowing_the_true_state() {
    let world = World::new().await;
    let agent = world.supplier("acme").await;
    let mut runner = TestRunner::deterministic();
    for _ in 0..10 {
        let (ticket, owner) = (agent.enquire(json!({})).await, world.owner("acme").await);
        let actions = prop::collection::vec(action(), 16).new_tree(&mut runner).unwrap().current();
        let mut model = Model { state: "waiting_for_supplier", messages: 1, ..Default::default() };
        let (mut cursor, mut known, mut seqs) = (json!(0), serde_json::Map::new(), Vec::new());
        for action in &actions {
            let recent = |which: usize| model.quotes.len().checked_sub(which + 1);
            match *action {
                Action::Quote { alternative, days } => {
                    let alternative = alternative && model.quotes.iter().filter(|quote| quote.1 == "open").count() < 5;
                    let form =
                        [("is_alternative", if alternative { "on" } else { "" }), ("valid_days", &days.to_string())];
                    let id = owner.quote(&ticket, &form).await;
                    if !alternative {
                        model.end_open("superseded", None);
                    }
                    model.quotes.push((id, "open", model.day + days));
                    model.state = "waiting_for_agent";
                }
                Action::Respond { which, accept, on_page } => {
                    let Some(at) = recent(which) else { continue };
                    let ((id, status, _), (decision, wanted)) = (
                        model.quotes[at].clone(),
                        if accept { ("accept", "accepted") } else { ("decline", "declined") },
                    );
                    let went_through = match on_page {
                        true => {
                            world
                                .browser()
                                .post(&format!("{}/quotes/{id}", ticket.buyer()), &[("decision", decision)])
                                .await
                                .status
                                == 303
                        }
                        false => agent.respond(&ticket, &id, decision).await.is_ok(),
                    };
                    assert_eq!(went_through, status == "open" || status == wanted, "{actions:?}");
                    if status == "open" {
                        (model.quotes[at].1, model.state) = (wanted, "waiting_for_supplier");
                        if accept {
                            model.end_open("superseded", None);
                        }
                    }
                }
                Action::Withdraw(which) => {
                    let Some(quote) = recent(which).map(|at| &mut model.quotes[at]) else { continue };
                    quote.1 = if quote.1 == "open" { "withdrawn" } else { quote.1 };
                    owner
                        .post(&format!("{}/quotes/{}/withdraw", ticket.page(), quote.0), &[])
                        .await
                        .is(if quote.1 == "withdrawn" { 303 } else { 422 });
                }
                Action::Write { by_supplier } => {
                    if by_supplier {
                        owner.reply(&ticket, "Words").await
                    } else {
                        drop(agent.say(&ticket, "Words").await)
                    }
                    (model.messages, model.state) =
                        (model.messages + 1, if by_supplier { "waiting_for_agent" } else { "waiting_for_supplier" });
                }
                Action::Close => {
                    agent.call("close_enquiry", ticket.and(json!({}))).await;
                    model.state = "closed";
                }
                Action::Wait(days) => {
                    world.after(TimeDelta::days(days)).await;
                    model.day += days;
                    model.end_open("expired", Some(model.day));
                }
            }
            let news = agent.call("get_conversation", ticket.and(json!({ "after": cursor }))).await;
            cursor = news["cursor"].clone();
            seqs.extend(each(&news["messages"], "seq").as_array().unwrap().clone());
            known.extend(
                news["quotes"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|q| (q["quote_id"].as_str().unwrap().into(), q["status"].clone())),
            );
            let expected: Value = model.quotes.iter().map(|(id, status, _)| (id.clone(), json!(status))).collect();
            assert_eq!(
                (&json!(known), &news["state"], json!(seqs)),
                (&expected, &json!(model.state), (1..=model.messages).collect()),
                "{actions:?}"
            );
        }
    }
}
