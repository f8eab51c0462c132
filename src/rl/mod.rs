//! Reinforcement-learning environments, for any puzzle that has an
//! [`Encoder`](crate::extend::Encoder).
//!
//! An [`InstancePool`] is a set of start positions, sampled once. An [`Environment`] starts its
//! episodes from a pool and takes numbered actions. A [`VectorEnvironment`] steps many at once.
//!
//! ```
//! use puzzlebase::rl::{Environment, InstancePool, RewardKind};
//! use puzzlebase::{Cube, Tablebase};
//!
//! # let directory = tempfile::tempdir()?;
//! # let directory = directory.path();
//! let tables = Tablebase::<Cube>::open(directory);
//! let pool = InstancePool::sample(&tables, None, &[("distance", "8"), ("count", "10")])?;
//! let mut environment = Environment::new(&pool, RewardKind::Dense);
//!
//! let mut mask = vec![0; pool.action_count()];
//! environment.write_best_actions(&mut mask)?;
//! let step = environment.step(mask.iter().position(|&is_best| is_best == 1).unwrap())?;
//! assert_eq!((step.reward, step.distance), (1, Some(7)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod component;
mod encoding;
mod environment;
mod episode;
mod pool;
mod vector;

pub(crate) use encoding::{get_encoder, with_action_metric};
pub use encoding::{observation_shape, write_best_actions, write_observation};
pub use environment::{Environment, RewardKind, Step};
pub use pool::InstancePool;
pub use vector::{VectorEnvironment, VectorStep};

pub use crate::model::{TensorShape, TrainingConfig};
