//! Signing up, logging in and out, and passwords.

use chrono::TimeDelta;
use futures_util::future::join_all;
use reqwest::Method;
use serde_json::json;

use crate::world::{PASSWORD, Setup, World};

#[tokio::test]
async fn signing_up_gives_a_live_endpoint_and_logging_out_ends_the_login() {
    let world = World::new().await;
    let browser = world.browser();
    let form =
        [("name", "Zoë's Oak & Ash"), ("email", " Zoe@Example.com "), ("password", PASSWORD), ("currency", "eur")];
    browser.post("/signup", &form).await.redirects_to("/login");
    browser.log_in("zoe@example.com", PASSWORD).await.redirects_to("/admin");
    browser.get("/admin").await.is(200).shows("/s/zoes-oak-ash/mcp");
    assert_eq!(world.agent("zoes-oak-ash").call("get_provider_info", json!({})).await["currency"], "EUR");
    let stored = world.store.dump("accounts").await.concat();
    assert!(stored.contains("$argon2id$") && !stored.contains(PASSWORD));

    let stolen = browser.copy();
    browser.post("/logout", &[]).await.redirects_to("/login");
    stolen.get("/admin").await.redirects_to("/login");
    browser.log_in("ZOE@example.com", PASSWORD).await.redirects_to("/admin");
    world.clock.advance(TimeDelta::days(30));
    browser.get("/admin/profile").await.redirects_to("/login?next=/admin/profile");
}

#[tokio::test]
async fn a_bad_sign_up_is_shown_again_with_its_text_and_stores_nothing() {
    let world = World::new().await;
    world.supplier("acme").await;
    for (field, value, problem) in [
        ("slug", "admin", "is reserved"),
        ("slug", "acme", "is taken"),
        ("slug", "two words", "letters, digits"),
        ("slug", "-x", "letters, digits"),
        ("email", "nobody", "name@example.com"),
        ("password", "short", "at least 8"),
    ] {
        let form = [(field, value), ("name", "Kept & shown"), ("email", "new@example.com"), ("password", PASSWORD)];
        world.browser().post("/signup", &form).await.is(422).shows(problem).shows("Kept &#38; shown").lacks(PASSWORD);
    }
    assert_eq!((world.store.count("suppliers").await, world.store.count("accounts").await), (1, 1));
}

#[tokio::test]
async fn a_failed_login_does_not_tell_whether_the_account_exists() {
    let world = World::new().await;
    world.supplier("acme").await;
    world.owner("acme").await;
    for attempt in 0..9 {
        let (known, unknown) = (
            world.browser().log_in("acme@example.com", "wrong").await,
            world.browser().log_in("none@example.com", "wrong").await,
        );
        assert_eq!(known.is(if attempt < 8 { 422 } else { 429 }).status, unknown.status);
        assert_eq!(known.html.replace("acme@", "none@"), unknown.html);
    }
}

#[tokio::test]
async fn guessing_is_throttled_without_locking_the_owner_out() {
    let world = World::with(Setup { behind_proxy: true, ..Default::default() }).await;
    world.supplier("acme").await;
    world.owner("acme").await;
    let try_from = async |address: &str, password: &str| {
        let browser = world.browser();
        let request = browser.request(Method::POST, "/login").header("x-forwarded-for", address);
        browser.send(request.form(&[("email", "acme@example.com"), ("password", password)])).await.status
    };
    let guesses = join_all((0..120).map(|_| try_from("198.51.100.1", "a guess"))).await;
    assert_eq!(guesses.iter().filter(|status| **status == 422).count(), 8);
    assert_eq!(try_from("198.51.100.1", PASSWORD).await, 429);
    for _ in 0..10 {
        assert_eq!(try_from("198.51.100.2", PASSWORD).await, 303);
    }
    world.clock.advance(TimeDelta::minutes(15));
    assert_eq!(try_from("198.51.100.1", PASSWORD).await, 303);
}

#[tokio::test]
async fn changing_the_password_needs_the_old_one_and_ends_other_logins() {
    let world = World::new().await;
    world.supplier("acme").await;
    let (laptop, phone) = (world.owner("acme").await, world.browser());
    phone.log_in("acme@example.com", PASSWORD).await.is(303);
    let change = async |current| {
        laptop
            .post("/admin/account/password", &[("current_password", current), ("new_password", "something new")])
            .await
    };
    change("wrong").await.is(422).shows("not your password");
    phone.get("/admin").await.is(200);
    change(PASSWORD).await.is(303);
    laptop.get("/admin").await.is(200);
    phone.get("/admin").await.redirects_to("/login");
    phone.log_in("acme@example.com", PASSWORD).await.is(422);
    phone.log_in("acme@example.com", "something new").await.is(303);
}

#[tokio::test]
async fn cookies_and_headers_are_hardened() {
    let world = World::with(Setup { public_url: Some("https://door.example"), ..Default::default() }).await;
    world.supplier("acme").await;
    let owner = world.owner("acme").await;
    let form = [("email", "acme@example.com"), ("password", PASSWORD), ("next", "//elsewhere.example/admin")];
    let login = world.browser().post("/login", &form).await;
    assert_eq!(login.header("location"), "/admin");
    for part in ["__Host-", "HttpOnly", "Secure", "SameSite=Lax"] {
        assert!(login.header("set-cookie").contains(part), "{part}");
    }
    let page = owner.get("/admin").await;
    assert!(page.header("content-security-policy").starts_with("default-src 'none'; script-src 'self';"));
    assert_eq!((page.header("cache-control"), page.header("x-content-type-options")), ("no-store", "nosniff"));
    assert!(page.header("strict-transport-security").contains("max-age"));
}
