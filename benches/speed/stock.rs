//! The baseline: rmcp on axum as its examples set it up, stateless with JSON answers, giving one fixed answer.

use std::sync::Arc;

use axum::serve::ListenerExt;
use rmcp::{
    ErrorData, RoleServer, ServerHandler,
    model::{CallToolRequestParams, CallToolResponse, CallToolResult, ServerCapabilities, ServerConfig},
    service::RequestContext,
    transport::streamable_http_server::{
        StreamableHttpServerConfig, StreamableHttpService, session::never::NeverSessionManager,
    },
};
use serde_json::Value;
use sqlx::{
    PgPool, SqlitePool,
    pool::PoolOptions,
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqliteSynchronous},
};

/// The benchmark starts itself again with this set, so that the baseline has a process and CPU time of its own.
pub const ANSWER_VARIABLE: &str = "TRADEDOOR_STOCK_ANSWER";

/// With this set too, each call first stores an enquiry in that database.
pub const DATABASE_VARIABLE: &str = "TRADEDOOR_STOCK_DATABASE";

const TABLES: &str = "CREATE TABLE stock_enquiries (id TEXT PRIMARY KEY, text TEXT);
    CREATE TABLE stock_messages (id TEXT PRIMARY KEY, text TEXT); CREATE TABLE stock_jobs (id TEXT PRIMARY KEY, text TEXT)";
const INSERTS: [&str; 3] = [
    "INSERT INTO stock_enquiries VALUES ($1, $2)",
    "INSERT INTO stock_messages VALUES ($1, $2)",
    "INSERT INTO stock_jobs VALUES ($1, $2)",
];

#[derive(Clone)]
enum Store {
    Sqlite(SqlitePool),
    Postgres(PgPool),
}

macro_rules! with_pool {
    ($store:expr, $pool:ident => $work:expr) => {
        match $store {
            Store::Sqlite($pool) => $work,
            Store::Postgres($pool) => $work,
        }
    };
}

impl Store {
    /// As durable as ours, and with as many connections.
    async fn open(url: &str) -> Self {
        let store = match url.parse::<SqliteConnectOptions>() {
            Ok(options) if url.starts_with("sqlite") => {
                let options = options.journal_mode(SqliteJournalMode::Wal).synchronous(SqliteSynchronous::Full);
                Self::Sqlite(PoolOptions::new().max_connections(1).connect_with(options).await.unwrap())
            }
            _ => Self::Postgres(PoolOptions::new().max_connections(12).connect(url).await.unwrap()),
        };
        with_pool!(&store, pool => drop(sqlx::raw_sql(TABLES).execute(pool).await.unwrap()));
        store
    }

    async fn save(&self, id: &str, text: &str) {
        with_pool!(self, pool => {
            let mut tx = pool.begin().await.unwrap();
            for insert in INSERTS {
                sqlx::query(insert).bind(id).bind(text).execute(&mut *tx).await.unwrap();
            }
            tx.commit().await.unwrap();
        });
    }
}

#[derive(Clone)]
struct Stock(Arc<Value>, Option<Store>);

impl ServerHandler for Stock {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        if let (Some(store), Some(given)) = (&self.1, request.arguments) {
            store.save(given["request_id"].as_str().unwrap(), given["initial_message"].as_str().unwrap()).await;
        }
        Ok(CallToolResult::structured(Value::clone(&self.0)).into())
    }
}

pub fn serve(answer: &str) {
    let mut stock = Stock(Arc::new(serde_json::from_str(answer).unwrap()), None);
    let serving = async move {
        if let Ok(url) = std::env::var(DATABASE_VARIABLE) {
            stock.1 = Some(Store::open(&url).await);
        }
        let config = StreamableHttpServerConfig::default().with_legacy_session_mode(false).with_json_response(true);
        let service =
            StreamableHttpService::new(move || Ok(stock.clone()), Arc::new(NeverSessionManager::default()), config);
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        println!("http://{}", listener.local_addr().unwrap());
        let listener = listener.tap_io(|stream| stream.set_nodelay(true).unwrap());
        axum::serve(listener, axum::Router::new().fallback_service(service)).await.unwrap();
    };
    std::thread::spawn(|| tokio::runtime::Runtime::new().unwrap().block_on(serving)).join().unwrap();
}
