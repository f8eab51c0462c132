//! The editor's tools for Bloxorz.

use std::collections::BTreeMap;
use std::fmt;

use super::Bloxorz;
use super::drawing::draw_terrain;
use super::forms::IncompleteLevel;
use super::level::{FLOOR, FRAGILE, HOLE, MAX_SIDE, START, VOID};
use crate::error::{Result, position_error, require};
use crate::model::editor::{Canvas, EditableBoard, Gesture, Point, Tool};
use crate::model::{Drawing, Puzzle};
use crate::parse::grid::Grid;

/// The key of the definition that gives the block's state in a game in progress.
const BLOCK: u8 = b'@';
/// The actions of a switch on a bridge, in the order in which linking them again cycles.
const ACTIONS: [&str; 3] = ["toggle", "on", "off"];

/// A level that is being edited. The tools keep every definition valid, so only the start or the
/// hole can be missing.
#[derive(Clone)]
pub struct BloxorzEditor {
    tiles: Canvas,
    /// The text after each letter's colon, such as `bridge on`.
    definitions: BTreeMap<u8, String>,
}

impl EditableBoard for BloxorzEditor {
    type Position = Bloxorz;
    const TOOLS: &'static [Tool<Self>] = &[
        Tool {
            name: "Floor",
            help: "Lay plain floor.",
            gesture: Gesture::Stroke,
            apply: |editor, cells| editor.set_tiles(cells, FLOOR),
        },
        Tool {
            name: "Fragile",
            help: "Lay floor that breaks under an upright block.",
            gesture: Gesture::Stroke,
            apply: |editor, cells| editor.set_tiles(cells, FRAGILE),
        },
        Tool {
            name: "Start",
            help: "Stand the block on a cell.",
            gesture: Gesture::Picks(&["Pick a cell."]),
            apply: |editor, cells| editor.set_start(cells[0]),
        },
        Tool {
            name: "Hole",
            help: "Place the hole.",
            gesture: Gesture::Picks(&["Pick a cell."]),
            apply: |editor, cells| editor.move_unique_tile(HOLE, cells[0]),
        },
        Tool {
            name: "Bridge",
            help: "Draw a bridge, or draw on from one. Pick a bridge to make it start on or off.",
            gesture: Gesture::Stroke,
            apply: Self::draw_bridge,
        },
        Tool {
            name: "Soft switch",
            help: "Any touch presses it. Link it again to go through toggle, on, off and nothing.",
            gesture: Gesture::Picks(&[
                "Pick the switch's cell.",
                "Pick the bridge that it controls.",
            ]),
            apply: |editor, cells| editor.link_switch("soft", cells[0], cells[1]),
        },
        Tool {
            name: "Heavy switch",
            help: "Only the upright block presses it. Link it again to go through toggle, on, off \
                and nothing.",
            gesture: Gesture::Picks(&[
                "Pick the switch's cell.",
                "Pick the bridge that it controls.",
            ]),
            apply: |editor, cells| editor.link_switch("heavy", cells[0], cells[1]),
        },
        Tool {
            name: "Splitter",
            help: "It splits the upright block in two.",
            gesture: Gesture::Picks(&[
                "Pick the splitter's cell.",
                "Pick where the active half lands.",
                "Pick where the other half lands.",
            ]),
            apply: |editor, cells| editor.add_splitter(cells[0], [cells[1], cells[2]]),
        },
        Tool {
            name: "Move",
            help: "Drag a tile, a switch, the start or the hole.",
            gesture: Gesture::Picks(&["Pick a tile.", "Pick the cell to swap it with."]),
            apply: |editor, cells| editor.swap_tiles(cells[0], cells[1]),
        },
        Tool {
            name: "Erase",
            help: "Leave void.",
            gesture: Gesture::Stroke,
            apply: |editor, cells| editor.set_tiles(cells, VOID),
        },
        Tool {
            name: "Clear",
            help: "Leave nothing but void.",
            gesture: Gesture::Press,
            apply: |editor, _| editor.set_tiles(&editor.editable_cells(), VOID),
        },
    ];

    fn from_position(position: &Bloxorz) -> Self {
        Self::parse_draft(&position.to_string()).expect("a position's text is a valid draft")
    }

    fn parse_draft(text: &str) -> Result<Self> {
        let mut parts = text.split(';');
        let tiles = check_size(Canvas::parse(parts.next().unwrap_or_default())?)?;
        let parse_definition = |line: &str| match line.as_bytes() {
            [letter, b':', ..] => Ok((*letter, line[2..].trim().to_owned())),
            _ => Err(position_error!("the draft has a line that defines no letter")),
        };
        Ok(Self { tiles, definitions: parts.map(parse_definition).collect::<Result<_>>()? })
    }

    fn to_position(&self) -> Result<Bloxorz> {
        require!(self.has_block(), "the level has no start yet");
        require!(self.tiles.contains(HOLE), "the level has no hole yet");
        Bloxorz::parse(&self.to_string())
    }

    fn draw_incomplete(&self) -> Drawing {
        let text = self.to_string();
        let rows = self.tiles.cells.chunks(self.tiles.width);
        let grid = Grid {
            rows: rows.map(|row| row.iter().copied().map(char::from).collect()).collect(),
            notes: text.split(';').skip(1).collect(),
            ..Grid::default()
        };
        let Ok(level) = IncompleteLevel::read(&grid) else { return Drawing::default() };
        let terrain = level.terrain.clone();
        match level.into_position() {
            Ok(position) => position.draw(None),
            Err(_) => draw_terrain(&terrain, terrain.bridges),
        }
    }

    fn editable_cells(&self) -> Vec<Point> {
        self.tiles.points().collect()
    }

    fn size(&self) -> (usize, usize) {
        self.tiles.size()
    }

    fn resize(&mut self, width_change: isize, height_change: isize) -> Result<()> {
        self.tiles = check_size(self.tiles.to_resized(width_change, height_change, VOID)?)?;
        Ok(())
    }

    /// Removes each switch that has no bridge left, each splitter with a target on void, and the
    /// block if it is on void.
    fn normalize(&mut self) {
        let block_state = self.definitions.remove(&BLOCK);
        for (letter, definition) in std::mem::take(&mut self.definitions) {
            let retained = match definition.split_once(' ') {
                _ if !self.tiles.contains(letter) => None,
                Some((weight @ ("soft" | "heavy"), _)) => {
                    let mut actions = parse_actions(&definition);
                    actions.retain(|&(_, bridge)| self.tiles.contains(bridge));
                    format_switch(weight, &actions)
                }
                Some(("split", _)) => self.has_tiles_under(&definition).then_some(definition),
                _ => Some(definition),
            };
            match retained {
                Some(definition) => drop(self.definitions.insert(letter, definition)),
                None => self.tiles.replace_all(letter, FLOOR),
            }
        }
        if let Some(state) = block_state.filter(|state| self.has_tiles_under(state)) {
            self.definitions.insert(BLOCK, self.drop_missing_bridges(&state));
        }
    }
}

