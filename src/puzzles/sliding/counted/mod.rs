//! The counted index, for every board except the standard one.
//!
//! A *skeleton* is the placement of all pieces except one kind of 1x1s. [`tilings`]
//! indexes the skeletons, and [`layout_sets`] indexes the layouts of each. A rank is `skeleton *
//! layouts_per_skeleton + layout`, offset by the start of its run.

mod cursor;
mod layout_maps;
mod layout_sets;
mod multi_layout;
mod routes;
mod single_layout;
mod tilings;

use std::ops::Range;
use std::sync::Arc;

use cursor::{Cursor, PlacementInfo};
pub use layout_sets::FreeCells;
use layout_sets::MAX_WORDS;
pub use tilings::{MAX_COUNT_NODES, NODE_BYTES, QUICK_COUNT_NODES, Tilings};
use tilings::{MAX_SKELETONS, Placement};

use super::board::Board;
use super::layout::{Layout, Width};
use super::rules::Sliding;
use crate::error::{Error, Result};
use crate::index::{
    Frontier, IsGoal, Part, Run, Sink, Space, concatenate_runs, find_overlapping_runs,
};
use crate::model::BoxedSpace;
use crate::util::bits::{Cpu, Mask, set_bits, subsets};

/// The names of this index in a table file, if the 1x1s outside the skeleton have no goals and if
/// they have.
const NAMES: [&str; 2] = ["counted", "counted-loose-goals"];

/// Returns the name of the index that a new table of `board` gets.
pub fn get_index_name(board: &Board) -> &'static str {
    NAMES[usize::from(FreeCells::new(board).has_goals(board))]
}

/// Returns the free cells of the index of `board` that has this `name`, if there is one. In a table
/// from version 0.3 or earlier, every piece that has a goal is part of the skeleton.
pub fn find_free_cells(board: &Board, name: &str) -> Option<FreeCells> {
    let current = (name == get_index_name(board)).then(|| FreeCells::new(board));
    current.or((name == NAMES[0]).then_some(FreeCells::NONE))
}

/// Opens the space of `rules` that `tilings` indexes.
pub fn open_space(rules: &Arc<Sliding>, tilings: Arc<Tilings>) -> Result<BoxedSpace<Sliding>> {
    let free_cells = tilings.free_cells;
    let word_count = free_cells.unit_kind.map(|_| free_cells.words());
    if rules.board.is_wide() {
        let create_kernel = match word_count {
            None => single_layout::create_kernel,
            Some(_) => multi_layout::create_kernel::<u128, MAX_WORDS>,
        };
        return Ok(Box::new(CountedSpace::new(rules, tilings, create_kernel)?));
    }
    let create_kernel = match word_count {
        None => single_layout::create_kernel,
        Some(1) => multi_layout::create_kernel::<u64, 1>,
        Some(2) => multi_layout::create_kernel::<u64, 2>,
        Some(_) => multi_layout::create_kernel::<u64, MAX_WORDS>,
    };
    Ok(Box::new(CountedSpace::new(rules, tilings, create_kernel)?))
}

/// A function that marks the predecessors of a frontier within one run, given by its index.
type Kernel<M> = Box<dyn Fn(&CountedSpace<M>, usize, Frontier<'_>, &mut Sink<'_>) + Send + Sync>;

/// The counted index of a board with masks of type `M`.
struct CountedSpace<M> {
    rules: Arc<Sliding>,
    tilings: Arc<Tilings>,
    /// One run for each group of the tilings.
    runs: Vec<Run>,
    /// The number of layouts of each skeleton.
    layouts: u64,
    /// Indexed by placement.
    placement_infos: Vec<PlacementInfo<M>>,
    create_kernel: fn(FreeCells) -> Kernel<M>,
    /// Created by `prepare`, since look-ups do not need its tables.
    kernel: Option<Kernel<M>>,
    cpu: Cpu,
}

