//! Lunar Lockout's observations and actions, for training.

use super::Lunar;
use super::rules::{RobotMove, Robots, get_centre_mask};
use crate::model::{Encoder, Metric, Planes, TensorShape, TrainingConfig};
use crate::util::bits::set_bits;

/// The floor, the centre, the reds and the helpers.
const PLANE_COUNT: usize = 4;

pub struct LunarEncoder;

impl Encoder<Lunar> for LunarEncoder {
    fn training_config(&self) -> TrainingConfig {
        // With six robots, the largest distance is 14 slides.
        TrainingConfig::new(Metric::Slides, 200, &[1, 3, 5, 7, 9, 11, 14])
    }

    fn observation_shape(&self, position: &Lunar) -> TensorShape {
        let grid = position.grid;
        TensorShape { planes: PLANE_COUNT, rows: grid.height, columns: grid.width }
    }

    fn write_observation(&self, position: &Lunar, planes: &mut Planes<'_>) {
        let (grid, Robots { reds, helpers }) = (position.grid, position.robots);
        let masks: [u64; PLANE_COUNT] = [grid.open, get_centre_mask(grid), reds, helpers];
        for (plane, cells) in masks.into_iter().enumerate() {
            planes.set_cells(plane, grid.width, set_bits(cells));
        }
    }

    fn action_count(&self, shape: TensorShape) -> usize {
        shape.cell_action_count()
    }

    #[inline(always)]
    fn encode_move(
        &self,
        position: &Lunar,
        shape: TensorShape,
        RobotMove { from, to }: RobotMove,
    ) -> usize {
        shape.encode_cell_action(position.grid.width, from, to)
    }
}
