//! The editor's tools for Cube. Every edit gives a valid position, so `Cube` is its own board type.

use super::rules::CubeState;
use super::surface::{Params, Surface};
use super::{Cube, Solid, drawing};
use crate::error::{Result, position_error};
use crate::model::editor::{EditableBoard, Gesture, Point, Tool};
use crate::model::{Colour, Drawing, Puzzle};
use crate::util::bits::{mask_from_bits, set_bits};

impl EditableBoard for Cube {
    type Position = Self;
    const TOOLS: &'static [Tool<Self>] = &[
        Tool {
            name: "Paint",
            help: "Paint cells or the solid's faces. Start on a blue one to clean them.",
            gesture: Gesture::Stroke,
            apply: Self::toggle_paint,
        },
        Tool {
            name: "Start",
            help: "Stand the solid on a cell.",
            gesture: Gesture::Picks(&["Pick a cell."]),
            apply: |cube, cells| cube.set_start(cells[0]),
        },
        Tool {
            name: "Cube",
            help: "Start a new board with the cube.",
            gesture: Gesture::Toggle(|cube| cube.params.solid == Solid::Cube),
            apply: |cube, _| cube.select_solid(Solid::Cube, "c4x4#1"),
        },
        Tool {
            name: "Tetrahedron",
            help: "Start a new board with the tetrahedron.",
            gesture: Gesture::Toggle(|cube| cube.params.solid == Solid::Tetrahedron),
            apply: |cube, _| cube.select_solid(Solid::Tetrahedron, "t1x2#1"),
        },
        Tool {
            name: "Octahedron",
            help: "Start a new board with the octahedron.",
            gesture: Gesture::Toggle(|cube| cube.params.solid == Solid::Octahedron),
            apply: |cube, _| cube.select_solid(Solid::Octahedron, "o2x2#1"),
        },
        Tool {
            name: "Clear",
            help: "Remove all the paint.",
            gesture: Gesture::Press,
            apply: |cube, _| {
                (cube.paint.squares, cube.paint.faces) = (0, 0);
                Ok(())
            },
        },
    ];

    fn from_position(position: &Self) -> Self {
        position.clone()
    }

    fn parse_draft(text: &str) -> Result<Self> {
        Self::parse(text)
    }

    fn to_position(&self) -> Result<Self> {
        Ok(self.clone())
    }

    fn draw_incomplete(&self) -> Drawing {
        self.draw(None)
    }

    fn editable_cells(&self) -> Vec<Point> {
        [self.cell_points(), self.face_points()].concat()
    }

    fn size(&self) -> (usize, usize) {
        self.params.size
    }

    /// Painted cells and the solid keep their coordinates in the drawing, where those still exist.
    fn resize(&mut self, width_change: isize, height_change: isize) -> Result<()> {
        let (width, height) = self.params.size;
        let size = (
            width.saturating_add_signed(width_change),
            height.saturating_add_signed(height_change),
        );
        let old_points = self.cell_points();
        self.params = Params::new(self.params.solid, size)?;
        let new_points = self.cell_points();
        let find_new_index =
            |cell: usize| new_points.iter().position(|&point| point == old_points[cell]);
        self.paint.squares =
            mask_from_bits(set_bits(self.paint.squares).filter_map(find_new_index));
        self.paint.cell = find_new_index(self.paint.cell.into()).unwrap_or(0) as u8;
        Ok(())
    }
}

impl Cube {
    /// Returns the coordinates of each board cell in the drawing.
    fn cell_points(&self) -> Vec<Point> {
        drawing::compute_cell_coordinates(&Surface::new(self.params))
    }

    /// Returns the coordinates of each face in the drawing. They are found by painting only that
    /// face, and looking for the blue figure.
    fn face_points(&self) -> Vec<Point> {
        let surface = Surface::new(self.params);
        let locate_face = |face: usize| {
            let one_face = CubeState { squares: 0, faces: 1 << face, ..self.paint };
            let figures = drawing::draw_position(&surface, one_face, false).figures;
            figures.iter().find(|figure| figure.colour == Colour::BLUE).map(|face| face.cells[0])
        };
        (0..self.params.face_count()).filter_map(locate_face).collect()
    }

    /// Paints the cells and faces in `stroke`, or clears them if the first is painted.
    fn toggle_paint(&mut self, stroke: &[Point]) -> Result<()> {
        let (cell_points, face_points) = (self.cell_points(), self.face_points());
        let to_mask = |points: &[Point], selected: &[Point]| {
            mask_from_bits((0..points.len()).filter(|&index| selected.contains(&points[index])))
        };
        let to_masks =
            |selected| (to_mask(&cell_points, selected), to_mask(&face_points, selected) as u8);
        let ((first_square, first_face), (squares, faces)) =
            (to_masks(&stroke[..1]), to_masks(stroke));
        let paint = &mut self.paint;
        let starts_on_blue = paint.squares & first_square != 0 || paint.faces & first_face != 0;
        (paint.squares, paint.faces) = match starts_on_blue {
            true => (paint.squares & !squares, paint.faces & !faces),
            false => (paint.squares | squares, paint.faces | faces),
        };
        Ok(())
    }

    fn set_start(&mut self, point: Point) -> Result<()> {
        let cell = self.cell_points().iter().position(|&cell| cell == point);
        self.paint.cell =
            cell.ok_or_else(|| position_error!("that is a face of the solid, not a cell"))? as u8;
        Ok(())
    }

    /// Replaces the board with the one that `seed` names, unless its solid is `solid` already.
    fn select_solid(&mut self, solid: Solid, seed: &str) -> Result<()> {
        if self.params.solid != solid {
            *self = Self::parse(seed)?;
        }
        Ok(())
    }
}