impl<M: Width> CountedSpace<M> {
    fn new(
        rules: &Arc<Sliding>,
        tilings: Arc<Tilings>,
        create_kernel: fn(FreeCells) -> Kernel<M>,
    ) -> Result<Self> {
        let board = &*rules.board;
        let layouts = tilings.free_cells.layouts();
        if tilings.groups.iter().any(|group| group.skeletons >= MAX_SKELETONS) {
            let weighted_counts =
                tilings.groups.iter().map(|group| group.skeletons as f64 * f64::from(group.weight));
            let layout_count = weighted_counts.sum::<f64>() * layouts as f64;
            return Err(Error::TooLarge(format!(
                "no table would fit: these pieces have {layout_count:.2e} layouts"
            )));
        }
        let goal = tilings.pivot.as_ref().map_or(0, |pivot| board.kinds[pivot.kind].goals);
        let is_only_goal = board.goal_kinds().count() == 1;
        let runs = tilings.groups.iter().map(|group| Run {
            ranks: 0..group.skeletons as u64 * layouts,
            weight: group.weight,
            part: Part::Fixed(0),
            solved: match goal {
                0 => None,
                _ if group.anchors != goal => Some(false),
                _ => is_only_goal.then_some(true),
            },
        });
        let (runs, placement_infos) = (concatenate_runs(runs)?, PlacementInfo::list_all(board));
        Ok(Self {
            rules: rules.clone(),
            tilings,
            runs,
            layouts,
            placement_infos,
            create_kernel,
            kernel: None,
            cpu: Cpu::get(),
        })
    }

    #[inline(always)]
    fn board(&self) -> &Board {
        &self.rules.board
    }

    fn create_cursor(&self, run: usize) -> Cursor<'_, M> {
        let tilings = &*self.tilings;
        Cursor::new(tilings, &self.placement_infos, tilings.groups[run].root)
    }

    /// Returns the rank of `layout`, or `None` if its pivot is not on a canonical anchor.
    #[inline(always)]
    fn rank_canonical(&self, layout: Layout<M>) -> Option<u64> {
        let (board, tilings) = (self.board(), &*self.tilings);
        let pivot =
            tilings.pivot.as_ref().map_or(0, |pivot| layout.anchors_of(pivot.kind).to_u128());
        let run = tilings.groups.iter().position(|group| group.anchors & pivot == pivot)?;
        let unit_kind =
            tilings.free_cells.unit_kind.map_or(M::EMPTY, |kind| layout.anchors_of(kind));
        let (mut skeleton, mut row) = (0, tilings.nodes[tilings.groups[run].root as usize].row);
        for anchor in (layout.anchors() & !unit_kind).cells() {
            let placement = anchor * board.kinds.len() + layout.code_at(anchor) - 1;
            let (offset, next) = tilings.follow_edge(row, placement as Placement);
            (skeleton, row) = (skeleton + offset, next);
        }
        let empty = M::truncate_from(board.grid.open) & !layout.occupied;
        let layout_index = if unit_kind.is_empty() {
            0
        } else {
            subsets::rank(empty.gather(empty | unit_kind, self.cpu))
        };
        Some(self.runs[run].ranks.start + skeleton * self.layouts + layout_index)
    }

    /// Returns the layout of `skeleton` that has index `layout_index`.
    #[inline(always)]
    fn add_unit_pieces(&self, mut skeleton: Layout<M>, layout_index: u64) -> Layout<M> {
        let free_cells = self.tilings.free_cells;
        if let Some(kind) = free_cells.unit_kind {
            let free = M::truncate_from(self.board().grid.open) & !skeleton.occupied;
            let unit_kind =
                M::scatter(!subsets::unrank(layout_index, free_cells.empty), free, self.cpu);
            unit_kind
                .cells()
                .for_each(|cell| skeleton.toggle_piece(kind, cell, M::from_cell(cell)));
        }
        skeleton
    }

    /// If moving a piece from `origin` to `target` takes the pivot out of `run` or off its
    /// canonical anchors, returns the symmetries for [`mark_pivot_move`](Self::mark_pivot_move).
    #[inline(always)]
    fn find_pivot_symmetries(
        &self,
        run: usize,
        origin: &PlacementInfo<M>,
        target: &PlacementInfo<M>,
    ) -> Option<u64> {
        let (tilings, anchor) = (&*self.tilings, usize::from(target.anchor));
        let pivot =
            tilings.pivot.as_ref().filter(|pivot| pivot.kind == usize::from(origin.kind))?;
        let (class, _) = pivot.reduction.reduce_placement(origin.anchor.into());
        let symmetries = pivot.reduction.predecessor_symmetries(class, anchor);
        let stays_in_run = symmetries == 1 && tilings.groups[run].anchors.contains(anchor);
        (!stays_in_run).then_some(symmetries)
    }

    /// Marks the images under `symmetries` of some `layouts` of the skeleton that results from
    /// moving the pivot of `cursor` from `origin` to `target`.
    #[cold]
    fn mark_pivot_move(
        &self,
        cursor: &Cursor<'_, M>,
        [origin, target]: [&PlacementInfo<M>; 2],
        symmetries: u64,
        layouts: &[u64],
        sink: &mut Sink<'_>,
    ) {
        let pivot = self.tilings.pivot.as_ref().expect("the moved piece is the pivot");
        let mut skeleton = cursor.skeleton();
        origin.toggle_piece(&mut skeleton);
        target.toggle_piece(&mut skeleton);
        // Symmetry 0 is the identity. It keeps the order of the layouts, so only the first is
        // ranked.
        if symmetries & 1 == 1 {
            let first_rank = self.rank_canonical(self.add_unit_pieces(skeleton, 0));
            sink.mark_from(first_rank.expect("the pivot is canonical"), layouts);
        }
        for index in set_bits(symmetries & !1) {
            let symmetry = &self.rules.symmetries()[pivot.symmetries[index]];
            Frontier { first_word: 0, words: layouts }.for_each_rank(|layout_index| {
                let image =
                    symmetry.map_layout(self.board(), self.add_unit_pieces(skeleton, layout_index));
                sink.mark(
                    self.rank_canonical(image).expect("the symmetry makes the pivot canonical"),
                );
            });
        }
    }
}

