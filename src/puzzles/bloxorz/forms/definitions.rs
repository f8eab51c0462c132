//! Reads what a level's letters stand for, and where the block is in mid-game.

use super::describe_cell;
use super::format::format_terrain;
use crate::error::{Result, position_error, require};
use crate::model::text::{format_excerpt, parse_cells, split_words};
use crate::puzzles::bloxorz::level::{
    Action, Block, Cell, FLOOR, HOLE, Legend, START, Terrain, Tile,
};

pub const ACTIONS: [(&str, Action); 3] =
    [("on", Action::On), ("off", Action::Off), ("toggle", Action::Toggle)];

/// Splits a definition into its letter, or `@` for the block, and the text after the colon.
pub fn parse_definition(line: &str) -> Option<(u8, &str)> {
    let (&name, rest) = line.as_bytes().split_first().map(|(name, _)| (name, line.get(1..)))?;
    let body = rest?.trim_start().strip_prefix(':')?;
    // In a drawing, `:` is a tile, and single characters follow it.
    let is_row = body.contains('.') && split_words(body).all(|word| word.len() == 1);
    ((name.is_ascii_alphabetic() || name == b'@') && !is_row).then_some((name, body))
}

/// Parses a bridge's letter into its index, from 0 for `a`.
fn parse_bridge(word: &str) -> Option<u8> {
    let &[letter] = word.as_bytes() else { return None };
    letter.is_ascii_alphabetic().then(|| letter.to_ascii_lowercase() - b'a')
}

/// Parses the definition of `letter` into its tile, and whether that is a bridge that starts on.
fn read_tile(letter: u8, body: &str) -> Option<(Tile, bool)> {
    let body = body.to_ascii_lowercase();
    match (letter, &Vec::from_iter(split_words(&body))[..]) {
        (FLOOR | START | HOLE, _) => None,
        (b'a'..=b'z', ["bridge", state @ ("on" | "off")]) => {
            Some((Tile::Bridge(letter - b'a'), *state == "on"))
        }
        (b'A'..=b'Z', ["split", ..]) => {
            let targets = parse_cells(body.split_once("split")?.1)?;
            Some((Tile::Splitter(targets.try_into().ok()?), false))
        }
        (b'A'..=b'Z', [weight @ ("soft" | "heavy"), rest @ ..]) => {
            let (pairs @ [_, ..], []) = rest.as_chunks() else { return None };
            let action = |&[verb, bridge]: &[&str; 2]| {
                Some((ACTIONS.iter().find(|a| a.0 == verb)?.1, parse_bridge(bridge)?))
            };
            Some((
                Tile::Switch {
                    heavy: *weight == "heavy",
                    actions: pairs.iter().map(action).collect::<Option<_>>()?,
                },
                false,
            ))
        }
        _ => None,
    }
}

/// Builds a level from its tiles' characters, all ASCII, and each letter's definition.
pub fn read_terrain(rows: Vec<Vec<u8>>, definitions: &[(u8, &str)]) -> Result<Terrain> {
    let mut terrain = Terrain { text: String::new(), rows, legend: Legend::new(), bridges: 0 };
    for &(letter, body) in definitions {
        let name = char::from(letter);
        let (tile, is_on) = read_tile(letter, body).ok_or_else(|| {
            let body = format_excerpt(body);
            position_error!(
                "`{name}: {body}` is not a definition like \
                 `a: bridge on`, `A: soft toggle a, off b` or `B: split 1,2 3,4`"
            )
        })?;
        require!(terrain.legend[letter] == Tile::Void, "`{name}` is defined twice");
        terrain.bridges |= if is_on { 1 << (letter - b'a') } else { 0 };
        terrain.legend.define_tile(letter, tile);
    }
    for cell in terrain.cells() {
        let name = char::from(terrain.get_character(cell));
        match terrain.get_tile(cell) {
            Tile::Void => {
                require!(name == '-', "`{name}` at {} has no definition", describe_cell(cell));
            }
            Tile::Switch { actions, .. } => {
                for letter in actions.iter().map(|action| b'a' + action.1) {
                    let is_defined = matches!(terrain.legend[letter], Tile::Bridge(_));
                    require!(
                        is_defined,
                        "switch `{name}` acts on `{}`, which is not a bridge",
                        char::from(letter)
                    );
                }
            }
            &Tile::Splitter([a, b]) => {
                require!(
                    Block::new(a, b, 0).is_split(),
                    "the targets of splitter `{name}` are one cell or side by side"
                );
                for target in [a, b] {
                    require!(
                        *terrain.get_tile(target) != Tile::Void,
                        "splitter `{name}` has a target on void, at {}",
                        describe_cell(target)
                    );
                }
            }
            _ => {}
        }
    }
    terrain.text = format_terrain(&terrain);
    Ok(terrain)
}

/// Parses `ROW,COLUMN [ROW,COLUMN] [flipped BRIDGE...]` into the block and its active half, which
/// is listed first.
pub fn read_state(terrain: &Terrain, state: &str) -> Result<(Block, Cell)> {
    let lowercase = state.to_ascii_lowercase();
    let (cells, flipped) = lowercase.split_once("flipped").unwrap_or((&lowercase, ""));
    let is_bridge = |&bridge: &u8| matches!(terrain.legend[b'a' + bridge], Tile::Bridge(_));
    let flipped: Option<Vec<u8>> =
        split_words(flipped).map(|word| parse_bridge(word).filter(is_bridge)).collect();
    let (Some(cells), Some(flipped)) =
        (parse_cells(cells).filter(|cells| matches!(cells.len(), 1 | 2)), flipped)
    else {
        return Err(position_error!(
            "`@: {}` is not a state like `@: 1,2 1,3 flipped a b`",
            format_excerpt(state)
        ));
    };
    for &cell in &cells {
        require!(
            *terrain.get_tile(cell) != Tile::Void,
            "the block is on void, at {}",
            describe_cell(cell)
        );
    }
    let bridges = flipped.iter().fold(terrain.bridges, |bridges, bridge| bridges ^ 1 << bridge);
    Ok((Block::new(cells[0], cells[cells.len() - 1], bridges), cells[0]))
}
