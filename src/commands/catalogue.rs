use std::{
    io::{Read, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, anyhow, bail};
use indicatif::ProgressBar;
use platform::{
    Platform, Reach,
    catalogue::{
        import::{Import, Undone, Upload},
        price_list::{Choices, MAX_FILE_BYTES},
    },
};

use super::import_report::{self, printable};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Replace a supplier's catalogue with a price list, all or nothing
    Import(Box<ImportOptions>),
    /// Take back the last import
    Undo { slug: String },
    /// Write the catalogue to standard output, as CSV that imports back unchanged
    Export { slug: String },
}

#[derive(clap::Args)]
pub struct ImportOptions {
    slug: String,
    /// A spreadsheet, a PDF, DOCX, ODT, a web page, text or a program's export, or a link to one; - is standard input
    #[arg(value_name = "FILE|URL")]
    file: PathBuf,
    /// Report what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Give the whole report as JSON
    #[arg(long)]
    json: bool,
    /// Keep services that are not in the file
    #[arg(long)]
    keep_missing: bool,
    /// Read the link again every day, publish small changes, and ask the owners about large ones
    #[arg(long)]
    keep_in_step: bool,
    /// Lets the link lead to this machine. For development only
    #[arg(long, env = "TRADEDOOR_ALLOW_LOOPBACK_CALLBACKS")]
    allow_loopback_callbacks: bool,
    /// Take the suggested answer to each question that no other flag settles
    #[arg(long, help_heading = "Answers to questions")]
    accept_suggestions: bool,
    /// Read the file without the answers of the last import
    #[arg(long, help_heading = "Answers to questions")]
    forget_answers: bool,
    /// What a column holds, by its header or its position, such as "Retail price=price" or 3=ignore
    #[arg(long, value_name = "COLUMN=ROLE", help_heading = "Answers to questions")]
    column: Vec<String>,
    /// What a row is (item, section, header or ignore), by its number or its name, such as 12=ignore
    #[arg(long, value_name = "ROW=ROLE", help_heading = "Answers to questions")]
    row: Vec<String>,
    /// The decimal mark: point or comma
    #[arg(long, value_name = "MARK", help_heading = "Answers to questions")]
    decimal: Option<String>,
    /// A sheet to read, or all
    #[arg(long, value_name = "NAME", help_heading = "Answers to questions")]
    sheet: Vec<String>,
    /// day-first or month-first
    #[arg(long, value_name = "ORDER", help_heading = "Answers to questions")]
    date_order: Option<String>,
    /// The file's currency, or as-written. Nothing is converted
    #[arg(long, value_name = "CODE", help_heading = "Answers to questions")]
    currency: Option<String>,
    /// "quote" imports a file without prices, with everything to be quoted
    #[arg(long, value_name = "HOW", help_heading = "Answers to questions")]
    unpriced: Option<String>,
    /// "accept" publishes the rest of a file in which more than a few amounts were not understood
    #[arg(long, value_name = "HOW", help_heading = "Answers to questions")]
    left_out: Option<String>,
}

impl ImportOptions {
    fn choices(&self) -> anyhow::Result<Choices> {
        let given = [
            ("column", &self.column[..]),
            ("row", &self.row[..]),
            ("left-out", self.left_out.as_slice()),
            ("decimal", self.decimal.as_slice()),
            ("sheet", &self.sheet[..]),
            ("date-order", self.date_order.as_slice()),
            ("currency", self.currency.as_slice()),
            ("unpriced", self.unpriced.as_slice()),
        ];
        let mut choices = Choices::default();
        for (key, values) in given {
            values.iter().try_for_each(|value| choices.set(key, value)).map_err(anyhow::Error::msg)?;
        }
        Ok(choices)
    }
}

impl Command {
    pub fn reach(&self) -> Reach {
        if matches!(self, Self::Import(options) if options.allow_loopback_callbacks) {
            Reach::AlsoLoopback
        } else {
            Reach::Public
        }
    }

