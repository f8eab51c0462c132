//! The library's environments, with NumPy arrays for their results.

use numpy::{
    IntoPyArray, PyArray1, PyArray2, PyArray3, PyArray4, PyArrayMethods, PyReadonlyArray1,
};
use puzzlebase::extend::parse_range;
use puzzlebase::rl::{self, RewardKind, TensorShape};
use pyo3::exceptions::PyValueError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::batch::{allocate_zeros, encode_distance};
use crate::errors::OrRaise;
use crate::requests::{Options, borrow_options};
use crate::tables::Tables;
use crate::threads;

/// Far more environments than training uses, and about 1 GB of them.
const MAX_ENVIRONMENT_COUNT: usize = 1 << 21;

type Vector<'py, T> = Bound<'py, PyArray1<T>>;
type Observation<'py> = Bound<'py, PyArray3<u8>>;
/// Gymnasium's `info` of one environment.
type Info<'py> = Bound<'py, PyDict>;
/// The observations, the distances and the masks of legal actions of a vector of environments.
type VectorSnapshot<'py> = (Bound<'py, PyArray4<u8>>, Vector<'py, i32>, Bound<'py, PyArray2<i8>>);

/// The rewards, which episodes terminated, which were truncated, and the snapshot after a step.
type VectorStepResult<'py> =
    (Vector<'py, f64>, Vector<'py, bool>, Vector<'py, bool>, VectorSnapshot<'py>);

/// Views an `int8` mask, which Gymnasium requires, as the bytes that the library writes.
fn as_bytes(mask: &mut [i8]) -> &mut [u8] {
    bytemuck::cast_slice_mut(mask)
}

/// Converts an action to an index. A negative one becomes out of range, so the library rejects it.
fn to_action_index(action: i64) -> usize {
    action.try_into().unwrap_or(usize::MAX)
}

/// Runs `work` on the shared pool without the GIL if `is_slow`, and otherwise on this thread.
fn run_maybe_without_gil<T: Send>(
    py: Python<'_>,
    is_slow: bool,
    work: impl FnOnce() -> puzzlebase::Result<T> + Send,
) -> PyResult<T> {
    if is_slow { threads::run_without_gil(py, work)? } else { work() }.or_raise()
}

#[pyclass(frozen, weakref, module = "puzzlebase._native")]
pub struct InstancePool(rl::InstancePool);

#[pymethods]
impl InstancePool {
    #[new]
    fn new(
        py: Python<'_>,
        tables: &Tables,
        like: Option<&str>,
        options: Options,
    ) -> PyResult<Self> {
        let like = like.map(|text| tables.parse(text)).transpose()?;
        tables
            .run_interruptible(py, move |tables| {
                tables.sample_pool(like.as_ref(), &borrow_options(&options))
            })
            .map(Self)
    }

    #[getter]
    fn shape(&self) -> (usize, usize, usize) {
        let TensorShape { planes, rows, columns } = self.0.shape();
        (planes, rows, columns)
    }

    #[getter]
    fn action_count(&self) -> usize {
        self.0.action_count()
    }

    #[getter]
    fn metric(&self) -> &'static str {
        self.0.metric().name()
    }

    /// Whether one of its table files has been written to.
    fn is_stale(&self) -> bool {
        self.0.check_tables_unchanged().is_err()
    }

    fn filter_by_distance(&self, range: &str) -> PyResult<Option<Self>> {
        let distances = parse_range(range).map_err(|problem| {
            PyValueError::new_err(format!("`distance` cannot be `{range}`: {problem}"))
        })?;
        Ok(self.0.filter_by_distance(&distances).map(Self))
    }
}

#[pyclass(module = "puzzlebase._native")]
pub struct Environment(rl::Environment);

#[pymethods]
impl Environment {
    #[new]
    fn new(pool: &InstancePool, reward: &str) -> PyResult<Self> {
        Ok(Self(rl::Environment::new(&pool.0, reward.parse().or_raise()?)))
    }

    #[getter]
    fn rng_state(&self) -> u64 {
        self.0.rng_state()
    }

    #[setter]
    fn set_rng_state(&mut self, rng_state: u64) {
        self.0.set_rng_state(rng_state);
    }

    fn set_seed(&mut self, seed: u64) {
        self.0.set_seed(seed);
    }

    fn set_start_pool(&mut self, pool: &InstancePool) -> PyResult<()> {
        self.0.set_start_pool(&pool.0).or_raise()
    }

