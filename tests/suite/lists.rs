//! The lists that `query`, `score` and `export` read.

use std::io::{BufRead, BufReader, Write};

use puzzlebase::{AnyTablebase, MAX_POSITION_BYTES, PositionList};
use serde_json::json;

use crate::common::{Sandbox, run};

/// Parses a list, and returns the one-line forms of its rows.
fn parse_rows(puzzle: &str, text: &str) -> Result<Vec<String>, String> {
    match AnyTablebase::open(puzzle, "").unwrap().parse_list(text) {
        Ok(PositionList::Rows(rows)) => Ok(rows.iter().map(ToString::to_string).collect()),
        Ok(PositionList::Single(position)) => Err(format!("one position: {position}")),
        Err(error) => Err(error.to_string()),
    }
}

#[test]
fn csv_rows_survive_quotes_line_breaks_and_titles() {
    for text in [
        "position,note\nSooT,the 5\" set\nSoooooT,hard\nSoT,x\n",
        "position,note\nSooT,5\" wide\nSoooooT,6\" tall\nSoT,x\n",
        "position,note\nSooT,\"never closed\nSoooooT,hard\nSoT,x\n",
        "position,note\nSooT,\"easy\nSoooooT,\"hard\nSoT,\"x\n",
        "position,note\nSooT,\"easy\nSoooooT,\"quoted, properly\"\nSoT,x\n",
        "position,note\n\"SooT,easy\nSoooooT,hard\nSoT,x",
        "position,note\nSooT,\"two\nlines\"\nSoooooT,\"\"\"a\"\",\n\nb\"\nSoT,x\n",
        "note,position\n\"two\r\nlines\",SooT\r\n,SoooooT\r\n\r\nx,SoT\r\n",
        "My levels,\n,\nPosition,note,\nSooT,a\n,,\nSoooooT,b,,\nSoT,c,\n",
        "\u{FEFF}sep=;\nid;position\n1;SooT\n2;SoooooT\n3;SoT\n",
        "id, note, position\n1, \"a, b\", SooT\n2, , \"SoooooT\" \n3, c, SoT\n",
        "```csv\nposition,note\nSooT,a\nSoooooT,b\nSoT,c\n```\n",
        "id\tposition\n1\tSooT\n2\tSoooooT\n3\tSoT\n",
    ] {
        assert_eq!(parse_rows("bloxorz", text).unwrap(), ["SooT", "SoooooT", "SoT"], "{text:?}");
        let output = Sandbox::new().run_with_input("query bloxorz", text).assert_success();
        assert_eq!(output, "2\n4\nunsolvable\n", "{text:?}");
    }
}

#[test]
fn two_stray_quotes_that_enclose_a_row_are_an_error() {
    let text = "position,note\nSooT,\"5 wide\nSoooooT,6 tall\"\nSoT,x\n";
    Sandbox::new()
        .run_with_input("query bloxorz", text)
        .assert_exit_status(2, &["line 2", "stray `\"`"]);
    assert!(parse_rows("bloxorz", text).unwrap_err().contains("line 2"));
}

#[test]
fn a_csv_error_has_the_line_number_in_the_file() {
    let text = "My set\r\nnote;Position\r\n;\r\n\"two\r\nlines\";SooT\r\n\r\n;Soo\r\n1;2;3\r\n";
    let outcome = Sandbox::new().run_with_input("query bloxorz", text);
    outcome.assert_exit_status(2, &["line 7: ", "line 8: the row has 3 cells"]);
    assert_eq!(outcome.stdout, "2\nerror\nerror\n");
}

#[test]
fn a_long_csv_keeps_its_rows_across_reads_and_tasks() {
    let rows = format!("SooT,\"{}\"\nSoT,\"open\n", "a, b\n".repeat(200));
    let output = Sandbox::new()
        .run_with_input("query bloxorz", format!("position,note\n{}", rows.repeat(300)));
    assert!(output.assert_success() == "2\nunsolvable\n".repeat(300));
}

