//! Endgame tablebases for one-player puzzles: generate once, query instantly, and export instance
//! sets by difficulty.
//!
//! A [`Tablebase`] queries the tables of one puzzle: [`Klotski`], [`RushHour`], [`NPuzzle`],
//! [`Lunar`], [`Cube`], [`Bloxorz`], or [one of your own](extend). A table holds the exact distance
//! of every position, and is built when it is needed. [`AnyTablebase`] selects the puzzle by name
//! at run time.
//!
//! ```
//! use puzzlebase::{Amount, Cube, Export, Puzzle, Status, Tablebase};
//!
//! # let directory = tempfile::tempdir()?;
//! # let directory = directory.path();
//! let tables = Tablebase::<Cube>::open(directory);
//! let position = Cube::parse("c4x4:C710,10")?;
//! assert_eq!(tables.distance(&position)?, Some(6));
//!
//! let solution = tables.solve(&position)?;
//! let moves: String = solution.moves.iter().map(|(played, _)| played.to_string()).collect();
//! assert_eq!(tables.score(&position, &moves)?.status, Status::Optimal);
//!
//! let hardest = tables.export(&Export { amount: Amount::Hardest(1), ..Export::default() })?;
//! assert_eq!(hardest.to_vec()?[0].distance, Some(17));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Parallel work runs on the current [rayon] pool. Nothing here prints; see
//! [`Tablebase::with_progress`].
//!
//! | feature | gives | default |
//! | --- | --- | --- |
//! | `cli` | The `puzzlebase` command | on |
//! | `parquet` | Sets as Parquet files | on |
//! | `serve` | The explorer, and its JSON interface | on |
//! | `mpi` | Tables built by a cluster | off |

mod catalog;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod dataset;
mod error;
mod game;
mod index;
mod model;
mod parse;
mod puzzles;
#[macro_use]
mod registry;
mod render;
pub mod rl;
mod search;
#[cfg(feature = "serve")]
pub mod server;
mod solver;
mod table;
mod util;

pub use catalog::list_tables;
pub use dataset::{
    Amount, Destination, EXPORT_OPTIONS, Export, ExportOption, Field, Format, Id, Instances,
    OptionGroup, Row, Setting, Shortfall, Split, SplitBy, Written,
};
pub use error::{Error, MissingTable, Result};
pub use game::{Game, LegalMove, Score, Status, StatusCounts, Summary, Verdict};
pub use model::{
    BuiltIn, Direction, MAX_POSITION_BYTES, Method, Metric, Move, Mover, Puzzle, Route, Scope,
    ScopeOption,
};
pub use num_bigint::BigUint;
pub use parse::lists::PositionList;
pub use registry::{
    AnyGame, AnyInstances, AnyPosition, AnyTablebase, PUZZLES, PuzzleInfo, api, schema,
};
#[cfg(feature = "mpi")]
pub use search::distributed::Mpi;
pub use solver::{
    BuildPolicy, CatalogStats, Generated, ResourceEstimate, Selection, Solution, Stats, TableInfo,
    Tablebase, UnsolvableReason, Verified, default_directory,
};
pub use util::humanize;
pub use util::progress::{Cancel, Progress};

macro_rules! export_puzzles {
    ([$($module:ident::$puzzle:ident,)*]) => { $(pub use puzzles::$module::$puzzle;)* };
}

with_puzzles!(export_puzzles! {});

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

/// A board as shapes on a grid, for showing it as text, as SVG or your own way.
pub mod drawing {
    pub use crate::model::{Colour, Drawing, Figure, Shape};
    pub use crate::render::{Drawable, TextStyle, render_side_by_side};
}

/// What it takes to add a puzzle. `examples/eight_puzzle.rs` is a whole one.
///
/// | trait | gives |
/// | --- | --- |
/// | [`Rules`](extend::Rules) | The goal and the moves, on bare states |
/// | [`Space`](extend::Space), or [`Keyed`](extend::Keyed) for a [`Listed`](extend::Listed) one | A number for each state |
/// | [`Tabulate`](extend::Tabulate) | A position's rules and state, and the puzzle's options |
/// | [`Notation`](extend::Notation) | The text forms |
/// | [`Play`](extend::Play) | Moves by label |
/// | [`Deal`](extend::Deal) | Which positions are instances, and their families |
/// | [`Puzzle`] | The name, the metrics and the drawing |
/// | [`EditableBoard`](extend::EditableBoard), optionally | The tools of its [`Editor`](extend::Editor) |
/// | [`DistanceBound`](extend::DistanceBound), optionally | A lower bound that prunes a long forward search |
/// | [`PatternSet`](extend::PatternSet), optionally | Lower bounds for IDA*, where no table would fit |
pub mod extend {
    pub use crate::index::{
        ForwardMoves, Frontier, Index, IsGoal, Part, Run, Sink, Space, UNSOLVABLE_BYTE, Words,
    };
    pub use crate::model::{
        BoundedOutcome, BoxedSpace, Budget, Deal, DistanceBound, DistanceFn, DistanceLookup,
        EditableBoard, Editor, Encoder, GeneratedLevel, Gesture, Heuristic, KeyCodec, Keyed,
        LevelGenerator, NodeBudget, Notation, Pattern, PatternSet, PatternState, Planes, Play,
        Point, Purpose, Reachable, Rules, ScopePreset, SplitRule, State, TableParts, Tabulate,
        Tier, Tool, parse_pair, parse_range,
    };
    pub use crate::parse::grid::{Blanks, Body, Form, Grid};
    pub use crate::search::distributed::Cluster;
    pub use crate::search::forward::Listed;
}
