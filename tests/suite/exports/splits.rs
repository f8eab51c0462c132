//! Training and test sets.

use std::collections::{BTreeMap, HashSet};

use serde_json::Value;

use super::replay::{canonicalize_map, count_rows_on_solutions};
use super::{export, get_distances, get_distinct_texts, get_texts};
use crate::common::{Sandbox, run};

const TWO_SPLITS: &str = "--split train=0.8,test=0.2";

/// Saves a set, and returns the rows of each split in `names` with the data card.
fn export_splits<const N: usize>(options: &str, names: [&str; N]) -> ([Vec<Value>; N], String) {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("export {options} --out set")).assert_success();
    let read_rows = |name| {
        let text = sandbox.read_text(&format!("set/{name}.jsonl"));
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    };
    (names.map(read_rows), sandbox.read_text("set/README.md"))
}

/// Exports `train` and `test` separately, with different seeds and options, and compares them.
fn assert_no_leak_between_exports(puzzle: &str, train_options: &str, test_options: &str) {
    let common = format!("{puzzle} --fields position,solution,family");
    let train = export(&format!("{common} {train_options} {TWO_SPLITS} --side train --seed 1"));
    let test = export(&format!("{common} {test_options} {TWO_SPLITS} --side test --seed 2"));
    assert!(test.len() >= 40, "{puzzle} {test_options}: {} rows", test.len());
    assert_eq!(count_rows_on_solutions(puzzle, &test, &train), 0, "{puzzle} {train_options}");
    assert!(get_distinct_texts(&train, "family").is_disjoint(&get_distinct_texts(&test, "family")));
    assert!(count_rows_on_solutions(puzzle, &train, &train) > 0, "the replay detects no overlap");
}

#[test]
fn lunar_does_not_leak_between_exports() {
    assert_no_leak_between_exports("lunar", "--robots 5 --count 1500", "--robots 4..5 --all");
    let moves = "--robots 5 --metric moves";
    assert_no_leak_between_exports(
        "lunar",
        &format!("{moves} --count 1200"),
        &format!("{moves} --all"),
    );
}

#[test]
fn cube_does_not_leak_between_exports() {
    assert_no_leak_between_exports("cube", "--count 3000 --uniform", "--all");
}

#[test]
fn klotski_does_not_leak_between_exports() {
    assert_no_leak_between_exports(
        "klotski",
        "--empty 14.. --all",
        "--empty 13..14 --metric steps --count 900",
    );
}

#[test]
fn n_puzzle_does_not_leak_between_exports() {
    assert_no_leak_between_exports(
        "n-puzzle",
        "--distance 12..16 --count 600",
        "--distance 1..13 --all",
    );
}

#[test]
fn no_bloxorz_map_is_in_both_splits() {
    let list_maps = |options: &str| {
        let rows = export(&format!("bloxorz --size 4x4 --count 300 {TWO_SPLITS} {options}"));
        let positions = get_texts(&rows, "position").into_iter().filter(|text| !text.contains(';'));
        HashSet::<_>::from_iter(positions.map(canonicalize_map))
    };
    let test = list_maps("--side test --seed 1");
    assert!(test.is_disjoint(&list_maps("--side train --seed 2")));
    assert!(!test.is_disjoint(&list_maps("--side test --seed 2")), "the seeds share no maps");
}

#[test]
fn each_split_has_its_share_and_avoids_the_solutions_of_larger_splits() {
    for (puzzle, options) in [
        ("lunar", "--robots 5..6"),
        ("lunar", "--robots 5 --metric moves --split-by instance --uniform"),
        ("klotski", "--split-by instance --distance 1..20"),
    ] {
        let options = format!("{puzzle} {options} --split test=0.1,train=0.7,val=0.2 --count 600");
        let ([train, val, test], _) = export_splits(&options, ["train", "val", "test"]);
        assert_eq!([train.len(), val.len(), test.len()], [420, 120, 60], "{options}");
        let pairs = [(&val, &train), (&test, &train), (&test, &val)];
        let leak_counts = pairs.map(|(rows, others)| count_rows_on_solutions(puzzle, rows, others));
        assert_eq!(leak_counts, [0; 3], "{options}");
        assert_eq!(export(&format!("{options} --side val")), val);
    }
}

#[test]
fn lunar_splits_are_proportional_samples_of_the_instances() {
    let options = "lunar --robots 5 --distance 5.. --all --fields optimal_solutions";
    let all = export(options);
    let ([train, test], _) = export_splits(&format!("{options} {TWO_SPLITS}"), ["train", "test"]);
    let get_unique_fraction = |rows: &[Value]| {
        rows.iter().filter(|row| row["optimal_solutions"] == 1).count() as f64 / rows.len() as f64
    };
    for (rows, expected_fraction) in [(&train, 4.0 / 9.0), (&test, 1.0 / 9.0)] {
        let fraction = rows.len() as f64 / all.len() as f64;
        // A few final positions end most solutions, so the shares vary with the space.
        assert!((0.5..1.5).contains(&(fraction / expected_fraction)), "{fraction}");
        assert!((get_unique_fraction(rows) - get_unique_fraction(&all)).abs() < 0.12);
    }
}

