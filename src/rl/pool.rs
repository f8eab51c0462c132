//! The instances that environments start their episodes from.

use std::any::Any;
use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::TensorShape;
use super::encoding::{get_encoder, with_action_metric};
use super::episode::{Episode, PuzzleEpisode};
use crate::dataset::{Export, Field};
use crate::error::{Result, position_error, require_option};
use crate::model::{Metric, Puzzle};
use crate::solver::{Selection, Tablebase};
use crate::table::TableFile;

/// The export options that say how many rows there are.
const AMOUNT_OPTIONS: [&str; 5] = ["count", "per_distance", "hardest", "all", "reachable"];

/// A non-empty set of solvable, unsolved start positions. Clones share them.
///
/// ```
/// # let directory = tempfile::tempdir()?;
/// # let directory = directory.path();
/// let tables = puzzlebase::AnyTablebase::open("lunar", directory)?;
/// let pool = tables.sample_pool(None, &[("size", "3x5"), ("count", "9")])?;
/// assert_eq!((pool.instance_count(), pool.shape().rows, pool.action_count()), (9, 5, 4 * 15));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct InstancePool {
    pub(super) instances: Arc<[Instance]>,
    table_files: Arc<[Arc<TableFile>]>,
    shape: TensorShape,
    action_count: usize,
    metric: Metric,
    /// Whether any instance finds its distances by searching.
    pub(super) may_search: bool,
}

/// An episode at its start, with its distance there.
#[derive(Clone)]
pub(super) struct Instance {
    pub episode: Arc<dyn Episode>,
    pub distance: u32,
}

impl InstancePool {
    /// Samples the rows of an export with these [options](Export::set), from the space of `like` if
    /// it is given.
    ///
    /// The puzzle's [`TrainingConfig`](super::TrainingConfig) has the default options and count,
    /// and the metric, which replaces that of `tables`.
    pub fn sample<P: Puzzle>(
        tables: &Tablebase<P>,
        like: Option<&P>,
        options: &[(&str, &str)],
    ) -> Result<Self> {
        let (encoder, tables) = (get_encoder::<P>()?, with_action_metric(tables)?);
        let request = build_request(like, options)?;
        let mut shape = match &request.selection {
            Selection::Scope(scope) => encoder.scope_shape(scope),
            Selection::Like(position) | Selection::Reachable(position) => {
                encoder.observation_shape(position)
            }
        };
        let set = tables.export(&request)?;

        let (mut instances, mut table_files) = (Vec::new(), Vec::new());
        let mut latest_by_rules: FxHashMap<u64, Arc<PuzzleEpisode<P>>> = FxHashMap::default();
        for row in set.to_vec()? {
            tables.monitor.cancel.check()?;
            let Some(distance @ 1..) = row.distance else { continue };
            shape = shape.union(encoder.observation_shape(&row.position));
            let rules_hash = row.position.rules_hash();
            let previous = latest_by_rules.get(&rules_hash).map(Arc::as_ref);
            let episode = Arc::new(PuzzleEpisode::new(&tables, row.position.clone(), previous)?);
            if let Some(slice) = tables.find_open_slice(&row.position)?
                && !table_files.iter().any(|known| Arc::ptr_eq(known, &slice.file))
            {
                table_files.push(slice.file.clone());
            }
            latest_by_rules.insert(rules_hash, episode.clone());
            instances.push(Instance { episode, distance });
        }
        if instances.is_empty() {
            let reason = set.shortfall().map(|shortfall| shortfall.to_string());
            let reason = reason.as_deref().unwrap_or("the export has no unsolved, solvable row");
            return Err(position_error!("the environment has no instances: {reason}"));
        }
        Ok(Self {
            may_search: instances.iter().any(|instance| instance.episode.may_search()),
            instances: instances.into(),
            table_files: table_files.into(),
            shape,
            action_count: encoder.action_count(shape),
            metric: tables.metric(),
        })
    }

    /// Returns the pool of its instances whose distance is in `range`. It is `None` if there are
    /// none, or if `range` extends below its smallest distance or above its largest.
    pub fn filter_by_distance(&self, range: &RangeInclusive<u32>) -> Option<Self> {
        let distances = || self.instances.iter().map(|instance| instance.distance);
        let is_covered =
            distances().min()? <= *range.start() && *range.end() <= distances().max()?;
        let matching = self.instances.iter().filter(|instance| range.contains(&instance.distance));
        let instances: Arc<[Instance]> = matching.cloned().collect();
        (is_covered && !instances.is_empty()).then(|| Self { instances, ..self.clone() })
    }

    /// The number of instances.
    pub fn instance_count(&self) -> usize {
        self.instances.len()
    }

    /// The shape of every observation.
    pub fn shape(&self) -> TensorShape {
        self.shape
    }

    /// The size of the action space. `docs/python.md` says what each action does.
    pub fn action_count(&self) -> usize {
        self.action_count
    }

    /// The metric of its distances, in which each action is one move.
    pub fn metric(&self) -> Metric {
        self.metric
    }

    /// Fails if one of its table files has been written to since it was sampled.
    pub fn check_tables_unchanged(&self) -> Result<()> {
        self.table_files.iter().try_for_each(|file| file.check_unchanged())
    }

    /// Fails unless `action` is in the action space.
    pub(super) fn check_action(&self, action: usize) -> Result<()> {
        let count = self.action_count;
        require_option!("action", action < count, "must be 0 to {}", count - 1);
        Ok(())
    }

    /// Fails unless an environment of this pool can start from the instances of `other`.
    pub(super) fn check_compatible(&self, other: &Self) -> Result<()> {
        let episode_type = |pool: &Self| (&*pool.instances[0].episode as &dyn Any).type_id();
        require_option!("pool", episode_type(self) == episode_type(other), "is of another puzzle");
        other.shape.check_fits(self.shape)
    }
}

impl fmt::Debug for InstancePool {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut out = out.debug_struct("InstancePool");
        out.field("instance_count", &self.instance_count());
        out.field("shape", &self.shape).finish_non_exhaustive()
    }
}

/// Builds the export request of a pool: the puzzle's defaults, overridden by `options`.
fn build_request<P: Puzzle>(like: Option<&P>, options: &[(&str, &str)]) -> Result<Export<P>> {
    let config = get_encoder::<P>()?.training_config();
    let (mut request, mut defaults) = (Export::default(), config.export_options);
    if let Some(position) = like {
        (request.selection, defaults) = (Selection::Like(position.clone()), &[]);
    }
    for &(name, value) in defaults.iter().chain(options) {
        request.set(name, value)?;
    }
    if !options.iter().any(|&(name, value)| AMOUNT_OPTIONS.contains(&name) && value != "false") {
        request.set("count", &config.pool_size.to_string())?;
    }
    require_option!("unsolvable", !request.unsolvable, "does not apply to an environment");
    request.fields = vec![Field::Position];
    Ok(request)
}
