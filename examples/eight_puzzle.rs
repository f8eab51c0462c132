//! Adds the 8-puzzle and its smaller kin from outside the crate:
//! `cargo run --release --example eight_puzzle`.
//!
//! It gives the puzzle [`Rules`], an option of its own and a [`Listed`] space. The searches, the
//! table file, solving, marking, verifying and exporting come with them.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use puzzlebase::extend::{
    BoxedSpace, Budget, Deal, Index, Keyed, Listed, Notation, Play, Purpose, Rules, TableParts,
    Tabulate, parse_pair,
};
use puzzlebase::{
    Direction, Error, Metric, Move, Mover, Puzzle, Result, Scope, ScopeOption, Selection, Stats,
    Tablebase,
};

/// The tile on each cell, with 0 for the gap. Cells beyond the frame hold 0 too.
type Tiles = [u8; 9];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Frame {
    width: usize,
    height: usize,
}

impl Frame {
    fn new((width, height): (usize, usize)) -> Result<Self, String> {
        let fits = width > 1 && height > 1 && width.saturating_mul(height) <= 9;
        fits.then_some(Self { width, height }).ok_or("a frame is 2x2 to 3x3, 4x2 or 2x4".into())
    }

    fn cells(self) -> usize {
        self.width * self.height
    }

    fn goal(self) -> Tiles {
        std::array::from_fn(|cell| if cell + 1 < self.cells() { cell as u8 + 1 } else { 0 })
    }

    /// The tiles after the gap moves, if it can.
    fn move_gap(self, mut tiles: Tiles, to: Direction) -> Option<Tiles> {
        let (gap, (dx, dy)) = (tiles.iter().position(|&tile| tile == 0)?, to.offset());
        let x = (gap % self.width).checked_add_signed(dx).filter(|&x| x < self.width)?;
        let y = (gap / self.width).checked_add_signed(dy).filter(|&y| y < self.height)?;
        tiles.swap(gap, y * self.width + x);
        Some(tiles)
    }
}

impl Rules for Frame {
    type State = Tiles;
    type Move = Direction;

    const REVERSIBLE: bool = true;

    fn name(&self) -> String {
        format!("{}-{}x{}", Eight::NAME, self.width, self.height)
    }

    fn is_goal(&self, tiles: Tiles) -> bool {
        tiles == self.goal()
    }

    fn goals(&self, _limit: usize) -> Option<Vec<Tiles>> {
        Some(vec![self.goal()])
    }

    fn successors(&self, tiles: Tiles, mut visit: impl FnMut(Direction, Tiles)) {
        for to in Direction::ALL {
            self.move_gap(tiles, to).into_iter().for_each(|next| visit(to, next));
        }
    }

    fn index(&self, _slice: usize) -> Option<Index> {
        None
    }

    /// Swapping two tiles leads to the other half of the states, which cannot be solved.
    fn list(&self, _start: Option<Tiles>, budget: &Budget) -> Result<Option<Index>> {
        let mut swapped = self.goal();
        swapped.swap(0, 1);
        Listed::index(self, &[self.goal(), swapped], budget)
    }

    fn space(self: &Arc<Self>, _slice: usize, index: &Index) -> Result<BoxedSpace<Self>> {
        Ok(Box::new(Listed::new(self, index)))
    }
}

impl Keyed for Frame {
    fn key(&self, tiles: Tiles) -> u128 {
        tiles.iter().rev().fold(0, |key, &tile| key << 4 | u128::from(tile))
    }

    fn state(&self, key: u128) -> Tiles {
        std::array::from_fn(|cell| (key >> (4 * cell)) as u8 & 15)
    }
}

/// A position, such as `867/254/301`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Eight {
    frame: Frame,
    tiles: Tiles,
}

impl Puzzle for Eight {
    const NAME: &'static str = "eight";
    const METRICS: &'static [(Metric, &'static str)] = &[(Metric::Steps, "the gap by one cell")];
}

