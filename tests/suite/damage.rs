//! Tables that are old, damaged, foreign, newer or wrong.

use std::fs;
use std::path::{Path, PathBuf};

use puzzlebase::{Cube, Error, Tablebase};
use xxhash_rust::xxh3::xxh3_64;

use crate::common::{Sandbox, TABLES, list_file_names, run};
use crate::hostile::{FIXTURES, RawTable, query_all, verify_table};

/// A sandbox with just the table of a position.
fn generate_table(puzzle: &str, position: &str) -> (Sandbox, PathBuf, Vec<u8>) {
    let sandbox = Sandbox::without_tables();
    sandbox.run(&format!("generate {puzzle} {position}")).assert_success();
    let path = sandbox.get_only_table();
    let bytes = fs::read(&path).unwrap();
    (sandbox, path, bytes)
}

/// Replaces a table's contents. The file is read-only, so it is removed first.
fn replace_table(table: &Path, bytes: &[u8]) {
    fs::remove_file(table).unwrap();
    fs::write(table, bytes).unwrap();
}

/// Each fixture answers for its position, and is proved whole.
fn check_fixtures(version: &str, fixtures: &[(&str, &str, u32)]) {
    let sandbox = Sandbox::without_tables();
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(version);
    fs::create_dir(&sandbox.tables_directory).unwrap();
    for name in list_file_names(&source) {
        fs::copy(source.join(&name), sandbox.tables_directory.join(name)).unwrap();
    }
    for &(puzzle, position, distance) in fixtures {
        let solved = sandbox.run(&format!("solve {puzzle} '{position}' --json"));
        assert_eq!(solved.stderr, "", "nothing is built or searched");
        assert_eq!(solved.parse_json()["distance"], distance);
    }
    assert_eq!(sandbox.run("verify").assert_success().matches("Proved").count(), fixtures.len());
}

#[test]
fn version_1_tables_open_whole() {
    check_fixtures("v1", &FIXTURES);
}

/// Counted indexes: reduced by eight symmetries, with loose 1x1s, with every rule, on a wide
/// board, and with a 1x1 that has a goal in the skeleton.
#[test]
fn version_2_tables_open_whole() {
    let walls = "########/".repeat(7);
    let wide = format!("AA....../{walls}B.C.D...:....AA../{walls}.B......");
    check_fixtures(
        "v2",
        &[
            ("klotski", "AABC/AAD./E.../....:..../.AA./.AA./....", 3),
            ("klotski", "AAB./CCB./..D.:..AA/..../....;rails;door 0,3;alike AC", 3),
            ("klotski", &wide, 2),
            ("klotski", "AABB/CDD./....:..../..AA/...C", 3),
        ],
    );
}

/// These are too large to store as fixtures. While a release writes the same bytes, it reads the
/// old ones.
#[test]
fn the_standard_tables_are_as_in_version_1() {
    let hashes = [("klotski", "klotski-moves"), ("lunar", "lunar-slides"), ("cube", "cube-c4x4")]
        .map(|(puzzle, name)| {
            run(&format!("generate {puzzle}")).assert_success();
            xxh3_64(&fs::read(TABLES.join(format!("{name}.pzb"))).unwrap())
        });
    assert_eq!(hashes, [10533064884738822475, 599811139991535046, 541931065359714849]);
}

#[test]
fn no_flipped_bit_or_truncation_gives_a_wrong_answer() {
    let mut random = fastrand::Rng::with_seed(8);
    for (puzzle, position, _) in FIXTURES {
        let (sandbox, path, intact) = generate_table(puzzle, position);
        let expected = query_all(&sandbox.tables_directory, puzzle, position).unwrap();
        let header_offsets = (0..40).chain(intact.len() - 200..intact.len());
        for offset in
            header_offsets.chain((0..100).map(|_| random.usize(..intact.len())).collect::<Vec<_>>())
        {
            let mut flipped = intact.clone();
            flipped[offset] ^= 1 << (offset % 8);
            for bytes in [&flipped, &intact[..offset]] {
                replace_table(&path, bytes);
                match query_all(&sandbox.tables_directory, puzzle, position) {
                    Ok(answers) => assert_eq!(answers, expected),
                    Err(error) => assert!(matches!(error, Error::Damaged { .. }), "{error}"),
                }
                assert!(verify_table(&path, puzzle).is_err(), "{puzzle}, byte {offset}");
            }
        }
    }
}

