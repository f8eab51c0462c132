//! A file for each command.

pub mod export;
pub mod generate;
pub mod list;
pub mod play;
pub mod query;
pub mod score;
#[cfg(feature = "serve")]
pub mod serve;
pub mod solve;
pub mod stats;
pub mod verify;
