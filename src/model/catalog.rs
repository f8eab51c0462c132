//! What catalogs need of a puzzle.

use super::{Scope, ScopeOption};
use crate::error::Result;

/// The rule sets that have catalogs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CatalogFamily {
    /// Cars on a square board.
    RushHour,
    /// Polyominoes or rectangles, of which one must cover the bottom-right cell.
    Blocks,
}

impl CatalogFamily {
    /// The option that limits a catalog's counts of pieces.
    pub const PIECES_OPTION: ScopeOption = ScopeOption {
        name: "pieces",
        form: "N",
        help: "A catalog's pieces, the goal piece included, as N, A..B or A.. [default: all]",
    };

    /// Whether `scope` selects a catalog, and not the puzzle's tables.
    pub fn is_selected_by(self, scope: &Scope) -> bool {
        let is_catalog_option = |name| matches!(name, "shapes" | "size" | "pieces");
        self == Self::RushHour || scope.options().any(|(name, _)| is_catalog_option(name))
    }
}

/// Joins a puzzle to the catalogs of its rules.
pub struct CatalogSupport<P> {
    /// Its rule set.
    pub family: CatalogFamily,
    /// Builds a position from a board's width and height and the pieces, the goal piece first. A
    /// piece is a mask, in which cell (row, column) is bit `width * row + column`.
    pub build_position: fn(usize, usize, &[u64]) -> Result<P>,
}
