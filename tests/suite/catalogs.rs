//! Catalogs: their counts and rows, their files, and the commands that read them.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use puzzlebase::{
    BuildPolicy, Cancel, Error, Klotski, Progress, Puzzle, RushHour, Scope, Selection, Tablebase,
};
use serde_json::{Value, json};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::cluster::generate_in_cluster;
use crate::common::{Sandbox, list_file_names, run};
use crate::plain_catalog::{Kind, Space, parse_position};

const BLOCKS_3X3: &str = "klotski --size 3x3 --shapes polyominoes";

fn select_polyominoes(size: &str, pieces: &str) -> Selection<Klotski> {
    let scope = Scope::default().with("shapes", "polyominoes");
    Selection::Scope(scope.with("size", size).with("pieces", pieces))
}

/// A catalog that counts as large, and so has checkpoints, but has few positions.
fn select_checkpointed() -> Selection<Klotski> {
    select_polyominoes("2x9", "16..")
}

/// Catalogs are read-only, so the file is removed first.
fn replace_file(path: &Path, bytes: &[u8]) {
    fs::remove_file(path).unwrap();
    fs::write(path, bytes).unwrap();
}

#[test]
fn rush_hour_5x5_has_the_counts_of_foglemans_enumerator() {
    let stats = run("stats rush-hour --size 5x5 --json").parse_json();
    let component_counts = stats["component_histogram"].as_array().unwrap();
    assert_eq!(component_counts.iter().filter_map(Value::as_u64).sum::<u64>(), 62_106);
    assert_eq!(stats["solvable_positions"], 4_629_737);
    assert_eq!(stats["instances"], 1730);
    assert_eq!(stats["histogram"].as_array().unwrap().len() - 1, 20);
}

#[test]
fn polyominoes_4x4_have_bickfords_records() {
    for (piece_count, record) in [(1, 1), (2, 4), (13, 61), (14, 25), (15, 21)] {
        let space = format!("klotski --size 4x4 --shapes polyominoes --pieces {piece_count}");
        let stats = run(&format!("stats {space} --start 0,0 --json")).parse_json();
        assert_eq!(stats["histogram"].as_array().unwrap().len() - 1, record, "{space}");
    }
}

#[test]
fn counts_and_rows_equal_those_of_a_plain_search() {
    let spaces = [
        (Kind::RushHour, 3, 3, None),
        (Kind::RushHour, 4, 4, None),
        (Kind::RushHour, 4, 4, Some((1, 1))),
        (Kind::Polyominoes, 3, 3, None),
        (Kind::Polyominoes, 2, 4, Some((1, 0))),
        (Kind::Rectangles, 3, 3, Some((0, 1))),
        (Kind::Rectangles, 4, 2, None),
    ];
    for (kind, width, height, start) in spaces {
        let puzzle = match kind {
            Kind::RushHour => "rush-hour",
            Kind::Polyominoes => "klotski --shapes polyominoes",
            Kind::Rectangles => "klotski --shapes rectangles",
        };
        let start_option = start.map(|(row, column)| format!("--start {row},{column}"));
        let space =
            format!("{puzzle} --size {width}x{height} {}", start_option.unwrap_or_default());
        let expected = Space { kind, width, height, start }.build_catalog();

        let stats = run(&format!("stats {space} --json")).parse_json();
        assert_eq!(stats["solvable_positions"], expected.solvable_positions, "{space}");
        assert_eq!(stats["component_histogram"], json!(expected.component_histogram), "{space}");
        let rows = run(&format!("export {space} --all --fields position,distance,component_size"));
        let parse_row = |row: Value| {
            let position = parse_position(row["position"].as_str().unwrap());
            let get_number = |field: &str| row[field].as_u64().unwrap();
            (position, get_number("distance") as u32, get_number("component_size"))
        };
        assert_eq!(stats["instances"], expected.rows.len(), "{space}");
        assert_eq!(
            BTreeSet::from_iter(rows.parse_json_lines().into_iter().map(parse_row)),
            expected.rows
        );
    }
}

