//! The zip archive around XLSX and ODS.

use std::io::{self, BufRead, BufReader, Cursor, Write};

use super::{ods, unsupported, xlsx};
use crate::{Choices, MAX_UNPACKED_BYTES, Refusal, sheet::Sheet};

pub type Archive<'a> = zip::ZipArchive<Cursor<&'a [u8]>>;

/// The parts that the workbook library holds in memory whole, and how many tags each may have.
const HELD_PARTS: [(&str, usize); 3] =
    [("styles.xml", 400_000), ("workbook.xml", 100_000), ("sharedstrings.xml", 8_000_000)];

pub fn read(file: &[u8], choices: &Choices) -> Result<Vec<Sheet>, Refusal> {
    let mut archive = Archive::new(Cursor::new(file)).map_err(damaged)?;
    check_size(&mut archive)?;
    if archive.index_for_name("content.xml").is_some() {
        ods::read(part(&mut archive, "content.xml")?, choices)
    } else if archive.index_for_name("xl/workbook.xml").is_some() {
        xlsx::read(file, &mut archive, choices)
    } else {
        Err(unsupported())
    }
}

pub fn part(archive: &mut Archive, name: &str) -> Result<impl BufRead, Refusal> {
    archive.by_name(name).map(BufReader::new).map_err(damaged)
}

fn damaged(cause: impl std::fmt::Display) -> Refusal {
    Refusal::damaged("a workbook", cause)
}

/// Stated sizes refuse an honest file at once. They can be false, so the bytes are then counted.
fn check_size(archive: &mut Archive) -> Result<(), Refusal> {
    let too_large = || Refusal::Unreadable("The file unpacks to more than 200 MB, which is the limit.".into());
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
            return Err(Refusal::Unreadable(
                "The workbook has too many styles or texts. Save the price list as CSV.".into(),
            ));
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
