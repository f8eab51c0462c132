//! The output files of `export`.

use std::fs::{self, File};

use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;
use puzzlebase::{Lunar, Puzzle};
use serde_json::Value;

use crate::common::{Sandbox, list_file_names, open_tables, run};

const FIELDS: &str =
    "--fields id,position,metric,distance,solution,best_moves,optimal_solutions,family";

fn field_to_json(field: &Field) -> Value {
    match field {
        Field::Null => Value::Null,
        Field::Str(text) => text.as_str().into(),
        Field::Int(number) => (*number).into(),
        Field::Double(count) => (*count as u64).into(),
        Field::ListInternal(list) => list.elements().iter().map(field_to_json).collect(),
        other => panic!("{other:?}"),
    }
}

/// A hint file has every kind of row: solved, solvable and unsolvable.
#[test]
fn parquet_and_csv_hold_the_same_rows_as_json() {
    let (sandbox, export_arguments) =
        (Sandbox::new(), format!("export lunar challenge-1 --reachable {FIELDS}"));
    let rows = sandbox.run(&export_arguments).parse_json_lines();

    sandbox.run(&format!("{export_arguments} --out set.parquet")).assert_success();
    let file = SerializedFileReader::new(File::open(sandbox.path("set.parquet")).unwrap()).unwrap();
    let object = |row: parquet::record::Row| {
        Value::from_iter(
            row.get_column_iter().map(|(name, field)| (name.clone(), field_to_json(field))),
        )
    };
    assert_eq!(file.get_row_iter(None).unwrap().flatten().map(object).collect::<Vec<_>>(), rows);

    sandbox.run(&format!("{export_arguments} --out set.csv")).assert_success();
    let mut csv = csv::Reader::from_path(sandbox.path("set.csv")).unwrap();
    let header = csv.headers().unwrap().clone();
    let cell = |value: &Value| match value {
        Value::Null => String::new(),
        other => other.to_string().replace(['"', '[', ']'], "").replace(',', " "),
    };
    let expected = rows.iter().map(|row| header.iter().map(|name| cell(&row[name])).collect());
    assert_eq!(
        csv.records().flatten().collect::<Vec<_>>(),
        expected.collect::<Vec<csv::StringRecord>>()
    );
}

#[test]
fn a_position_stays_text_in_a_spreadsheet_and_reads_back() {
    let csv = run("export bloxorz -oSooT --all --format csv --fields position").assert_success();
    let cells = csv.strip_prefix("position\n").unwrap();
    assert!(cells.lines().all(|cell| cell.starts_with("'-")), "{csv}");
    for list in [&csv, cells] {
        assert_eq!(Sandbox::new().run_with_input("query bloxorz", list).assert_success(), "2\n");
    }
}

#[test]
fn native_files_parse_to_the_distance_of_their_directory() {
    let sets =
        ["klotski", "klotski quzzle", "lunar", "lunar --size 7x3 --reds 2", "cube", "bloxorz"];
    for export_arguments in sets {
        let (sandbox, mut files) = (Sandbox::new(), 0);
        sandbox
            .run(&format!("export {export_arguments} --count 6 --format native --out set"))
            .assert_success();
        for distance in
            list_file_names(&sandbox.path("set")).into_iter().filter(|name| name != "README.md")
        {
            for file in list_file_names(&sandbox.path("set").join(&distance)) {
                let puzzle = export_arguments.split(' ').next().unwrap();
                let solved = sandbox.run(&format!("solve {puzzle} set/{distance}/{file} --json"));
                assert_eq!(solved.parse_json()["distance"].to_string(), distance);
                files += 1;
            }
        }
        assert_eq!(files, 6);
    }
}

#[test]
fn html_export_is_self_contained_with_solutions_last() {
    let page = run("export cube --solid tetrahedron --count 7 --format html").assert_success();
    let (puzzles, solutions) = page.split_once("Solutions").unwrap();
    assert_eq!((puzzles.matches("<svg").count(), solutions.matches("<li>").count()), (7, 7));
    assert!(!["src=", "href=", "url("].iter().any(|link| page.contains(link)));
}

#[test]
fn data_card_command_reproduces_the_dataset() {
    let sandbox = Sandbox::new();
    let options = "--robots 5 --count 300 --seed 4 --distance 2.. --split train=0.8,test=0.2";
    sandbox.run(&format!("export lunar {options} --out set")).assert_success();
    let card = sandbox.read_text("set/README.md");
    for expected in
        ["Seed: 4", "Metric: slides", "lunar-slides, checksum ", "| distance | train | test |"]
    {
        assert!(card.contains(expected), "{expected}: {card}");
    }
    let command = card.lines().find_map(|line| line.strip_prefix("    puzzlebase ")).unwrap();
    sandbox.run(command).assert_success();
    for file in ["README.md", "train.jsonl", "test.jsonl"] {
        assert_eq!(
            sandbox.read_text(&format!("DIRECTORY/{file}")),
            sandbox.read_text(&format!("set/{file}"))
        );
    }
}

