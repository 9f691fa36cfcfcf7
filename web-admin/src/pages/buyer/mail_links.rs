//! Where the links in a buyer's mail lead. Each shows a button, and only the button acts.

use axum::{
    extract::{Path, State},
    response::{IntoResponse, Redirect},
};
use platform::Platform;

use crate::{failure::Page, ui};

pub async fn confirmation(State(platform): State<Platform>, Path(token): Path<String>) -> Page {
    let access = platform.buyer_confirmation(&token).await?;
    let text = format!(
        "We will email you the replies and quotes that {} sends about your enquiry.",
        access.tenant().profile.name
    );
    Ok(ui::one_button_page("Confirm your address", &text, Some("Confirm my address")))
}

pub async fn confirm(State(platform): State<Platform>, Path(token): Path<String>) -> Page {
    Ok(Redirect::to(&format!("{}?done=confirmed", platform.confirm_buyer(&token).await?)).into_response())
}

pub async fn unsubscription(State(platform): State<Platform>, Path(token): Path<String>) -> Page {
    platform.check_unsubscribe(&token)?;
    Ok(ui::one_button_page(
        "Stop these emails?",
        "The enquiry stays open, and its link keeps working.",
        Some("Unsubscribe"),
    ))
}

/// Mail programs post here themselves for a one-click unsubscribe, and must not be redirected.
pub async fn unsubscribe(State(platform): State<Platform>, Path(token): Path<String>) -> Page {
    platform.unsubscribe(&token).await?;
    Ok(ui::one_button_page("You are unsubscribed", "We will send you no more email about this enquiry.", None))
}
