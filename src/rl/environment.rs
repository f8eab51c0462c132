//! One environment: it starts episodes, takes actions and rewards them.

use std::any::Any;
use std::fmt;
use std::str::FromStr;

use super::InstancePool;
use super::encoding::{observation_shape, with_action_metric};
use super::episode::{Episode, PuzzleEpisode};
use super::pool::Instance;
use crate::error::{Error, Result, require_option};
use crate::model::Puzzle;
use crate::solver::Tablebase;
use crate::util::rng::SplitMix64;

/// How an environment rewards actions. An illegal action always changes nothing, and gets 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum RewardKind {
    /// The decrease in distance. An action that makes the puzzle unsolvable ends the episode, and
    /// gets one less than the worst of the other actions, and at most -1.
    #[default]
    Dense,
    /// 1 for the action that solves the puzzle, and otherwise 0. No step looks up a distance, so an
    /// episode continues after the puzzle has become unsolvable.
    Sparse,
}

impl FromStr for RewardKind {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name {
            "dense" => Ok(Self::Dense),
            "sparse" => Ok(Self::Sparse),
            _ => {
                Err(Error::option("reward", format!("cannot be `{name}`: expected dense, sparse")))
            }
        }
    }
}

/// The result of an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// The reward, as the environment's [`RewardKind`] defines it.
    pub reward: i32,
    /// Whether the episode has ended. Further actions change nothing.
    pub terminated: bool,
    /// The new distance. It is `None` if the puzzle is unsolvable, or the reward is sparse.
    pub distance: Option<u32>,
}

impl Step {
    pub(super) fn with_dense_reward(reward: i32, distance: Option<u32>) -> Self {
        Self { reward, terminated: matches!(distance, Some(0) | None), distance }
    }

    pub(super) fn with_sparse_reward(reward: i32, is_solved: bool) -> Self {
        Self { reward, terminated: is_solved, distance: None }
    }
}

/// Starts episodes from an [`InstancePool`], and takes numbered actions. With a table, neither a
/// step nor a reset allocates. The [module](super) has an example.
pub struct Environment {
    /// The pool that it was created with, which fixes the shape and the action space.
    pool: InstancePool,
    /// The pool that [`reset`](Self::reset) samples from.
    start_pool: InstancePool,
    reward_kind: RewardKind,
    episode: Box<dyn Episode>,
    last_step: Step,
    rng: SplitMix64,
    may_search: bool,
}

impl Environment {
    /// An environment at the first instance of `pool`, with the seed 0.
    pub fn new(pool: &InstancePool, reward_kind: RewardKind) -> Self {
        let first = &pool.instances[0];
        Self {
            pool: pool.clone(),
            start_pool: pool.clone(),
            reward_kind,
            episode: first.episode.clone_boxed(),
            last_step: create_initial_step(reward_kind, first.distance),
            rng: SplitMix64::from_seed(0),
            may_search: pool.may_search,
        }
    }

    /// The pool that it was created with.
    pub fn pool(&self) -> &InstancePool {
        &self.pool
    }

    /// How it rewards actions.
    pub fn reward_kind(&self) -> RewardKind {
        self.reward_kind
    }

    /// Whether it has been given a start that no table holds. A dense step or the best actions may
    /// then take a search, which runs on the current rayon pool.
    pub fn may_search(&self) -> bool {
        self.may_search
    }

    /// Seeds the choice of instances in later resets.
    pub fn set_seed(&mut self, seed: u64) {
        self.rng = SplitMix64::from_seed(seed);
    }

    /// The state of the generator that chooses instances, for saving a checkpoint.
    pub fn rng_state(&self) -> u64 {
        self.rng.state()
    }

    /// Restores a [generator state](Self::rng_state), which repeats the resets that followed it.
    pub fn set_rng_state(&mut self, state: u64) {
        self.rng = SplitMix64::from_state(state);
    }

    /// Makes later resets sample from `pool`, for instance the next level of a curriculum. It must
    /// be of the same puzzle, and fit the shape.
    pub fn set_start_pool(&mut self, pool: &InstancePool) -> Result<()> {
        self.pool.check_compatible(pool)?;
        self.start_pool = pool.clone();
        self.may_search |= pool.may_search;
        Ok(())
    }

