//! Lunar Lockout's moves, forwards and backwards, on bit masks of cells.

use std::sync::Arc;

use super::index::RobotIndex;
use crate::error::{Result, require};
use crate::index::Index;
use crate::model::{BoxedSpace, Direction, Metric, Route, Rules, Symmetry};
use crate::puzzles::grid::{self, Grid, MAX_CELLS, flood_fill};
use crate::util::bits::{mask_from_bits, set_bits};

pub const STANDARD_GRID: Grid = Grid::new_open(5, 5);
pub const MAX_REDS: usize = 3;
/// Limited by the number of labels.
pub const MAX_HELPERS: usize = 31;

/// Where the robots are, without labels.
///
/// A red that stops on the centre leaves the board, but the last one stays there. So the solved
/// positions are the same for any number of reds, and each has a red to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Robots {
    pub(super) reds: u64,
    pub(super) helpers: u64,
}

/// A move: a robot's cell before and after it.
#[derive(Clone, Copy)]
pub struct RobotMove {
    pub(super) from: usize,
    pub(super) to: usize,
}

/// The rules for one board, metric and number of robots.
pub struct LunarRules {
    pub(super) grid: Grid,
    pub(super) metric: Metric,
    /// The number of reds at the start.
    pub(super) reds: usize,
    /// The number of helpers, or `None` for the standard table, which has every number.
    pub(super) helpers: Option<usize>,
    /// The mask of the centre cell.
    pub(super) centre: u64,
    pub(super) symmetries: Vec<Symmetry>,
    /// For each direction, the cells that have a neighbour in it.
    pub(super) has_neighbour: [u64; 4],
    /// For each cell and direction, the mask of the cells from its neighbour to the edge.
    rays: [[u64; 4]; MAX_CELLS],
    /// For each cell and direction, the mask of its neighbour.
    neighbour_masks: [[u64; 4]; MAX_CELLS],
}

/// Returns the mask of the centre cell.
pub fn get_centre_mask(grid: Grid) -> u64 {
    1 << (grid.cell_count() / 2)
}

/// Fails unless `grid` has a centre cell.
pub fn check_board(grid: Grid) -> Result<()> {
    let Grid { width, height, .. } = grid;
    require!(
        grid.cell_count() % 2 == 1,
        "a {width}x{height} board has no centre: both sides must be odd"
    );
    require!(grid.open & get_centre_mask(grid) != 0, "the centre cell is missing");
    Ok(())
}

impl LunarRules {
    pub(super) fn new(grid: Grid, metric: Metric, reds: usize, helpers: usize) -> Self {
        let trace_ray = |cell, to| {
            let first = (cell < grid.cell_count()).then(|| grid.find_neighbour(cell, to)).flatten();
            std::iter::successors(first, move |&cell| grid.find_neighbour(cell, to))
                .map(|cell| 1 << cell)
        };
        Self {
            grid,
            metric,
            reds,
            helpers: (grid != STANDARD_GRID || reds > 1).then_some(helpers),
            centre: get_centre_mask(grid),
            symmetries: grid.find_symmetries(),
            has_neighbour: Direction::ALL.map(|to| {
                mask_from_bits(
                    set_bits(grid.open).filter(|&cell| grid.find_neighbour(cell, to).is_some()),
                )
            }),
            rays: std::array::from_fn(|cell| Direction::ALL.map(|to| trace_ray(cell, to).sum())),
            neighbour_masks: std::array::from_fn(|cell| {
                Direction::ALL.map(|to| trace_ray(cell, to).take(1).sum())
            }),
        }
    }

    /// Returns the mask of the neighbour of `cell` in direction `to`, or 0 at the edge.
    #[inline(always)]
    pub(super) fn get_neighbour_mask(&self, cell: usize, to: Direction) -> u64 {
        self.neighbour_masks[cell % MAX_CELLS][to as usize]
    }

    /// Returns two masks: the empty cells from `cell` in direction `to` up to the first robot of
    /// `others` or the edge, and that robot if there is one.
    #[inline(always)]
    pub(super) fn cast_ray(&self, cell: usize, to: Direction, others: u64) -> (u64, u64) {
        let ray = self.rays[cell % MAX_CELLS][to as usize];
        let ahead = ray & others;
        match to {
            Direction::Down | Direction::Right => {
                let blocker = ahead & ahead.wrapping_neg();
                (ray & blocker.wrapping_sub(1), blocker)
            }
            Direction::Up | Direction::Left => {
                // A board has an odd number of cells, so bit 63 is unused and `2 * ahead` cannot
                // overflow.
                let from_blocker = u64::MAX >> 1 >> (2 * ahead + 1).leading_zeros();
                (ray & !from_blocker, from_blocker ^ from_blocker >> 1)
            }
        }
    }

    /// Returns the mask of the cell where a slide from `cell` stops, or 0 if the slide is illegal.
    #[inline(always)]
    pub(super) fn find_stop(&self, cell: usize, to: Direction, others: u64) -> u64 {
        let (free, blocker) = self.cast_ray(cell, to, others);
        self.grid.shift_cells(blocker, to.opposite()) & free
    }

    /// Returns the cells that one slide from `cell` can stop on.
    #[inline(always)]
    fn find_stops(&self, cell: usize, others: u64) -> u64 {
        let stop = |to| self.find_stop(cell, to, others);
        stop(Direction::Up) | stop(Direction::Down) | stop(Direction::Left) | stop(Direction::Right)
    }

