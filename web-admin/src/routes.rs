//! Every address that people use, in one table, which the isolation test also walks.

use axum::{
    Router,
    extract::DefaultBodyLimit,
    extract::State,
    handler::Handler,
    middleware::map_response_with_state,
    response::Response,
    routing::{MethodFilter, MethodRouter, on},
};
use http::{HeaderName, HeaderValue, Method, header};
use platform::Platform;
use tower_http::csrf::CsrfLayer;

use crate::{
    assets,
    pages::{account, agent_view, connect, home, import, inbox, log_in, profile, services, sign_up, supplier},
};

/// Room for the longest message when every character is four bytes, each sent as `%XX`, and for long price lists.
const MAX_FORM_BYTES: usize = 2 << 20;

const MAX_UPLOAD_BYTES: usize = 256 << 20;

const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

type Route = (Method, &'static str, MethodRouter<Platform>);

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

fn table() -> Vec<Route> {
    vec![
        get("/", home::show),
        get("/assets/{file}", assets::serve),
        get("/s/{slug}", supplier::show),
        get("/signup", sign_up::show),
        post("/signup", sign_up::submit),
        get("/login", log_in::show),
        post("/login", log_in::submit),
        post("/logout", log_in::log_out),
        get("/admin", inbox::list),
        get("/admin/events", inbox::events),
        get("/admin/enquiries/{conversation_id}", inbox::open),
        post("/admin/enquiries/{conversation_id}", inbox::reply),
        post("/admin/enquiries/{conversation_id}/close", inbox::close),
        get("/admin/services", services::list),
        get("/admin/services/new", services::new),
        post("/admin/services/new", services::add),
        get("/admin/services/{service_id}", services::edit),
        post("/admin/services/{service_id}", services::change),
        post("/admin/services/{service_id}/delete", services::delete),
        get("/admin/price-reading", services::price_reading),
        get("/admin/import", import::show),
        upload("/admin/import", import::upload),
        post("/admin/import/undo", import::undo),
        get("/admin/import/{upload_id}", import::preview),
        post("/admin/import/{upload_id}", import::publish),
        get("/admin/prices.csv", import::export),
        get("/admin/agent-view", agent_view::show),
        get("/admin/profile", profile::show),
        post("/admin/profile", profile::save),
        get("/admin/connect", connect::show),
        get("/admin/account", account::show),
        post("/admin/account/password", account::change_password),
        post("/admin/account/address", account::change_address),
        post("/admin/account/switch", account::switch_supplier),
    ]
}

pub fn routes() -> impl Iterator<Item = (Method, &'static str)> {
    table().into_iter().map(|(method, path, _)| (method, path))
}

/// Each request must carry the caller's [`platform::limits::Address`] as an extension.
pub fn router(platform: Platform, run_tool: agent_view::RunTool) -> Router {
    // A proxy may rewrite Host, so our public origin is trusted by name.
    let csrf = CsrfLayer::new().add_trusted_origin(platform.links().origin()).unwrap_or_default();
    let pages = table().into_iter().fold(Router::new(), |router, (_, path, handler)| router.route(path, handler));
    pages
        .layer(DefaultBodyLimit::max(MAX_FORM_BYTES))
        .layer(axum::Extension(run_tool))
        .layer(csrf)
        .layer(map_response_with_state(platform.clone(), async |State(platform): State<Platform>, response| {
            harden(response, platform.links().is_https())
        }))
        .with_state(platform)
}

/// A page may set a stricter value of its own.
pub fn harden(mut response: Response, https: bool) -> Response {
    let mut set =
        |name: HeaderName, value| _ = response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    set(header::CONTENT_SECURITY_POLICY, CONTENT_SECURITY_POLICY);
    set(header::X_CONTENT_TYPE_OPTIONS, "nosniff");
    set(header::X_FRAME_OPTIONS, "DENY");
    set(header::REFERRER_POLICY, "same-origin");
    set(header::CACHE_CONTROL, "no-store");
    set(HeaderName::from_static("cross-origin-opener-policy"), "same-origin");
    if https {
        set(header::STRICT_TRANSPORT_SECURITY, "max-age=31536000");
    }
    response
}
