//! The cost-bounded depth-first search that is one iteration of IDA*, on all cores.
//!
//! Nodes are expanded in batches from the top of an explicit stack, so that the cache misses of
//! their heuristic look-ups overlap. The search runs in rounds. In each round every stack expands
//! a fixed number of nodes, and between rounds the stacks are split. Neither step depends on the
//! number of threads, so neither does the node count, nor whether a node limit is reached.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::error::Result;
use crate::model::{BoundedOutcome, NodeBudget};
use crate::util::parallel;

/// The most nodes in one call of [`BoundedTree::expand`].
pub const BATCH_SIZE: usize = 32;
/// How many nodes each stack generates in a round.
const NODES_PER_ROUND: u64 = 1 << 12;
/// The most stacks, and so the most threads that one search can use.
const MAX_STACK_COUNT: usize = 64;

/// A search tree whose nodes carry their remaining cost bound.
pub trait BoundedTree: Sync {
    type Node: Copy + Send;
    /// Buffers that `expand` reuses between calls.
    type Scratch: Default + Send;

    /// Replaces the nodes in `stack[first..]` with their children that are within the bound.
    fn expand(
        &self,
        stack: &mut Vec<Self::Node>,
        first: usize,
        scratch: &mut Self::Scratch,
    ) -> Expansion;
}

/// The result of expanding some nodes.
#[derive(Clone, Copy, Default)]
pub struct Expansion {
    /// How many children were generated, including those over the bound.
    pub node_count: u64,
    pub found_goal: bool,
}

/// Searches the descendants of `root` for a goal. It checks `budget` between rounds.
pub fn search_bounded<T: BoundedTree>(
    tree: &T,
    root: T::Node,
    budget: &mut NodeBudget,
) -> Result<BoundedOutcome> {
    let mut stacks = vec![vec![root]];
    while !stacks.is_empty() {
        budget.cancel.check()?;
        if budget.node_count > budget.node_limit {
            return Ok(BoundedOutcome::NodeLimitReached);
        }
        // Stacks after the first that finds a goal are skipped if possible, and never counted.
        let first_found = AtomicUsize::new(usize::MAX);
        let expansions = parallel::map(stacks.iter_mut().enumerate(), |(index, stack)| {
            if first_found.load(Relaxed) < index {
                return Expansion::default();
            }
            let expansion = run_round(tree, stack);
            if expansion.found_goal {
                first_found.fetch_min(index, Relaxed);
            }
            expansion
        });
        for expansion in expansions {
            budget.node_count += expansion.node_count;
            if expansion.found_goal {
                return Ok(BoundedOutcome::Found);
            }
        }
        stacks.retain(|stack| !stack.is_empty());
        split_stacks(&mut stacks);
    }
    Ok(BoundedOutcome::Exhausted)
}

/// Expands nodes until `stack` is empty, a goal is found, or [`NODES_PER_ROUND`] are generated.
fn run_round<T: BoundedTree>(tree: &T, stack: &mut Vec<T::Node>) -> Expansion {
    let (mut total, mut scratch) = (Expansion::default(), T::Scratch::default());
    while !stack.is_empty() && !total.found_goal && total.node_count < NODES_PER_ROUND {
        let first = stack.len().saturating_sub(BATCH_SIZE);
        let Expansion { node_count, found_goal } = tree.expand(stack, first, &mut scratch);
        total = Expansion { node_count: total.node_count + node_count, found_goal };
    }
    total
}

/// Splits each stack in two, up to [`MAX_STACK_COUNT`]. The halves take alternate nodes, because
/// the nodes at the bottom of a stack have the largest subtrees.
fn split_stacks<N: Copy>(stacks: &mut Vec<Vec<N>>) {
    for index in 0..stacks.len().min(MAX_STACK_COUNT - stacks.len()) {
        let take_alternate = |skip| stacks[index].iter().copied().skip(skip).step_by(2).collect();
        let (even, odd) = (take_alternate(0), take_alternate(1));
        stacks[index] = even;
        stacks.push(odd);
    }
}
