//! Defines the instances, their families and their assignment to splits.

use super::Klotski;
use super::layout::Layout;
use super::rules::Sliding;
use crate::error::Result;
use crate::model::{Deal, DistanceLookup, SplitRule, Tabulate, parse_family_strata};

impl Deal for Klotski {
    const SPLIT_RULE: SplitRule = SplitRule::Family;
    const EVERY_STATE_IS_A_START: bool = true;

    fn starts_at(rules: &Sliding, layout: Layout, row: usize, column: usize) -> bool {
        rules
            .board
            .grid
            .cell_coordinates(rules.board.unpack_wide_layout(layout).anchors_of(0))
            .any(|cell| cell == (column, row))
    }

    fn remove_each_piece(&self) -> Option<Vec<Self>> {
        let (board, layout) = (self.board(), self.board().unpack_wide_layout(self.layout));
        let removable =
            board.list_pieces(layout).filter(|piece| board.kinds[piece.kind].goals == 0);
        removable.map(|piece| self.remove_piece(self.labels[piece.anchor])).collect()
    }

    fn family_key(
        rules: &Sliding,
        layout: Layout,
        lookup: &impl DistanceLookup<Layout>,
    ) -> Result<String> {
        Ok(Self::from_state(rules, lookup.component_representative(layout)?).to_string())
    }

    /// Only a few families are hard. They are listed, and not ranked from a table, so that their
    /// splits are the same for every metric and selection.
    fn list_family_strata() -> Vec<Vec<u64>> {
        parse_family_strata(include_str!("families.txt"))
    }
}
