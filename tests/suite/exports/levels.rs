//! Levels for a game: packs, lists and generated Bloxorz levels.

use std::collections::{BTreeMap, HashSet};

use super::replay::count_rows_on_solutions;
use super::{export, get_distances, get_distinct_texts, get_texts};
use crate::common::{Sandbox, run, search_plainly};
use crate::plain;

const FIELDS: &str = "--fields id,position,distance,solution,family";

#[test]
fn pack_is_sorted_varied_and_off_its_own_solutions() {
    let rows = export(&format!("klotski --pack --count 60 {FIELDS}"));
    let mut level_counts = BTreeMap::<_, u32>::new();
    get_texts(&rows, "family")
        .into_iter()
        .for_each(|family| *level_counts.entry(family).or_default() += 1);
    assert!(
        level_counts.len() >= 25 && level_counts.values().all(|&count| count <= 10),
        "{level_counts:?}"
    );
    let pack_distances = get_distances(&rows);
    assert!(
        pack_distances.is_sorted() && pack_distances[30] > 25 && pack_distances[59] > 120,
        "{pack_distances:?}"
    );
    assert_eq!((rows.len(), count_rows_on_solutions("klotski", &rows, &rows)), (60, 0));

    let small_pack = get_distances(&export("klotski --pack --count 6"));
    assert!(
        small_pack[0] < 15 && small_pack.windows(2).all(|pair| pair[1] - pair[0] > 15),
        "{small_pack:?}"
    );

    let rows = export(&format!("lunar --pack --count 80 {FIELDS}"));
    assert_eq!(
        (get_distinct_texts(&rows, "family").len(), count_rows_on_solutions("lunar", &rows, &rows)),
        (80, 0)
    );
    let minimal = export("lunar --minimal --all --fields id");
    assert!(get_distinct_texts(&rows, "id").is_subset(&get_distinct_texts(&minimal, "id")));
}

#[test]
fn pack_with_few_families_uses_all_of_them() {
    let rows = export(&format!("bloxorz --pack --count 40 {FIELDS}"));
    assert_eq!(
        (get_distinct_texts(&rows, "id").len(), get_distinct_texts(&rows, "family").len()),
        (40, 9)
    );
}

#[test]
fn list_is_exported_unchanged_and_round_trips() {
    let (sandbox, list) = (Sandbox::new(), "challenge-39\r\n\r\n....5/..4../.3.../...2./....1\r\n");
    let rows = sandbox.run_with_input(&format!("export lunar - {FIELDS}"), list).parse_json_lines();
    assert_eq!(get_distances(&rows), [13, 4]);
    assert_eq!(rows[1]["position"], "....5/..4../.3.../...2./....1");
    for set in ["klotski", "lunar", "cube", "bloxorz"] {
        let sampled = export(&format!("{set} --count 5 {FIELDS}"));
        for format in ["jsonl", "csv"] {
            let file = run(&format!("export {set} --count 5 --format {format}")).assert_success();
            assert_eq!(
                sandbox
                    .run_with_input(&format!("export {set} - {FIELDS}"), file)
                    .parse_json_lines(),
                sampled
            );
        }
    }
    sandbox
        .run_with_input("export lunar -", format!("{list}nonsense"))
        .assert_exit_status(2, &["line 4"]);
    sandbox
        .run_with_input("export lunar - --count 100", list)
        .assert_exit_status(2, &["--count does not apply"]);
}

#[test]
fn reachable_rows_of_a_list_are_the_union() {
    let hints = |list: &str| {
        let text =
            Sandbox::new().run_with_input("export lunar - --reachable", list).assert_success();
        Vec::from_iter(text.lines().map(String::from))
    };
    let separate = HashSet::<_>::from_iter([hints("challenge-1"), hints("challenge-39")].concat());
    let combined = hints("challenge-1\nchallenge-39\nchallenge-1");
    assert_eq!((combined.len(), HashSet::from_iter(combined)), (separate.len(), separate));
}

#[test]
fn generated_levels_are_distinct_and_evenly_spread() {
    let rows = export(&format!("bloxorz --size 12x8 --distance 10..29 --count 60 {FIELDS}"));
    assert_eq!(get_distances(&rows), Vec::from_iter((10..30).flat_map(|rolls| [rolls; 3])));
    assert_eq!(get_distinct_texts(&rows, "family").len(), 60);
    for (text, rolls) in get_texts(&rows, "position").into_iter().zip(get_distances(&rows)) {
        assert_eq!(search_plainly::<plain::Bloxorz>(text, "rolls"), Some(rolls as u32), "{text}");
    }
    let held_out = "bloxorz --size 12x8 --count 50 --split train=0.8,test=0.2 --side test --unique";
    let rows = export(&format!("{held_out} --fields optimal_solutions"));
    assert!(rows.len() == 10 && rows.iter().all(|row| row["optimal_solutions"] == 1));
}

#[test]
fn impossible_generated_levels_are_a_shortfall() {
    run("export bloxorz --size 3x3 --count 1000000")
        .assert_exit_status(0, &["not 1,000,000", "--size"]);
    run("export bloxorz --size 8x8 --distance 900")
        .assert_exit_status(0, &["0 rows", "loosen --distance"]);
    run("export bloxorz --size 0x8").assert_exit_status(2, &["--size", "from 1 to 100"]);
    run("export bloxorz --size 8x8 --all").assert_exit_status(2, &["--all does not apply"]);
    run("generate bloxorz --size 8x8").assert_exit_status(2, &["--size makes new levels"]);
}