impl fmt::Display for Eight {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let rows = self.tiles[..self.frame.cells()].chunks(self.frame.width);
        let rows: Vec<String> = rows.map(|row| row.iter().map(u8::to_string).collect()).collect();
        out.write_str(&rows.join("/"))
    }
}

impl FromStr for Eight {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text)
    }
}

impl Notation for Eight {
    fn read(text: &str) -> Result<Self> {
        let rows: Vec<&str> = text.trim().split('/').collect();
        let frame = Frame::new((rows[0].len(), rows.len())).map_err(Error::Position)?;
        let digits: Vec<u8> = rows.concat().bytes().map(|c| c.wrapping_sub(b'0')).collect();
        let is_even = rows.iter().all(|row| row.len() == frame.width);
        if !is_even || !(0..frame.cells() as u8).all(|tile| digits.contains(&tile)) {
            return Err(Error::Position("expected even rows, with each digit from 0 once".into()));
        }
        let tiles = std::array::from_fn(|cell| digits.get(cell).copied().unwrap_or(0));
        Ok(Self { frame, tiles })
    }
}

impl Tabulate for Eight {
    type Rules = Frame;

    const OPTIONS: &'static [ScopeOption] =
        &[ScopeOption { name: "frame", form: "WxH", help: "The frame [default: 3x3]" }];

    fn rules(&self, _: Metric) -> Result<Frame> {
        Ok(self.frame)
    }

    fn follows(&self, frame: &Frame) -> bool {
        self.frame == *frame
    }

    fn state(&self) -> Tiles {
        self.tiles
    }

    fn from_state(&frame: &Frame, tiles: Tiles) -> Self {
        Self { frame, tiles }
    }

    fn tables(scope: &Scope, _: Metric, _: Purpose) -> Result<Vec<TableParts<Frame>>> {
        let frame = scope.get("frame", |size| Frame::new(parse_pair(size, 'x')?))?;
        Ok(vec![TableParts::whole(frame.unwrap_or(Frame { width: 3, height: 3 }))])
    }
}

impl Play for Eight {
    fn spell(&self, _: &Frame, to: Direction) -> Move {
        Move { mover: Mover::Same, route: to.into() }
    }

    fn step(&mut self, frame: &Frame, _: Mover, to: Direction) -> Result<(), String> {
        self.tiles =
            frame.move_gap(self.tiles, to).ok_or_else(|| format!("the gap cannot go {to}"))?;
        Ok(())
    }
}

impl Deal for Eight {}

/// Builds a frame's table, proves it, and counts it.
fn verify_and_count(tables: &Tablebase<Eight>, frame: &str) -> Result<Stats<Eight>> {
    let everything = Selection::Scope(Scope::default().with("frame", frame));
    tables.verify(&everything)?;
    tables.stats(&everything)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let tables = Tablebase::open(folder.path());
    for frame in ["3x2", "4x2", "3x3"] {
        let stats = verify_and_count(&tables, frame)?;
        let solvable = stats.positions() - stats.unsolvable;
        println!("{frame}: {solvable} of {} states are solvable", stats.positions());
        if let Some(hardest) = stats.hardest {
            let solution = tables.solve(&hardest)?;
            let moves: String = solution.moves.iter().map(|(step, _)| step.to_string()).collect();
            println!("The farthest, such as {hardest}, take {} steps: {moves}", moves.len());
        }
    }
    Ok(())
}

#[test]
fn finds_the_published_figures() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let (tables, hardest) = (Tablebase::open(folder.path()), Eight::parse("867/254/301")?);
    let searched = tables.solve(&hardest)?;
    for (frame, solvable, farthest) in [("3x2", 360, 21), ("4x2", 20_160, 36), ("3x3", 181_440, 31)]
    {
        let stats = verify_and_count(&tables, frame)?;
        assert_eq!(stats.positions() - stats.unsolvable, solvable);
        assert_eq!(stats.histogram.len() - 1, farthest);
    }
    let looked_up = tables.solve(&hardest)?;
    assert_ne!(searched.method, looked_up.method);
    assert_eq!((searched.distance, searched.moves), (Some(31), looked_up.moves));
    Ok(())
}
