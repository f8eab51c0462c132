//! The first stage: a chain of platforms that leads from the start to the hole.

use super::super::level::{Block, Cell, FLOOR, FRAGILE, Tile};
use super::attempt::Attempt;
use super::plan::{LevelPlan, PatchKind};
use super::random::RandomChoice;
use super::rectangle::{Rectangle, Span};
use crate::util::rng::SplitMix64;

/// The two side lengths of a platform, in either orientation.
pub type PlatformSize = [i32; 2];

const FIRST_SIZES: &[PlatformSize] =
    &[[3, 3], [3, 3], [3, 3], [3, 4], [3, 4], [4, 4], [2, 3], [3, 5]];
const LAST_SIZES: &[PlatformSize] = &[[3, 3], [3, 3], [3, 3], [3, 4]];
/// A platform of one cell is a bend in a corridor.
const MIDDLE_SIZES: &[PlatformSize] =
    &[[3, 3], [3, 3], [3, 4], [3, 4], [4, 4], [2, 3], [2, 3], [2, 4], [3, 5], [2, 2], [1, 1]];
const ISLAND_SIZES: &[PlatformSize] = &[[1, 3], [1, 4], [1, 5], [2, 2], [2, 3], [3, 3]];
pub const SMALL_SIZES: &[PlatformSize] =
    &[[1, 1], [1, 1], [1, 3], [2, 2], [2, 3], [2, 3], [3, 3], [3, 3]];

/// A length of 0 joins two platforms into one irregular platform.
const CORRIDOR_LENGTHS: &[i32] = &[0, 0, 1, 2, 2, 2, 2, 3, 3, 4, 4, 5];

/// The number of positions to try for a platform, and of valid ones to search.
const PLACEMENT_ATTEMPTS: usize = 24;
const SEARCH_ATTEMPTS: usize = 8;

/// A new platform, and the corridor to it from an existing one.
pub struct Extension {
    pub corridor: Rectangle,
    pub platform: Rectangle,
}

impl LevelPlan {
    /// Creates a plan with one platform, usually at an edge, which leaves space for the others.
    pub fn with_first_platform(bounds: Rectangle, rng: &mut SplitMix64) -> Self {
        let shape = choose_size(FIRST_SIZES, rng);
        let rectangle = Rectangle([0, 1].map(|axis| {
            let len = shape[axis].min(bounds.0[axis].len());
            let margin = bounds.0[axis].len() - len;
            let random_offset = rng.next_between(0, margin);
            Span::new(rng.choose_from_slice(&[0, margin, random_offset]), len)
        }));
        let start = rng.choose_item(rectangle.cells()).expect("the bounds has a cell");
        let (patches, switches) = (Vec::new(), Vec::new());
        let mut plan =
            Self { bounds, patches, switches, bridges: 0, initial_bridges: 0, start, hole: None };
        plan.add_patch(rectangle, PatchKind::Platform, FLOOR);
        plan
    }

    /// Finds a position for a platform at the end of a straight corridor from `parent`.
    pub fn find_extension(
        &self,
        parent: Rectangle,
        sizes: &[PlatformSize],
        rng: &mut SplitMix64,
    ) -> Option<Extension> {
        (0..PLACEMENT_ATTEMPTS).find_map(|_| {
            let (axis, forwards) = (rng.next_below(2), rng.next_bool(50));
            let [depth, breadth] = choose_size(sizes, rng);
            let edge = parent.0[1 - axis];
            let width = rng.choose_from_slice(&[1, 1, 2]).min(edge.len()).min(breadth);
            let lane = Span::new(rng.next_between(edge.start, edge.end - width), width);
            let way =
                parent.0[axis].create_adjacent(forwards, rng.choose_from_slice(CORRIDOR_LENGTHS));
            let front = Span::new(rng.next_between(lane.end - breadth, lane.start), breadth);
            let corridor = Rectangle::on_axis(axis, way, lane);
            let platform = Rectangle::on_axis(axis, way.create_adjacent(forwards, depth), front);
            let fits = self.can_place(platform, &[parent]) && self.can_place(corridor, &[parent]);
            fits.then_some(Extension { corridor, platform })
        })
    }

    /// Adds a platform and its corridor. A wide corridor may be fragile.
    pub fn add_extension(
        &mut self,
        Extension { corridor, platform }: Extension,
        rng: &mut SplitMix64,
    ) {
        if corridor.size() > 0 {
            let is_broad = corridor.shorter_side() > 1 && corridor.size() > 4;
            let tile = if is_broad && rng.next_bool(60) { FRAGILE } else { FLOOR };
            self.add_patch(corridor, PatchKind::Corridor, tile);
        }
        self.add_patch(platform, PatchKind::Platform, FLOOR);
    }

    fn last_platform(&self) -> Rectangle {
        self.platforms().next_back().expect("a plan begins with a platform")
    }

