//! Enumerates every position that a player can reach, such as the rows of a game's hint file.

use rustc_hash::{FxHashMap, FxHashSet};

use super::components::create_budget;
use super::instance::Context;
use super::list::RankList;
use super::{Candidate, tables};
use crate::dataset::Export;
use crate::dataset::members::map_in_chunks;
use crate::dataset::sample::{check_memory, sort_easiest_first};
use crate::error::{Error, Result};
use crate::model::{Purpose, Puzzle, Rules, State, Tabulate};
use crate::search::forward::visit_reachable_states;
use crate::solver::{Selection, SliceParts, Tablebase};
use crate::util::system_resources::available_memory;

type Slices<P> = Vec<SliceParts<<P as Tabulate>::Rules>>;

/// Returns the positions that the request's starts can reach, with the slices that hold them. It
/// also sets the origin in `context`.
pub fn list_reachable<P: Puzzle>(
    context: &mut Context<P>,
    request: &Export<P>,
) -> Result<(Slices<P>, Vec<Candidate>)> {
    let starts = list_starts(request)?;
    context.info.origin = match request.positions {
        Some(_) => "all that the given positions can reach".into(),
        None => format!("all that {} can reach", starts[0]),
    };
    let bytes_per_state = 3 * size_of::<(u32, State<P>)>() + 2 * size_of::<Candidate>();
    let (free_bytes, mut opened) = (available_memory(), OpenedSlices::new());
    let (mut visited, mut queue) = (FxHashSet::default(), Vec::new());
    for start in &starts {
        context.info.reporter.cancel.check()?;
        let slice_index = opened.find_or_open(&context.tablebase, start)?;
        let rules = &*opened.slices[slice_index as usize].slice.rules;
        let mut expanded_count = queue.len();
        let mut enqueue = |queue: &mut Vec<_>, state| {
            if visited.insert((slice_index, state)) {
                queue.push((slice_index, state));
            }
        };
        enqueue(&mut queue, start.state());
        while let Some(&(_, state)) = queue.get(expanded_count) {
            rules.successors(state, |_, next| enqueue(&mut queue, next));
            check_memory(queue.len() as u64, bytes_per_state, || free_bytes)?;
            expanded_count += 1;
        }
    }
    drop(visited);
    let slices = opened.slices;
    let candidates = map_in_chunks(&queue, context.info.batch_len(), |&(slice_index, state)| {
        tables::encode_state(slice_index, &slices[slice_index as usize].slice, state)
    })?;
    Ok((slices, sort_easiest_first(candidates)))
}

/// Returns the ranks of the positions that `start` reaches, in every orientation that the slice
/// has.
pub fn list_reachable_ranks<P: Puzzle>(
    context: &Context<P>,
    SliceParts { slice, .. }: &SliceParts<P::Rules>,
    start: &P,
) -> Result<RankList> {
    let (rules, mut ranks) = (&*slice.rules, Vec::new());
    let budget = create_budget(u64::MAX, available_memory() / 2, &context.info.reporter.cancel);
    let state_count = visit_reachable_states(rules, start.state(), &budget, &mut |state| {
        ranks.extend(slice.space.rank(state));
        rules.for_each_image(state, |image| ranks.extend(slice.space.rank(image)));
    })?;
    if state_count.is_none() {
        return Err(Error::TooLarge(
            "the position reaches too many others to list in memory".into(),
        ));
    }
    let entries = ranks.into_iter().map(|rank| Ok((slice.distance_at(rank)?, rank)));
    entries.collect::<Result<_>>().map(RankList::new)
}

fn list_starts<P: Puzzle>(request: &Export<P>) -> Result<Vec<P>> {
    match (&request.positions, request.selection.position(), request.start) {
        (Some(positions), ..) => Ok(positions.clone()),
        (None, Some(position), Some((row, column))) => Ok(vec![position.with_start(row, column)?]),
        (None, Some(position), None) => Ok(vec![position.clone()]),
        (None, None, _) => Err(Error::option("reachable", "needs a position to start from")),
    }
}

/// The slices that hold the starts so far.
struct OpenedSlices<P: Puzzle> {
    slices: Slices<P>,
    /// For each hash of rules, the indices of its slices, each with the slice's index in its table.
    by_rules_hash: FxHashMap<u64, Vec<(u32, usize)>>,
}

impl<P: Puzzle> OpenedSlices<P> {
    fn new() -> Self {
        Self { slices: Vec::new(), by_rules_hash: FxHashMap::default() }
    }

    /// Returns the index of a slice that holds `start`, and opens one if there is none.
    fn find_or_open(&mut self, tablebase: &Tablebase<P>, start: &P) -> Result<u32> {
        let similar = self.by_rules_hash.entry(start.rules_hash()).or_default();
        for &(index, index_in_table) in &*similar {
            let slice = &self.slices[index as usize].slice;
            if start.follows(&slice.rules)
                && slice.rules.slice_index(start.state()) == index_in_table
                && slice.space.rank(start.state()).is_some()
            {
                return Ok(index);
            }
        }
        let index = self.slices.len();
        self.slices
            .extend(tablebase.open_slices(&Selection::Reachable(start.clone()), Purpose::Sample)?);
        similar.push((index as u32, self.slices[index].slice.rules.slice_index(start.state())));
        Ok(index as u32)
    }
}