    /// Returns the cells from which one slide stops on `cell`: the empty ones behind it, in each
    /// direction that has a robot directly in front.
    #[inline(always)]
    fn find_slide_origins(&self, cell: usize, others: u64) -> u64 {
        let origins_moving = |to: Direction| {
            let is_stopped = u64::from(self.get_neighbour_mask(cell, to) & others != 0);
            self.cast_ray(cell, to.opposite(), others).0 & is_stopped.wrapping_neg()
        };
        use Direction::{Down, Left, Right, Up};
        origins_moving(Up) | origins_moving(Down) | origins_moving(Left) | origins_moving(Right)
    }

    /// Returns the cells that one move reaches from `cell`, given those that one `slide` does. In
    /// the `moves` metric slides are chained, except onwards from `terminal_cells`.
    #[inline(always)]
    fn chain_slides(&self, cell: usize, slide: impl Fn(usize) -> u64, terminal_cells: u64) -> u64 {
        let first = slide(cell);
        if self.metric == Metric::Slides {
            return first;
        }
        let slide_again = |cells: u64| {
            set_bits(cells & !terminal_cells & !(1 << cell)).fold(0, |all, cell| all | slide(cell))
        };
        flood_fill(first, slide_again) & !(1 << cell)
    }

    /// Returns the cells from which one move brings a robot to `cell`. A red cannot have come from
    /// the centre, or through a stop there.
    #[inline(always)]
    pub(super) fn find_origins(&self, cell: usize, others: u64, red: bool) -> u64 {
        let excluded = if red { self.centre } else { 0 };
        self.chain_slides(
            cell,
            #[inline(always)]
            |cell| self.find_slide_origins(cell, others),
            excluded,
        ) & !excluded
    }

    /// Returns the state after a legal move.
    #[inline(always)]
    pub(super) fn apply_move(&self, robots: Robots, RobotMove { from, to }: RobotMove) -> Robots {
        let Robots { reds, helpers } = robots;
        let change = 1 << from | 1 << to;
        match reds >> from & 1 == 1 {
            true => Robots { reds: remove_exited_red(reds ^ change, self.centre), helpers },
            false => Robots { reds, helpers: helpers ^ change },
        }
    }

    /// Returns the mask of the cell where the robot that started on `from`, and is now on `cell`,
    /// stops after one more slide. It is 0 if that slide is illegal.
    pub(super) fn continue_move(
        &self,
        robots: Robots,
        from: usize,
        cell: usize,
        to: Direction,
    ) -> u64 {
        let has_left = robots.reds >> from & 1 == 1 && 1 << cell == self.centre;
        let others = (robots.reds | robots.helpers) ^ 1 << from;
        if has_left { 0 } else { self.find_stop(cell, to, others) }
    }

    /// Returns the directions of the fewest slides that make a move.
    pub(super) fn find_route(&self, robots: Robots, RobotMove { from, to }: RobotMove) -> Route {
        grid::find_route(from, to, |cell, direction| {
            self.continue_move(robots, from, cell, direction)
        })
    }
}

/// Removes a red that is on the centre from `reds`, unless it is the last one.
#[inline(always)]
pub fn remove_exited_red(reds: u64, centre: u64) -> u64 {
    if reds == centre { reds } else { reds & !centre }
}

impl Rules for LunarRules {
    type State = Robots;
    type Move = RobotMove;

    fn name(&self) -> String {
        let Self { grid, metric, reds, .. } = *self;
        let Some(helpers) = self.helpers else { return format!("lunar-{metric}") };
        let holes_suffix = if grid.closed_cells() == 0 {
            String::new()
        } else {
            format!("-holes{:x}", grid.closed_cells())
        };
        let reds_suffix = if reds == 1 { String::new() } else { format!("-{reds}reds") };
        format!(
            "lunar-{}x{}{holes_suffix}-{}robots{reds_suffix}-{metric}",
            grid.width,
            grid.height,
            reds + helpers
        )
    }

    #[inline(always)]
    fn is_goal(&self, robots: Robots) -> bool {
        robots.reds == self.centre
    }

    #[inline(always)]
    fn successors(&self, robots: Robots, mut visit: impl FnMut(RobotMove, Robots)) {
        let all = if self.is_goal(robots) { 0 } else { robots.reds | robots.helpers };
        for from in set_bits(all) {
            let exit = if robots.reds >> from & 1 == 1 { self.centre } else { 0 };
            for to in set_bits(self.chain_slides(
                from,
                #[inline(always)]
                |cell| self.find_stops(cell, all ^ 1 << from),
                exit,
            )) {
                visit(RobotMove { from, to }, self.apply_move(robots, RobotMove { from, to }));
            }
        }
    }

    fn for_each_image(&self, Robots { reds, helpers }: Robots, mut visit: impl FnMut(Robots)) {
        for Symmetry { masks, .. } in &self.symmetries[1..] {
            visit(Robots { reds: masks.permute_bits(reds), helpers: masks.permute_bits(helpers) });
        }
    }

    fn tie_break_cost(&self, robots: Robots, trip: RobotMove) -> Option<u32> {
        (self.metric == Metric::Moves).then(|| self.find_route(robots, trip).steps().len() as u32)
    }

    fn is_standard(&self) -> bool {
        self.helpers.is_none()
    }

    fn space(self: &Arc<Self>, _: usize, _: &Index) -> Result<BoxedSpace<Self>> {
        Ok(Box::new(RobotIndex::new(self)?))
    }
}
