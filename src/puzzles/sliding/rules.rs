//! The move rules for any sliding-block board, and the choice of its index.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use xxhash_rust::xxh3::xxh3_64;

use super::blockers::BlockerBound;
use super::board::{Board, Kind};
use super::counted::{self, FreeCells, MAX_COUNT_NODES, NODE_BYTES, QUICK_COUNT_NODES, Tilings};
use super::keys::KeyPacker;
use super::layout::{Layout, Piece, Width, by_width};
use super::standard_index::{self, StandardSpace};
use super::symmetry::BoardSymmetry;
use crate::error::{Error, Result, position_error};
use crate::index::Index;
use crate::model::{
    BoxedSpace, Budget, Direction, DistanceBound, KeyCodec, Metric, PatternSet, Rules,
};
use crate::puzzles::grid::flood_fill;
use crate::search::forward::Listed;
use crate::util::bits::Mask;
use crate::util::humanize::format_bytes;
use crate::util::system_resources::available_memory;

pub struct Sliding {
    pub(super) board: Arc<Board>,
    pub(super) metric: Metric,
    /// The prefix of the table name, so that each puzzle with these rules has its own files.
    puzzle_name: &'static str,
    /// `None` if a layout does not pack into a key.
    pub(super) packing: Option<KeyPacker>,
    symmetries: OnceLock<Vec<BoardSymmetry>>,
    /// The tilings of each index that has been counted, or `None` past [`MAX_COUNT_NODES`]. It is
    /// locked during a count, so that several threads do not each spend the time and memory.
    tilings: Mutex<Vec<(FreeCells, Option<Arc<Tilings>>)>>,
    is_quick_to_count: OnceLock<bool>,
}

/// A piece's anchor before and after a move.
#[derive(Clone, Copy)]
pub struct Slide {
    pub(super) from: usize,
    pub(super) to: usize,
}

impl Sliding {
    pub(super) fn new(board: Arc<Board>, metric: Metric) -> Self {
        Self {
            packing: KeyPacker::new(&board),
            board,
            metric,
            puzzle_name: "klotski",
            symmetries: OnceLock::new(),
            tilings: Mutex::default(),
            is_quick_to_count: OnceLock::new(),
        }
    }

    /// Returns these rules with `puzzle_name` as the prefix of their table name.
    pub(crate) fn with_puzzle_name(self, puzzle_name: &'static str) -> Self {
        Self { puzzle_name, ..self }
    }

    pub(super) fn symmetries(&self) -> &[BoardSymmetry] {
        self.symmetries.get_or_init(|| BoardSymmetry::list_all(&self.board))
    }

