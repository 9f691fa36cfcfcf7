//! What the right side shows while no enquiry is open: the first-run checklist, until it is done.

use dioxus::prelude::*;
use platform::inbox::Counts;

use crate::{login::Admin, ui::Copyable};

const SHORTCUTS: [(&str, &str); 12] = [
    ("j", "Next"),
    ("k", "Previous"),
    ("r", "Reply"),
    ("n", "Private note"),
    ("q", "Quote"),
    ("e", "Close"),
    ("s", "Snooze"),
    ("a", "Assign"),
    ("l", "Label"),
    ("x", "Tick"),
    ("/", "Search"),
    ("u", "Back here"),
];

pub fn view(admin: &Admin, counts: &Counts) -> Element {
    let tenant = admin.member.tenant();
    let steps = [
        (
            !tenant.catalogue.services().is_empty(),
            "/admin/import",
            "Import your price list",
            "A spreadsheet or a shop’s export is enough.",
        ),
        (
            !tenant.profile.description.is_empty(),
            "/admin/profile",
            "Say what you do, and where",
            "So an assistant can tell whether you fit the job.",
        ),
        (
            !counts.is_empty(),
            "/admin/connect",
            "Get your first enquiry",
            "Share your address, or try it from your own assistant.",
        ),
    ];
    rsx! {
        section { class: "welcome", id: "welcome", "data-live": "replace",
            if steps.iter().all(|(done, ..)| *done) {
                div { class: "empty",
                    h2 { "Choose an enquiry" }
                    p { "New ones appear in the list by themselves." }
                    {admin.unconfirmed_notice()}
                    dl { class: "facts keys", aria_label: "Keyboard shortcuts",
                        for (key, what) in SHORTCUTS {
                            dt { kbd { "{key}" } }
                            dd { "{what}" }
                        }
                    }
                }
            } else {
                div { class: "stack",
                    h2 { "Get {tenant.profile.name} ready" }
                    {admin.unconfirmed_notice()}
                    ol { class: "card checklist",
                        for (done, href, title, why) in steps {
                            li { class: if done { "done" },
                                a { class: "cover", href, "{title}" }
                                p { class: "hint", if done { "Done" } else { "{why}" } }
                            }
                        }
                    }
                    p { "Your address for AI assistants is already live:" }
                    Copyable { text: admin.platform.links().mcp(&tenant.slug) }
                }
            }
        }
    }
}
