//! What sampling and splitting instances need of a puzzle.

use std::ops::RangeInclusive;

use super::{Puzzle, Rules, Scope, State, Tabulate};
use crate::error::Result;

/// Defines which positions can be given to a player, and which are near-duplicates. Every item has
/// a default.
pub trait Deal: Tabulate {
    /// How instances are assigned to splits. A puzzle that overrides
    /// [`family_key`](Self::family_key) must select a rule that keeps families whole.
    const SPLIT_RULE: SplitRule = SplitRule::Ending(8);

    /// Whether [`is_valid_start`](Self::is_valid_start) is always true. Instances are then counted
    /// from a table's census.
    const EVERY_STATE_IS_A_START: bool = false;

    /// Whether the main piece is at this row and column.
    fn starts_at(_: &Self::Rules, _: State<Self>, _row: usize, _column: usize) -> bool {
        false
    }

    /// Whether a game can start in this state.
    fn is_valid_start(_: &Self::Rules, _: State<Self>) -> bool {
        true
    }

    /// Returns the position without each piece in turn, other than the goal pieces. `None` means
    /// that the puzzle has no removable pieces.
    fn remove_each_piece(&self) -> Option<Vec<Self>> {
        None
    }

    /// Returns a text that near-duplicates share in every orientation. By default each instance is
    /// a family of its own.
    fn family_key(
        rules: &Self::Rules,
        state: State<Self>,
        _: &impl DistanceLookup<State<Self>>,
    ) -> Result<String>
    where
        Self: Puzzle,
    {
        Ok(Self::from_state(rules, canonical_image(rules, state)).to_string())
    }

    /// Returns a hash of the board that its rotations and mirror images share, if the puzzle's
    /// families are whole boards. It replaces the family in the assignment to splits.
    fn compute_board_hash(_: &Self::Rules) -> Option<u64> {
        None
    }

    /// Lists groups of families that are too few to be assigned to splits at random. Each group is
    /// apportioned in order, and its first families go one to each split. A family is given by the
    /// hash in its id, or by its [board hash](Self::compute_board_hash).
    fn list_family_strata() -> Vec<Vec<u64>> {
        Vec::new()
    }

    /// Visits each state of the table once for each symmetry, other than the identity, that fixes
    /// it. Returns false if it is not implemented, and counting instances then scans for them.
    fn for_each_fixed_state(_: &Self::Rules, _visit: &mut dyn FnMut(State<Self>)) -> bool {
        false
    }

    /// Returns the generator of the instances, if `scope` requests new levels and not a table's.
    fn level_generator(_: &Scope) -> Result<Option<Box<dyn LevelGenerator<Self>>>> {
        Ok(None)
    }
}

/// How an instance is assigned to a split, so that no solution passes through an instance of a
/// smaller or held-out split. An instance that a rule cannot assign is in no split.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SplitRule {
    /// By its family, for puzzles whose moves never leave a family.
    Family,
    /// By its family, unless its solution passes through an instance of another split. For puzzles
    /// whose solutions seldom pass through other families' instances.
    FamilyUnlessCrossing,
    /// By its family and by the solved position that its solution ends in, if the two
    /// agree. For puzzles with many solved positions, whose solutions pass through many families.
    FamilyAndGoal,
    /// By the position at this distance that its solution passes through. Instances at
    /// or below this distance go to the first split. For puzzles without families.
    Ending(u32),
}

/// Returns a position's distance, for a [`LevelGenerator`].
pub type DistanceFn<'a, P> = &'a dyn Fn(&P) -> Result<Option<u32>>;

/// Generates new levels with a requested distance.
pub trait LevelGenerator<P>: Sync {
    /// Describes the levels, such as "of at most 15x10".
    fn description(&self) -> String;

    /// The distances that a set covers unless it requests others.
    fn default_distances(&self) -> RangeInclusive<u32>;

    /// The distances at which an attempt can succeed.
    fn possible_distances(&self) -> RangeInclusive<u32>;

    /// Makes one attempt at a level whose distance is exactly `distance`. The result must depend
    /// only on `distance` and `seed`.
    fn generate_level(
        &self,
        distance: u32,
        seed: u64,
        find_distance: DistanceFn<P>,
    ) -> Result<Option<GeneratedLevel<P>>>;
}

/// A level from a [`LevelGenerator`].
pub struct GeneratedLevel<P> {
    /// The level, at its start.
    pub position: P,
    /// A hash that near-duplicates share. A set has only one level with each.
    pub similarity_hash: u64,
}

/// The queries that a puzzle can make to compute a [family key](Deal::family_key).
pub trait DistanceLookup<S> {
    /// Returns the distance of `state`, or `None` if it is unsolvable.
    fn distance(&self, state: S) -> Result<Option<u32>>;

    /// Returns the least image of any state that reversible moves reach from `state`.
    fn component_representative(&self, state: S) -> Result<S>;
}

/// Returns the least of `state` and its mirror images and rotations.
pub(crate) fn canonical_image<R: Rules>(rules: &R, state: R::State) -> R::State {
    let mut least = state;
    rules.for_each_image(state, |image| least = least.min(image));
    least
}

/// Parses [strata](Deal::list_family_strata) from paragraphs of family ids. `#` starts a comment.
pub(crate) fn parse_family_strata(text: &str) -> Vec<Vec<u64>> {
    let parse_id =
        |id: &str| u64::from_str_radix(&id[1..], 16).expect("an id is a letter and hex digits");
    let lines = Vec::from_iter(text.lines().filter(|line| !line.starts_with('#')));
    let parse_paragraph = |lines: &[&str]| {
        lines.iter().flat_map(|line| line.split_whitespace()).map(parse_id).collect()
    };
    lines.split(|line| line.is_empty()).map(parse_paragraph).collect()
}
