//! The link between a puzzle's positions and its tables.

use std::ops::RangeInclusive;

use super::{Metric, Purpose, Scope, ScopeOption};
use crate::error::Result;
use crate::index::ALL_PARTS;
use crate::model::Rules;

/// The unlabelled state of a puzzle's position.
pub type State<P> = <<P as Tabulate>::Rules as Rules>::State;

/// Maps a position to the [`Rules`] of its table.
pub trait Tabulate: Clone + Send + Sync + 'static {
    /// The rules that its positions follow.
    type Rules: Rules;

    /// The options that select one of its spaces.
    const OPTIONS: &'static [ScopeOption] = &[];
    /// Pairs of an accepted metric and the one of its own that it stands for.
    const METRIC_ALIASES: &'static [(Metric, Metric)] = &[];

    /// The rules of the table that holds this position.
    fn rules(&self, metric: Metric) -> Result<Self::Rules>;

    /// Whether [`rules`](Self::rules) would give `rules`, ignoring the metric. It must be quick.
    fn follows(&self, rules: &Self::Rules) -> bool;

    /// A quick hash of those rules, by which their table is found among many open ones.
    fn rules_hash(&self) -> u64 {
        0
    }

    /// The position without its labels.
    fn state(&self) -> State<Self>;

    /// The position of a state, with its pieces labelled in reading order.
    fn from_state(rules: &Self::Rules, state: State<Self>) -> Self;

    /// The tables that a scope selects. The scope has only this puzzle's options. An empty list
    /// selects the tables of the built-in positions.
    fn tables(_: &Scope, _: Metric, _: Purpose) -> Result<Vec<TableParts<Self::Rules>>> {
        Ok(Vec::new())
    }

    /// The parts of its table that have the positions like this one.
    fn selected_parts(&self, _: Purpose) -> RangeInclusive<u8> {
        ALL_PARTS
    }

    /// Further counts for `stats`, by name.
    fn extra_statistics(_: &Self::Rules) -> Vec<(&'static str, u64)> {
        Vec::new()
    }
}

/// A table's rules, and a selection of its [parts](crate::extend::Part).
#[derive(Debug)]
pub struct TableParts<R> {
    /// The rules.
    pub rules: R,
    /// The parts.
    pub parts: RangeInclusive<u8>,
    /// Describes the selection, such as "with 2 empty cells". Empty if there is nothing to say.
    pub description: String,
}

impl<R> TableParts<R> {
    /// All of a table.
    pub fn whole(rules: R) -> Self {
        Self { rules, parts: ALL_PARTS, description: String::new() }
    }
}
