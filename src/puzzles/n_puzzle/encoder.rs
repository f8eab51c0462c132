//! The n-puzzle's observations and actions, for training.
//!
//! Plane 0 is the board. Plane `1 + 2 * i` has the tiles that belong in row `i`, and plane
//! `2 + 2 * i` those that belong in column `i`. So an observation includes its goal, and keeps its
//! meaning when it is padded. An action is the direction in which a tile slides.

use super::NPuzzle;
use crate::model::{Direction, Encoder, Metric, Planes, TensorShape, TrainingConfig};

pub struct TileEncoder;

impl Encoder<NPuzzle> for TileEncoder {
    fn training_config(&self) -> TrainingConfig {
        // The largest distance on 3x3 is 31. On larger boards, each instance takes some searches.
        let config = TrainingConfig::new(Metric::Steps, 200, &[1, 5, 10, 15, 20, 25, 31]);
        TrainingConfig { pool_size: 2000, page_size: 256, ..config }
    }

    fn observation_shape(&self, position: &NPuzzle) -> TensorShape {
        let size = position.rules.size;
        let planes = 1 + 2 * size.width.max(size.height);
        TensorShape { planes, rows: size.height, columns: size.width }
    }

    fn write_observation(&self, NPuzzle { rules, tiles }: &NPuzzle, planes: &mut Planes<'_>) {
        let (size, goal_cells) = (rules.size, rules.find_goal_cells(tiles));
        for (cell, &goal_cell) in goal_cells[..size.cell_count()].iter().enumerate() {
            let point = size.coordinates(cell);
            planes.set_cell(0, point);
            if cell != usize::from(tiles.blank) {
                let (goal_column, goal_row) = size.coordinates(goal_cell.into());
                planes.set_cell(1 + 2 * goal_row, point);
                planes.set_cell(2 + 2 * goal_column, point);
            }
        }
    }

    fn action_count(&self, _: TensorShape) -> usize {
        Direction::ALL.len()
    }

    fn encode_move(&self, _: &NPuzzle, _: TensorShape, direction: Direction) -> usize {
        direction as usize
    }
}