impl BloxorzEditor {
    fn has_block(&self) -> bool {
        self.tiles.contains(START) || self.definitions.contains_key(&BLOCK)
    }

    /// Whether no cell that `definition` names is void or off the board.
    fn has_tiles_under(&self, definition: &str) -> bool {
        parse_points(definition).all(|point| self.tiles.get(point).is_some_and(|tile| tile != VOID))
    }

    /// Returns a block state, such as `1,2 flipped a b`, without the bridges that were erased.
    fn drop_missing_bridges(&self, state: &str) -> String {
        let (cells, flipped) = state.split_once(" flipped ").unwrap_or((state, ""));
        let exists =
            |name: &&str| name.bytes().all(|letter| self.definitions.contains_key(&letter));
        match Vec::from_iter(flipped.split_whitespace().filter(exists)).join(" ").as_str() {
            "" => cells.into(),
            bridges => format!("{cells} flipped {bridges}"),
        }
    }

    /// Stands the block on `cell`, which ends any game in progress.
    fn set_start(&mut self, cell: Point) -> Result<()> {
        self.definitions.remove(&BLOCK);
        self.move_unique_tile(START, cell)
    }

    /// Writes `tile` to `cells`. Only void overwrites the start and the hole.
    fn set_tiles(&mut self, cells: &[Point], tile: u8) -> Result<()> {
        for &cell in cells {
            if tile == VOID || ![START, HOLE].contains(&self.tiles[cell]) {
                self.tiles[cell] = tile;
            }
        }
        Ok(())
    }

    /// Writes `tile` to `cell`, and floor to the cell that held it before.
    fn move_unique_tile(&mut self, tile: u8, cell: Point) -> Result<()> {
        self.tiles.replace_all(tile, FLOOR);
        self.tiles[cell] = tile;
        Ok(())
    }

    /// Swaps two tiles. If the block of a game in progress is on `from`, it starts on `to` instead.
    fn swap_tiles(&mut self, from: Point, to: Point) -> Result<()> {
        let block_state = self.definitions.get(&BLOCK).map_or("", String::as_str);
        if parse_points(block_state).any(|point| point == from) {
            return self.set_start(to);
        }
        (self.tiles[from], self.tiles[to]) = (self.tiles[to], self.tiles[from]);
        Ok(())
    }

    /// Returns the definition of the letter on `cell`, or "" for a plain tile.
    fn get_definition(&self, cell: Point) -> &str {
        self.definitions.get(&self.tiles[cell]).map_or("", String::as_str)
    }

