//! The tables of large Bloxorz levels, which are indexed by strips.

use std::collections::HashSet;
use std::fs;

use fastrand::Rng;
use puzzlebase::{Bloxorz, BuildPolicy, Method, Puzzle, Selection, Tablebase};
use xxhash_rust::xxh3::xxh3_64;

use crate::common::search_plainly;
use crate::hostile::{RawTable, query_all, verify_table};
use crate::plain::{self, ReferenceRules};

const SWITCHES: &str = "a: bridge on;b: bridge off;A: soft toggle a;B: heavy on b, off a";

/// Scatters `tiles`, a start and a hole over plain floor. `C` splits the block to two far corners.
fn generate_level(seed: u64, (width, height): (usize, usize), tiles: &str, rules: &str) -> String {
    let mut cells =
        Vec::from_iter(format!("{:o<1$}", format!("ST{tiles}"), width * height).bytes());
    Rng::with_seed(seed).shuffle(&mut cells[1..width * height - 1]);
    // The start was left on the first cell, which is one of the splitter's targets.
    let floor = cells.iter().position(|&cell| cell == b'o').unwrap();
    cells.swap(0, floor);
    let rows = Vec::from_iter(cells.chunks(width).map(String::from_utf8_lossy)).join("/");
    match tiles.contains('C') {
        true => format!("{rows};{rules};C: split 0,0 {},{}", height - 1, width - 1),
        false => format!("{rows};{rules}"),
    }
}

/// Returns the level with its start on each cell of plain floor in turn.
fn list_starts(level: &str) -> Vec<String> {
    let (grid, rules) = level.split_once(';').unwrap();
    let grid = grid.replace('S', "o");
    let with_start = |(cell, _)| format!("{}S{};{rules}", &grid[..cell], &grid[cell + 1..]);
    grid.match_indices('o').map(with_start).collect()
}

/// Counts what the `starts` reach by a plain search, which stops at the goal.
fn count_reachable_states(starts: &[String]) -> usize {
    let parse = |text: &String| plain::Bloxorz::parse(text, "rolls");
    let (rules, mut pending) =
        (parse(&starts[0]).0, Vec::from_iter(starts.iter().map(|it| parse(it).1)));
    let mut visited = HashSet::<_>::from_iter(pending.clone());
    while let Some(state) = pending.pop() {
        if rules.estimate_distance(&state) != 0 {
            // The halves are interchangeable.
            let successors = rules.successors(&state).into_iter();
            let successors = successors.map(|(a, b, bridges)| (a.min(b), a.max(b), bridges));
            pending.extend(successors.filter(|&next| visited.insert(next)));
        }
    }
    visited.len()
}

/// Checks the table of `level` against a plain search, and returns its bytes.
fn check_table(level: &str) -> Vec<u8> {
    let directory = tempfile::tempdir().unwrap();
    let selection = Selection::Like(Bloxorz::parse(level).unwrap());
    let path = Tablebase::open(directory.path()).generate(&selection).unwrap().remove(0).path;
    let tables = Tablebase::open(directory.path()).with_build_policy(BuildPolicy::Never);
    let (starts, positions) = (list_starts(level), tables.verify(&selection).unwrap()[0].positions);
    assert_eq!(positions as usize, count_reachable_states(&starts), "{level}");
    assert!(positions > 1 << 15, "{level} has only {positions} positions");
    for start in starts.iter().step_by(starts.len() / 3) {
        let solution = tables.solve(&Bloxorz::parse(start).unwrap()).unwrap();
        let expected = search_plainly::<plain::Bloxorz>(start, "rolls");
        assert_eq!((solution.distance, solution.method), (expected, Method::Table), "{start}");
    }
    fs::read(path).unwrap()
}

fn generate_split_level(seed: u64, size: (usize, usize)) -> String {
    generate_level(seed, size, "--------~~~~~aaabbAABCC", SWITCHES)
}

