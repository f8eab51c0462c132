//! What each command prints, and its exit status.

use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use crate::common::{Outcome, Sandbox, list_file_names, run, search_plainly};
use crate::plain;

#[test]
fn solve_gives_json_in_the_labels_that_were_typed() {
    let expected = json!({
        "position": "....9/..7../.B.../...A./....1",
        "metric": "slides",
        "distance": 4,
        "solution": ["1:U", "1:L", "1:D", "1:L"],
        "best_moves": ["1:U"],
        "method": "table",
    });
    assert_eq!(
        run("solve lunar ....9/..7../.B.../...A./....1 --metric steps --json").parse_json(),
        expected
    );
}

#[test]
fn solve_says_plainly_when_there_is_no_solution() {
    let arguments = "solve lunar 1..../...../...../...../....2";
    assert!(run(arguments).assert_success().contains("Unsolvable"));
    let answer = run(&format!("{arguments} --json")).parse_json();
    assert_eq!([&answer["distance"], &answer["solution"]], [&json!(null); 2]);
}

#[test]
fn one_of_anything_is_singular() {
    let sandbox = Sandbox::without_tables();
    assert!(sandbox.run("stats bloxorz ST").assert_success().contains("\n1 position: "));
    assert!(sandbox.run("verify bloxorz ST").assert_success().contains("(1 position)"));
    sandbox.run("solve lunar 1../2/...").assert_exit_status(2, &["has 1 cell,"]);
    sandbox
        .run_with_input("query cube", "id,position\n7\n")
        .assert_exit_status(2, &["has 1 cell,"]);
}

#[test]
fn solve_fits_its_boards_to_the_width() {
    for (columns, across) in [(40, 3), (120, 11)] {
        let mut command = Sandbox::new().create_command("solve klotski classic");
        let text = Outcome::from_command(
            command.current_dir(".").env("COLUMNS", columns.to_string()),
            b"",
        )
        .assert_success();
        assert!(text.contains("81 moves") && text.contains("one piece along any path"));
        let boards: Vec<&str> =
            text.lines().skip(3).take_while(|line| !line.starts_with("81 ")).collect();
        assert!(boards.iter().all(|line| line.len() <= columns && !line.contains('\x1b')));
        let numbered_moves = boards[0].matches(". ").count();
        assert!(boards[0].starts_with("Start") && 1 + numbered_moves == across, "{}", boards[0]);
    }
}

#[test]
fn solve_draws_a_board_for_each_move_and_replaces_only_pictures() {
    let sandbox = Sandbox::new();
    for _ in 0..2 {
        sandbox
            .run("solve klotski '&AA./&AA./..../..../....' --metric steps --svg a.svg")
            .assert_success();
    }
    let svg = sandbox.read_text("a.svg");
    assert!(svg.contains(">3. A:D<") && svg.matches(">&amp;<").count() == 4, "{svg}");
    let logo = r#"<svg xmlns="http://www.w3.org/2000/svg" width="24" height="24"/>"#;
    for (name, text) in [("notes.txt", "mine"), ("logo.svg", logo)] {
        std::fs::write(sandbox.path(name), text).unwrap();
        sandbox.run(&format!("solve cube easiest --svg {name}")).assert_exit_status(2, &[name]);
        assert_eq!(sandbox.read_text(name), text);
    }
}

#[test]
fn a_long_solution_on_a_large_level_is_drawn_compactly() {
    let lane = vec!["o".repeat(90); 3].join("/");
    let (right, left) = ("-".repeat(87) + "ooo", "ooo".to_owned() + &"-".repeat(87));
    let hairpins = format!("{lane}/{right}/{lane}/{left}/").repeat(10);
    let level = format!("S{}{}T", &hairpins[1..], &lane[..lane.len() - 1]);
    let distance = search_plainly::<plain::Bloxorz>(&level, "rolls").unwrap();
    let sandbox = Sandbox::without_tables();
    let text = sandbox.run_with_input("solve bloxorz - --svg a.svg", level).assert_success();
    for drawn in [text, sandbox.read_text("a.svg")] {
        assert!(distance > 1000 && drawn.contains(&format!("-{distance}. ")));
        assert!(drawn.len() < 1_000_000, "{} bytes", drawn.len());
    }
}

