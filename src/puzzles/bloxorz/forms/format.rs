//! Formats a level on one line.

use std::fmt::Write;

use super::definitions::ACTIONS;
use crate::puzzles::bloxorz::Bloxorz;
use crate::puzzles::bloxorz::level::{Terrain, Tile};
use crate::util::bits::set_bits;

/// Formats the rows and the definitions in the canonical form, which all spellings of a level
/// share.
pub fn format_terrain(terrain: &Terrain) -> String {
    let mut text = String::from_utf8(terrain.rows.join(&b'/')).expect("tiles are ASCII");
    for letter in ('a'..='z').chain('A'..='Z') {
        let _ = match &terrain.legend[letter as u8] {
            Tile::Bridge(bridge) => {
                let state = if terrain.bridges >> bridge & 1 == 1 { "on" } else { "off" };
                write!(text, ";{letter}: bridge {state}")
            }
            Tile::Splitter([a, b]) => {
                write!(text, ";{letter}: split {},{} {},{}", a.0, a.1, b.0, b.1)
            }
            Tile::Switch { heavy, actions } => {
                let _ = write!(text, ";{letter}: {}", if *heavy { "heavy" } else { "soft" });
                actions.iter().enumerate().try_for_each(|(number, &(action, bridge))| {
                    let (comma, verb) =
                        (if number > 0 { "," } else { "" }, ACTIONS[action as usize].0);
                    write!(text, "{comma} {verb} {}", char::from(b'a' + bridge))
                })
            }
            _ => continue,
        };
    }
    text
}

/// Formats the one-line form: the level with an `S`, or mid-game with the state after it.
pub fn format_position(Bloxorz { terrain, block, active }: &Bloxorz) -> String {
    let mut text = terrain.text.clone();
    if terrain.create_start_block(*active) == Some(*block) {
        let index = usize::from(active.0) * (terrain.rows[0].len() + 1) + usize::from(active.1);
        text.replace_range(index..=index, "S");
        return text;
    }
    let first = if block.is_split() { *active } else { block.halves[0] };
    text += ";@:";
    for (row, column) in
        [first].into_iter().chain(block.halves.into_iter().filter(|&half| half != first))
    {
        let _ = write!(text, " {row},{column}");
    }
    for (number, bridge) in set_bits((block.bridges ^ terrain.bridges).into()).enumerate() {
        let _ = write!(
            text,
            "{} {}",
            if number == 0 { " flipped" } else { "" },
            char::from(b'a' + bridge as u8)
        );
    }
    text
}
