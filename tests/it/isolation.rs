//! Walks every route and tool with every role. One that has no expectation here fails the test.

use reqwest::Method;
use serde_json::{Value, json};

use crate::world::{Browser, Ticket, World, merged};

const MARKER: &str = "private-marker";
/// What holds one supplier's data, and must not change under anybody else's requests.
const TABLES: &[&str] = &["uploads", "imports", "suppliers", "services", "conversations", "entries"];

#[derive(Clone, Copy, PartialEq)]
enum Access {
    Anyone,
    /// Any member, about the supplier that they work for.
    Member,
    /// Only a member of the supplier that owns what the request names.
    Owner,
}

fn expectation(method: &Method, path: &str) -> Access {
    match (method.as_str(), path) {
        ("GET", "/" | "/assets/{file}" | "/s/{slug}" | "/health" | "/ready")
        | (_, "/s/{slug}/mcp/server-card")
        | (_, "/signup" | "/login" | "/s/{slug}/mcp") => Access::Anyone,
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
        _ => panic!("{method} {path} has no expectation"),
    }
}

/// The ids of one supplier's things, real or made up.
struct Things {
    slug: &'static str,
    ticket: Ticket,
    service: String,
    upload: String,
}

impl Things {
    async fn of(world: &World, slug: &'static str, text: &str) -> Self {
        let (agent, owner) = (world.agent(slug), world.owner(slug).await);
        let upload =
            owner.paste(&format!("Name,Price,Cost\nLabour,50,{text}")).await.rsplit('/').next().unwrap().into();
        let ticket = agent.enquire(json!({ "subject": text, "initial_message": text, "contact_name": text })).await;
        Self { slug, ticket, upload, service: agent.service_id("Labour").await }
    }

    fn unknown() -> Self {
        let ticket =
            json!({ "conversation_id": "0190b6f4-0000-7000-8000-000000000000", "access_token": "babab-babab" });
        Self { slug: "nobody", ticket: Ticket(ticket), service: "labour-babab".into(), upload: "none".into() }
    }

    async fn visit(&self, browser: &Browser, method: &Method, route: &str, site: &str) -> crate::world::Seen {
        let path = route
            .replace("{slug}", self.slug)
            .replace("{upload_id}", &self.upload)
            .replace("{file}", "app.css")
            .replace("{conversation_id}", self.ticket.id())
            .replace("{service_id}", &self.service);
        assert!(!path.contains('{'), "{route} has a parameter that this test cannot fill");
        let form = [("message", "Hello"), ("name", "Changed"), ("supplier", self.slug)];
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

    for (method, route) in routes.iter().filter(|(method, route)| expectation(method, route) != Access::Anyone) {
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

fn tool_expectation(tool: &str) -> Takes {
    match tool {
        "get_provider_info" | "get_capabilities" | "get_services" => Takes::NoId,
        "get_pricing" => Takes::Service(|id| json!({ "service_id": id })),
        "estimate_price" => Takes::Service(|id| json!({ "items": [{ "service_id": id, "quantity": 1 }] })),
        "create_enquiry" => Takes::Service(|id| json!({ "service_id": id, "subject": "Hi", "initial_message": "Hi" })),
        "get_conversation" | "close_enquiry" => Takes::Token(json!({})),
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
        match tool_expectation(tool) {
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
    assert_eq!(rows_of(&world, "victim").await, before);

    for tool in &tools {
        match tool_expectation(tool) {
            Takes::NoId => {}
            Takes::Service(arguments) => drop(victim.call(tool, arguments(&theirs.service)).await),
            Takes::Token(more) => drop(victim.call(tool, theirs.ticket.and(more)).await),
        }
    }
}
