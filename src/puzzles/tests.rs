//! Tests the contract of [`Space`] on every index of every built-in puzzle.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::index::{BLOCK_WORDS, Frontier, Index, Run, Sink, Space, UnvisitedBatch, VisitedBitmap};
use crate::model::{Budget, Puzzle, Rules, State};
use crate::{Bloxorz, Cube, Klotski, Lunar};

/// Spaces up to this size are scanned for every predecessor. In larger ones, a missing predecessor
/// is detected from the forward moves.
const MAX_EXHAUSTIVE_RANKS: u64 = 30_000;

const NONSTANDARD_BOARDS: [&str; 3] = ["quzzle", "AAB/A.B/C.#:.../AA./A.#", "AB/CC/..:../../BA"];

fn find_predecessors<S>(
    space: &dyn Space<State = S>,
    runs: &[Run],
    targets: &[u64],
) -> BTreeSet<u64> {
    let block = targets[0] / 64 / BLOCK_WORDS as u64;
    let word_range = crate::index::block_word_range(block, runs[runs.len() - 1].ranks.end);
    let mut words = vec![0; word_range.clone().count()];
    targets
        .iter()
        .for_each(|rank| words[(rank / 64 - word_range.start) as usize] |= 1 << (rank % 64));
    let mut predecessors = BTreeSet::new();
    let mut collect = |batch: UnvisitedBatch<'_>| predecessors.extend(batch.ranks());
    Sink::with(VisitedBitmap::default(), &mut collect, |sink| {
        space.expand(Frontier { first_word: word_range.start, words: &words }, sink)
    });
    predecessors
}

/// Checks the index that the rules choose for the position `text`.
fn check_index<P: Puzzle>(text: &str) {
    check_with_index::<P>(text, |rules, start| {
        rules.index(rules.slice_index(start)).unwrap_or_else(|| enumerate_states(rules, start))
    });
}

/// Returns the enumerated index of the states that `start` reaches.
fn enumerate_states<R: Rules>(rules: &R, start: R::State) -> Index {
    let budget = Budget {
        states: u64::MAX,
        bytes: u64::MAX,
        reached: Arc::default(),
        cancel: Default::default(),
    };
    rules.list(Some(start), &budget).unwrap().unwrap()
}

/// Checks ranking, unranking and backward moves on random ranks, in every metric.
fn check_with_index<P: Puzzle>(text: &str, build_index: fn(&P::Rules, State<P>) -> Index) {
    let (position, mut rng) = (P::parse(text).unwrap(), fastrand::Rng::with_seed(3));
    for &(metric, _) in P::METRICS {
        let rules = Arc::new(position.rules(metric).unwrap());
        let slice = rules.slice_index(position.state());
        let index = build_index(&rules, position.state());
        let mut space = rules.space(slice, &index).unwrap();
        space.prepare();
        let runs = space.runs();
        let successors = |rank| {
            let mut ranks = Vec::new();
            rules.successors(space.unrank(rank), |_, next| ranks.push(space.rank(next).unwrap()));
            ranks
        };
        let is_unsolved = |rank: &u64| !rules.is_goal(space.unrank(*rank));
        for trial in 0..300 {
            let run = rng.choice(&runs).unwrap();
            let rank = rng.u64(run.ranks.clone());
            let (state, context) = (space.unrank(rank), format!("{text} in {metric}, rank {rank}"));

            assert_eq!(space.rank(state), Some(rank), "rank inverts unrank: {context}");
            assert!(run.solved.is_none_or(|solved| solved == rules.is_goal(state)), "{context}");
            let written = P::from_state(&rules, state);
            assert!(written.state() == state, "from_state preserves the state: {context}");
            assert_eq!(
                P::parse(&written.to_string()).unwrap(),
                written,
                "the text round-trips: {context}"
            );

            // Marking goals and frontier ranks is optional.
            for next in successors(rank).into_iter().filter(|_| is_unsolved(&rank)) {
                assert!(
                    find_predecessors(&*space, &runs, &[next]).contains(&rank),
                    "every move has a backward move: {context}"
                );
            }
            let mut predecessors = find_predecessors(&*space, &runs, &[rank]);
            assert!(
                predecessors.iter().all(|rank| runs.iter().any(|run| run.ranks.contains(rank))),
                "no predecessor is padding: {context}"
            );
            let must_be_exact = |other: &u64| is_unsolved(other) && *other != rank;
            predecessors.retain(must_be_exact);
            assert!(
                predecessors.iter().all(|&previous| successors(previous).contains(&rank)),
                "every backward move has a move: {context}"
            );
            if trial < 5 && runs[runs.len() - 1].ranks.end <= MAX_EXHAUSTIVE_RANKS {
                let all = runs.iter().flat_map(|run| run.ranks.clone()).filter(must_be_exact);
                assert_eq!(
                    predecessors,
                    all.filter(|&other| successors(other).contains(&rank)).collect(),
                    "{context}"
                );
            }
        }
    }
}

#[test]
fn klotski_standard_index() {
    for text in [
        "classic",
        "AA../AA../..../..../....",
        "AABB/AA../C.../C.../....",
        "AABB/AACC/DDEE/FFGG/HH..",
    ] {
        check_index::<Klotski>(text);
    }
}

#[test]
fn klotski_counted_index() {
    NONSTANDARD_BOARDS.into_iter().for_each(check_index::<Klotski>);
    check_index::<Klotski>("AABB/CDD./....:..../..AA/...C");
}

#[test]
fn klotski_enumerated_index() {
    for text in NONSTANDARD_BOARDS {
        check_with_index::<Klotski>(text, |rules, start| {
            let index = enumerate_states(rules, start);
            assert!(index.name.is_empty() && !index.words.is_empty(), "the index stores keys");
            index
        });
    }
}

#[test]
fn klotski_counted_index_with_two_words() {
    // In the second board, 70 of a skeleton's 126 layouts agree on a cell, which exceeds one word.
    for text in ["AABC/DDEF/....:..../..../..AA", "AABCD/EEFG./HH...:...../...../...AA"] {
        check_index::<Klotski>(text);
    }
}

#[test]
fn lunar_masks() {
    check_index::<Lunar>("challenge-1");
}

#[test]
fn lunar_subsets() {
    for text in [
        "1.2/.../3.4",
        "X.Y.2/...../3...Z",
        "#1.2#/...../.3.../....4/#...#",
        // Its ranks exceed 32 bits.
        "1.2.3.4/5.6.7.8/9.A.B../......./......./......./.......",
    ] {
        check_index::<Lunar>(text);
    }
}

#[test]
fn lunar_lines() {
    for text in [
        "123456./......./......./......./......./......./.......",
        // Holes and a second red robot shift the helpers' indexes, and there are many helpers.
        "#X.Y..#/2345678/...#.../.#...#./...#.../9....../#.....#",
        "1234567../8......../........./........./.........",
        "123/456/789/.../.../.../.../.../...",
    ] {
        check_index::<Lunar>(text);
    }
}

#[test]
fn cube_grids_and_solids() {
    for text in [
        "c3x3:F90,5",
        "c4x4:C710,10",
        "c2x5:FE0,8",
        "c8x8#1",
        "t1x2#1",
        "t0x3#1",
        "o2x2#1",
        "o1x2:FF00,9",
    ] {
        check_index::<Cube>(text);
    }
}

#[test]
fn bloxorz_levels() {
    Bloxorz::built_in().for_each(|level| check_index::<Bloxorz>(level.name));
}
