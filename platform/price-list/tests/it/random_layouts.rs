//! A random catalogue, laid out in a random shape and format, reads back as the same prices or raises a question.

use prices::{
    money::Decimal,
    price::{Charge, Price},
};
use proptest::{
    collection::vec,
    prelude::*,
    sample::{select, subsequence},
    strategy::ValueTree,
    test_runner::TestRunner,
};

use crate::{
    documents::{docx, docx_paragraph, pdf},
    reader::{lines, suggested},
    strategies,
    workbooks::{ods, ods_text, xlsx},
};

const NAMES: &[&str] = &[
    "Oak shelf",
    "Gutter clean",
    "Strzyżenie",
    "Wedding cake",
    "Lawn care",
    "Ölwechsel",
    "Dog walk",
    "Key cutting",
    "Hem trousers",
    "Deep tissue",
    "Révision",
    "Piano tuning",
    "Price check",
    "Total makeover",
];
const VARIANTS: &[[&str; 3]] = &[
    ["Small", "Medium", "Large"],
    ["Junior", "Stylist", "Director"],
    ["Hatchback", "Estate", "Minibus"],
    ["Weekday", "Weekend", "Holiday"],
    ["Krótkie", "Średnie", "Długie"],
];
/// The headers of the category, the name, the variant and the price.
const HEADERS: &[[&str; 4]] = &[
    ["Category", "Service", "Size", "Price"],
    ["Gruppe", "Leistung", "Variante", "Preis"],
    ["Dział", "Usługa", "Wariant", "Kwota"],
];
const SECTIONS: [&str; 2] = ["Everyday", "Occasions"];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    List,
    Sections,
    CategoryCarriedDown,
    CostBesidePrice,
    TwoTables,
    SideBySide,
    Grid,
    GridTurned,
    GridUnderTwoHeaders,
    VariantsUnderOneName,
}

#[derive(Clone, Copy, Debug)]
enum Format {
    Separated(u8),
    Xlsx,
    Ods,
    Html,
    Markdown,
    Docx,
    Pdf,
}

#[derive(Clone, Copy, Debug)]
enum Spelling {
    Sign,
    ShortSign,
    Bare,
    DecimalComma,
}

