use std::sync::{Arc, Mutex};

use reqwest::{Client, Method, RequestBuilder, header::HeaderMap};

use super::Ticket;

/// A browser without JavaScript, which keeps the login cookie and follows no redirect.
#[derive(Clone)]
pub struct Browser {
    server: String,
    http: Client,
    cookie: Arc<Mutex<String>>,
}

#[derive(Debug)]
pub struct Seen {
    pub status: u16,
    pub headers: HeaderMap,
    pub html: String,
}

impl Seen {
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    #[track_caller]
    pub fn redirects_to(&self, path: &str) -> &Self {
        assert!(self.status == 303 && self.header("location").starts_with(path), "no redirect to {path}: {self:?}");
        self
    }

    #[track_caller]
    pub fn is(&self, status: u16) -> &Self {
        assert_eq!(self.status, status, "{}", self.html);
        self
    }

    #[track_caller]
    pub fn shows(&self, text: &str) -> &Self {
        assert!(self.html.contains(text), "{text:?} is not in {}", self.html);
        self
    }

    #[track_caller]
    pub fn lacks(&self, text: &str) -> &Self {
        assert!(!self.html.contains(text), "{text:?} is in {}", self.html);
        self
    }

    /// The text between the first `before` and the next `after`.
    #[track_caller]
    pub fn between(&self, before: &str, after: &str) -> &str {
        self.shows(before).html.split_once(before).unwrap().1.split_once(after).unwrap().0
    }

    #[track_caller]
    pub fn hidden(&self, name: &str) -> &str {
        self.between(&format!("name=\"{name}\" value=\""), "\"")
    }
}

impl Browser {
    pub fn new(server: &str) -> Self {
        let http = super::http_builder().build().unwrap();
        Self { server: server.into(), http, cookie: Arc::default() }
    }

    /// The same cookie, which no later answer to the original changes.
    pub fn copy(&self) -> Self {
        Self { cookie: Arc::new(Mutex::new(self.cookie.lock().unwrap().clone())), ..self.clone() }
    }

    pub fn at(&self, server: &str) -> Self {
        Self { server: server.into(), ..self.clone() }
    }

    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let url = if path.starts_with('/') { format!("{}{path}", self.server) } else { path.into() };
        self.http.request(method, url).header("cookie", self.cookie.lock().unwrap().clone())
    }

    pub async fn send(&self, request: RequestBuilder) -> Seen {
        let response = request.send().await.unwrap();
        if let Some(cookie) = response.headers().get("set-cookie") {
            *self.cookie.lock().unwrap() = cookie.to_str().unwrap().split(';').next().unwrap().into();
        }
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        let is_endless = headers.get("content-type").is_some_and(|kind| kind == "text/event-stream");
        Seen { status, headers, html: if is_endless { String::new() } else { response.text().await.unwrap() } }
    }

    pub async fn get(&self, path: &str) -> Seen {
        self.send(self.request(Method::GET, path)).await
    }

    pub async fn post(&self, path: &str, fields: &[(&str, &str)]) -> Seen {
        self.send(self.request(Method::POST, path).form(fields)).await
    }

    pub async fn log_in(&self, email: &str, password: &str) -> Seen {
        self.post("/login", &[("email", email), ("password", password)]).await
    }

    /// Uploads rows to the importer, and returns the address of their preview.
    pub async fn paste(&self, rows: &str) -> String {
        let form = reqwest::multipart::Form::new().text("pasted", rows.to_owned());
        let seen = self.send(self.request(Method::POST, "/admin/import").multipart(form)).await;
        seen.redirects_to("/admin/import/").header("location").into()
    }

    pub async fn give_link(&self, url: &str) -> Seen {
        let form = reqwest::multipart::Form::new().text("link", url.to_owned());
        self.send(self.request(Method::POST, "/admin/import").multipart(form)).await
    }

    /// Imports what is at `url`, and has it read again every day.
    pub async fn follow(&self, url: &str) {
        let preview = self.give_link(url).await;
        let preview = preview.redirects_to("/admin/import/").header("location");
        self.post(preview, &[("keep_in_step", "on")]).await.redirects_to("/admin/services");
    }

    pub async fn import(&self, rows: &str) {
        self.post(&self.paste(rows).await, &[]).await.redirects_to("/admin/services");
    }

    pub async fn attach(&self, path: &str, message: &str, files: &[(&str, &[u8])]) -> Seen {
        let mut form =
            reqwest::multipart::Form::new().text("request_id", "one form").text("message", message.to_owned());
        for (name, bytes) in files {
            form = form.part("files", reqwest::multipart::Part::bytes(bytes.to_vec()).file_name(name.to_string()));
        }
        self.send(self.request(Method::POST, path).multipart(form)).await
    }

    /// Previews a quote, sends it, and returns its id. Unless `more` has lines, it is for 100.
    pub async fn quote(&self, ticket: &Ticket, more: &[(&str, &str)]) -> String {
        let path = format!("{}/quotes", ticket.page());
        let line = [("description", "The job"), ("quantity", "1"), ("unit_price", "100")];
        let form =
            if more.iter().any(|(name, _)| *name == "description") { more.to_vec() } else { [more, &line].concat() };
        let preview = self.post(&path, &form).await;
        let send =
            [("do", "send"), ("previewed", preview.hidden("previewed")), ("request_id", preview.hidden("request_id"))];
        let form = [&form[..], &send].concat();
        for _double_click in 0..2 {
            self.post(&path, &form).await.redirects_to(&ticket.page());
        }
        self.get(&ticket.page()).await.html.rsplit_once("?revise=").unwrap().1.split('"').next().unwrap().into()
    }

    pub async fn triage(&self, ticket: &Ticket, action: &str) -> Seen {
        self.post("/admin/triage", &[("id", ticket.id()), ("action", action)]).await
    }

    pub async fn reply(&self, ticket: &Ticket, message: &str) {
        self.post(&ticket.page(), &[("message", message)]).await.redirects_to(&ticket.page());
    }
}
