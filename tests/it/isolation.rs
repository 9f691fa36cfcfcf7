//! Walks every route and tool with every role. One that has no expectation here fails the test.

use reqwest::Method;
use serde_json::{Value, json};

use crate::world::{Browser, Ticket, World, merged};

const MARKER: &str = "private-marker";
/// What holds one supplier's data, and must not change under anybody else's requests.
const TABLES: &[&str] = &["quotes", "files", "uploads", "imports", "suppliers", "services", "conversations", "entries"];

#[derive(Clone, Copy, PartialEq)]
enum Access {
    Anyone,
    /// Any member, about the supplier that they work for.
    Member,
    /// Only a member of the supplier that owns what the request names.
    Owner,
    /// Whoever holds the address, logged in or not.
    Holder,
}

fn expectation(method: &Method, path: &str) -> Access {
    match (method.as_str(), path) {
        ("GET", "/" | "/assets/{file}" | "/health" | "/ready")
        | (_, "/s/{slug}/mcp/server-card")
        | (_, "/s/{slug}" | "/signup" | "/login" | "/s/{slug}/mcp") => Access::Anyone,
        (
            "GET",
            "/admin"
            | "/admin/events"
            | "/admin/services"
            | "/admin/price-reading"
            | "/admin/connect"
            | "/admin/account",
        )
        | ("POST", "/logout" | "/admin/account/password" | "/admin/account/address")
        | ("GET", "/admin/prices.csv" | "/admin/agent-view")
        | ("POST", "/admin/import/undo")
        | (_, "/admin/import" | "/admin/services/new" | "/admin/profile") => Access::Member,
        (_, "/admin/import/{upload_id}" | "/admin/enquiries/{conversation_id}" | "/admin/services/{service_id}")
        | ("POST", "/admin/enquiries/{conversation_id}/close" | "/admin/services/{service_id}/delete")
        | ("POST", "/admin/account/switch") => Access::Owner,
        (
            "GET",
            "/admin/enquiries/{conversation_id}/files/{file_id}"
            | "/admin/enquiries/{conversation_id}/quotes/{quote_id}",
        )
        | ("POST", "/admin/enquiries/{conversation_id}/quotes/{quote_id}/withdraw")
        | (_, "/admin/enquiries/{conversation_id}/quotes") => Access::Owner,
        ("GET", "/e/{link}/events" | "/e/{link}/files/{file_id}" | "/files/{token}")
        | ("POST", "/e/{link}/email" | "/e/{link}/stop-email" | "/e/{link}/erase" | "/e/{link}/replace-link")
        | (
            _,
            "/e/{link}"
            | "/e/{link}/quotes/{quote_id}"
            | "/confirm/{token}"
            | "/unsubscribe/{token}"
            | "/upload/{token}",
        ) => Access::Holder,
        _ => panic!("{method} {path} has no expectation"),
    }
}

/// The ids of one supplier's things, real or made up.
#[derive(Clone)]
struct Things {
    slug: &'static str,
    ticket: Ticket,
    service: String,
    upload: String,
    quote: String,
    file: String,
    /// What stands for a credential in a path.
    link: String,
}

impl Things {
    async fn of(world: &World, slug: &'static str, text: &str) -> Self {
        let (agent, owner) = (world.agent(slug), world.owner(slug).await);
        let upload =
            owner.paste(&format!("Name,Price,Cost\nLabour,50,{text}")).await.rsplit('/').next().unwrap().into();
        let ticket = agent.enquire(json!({ "subject": text, "initial_message": text, "contact_name": text })).await;
        let quote = owner.quote(&ticket, &[("terms", text)]).await;
        owner.attach(&ticket.page(), "", &[("plan.txt", text.as_bytes())]).await.is(303);
        let file = owner.get(&ticket.page()).await.between("/files/", "\"").into();
        Self {
            slug,
            link: ticket.buyer()[3..].into(),
            ticket,
            upload,
            quote,
            file,
            service: agent.service_id("Labour").await,
        }
    }

    fn unknown() -> Self {
        let ticket =
            json!({ "conversation_id": "0190b6f4-0000-7000-8000-000000000000", "access_token": "babab-babab" });
        Self {
            slug: "nobody",
            ticket: Ticket(ticket),
            service: "labour-babab".into(),
            upload: "none".into(),
            quote: "none".into(),
            file: "none".into(),
            link: "none".into(),
        }
    }

