//! The options that commands share.
//!
//! The groups have plain comments, because clap would take a doc comment for the command's summary.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgMatches, FromArgMatches};

pub use crate::cli::failure::usage_error;
use crate::cli::input::{self, POSITION_HELP, has_dashed_position};
use crate::cli::output::print_note;
use crate::cli::progress;
use crate::extend::parse_pair;
use crate::{
    AnyPosition, AnyTablebase, Metric, PUZZLES, PuzzleInfo, Scope, ScopeOption, Selection,
};

#[derive(clap::Args)]
#[command(next_help_heading = "Global options")]
pub struct GlobalOptions {
    /// The tables directory [default: puzzlebase in the platform's data directory]
    #[arg(long, global = true, env = "PUZZLEBASE_TABLES", value_name = "DIR")]
    tables: Option<OsString>,
    /// Worker threads [default: all cores]
    #[arg(long, global = true, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
}

impl GlobalOptions {
    pub fn directory(&self) -> Result<PathBuf> {
        // A variable that is set but empty counts as unset, as it does for other programs.
        let given = self.tables.as_ref().filter(|path| !path.is_empty());
        let directory = given.map(PathBuf::from).or_else(crate::default_directory);
        directory.context("there is no home directory to keep tables in: choose one with --tables")
    }

    /// The tables of the puzzle with this name.
    pub fn open_tablebase(&self, puzzle: &str, metric: Option<Metric>) -> Result<AnyTablebase> {
        let tables = AnyTablebase::open(puzzle, self.directory()?)?
            .with_progress(progress::create_observer());
        let metric = metric.unwrap_or(tables.metric());
        Ok(tables.with_metric(metric)?)
    }
}

/// A parser for one of a few named values, whose errors suggest the nearest.
pub fn create_enum_parser<T: Copy + Send + Sync + 'static>(
    values: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(values.iter().map(|&value| name(value))).try_map(move |typed| {
        values
            .iter()
            .copied()
            .find(|&value| name(value).eq_ignore_ascii_case(&typed))
            .ok_or("unknown value")
    })
}

pub fn create_puzzle_parser() -> impl TypedValueParser<Value = String> {
    PossibleValuesParser::new(PUZZLES.iter().map(|puzzle| puzzle.name))
        .map(|name| name.to_lowercase())
}

// A puzzle, and optionally a position that selects its space.
#[derive(clap::Args)]
pub struct SubjectArgs {
    /// Which puzzle
    #[arg(ignore_case = true, value_parser = create_puzzle_parser())]
    pub puzzle: String,
    #[arg(help = POSITION_HELP, allow_hyphen_values = has_dashed_position())]
    pub position: Option<String>,
}

// The tables of one space, or of every puzzle.
#[derive(clap::Args)]
pub struct TableArgs {
    /// Which puzzle [default: all of them]
    #[arg(ignore_case = true, value_parser = create_puzzle_parser())]
    puzzle: Option<String>,
    #[arg(help = POSITION_HELP, allow_hyphen_values = has_dashed_position())]
    pub position: Option<String>,
    /// Sliding blocks: a table of only the positions that POSITION can reach
    #[arg(long, requires = "position")]
    reachable: bool,
    #[command(flatten)]
    pub space: SpaceOptions,
}

impl TableArgs {
    /// Whether any argument but the puzzle is given.
    pub fn is_narrowed(&self) -> bool {
        self.position.is_some() || self.space != SpaceOptions::default()
    }

    /// The one puzzle, or `None` for all.
    pub fn puzzle(&self) -> Result<Option<&str>> {
        if self.puzzle.is_none() && self.is_narrowed() {
            return Err(usage_error("those options need a PUZZLE"));
        }
        Ok(self.puzzle.as_deref())
    }

    pub fn read_selection(&self, puzzle: &PuzzleInfo) -> Result<Selection<AnyPosition>> {
        let selection = self.space.read_selection(puzzle, self.position.as_deref())?;
        Ok(if self.reachable { selection.into_reachable()? } else { selection })
    }
}

// Options that select a space.
#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Space")]
pub struct SpaceOptions {
    /// What counts as a move [default: the puzzle's first metric, such as moves for Klotski]
    #[arg(long, value_name = "M", ignore_case = true)]
    #[arg(value_parser = create_enum_parser(&Metric::ALL, Metric::name))]
    pub metric: Option<Metric>,
    #[command(flatten)]
    scope: PuzzleOptions,
    /// Bloxorz: start there, counting from 0. For export: only instances whose main piece starts
    /// there
    #[arg(long, value_name = "ROW,COL", value_parser = |text: &str| parse_pair(text, ','))]
    pub start: Option<(usize, usize)>,
}

/// A flag for each option that any puzzle has.
#[derive(Default, PartialEq)]
struct PuzzleOptions(Scope);

impl clap::Args for PuzzleOptions {
    fn augment_args(mut command: clap::Command) -> clap::Command {
        let mut flags: Vec<(ScopeOption, Vec<String>)> = Vec::new();
        for puzzle in &PUZZLES {
            for &option in puzzle.options {
                let help = format!("{}: {}", puzzle.name, option.help);
                match flags.iter_mut().find(|(flag, _)| flag.name == option.name) {
                    Some((_, helps)) => helps.push(help),
                    None => flags.push((option, vec![help])),
                }
            }
        }
        for (ScopeOption { name, form, .. }, helps) in flags {
            command =
                command.arg(Arg::new(name).long(name).value_name(form).help(helps.join("\n")));
        }
        command
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for PuzzleOptions {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let names = PUZZLES.iter().flat_map(|puzzle| puzzle.options).map(|option| option.name);
        let given = names.filter_map(|name| Some((name, matches.get_one::<String>(name)?)));
        Ok(Self(given.fold(Scope::default(), |scope, (name, value)| scope.with(name, value))))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|options| *self = options)
    }
}

impl SpaceOptions {
    /// A position, moved to `--start`.
    pub fn apply_start(&self, position: AnyPosition) -> crate::Result<AnyPosition> {
        match self.start {
            Some((row, column)) => position.with_start(row, column),
            None => Ok(position),
        }
    }

    /// Warns of space options given to a command that takes the space from each position.
    pub fn warn_about_unused_options(&self) {
        for (name, _) in self.scope.0.options() {
            print_note(format_args!(
                "note: --{name} has no effect, since a position has its own board and pieces"
            ));
        }
    }

    /// The space that the options, or else the `position` argument, select.
    pub fn read_selection(
        &self,
        puzzle: &PuzzleInfo,
        position: Option<&str>,
    ) -> Result<Selection<AnyPosition>> {
        let position =
            position.map(|argument| input::read_position(puzzle, argument)).transpose()?;
        self.select_space(puzzle, position)
    }

    /// Like [`Self::read_selection`], for a position that is already parsed.
    pub fn select_space(
        &self,
        puzzle: &PuzzleInfo,
        position: Option<AnyPosition>,
    ) -> Result<Selection<AnyPosition>> {
        let mut scope = self.scope.0.clone();
        // A start decides which position represents each component, so it selects another catalog.
        if let Some((row, column)) = self.start
            && position.is_none()
            && puzzle.selects_catalog(&scope)
        {
            scope = scope.with("start", format!("{row},{column}"));
        }
        Ok(Selection::new(position, scope)?)
    }
}
