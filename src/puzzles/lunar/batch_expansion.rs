//! Generates predecessors in a table with a fixed number of helpers, a batch of positions at a
//! time.
//!
//! The number of robots that may have just stopped, and the length of each slide, vary between
//! positions, so loops over them would be mispredicted constantly. Instead, each stage pushes masks
//! of pending work onto a [`Worklist`], which the next stage drains. Each stage is also a separate
//! function, so that it has all the registers.

use super::index::RobotIndex;
use super::line_ranks::{LANES, LineRanker};
use super::rules::LunarRules;
use crate::index::{Frontier, Sink};
use crate::model::Direction::{self, Left, Up};
use crate::util::bits::subsets::{self, Cursor};
use crate::util::bits::{Cpu, Mask, Worklist, filter_values, lowest_bit, set_bits};

const BATCH_SIZE: usize = Frontier::BATCH;

/// Marks the predecessors of `frontier`, whose positions all have the reds of `class`.
pub fn expand(
    index: &RobotIndex,
    class: usize,
    helper_count: usize,
    frontier: Frontier<'_>,
    sink: &mut Sink<'_>,
) {
    let (rules, reds, cpu) = (&*index.rules, index.reds[class], index.cpu);
    let (cells, first_rank) = index.get_helper_space(class);
    let ranker = index.line_rankers[class].as_ref();
    let (mut cursor, mut helpers, mut scratch) =
        (Cursor::new(helper_count), [0; BATCH_SIZE], [[0; BATCH_SIZE]; 3]);
    let mut robots = Worklist::new(BATCH_SIZE);
    let mut origins = Worklist::new(if ranker.is_some() { 0 } else { BATCH_SIZE * helper_count });
    let expand_batch = |ranks: &[u64]| {
        let helpers = &mut helpers[..ranks.len()];
        cpu.dispatch_kernel(
            #[inline(always)]
            || {
                for (helpers, rank) in helpers.iter_mut().zip(ranks) {
                    *helpers = cpu.scatter(cursor.unrank(rank - first_rank), cells);
                }
            },
        );
        let batch = Batch { rules, cpu, reds, cells, first_rank, ranks, helpers };
        batch.undo_red_moves(index, class, &mut scratch, sink);
        match ranker {
            // A helper's move cannot have led to a solved position from an unsolved one.
            _ if reds == rules.centre => {}
            Some(ranker) => {
                batch.undo_row_slides(ranker, &mut robots, sink);
                batch.undo_column_slides(ranker, &mut robots, sink);
            }
            None => batch.undo_helper_moves(&mut robots, &mut origins, sink),
        }
    };
    cpu.dispatch_kernel(
        #[inline(always)]
        || frontier.for_each_batch(expand_batch),
    );
}

/// Up to [`BATCH_SIZE`] positions that have the same reds.
#[derive(Clone, Copy)]
struct Batch<'a> {
    rules: &'a LunarRules,
    cpu: Cpu,
    reds: u64,
    /// The cells that helpers may be on.
    cells: u64,
    /// The first rank that has these reds.
    first_rank: u64,
    ranks: &'a [u64],
    helpers: &'a [u64],
}

