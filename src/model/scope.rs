//! Selects a space without giving a position.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;

use crate::error::{Error, Result};

/// Options that select a space, by name. The default is the puzzle's standard space.
///
/// Each puzzle has [options of its own](crate::PuzzleInfo::options), and parses their values.
///
/// ```
/// use puzzlebase::{Lunar, Scope, Selection, Tablebase};
///
/// # let directory = tempfile::tempdir()?;
/// # let directory = directory.path();
/// let scope = Scope::default().with("size", "3x3").with("robots", 2);
/// let stats = Tablebase::<Lunar>::open(directory).stats(&Selection::Scope(scope))?;
/// assert_eq!(stats.positions(), 9 * 8);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scope(BTreeMap<String, String>);

/// One of a puzzle's options.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct ScopeOption {
    /// The option's name.
    pub name: &'static str,
    /// The form of its value, such as `WxH`.
    pub form: &'static str,
    /// Its meaning and its default.
    pub help: &'static str,
}

/// What a scope is used for. By default, sampling omits positions unlike those of the real game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// To generate, verify or count tables.
    Tabulate,
    /// To sample instances for a player.
    Sample,
}

impl Scope {
    /// Sets the option `name` to `value`.
    pub fn with(mut self, name: &str, value: impl Display) -> Self {
        self.0.insert(name.into(), value.to_string());
        self
    }

    /// The options that are set, with their values.
    pub fn options(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// Parses the option `name`, if it is set. The error of `parser` should say what it expected.
    pub fn get<T, E: Display>(
        &self,
        name: &str,
        parser: impl FnOnce(&str) -> Result<T, E>,
    ) -> Result<Option<T>> {
        self.0.get(name).map(|value| Self::parse_value(name, value, parser)).transpose()
    }

    /// Fails if an option that is not in `options` is set. `subject` is what it does not apply to.
    pub fn reject_other_options(&self, subject: &str, options: &[ScopeOption]) -> Result<()> {
        match self.0.keys().find(|name| options.iter().all(|option| option.name != *name)) {
            Some(name) => Err(Error::option(name, format!("does not apply to {subject}"))),
            None => Ok(()),
        }
    }

    /// Parses the `value` of the option `name`, and turns the parser's error into
    /// [`Error::Option`].
    pub(crate) fn parse_value<T, E: Display>(
        name: &str,
        value: &str,
        parser: impl FnOnce(&str) -> Result<T, E>,
    ) -> Result<T> {
        parser(value).map_err(|cause| Error::option(name, format!("cannot be `{value}`: {cause}")))
    }
}

/// Parses `N`, `A..B` or `A..`, with both ends included.
pub fn parse_range(text: &str) -> Result<RangeInclusive<u32>, String> {
    let (start, end) = text.split_once("..").unwrap_or((text, text));
    let parse_bound = |text: &str, default| {
        if text.is_empty() { Ok(default) } else { text.trim_start_matches('=').parse() }
    };
    match (parse_bound(start, 0), parse_bound(end, u32::MAX)) {
        (Ok(start), Ok(end)) if start > end => {
            Err(format!("the range runs backwards: try {end}..{start}"))
        }
        (Ok(start), Ok(end)) if !text.is_empty() => Ok(start..=end),
        _ => Err("expected N, A..B or A..".into()),
    }
}

/// Formats a range in the syntax of [`parse_range`].
pub(crate) fn format_range(range: &RangeInclusive<u32>) -> String {
    match (*range.start(), *range.end()) {
        (start, u32::MAX) => format!("{start}.."),
        (start, end) if start == end => start.to_string(),
        (start, end) => format!("{start}..{end}"),
    }
}

/// Parses two numbers: a width and height such as `7x7`, or a row and column such as `1,2`.
pub fn parse_pair(text: &str, separator: char) -> Result<(usize, usize), String> {
    let (first, second) =
        text.split_once([separator, separator.to_ascii_uppercase()]).unwrap_or_default();
    let pair = first.trim().parse().ok().zip(second.trim().parse().ok());
    pair.ok_or_else(|| format!("expected two numbers, like 3{separator}5"))
}
