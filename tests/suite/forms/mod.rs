//! Positions as people type and save them.

mod drawings;
mod errors;
mod mutations;
mod rush_hour;
mod typos;

use puzzlebase::{Bloxorz, Cube, Error, Klotski, Lunar, Puzzle};

use crate::common::{Sandbox, open_tables, run};

/// The classic layout, in 81 moves.
const KLOTSKI: [&str; 13] = [
    "BAAC/BAAC/DEEF/DGHF/I..J",
    "BAAC\nBAAC\nDEEF\nDGHF\nI..J",
    "BAACBAACDEEFDGHFI@@J",
    "B\n1 0\nH\n1 2\nV\n0 0\n3 0\n0 2\n3 2\nS\n1 3\n2 3\n0 4\n3 4",
    "big\n1 0\nsmall\n1 3\n2 3\n0 4\n3 4\nvertical\n0 0\n3 0\n0 2\n3 2\nhorizontal\n1 2",
    "1 0 0 2\n1 0 0 2\n3 5 5 4\n3 6 7 4\n8 E E 9",
    "1 0 0 2\n1 0 0 2\n3 5 5 4\n3 6 7 4\n8     9",
    "1A9BF0C00",
    "BAAC/BAAC/DEEF/DGHF/I00J",
    "2113\n2113\n4556\n4776\n7007",
    "B A A C\nB A A C\nD E E F\nD G H F\nI _ _ J",
    "B,A,A,C\nB,A,A,C\nD,E,E,F\nD,G,H,F\nI,.,.,J",
    "[[2, 1, 1, 3], [2, 1, 1, 3], [4, 5, 5, 6], [4, 7, 8, 6], [9, 0, 0, 10]]",
];

/// Challenge 39, in 13 slides.
const LUNAR: [&str; 7] = [
    "2.3.4/...../5..../...../6...1",
    "2.2.2\n.....\n2....\n.....\n2...1",
    "2 . 3 . 4\n. . . . .\n5 . . . .\n. . . . .\n6 . . . 1",
    "20304\n00000\n50000\n00000\n60001",
    "o-g-p\n-----\ny----\n-----\nb---r",
    "A.B.C/...../D..../...../E...X",
    "2.3.4.....5.........6...1",
];

/// One instance, solvable in 6 rolls.
const CUBE: [&str; 4] = [
    "c4x4:C710,10",
    "4:c710,10",
    "https://example.org/puzzles/js/cube.html#c4x4%3AC710%2C10",
    "SAVEFILE:41:Simon Tatham's Portable Puzzle Collection\nVERSION :1:1\nGAME    :4:Cube\n\
     PARAMS  :4:c4x4\nCPARAMS :4:c4x4\nDESC    :7:C710,10\nNSTATES :1:2\nSTATEPOS:1:1\nMOVE    :1:D",
];

/// Level 1, in 7 rolls. Case has a meaning here.
const BLOXORZ: [&str; 4] = [
    "ooo-------/oSoooo----/ooooooooo-/-ooooooooo/-----ooToo/------ooo-",
    "# short rows\n000\n0S0000\n000000000\n\n-000000000\n-----00T00  # the hole\n------000",
    "val level =\n  \"\"\"ooo-------\n    |oSoooo----\n    |ooooooooo-\n    |-ooooooooo\n    \
     |-----ooToo\n    |------ooo-\"\"\".stripMargin",
    "ooo-------/oSoaao----/ooooooooo-/-ooooooooo/-----ooToo/------ooA-;a: bridge on;A: heavy off a",
];

/// A text in each form of each puzzle.
fn list_samples() -> Vec<&'static str> {
    let more =
        ["AAB/A.B/C.#:.../AA./A.#", "#X.Y#/2...3/#.4.#", "t1x2#1", "o2x2#7", "c4x4:C700,3+01"];
    let level = ["oSoA/ooo-/oTaB;a: bridge off;A: split 0,0 2,0;B: soft on a;@: 0,0 2,0 flipped a"];
    let rush_hour = [
        "+----+\n|B   |\n|BXX  =>\n|  CC|\n|    |\n+----+",
        "car,orientation,col,row,length\nX,H,1,3,2\nA,V,6,2,3",
        RUSH_HOUR,
    ];
    [&KLOTSKI[..], &LUNAR, &CUBE, &BLOXORZ, &more, &level, &rush_hour].concat()
}

