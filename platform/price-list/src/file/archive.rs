//! The zip archive around XLSX, ODS, DOCX and ODT.

use std::io::{self, BufRead, BufReader, Cursor, Write};

use super::{ods, unsupported, word, workbook::Workbook, xlsx};
use crate::{Choices, MAX_UNPACKED_BYTES, Refusal};

pub type Archive<'a> = zip::ZipArchive<Cursor<&'a [u8]>>;

/// The parts that the workbook library holds in memory whole, and how many tags each may have.
const HELD_PARTS: [(&str, usize); 3] =
    [("styles.xml", 400_000), ("workbook.xml", 100_000), ("sharedstrings.xml", 8_000_000)];

pub enum Content {
    /// What to call it, and its text as HTML.
    Document(&'static str, String),
    /// How to read its sheets.
    Workbook(fn(&[u8], &Choices) -> Result<Workbook, Refusal>),
}

pub fn open(file: &[u8]) -> Result<Content, Refusal> {
    let mut archive = reopen(file)?;
    check_size(&mut archive)?;
    let has = |name| archive.index_for_name(name).is_some();
    if has("xl/workbook.xml") {
        Ok(Content::Workbook(xlsx::read))
    } else if has("word/document.xml") {
        Ok(Content::Document("Word document", word::from_docx(part(&mut archive, "word/document.xml")?)?))
    } else if !has("content.xml") {
        Err(unsupported())
    } else if infer::odf::is_odt(file) {
        Ok(Content::Document("OpenDocument text", word::from_odt(part(&mut archive, "content.xml")?)?))
    } else {
        Ok(Content::Workbook(|file, choices| ods::read(part(&mut reopen(file)?, "content.xml")?, choices)))
    }
}

/// For an archive whose size has been checked.
pub fn reopen(file: &[u8]) -> Result<Archive<'_>, Refusal> {
    Archive::new(Cursor::new(file)).map_err(damaged)
}

pub fn part(archive: &mut Archive, name: &str) -> Result<impl BufRead, Refusal> {
    archive.by_name(name).map(BufReader::new).map_err(damaged)
}

fn damaged(cause: impl std::fmt::Display) -> Refusal {
    Refusal::damaged("a workbook or a document", cause)
}

/// Stated sizes refuse an honest file at once. They can be false, so the bytes are then counted.
fn check_size(archive: &mut Archive) -> Result<(), Refusal> {
    let too_large = || Refusal::new("The file unpacks to more than 200 MB, which is the limit.");
    if archive.decompressed_size().is_some_and(|stated| stated > MAX_UNPACKED_BYTES.into()) {
        return Err(too_large());
    }
    let mut remaining = MAX_UNPACKED_BYTES;
    for index in 0..archive.len() {
        let name = archive.name_for_index(index).and_then(Result::ok).unwrap_or_default().to_lowercase();
        let mut tags = TagCount(0);
        let mut entry = io::Read::take(archive.by_index(index).map_err(damaged)?, remaining + 1);
        remaining = remaining.checked_sub(io::copy(&mut entry, &mut tags).map_err(damaged)?).ok_or_else(too_large)?;
        if HELD_PARTS.iter().any(|(held, most)| name.ends_with(held) && tags.0 > *most) {
            return Err(Refusal::new("The workbook has too many styles or texts. Save the price list as CSV."));
        }
    }
    Ok(())
}

struct TagCount(usize);

impl Write for TagCount {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += bytes.iter().filter(|byte| **byte == b'<').count();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
