//! A price list on the web, read once or every day.

use chrono::TimeDelta;
use platform::Reach;
use serde_json::json;

use super::names_and_amounts;
use crate::world::{PriceSite, Program, Setup, World};

const LIST: &str = "Name,Price\nTea,2\nCoffee,3\nCake,4\nSoup,5\n";
const LIVE: [&str; 4] = ["Tea 2.00", "Coffee 3.00", "Cake 4.00", "Soup 5.00"];

#[tokio::test]
async fn the_command_follows_a_few_redirects_and_reaches_loopback_only_when_allowed() {
    let (program, site) = (Program::new().await, PriceSite::start(LIST).await);
    program.add_supplier("acme", &[]).await;
    let import = async |path: &str| {
        let url = format!("{}{path}", site.url);
        program.try_run(&["catalogue", "import", "acme", &url, "--allow-loopback-callbacks"], "").await
    };
    program.fails(&["catalogue", "import", "acme", &site.url]).await;
    assert!(import("/hops/9").await.unwrap_err().contains("redirect"));
    assert!(import("/to-ftp").await.is_err());
    assert!(import("/gone").await.unwrap_err().contains("nothing at this address"));
    assert_eq!(program.0.count("services").await, 0);
    assert!(import("/hops/3").await.unwrap().contains("4 amounts: 4 published"));
    assert_eq!((program.0.count("services").await, program.0.count("price_links").await), (4, 0));
}

#[tokio::test]
async fn a_refused_link_is_still_in_its_box() {
    let world = World::with(Setup { reach: Reach::Public, ..Setup::default() }).await;
    world.supplier("acme").await;
    let site = PriceSite::start(LIST).await;
    world.owner("acme").await.give_link(&site.url).await.is(422).shows(&site.url);
}

#[tokio::test]
async fn small_changes_are_published_and_mailed_and_the_rest_wait() {
    let (world, site) = (World::new().await, PriceSite::start(LIST).await);
    let agent = world.supplier_with("acme", json!({})).await;
    world.owner("acme").await.follow(&site.url).await;
    let mail = async || world.mail_to("acme@example.com").await;
    let mut told = mail().await.len();

    for (status, list, news) in [
        (200, LIST.to_owned(), None),
        (500, String::new(), Some("error (500)")),
        (200, "<html><p>We are closed</p></html>".into(), None),
        (200, LIST.replace("Soup,5", "Soup,0.50"), Some("“Soup” would change by over half")),
        (200, "Name,Price\nTea,2\n".into(), Some("3 services would be removed")),
        (200, "Name,Trade price,Retail price\nTea,1,2\nCoffee,2,3\nCake,3,4\nSoup,4,5.10\n".into(), Some("question")),
    ] {
        site.show(status, &list);
        world.after(TimeDelta::days(1)).await;
        let letters = mail().await;
        told += usize::from(news.is_some());
        assert_eq!(letters.len(), told, "{list}");
        assert!(news.is_none_or(|news| letters[told - 1].says(news)), "{list}");
        assert_eq!(names_and_amounts(&agent).await, LIVE, "{list}");
    }

    site.show(200, &LIST.replace("Tea,2", "Tea,2.20"));
    world.after(TimeDelta::days(1)).await;
    assert_eq!(names_and_amounts(&agent).await[0], "Tea 2.20");
    assert!(mail().await[told].says("Tea: £2.20 (was £2.00)"));

    world.owner("acme").await.post("/admin/import/link", &[("stop", "on")]).await.is(303);
    site.show(200, LIST);
    world.after(TimeDelta::days(1)).await;
    assert_eq!(names_and_amounts(&agent).await[0], "Tea 2.20");
}