    async fn visit(&self, browser: &Browser, method: &Method, route: &str, site: &str) -> crate::world::Seen {
        let path = route
            .replace("{slug}", self.slug)
            .replace("{upload_id}", &self.upload)
            .replace("{quote_id}", &self.quote)
            .replace("{file_id}", &self.file)
            .replace("{link}", &self.link)
            .replace("{token}", &self.link)
            .replace("{file}", "app.css")
            .replace("{conversation_id}", self.ticket.id())
            .replace("{service_id}", &self.service);
        assert!(!path.contains('{'), "{route} has a parameter that this test cannot fill");
        let form = [("message", "Hello"), ("name", "Changed"), ("supplier", self.slug), ("decision", "accept")];
        let request = browser.request(method.clone(), &path).header("sec-fetch-site", site);
        let request = match (method.as_str(), route) {
            ("POST", "/admin/import") => request.multipart(reqwest::multipart::Form::new().text("pasted", "")),
            ("POST", _) => request.form(&form),
            _ => request,
        };
        browser.send(request).await
    }
}

async fn rows_of(world: &World, slug: &str) -> Vec<String> {
    world.settle().await;
    let id = world.store.sql(&format!("SELECT CAST(id AS TEXT) FROM suppliers WHERE slug = '{slug}'")).await.remove(0);
    let mut rows = Vec::new();
    for table in TABLES {
        rows.extend(world.store.dump(table).await.into_iter().filter(|row| row.contains(&id)));
    }
    rows
}

#[tokio::test]
async fn every_route_gives_each_role_only_its_own() {
    let world = World::new().await;
    world.supplier("victim").await;
    world.supplier("rival").await;
    let things = Things::of(&world, "victim", MARKER).await;
    let rivals = Things::of(&world, "rival", "Own").await;
    let health = tradedoor::server::HEALTH_ROUTES.map(|path| (Method::GET, path));
    let endpoints = tenant_mcp::ROUTES.iter().flat_map(|(path, _)| [(Method::GET, *path), (Method::POST, *path)]);
    let mut routes: Vec<_> = web_admin::routes().chain(health).chain(endpoints).collect();
    // What ends a thing or a login comes after all that needs it.
    routes.sort_by_key(|(_, path)| (*path == "/logout", path.contains("/import"), path.ends_with("/delete")));

    let former = world.owner("victim").await;
    former.copy().post("/logout", &[]).await.is(303);
    let (owner, rival) = (world.owner("victim").await, world.owner("rival").await);
    let before = rows_of(&world, "victim").await;
    for (method, route) in &routes {
        let access = expectation(method, route);
        if access == Access::Holder {
            // The right id with a wrong key, and a good link of one's own with the victim's quote or file.
            let forged = Things { link: format!("{}-babab", things.ticket.id()), ..things.clone() };
            let borrowed = Things { link: rivals.link.clone(), ..things.clone() };
            for browser in [&world.browser(), &rival, &owner] {
                forged.visit(browser, method, route, "same-origin").await.is(404).lacks(MARKER);
            }
            if route.contains("_id}") || route.contains("{token}") {
                assert!(
                    [404, 422]
                        .contains(&borrowed.visit(&rival, method, route, "same-origin").await.lacks(MARKER).status),
                    "{route}"
                );
            }
            continue;
        }
        for stranger in [&world.browser(), &former] {
            let seen = things.visit(stranger, method, route, "same-origin").await;
            assert!(seen.lacks(MARKER).status < 500);
            assert_eq!(seen.header("location").starts_with("/login"), access != Access::Anyone, "{method} {route}");
        }
        let seen = things.visit(&rival, method, route, "same-origin").await;
        assert!(seen.lacks(MARKER).lacks("victim@example.com").status < 500);
        if access == Access::Owner {
            let unknown = Things::unknown().visit(&rival, method, route, "same-origin").await;
            assert_eq!((seen.status, &seen.html), (404, &unknown.html), "{method} {route}");
        }
        if access != Access::Anyone && method == Method::POST {
            things.visit(&owner, method, route, "cross-site").await.is(403);
        }
    }
    assert_eq!(rows_of(&world, "victim").await, before);

    for (method, route) in routes.iter().filter(|(_, route)| route.starts_with("/e/")) {
        let seen = things.visit(&world.browser(), method, route, "none").await;
        assert!([200, 303, 422].contains(&seen.status), "{method} {route}: {seen:?}");
    }
    for (method, route) in
        routes.iter().filter(|(method, route)| matches!(expectation(method, route), Access::Member | Access::Owner))
    {
        let seen = things.visit(&owner, method, route, "same-origin").await;
        let sent_away = seen.header("location").starts_with("/login") && *route != "/logout";
        assert!([200, 303, 422].contains(&seen.status) && !sent_away, "{method} {route}: {seen:?}");
    }
}