/// Returns `text` as editors save it, and with the titles that people add.
fn list_saved_variants(text: &str) -> Vec<String> {
    let map_lines = |before: &str, after: &str| {
        text.lines().map(|line| format!("{before}{line}{after}")).collect::<String>()
    };
    vec![
        text.into(),
        map_lines("", "\r"),
        format!("\u{FEFF}{}", map_lines("", "\r\n")),
        map_lines("    ", "\n"),
        map_lines("\t", "\n"),
        map_lines("", "  \n") + "\n\n",
        format!("My favourite puzzle\n{text}\n"),
        format!("Stage 12\n========\n\n{text}\n"),
        format!("Try this:\n```text\n{text}\n```\n"),
    ]
}

fn assert_distances<P: Puzzle>(texts: impl IntoIterator<Item = String>, distance: u32) {
    let tables = open_tables::<P>();
    for text in texts.into_iter().flat_map(|text| list_saved_variants(&text)) {
        let actual = P::parse(&text).and_then(|position| tables.distance(&position));
        assert_eq!(actual.map_err(|error| error.to_string()), Ok(Some(distance)), "{text:?}");
    }
}

fn list_case_variants(texts: &[&str]) -> Vec<String> {
    texts
        .iter()
        .flat_map(|text| [text.to_string(), text.to_lowercase(), text.to_uppercase()])
        .collect()
}

#[test]
fn every_form_gives_the_same_answer_however_it_is_saved() {
    assert_distances::<Klotski>(list_case_variants(&KLOTSKI), 81);
    assert_distances::<Lunar>(list_case_variants(&LUNAR), 13);
    assert_distances::<Cube>(list_case_variants(&CUBE), 6);
    assert_distances::<Bloxorz>(BLOXORZ.map(String::from), 7);
}

#[track_caller]
fn assert_parses_as<P: Puzzle>(text: &str, line: &str) {
    assert_eq!(P::parse(text).unwrap().to_string(), line);
}

#[test]
fn blanks_seeds_and_saved_moves_are_read_exactly() {
    assert_parses_as::<Lunar>("2 3 4\n\n5\n\n6   1\n", LUNAR[0]);
    assert_parses_as::<Lunar>("\n 1 2\n", "...../.1.2./...../...../.....");
    assert_parses_as::<Lunar>("1.1../..2../.....", "X.Y../..2../.....");
    assert_parses_as::<Klotski>("zAAy/zAAy/x__w/x  w/....", "zAAy/zAAy/x..w/x..w/....");
    assert_parses_as::<Lunar>("1...1/..B../O....", "X...Y/..2../3....");
    assert_parses_as::<Lunar>("2. 3 .4/...../ 5..../...../6...1", LUNAR[0]);
    assert_parses_as::<Lunar>(
        &format!("1000002{}", "/0000000".repeat(6)),
        &format!("1.....2{}", "/.......".repeat(6)),
    );
    assert_parses_as::<Klotski>("\n AA\n AA\n\nB\n", "..../.AA./.AA./..../B...");
    assert_parses_as::<Klotski>("120/453:123/450", "12./453:123/45.");
    assert_parses_as::<Klotski>("^11^\nv11v\n^<>^\nv22v\n2..2", "A11B/A11B/CDDE/CFGE/H..I");
    assert_parses_as::<Klotski>(
        "2113/2113/4455/7666/7..8",
        "2113/2113/4455/7666/7..8:..../..../..../.11./.11.",
    );
    assert_parses_as::<Klotski>("XAAY/XAAY/Z[[\\/Z@@\\/@@@@", "XAAY/XAAY/ZBBC/Z..C/....");
    assert_parses_as::<Klotski>(
        "横刀立马\n\n张曹曹马\n张曹曹马\n····\n····\n····",
        "ABBC/ABBC/..../..../....",
    );
    assert_parses_as::<Klotski>("1A9BF0C", KLOTSKI[0]);
    for one_row in [format!("{:.<25}/", "1.2"), "XABC#DE/".into()] {
        assert_parses_as::<Lunar>(&one_row, &one_row);
    }
    let one_row = format!("{:.<20}/:{:.>20}/", "A", "A");
    assert_parses_as::<Klotski>(&one_row, &one_row);
    assert_parses_as::<Cube>("c4x4#12345", "c4x4:205E,4");
    assert_parses_as::<Cube>(&CUBE[3].replace("STATEPOS:1:1", "STATEPOS:1:2"), "c4x4:C710,14");
}

