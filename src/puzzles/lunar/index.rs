//! Ranks a position by where the reds are, up to symmetry, and then by the helpers.
//!
//! The helpers are a subset of the cells that the reds leave. The standard table has every
//! subset and uses its mask; other tables have the subsets of one size, in order of their masks.

use std::sync::Arc;

use super::batch_expansion;
use super::line_ranks::LineRanker;
use super::rules::{LunarRules, MAX_REDS, Robots, remove_exited_red};
use super::word_expansion::WordExpander;
use crate::error::Result;
use crate::index::{
    ForwardMoves, Frontier, Part, Run, Sink, Space, concatenate_runs, find_overlapping_runs,
};
use crate::model::{Metric, SymmetryReduction};
use crate::util::bits::{Cpu, lowest_bit, subsets};

/// The [`Space`] of a Lunar Lockout table. A *placement* is a set of cells for the reds, and a
/// *class* is a set of placements that are symmetric to each other.
pub struct RobotIndex {
    pub rules: Arc<LunarRules>,
    pub reduction: SymmetryReduction,
    /// For each class, the reds of its stored placement.
    pub reds: Vec<u64>,
    /// For each class, its ranks.
    pub runs: Vec<Run>,
    placement_indexer: PlacementIndexer,
    pub cpu: Cpu,
    /// For each class of the standard table. [`Space::prepare`] fills it.
    word_expanders: Vec<WordExpander>,
    /// For each class of any other table. [`Space::prepare`] fills it.
    pub line_rankers: Vec<Option<LineRanker>>,
}

/// Indexes the placements. Those with the most reds come first, so that a table's first position
/// has all of them.
struct PlacementIndexer {
    /// For each number of reds, the index of its first placement.
    first_indexes: [usize; MAX_REDS + 1],
}

impl PlacementIndexer {
    #[inline(always)]
    fn get_index(&self, reds: u64) -> usize {
        self.first_indexes[reds.count_ones() as usize % (MAX_REDS + 1)]
            + subsets::rank(reds) as usize
    }
}

impl RobotIndex {
    pub fn new(rules: &Arc<LunarRules>) -> Result<Self> {
        let (mut placements, mut first_indexes) = (Vec::new(), [0; MAX_REDS + 1]);
        for reds in (1..=rules.reds).rev() {
            first_indexes[reds] = placements.len();
            placements.extend(subsets::enumerate_subsets(rules.grid.cell_count(), reds));
        }
        let placement_indexer = PlacementIndexer { first_indexes };
        let reduction =
            SymmetryReduction::new(&rules.symmetries, placements.len(), |symmetry, index| {
                let reds = placements[index];
                let is_valid =
                    reds & !rules.grid.open == 0 && remove_exited_red(reds, rules.centre) == reds;
                is_valid.then(|| placement_indexer.get_index(symmetry.masks.permute_bits(reds)))
            });
        let reds: Vec<u64> =
            reduction.classes.iter().map(|class| placements[class.stored]).collect();
        let runs = reduction.classes.iter().zip(&reds).map(|(class, &reds)| {
            let cells = (rules.grid.open ^ reds).count_ones() as usize;
            let (size, part) = match rules.helpers {
                None => (1 << cells, Part::PlusOnes(1)),
                Some(helpers) => {
                    (subsets::binomial(cells, helpers), Part::Fixed(reds.count_ones() as u8))
                }
            };
            Run { ranks: 0..size, weight: class.weight, part, solved: Some(reds == rules.centre) }
        });
        let (runs, cpu) = (concatenate_runs(runs)?, Cpu::get());
        Ok(Self {
            rules: rules.clone(),
            reduction,
            reds,
            runs,
            placement_indexer,
            cpu,
            word_expanders: Vec::new(),
            line_rankers: Vec::new(),
        })
    }

    /// Returns the cells that the reds of `class` leave for the helpers, and its first rank.
    #[inline(always)]
    pub fn get_helper_space(&self, class: usize) -> (u64, u64) {
        (self.rules.grid.open ^ self.reds[class], self.runs[class].ranks.start)
    }

    /// Returns the index of the placement `reds`.
    #[inline(always)]
    pub fn get_placement_index(&self, reds: u64) -> usize {
        if self.rules.reds == 1 { lowest_bit(reds) } else { self.placement_indexer.get_index(reds) }
    }
}

impl Space for RobotIndex {
    type State = Robots;

    fn runs(&self) -> Vec<Run> {
        self.runs.clone()
    }

    fn rank(&self, Robots { reds, helpers }: Robots) -> Option<u64> {
        self.cpu.dispatch_kernel(
            #[inline(always)]
            || {
                let (class, symmetry) =
                    self.reduction.reduce_placement(self.get_placement_index(reds));
                let (cells, first_rank) = self.get_helper_space(class);
                let image = self.rules.symmetries[symmetry].masks.permute_bits(helpers);
                let subset = self.cpu.gather(image, cells);
                let has_fixed_count = self.rules.helpers.is_some();
                Some(first_rank + if has_fixed_count { subsets::rank(subset) } else { subset })
            },
        )
    }

    fn unrank(&self, rank: u64) -> Robots {
        let class = self.runs.partition_point(|run| run.ranks.end <= rank);
        let (reds, offset) = (self.reds[class], rank - self.runs[class].ranks.start);
        let subset = self.rules.helpers.map_or(offset, |helpers| subsets::unrank(offset, helpers));
        Robots { reds, helpers: self.cpu.scatter(subset, self.rules.grid.open ^ reds) }
    }

    fn estimate_build_cost(&self, ranks: u64) -> u64 {
        ranks / 8
    }

    fn forward_moves(&self) -> Option<&dyn ForwardMoves> {
        Some(self)
    }

    fn prepare(&mut self) {
        let LunarRules { grid, metric, helpers, .. } = *self.rules;
        let Some(helpers) = helpers else {
            let classes = 0..self.reds.len();
            self.word_expanders = classes.map(|class| WordExpander::new(self, class)).collect();
            return;
        };
        let create_ranker = |reds| {
            (metric == Metric::Slides).then(|| LineRanker::new(grid, grid.open ^ reds, helpers))?
        };
        self.line_rankers = self.reds.iter().map(create_ranker).collect();
    }

    fn expand(&self, frontier: Frontier<'_>, sink: &mut Sink<'_>) {
        for (class, words) in find_overlapping_runs(&self.runs, frontier.word_range()) {
            let frontier = frontier.restrict_to(words);
            match self.rules.helpers {
                Some(count) => batch_expansion::expand(self, class, count, frontier, sink),
                None => self.word_expanders[class].expand(frontier, self.cpu, sink),
            }
        }
    }
}
