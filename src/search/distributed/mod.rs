//! Divides one retrograde search among processes.

mod cluster;
pub(super) mod messages;
#[cfg(feature = "mpi")]
mod mpi;
pub(super) mod stripes;

pub use cluster::Cluster;
pub(crate) use cluster::Communicator;
#[cfg(feature = "mpi")]
pub use mpi::Mpi;