#[test]
fn overwriting_requires_force() {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path("mine.csv"), "mine").unwrap();
    sandbox.run("export cube --out mine.csv").assert_exit_status(2, &["--force"]);
    assert_eq!(sandbox.read_text("mine.csv"), "mine");
    sandbox.run("export cube --out mine.csv --force").assert_success();
    assert_eq!(sandbox.read_text("mine.csv").lines().count(), 101);

    for user_file in ["set/notes.txt", "set/6/notes.txt"] {
        sandbox.run("export cube --format native --out set --force").assert_success();
        fs::write(sandbox.path(user_file), "mine").unwrap();
        sandbox
            .run("export cube --format native --out set --force")
            .assert_exit_status(2, &["not from an export"]);
        fs::remove_file(sandbox.path(user_file)).unwrap();
    }
}

#[cfg(unix)]
#[test]
fn failed_export_leaves_no_files() {
    let sandbox = Sandbox::new();
    sandbox.run("generate cube").assert_success();
    for output in ["set.jsonl", "set.parquet", "set --split a=0.5,b=0.5"] {
        sandbox
            .run_shell(&format!("ulimit -f 20; puzzlebase export cube --all --out {output}"))
            .assert_exit_status(1, &["set"]);
        assert_eq!(list_file_names(&sandbox.path("")), [""; 0]);
    }
}

#[test]
fn next_export_removes_the_temp_files_of_a_killed_one() {
    let sandbox = Sandbox::new();
    let long_export = "export lunar --robots 2..25 --all --format native --out set";
    let mut export = sandbox.create_command(long_export).spawn().unwrap();
    while list_file_names(&sandbox.path("")).len() < 2 {
        assert_eq!(export.try_wait().unwrap(), None);
        std::thread::yield_now();
    }
    export.kill().unwrap();
    export.wait().unwrap();
    sandbox.run("export cube --out other.csv").assert_success();
    assert_eq!(list_file_names(&sandbox.path("")), ["other.csv"]);
}

#[test]
fn data_card_description_depends_on_the_seed() {
    let description = |seed| {
        let sandbox = Sandbox::new();
        sandbox
            .run(&format!("export cube --seed {seed} --split a=0.5,b=0.5 --out set"))
            .assert_success();
        let card = sandbox.read_text("set/README.md");
        card.lines().find(|line| line.starts_with("  description: ")).unwrap().to_owned()
    };
    assert_eq!(description(1), description(1));
    assert_ne!(description(1), description(2));
}

#[test]
fn unknown_extension_is_refused() {
    let sandbox = Sandbox::new();
    for name in ["set.xlsx", "set.csv.gz"] {
        sandbox.run(&format!("export cube --out {name}")).assert_exit_status(2, &["not a format"]);
    }
    for output in ["plain", "set.dat --format csv", "v1.0 --split a=0.5,b=0.5"] {
        sandbox.run(&format!("export cube --out {output}")).assert_success();
    }
    assert_eq!(list_file_names(&sandbox.path("")), ["plain", "set.dat", "v1.0"]);
}

#[cfg(unix)]
#[test]
fn working_directory_is_filled_and_not_replaced() {
    let export = "puzzlebase export cube --out . --split";
    let script = format!("{export} a=0.5,b=0.5 && {export} a=0.5,c=0.5 --force && ls -A");
    assert_eq!(Sandbox::new().run_shell(&script).assert_success(), "README.md\na.jsonl\nc.jsonl\n");
}

#[test]
fn all_counts_are_floats_if_any_exceeds_63_bits() {
    // Eight cars in lanes of their own each go four cells, in any order: 32! / 4!^8 ways.
    let lanes = |lane: &dyn Fn(char) -> String| Vec::from_iter(('A'..='H').map(lane)).join("#");
    let goal = lanes(&|car| format!("....{car}"));
    let far = lanes(&|car| format!("{car}....")) + ":" + &goal;
    let near = goal.replace(".A", "A.").replace(".B", "B.") + ":" + &goal;
    let counts = |list: String| {
        let command = "export klotski - --metric steps --fields optimal_solutions --format csv";
        Sandbox::new()
            .run_with_input(command, list)
            .assert_success()
            .replace("optimal_solutions\n", "")
    };
    assert_eq!(counts(format!("{near}\n{near}")), "2\n2\n");
    assert_eq!(counts(format!("{near}\n{far}")), "2.0\n2.390461829733887910000000e24\n");
}

#[test]
fn prompt_field_matches_the_position() {
    let row = &run("export lunar --count 1 --fields position,prompt").parse_json_lines()[0];
    let position = Lunar::parse(row["position"].as_str().unwrap()).unwrap();
    assert_eq!(row["prompt"], open_tables().prompt(&position));
}
