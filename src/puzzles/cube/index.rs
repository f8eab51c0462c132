//! Ranks a state by the solid's cell, up to symmetry, then its painted faces, then the squares.
//!
//! A cell and a set of faces fix how many squares of each class are painted. The squares' rank is
//! the subset rank within each class, in mixed radix.

use std::sync::Arc;

use super::rules::{CubeRules, CubeState};
use super::surface::MAX_CLASSES;
use crate::error::Result;
use crate::index::{Frontier, Part, Run, Sink, Space, concatenate_runs, find_overlapping_runs};
use crate::model::{Direction, SymmetryReduction};
use crate::util::bits::subsets::{self, Cursor};
use crate::util::bits::{Cpu, set_bits};

/// The first rank for each set of faces.
type FirstRanks = [u64; 256];

/// The [`Space`] of a Cube table.
pub struct PaintIndex {
    rules: Arc<CubeRules>,
    reduction: SymmetryReduction,
    /// For each class of paint, the mask and the number of its cells.
    classes: Vec<(u64, usize)>,
    runs: Vec<Run>,
    segments: Vec<Segment>,
    /// For each stored cell.
    first_ranks: Vec<FirstRanks>,
    /// For each stored cell. [`Space::prepare`] fills it.
    reverse_rolls: Vec<Vec<ReverseRolls>>,
    cpu: Cpu,
}

/// The part of the state that is constant within one run.
#[derive(Clone, Copy)]
struct Segment {
    cell: u8,
    faces: u8,
    /// The number of painted squares in each class.
    painted_counts: [usize; MAX_CLASSES],
}

/// The backward rolls from a stored cell whose predecessors are stored under one symmetry, and so
/// share the squares' rank.
struct ReverseRolls {
    symmetry: usize,
    /// For each roll, indexed by the painted faces before it is undone.
    first_ranks: Vec<FirstRanks>,
}

impl PaintIndex {
    pub fn new(rules: &Arc<CubeRules>) -> Result<Self> {
        let surface = &rules.surface;
        let reduction =
            SymmetryReduction::new(&rules.symmetries, surface.cells.len(), |symmetry, cell| {
                Some(symmetry.cells[cell])
            });
        let classes = surface.class_cells[..surface.params.class_count()].iter();
        let classes: Vec<_> = classes.map(|&cells| (cells, cells.count_ones() as usize)).collect();
        let (mut segments, mut runs) = (Vec::new(), Vec::new());
        for (class, faces) in reduction
            .classes
            .iter()
            .flat_map(|class| (0..=rules.all_faces()).map(move |faces| (class, faces)))
        {
            let cell = class.stored as u8;
            let face_paint_counts = CubeState { squares: 0, cell, faces }.paint_counts(surface);
            // If the faces need more paint than exists, this wraps to a count that has no subsets.
            let painted_counts = std::array::from_fn(|class| {
                usize::from(rules.paint_counts[class].wrapping_sub(face_paint_counts[class]))
            });
            let subset_count = classes
                .iter()
                .zip(painted_counts)
                .map(|(&(_, cells), painted_counts)| subsets::binomial(cells, painted_counts));
            let size = subset_count.fold(1, u64::saturating_mul);
            if size > 0 {
                segments.push(Segment { cell, faces, painted_counts });
                runs.push(Run {
                    weight: class.weight,
                    solved: Some(faces == rules.all_faces()),
                    part: Part::Fixed(faces.count_ones() as u8),
                    ranks: 0..size,
                });
            }
        }
        let runs = concatenate_runs(runs)?;
        let mut first_ranks = vec![[0; 256]; reduction.classes.len()];
        for (segment, run) in segments.iter().zip(&runs) {
            first_ranks[reduction.reduce_placement(segment.cell.into()).0]
                [usize::from(segment.faces)] = run.ranks.start;
        }
        Ok(Self {
            rules: rules.clone(),
            reduction,
            classes,
            runs,
            segments,
            first_ranks,
            reverse_rolls: Vec::new(),
            cpu: Cpu::get(),
        })
    }

    /// Returns the offset of the painted `squares` within their run.
    #[inline(always)]
    fn rank_squares(&self, squares: u64) -> u64 {
        if self.classes.len() == 1 {
            return subsets::rank(squares);
        }
        self.classes.iter().rev().fold(0, |rank, &(cells, count)| {
            let subset = self.cpu.gather(squares, cells);
            rank * subsets::binomial(count, subset.count_ones() as usize) + subsets::rank(subset)
        })
    }

