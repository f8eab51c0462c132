//! Sampling, filters and fields.

mod graphs;
mod levels;
mod replay;
mod splits;

use std::collections::{BTreeMap, HashSet};

use puzzlebase::{Amount, Cube, Export, Field, Klotski, Lunar, Metric, Puzzle, Scope, Selection};
use serde_json::Value;

use crate::common::{Sandbox, open_tables, run, search_plainly};
use crate::plain::{self, ReferenceRules};

fn export(arguments: &str) -> Vec<Value> {
    run(&format!("export {arguments}")).parse_json_lines()
}

fn get_texts<'a>(rows: &'a [Value], field: &str) -> Vec<&'a str> {
    rows.iter().map(|row| row[field].as_str().unwrap()).collect()
}

fn get_distinct_texts<'a>(rows: &'a [Value], field: &str) -> HashSet<&'a str> {
    get_texts(rows, field).into_iter().collect()
}

fn get_distances(rows: &[Value]) -> Vec<u64> {
    rows.iter().map(|row| row["distance"].as_u64().unwrap()).collect()
}

#[test]
fn default_export_is_solvable_and_sorted_by_distance() {
    for (puzzle, max_distance) in [("klotski", 138), ("lunar", 14), ("cube", 17), ("bloxorz", 0)] {
        let rows = export(puzzle);
        assert_eq!((rows.len(), get_distinct_texts(&rows, "id").len()), (100, 100));
        assert!(get_distances(&rows).is_sorted() && get_distances(&rows)[99] >= max_distance);
        let attempt = |row: &Value| row.to_string().replace("\"solution\"", "\"moves\"") + "\n";
        let attempts: String = rows.iter().map(attempt).collect();
        let scores =
            Sandbox::new().run_with_input(&format!("score {puzzle}"), attempts).parse_json_lines();
        assert_eq!(get_texts(&scores, "status"), ["optimal"; 100]);
    }
    let has_two_empty_cells = |text: &&str| text.matches('.').count() == 2;
    assert!(get_texts(&export("klotski"), "position").iter().all(has_two_empty_cells));
}

#[test]
fn reversed_distance_range_is_a_shortfall() {
    let distance = Some(std::ops::RangeInclusive::new(9, 3));
    let request = Export { amount: Amount::PerDistance(2), distance, ..Export::default() };
    let shortfall = open_tables::<Cube>().export(&request).unwrap().shortfall().unwrap();
    assert_eq!(shortfall.problem, "no such instances were found");
}

#[test]
fn row_counts_match_the_amount() {
    assert_eq!(get_distances(&export("cube --distance 7..9 --per-distance 2")), [7, 7, 8, 8, 9, 9]);
    assert_eq!(get_distances(&export("klotski --hardest 4")), [138, 138, 138, 137]);
    assert!(get_distances(&export("klotski --uniform"))[50] < 30);
    let short = run("export klotski --distance 138 --count 10");
    short.assert_exit_status(0, &["only 3", "loosen --distance"]);
    assert_eq!(short.parse_json_lines().len(), 3);
}

#[test]
fn seed_gives_the_same_bytes_on_any_thread_count() {
    let sets = [
        "lunar --count 3000 --unique",
        "cube --all",
        "lunar --distinct --distance 8..",
        "lunar --pack",
        "cube --count 900 --split train=0.8,test=0.2 --side test",
        "bloxorz --size 9x7",
    ];
    for set in sets {
        let bytes = |options: &str| run(&format!("export {set} {options}")).assert_success();
        assert!(bytes("--threads 1") == bytes("--threads 5"), "{set}");
    }
    assert_ne!(export("cube --seed 1"), export("cube --seed 2"));
}

#[test]
fn ids_and_samples_match_the_release() {
    let row =
        |puzzle| export(&format!("{puzzle} --count 1 --fields id,family,position"))[0].clone();
    let rows = ["klotski", "lunar", "cube", "bloxorz level-1"].map(row);
    let pairs: Vec<_> =
        get_texts(&rows, "id").into_iter().zip(get_texts(&rows, "family")).collect();
    let released = [
        ("k5f0a28761e19c291", "k70f13715a7084f15"),
        ("l6070e638ddf8a46e", "l6965981c3ed8c4f7"),
        ("c458c501c5b527e3d", "cd0ca316104e978ac"),
        ("bf0cd4396c8ae5aef", "b7ecc70983c8d0539"),
    ];
    assert_eq!(pairs, released);
}