    /// Starts an episode from a uniformly random instance of the start pool.
    pub fn reset(&mut self) {
        let index = self.rng.next_u64() % self.start_pool.instance_count() as u64;
        let Instance { episode, distance } = &self.start_pool.instances[index as usize];
        self.episode.copy_from(&**episode);
        self.last_step = create_initial_step(self.reward_kind, *distance);
    }

    /// Starts an episode from a uniformly random instance of `pool`. Later resets are unaffected.
    pub fn reset_from_pool(&mut self, pool: &InstancePool) -> Result<()> {
        let start_pool = self.start_pool.clone();
        self.set_start_pool(pool)?;
        self.reset();
        self.start_pool = start_pool;
        Ok(())
    }

    /// Starts an episode from `position`, which must fit the shape.
    pub fn reset_to_position<P: Puzzle>(
        &mut self,
        tables: &Tablebase<P>,
        position: &P,
    ) -> Result<()> {
        let current: Option<&PuzzleEpisode<P>> = (&*self.episode as &dyn Any).downcast_ref();
        require_option!("position", current.is_some(), "is of another puzzle");
        observation_shape(position)?.check_fits(self.pool.shape())?;
        let episode = PuzzleEpisode::new(&with_action_metric(tables)?, position.clone(), current)?;
        self.last_step = match self.reward_kind {
            RewardKind::Dense => Step::with_dense_reward(0, episode.find_distance()?),
            RewardKind::Sparse => Step::with_sparse_reward(0, episode.is_solved()),
        };
        self.may_search |= episode.may_search();
        self.episode = Box::new(episode);
        Ok(())
    }

    /// Takes an action. One outside the action space is an error.
    pub fn step(&mut self, action: usize) -> Result<Step> {
        self.pool.check_action(action)?;
        let shape = self.pool.shape();
        self.last_step = match (self.reward_kind, self.last_step.distance) {
            (RewardKind::Sparse, _) => self.episode.step_sparse(shape, action),
            (RewardKind::Dense, Some(distance)) => {
                self.episode.step_dense(shape, action, distance)?
            }
            (RewardKind::Dense, None) => Step::with_dense_reward(0, None),
        };
        Ok(self.last_step)
    }

    /// The result of the latest action. After a reset it describes the start, with a reward of 0.
    pub fn last_step(&self) -> Step {
        self.last_step
    }

    /// Returns the current position in its one-line form.
    pub fn format_position(&self) -> String {
        self.episode.format_position()
    }

    /// Writes the [observation](super::write_observation) of the current position.
    ///
    /// # Panics
    /// If the length of `out` is not the element count of the pool's shape.
    pub fn write_observation(&self, out: &mut [u8]) {
        self.episode.write_observation(self.pool.shape(), out);
    }

    /// Sets `mask[action]` to 1 if the action is legal, and otherwise to 0.
    ///
    /// # Panics
    /// If `mask` is shorter than the action space.
    pub fn write_legal_actions(&self, mask: &mut [u8]) {
        self.episode.write_legal_actions(self.pool.shape(), mask);
    }

    /// Sets `mask[action]` to 1 if the action lowers the distance, and otherwise to 0.
    ///
    /// # Panics
    /// If `mask` is shorter than the action space.
    pub fn write_best_actions(&self, mask: &mut [u8]) -> Result<()> {
        self.episode.write_best_actions(self.pool.shape(), mask)
    }
}

/// The [`Step`] that describes an unsolved start at `distance`.
fn create_initial_step(reward_kind: RewardKind, distance: u32) -> Step {
    match reward_kind {
        RewardKind::Dense => Step::with_dense_reward(0, Some(distance)),
        RewardKind::Sparse => Step::with_sparse_reward(0, false),
    }
}

impl Clone for Environment {
    fn clone(&self) -> Self {
        let (pool, start_pool) = (self.pool.clone(), self.start_pool.clone());
        Self {
            pool,
            start_pool,
            episode: self.episode.clone_boxed(),
            rng: self.rng.clone(),
            ..*self
        }
    }
}

impl fmt::Debug for Environment {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut out = out.debug_struct("Environment");
        out.field("position", &self.format_position()).finish_non_exhaustive()
    }
}
