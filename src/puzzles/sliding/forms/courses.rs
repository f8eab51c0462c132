//! The two forms of the University of Toronto's course CSC384, where all the 1x1s share a digit.

use super::labels::generate_label;
use crate::parse::grid::Grid;

/// A 4x5 board in one of those forms, with a label for each piece.
pub struct CourseBoard<'a> {
    pub grid: Grid<'a>,
    /// Whether the shared digit could not be meant as one piece.
    pub is_certain: bool,
}

/// Gives each piece its own label, or returns `None` if `grid` is in neither form.
pub fn relabel_course_form<'a>(grid: &Grid<'a>) -> Option<CourseBoard<'a>> {
    let count_cells = |expected: char| grid.cells().filter(|&c| c == expected).count();
    let has_only = |alphabet: &str| grid.cells().all(|c| alphabet.contains(c));
    let has_arrows = grid.contains_any("<>^");
    let has_dominoes = ('2'..='6').all(|digit| matches!(count_cells(digit), 0 | 2));
    let (small, empty) = match () {
        _ if count_cells('1') != 4 => return None,
        _ if has_only("01234567") && has_dominoes && count_cells('7') > 1 => ('7', '0'),
        _ if has_only(".12<>^v") && (has_arrows || count_cells('2') > 2) => ('2', '.'),
        _ => return None,
    };
    let get_cell = |y: usize, x: usize| grid.rows.get(y).and_then(|row| row.get(x)).copied();
    let get_label = |y: usize, x: usize, c: char| {
        let (above, left) = (y.wrapping_sub(1), x.wrapping_sub(1));
        let first_cell = match c {
            _ if c == empty => return '.',
            _ if c == small => (y, x),
            '<' if get_cell(y, x + 1) == Some('>') => (y, x),
            '>' if get_cell(y, left) == Some('<') => (y, left),
            '^' if get_cell(y + 1, x) == Some('v') => (y, x),
            'v' if get_cell(above, x) == Some('^') => (above, x),
            // Half a domino is rejected as a stray arrow.
            'v' => return '^',
            _ => return c,
        };
        generate_label(first_cell.0 * grid.max_width() + first_cell.1)
    };
    let relabel_row =
        |(y, row): (usize, &Vec<char>)| (0..).zip(row).map(|(x, &c)| get_label(y, x, c)).collect();
    Some(CourseBoard {
        grid: Grid {
            rows: grid.rows.iter().enumerate().map(relabel_row).collect(),
            ..grid.clone()
        },
        is_certain: has_arrows || count_cells(empty) == 2 && count_cells(small) > 2,
    })
}