    /// Extends the bridge that the stroke starts on, or else adds one. A single cell of an existing
    /// bridge toggles its initial state.
    fn draw_bridge(&mut self, cells: &[Point]) -> Result<()> {
        let (letter, state) = match (self.get_definition(cells[0]).strip_prefix("bridge "), cells) {
            (Some("on"), [_]) => (self.tiles[cells[0]], "off"),
            (Some(_), [_]) => (self.tiles[cells[0]], "on"),
            (Some(state), _) => (self.tiles[cells[0]], state),
            (None, _) => (
                self.tiles.find_unused_label((b'a'..=b'z').filter(|&c| c != FLOOR), "bridge")?,
                "off",
            ),
        };
        self.definitions.insert(letter, format!("bridge {state}"));
        self.set_tiles(cells, letter)
    }

    fn find_unused_capital(&self) -> Result<u8> {
        let capitals = (b'A'..=b'Z').filter(|letter| ![START, HOLE].contains(letter));
        self.tiles.find_unused_label(capitals, "switch or splitter")
    }

    /// Makes `cell` a switch for the bridge on `target`, or cycles its action on that bridge.
    /// `weight` is `soft` or `heavy`.
    fn link_switch(&mut self, weight: &str, cell: Point, target: Point) -> Result<()> {
        require!(
            self.get_definition(target).starts_with("bridge") && cell != target,
            "a switch needs a bridge to control: draw one, and pick it second"
        );
        let (bridge, old_definition) = (self.tiles[target], self.get_definition(cell).to_owned());
        let mut actions = parse_actions(&old_definition);
        let letter =
            if actions.is_empty() { self.find_unused_capital()? } else { self.tiles[cell] };
        match actions.iter().position(|action| action.1 == bridge) {
            None => actions.push((ACTIONS[0], bridge)),
            Some(_) if !old_definition.starts_with(weight) => {}
            Some(index) => {
                match ACTIONS.iter().skip_while(|&&action| action != actions[index].0).nth(1) {
                    Some(next) => actions[index].0 = next,
                    None => drop(actions.remove(index)),
                }
            }
        }
        match format_switch(weight, &actions) {
            Some(definition) => self.add_defined_tile(cell, letter, definition),
            None => self.tiles.replace_all(letter, FLOOR),
        }
        Ok(())
    }

    fn add_splitter(&mut self, cell: Point, [first, second]: [Point; 2]) -> Result<()> {
        let manhattan_distance = first.0.abs_diff(second.0) + first.1.abs_diff(second.1);
        require!(manhattan_distance > 1, "the halves cannot land on one cell or side by side");
        let letter = self.find_unused_capital()?;
        for target in [first, second].into_iter().filter(|&target| target != cell) {
            if self.tiles[target] == VOID {
                self.tiles[target] = FLOOR;
            }
        }
        let definition = format!("split {},{} {},{}", first.1, first.0, second.1, second.0);
        self.add_defined_tile(cell, letter, definition);
        Ok(())
    }

    fn add_defined_tile(&mut self, cell: Point, letter: u8, definition: String) {
        self.tiles[cell] = letter;
        self.definitions.insert(letter, definition);
    }
}

/// Returns `tiles` if a level of its size is supported.
fn check_size(tiles: Canvas) -> Result<Canvas> {
    let (width, height) = tiles.size();
    require!(width.max(height) <= MAX_SIDE, "a level has at most {MAX_SIDE} rows and columns");
    Ok(tiles)
}

/// Parses the actions and bridges of a switch, such as `soft toggle a, off b`. Other definitions
/// have none.
fn parse_actions(definition: &str) -> Vec<(&str, u8)> {
    let Some(("soft" | "heavy", actions)) = definition.split_once(' ') else { return Vec::new() };
    let pairs = actions.split(", ").filter_map(|action| action.split_once(' '));
    pairs.filter_map(|(action, bridge)| Some((action, bridge.bytes().next()?))).collect()
}

/// Formats the definition of a switch, or returns `None` if it has no actions.
fn format_switch(weight: &str, actions: &[(&str, u8)]) -> Option<String> {
    let words = actions.iter().map(|&(action, bridge)| format!("{action} {}", char::from(bridge)));
    (!actions.is_empty()).then(|| format!("{weight} {}", Vec::from_iter(words).join(", ")))
}

/// Parses each `ROW,COLUMN` in a definition.
fn parse_points(definition: &str) -> impl Iterator<Item = Point> {
    let pairs = definition.split(' ').filter_map(|word| word.split_once(','));
    pairs.filter_map(|(row, column)| Some((column.parse().ok()?, row.parse().ok()?)))
}

impl fmt::Display for BloxorzEditor {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.tiles.fmt(out)?;
        // Bridges first, as in a position's own text.
        let mut definitions = Vec::from_iter(&self.definitions);
        definitions.sort_by_key(|&(&letter, _)| (letter == BLOCK, letter.is_ascii_uppercase()));
        definitions.iter().try_for_each(|&(&letter, definition)| {
            write!(out, ";{}: {definition}", char::from(letter))
        })
    }
}
