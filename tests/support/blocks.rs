//! A reference implementation of sliding blocks with every rule, independent of the library.
//!
//! `plain::Klotski` has no extra rules and fits in one word, so it remains a fair speed baseline.

use std::collections::BTreeMap;

use crate::plain::{DIRECTIONS, ReferenceRules, find_destinations};

/// A column and a row.
type Cell = (i32, i32);

/// The first cell of each piece. Pieces of one kind are adjacent and sorted.
type Layout = [Cell; 20];

/// Pieces of one kind are interchangeable.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Kind {
    /// The cells, as offsets from the first.
    shape: Vec<Cell>,
    /// The goals that it can meet. A kind with a goal may use the door.
    goals: Vec<Cell>,
}

pub struct Blocks {
    floor: Vec<Cell>,
    door: Vec<Cell>,
    rails: bool,
    /// The kind of each piece.
    kinds: Vec<Kind>,
    metric: String,
}

/// Returns the cells of each character of `grid`, in row-major order.
fn group_cells_by_symbol(grid: &str) -> BTreeMap<char, Vec<Cell>> {
    let mut group_cells_by_symbol = BTreeMap::<char, Vec<Cell>>::new();
    for (y, row) in (0..).zip(grid.split('/')) {
        (0..)
            .zip(row.chars())
            .for_each(|(x, symbol)| group_cells_by_symbol.entry(symbol).or_default().push((x, y)));
    }
    group_cells_by_symbol
}

impl Blocks {
    fn list_cells(&self, piece: usize, (left, top): Cell) -> impl Iterator<Item = Cell> {
        self.kinds[piece].shape.iter().map(move |(x, y)| (left + x, top + y))
    }

    fn can_place_piece(&self, piece: usize, anchor: Cell, free: &[Cell]) -> bool {
        let may_use_door = !self.kinds[piece].goals.is_empty();
        self.list_cells(piece, anchor)
            .all(|cell| free.contains(&cell) && (may_use_door || !self.door.contains(&cell)))
    }

    fn can_move(&self, piece: usize, (dx, dy): Cell) -> bool {
        let shape = &self.kinds[piece].shape;
        let is_perpendicular = shape.iter().all(|&(x, y)| x * dx + y * dy == 0);
        !(self.rails && shape.len() > 1 && is_perpendicular)
    }

    fn sort_layout(&self, mut layout: Layout) -> Layout {
        let mut first = 0;
        for same_kind in self.kinds.chunk_by(Kind::eq) {
            layout[first..first + same_kind.len()].sort_unstable();
            first += same_kind.len();
        }
        layout
    }

    /// Returns whether every piece is on cells that it may cover.
    pub fn allows(&self, layout: &Layout) -> bool {
        (0..self.kinds.len()).all(|piece| self.can_place_piece(piece, layout[piece], &self.floor))
    }

    /// Appends to `layouts` every placement of the pieces from index `piece` on.
    fn enumerate_layouts(
        &self,
        piece: usize,
        mut layout: Layout,
        free: &[Cell],
        layouts: &mut Vec<Layout>,
    ) {
        if piece == self.kinds.len() {
            return layouts.push(layout);
        }
        let follows_same_kind = piece > 0 && self.kinds[piece - 1] == self.kinds[piece];
        for &anchor in free.iter().filter(|&&anchor| self.can_place_piece(piece, anchor, free)) {
            if !follows_same_kind || layout[piece - 1] < anchor {
                layout[piece] = anchor;
                let mut rest = free.to_vec();
                rest.retain(|&cell| self.list_cells(piece, anchor).all(|covered| covered != cell));
                self.enumerate_layouts(piece + 1, layout, &rest, layouts);
            }
        }
    }

