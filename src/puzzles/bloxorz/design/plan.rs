//! A level under construction, as rectangles of tiles and a list of switches.

use std::fmt::Write;

use super::super::level::{Action, Cell, FLOOR, HOLE, Legend, Terrain, Tile, VOID};
use super::rectangle::Rectangle;

/// The search has one bit of a `u32` for each combination of bridge states.
pub const MAX_BRIDGES: u8 = 5;
/// Switches are lettered from `A`, and must not reach `S` and `T`.
pub const MAX_SWITCHES: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PatchKind {
    /// An area in which the block can turn.
    Platform,
    /// A narrow path between two platforms.
    Corridor,
    /// One cell that differs from the platform around it.
    Detail,
}

/// A rectangle of one kind of tile.
#[derive(Clone, Copy)]
pub struct Patch {
    pub rectangle: Rectangle,
    pub kind: PatchKind,
    /// The tile's character in the text form.
    pub tile: u8,
}

#[derive(Clone)]
pub struct LevelPlan {
    /// The cells that the level may use.
    pub bounds: Rectangle,
    /// Later patches cover earlier ones.
    pub patches: Vec<Patch>,
    /// Switches and splitters, lettered from `A` in this order.
    pub switches: Vec<(Cell, Tile)>,
    /// The number of bridges, which are lettered from `a`.
    pub bridges: u8,
    /// A bit for each bridge that is on at the start.
    pub initial_bridges: u32,
    pub start: Cell,
    pub hole: Option<Cell>,
}

impl LevelPlan {
    pub fn add_patch(&mut self, rectangle: Rectangle, kind: PatchKind, tile: u8) {
        self.patches.push(Patch { rectangle, kind, tile });
    }

    pub fn platforms(&self) -> impl DoubleEndedIterator<Item = Rectangle> + Clone {
        self.patches
            .iter()
            .filter(|patch| patch.kind == PatchKind::Platform)
            .map(|patch| patch.rectangle)
    }

    /// Whether `rectangle` is within the bounds, and touches no patch outside `neighbours`.
    pub fn can_place(&self, rectangle: Rectangle, neighbours: &[Rectangle]) -> bool {
        let is_clear = |patch: &Patch| {
            let is_neighbour =
                neighbours.iter().any(|neighbour| neighbour.contains(patch.rectangle));
            // A corridor that ended at a removed corner would lead nowhere.
            !patch.rectangle.is_adjacent_to(rectangle) || (is_neighbour && patch.tile != VOID)
        };
        self.bounds.contains(rectangle) && self.patches.iter().all(is_clear)
    }

    /// Whether `cell` has the start, the hole, a switch or a splitter's target.
    pub fn is_occupied(&self, cell: Cell) -> bool {
        let occupies = |(switch_cell, tile): &(Cell, Tile)| {
            *switch_cell == cell
                || matches!(tile, Tile::Splitter(targets) if targets.contains(&cell))
        };
        self.start == cell || self.hole == Some(cell) || self.switches.iter().any(occupies)
    }

    /// Whether `cell` is unoccupied plain floor.
    pub fn is_free(&self, cell: Cell) -> bool {
        let top = self.patches.iter().rfind(|patch| patch.rectangle.contains_cell(cell));
        top.is_some_and(|patch| patch.tile == FLOOR) && !self.is_occupied(cell)
    }

    /// Converts the patch at index `patch` to a new bridge, and returns the bridge's index.
    pub fn convert_to_bridge(&mut self, patch: usize, on: bool) -> Option<u8> {
        let bridge = Some(self.bridges).filter(|&bridge| bridge < MAX_BRIDGES)?;
        self.patches[patch].tile = b'a' + bridge;
        self.bridges += 1;
        self.initial_bridges |= u32::from(on) << bridge;
        Some(bridge)
    }

    pub fn add_switch(&mut self, cell: Cell, heavy: bool, action: Action, bridge: u8) {
        self.switches.push((cell, Tile::Switch { heavy, actions: vec![(action, bridge)] }));
    }

    /// Writes the tiles into `terrain`, which has the size of the bounds. Its text is not updated.
    pub fn write_tiles(&self, terrain: &mut Terrain) {
        terrain.rows.iter_mut().for_each(|row| row.fill(VOID));
        terrain.legend = Legend::new();
        terrain.bridges = self.initial_bridges;
        let mut set_tile = |(row, column): Cell, tile| {
            terrain.rows[usize::from(row)][usize::from(column)] = tile;
        };
        for patch in &self.patches {
            patch.rectangle.cells().for_each(|cell| set_tile(cell, patch.tile));
        }
        self.hole.into_iter().for_each(|hole| set_tile(hole, HOLE));
        for (letter, (cell, tile)) in (b'A'..).zip(&self.switches) {
            set_tile(*cell, letter);
            terrain.legend.define_tile(letter, tile.clone());
        }
        for bridge in 0..self.bridges {
            terrain.legend.define_tile(b'a' + bridge, Tile::Bridge(bridge));
        }
    }

    /// Returns the one-line form, cropped to the cells in use. `terrain` has the plan's tiles.
    pub fn to_text(&self, terrain: &Terrain) -> String {
        let used = self.platforms().fold(Rectangle::from_cell(self.start), Rectangle::bounding_box);
        let (top, left) = used.corners()[0];
        let mut text = String::new();
        for cell @ (row, column) in used.cells() {
            text.extend((column == left && row > top).then_some('/'));
            text.push(if cell == self.start { 'S' } else { terrain.get_character(cell).into() });
        }
        for (letter, bridge) in ('a'..).zip(0..self.bridges) {
            let state = if self.initial_bridges >> bridge & 1 == 1 { "on" } else { "off" };
            let _ = write!(text, ";{letter}: bridge {state}");
        }
        for (letter, (_, tile)) in ('A'..).zip(&self.switches) {
            let _ = write!(text, ";{letter}: {}", format_definition(tile, (top, left)));
        }
        text
    }
}

fn format_definition(tile: &Tile, (top, left): Cell) -> String {
    match tile {
        Tile::Splitter(targets) => {
            let cells = targets.map(|(row, column)| format!("{},{}", row - top, column - left));
            format!("split {}", cells.join(" "))
        }
        Tile::Switch { heavy, actions } => {
            let format_action = |&(action, bridge): &(Action, u8)| {
                format!("{action:?} {}", char::from(b'a' + bridge)).to_lowercase()
            };
            let actions: Vec<String> = actions.iter().map(format_action).collect();
            format!("{} {}", if *heavy { "heavy" } else { "soft" }, actions.join(", "))
        }
        _ => unreachable!("only switches and splitters are listed"),
    }
}
