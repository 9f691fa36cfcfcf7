//! When a supplier can be expected to answer.

use chrono_tz::Tz;
use serde::{Deserialize, Serialize};

use super::{
    Edit,
    hours::{Hours, format_day, format_holidays, parse_day, parse_holidays},
};
use crate::{
    Platform, Result,
    accounts::{Action, Member},
    db::{Json, sql},
    input::Checker,
};

pub const WEEKDAYS: [&str; 7] = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Availability {
    pub hours: Hours,
    pub away_notice: Option<String>,
}

#[derive(Default)]
pub struct AvailabilityForm {
    pub time_zone: String,
    /// In the order of [`WEEKDAYS`].
    pub days: [String; 7],
    pub holidays: String,
    pub away_notice: String,
}

pub fn time_zones() -> impl Iterator<Item = &'static str> {
    chrono_tz::TZ_VARIANTS
        .iter()
        .map(|zone| zone.name())
        .filter(|name| *name == "UTC" || (name.contains('/') && !name.starts_with("Etc/")))
}

impl Availability {
    pub fn form(&self) -> AvailabilityForm {
        let hours = &self.hours;
        AvailabilityForm {
            time_zone: hours.time_zone.map(|zone| zone.name().into()).unwrap_or_default(),
            days: hours.week.each_ref().map(|spans| if hours.is_stated() { format_day(spans) } else { String::new() }),
            holidays: format_holidays(&hours.holidays),
            away_notice: self.away_notice.clone().unwrap_or_default(),
        }
    }
}

impl Platform {
    pub async fn save_availability(&self, member: &Member, form: &AvailabilityForm) -> Result<()> {
        let mut check = Checker::default();
        let typed_zone = form.time_zone.trim().replace(' ', "_");
        let hours = Hours {
            time_zone: chrono_tz::TZ_VARIANTS
                .into_iter()
                .find(|zone: &Tz| zone.name().eq_ignore_ascii_case(&typed_zone)),
            week: std::array::from_fn(|day| check.take(WEEKDAYS[day], parse_day(&form.days[day])).unwrap_or_default()),
            holidays: check.take("holidays", parse_holidays(&form.holidays)).unwrap_or_default(),
        };
        if hours.time_zone.is_none() && (hours.is_stated() || !typed_zone.is_empty()) {
            check.refuse("time_zone", "Choose your time zone, such as Europe/London.");
        }
        let availability =
            Availability { hours, away_notice: check.optional_text("away_notice", &form.away_notice, 500) };
        let mut edit = Edit::by(self, member, Action::ChangedOpeningHours).await?;
        check.finish()?;
        sql("UPDATE suppliers SET availability = $2 WHERE id = $1")
            .bind(member.supplier_id())
            .bind(Json(availability))
            .run(&mut edit.tx)
            .await?;
        edit.commit().await
    }
}
