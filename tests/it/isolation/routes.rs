use platform::accounts::Role::{self, Member, Owner, ReadOnly};
use reqwest::Method;

use super::{MARKER, Things, rows_of};
use crate::world::{Browser, World};

#[derive(Clone, Copy, PartialEq)]
enum Access {
    Anyone,
    /// Whoever holds the address, logged in or not.
    Holder,
    /// Whoever sends a key. A login is none.
    Key,
    /// Whoever is logged in as an operator.
    Operator,
    /// A member with at least this role, about the supplier that they work for.
    Staff(Role),
    /// The same, and the request names something that must be that supplier's.
    Own(Role),
}

/// A line is a method, or `*`, and one or more paths.
const EXPECTATIONS: &[(Access, &str)] = &[
    (Access::Anyone, "GET / /assets/{file} /health /ready"),
    (Access::Anyone, "* /s/{slug} /s/{slug}/mcp /s/{slug}/mcp/server-card /signup /login /reset"),
    (Access::Holder, "GET /e/{link}/events /e/{link}/files/{file_id} /files/{token}"),
    (Access::Holder, "POST /e/{link}/email /e/{link}/stop-email /e/{link}/erase /e/{link}/replace-link"),
    (Access::Holder, "* /e/{link} /e/{link}/quotes/{quote_id} /confirm/{token} /unsubscribe/{token} /upload/{token}"),
    (Access::Holder, "* /verify/{token} /reset/{token} /join/{token}"),
    (Access::Holder, "* /pay/{bill}"),
    (Access::Anyone, "POST /webhooks/stripe"),
    (Access::Staff(Owner), "* /admin/payments /admin/ledger.csv"),
    (Access::Staff(Owner), "POST /admin/plan"),
    (Access::Own(ReadOnly), "GET /admin/enquiries/{conversation_id}/quotes/{quote_id}/payments"),
    (Access::Own(Member), "POST /admin/enquiries/{conversation_id}/quotes/{quote_id}/payments"),
    (Access::Anyone, "* /mcp"),
    (Access::Anyone, "GET /mcp/server-card /.well-known/ai-catalog.json /.well-known/mcp.json /llms.txt /robots.txt"),
    (Access::Anyone, "GET /sitemap.xml /v0.1/servers"),
    (Access::Anyone, "GET /v0.1/servers/{name}/versions /v0.1/servers/{name}/versions/{version}"),
    (Access::Holder, "GET /e/compare/{key} /e/compare/{key}/events"),
    (Access::Holder, "POST /e/compare/{key}/replace-link"),
    (Access::Staff(Owner), "* /admin/directory /admin/directory/proof"),
    (Access::Anyone, "* /s/{slug}/report /terms /privacy /contact"),
    (Access::Operator, "GET /operator /operator/ledger.csv /operator/suppliers /operator/audit /operator/account"),
    (Access::Operator, "* /operator/suppliers/{slug} /operator/plans /operator/plans/{plan} /operator/reports"),
    (Access::Operator, "* /operator/jobs /operator/settings /operator/account/two-step"),
    (Access::Operator, "POST /operator/account/password /operator/account/keys /operator/account/keys/revoke"),
    (Access::Operator, "POST /operator/logout"),
    (Access::Key, "* /inbox/mcp /operator/mcp"),
    (Access::Staff(ReadOnly), "GET /admin /admin/events /admin/services /admin/services/new /admin/price-reading"),
    (Access::Staff(ReadOnly), "GET /admin/import /admin/prices.csv /admin/profile /admin/connect /admin/agent-view"),
    (Access::Staff(ReadOnly), "GET /admin/insight /admin/settings /admin/account /admin/team /admin/plan"),
    (Access::Staff(ReadOnly), "POST /logout /admin/account/password /admin/account/confirm /admin/account/logins"),
    (Access::Staff(ReadOnly), "* /admin/notifications /admin/account/two-step"),
    (
        Access::Staff(Member),
        "POST /admin/services/new /admin/import /admin/import/undo /admin/profile /admin/replies/delete",
    ),
    (Access::Staff(Member), "POST /admin/import/link"),
    (Access::Staff(Member), "* /admin/hours /admin/replies"),
    (Access::Staff(Owner), "GET /admin/audit /admin/tools /admin/business /admin/export/{format}"),
    (Access::Staff(Owner), "POST /admin/team /admin/tools/keys /admin/tools/webhooks"),
    (Access::Staff(Owner), "POST /admin/business/address /admin/business/retention /admin/business/erase"),
    (Access::Own(ReadOnly), "GET /admin/enquiries/{conversation_id} /admin/services/{service_id}"),
    (Access::Own(ReadOnly), "GET /admin/enquiries/{conversation_id}/files/{file_id}"),
    (Access::Own(ReadOnly), "GET /admin/enquiries/{conversation_id}/quotes/{quote_id}"),
    (Access::Own(ReadOnly), "POST /admin/account/switch"),
    (
        Access::Own(Member),
        "POST /admin/enquiries/{conversation_id} /admin/enquiries/{conversation_id}/notes /admin/triage",
    ),
    (Access::Own(Member), "POST /admin/enquiries/{conversation_id}/quotes/{quote_id}/withdraw"),
    (Access::Own(Member), "POST /admin/services/{service_id} /admin/services/{service_id}/delete"),
    (Access::Own(Member), "* /admin/enquiries/{conversation_id}/quotes /admin/import/{upload_id}"),
    (Access::Own(Owner), "POST /admin/team/role /admin/team/uninvite /admin/tools/keys/revoke"),
    (Access::Own(Owner), "POST /admin/tools/webhooks/test /admin/tools/webhooks/remove"),
];