    /// Returns the number of layouts at each distance, and the number of unsolvable ones.
    pub fn histogram(&self) -> (Vec<u64>, u64) {
        let mut layouts = Vec::new();
        self.enumerate_layouts(0, Layout::default(), &self.floor, &mut layouts);
        let solved = layouts.iter().copied().filter(|layout| self.estimate_distance(layout) == 0);
        let mut histogram = Vec::new();
        // Every move can be undone, so a search from the goals finds the distances to them.
        self.search(solved.collect(), |level| {
            histogram.push(level.len() as u64);
            false
        });
        let unsolvable = layouts.len() as u64 - histogram.iter().sum::<u64>();
        (histogram, unsolvable)
    }
}

impl ReferenceRules for Blocks {
    type State = Layout;

    fn parse(text: &str, metric: &str) -> (Self, Layout) {
        let mut parts = text.split(';');
        let (board, goal) = parts.next().unwrap().split_once(':').unwrap();
        let rules: Vec<&str> = parts.collect();
        let rule =
            |name: &'static str| rules.iter().filter_map(move |item| item.strip_prefix(name));
        let row_and_column = |word: &str| {
            let (row, column) = word.split_once(',').unwrap();
            (column.parse().unwrap(), row.parse().unwrap())
        };
        let door = rule("door").flat_map(str::split_whitespace).map(row_and_column).collect();

        let (mut board, goal) = (group_cells_by_symbol(board), group_cells_by_symbol(goal));
        board.remove(&'#');
        let floor = board.values().flatten().copied().collect();
        board.remove(&'.');
        let piece = |(&label, cells): (&char, &Vec<Cell>)| {
            let same_kind = rule("alike ").find(|labels| labels.contains(label));
            let same_kind = same_kind.map_or(label.to_string(), String::from);
            let goals = same_kind.chars().filter_map(|label| Some(goal.get(&label)?[0])).collect();
            let shape = cells.iter().map(|(x, y)| (x - cells[0].0, y - cells[0].1)).collect();
            (Kind { shape, goals }, cells[0])
        };
        let mut pieces: Vec<(Kind, Cell)> = board.iter().map(piece).collect();
        pieces.sort();
        let (kinds, starts): (Vec<_>, Vec<_>) = pieces.into_iter().unzip();
        let mut layout = Layout::default();
        layout[..starts.len()].copy_from_slice(&starts);
        let rails = rules.contains(&"rails");
        (Self { floor, door, rails, kinds, metric: metric.into() }, layout)
    }

    fn successors(&self, layout: &Layout) -> Vec<Layout> {
        let pieces = 0..self.kinds.len();
        let covered: Vec<Cell> =
            pieces.clone().flat_map(|item| self.list_cells(item, layout[item])).collect();
        let empty = self.floor.iter().copied().filter(|cell| !covered.contains(cell));
        let (empty, mut layouts): (Vec<Cell>, _) = (empty.collect(), Vec::new());
        let max_cells = if self.metric == "slides" { i32::MAX } else { 1 };
        for piece in pieces {
            let free: Vec<Cell> =
                self.list_cells(piece, layout[piece]).chain(empty.clone()).collect();
            let slide = |(x, y): Cell, visit: &mut dyn FnMut(Cell)| {
                for (dx, dy) in
                    DIRECTIONS.into_iter().filter(|&direction| self.can_move(piece, direction))
                {
                    let line = (1..=max_cells).map(|cells| (x + cells * dx, y + cells * dy));
                    line.take_while(|&anchor| self.can_place_piece(piece, anchor, &free))
                        .for_each(&mut *visit);
                }
            };
            for destination in find_destinations(layout[piece], self.metric == "moves", slide) {
                let mut next = *layout;
                next[piece] = destination;
                layouts.push(self.sort_layout(next));
            }
        }
        layouts
    }

    fn estimate_distance(&self, layout: &Layout) -> u32 {
        let is_met = |kind: &Kind, goal: &Cell| {
            self.kinds.iter().zip(layout).any(|piece| piece == (kind, goal))
        };
        let unmet = |kind: &Kind| kind.goals.iter().any(|goal| !is_met(kind, goal));
        self.kinds.iter().any(unmet).into()
    }
}