    /// Counts the tilings that leave these `free_cells`, unless that has been done.
    fn get_or_count_tilings(
        &self,
        free_cells: FreeCells,
        max_nodes: usize,
    ) -> Result<Option<Arc<Tilings>>> {
        let mut counted = self.tilings.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, tilings)) = counted.iter().find(|(cells, _)| *cells == free_cells) {
            return Ok(tilings.clone());
        }
        let tilings = self.count_tilings(free_cells, max_nodes)?;
        // A failure under a lower limit is not cached, since a higher limit may succeed.
        if tilings.is_some() || max_nodes == MAX_COUNT_NODES {
            counted.push((free_cells, tilings.clone()));
        }
        Ok(tilings)
    }

    /// Counts the tilings, or returns `None` if they take more than `max_nodes` nodes. Fails if the
    /// available memory runs out first, so that memory never changes the result.
    fn count_tilings(
        &self,
        free_cells: FreeCells,
        max_nodes: usize,
    ) -> Result<Option<Arc<Tilings>>> {
        let memory = available_memory();
        let node_limit = (max_nodes as u64).min(memory / NODE_BYTES) as usize;
        match Tilings::build_graph(&self.board, self.symmetries(), free_cells, node_limit) {
            None if node_limit < max_nodes => Err(Error::OutOfMemory(format!(
                "counting the layouts of these pieces needs up to {} of memory, but only {} is \
                 free",
                format_bytes(max_nodes as u64 * NODE_BYTES),
                format_bytes(memory)
            ))),
            tilings => Ok(tilings.map(Arc::new)),
        }
    }

    /// Returns the tilings of the counted index that has this `name`, if these pieces have one.
    fn find_tilings(&self, name: &str) -> Result<Option<Arc<Tilings>>> {
        let free_cells =
            counted::find_free_cells(&self.board, name).filter(|_| !self.board.standard);
        free_cells.map_or(Ok(None), |cells| self.get_or_count_tilings(cells, MAX_COUNT_NODES))
    }

    /// Returns the anchors of the pieces that may be able to move, testing a whole kind at once. In
    /// a dense layout that is much faster than testing each piece.
    #[inline(always)]
    fn find_movable_anchors<M: Mask>(&self, layout: &Layout<M>) -> M {
        let board = &*self.board;
        let free = M::truncate_from(board.grid.open) & !layout.occupied;
        // The four directions are array lanes, which the compiler vectorizes.
        let free_ahead = Direction::ALL.map(|to| board.grid.shift_cells(free, to.opposite()));
        let mut movable = [M::EMPTY; 4];
        for (kind_index, Kind { step_anchors, leading_cells: [first, last], .. }) in
            board.kinds.iter().enumerate()
        {
            let anchors = layout.anchors_of(kind_index);
            for to in 0..4 {
                // A necessary condition only: it tests the first and last newly covered cells.
                let is_free = |cell: u8| free_ahead[to] >> (usize::from(cell) % M::WIDTH);
                movable[to] |= anchors
                    & M::truncate_from(step_anchors[to])
                    & is_free(first[to])
                    & is_free(last[to]);
            }
        }
        movable.into_iter().fold(M::EMPTY, |any, movable| any | movable)
    }

    /// Returns the anchors that `piece` can reach in one move.
    #[inline(always)]
    pub(super) fn find_destinations<M: Mask>(&self, layout: &Layout<M>, piece: Piece<M>) -> M {
        let (start, fitting) =
            (M::from_cell(piece.anchor), self.board.find_fitting_anchors(layout, piece));
        let along = |anchors, to: Direction| {
            let step = |to| self.board.step_anchors_toward(piece.kind, anchors, to);
            (step(to) | step(to.opposite())) & fitting
        };
        let any_direction =
            |anchors| along(anchors, Direction::Up) | along(anchors, Direction::Left);
        let straight = |to| flood_fill(start, |anchors| along(anchors, to));
        let reached = match self.metric {
            // Most pieces can move only one step, so the flood fill starts with that step done.
            Metric::Moves => flood_fill(start | any_direction(start), any_direction),
            Metric::Slides => straight(Direction::Up) | straight(Direction::Left),
            _ => any_direction(start),
        };
        reached & !start
    }

    /// Calls `visit` with each legal move from `layout`, and the resulting layout.
    #[inline(always)]
    pub(super) fn for_each_slide<M: Mask>(
        &self,
        layout: Layout<M>,
        mut visit: impl FnMut(Slide, Layout<M>),
    ) {
        for anchor in self.find_movable_anchors(&layout).cells() {
            let piece = self.board.get_piece(&layout, anchor);
            for to in self.find_destinations(&layout, piece).cells() {
                visit(Slide { from: anchor, to }, layout.with_piece_moved(piece, to));
            }
        }
    }

    /// [`for_each_slide`](Self::for_each_slide) for a wide board. It is not inlined, to keep the
    /// callers' loops small.
    #[inline(never)]
    fn for_each_wide_slide(&self, state: Layout, visit: &mut dyn FnMut(Slide, Layout)) {
        self.for_each_slide(u128::from_state(state, &self.board), |slide, next| {
            visit(slide, u128::to_state(next))
        });
    }

    /// Returns whether every goal anchor of `layout` has a piece of the right kind.
    #[inline(always)]
    pub(super) fn satisfies_goals<M: Mask>(&self, layout: Layout<M>) -> bool {
        self.find_unmet_goals(layout).is_empty()
    }

    /// Returns the goal anchors of `layout` that lack a piece of the right kind.
    #[inline(always)]
    pub(super) fn find_unmet_goals<M: Mask>(&self, layout: Layout<M>) -> M {
        let goal = &self.board.goal;
        let differing = layout.planes.iter().zip(&goal.planes);
        let differing =
            differing.fold(M::EMPTY, |all, (&now, &goal)| all | now ^ M::truncate_from(goal));
        differing & M::truncate_from(goal.occupied)
    }
}

impl Rules for Sliding {
    type State = Layout;
    type Move = Slide;

    const REVERSIBLE: bool = true;

    fn name(&self) -> String {
        let Board { grid, kinds, rails, doors, standard, .. } = &*self.board;
        if *standard {
            return format!("klotski-{}", self.metric);
        }
        let goal =
            |kind: &Kind| if kind.goals == 0 { u64::MAX } else { kind.goals.first_cell() as u64 };
        let fields =
            kinds.iter().flat_map(|kind| [kind.outline as u64, goal(kind), kind.count as u64]);
        let mut bytes: Vec<u8> =
            fields.chain([grid.open as u64]).flat_map(u64::to_le_bytes).collect();
        // These are hashed only if any is nonzero, so that the table names of simpler boards stay
        // the same.
        let extended_fields =
            kinds.iter().flat_map(|kind| [kind.outline >> 64, kind.goals.without_first_cell()]);
        let extended_fields = extended_fields.chain([grid.open >> 64, *doors, u128::from(*rails)]);
        if extended_fields.clone().any(|field| field != 0) {
            bytes.extend(extended_fields.flat_map(u128::to_le_bytes));
        }
        let Self { puzzle_name, metric, .. } = self;
        format!("{puzzle_name}-{}x{}-{:016x}-{metric}", grid.width, grid.height, xxh3_64(&bytes))
    }

