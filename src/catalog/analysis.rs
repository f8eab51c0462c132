//! The loop over components, which both families of catalog share.

use super::components::Components;
use super::distances::Distances;
use super::graph::{Graph, WordBits};
use super::layout::Layout;
use super::results::{Results, Row};
use crate::util::bits::{Cpu, set_bits};

/// A set of positions that no move leaves, numbered as in its [`Graph`].
///
/// Reflecting or rotating the board changes the goal and leaves the moves as they are, so one
/// graph serves several puzzles. Each is a *view*: a goal, and the orientation of its rows.
pub(super) trait Subspace {
    fn graph(&self) -> &Graph;

    fn view_count(&self) -> usize;

    /// How many of the catalog's puzzles `view` stands for: 2 if it also stands for its transpose.
    fn count_images(&self, view: usize) -> u64;

    /// The positions in `word` that are solved in `view`.
    fn get_solved(&self, view: usize, word: usize) -> u64;

    /// Whether representatives are chosen among only some of a component's positions.
    fn restricts_start(&self) -> bool;

    /// The positions in `word` that may represent their component in `view`.
    fn get_starts(&self, view: usize, word: usize) -> u64;

    fn count_pieces(&self, position: usize) -> u32;

    /// Orders equally distant positions: the least represents the component.
    fn get_tie_break_key(&self, view: usize, position: usize) -> u128;

    /// A mask in which a move changes bits of the moved piece, and of no other piece.
    fn get_piece_bits(&self, position: usize) -> u64;

    /// Whether removing any piece but the goal piece lowers the candidate's distance.
    fn is_minimal(&mut self, candidate: Candidate) -> bool;

    /// Calls `visit` with `position` as it appears in each image of `view`.
    fn for_each_image(&self, view: usize, position: usize, visit: impl FnMut(Layout));
}

/// A component's representative, before the test of minimality.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub view: usize,
    pub position: usize,
    pub distance: u32,
    /// The [piece bits](Subspace::get_piece_bits) that some optimal solution changes. Removing a
    /// piece that moves in such a solution shortens it, so only the other pieces need a test.
    pub moved_bits: u64,
}

/// Finds the rows of subspaces, reusing its buffers.
#[derive(Default)]
pub(super) struct Analyzer {
    /// A bitmap of the solved positions for each view.
    goals: Vec<u64>,
    components: Components,
    distances: Distances,
    /// The positions of the current component that are farthest from the goal.
    farthest: Vec<WordBits>,
}

impl Analyzer {
    /// Adds every solvable component of every view of `subspace` to `results`.
    pub fn analyze_graph(&mut self, cpu: Cpu, subspace: &mut impl Subspace, results: &mut Results) {
        let Self { goals, components, .. } = self;
        let word_count = subspace.graph().word_count();
        goals.clear();
        for view in 0..subspace.view_count() {
            goals.extend((0..word_count).map(|word| subspace.get_solved(view, word)));
        }
        cpu.dispatch_on_pext(
            #[inline(always)]
            |cpu| components.find_components(cpu, subspace.graph(), goals),
        );

        for view in 0..subspace.view_count() {
            let goal = &self.goals[view * word_count..][..word_count];
            cpu.dispatch_on_pext(
                #[inline(always)]
                |cpu| self.distances.compute_distances(cpu, subspace.graph(), goal),
            );
            cpu.dispatch_on_pext(
                #[inline(always)]
                |cpu| self.analyze_view(cpu, subspace, view, results),
            );
        }
    }

    /// Adds the solvable components of `view`, whose distances are computed, to `results`.
    #[inline(always)]
    fn analyze_view(
        &mut self,
        cpu: Cpu,
        subspace: &mut impl Subspace,
        view: usize,
        results: &mut Results,
    ) {
        let Self { goals, components, distances, farthest } = self;
        let goal = &goals[view * subspace.graph().word_count()..];
        for component in components.iter() {
            if component.iter().all(|entry| entry.bits & goal[entry.word] == 0) {
                continue;
            }
            let component_size = component.iter().map(|entry| entry.bits.count_ones()).sum();
            let mut distance = find_farthest(distances, component.iter().copied(), farthest);
            let piece_count = subspace.count_pieces(component[0].get_first_position());
            let counts = results.get_counts_mut(piece_count);
            counts.add_components(distance, component_size, subspace.count_images(view));
            if subspace.restricts_start() {
                let starts = component.iter().map(|&WordBits { word, bits }| WordBits {
                    word,
                    bits: bits & subspace.get_starts(view, word),
                });
                distance = find_farthest(distances, starts, farthest);
            }
            // At distance 1 only the goal piece moves, so any other piece is redundant.
            if distance == 0 || (distance == 1 && piece_count > 1) {
                continue;
            }
            let position = break_tie(subspace, view, farthest);
            let moved_bits = find_moved_bits(cpu, subspace, distances, position, distance);
            if subspace.is_minimal(Candidate { view, position, distance, moved_bits }) {
                subspace.for_each_image(view, position, |layout| {
                    results.rows.push(Row { distance, piece_count, layout, component_size });
                });
            }
        }
    }
}

/// Returns the greatest distance among `positions`, and lists those that have it in `farthest`.
#[inline(always)]
fn find_farthest(
    distances: &Distances,
    positions: impl Iterator<Item = WordBits>,
    farthest: &mut Vec<WordBits>,
) -> u32 {
    let mut greatest = 0;
    farthest.clear();
    for entry in positions {
        let (distance, bits) = distances.find_maximum(entry);
        if distance > greatest {
            greatest = distance;
            farthest.clear();
        }
        if distance == greatest {
            farthest.push(WordBits { word: entry.word, bits });
        }
    }
    greatest
}

/// The one of the positions `tied` that has the least key.
#[inline(always)]
fn break_tie(subspace: &impl Subspace, view: usize, tied: &[WordBits]) -> usize {
    let mut least = (u128::MAX, 0);
    for entry in tied {
        for bit in set_bits(entry.bits) {
            let position = 64 * entry.word + bit;
            least = least.min((subspace.get_tie_break_key(view, position), position));
        }
    }
    least.1
}

/// Follows one optimal solution from `start`, and returns the piece bits that any optimal move
/// along it would change.
#[inline(always)]
fn find_moved_bits(
    cpu: Cpu,
    subspace: &impl Subspace,
    distances: &Distances,
    start: usize,
    distance: u32,
) -> u64 {
    let (mut position, mut moved_bits) = (start, 0);
    for _ in 0..distance {
        let piece_bits = subspace.get_piece_bits(position);
        distances.for_each_optimal_successor(cpu, subspace.graph(), position, |successor| {
            moved_bits |= piece_bits ^ subspace.get_piece_bits(successor);
            position = successor;
        });
    }
    moved_bits
}