    /// Returns the state at `offset` in the run of `segment`. `unrank_subset` unranks the squares
    /// of one class.
    #[inline(always)]
    fn unrank_in_segment(
        &self,
        segment: Segment,
        mut offset: u64,
        mut unrank_subset: impl FnMut(usize, u64) -> u64,
    ) -> CubeState {
        let last = self.classes.len() - 1;
        let mut squares = 0;
        for (class, &(cells, count)) in self.classes[..last].iter().enumerate() {
            let subset_count = subsets::binomial(count, segment.painted_counts[class]);
            squares |= self.cpu.scatter(unrank_subset(class, offset % subset_count), cells);
            offset /= subset_count;
        }
        squares |= self.cpu.scatter(unrank_subset(last, offset), self.classes[last].0);
        CubeState { squares, cell: segment.cell, faces: segment.faces }
    }

    /// Lists the backward rolls from the stored cell of `class`, grouped by symmetry.
    fn list_reverse_rolls(&self, class: usize) -> Vec<ReverseRolls> {
        let surface = &self.rules.surface;
        let mut all: Vec<_> = (0..self.rules.symmetries.len())
            .map(|symmetry| ReverseRolls { symmetry, first_ranks: vec![] })
            .collect();
        for to in Direction::ALL {
            let Some(cell) = surface.neighbours[self.reduction.classes[class].stored][to as usize]
            else {
                continue;
            };
            for symmetry in set_bits(self.reduction.predecessor_symmetries(class, cell.into())) {
                all[symmetry].first_ranks.push(surface.rolls[to as usize].map(|faces| {
                    let faces = self
                        .rules
                        .apply_symmetry(symmetry, CubeState { squares: 0, cell, faces })
                        .faces;
                    self.first_ranks[self.reduction.reduce_placement(cell.into()).0]
                        [usize::from(faces)]
                }));
            }
        }
        all.retain(|reverse_rolls| !reverse_rolls.first_ranks.is_empty());
        all
    }
}

impl Space for PaintIndex {
    type State = CubeState;

    fn runs(&self) -> Vec<Run> {
        self.runs.clone()
    }

    fn rank(&self, paint: CubeState) -> Option<u64> {
        self.cpu.dispatch_kernel(
            #[inline(always)]
            || {
                let (class, symmetry) = self.reduction.reduce_placement(paint.cell.into());
                let CubeState { squares, faces, .. } = self.rules.apply_symmetry(symmetry, paint);
                Some(self.first_ranks[class][usize::from(faces)] + self.rank_squares(squares))
            },
        )
    }

    fn unrank(&self, rank: u64) -> CubeState {
        let run = self.runs.partition_point(|run| run.ranks.end <= rank);
        let segment = self.segments[run];
        let unrank_subset =
            |class: usize, rank| subsets::unrank(rank, segment.painted_counts[class]);
        self.unrank_in_segment(segment, rank - self.runs[run].ranks.start, unrank_subset)
    }

    fn estimate_build_cost(&self, ranks: u64) -> u64 {
        ranks / 8
    }

    fn prepare(&mut self) {
        self.reverse_rolls =
            (0..self.first_ranks.len()).map(|class| self.list_reverse_rolls(class)).collect();
    }

    fn expand(&self, frontier: Frontier<'_>, sink: &mut Sink<'_>) {
        for (run, words) in find_overlapping_runs(&self.runs, frontier.word_range()) {
            let (segment, first) = (self.segments[run], self.runs[run].ranks.start);
            let reverse_rolls =
                &self.reverse_rolls[self.reduction.reduce_placement(segment.cell.into()).0];
            let mut cursors = segment.painted_counts.map(Cursor::new);
            self.cpu.dispatch_kernel(
                #[inline(always)]
                || {
                    frontier.restrict_to(words).for_each_rank(
                        #[inline(always)]
                        |rank| {
                            let state = self.unrank_in_segment(
                                segment,
                                rank - first,
                                #[inline(always)]
                                |class, rank| cursors[class].unrank(rank),
                            );
                            let CubeState { squares, faces, .. } = state.swap_paint();
                            for ReverseRolls { symmetry, first_ranks } in reverse_rolls {
                                let masks = &self.rules.symmetries[*symmetry].masks;
                                let offset = self.rank_squares(if *symmetry == 0 {
                                    squares
                                } else {
                                    masks.permute_bits(squares)
                                });
                                for first_ranks in first_ranks {
                                    sink.mark(first_ranks[usize::from(faces)] + offset);
                                }
                            }
                        },
                    );
                },
            );
        }
    }
}
