//! Parallel retrograde breadth-first search over any [`Space`](crate::index::Space).
//!
//! Each level has two phases, both parallel over blocks. *Expand* marks the predecessors of the
//! frontier in the shared `reached` bitmap. *Advance* makes the newly reached ranks the next
//! frontier. Bits are only ever set, so the order of the work cannot matter, and every thread and
//! process count gives the same table.
//!
//! A small search keeps its finished levels in memory. A large one appends them to a
//! [`Checkpoint`], which saves memory and lets a later run resume.

mod bitmap;
mod block;
mod checkpoint;
mod expansion;
#[cfg(test)]
mod tests;

use std::ops::Range;

use bitmap::{Bitmap, BitmapWriter, ReachedBitmap};
use block::Block;
pub(crate) use checkpoint::Checkpoint;
use expansion::Expansion;
use rayon::prelude::*;

use super::distributed::Communicator;
use super::distributed::stripes::Stripes;
use crate::error::{Error, Result};
use crate::index::{
    BLOCK_WORDS, Frontier, PackedBlock, Run, Sink, block_word_range, count_ranks,
    find_overlapping_runs,
};
use crate::util::parallel;
use crate::util::progress::{Progress, ProgressReporter};

/// One slice to search.
#[derive(Clone, Copy)]
pub(crate) struct SearchTask<'a> {
    pub name: &'a str,
    pub runs: &'a [Run],
    pub space: &'a dyn BackwardMoves,
    pub communicator: Communicator<'a>,
    pub monitor: &'a ProgressReporter,
}

impl SearchTask<'_> {
    fn compute_stripes(&self) -> Stripes {
        let blocks = count_ranks(self.runs).div_ceil(64 * BLOCK_WORDS as u64);
        Stripes::new(blocks, self.communicator.rank(), self.communicator.size())
    }

    /// Returns a text that identifies this process's part of this search, for its checkpoint.
    pub fn fingerprint_text(&self) -> String {
        let (process_rank, process_count, blocks) = (
            self.communicator.rank(),
            self.communicator.size(),
            self.compute_stripes().blocks_per_stripe(),
        );
        format!("{} {:?} {process_rank} of {process_count} by {blocks}", self.name, self.runs)
    }

    /// Fails in every process if any has been cancelled.
    fn check_cancel(&self) -> Result<()> {
        if self.communicator.reduce_any(self.monitor.cancel.check().is_err()) {
            Err(Error::Cancelled)
        } else {
            Ok(())
        }
    }
}

/// The operations of a space that the search needs, independent of the state type.
pub(crate) trait BackwardMoves: Sync {
    fn mark_goals(&self, ranks: Range<u64>, sink: &mut Sink<'_>);

    fn expand(&self, frontier: Frontier<'_>, sink: &mut Sink<'_>);
}

/// This process's part of the distances of one slice.
pub(crate) struct Distances<'a> {
    task: SearchTask<'a>,
    stripes: Stripes,
    blocks: Vec<Block>,
    checkpoint: Option<Checkpoint>,
}

/// The state of a search, with one bit per rank in each bitmap.
struct Bitmaps {
    reached: ReachedBitmap,
    /// A copy of `reached` from before the current expansion.
    seen: Bitmap,
    frontier: Bitmap,
}

/// Runs the search from the goals, or resumes it from `checkpoint`.
pub(crate) fn search_retrograde(
    task: SearchTask<'_>,
    checkpoint: Option<Checkpoint>,
) -> Result<Distances<'_>> {
    let (ranks, stripes) = (count_ranks(task.runs), task.compute_stripes());
    let create_block = |index| Block::new(block_word_range(index, ranks), checkpoint.is_none());
    let blocks: Vec<Block> = stripes.local_blocks().map(create_block).collect();
    let words = blocks.iter().map(Block::len).sum();
    let (seen, frontier) = (Bitmap::new(words)?, Bitmap::new(words)?);
    let mut bitmaps = Bitmaps { reached: ReachedBitmap::new(words)?, seen, frontier };
    let mut search = Distances { task, stripes, blocks, checkpoint };

    let saved_depth =
        search.checkpoint.as_mut().map_or(0, |file| file.load_levels(search.blocks.len()));
    let saved_depth = task.communicator.reduce_min(saved_depth.into()) as u32;
    search.checkpoint.iter_mut().for_each(|file| file.truncate_levels(saved_depth));
    if saved_depth == 0 {
        search.mark_goals(bitmaps.reached.get_writer());
    } else {
        task.monitor.report(Progress::Resumed { table: task.name, depth: saved_depth });
    }
    for depth in 0.. {
        task.check_cancel()?;
        if depth < saved_depth {
            search.restore_level(depth, &mut bitmaps.reached)?;
        }
        let positions = task.communicator.reduce_sum(search.advance_frontier(depth, &mut bitmaps));
        if positions == 0 {
            break;
        }
        task.monitor.report(Progress::Advanced { positions, depth: Some(depth) });
        if depth + 1 >= saved_depth {
            search.expand_frontier(depth, depth >= saved_depth, &mut bitmaps)?;
        }
    }
    Ok(search)
}

