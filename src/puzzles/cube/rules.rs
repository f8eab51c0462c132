//! Rolling, and the exchange of paint.

use std::sync::Arc;

use super::Solid;
use super::index::PaintIndex;
use super::surface::{FaceMap, MAX_CLASSES, Surface};
use crate::error::Result;
use crate::index::Index;
use crate::model::{BoxedSpace, Direction, Rules, Symmetry};
use crate::util::bits::low_bits_mask;

/// Where the solid and the paint are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CubeState {
    pub(super) squares: u64,
    pub(super) cell: u8,
    pub(super) faces: u8,
}

impl CubeState {
    /// Swaps the colours of the bottom face and the solid's cell. It is its own inverse.
    #[inline(always)]
    pub(super) fn swap_paint(self) -> Self {
        let differs = (self.squares >> self.cell ^ u64::from(self.faces)) & 1;
        Self {
            squares: self.squares ^ differs << self.cell,
            faces: self.faces ^ differs as u8,
            ..self
        }
    }

    /// Returns the state after a roll in direction `to`, or `None` at the edge of the grid.
    #[inline(always)]
    pub(super) fn roll_solid(self, surface: &Surface, to: Direction) -> Option<Self> {
        let cell = surface.neighbours[usize::from(self.cell)][to as usize]?;
        let faces = surface.rolls[to as usize][usize::from(self.faces)];
        Some(Self { cell, faces, ..self }.swap_paint())
    }

    /// The number of painted cells and faces in each class.
    #[inline(always)]
    pub(super) fn paint_counts(self, surface: &Surface) -> [u8; MAX_CLASSES] {
        let faces = surface.class_faces[usize::from(self.cell)];
        let paint_count = |class: usize| {
            (self.squares & surface.class_cells[class]).count_ones()
                + (self.faces & faces[class]).count_ones()
        };
        std::array::from_fn(|class| {
            if class < surface.params.class_count() { paint_count(class) as u8 } else { 0 }
        })
    }
}

/// The rules for one solid, grid and amount of paint.
pub struct CubeRules {
    pub(super) surface: Surface,
    /// The number of painted cells and faces in each class. No move changes it.
    pub(super) paint_counts: [u8; MAX_CLASSES],
    pub(super) symmetries: Vec<Symmetry>,
    /// For each symmetry, its effect on the faces, on cells that point down and up.
    face_maps: Vec<[FaceMap; 2]>,
}

/// Returns the paint counts of a standard game, which has one painted cell for each face.
pub fn get_standard_paint_counts(surface: &Surface) -> [u8; MAX_CLASSES] {
    let (faces, classes) = (surface.params.face_count(), surface.params.class_count());
    std::array::from_fn(|class| if class < classes { (faces / classes) as u8 } else { 0 })
}

impl CubeRules {
    pub(super) fn new(surface: Surface, paint_counts: [u8; MAX_CLASSES]) -> Self {
        let mut symmetries = surface.find_symmetries();
        let classes = || surface.class_cells.iter().zip(paint_counts);
        symmetries.retain(|symmetry| {
            classes().all(|(&cells, paint_count)| {
                classes().any(|other| other == (&symmetry.masks.permute_bits(cells), paint_count))
            })
        });
        let face_maps = symmetries.iter().map(|symmetry| {
            let find_cell_pointing = |points_up| {
                surface.cells.iter().position(|cell| cell.points_up == points_up).unwrap_or(0)
            };
            [false, true]
                .map(|points_up| surface.map_faces(symmetry, find_cell_pointing(points_up)))
        });
        Self { face_maps: face_maps.collect(), surface, paint_counts, symmetries }
    }

    /// Returns the image of a state under the symmetry at index `symmetry`.
    #[inline(always)]
    pub(super) fn apply_symmetry(
        &self,
        symmetry: usize,
        CubeState { squares, cell, faces }: CubeState,
    ) -> CubeState {
        let face_map =
            &self.face_maps[symmetry][usize::from(self.surface.cells[usize::from(cell)].points_up)];
        let Symmetry { cells, masks, .. } = &self.symmetries[symmetry];
        CubeState {
            squares: masks.permute_bits(squares),
            cell: cells[usize::from(cell)] as u8,
            faces: face_map[usize::from(faces)],
        }
    }

    /// The mask of all the faces.
    pub(super) fn all_faces(&self) -> u8 {
        low_bits_mask(self.surface.params.face_count() as u64) as u8
    }
}

impl Rules for CubeRules {
    type State = CubeState;
    type Move = Direction;

    fn name(&self) -> String {
        let params = self.surface.params;
        if self.paint_counts == get_standard_paint_counts(&self.surface) {
            return format!("cube-{params}");
        }
        let paint_counts: Vec<String> =
            self.paint_counts[..params.class_count()].iter().map(u8::to_string).collect();
        format!("cube-{params}-{}blue", paint_counts.join("."))
    }

    #[inline(always)]
    fn is_goal(&self, paint: CubeState) -> bool {
        paint.faces == self.all_faces()
    }

    #[inline(always)]
    fn successors(&self, paint: CubeState, mut visit: impl FnMut(Direction, CubeState)) {
        for to in Direction::ALL.into_iter().filter(|_| !self.is_goal(paint)) {
            if let Some(next) = paint.roll_solid(&self.surface, to) {
                visit(to, next);
            }
        }
    }

    fn for_each_image(&self, paint: CubeState, mut visit: impl FnMut(CubeState)) {
        (1..self.symmetries.len()).for_each(|symmetry| visit(self.apply_symmetry(symmetry, paint)));
    }

    fn is_standard(&self) -> bool {
        (self.surface.params.solid, self.surface.params.size) == (Solid::Cube, (4, 4))
    }

    fn space(self: &Arc<Self>, _: usize, _: &Index) -> Result<BoxedSpace<Self>> {
        Ok(Box::new(PaintIndex::new(self)?))
    }
}
