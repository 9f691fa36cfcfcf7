use dioxus::prelude::*;
use platform::suppliers::Tenant;

/// Said either way, since a name alone proves nothing.
pub fn domain_badge(tenant: &Tenant) -> Element {
    match tenant.verified_domain() {
        Some(domain) => rsx! { span { class: "badge calm", "Verified domain: {domain}" } },
        None => rsx! { span { class: "badge", "No verified domain" } },
    }
}