    #[inline(always)]
    fn is_goal(&self, state: Layout) -> bool {
        match self.board.is_wide() {
            true => self.satisfies_goals(self.board.unpack_wide_layout(state)),
            false => self.satisfies_goals(state),
        }
    }

    #[inline(always)]
    fn successors(&self, state: Layout, mut visit: impl FnMut(Slide, Layout)) {
        match self.board.is_wide() {
            true => self.for_each_wide_slide(state, &mut visit),
            false => self.for_each_slide(state, visit),
        }
    }

    fn for_each_image(&self, state: Layout, mut visit: impl FnMut(Layout)) {
        let board = &*self.board;
        if board.standard {
            return visit(standard_index::mirror_layout(state));
        }
        for mirror in &self.symmetries()[1..] {
            visit(by_width!(board, M => {
                M::to_state(mirror.map_layout(board, M::from_state(state, board)))
            }));
        }
    }

    fn goals(&self, limit: usize) -> Option<Vec<Layout>> {
        (!self.board.standard).then(|| super::goals::enumerate_goals(&self.board, limit))?
    }

    fn is_provably_unsolvable(&self, state: Layout) -> bool {
        super::numbered::has_odd_parity(&self.board, state)
    }

    fn pattern_set(&self) -> Option<Box<dyn PatternSet<Layout>>> {
        super::numbered::find_pattern_set(&self.board)
    }

    /// The bound counts a slide of any length as one move, which is too weak for `steps`.
    fn create_distance_bound(&self) -> Option<Box<dyn DistanceBound<Layout> + '_>> {
        let is_useful = self.board.rails && self.metric != Metric::Steps;
        is_useful.then(|| Box::new(BlockerBound::new(&self.board)) as _)
    }

    fn key_codec(&self) -> Option<KeyCodec<Self>> {
        self.packing.is_some().then(KeyCodec::default)
    }

    fn is_standard(&self) -> bool {
        self.board.standard
    }

    fn is_quick_to_index(&self) -> bool {
        if self.board.standard {
            return true;
        }
        let free_cells = FreeCells::new(&self.board);
        let count_quickly =
            || matches!(self.get_or_count_tilings(free_cells, QUICK_COUNT_NODES), Ok(Some(_)));
        let is_counted = self
            .tilings
            .try_lock()
            .is_ok_and(|all| all.iter().any(|(cells, _)| *cells == free_cells));
        is_counted || *self.is_quick_to_count.get_or_init(count_quickly)
    }

    fn slice_count(&self) -> usize {
        if self.board.standard { standard_index::SLICE_COUNT } else { 1 }
    }

    #[inline(always)]
    fn slice_index(&self, layout: Layout) -> usize {
        if self.board.standard { standard_index::get_slice_index(&layout) } else { 0 }
    }

    fn index(&self, slice: usize) -> Option<Index> {
        if self.board.standard {
            return Some(standard_index::build_index(slice));
        }
        // A memory shortage does not select the other index: `space` reports it.
        let name = counted::get_index_name(&self.board);
        let is_counted = !matches!(self.find_tilings(name), Ok(None));
        is_counted.then(|| Index { name: name.into(), ..Index::default() })
    }

    fn list(&self, start: Option<Layout>, budget: &Budget) -> Result<Option<Index>> {
        let Some(start) = start.filter(|_| self.packing.is_some()) else { return Ok(None) };
        Ok(Listed::index(self, &[start], budget)?.map(|index| Index { partial: true, ..index }))
    }

    fn has_partial_tables(&self) -> bool {
        !self.board.standard
    }

    fn space(self: &Arc<Self>, slice: usize, index: &Index) -> Result<BoxedSpace<Self>> {
        match &*index.name {
            "" if self.board.standard => {
                Ok(Box::new(StandardSpace::new(self, slice, index.words.clone())))
            }
            "" if self.packing.is_some() => Ok(Box::new(Listed::new(self, index))),
            name => match self.find_tilings(name)? {
                Some(tilings) => counted::open_space(self, tilings),
                None => Err(position_error!("these pieces have no index named `{name}`")),
            },
        }
    }
}
