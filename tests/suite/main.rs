//! Tests through the public API and the command. They are one binary, so they share their tables.

mod allocation;
mod bloxorz;
mod catalogs;
mod cluster;
mod commands;
mod common;
mod coverage;
mod damage;
mod docs;
mod embedding;
mod exports;
mod files;
mod forms;
#[path = "../support/hostile.rs"]
mod hostile;
mod known;
mod layers;
mod lists;
mod methods;
mod moves;
mod n_puzzle;
#[path = "../support/plain.rs"]
mod plain;
#[path = "../support/plain_catalog.rs"]
mod plain_catalog;
mod properties;
mod replies;
mod rl;
#[cfg(unix)]
mod runs;
mod scores;
#[cfg(feature = "serve")]
mod serve;
mod sliding;
#[cfg(unix)]
mod terminal;
