//! Search by meaning. `TRADEDOOR_TEST_MODEL` names the folder of the model.

use std::{path::PathBuf, sync::Arc};

use axum::http::{StatusCode, Uri};
use platform::directory::{DEFAULT_MODEL, DirectorySettings, ModelSource};
use serde_json::{Value, json};
use tokio::{net::TcpListener, sync::Semaphore};

use crate::world::{Agent, Browser, Program, Setup, World, each, eventually};

fn folder() -> PathBuf {
    std::env::var_os("TRADEDOOR_TEST_MODEL").expect("set TRADEDOOR_TEST_MODEL to the model's folder").into()
}

/// Serves the files in `folder`, one for each permit.
async fn hub(folder: PathBuf, permits: Arc<Semaphore>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let serve = async move |uri: Uri| {
        permits.acquire().await.unwrap().forget();
        std::fs::read(folder.join(uri.path().split_once("/resolve/main/").unwrap().1))
            .map_err(|_| StatusCode::NOT_FOUND)
    };
    tokio::spawn(async { axum::serve(listener, axum::Router::new().fallback(serve)).await });
    url
}

async fn with_heating_engineer() -> Program {
    let program = Program::new().await;
    program.write(
        "all.jsonl",
        json!({ "slug": "warm", "name": "Hartley", "description": "Heating engineer." }).to_string(),
    );
    program.run(&["supplier", "import", "all.jsonl"]).await;
    program
}

async fn status(url: &str) -> Value {
    serde_json::from_str::<Value>(&Browser::new(url).get("/ready").await.is(200).html).unwrap()["search"].take()
}

async fn found(url: &str, query: &str) -> Value {
    each(&Agent::directory(url).call("search_suppliers", json!({ "query": query })).await["suppliers"], "slug")
}

#[tokio::test]
async fn without_a_model_keywords_serve_and_ready_says_so() {
    let program = with_heating_engineer().await;
    let empty_hub = hub(program.0.folder().into(), Arc::new(Semaphore::new(10))).await;
    let server = program.start_with(&["serve", "--search-model", "some/model"], &[("HF_ENDPOINT", &empty_hub)]).await;
    let has_failed = async || status(&server.url).await["detail"].as_str().unwrap().contains("could not be had");
    eventually("the download fails", has_failed).await;
    assert_eq!(found(&server.url, "heating").await, json!(["warm"]));
    let search = status(&server.url).await;
    assert_eq!((&search["model"], &search["pending"]), (&Value::Null, &json!(0)));
    server.stop().await;
    let error = program.fails(&["serve", "--listen", "127.0.0.1:0", "--search-model", "./missing"]).await;
    assert!(error.contains("--search-model is wrong"), "{error}");
}

#[tokio::test]
#[ignore = "needs TRADEDOOR_TEST_MODEL"]
async fn the_model_arrives_in_the_background() {
    let (program, permits) = (with_heating_engineer().await, Arc::new(Semaphore::new(0)));
    let hub = hub(folder(), permits.clone()).await;
    let server = program.start_with(&["serve", "--search-model", DEFAULT_MODEL], &[("HF_ENDPOINT", &hub)]).await;
    assert_eq!(
        [found(&server.url, "heating").await, found(&server.url, "my boiler is leaking").await],
        [json!(["warm"]), json!([])]
    );
    assert_eq!(status(&server.url).await["model"], Value::Null);
    permits.add_permits(3);
    let is_done = async || {
        let search = status(&server.url).await;
        search["model"] == DEFAULT_MODEL && search["pending"] == 0
    };
    eventually("the model is in use", is_done).await;
    assert_eq!(found(&server.url, "my boiler is leaking").await, json!(["warm"]));
    server.stop().await;
}

async fn world() -> World {
    let directory = DirectorySettings { model: Some(ModelSource::Folder(folder())), name_server: None };
    let world = World::with(Setup { directory, ..Default::default() }).await;
    world.supplier_with("warm", json!({ "name": "Hartley", "description": "Heating engineer." })).await;
    world.supplier_with("smile", json!({ "name": "Bright", "description": "Family dental practice." })).await;
    world
}

#[tokio::test]
#[ignore = "needs TRADEDOOR_TEST_MODEL"]
async fn another_node_computes_no_embedding_again_but_an_edit_is_embedded() {
    let world = world().await;
    assert_eq!(world.found("my boiler is leaking", json!({})).await, json!(["warm"]));
    // While another node seems to hold every lease, this one can compute nothing.
    world.store.sql("UPDATE embeddings SET leased_until = 9000000000000").await;
    let world = world.restart().await;
    assert_eq!(world.found("my tooth hurts", json!({})).await, json!(["smile"]));

    world.owner("warm").await.import("Name,Price\nDog grooming,40").await;
    let grooming = async |query| found(&world.url, query).await == json!(["warm"]);
    eventually("keywords find the edit", async || grooming("dog grooming").await).await;
    assert!(status(&world.url).await["pending"] == 1 && !grooming("haircut for my poodle").await);
    world.store.sql("UPDATE embeddings SET leased_until = 0").await;
    world.indexed().await;
    assert!(grooming("haircut for my poodle").await);
}
