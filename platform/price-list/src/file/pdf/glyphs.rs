//! The letters that a page draws, and where.

use std::{
    collections::HashMap,
    panic::{self, AssertUnwindSafe},
};

use hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps, InterpreterCache,
    InterpreterSettings, SoftMask, TransformExt,
    font::{self, GlyphRun, OutlineGlyph},
    hayro_cmap::BfString,
    hayro_syntax::page::Page,
    interpret_page,
    kurbo::{BezPath, Point, Rect, Shape},
};

use crate::Refusal;

/// Of letters and shapes. A page can draw itself over and over from a few bytes.
const MAX_DRAWN_ON_PAGE: usize = 200_000;
const MAX_DRAWN: usize = 3_000_000;
const MAX_GLYPHS_ON_PAGE: usize = 40_000;
/// Glyphs are measured in thousandths of the font's size.
const EM: f64 = 1_000.0;

/// In points from the top left. `y` is the baseline.
#[derive(Clone, Debug)]
pub struct Glyph {
    pub text: String,
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub size: f32,
    pub is_bold: bool,
    pub is_struck: bool,
    pub is_before_space: bool,
}

pub struct Drawn {
    pub glyphs: Vec<Glyph>,
    /// Whether it shows something, but has no text that can be read.
    pub is_picture: bool,
}

#[derive(Default)]
pub struct Budget(usize);

/// Stops the library, which has no other way to be told.
struct TooMuch;

#[derive(Default)]
struct Recorder {
    /// By direction: rightwards, down, leftwards and up.
    glyphs: [Vec<Glyph>; 4],
    rules: Vec<Rect>,
    bold_fonts: HashMap<u128, bool>,
    page: Rect,
    drawn: usize,
    has_image: bool,
}

pub fn of_page<'a>(page: &Page<'a>, cache: &InterpreterCache<'a>, budget: &mut Budget) -> Result<Drawn, Refusal> {
    let (width, height) = page.render_dimensions();
    let mut recorder = Recorder { page: Rect::new(0.0, 0.0, width.into(), height.into()), ..Recorder::default() };
    let transform = page.initial_transform(true).to_kurbo();
    let mut context = Context::new(transform, recorder.page, cache, page.xref(), InterpreterSettings::default());
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| interpret_page(page, &mut context, &mut recorder)));
    budget.0 += recorder.drawn;
    if outcome.is_err() || budget.0 > MAX_DRAWN {
        return Err(Refusal::damaged("a PDF", "a page is damaged, or has too much on it"));
    }
    // A table may be printed sideways. Text in other directions is a stamp or a note in the margin.
    let direction = (0..4).rev().max_by_key(|direction| recorder.glyphs[*direction].len()).unwrap_or_default();
    let mut glyphs = std::mem::take(&mut recorder.glyphs[direction]);
    for glyph in glyphs.iter_mut().filter(|_| direction == 0) {
        let middle = Point::new((glyph.x + glyph.width / 2.0).into(), (glyph.y - 0.3 * glyph.size).into());
        let crosses = |rule: &Rect| {
            rule.x0 < middle.x
                && middle.x < rule.x1
                && (rule.center().y - middle.y).abs() < 0.15 * f64::from(glyph.size)
        };
        glyph.is_struck = recorder.rules.iter().any(crosses);
    }
    let unknown = glyphs.iter().filter(|glyph| glyph.text == "\u{fffd}").count();
    let is_picture = unknown * 2 > glyphs.len() || (glyphs.len() < 10 && (recorder.has_image || recorder.drawn > 200));
    Ok(Drawn { glyphs, is_picture })
}

impl Recorder {
    fn count(&mut self, drawn: usize) {
        self.drawn += drawn;
        if self.drawn > MAX_DRAWN_ON_PAGE || self.glyphs.iter().any(|glyphs| glyphs.len() > MAX_GLYPHS_ON_PAGE) {
            panic::resume_unwind(Box::new(TooMuch));
        }
    }

    fn is_bold(&mut self, glyph: &OutlineGlyph) -> bool {
        *self.bold_fonts.entry(glyph.identifier().font_key()).or_insert_with(|| {
            glyph.font_data().is_some_and(|font| {
                let name = font.postscript_name.unwrap_or_default().to_lowercase();
                font.weight >= Some(600) || ["bold", "black", "heavy"].iter().any(|word| name.contains(word))
            })
        })
    }
}

impl<'a> Device<'a> for Recorder {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, mode: &DrawMode) {
        self.count(run.glyphs().len());
        // Unseen text is what a scanner guessed the picture says, digits included.
        if matches!(mode, DrawMode::Invisible) {
            return;
        }
        for glyph in run.glyphs() {
            let (advance, is_bold) = match &**glyph {
                font::Glyph::Outline(outline) => (outline.advance_width(), self.is_bold(outline)),
                font::Glyph::Type3(drawn) => (drawn.advance_width(), false),
            };
            let transform = props.transform * glyph.transform();
            let origin = transform * Point::ZERO;
            let (along, up) = (transform * Point::new(EM, 0.0) - origin, transform * Point::new(0.0, EM) - origin);
            let (direction, x, y) = match (along.x.abs() >= along.y.abs(), along.x + along.y > 0.0) {
                (true, true) => (0, origin.x, origin.y),
                (false, true) => (1, origin.y, -origin.x),
                (true, false) => (2, -origin.x, -origin.y),
                (false, false) => (3, -origin.y, origin.x),
            };
            let text = match glyph.as_unicode() {
                Some(BfString::Char(letter)) => letter.into(),
                Some(BfString::String(letters)) => letters,
                None => "\u{fffd}".into(),
            };
            // Some programs give their tabs and line ends a blank glyph that claims to be `!`.
            let is_blank = matches!(text.as_str(), "!" | "\"" | "#" | "\u{fffd}")
                && matches!(&**glyph, font::Glyph::Outline(outline) if outline.outline().is_empty());
            let text = if is_blank { " ".into() } else { text };
            let width = along.length() * advance.map_or(0.5, |advance| f64::from(advance) / EM);
            let is_level = along.x.abs().min(along.y.abs()) < 0.15 * along.length();
            if self.page.inflate(5.0, 5.0).contains(origin)
                && is_level
                && (0.5..500.0).contains(&up.length())
                && width.is_finite()
            {
                let (x, y, width, size) = (x as f32, y as f32, width as f32, up.length() as f32);
                self.glyphs[direction].push(Glyph {
                    text,
                    x,
                    y,
                    width,
                    size,
                    is_bold,
                    is_struck: false,
                    is_before_space: false,
                });
            }
        }
    }

    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, _: &DrawMode) {
        self.count(1);
        let area = props.transform.transform_rect_bbox(path.bounding_box());
        // Longer rules are borders.
        if area.height() < 2.5 && (5.0..120.0).contains(&area.width()) && self.rules.len() < 500 {
            self.rules.push(area);
        }
    }

    fn draw_image(&mut self, _: Image<'a, '_>, _: ImageDrawProps<'a>) {
        self.count(1);
        self.has_image = true;
    }

    fn push_clip_path(&mut self, _: &ClipPath) {
        self.count(1);
    }

    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode, _: bool, _: bool) {
        self.count(1);
    }

    fn pop_clip(&mut self) {}

    fn pop_transparency_group(&mut self) {}
}
