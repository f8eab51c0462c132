//! Processes that are killed, run concurrently or have resource limits.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Child;
use std::time::Duration;

use puzzlebase::{Cancel, Cube, Error, Progress, Puzzle, Scope, Selection, Tablebase};

use crate::common::{Sandbox, list_file_names};

const SLOW_COMMAND: &str = "generate lunar --size 7x7 --robots 3..7";

/// Waits until `run` has started to build the table with seven robots.
pub fn wait_until_last_table_starts(sandbox: &Sandbox, run: &mut Child) {
    while !list_file_names(&sandbox.tables_directory).iter().any(|name| name.contains("7robots")) {
        assert_eq!(run.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[test]
fn killed_run_keeps_finished_tables_and_its_temp_files_are_removed() {
    let sandbox = Sandbox::without_tables();
    let mut run = sandbox.create_command(SLOW_COMMAND).spawn().unwrap();
    wait_until_last_table_starts(&sandbox, &mut run);
    run.kill().unwrap();
    run.wait().unwrap();
    let second_output = sandbox.run("generate lunar --size 7x7 --robots 3..6").assert_success();
    assert_eq!(second_output.matches("Kept").count(), 4);
    let finished: Vec<_> = (3..=6).map(|n| format!("lunar-7x7-{n}robots-slides.pzb")).collect();
    assert_eq!(list_file_names(&sandbox.tables_directory), finished);
}

#[test]
fn killed_build_resumes_and_gives_the_same_bytes() {
    const LARGE: &str = "generate cube --size 7x7";
    let (killed, uninterrupted) = (Sandbox::without_tables(), Sandbox::without_tables());
    let mut run = killed.create_command(LARGE).spawn().unwrap();
    let size = |name: &String| {
        killed.tables_directory.join(name).metadata().map_or(0, |metadata| metadata.len())
    };
    while list_file_names(&killed.tables_directory).iter().map(size).sum::<u64>() < 20_000_000 {
        assert_eq!(run.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(5));
    }
    run.kill().unwrap();
    run.wait().unwrap();
    killed.run(LARGE).assert_exit_status(0, &["Resuming"]);
    uninterrupted.run(LARGE).assert_success();
    assert!(
        fs::read(killed.get_only_table()).unwrap()
            == fs::read(uninterrupted.get_only_table()).unwrap()
    );
}

#[test]
fn cancelled_build_leaves_no_files_and_can_be_repeated() {
    let (sandbox, cancel) = (Sandbox::without_tables(), Cancel::default());
    let tables = Tablebase::<Cube>::open(&sandbox.tables_directory);
    let observed = tables.clone().with_cancel(cancel.clone()).with_progress(move |event| {
        if let Progress::Advanced { depth: Some(depth), .. } = event {
            assert!(depth <= 6, "the build continued after cancellation");
            if depth == 5 {
                cancel.cancel();
            }
        }
    });
    let selection = Selection::Scope(Scope::default());
    assert!(matches!(observed.generate(&selection), Err(Error::Cancelled)));
    assert_eq!(list_file_names(&sandbox.tables_directory), [""; 0]);
    assert!(tables.generate(&selection).unwrap()[0].built);
}

#[test]
#[cfg_attr(feature = "mpi", ignore = "MPI itself does not start under the limit")]
fn a_failed_write_leaves_the_old_table_or_none() {
    let sandbox = Sandbox::without_tables();
    let generate_with_size_limit = || {
        sandbox
            .run_shell("ulimit -f 20; puzzlebase generate cube")
            .assert_exit_status(1, &["cube-c4x4.pzb"])
    };
    generate_with_size_limit();
    assert_eq!(list_file_names(&sandbox.tables_directory), [""; 0]);
    fs::write(sandbox.tables_directory.join("cube-c4x4.pzb"), "damaged").unwrap();
    generate_with_size_limit();
    assert_eq!(fs::read(sandbox.get_only_table()).unwrap(), b"damaged");
}

#[test]
fn runs_that_race_build_a_table_once() {
    let sandbox = Sandbox::without_tables();
    let runs: Vec<Child> = (0..4)
        .map(|_| sandbox.create_command("generate cube --size 5x5").spawn().unwrap())
        .collect();
    let outputs: Vec<_> = runs.into_iter().map(|run| run.wait_with_output().unwrap()).collect();
    assert!(outputs.iter().all(|output| output.status.success()), "{outputs:?}");
    assert_eq!(outputs.iter().filter(|output| output.stdout.starts_with(b"Built")).count(), 1);
    assert_eq!(list_file_names(&sandbox.tables_directory), ["cube-c5x5.pzb"]);
}

#[test]
fn reader_keeps_working_while_its_table_is_replaced() {
    let sandbox = Sandbox::without_tables();
    let reader = Tablebase::open(&sandbox.tables_directory);
    assert_eq!(reader.distance(&Cube::parse("c4x4:C710,10").unwrap()).unwrap(), Some(6));
    fs::remove_file(sandbox.get_only_table()).unwrap();
    assert!(sandbox.run("generate cube").assert_success().starts_with("Built"));
    assert_eq!(reader.stats(&Selection::default()).unwrap().positions(), 1_193_808);
    assert_eq!(reader.distance(&Cube::parse("c4x4:F500,8").unwrap()).unwrap(), Some(8));
}

/// Ways to corrupt a table in place, as `cp` or `>` would.
const CORRUPTIONS: [fn(File); 2] = [
    |mut file| file.write_all(&vec![0; file.metadata().unwrap().len() as usize]).unwrap(),
    |file| file.set_len(0).unwrap(),
];

fn open_for_writing(table: &Path) -> File {
    assert!(table.metadata().unwrap().permissions().readonly());
    fs::set_permissions(table, fs::Permissions::from_mode(0o644)).unwrap();
    File::options().write(true).open(table).unwrap()
}

#[test]
fn reader_detects_a_write_to_its_table() {
    let position = Cube::parse("c4x4:C710,10").unwrap();
    for corrupt in CORRUPTIONS {
        let sandbox = Sandbox::without_tables();
        let reader = Tablebase::open(&sandbox.tables_directory);
        assert_eq!(reader.distance(&position).unwrap(), Some(6));
        let during = reader.guarded(|| {
            corrupt(open_for_writing(&sandbox.get_only_table()));
            Ok(())
        });
        assert!(matches!(during, Err(Error::Changed { .. })), "{during:?}");
        assert!(matches!(reader.solve(&position), Err(Error::Damaged { .. })));
        sandbox.run("generate cube").assert_success();
        assert_eq!(reader.distance(&position).unwrap(), Some(6));

        corrupt(open_for_writing(&sandbox.get_only_table()));
        let after = reader.distances([&position]);
        assert!(matches!(after[..], [Err(Error::Damaged { .. })]), "{after:?}");
    }
}

#[test]
fn query_gives_no_answer_from_a_table_that_was_written_to() {
    for corrupt in CORRUPTIONS {
        let sandbox = Sandbox::without_tables();
        let mut query = sandbox.create_command("query cube").spawn().unwrap();
        let mut answers = BufReader::new(query.stdout.take().unwrap()).lines();
        let mut query_once = || {
            writeln!(query.stdin.as_ref().unwrap(), "c4x4:C710,10").unwrap();
            answers.next().map(Result::unwrap)
        };
        assert_eq!(query_once().unwrap(), "6");
        corrupt(open_for_writing(&sandbox.get_only_table()));
        assert_eq!(query_once(), None);
        let output = query.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains("cube-c4x4.pzb"));
    }
}

#[test]
fn read_only_directory_serves_queries() {
    let sandbox = Sandbox::without_tables();
    sandbox.run("generate cube").assert_success();
    let mode = |mode| {
        fs::set_permissions(&sandbox.tables_directory, fs::Permissions::from_mode(mode)).unwrap()
    };
    let modified = || fs::metadata(&sandbox.tables_directory).unwrap().modified().unwrap();
    let before = modified();
    mode(0o555);
    assert_eq!(sandbox.run_with_input("query cube", "easiest").assert_success(), "6\n");
    for command in ["stats cube", "export cube", "verify", "generate cube"] {
        sandbox.run(command).assert_success();
    }
    // Permissions do not restrict root, so also check that nothing was written.
    assert_eq!(modified(), before);
    mode(0o755);
}

#[test]
fn oversized_build_is_refused_with_a_resource_estimate() {
    let sandbox = Sandbox::without_tables();
    sandbox
        .run("generate lunar --size 7x9 --robots 14")
        .assert_exit_status(1, &["needs about", "TB of memory"]);
    #[cfg(target_os = "linux")]
    for (limit, threads) in [("-v 700000", 1), ("-v 1500000", 8), ("-d 400000", 2)] {
        let generate = "puzzlebase generate lunar --size 7x7 --robots 9";
        sandbox
            .run_shell(&format!("ulimit {limit}; {generate} --threads {threads}"))
            .assert_exit_status(1, &["needs about", "of memory is free"]);
    }
    assert_eq!(list_file_names(&sandbox.tables_directory), [""; 0]);
}

#[test]
#[cfg(all(target_os = "linux", not(feature = "mpi")))]
fn too_little_memory_for_counting_is_an_error_and_not_another_index() {
    // The start is blocked, so enumerating it would succeed at once. Counting all the layouts of
    // these pieces takes far more than the limit.
    let board = "AABBCCDD/EFGGHHHI/EFGJJKLI/MMMJKKLL/########/......../......../........";
    let goal = "......../......../......../......../########/......../......../......AA";
    let sandbox = Sandbox::without_tables();
    let script =
        format!("ulimit -d 40000; puzzlebase generate klotski '{board}:{goal}' --threads 1");
    sandbox.run_shell(&script).assert_exit_status(1, &["counting the layouts", "of memory"]);
    assert_eq!(list_file_names(&sandbox.tables_directory), [""; 0]);
}

/// By default, glibc's per-thread malloc arenas would take most of these address spaces.
#[test]
#[cfg(all(target_os = "linux", not(feature = "mpi")))]
fn small_jobs_succeed_under_an_address_space_limit() {
    let solve = "ulimit -v 500000; puzzlebase solve klotski classic --json --threads 4";
    assert_eq!(Sandbox::without_tables().run_shell(solve).parse_json()["distance"], 81);
    let export = "ulimit -v 150000; puzzlebase export cube --all --out set.parquet --threads 4";
    Sandbox::without_tables().run_shell(export).assert_success();
}

#[test]
#[cfg(all(target_os = "linux", not(feature = "mpi")))]
fn tight_memory_limit_never_causes_an_abort() {
    // One gap is solved with pattern databases, and two by a breadth-first search.
    let commands = [
        "generate klotski climb-12",
        "solve n-puzzle \
         14,13,15,7/11,12,9,5/6,0,2,1/4,8,10,3:0,1,2,3/4,5,6,7/8,9,10,11/12,13,14,15",
        "solve klotski NMLK/JIHG/FEDC/BA..:ABCD/EFGH/IJKL/MN..",
    ];
    for limit in ["-v 200000", "-v 400000", "-d 45000", "-d 60000"] {
        for arguments in commands {
            for threads in [2, 16] {
                let script = format!("ulimit {limit}; puzzlebase {arguments} --threads {threads}");
                let outcome = Sandbox::without_tables().run_shell(&script);
                let refused = outcome.status == Some(1) && outcome.stderr.contains("error: ");
                assert!(outcome.status == Some(0) || refused, "{script}: {outcome:?}");
            }
        }
    }
}
