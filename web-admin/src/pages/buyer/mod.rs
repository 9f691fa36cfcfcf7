//! The buyer's page. Its path is the credential, and no GET changes anything, since mail scanners open links.

pub mod compare;
pub mod mail_links;
mod page;

use std::collections::HashMap;

use axum::{
    extract::{FromRequestParts, Path, Request},
    response::{IntoResponse, Redirect, Response},
};
use http::request::Parts;
use platform::{Error, Platform, enquiries::EnquiryAccess};

use crate::{
    conversation::{self, Posted},
    failure::{Failure, Page},
    form::{Asked, Fields, Problems},
};

/// A handler that takes this runs only for the holder of the link.
pub struct Buyer {
    pub platform: Platform,
    pub access: EnquiryAccess,
    link: String,
}

impl FromRequestParts<Platform> for Buyer {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, platform: &Platform) -> Result<Self, Failure> {
        let path = Path::<HashMap<String, String>>::from_request_parts(parts, platform).await.ok();
        let link =
            path.and_then(|Path(mut path)| path.remove("link")).ok_or(Error::NotFound)?.trim().to_ascii_lowercase();
        Ok(Self { access: platform.buyer_access(&link).await?, platform: platform.clone(), link })
    }
}

impl Buyer {
    fn path(&self) -> String {
        format!("/e/{}", self.link)
    }

    /// Back to the page with `suffix`, or the page with what went wrong and what was typed.
    async fn after<T>(&self, outcome: platform::Result<T>, suffix: &str, typed: &Fields) -> Page {
        match outcome {
            Ok(_) => Ok(Redirect::to(&(self.path() + suffix)).into_response()),
            Err(error) => page::view(self, typed, &Problems::from(error)?, "").await,
        }
    }
}

pub async fn show(buyer: Buyer, Asked(asked): Asked) -> Page {
    page::view(&buyer, &Fields::default(), &Problems::default(), asked.get("done")).await
}

pub async fn events(buyer: Buyer) -> Response {
    let watch = buyer.platform.watch_conversation(&buyer.access);
    conversation::changes(watch, buyer, |buyer| {
        Box::pin(async { buyer.platform.refreshed(&buyer.access).await.is_ok() })
    })
}

pub async fn reply(buyer: Buyer, request: Request) -> Page {
    let seat = buyer.access.seat();
    let posted = Posted::read(&buyer.platform, &seat, request).await;
    // An upload can outlast the link.
    buyer.platform.refreshed(&buyer.access).await?;
    buyer
        .after(posted.send(&buyer.platform, &seat, posted.fields.get("request_id")).await, "#latest", &posted.fields)
        .await
}

pub async fn print_quote(buyer: Buyer, Path((_, quote_id)): Path<(String, String)>) -> Page {
    let access = &buyer.access;
    let quote = buyer.platform.quote(&access.seat(), &quote_id).await?;
    Ok(conversation::printable(&quote, &access.tenant().profile, access.subject(), access.details(), &buyer.path())
        .into_response())
}

pub async fn respond(buyer: Buyer, Path((_, quote_id)): Path<(String, String)>, fields: Fields) -> Page {
    let decision =
        fields.get("decision").parse().map_err(|_| Error::invalid("decision", "Choose accept or decline."))?;
    buyer.after(buyer.platform.respond_to_quote(&buyer.access, &quote_id, decision, "").await, "#latest", &fields).await
}

pub async fn set_email(buyer: Buyer, fields: Fields) -> Page {
    buyer
        .after(buyer.platform.set_buyer_email(&buyer.access, fields.get("email")).await, "?done=confirm", &fields)
        .await
}

pub async fn stop_mail(buyer: Buyer) -> Page {
    buyer.after(buyer.platform.stop_buyer_mail(&buyer.access).await, "?done=unsubscribed", &Fields::default()).await
}

pub async fn erase(buyer: Buyer) -> Page {
    buyer.after(buyer.platform.erase_contact(&buyer.access).await, "?done=erased", &Fields::default()).await
}

pub async fn replace_link(Buyer { platform, access, .. }: Buyer) -> Page {
    Ok(Redirect::to(&format!("{}?done=replaced", platform.replace_keys(&access).await?)).into_response())
}
