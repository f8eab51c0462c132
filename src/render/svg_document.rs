//! Wraps SVG elements in a document, and saves it.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;

use super::escape_markup;
use super::svg_board::{FONT_FAMILY, SvgBoard, TEXT_COLOUR};
use crate::error::{Error, Result, WithPath};
use crate::model::Drawing;
use crate::util::atomic_file::{self, TempFile};

/// The prefix that identifies a document as this library's output.
const SIGNATURE: &str = r#"<svg data-drawn-by="puzzlebase" xmlns="http://www.w3.org/2000/svg""#;
/// The height of a line of text, in pixels.
pub const LINE_HEIGHT: f64 = 22.0;
/// The width that is allowed for each character, in pixels.
const CHARACTER_WIDTH: f64 = 8.5;

impl Drawing {
    /// Renders the board as an SVG document, with its note below it.
    ///
    /// ```
    /// use puzzlebase::drawing::{Colour, Drawing, Figure, Shape};
    ///
    /// let piece = Figure::new(Shape::Block, [(0, 0), (1, 0)], Colour(200, 60, 50), 'A');
    /// let drawing = Drawing { figures: vec![piece.with_label()], ..Drawing::default() };
    /// assert!(drawing.to_svg().contains(">A</text>"));
    /// ```
    pub fn to_svg(&self) -> String {
        let SvgBoard { mut width, height, elements } = SvgBoard::new(self);
        if !self.note.is_empty() {
            width = width.max(20.0 * CHARACTER_WIDTH);
        }
        let note = wrap_to_pixels(&self.note, width);
        format_document(
            width,
            height + LINE_HEIGHT * note.len() as f64,
            &(elements + &render_text_lines(&note, height)),
        )
    }
}

/// Wraps `elements` in a document with a white background.
pub fn format_document(width: f64, height: f64, elements: &str) -> String {
    format!(
        r##"{SIGNATURE} xmlns:xlink="http://www.w3.org/1999/xlink" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="{FONT_FAMILY}">
<rect width="100%" height="100%" fill="#fff"/>
{elements}</svg>
"##
    )
}

/// Word-wraps `text` into lines that fit `width` pixels.
pub fn wrap_to_pixels(text: &str, width: f64) -> Vec<String> {
    super::wrap_words(text.split_whitespace(), " ", (width / CHARACTER_WIDTH) as usize)
}

/// Renders `lines` as text elements, starting at the y coordinate `top`.
pub fn render_text_lines(lines: &[String], top: f64) -> String {
    let render_line = |(number, line): (u32, &String)| {
        let (baseline, line) = (top + LINE_HEIGHT * f64::from(number) - 5.0, escape_markup(line));
        format!(r#"<text x="3" y="{baseline}" font-size="15" fill="{TEXT_COLOUR}">{line}</text>"#)
    };
    (1..).zip(lines).map(render_line).collect()
}

/// Writes `document` to `path` atomically. It overwrites only an empty file or this library's own
/// output, because a mistyped `path` could name the position's file.
pub fn save_document(path: &Path, document: &str) -> Result<()> {
    if path.exists() && !path.is_file() {
        // A pipe or a terminal has no contents to protect, and must not be renamed over.
        return fs::write(path, document).with_path(path);
    }
    // A symbolic link is kept, and its target is replaced.
    let file =
        if path.is_symlink() { path.canonicalize().with_path(path)? } else { path.to_owned() };
    atomic_file::remove_stale_temp_files(atomic_file::parent_directory(&file));
    let temp_file = TempFile::create(&file, || true).with_path(path)?;
    temp_file.file().write_all(document.as_bytes()).with_path(path)?;
    if file.exists() {
        let (existing, mut prefix) = (File::open(&file).with_path(path)?, Vec::new());
        existing.take(SIGNATURE.len() as u64).read_to_end(&mut prefix).with_path(path)?;
        if !prefix.is_empty() && prefix != SIGNATURE.as_bytes() {
            let problem = "exists, and is not an earlier picture: choose another name";
            return Err(Error::Exists { path: path.into(), problem, replaceable: false });
        }
    }
    temp_file.publish(&file).with_path(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn save_overwrites_only_empty_files_and_own_output() {
        let directory = tempfile::tempdir().unwrap();
        let (path, new_document) =
            (directory.path().join("a.svg"), format_document(9.0, 9.0, "new"));
        let logo = r#"<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>"#;
        for (old_contents, replaced) in
            [("", true), (&format_document(1.0, 1.0, ""), true), (logo, false)]
        {
            fs::write(&path, old_contents).unwrap();
            assert_eq!(save_document(&path, &new_document).is_ok(), replaced, "{old_contents}");
            assert_eq!(
                fs::read_to_string(&path).unwrap(),
                if replaced { &new_document } else { old_contents }
            );
            assert_eq!(fs::read_dir(&directory).unwrap().count(), 1);
        }
    }

    #[test]
    fn note_is_rendered_and_escaped() {
        let drawing = Drawing { note: "a <b> & c".into(), ..Drawing::default() };
        assert!(drawing.to_svg().contains(">a &lt;b&gt; &amp; c</text>"));
    }
}
