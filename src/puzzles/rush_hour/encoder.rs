//! Rush Hour's observations and actions, for training. The observations are those of sliding
//! blocks. An action moves one car by any distance, so that it counts as the catalog's distances
//! do.

use super::RushHour;
use crate::model::{Encoder, Metric, Planes, Rules, Tabulate, TensorShape, TrainingConfig};
use crate::puzzles::sliding::encoder::{KlotskiEncoder, get_move_coordinates};

pub struct RushHourEncoder;

impl Encoder<RushHour> for RushHourEncoder {
    fn training_config(&self) -> TrainingConfig {
        // The largest distance on the default 5x5 board is 20 moves.
        let config = TrainingConfig::new(Metric::Moves, 200, &[1, 4, 7, 10, 13, 16, 20]);
        // The 6x6 catalog is not built implicitly, and each instance needs a search of its own.
        TrainingConfig {
            export_options: &[("size", "5x5")],
            pool_size: 1000,
            page_size: 64,
            ..config
        }
    }

    fn observation_shape(&self, position: &RushHour) -> TensorShape {
        KlotskiEncoder.observation_shape(&position.0)
    }

    fn write_observation(&self, position: &RushHour, planes: &mut Planes<'_>) {
        KlotskiEncoder.write_observation(&position.0, planes);
    }

    fn action_count(&self, shape: TensorShape) -> usize {
        shape.rows * shape.columns * shape.columns.max(shape.rows)
    }

    fn encode_move(
        &self,
        position: &RushHour,
        shape: TensorShape,
        played: <<RushHour as Tabulate>::Rules as Rules>::Move,
    ) -> usize {
        let [(column, row), (target_column, target_row)] =
            get_move_coordinates(&position.0, played);
        // A car has one axis, so one coordinate identifies its destination.
        let target = if row == target_row { target_column } else { target_row };
        (row * shape.columns + column) * shape.columns.max(shape.rows) + target
    }
}