#[test]
fn sampling_is_uniform() {
    // Instances with red on an axis are stored twice.
    let selection = Selection::<Lunar>::Scope(Scope::default().with("robots", 3));
    let request =
        Export { selection, distance: Some(2..=2), fields: vec![Field::Id], ..Export::default() };
    let (tables, mut sampled) = (open_tables(), BTreeMap::<String, u32>::new());
    let rows = |amount, seed| tables.export(&Export { amount, seed, ..request.clone() })?.to_vec();
    let all = rows(Amount::All, 0).unwrap().len() as u64;
    for row in (0..1000).flat_map(|seed| rows(Amount::Spread(all / 2), seed).unwrap()) {
        *sampled.entry(row.id.to_string()).or_default() += 1;
    }
    // Each has a mean of nearly 500, and a standard deviation of 16.
    assert!(all > 10 && sampled.len() as u64 == all);
    assert!(sampled.values().all(|count| (410..570).contains(count)), "{sampled:?}");
}

#[test]
fn id_is_the_same_in_every_orientation() {
    let corner = |start| export(&format!("cube --all --start {start} --fields id,position"));
    let (top, bottom) = (corner("0,0"), corner("3,3"));
    assert!(get_texts(&bottom, "position").iter().all(|id| id.ends_with(",15")));
    assert_eq!(get_distinct_texts(&top, "id"), get_distinct_texts(&bottom, "id"));
}

#[test]
fn cube_instances_are_the_orbits_of_the_80080_starts() {
    let request = Export::<Cube> { amount: Amount::All, ..Export::default() };
    let instances = open_tables().export(&request).unwrap().stats().unwrap();
    assert_eq!(
        (instances.histogram.iter().position(|&n| n > 0), instances.histogram.len()),
        (Some(6), 18)
    );
    // Only a diagonal flip can fix a start: 4 starts on it, and the paintings that it keeps.
    let fixed_by_a_diagonal = 4 * (20 + 3 * 15);
    assert_eq!(instances.positions(), (80_080 + 2 * fixed_by_a_diagonal) / 8);
}

#[test]
fn distinct_gives_the_hardest_of_each_family() {
    let all = export("cube --all --fields family,distance");
    let hardest: BTreeMap<_, _> =
        get_texts(&all, "family").into_iter().zip(get_distances(&all)).collect();
    let boards = export("cube --all --distinct --fields family,distance");
    assert_eq!(boards.len(), 1051);
    assert_eq!(
        hardest,
        get_texts(&boards, "family").into_iter().zip(get_distances(&boards)).collect()
    );
    assert_eq!(run("stats cube --instances --distinct --json").parse_json()["positions"], 1051);
}

#[test]
fn lunar_families_ignore_gaps_and_idle_robots() {
    let rows = export("lunar --robots 2..4 --all --distance 1 --fields family");
    assert_eq!(
        get_distinct_texts(&rows, "family").len(),
        1,
        "all one-slide solutions have one encoding"
    );
    let family = |position: &str| {
        let rows = export(&format!("lunar {position} --reachable --fields position,family"));
        rows.iter().find(|row| row["position"] == position).unwrap()["family"].clone()
    };
    let first = family("....2/..3../.4.../...5./....1");
    assert_eq!(first, family("2...3/..4../.5.../...6./....1"));
    assert_eq!(first, family("2....../..3..../......./....4../.5...../......./1......"));
    assert_ne!(first, family("2.3.4/...../5..../...../6...1"));
}

/// Counts the optimal solutions of a Lunar position by a plain search.
fn count_solutions(text: &str, distance: u64) -> usize {
    let (rules, start) = plain::Lunar::parse(text, "slides");
    let ends = (0..distance)
        .fold(vec![start], |ends, _| ends.iter().flat_map(|end| rules.successors(end)).collect());
    ends.iter().filter(|end| rules.estimate_distance(end) == 0).count()
}