    pub async fn run(self, platform: &Platform) -> anyhow::Result<()> {
        let output = match self {
            Self::Import(options) => import(platform, &options).await?.into_bytes(),
            Self::Export { slug } => platform.export_catalogue(&platform.as_operator(&slug).await?).await?,
            Self::Undo { slug } => {
                let operator = platform.as_operator(&slug).await?;
                let kept = match platform.undo_import(&operator, None).await? {
                    Undone::Import { kept } => kept,
                    Undone::NoChange => {
                        bail!("the last import of {slug} changed nothing, so there is no import to undo")
                    }
                    Undone::NoImport => bail!("{slug} has no import to undo"),
                };
                platform.note_command(&format!("Undo the last import of {slug}."), Some(&operator)).await?;
                let kept: String = kept
                    .iter()
                    .map(|name| printable(&format!("{name} was edited since, and stays as it is.")) + "\n")
                    .collect();
                format!("The last import is undone.\n{kept}").into()
            }
        };
        match std::io::stdout().write_all(&output) {
            Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(()),
        }
    }
}

/// Stops one byte past the limit, which is enough for the reader to refuse the file.
fn read(path: &Path) -> std::io::Result<Vec<u8>> {
    let source: Box<dyn Read> =
        if path == "-" { Box::new(std::io::stdin()) } else { Box::new(std::fs::File::open(path)?) };
    let mut file = Vec::new();
    source.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut file)?;
    Ok(file)
}

async fn import(platform: &Platform, options: &ImportOptions) -> anyhow::Result<String> {
    let operator = platform.as_operator(&options.slug).await?;
    let upload =
        match options.file.to_str().filter(|given| given.starts_with("http://") || given.starts_with("https://")) {
            Some(link) => platform.fetch_price_list(&operator, link).await?,
            None if options.keep_in_step => bail!("--keep-in-step needs a link in the place of the file"),
            None => Upload {
                file_name: options.file.file_name().unwrap_or_default().to_string_lossy().into(),
                file: read(&options.file).with_context(|| format!("cannot read {}", options.file.display()))?,
                ..Upload::default()
            },
        };
    let import = Import {
        choices: options.choices()?,
        accepts_suggestions: options.accept_suggestions,
        forgets_answers: options.forget_answers,
        keep_missing: options.keep_missing,
        keeps_in_step: options.keep_in_step.then_some(true),
        ..upload.into()
    };
    let spinner = ProgressBar::new_spinner().with_message(format!("Reading {}", import.file_name));
    spinner.enable_steady_tick(Duration::from_millis(100));
    let outcome = match options.dry_run {
        true => platform.preview_import(&operator, &import).await,
        false => platform.import_catalogue(&operator, &import).await,
    };
    spinner.finish_and_clear();
    let report = outcome?.map_err(|refusal| anyhow!(printable(&refusal.message))).context("nothing was changed")?;
    if !report.stray_choices.is_empty() {
        let headers: Vec<&str> = report.columns.iter().map(|column| column.header.as_str()).collect();
        let message = format!("{} Its columns are: {}.", report.stray_choices.join(" "), headers.join(", "));
        return Err(anyhow!(printable(&message)).context("nothing was changed"));
    }
    if !report.questions.is_empty() && !options.accept_suggestions {
        let questions: Vec<String> = report.questions.iter().map(|question| printable(&question.to_string())).collect();
        let message = format!("{}\n\n--accept-suggestions takes the suggested answers.", questions.join("\n\n"));
        return Err(anyhow!(message).context("nothing was changed"));
    }
    if report.is_published {
        platform.note_command(&format!("Import a price list for {}.", options.slug), Some(&operator)).await?;
    }
    if options.json {
        let mut json = serde_json::to_value(&report)?;
        json["dry_run"] = options.dry_run.into();
        return Ok(format!("{json}\n"));
    }
    Ok(import_report::describe(&report, options.dry_run))
}
