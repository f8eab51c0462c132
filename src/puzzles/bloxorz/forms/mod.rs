//! Bloxorz's text forms: a level's rows, and our drawing of them.

mod definitions;
mod format;

use std::borrow::Cow;
use std::sync::Arc;

use definitions::{parse_definition, read_state, read_terrain};
pub use format::format_position;

use super::Bloxorz;
use super::level::{Block, Cell, FLOOR, HOLE, MAX_SIDE, START, Terrain, VOID};
use crate::error::{Result, position_error, require};
use crate::model::text::{format_cell, format_excerpt};
use crate::parse::grid::{Blanks, Form, Grid};

/// The tiles that need no definition, and the floor of a drawing.
const TILES: &str = "o-0~ST.";

/// Parses a level, or a drawing of one.
pub fn read_position(text: &str) -> Result<Bloxorz> {
    let defined =
        text.match_indices(':').filter_map(|(index, _)| text[..index].chars().next_back());
    let mut tiles = String::from(TILES);
    for letter in defined.filter(char::is_ascii_alphabetic) {
        tiles.extend((!tiles.contains(letter)).then_some(letter));
    }
    let form = Form {
        cell_markers: &tiles,
        is_note: |line| parse_definition(line).is_some(),
        ..Form::new("ooo---/oSoaoo/oAo-oT;a: bridge off;A: soft on a")
    };
    form.read(&strip_comments(text, &tiles), |grid| {
        // Blanks that do not line up could be void, unless void is written out.
        let is_unambiguous = grid.blanks != Blanks::Ignored || grid.contains_any("-");
        is_unambiguous.then(|| if is_drawing(grid) { read_drawing(grid) } else { read_level(grid) })
    })
}

/// Removes comments. `#` starts one unless `tiles` follow it, since other programs write void as
/// `#`.
fn strip_comments<'a>(text: &'a str, tiles: &str) -> Cow<'a, str> {
    if !text.contains('#') {
        return text.into();
    }
    let is_tile = |c: char| tiles.contains(c) || c == '/';
    let continues_row = |after: &str| {
        let run = after.split([' ', ';']).next().unwrap_or_default().replace('#', "");
        let is_spaced = after.split_whitespace().all(|word| word.len() == 1);
        let mostly_tiles = !run.is_empty() && 2 * run.matches(is_tile).count() >= run.len();
        mostly_tiles || is_spaced && after.contains(is_tile)
    };
    // A drawing shows a lying block as `#`.
    let is_drawn =
        |line: &str| line.split_whitespace().all(|word| word.len() == 1) && line.contains('.');
    let strip_comment = |line: &'a str| match line.split_once('#') {
        Some((before, after)) if !continues_row(after) && !is_drawn(line) => before,
        _ => line,
    };
    Vec::from_iter(text.lines().map(strip_comment)).join("\n").into()
}

fn is_drawing(grid: &Grid) -> bool {
    grid.is_spaced
        && grid.contains_any(".")
        && grid.contains_any("@#*")
        && !grid.contains_any("o0S")
}

/// Parses a drawing, which holds the whole state only if there are no letters and the block is
/// upright.
fn read_drawing(grid: &Grid) -> Result<Bloxorz> {
    const ADVICE: &str = "use the one-line form that `solve` prints above it";
    require!(
        !grid.contains_any("#"),
        "a drawing does not show the tiles under a lying block: {ADVICE}"
    );
    require!(
        grid.cells().all(|c| " .~@T".contains(c)) && grid.notes.is_empty(),
        "a drawing does not show what its switches, bridges and splitters do: {ADVICE}"
    );
    require!(
        !grid.skips_inner_blank_lines,
        "a blank line in a drawing could be a row of void: {ADVICE}"
    );
    let tile = |&c: &char| match c {
        ' ' => '-',
        '.' => 'o',
        '@' => 'S',
        _ => c,
    };
    let rows = grid.rows.iter().map(|row| row.iter().map(tile).collect()).collect();
    read_level(&Grid { rows, ..Grid::default() })
}

