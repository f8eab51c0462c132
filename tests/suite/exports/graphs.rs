//! The fields that describe the state graph, counts of instances, and catalogs as a source.

use std::collections::HashSet;

use serde_json::Value;

use super::{export, get_distances, get_distinct_texts, get_texts};
use crate::common::{Sandbox, run};

#[test]
fn successors_are_the_arcs_between_the_reachable_rows() {
    let rows =
        export("klotski quzzle --reachable --fields position,distance,successors,component_size");
    let list_successors =
        |row| Vec::from_iter(Value::as_array(row).unwrap().iter().flat_map(Value::as_str));
    let targets = rows.iter().flat_map(|row| list_successors(&row["successors"]));
    assert_eq!(rows.len(), 888);
    assert!(HashSet::from_iter(targets).is_subset(&get_distinct_texts(&rows, "position")));
    assert!(rows.iter().all(|row| row["component_size"] == 888));
    let distances = get_distances(&rows);
    assert_eq!((distances[0], distances[887]), (1, 0), "solved rows come last");
}

/// The counts are from a plain search, with no arcs leaving the solved positions.
#[test]
fn successors_follow_the_metric() {
    for (metric, expected_arc_count) in [("moves", 90_922), ("steps", 80_854)] {
        let rows =
            export(&format!("klotski classic --reachable --metric {metric} --fields successors"));
        let count_arcs = |row: &Value| row["successors"].as_array().unwrap().len();
        assert_eq!((rows.len(), rows.iter().map(count_arcs).sum()), (25_955, expected_arc_count));
    }
}

#[test]
fn family_of_a_listed_position_needs_no_table() {
    let sandbox = Sandbox::without_tables();
    let fields = "--fields family,component_size";
    let rows = sandbox
        .run_with_input(&format!("export klotski - {fields}"), "quzzle\nquzzle")
        .parse_json_lines();
    let from_table = export(&format!("klotski quzzle --reachable {fields}"));
    assert_eq!((&rows[0], &rows[0]["component_size"]), (&from_table[0], &888.into()));
    assert!(!sandbox.tables_directory.exists());
}

#[test]
fn instance_counts_from_the_census_match_the_exported_rows() {
    for space in [
        "lunar --robots 2..4",
        "lunar --robots 3 --unsolvable",
        "lunar --size 5x3 --robots 4 --reds 2",
        "lunar --size 3x3 --robots 2..6 --distance 2..",
        "klotski --empty 13..",
        "klotski A.B/.C./...:.../.../.A.",
    ] {
        let rows = export(&format!("{space} --all --fields distance"));
        let stats = run(&format!("stats {space} --instances --json")).parse_json();
        assert!(!rows.is_empty() && stats["positions"] == rows.len(), "{space}");
        for (distance, count) in stats["histogram"].as_array().unwrap().iter().enumerate() {
            assert_eq!(
                *count,
                rows.iter().filter(|row| row["distance"] == distance).count(),
                "{space}"
            );
        }
    }
}

#[test]
fn stats_can_count_only_the_reachable_positions() {
    let count =
        |options| run(&format!("stats klotski quzzle --reachable --json {options}")).parse_json();
    let (positions, instances) = (count(""), count("--instances"));
    assert_eq!(positions["positions"], 888);
    assert_eq!(instances["positions"], 888 - positions["histogram"][0].as_u64().unwrap());
    run("stats klotski --reachable").assert_exit_status(2, &["--reachable needs a position"]);
}

#[test]
fn catalog_rows_take_filters_packs_and_splits() {
    let space = "klotski --size 3x3 --shapes polyominoes";
    let all = export(&format!("{space} --all --fields id,position,family,component_size"));
    assert_eq!(
        run(&format!("stats {space} --instances --json")).parse_json()["positions"],
        all.len()
    );
    let list = get_texts(&all, "position").join("\n");
    let searched = Sandbox::new()
        .run_with_input("export klotski - --fields id,position,family,component_size", list);
    assert_eq!(searched.parse_json_lines(), all);
    assert_eq!(export(&format!("{space} --pack --count 5")).len(), 5);
    assert!(export(&format!("{space} --all --unique")).len() < all.len());
    let [train, test] = ["train", "test"].map(|name| {
        export(&format!("{space} --all --fields family --split train=0.5,test=0.5 --side {name}"))
    });
    assert_eq!(train.len() + test.len(), all.len());
    assert!(get_distinct_texts(&train, "family").is_disjoint(&get_distinct_texts(&test, "family")));
}