    /// Adds a platform that only a splitter on `cell` leads to. One half lands on it, and the
    /// other on a small platform that is joined to it.
    fn add_island(&mut self, cell: Cell, rng: &mut SplitMix64) -> Option<()> {
        self.is_free(cell).then_some(())?;
        let mut cells = (0..SEARCH_ATTEMPTS)
            .filter_map(|_| self.find_extension(self.last_platform(), ISLAND_SIZES, rng));
        let island = cells.find(|extension| self.can_place(extension.platform, &[]))?.platform;
        let landing = self.find_extension(island, SMALL_SIZES, rng)?;
        let targets = [
            rng.choose_from_slice(&island.corners()),
            rng.choose_from_slice(&landing.platform.corners()),
        ];
        Block::new(targets[0], targets[1], 0).is_split().then_some(())?;
        self.add_extension(landing, rng);
        self.add_patch(island, PatchKind::Platform, FLOOR);
        self.switches.push((cell, Tile::Splitter(targets)));
        Some(())
    }

    /// Adds a corridor between two platforms that face each other, which creates a cycle.
    pub fn add_cycle(&mut self, rng: &mut SplitMix64) -> Option<()> {
        let ends = [rng.choose_item(self.platforms())?, rng.choose_item(self.platforms())?];
        let intersection = [0, 1].map(|axis| ends[0].0[axis].intersection(ends[1].0[axis]));
        let axis = (0..2)
            .find(|&axis| intersection[axis].len() < 0 && intersection[1 - axis].len() > 0)?;
        let gap = Span { start: intersection[axis].end, end: intersection[axis].start };
        let lane = rng.next_between(intersection[1 - axis].start, intersection[1 - axis].end - 1);
        let corridor = Rectangle::on_axis(axis, gap, Span::new(lane, 1));
        self.can_place(corridor, &ends)
            .then(|| self.add_patch(corridor, PatchKind::Corridor, FLOOR))
    }
}

fn choose_size(sizes: &[PlatformSize], rng: &mut SplitMix64) -> PlatformSize {
    let [a, b] = rng.choose_from_slice(sizes);
    if rng.next_bool(50) { [a, b] } else { [b, a] }
}

/// A plan with no hole yet, and the farthest cell of its last platform on which the block can
/// stand.
struct Chain {
    plan: LevelPlan,
    end: Cell,
    rolls: u32,
}

impl Attempt {
    /// Creates a level whose distance is at most the target, and usually leaves rolls for mutations
    /// to add.
    pub(super) fn create_layout(&mut self) -> Option<LevelPlan> {
        // A long section with a split block is slow to play and to search, so a splitter comes
        // last.
        let has_splitter = self.target >= 12 && self.rng.next_bool(25);
        let before_splitter = self.target - if has_splitter { 10 } else { 0 };
        let layout_distance = before_splitter * self.rng.next_between(35, 80) as u32 / 100;
        let first = LevelPlan::with_first_platform(self.bounds, &mut self.rng);
        let end =
            self.find_farthest_cell(&first, first.last_platform()).map_or(first.start, |end| end.1);
        let mut chains = vec![Chain { plan: first, end, rolls: 0 }];
        while let Some(chain) = chains.last().filter(|chain| chain.rolls + 4 < layout_distance)
            && let Some(longer) = self.extend_chain(chain)
        {
            chains.push(longer);
        }
        // If the ending does not fit after the last platforms, it replaces them.
        let completed =
            chains.iter().rev().take(3).find_map(|chain| self.add_ending(chain, has_splitter));
        completed.or_else(|| self.place_hole_anywhere(chains.pop()?.plan))
    }

    fn extend_chain(&mut self, chain: &Chain) -> Option<Chain> {
        (0..SEARCH_ATTEMPTS).find_map(|_| {
            let mut plan = chain.plan.clone();
            let extension =
                plan.find_extension(plan.last_platform(), MIDDLE_SIZES, &mut self.rng)?;
            plan.add_extension(extension, &mut self.rng);
            let (rolls, end) = self.find_farthest_cell(&plan, plan.last_platform())?;
            Some(Chain { plan, end, rolls })
        })
    }

    /// Ends the chain with a platform that has the hole in its middle.
    fn add_ending(&mut self, chain: &Chain, has_splitter: bool) -> Option<LevelPlan> {
        (0..SEARCH_ATTEMPTS).find_map(|_| {
            let mut plan = chain.plan.clone();
            if has_splitter {
                plan.add_island(chain.end, &mut self.rng)?;
            }
            let extension = plan.find_extension(plan.last_platform(), LAST_SIZES, &mut self.rng)?;
            plan.add_extension(extension, &mut self.rng);
            plan.hole = Some(self.find_farthest_cell(&plan, plan.last_platform().interior())?.1);
            Some(plan)
        })
    }

    /// Places the hole anywhere on the last platform, if the level is too small or short for an
    /// ending.
    fn place_hole_anywhere(&mut self, mut plan: LevelPlan) -> Option<LevelPlan> {
        (self.bounds.size() < 50 || self.bounds.shorter_side() < 3 || self.target < 4)
            .then_some(())?;
        plan.hole = Some(self.find_farthest_cell(&plan, plan.last_platform())?.1);
        Some(plan)
    }

    /// Returns the free cell of `rectangle` with the greatest upright distance up to the target,
    /// with that distance.
    fn find_farthest_cell(
        &mut self,
        plan: &LevelPlan,
        rectangle: Rectangle,
    ) -> Option<(u32, Cell)> {
        self.search.find_distance(plan, self.target);
        let reached = rectangle
            .cells()
            .filter_map(|cell| Some((self.search.get_upright_distance(cell)?, cell)));
        reached.filter(|&(_, cell)| plan.is_free(cell)).max()
    }
}