impl Distances<'_> {
    fn mark_goals(&self, reached: BitmapWriter<'_>) {
        let SearchTask { runs, space, .. } = self.task;
        let expansion = Expansion { task: self.task, stripes: &self.stripes, reached };
        parallel::map(&self.blocks, |block| {
            expansion.collect_marks(|sink| {
                for (run, words) in find_overlapping_runs(runs, block.words()) {
                    let run = &runs[run];
                    match run.solved {
                        Some(true) => {
                            words.for_each(|word| sink.mark_word(word, run.used_bits(word)))
                        }
                        Some(false) => {}
                        None => space
                            .mark_goals(64 * words.start..run.ranks.end.min(64 * words.end), sink),
                    }
                }
            });
        });
    }

    /// Marks the level at `depth` from the checkpoint.
    fn restore_level(&self, depth: u32, reached: &mut ReachedBitmap) -> Result<()> {
        let Some(checkpoint) = &self.checkpoint else { return Ok(()) };
        reached.par_blocks_mut().enumerate().try_for_each(|(block, (words, dirty))| {
            *dirty = checkpoint.read_level(block, depth, words)?;
            Ok(())
        })
    }

    /// Makes the newly reached ranks the frontier, at `depth`. Returns their number of positions.
    fn advance_frontier(
        &mut self,
        depth: u32,
        Bitmaps { reached, seen, frontier }: &mut Bitmaps,
    ) -> u64 {
        let blocks = (
            &mut self.blocks,
            reached.par_blocks_mut(),
            seen.par_blocks_mut(),
            frontier.par_blocks_mut(),
        );
        let position_counts =
            blocks.into_par_iter().map(|(block, (reached, dirty), seen, frontier)| {
                block.has_frontier = std::mem::take(dirty);
                if block.has_frontier {
                    block.advance_frontier(depth, self.task.runs, reached, seen, frontier)
                } else {
                    0
                }
            });
        position_counts.sum()
    }

    /// Marks the predecessors of the frontier. If `is_new`, concurrently appends it to the
    /// checkpoint.
    fn expand_frontier(&mut self, depth: u32, is_new: bool, bitmaps: &mut Bitmaps) -> Result<()> {
        let frontiers = self.blocks.iter().zip(bitmaps.frontier.words().chunks(BLOCK_WORDS));
        let (block_indexes, frontiers): (Vec<usize>, Vec<Frontier>) = (frontiers.enumerate())
            .filter(|(_, (block, _))| block.has_frontier)
            .map(|(index, (block, words))| {
                (index, Frontier { first_word: block.words().start, words })
            })
            .unzip();
        let (reached, checkpoint) = (bitmaps.reached.get_writer(), self.checkpoint.as_mut());
        let expansion = Expansion { task: self.task, stripes: &self.stripes, reached };
        let (expand, mut saved) = (&mut || expansion.expand(&frontiers), Ok(()));
        match checkpoint.filter(|_| is_new) {
            Some(file) => parallel::run_concurrently(
                &mut || saved = file.append_level(depth, &block_indexes, &frontiers),
                expand,
            ),
            None => expand(),
        }
        saved
    }

    /// Packs the blocks of all processes, and passes them in order to `write` in the root process.
    pub fn pack_blocks(self, write: &mut dyn FnMut(PackedBlock) -> Result<()>) -> Result<()> {
        let Self { task, stripes, blocks, checkpoint } = self;
        let pack = |(index, mut block): (usize, Block)| {
            if let Some(checkpoint) = &checkpoint {
                checkpoint.for_each_level(index, block.len(), |depth, level| {
                    block.record_level(depth, level)
                })?;
            }
            Ok::<_, Error>(block.pack_planes(task.runs))
        };
        // Each stripe is gathered and written while the next is packed.
        let mut gather_and_write =
            |stripe| task.communicator.gather_blocks(stripe).into_iter().try_for_each(&mut *write);
        let (mut blocks, mut packed) = (blocks.into_iter().enumerate(), Ok(Vec::new()));
        for _ in 0..stripes.round_count() {
            task.check_cancel()?;
            let mut stripe: Vec<_> = blocks.by_ref().take(stripes.blocks_per_stripe()).collect();
            let (mut ready, mut written) =
                (std::mem::replace(&mut packed, Ok(Vec::new()))?, Ok(()));
            parallel::run_concurrently(
                &mut || packed = parallel::try_map(stripe.drain(..), pack),
                &mut || written = gather_and_write(std::mem::take(&mut ready)),
            );
            written?;
        }
        gather_and_write(packed?)
    }
}
