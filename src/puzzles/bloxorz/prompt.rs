//! Bloxorz's rules and level as text, for prompts.

use super::Bloxorz;
use super::level::{Action, Cell, START, Terrain, Tile};
use crate::model::Metric;
use crate::model::text::{format_list, format_spaced_rows};

const ROLL_RULE: &str = "The block is 1x1x2, and each move rolls it up, down, left or right. \
    Upright, it tips over to lie on the next two cells. Lying, and rolled along its length, it \
    stands upright on the cell beyond its end. Lying, and rolled sideways, it shifts by one cell. \
    A roll is illegal if any part of the block would land on void or off the map. The puzzle is \
    solved when the block stands upright on the hole, which is plain floor otherwise.";
const FRAGILE_RULE: &str =
    "A ~ is fragile floor: the block may lie on it, but may not stand upright on it.";
const BRIDGE_RULE: &str = "A bridge is floor while it is on, and void while it is off. A roll is \
    checked against the bridges as they were before it, and a bridge that goes off under the block \
    does not drop it.";
const SWITCH_RULE: &str = "A switch is floor, and acts each time that a roll lands on it. A soft \
    switch acts under any part of the block, and a heavy one only under the whole block standing \
    upright. If a roll lands on two switches, the lower or the left one acts first.";
const SPLITTER_RULE: &str = "A splitter is floor, and acts only when the whole block lands upright \
    on it. The block then becomes two 1x1x1 halves on the splitter's two targets, the first of \
    them active. A move shifts the active half by one cell, and changing halves is free. A half \
    can rest on any floor, and presses a soft switch when it moves onto one. When a move leaves \
    the halves side by side, they join into a lying block. Appearing and joining press nothing.";

pub fn describe_rules(position: &Bloxorz, _: Metric) -> String {
    let terrain = &position.terrain;
    let has_tile = |predicate: fn(&Tile) -> bool| {
        terrain.cells().any(|cell| predicate(terrain.get_tile(cell)))
    };
    let rules = [
        (true, ROLL_RULE),
        (has_tile(|tile| *tile == Tile::Fragile), FRAGILE_RULE),
        (has_tile(|tile| matches!(tile, Tile::Bridge(_))), BRIDGE_RULE),
        (has_tile(|tile| matches!(tile, Tile::Switch { .. })), SWITCH_RULE),
        (
            has_tile(|tile| matches!(tile, Tile::Splitter(_))) || position.block.is_split(),
            SPLITTER_RULE,
        ),
    ];
    let rules = Vec::from_iter(rules.into_iter().filter(|rule| rule.0).map(|rule| rule.1));
    let is_on_map = |letter: &u8| terrain.rows.iter().any(|row| row.contains(letter));
    let letters = (b'a'..=b'z').chain(b'A'..=b'Z').filter(is_on_map);
    let legend: String = letters.filter_map(|letter| describe_letter(position, letter)).collect();
    format!(
        "This is a Bloxorz level. An o is floor, a - is void, and T is the hole. Rows and columns \
         count from 0 at the top left.\n\n{}\n\n{}{legend}\n\n{}",
        format_map(position),
        describe_block(position),
        rules.join("\n\n")
    )
}

/// Returns the cell to show as `S`: that of the block, if it is upright on plain floor.
fn find_start_cell(position: &Bloxorz) -> Option<Cell> {
    let Bloxorz { terrain, block, active } = position;
    (block.is_upright() && *terrain.get_tile(*active) == Tile::Floor).then_some(*active)
}

fn format_map(position: &Bloxorz) -> String {
    let Terrain { rows, .. } = &*position.terrain;
    let mut rows = rows.clone();
    if let Some((row, column)) = find_start_cell(position) {
        rows[usize::from(row)][usize::from(column)] = START;
    }
    format_spaced_rows(rows.iter().map(Vec::as_slice))
}

fn describe_cell((row, column): Cell) -> String {
    format!("row {row}, column {column}")
}

fn describe_block(position: &Bloxorz) -> String {
    let [first, second] = position.block.halves;
    let inactive = if position.active == first { second } else { first };
    let [first, second, active, inactive] =
        [first, second, position.active, inactive].map(describe_cell);
    match position.block {
        _ if find_start_cell(position).is_some() => {
            format!("The block stands upright on S, which is plain floor, at {first}.")
        }
        block if block.is_upright() => format!("The block stands upright at {first}."),
        block if block.is_split() => {
            format!(
                "The block is split. The active half is at {active}, and the other at {inactive}."
            )
        }
        _ => format!("The block lies on {first} and on {second}."),
    }
}

/// Returns a line that defines a letter of the map, unless it is a plain tile.
fn describe_letter(position: &Bloxorz, letter: u8) -> Option<String> {
    let describe_action = |&(action, bridge): &(Action, u8)| {
        let bridge = char::from(b'a' + bridge);
        match action {
            Action::On => format!("turns bridge {bridge} on"),
            Action::Off => format!("turns bridge {bridge} off"),
            Action::Toggle => format!("toggles bridge {bridge}"),
        }
    };
    let meaning = match &position.terrain.legend[letter] {
        Tile::Bridge(bridge) if position.block.bridges >> bridge & 1 == 1 => {
            "a bridge, now on".into()
        }
        Tile::Bridge(_) => "a bridge, now off".into(),
        Tile::Switch { heavy, actions } => {
            let weight = if *heavy { "heavy" } else { "soft" };
            format!("a {weight} switch that {}", format_list(actions.iter().map(describe_action)))
        }
        &Tile::Splitter([first, second]) => {
            format!(
                "a splitter, whose targets are {}, and {}",
                describe_cell(first),
                describe_cell(second)
            )
        }
        _ => return None,
    };
    Some(format!("\n{} is {meaning}.", char::from(letter)))
}
