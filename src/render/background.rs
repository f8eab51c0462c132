//! The background tiles of a board. They are most of a large image, and seldom differ between
//! the frames of a solution.

use std::collections::BTreeMap;

use crate::model::{Colour, Drawing, Figure, Shape};

/// The colour and label of the tile on each cell.
#[derive(Default)]
pub struct Background(BTreeMap<(usize, usize), (Colour, Option<String>)>);

impl Background {
    /// Splits a drawing into its leading tiles and the figures that are drawn over them.
    pub fn split_drawing(drawing: &Drawing) -> (Self, &[Figure]) {
        // A tile with one label for several cells cannot be split into cells.
        let is_background = |figure: &&Figure| {
            figure.shape == Shape::Tile && (figure.label.is_none() || figure.cells.len() == 1)
        };
        let tile_count = drawing.figures.iter().take_while(is_background).count();
        let (tiles, foreground) = drawing.figures.split_at(tile_count);
        let mut background = Self::default();
        for tile in tiles {
            background
                .0
                .extend(tile.cells.iter().map(|&cell| (cell, (tile.colour, tile.label.clone()))));
        }
        (background, foreground)
    }

    /// Keeps the tiles that are identical in `other`.
    pub fn intersection(mut self, other: Self) -> Self {
        self.0.retain(|cell, tile| other.0.get(cell) == Some(tile));
        self
    }

    /// Removes the cells that `shared` has.
    pub fn difference(mut self, shared: &Self) -> Self {
        self.0.retain(|cell, _| !shared.0.contains_key(cell));
        self
    }

    /// Returns one figure for the unlabelled tiles of each colour, and one for each labelled tile.
    pub fn to_figures(&self) -> Vec<Figure> {
        let (mut unlabelled, mut labelled) = (Vec::<Figure>::new(), Vec::new());
        for (&cell, &(colour, ref label)) in &self.0 {
            let create_figure =
                || Figure { label: label.clone(), ..Figure::new(Shape::Tile, [cell], colour, ' ') };
            match unlabelled.iter_mut().find(|figure| figure.colour == colour) {
                _ if label.is_some() => labelled.push(create_figure()),
                Some(figure) => figure.cells.push(cell),
                None => unlabelled.push(create_figure()),
            }
        }
        unlabelled.extend(labelled);
        unlabelled
    }
}
