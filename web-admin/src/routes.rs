//! Every address that people use, in one table, which the isolation test also walks.

use axum::{
    extract::DefaultBodyLimit,
    handler::Handler,
    routing::{MethodFilter, MethodRouter, on},
};
use http::Method;
use platform::Platform;

use crate::{
    assets,
    pages::{
        agent_view, buyer, connect, console, files, home, import, inbox, insight, legal, log_in, payments, plan,
        profile, quote, recovery, services,
        settings::{self, account, business, directory, hours, notifications, saved_replies, team, tools, two_step},
        sign_up, supplier,
    },
};

const MAX_UPLOAD_BYTES: usize = 260 << 20;

pub type Route = (Method, &'static str, MethodRouter<Platform>);

fn get<H: Handler<T, Platform>, T: 'static>(path: &'static str, handler: H) -> Route {
    (Method::GET, path, on(MethodFilter::GET, handler))
}

fn post<H: Handler<T, Platform>, T: 'static>(path: &'static str, handler: H) -> Route {
    (Method::POST, path, on(MethodFilter::POST, handler))
}

/// A form with files, which its handler reads piece by piece and holds to their own limits.
fn upload<H: Handler<T, Platform>, T: 'static>(path: &'static str, handler: H) -> Route {
    (Method::POST, path, on(MethodFilter::POST, handler).layer(DefaultBodyLimit::max(MAX_UPLOAD_BYTES)))
}