enum Takes {
    NoId,
    Service(fn(&str) -> Value),
    Token(Value),
}

fn tool_expectation(tool: &str, things: &Things) -> Takes {
    match tool {
        "get_provider_info" | "get_capabilities" | "get_services" => Takes::NoId,
        "get_pricing" => Takes::Service(|id| json!({ "service_id": id })),
        "estimate_price" => Takes::Service(|id| json!({ "items": [{ "service_id": id, "quantity": 1 }] })),
        "create_enquiry" => Takes::Service(|id| json!({ "service_id": id, "subject": "Hi", "initial_message": "Hi" })),
        "save_notes" => Takes::Token(json!({ "notes": "Mine" })),
        "get_upload_link" => Takes::Token(json!({ "file_name": "plan.pdf" })),
        "respond_to_quote" => Takes::Token(json!({ "quote_id": things.quote, "decision": "accept" })),
        "get_conversation" | "get_context" | "close_enquiry" => Takes::Token(json!({})),
        "send_message" => Takes::Token(json!({ "message": "Hello" })),
        _ => panic!("{tool} has no expectation"),
    }
}

#[tokio::test]
async fn every_tool_treats_what_is_not_the_callers_as_unknown() {
    let world = World::new().await;
    let (victim, rival) = (world.supplier("victim").await, world.supplier("rival").await);
    let (theirs, unknown) = (Things::of(&world, "victim", MARKER).await, Things::unknown());
    let (neighbours, rivals) = (Things::of(&world, "victim", "Other").await, Things::of(&world, "rival", "Own").await);
    let tools = victim.rpc("tools/list", json!({})).await;
    let tools: Vec<_> =
        tools["result"]["tools"].as_array().unwrap().iter().map(|tool| tool["name"].as_str().unwrap()).collect();
    let before = rows_of(&world, "victim").await;
    let not_found = victim.error("get_conversation", unknown.ticket.and(json!({}))).await;

    for tool in &tools {
        match tool_expectation(tool, &theirs) {
            Takes::NoId => {
                let (own, other) =
                    (victim.call(tool, json!({})).await.to_string(), rival.call(tool, json!({})).await.to_string());
                assert!(
                    !own.contains(MARKER) && !other.contains("victim") && !other.contains(&theirs.service),
                    "{tool}"
                );
            }
            Takes::Service(arguments) => {
                assert_eq!(
                    rival.error(tool, arguments(&theirs.service)).await,
                    rival.error(tool, arguments(&unknown.service)).await
                );
            }
            Takes::Token(more) => {
                let with_token_of = |things: &Things| {
                    merged(theirs.ticket.and(more.clone()), json!({ "access_token": things.ticket.token() }))
                };
                for (endpoint, arguments) in [
                    (&rival, with_token_of(&theirs)),
                    (&rival, with_token_of(&rivals)),
                    (&victim, with_token_of(&rivals)),
                    (&victim, with_token_of(&neighbours)),
                    (&victim, with_token_of(&unknown)),
                    (&victim, unknown.ticket.and(more.clone())),
                    (&victim, merged(with_token_of(&theirs), json!({ "conversation_id": "'\u{0}" }))),
                ] {
                    assert_eq!(endpoint.error(tool, arguments).await, not_found, "{tool}");
                }
            }
        }
    }
    let borrowed = rival.respond(&rivals.ticket, &theirs.quote, "accept").await;
    assert!(borrowed.is_err() && borrowed == rival.respond(&rivals.ticket, &unknown.quote, "accept").await);
    assert_eq!(rows_of(&world, "victim").await, before);

    for tool in &tools {
        match tool_expectation(tool, &theirs) {
            Takes::NoId => {}
            Takes::Service(arguments) => drop(victim.call(tool, arguments(&theirs.service)).await),
            Takes::Token(more) => drop(victim.call(tool, theirs.ticket.and(more)).await),
        }
    }
}