#[test]
fn corruption_under_valid_checksums_is_an_error_or_an_answer() {
    let (mut random, mut rejected_count) = (fastrand::Rng::with_seed(9), 0);
    for (puzzle, position, _) in FIXTURES {
        let (sandbox, path, intact) = generate_table(puzzle, position);
        for _ in 0..300 {
            let mut table = RawTable(intact.clone());
            // The later bytes say where everything is.
            let offset = random.usize(..intact.len()).max(random.usize(..intact.len()));
            table.0[offset] = random.u8(..);
            table.update_checksums();
            replace_table(&path, &table.0);
            let _ = query_all(&sandbox.tables_directory, puzzle, position);
            rejected_count += usize::from(verify_table(&path, puzzle).is_err());
        }
    }
    assert!(rejected_count > 150 * FIXTURES.len(), "{rejected_count}");
}

#[test]
fn verify_catches_a_wrong_distance_under_a_valid_checksum() {
    let (sandbox, path, intact) = generate_table("cube", "c3x3:F90,5");
    let mut table = RawTable(intact.clone());
    table.update_checksums().unwrap();
    assert_eq!(table.0, intact, "the format is as documented");
    table.0[40] ^= 1;
    table.update_checksums().unwrap();
    replace_table(&path, &table.0);
    assert!(
        sandbox.run("generate cube --size 3x3").assert_success().starts_with("Kept"),
        "the checksums hold"
    );
    sandbox
        .run("verify")
        .assert_exit_status(1, &["cube-c3x3.pzb", "but the moves from there give"]);
}

#[test]
fn a_bad_file_is_named_with_its_remedy_and_generate_rebuilds_it() {
    let (sandbox, path, intact) = generate_table("cube", "c3x3:F90,5");
    let foreign = generate_table("cube", "t1x2#1").2;
    for bytes in [&b""[..], b"GIF89a, and so on", &intact[..1000], &foreign] {
        replace_table(&path, bytes);
        sandbox
            .run("solve cube c3x3:F90,5")
            .assert_exit_status(1, &["cube-c3x3.pzb", "puzzlebase generate"]);
        sandbox.run("verify").assert_exit_status(1, &["cube-c3x3.pzb"]);
        assert!(sandbox.run("generate cube --size 3x3").assert_success().starts_with("Built"));
        assert!(fs::read(&path).unwrap() == intact);
    }
}

#[test]
fn a_newer_table_asks_for_an_upgrade_and_is_left_alone() {
    let (sandbox, path, intact) = generate_table("cube", "c3x3:F90,5");
    let mut table = RawTable(intact);
    table.0[8] = 4;
    table.update_checksums().unwrap();
    replace_table(&path, &table.0);
    for command in ["solve", "generate"] {
        sandbox
            .run(&format!("{command} cube c3x3:F90,5"))
            .assert_exit_status(1, &["version 4", "Upgrade"]);
    }
    let verified = Tablebase::<Cube>::open(&sandbox.tables_directory).verify_file(&path);
    assert!(matches!(verified, Err(Error::Newer { version: 4, .. })));
    assert!(fs::read(&path).unwrap() == table.0);
}

#[test]
fn the_bytes_do_not_depend_on_threads_or_instructions() {
    for space in [
        "klotski",
        "klotski mas-puzzle",
        "lunar",
        "lunar --size 7x7 --robots 5 --metric moves",
        "cube --solid octahedron --size 1x2",
        "bloxorz finale",
    ] {
        let generate = |thread_count: usize, variables: &[(&str, &str)]| {
            let sandbox = Sandbox::without_tables();
            let mut command =
                sandbox.create_command(&format!("generate {space} --threads {thread_count}"));
            crate::common::Outcome::from_command(command.envs(variables.iter().copied()), b"")
                .assert_success();
            fs::read(sandbox.get_only_table()).unwrap()
        };
        let portable = generate(1, &[("PUZZLEBASE_PORTABLE", "1")]);
        // Up to four threads write the bitmap under a lock, and more use atomic operations.
        assert!(generate(3, &[]) == portable, "{space} with 3 threads");
        assert!(generate(7, &[]) == portable, "{space} with 7 threads");
    }
}

#[test]
fn the_tables_of_each_puzzle_are_proved() {
    for space in [
        "klotski",
        "klotski mas-puzzle --metric slides",
        "lunar --size 5x7 --robots 5 --reds 2 --metric moves",
        "cube",
        "cube --solid tetrahedron",
        "bloxorz finale",
    ] {
        assert!(run(&format!("verify {space}")).assert_success().starts_with("Proved"));
    }
}
