//! The HTTP side of `/mcp`.

use axum::{
    body::Body,
    response::{IntoResponse, Response},
};
use http::{Method, Request, StatusCode, header, request::Parts};
use platform::limits::Address;

use super::{Endpoints, body, carrying, for_rmcp, replay};
use crate::tools::directory::DirectoryCall;

impl Endpoints {
    pub(super) async fn answer_directory(&self, request: Request<Body>, address: Address) -> Response {
        let (parts, body) = request.into_parts();
        if parts.method != Method::POST {
            let home = self.platform.links().to("/");
            let text = format!("This MCP endpoint is for AI assistants, and takes POST. People can search at {home}\n");
            return (StatusCode::METHOD_NOT_ALLOWED, [(header::ALLOW, "POST, OPTIONS")], text).into_response();
        }
        let body = match body::read(body).await {
            Ok(body) => body,
            Err(refusal) => return refusal.into_response(),
        };
        let tenant = match replay::supplier_named(&body) {
            Some(slug) => self.platform.listed_tenant("supplier", &slug).await.ok(),
            None => None,
        };
        let lookup = replay::Lookup::new(&parts.headers, &body, replay::Door::Directory(tenant.as_ref()));
        if let Some(response) = lookup.as_ref().and_then(|lookup| self.replay.answer(lookup, tenant.as_ref())) {
            return response;
        }
        let admitted = tenant.zip(lookup.as_ref().and_then(|lookup| lookup.admitted.clone()));
        let call = DirectoryCall { platform: self.platform.clone(), address, admitted, search: Default::default() };
        let response = Box::pin(self.ask_directory(parts, body, call)).await;
        match lookup {
            Some(lookup) => self.replay.remember(lookup, response).await,
            None => response,
        }
    }

    async fn ask_directory(&self, mut parts: Parts, body: bytes::Bytes, call: DirectoryCall) -> Response {
        let search = call.search.clone();
        parts.extensions.insert(call);
        carrying(search, self.directory.handle(for_rmcp(parts, body)).await.map(Body::new))
    }
}
