//! Observations and environments for a puzzle that is chosen at run time.

use super::{AnyPosition, AnyTablebase, PuzzleInfo, Variant};
use crate::error::{Error, Result};
use crate::model::{Puzzle, TensorShape, TrainingConfig};
use crate::rl::{self, Environment, InstancePool};
use crate::solver::Tablebase;

impl AnyPosition {
    /// See [`rl::observation_shape`].
    pub fn observation_shape(&self) -> Result<TensorShape> {
        dispatch!(Self, self, position => rl::observation_shape(position))
    }

    /// See [`rl::write_observation`].
    pub fn write_observation(&self, shape: TensorShape, out: &mut [u8]) -> Result<()> {
        dispatch!(Self, self, position => rl::write_observation(position, shape, out))
    }
}

impl PuzzleInfo {
    /// The puzzle's settings for training, or `None` if it has no encoder.
    pub fn training_config(&self) -> Option<TrainingConfig> {
        macro_rules! list_configs {
            ([$($module:ident::$puzzle:ident,)*]) => {
                [$(get_named_config::<crate::puzzles::$module::$puzzle>(),)*]
            };
        }
        fn get_named_config<P: Puzzle>() -> (&'static str, Option<TrainingConfig>) {
            (P::NAME, P::ENCODER.map(|encoder| encoder.training_config()))
        }
        with_puzzles!(list_configs! {}).into_iter().find(|&(name, _)| name == self.name)?.1
    }
}

impl AnyTablebase {
    /// Returns a clone in the metric in which each action is one move.
    pub fn with_action_metric(&self) -> Result<Self> {
        dispatch!(Self, self, tables => rl::with_action_metric(tables).map(Self::from))
    }

    /// The size of the action space that goes with observations of `shape`.
    pub fn action_count(&self, shape: TensorShape) -> Result<usize> {
        fn count_actions<P: Puzzle>(_: &Tablebase<P>, shape: TensorShape) -> Result<usize> {
            Ok(rl::get_encoder::<P>()?.action_count(shape))
        }
        dispatch!(Self, self, tables => count_actions(tables, shape))
    }

    /// See [`InstancePool::sample`].
    pub fn sample_pool(
        &self,
        like: Option<&AnyPosition>,
        options: &[(&str, &str)],
    ) -> Result<InstancePool> {
        dispatch!(Self, self, tables => {
            InstancePool::sample(tables, like.map(Variant::downcast_position).transpose()?, options)
        })
    }

    /// See [`Environment::reset_to_position`].
    pub fn reset_environment(
        &self,
        environment: &mut Environment,
        position: &AnyPosition,
    ) -> Result<()> {
        dispatch!(Self, self, tables => {
            environment.reset_to_position(tables, Variant::downcast_position(position)?)
        })
    }

    /// Parses each of `texts`, and writes its [mask of optimal actions](rl::write_best_actions) to
    /// the next [`action_count`](Self::action_count) bytes of `masks`. It stops at the first error,
    /// and returns that with the index of its text.
    pub fn write_best_actions(
        &self,
        texts: &[&str],
        shape: TensorShape,
        masks: &mut [u8],
    ) -> Result<(), (usize, Error)> {
        fn write_masks<P: Puzzle>(
            tables: &Tablebase<P>,
            texts: &[&str],
            shape: TensorShape,
            masks: &mut [u8],
            completed_count: &mut usize,
        ) -> Result<()> {
            let tables = rl::with_action_metric(tables)?;
            let mask_len = rl::get_encoder::<P>()?.action_count(shape);
            for (text, mask) in texts.iter().zip(masks.chunks_mut(mask_len.max(1))) {
                tables.monitor.cancel.check()?;
                rl::write_best_actions(&tables, &P::parse(text)?, shape, mask)?;
                *completed_count += 1;
            }
            Ok(())
        }
        let mut index = 0;
        self.guarded(|| {
            dispatch!(Self, self, tables => write_masks(tables, texts, shape, masks, &mut index))
        })
        .map_err(|error| (index, error))
    }
}
