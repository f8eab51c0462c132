//! A built-in puzzle's static description.

use super::{AnyPosition, AnyTablebase, Variant};
use crate::error::{Error, Result};
use crate::model::{
    BuiltIn, CatalogFamily, Direction, Editor, Metric, Scope, ScopeOption, ScopePreset,
};
use crate::solver::Tablebase;

macro_rules! declare_puzzle_list {
    ([$($module:ident::$puzzle:ident,)*]) => {
        /// The built-in puzzles.
        pub static PUZZLES: [PuzzleInfo; [$(stringify!($puzzle)),*].len()] =
            [$(PuzzleInfo::new::<crate::puzzles::$module::$puzzle>()),*];
    };
}

with_puzzles!(declare_puzzle_list! {});

/// A built-in puzzle's name, metrics and options.
///
/// ```
/// let lunar = puzzlebase::PuzzleInfo::from_name("lunar")?;
/// assert!(lunar.options.iter().any(|option| option.name == "robots"));
/// assert_eq!(lunar.parse("challenge-1")?.to_string(), "....2/..3../.4.../...5./....1");
/// # Ok::<(), puzzlebase::Error>(())
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub struct PuzzleInfo {
    /// Its name in commands and table files.
    pub name: &'static str,
    /// Its metrics, each with a description of one move. The first is the default.
    pub metrics: &'static [(Metric, &'static str)],
    /// How to read its drawing.
    pub legend: &'static str,
    /// How to read a move's token.
    pub move_syntax: &'static str,
    /// Whether a move names a piece.
    pub has_labels: bool,
    /// The options that select one of its spaces.
    pub options: &'static [ScopeOption],
    catalog_family: Option<CatalogFamily>,
    pub(super) scope_presets: &'static [ScopePreset],
    pub(super) editor: Option<Editor>,
    pub(super) continues_move: fn(Metric, Direction, Direction) -> bool,
    #[cfg(feature = "serve")]
    pub(crate) is_standard_table: fn(&str) -> bool,
    built_in: fn() -> Vec<BuiltIn>,
    parse: fn(&str) -> Result<AnyPosition>,
    pub(crate) open: fn(Option<std::path::PathBuf>) -> AnyTablebase,
}

impl PuzzleInfo {
    const fn new<P: Variant>() -> Self
    where
        AnyTablebase: From<Tablebase<P>>,
    {
        Self {
            name: P::NAME,
            metrics: P::METRICS,
            legend: P::LEGEND,
            move_syntax: P::MOVE_SYNTAX,
            has_labels: P::HAS_LABELS,
            options: P::OPTIONS,
            catalog_family: match P::CATALOG {
                Some(support) => Some(support.family),
                None => None,
            },
            scope_presets: P::SCOPE_PRESETS,
            editor: P::EDITOR,
            continues_move: P::continues_move,
            #[cfg(feature = "serve")]
            is_standard_table: is_standard_table::<P>,
            built_in: || P::built_in().collect(),
            parse: |text| P::parse(text).map(Into::into),
            open: |directory| {
                directory.map_or_else(Tablebase::<P>::in_memory, Tablebase::open).into()
            },
        }
    }

    /// The puzzle with this name, in either case.
    pub fn from_name(name: &str) -> Result<&'static Self> {
        PUZZLES.iter().find(|puzzle| puzzle.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names = PUZZLES.each_ref().map(|puzzle| puzzle.name).join(", ");
            Error::option("puzzle", format!("cannot be `{name}`: expected {names}"))
        })
    }

    /// Whether `scope` selects one of its catalogs, and not its tables.
    pub fn selects_catalog(&self, scope: &Scope) -> bool {
        self.catalog_family.is_some_and(|family| family.is_selected_by(scope))
    }

    /// Its named positions.
    pub fn built_in(&self) -> Vec<BuiltIn> {
        (self.built_in)()
    }

    /// Reads a built-in name, or a position in any of its text forms.
    pub fn parse(&self, text: &str) -> Result<AnyPosition> {
        (self.parse)(text)
    }
}

/// Whether `table_name` is that of one of the puzzle's standard tables, in any metric.
#[cfg(feature = "serve")]
fn is_standard_table<P: Variant>(table_name: &str) -> bool {
    use crate::model::{Purpose, Rules};
    let list_tables =
        |&(metric, _): &_| P::tables(&Scope::default(), metric, Purpose::Tabulate).ok();
    let mut tables = P::METRICS.iter().filter_map(list_tables).flatten();
    tables.any(|table| table.rules.is_standard() && table.rules.name() == table_name)
}
