use dioxus::prelude::*;
use platform::suppliers::{AvailabilityForm, WEEKDAYS, time_zones};

use super::{Shown, after};
use crate::{
    failure::Page,
    form::{Asked, Fields},
    login::Admin,
    ui::{Input, TextArea},
};

fn read(fields: &Fields) -> AvailabilityForm {
    AvailabilityForm {
        time_zone: fields.text("time_zone"),
        days: WEEKDAYS.map(|day| fields.text(day)),
        holidays: fields.text("holidays"),
        away_notice: fields.text("away_notice"),
    }
}

pub async fn show(admin: Admin, Asked(asked): Asked) -> Page {
    view(&admin, admin.member.tenant().availability.form(), Shown::asked(&asked)).await
}

pub async fn save(admin: Admin, fields: Fields) -> Page {
    let form = read(&fields);
    let saved = admin.platform.save_availability(&admin.member, &form).await;
    after(saved, "/admin/hours?done=saved", fields, |shown| view(&admin, form, shown)).await
}

async fn view(admin: &Admin, form: AvailabilityForm, shown: Shown) -> Page {
    let problems = &shown.problems;
    let content = || {
        rsx! {
            form { class: "stack", method: "post", action: "/admin/hours",
                fieldset { class: "card stack",
                    legend { "Your week" }
                    p { class: "hint", "Type 9-5, or 8:30-12, 13-17:30. Leave a day empty if you are closed. Assistants use this to tell their users when to expect you." }
                    div { class: "pair",
                        for (day, typed) in WEEKDAYS.into_iter().zip(&form.days) {
                            Input { name: day, label: day, value: "{typed}", error: problems.of(day) }
                        }
                        Input { name: "time_zone", label: "Time zone", value: "{form.time_zone}", error: problems.of("time_zone"), list: "zones", "data-zone": "" }
                    }
                    datalist { id: "zones",
                        for zone in time_zones() {
                            option { value: zone }
                        }
                    }
                }
                fieldset { class: "card stack",
                    legend { "Time off" }
                    TextArea { name: "holidays", label: "Holidays", value: "{form.holidays}", hint: "One day or range on each line, such as 24 December 2027 to 2 January 2028.", error: problems.of("holidays"), rows: "3" }
                    TextArea { name: "away_notice", label: "Away notice", value: "{form.away_notice}", hint: "Shown to assistants and on your page until you empty it.", error: problems.of("away_notice"), rows: "2" }
                    p { class: "hint", "To take no new enquiries at all, pause them in your " a { href: "/admin/profile", "profile" } "." }
                }
                div { class: "actions sticky", button { class: "button", r#type: "submit", "Save hours" } }
            }
        }
    };
    admin.settings_page("/admin/hours", &shown, content).await
}
