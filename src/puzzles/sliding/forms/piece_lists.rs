//! The forms that list the standard board's pieces: layout files and common codes.

use std::fmt::Write;

use super::STANDARD_DIMENSIONS;
use crate::error::{Result, position_error, require};
use crate::model::text::{format_cell, format_excerpt};
use crate::puzzles::sliding::layout::Layout;
use crate::puzzles::sliding::setup::Setup;
use crate::puzzles::sliding::{Klotski, board};

/// The standard pieces, in the order of their kinds: a layout file's word, the width, the height.
const KINDS: [(&str, usize, usize); 4] =
    [("big", 2, 2), ("horizontal", 2, 1), ("vertical", 1, 2), ("small", 1, 1)];
const BIG: usize = 0;
const WIDTH: usize = STANDARD_DIMENSIONS.0;

/// Parses a common code or a layout file, or returns `None` if `text` is neither.
pub fn read_piece_list(text: &str) -> Option<Result<Klotski>> {
    let word = text.trim();
    if (1..=9).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        let setup = read_code(word)
            .map_err(|error| position_error!("`{word}` is not a common code: {error}"));
        return Some(setup.and_then(|setup| setup.build()));
    }
    is_layout_file(text).then(|| read_layout_file(text)?.build())
}

fn create_empty_board() -> Setup {
    Setup {
        width: WIDTH,
        cells: vec![Setup::EMPTY; WIDTH * STANDARD_DIMENSIONS.1],
        ..Setup::default()
    }
}

/// Adds a standard piece with its top-left cell at column `x` and row `y`.
fn place_piece(setup: &mut Setup, kind: usize, (x, y): (i64, i64), label: u8) -> Result<()> {
    let (word, width, height) = KINDS[kind];
    let fits = |start: i64, size: usize, board_size: usize| {
        (0..=(board_size - size) as i64).contains(&start)
    };
    require!(
        fits(x, width, WIDTH) && fits(y, height, STANDARD_DIMENSIONS.1),
        "the {word} piece at column {x}, row {y} is off the 4x5 board"
    );
    for row in (y as usize..).take(height) {
        for column in (x as usize..).take(width) {
            let cell = &mut setup.cells[row * WIDTH + column];
            require!(
                *cell == Setup::EMPTY,
                "the {word} piece at column {x}, row {y} overlaps another at {}",
                format_cell(row, column)
            );
            *cell = label;
        }
    }
    Ok(())
}

/// Parses a common code: a hex digit for the cell of the 2x2, then two bits for each uncovered
/// cell.
fn read_code(code: &str) -> Result<Setup> {
    let value = u64::from_str_radix(code, 16).unwrap_or(0) << (4 * (9 - code.len()));
    let to_coordinates = |cell: usize| ((cell % WIDTH) as i64, (cell / WIDTH) as i64);
    let (mut setup, mut label, mut pairs) = (create_empty_board(), b'A', value as u32);
    place_piece(&mut setup, BIG, to_coordinates((value >> 32) as usize), label)?;
    for cell in 0..setup.cells.len() {
        if setup.cells[cell] == Setup::EMPTY {
            // The code is 0 for an empty cell, and otherwise the number of a kind.
            let kind = (pairs >> 30) as usize;
            pairs <<= 2;
            if kind != 0 {
                label += 1;
                place_piece(&mut setup, kind, to_coordinates(cell), label)?;
            }
        }
    }
    require!(pairs == 0, "it has more pieces than fit on the board");
    Ok(setup)
}

fn split_words(line: &str) -> impl Iterator<Item = &str> {
    let content = line.split('#').next().unwrap_or_default();
    let is_gap = |c: char| c.is_whitespace() || ",;:()".contains(c);
    content.split(is_gap).filter(|word| !word.is_empty())
}

fn is_number(word: &str) -> bool {
    word.parse::<i64>().is_ok()
}

fn parse_kind(word: &str) -> Option<usize> {
    let has_name = |name: &str| [name, &name[..1]].iter().any(|n| n.eq_ignore_ascii_case(word));
    KINDS.iter().position(|kind| has_name(kind.0))
}

/// Whether `line` is a word and coordinates, like `Small 1 3`. Even misspelled, that is no title.
pub fn is_piece_line(line: &str) -> bool {
    let is_word = |word: &str| word.len() > 2 && word.bytes().all(|c| c.is_ascii_alphabetic());
    line.ends_with(|c: char| c.is_ascii_digit() || c == ')')
        && matches!(
            Vec::from_iter(split_words(line))[..],
            [word, x, y] if is_word(word) && is_number(x) && is_number(y)
        )
}

/// Whether `text` starts with a kind, alone on its line or with coordinates, and then a number.
fn is_layout_file(text: &str) -> bool {
    let all_words = || text.lines().flat_map(split_words);
    let first_line_word_count =
        || text.lines().map(|line| split_words(line).count()).find(|&count| count > 0);
    all_words().next().is_some_and(|word| parse_kind(word).is_some())
        && matches!(first_line_word_count(), Some(1 | 3))
        && all_words().find(|word| parse_kind(word).is_none()).is_some_and(is_number)
        // Or it is a picture, three cells wide, with a goal.
        && !text.lines().any(|line| line.trim() == ":" || line.contains('/') && !line.contains('#'))
}

fn read_layout_file(text: &str) -> Result<Setup> {
    // The program that writes these files numbers the pieces in order.
    let mut labels = (b'0'..=b'9').chain(b'A'..=b'Z');
    let (mut setup, mut kind) = (create_empty_board(), BIG);
    for (number, line) in (1..).zip(text.lines()) {
        let mut words = split_words(line).peekable();
        kind = words.next_if_map(|word| parse_kind(word).ok_or(word)).unwrap_or(kind);
        match Vec::from_iter(words.map(str::parse))[..] {
            [] => {}
            [Ok(x), Ok(y)] => place_piece(&mut setup, kind, (x, y), labels.next().unwrap_or(b'Z'))
                .map_err(|error| position_error!("line {number}: {error}"))?,
            _ => {
                return Err(position_error!(
                    "line {number}: `{}` is neither B, H, V or S nor a column and row",
                    format_excerpt(line)
                ));
            }
        }
    }
    // On a full board, `0` would read back as an empty cell.
    if !setup.cells.contains(&Setup::EMPTY) {
        setup.cells.iter_mut().filter(|cell| **cell == b'0').for_each(|cell| *cell = b'Z');
    }
    Ok(setup)
}

/// Formats a layout of the standard board as a layout file.
pub fn format_layout_file(layout: Layout) -> String {
    let mut file = String::new();
    for (kind, (word, ..)) in KINDS.iter().enumerate() {
        let anchors = layout.anchors_of(kind);
        if anchors != 0 {
            file += &word[..1].to_uppercase();
            for (x, y) in board::STANDARD_GRID.cell_coordinates(anchors) {
                let _ = write!(file, "\n{x} {y}");
            }
            file.push('\n');
        }
    }
    file
}