impl<M: Width> Space for CountedSpace<M> {
    type State = Layout;

    fn runs(&self) -> Vec<Run> {
        self.runs.clone()
    }

    fn rank(&self, state: Layout) -> Option<u64> {
        self.cpu.dispatch_kernel(
            #[inline(always)]
            || {
                let mut layout = M::from_state(state, self.board());
                if let Some(pivot) = &self.tilings.pivot {
                    let (_, symmetry) = pivot
                        .reduction
                        .reduce_placement(layout.anchors_of(pivot.kind).first_cell());
                    if symmetry != 0 {
                        layout = self.rules.symmetries()[pivot.symmetries[symmetry]]
                            .map_layout(self.board(), layout);
                    }
                }
                self.rank_canonical(layout)
            },
        )
    }

    fn unrank(&self, rank: u64) -> Layout {
        self.cpu.dispatch_kernel(
            #[inline(always)]
            || {
                let run = self.runs.partition_point(|run| run.ranks.end <= rank);
                let (offset, tilings) = (rank - self.runs[run].ranks.start, &*self.tilings);
                let (mut skeleton, mut remainder) = (Layout::default(), offset / self.layouts);
                let mut node = tilings.groups[run].root;
                while node != 0 {
                    let edge = cursor::find_edge(tilings, node, remainder);
                    self.placement_infos[usize::from(edge.placement)].toggle_piece(&mut skeleton);
                    (node, remainder) = (edge.node, remainder - edge.offset);
                }
                M::to_state(self.add_unit_pieces(skeleton, offset % self.layouts))
            },
        )
    }

    /// A skeleton is expanded at several depths, and its layouts share that cost.
    fn estimate_build_cost(&self, ranks: u64) -> u64 {
        3 * (ranks / self.layouts) + ranks / 8
    }

    fn prepare(&mut self) {
        self.kernel = Some((self.create_kernel)(self.tilings.free_cells));
    }

    fn mark_goals(&self, ranks: Range<u64>, _: IsGoal<'_, Layout>, sink: &mut Sink<'_>) {
        let run = self.runs.partition_point(|run| run.ranks.end <= ranks.start);
        let (first, mut cursor) = (self.runs[run].ranks.start, self.create_cursor(run));
        let unit_kind = self.tilings.free_cells.unit_kind;
        let unit_goals =
            M::truncate_from(unit_kind.map_or(0, |kind| self.board().kinds[kind].goals));
        for skeleton in
            (ranks.start - first) / self.layouts..(ranks.end - first).div_ceil(self.layouts)
        {
            cursor.seek_skeleton(skeleton);
            let pieces = cursor.skeleton();
            if !(self.rules.find_unmet_goals(pieces) & !unit_goals).is_empty() {
                continue;
            }
            let start = first + skeleton * self.layouts;
            for rank in start.max(ranks.start)..(start + self.layouts).min(ranks.end) {
                let get_layout = || self.add_unit_pieces(pieces, rank - start);
                if unit_goals.is_empty() || self.rules.satisfies_goals(get_layout()) {
                    sink.mark(rank);
                }
            }
        }
    }

    fn expand(&self, frontier: Frontier<'_>, sink: &mut Sink<'_>) {
        let kernel = self.kernel.as_ref().expect("a search prepares its space");
        for (run, words) in find_overlapping_runs(&self.runs, frontier.word_range()) {
            kernel(self, run, frontier.restrict_to(words), sink);
        }
    }
}
