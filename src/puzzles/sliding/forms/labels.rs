//! Turns a grid's characters into labels that moves can use.

use super::{EMPTY, rules};
use crate::error::{Result, position_error};
use crate::model::text::is_label;
use crate::parse::grid::Grid;
use crate::puzzles::sliding::setup::Setup;

/// A placeholder character for the piece with this `number`, which [`LabelMap`] replaces.
pub fn generate_label(number: usize) -> char {
    char::from_u32(u32::from('一') + number as u32).unwrap_or('一')
}

/// The ASCII labels that replace characters that cannot be labels.
pub struct LabelMap(Vec<(char, u8)>);

impl LabelMap {
    /// Assigns labels to letters of other scripts, as on Chinese sets, and to `[` to `^` where they
    /// continue the alphabet.
    fn new(grid: &Grid) -> Result<Self> {
        let last_past_z = ('Z'..='^').take_while(|&next| grid.cells().any(|c| c == next)).last();
        let is_past_z = |c: char| last_past_z.is_some_and(|last| ('['..=last).contains(&c));
        let labels = (b'A'..=b'Z').chain(b'a'..=b'z').chain(b'1'..=b'9');
        let mut unused_labels =
            labels.filter(|&label| grid.cells().all(|c| c != char::from(label)));
        let mut label_map = Self(Vec::new());
        for c in grid.cells() {
            if label_map.get_label(c).is_none() && (c.is_alphanumeric() || is_past_z(c)) {
                let label = unused_labels
                    .next()
                    .ok_or_else(|| position_error!("there are too many labels"))?;
                label_map.0.push((c, label));
            }
        }
        Ok(label_map)
    }

    /// The cell of a [`Setup`] for the character `c`, if it is a valid one.
    pub fn get_label(&self, c: char) -> Option<u8> {
        match c {
            _ if c.is_ascii() && is_label(c as u8) => Some(c as u8),
            '#' => Some(Setup::WALL),
            _ if c == ' ' || EMPTY.contains(c) => Some(Setup::EMPTY),
            _ => self.0.iter().find(|pair| pair.0 == c).map(|pair| pair.1),
        }
    }
}

/// Converts a rectangular grid, with its goal and rules.
pub fn create_setup(grid: &Grid) -> Result<Setup> {
    let label_map = LabelMap::new(grid)?;
    grid.check_cells(|c| label_map.get_label(c).is_some(), "is not a piece, `.` or `#`")?;
    let map_rows = |rows: &Vec<Vec<char>>| {
        let mut labels = Vec::with_capacity(rows.len() * rows[0].len());
        labels.extend(rows.iter().flatten().filter_map(|&c| label_map.get_label(c)));
        labels
    };
    let mut setup = Setup {
        width: grid.max_width(),
        cells: map_rows(&grid.rows),
        goal: grid.goal.as_ref().map(map_rows),
        ..Setup::default()
    };
    grid.notes.iter().try_for_each(|note| rules::apply_rule(note, &label_map, &mut setup))?;
    Ok(setup)
}