#[derive(Debug)]
struct Case {
    names: Vec<&'static str>,
    variants: [&'static str; 3],
    headers: [&'static str; 4],
    /// For each name, the cents of each variant.
    cents: Vec<Vec<i64>>,
    has_title: bool,
    shape: Shape,
    spelling: Spelling,
    format: Format,
}

fn case() -> impl Strategy<Value = Case> {
    use {Format::*, Shape::*, Spelling::*};
    let shapes = vec![
        List,
        Sections,
        CategoryCarriedDown,
        CostBesidePrice,
        TwoTables,
        SideBySide,
        Grid,
        GridTurned,
        GridUnderTwoHeaders,
        VariantsUnderOneName,
    ];
    let formats = vec![Separated(b','), Separated(b';'), Separated(b'\t'), Xlsx, Ods, Html, Markdown, Docx, Pdf];
    let cents = vec(vec(prop_oneof![(1..900_i64).prop_map(|whole| whole * 100), 100..90_000_i64], 3), 8);
    let look = (any::<bool>(), select(shapes), select(vec![Sign, ShortSign, Bare, DecimalComma]), select(formats));
    (subsequence(NAMES, 4..=8).prop_shuffle(), select(VARIANTS), select(HEADERS), cents, look).prop_map(
        |(names, variants, headers, cents, (has_title, shape, spelling, format))| Case {
            names,
            variants,
            headers,
            cents,
            has_title,
            shape,
            spelling,
            format,
        },
    )
}

impl Case {
    fn has_variants(&self) -> bool {
        matches!(self.shape, Shape::Grid | Shape::GridTurned | Shape::GridUnderTwoHeaders | Shape::VariantsUnderOneName)
    }

    fn written(&self, cents: i64) -> String {
        let amount = Decimal::new(cents, 2);
        match self.spelling {
            Spelling::Sign => format!("€{amount}"),
            Spelling::ShortSign if cents % 100 == 0 => format!("€{}", cents / 100),
            Spelling::ShortSign => format!("€{amount}"),
            Spelling::Bare => amount.to_string(),
            Spelling::DecimalComma => format!("{amount} €").replace('.', ","),
        }
    }

    fn rows(&self) -> Vec<Vec<String>> {
        let [category, name, variant, price] = self.headers;
        let row = |cells: &[&str]| cells.iter().map(|cell| (*cell).to_owned()).collect::<Vec<_>>();
        let at = |item: usize, size: usize| self.written(self.cents[item][size]);
        let item = |item: usize| row(&[self.names[item], &at(item, 0)]);
        let (count, half) = (self.names.len(), self.names.len() / 2);
        let header = row(&[name, price]);
        let opened = |index: usize| [0, half].iter().position(|start| *start == index).map(|section| SECTIONS[section]);
        let grid = (0..count).map(|index| row(&[self.names[index], &at(index, 0), &at(index, 1), &at(index, 2)]));
        let mut rows = if self.has_title { vec![row(&["Example and Daughters"]), Vec::new()] } else { Vec::new() };
        match self.shape {
            Shape::List => rows.extend([header].into_iter().chain((0..count).map(item))),
            Shape::Sections => {
                rows.push(header);
                for index in 0..count {
                    rows.extend(opened(index).map(|section| row(&[section])).into_iter().chain([item(index)]));
                }
            }
            Shape::CategoryCarriedDown => {
                rows.push(row(&[category, name, price]));
                rows.extend((0..count).map(|index| [row(&[opened(index).unwrap_or_default()]), item(index)].concat()));
            }
            Shape::CostBesidePrice => {
                rows.push(row(&["Service", "Our cost", "Price"]));
                let cost = |index: usize| self.written(self.cents[index][0] * 6 / 10);
                rows.extend((0..count).map(|index| row(&[self.names[index], &cost(index), &at(index, 0)])));
            }
            Shape::TwoTables => {
                rows.extend([header.clone()].into_iter().chain((0..half).map(item)));
                rows.extend([Vec::new(), header].into_iter().chain((half..count).map(item)));
            }
            Shape::SideBySide => {
                rows.push(row(&[name, price, "", name, price]));
                let left = |index: usize| if index < half { item(index) } else { row(&["", ""]) };
                rows.extend((0..count - half).map(|index| [left(index), row(&[""]), item(half + index)].concat()));
            }
            Shape::Grid => rows.extend([[row(&[name]), row(&self.variants)].concat()].into_iter().chain(grid)),
            Shape::GridUnderTwoHeaders => {
                rows.extend([row(&[name, price]), [row(&[""]), row(&self.variants)].concat()].into_iter().chain(grid));
            }
            Shape::GridTurned => {
                rows.push([row(&[variant]), row(&self.names)].concat());
                let of_size = |size: usize| (0..count).map(|index| at(index, size)).collect::<Vec<_>>();
                rows.extend((0..3).map(|size| [row(&[self.variants[size]]), of_size(size)].concat()));
            }
            Shape::VariantsUnderOneName => {
                rows.push(row(&[name, variant, price]));
                for (index, size) in (0..count).flat_map(|index| (0..3).map(move |size| (index, size))) {
                    rows.push(row(&[
                        if size == 0 { self.names[index] } else { "" },
                        self.variants[size],
                        &at(index, size),
                    ]));
                }
            }
        }
        rows
    }

    fn file(&self) -> Vec<u8> {
        let mut rows = self.rows();
        let width = rows.iter().map(Vec::len).max().unwrap();
        rows.iter_mut().for_each(|row| row.resize(width, String::new()));
        let marked = |rows: &[Vec<String>], (open, close): (&str, &str), cell: &dyn Fn(&str) -> String| -> String {
            rows.iter()
                .map(|row| format!("{open}{}{close}", row.iter().map(|text| cell(text)).collect::<String>()))
                .collect()
        };
        // In a document, an empty row ends a table and a title is a paragraph.
        let tables = || rows.split(|row| row.iter().all(String::is_empty));
        let document = |title: &dyn Fn(&str) -> String, table: &dyn Fn(&[Vec<String>]) -> String| -> String {
            tables().map(|rows| if rows.len() == 1 { title(&rows[0][0]) } else { table(rows) }).collect()
        };
        match self.format {
            Format::Separated(separator) => {
                let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
                rows.iter().for_each(|row| writer.write_record(row).unwrap());
                writer.into_inner().unwrap()
            }
            Format::Xlsx => {
                let cell = |text: &str| match text.parse::<f64>() {
                    Ok(number) => format!("<c><v>{number}</v></c>"),
                    Err(_) => format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#),
                };
                xlsx(&[("Sheet1", marked(&rows, ("<row>", "</row>"), &cell))])
            }
            Format::Ods => {
                let rows = marked(&rows, ("<table:table-row>", "</table:table-row>"), &ods_text);
                ods(&format!("<table:table>{rows}</table:table>"))
            }
            Format::Html => document(&|title| format!("<h1>{title}</h1>"), &|rows| {
                format!("<table>{}</table>", marked(rows, ("<tr>", "</tr>"), &|text| format!("<td>{text}</td>")))
            })
            .into(),
            Format::Markdown => document(&|title| format!("# {title}\n\n"), &|rows| {
                let part = |rows| marked(rows, ("|", "\n"), &|text| format!(" {text} |"));
                format!("{}|{}\n{}\n", part(&rows[..1]), "---|".repeat(width), part(&rows[1..]))
            })
            .into(),
            Format::Docx => docx(&document(&docx_paragraph, &|rows| {
                let cell = |text: &str| format!("<w:tc>{}</w:tc>", docx_paragraph(text));
                format!("<w:tbl>{}</w:tbl><w:p/>", marked(rows, ("<w:tr>", "</w:tr>"), &cell))
            })),
            Format::Pdf => {
                let cells = rows.iter().enumerate().flat_map(|(line, row)| {
                    row.iter().enumerate().map(move |(column, text)| (20 + 90 * column, 800 - 16 * line, latin(text)))
                });
                pdf(&[cells.filter(|(.., text)| !text.is_empty()).collect()])
            }
        }
    }
}

/// The standard fonts of a PDF have no Polish letters.
fn latin(text: &str) -> String {
    text.replace('ż', "z").replace('ł', "l").replace('Ś', "S")
}

/// Whether exactly the catalogue's prices were read, each under its name and variant.
fn is_same(case: &Case, read: &[(String, &Price)]) -> bool {
    let sizes = if case.has_variants() { 3 } else { 1 };
    let is_read = |(index, size): (usize, usize)| {
        read.iter().any(|(labels, price)| {
            labels.contains(&latin(case.names[index]))
                && (sizes == 1 || labels.contains(&latin(case.variants[size])))
                && price.charge == Charge::Exact(Decimal::new(case.cents[index][size], 2))
                && (price.currency.code(), price.pack_size) == ("EUR", None)
        })
    };
    let mut wanted = (0..case.names.len()).flat_map(|index| (0..sizes).map(move |size| (index, size)));
    read.len() == case.names.len() * sizes && wanted.all(is_read)
}

#[test]
fn a_catalogue_in_any_shape_gives_the_same_prices_or_a_question() {
    const CASES: usize = 1_500;
    let (mut runner, mut right, mut wrong) = (TestRunner::new(strategies::seeded(0)), 0, Vec::new());
    for _ in 0..CASES {
        let case = case().new_tree(&mut runner).unwrap().current();
        let reading = suggested("EUR", case.file());
        let read = reading.listings.iter().flat_map(|listing| {
            listing.prices.iter().map(|price| (latin(&format!("{} {:?}", listing.name, price.variant)), price))
        });
        if is_same(&case, &read.collect::<Vec<_>>()) {
            right += 1;
        } else if reading.questions.is_empty() {
            wrong.push(format!(
                "{:?} as {:?}: {:?}\n  read as {:?}",
                case.shape,
                case.format,
                case.rows(),
                lines(&reading)
            ));
        }
    }
    assert!(wrong.is_empty(), "{} were misread without a question:\n{}", wrong.len(), wrong.join("\n"));
    // A reader that asked about everything would pass the check above.
    assert!(right * 100 >= CASES * 95, "only {right} of {CASES} are right on the suggested answers");
}
