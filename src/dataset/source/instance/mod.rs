//! One decoded position, from which its row and its split keys are computed.

mod keys;
mod row;

use std::cell::OnceCell;
use std::fmt::{Display, Write};
use std::sync::Arc;

use super::components::{Component, ComponentFinder};
use super::ending::EndingSelector;
use super::{SourceInfo, SourceKind};
use crate::dataset::{Export, Id};
use crate::error::{Error, Result};
use crate::model::{DistanceSource, Move, Puzzle, Rules, State, canonical_image};
use crate::solver::{Slice, Tablebase};

/// What all the instances of one export share.
pub struct Context<P: Puzzle> {
    pub info: SourceInfo,
    pub tablebase: Tablebase<P>,
    components: ComponentFinder<State<P>>,
}

impl<P: Puzzle> Context<P> {
    /// Validates `request`. The source's kind, origin and provenance are left for the caller to
    /// set.
    pub fn new(tablebase: &Tablebase<P>, request: &Export<P>) -> Result<Self> {
        let options = request.try_map(|_| Ok(()))?;
        options.validate()?;
        let tablebase = tablebase.without_search_events();
        let info = SourceInfo {
            kind: SourceKind::Tables,
            options,
            selected_position: request
                .selection
                .position()
                .map(|position| format_position(position)),
            origin: String::new(),
            provenance: Vec::new(),
            puzzle_name: P::NAME,
            scope_options: P::OPTIONS,
            metric: tablebase.metric(),
            metric_description: tablebase.metric_description(),
            split_rule: P::SPLIT_RULE,
            list_family_strata: P::list_family_strata,
            reporter: tablebase.monitor.clone(),
        };
        Ok(Self { info, tablebase, components: ComponentFinder::new() })
    }
}

pub struct LoadedInstance<'a, P: Puzzle> {
    context: &'a Context<P>,
    state: State<P>,
    distance: Option<u32>,
    backing: Backing<'a, P>,
}

/// Where an instance's rules and distances come from.
enum Backing<'a, P: Puzzle> {
    /// A slice, with its index in the source.
    Table(u32, &'a Slice<P::Rules>),
    Standalone(Box<StandalonePosition<P>>),
}

/// A position that may be in no table. Its rules and distances are computed on first use.
struct StandalonePosition<P: Puzzle> {
    position: P,
    /// Set for the row of a catalog.
    component_size: Option<u64>,
    rules: OnceCell<P::Rules>,
    distances: OnceCell<Arc<dyn DistanceSource<P::Rules>>>,
    component: OnceCell<Option<Component<State<P>>>>,
}

/// `OnceCell::get_or_try_init`, which is not stable yet.
fn get_or_try_init<T>(cell: &OnceCell<T>, create: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => create().map(|value| cell.get_or_init(|| value)),
    }
}

/// `to_string` with a capacity that fits most positions.
fn format_position(position: &dyn Display) -> String {
    let mut text = String::with_capacity(64);
    let _ = write!(text, "{position}");
    text
}

/// Returns the id of the instance that `state` is an image of.
fn compute_id<P: Puzzle>(rules: &P::Rules, state: State<P>) -> Id {
    Id::new(P::NAME, &format_position(&P::from_state(rules, canonical_image(rules, state))))
}

impl<'a, P: Puzzle> LoadedInstance<'a, P> {
    pub fn from_table(
        context: &'a Context<P>,
        slice_index: u32,
        slice: &'a Slice<P::Rules>,
        state: State<P>,
        distance: Option<u32>,
    ) -> Self {
        Self { context, state, distance, backing: Backing::Table(slice_index, slice) }
    }

    pub fn from_position(
        context: &'a Context<P>,
        position: P,
        distance: Option<u32>,
        component_size: Option<u64>,
    ) -> Self {
        let (state, (rules, distances, component)) = (position.state(), Default::default());
        let standalone =
            StandalonePosition { position, component_size, rules, distances, component };
        Self { context, state, distance, backing: Backing::Standalone(Box::new(standalone)) }
    }

    /// Solves a position whose distance was not known.
    pub fn with_solved_distance(mut self) -> Result<Self> {
        if let Backing::Standalone(standalone) = &mut self.backing {
            let resolved = self.context.tablebase.resolve_distance(&standalone.position)?;
            (self.distance, standalone.distances) = (resolved.distance, resolved.source.into());
        }
        Ok(self)
    }

    pub fn to_position(&self) -> P {
        match &self.backing {
            Backing::Table(_, slice) => P::from_state(&slice.rules, self.state),
            Backing::Standalone(standalone) => standalone.position.clone(),
        }
    }