fn read_level(grid: &Grid) -> Result<Bloxorz> {
    let level = IncompleteLevel::read(grid)?;
    require_single_cell(&find_tiles(&level.terrain.rows, HOLE), "hole", 'T')?;
    level.into_position()
}

/// A level that is valid, except that it may not have one hole and one block.
pub struct IncompleteLevel<'a> {
    pub terrain: Arc<Terrain>,
    starts: Vec<Cell>,
    /// What follows `@:`.
    state: Option<&'a str>,
}

impl<'a> IncompleteLevel<'a> {
    pub fn read(grid: &Grid<'a>) -> Result<Self> {
        let mut rows = read_rows(grid)?;
        let starts = find_tiles(&rows, START);
        starts.iter().for_each(|&(y, x)| rows[usize::from(y)][usize::from(x)] = FLOOR);
        let read_note = |&note: &&'a str| {
            parse_definition(note).ok_or_else(|| {
                position_error!(
                    "`{}` is not a definition like `a: bridge on`",
                    format_excerpt(note)
                )
            })
        };
        let mut definitions: Vec<_> = grid.notes.iter().map(read_note).collect::<Result<_>>()?;
        let state = definitions
            .iter()
            .position(|line| line.0 == b'@')
            .map(|index| definitions.remove(index).1);
        Ok(Self { terrain: Arc::new(read_terrain(rows, &definitions)?), starts, state })
    }

    /// Puts the block where the state says, or else on the start.
    pub fn into_position(self) -> Result<Bloxorz> {
        let Self { terrain, starts, state } = self;
        let (block, active) = match state {
            Some(state) if starts.len() <= 1 => read_state(&terrain, state)?,
            _ => {
                let start = require_single_cell(&starts, "start", 'S')?;
                (Block::new(start, start, terrain.bridges), start)
            }
        };
        Ok(Bloxorz { terrain, block, active })
    }
}

fn read_rows(grid: &Grid) -> Result<Vec<Vec<u8>>> {
    for (count, noun) in [(grid.rows.len(), "rows"), (grid.max_width(), "columns")] {
        require!(count <= MAX_SIDE, "the level has {count} {noun}, and the limit is {MAX_SIDE}");
    }
    let is_tile = |c: char| c.is_ascii_alphabetic() || matches!(c, '-' | '0' | '~' | ' ');
    grid.check_cells(is_tile, "is not a tile: floor is `o`, and void is `-`")?;
    grid.check_cells(|c| c != ' ', "could be void or only a blank: write `-` for void")?;
    require!(
        grid.rows.iter().all(|row| !row.is_empty()),
        "an empty row could be void or a typo: write `-` for void"
    );
    // Void to the right and below changes nothing, so it is not kept.
    let get_extent =
        |row: &Vec<char>| row.iter().rposition(|&c| c != '-').map_or(0, |last| last + 1);
    let width = grid.rows.iter().map(get_extent).max().unwrap_or(0);
    let height = grid.rows.iter().rposition(|row| get_extent(row) > 0).map_or(0, |last| last + 1);
    let tiles = |row: &Vec<char>| {
        let mut tiles = vec![VOID; width];
        (tiles.iter_mut().zip(row))
            .for_each(|(tile, &c)| *tile = if c == '0' { FLOOR } else { c as u8 });
        tiles
    };
    Ok(grid.rows[..height].iter().map(tiles).collect())
}

fn find_tiles(rows: &[Vec<u8>], tile: u8) -> Vec<Cell> {
    (0..)
        .zip(rows)
        .flat_map(|(y, row)| memchr::memchr_iter(tile, row).map(move |x| (y, x as u8)))
        .collect()
}

fn describe_cell((row, column): Cell) -> String {
    format_cell(row.into(), column.into())
}

/// Returns the only one of `cells`, which hold `letter`. `noun` names that tile in the error.
fn require_single_cell(cells: &[Cell], noun: &str, letter: char) -> Result<Cell> {
    match *cells {
        [cell] => Ok(cell),
        [] => Err(position_error!("the level has no {noun}: mark it `{letter}`")),
        [a, b, ..] => Err(position_error!(
            "the level has more than one {noun} `{letter}`: at {} and {}",
            describe_cell(a),
            describe_cell(b)
        )),
    }
}
