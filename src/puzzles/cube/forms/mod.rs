//! Cube's text forms: game IDs, seeds and links.

mod picture;
mod save;

use percent_encoding::percent_decode_str;

use super::rules::CubeState;
use super::surface::{Params, Surface};
use super::{Cube, Solid, seed};
use crate::error::{Result, position_error, require};
use crate::model::text::format_excerpt;
use crate::parse::grid::{Body, Form};

/// The end of the address of the game's web version, which a game ID follows.
const LINK_PREFIX: &str = "cube.html#";

const FORM: Form = Form {
    is_note: |line| save::is_first_line(line) || starts_with_params(line),
    ..Form::new("c4x4:C710,10")
};

fn starts_with_params(line: &str) -> bool {
    line.split_once([':', '#']).is_some_and(|(params, _)| parse_solid_and_size(params).is_some())
}

/// Parses a position in any form. Nearly every text is a bare game ID, so that is tried first.
#[inline(always)]
pub fn read_position(text: &str) -> Result<Cube> {
    if let Some((params, description)) = split_once_ascii(text, b':')
        && let Ok(params) = read_params(params)
        && let Ok(paint) = read_description(params, description)
    {
        return Ok(Cube { params, paint });
    }
    FORM.read_bodies(text, interpret_body)
}

fn interpret_body(body: &Body) -> Vec<Result<Cube>> {
    let mut lines = body.text.lines().filter(|line| !line.trim().is_empty());
    match (lines.next().unwrap_or_default(), lines.next()) {
        (first, _) if save::is_first_line(first) => vec![save::read_saved_game(&body.text)],
        _ if picture::is_drawing(&body.text) => picture::interpret_drawing(&body.text),
        (_, Some(_)) => vec![Err(position_error!("there are several lines, and a game ID is one"))],
        (line, None) if body.is_exact => vec![read_line(line.trim_start())],
        // Blanks at the end of a seed are part of it for the game, and an accident for an editor.
        (line, None) if line != line.trim_end() && !is_link(line) => {
            vec![read_line(line.trim()), read_line(line.trim_start())]
        }
        (line, None) => vec![read_line(line.trim())],
    }
}

fn is_link(line: &str) -> bool {
    line.to_ascii_lowercase().contains(LINK_PREFIX)
}

/// Parses a game ID or a seed, perhaps percent-encoded or in a link.
fn read_line(line: &str) -> Result<Cube> {
    read_game(line).or_else(|error| match line.to_ascii_lowercase().find(LINK_PREFIX) {
        Some(index) => {
            read_game(&percent_decode_str(&line[index + LINK_PREFIX.len()..]).decode_utf8_lossy())
        }
        None if line.contains('%') => read_game(&percent_decode_str(line).decode_utf8_lossy()),
        None => Err(error),
    })
}

/// Parses `PARAMS:DESCRIPTION` or `PARAMS#SEED`.
fn read_game(game: &str) -> Result<Cube> {
    let Some(index) = game.bytes().position(|byte| byte == b':' || byte == b'#') else {
        return Err(position_error!(
            "`{}` is not a game ID, or a seed like c4x4#12345",
            format_excerpt(game)
        ));
    };
    let (params, rest) = (read_params(&game[..index])?, &game[index + 1..]);
    let paint = match game.as_bytes()[index] {
        b':' => read_description(params, rest)?,
        _ => seed::generate_start(&Surface::new(params), rest)?,
    };
    Ok(Cube { params, paint })
}

/// Splits at `separator` in either case. On a few bytes it is faster than `split_once`.
#[inline(always)]
fn split_once_ascii(text: &str, separator: u8) -> Option<(&str, &str)> {
    let index = text.bytes().position(|byte| byte.eq_ignore_ascii_case(&separator))?;
    Some((&text[..index], &text[index + 1..]))
}

/// Parses parameters such as `c4x4`, `4x4` or `4`, without checking the size.
#[inline(always)]
fn parse_solid_and_size(params: &str) -> Option<(Solid, (usize, usize))> {
    let params = params.trim_ascii();
    let initial = params.as_bytes().first()?.to_ascii_lowercase();
    let named_solid = Solid::ALL.into_iter().find(|solid| solid.name().as_bytes()[0] == initial);
    let (solid, size) = named_solid.map_or((Solid::Cube, params), |solid| (solid, &params[1..]));
    let (first_side, second_side) = split_once_ascii(size, b'x').unwrap_or((size, size));
    Some((solid, (first_side.parse().ok()?, second_side.parse().ok()?)))
}

#[inline(always)]
fn read_params(params: &str) -> Result<Params> {
    let (solid, size) = parse_solid_and_size(params).ok_or_else(|| {
        position_error!(
            "`{}` is not a solid (c, t or o) and a size, like c4x4",
            format_excerpt(params)
        )
    })?;
    Params::new(solid, size)
}

/// Parses hex digits for the squares, a comma, the cell, and perhaps `+` and the faces in hex.
#[inline(always)]
fn read_description(params: Params, text: &str) -> Result<CubeState> {
    let cells = params.cell_count();
    let (digits, rest) = split_once_ascii(text, b',')
        .ok_or_else(|| position_error!("`{}` has no `,` and start cell", format_excerpt(text)))?;
    let digits = digits.trim_ascii();
    let mut reversed = 0;
    for (index, c) in digits.chars().enumerate() {
        let digit = c.to_digit(16).ok_or_else(|| {
            position_error!("{c:?} in `{}` is not a hex digit", format_excerpt(digits))
        })?;
        reversed |= u64::from(digit) << (60 - 4 * index % 64);
    }
    let (squares, expected_count) = (reversed.reverse_bits(), cells.div_ceil(4));
    require!(
        digits.len() == expected_count,
        "`{params}` takes {expected_count} hex digits, and `{}` has {}",
        format_excerpt(digits),
        digits.len()
    );
    require!(
        squares >> 1 >> (cells - 1) == 0,
        "`{digits}` paints a square beyond the {cells} that `{params}` has"
    );

    let (cell, faces) = split_once_ascii(rest, b'+').unwrap_or((rest, "0"));
    let start = cell.trim_ascii().parse::<u8>().ok().filter(|&cell| usize::from(cell) < cells);
    let cell = start.ok_or_else(|| {
        position_error!(
            "the start `{}` is not a cell: they go from 0 to {}",
            format_excerpt(cell),
            cells - 1
        )
    })?;
    let face_mask = u8::from_str_radix(faces.trim_ascii(), 16)
        .ok()
        .filter(|&faces| u32::from(faces) >> params.face_count() == 0);
    let faces = face_mask.ok_or_else(|| {
        position_error!(
            "`+{}` is not a set of {} faces in hex",
            format_excerpt(faces),
            params.face_count()
        )
    })?;
    Ok(CubeState { squares, cell, faces })
}
