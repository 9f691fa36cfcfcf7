use super::{
    Table, people,
    scene::{ACME, Scene, path_of, text},
};
use crate::{catalogue::price_list, client::FORM, conversations::enquiry};

const MULTIPART: &str = "content-type: multipart/form-data; boundary=cut\r\n";

/// Beside the routes as they stand.
const MORE: [&str; 9] = [
    "/?q=boiler+repair",
    "/admin?q=boiler+leaking",
    "/admin/services?q=oak",
    "/admin/export/csv",
    "/admin/export/json",
    "/s/{slug}?q=oak",
    "/s/{slug}/mcp/server-card",
    "/v0.1/servers?search=acme",
    "/ready",
];

fn pasted(scene: &Scene) -> String {
    let rows = price_list(scene.size.services.min(10_000), 10 + scene.cases % 90);
    format!("--cut\r\ncontent-disposition: form-data; name=\"pasted\"\r\n\r\n{rows}\r\n--cut--\r\n")
}

/// `None` if it needs what the scene lacks, such as Stripe, or is a stream that never ends.
async fn fill(scene: &mut Scene, route: &str) -> Option<String> {
    if route == "/admin/import/{upload_id}" {
        let upload = scene.page("POST", "/admin/import", MULTIPART, &pasted(scene));
        return Some(scene.connection.header(&upload, "location").await);
    }
    if route == "/pay/{bill}" {
        return Some(scene.bill().await);
    }
    if let Some(link) = people::link(scene, route).await {
        return Some(link);
    }
    let path = route
        .replace("/e/{link}", &path_of(&scene.long["buyer_url"]))
        .replace("/e/compare/{key}", &scene.comparison)
        .replace("/assets/{file}", "/assets/app.css")
        .replace("/files/{token}", &scene.file.0)
        .replace("{file_id}", &scene.file.1)
        .replace("{name}", &scene.registry_name)
        .replace("{version}", "latest")
        .replace("{slug}", "acme")
        .replace("{plan}", "bench")
        .replace("{conversation_id}", &text(&scene.long["conversation_id"]))
        .replace("{quote_id}", &scene.quote_id)
        .replace("{service_id}", &scene.service_id);
    (!path.contains('{') && !path.ends_with("/events")).then_some(path)
}

pub async fn gets(table: &mut Table) {
    let pages = web_admin::routes().filter(|(method, _)| method == "GET").map(|(_, route)| route);
    for route in pages.chain(tenant_mcp::discovery::routes()).chain(MORE).filter(|route| !route.ends_with("{format}")) {
        let run = async |scene: &mut Scene, _| {
            let path = fill(scene, route).await?;
            Some(scene.time(&scene.page("GET", &path, "", "")).await)
        };
        table.time(&format!("`GET {route}`"), run).await;
    }
}

async fn form(scene: &mut Scene, route: &str, n: usize) -> Option<Vec<u8>> {
    let body = match route {
        "/s/{slug}" => format!("subject=Hello&message=Question+{n}"),
        "/e/{link}" | "/admin/enquiries/{conversation_id}" => {
            scene.reply(n).await;
            format!("message=Message+{n}")
        }
        "/e/{link}/quotes/{quote_id}" | "/admin/enquiries/{conversation_id}/quotes/{quote_id}/withdraw" => {
            scene.quote_id = scene.quote().await;
            "decision=decline".into()
        }
        "/upload/{token}" => return Some(scene.upload(n).await),
        "/e/{link}/erase" | "/e/{link}/replace-link" | "/e/{link}/email" => {
            let mut signed = enquiry(n);
            signed["contact_name"] = "A buyer".into();
            let buyer = path_of(&scene.call(ACME, "create_enquiry", signed).await["buyer_url"]);
            let body = format!("email=buyer{n}@example.com");
            return Some(scene.page("POST", &route.replace("/e/{link}", &buyer), FORM, &body));
        }
        "/s/{slug}/report" => format!("complaint=spam&text=Report+{n}"),
        "/operator/reports" => format!("id={}", text(&scene.new_report(n).await)),
        "/operator/plans" => format!("name=plan-{n}"),
        "/operator/plans/{plan}" => format!("calls_per_second={}", 1_000_000 + n),
        "/operator/suppliers/{slug}" => "do=assign&plan=bench".into(),
        "/operator/settings" => format!("name=Name+{n}"),
        "/admin/import/undo" => {
            let publish = fill(scene, "/admin/import/{upload_id}").await?;
            scene.connection.send(&scene.page("POST", &publish, FORM, "")).await;
            String::new()
        }
        "/admin/enquiries/{conversation_id}/quotes" => "description=Labour&quantity=2&unit_price=45".into(),
        "/admin/enquiries/{conversation_id}/notes" => format!("note=Note+{n}"),
        "/admin/triage" => format!("id={}&action=label:l{}", text(&scene.long["conversation_id"]), n % 2),
        "/admin/services/new" | "/admin/services/{service_id}" => format!("name=Service+{n}&price={n}"),
        "/admin/services/{service_id}/delete" => {
            let path = route.replace("{service_id}", &scene.new_service(n).await);
            return Some(scene.page("POST", &path, FORM, ""));
        }
        "/admin/import" => return Some(scene.page("POST", route, MULTIPART, &pasted(scene))),
        "/admin/import/{upload_id}" | "/admin/notifications" | "/e/{link}/stop-email" => String::new(),
        "/admin/import/link" => "stop=on".into(),
        "/admin/hours" => "time_zone=Europe/London&Monday=9-5".into(),
        "/admin/directory" => "listed=on&remote=on".into(),
        "/admin/account/switch" => "supplier=acme".into(),
        "/admin/account/logins" => "id=others".into(),
        "/admin/business/retention" => "days=90".into(),
        "/admin/business/address" => "slug=acme".into(),
        "/admin/replies/delete" => format!("title=Thanks+{n}"),
        "/admin/profile" => format!("name=Acme+{n}&currency=GBP"),
        "/admin/replies" => format!("title=Thanks+{n}&text=Thank+you"),
        "/admin/team" => format!("email=member{n}@example.com&role=member"),
        "/admin/tools/keys" => format!("name=Key+{n}&scope=read"),
        "/signup" => format!("name=Firm+{n}&email=firm{n}@example.com&password=a+long+password+{n}&currency=GBP"),
        "/reset" => format!("email=firm{n}@example.com"),
        "/e/compare/{key}/replace-link" => {
            scene.compare().await;
            String::new()
        }
        "/operator/jobs" => format!("do=discard&kind=webhook&subject={}", scene.dead_job(n).await),
        "/admin/payments" => return Some(scene.bank_form(n).await),
        "/admin/enquiries/{conversation_id}/quotes/{quote_id}/payments" => {
            scene.bill().await;
            "do=received&amount=90&seen=0".into()
        }
        _ => return people::form(scene, route, n).await,
    };
    let path = fill(scene, route).await?;
    Some(scene.page("POST", &path, FORM, &body))
}

pub async fn forms(table: &mut Table) {
    let is_form =
        |(method, route): &(http::Method, &str)| method == if *route == "/upload/{token}" { "PUT" } else { "POST" };
    for (method, route) in web_admin::routes().filter(is_form) {
        let run = async |scene: &mut Scene, n| {
            let request = form(scene, route, n).await?;
            Some(scene.time(&request).await)
        };
        table.time(&format!("`{method} {route}`"), run).await;
    }
}
