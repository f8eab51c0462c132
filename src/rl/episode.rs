//! A position that takes numbered actions. [`Episode`] erases the puzzle's type, so that the pools
//! and the environments are compiled only once.

use std::any::Any;
use std::sync::Arc;

use super::component::ComponentDistances;
use super::encoding::encode_best_moves;
use super::{Step, TensorShape};
use crate::error::Result;
use crate::model::{DistanceSource, Encoder, Method, Planes, Puzzle, Rules, State, Tabulate};
use crate::solver::Tablebase;

type RulesMove<P> = <<P as Tabulate>::Rules as Rules>::Move;

/// A [`PuzzleEpisode`] of any puzzle. `shape` is that of the environment's observations, on which
/// the action indexes depend.
pub(super) trait Episode: Any + Send + Sync {
    fn clone_boxed(&self) -> Box<dyn Episode>;

    /// Becomes a copy of `other`, which is of the same puzzle, without allocating.
    fn copy_from(&mut self, other: &dyn Episode);

    /// Plays `action` if it is legal, for a [dense](super::RewardKind::Dense) reward.
    /// `distance` is that of the position before the action.
    fn step_dense(&mut self, shape: TensorShape, action: usize, distance: u32) -> Result<Step>;

    /// Plays `action` if it is legal, for a [sparse](super::RewardKind::Sparse) reward.
    fn step_sparse(&mut self, shape: TensorShape, action: usize) -> Step;

    fn write_observation(&self, shape: TensorShape, out: &mut [u8]);

    /// Sets `mask[action]` to 1 if the action is legal, and otherwise to 0.
    fn write_legal_actions(&self, shape: TensorShape, mask: &mut [u8]);

    /// Sets `mask[action]` to 1 if the action lowers the distance, and otherwise to 0.
    fn write_best_actions(&self, shape: TensorShape, mask: &mut [u8]) -> Result<()>;

    fn is_solved(&self) -> bool;

    /// Whether finding a distance may run a search, as opposed to a look-up.
    fn may_search(&self) -> bool;

    /// Looks up the distance of the position, which is `None` if it is unsolvable.
    fn find_distance(&self) -> Result<Option<u32>>;

    /// The position in its one-line form.
    fn format_position(&self) -> String;
}

/// A position of a puzzle that has an encoder, with the source of the distances of all the
/// positions that it can reach.
pub(super) struct PuzzleEpisode<P: Puzzle> {
    position: P,
    distances: Arc<dyn DistanceSource<P::Rules>>,
    /// The same as `distances`, if that is a component. Other starts in it can then share it.
    component: Option<Arc<ComponentDistances<P::Rules>>>,
}

impl<P: Puzzle> PuzzleEpisode<P> {
    /// An episode at `position`. Its distances come from the first of these that is available: an
    /// open table, the component of `previous`, a new component, and the tablebase's planner.
    pub fn new(tables: &Tablebase<P>, position: P, previous: Option<&Self>) -> Result<Self> {
        if let Some(slice) = tables.find_open_slice(&position)? {
            return Ok(Self { position, distances: slice, component: None });
        }
        let state = position.state();
        let previous = previous.filter(|episode| position.follows(episode.distances.rules()));
        if let Some(episode) = previous
            && episode.component.as_ref().is_some_and(|component| component.contains(state))
        {
            return Ok(episode.clone_with_position(position));
        }
        // If one start's component was too large, that of the next is unlikely to be smaller.
        if !previous.is_some_and(Episode::may_search)
            && let rules = position.rules(tables.metric())?
            && !rules.is_standard()
            && let Some(component) =
                ComponentDistances::explore_component(rules, state).map(Arc::new)
        {
            return Ok(Self { position, distances: component.clone(), component: Some(component) });
        }
        let distances = tables.resolve_distance(&position)?.source;
        Ok(Self { position, distances, component: None })
    }

    /// Returns an episode at `position` with the same source of distances, which must cover it.
    fn clone_with_position(&self, position: P) -> Self {
        Self { position, distances: self.distances.clone(), component: self.component.clone() }
    }