/// The strips are within one word of columns, just past it, and the longest, along either axis.
#[test]
fn split_blocks_agree_with_the_reference_search() {
    for (seed, size) in [(1, (25, 7)), (2, (66, 3)), (3, (100, 3)), (4, (7, 25)), (5, (2, 100))] {
        assert!(check_table(&generate_split_level(seed, size)).ends_with(b"strips"), "{size:?}");
    }
}

#[test]
fn many_bridges_agree_with_the_reference_search() {
    let rules = "abcdef".chars().map(|bridge| {
        let kind = if bridge < 'e' { "soft" } else { "heavy" };
        let switch = char::from(bridge as u8 - b'a' + b'G');
        format!("{bridge}: bridge off;{switch}: {kind} toggle {bridge}")
    });
    let rules = Vec::from_iter(rules).join(";");
    let level = generate_level(4, (40, 8), "-----~~~aabbccddeeffGHIJKL", &rules);
    assert!(check_table(&level).ends_with(b"strips"));
}

/// A lying block often lands on two of these switches, and the one that acts last sets the bridge.
#[test]
fn vertical_strips_keep_the_order_of_switches() {
    let tiles = format!("CC{}", "ABa".repeat(30));
    let level = generate_level(7, (4, 70), &tiles, "a: bridge on;A: soft on a;B: soft off a");
    assert!(check_table(&level).ends_with(b"strips"));
}

#[test]
fn a_level_with_nearly_empty_strips_is_indexed_by_keys() {
    // The first is found to be sparse after its enumeration, and the second during it.
    for (width, height) in [(4, 50), (2, 100)] {
        // A distant tile on each row makes the level square, so its strips are horizontal.
        let margin = format!("{:->1$}", "~", height - width);
        let level = generate_split_level(5, (width, height));
        let level =
            level.replace('/', &format!("{margin}/")).replacen(';', &format!("{margin};"), 1);
        assert!(!check_table(&level).ends_with(b"strips"), "{width}x{height}");
    }
}

/// The table is too large to store as a fixture. While a release writes the same bytes, it reads
/// the old ones.
#[test]
fn strips_are_as_in_version_0_5_and_corrupt_ones_never_panic() {
    let (directory, level) = (tempfile::tempdir().unwrap(), generate_split_level(1, (25, 7)));
    let selection = Selection::Like(Bloxorz::parse(&level).unwrap());
    let path = Tablebase::open(directory.path()).generate(&selection).unwrap().remove(0).path;
    let intact = RawTable(fs::read(&path).unwrap());
    assert_eq!(xxh3_64(&intact.0), 9120090424568670081);

    let slice = intact.list_slice_offsets().unwrap().next().unwrap();
    let [offset, length] = [8, 16].map(|field| intact.read_word(slice + field).unwrap());
    let end = offset + length;
    let check_rejected = |corrupt: &dyn Fn(&mut [u8])| {
        let mut table = RawTable(intact.0.clone());
        corrupt(&mut table.0[offset..end]);
        table.update_checksums().unwrap();
        fs::remove_file(&path).unwrap();
        fs::write(&path, &table.0).unwrap();
        let _ = query_all(directory.path(), "bloxorz", &level);
        assert!(verify_table(&path, "bloxorz").is_err());
    };
    // These keep the strips' order and the number of states, but put blocks outside the level.
    check_rejected(&|index| index.chunks_mut(24).for_each(|strip| strip[8..].reverse()));
    check_rejected(&|index| index[length - 24..][..4].fill(u8::MAX));
    check_rejected(&|index| index.chunks_mut(24).for_each(|strip| strip[3] = 1));
    check_rejected(&|index| index[length - 20..][..4].fill(u8::MAX));
    let mut rng = Rng::with_seed(6);
    for _ in 0..30 {
        let (byte, flipped_bits) = (rng.usize(..length), rng.u8(1..));
        check_rejected(&|index| index[byte] ^= flipped_bits);
    }
}
