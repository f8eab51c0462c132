//! Finds a board's symmetries, and uses them to reduce the size of an index.

use std::f64::consts::PI;

use crate::util::bits::Permutation;

/// A point in the plane.
pub(crate) type Point = [f64; 2];

/// A rotation or reflection about the origin.
#[derive(Clone, Copy)]
pub(crate) struct Isometry {
    sin: f64,
    cos: f64,
    flip: f64,
}

impl Isometry {
    pub fn map_point(self, [x, y]: Point) -> Point {
        let x = x * self.flip;
        [x * self.cos - y * self.sin, x * self.sin + y * self.cos]
    }

    /// Returns the index in `points` of the image of `point`.
    pub fn find_image(self, point: Point, points: &[Point]) -> Option<usize> {
        let [x, y] = self.map_point(point);
        points.iter().position(|other| (other[0] - x).abs() + (other[1] - y).abs() < 1e-6)
    }
}

/// An isometry that maps a board onto itself.
pub(crate) struct Symmetry {
    pub isometry: Isometry,
    /// The image of each cell.
    pub cells: Vec<usize>,
    /// The same permutation, applied to masks of cells.
    pub masks: Permutation,
}

impl AsRef<[usize]> for Symmetry {
    fn as_ref(&self) -> &[usize] {
        &self.cells
    }
}

/// Returns the centers of a rectangle's cells, in row-major order.
pub(crate) fn grid_cell_centers(width: usize, height: usize) -> Vec<Point> {
    (0..width * height).map(|cell| [(cell % width) as f64, (cell / width) as f64]).collect()
}

/// Finds the symmetries of up to 64 cells on a lattice with `rotation_count`-fold rotational
/// symmetry. The identity is first, and the order is part of the file format.
pub(crate) fn find_symmetries(centers: &[Point], rotation_count: u8) -> Vec<Symmetry> {
    let mean = |axis: usize| centers.iter().map(|p| p[axis]).sum::<f64>() / centers.len() as f64;
    let (x, y) = (mean(0), mean(1));
    let points: Vec<Point> = centers.iter().map(|p| [p[0] - x, p[1] - y]).collect();
    let mut symmetries: Vec<Symmetry> = Vec::new();
    for (flip, rotation) in
        [1.0, -1.0].into_iter().flat_map(|f| (0..rotation_count).map(move |t| (f, t)))
    {
        let (sin, cos) = (2.0 * PI * f64::from(rotation) / f64::from(rotation_count)).sin_cos();
        let isometry = Isometry { sin, cos, flip };
        let cells: Option<Vec<usize>> =
            points.iter().map(|&p| isometry.find_image(p, &points)).collect();
        // On a board one cell wide, different isometries give the same permutation.
        if let Some(cells) = cells.filter(|cells| symmetries.iter().all(|s| s.cells != *cells)) {
            let masks = Permutation::new(cells.iter().map(|cell| 1 << cell));
            symmetries.push(Symmetry { isometry, cells, masks });
        }
    }
    symmetries
}

/// Reduces a space by the placement of one main piece, as chess tablebases do with the king.
///
/// Only one canonical placement of each symmetry class is stored. If the main piece lies on an axis
/// of symmetry, a position and its mirror image are both stored, which costs a little space and
/// avoids comparing them.
pub(crate) struct SymmetryReduction {
    pub classes: Vec<Class>,
    placements: Vec<Placement>,
}

/// Placements that are images of each other under the symmetries.
pub(crate) struct Class {
    /// The index of the canonical placement.
    pub stored: usize,
    /// The number of placements in the class.
    pub weight: u8,
    /// A mask with one symmetry per placement, which maps the canonical placement to it.
    from_canonical: u16,
}

#[derive(Clone, Copy, Default)]
struct Placement {
    class: u32,
    /// A mask of the symmetries that map this placement to the canonical one.
    to_canonical: u16,
}

impl SymmetryReduction {
    /// Groups `0..placements` into classes. Each symmetry is a permutation of the cells. `image`
    /// returns the image of a placement, or `None` if the placement never occurs.
    pub fn new<S: AsRef<[usize]>>(
        symmetries: &[S],
        placements: usize,
        image: impl Fn(&S, usize) -> Option<usize>,
    ) -> Self {
        let inverse = |of: &S| {
            let is_inverse = |candidate: &S| {
                (0..).zip(of.as_ref()).all(|(cell, &to)| candidate.as_ref()[to] == cell)
            };
            symmetries.iter().position(is_inverse).expect("symmetries form a group")
        };
        let inverses: Vec<usize> = symmetries.iter().map(inverse).collect();
        let mut reduction =
            Self { classes: vec![], placements: vec![Placement::default(); placements] };
        for stored in 0..placements {
            if reduction.placements[stored].to_canonical != 0
                || image(&symmetries[0], stored).is_none()
            {
                continue;
            }
            let mut class = Class { stored, weight: 0, from_canonical: 0 };
            // This order makes `from_canonical` hold the inverse of the symmetry that
            // `reduce_placement` returns.
            for (index, &inverse_index) in inverses.iter().enumerate() {
                let placement = &mut reduction.placements
                    [image(&symmetries[inverse_index], stored).unwrap_or(stored)];
                if placement.to_canonical == 0 {
                    class.weight += 1;
                    class.from_canonical |= 1 << inverse_index;
                }
                placement.class = reduction.classes.len() as u32;
                placement.to_canonical |= 1 << index;
            }
            reduction.classes.push(class);
        }
        reduction
    }

    /// Returns the class of `placement`, and the index of the symmetry that makes it canonical.
    #[inline(always)]
    pub fn reduce_placement(&self, placement: usize) -> (usize, usize) {
        let Placement { class, to_canonical } = self.placements[placement];
        (class as usize, to_canonical.trailing_zeros() as usize)
    }

    /// For a backward move of the main piece from the canonical placement of `class` to
    /// `placement`, returns a mask of symmetries. Each maps the predecessor to a stored position
    /// whose forward move reduces to the original position. Within a class, no predecessor is
    /// produced twice.
    #[inline(always)]
    pub fn predecessor_symmetries(&self, class: usize, placement: usize) -> u64 {
        (self.classes[class].from_canonical & self.placements[placement].to_canonical).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn square_has_eight_symmetries_and_reduces_to_a_triangle() {
        let counts = [(5, 5), (5, 7), (1, 5)]
            .map(|(w, h)| find_symmetries(&grid_cell_centers(w, h), 4).len());
        assert_eq!(counts, [8, 4, 2]);
        let reduction =
            SymmetryReduction::new(&find_symmetries(&grid_cell_centers(5, 5), 4), 25, |s, c| {
                Some(s.cells[c])
            });
        let classes: Vec<_> = reduction.classes.iter().map(|c| (c.stored, c.weight)).collect();
        assert_eq!(classes, [(0, 4), (1, 8), (2, 4), (6, 4), (7, 4), (12, 1)]);
    }
}
