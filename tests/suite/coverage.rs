//! What a result covers follows from the request alone, and advice about size is true.

use std::fs;
use std::path::Path;

use puzzlebase::{BuildPolicy, Error, Klotski, Puzzle, Selection, Tablebase};

use crate::common::{Sandbox, list_file_names};

/// Twenty numbered tiles, of which three can move. They have 12 layouts, and the goal is 6 away.
const WALLED_TILES: &str = "ABCDE/FGHIJ/KLM##/NO#P./QR#ST:ABCDE/FGHIJ/KLM##/NO#TS/QR#.P";

/// A Rush Hour card whose pieces have too many layouts for an implicit build.
const CROWDED_CARD: &str = "IBBxooIooLDDJAALooJoKEEMFFKooMGGHHHM";

fn copy_fixtures(fixture_directory: &str) -> Sandbox {
    let sandbox = Sandbox::without_tables();
    let source =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(fixture_directory);
    fs::create_dir(&sandbox.tables_directory).unwrap();
    for name in list_file_names(&source) {
        fs::copy(source.join(&name), sandbox.tables_directory.join(name)).unwrap();
    }
    sandbox
}

/// Gives the sandbox's partial table the name of a complete one.
fn rename_as_complete(sandbox: &Sandbox) {
    let [name] = &list_file_names(&sandbox.tables_directory)[..] else {
        panic!("expected one table")
    };
    let complete_name = format!("{}.pzb", name.split_once('+').unwrap().0);
    fs::rename(sandbox.get_only_table(), sandbox.tables_directory.join(complete_name)).unwrap();
}

#[test]
fn stats_cover_the_same_positions_whichever_tables_are_on_disk() {
    let sandbox = Sandbox::without_tables();
    let get_stats = || {
        ["", "--reachable"]
            .map(|flag| sandbox.run(&format!("stats klotski quzzle --json {flag}")).parse_json())
    };
    let before = get_stats();
    assert_eq!([&before[0]["positions"], &before[1]["positions"]], [25_728, 888]);
    for arguments in ["quzzle --reachable", "quzzle"] {
        sandbox.run(&format!("generate klotski {arguments}")).assert_success();
        assert_eq!(get_stats(), before, "after generating {arguments}");
    }
    assert_eq!(list_file_names(&sandbox.tables_directory).len(), 2);
}

#[test]
fn a_slow_complete_table_is_not_replaced_by_a_partial_one() {
    let sandbox = Sandbox::without_tables();
    sandbox.run(&format!("generate klotski {CROWDED_CARD} --reachable")).assert_success();
    let outcome = sandbox.run(&format!("stats klotski {CROWDED_CARD}"));
    outcome.assert_exit_status(1, &["--reachable", "puzzlebase generate klotski"]);
    // Michael Fogleman's database gives this card 60 moves, and a component of 2,332 positions.
    let stats =
        sandbox.run(&format!("stats klotski {CROWDED_CARD} --reachable --json")).parse_json();
    assert_eq!(stats["positions"], 2332);
    assert_eq!(stats["histogram"].as_array().unwrap().len(), 61);
}

#[test]
fn partial_tables_of_versions_1_and_3_open_and_say_what_they_cover() {
    for fixture_directory in ["v1-partial", "v3"] {
        let sandbox = copy_fixtures(fixture_directory);
        let reader =
            Tablebase::open(&sandbox.tables_directory).with_build_policy(BuildPolicy::Never);
        assert_eq!(reader.distance(&Klotski::parse(WALLED_TILES).unwrap()).unwrap(), Some(6));
        assert!(
            sandbox
                .run("verify")
                .assert_success()
                .contains("12 positions, those that one position can")
        );
    }
}

#[test]
fn a_renamed_partial_table_does_not_pass_as_complete() {
    let generated = Sandbox::without_tables();
    generated.run("generate klotski quzzle --reachable").assert_success();
    for (sandbox, position) in
        [(&generated, "quzzle"), (&copy_fixtures("v1-partial"), WALLED_TILES)]
    {
        rename_as_complete(sandbox);
        for arguments in ["verify".into(), format!("stats klotski '{position}'")] {
            sandbox
                .run(&arguments)
                .assert_exit_status(1, &["covers only what one position can reach"]);
        }
    }
    assert!(generated.run("generate klotski quzzle").assert_success().starts_with("Built"));
    assert_eq!(generated.run("stats klotski quzzle --json").parse_json()["positions"], 25_728);
}

#[test]
fn a_partial_table_given_as_bytes_is_still_partial() {
    let tables = Tablebase::in_memory().with_build_policy(BuildPolicy::Never);
    tables.add_table(fs::read(copy_fixtures("v1-partial").get_only_table()).unwrap()).unwrap();
    let position = Klotski::parse(WALLED_TILES).unwrap();
    assert_eq!(tables.distance(&position).unwrap(), Some(6));
    assert!(matches!(tables.stats(&Selection::Like(position)), Err(Error::Missing(_))));
}

#[test]
#[cfg(target_os = "linux")]
fn a_search_that_reaches_its_limit_gives_a_lower_bound_and_no_impossible_command() {
    // Two gaps, so that no special solver applies.
    let tiles = "NMLK/JIHG/FEDC/BA..:ABCD/EFGH/IJKL/MN..";
    // With little memory, the search stops soon.
    let outcome = Sandbox::without_tables()
        .run_shell(&format!("ulimit -d 100000; puzzlebase solve klotski {tiles}"));
    outcome.assert_exit_status(1, &["any solution takes at least", "no table would fit"]);
    assert!(!outcome.stderr.contains("puzzlebase generate"), "{outcome:?}");
}
