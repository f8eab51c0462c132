//! A table file together with its rules.

use std::sync::{Arc, OnceLock};

use super::Slice;
use crate::error::Result;
use crate::index::count_positions;
use crate::model::{Metric, Rules, Tabulate};
use crate::table::TableFile;

/// A slice, and a rank in it.
pub type Location<'a, R> = (&'a Arc<Slice<R>>, u64);

/// An open table. Each slice is opened on first use.
pub struct Table<R: Rules> {
    pub rules: Arc<R>,
    pub file: Arc<TableFile>,
    metric: Metric,
    /// The index among the rules' slices of the file's first slice. It is 0 unless the table was
    /// built in memory for a single slice.
    first_slice: usize,
    slices: Box<[OnceLock<Arc<Slice<R>>>]>,
}

impl<R: Rules> Table<R> {
    /// Fails if `file` is not a table of `rules` with all their slices.
    pub fn new(file: Arc<TableFile>, rules: &Arc<R>, metric: Metric) -> Result<Self> {
        let (found, expected) = (&file.metadata().name, rules.name());
        if *found != expected || file.slice_count() != rules.slice_count() {
            return Err(
                file.damage_error(format!("it holds the table {found:?}, not {expected:?}"))
            );
        }
        Ok(Self::from_slices(file, rules, metric, 0))
    }

    /// A table whose file holds the rules' slices from `first_slice` on.
    pub fn from_slices(
        file: Arc<TableFile>,
        rules: &Arc<R>,
        metric: Metric,
        first_slice: usize,
    ) -> Self {
        let slices = (0..file.slice_count()).map(|_| OnceLock::new()).collect();
        Self { rules: rules.clone(), file, metric, first_slice, slices }
    }

    pub fn name(&self) -> &str {
        &self.file.metadata().name
    }

    /// Whether it holds every state of its rules.
    pub fn is_complete(&self) -> bool {
        !self.file.is_partial() && self.slices.len() == self.rules.slice_count()
    }

    /// Whether it is still valid, and is for the rules that `position` has in `metric`.
    #[inline(always)]
    pub fn matches_position(&self, position: &impl Tabulate<Rules = R>, metric: Metric) -> bool {
        self.metric == metric && position.follows(&self.rules) && !self.file.is_stale()
    }

    /// Whether it holds every state that `other` does.
    pub fn covers_table(&self, other: &Self) -> bool {
        let is_same_file = self.file.path() == other.file.path()
            && (self.first_slice, self.slices.len()) == (other.first_slice, other.slices.len());
        is_same_file || self.is_complete() && self.name() == other.name()
    }

    /// The file's slice with this index.
    #[inline(always)]
    pub fn get_slice(&self, index: usize) -> Result<&Arc<Slice<R>>> {
        match self.slices[index].get() {
            Some(slice) => Ok(slice),
            None => self.open_slice(index),
        }
    }

    #[cold]
    fn open_slice(&self, index: usize) -> Result<&Arc<Slice<R>>> {
        let slice = Slice::open(&self.rules, self.first_slice + index, &self.file, index)?;
        Ok(self.slices[index].get_or_init(|| Arc::new(slice)))
    }

    /// Every slice of the file.
    pub fn open_slices(&self) -> Result<Vec<&Arc<Slice<R>>>> {
        (0..self.slices.len()).map(|index| self.get_slice(index)).collect()
    }

    /// How many positions it holds, with symmetric ones counted separately.
    pub fn count_positions(&self) -> Result<u128> {
        Ok(self.open_slices()?.iter().map(|slice| count_positions(slice.runs())).sum())
    }

    /// The slice and rank of `state`, if the table holds it.
    #[inline(always)]
    pub fn locate_state(&self, state: R::State) -> Result<Option<Location<'_, R>>> {
        let index = self.rules.slice_index(state).wrapping_sub(self.first_slice);
        if index >= self.slices.len() {
            return Ok(None);
        }
        let slice = self.get_slice(index)?;
        Ok(slice.space.rank(state).map(|rank| (slice, rank)))
    }

    /// Whether it is a partial table whose header does not say so.
    ///
    /// Formats 1 and 2 record that only in the file's name, which may have been changed. So an
    /// enumerated table is compared with the number of positions that the rules' own index has.
    pub fn is_unlabelled_partial(&self) -> Result<bool> {
        let is_enumerated = self.file.metadata().index.is_empty();
        if self.file.is_partial() || !is_enumerated || !self.rules.has_partial_tables() {
            return Ok(false);
        }
        let space = self.rules.index(0).and_then(|index| self.rules.space(0, &index).ok());
        Ok(space.map(|space| count_positions(&space.runs())) != Some(self.count_positions()?))
    }

    /// Fails unless the file's name is the one that a table with its contents is looked up by.
    pub fn check_file_name(&self) -> Result<()> {
        let stem = self.file.path().file_stem().unwrap_or_default().to_string_lossy();
        let (name, hash) = stem.split_once('+').unzip();
        if name.unwrap_or(&stem) != self.name() {
            let problem = format!("it holds the table {:?} under another name", self.name());
            return Err(self.file.damage_error(problem));
        }
        if hash.is_none() && (self.file.is_partial() || self.is_unlabelled_partial()?) {
            return Err(self.file.damage_error(
                "it is named as a complete table, but covers only what one position can reach",
            ));
        }
        Ok(())
    }
}
