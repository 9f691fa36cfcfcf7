use dioxus::prelude::*;
use platform::{files::MAX_FILE_BYTES, random_token};

use crate::{
    form::Problems,
    ui::{Glyph, Icon},
};

/// The reply box. With `keep_as`, the script keeps its text under that name until it is sent.
/// `children` are further controls, which come after the button that sends.
#[component]
pub fn Composer(
    action: String,
    draft: String,
    problems: Problems,
    keep_as: Option<String>,
    children: Element,
) -> Element {
    rsx! {
        form { class: "composer", method: "post", action, enctype: "multipart/form-data", "data-keep": keep_as,
            // Sending the same form twice, as a double click does, then counts once.
            input { r#type: "hidden", name: "request_id", value: random_token() }
            if let Some(error) = problems.first() {
                p { class: "error", role: "alert", "{error} Nothing was sent, so attach any files again." }
            }
            textarea { id: "message", "data-key": "r", name: "message", rows: "2", dir: "auto", aria_label: "Your reply", placeholder: "Write your reply…", "{draft}" }
            div { class: "tools",
                button { class: "button send", r#type: "submit", title: "Ctrl+Enter", "Send" }
                label { class: "button quiet small attach",
                    Icon { glyph: Glyph::Clip }
                    span { "Attach" }
                    input { class: "unseen", r#type: "file", name: "files", multiple: true, "data-most-bytes": "{MAX_FILE_BYTES}" }
                }
                {children}
            }
        }
    }
}