#[test]
fn a_catalog_serves_any_range_of_its_piece_counts() {
    let (whole, narrow) = (Sandbox::without_tables(), Sandbox::without_tables());
    whole.run(&format!("generate {BLOCKS_3X3}")).assert_success();
    for command in ["stats", "export --count 10 --seed 3"] {
        let arguments = format!("{command} {BLOCKS_3X3} --pieces 4..5");
        assert_eq!(whole.run(&arguments).assert_success(), narrow.run(&arguments).assert_success());
    }
    assert_eq!(list_file_names(&whole.tables_directory), ["klotski-3x3-polyominoes.pzc"]);
    assert!(whole.run("list").assert_success().contains("klotski-3x3-polyominoes.pzc"));
}

#[test]
fn bytes_do_not_depend_on_the_counts_of_threads_and_processes() {
    for selection in [select_polyominoes("3x3", "1.."), select_checkpointed()] {
        assert!(generate_in_cluster(&selection, 1) == generate_in_cluster(&selection, 3));
    }
    let [one, five] = [1, 5].map(|thread_count| {
        let sandbox = Sandbox::without_tables();
        sandbox.run(&format!("generate {BLOCKS_3X3} --threads {thread_count}")).assert_success();
        fs::read(sandbox.get_only_table()).unwrap()
    });
    assert!(one == five);
}

#[test]
fn an_interrupted_build_resumes_from_its_intact_checkpoints() {
    let (sandbox, selection, cancel) =
        (Sandbox::without_tables(), select_checkpointed(), Cancel::default());
    let get_checkpoint = |index: u32| {
        sandbox
            .tables_directory
            .join(format!("klotski-2x9-polyominoes-16to18pieces.part{index}.checkpoint"))
    };
    let (fifth_checkpoint, trigger) = (get_checkpoint(4), cancel.clone());
    let interrupted =
        Tablebase::open(&sandbox.tables_directory).with_cancel(cancel).with_progress(move |_| {
            if fifth_checkpoint.exists() {
                trigger.cancel();
            }
        });
    assert!(matches!(interrupted.generate(&selection), Err(Error::Cancelled)));
    assert_eq!(list_file_names(&sandbox.tables_directory).len(), 5);
    replace_file(&get_checkpoint(0), &fs::read(get_checkpoint(1)).unwrap());

    let reported_percent = Arc::new(AtomicU32::new(0));
    let observed_percent = reported_percent.clone();
    let resumed = Tablebase::open(&sandbox.tables_directory).with_progress(move |progress| {
        if let Progress::Cataloging { resumed_percent } = progress {
            observed_percent.store(resumed_percent, Relaxed);
        }
    });
    resumed.generate(&selection).unwrap();
    assert_eq!(reported_percent.load(Relaxed), 25);
    assert!(fs::read(sandbox.get_only_table()).unwrap() == generate_in_cluster(&selection, 1));
}

#[test]
fn a_large_catalog_is_not_built_unasked() {
    let sandbox = Sandbox::without_tables();
    let command = "puzzlebase generate rush-hour --pieces 9..12 --size 6x6";
    let mentions = ["the catalog is missing", "of memory", command];
    sandbox.run("export rush-hour --pieces 9..12").assert_exit_status(1, &mentions);
    let command = "puzzlebase generate klotski --shapes polyominoes --size 4x5 --start";
    sandbox
        .run("stats klotski --shapes polyominoes --size 4x5 --start 0,0")
        .assert_exit_status(1, &[command]);
    assert!(list_file_names(&sandbox.tables_directory).is_empty());
}

#[test]
fn invalid_options_are_named() {
    for (arguments, message) in [
        ("rush-hour --size 7x7", "from 3x3 to 6x6"),
        ("rush-hour --size 5x4", "square"),
        ("rush-hour --shapes rectangles", "does not apply"),
        ("rush-hour --size 4x4 --metric steps", "counts moves"),
        ("rush-hour --size 4x4 --start 0,0", "row 1"),
        ("rush-hour --size 4x4 --pieces 0", "1 to 8"),
        ("klotski --size 3x3", "polyominoes or rectangles"),
        ("klotski --shapes circles", "polyominoes or rectangles"),
        ("klotski --shapes rectangles --size 5x5", "at most 20 cells"),
        ("klotski --shapes rectangles --empty 2", "does not apply"),
        ("klotski --shapes rectangles --start 4,0", "off the 4x4 board"),
    ] {
        run(&format!("stats {arguments}")).assert_exit_status(2, &[message]);
    }
}

