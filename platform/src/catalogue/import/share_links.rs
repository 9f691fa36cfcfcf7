//! A link that people share opens an editor or a viewer. The file itself is at another address.

use url::Url;

pub(super) fn address_of_file(link: &Url) -> Url {
    let path: Vec<&str> = link.path_segments().into_iter().flatten().collect();
    // `/u/0/` names one of several accounts that are logged in.
    let account = path.windows(2).position(|pair| pair[0] == "u" && pair[1].parse::<u8>().is_ok());
    let path: Vec<&str> = (0..)
        .zip(path)
        .filter(|(at, _)| account.is_none_or(|u| *at != u && *at != u + 1))
        .map(|(_, part)| part)
        .collect();
    let has = |wanted: &str| link.query_pairs().any(|(key, _)| key == wanted);
    let google = "https://docs.google.com";
    let address = match (link.host_str().unwrap_or_default(), &path[..]) {
        ("docs.google.com", [.., "export" | "tq"]) => return link.clone(),
        ("docs.google.com", _) if has("output") => return link.clone(),
        ("docs.google.com", ["spreadsheets", "d", "e", id, ..]) => {
            format!("{google}/spreadsheets/d/e/{id}/pub?output=xlsx")
        }
        ("docs.google.com", ["spreadsheets", "d", id, ..]) => {
            format!("{google}/spreadsheets/d/{id}/export?format=xlsx")
        }
        ("docs.google.com", ["document", "d", id, ..]) if *id != "e" => {
            format!("{google}/document/d/{id}/export?format=docx")
        }
        ("drive.google.com", ["file", "d", id, ..]) => format!("https://drive.google.com/uc?export=download&id={id}"),
        ("www.dropbox.com" | "dropbox.com", _) => link.as_str().replace("dl=0", "dl=1"),
        _ => return link.clone(),
    };
    address.parse().unwrap_or_else(|_| link.clone())
}

/// Whether a download ended at a page that asks the visitor to log in.
pub(super) fn is_login_page(reached: &Url) -> bool {
    matches!(reached.host_str(), Some("accounts.google.com" | "login.live.com" | "login.microsoftonline.com"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_shared_link_leads_to_its_file() {
        for (link, file) in [
            ("spreadsheets/d/1Ab/edit?gid=0", "spreadsheets/d/1Ab/export?format=xlsx"),
            ("spreadsheets/u/1/d/1Ab/edit?usp=sharing", "spreadsheets/d/1Ab/export?format=xlsx"),
            ("spreadsheets/d/e/2PA/pubhtml", "spreadsheets/d/e/2PA/pub?output=xlsx"),
            ("spreadsheets/d/e/2PA/pub?gid=7&output=csv", "spreadsheets/d/e/2PA/pub?gid=7&output=csv"),
            ("spreadsheets/d/1Ab/export?format=csv", "spreadsheets/d/1Ab/export?format=csv"),
            ("document/d/1Ab/edit", "document/d/1Ab/export?format=docx"),
        ] {
            let link = format!("https://docs.google.com/{link}").parse().unwrap();
            assert_eq!(super::address_of_file(&link).as_str(), format!("https://docs.google.com/{file}"));
        }
        let own = "https://example.com/spreadsheets/d/1Ab/edit".parse().unwrap();
        assert_eq!(super::address_of_file(&own), own);
    }
}
