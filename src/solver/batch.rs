//! Looks up many positions at once.
//!
//! Each distance is prefetched when its rank is known, and read after all the ranks, so that its
//! cache miss overlaps other work. Only the tables that the batch uses are checked for changes.

use std::borrow::Borrow;
use std::ptr;

use super::Tablebase;
use super::cache::Snapshot;
use super::table::Location;
use crate::error::{Error, Result};
use crate::model::{Metric, Puzzle};
use crate::table::TableFile;
use crate::util::bits::Cpu;

/// The distance or error of the position of each input, in order.
///
/// A position is converted here and then only borrowed, because an iterator of positions would copy
/// each one. The parser is also compiled with this processor's bit instructions.
#[inline(always)]
pub fn look_up_batch<P: Puzzle, Input, Position: Borrow<P>>(
    tablebase: &Tablebase<P>,
    mut inputs: impl Iterator<Item = Input>,
    to_position: impl Fn(Input) -> Result<Position>,
) -> Vec<Result<Option<u32>>> {
    let (mut distances, metric) = (Vec::with_capacity(inputs.size_hint().0), tablebase.metric());
    loop {
        let snapshot = tablebase.cache().load_snapshot();
        let mut pending = PendingLookups::<P> { locations: Vec::new(), checked_files: Vec::new() };
        let uncached = Cpu::get().dispatch_kernel(
            #[inline(always)]
            || {
                for input in inputs.by_ref() {
                    let converted = to_position(input);
                    if let Ok(position) = &converted
                        && let Some(location) =
                            pending.locate_position(&snapshot, position.borrow(), metric)
                    {
                        pending.push_location(distances.len(), location);
                        distances.push(Ok(None));
                        continue;
                    }
                    match converted {
                        Ok(uncached) => return Some(uncached),
                        Err(error) => distances.push(Err(error)),
                    }
                }
                None
            },
        );
        pending.read_distances(&mut distances);

        // The slow path may open a table, so the rest of the batch needs a new snapshot.
        let Some(position) = uncached else { return distances };
        let position = position.borrow();
        distances.push(tablebase.guard_position(position, || tablebase.distance(position)));
    }
}

/// Positions that have been ranked, and whose distances are still to be read.
struct PendingLookups<'a, P: Puzzle> {
    /// Each position's index in the batch, and its location.
    locations: Vec<(usize, Location<'a, P::Rules>)>,
    /// The files that were found unmodified before they were first read.
    checked_files: Vec<&'a TableFile>,
}

impl<'a, P: Puzzle> PendingLookups<'a, P> {
    /// The location of `position`, or `None` if it needs the slow path, which also reports errors.
    #[inline(always)]
    fn locate_position(
        &mut self,
        snapshot: &'a Snapshot<P::Rules>,
        position: &P,
        metric: Metric,
    ) -> Option<Location<'a, P::Rules>> {
        for table in snapshot.find_tables(position, metric) {
            let file = &*table.file;
            if !self.checked_files.iter().rev().any(|&checked| ptr::eq(checked, file)) {
                file.check_unchanged().ok()?;
                self.checked_files.push(file);
            }
            if let Some(location) = table.locate_state(position.state()).ok()? {
                return Some(location);
            }
        }
        None
    }

    #[inline(always)]
    fn push_location(&mut self, index: usize, (slice, rank): Location<'a, P::Rules>) {
        slice.codes.prefetch_code(rank);
        self.locations.push((index, (slice, rank)));
    }

    #[inline(always)]
    fn read_distances(self, distances: &mut [Result<Option<u32>>]) {
        for &(index, (slice, rank)) in &self.locations {
            distances[index] = slice.distance_at(rank);
        }
        if let Some(changed) = self.checked_files.iter().find(|file| file.has_changed()) {
            for &(index, _) in &self.locations {
                distances[index] = Err(Error::Changed { path: changed.path().into() });
            }
        }
    }
}
