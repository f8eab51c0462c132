//! Enumerates every set of polyominoes or rectangles on a board.
//!
//! Most positions differ only in their units (1x1 pieces), so the enumeration is of *skeletons*,
//! which leave the units out. The skeletons that can reach each other are an independent problem.
//! Only one of its reflections and rotations is built, and the others are views of that graph.

mod board;
mod graph_builder;
mod search;
mod skeletons;
mod subspace;
mod tilings;
mod units;

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use self::board::{Board, Position};
use self::graph_builder::GraphBuilder;
use self::search::Rules;
use self::skeletons::SkeletonGraph;
use self::subspace::{BlockSubspace, View};
use self::tilings::{PartialTiling, Tiler};
use self::units::UnitSubsets;
use super::analysis::Analyzer;
use super::bounded_search::{BoundedSearch, clear_map};
use super::enumerator::{Enumerator, Worker};
use super::results::Results;
use super::space::Shapes;
use crate::util::bits::Cpu;

/// The most cells on a board. A graph holds every subset of the free cells that has one size.
pub(super) const MAX_CELL_COUNT: usize = 20;

pub(super) struct BlockEnumerator {
    board: Board,
    shapes: Shapes,
    piece_counts: RangeInclusive<u32>,
    start_cell: Option<u32>,
    /// For each of the board's transforms, the corner that it takes to the bottom right.
    goal_cells: Vec<u32>,
    /// Tilings of half the board, one for each task.
    prefixes: Vec<PartialTiling>,
    /// Indexed by a skeleton's count of free cells and its count of pieces.
    unit_groups: Vec<[OnceLock<Vec<UnitSubsets>>; MAX_CELL_COUNT + 1]>,
}

impl BlockEnumerator {
    /// `start` is the (row, column) at which a representative's goal piece has its first cell.
    pub fn new(
        (width, height): (usize, usize),
        shapes: Shapes,
        piece_counts: RangeInclusive<u32>,
        start: Option<(usize, usize)>,
    ) -> Self {
        let board = Board::new(width, height);
        let goal_cell = board.get_goal_cell();
        let mut enumerator = Self {
            shapes,
            piece_counts,
            start_cell: start.map(|(row, column)| 1 << (board.stride * row + column)),
            goal_cells: board.transforms.iter().map(|each| each.find_preimage(goal_cell)).collect(),
            prefixes: Vec::new(),
            unit_groups: (0..MAX_CELL_COUNT).map(|_| Default::default()).collect(),
            board,
        };
        let undecided = enumerator.board.cells;
        let root = PartialTiling { position: Position::default(), undecided, piece_count: 0 };
        let mut prefixes = Vec::new();
        let half = undecided.count_ones().div_ceil(2);
        enumerator.get_tiler().extend_tiling(root, half, &mut |prefix| prefixes.push(prefix));
        enumerator.prefixes = prefixes;
        enumerator
    }

    fn get_tiler(&self) -> Tiler<'_> {
        Tiler { board: &self.board, shapes: self.shapes, piece_counts: self.piece_counts.clone() }
    }

    /// The subsets of units that give `skeleton`, which has `piece_count` pieces, an allowed count.
    fn get_unit_groups(&self, skeleton: Position, piece_count: u32) -> &[UnitSubsets] {
        let Some(max_unit_count) = self.piece_counts.end().checked_sub(piece_count) else {
            return &[];
        };
        let unit_counts = self.piece_counts.start().saturating_sub(piece_count)..=max_unit_count;
        let free_count = (self.board.cells & !skeleton.occupied).count_ones() as usize;
        self.unit_groups[free_count][piece_count as usize]
            .get_or_init(|| UnitSubsets::list_groups(free_count, unit_counts))
    }
}

impl Enumerator for BlockEnumerator {
    fn task_count(&self) -> usize {
        self.prefixes.len()
    }

    fn create_worker(&self) -> Box<dyn Worker + '_> {
        Box::new(BlockWorker {
            enumerator: self,
            component: Vec::new(),
            seen: FxHashMap::default(),
            component_views: Vec::new(),
            views: Vec::new(),
            skeletons: SkeletonGraph::default(),
            builder: GraphBuilder::default(),
            search: BoundedSearch::default(),
            analyzer: Analyzer::default(),
        })
    }
}

struct BlockWorker<'a> {
    enumerator: &'a BlockEnumerator,
    /// Skeletons with no goal piece that can reach each other.
    component: Vec<Position>,
    /// The keys of the skeletons found so far: first without a goal piece, and then with one.
    seen: FxHashMap<u128, ()>,
    /// The distinct orientations of `component`.
    component_views: Vec<View>,
    /// Those of them in which the current goal piece can reach the goal.
    views: Vec<View>,
    skeletons: SkeletonGraph,
    builder: GraphBuilder,
    search: BoundedSearch<Rules<'a>>,
    analyzer: Analyzer,
}