#[test]
fn a_csv_row_is_answered_before_the_next_arrives() {
    let sandbox = Sandbox::new();
    let mut child = sandbox.create_command("query bloxorz").spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut output = BufReader::new(child.stdout.take().unwrap()).lines();
    for (text, expected) in [("position,note\nSooT,5\" wide\n", "2"), ("SoooooT,\"a\nb\"\n", "4")] {
        input.write_all(text.as_bytes()).unwrap();
        assert_eq!(output.next().unwrap().unwrap(), expected);
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_json_array_is_refused_by_name() {
    for text in [r#"[{"position": "classic"}]"#, "[\n  {\n    \"position\": \"classic\"\n  }\n]\n"]
    {
        assert!(parse_rows("klotski", text).unwrap_err().contains("JSON array"), "{text}");
    }
}

#[test]
fn a_misspelled_first_name_is_no_title() {
    const CLASSIC: &str = "BAAC/BAAC/DEEF/DGHF/I..J";
    for name in ["clasic", "super century", "huarong"] {
        let error = parse_rows("klotski", &format!("{name}\n{CLASSIC}\n")).unwrap_err();
        assert!(error.starts_with("line 1") && error.contains(name), "{error}");
    }
    let grid = CLASSIC.replace('/', "\n");
    for text in [format!("My own layout\n{CLASSIC}"), format!("```\n{CLASSIC}\n```"), grid] {
        assert_eq!(parse_rows("klotski", &text), Err(format!("one position: {CLASSIC}")));
    }
    assert_eq!(parse_rows("klotski", "classic\n1A9BF0C00").unwrap().len(), 2);
}

#[test]
fn exported_prompts_read_back() {
    let export = "export lunar --size 3x3 --robots 2..4 --count 5 --format csv --fields";
    let expected =
        parse_rows("lunar", &run(&format!("{export} position")).assert_success()).unwrap();
    assert_eq!(expected.len(), 5);
    for fields in ["position,prompt", "prompt,solution,position"] {
        assert_eq!(
            parse_rows("lunar", &run(&format!("{export} {fields}")).assert_success()).unwrap(),
            expected
        );
    }
}

#[test]
fn query_reads_our_exports_in_their_metric() {
    let sandbox = Sandbox::new();
    for (puzzle, options) in [("lunar", "--metric moves"), ("cube", ""), ("bloxorz", "")] {
        let export = format!(
            "export {puzzle} {options} --count 20 --fields id,solution,position,metric,distance"
        );
        let distances: String = run(&export)
            .parse_json_lines()
            .iter()
            .map(|row| format!("{}\n", row["distance"]))
            .collect();
        for format in ["jsonl", "csv"] {
            let set = run(&format!("{export} --format {format}")).assert_success();
            assert_eq!(
                sandbox.run_with_input(&format!("query {puzzle}"), set).assert_success(),
                distances,
                "{format}"
            );
        }
    }
    let answer = sandbox.run_with_input("query lunar --json", "challenge-1").parse_json();
    assert_eq!(answer["best_moves"], json!(["1:U"]));
}

#[test]
fn query_never_answers_for_the_rows_of_a_board() {
    let query = |puzzle: &str, text: &str| {
        Sandbox::new().run_with_input(&format!("query {puzzle}"), text).stdout
    };
    assert_eq!(query("klotski", "BAAC\nBAAC\nDEEF\nDGHF\nI..J\n"), "81\n");
    assert_eq!(query("klotski", "AABB\nAACC\nDDEE\nF..G\n"), "error\n".repeat(4));
    assert_eq!(query("lunar", "\n\n 2  1\n"), "1\n");
    assert_eq!(query("klotski", "B\n1 0\n"), "1\n");
    assert_eq!(query("lunar", "1...2\n2.1..\n"), "error\nerror\n");
    assert_eq!(query("bloxorz", "SoooT\nooooo\nooooo"), query("bloxorz", "SoooT/ooooo/ooooo"));
    assert_eq!(query("bloxorz", "not a level\nSooT\n"), "error\n2\n");
}

#[test]
fn an_overlong_line_is_one_error() {
    let long_line = "x".repeat(4 * MAX_POSITION_BYTES);
    let list = format!("easiest\n{long_line}\ni3x3#1\neasiest");
    let outcome = Sandbox::new().run_with_input("query cube", list);
    outcome.assert_exit_status(2, &["line 2: the text is too long", "line 3"]);
    assert_eq!(outcome.stdout, "6\nerror\nerror\n6\n");
}