/// The position, and each board of its solution under its caption, as `solve` prints them.
fn draw_solution<P: Puzzle>(position: &str) -> Vec<(String, String)> {
    let solution = open_tables::<P>().solve(&P::parse(position).unwrap()).unwrap();
    let later = solution.moves.iter().map(|step| &step.1);
    let lines = [&solution.position].into_iter().chain(later).map(P::to_string);
    let sandbox = Sandbox::new();
    let mut solve = sandbox.create_command(&format!("solve {} '{position}'", P::NAME));
    let printed = crate::common::Outcome::from_command(solve.env("COLUMNS", "1"), b"");
    Vec::from_iter(lines.zip(printed.assert_success().split("\n\n").skip(1).map(String::from)))
}

#[test]
fn rules_follow_the_goal_on_one_line_or_on_their_own() {
    let line = "AAB./C.B./.D..:..../..../..C.;rails;door 2,2 2,3;alike CD";
    for text in [
        line,
        "AAB.\nC.B.\n.D..\n:\n....\n....\n..C.\nalike c, d\nRails\ndoor (2, 3)\ndoor: 2,2\n",
        "AAB./C.B./.D.. : ..../..../..C. ; RAILS ; alike CD ; doors 2,2 2,3 ;",
    ] {
        list_saved_variants(text).iter().for_each(|text| assert_parses_as::<Klotski>(text, line));
    }
    assert_rejected::<Klotski>(&[
        (&line.replace("rails", "rail"), "`rail` is not a rule"),
        (&line.replace("2,3", "2"), "`door 2,2 2` is not a rule"),
    ]);
}

/// A Rush Hour card of our own, run together.
const RUSH_HOUR: &str = "ooxoooooBoCCAABoooooDDooooooooEEEooo";

#[test]
fn a_seed_keeps_its_last_character() {
    let parse_seed = |text: &str| Cube::parse(text).unwrap().to_string();
    for (seed, encoded) in
        [("c4x4#it's'", "it's%27"), ("\"c4x4#a \"", "a%20"), ("c4x4#a\"", "a%22")]
    {
        assert_eq!(parse_seed(seed), parse_seed(&format!("cube.html#c4x4%23{encoded}")));
    }
    assert_ne!(parse_seed("c4x4#a'"), parse_seed("c4x4#a"));
    let both = format!("`{}` or `{}`", parse_seed("c4x4#a"), parse_seed("'c4x4#a '"));
    assert_rejected::<Cube>(&[("c4x4#a \n", &both)]);
}

#[test]
fn a_native_lunar_file_has_no_robot_past_six() {
    let position = Lunar::parse("234../56.../789../A..../B...1").unwrap();
    assert_eq!(position.to_native(), "23400\n56000\n66600\n60000\n60001\n");
    assert_parses_as::<Lunar>(&position.to_native(), &position.to_string());
}

#[track_caller]
fn assert_rejected<P: Puzzle>(cases: &[(&str, &str)]) {
    for (text, cause) in cases {
        let result = P::parse(text);
        let has_cause = matches!(&result, Err(Error::Position(message)) if message.contains(cause));
        assert!(has_cause, "{text:?} should be rejected with {cause:?}: {result:?}");
    }
}

#[test]
fn a_position_comes_from_an_argument_a_file_or_standard_input() {
    let sandbox = Sandbox::new();
    let utf16 = format!("\u{FEFF}{}", LUNAR[3]).encode_utf16().flat_map(u16::to_le_bytes).collect();
    std::fs::write::<_, Vec<u8>>(sandbox.path("card.txt"), utf16).unwrap();
    for position in ["challenge-39", LUNAR[0], "card.txt", "-"] {
        let solved = sandbox
            .run_with_input(&format!("solve lunar --json {position}"), LUNAR[4])
            .parse_json();
        assert_eq!(solved["position"], LUNAR[0]);
    }
    assert_eq!(run("solve bloxorz --json -oSooT").parse_json()["distance"], 2);
    run("solve lunar 2.txt").assert_exit_status(2, &["no file 2.txt"]);
    run("solve lunar example.board").assert_exit_status(2, &["a board has rows"]);
}
