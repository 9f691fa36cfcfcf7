use dioxus::prelude::*;
use http::StatusCode;
use platform::catalogue::{Catalogue, Service};

use crate::{
    failure::Page,
    form::{Asked, Fields},
    login::Admin,
    pages::import::waiting_for_you,
    ui::{Done, Glyph, Icon, Pager, Section, price_lines},
};

const PAGE_SIZE: usize = 50;

/// The page of a catalogue that `?q=…&page=…` asks for.
pub struct Shown<'a> {
    pub services: Vec<&'a Service>,
    query: String,
    page: usize,
    total: usize,
}

impl<'a> Shown<'a> {
    pub async fn of(catalogue: &'a Catalogue, asked: &Fields) -> platform::Result<Self> {
        let matches = catalogue.search(asked.given("q"), None).await?;
        let total = matches.total();
        let page = asked.get("page").parse().unwrap_or(1).clamp(1, total.div_ceil(PAGE_SIZE).max(1));
        let services = matches.from((page - 1) * PAGE_SIZE).take(PAGE_SIZE).collect();
        Ok(Self { services, query: asked.text("q"), page, total })
    }

    pub fn pager(&self) -> Element {
        rsx! {
            if self.total == 0 && !self.query.is_empty() {
                p { class: "hint", "Nothing matches “{self.query}”." }
            }
            Pager { page: self.page, size: PAGE_SIZE, total: self.total, query: "{self.query}" }
        }
    }
}

/// Left out where the whole list is in sight.
pub fn search_box(catalogue: &Catalogue, shown: &Shown) -> Element {
    rsx! {
        if catalogue.services().len() > 12 || !shown.query.is_empty() {
            form { class: "search", role: "search", method: "get",
                input { r#type: "search", name: "q", value: "{shown.query}", aria_label: "Search services", placeholder: "Search services" }
                button { class: "button quiet", r#type: "submit", "Search" }
            }
        }
    }
}

pub async fn list(admin: Admin, Asked(asked): Asked) -> Page {
    let tenant = admin.member.tenant();
    let (catalogue, shown) = (&tenant.catalogue, Shown::of(&tenant.catalogue, &asked).await?);
    let waiting = waiting_for_you(&admin).await?;
    let is_just_imported = matches!(asked.get("done"), "imported" | "imported-around-edits");
    let imported = if is_just_imported { admin.platform.last_import(&admin.member).await? } else { None };
    let content = || {
        rsx! {
            header { class: "heading",
                div {
                    h1 { "Services and prices" }
                    p { "Assistants are told to quote these prices and no others." }
                }
                div { class: "actions",
                    a { class: "button", href: "/admin/import", "Import a price list" }
                    a { class: "button quiet", href: "/admin/services/new", Icon { glyph: Glyph::Plus } "Add a service" }
                }
            }
            Done { what: asked.get("done") }
            for (text, href) in waiting {
                p { class: "notice", "{text} " a { href, "Take a look" } }
            }
            if let Some(imported) = imported {
                form { class: "actions", method: "post", action: "/admin/import/undo",
                    input { r#type: "hidden", name: "revision", value: "{imported.revision}" }
                    a { class: "button quiet small", href: "/admin/agent-view", "See what agents see" }
                    button { class: "button quiet small", r#type: "submit", "Undo this import" }
                }
            }
            {search_box(catalogue, &shown)}
            if catalogue.services().is_empty() {
                div { class: "card empty",
                    h2 { "Nothing listed yet" }
                    p { "Import the price list that you already have, or type in what you are asked for most." }
                }
            } else if !shown.services.is_empty() {
                ul { class: "card listing",
                    for Service { id, listing, .. } in &shown.services {
                        li {
                            div {
                                a { class: "cover", href: "/admin/services/{id}", "{listing.name}" }
                                if let Some(category) = &listing.category {
                                    p { class: "hint", "{category}" }
                                }
                            }
                            {price_lines(tenant, &listing.prices, 4)}
                        }
                    }
                }
            }
            {shown.pager()}
        }
    };
    admin.page(Section::Services, "Services and prices", StatusCode::OK, content).await
}
