//! A bare HTTP client, so that the load costs as little of the machine as it can.

use std::time::Instant;

use serde_json::{Value, json};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};

use crate::{median, server::Server};

pub const MODERN: &str = "2026-07-28";

pub struct Connection {
    stream: TcpStream,
    buffer: Vec<u8>,
    pub head: String,
}

pub fn request(method: &str, path: &str, headers: &str, body: &str) -> Vec<u8> {
    format!("{method} {path} HTTP/1.1\r\nhost: localhost\r\n{headers}content-length: {}\r\n\r\n{body}", body.len())
        .into()
}

pub fn tool_call(path: &str, version: &str, tool: &str, arguments: Value) -> Vec<u8> {
    let mut params = json!({ "name": tool, "arguments": arguments });
    let mut headers = format!(
        "content-type: application/json\r\naccept: application/json, text/event-stream\r\nmcp-protocol-version: {version}\r\n"
    );
    if version == MODERN {
        params["_meta"] = json!({ "io.modelcontextprotocol/protocolVersion": MODERN, "io.modelcontextprotocol/clientCapabilities": {} });
        headers += &format!("mcp-method: tools/call\r\nmcp-name: {tool}\r\n");
    }
    request(
        "POST",
        path,
        &headers,
        &json!({ "jsonrpc": "2.0", "id": 7, "method": "tools/call", "params": params }).to_string(),
    )
}

impl Connection {
    pub async fn to(server: &Server) -> Self {
        let stream = TcpStream::connect(&server.address).await.unwrap();
        stream.set_nodelay(true).unwrap();
        Self { stream, buffer: Vec::with_capacity(1 << 16), head: String::new() }
    }

    /// Returns the body. Anything but a success, a tool error included, ends the benchmark.
    pub async fn send(&mut self, request: &[u8]) -> &[u8] {
        let (is_good, body) = self.exchange(request).await;
        assert!(is_good, "{}", String::from_utf8_lossy(body));
        body
    }

    /// Whether it was a success, and the body.
    pub async fn exchange(&mut self, request: &[u8]) -> (bool, &[u8]) {
        self.stream.write_all(request).await.unwrap();
        self.buffer.clear();
        loop {
            assert!(self.stream.read_buf(&mut self.buffer).await.unwrap() > 0, "the server hung up");
            let mut headers = [httparse::EMPTY_HEADER; 24];
            let mut response = httparse::Response::new(&mut headers);
            let httparse::Status::Complete(start) = response.parse(&self.buffer).unwrap() else { continue };
            let length = response.headers.iter().find(|header| header.name == "content-length").unwrap();
            if self.buffer.len() < start + str::from_utf8(length.value).unwrap().parse::<usize>().unwrap() {
                continue;
            }
            let body = &self.buffer[start..];
            let is_good =
                response.code < Some(400) && (!body.starts_with(b"{") || body.ends_with(br#""isError":false}}"#));
            self.head.replace_range(.., str::from_utf8(&self.buffer[..start]).unwrap());
            return (is_good, &self.buffer[start..]);
        }
    }

    pub async fn call(&mut self, path: &str, tool: &str, arguments: Value) -> Value {
        let answer = self.send(&tool_call(path, MODERN, tool, arguments)).await;
        serde_json::from_slice::<Value>(answer).unwrap()["result"]["structuredContent"].take()
    }

    /// The median milliseconds of each of two series of requests, taken in turns so that both meet the same machine.
    pub async fn compare(&mut self, rounds: usize, request: impl Fn(usize, usize) -> Vec<u8>) -> [f64; 2] {
        let mut times = [Vec::new(), Vec::new()];
        for round in 0..rounds {
            for (side, times) in times.iter_mut().enumerate() {
                let (request, start) = (request(side, round), Instant::now());
                self.send(&request).await;
                times.push(start.elapsed().as_secs_f64() * 1e3);
            }
        }
        times.map(median)
    }
}
