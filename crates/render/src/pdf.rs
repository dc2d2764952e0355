//! Sheets of puzzles to solve on paper.
//!
//! The fonts are among those that every PDF reader has, so none is embedded.

use std::io::{self, Write};

use flate2::Compression;
use flate2::write::ZlibEncoder;
use pdf_writer::{Content, Filter, Name, Pdf, Rect, Ref, Str, TextStr};
use strum::{EnumMessage, IntoStaticStr, VariantArray};
use trawl_engine::grid::{Candidates, Cell, Puzzle};

const ACROSS: usize = 2;
const DOWN: usize = 3;
pub const GRIDS_ON_A_PAGE: usize = ACROSS * DOWN;

// Lengths are in points, and a page's origin is its bottom left corner.
const MARGIN: f32 = 30.0;
/// Between one grid and the next below it. The caption stands there.
const GAP: f32 = 26.0;
const CAPTION_SIZE: f32 = 7.5;

const GIVEN: Name = Name(b"Helvetica-Bold");
const PLACED: Name = Name(b"Helvetica-Oblique");
const MARK: Name = Name(b"Helvetica");
/// Its letters have one width, so what fits can be counted.
const CAPTION: Name = Name(b"Courier");
const FONTS: [Name; 4] = [GIVEN, PLACED, MARK, CAPTION];
// As shares of a font's size.
const DIGIT_WIDTH: f32 = 0.556;
const DIGIT_HEIGHT: f32 = 0.703;
const CAPTION_WIDTH: f32 = 0.6;

#[derive(Clone, Copy, EnumMessage, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Paper {
    A4,
    Letter,
}

impl Paper {
    fn size(self) -> (f32, f32) {
        match self {
            Self::A4 => (595.276, 841.89),
            Self::Letter => (612.0, 792.0),
        }
    }
}

/// What one grid holds.
#[derive(Clone)]
pub struct Grid {
    pub caption: String,
    pub givens: Puzzle,
    /// Digits placed since. Any in the cells of givens are passed over.
    pub placed: Puzzle,
    pub marks: Candidates,
}

/// The whole file. The same grids give the same bytes.
pub fn sheets(grids: &[Grid], paper: Paper) -> io::Result<Vec<u8>> {
    let (mut pdf, mut ids) = (Pdf::new(), Ref::new(1));
    let [catalog, tree, info] = [(); 3].map(|()| ids.bump());
    pdf.catalog(catalog).pages(tree);
    pdf.document_info(info).title(TextStr("Sudoku")).producer(TextStr(&format!("trawl {}", super::VERSION)));
    let fonts = FONTS.map(|name| (name, ids.bump()));
    for (name, id) in fonts {
        pdf.type1_font(id).base_font(name).encoding_predefined(Name(b"WinAnsiEncoding"));
    }
    let (width, height) = paper.size();
    let mut pages = Vec::new();
    for grids in grids.chunks(GRIDS_ON_A_PAGE) {
        let [id, stream] = [(); 2].map(|()| ids.bump());
        let mut packed = ZlibEncoder::new(Vec::new(), Compression::default());
        packed.write_all(&page(grids, paper).finish())?;
        pdf.stream(stream, &packed.finish()?).filter(Filter::FlateDecode);
        let mut page = pdf.page(id);
        page.parent(tree).media_box(Rect::new(0.0, 0.0, width, height)).contents(stream);
        page.resources().fonts().pairs(fonts);
        pages.push(id);
    }
    pdf.pages(tree).count(pages.len() as i32).kids(pages);
    Ok(pdf.finish())
}

fn page(grids: &[Grid], paper: Paper) -> Content {
    let (width, height) = paper.size();
    let side = ((height - 2.0 * MARGIN) / DOWN as f32 - GAP).floor();
    let space = (width - ACROSS as f32 * side) / (ACROSS + 1) as f32;
    let mut content = Content::new();
    for (index, grid) in grids.iter().enumerate() {
        let x = space + (side + space) * (index % ACROSS) as f32;
        let y = height - MARGIN + GAP / 4.0 - (side + GAP) * (index / ACROSS + 1) as f32;
        content.save_state().transform([1.0, 0.0, 0.0, 1.0, x, y]);
        lines(&mut content, side);
        content.begin_text();
        digits(&mut content, grid, side / 9.0);
        let caption = fitted(&grid.caption, (side / (CAPTION_WIDTH * CAPTION_SIZE)) as usize);
        content.set_fill_gray(0.0).set_font(CAPTION, CAPTION_SIZE);
        write(&mut content, (0.0, side + 5.0), &caption);
        content.end_text().restore_state();
    }
    content
}

fn lines(content: &mut Content, side: f32) {
    content.set_line_cap(pdf_writer::types::LineCapStyle::ProjectingSquareCap);
    for (parts, grey, width) in [(9_u8, 0.35, 0.4), (3, 0.0, 1.8)] {
        content.set_stroke_gray(grey).set_line_width(width);
        for at in (0..=parts).map(|line| side * f32::from(line) / f32::from(parts)) {
            content.move_to(at, 0.0).line_to(at, side).move_to(0.0, at).line_to(side, at);
        }
        content.stroke();
    }
}

fn digits(content: &mut Content, grid: &Grid, side: f32) {
    let placed = grid.placed.givens().filter(|digit| grid.givens.get(digit.cell).is_none());
    // A pencil mark stands off the middle of its cell by so much of the cell's side.
    let kinds = [
        (grid.givens.givens().collect(), GIVEN, 0.0, 0.68, 0.0),
        (placed.collect(), PLACED, 0.2, 0.62, 0.0),
        (grid.marks, MARK, 0.35, 0.25, 0.29),
    ];
    for (digits, font, grey, size, spread) in kinds {
        content.set_fill_gray(grey).set_font(font, size * side);
        for candidate in digits.iter() {
            let ((x, y), index) = (middle(candidate.cell), candidate.digit.index());
            let x = x + spread * ((index % 3) as f32 - 1.0) - size * DIGIT_WIDTH / 2.0;
            let y = y - spread * ((index / 3) as f32 - 1.0) - size * DIGIT_HEIGHT / 2.0;
            write(content, (x * side, y * side), &[b'0' + candidate.digit.value()]);
        }
    }
}

/// Counted in cells from the grid's bottom left corner.
fn middle(cell: Cell) -> (f32, f32) {
    (cell.column() as f32 + 0.5, 8.5 - cell.row() as f32)
}

fn write(content: &mut Content, (x, y): (f32, f32), text: &[u8]) {
    let short = |length: f32| (length * 100.0).round() / 100.0;
    content.set_text_matrix([1.0, 0.0, 0.0, 1.0, short(x), short(y)]).show(Str(text));
}

/// At most `length` characters of Windows-1252, with `?` for any that it lacks.
fn fitted(text: &str, length: usize) -> Vec<u8> {
    let encode = |character: char| match encoding_rs::WINDOWS_1252.encode(character.encode_utf8(&mut [0; 4]))
    {
        _ if character.is_control() => b' ',
        (bytes, _, false) => bytes[0],
        _ => b'?',
    };
    let mut bytes: Vec<u8> = text.chars().take(length + 1).map(encode).collect();
    if bytes.len() > length {
        bytes.truncate(length - 1);
        bytes.push(encode('…'));
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::fitted;

    #[test]
    fn a_caption_is_cut_to_fit_and_keeps_the_letters_that_the_font_has() {
        assert_eq!(fitted("é\t数€", 4), b"\xe9 ?\x80");
        assert_eq!(fitted("abcde", 4), b"abc\x85");
    }
}
