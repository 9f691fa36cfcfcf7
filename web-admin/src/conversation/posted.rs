use axum::extract::{FromRequest, Multipart, Request};
use http::header;
use platform::{
    Error, Platform, Result,
    enquiries::{Message, Seat},
    files::{MAX_FILES_PER_MESSAGE, Received},
};

use crate::form::{Fields, drain};

/// Far more than the longest message, so that the platform's own check is the one that people meet.
const MAX_TEXT_BYTES: usize = 1 << 20;

/// A message form, with its files stored as they arrived. A form without files may also come URL-encoded.
#[derive(Default)]
pub struct Posted {
    pub fields: Fields,
    pub files: Vec<Received>,
    refusal: Option<Error>,
}

impl Posted {
    pub async fn read(platform: &Platform, seat: &Seat, request: Request) -> Self {
        let mut posted = Self::default();
        let is_multipart =
            request.headers().get(header::CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"multipart/"));
        let outcome = match is_multipart {
            true => posted.read_parts(platform, seat, request).await,
            false => posted.read_plain(request).await,
        };
        Self { refusal: outcome.err(), ..posted }
    }

    async fn read_plain(&mut self, request: Request) -> Result<()> {
        let body = axum::body::to_bytes(request.into_body(), MAX_TEXT_BYTES).await.map_err(|_| too_long())?;
        self.fields = url::form_urlencoded::parse(&body).into_owned().collect();
        Ok(())
    }

    async fn read_parts(&mut self, platform: &Platform, seat: &Seat, request: Request) -> Result<()> {
        let mut form = Multipart::from_request(request, &()).await.map_err(|_| broken())?;
        let outcome = self.take_parts(platform, seat, &mut form).await;
        if outcome.is_err() {
            drain(form).await;
        }
        outcome
    }

    async fn take_parts(&mut self, platform: &Platform, seat: &Seat, form: &mut Multipart) -> Result<()> {
        let mut text_bytes = 0;
        while let Some(mut part) = form.next_field().await.map_err(|_| broken())? {
            match part.file_name().map(String::from) {
                // A file field that was left empty.
                Some(name) if name.is_empty() => {}
                Some(_) if self.files.len() == MAX_FILES_PER_MESSAGE => {
                    return Err(Error::invalid(
                        "files",
                        format!("Attach at most {MAX_FILES_PER_MESSAGE} files to one message."),
                    ));
                }
                Some(name) => self.files.push(platform.receive_file(seat, &name, part).await?),
                None => {
                    let (name, mut text) = (part.name().unwrap_or_default().to_owned(), Vec::new());
                    text_bytes += 100 + name.len();
                    while let Some(piece) = part.chunk().await.map_err(|_| broken())? {
                        text_bytes += piece.len();
                        if text_bytes > MAX_TEXT_BYTES {
                            return Err(too_long());
                        }
                        text.extend_from_slice(&piece);
                    }
                    self.fields.push(name, String::from_utf8_lossy(&text).into());
                }
            }
        }
        Ok(())
    }

    /// All of it is sent, or none.
    pub async fn send(&self, platform: &Platform, seat: &Seat, request_id: &str) -> Result<()> {
        if let Some(refusal) = &self.refusal {
            platform.discard_files(&self.files).await;
            return Err(refusal.clone());
        }
        platform
            .post_message(
                seat,
                &Message {
                    text: self.fields.get("message"),
                    files: &self.files,
                    request_id,
                    seen: self.fields.get("seen").parse().ok(),
                },
            )
            .await
    }
}

fn broken() -> Error {
    Error::invalid("files", "The form did not arrive whole. Please send it again.")
}

fn too_long() -> Error {
    Error::invalid("message", "This is far over the limit of 20000 characters.")
}