#[test]
fn query_answers_every_good_line_and_names_the_bad() {
    let list = "\u{FEFF}c4x4:C710,10\r\n\r\nc4x4:C710,99\r\nc4x4:8000,1\r\nc4x4:F500,8";
    let answers = Sandbox::new().run_with_input("query cube", list);
    answers.assert_exit_status(2, &["line 3", "from 0 to 15"]);
    assert_eq!(answers.stdout, "6\nerror\nunsolvable\n8\n");
}

#[test]
fn a_position_that_no_start_leads_to_is_answered_with_a_table_or_without() {
    let (sandbox, split) = (Sandbox::without_tables(), "oo-ooTooo-o;@: 0,0 0,4");
    assert_eq!(sandbox.run_with_input("query bloxorz", split).assert_success(), "unsolvable\n");
    sandbox.run("generate bloxorz So-ooTooo-o").assert_success();
    assert_eq!(sandbox.run_with_input("query bloxorz", split).assert_success(), "unsolvable\n");
}

#[test]
#[cfg(target_os = "linux")]
fn a_line_that_is_too_hard_does_not_affect_the_others() {
    let lines = r"quzzle\nNMLK/JIHG/FEDC/BA..:ABCD/EFGH/IJKL/MN..\nquzzle\n";
    // With little memory, the search aborts early.
    let query =
        format!("ulimit -d 100000; printf '{lines}' | puzzlebase query klotski --threads 2");
    let outcome = Sandbox::without_tables().run_shell(&query);
    outcome.assert_exit_status(2, &["line 2"]);
    assert_eq!(outcome.stdout, "84\nerror\n84\n");
}

#[test]
fn query_keeps_a_long_list_in_order() {
    let rows = run("export lunar --count 3000 --fields position,distance").parse_json_lines();
    assert_eq!(rows.len(), 3000);
    let list: String =
        rows.iter().map(|row| format!("{}\n", row["position"].as_str().unwrap())).collect();
    let expected: String = rows.iter().map(|row| format!("{}\n", row["distance"])).collect();
    assert!(
        Sandbox::new().run_with_input("query lunar", list.repeat(50)).assert_success()
            == expected.repeat(50)
    );
}

#[test]
fn query_answers_a_line_before_it_gets_the_next() {
    let sandbox = Sandbox::new();
    let mut child = sandbox.create_command("query lunar --json").spawn().unwrap();
    let mut queries = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (name, distance) in [("challenge-1", 4), ("challenge-39", 13)] {
        writeln!(queries, "{name}").unwrap();
        let answer: Value = serde_json::from_str(&answers.next().unwrap().unwrap()).unwrap();
        assert_eq!(answer["distance"], distance);
    }
    drop(queries);
    assert!(child.wait().unwrap().success());
}

