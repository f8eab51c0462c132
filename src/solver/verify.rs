//! Proves a table with the forward moves. Generation used the backward moves, so each checks the
//! other.

use std::path::PathBuf;

use rustc_hash::FxHashMap;

use super::Slice;
use super::table::Table;
use crate::error::{Error, Result};
use crate::index::{
    BLOCK_WORDS, CodeCount, ForwardMoves, Run, UNSOLVABLE_BYTE, block_word_range, decode_distance,
    encode_distance, find_overlapping_runs,
};
use crate::model::Rules;
use crate::table::{Codes, build_census};
use crate::util::bits::Cpu;
use crate::util::progress::{Progress, ProgressReporter};
use crate::util::{parallel, system_resources};

/// A table that has been proved correct.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verified {
    /// The file's path.
    pub path: PathBuf,
    /// How many positions it has.
    pub positions: u64,
    /// Whether it holds only the positions that one position can reach.
    pub partial: bool,
}

/// Writes a state as a position, for an error message.
pub type StateFormatter<'a, R> = &'a (dyn Fn(<R as Rules>::State) -> String + Sync);

/// Checks a table's checksums, every distance against its successors', and the census.
pub fn verify_table<R: Rules>(
    table: &Table<R>,
    format_state: StateFormatter<R>,
    monitor: &ProgressReporter,
) -> Result<Verified> {
    let file = &table.file;
    file.verify_checksums()?;
    let positions = table.count_positions()? as u64;
    let _task = monitor.start_task(Progress::Started { table: table.name(), positions });
    parallel::try_map(table.open_slices()?, |slice| {
        let stored_census = slice.census()?;
        let word_verifier = match slice.space.forward_moves() {
            Some(moves) => unpack_distances(&slice.codes)?.map(|distances| (moves, distances)),
            None => None,
        };
        let verifier = SliceVerifier { slice, word_verifier, format_state, monitor };
        let blocks = 0..slice.codes.block_count();
        let code_counts = parallel::try_map(blocks, |block| verifier.verify_block(block))?;
        match build_census(code_counts) == stored_census {
            true => Ok(()),
            false => Err(slice.inconsistency_error("the census does not match the distances")),
        }
    })?;
    file.check_unchanged()?;
    Ok(Verified { path: file.path().into(), positions, partial: file.is_partial() })
}

/// Decodes every rank's distance to a byte. Returns `None` if a distance is too large for that, or
/// the bytes would take over half of the available memory.
fn unpack_distances(codes: &Codes) -> Result<Option<Vec<u8>>> {
    if codes.size() > system_resources::available_memory() / 2 {
        return Ok(None);
    }
    let mut distances = vec![0; codes.size() as usize];
    let blocks = (0..).zip(distances.chunks_mut(64 * BLOCK_WORDS));
    let max_codes = parallel::try_map(blocks, |(block, distances): (u64, &mut [u8])| {
        let (view, mut max_code) = (codes.read_block(block)?, 0);
        for (rank, distance) in (block * 64 * BLOCK_WORDS as u64..).zip(distances) {
            let code = view.get_code(rank);
            // A code is its distance plus 1, so an unsolvable state's 0 wraps to `UNSOLVABLE_BYTE`.
            (*distance, max_code) = (code.wrapping_sub(1) as u8, code.max(max_code));
        }
        Ok::<_, Error>(max_code)
    })?;
    Ok(max_codes.iter().all(|&code| code < UNSOLVABLE_BYTE.into()).then_some(distances))
}

/// Adds `rank`, which lies in `run` and has `code`, to the count for its code and part.
#[inline(always)]
fn count_rank(counts: &mut FxHashMap<u64, CodeCount>, run: &Run, rank: u64, code: u32) {
    let (part, positions) = (run.part_of(rank), u32::from(run.weight));
    let key = u64::from(code) << 8 | u64::from(part);
    if let Some(count) = counts.get_mut(&key) {
        count.ranks += 1;
        count.positions += positions;
    } else {
        counts.insert(key, CodeCount { code, part, ranks: 1, positions });
    }
}

