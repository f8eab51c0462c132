//! Computes the ids, families and keys by which instances are deduplicated and assigned to splits.

use super::{Backing, LoadedInstance, compute_id};
use crate::dataset::Id;
use crate::dataset::key_set::Key;
use crate::dataset::source::{Instance, tables};
use crate::error::Result;
use crate::model::{Direction, DistanceLookup, Purpose, Puzzle, Rules, State};
use crate::solver::Selection;
use crate::util::rng::mix64;

impl<P: Puzzle> LoadedInstance<'_, P> {
    /// Returns the family of `state`, which is the instance's state or is reachable from it.
    fn compute_family_of(&self, state: State<P>) -> Result<Id> {
        let key = match &self.backing {
            Backing::Table(_, slice) => P::family_key(&slice.rules, state, *slice)?,
            Backing::Standalone(_) => P::family_key(self.get_rules()?, state, self)?,
        };
        Ok(Id::new(P::NAME, &key))
    }

    fn compute_split_key_of(&self, state: State<P>) -> Result<u64> {
        match P::compute_board_hash(self.get_rules()?) {
            Some(board_hash) => Ok(board_hash),
            None => Ok(self.compute_family_of(state)?.hash),
        }
    }

    /// Lists the unsolved states on the solution, those in the middle of a move too.
    fn list_solution_states(&self) -> Result<Vec<State<P>>> {
        let mut position = self.to_position();
        let (moves, rules) = (self.find_solution(&position)?, self.get_rules()?);
        let mut states = Vec::with_capacity(moves.len());
        for played in moves {
            for direction in played.route.steps() {
                if position.step(rules, played.mover, direction).is_ok()
                    && !rules.is_goal(position.state())
                {
                    states.push(position.state());
                }
            }
        }
        Ok(states)
    }

    /// Returns the keys of `states`, or none if the instance is not from a table.
    fn find_keys(&self, states: Vec<State<P>>) -> Vec<Key> {
        let Backing::Table(slice_index, slice) = self.backing else { return Vec::new() };
        states.into_iter().filter_map(|state| tables::find_key(slice_index, slice, state)).collect()
    }
}

impl<P: Puzzle> Instance for LoadedInstance<'_, P> {
    fn distance(&self) -> Option<u32> {
        self.distance
    }

    fn compute_id(&self) -> Result<Id> {
        Ok(compute_id::<P>(self.get_rules()?, self.state))
    }

    fn compute_family(&self) -> Result<Id> {
        self.compute_family_of(self.state)
    }

    fn compute_family_hash(&self) -> Result<u64> {
        // A catalog's row is alone in its family unless the rules have a symmetry. The id then
        // saves a search of the component.
        let mut is_alone = self.get_stored_component_size().is_some();
        if is_alone {
            self.get_rules()?.for_each_image(self.state, |_| is_alone = false);
        }
        Ok(if is_alone { self.compute_id()? } else { self.compute_family()? }.hash)
    }

    fn compute_split_key(&self) -> Result<u64> {
        match self.get_stored_component_size() {
            // Both numbers are the same for the whole family in any orientation, and need no
            // search.
            Some(size) => Ok(mix64(size) ^ self.to_position().movers().len() as u64),
            None => self.compute_split_key_of(self.state),
        }
    }

    fn list_ending_hashes(&self, ending_distance: u32) -> Result<Vec<u64>> {
        let (distances, distance) = (self.get_distances()?, self.distance.unwrap_or(0));
        let mut selector = self.create_ending_selector(ending_distance)?;
        let mut hashes = vec![selector.select_path(self.state, distance)?.ending_hash];
        // In the other metrics, a move has no intermediate position at which it could stop.
        if Direction::ALL
            .iter()
            .any(|&direction| P::continues_move(self.context.info.metric, direction, direction))
        {
            for state in self.list_solution_states()? {
                if let Some(distance) =
                    distances.distance(state)?.filter(|&distance| distance > ending_distance)
                {
                    hashes.push(selector.select_path(state, distance)?.ending_hash);
                }
            }
        }
        Ok(hashes)
    }

    fn list_solution_split_keys(&self) -> Result<Vec<u64>> {
        let (rules, mut states) = (self.get_rules()?, self.list_solution_states()?);
        states.retain(|&state| P::is_valid_start(rules, state));
        states.into_iter().map(|state| self.compute_split_key_of(state)).collect()
    }

    fn list_solution_keys(&self) -> Result<Vec<Key>> {
        match self.backing {
            Backing::Table(..) => Ok(self.find_keys(self.list_solution_states()?)),
            Backing::Standalone(_) => Ok(Vec::new()),
        }
    }

    fn list_successor_keys(&self) -> Vec<Key> {
        match self.backing {
            Backing::Table(_, slice) => self.find_keys(self.list_successor_states(&slice.rules)),
            Backing::Standalone(_) => Vec::new(),
        }
    }
}

/// Answers [`Deal::family_key`](crate::model::Deal::family_key) for a position outside the source's
/// tables.
impl<P: Puzzle> DistanceLookup<State<P>> for LoadedInstance<'_, P> {
    fn distance(&self, state: State<P>) -> Result<Option<u32>> {
        self.context.tablebase.distance(&P::from_state(self.get_rules()?, state))
    }

    fn component_representative(&self, state: State<P>) -> Result<State<P>> {
        // A standard table is always built, and labels each component once for all rows.
        if !self.get_rules()?.is_standard()
            && let Some(component) = self.find_component()?
        {
            return Ok(component.representative);
        }
        let selection = Selection::Reachable(self.to_position());
        self.context.tablebase.open_slices(&selection, Purpose::Sample)?[0]
            .slice
            .component_representative(state)
    }
}
