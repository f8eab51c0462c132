//! One row of a set.

use num_bigint::BigUint;

use super::{Field, Id};
use crate::model::{Metric, Move};

/// One row of [`Instances`](super::Instances). A field that was not requested is `None`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Row<P> {
    /// Depends only on the instance, up to symmetry.
    pub id: Id,
    /// The position. A sampled one has the orientation that the seed selected, and its pieces are
    /// labelled in reading order.
    pub position: P,
    /// The length of an optimal solution, or `None` if the position is unsolvable.
    pub distance: Option<u32>,
    /// One optimal solution. Also `None` if the position is unsolvable.
    pub solution: Option<Vec<Move>>,
    /// Every move that lowers the distance.
    pub best_moves: Option<Vec<Move>>,
    /// The number of optimal solutions.
    pub optimal_solutions: Option<BigUint>,
    /// Shared by near-duplicates.
    pub family: Option<Id>,
    /// The position as a question for a language model.
    pub prompt: Option<String>,
    /// The number of positions that are reachable from this one, itself included.
    pub component_size: Option<u64>,
    /// The one-line form of the position after each legal move.
    pub successors: Option<Vec<String>>,
    /// The position as it is written to a file.
    pub(super) text: String,
}

/// A row with its position as text only, so that the code that writes it is not generic.
pub(super) type Record = Row<()>;

/// The value of one field of a row.
pub(super) enum Value<'a> {
    Null,
    Id(Id),
    Text(&'a str),
    Distance(u32),
    Size(u64),
    SolutionCount(&'a BigUint),
    Moves(&'a [Move]),
    Positions(&'a [String]),
}

impl<P> Row<P> {
    /// Creates a row with no optional field. `text` is the one-line form of `position`.
    pub(super) fn new(id: Id, position: P, distance: Option<u32>, text: String) -> Self {
        Self {
            id,
            position,
            distance,
            solution: None,
            best_moves: None,
            optimal_solutions: None,
            family: None,
            prompt: None,
            component_size: None,
            successors: None,
            text,
        }
    }

    /// Converts the position to another type.
    pub(crate) fn map<Q>(self, convert: impl FnOnce(P) -> Q) -> Row<Q> {
        Row {
            id: self.id,
            position: convert(self.position),
            distance: self.distance,
            solution: self.solution,
            best_moves: self.best_moves,
            optimal_solutions: self.optimal_solutions,
            family: self.family,
            prompt: self.prompt,
            component_size: self.component_size,
            successors: self.successors,
            text: self.text,
        }
    }
}

impl Record {
    #[inline]
    pub(super) fn get_value(&self, field: Field, metric: Metric) -> Value<'_> {
        let value = match field {
            Field::Id => Some(Value::Id(self.id)),
            Field::Position => Some(Value::Text(&self.text)),
            Field::Metric => Some(Value::Text(metric.name())),
            Field::Distance => self.distance.map(Value::Distance),
            Field::Solution => self.solution.as_deref().map(Value::Moves),
            Field::BestMoves => self.best_moves.as_deref().map(Value::Moves),
            Field::OptimalSolutions => self.optimal_solutions.as_ref().map(Value::SolutionCount),
            Field::Family => self.family.map(Value::Id),
            Field::Prompt => self.prompt.as_deref().map(Value::Text),
            Field::ComponentSize => self.component_size.map(Value::Size),
            Field::Successors => self.successors.as_deref().map(Value::Positions),
        };
        value.unwrap_or(Value::Null)
    }
}