#[test]
fn an_endless_line_is_one_error() {
    let list = format!("{}\neasiest\n", "x".repeat(9_000_000));
    let answers = Sandbox::new().run_with_input("query cube", list);
    answers.assert_exit_status(2, &["line 1", "too long"]);
    assert_eq!(answers.stdout, "error\n6\n");
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let sandbox = Sandbox::new();
    sandbox.run("generate cube").assert_success();
    for format in ["jsonl", "csv", "parquet"] {
        let mut child = sandbox
            .create_command(&format!("export cube --all --format {format}"))
            .spawn()
            .unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
}

#[test]
fn bloxorz_starts_anywhere_on_plain_floor() {
    assert_eq!(run("solve bloxorz level-1 --start 1,4 --json").parse_json()["distance"], 5);
    run("solve bloxorz level-1 --start 0,9").assert_exit_status(2, &["row 0, column 9"]);
}

#[test]
fn a_tiny_table_gets_no_file_a_small_one_is_built_implicitly_and_a_large_one_is_not() {
    let sandbox = Sandbox::without_tables();
    sandbox.run("stats cube --size 3x3").assert_success();
    sandbox.run("stats cube --size 5x4").assert_exit_status(0, &["Building"]);
    assert_eq!(sandbox.run("list --json").parse_json()["tables"][0]["puzzle"], "cube");
    let large = sandbox.run("stats lunar --size 7x7 --robots 8");
    large.assert_exit_status(1, &["puzzlebase generate lunar", "memory", "disk"]);
    assert_eq!(list_file_names(&sandbox.tables_directory), ["cube-c5x4.pzb"]);
}

#[test]
fn an_empty_tables_variable_means_the_default_directory() {
    let sandbox = Sandbox::without_tables();
    let list_tables =
        |command: &mut _| crate::common::Outcome::from_command(command, b"").assert_success();
    assert_eq!(
        list_tables(sandbox.create_command("list").env("PUZZLEBASE_TABLES", "")),
        list_tables(sandbox.create_command("list").env_remove("PUZZLEBASE_TABLES"))
    );
}

#[test]
fn options_that_do_not_apply_are_refused() {
    for (arguments, cause) in [
        ("stats cube --robots 3", "--robots does not apply"),
        ("stats lunar challenge-1 --size 7x7", "--size does not apply"),
        ("solve cube easiest --metric moves", "cube has rolls"),
        ("generate cube --solid icosahedron", "3.2e19"),
        ("export cube --minimal", "does not apply"),
        ("export cube --distance 9..3", "backwards"),
        ("generate --size 7x7", "need a PUZZLE"),
        ("play cube", "needs a terminal"),
    ] {
        run(arguments).assert_exit_status(2, &[cause]);
    }
}

#[test]
fn a_mistyped_name_gets_a_suggestion() {
    for (arguments, expected) in [
        ("slove", "solve"),
        ("solve klotsky classic", "klotski"),
        ("solve lunar chalenge-39", "challenge-39"),
        ("stats lunar --metric slide", "slides"),
        ("export lunar --hardst 3", "--hardest"),
    ] {
        let refused = run(arguments);
        refused.assert_exit_status(2, &[]);
        // A list of all the choices has the right one too, but suggests nothing.
        let is_tip = |line: &&str| line.contains("similar") || line.contains("Did you mean");
        let tip = refused.stderr.lines().find(is_tip);
        assert!(tip.is_some_and(|tip| tip.contains(expected)), "{refused:?}");
    }
}

#[test]
fn every_command_has_an_example_and_completions() {
    let (help, completions) =
        (run("--help").assert_success(), run("completions zsh").assert_success());
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<&str> = listed.map_while(|line| line.split_whitespace().next()).collect();
    assert_eq!(commands.len(), 12);
    for command in commands.into_iter().filter(|&command| command != "help") {
        let help = run(&format!("{command} --help")).assert_success();
        let examples = help.split_once("Example").unwrap().1;
        assert!(examples.contains(&format!("puzzlebase {command}")), "{help}");
        assert!(completions.contains(&format!("({command})")));
    }
    assert!(completions.contains("--per-distance") && completions.contains("bloxorz"));
}

#[test]
fn notes_say_only_what_helps() {
    run("solve lunar challenge-1 --reds 2").assert_exit_status(0, &["--reds has no effect"]);
    run("query cube --size 5x5").assert_exit_status(0, &["--size has no effect"]);
    for (arguments, expected, unexpected) in [
        ("export klotski quzzle --minimal --count 2", "2 rows", "No table holds"),
        ("export cube --unsolvable", "choose a larger space", "loosen"),
    ] {
        let stderr = run(arguments).stderr;
        assert!(stderr.contains(expected) && !stderr.contains(unexpected), "{arguments}: {stderr}");
    }
}

#[test]
fn solve_to_finds_the_distance_between_two_layouts() {
    // Each expected distance is small enough to count on paper.
    for (arguments, expected) in [
        ("klotski classic --to WAAX/WAAX/YEEZ/Y..Z/1234", json!(2)),
        ("klotski classic --to classic", json!(0)),
        ("klotski ABB./C...:...A/.... --to .XX./..YZ --metric steps", json!(6)),
        ("rush-hour ..../AAB./..B./.... --to ..B./AAB./..../....", json!(1)),
        ("rush-hour ..../AAB./..B./.... --to ...B/AA.B/..../....", json!(null)),
    ] {
        assert_eq!(
            run(&format!("solve {arguments} --json")).parse_json()["distance"],
            expected,
            "{arguments}"
        );
    }
    run("solve klotski classic --to quzzle").assert_exit_status(2, &["--to has other pieces"]);
    run("solve klotski classic --to AB/..").assert_exit_status(2, &["--to has another board"]);
    run("solve cube easiest --to easiest").assert_exit_status(2, &["--to does not apply"]);
}
