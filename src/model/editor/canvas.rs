//! A rectangular grid of ASCII characters, on which most editable boards are built.

use std::fmt;
use std::ops::{Index, IndexMut};

use super::Point;
use crate::error::{Result, position_error, require};

/// A grid of ASCII characters. It displays as its rows, joined by `/`.
#[derive(Clone)]
pub struct Canvas {
    pub width: usize,
    /// The characters in row-major order.
    pub cells: Vec<u8>,
}

impl Canvas {
    /// Parses rows of equal length, separated by `/`.
    pub fn parse(text: &str) -> Result<Self> {
        let rows: Vec<&str> = text.split_terminator('/').collect();
        let width = rows.first().map_or(0, |row| row.len());
        let is_valid = |row: &&str| row.len() == width && row.bytes().all(|c| c.is_ascii_graphic());
        require!(width > 0 && rows.iter().all(is_valid), "the draft is not rows of one length");
        Ok(Self { width, cells: rows.concat().into_bytes() })
    }

    /// The width and height.
    pub fn size(&self) -> (usize, usize) {
        (self.width, self.cells.len() / self.width)
    }

    /// The coordinates of every cell, in row-major order.
    pub fn points(&self) -> impl Iterator<Item = Point> + use<> {
        let width = self.width;
        (0..self.cells.len()).map(move |index| (index % width, index / width))
    }

    /// The character at a point, or `None` outside the grid.
    pub fn get(&self, (x, y): Point) -> Option<u8> {
        let (width, height) = self.size();
        (x < width && y < height).then(|| self[(x, y)])
    }

    /// Lists the cells that hold `character`, in row-major order.
    pub fn find_cells(&self, character: u8) -> Vec<Point> {
        self.points().filter(|&point| self[point] == character).collect()
    }

    pub fn contains(&self, character: u8) -> bool {
        self.cells.contains(&character)
    }

    /// Returns the first of `labels` that no cell holds. `noun` names its use in the error.
    pub fn find_unused_label(
        &self,
        labels: impl IntoIterator<Item = u8>,
        noun: &str,
    ) -> Result<u8> {
        let unused = labels.into_iter().find(|&label| !self.contains(label));
        unused.ok_or_else(|| position_error!("there is no label left for another {noun}"))
    }

    pub fn fill_cells(&mut self, points: &[Point], character: u8) {
        points.iter().for_each(|&point| self[point] = character);
    }

    pub fn replace_all(&mut self, old: u8, new: u8) {
        self.fill_cells(&self.find_cells(old), new);
    }

    /// Returns a copy with `columns` added on the right and `rows` below, filled with `blank`.
    /// Negative counts remove columns and rows.
    pub fn to_resized(&self, columns: isize, rows: isize, blank: u8) -> Result<Self> {
        self.copy_with_offset((0, 0), (columns, rows), blank)
    }

    /// Returns a copy with `columns` added on both sides and `rows` both above and below, filled
    /// with `blank`. Negative counts remove columns and rows.
    pub fn to_padded(&self, columns: isize, rows: isize, blank: u8) -> Result<Self> {
        self.copy_with_offset((columns, rows), (2 * columns, 2 * rows), blank)
    }

    /// Copies the cells, translated by `offset`, to a grid whose size differs by `size_change`.
    fn copy_with_offset(
        &self,
        offset: (isize, isize),
        size_change: (isize, isize),
        blank: u8,
    ) -> Result<Self> {
        let (width, height) = self.size();
        let width = width.saturating_add_signed(size_change.0);
        let height = height.saturating_add_signed(size_change.1);
        require!(width > 0 && height > 0, "the board cannot be any smaller");
        let mut copy = Self { width, cells: vec![blank; width * height] };
        for (x, y) in copy.points() {
            let source = (x.wrapping_add_signed(-offset.0), y.wrapping_add_signed(-offset.1));
            copy[(x, y)] = self.get(source).unwrap_or(blank);
        }
        Ok(copy)
    }
}

impl Index<Point> for Canvas {
    type Output = u8;

    fn index(&self, (x, y): Point) -> &u8 {
        &self.cells[y * self.width + x]
    }
}

impl IndexMut<Point> for Canvas {
    fn index_mut(&mut self, (x, y): Point) -> &mut u8 {
        &mut self.cells[y * self.width + x]
    }
}

impl fmt::Display for Canvas {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let rows = Vec::from_iter(self.cells.chunks(self.width).map(String::from_utf8_lossy));
        // Without a `/`, a single row would be parsed as several rows with no separators.
        write!(out, "{}{}", rows.join("/"), if rows.len() == 1 { "/" } else { "" })
    }
}
