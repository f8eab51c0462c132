//! Tests checkpoints on a space with known distances: rank `r` is `r / STEP` moves from a goal.

use std::fs;
use std::path::Path;
use std::sync::{Arc, Mutex};

use super::*;

const RANKS: u64 = 200_001;
const STEP: u64 = 9973;

struct ChainSpace;

impl BackwardMoves for ChainSpace {
    fn mark_goals(&self, ranks: Range<u64>, sink: &mut Sink<'_>) {
        ranks.filter(|&rank| rank < STEP && rank % 3 != 0).for_each(|rank| sink.mark(rank));
    }

    fn expand(&self, frontier: Frontier<'_>, sink: &mut Sink<'_>) {
        frontier.for_each_rank(|rank| {
            if rank + STEP < RANKS {
                sink.mark(rank + STEP);
            }
        });
    }
}

/// Returns the packed words, or `None` if the search was cancelled at depth `stop_at`, and the
/// depth at which it resumed.
fn run_search(checkpoint: Option<(&Path, u64)>, stop_at: Option<u32>) -> (Option<Vec<u64>>, u32) {
    let (mut monitor, resumed) = (ProgressReporter::default(), Arc::new(Mutex::new(0)));
    let (cancel, recorded) = (monitor.cancel.clone(), resumed.clone());
    monitor.observer = Some(Arc::new(move |progress: Progress<'_>| match progress {
        Progress::Resumed { depth, .. } => *recorded.lock().unwrap() = depth,
        Progress::Advanced { depth, .. } if depth == stop_at => cancel.cancel(),
        _ => {}
    }));
    let runs = &[Run::plain(RANKS)];
    let task = SearchTask {
        name: "chain",
        runs,
        space: &ChainSpace,
        communicator: Communicator(None),
        monitor: &monitor,
    };
    let checkpoint =
        checkpoint.map(|(path, fingerprint)| Checkpoint::open(path, fingerprint).unwrap());
    let words = search_retrograde(task, checkpoint).ok().map(|distances| {
        let mut words = Vec::new();
        let mut append_block = |block: PackedBlock| {
            words.extend(block.words);
            words.extend(block.code_counts.iter().map(|count| u64::from(count.ranks)));
            Ok(())
        };
        distances.pack_blocks(&mut append_block).unwrap();
        words
    });
    (words, *resumed.lock().unwrap())
}

#[test]
fn search_resumes_from_the_valid_prefix_and_gives_the_same_words() {
    let directory = tempfile::tempdir().unwrap();
    let (path, in_memory) = (&*directory.path().join("checkpoint"), run_search(None, None).0);
    assert_eq!(run_search(Some((path, 1)), Some(7)), (None, 0));
    assert_eq!(run_search(Some((path, 1)), None), (in_memory.clone(), 8));

    let (original, mut rng) = (fs::read(path).unwrap(), fastrand::Rng::with_seed(5));
    let levels = RANKS.div_ceil(STEP) as u32;
    for trial in 0..40 {
        let (mut bytes, index) = (original.clone(), rng.usize(..original.len()));
        if trial % 2 == 0 {
            bytes.truncate(index)
        } else {
            bytes[index] ^= 1 << rng.u8(..8)
        }
        fs::write(path, bytes).unwrap();
        let (words, resumed) = run_search(Some((path, 1)), None);
        let valid_levels = (index * levels as usize / original.len()) as u32;
        assert!(words == in_memory && resumed.abs_diff(valid_levels) <= 1, "{index}: {resumed}");
    }
    assert_eq!(run_search(Some((path, 1)), None), (in_memory.clone(), levels));
    assert_eq!(
        run_search(Some((path, 2)), None),
        (in_memory, 0),
        "a checkpoint with another fingerprint is ignored"
    );
}
