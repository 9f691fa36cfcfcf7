use axum::response::Html;
use dioxus::prelude::*;

use crate::ui;

const STEPS: [(&str, &str); 3] = [
    ("List your prices", "Fixed, hourly, from, or on request: say it the way you already do."),
    ("Assistants read them", "You get your own address, which Claude, ChatGPT and other AI assistants understand."),
    ("You reply, in person", "Enquiries arrive in one inbox that works on your phone. Nothing answers in your name."),
];

pub async fn show() -> Html<String> {
    let content = rsx! {
        section { class: "hero",
            div {
                h1 { "Your next customer is asking an AI assistant" }
                p { class: "lead",
                    "Tradedoor lets it read your real prices and send you a proper enquiry. You answer when you have a minute."
                }
                p { class: "actions",
                    a { class: "button", href: "/signup", "List your business" }
                    a { class: "button quiet", href: "/login", "Log in" }
                }
            }
            figure { class: "card example",
                ol { class: "history",
                    li { class: "entry theirs",
                        p { class: "by", "A customer’s assistant" }
                        p { class: "bubble", "Your list says a boiler service is from £85. Could you do a five-year-old combi next week?" }
                    }
                    li { class: "entry ours",
                        p { class: "by", "You" }
                        p { class: "bubble", "Yes: £85, and Tuesday morning is free." }
                    }
                }
                figcaption { class: "hint", "A made-up example" }
            }
        }
        ol { class: "steps",
            for (title, text) in STEPS {
                li { class: "card",
                    h2 { "{title}" }
                    p { "{text}" }
                }
            }
        }
    };
    ui::public_page("Be found by AI assistants", content)
}