impl Worker for BlockWorker<'_> {
    fn run_task(&mut self, task: usize, results: &mut Results) {
        let (enumerator, cpu) = (self.enumerator, Cpu::get());
        enumerator.get_tiler().extend_tiling(enumerator.prefixes[task], 0, &mut |tiling| {
            let is_canonical = cpu.dispatch_kernel(
                #[inline(always)]
                || self.list_component(tiling.position) && self.list_views(),
            );
            if is_canonical {
                self.choose_goal_pieces(tiling.piece_count, results);
            }
        });
    }
}

impl BlockWorker<'_> {
    /// Lists the skeletons that `root` can reach. Returns false as soon as one of them, in any
    /// orientation, has a lesser mask of occupied cells: the component then has another root.
    #[inline(always)]
    fn list_component(&mut self, root: Position) -> bool {
        let board = &self.enumerator.board;
        let has_lesser_image = |skeleton: Position| {
            board.transforms.iter().any(|each| each.map_cells(skeleton.occupied) < root.occupied)
        };
        if has_lesser_image(root) {
            return false;
        }
        self.component.clear();
        self.component.push(root);
        clear_map(&mut self.seen);
        self.seen.insert(root.to_key(), ());
        let (mut index, mut is_least) = (0, true);
        while is_least && index < self.component.len() {
            board.for_each_successor(
                self.component[index],
                0,
                #[inline(always)]
                |skeleton, _| {
                    if is_least && self.seen.insert(skeleton.to_key(), ()).is_none() {
                        is_least = !has_lesser_image(skeleton);
                        self.component.push(skeleton);
                    }
                },
            );
            index += 1;
        }
        is_least
    }

    /// Lists the distinct orientations of the component. Returns false if its first skeleton is not
    /// the least in all of them.
    #[inline(always)]
    fn list_views(&mut self) -> bool {
        let BlockEnumerator { board, goal_cells, start_cell, .. } = self.enumerator;
        // An orientation of the component is identified by its least skeleton.
        let mut least_keys = [u128::MAX; 8];
        self.component_views.clear();
        for (index, transform) in board.transforms.iter().enumerate() {
            for &skeleton in &self.component {
                let key = board.transform_position(transform, skeleton).to_key();
                least_keys[index] = least_keys[index].min(key);
            }
            if least_keys[index] < self.component[0].to_key() {
                return false;
            }
            if least_keys[..index].contains(&least_keys[index]) {
                continue;
            }
            // A transpose has the same distances, and the same representatives unless they have
            // to start on a given cell.
            let goal_cell = goal_cells[index];
            match self.component_views.iter_mut().find(|view| view.goal_cell == goal_cell) {
                Some(view) if start_cell.is_none() => view.transpose = Some(index),
                _ => {
                    self.component_views.push(View { transform: index, goal_cell, transpose: None })
                }
            }
        }
        true
    }

    /// Analyzes the component with each choice of goal piece that can reach a corner.
    fn choose_goal_pieces(&mut self, piece_count: u32, results: &mut Results) {
        let board = &self.enumerator.board;
        for index in 0..self.component.len() {
            for view in 0..self.component_views.len() {
                let (mut skeleton, corner) =
                    (self.component[index], self.component_views[view].goal_cell);
                let adds_unit = skeleton.occupied & corner == 0;
                skeleton.occupied |= corner;
                skeleton.goal_piece = board.find_piece(&skeleton, corner);
                if !self.seen.contains_key(&skeleton.to_key()) {
                    self.analyze_skeletons(skeleton, piece_count + u32::from(adds_unit), results);
                }
            }
        }
    }

    /// Analyzes the positions of every skeleton that `start`, with `piece_count` pieces, can reach.
    fn analyze_skeletons(&mut self, start: Position, piece_count: u32, results: &mut Results) {
        let (enumerator, cpu) = (self.enumerator, Cpu::get());
        let (board, start_cell) = (&enumerator.board, enumerator.start_cell);
        let unit_groups = enumerator.get_unit_groups(start, piece_count);
        if unit_groups.is_empty() {
            return;
        }
        cpu.dispatch_kernel(
            #[inline(always)]
            || self.skeletons.build_graph(board, start),
        );
        let corners = enumerator.goal_cells.iter().fold(0, |corners, corner| corners | corner);
        let mut reached_corners = 0;
        for skeleton in &self.skeletons.skeletons {
            if skeleton.position.goal_piece & corners != 0 {
                reached_corners |= skeleton.position.goal_piece;
                self.seen.insert(skeleton.position.to_key(), ());
            }
        }
        self.views.clone_from(&self.component_views);
        self.views.retain(|view| view.goal_cell & reached_corners != 0);

        let Self { views, skeletons, builder, search, analyzer, .. } = self;
        for units in unit_groups {
            cpu.dispatch_on_pext(
                #[inline(always)]
                |cpu| builder.build_graph(cpu, board, skeletons, units),
            );
            let graph = &builder.graph;
            let mut subspace = BlockSubspace {
                cpu,
                board,
                start_cell,
                views,
                skeletons,
                skeleton_piece_count: piece_count,
                units,
                graph,
                search,
            };
            analyzer.analyze_graph(cpu, &mut subspace, results);
        }
    }
}
