//! General-purpose code that depends on no puzzle and no table.

pub(crate) mod atomic_file;
pub(crate) mod bits;
pub(crate) mod groups;
pub mod humanize;
pub(crate) mod parallel;
pub(crate) mod progress;
pub(crate) mod rng;
pub(crate) mod system_resources;