    /// The encoder is a constant, so calls to it are direct and can be inlined.
    #[inline(always)]
    fn get_encoder() -> &'static dyn Encoder<P> {
        P::ENCODER.expect("an episode is created only for a puzzle that has an encoder")
    }

    /// Calls `visit` with each legal action, its move and the next state. A solved position has
    /// none.
    #[inline(always)]
    fn for_each_action(
        &self,
        shape: TensorShape,
        mut visit: impl FnMut(usize, RulesMove<P>, State<P>),
    ) {
        let (rules, state) = (self.distances.rules(), self.position.state());
        if !rules.is_goal(state) {
            rules.successors(state, |played, next| {
                visit(Self::get_encoder().encode_move(&self.position, shape, played), played, next);
            });
        }
    }

    /// Returns the move of `action` and the next state, or `None` if the action is illegal.
    fn decode_action(&self, shape: TensorShape, action: usize) -> Option<(RulesMove<P>, State<P>)> {
        let mut found = None;
        self.for_each_action(shape, |legal_action, played, next| {
            if legal_action == action {
                found = Some((played, next));
            }
        });
        found
    }

    /// Returns the largest distance of a solvable successor, or 0 if there is none.
    fn find_max_next_distance(&self, shape: TensorShape) -> Result<u32> {
        let mut result = Ok(0);
        self.for_each_action(shape, |_, _, next| {
            if let Ok(max_distance) = result {
                let distance = self.distances.distance(next);
                result = distance.map(|distance| distance.unwrap_or(0).max(max_distance));
            }
        });
        result
    }

    /// Plays a legal move on the labelled position. Its next state alone would lose the labels,
    /// which a rendering shows.
    fn apply_move(&mut self, played: RulesMove<P>) {
        let rules = self.distances.rules();
        let labelled = self.position.spell(rules, played);
        for direction in labelled.route.steps() {
            self.position.step(rules, labelled.mover, direction).expect("the move is legal");
        }
    }
}

impl<P: Puzzle> Episode for PuzzleEpisode<P> {
    fn clone_boxed(&self) -> Box<dyn Episode> {
        Box::new(self.clone_with_position(self.position.clone()))
    }

    fn copy_from(&mut self, other: &dyn Episode) {
        let other: &Self = (other as &dyn Any).downcast_ref().expect("both are of one puzzle");
        self.position = other.position.clone();
        // Cloning a source that all threads share would contend for its reference count.
        if !Arc::ptr_eq(&self.distances, &other.distances) {
            (self.distances, self.component) = (other.distances.clone(), other.component.clone());
        }
    }

    fn step_dense(&mut self, shape: TensorShape, action: usize, distance: u32) -> Result<Step> {
        let Some((played, next)) = self.decode_action(shape, action) else {
            return Ok(Step::with_dense_reward(0, Some(distance)));
        };
        let next_distance = self.distances.distance(next)?;
        let effective_distance = match next_distance {
            Some(next_distance) => next_distance,
            // An unsolvable position counts as one farther than this one and its other successors.
            None => self.find_max_next_distance(shape)?.max(distance) + 1,
        };
        self.apply_move(played);
        let reward = distance as i32 - effective_distance as i32;
        Ok(Step::with_dense_reward(reward, next_distance))
    }

    fn step_sparse(&mut self, shape: TensorShape, action: usize) -> Step {
        let decoded = self.decode_action(shape, action);
        if let Some((played, _)) = decoded {
            self.apply_move(played);
        }
        let is_solved = self.is_solved();
        Step::with_sparse_reward((is_solved && decoded.is_some()).into(), is_solved)
    }

    fn write_observation(&self, shape: TensorShape, out: &mut [u8]) {
        Self::get_encoder().write_observation(&self.position, &mut Planes::new_zeroed(shape, out));
    }

    fn write_legal_actions(&self, shape: TensorShape, mask: &mut [u8]) {
        mask.fill(0);
        self.for_each_action(shape, |action, _, _| mask[action] = 1);
    }

    fn write_best_actions(&self, shape: TensorShape, mask: &mut [u8]) -> Result<()> {
        encode_best_moves(&*self.distances, &self.position, self.find_distance()?, shape, mask)
    }

    fn is_solved(&self) -> bool {
        self.distances.rules().is_goal(self.position.state())
    }

    fn may_search(&self) -> bool {
        self.distances.method() != Method::Table
    }

    fn find_distance(&self) -> Result<Option<u32>> {
        self.distances.distance(self.position.state())
    }

    fn format_position(&self) -> String {
        self.position.to_string()
    }
}