#[test]
fn split_by_instance_omits_exactly_the_rows_that_would_leak() {
    let set = "lunar --robots 4 --all";
    let options = format!("{set} --split train=0.5,test=0.5 --split-by instance");
    let ([train, test], _) = export_splits(&options, ["train", "test"]);
    let kept = &get_distinct_texts(&train, "id") | &get_distinct_texts(&test, "id");
    let mut omitted = export(set);
    omitted.retain(|row| !kept.contains(row["id"].as_str().unwrap()));
    assert!(!omitted.is_empty());
    assert_eq!(count_rows_on_solutions("lunar", &test, &train), 0);
    assert_eq!(count_rows_on_solutions("lunar", &omitted, &train), omitted.len());
}

#[test]
fn small_training_split_is_separate_in_both_directions() {
    for unit in ["family", "instance"] {
        let options =
            format!("lunar --robots 5 --count 500 --split train=0.2,test=0.8 --split-by {unit}");
        let ([train, test], _) = export_splits(&options, ["train", "test"]);
        assert_eq!((train.len(), test.len()), (100, 400));
        assert_eq!(count_rows_on_solutions("lunar", &test, &train), 0);
        assert_eq!(count_rows_on_solutions("lunar", &train, &test), 0);
    }
}

#[test]
fn per_distance_total_is_exact_with_three_splits() {
    let options = "klotski --per-distance 1 --distance 1..40 --split-by instance \
                   --split train=0.45,val=0.45,test=0.1";
    let (splits, _) = export_splits(options, ["train", "val", "test"]);
    let mut distances = get_distances(&splits.concat());
    distances.sort_unstable();
    assert_eq!((splits.map(|rows| rows.len()), distances), ([18, 18, 4], (1..=40).collect()));
}

#[test]
fn every_split_gets_a_hard_klotski_family() {
    for shares in ["train=0.98,test=0.01,val=0.01", "a=0.25,b=0.25,c=0.25,val=0.25"] {
        let rows = export(&format!(
            "klotski --hardest 100 --distance 90.. --split {shares} --side val --fields id"
        ));
        assert!(!rows.is_empty());
    }
}

#[test]
fn klotski_strata_list_every_solvable_family_by_difficulty() {
    let rows = export("klotski --empty 2.. --all --distinct --fields family,position,distance");
    let mut strata = BTreeMap::<usize, Vec<_>>::new();
    for (row, family) in rows.iter().zip(get_texts(&rows, "family")) {
        let empty_count = row["position"].as_str().unwrap().matches('.').count();
        strata.entry(empty_count).or_default().push((-row["distance"].as_i64().unwrap(), family));
    }
    strata.values_mut().for_each(|families| families.sort_unstable());
    let expected = Vec::from_iter(strata.into_values().flatten().map(|(_, family)| family));
    let lines = include_str!("../../../src/puzzles/sliding/families.txt").lines();
    let listed = lines.filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace);
    assert_eq!((expected.len(), Vec::from_iter(listed)), (504, expected));
}

#[test]
fn card_and_summary_give_each_splits_distances() {
    let options = format!(
        "lunar --robots 5 --count 1000 --fields position,distance,solution,family {TWO_SPLITS} \
         --split-by instance"
    );
    let ([train, test], card) = export_splits(&options, ["train", "test"]);
    let families = get_distinct_texts(&train, "family");
    let shares_family = |row: &&Value| families.contains(row["family"].as_str().unwrap());
    let (min, max) = (get_distances(&test)[0], get_distances(&test)[199]);
    for line in [
        format!("| test | 200 | {min} to {max} |"),
        format!("that `train` has | {} |", test.iter().filter(shares_family).count()),
    ] {
        assert!(card.contains(&line) && !line.ends_with("| 0 |"), "{line}\n{card}");
    }
    let summary = format!("test: 200 rows at {min} to {max} slides");
    run(&format!("export {options} --out set"))
        .assert_exit_status(0, &["train: 800 rows at 1 to", &summary]);
}

#[test]
fn cube_families_keep_their_released_splits() {
    let options = format!("cube --all --distinct --fields family {TWO_SPLITS}");
    let ([train, test], _) = export_splits(&options, ["train", "test"]);
    let parse_hash = |family: &str| u64::from_str_radix(&family[1..], 16).unwrap();
    let digest = get_texts(&train, "family").into_iter().map(parse_hash).fold(0, |a, b| a ^ b);
    assert_eq!((train.len(), test.len(), digest), (828, 1051 - 828, 0x7df0_bf15_230d_9be9));
}

#[test]
fn invalid_split_is_rejected() {
    let cases = [
        ("all=0.5,test=0.5 --out set", "`datasets`"),
        ("a=0.5,b=0.6 --out set", "add up to 1.100"),
        ("a=NaN,b=1 --out set", "like train=0.8"),
        ("a=0.5,b=0.5 --side c", "--side cannot be `c`"),
        ("a=0.5,b=0.5", "needs --out"),
        ("a=0.9,b=0.1 --count 2 --out set", "`b` empty: its share is less than one row"),
    ];
    for (options, cause) in cases {
        run(&format!("export cube --split {options}")).assert_exit_status(2, &[cause]);
    }
}

#[test]
fn empty_split_is_an_error_that_leaves_no_files() {
    let sandbox = Sandbox::new();
    let command = "export bloxorz level-1 --all --split train=0.5,test=0.5 --out set";
    sandbox.run(command).assert_exit_status(2, &["--split leaves `", "` empty", "`instance`"]);
    assert!(!sandbox.path("set").exists());
    sandbox.run(&format!("{command} --split-by instance")).assert_success();
    assert!(
        ["set/train.jsonl", "set/test.jsonl"]
            .iter()
            .all(|file| !sandbox.read_text(file).is_empty())
    );
}
