//! Reads the game's save files.

use super::{read_description, read_params};
use crate::error::{Result, position_error, require};
use crate::model::Direction;
use crate::model::text::format_excerpt;
use crate::puzzles::cube::Cube;
use crate::puzzles::cube::surface::Surface;
use crate::util::humanize::format_quantity;

/// Whether a line is the first of a save file.
pub fn is_first_line(line: &str) -> bool {
    parse_record(line).is_some_and(|(key, ..)| key.eq_ignore_ascii_case("SAVEFILE"))
}

/// Splits a line into its key, stated length and value.
fn parse_record(line: &str) -> Option<(&str, usize, &str)> {
    let (key, rest) = line.split_once(':')?;
    let (length, value) = rest.split_once(':')?;
    Some((key.trim(), length.trim().parse().ok()?, value))
}

/// Parses a save file, and returns the position after its moves that were not undone.
pub fn read_saved_game(text: &str) -> Result<Cube> {
    let mut records = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        match parse_record(line) {
            Some((key, length, value))
                if value.len() >= length && value.trim_end().len() <= length =>
            {
                records.push((number, key.to_ascii_uppercase(), value.trim()));
            }
            _ if line.trim().is_empty() => {}
            _ => {
                return Err(position_error!(
                    "line {number} of the save file, `{}`, is not KEY:LENGTH:VALUE \
                     with a value of that length",
                    format_excerpt(line)
                ));
            }
        }
    }
    let get_value = |name: &str| {
        let entry = records.iter().find(|(_, key, _)| key == name);
        entry
            .map(|record| record.2)
            .ok_or_else(|| position_error!("the save file has no {name} record"))
    };
    require!(
        get_value("GAME")?.eq_ignore_ascii_case("cube"),
        "the save file is for {}, not Cube",
        format_excerpt(get_value("GAME")?)
    );
    let params = read_params(get_value("CPARAMS")?)?;
    let (surface, start) = (Surface::new(params), read_description(params, get_value("DESC")?)?);
    let history: Vec<_> = records
        .iter()
        .filter(|(_, key, _)| ["MOVE", "RESTART", "SOLVE"].contains(&key.as_str()))
        .collect();
    let played = get_value("STATEPOS")?
        .parse::<usize>()
        .ok()
        .and_then(|state_number| history.get(..state_number.checked_sub(1)?));
    let played = played.ok_or_else(|| {
        let moves = format_quantity(history.len() as u64, "moves");
        position_error!("the save file's STATEPOS does not fit its {moves}")
    })?;
    let mut paint = start;
    for (number, key, value) in played {
        let roll = |to| paint.roll_solid(&surface, to);
        paint = match (key.as_str(), value.as_bytes()) {
            ("RESTART", _) => Some(read_description(params, value)?),
            // The game lets a solved solid roll on, and exchanges nothing.
            ("MOVE", _) if paint.faces.count_ones() as usize == params.face_count() => Some(paint),
            ("MOVE", &[letter]) => Direction::from_letter(letter).and_then(roll),
            _ => None,
        }
        .ok_or_else(|| {
            position_error!(
                "line {number} of the save file has the illegal move `{}`",
                format_excerpt(value)
            )
        })?;
    }
    Ok(Cube { params, paint })
}
