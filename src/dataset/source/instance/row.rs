//! Computes the fields of an instance's row.

use std::fmt::Write;

use super::{Backing, LoadedInstance, format_position};
use crate::dataset::source::Instance;
use crate::dataset::source::components::MAX_COMPONENT_STATES;
use crate::dataset::{Field, Id, Row};
use crate::error::{Error, Result};
use crate::model::{Puzzle, canonical_image};
use crate::util::humanize::format_count;

impl<P: Puzzle> LoadedInstance<'_, P> {
    /// Computes the row. Its id is meaningless unless `fields` has it.
    pub fn build_row(&self, fields: &[Field]) -> Result<Row<P>> {
        let (position, state, distance) = (self.to_position(), self.state, self.distance);
        let mut text = String::with_capacity(64);
        // The id is the hash of the canonical text, which uses the buffer first.
        let mut id = Id::UNSET;
        if fields.contains(&Field::Id) {
            let rules = self.get_rules()?;
            let canonical = canonical_image(rules, state);
            if canonical == state && matches!(self.backing, Backing::Table(..)) {
                let _ = write!(text, "{position}");
                id = Id::new(P::NAME, &text);
            } else {
                let _ = write!(text, "{}", P::from_state(rules, canonical));
                id = Id::new(P::NAME, &text);
                text.clear();
            }
        }
        if text.is_empty() {
            let _ = write!(text, "{position}");
        }
        let mut row = Row::new(id, position, distance, text);
        for field in fields {
            match field {
                Field::Id | Field::Position | Field::Metric | Field::Distance => {}
                Field::Solution => {
                    row.solution =
                        distance.map(|_| self.find_solution(&row.position)).transpose()?;
                }
                Field::BestMoves => {
                    row.best_moves =
                        Some(self.get_distances()?.best_moves(&row.position, distance)?);
                }
                Field::OptimalSolutions => {
                    row.optimal_solutions =
                        Some(self.get_distances()?.count_solutions(state, distance)?);
                }
                Field::Family => row.family = Some(self.compute_family()?),
                Field::Prompt => row.prompt = Some(self.context.tablebase.prompt(&row.position)),
                Field::ComponentSize => row.component_size = Some(self.compute_component_size()?),
                Field::Successors => {
                    let rules = self.get_rules()?;
                    let format_state = |next| format_position(&P::from_state(rules, next));
                    let mut states = self.list_successor_states(rules);
                    // No move is legal once the puzzle is solved.
                    states.retain(|_| distance != Some(0));
                    row.successors = Some(states.into_iter().map(format_state).collect());
                }
            }
        }
        Ok(row)
    }

    fn compute_component_size(&self) -> Result<u64> {
        if let Some(size) = self.get_stored_component_size() {
            return Ok(size);
        }
        self.find_component()?.map(|component| component.size).ok_or_else(|| {
            let (position, limit) = (self.to_position(), format_count(MAX_COMPONENT_STATES));
            Error::TooLarge(format!(
                "`component_size` is limited to {limit} positions, and {position} reaches more"
            ))
        })
    }
}
