//! Many environments that step together.

use rayon::prelude::*;

use super::{Environment, InstancePool, RewardKind, Step};
use crate::error::{Result, require_option};

/// The number of environments in one parallel task, which amortises its scheduling.
const TASK_SIZE: usize = 512;

/// Environments that step together, and reset automatically.
///
/// The step after an episode's last ignores its action: it resets, with a reward of 0.
///
/// ```
/// use puzzlebase::rl::{RewardKind, VectorEnvironment};
///
/// # let directory = tempfile::tempdir()?;
/// # let directory = directory.path();
/// let tables = puzzlebase::AnyTablebase::open("cube", directory)?;
/// let pool = tables.sample_pool(None, &[("distance", "9"), ("count", "10")])?;
/// let mut vector = VectorEnvironment::new(&pool, RewardKind::Dense, 3, Some(1));
/// let mut observations = vec![0; 3 * pool.shape().element_count()];
/// let mut masks = vec![0; 3 * pool.action_count()];
/// let result = vector.step(&[0, 1, 2], &mut observations, &mut masks)?;
/// assert_eq!(result.truncated, [true; 3]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct VectorEnvironment {
    pool: InstancePool,
    slots: Vec<EnvironmentSlot>,
    max_episode_steps: Option<u32>,
}

/// One environment of a vector, with the progress of its episode.
#[derive(Clone, Debug)]
struct EnvironmentSlot {
    environment: Environment,
    step_count: u32,
    needs_reset: bool,
}

/// The result of [`VectorEnvironment::step`], for each environment.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct VectorStep {
    /// The result of its action.
    pub steps: Vec<Step>,
    /// Whether its episode has reached the step limit.
    pub truncated: Vec<bool>,
}

impl EnvironmentSlot {
    /// Takes `action`, or resets if the previous step ended the episode.
    fn step(&mut self, action: usize, max_episode_steps: Option<u32>) -> Result<()> {
        if self.needs_reset {
            self.environment.reset();
            (self.step_count, self.needs_reset) = (0, false);
        } else {
            let step = self.environment.step(action)?;
            self.step_count = self.step_count.wrapping_add(1);
            self.needs_reset = step.terminated || max_episode_steps == Some(self.step_count);
        }
        Ok(())
    }
}

impl VectorEnvironment {
    /// `count` environments, which have been reset with the seeds 0, 1, 2... An episode is
    /// truncated after `max_episode_steps`, which is at least 1.
    pub fn new(
        pool: &InstancePool,
        reward_kind: RewardKind,
        count: usize,
        max_episode_steps: Option<u32>,
    ) -> Self {
        let create_slot = |index: usize| {
            let mut environment = Environment::new(pool, reward_kind);
            environment.set_seed(index as u64);
            environment.reset();
            EnvironmentSlot { environment, step_count: 0, needs_reset: false }
        };
        Self { pool: pool.clone(), slots: (0..count).map(create_slot).collect(), max_episode_steps }
    }

    /// The pool that it was created with.
    pub fn pool(&self) -> &InstancePool {
        &self.pool
    }

    /// The environments, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Environment> {
        self.slots.iter().map(|slot| &slot.environment)
    }

    /// Whether a step is divided among the threads of the current rayon pool.
    pub fn is_parallel(&self) -> bool {
        self.slots.len() >= 2 * TASK_SIZE
    }

    /// Calls [`Environment::set_start_pool`] on each environment. Automatic resets follow it too.
    pub fn set_start_pool(&mut self, pool: &InstancePool) -> Result<()> {
        self.slots.iter_mut().try_for_each(|slot| slot.environment.set_start_pool(pool))
    }

    /// Calls `reset` to start an episode in the environment at `index`, and restarts its step
    /// count.
    ///
    /// # Panics
    /// If `index` is out of range.
    pub fn reset_with(
        &mut self,
        index: usize,
        reset: impl FnOnce(&mut Environment) -> Result<()>,
    ) -> Result<()> {
        let slot = &mut self.slots[index];
        reset(&mut slot.environment)?;
        (slot.step_count, slot.needs_reset) = (0, false);
        Ok(())
    }

    /// Takes an action in each environment, and writes their observations and their masks of legal
    /// actions contiguously. If any action is outside the action space, no environment steps.
    ///
    /// # Panics
    /// If `observations` or `masks` has the wrong length.
    pub fn step(
        &mut self,
        actions: &[usize],
        observations: &mut [u8],
        masks: &mut [u8],
    ) -> Result<VectorStep> {
        let (count, actual) = (self.slots.len(), actions.len());
        require_option!("actions", actual == count, "must be {count} numbers, not {actual}");
        self.pool.check_action(actions.iter().copied().max().unwrap_or(0))?;
        self.pool.check_tables_unchanged()?;
        let (observation_len, mask_len) =
            (self.pool.shape().element_count(), self.pool.action_count());
        assert_eq!([observations.len(), masks.len()], [count * observation_len, count * mask_len]);

        let max_episode_steps = self.max_episode_steps;
        type Task<'a> = (&'a mut [EnvironmentSlot], &'a [usize], &'a mut [u8], &'a mut [u8]);
        let run_task = |(slots, actions, observations, masks): Task<'_>| {
            let outputs = observations.chunks_mut(observation_len).zip(masks.chunks_mut(mask_len));
            for ((slot, &action), (observation, mask)) in slots.iter_mut().zip(actions).zip(outputs)
            {
                slot.step(action, max_episode_steps)?;
                slot.environment.write_observation(observation);
                slot.environment.write_legal_actions(mask);
            }
            Result::<()>::Ok(())
        };
        if self.is_parallel() {
            let tasks = (
                self.slots.par_chunks_mut(TASK_SIZE),
                actions.par_chunks(TASK_SIZE),
                observations.par_chunks_mut(TASK_SIZE * observation_len),
                masks.par_chunks_mut(TASK_SIZE * mask_len),
            );
            tasks.into_par_iter().try_for_each(run_task)?;
        } else {
            run_task((&mut self.slots, actions, observations, masks))?;
        }
        let is_truncated = |slot: &EnvironmentSlot| max_episode_steps == Some(slot.step_count);
        Ok(VectorStep {
            steps: self.iter().map(Environment::last_step).collect(),
            truncated: self.slots.iter().map(is_truncated).collect(),
        })
    }
}
