use std::sync::{Arc, Mutex};

use axum::{
    extract::Path,
    http::StatusCode,
    response::{IntoResponse, Redirect},
    routing::get,
};

/// A supplier's own website, with a price list at `url`. `/hops/N` reaches the list by N redirects.
pub struct PriceSite {
    pub url: String,
    page: Arc<Mutex<(StatusCode, String)>>,
}

impl PriceSite {
    pub async fn start(list: &str) -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let page = Arc::new(Mutex::new((StatusCode::OK, list.to_owned())));
        let shared = page.clone();
        let hop = async |Path(left): Path<u32>| {
            Redirect::temporary(&if left > 1 { format!("/hops/{}", left - 1) } else { "/".into() })
        };
        let routes = axum::Router::new()
            .route("/", get(async move || shared.lock().unwrap().clone().into_response()))
            .route("/hops/{left}", get(hop))
            .route("/to-ftp", get(async || Redirect::temporary("ftp://127.0.0.1/prices.csv")));
        tokio::spawn(async { axum::serve(listener, routes).await });
        Self { url, page }
    }

    pub fn show(&self, status: u16, list: &str) {
        *self.page.lock().unwrap() = (StatusCode::from_u16(status).unwrap(), list.into());
    }
}