    /// Starts an episode from `pool`, or from the start pool if that is `None`.
    fn reset(&mut self, pool: Option<&InstancePool>) -> PyResult<()> {
        self.0
            .pool()
            .check_tables_unchanged()
            .and_then(|()| reset_environment(&mut self.0, pool))
            .or_raise()
    }

    fn reset_to_position(
        &mut self,
        py: Python<'_>,
        tables: &Tables,
        position: &str,
    ) -> PyResult<()> {
        self.0 = clone_at_position(py, &self.0, tables, position)?;
        Ok(())
    }

    /// Returns the result of Gymnasium's `step`. Truncation is left to its `TimeLimit` wrapper.
    fn step<'py>(
        &mut self,
        py: Python<'py>,
        action: i64,
    ) -> PyResult<(Observation<'py>, f64, bool, bool, Info<'py>)> {
        let is_slow = self.0.may_search() && self.0.reward_kind() == RewardKind::Dense;
        let step = run_maybe_without_gil(py, is_slow, || self.0.step(to_action_index(action)))?;
        let (observation, info) = self.get_snapshot(py)?;
        Ok((observation, step.reward.into(), step.terminated, false, info))
    }

    /// Returns the observation and the `info` of the current position.
    fn get_snapshot<'py>(&self, py: Python<'py>) -> PyResult<(Observation<'py>, Info<'py>)> {
        let TensorShape { planes, rows, columns } = self.0.pool().shape();
        let observation = PyArray3::zeros(py, [planes, rows, columns], false);
        let mask = PyArray1::zeros(py, self.0.pool().action_count(), false);
        // SAFETY: the arrays were just created, so nothing else refers to them. NumPy's dynamic
        // borrow check would take as long as the step.
        let (observation_out, mask_out) =
            unsafe { (observation.as_slice_mut()?, mask.as_slice_mut()?) };
        self.0.write_observation(observation_out);
        self.0.write_legal_actions(as_bytes(mask_out));
        let info = PyDict::new(py);
        if self.0.reward_kind() == RewardKind::Dense {
            info.set_item(intern!(py, "distance"), encode_distance(self.0.last_step().distance))?;
        }
        info.set_item(intern!(py, "action_mask"), mask)?;
        Ok((observation, info))
    }

    fn find_best_actions<'py>(&self, py: Python<'py>) -> PyResult<Vector<'py, i8>> {
        let mut mask = vec![0; self.0.pool().action_count()];
        let write_mask = || self.0.write_best_actions(as_bytes(&mut mask));
        run_maybe_without_gil(py, self.0.may_search(), write_mask)?;
        Ok(PyArray1::from_slice(py, &mask))
    }

    fn format_position(&self) -> String {
        self.0.format_position()
    }
}

/// Resets `environment` from `pool`, or from its start pool if that is `None`.
fn reset_environment(
    environment: &mut rl::Environment,
    pool: Option<&InstancePool>,
) -> puzzlebase::Result<()> {
    match pool {
        Some(pool) => environment.reset_from_pool(&pool.0)?,
        None => environment.reset(),
    }
    Ok(())
}

/// Returns a clone of `environment` that starts an episode at `position`.
fn clone_at_position(
    py: Python<'_>,
    environment: &rl::Environment,
    tables: &Tables,
    position: &str,
) -> PyResult<rl::Environment> {
    let mut clone = environment.clone();
    tables.query_position(py, position, move |tables, position| {
        tables.reset_environment(&mut clone, position).map(|()| clone)
    })
}

#[pyclass(module = "puzzlebase._native")]
pub struct VectorEnvironment(rl::VectorEnvironment);

impl VectorEnvironment {
    /// Whether a step uses several threads, or may run a search.
    fn is_slow(&self) -> bool {
        self.0.is_parallel() || self.0.iter().any(rl::Environment::may_search)
    }

    fn allocate_observations<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray4<u8>>> {
        let TensorShape { planes, rows, columns } = self.0.pool().shape();
        allocate_zeros(py, &[self.0.iter().len(), planes, rows, columns])
    }

    fn allocate_masks<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<i8>>> {
        allocate_zeros(py, &[self.0.iter().len(), self.0.pool().action_count()])
    }

    fn collect_distances<'py>(&self, py: Python<'py>) -> Vector<'py, i32> {
        PyArray1::from_iter(
            py,
            self.0.iter().map(|each| encode_distance(each.last_step().distance)),
        )
    }
}