struct SliceVerifier<'a, R: Rules> {
    slice: &'a Slice<R>,
    /// The space's word-parallel moves and the unpacked distances that they read, if available.
    word_verifier: Option<(&'a dyn ForwardMoves, Vec<u8>)>,
    format_state: StateFormatter<'a, R>,
    monitor: &'a ProgressReporter,
}

impl<R: Rules> SliceVerifier<'_, R> {
    /// Checks each rank of a block, and gives the block's share of the census.
    fn verify_block(&self, block: u64) -> Result<Vec<CodeCount>> {
        self.monitor.cancel.check()?;
        let slice = self.slice;
        let (view, runs) = (slice.codes.read_block(block)?, slice.runs());
        let (mut counts, mut successor_ranks) = (FxHashMap::default(), Vec::new());
        for (run, words) in find_overlapping_runs(runs, block_word_range(block, slice.codes.size()))
        {
            let run = &runs[run];
            for word in words {
                let ranks = word * 64..run.ranks.end.min(word * 64 + 64);
                match &self.word_verifier {
                    Some((moves, distances)) => {
                        let to_code = |distance: u8| u32::from(distance.wrapping_add(1));
                        for (rank, expected) in ranks.zip(moves.derive_distances(word, distances)) {
                            let code = to_code(distances[rank as usize]);
                            self.check_code(rank, code, to_code(expected))?;
                            count_rank(&mut counts, run, rank, code);
                        }
                    }
                    None => {
                        for rank in ranks {
                            let (state, code) = (slice.space.unrank(rank), view.get_code(rank));
                            let expected = Cpu::get().dispatch_kernel(
                                #[inline(always)]
                                || self.compute_expected_code(state, &mut successor_ranks),
                            )?;
                            self.check_code(rank, code, expected)?;
                            count_rank(&mut counts, run, rank, code);
                        }
                    }
                }
            }
        }
        let counts = Vec::from_iter(counts.into_values());
        let positions = counts.iter().map(|count| u64::from(count.positions)).sum();
        self.monitor.report(Progress::Advanced { positions, depth: None });
        Ok(counts)
    }

    /// The code that `state` must have, given its successors' codes. `ranks` is scratch space.
    #[inline(always)]
    fn compute_expected_code(&self, state: R::State, ranks: &mut Vec<u64>) -> Result<u32> {
        let Slice { rules, space, codes, .. } = self.slice;
        if rules.is_goal(state) {
            return Ok(encode_distance(Some(0)));
        }
        // All the ranks come first, so that the cache misses of the look-ups overlap.
        ranks.clear();
        rules.successors(
            state,
            #[inline(always)]
            |_, next| ranks.push(space.rank(next).unwrap_or(u64::MAX)),
        );
        // A code is its distance plus 1, so an unsolvable state's 0 wraps around to the maximum.
        let mut min_distance = u32::MAX;
        for &rank in ranks.iter() {
            min_distance = min_distance.min(codes.get(rank)?.wrapping_sub(1));
        }
        Ok(match min_distance {
            u32::MAX => encode_distance(None),
            _ => min_distance.saturating_add(2),
        })
    }

    #[inline(always)]
    fn check_code(&self, rank: u64, stored: u32, expected: u32) -> Result<()> {
        if stored == expected {
            Ok(())
        } else {
            Err(self.create_mismatch_error(rank, stored, expected))
        }
    }

    #[cold]
    fn create_mismatch_error(&self, rank: u64, stored: u32, expected: u32) -> Error {
        let [stored, expected] = [stored, expected].map(|code| {
            decode_distance(code).map_or("unsolvable".into(), |distance| distance.to_string())
        });
        self.slice.inconsistency_error(&format!(
            "it gives {stored} for {}, but the moves from there give {expected}",
            (self.format_state)(self.slice.space.unrank(rank))
        ))
    }
}
