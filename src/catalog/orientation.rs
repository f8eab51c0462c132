//! The reflections and rotations of a board.

/// A transposition, followed by reflections.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Orientation {
    pub transposes: bool,
    /// Exchanges top and bottom.
    pub reverses_rows: bool,
    /// Exchanges left and right.
    pub reverses_columns: bool,
}

impl Orientation {
    /// The identity, the other three that keep rows as rows, and then the four that transpose.
    pub const ALL: [Self; 8] = {
        let mut all =
            [Self { transposes: false, reverses_rows: false, reverses_columns: false }; 8];
        let mut index = 0;
        while index < 8 {
            all[index].reverses_columns = index & 1 != 0;
            all[index].reverses_rows = index & 2 != 0;
            all[index].transposes = index & 4 != 0;
            index += 1;
        }
        all
    };

    /// Where the cell (row, column) goes. Only a square board may be transposed.
    pub fn map_cell(self, (width, height): (usize, usize), cell: (usize, usize)) -> (usize, usize) {
        let (row, column) = if self.transposes { (cell.1, cell.0) } else { cell };
        (
            if self.reverses_rows { height - 1 - row } else { row },
            if self.reverses_columns { width - 1 - column } else { column },
        )
    }
}