#[test]
fn any_changed_or_missing_byte_is_detected() {
    let (sandbox, selection) = (Sandbox::without_tables(), select_polyominoes("2x2", "1.."));
    let tables = Tablebase::open(&sandbox.tables_directory);
    let path = tables.generate(&selection).unwrap().remove(0).path;
    let intact = fs::read(&path).unwrap();
    for offset in 0..intact.len() {
        let mut changed = intact.clone();
        changed[offset] ^= 0x10;
        for damaged in [&changed[..], &intact[..offset]] {
            replace_file(&path, damaged);
            assert!(matches!(tables.verify(&selection), Err(Error::Damaged { .. })), "{offset}");
        }
    }
    assert!(tables.generate(&selection).unwrap()[0].built);
    assert!(!tables.generate(&selection).unwrap()[0].built);
    assert_eq!(fs::read(&path).unwrap(), intact);
}

/// Edits the data of the last row of a catalog, and recomputes the checksums that cover it.
fn forge_last_row(file: &mut [u8], edit_row: impl Fn(&mut [u8])) {
    let (rest, trailer) = file.split_last_chunk_mut::<16>().unwrap();
    let header_length = u64::from_le_bytes(*trailer.first_chunk().unwrap()) as usize;
    let (preamble_and_rows, header) = rest.split_at_mut(rest.len() - header_length);
    let rows = &mut preamble_and_rows[16..];
    let index = rows.len() / 24 - 1;
    let (data, checksum) = rows[24 * index..].split_at_mut(20);
    edit_row(data);
    checksum.copy_from_slice(&xxh3_64_with_seed(data, index as u64).to_le_bytes()[..4]);
    *header.last_chunk_mut().unwrap() = xxh3_64(rows).to_le_bytes();
    *trailer.last_chunk_mut().unwrap() = xxh3_64_with_seed(header, 1).to_le_bytes();
}

#[test]
fn verify_proves_true_rows_and_rejects_false_ones() {
    run("verify rush-hour --size 4x4").assert_success();
    run(&format!("verify {BLOCKS_3X3} --pieces 1..5 --start 0,1")).assert_success();

    let sandbox = Sandbox::without_tables();
    sandbox.run(&format!("generate {BLOCKS_3X3} --pieces 8")).assert_success();
    assert!(sandbox.run("verify").assert_success().contains("Proved"));
    let (path, intact) = (sandbox.get_only_table(), fs::read(sandbox.get_only_table()).unwrap());
    // Byte 13 holds the goal piece's cell in its high half, and byte 16 starts the component's
    // size.
    for (offset, change, message) in [
        (16, 1, "does not reach exactly"),
        (13, 0x10, "is not solved in"),
        (0, 4, "not a position"),
    ] {
        let mut forged = intact.clone();
        forge_last_row(&mut forged, |row| row[offset] ^= change);
        replace_file(&path, &forged);
        sandbox.run("verify").assert_exit_status(1, &[message]);
    }
}

#[test]
fn a_catalog_opens_from_bytes() {
    let selection = Selection::Scope(Scope::default().with("size", "4x4"));
    let bytes = generate_in_cluster::<RushHour>(&selection, 1);
    let reader = Tablebase::<RushHour>::in_memory().with_build_policy(BuildPolicy::Never);
    assert!(matches!(reader.stats(&selection), Err(Error::Missing(_))));
    reader.add_table(bytes.clone()).unwrap();
    let built = Tablebase::<RushHour>::in_memory().stats(&selection).unwrap();
    assert_eq!(reader.stats(&selection).unwrap().histogram, built.histogram);
    assert!(matches!(
        Tablebase::<Klotski>::in_memory().add_table(bytes),
        Err(Error::Damaged { .. })
    ));
}

#[test]
fn record_holders_have_their_distances() {
    let tables = Tablebase::in_memory();
    let distance = tables.distance(&Klotski::parse("hardest-4x4").unwrap());
    assert_eq!(distance.unwrap(), Some(132));
    let distance = tables.distance(&Klotski::parse("hardest-4x5").unwrap());
    assert_eq!(distance.unwrap(), Some(243));
    let distance = Tablebase::in_memory().distance(&RushHour::parse("hardest-5x5").unwrap());
    assert_eq!(distance.unwrap(), Some(20));
}
