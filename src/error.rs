//! The library's error type, which separates invalid input from I/O and resource failures.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use crate::model::{Metric, Move, Scope};
use crate::solver::ResourceEstimate;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The reason that a call failed.
///
/// ```
/// use puzzlebase::{Error, Lunar, Puzzle};
///
/// let error = Lunar::parse("...../..2../.....").unwrap_err();
/// assert!(matches!(error, Error::Position(_)) && error.is_input());
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text is not a position, or the position is past a stated limit.
    #[error("{0}")]
    Position(String),
    /// The text cannot be parsed as moves.
    #[error("{0}")]
    Moves(String),
    /// A move breaks the rules.
    #[error("move {number}, `{played}`, is illegal: {why}")]
    Illegal {
        /// The move's number in the sequence, from 1.
        number: usize,
        /// The move.
        played: Box<Move>,
        /// The rule that the move breaks.
        why: String,
    },
    /// An option has a bad value, or does not apply.
    #[error("`{name}` {problem}")]
    Option {
        /// The option, such as `per_distance`.
        name: String,
        /// The rest of a sentence that begins with the option.
        problem: String,
    },
    /// The output path exists, and overwriting it was not requested or is unsafe.
    #[error("{} {problem}", path.display())]
    Exists {
        /// The file or directory.
        path: PathBuf,
        /// The rest of a sentence that begins with the path.
        problem: &'static str,
        /// Whether the overwrite option would allow replacing it.
        replaceable: bool,
    },
    /// The answer needs a table that is missing, and is not built implicitly.
    #[error("{0}")]
    Missing(Box<MissingTable>),
    /// The work exceeds a search limit, or the available memory or disk.
    #[error("{0}")]
    TooLarge(String),
    /// There is too little memory to compute a table's index. No other index is substituted,
    /// because a table must not depend on the machine.
    #[error("{0}")]
    OutOfMemory(String),
    /// The work was [cancelled](crate::Cancel).
    #[error("the work was cancelled")]
    Cancelled,
    /// A table file is corrupt.
    #[error("{} is damaged: {reason}", path.display())]
    Damaged {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        reason: String,
    },
    /// A table file was written to while it was being read. The next query reopens it.
    #[error("{} was changed while it was in use", path.display())]
    Changed {
        /// The file.
        path: PathBuf,
    },
    /// A table file comes from a later release.
    #[error(
        "{} has format version {version}, which is newer than this release reads. \
         Upgrade puzzlebase, or delete the file",
        path.display()
    )]
    Newer {
        /// The file.
        path: PathBuf,
        /// Its format version.
        version: u32,
    },
    /// A file or directory could not be read or written.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file or directory.
        path: PathBuf,
        /// The operating system's error.
        #[source]
        cause: io::Error,
    },
    /// The caller's writer failed.
    #[error(transparent)]
    Write(#[from] io::Error),
}

/// Describes a missing table, with the arguments that [generate](crate::Tablebase::generate) it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MissingTable {
    /// The puzzle's name.
    pub puzzle: &'static str,
    /// A position of the table, in one-line form, unless `options` select the table.
    pub position: Option<String>,
    /// The options that select the table, if there is no `position`.
    pub options: Scope,
    /// Whether it is a catalog.
    pub is_catalog: bool,
    /// The table's metric.
    pub metric: Metric,
    /// The tables directory, or `None` if tables are kept in memory.
    pub directory: Option<PathBuf>,
    /// The memory and disk that generating it takes, or `None` if they were not estimated.
    pub resources: Option<ResourceEstimate>,
    /// Whether the request could be narrowed to the positions reachable from `position`.
    pub accepts_reachable: bool,
    /// The least distance that `position` can have, if a search for it reached its limit.
    pub lower_bound: Option<u32>,
}

impl MissingTable {
    /// The shell command that generates the table.
    pub fn command(&self) -> String {
        let mut words = Vec::from(["puzzlebase", "generate", self.puzzle].map(String::from));
        words.extend(self.position.clone());
        for (name, value) in self.options.options().chain([("metric", self.metric.name())]) {
            words.extend([format!("--{name}"), value.into()]);
        }
        if let Some(directory) = &self.directory {
            words.extend(["--tables".into(), directory.to_string_lossy().into()]);
        }
        shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
    }
}

impl fmt::Display for MissingTable {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(bound) = self.lower_bound {
            let bound = self.metric.format_count(bound);
            write!(
                out,
                "the search stopped at its limit: any solution takes at least {bound}, and "
            )?;
        }
        write!(out, "the {} is missing", if self.is_catalog { "catalog" } else { "table" })?;
        match &self.resources {
            Some(resources) => write!(out, ", and generating it needs {resources}"),
            None => Ok(()),
        }
    }
}

impl Error {
    /// A shell command that would resolve the error, if there is one.
    pub fn command(&self) -> Option<String> {
        match self {
            Self::Missing(table) => Some(table.command()),
            _ => None,
        }
    }

    /// Whether the input is invalid, as opposed to a failure of the machine or of a table.
    pub fn is_input(&self) -> bool {
        use Error::{Exists, Illegal, Moves, Option, Position};
        matches!(self, Position(_) | Moves(_) | Illegal { .. } | Option { .. } | Exists { .. })
    }

    /// Whether the error concerns one position only, so that the rest of a list can be answered.
    pub fn is_per_position(&self) -> bool {
        self.is_input()
            || matches!(self, Self::Missing(_) | Self::TooLarge(_) | Self::OutOfMemory(_))
    }

    /// An [`Error::Option`]. `problem` continues a sentence that begins with `name`: "does not
    /// apply to cube".
    pub fn option(name: &str, problem: impl Into<String>) -> Self {
        Self::Option { name: name.into(), problem: problem.into() }
    }
}

/// An [`Error::Position`] from a format string.
macro_rules! position_error {
    ($($message:tt)*) => { $crate::Error::Position(format!($($message)*)) };
}

/// Returns an [`Error::Position`] unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::error::position_error!($($message)*));
        }
    };
}

/// Returns an [`Error::Option`] unless the condition holds.
macro_rules! require_option {
    ($name:expr, $condition:expr, $($problem:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::Error::option($name, format!($($problem)*)));
        }
    };
}

pub(crate) use position_error;
pub(crate) use require;
pub(crate) use require_option;

/// Attaches a path to an I/O error.
pub(crate) trait WithPath<T> {
    fn with_path(self, path: &Path) -> Result<T>;
}

impl<T> WithPath<T> for io::Result<T> {
    fn with_path(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::File { path: path.to_owned(), cause })
    }
}
