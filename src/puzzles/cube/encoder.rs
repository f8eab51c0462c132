//! Cube's observations and actions, for training.

use std::cell::RefCell;

use super::rules::CubeState;
use super::surface::{Params, Surface};
use super::{Cube, Solid, drawing};
use crate::model::{Direction, Encoder, Metric, Planes, TensorShape, TrainingConfig};
use crate::util::bits::{low_bits_mask, set_bits};

const CELLS_PLANE: usize = 0;
const PAINTED_PLANE: usize = 1;
const SOLID_PLANE: usize = 2;
/// From this plane on, each face has one, which covers the grid if the face is painted. On a
/// triangular grid, one more follows with the cells that point up.
const FIRST_FACE_PLANE: usize = 3;

pub struct CubeEncoder;

impl Encoder<Cube> for CubeEncoder {
    fn training_config(&self) -> TrainingConfig {
        // The starts on the standard grid have distances from 6 to 17.
        TrainingConfig::new(Metric::Rolls, 200, &[6, 8, 10, 12, 14, 17])
    }

    fn observation_shape(&self, &Cube { params, .. }: &Cube) -> TensorShape {
        let (planes, (columns, rows)) = (FIRST_FACE_PLANE + params.face_count(), params.size);
        if params.solid == Solid::Cube {
            return TensorShape { planes, rows, columns };
        }
        let shape_containing =
            |&(x, y): &_| TensorShape { planes: planes + 1, rows: y + 1, columns: x + 1 };
        with_cell_coordinates(params, |coordinates| {
            let shapes = coordinates.iter().map(shape_containing);
            shapes.fold(TensorShape::default(), TensorShape::union)
        })
    }

    fn write_observation(&self, position: &Cube, planes: &mut Planes<'_>) {
        let params = position.params;
        if params.solid == Solid::Cube {
            return for_each_plane(position, |plane, cells| {
                planes.set_cells(plane, params.size.0, set_bits(cells));
            });
        }
        with_cell_coordinates(params, |coordinates| {
            for_each_plane(position, |plane, cells| {
                set_bits(cells).for_each(|cell| planes.set_cell(plane, coordinates[cell]));
            });
            let pointing_up = coordinates.iter().filter(|(x, y)| (x + y) % 2 == 0);
            pointing_up
                .for_each(|&cell| planes.set_cell(FIRST_FACE_PLANE + params.face_count(), cell));
        });
    }

    fn action_count(&self, _: TensorShape) -> usize {
        Direction::ALL.len()
    }

    #[inline(always)]
    fn encode_move(&self, _: &Cube, _: TensorShape, direction: Direction) -> usize {
        direction as usize
    }
}

/// Calls `visit` with the index and the cell mask of each plane, but those of unpainted faces.
fn for_each_plane(position: &Cube, mut visit: impl FnMut(usize, u64)) {
    let CubeState { squares, cell, faces } = position.paint;
    let all_cells = low_bits_mask(position.params.cell_count() as u64);
    visit(CELLS_PLANE, all_cells);
    visit(PAINTED_PLANE, squares);
    visit(SOLID_PLANE, 1 << cell);
    set_bits(u64::from(faces)).for_each(|face| visit(FIRST_FACE_PLANE + face, all_cells));
}

/// Calls `work` with the column and row of each cell of a triangular grid.
fn with_cell_coordinates<T>(params: Params, work: impl FnOnce(&[(usize, usize)]) -> T) -> T {
    type CacheEntry = (Params, Vec<(usize, usize)>);
    // Computing them takes far longer than a step, and successive positions share their grid.
    thread_local!(static CACHE: RefCell<Option<CacheEntry>> = const { RefCell::new(None) });
    CACHE.with_borrow_mut(|entry| {
        entry.take_if(|(cached_params, _)| *cached_params != params);
        work(
            &entry
                .get_or_insert_with(|| {
                    (params, drawing::compute_cell_coordinates(&Surface::new(params)))
                })
                .1,
        )
    })
}