impl Batch<'_> {
    /// For each position, returns the helpers that may have just slid along one of `axes`: those
    /// with a robot on one side and an empty cell on the other. As a separate loop, this is
    /// vectorised.
    #[inline(always)]
    fn find_stopped_helpers<const N: usize>(self, axes: [Direction; N]) -> [u64; BATCH_SIZE] {
        let (LunarRules { grid, has_neighbour, .. }, mut stopped) = (self.rules, [0; BATCH_SIZE]);
        for to in axes {
            let inner = has_neighbour[to as usize] & has_neighbour[to.opposite() as usize];
            for (stopped, helpers) in stopped.iter_mut().zip(self.helpers) {
                let robots = helpers | self.reds;
                let has_one_neighbour =
                    grid.shift_cells(robots, to) ^ grid.shift_cells(robots, to.opposite());
                *stopped |= helpers & inner & has_one_neighbour;
            }
        }
        stopped
    }

    /// Returns the empty cells behind the stopped helper `slider`, on the axis of `to`. There are
    /// none ahead of it, so both directions can be combined.
    #[inline(always)]
    fn find_line_origins(self, helpers: u64, slider: usize, to: Direction) -> u64 {
        let find_empty_cells = |to| self.rules.cast_ray(slider, to, helpers | self.reds).0;
        find_empty_cells(to) | find_empty_cells(to.opposite())
    }

    /// Marks the first `count` of `ranks`, which are relative to `first_rank`.
    #[inline(always)]
    fn mark_relative_ranks(self, count: usize, ranks: [u32; LANES], sink: &mut Sink<'_>) {
        sink.mark_first(count, ranks.map(|rank| self.first_rank + u64::from(rank)));
    }

    /// Marks the predecessors by a helper's horizontal slide.
    fn undo_row_slides(self, ranker: &LineRanker, robots: &mut Worklist, sink: &mut Sink<'_>) {
        self.cpu.dispatch_kernel(
            #[inline(always)]
            move || {
                robots.extend(
                    (0..self.ranks.len() as u64)
                        .zip(self.find_stopped_helpers([Left]).iter().copied()),
                );
                robots.drain(
                    #[inline(always)]
                    |position, slider| {
                        let helpers = self.helpers[position as usize];
                        let rank = (self.ranks[position as usize] - self.first_rank) as u32;
                        let origins = self.find_line_origins(helpers, slider, Left);
                        let ranks =
                            ranker.rank_row_positions(rank, helpers, slider, lowest_bit(origins));
                        self.mark_relative_ranks(origins.count_cells(), ranks, sink);
                    },
                );
            },
        );
    }

    /// Marks the predecessors by a helper's vertical slide.
    fn undo_column_slides(self, ranker: &LineRanker, robots: &mut Worklist, sink: &mut Sink<'_>) {
        self.cpu.dispatch_kernel(
            #[inline(always)]
            move || {
                robots.extend(
                    self.helpers
                        .iter()
                        .copied()
                        .zip(self.find_stopped_helpers([Up]).iter().copied()),
                );
                robots.drain(
                    #[inline(always)]
                    |helpers, slider| {
                        let origins = self.find_line_origins(helpers, slider, Up);
                        let ranks = ranker
                            .rank_column_positions(helpers ^ 1 << slider, lowest_bit(origins));
                        self.mark_relative_ranks(origins.count_cells(), ranks, sink);
                    },
                );
            },
        );
    }

    /// Marks the predecessors by a helper's move in any metric, and ranks each one separately.
    fn undo_helper_moves(self, robots: &mut Worklist, origins: &mut Worklist, sink: &mut Sink<'_>) {
        let Self { rules, cpu, reds, cells, first_rank, .. } = self;
        cpu.dispatch_kernel(
            #[inline(always)]
            move || {
                robots.extend(
                    self.helpers
                        .iter()
                        .copied()
                        .zip(self.find_stopped_helpers([Left, Up]).iter().copied()),
                );
                robots.drain(
                    #[inline(always)]
                    |helpers, robot| {
                        let others = helpers ^ 1 << robot;
                        let from = rules.find_origins(robot, reds | others, false);
                        origins.push(cpu.gather(others, cells), cpu.gather(from, cells));
                    },
                );
                origins.drain(
                    #[inline(always)]
                    |others, origin| sink.mark(first_rank + subsets::rank(others | 1 << origin)),
                );
            },
        );
    }

    /// Marks the predecessors by a red's move. Their class and symmetry depend only on the red's
    /// origin, so the positions are grouped by origin.
    fn undo_red_moves(
        self,
        index: &RobotIndex,
        class: usize,
        [stopped, origins, selected]: &mut [[u64; BATCH_SIZE]; 3],
        sink: &mut Sink<'_>,
    ) {
        let Self { rules, reds, .. } = self;
        // A red that is no longer on the board may have just exited at the centre.
        let exit = if reds.count_cells() < rules.reds { rules.centre } else { 0 };
        self.cpu.dispatch_kernel(
            #[inline(always)]
            move || {
                for red in set_bits(reds | exit) {
                    let stopped = self.find_red_origins(red, stopped, origins);
                    let origins = &origins[..stopped.len()];
                    for origin in set_bits(origins.iter().fold(0, |any, origins| any | origins)) {
                        let placement = index.get_placement_index(reds & !(1 << red) | 1 << origin);
                        let symmetries = index.reduction.predecessor_symmetries(class, placement);
                        if symmetries != 0 {
                            let has_origin = origins.iter().map(|origins| origins.contains(origin));
                            let selected =
                                filter_values(selected, stopped.iter().copied().zip(has_origin));
                            index.mark_images(placement, symmetries, selected, sink);
                        }
                    }
                }
            },
        );
    }

    /// Returns the helpers of each position in which a robot is next to `red`, and writes the mask
    /// of that red's origins in each to `origins`.
    #[inline(always)]
    fn find_red_origins<'s>(
        self,
        red: usize,
        stopped: &'s mut [u64; BATCH_SIZE],
        origins: &mut [u64; BATCH_SIZE],
    ) -> &'s [u64] {
        let (rules, other_reds) = (self.rules, self.reds & !(1 << red));
        let neighbours =
            Direction::ALL.iter().fold(0, |cells, &to| cells | rules.get_neighbour_mask(red, to));
        let is_stopped =
            |helpers: u64| ((helpers | other_reds) & neighbours != 0) & !helpers.contains(red);
        let stopped =
            filter_values(stopped, self.helpers.iter().map(|&mask| (mask, is_stopped(mask))));
        for (origins, helpers) in origins.iter_mut().zip(stopped) {
            *origins = rules.find_origins(red, other_reds | helpers, true);
        }
        stopped
    }
}

impl RobotIndex {
    /// Marks the image, under each of `symmetries`, of each position that has the reds of
    /// `placement` and one of the masks in `helpers`.
    #[inline(always)]
    fn mark_images(&self, placement: usize, symmetries: u64, helpers: &[u64], sink: &mut Sink<'_>) {
        let (cells, first_rank) =
            self.get_helper_space(self.reduction.reduce_placement(placement).0);
        for symmetry in set_bits(symmetries) {
            let masks = &self.rules.symmetries[symmetry].masks;
            for &helpers in helpers {
                sink.mark(
                    first_rank + subsets::rank(self.cpu.gather(masks.permute_bits(helpers), cells)),
                );
            }
        }
    }
}