pub fn table() -> Vec<Route> {
    vec![
        get("/", home::show),
        get("/assets/{file}", assets::serve),
        get("/s/{slug}", supplier::show),
        post("/s/{slug}", supplier::enquire),
        get("/s/{slug}/report", supplier::report::show),
        post("/s/{slug}/report", supplier::report::send),
        get("/terms", legal::show),
        get("/privacy", legal::show),
        get("/contact", legal::show),
        get("/e/{link}", buyer::show),
        upload("/e/{link}", buyer::reply),
        get("/e/{link}/events", buyer::events),
        get("/e/{link}/files/{file_id}", files::for_buyer),
        get("/e/{link}/quotes/{quote_id}", buyer::print_quote),
        post("/e/{link}/quotes/{quote_id}", buyer::respond),
        post("/e/{link}/email", buyer::set_email),
        post("/e/{link}/stop-email", buyer::stop_mail),
        post("/e/{link}/erase", buyer::erase),
        post("/e/{link}/replace-link", buyer::replace_link),
        get("/e/compare/{key}", buyer::compare::show),
        get("/e/compare/{key}/events", buyer::compare::events),
        post("/e/compare/{key}/replace-link", buyer::compare::replace_links),
        get("/pay/{bill}", payments::bill::show),
        post("/pay/{bill}", payments::bill::pay),
        post("/webhooks/stripe", payments::events::receive),
        get("/confirm/{token}", buyer::mail_links::confirmation),
        post("/confirm/{token}", buyer::mail_links::confirm),
        get("/unsubscribe/{token}", buyer::mail_links::unsubscription),
        post("/unsubscribe/{token}", buyer::mail_links::unsubscribe),
        get("/files/{token}", files::for_agent),
        upload("/upload/{token}", files::upload),
        (
            Method::PUT,
            "/upload/{token}",
            on(MethodFilter::PUT, files::upload).layer(DefaultBodyLimit::max(MAX_UPLOAD_BYTES)),
        ),
        get("/signup", sign_up::show),
        post("/signup", sign_up::submit),
        get("/login", log_in::show),
        post("/login", log_in::submit),
        post("/logout", log_in::log_out),
        get("/verify/{token}", recovery::confirmation),
        post("/verify/{token}", recovery::confirm),
        get("/reset", recovery::reset_request),
        post("/reset", recovery::request_reset),
        get("/reset/{token}", recovery::reset),
        post("/reset/{token}", recovery::save_password),
        get("/join/{token}", recovery::invitation),
        post("/join/{token}", recovery::join),
        get("/operator", console::overview::show),
        get("/operator/ledger.csv", console::revenue::ledger),
        get("/operator/suppliers", console::suppliers::show),
        get("/operator/suppliers/{slug}", console::supplier::show),
        post("/operator/suppliers/{slug}", console::supplier::decide),
        get("/operator/plans", console::plans::list),
        post("/operator/plans", console::plans::create),
        get("/operator/plans/{plan}", console::plans::edit),
        post("/operator/plans/{plan}", console::plans::change),
        get("/operator/reports", console::reports::show),
        post("/operator/reports", console::reports::resolve),
        get("/operator/jobs", console::jobs::show),
        post("/operator/jobs", console::jobs::decide),
        get("/operator/settings", console::settings::show),
        post("/operator/settings", console::settings::save),
        get("/operator/audit", console::audit::show),
        get("/operator/account", console::account::show),
        post("/operator/account/password", console::account::change_password),
        get("/operator/account/two-step", console::account::two_step),
        post("/operator/account/two-step", console::account::set_two_step),
        post("/operator/account/keys", console::account::create_key),
        post("/operator/account/keys/revoke", console::account::revoke_key),
        post("/operator/logout", console::account::log_out),
        get("/admin", inbox::list),
        get("/admin/events", inbox::events),
        get("/admin/enquiries/{conversation_id}", inbox::open),
        upload("/admin/enquiries/{conversation_id}", inbox::reply),
        get("/admin/enquiries/{conversation_id}/files/{file_id}", files::for_supplier),
        get("/admin/enquiries/{conversation_id}/quotes", quote::start),
        post("/admin/enquiries/{conversation_id}/quotes", quote::submit),
        get("/admin/enquiries/{conversation_id}/quotes/{quote_id}", quote::print),
        post("/admin/enquiries/{conversation_id}/quotes/{quote_id}/withdraw", quote::withdraw),
        get("/admin/enquiries/{conversation_id}/quotes/{quote_id}/payments", payments::quote::show),
        post("/admin/enquiries/{conversation_id}/quotes/{quote_id}/payments", payments::quote::submit),
        post("/admin/enquiries/{conversation_id}/notes", inbox::add_note),
        post("/admin/triage", inbox::triage),
        get("/admin/services", services::list),
        get("/admin/services/new", services::new),
        post("/admin/services/new", services::add),
        get("/admin/services/{service_id}", services::edit),
        post("/admin/services/{service_id}", services::change),
        post("/admin/services/{service_id}/delete", services::delete),
        get("/admin/price-reading", services::price_reading),
        get("/admin/import", import::show),
        upload("/admin/import", import::upload),
        post("/admin/import/link", import::follow_link),
        post("/admin/import/undo", import::undo),
        get("/admin/import/{upload_id}", import::preview),
        post("/admin/import/{upload_id}", import::publish),
        get("/admin/prices.csv", import::export),
        get("/admin/agent-view", agent_view::show),
        get("/admin/profile", profile::show),
        post("/admin/profile", profile::save),
        get("/admin/connect", connect::show),
        get("/admin/insight", insight::show),
        get("/admin/settings", settings::show),
        get("/admin/directory", directory::show),
        post("/admin/directory", directory::save),
        post("/admin/directory/proof", directory::prove),
        get("/admin/account", account::show),
        post("/admin/account/password", account::change_password),
        post("/admin/account/confirm", account::resend_confirmation),
        post("/admin/account/logins", account::end_login),
        post("/admin/account/switch", account::switch_supplier),
        get("/admin/account/two-step", two_step::show),
        post("/admin/account/two-step", two_step::submit),
        get("/admin/notifications", notifications::show),
        post("/admin/notifications", notifications::save),
        get("/admin/hours", hours::show),
        post("/admin/hours", hours::save),
        get("/admin/replies", saved_replies::show),
        post("/admin/replies", saved_replies::save),
        post("/admin/replies/delete", saved_replies::delete),
        get("/admin/team", team::show),
        post("/admin/team", team::invite),
        post("/admin/team/role", team::set_role),
        post("/admin/team/uninvite", team::cancel_invitation),
        get("/admin/audit", team::audit),
        get("/admin/tools", tools::show),
        post("/admin/tools/keys", tools::create_key),
        post("/admin/tools/keys/revoke", tools::revoke_key),
        post("/admin/tools/webhooks", tools::add_webhook),
        post("/admin/tools/webhooks/test", tools::test_webhook),
        post("/admin/tools/webhooks/remove", tools::remove_webhook),
        get("/admin/plan", plan::show),
        post("/admin/plan", plan::billing::submit),
        get("/admin/payments", payments::payee::show),
        post("/admin/payments", payments::payee::submit),
        get("/admin/ledger.csv", payments::payee::ledger),
        get("/admin/business", business::show),
        post("/admin/business/address", business::change_address),
        post("/admin/business/retention", business::set_retention),
        post("/admin/business/erase", business::erase),
        get("/admin/export/{format}", business::export),
    ]
}

pub fn routes() -> impl Iterator<Item = (Method, &'static str)> {
    table().into_iter().map(|(method, path, _)| (method, path))
}
