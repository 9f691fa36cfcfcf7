//! What a form or a query string sent, and what was wrong with it.

use axum::{
    Form,
    extract::{FromRequest, FromRequestParts, Multipart, Query, Request},
    response::{IntoResponse, Response},
};
use http::{StatusCode, request::Parts};
use platform::{Error, Problem};

use crate::failure::{Failure, explain};

/// A missing field reads as empty, so that the platform's own checks name it.
#[derive(Clone, Default)]
pub struct Fields(Vec<(String, String)>);

impl Fields {
    pub fn get(&self, name: &str) -> &str {
        self.all(name).next().unwrap_or_default()
    }

    /// The `id` of the thing that a button is about.
    pub fn id(&self) -> Result<i64, Error> {
        self.get("id").parse().map_err(|_| Error::NotFound)
    }

    pub fn has(&self, name: &str) -> bool {
        self.all(name).next().is_some()
    }

    pub fn push(&mut self, name: String, value: String) {
        self.0.push((name, value));
    }

    pub fn text(&self, name: &str) -> String {
        self.get(name).to_owned()
    }

    pub fn given(&self, name: &str) -> Option<&str> {
        Some(self.get(name).trim()).filter(|value| !value.is_empty())
    }

    /// The values of the fields whose names start with `start`.
    pub fn all_starting<'a>(&'a self, start: &str) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter(move |(key, _)| key.starts_with(start)).map(|(_, value)| value.as_str())
    }

    /// The values of a field that repeats, one for each row.
    pub fn all<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter(move |(key, _)| key == name).map(|(_, value)| value.as_str())
    }
}

impl FromIterator<(String, String)> for Fields {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(fields: I) -> Self {
        Self(fields.into_iter().collect())
    }
}

impl<S: Send + Sync> FromRequest<S> for Fields {
    type Rejection = Response;

    async fn from_request(request: Request, state: &S) -> Result<Self, Response> {
        // Access was checked before the body is read, so a form must not be held open until that has been lost.
        let form = tokio::time::timeout(std::time::Duration::from_secs(10), Form::from_request(request, state)).await;
        let form =
            form.map_err(|_| (StatusCode::REQUEST_TIMEOUT, "The form took too long to arrive.").into_response())?;
        form.map(|Form(fields)| Self(fields)).map_err(IntoResponse::into_response)
    }
}

/// The query string.
pub struct Asked(pub Fields);

impl<S: Sync> FromRequestParts<S> for Asked {
    type Rejection = std::convert::Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Self::Rejection> {
        Ok(Self(Fields(Query::try_from_uri(&parts.uri).map(|Query(fields)| fields).unwrap_or_default())))
    }
}

/// Why a form is shown again, with what was typed still in it.
#[derive(Clone, Default, PartialEq)]
pub struct Problems {
    fields: Vec<Problem>,
    /// One that belongs to no field.
    pub general: Option<String>,
    pub status: StatusCode,
}

impl Problems {
    pub fn from(error: Error) -> Result<Self, Failure> {
        let (status, text) = explain(&error);
        match error {
            Error::NotFound | Error::Forbidden(_) => Err(error.into()),
            Error::Invalid(fields) => Ok(Self { fields, general: None, status }),
            _ => Ok(Self { fields: Vec::new(), general: Some(text), status }),
        }
    }

    pub fn of(&self, field: &str) -> Option<String> {
        self.fields.iter().find(|problem| problem.field == field).map(|problem| problem.message.clone())
    }

    /// For a form with one field.
    pub fn first(&self) -> Option<String> {
        self.fields.first().map(|problem| problem.message.clone()).or(self.general.clone())
    }

    /// For a page of buttons, which has no field to mark.
    pub fn as_one(&self) -> Self {
        Self { fields: Vec::new(), general: self.first(), status: self.status }
    }

    /// A line for the top of a long form, where the field itself may be out of sight.
    pub fn summary(&self) -> Option<String> {
        let marked =
            (!self.fields.is_empty()).then(|| "Nothing was saved. Please correct what is marked below.".into());
        self.general.clone().or(marked)
    }
}

/// Closing on a browser that is still sending a file would show a network error instead of our page.
pub async fn discard(rest: impl Future<Output = ()>) {
    let _ = tokio::time::timeout(std::time::Duration::from_secs(3), rest).await;
}

pub async fn drain(mut form: Multipart) {
    discard(async { while let Ok(Some(_)) = form.next_field().await {} }).await;
}
