//! Maps the ranks of tables to candidates, and candidates to states.

use super::{Block, Candidate};
use crate::dataset::key_set::Key;
use crate::dataset::request::Options;
use crate::error::Result;
use crate::index::{decode_distance, encode_distance};
use crate::model::{Puzzle, Rules, State};
use crate::solver::{Slice, SliceParts};
use crate::util::bits::{Cpu, lowest_bit, set_bits};
use crate::util::rng::mix64;

/// Lists a block for each distance, part and table block of the selected slices, from the census.
pub fn list_blocks<R: Rules>(slices: &[SliceParts<R>]) -> Result<Vec<Block>> {
    let mut blocks = Vec::new();
    for (slice_index, SliceParts { slice, parts, .. }) in (0..).zip(slices) {
        for entry in slice.census()?.iter().filter(|entry| parts.contains(&entry.part)) {
            blocks.extend(entry.blocks.iter().map(|count| Block {
                distance: decode_distance(entry.code),
                slice: slice_index,
                offset: count.block,
                len: count.ranks.into(),
            }));
        }
    }
    Ok(blocks)
}

/// Returns the ranks of the entries at the ascending `offsets` in `block`, or of all of them.
pub fn list_ranks<R: Rules>(
    SliceParts { slice, parts, .. }: &SliceParts<R>,
    block: &Block,
    offsets: Option<&[u64]>,
) -> Result<Vec<u64>> {
    let expected_count = offsets.map_or(block.len as usize, <[u64]>::len);
    let (mut ranks, mut entry_count) = (Vec::with_capacity(expected_count), 0);
    let cpu = Cpu::get();
    slice.for_each_match(
        block.offset,
        encode_distance(block.distance),
        parts,
        #[inline(always)]
        |word, bits| {
            let Some(offsets) = offsets else {
                return ranks.extend(set_bits(bits).map(|bit| word * 64 + bit as u64));
            };
            let first_offset = entry_count;
            entry_count += u64::from(bits.count_ones());
            while let Some(&offset) =
                offsets.get(ranks.len()).filter(|&&offset| offset < entry_count)
            {
                // Scattering `1 << n` into `bits` leaves only its n-th set bit.
                let selected_bit = cpu.scatter(1 << (offset - first_offset), bits);
                ranks.push(word * 64 + lowest_bit(selected_bit) as u64);
            }
        },
    )?;
    if ranks.len() != expected_count {
        return Err(slice.inconsistency_error("the census does not match the distances"));
    }
    Ok(ranks)
}

/// Returns the candidate at `rank` with its state, in a random orientation that has the requested
/// start. Returns `None` if the rank is not an instance, or no orientation has that start.
///
/// A table may store several images of one instance. Only the rank of the least image is accepted,
/// so that every instance is equally likely.
#[inline(always)]
pub fn orient_entry<P: Puzzle>(
    options: &Options,
    slice: &Slice<P::Rules>,
    block: &Block,
    rank: u64,
) -> Option<(Candidate, State<P>)> {
    let (rules, stored) = (&*slice.rules, slice.space.unrank(rank));
    if !P::is_valid_start(rules, stored) {
        return None;
    }
    let has_start =
        |state| options.start.is_none_or(|(row, column)| P::starts_at(rules, state, row, column));
    // Each eligible image gets a random priority, and the highest is shown.
    let mut priority = mix64(options.seed) ^ mix64(rank);
    let mut next_priority = || {
        priority = mix64(priority.wrapping_add(1));
        priority
    };
    let mut least = has_start(stored).then_some((stored, 0, rank));
    let mut shown = (if least.is_some() { next_priority() } else { 0 }, stored, 0);
    let mut orientation = 0;
    rules.for_each_image(stored, |image| {
        orientation += 1;
        if has_start(image) {
            let priority = next_priority();
            if priority >= shown.0 {
                shown = (priority, image, orientation);
            }
            if least.is_none_or(|(least, ..)| image < least) {
                least = slice.space.rank(image).map(|rank| (image, orientation, rank)).or(least);
            }
        }
    });
    let (least_state, least_orientation, _) =
        least.filter(|&(.., least_rank)| least_rank == rank)?;
    let (_, mut state, mut orientation) = shown;
    // A partial table may lack some images.
    if slice.file.is_partial() && slice.space.rank(state).is_none() {
        (state, orientation) = (least_state, least_orientation);
    }
    // With `start`, `rank` is that of the least eligible image, which may not be the canonical one.
    let key = options.start.and_then(|_| find_key(block.slice, slice, state));
    let key = key.unwrap_or(Key { slice: block.slice, rank });
    Some((Candidate { key, index: rank, orientation, distance: block.distance }, state))
}

/// Returns the candidate for a state of `slice`, whose index in the source is `slice_index`.
pub fn encode_state<R: Rules>(
    slice_index: u32,
    slice: &Slice<R>,
    state: R::State,
) -> Result<Candidate> {
    let rank = slice.rank(state)?;
    let (stored, mut image_count) = (slice.space.unrank(rank), 0);
    let mut orientation = (stored == state).then_some(0);
    if orientation.is_none() {
        slice.rules.for_each_image(stored, |image| {
            image_count += 1;
            orientation = orientation.or((image == state).then_some(image_count));
        });
    }
    let (key, orientation) =
        find_key(slice_index, slice, state).zip(orientation).ok_or_else(|| {
            slice.inconsistency_error("a rank is shared by states that are not images")
        })?;
    Ok(Candidate { key, index: rank, orientation, distance: slice.distance_at(rank)? })
}

/// Returns the state of a candidate from `slice`.
pub fn decode_state<R: Rules>(slice: &Slice<R>, candidate: &Candidate) -> R::State {
    let stored = slice.space.unrank(candidate.index);
    let (mut state, mut orientation) = (stored, 0);
    if candidate.orientation != 0 {
        slice.rules.for_each_image(stored, |image| {
            orientation += 1;
            if orientation == candidate.orientation {
                state = image;
            }
        });
    }
    state
}

/// Returns the key of `state`, if `slice` has it in any orientation.
pub fn find_key<R: Rules>(slice_index: u32, slice: &Slice<R>, state: R::State) -> Option<Key> {
    let mut least = state;
    slice.rules.for_each_image(state, |image| {
        if image < least && (!slice.file.is_partial() || slice.space.rank(image).is_some()) {
            least = image;
        }
    });
    slice.space.rank(least).map(|rank| Key { slice: slice_index, rank })
}
