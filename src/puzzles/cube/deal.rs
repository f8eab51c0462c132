//! Defines the instances, their families and their assignment to splits.

use super::Cube;
use super::rules::{CubeRules, CubeState};
use crate::error::Result;
use crate::model::{Deal, DistanceLookup, SplitRule};

impl Deal for Cube {
    /// A solution reaches another family's instance only if it puts all its paint down again.
    const SPLIT_RULE: SplitRule = SplitRule::FamilyUnlessCrossing;

    /// On triangles, a column counts the cells of the row from its left end.
    fn starts_at(rules: &CubeRules, paint: CubeState, row: usize, column: usize) -> bool {
        let cells = &rules.surface.cells;
        let current = cells[usize::from(paint.cell)];
        current.row as usize == row
            && cells.iter().filter(|cell| cell.row == current.row && cell.x < current.x).count()
                == column
    }

    fn is_valid_start(_: &CubeRules, paint: CubeState) -> bool {
        paint.faces == 0 && paint.squares >> paint.cell & 1 == 0
    }

    fn family_key(
        rules: &CubeRules,
        paint: CubeState,
        _: &impl DistanceLookup<CubeState>,
    ) -> Result<String> {
        Ok(format!("{}:{:X}", rules.surface.params, canonicalize_painting(rules, paint.squares)))
    }
}

/// Returns the least image of the painted `squares`, ignoring the solid.
fn canonicalize_painting(rules: &CubeRules, squares: u64) -> u64 {
    rules
        .symmetries
        .iter()
        .map(|symmetry| symmetry.masks.permute_bits(squares))
        .fold(squares, u64::min)
}
