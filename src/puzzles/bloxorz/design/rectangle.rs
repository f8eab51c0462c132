//! Rectangles of cells.

use super::super::level::Cell;

/// A half-open range of rows or columns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Span {
    pub start: i32,
    pub end: i32,
}

impl Span {
    pub fn new(start: i32, len: i32) -> Self {
        Self { start, end: start + len }
    }

    pub fn len(self) -> i32 {
        self.end - self.start
    }

    /// Returns the span of length `len` directly after this one, or directly before it.
    pub fn create_adjacent(self, after: bool, len: i32) -> Self {
        Self::new(if after { self.end } else { self.start - len }, len)
    }

    /// Returns the intersection. For disjoint spans its length is the negated gap.
    pub fn intersection(self, other: Self) -> Self {
        Self { start: self.start.max(other.start), end: self.end.min(other.end) }
    }
}

/// A rectangle: its rows, then its columns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Rectangle(pub [Span; 2]);

impl Rectangle {
    /// Creates a rectangle that spans `along` on `axis` (0 for rows, 1 for columns), and `across`
    /// on the other.
    pub fn on_axis(axis: usize, along: Span, across: Span) -> Self {
        Self(if axis == 0 { [along, across] } else { [across, along] })
    }

    pub fn from_cell((row, column): Cell) -> Self {
        Self([row, column].map(|start| Span::new(start.into(), 1)))
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        let [rows, columns] = self.0.map(|span| span.start as u8..span.end as u8);
        rows.flat_map(move |row| columns.clone().map(move |column| (row, column)))
    }

    pub fn corners(self) -> [Cell; 4] {
        let [[top, bottom], [left, right]] =
            self.0.map(|span| [span.start as u8, (span.end - 1) as u8]);
        [(top, left), (top, right), (bottom, left), (bottom, right)]
    }

    pub fn size(self) -> i32 {
        self.0[0].len() * self.0[1].len()
    }

    pub fn shorter_side(self) -> i32 {
        self.0[0].len().min(self.0[1].len())
    }

    /// Returns the rectangle without its border cells.
    pub fn interior(self) -> Self {
        Self(self.0.map(|span| Span { start: span.start + 1, end: span.end - 1 }))
    }

    pub fn contains(self, other: Self) -> bool {
        (0..2).all(|axis| self.0[axis].intersection(other.0[axis]) == other.0[axis])
    }

    pub fn contains_cell(self, cell: Cell) -> bool {
        self.contains(Self::from_cell(cell))
    }

    /// Whether the two overlap or are adjacent, diagonally included.
    pub fn is_adjacent_to(self, other: Self) -> bool {
        (0..2).all(|axis| self.0[axis].intersection(other.0[axis]).len() >= 0)
    }

    /// Returns the smallest rectangle that contains both.
    pub fn bounding_box(self, other: Self) -> Self {
        Self([0, 1].map(|axis| Span {
            start: self.0[axis].start.min(other.0[axis].start),
            end: self.0[axis].end.max(other.0[axis].end),
        }))
    }
}
