//! The grids of squares and triangles, and how a roll permutes each solid's faces.
//!
//! Faces are numbered relative to the solid's cell, and face 0 is the bottom:
//! - cube: 1 is the top, and 2 to 5 look up, down, left and right;
//! - tetrahedron: 1 to 3 rise from the cell's left, right and horizontal edges;
//! - octahedron: a set of those edges, as bits 0 to 2, is the face reached by crossing them.

use std::fmt;

use super::Solid;
use crate::error::{Result, require};
use crate::model::{Direction, Symmetry, find_symmetries};
use crate::puzzles::grid::MAX_CELLS;
use crate::util::bits::{mask_from_bits, set_bits, subsets};

/// The most classes that a solid has. A *class* is a set of cells, with the faces that can land on
/// them.
pub const MAX_CLASSES: usize = 4;
const LEFT_EDGE: usize = 0;
const RIGHT_EDGE: usize = 1;
const HORIZONTAL_EDGE: usize = 2;

/// A game's parameters, such as `c4x4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Params {
    pub solid: Solid,
    pub size: (usize, usize),
}

impl Params {
    /// Checks that the grid suits the solid, and is small enough for a table.
    #[inline(always)]
    pub fn new(solid: Solid, size: (usize, usize)) -> Result<Self> {
        let params = Self { solid, size };
        let (d1, d2) = (size.0 as f64, size.1 as f64);
        let cells = if solid == Solid::Cube { d1 * d2 } else { d1 * d1 + d2 * d2 + 4.0 * d1 * d2 };
        let faces = params.face_count();
        require!(
            solid != Solid::Cube || size.0.min(size.1) >= 2,
            "`{params}`: each side must be at least 2"
        );
        require!(
            cells > faces as f64,
            "`{params}` has {cells} cells, and needs more than its solid's {faces} faces"
        );
        let estimate_states = || cells * subsets::estimate_binomial(cells + faces as f64, faces);
        require!(
            solid != Solid::Icosahedron,
            "`{params}` has {:.1e} states, which is too many for any table",
            estimate_states()
        );
        require!(
            cells <= MAX_CELLS as f64,
            "`{params}` has {cells} cells and {:.1e} states: the limit is {MAX_CELLS} cells",
            estimate_states()
        );
        Ok(params)
    }

    /// The number of faces.
    pub fn face_count(self) -> usize {
        match self.solid {
            Solid::Cube => 6,
            Solid::Tetrahedron => 4,
            Solid::Octahedron => 8,
            Solid::Icosahedron => 20,
        }
    }

    /// The number of classes. Paint never moves from one class to another.
    pub fn class_count(self) -> usize {
        match self.solid {
            Solid::Tetrahedron => 4,
            Solid::Octahedron => 2,
            _ => 1,
        }
    }

    /// The number of cells.
    pub fn cell_count(self) -> usize {
        let (d1, d2) = self.size;
        if self.solid == Solid::Cube { d1 * d2 } else { d1 * d1 + d2 * d2 + 4 * d1 * d2 }
    }
}

impl fmt::Display for Params {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}x{}", &self.solid.name()[..1], self.size.0, self.size.1)
    }
}

/// Where a cell is. On triangles, neighbours in a row are one apart in `x`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Cell {
    pub x: isize,
    pub row: isize,
    pub points_up: bool,
}

impl Cell {
    /// Returns the cell one step away in direction `to`, whether or not it is on the grid.
    pub fn get_adjacent(self, to: Direction, triangular: bool) -> Self {
        let (dx, dy) = to.offset();
        Self { x: self.x + dx, row: self.row + dy, points_up: self.points_up ^ triangular }
    }

    /// For each of a triangle's edges, the direction that crosses it.
    pub fn edge_directions(self) -> [Direction; 3] {
        [
            Direction::Left,
            Direction::Right,
            if self.points_up { Direction::Down } else { Direction::Up },
        ]
    }
}

/// Maps each mask of faces to its image.
pub type FaceMap = [u8; 256];

/// A grid, with the look-up tables for rolling a solid on it.
pub struct Surface {
    pub params: Params,
    pub cells: Vec<Cell>,
    /// For each cell and direction, the adjacent cell.
    pub neighbours: Vec<[Option<u8>; 4]>,
    /// For each direction, the effect of a roll on the faces.
    pub rolls: [FaceMap; 4],
    /// The cells of each class.
    pub class_cells: [u64; MAX_CLASSES],
    /// With the solid on each cell, the faces of each class.
    pub class_faces: Vec<[u8; MAX_CLASSES]>,
}

