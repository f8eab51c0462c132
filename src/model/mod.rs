//! What a puzzle is: [`Puzzle`] for its users, and the traits under it for the library.

mod catalog;
mod deal;
mod distance_source;
mod drawing;
pub(crate) mod editor;
mod encoder;
mod heuristic;
mod keyed;
mod metric;
mod moves;
mod play;
mod rules;
mod scope;
mod symmetry;
mod tabulate;
pub(crate) mod text;

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::str::FromStr;

pub use catalog::{CatalogFamily, CatalogSupport};
pub use deal::*;
pub(crate) use distance_source::filter_successors;
pub use distance_source::{DistanceSource, Method, MoveVisitor};
pub use drawing::{Colour, Drawing, Figure, Shape};
pub use editor::{EditableBoard, Editor, Gesture, Point, Tool};
pub use encoder::{Encoder, Planes, TensorShape, TrainingConfig};
pub use heuristic::{
    BoundedOutcome, Heuristic, NodeBudget, Pattern, PatternSet, PatternState, Tier,
};
pub use keyed::{KeyCodec, Keyed};
pub(crate) use keyed::{Successors, expand_keys};
pub use metric::Metric;
pub use moves::{Direction, Move, Mover, Route};
pub use play::{Notation, Play, Reachable};
pub use rules::{BoxedSpace, Budget, DistanceBound, Rules};
pub(crate) use scope::format_range;
pub use scope::{Purpose, Scope, ScopeOption, parse_pair, parse_range};
pub(crate) use symmetry::{Symmetry, SymmetryReduction, find_symmetries, grid_cell_centers};
pub use tabulate::{State, TableParts, Tabulate};
pub use text::{BuiltIn, MAX_POSITION_BYTES};

use crate::error::{Error, Result};

/// A named choice of a puzzle's options, for [`Puzzle::SCOPE_PRESETS`].
#[derive(Clone, Copy, Debug)]
pub struct ScopePreset {
    /// The text in the explorer's list.
    pub label: &'static str,
    /// Each option's name and value.
    pub options: &'static [(&'static str, &'static str)],
}

/// A position as a person holds it: a board with labelled pieces on it.
///
/// `Display` gives the one-line form, which [`parse`](Self::parse) reads back. Two positions are
/// equal if those forms are. What the library needs of a puzzle is under [`extend`](crate::extend).
///
/// ```
/// use puzzlebase::{Klotski, Puzzle};
///
/// let classic = Klotski::parse("classic")?;
/// assert_eq!(classic.to_string(), "BAAC/BAAC/DEEF/DGHF/I..J");
/// assert_eq!(classic, "BAAC\nBAAC\nDEEF\nDGHF\nI..J".parse()?);
/// # Ok::<(), puzzlebase::Error>(())
/// ```
pub trait Puzzle:
    Notation + Play + Deal + Debug + Display + FromStr<Err = Error> + Eq + Hash
{
    /// Its name in commands and table files.
    const NAME: &'static str;
    /// The ways to count its moves, each with what one move is. The first is standard.
    const METRICS: &'static [(Metric, &'static str)];
    /// How to read its drawing.
    const LEGEND: &'static str = "";
    /// Its board editor, if it has one.
    const EDITOR: Option<Editor> = None;
    /// The spaces that the explorer offers by name. It opens the first, which must be quick to
    /// build.
    const SCOPE_PRESETS: &'static [ScopePreset] = &[];
    /// Its observations and actions for machine learning, if it has them.
    const ENCODER: Option<&'static dyn Encoder<Self>> = None;
    /// Its catalogs, which only the built-in sliding-block puzzles have.
    #[doc(hidden)]
    const CATALOG: Option<CatalogSupport<Self>> = None;

    /// Reads a built-in name, or a position in any of the puzzle's text forms.
    // A batch of look-ups needs its parser inlined, but WebAssembly has no room for the copies.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn parse(text: &str) -> Result<Self> {
        text::parse_position(text)
    }

    /// The positions that have names.
    fn built_in() -> impl Iterator<Item = BuiltIn> {
        text::parse_built_in(Self::BUILT_IN)
    }

    /// What can be asked to move.
    fn movers(&self) -> Vec<Mover> {
        vec![Mover::Same]
    }

    /// The board, with one piece picked out.
    fn draw(&self, _focus: Option<Mover>) -> Drawing {
        Drawing::default()
    }

    /// The column and row of the cell that a step in `direction` enters, if that cell sends the
    /// piece elsewhere. A front end shows the move there, and not where the piece ends up.
    fn find_teleporter(&self, _direction: Direction) -> Option<(usize, usize)> {
        None
    }

    /// The position as a file of the puzzle's own.
    fn to_native(&self) -> String {
        format!("{self}\n")
    }

    /// The same position with another goal: the arrangement of its pieces in the text `layout`.
    fn with_goal(&self, _layout: &str) -> Result<Self> {
        Err(Error::option("to", format!("does not apply: {} has a fixed goal", Self::NAME)))
    }

    /// The same board with the player's piece starting elsewhere.
    fn with_start(&self, _row: usize, _column: usize) -> Result<Self> {
        let problem = format!("does not apply: a {} position fixes its own start", Self::NAME);
        Err(Error::option("start", problem))
    }
}