    fn get_rules(&self) -> Result<&P::Rules> {
        match &self.backing {
            Backing::Table(_, slice) => Ok(&slice.rules),
            Backing::Standalone(standalone) => match standalone.distances.get() {
                Some(distances) => Ok(distances.rules()),
                None => get_or_try_init(&standalone.rules, || {
                    standalone.position.rules(self.context.info.metric)
                }),
            },
        }
    }

    fn get_distances(&self) -> Result<&(dyn DistanceSource<P::Rules> + 'static)> {
        match &self.backing {
            Backing::Table(_, slice) => Ok(*slice),
            Backing::Standalone(standalone) => {
                let solve =
                    || Ok(self.context.tablebase.resolve_distance(&standalone.position)?.source);
                Ok(&**get_or_try_init(&standalone.distances, solve)?)
            }
        }
    }

    /// Searches the instance's component. Returns `None` if it is too large.
    fn find_component(&self) -> Result<Option<Component<State<P>>>> {
        let Context { components, info, .. } = self.context;
        let search =
            || components.find_component(self.get_rules()?, self.state, &info.reporter.cancel);
        match &self.backing {
            Backing::Table(..) => search(),
            Backing::Standalone(standalone) => {
                get_or_try_init(&standalone.component, search).copied()
            }
        }
    }

    fn get_stored_component_size(&self) -> Option<u64> {
        match &self.backing {
            Backing::Table(..) => None,
            Backing::Standalone(standalone) => standalone.component_size,
        }
    }

    /// Whether the position passes the `start` filter.
    pub fn has_requested_start(&self) -> Result<bool> {
        let Some((row, column)) = self.context.info.options.start else { return Ok(true) };
        Ok(P::starts_at(self.get_rules()?, self.state, row, column))
    }

    pub fn has_one_solution(&self) -> Result<bool> {
        self.get_distances()?.has_one_solution(self.state, self.distance.unwrap_or(0))
    }

    /// Whether some piece can be removed without changing the distance.
    pub fn has_redundant_piece(&self) -> Result<bool> {
        let is_minimal_requested = self.context.info.options.minimal;
        let option_name = if is_minimal_requested { "minimal" } else { "pack" };
        let reduced_positions = self.to_position().remove_each_piece();
        if is_minimal_requested && reduced_positions.is_none() {
            let problem = format!("does not apply: {} has no pieces to remove", P::NAME);
            return Err(Error::option(option_name, problem));
        }
        for reduced in reduced_positions.iter().flatten() {
            match self.context.tablebase.distance(reduced) {
                Ok(distance) if distance == self.distance => return Ok(true),
                Ok(_) => {}
                Err(Error::Missing(_) | Error::TooLarge(_)) => {
                    let problem = "cannot be used on this board: with a piece removed, it has too \
                                   many positions to search";
                    return Err(Error::option(option_name, problem));
                }
                Err(error) => return Err(error),
            }
        }
        Ok(false)
    }

    fn create_ending_selector(&self, ending_distance: u32) -> Result<EndingSelector<'_, P::Rules>> {
        let hash_instance = |rules: &P::Rules, state| compute_id::<P>(rules, state).hash;
        Ok(EndingSelector::new(self.get_distances()?, ending_distance, hash_instance))
    }

    /// Returns the row's solution from `position`, which is the instance's. If endings decide the
    /// splits, it passes through the instance's ending.
    fn find_solution(&self, position: &P) -> Result<Vec<Move>> {
        let (distances, mut distance) = (self.get_distances()?, self.distance.unwrap_or(0));
        let (rules, mut position) = (distances.rules(), position.clone());
        let mut moves = Vec::with_capacity(distance as usize);
        if let Some(ending_distance) =
            self.context.info.get_ending_distance().filter(|&ending| distance > ending)
        {
            let mut selector = self.create_ending_selector(ending_distance)?;
            while let Some(selected) = selector.select_path(position.state(), distance)?.first_move
            {
                let played = position.spell(rules, selected);
                for direction in played.route.steps() {
                    let stepped = position.step(rules, played.mover, direction);
                    stepped.map_err(|problem| distances.inconsistency_error(&problem))?;
                }
                moves.push(played);
                distance -= 1;
            }
        }
        distances
            .for_each_solution_move(position, distance, &mut |played, _| moves.push(played))?;
        Ok(moves)
    }

    fn list_successor_states(&self, rules: &P::Rules) -> Vec<State<P>> {
        let mut states = Vec::new();
        rules.successors(self.state, |_, next| states.push(next));
        states
    }
}
