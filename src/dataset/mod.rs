//! Exports sets of instances by difficulty.
//!
//! An export has three stages. A [`source`] numbers the candidates: table ranks, catalog rows or
//! listed positions. [`sample`] selects the members of each split. [`output`] computes their rows
//! as it writes them. Only the source is generic over the puzzle.

mod field;
mod id;
mod key_set;
mod members;
mod options;
mod output;
mod request;
mod row;
mod sample;
mod set;
mod shortfall;
mod source;
mod split;

use std::io::Write;
use std::sync::Arc;

pub use field::Field;
pub use id::Id;
pub use options::{EXPORT_OPTIONS, ExportOption, OptionGroup, Setting};
pub use output::{Destination, Format, Written};
pub use request::{Amount, Export};
pub use row::Row;
use set::InstanceSet;
pub use shortfall::Shortfall;
use source::{Batch, PuzzleSource};
pub use split::{Split, SplitBy};

use crate::error::Result;
use crate::model::Puzzle;
use crate::solver::{Selection, Stats, Tablebase};

/// A sampled set of instances. Its rows are computed as they are read.
///
/// ```
/// use puzzlebase::{Amount, Cube, Export, Format, Tablebase};
///
/// # let directory = tempfile::tempdir()?;
/// # let directory = directory.path();
/// let request = Export { amount: Amount::PerDistance(2), ..Export::default() };
/// let set = Tablebase::<Cube>::open(directory).export(&request)?;
/// assert_eq!(set.to_vec()?[0].distance, Some(6));
///
/// let mut csv = Vec::new();
/// assert_eq!(set.write(Format::Csv, &mut csv)?.distances(), Some(6..=17));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Instances<P: Puzzle> {
    source: Arc<PuzzleSource<P>>,
    set: InstanceSet,
}

impl<P: Puzzle> Tablebase<P> {
    /// Samples a set of instances, easiest first. It fails if a requested split would be empty.
    pub fn export(&self, request: &Export<P>) -> Result<Instances<P>> {
        self.guarded(|| {
            let (source, contents) = PuzzleSource::open(self, request)?;
            let source = Arc::new(source);
            Ok(Instances { set: InstanceSet::new(source.clone(), contents)?, source })
        })
    }
}

impl<P: Puzzle> Instances<P> {
    /// Describes what the set was sampled from, such as "the lunar instances with 6 robots".
    pub fn origin(&self) -> &str {
        &self.set.info().origin
    }

    /// Describes the missing rows, if there are fewer than were requested.
    pub fn shortfall(&self) -> Option<Shortfall> {
        self.set.find_shortfall()
    }

    /// Visits each row in order. The rows are computed on all cores.
    pub fn for_each(&self, mut visit: impl FnMut(Row<P>) -> Result<()>) -> Result<()> {
        self.visit_rows(&mut visit)
    }

    fn visit_rows(&self, visit: &mut dyn FnMut(Row<P>) -> Result<()>) -> Result<()> {
        let fields = [&self.set.options().fields[..], &[Field::Id]].concat();
        let produce = |batch: Batch| self.source.build_rows(batch, &fields);
        let mut consume = |rows: Vec<Row<P>>| rows.into_iter().try_for_each(&mut *visit);
        self.set.get_only_subset()?.members.map_batches(&*self.source, &produce, &mut consume)
    }

    /// Collects all the rows.
    pub fn to_vec(&self) -> Result<Vec<Row<P>>> {
        let mut rows = Vec::new();
        self.for_each(|row| {
            rows.push(row);
            Ok(())
        })?;
        Ok(rows)
    }

    /// Counts the rows at each distance.
    pub fn stats(&self) -> Result<Stats<P>> {
        let (row_counts, hardest) = self.set.count_rows()?;
        let mut stats = Stats::new_empty(self.set.info().metric, self.source.slices());
        for (distance, row_count) in row_counts {
            stats.add_positions(distance, row_count);
        }
        let options = self.set.options();
        stats.partial |= options.amount == Amount::Reachable
            || matches!(options.selection, Selection::Reachable(_));
        stats.hardest = hardest.map(|hardest| self.source.get_position(&hardest)).transpose()?;
        Ok(stats)
    }

    /// Writes the set to a stream, in any format but [`Format::Native`].
    pub fn write(&self, format: Format, mut out: impl Write + Send) -> Result<Written> {
        self.set.write_stream(format, &mut out)
    }

    /// Saves the set atomically. A directory also gets a data card.
    pub fn save(&self, destination: &Destination) -> Result<Written> {
        self.set.save(destination)
    }
}
