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

/// The benchmark starts itself again with this set, so that the baseline has a process and CPU time of its own.
pub const ANSWER_VARIABLE: &str = "TRADEDOOR_STOCK_ANSWER";

#[derive(Clone)]
struct Stock(Arc<Value>);

impl ServerHandler for Stock {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
    }

    async fn call_tool(
        &self,
        _: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        Ok(CallToolResult::structured(Value::clone(&self.0)).into())
    }
}

pub fn serve(answer: &str) {
    let stock = Stock(Arc::new(serde_json::from_str(answer).unwrap()));
    let serving = async move {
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