/// The cells in the order of a game ID. Each row of triangles numbers those that point down first,
/// and the rows widen for `d2` rows and then narrow. This is `t1x2`:
///
/// ```text
///        △1  ▽0  △2
///    △5  ▽3  △6  ▽4  △7
///    ▽8  △11 ▽9  △12 ▽10
/// x  -2  -1  0   1   2
/// ```
fn create_cell_list(Params { solid, size: (d1, d2) }: Params) -> Vec<Cell> {
    let (d1, d2) = (d1 as isize, d2 as isize);
    if solid == Solid::Cube {
        return (0..d1 * d2)
            .map(|cell| Cell { x: cell % d1, row: cell / d1, points_up: false })
            .collect();
    }
    let create_row = |row| {
        let widens = row < d2;
        let down = if widens { d1 + row } else { d1 + 2 * d2 - row };
        let up = if widens { down + 1 } else { down - 1 };
        let create_cells = move |count, points_up| {
            (0..count).map(move |i| Cell { x: 2 * i - (count - 1), row, points_up })
        };
        create_cells(down, false).chain(create_cells(up, true))
    };
    (0..d1 + d2).flat_map(create_row).collect()
}

/// The face of a tetrahedron that lands on a cell, however it gets there. `column` counts from a
/// triangle in row 0 that points down. The pattern repeats every four columns and rows:
///
/// ```text
/// row 0   0 1 2 3
/// row 1   0 3 2 1
/// row 2   2 3 0 1
/// row 3   2 1 0 3
/// ```
fn get_tetrahedron_class(column: isize, row: isize) -> usize {
    // Two cells that share a horizontal edge swap 0 with 2, or 1 with 3. Such edges lie below the
    // odd rows in even columns, and below the even rows in odd columns.
    let horizontal_edges_above = (row + column.rem_euclid(2)).div_euclid(2);
    (column + 2 * horizontal_edges_above).rem_euclid(4) as usize
}

impl Surface {
    pub fn new(params: Params) -> Self {
        let (cells, triangular) = (create_cell_list(params), params.solid != Solid::Cube);
        let neighbours = cells.iter().map(|cell| {
            let find =
                |to| cells.iter().position(|&other| other == cell.get_adjacent(to, triangular));
            let has_edge = |to| !triangular || cell.edge_directions().contains(&to);
            Direction::ALL.map(|to| find(to).filter(|_| has_edge(to)).map(|index| index as u8))
        });
        let class = |cell: Cell| match params.solid {
            Solid::Tetrahedron => {
                let first_pointing_down = cells[0].x - isize::from(cells[0].points_up);
                get_tetrahedron_class(cell.x - first_pointing_down, cell.row)
            }
            Solid::Octahedron => usize::from(!cell.points_up),
            _ => 0,
        };
        // A face has the class of the cells that it can land on.
        let face_class = |cell: Cell, face: usize| match params.solid {
            Solid::Tetrahedron if face > 0 => {
                class(cell.get_adjacent(cell.edge_directions()[face - 1], true))
            }
            Solid::Octahedron => {
                let rolls_to_land = face.count_ones() as usize;
                (class(cell) + rolls_to_land) % 2
            }
            _ => class(cell),
        };
        let class_faces = cells.iter().map(|&cell| {
            std::array::from_fn(|class_index| {
                mask_from_bits(
                    (0..params.face_count()).filter(|&f| face_class(cell, f) == class_index),
                ) as u8
            })
        });
        Self {
            params,
            neighbours: neighbours.collect(),
            rolls: Direction::ALL
                .map(|to| build_face_map(params, |face| roll_face(params.solid, face, to))),
            class_cells: std::array::from_fn(|class_index| {
                mask_from_bits((0..cells.len()).filter(|&index| class(cells[index]) == class_index))
            }),
            class_faces: class_faces.collect(),
            cells,
        }
    }

    pub fn is_triangular(&self) -> bool {
        self.params.solid != Solid::Cube
    }

