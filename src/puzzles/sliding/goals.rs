//! Enumerates a board's solved layouts, for a bidirectional search.

use super::board::Board;
use super::layout::Layout;
use crate::util::bits::Mask;

/// The backtracking steps that are allowed for each layout of the limit.
const STEPS_PER_LAYOUT: usize = 64;

/// Returns every solved layout, or `None` if there are more than `limit` or they take too many
/// steps to find.
pub fn enumerate_goals(board: &Board, limit: usize) -> Option<Vec<Layout>> {
    let mut layout = Layout::default();
    for (kind_index, kind) in board.kinds.iter().enumerate() {
        kind.goals
            .cells()
            .for_each(|goal| layout.toggle_piece(kind_index, goal, kind.shape << goal));
    }
    let remaining_counts =
        board.kinds.iter().map(|kind| kind.count - kind.goals.count_cells()).collect();
    let mut tiler = Tiler {
        board,
        remaining_counts,
        remaining_steps: limit * STEPS_PER_LAYOUT,
        limit,
        layouts: Vec::new(),
    };
    tiler.fill_cells(layout, board.grid.open & !layout.occupied, board.empty_cells())?;
    Some(tiler.layouts)
}

/// A backtracking search over all placements of the remaining pieces.
struct Tiler<'a> {
    board: &'a Board,
    remaining_counts: Vec<usize>,
    remaining_steps: usize,
    limit: usize,
    layouts: Vec<Layout>,
}

impl Tiler<'_> {
    /// Tries leaving the first `undecided` cell empty, and anchoring each kind there. `empty` cells
    /// must remain. Returns `None` when a limit is exceeded.
    fn fill_cells(&mut self, layout: Layout<u128>, undecided: u128, empty: usize) -> Option<()> {
        self.remaining_steps = self.remaining_steps.checked_sub(1)?;
        if undecided.count_cells() == empty {
            self.layouts.push(self.board.pack_wide_layout(layout));
            return (self.layouts.len() <= self.limit).then_some(());
        }
        let cell = undecided.first_cell();
        if empty > 0 {
            self.fill_cells(layout, undecided.without_first_cell(), empty - 1)?;
        }
        for (kind_index, kind) in self.board.kinds.iter().enumerate() {
            let (cells, mut layout) = (kind.shape << cell, layout);
            if self.remaining_counts[kind_index] > 0
                && kind.anchors.contains(cell)
                && cells & !undecided == 0
            {
                layout.toggle_piece(kind_index, cell, cells);
                self.remaining_counts[kind_index] -= 1;
                self.fill_cells(layout, undecided ^ cells, empty)?;
                self.remaining_counts[kind_index] += 1;
            }
        }
        Some(())
    }
}