#[pymethods]
impl VectorEnvironment {
    #[new]
    fn new(
        pool: &InstancePool,
        reward: &str,
        count: usize,
        max_episode_steps: Option<u32>,
    ) -> PyResult<Self> {
        if count > MAX_ENVIRONMENT_COUNT {
            let message = format!("`num_envs` must be at most {MAX_ENVIRONMENT_COUNT}");
            return Err(PyValueError::new_err(message));
        }
        let reward_kind = reward.parse().or_raise()?;
        Ok(Self(rl::VectorEnvironment::new(&pool.0, reward_kind, count, max_episode_steps)))
    }

    fn set_start_pool(&mut self, pool: &InstancePool) -> PyResult<()> {
        self.0.set_start_pool(&pool.0).or_raise()
    }

    /// Resets the environment at each index of `seeds`, after seeding it if it has a seed. It
    /// starts at `position` if that is given, and otherwise as [`Environment::reset`] does.
    fn reset(
        &mut self,
        py: Python<'_>,
        seeds: Vec<(usize, Option<u64>)>,
        pool: Option<&InstancePool>,
        tables: &Tables,
        position: Option<&str>,
    ) -> PyResult<()> {
        let template = self.0.iter().next().zip(position);
        let template = template.map(|(first, text)| clone_at_position(py, first, tables, text));
        let template = template.transpose()?;
        for (index, seed) in seeds {
            let result = self.0.reset_with(index, |environment| {
                seed.inspect(|&seed| environment.set_seed(seed));
                let Some(template) = &template else { return reset_environment(environment, pool) };
                let rng_state = environment.rng_state();
                environment.clone_from(template);
                environment.set_rng_state(rng_state);
                Ok(())
            });
            result.or_raise()?;
        }
        Ok(())
    }

    /// Returns the rewards, the terminations, the truncations and the new snapshot.
    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: PyReadonlyArray1<'py, i64>,
    ) -> PyResult<VectorStepResult<'py>> {
        let actions = Vec::from_iter(actions.as_array().iter().copied().map(to_action_index));
        let (observations, masks) = (self.allocate_observations(py)?, self.allocate_masks(py)?);
        let (mut observations_out, mut masks_out) = (observations.readwrite(), masks.readwrite());
        let (observations_out, masks_out) =
            (observations_out.as_slice_mut()?, as_bytes(masks_out.as_slice_mut()?));
        let is_slow = self.is_slow();
        let step = || self.0.step(&actions, observations_out, masks_out);
        let rl::VectorStep { steps, truncated, .. } = run_maybe_without_gil(py, is_slow, step)?;
        let distances =
            PyArray1::from_iter(py, steps.iter().map(|step| encode_distance(step.distance)));
        Ok((
            PyArray1::from_iter(py, steps.iter().map(|step| step.reward.into())),
            PyArray1::from_iter(py, steps.iter().map(|step| step.terminated)),
            truncated.into_pyarray(py),
            (observations, distances, masks),
        ))
    }

    fn get_snapshot<'py>(&self, py: Python<'py>) -> PyResult<VectorSnapshot<'py>> {
        let (observations, masks) = (self.allocate_observations(py)?, self.allocate_masks(py)?);
        let (mut observations_out, mut masks_out) = (observations.readwrite(), masks.readwrite());
        let pool = self.0.pool();
        let outputs = (observations_out.as_slice_mut()?.chunks_mut(pool.shape().element_count()))
            .zip(as_bytes(masks_out.as_slice_mut()?).chunks_mut(pool.action_count()));
        for (environment, (observation, mask)) in self.0.iter().zip(outputs) {
            environment.write_observation(observation);
            environment.write_legal_actions(mask);
        }
        Ok((observations, self.collect_distances(py), masks))
    }

    fn find_best_actions<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<i8>>> {
        let masks = self.allocate_masks(py)?;
        let mut masks_out = masks.readwrite();
        let rows = as_bytes(masks_out.as_slice_mut()?).chunks_mut(self.0.pool().action_count());
        run_maybe_without_gil(py, self.is_slow(), || {
            self.0.iter().zip(rows).try_for_each(|(each, mask)| each.write_best_actions(mask))
        })?;
        Ok(masks)
    }

    fn format_positions(&self) -> Vec<String> {
        self.0.iter().map(rl::Environment::format_position).collect()
    }
}