fn expectation(method: &Method, path: &str) -> Access {
    let covers = |line: &str| {
        line.split_once(' ')
            .is_some_and(|(of, paths)| (of == "*" || of == method) && paths.split(' ').any(|known| known == path))
    };
    EXPECTATIONS.iter().find(|(_, line)| covers(line)).unwrap_or_else(|| panic!("{method} {path} has no expectation")).0
}

#[tokio::test]
async fn every_route_gives_each_role_only_its_own() {
    let world = World::new().await;
    world.supplier("victim").await;
    world.supplier("rival").await;
    let (things, rivals) = (Things::of(&world, "victim", MARKER).await, Things::of(&world, "rival", "Own").await);
    let health = tradedoor::server::HEALTH_ROUTES.map(|path| (Method::GET, path));
    let endpoints = tenant_mcp::ROUTES.iter().flat_map(|(path, _)| [(Method::GET, *path), (Method::POST, *path)]);
    let documents = tenant_mcp::discovery::routes().map(|path| (Method::GET, path));
    let mut routes: Vec<_> = web_admin::routes().chain(health).chain(endpoints).chain(documents).collect();
    // What ends a thing or a login comes after all that needs it.
    routes.sort_by_key(|(_, path)| (*path == "/logout", path.contains("/import"), path.ends_with("/delete")));

    let former = world.owner("victim").await;
    former.copy().post("/logout", &[]).await.is(303);
    let (owner, rival) = (world.owner("victim").await, world.owner("rival").await);
    let reader = world.colleague(&owner, "reader@example.com", "read_only").await;
    let staff = [
        (ReadOnly, reader),
        (Member, world.colleague(&owner, "member@example.com", "member").await),
        (Owner, owner.clone()),
    ];
    let operator = world.operator().await;
    let before = rows_of(&world, "victim").await;
    for (method, route) in &routes {
        let (access, what) = (expectation(method, route), format!("{method} {route}"));
        let visit =
            async |things: &Things, browser: &Browser| things.visit(browser, method, route, "same-origin").await;
        match access {
            Access::Anyone => {
                for browser in [&world.browser(), &rival] {
                    assert!(
                        visit(&things, browser).await.lacks(MARKER).lacks("victim@example.com").status < 500,
                        "{what}"
                    );
                }
            }
            Access::Key => assert_eq!(visit(&things, &owner).await.status, 401),
            Access::Operator => {
                for stranger in [&world.browser(), &owner] {
                    visit(&things, stranger).await.redirects_to("/login");
                }
                if method == Method::GET {
                    visit(&things, &operator).await.is(200).lacks(MARKER);
                } else {
                    things.visit(&operator, method, route, "cross-site").await.is(403);
                }
            }
            Access::Holder => {
                // The right id with a wrong key, and a good link of one's own with the victim's quote or file.
                let forged = Things {
                    link: format!("{}-babab", things.ticket.id()),
                    comparison: things.link.clone(),
                    ..things.clone()
                };
                for browser in [&world.browser(), &rival, &owner] {
                    visit(&forged, browser).await.is(404).lacks(MARKER);
                }
                if route.contains("_id}") || route.contains("{token}") {
                    let borrowed = visit(&Things { link: rivals.link.clone(), ..things.clone() }, &rival).await;
                    assert!([404, 422].contains(&borrowed.lacks(MARKER).status), "{what}");
                }
            }
            Access::Staff(least) | Access::Own(least) => {
                for stranger in [&world.browser(), &former, &operator] {
                    visit(&things, stranger).await.redirects_to("/login");
                }
                let seen = visit(&things, &rival).await;
                assert!(seen.lacks(MARKER).lacks("victim@example.com").status < 500, "{what}");
                if access == Access::Own(least) {
                    assert_eq!(
                        (seen.status, &seen.html),
                        (404, &visit(&Things::unknown(), &rival).await.html),
                        "{what}"
                    );
                }
                for (_, too_junior) in staff.iter().filter(|(role, _)| *role < least) {
                    assert_eq!(visit(&things, too_junior).await.status, 403, "{what}");
                }
                if method == Method::POST {
                    things.visit(&owner, method, route, "cross-site").await.is(403);
                }
            }
        }
    }
    assert_eq!(rows_of(&world, "victim").await, before);

    // Whoever should get in does, so the refusals above were not for some other reason.
    for (method, route) in routes.iter().filter(|(_, route)| route.starts_with("/e/")) {
        let seen = things.visit(&world.browser(), method, route, "none").await;
        assert!([200, 303, 422].contains(&seen.status), "{method} {route}: {seen:?}");
    }
    for (method, route) in &routes {
        let (Access::Staff(least) | Access::Own(least)) = expectation(method, route) else { continue };
        let seen =
            things.visit(&staff.iter().find(|(role, _)| *role == least).unwrap().1, method, route, "same-origin").await;
        let sent_away = seen.header("location").starts_with("/login") && *route != "/logout";
        assert!([200, 303, 422].contains(&seen.status) && !sent_away, "{method} {route}: {seen:?}");
    }
}
