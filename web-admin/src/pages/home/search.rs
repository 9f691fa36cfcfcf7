use dioxus::prelude::*;
use platform::directory::{Match, Matches, NOBODY_FITS, Need};

use crate::{
    form::{Fields, Problems},
    ui::{CurrencySelect, Input, domain_badge, price_lines},
};

const PAGE_SIZE: usize = 10;

fn skip(asked: &Fields) -> usize {
    asked.get("skip").parse::<u16>().map_or(0, usize::from)
}

pub fn need(asked: &Fields) -> Need {
    Need {
        query: asked.text("q"),
        location: asked.text("location"),
        max_price: asked.text("max_price"),
        currency: asked.text("currency"),
        skip: skip(asked),
        limit: PAGE_SIZE,
    }
}

pub fn form(asked: &Fields, problems: &Problems) -> Element {
    rsx! {
        form { class: "card supplier-search", action: "/", role: "search",
            Input { name: "q", label: "What do you need?", value: asked.get("q"), r#type: "search", placeholder: "My boiler is leaking", required: true }
            Input { name: "location", label: "Where?", value: asked.get("location"), placeholder: "Town, country or “remote”" }
            button { class: "button", r#type: "submit", "Search" }
            details { open: asked.given("max_price").is_some(),
                summary { "Limit the price" }
                div { class: "pair",
                    Input { name: "max_price", label: "At most", value: asked.get("max_price"), error: problems.of("max_price"), inputmode: "decimal" }
                    CurrencySelect { value: asked.get("currency"), error: problems.of("currency") }
                }
            }
        }
    }
}

pub fn results(asked: &Fields, matches: &Matches) -> Element {
    let link = |skip: usize| {
        let kept = ["q", "location", "max_price", "currency"].map(|name| asked.given(name).map(|value| (name, value)));
        let mut link = url::form_urlencoded::Serializer::for_suffix(String::from("/?"), 2);
        link.extend_pairs(kept.into_iter().flatten()).append_pair("skip", &skip.to_string()).finish()
    };
    rsx! {
        if let Some(place) = &matches.place {
            p { class: "hint", "{place}" }
        }
        if matches.suppliers.is_empty() {
            div { class: "card empty",
                h2 { "Nobody fits" }
                p { "{NOBODY_FITS}" }
            }
        } else {
            ol { class: "stack results",
                for found in &matches.suppliers {
                    {result(found)}
                }
            }
        }
        if skip(asked) > 0 || matches.next.is_some() {
            nav { class: "pager", aria_label: "Pages",
                if skip(asked) > 0 {
                    a { class: "button quiet small", rel: "prev", href: link(skip(asked).saturating_sub(PAGE_SIZE)), "Previous" }
                }
                if let Some(next) = matches.next {
                    a { class: "button quiet small", rel: "next", href: link(next), "Next" }
                }
            }
        }
    }
}

fn result(found: &Match) -> Element {
    let tenant = &found.tenant;
    rsx! {
        li { class: "card stack",
            h2 { a { href: "/s/{tenant.slug}", dir: "auto", "{tenant.profile.name}" } }
            p { class: "marks",
                if let Some(location) = &tenant.profile.location {
                    span { class: "hint", "{location}" }
                }
                {domain_badge(tenant)}
                if tenant.presence.works_remotely {
                    span { class: "badge", "Works remotely" }
                }
                if !tenant.profile.accepts_enquiries {
                    span { class: "badge urgent", "Enquiries paused" }
                }
            }
            p { dir: "auto", "{found.summary()}" }
            if found.services().next().is_some() {
                ul { class: "listing",
                    for (service, price) in found.services() {
                        li {
                            div { "{service.listing.name}" }
                            {price_lines(tenant, std::slice::from_ref(price), 1)}
                        }
                    }
                }
            }
        }
    }
}