    /// Returns the centre of `cell`, where an edge has length 1.
    fn get_centre(&self, cell: Cell) -> [f64; 2] {
        let (x, row) = (cell.x as f64, cell.row as f64);
        match self.is_triangular() {
            true => {
                let row_height = 0.75f64.sqrt();
                // A triangle that points up has its centre a third of a row lower.
                let lower = f64::from(cell.points_up) / 3.0;
                [x / 2.0, (row + lower) * row_height]
            }
            false => [x, row],
        }
    }

    /// Returns the rotations and reflections that map the grid to itself.
    pub fn find_symmetries(&self) -> Vec<Symmetry> {
        let centres: Vec<_> = self.cells.iter().map(|&cell| self.get_centre(cell)).collect();
        find_symmetries(&centres, if self.is_triangular() { 6 } else { 4 })
    }

    /// Returns the effect of `symmetry` on the faces of a solid on `cell`.
    pub fn map_faces(&self, symmetry: &Symmetry, cell: usize) -> FaceMap {
        // Each edge of a cell, as the vector from its centre to its neighbour's.
        let normals = |cell: usize| -> Vec<[f64; 2]> {
            let (cell, triangular) = (self.cells[cell], self.is_triangular());
            let edge_directions =
                if triangular { &cell.edge_directions()[..] } else { &Direction::ALL[..] };
            let [x, y] = self.get_centre(cell);
            edge_directions
                .iter()
                .map(|&to| self.get_centre(cell.get_adjacent(to, triangular)))
                .map(|p| [p[0] - x, p[1] - y])
                .collect()
        };
        let (source_normals, image_normals) = (normals(cell), normals(symmetry.cells[cell]));
        let edge = |edge: usize| {
            symmetry
                .isometry
                .find_image(source_normals[edge], &image_normals)
                .expect("edges map to edges")
        };
        build_face_map(self.params, |face| relabel_face(self.params.solid, face, edge))
    }
}

/// Builds the map of face masks from the `image` of each face.
fn build_face_map(params: Params, image: impl Fn(usize) -> usize) -> FaceMap {
    let images: Vec<usize> = (0..params.face_count()).map(image).collect();
    std::array::from_fn(|faces| {
        mask_from_bits(set_bits(faces as u64).filter_map(|face| images.get(face).copied())) as u8
    })
}

/// Returns the index of `face` after the cell's edges are permuted by `edge`.
fn relabel_face(solid: Solid, face: usize, edge: impl Fn(usize) -> usize) -> usize {
    match solid {
        Solid::Cube if face >= 2 => 2 + edge(face - 2),
        Solid::Tetrahedron if face >= 1 => 1 + edge(face - 1),
        Solid::Octahedron => mask_from_bits(set_bits(face as u64).map(edge)) as usize,
        _ => face,
    }
}

/// Returns the index of `face` after a roll in direction `to`.
fn roll_face(solid: Solid, face: usize, to: Direction) -> usize {
    if solid == Solid::Cube {
        // Four faces each advance one step in a cycle, and the two at the sides keep their indexes.
        let (bottom, top, front, back) = (0, 1, 2 + to as usize, 2 + to.opposite() as usize);
        let cycle = [front, bottom, back, top];
        return cycle
            .iter()
            .position(|&other| other == face)
            .map_or(face, |index| cycle[(index + 1) % 4]);
    }
    // The next triangle is this one mirrored in the edge that is crossed. `mirrored` has the
    // new indexes of the left, right and horizontal edges.
    let (crossed, mirrored) = match to {
        Direction::Left => (LEFT_EDGE, [RIGHT_EDGE, HORIZONTAL_EDGE, LEFT_EDGE]),
        Direction::Right => (RIGHT_EDGE, [HORIZONTAL_EDGE, LEFT_EDGE, RIGHT_EDGE]),
        _ => (HORIZONTAL_EDGE, [LEFT_EDGE, RIGHT_EDGE, HORIZONTAL_EDGE]),
    };
    let rolled_face = match solid {
        // Seen from the new bottom, the set of edges that leads to any face has that edge toggled.
        Solid::Octahedron => face ^ (1 << crossed),
        // A tetrahedron's bottom is swapped with the face on that edge.
        _ if face == 0 => 1 + crossed,
        _ if face == 1 + crossed => 0,
        _ => face,
    };
    relabel_face(solid, rolled_face, |edge| mirrored[edge])
}
