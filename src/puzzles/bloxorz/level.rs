//! A level's terrain, and how the block rolls over it.

use crate::model::Direction;

/// The limit on the rows, and on the columns.
pub const MAX_SIDE: usize = 100;

// The characters of the tiles that need no definition.
pub const VOID: u8 = b'-';
pub const FLOOR: u8 = b'o';
pub const FRAGILE: u8 = b'~';
pub const HOLE: u8 = b'T';
/// Plain floor with the block upright on it. It occurs in text, and never in a [`Terrain`].
pub const START: u8 = b'S';

/// A row and a column.
pub type Cell = (u8, u8);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Tile {
    Void,
    Floor,
    Fragile,
    Hole,
    /// The index of the bridge's letter, from 0 for `a`.
    Bridge(u8),
    Switch {
        heavy: bool,
        actions: Vec<(Action, u8)>,
    },
    Splitter([Cell; 2]),
}

/// What a switch does to a bridge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    On,
    Off,
    Toggle,
}

/// Maps each ASCII character to its tile. An undefined character is void.
#[derive(Debug, PartialEq, Eq)]
pub struct Legend {
    tile_indexes: [u8; 128],
    tiles: Vec<Tile>,
}

impl Legend {
    pub fn new() -> Self {
        let mut legend = Self { tile_indexes: [0; 128], tiles: Vec::with_capacity(16) };
        legend.define_tile(VOID, Tile::Void);
        legend.define_tile(FLOOR, Tile::Floor);
        legend.define_tile(FRAGILE, Tile::Fragile);
        legend.define_tile(HOLE, Tile::Hole);
        legend
    }

    pub fn define_tile(&mut self, character: u8, tile: Tile) {
        self.tile_indexes[usize::from(character)] = self.tiles.len() as u8;
        self.tiles.push(tile);
    }
}

impl std::ops::Index<u8> for Legend {
    type Output = Tile;

    fn index(&self, character: u8) -> &Tile {
        &self.tiles[usize::from(self.tile_indexes[usize::from(character)])]
    }
}

/// The terrain, without a start.
#[derive(Debug, PartialEq, Eq)]
pub struct Terrain {
    /// The canonical text of the grid and definitions. It is the first field, so that it decides
    /// comparisons.
    pub text: String,
    /// The character of each cell, with floor as `o`.
    pub rows: Vec<Vec<u8>>,
    pub legend: Legend,
    /// The mask of the bridges that are on at the start.
    pub bridges: u32,
}

/// Where the block is, and which bridges are on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Block {
    /// In reading order. Upright, they are one cell; lying, side by side; otherwise split.
    pub(super) halves: [Cell; 2],
    pub(super) bridges: u32,
}

impl Block {
    #[inline(always)]
    pub(super) fn new(a: Cell, b: Cell, bridges: u32) -> Self {
        // One integer comparison is faster than the tuples' own, and gives the same order.
        let to_integer = |(row, column): Cell| u16::from_be_bytes([row, column]);
        Self { halves: if to_integer(a) <= to_integer(b) { [a, b] } else { [b, a] }, bridges }
    }

    pub(super) fn is_upright(self) -> bool {
        self.halves[0] == self.halves[1]
    }

    pub(super) fn is_split(self) -> bool {
        let [a, b] = self.halves;
        u32::from(a.0.abs_diff(b.0)) + u32::from(a.1.abs_diff(b.1)) > 1
    }

    /// Visits each roll of the block or of its halves, whether or not it is legal.
    #[inline(always)]
    pub(super) fn for_each_roll(self, mut visit: impl FnMut(Roll)) {
        for half in 0..=usize::from(self.is_split()) {
            for to in Direction::ALL {
                visit(Roll { half, to });
            }
        }
    }

    /// Returns the cells of the active half and of the other one after a roll on plain floor.
    #[inline(always)]
    pub(super) fn get_cells_after(self, Roll { half, to }: Roll) -> [Cell; 2] {
        let [first, second] = self.halves;
        if self.is_split() {
            let (moving, resting) = if half == 0 { (first, second) } else { (second, first) };
            return [get_adjacent(moving, to), resting];
        }
        match (get_adjacent(first, to), get_adjacent(second, to)) {
            (next, _) if self.is_upright() => [next, get_adjacent(next, to)],
            (next, beyond) if next == second => [beyond, beyond],
            (beyond, next) if next == first => [beyond, beyond],
            sideways => sideways.into(),
        }
    }
}