#[test]
fn minimal_and_unique_match_a_plain_search() {
    let set = "lunar --robots 4 --all --fields position,distance,optimal_solutions";
    let (all, mut minimal, mut unique) = (export(set), HashSet::new(), HashSet::new());
    for (row, text) in all.iter().zip(get_texts(&all, "position")) {
        let distance = row["distance"].as_u64().unwrap();
        assert_eq!(row["optimal_solutions"], count_solutions(text, distance), "{text}");
        let without = |robot| search_plainly::<plain::Lunar>(&text.replace(robot, "."), "slides");
        minimal.extend(
            ['2', '3', '4'].iter().all(|&r| without(r) != Some(distance as u32)).then_some(text),
        );
        unique.extend((row["optimal_solutions"] == 1).then_some(text));
    }
    assert!(!minimal.is_empty() && minimal.len() < all.len() && unique.len() < all.len());
    assert_eq!(get_distinct_texts(&export(&format!("{set} --minimal")), "position"), minimal);
    assert_eq!(get_distinct_texts(&export(&format!("{set} --unique")), "position"), unique);
    let both = export(&format!("{set} --minimal --unique"));
    assert_eq!(get_distinct_texts(&both, "position"), &minimal & &unique);
}

#[test]
fn solution_counts_exceed_64_bits() {
    // Eight cars in lanes of their own each go four cells, in any order.
    let lanes = |lane: fn(char) -> String| Vec::from_iter(('A'..='H').map(lane)).join("#");
    let text = lanes(|car| format!("{car}....")) + ":" + &lanes(|car| format!("....{car}"));
    let tables = open_tables().with_metric(Metric::Steps).unwrap();
    let count = tables.count_solutions(&Klotski::parse(&text).unwrap()).unwrap();
    assert_eq!(count, ((1..=32).product::<u128>() / 24u128.pow(8)).into());
}

#[test]
fn unsolvable_gives_positions_with_no_solution() {
    let rows = export("lunar --unsolvable --count 50");
    assert!(
        rows.len() == 50
            && rows.iter().all(|row| row["distance"].is_null() && row["solution"].is_null())
    );
    let search_distance = |text: &&str| search_plainly::<plain::Lunar>(text, "slides");
    assert!(get_texts(&rows, "position").iter().all(|text| search_distance(text).is_none()));
}

#[test]
fn reachable_gives_a_hint_for_every_position_of_a_game() {
    let rows = export("lunar challenge-39 --reachable --fields position,distance,best_moves");
    let (rules, start) = plain::Lunar::parse("2.3.4/...../5..../...../6...1", "slides");
    let (mut visited, mut stack) = (HashSet::from([start]), vec![start]);
    while let Some(state) = stack.pop() {
        let successors =
            rules.successors(&state).into_iter().filter(|_| rules.estimate_distance(&state) > 0);
        stack.extend(successors.filter(|&next| visited.insert(next)));
    }
    let state = |text: &&str| plain::Lunar::parse(text, "slides").1;
    assert_eq!(
        (rows.len(), get_texts(&rows, "position").iter().map(state).collect()),
        (visited.len(), visited)
    );
    let has_hint = |row: &Value| row["best_moves"] != serde_json::json!([]);
    assert!(rows.iter().all(|row| has_hint(row) == (row["distance"].as_u64() > Some(0))));
}

#[test]
fn seed_selects_each_rows_orientation() {
    let rows = export("lunar --count 2000");
    let starts = HashSet::<_>::from_iter(get_texts(&rows, "position").iter().map(|t| t.find('1')));
    assert_eq!(starts.len(), 24);
    for direction in ['U', 'D', 'L', 'R'] {
        let ends_with_direction =
            |row: &&Value| get_moves(row).last().unwrap().ends_with(direction);
        assert!(
            (420..580).contains(&rows.iter().filter(ends_with_direction).count()),
            "{direction}"
        );
    }
    let [one, other] = [1, 2].map(|seed| export(&format!("cube --all --distinct --seed {seed}")));
    assert_eq!(get_texts(&one, "id"), get_texts(&other, "id"));
    assert_ne!(get_texts(&one, "position"), get_texts(&other, "position"));
}

fn get_moves(row: &Value) -> Vec<&str> {
    row["solution"].as_array().unwrap().iter().map(|played| played.as_str().unwrap()).collect()
}

#[test]
fn conflicting_amounts_are_rejected_even_at_the_default_count() {
    for (first, second) in [("count", "hardest"), ("hardest", "count"), ("count", "per_distance")] {
        let mut request = Export::<Cube>::default();
        request.set(first, "100").unwrap();
        let error = request.set(second, "100").unwrap_err().to_string();
        assert!(error.contains(first) && error.contains(second), "{error}");
    }
    run("export cube --uniform --all").assert_exit_status(2, &["--all conflicts with `uniform`"]);
    assert_eq!(export("cube --uniform --count 3").len(), 3);
}
