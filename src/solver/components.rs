//! Labels the components of a slice on demand, so that each is traversed once.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::{Mutex, PoisonError, RwLock};

use super::Slice;
use crate::error::Result;
use crate::model::{Rules, canonical_image};

/// The components of one slice that have been traversed so far.
pub struct Components<S> {
    /// For each rank, its component's index plus one, or 0 if it has not been visited.
    labels: Box<[AtomicU32]>,
    /// The least state of each fully traversed component, or `None` if the traversal failed.
    representatives: RwLock<Vec<Option<S>>>,
    traversal_lock: Mutex<()>,
}

impl<S: Copy + Ord> Components<S> {
    /// The labels of this many ranks take 1 GB.
    pub const MAX_RANKS: u64 = 1 << 28;

    pub fn new(rank_count: u64) -> Self {
        let labels = (0..rank_count).map(|_| AtomicU32::new(0)).collect();
        Self { labels, representatives: RwLock::default(), traversal_lock: Mutex::new(()) }
    }

    /// Returns the least image of any state in the component of `state`.
    pub fn find_representative<R: Rules<State = S>>(
        &self,
        slice: &Slice<R>,
        state: S,
    ) -> Result<S> {
        let rank = slice.rank(state)?;
        let read_representatives =
            || self.representatives.read().unwrap_or_else(PoisonError::into_inner);
        let look_up = || {
            let index = self.labels[rank as usize].load(Acquire).checked_sub(1)?;
            read_representatives().get(index as usize).copied()
        };
        let representative = look_up().unwrap_or_else(|| {
            let _lock = self.traversal_lock.lock().unwrap_or_else(PoisonError::into_inner);
            look_up().unwrap_or_else(|| {
                let label = read_representatives().len() as u32 + 1;
                let representative = self.label_component(slice, state, label).ok();
                self.representatives
                    .write()
                    .unwrap_or_else(PoisonError::into_inner)
                    .push(representative);
                representative
            })
        });
        representative.ok_or_else(|| slice.inconsistency_error("a move leads out of the table"))
    }

    /// Gives `label` to every rank that `start` reaches, and returns the representative. A mirror
    /// image of the component may get another label later, with the same representative.
    fn label_component<R: Rules<State = S>>(
        &self,
        slice: &Slice<R>,
        start: S,
        label: u32,
    ) -> Result<S> {
        // Returns whether the rank was unvisited.
        let visit_rank = |rank: u64| {
            let stored_label = &self.labels[rank as usize];
            let is_new = stored_label.load(Relaxed) != label;
            stored_label.store(label, Release);
            is_new
        };
        visit_rank(slice.rank(start)?);
        let (mut stack, mut representative, mut outcome) = (vec![start], start, Ok(()));
        while let Some(state) = stack.pop() {
            representative = representative.min(canonical_image(&*slice.rules, state));
            slice.rules.successors(state, |_, next| match slice.rank(next) {
                Ok(rank) => stack.extend(visit_rank(rank).then_some(next)),
                Err(error) => outcome = Err(error),
            });
        }
        outcome.map(|()| representative)
    }
}