/// A roll of the block, or of one of its halves.
#[derive(Clone, Copy)]
pub struct Roll {
    pub(super) half: usize,
    pub(super) to: Direction,
}

/// Returns the next cell in direction `to`. A step off the top or left wraps to
/// a cell beyond [`MAX_SIDE`], which is void.
#[inline(always)]
fn get_adjacent((row, column): Cell, to: Direction) -> Cell {
    let (dx, dy) = to.offset();
    (row.wrapping_add_signed(dy as i8), column.wrapping_add_signed(dx as i8))
}

/// Returns the mask of `bridges` after a switch's `actions`, each of which has a bridge's index.
pub fn apply_actions(actions: &[(Action, u8)], bridges: u32) -> u32 {
    actions.iter().fold(bridges, |bridges, &(action, bridge)| match action {
        Action::On => bridges | 1 << bridge,
        Action::Off => bridges & !(1 << bridge),
        Action::Toggle => bridges ^ 1 << bridge,
    })
}

impl Terrain {
    /// The character of a cell, which is void outside the map.
    #[inline(always)]
    pub fn get_character(&self, (row, column): Cell) -> u8 {
        self.rows
            .get(usize::from(row))
            .and_then(|row| row.get(usize::from(column)))
            .map_or(VOID, |&c| c)
    }

    pub fn get_tile(&self, cell: Cell) -> &Tile {
        &self.legend[self.get_character(cell)]
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        (0..).zip(&self.rows).flat_map(|(y, row)| (0..row.len() as u8).map(move |x| (y, x)))
    }

    /// Returns the block upright on `cell` before any move, if the cell is plain floor.
    pub fn create_start_block(&self, cell: Cell) -> Option<Block> {
        (*self.get_tile(cell) == Tile::Floor).then(|| Block::new(cell, cell, self.bridges))
    }

    #[inline(always)]
    pub fn is_goal(&self, block: Block) -> bool {
        block.is_upright() && *self.get_tile(block.halves[0]) == Tile::Hole
    }

    /// Returns the block after a roll and the cell of its active half, or the reason why it would
    /// fall.
    #[inline(always)]
    pub fn roll_block(&self, block: Block, roll: Roll) -> Result<(Block, Cell), &'static str> {
        let ([a, b], mut bridges) = (block.get_cells_after(roll), block.bridges);
        if block.is_split() {
            self.land_on(a, false, block, &mut bridges)?;
        } else if a != b {
            // The lower cell acts first, or else the left one.
            let (earlier, later) = (a.min(b), a.max(b));
            for cell in if a.0 == b.0 { [earlier, later] } else { [later, earlier] } {
                self.land_on(cell, false, block, &mut bridges)?;
            }
        } else if let &Tile::Splitter([a, b]) = self.get_tile(a) {
            return Ok((Block::new(a, b, bridges), a));
        } else {
            self.land_on(a, true, block, &mut bridges)?;
        }
        Ok((Block::new(a, b, bridges), a))
    }

    /// Applies any switch on `cell` to `bridges`, or returns the reason why the tile cannot hold
    /// the block. `before` is the block before the roll, whose bridges decide that.
    #[inline(always)]
    fn land_on(
        &self,
        cell: Cell,
        is_upright: bool,
        before: Block,
        bridges: &mut u32,
    ) -> Result<(), &'static str> {
        let character = self.get_character(cell);
        // Most cells are plain floor, and this saves their look-up in the legend.
        if character == FLOOR {
            return Ok(());
        }
        match self.legend[character] {
            Tile::Void => return Err("it would fall off the edge"),
            Tile::Bridge(bridge) if before.bridges >> bridge & 1 == 0 => {
                return Err("the bridge there is off");
            }
            Tile::Fragile if is_upright => return Err("it would stand on a fragile tile"),
            Tile::Switch { heavy, ref actions } if is_upright || !heavy => {
                *bridges = apply_actions(actions, *bridges);
            }
            _ => {}
        }
        Ok(())
    }

    /// Returns the splitter that a lying block would stand on after rolling in direction `to`.
    pub fn find_splitter_ahead(&self, block: Block, to: Direction) -> Option<Cell> {
        let [a, b] = block.halves;
        // A block stands up when it rolls along its length, beyond its leading half.
        let (_, leading) = [(a, b), (b, a)].into_iter().find(|&(x, y)| get_adjacent(x, to) == y)?;
        let landing = get_adjacent(leading, to);
        matches!(self.get_tile(landing), Tile::Splitter(_)).then_some(landing)
    }
}
