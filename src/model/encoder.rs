//! The optional encoding of a puzzle for machine learning: observations and numbered actions.

use std::fmt;

use super::{Direction, Metric, Rules, Scope, Tabulate};
use crate::error::{Result, require};

/// Encodes a puzzle's positions as planes of 0s and 1s, and its moves as action indexes.
///
/// A puzzle whose [`ENCODER`](crate::Puzzle::ENCODER) is set has the environments of
/// [`rl`](crate::rl). An observation must hold all that decides the moves and the distance, and
/// must keep its meaning when it is padded with zeros: below, to the right, or with further planes.
/// Neither an observation nor an action may depend on the labels of interchangeable pieces.
pub trait Encoder<P: Tabulate>: Sync {
    /// The metric of the actions, and the defaults for training.
    fn training_config(&self) -> TrainingConfig;

    /// The smallest shape that holds the observation of `position`.
    fn observation_shape(&self, position: &P) -> TensorShape;

    /// A shape that holds every position of `scope`, for puzzles whose positions differ in shape.
    /// It keeps an environment's shape independent of which instances were sampled.
    fn scope_shape(&self, _scope: &Scope) -> TensorShape {
        TensorShape::default()
    }

    /// Sets the cells of `position` in `planes`, which are zeroed and large enough.
    fn write_observation(&self, position: &P, planes: &mut Planes<'_>);

    /// The size of the action space that goes with observations of `shape`.
    fn action_count(&self, shape: TensorShape) -> usize;

    /// The action index of `played`, a legal move of `position`.
    fn encode_move(
        &self,
        position: &P,
        shape: TensorShape,
        played: <P::Rules as Rules>::Move,
    ) -> usize;
}

/// A puzzle's settings for environments and training datasets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct TrainingConfig {
    /// The metric in which each action is one move.
    pub metric: Metric,
    /// The default [export options](crate::Export::set), unless a position selects the space.
    pub export_options: &'static [(&'static str, &'static str)],
    /// How many instances an environment samples by default.
    pub pool_size: u64,
    /// How many instances a lazily generated dataset samples at a time.
    pub page_size: u64,
    /// The default step limit of an episode: several times the largest default distance.
    pub max_episode_steps: u32,
    /// The increasing distances, in the standard metric, that bound the levels of a curriculum.
    pub curriculum_distances: &'static [u32],
}

impl TrainingConfig {
    /// The settings for a puzzle whose instances are cheap to sample, as they are from a table.
    pub const fn new(
        metric: Metric,
        max_episode_steps: u32,
        curriculum_distances: &'static [u32],
    ) -> Self {
        Self {
            metric,
            export_options: &[],
            pool_size: 50_000,
            page_size: 1024,
            max_episode_steps,
            curriculum_distances,
        }
    }
}

/// The dimensions of an observation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TensorShape {
    /// The number of planes.
    pub planes: usize,
    /// The height of each plane.
    pub rows: usize,
    /// The width of each plane.
    pub columns: usize,
}

impl TensorShape {
    /// The number of elements, which are one byte each.
    pub fn element_count(self) -> usize {
        self.planes * self.rows * self.columns
    }

    /// The smallest shape that contains both.
    pub fn union(self, other: Self) -> Self {
        Self {
            planes: self.planes.max(other.planes),
            rows: self.rows.max(other.rows),
            columns: self.columns.max(other.columns),
        }
    }

    /// Fails if any dimension exceeds that of `outer`.
    pub(crate) fn check_fits(self, outer: Self) -> Result<()> {
        require!(outer.union(self) == outer, "the position needs the shape {self}, not {outer}");
        Ok(())
    }

    /// The number of actions if there is one for each cell and direction.
    pub fn cell_action_count(self) -> usize {
        self.rows * self.columns * Direction::ALL.len()
    }

    /// The action `4 * cell + direction` that moves the piece at `from` towards `to`, in the same
    /// row or column. `from` and `to` are row-major indexes on a board of `width` columns, whereas
    /// `cell` counts this shape's columns.
    #[inline(always)]
    pub fn encode_cell_action(self, width: usize, from: usize, to: usize) -> usize {
        let is_horizontal = from.abs_diff(to) < width;
        let direction = match (to < from, is_horizontal) {
            (true, false) => Direction::Up,
            (false, false) => Direction::Down,
            (true, true) => Direction::Left,
            (false, true) => Direction::Right,
        };
        let padding = self.columns - width;
        let cell = if padding == 0 { from } else { from + from / width * padding };
        cell * Direction::ALL.len() + direction as usize
    }
}

impl fmt::Display for TensorShape {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "({}, {}, {})", self.planes, self.rows, self.columns)
    }
}

/// The buffer that an [`Encoder`] writes one observation to.
#[derive(Debug)]
pub struct Planes<'a> {
    shape: TensorShape,
    bytes: &'a mut [u8],
}

impl<'a> Planes<'a> {
    /// Fills `bytes` with zeros, and views them as planes of `shape`.
    pub(crate) fn new_zeroed(shape: TensorShape, bytes: &'a mut [u8]) -> Self {
        assert_eq!(bytes.len(), shape.element_count(), "an observation of shape {shape}");
        bytes.fill(0);
        Self { shape, bytes }
    }

    /// Sets one cell of `plane` to 1.
    #[inline(always)]
    pub fn set_cell(&mut self, plane: usize, (column, row): (usize, usize)) {
        self.bytes[(plane * self.shape.rows + row) * self.shape.columns + column] = 1;
    }

    /// Sets `cells` of `plane` to 1. They are row-major indexes on a board of `width` columns.
    #[inline(always)]
    pub fn set_cells(&mut self, plane: usize, width: usize, cells: impl Iterator<Item = usize>) {
        let TensorShape { rows, columns, .. } = self.shape;
        let (plane, padding) = (&mut self.bytes[plane * rows * columns..], columns - width);
        match padding {
            0 => cells.for_each(|cell| plane[cell] = 1),
            _ => cells.for_each(|cell| plane[cell + cell / width * padding] = 1),
        }
    }
}
