use std::path::Path;

use mail_parser::MessageParser;

/// A mail that the platform sent.
#[derive(Debug)]
pub struct Letter {
    pub to: String,
    pub subject: String,
    pub text: String,
    pub html: String,
    raw: String,
}

impl Letter {
    pub fn new(raw: &[u8]) -> Self {
        let mail = MessageParser::default().parse(raw).unwrap();
        Self {
            to: mail.to().unwrap().first().unwrap().address().unwrap().into(),
            subject: mail.subject().unwrap().into(),
            text: mail.body_text(0).unwrap().replace("\r\n", "\n"),
            html: mail.body_html(0).unwrap().into(),
            raw: String::from_utf8_lossy(raw).into(),
        }
    }

    pub fn in_folder(folder: &Path) -> Vec<Self> {
        let files = std::fs::read_dir(folder).into_iter().flatten().map(|file| file.unwrap().path());
        let mut files: Vec<_> = files.filter(|file| file.extension().is_some_and(|ending| ending == "eml")).collect();
        files.sort();
        files.iter().map(|file| Self::new(&std::fs::read(file).unwrap())).collect()
    }

    pub fn header(&self, name: &str) -> String {
        let mail = MessageParser::default().parse(&self.raw).unwrap();
        let value =
            mail.headers_raw().find(|(header, _)| header.eq_ignore_ascii_case(name)).map_or("", |(_, value)| value);
        value.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// The path and fragment of its first link.
    pub fn link(&self) -> String {
        let link = self.text.lines().find(|line| line.starts_with("http")).unwrap();
        url::Url::parse(link).unwrap()[url::Position::BeforePath..].into()
    }

    /// Anywhere: in a header, the text or the HTML.
    pub fn says(&self, words: &str) -> bool {
        [&self.subject, &self.text, &self.html, &self.raw].iter().any(|part| part.contains(words))
    }
}
