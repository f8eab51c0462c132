//! Prompts, scores and summaries.

use puzzlebase::{
    Bloxorz, Cube, Export, Klotski, Lunar, MAX_POSITION_BYTES, Metric, Puzzle, Score, Status,
};
use serde_json::json;

use crate::common::{Sandbox, open_each_metric, open_tables, search_plainly};

/// The optimal solution of Lunar Lockout's `challenge-1`.
const SOLUTION: &str = "1:U 1:L 1:D 1:L";

fn score_reply<P: Puzzle>(position: &str, reply: &str) -> Score {
    open_tables().score(&P::parse(position).unwrap(), reply).unwrap()
}

#[test]
fn score_gives_a_status_and_the_distance_after_each_move() {
    let attempts = [
        (json!("RRDRRRD"), "optimal", json!([6, 5, 4, 3, 2, 1, 0])),
        (json!(["R", "L", "RRDRRRD"]), "solved", json!([6, 7, 6, 5, 4, 3, 2, 1, 0])),
        (json!("RR"), "unfinished", json!([6, 5])),
        (json!("RUU"), "illegal", json!([6])),
        (json!("I give up"), "unreadable", json!([])),
        (json!(null), "unreadable", json!([])),
    ];
    let format_line = |(id, attempt): (usize, &(_, _, _))| {
        format!("{}\n", json!({ "id": id, "position": "level-1", "moves": attempt.0 }))
    };
    let lines: String = attempts.iter().enumerate().map(format_line).collect();
    let scores = Sandbox::new().run_with_input("score bloxorz", lines).parse_json_lines();
    assert_eq!(scores.len(), attempts.len());
    for (id, (score, (_, status, distances))) in scores.iter().zip(attempts).enumerate() {
        let length = distances.as_array().unwrap().len();
        let actual = ["id", "status", "optimal", "length", "distances"].map(|name| &score[name]);
        assert_eq!(json!(actual), json!([id, status, 7, length, distances]));
        assert_eq!(score["reason"].is_string(), ["illegal", "unreadable"].contains(&status));
    }
}

#[test]
fn a_move_that_loses_the_game_has_no_distance() {
    let score = open_tables().score(&Lunar::parse("challenge-1").unwrap(), "2:D").unwrap();
    let expected = search_plainly::<crate::plain::Lunar>("...../..3../.4.../...52/....1", "slides");
    assert_eq!((score.distances, expected), (vec![None], None));
}

#[test]
fn a_bad_line_keeps_its_index_in_the_output() {
    let lines = "{\"id\":\"a\",\"position\":\"?\",\"moves\":\"L\"}\n{\"position\":\"level-1\",\"moves\":\"\"}\n";
    let outcome = Sandbox::new().run_with_input("score bloxorz", lines);
    outcome.assert_exit_status(2, &["line 1"]);
    let [bad, good] = outcome.stdout.lines().collect::<Vec<_>>()[..] else { panic!("{outcome:?}") };
    assert!(bad.starts_with(r#"{"id":"a","status":"unreadable""#) && good.contains("unfinished"));
}

#[test]
fn the_reward_follows_the_moves() {
    let get_reward = |moves| score_reply::<Bloxorz>("SoooooT", moves).reward;
    let attempts = ["RRRR", "RLRRRR", "RRR", "RRRLL", "RRU", "RRRRL", "", "no idea"];
    assert_eq!(attempts.map(get_reward), [1.0, 0.5 + 2.0 / 6.0, 0.375, 0.125, 0.25, 0.5, 0.0, 0.0]);
    assert_eq!(score_reply::<Lunar>("challenge-1", "2:D").reward, 0.0, "the game is lost");
    assert_eq!(score_reply::<Bloxorz>("SooooT", "R").reward, 0.0, "it was never winnable");
}

#[test]
fn a_path_has_one_score_however_it_is_grouped() {
    for (one, two) in [("A:DDLR", "A:DD A:LR"), ("A:DDD", "A:DD A:D"), ("A:DDLU", "A:D A:DL A:U")] {
        let [one, two] =
            [one, two].map(|moves| score_reply::<Klotski>("..../.AA./.AA./..../....", moves));
        assert_eq!(
            (one.status, one.distances, one.reward),
            (two.status, two.distances, two.reward)
        );
    }
}

#[test]
fn a_row_is_scored_in_its_metric_and_keeps_its_fields() {
    let create_row = |metric| json!({ "model": { "size": 1e3 }, "position": "challenge-1", "metric": metric, "moves": SOLUTION, "status": "old" });
    let lines =
        ["moves", "slides", "rolls"].map(|metric| format!("{}\n", create_row(metric))).concat();
    let outcome = Sandbox::new().run_with_input("score lunar", lines);
    outcome.assert_exit_status(2, &["line 3", "`metric`"]);
    let format_prefix = |metric, optimal| {
        format!(
            r#"{{"metric":"{metric}","model":{{"size":1000.0}},"status":"optimal","optimal":{optimal},"#
        )
    };
    let lines = Vec::from_iter(outcome.stdout.lines());
    assert!(
        lines[0].starts_with(&format_prefix("moves", 1))
            && lines[1].starts_with(&format_prefix("slides", 4)),
        "{lines:?}"
    );
}

#[test]
fn the_summary_counts_by_distance() {
    let attempts =
        [("SooT", "RR"), ("SoT", "L"), ("SoooooT", "RR"), ("SooT", "RLRR"), ("SooT", "?")];
    let lines = attempts
        .map(|(position, moves)| format!("{}\n", json!({ "position": position, "moves": moves })));
    let summary = Sandbox::new()
        .run_with_input("score bloxorz --summary --json", lines.concat())
        .parse_json();
    let get_row = |index: usize| {
        let names =
            ["distance", "attempts", "optimal", "solved", "unfinished", "illegal", "unreadable"];
        json!(names.map(|name| &summary["by_distance"][index][name]))
    };
    let expected = [
        json!([2, 3, 1, 1, 0, 0, 1]),
        json!([4, 1, 0, 0, 1, 0, 0]),
        json!([null, 1, 0, 0, 0, 1, 0]),
    ];
    assert_eq!([0, 1, 2].map(get_row), expected);
    assert_eq!((&summary["total"]["attempts"], &summary["reward"]), (&json!(5), &json!(0.4)));
}

#[test]
fn no_reply_stops_the_run_or_leaves_the_summary() {
    let long_reasoning = format!("\"<think>{}</think>RR\"", "x".repeat(2 * MAX_POSITION_BYTES));
    let past_the_limit = format!("\"{}\"", "x".repeat(33 * MAX_POSITION_BYTES));
    let replies: [&[u8]; 8] = [
        long_reasoning.as_bytes(),
        b"\"\xFF\xFE <answer>RR</answer>\"",
        br#""\ud83d <answer>RR</answer>""#,
        past_the_limit.as_bytes(),
        b"NaN",
        b"7",
        b"[1, 2]",
        br#"{"content": "RR"}"#,
    ];
    let lines = replies.map(|reply| [br#"{"position": "SooT", "moves": "#, reply, b"}\n"].concat());
    let summary = Sandbox::new()
        .run_with_input("score bloxorz --summary --json", lines.concat())
        .parse_json();
    let counts = ["distance", "attempts", "optimal", "unreadable"];
    assert_eq!(counts.map(|name| &summary["by_distance"][0][name]), [2, 8, 3, 5]);

    let bad_line =
        Sandbox::new().run_with_input("score bloxorz --summary --json", "{\"position\": 1}");
    bad_line.assert_exit_status(2, &["line 1"]);
    assert!(bad_line.stdout.contains(r#""total":{"attempts":1,"#), "{bad_line:?}");
}

#[test]
fn score_reads_csv_and_copies_its_columns() {
    let csv = "model,position,moves\nm,SooT,\"Sure.\n<answer>R, R</answer>\"\n";
    let score = Sandbox::new().run_with_input("score bloxorz", csv).parse_json();
    assert_eq!([&score["model"], &score["status"]], ["m", "optimal"]);
}

#[test]
fn an_echoed_prompt_is_unreadable() {
    fn check_prompts<P: Puzzle>() {
        for tables in open_each_metric::<P>() {
            for row in tables.export(&Export::default()).unwrap().to_vec().unwrap() {
                let prompt = tables.prompt(&row.position);
                let echoed = tables.score(&row.position, &prompt).unwrap();
                assert_eq!(echoed.status, Status::Unreadable, "{prompt}");
                assert!(prompt.contains(&format!("as few {}", tables.metric())), "{prompt}");
            }
        }
    }
    check_prompts::<Klotski>();
    check_prompts::<Lunar>();
    check_prompts::<Cube>();
    check_prompts::<Bloxorz>();
}

#[track_caller]
fn assert_prompt_contains<P: Puzzle>(position: &str, metric: Metric, phrases: &[&str]) {
    let prompt = open_tables().with_metric(metric).unwrap().prompt(&P::parse(position).unwrap());
    phrases.iter().for_each(|phrase| assert!(prompt.contains(phrase), "{phrase}: {prompt}"));
}

#[test]
fn a_prompt_holds_the_whole_position() {
    assert_prompt_contains::<Klotski>(
        "classic",
        Metric::Steps,
        &["D G H F\nI . . J", ". . . .\n. A A .\n. A A .", "one step"],
    );
    let with_rules = "AA.#/B.C.:...#/..AA;rails;door 1,3;alike BC";
    assert_prompt_contains::<Klotski>(
        with_rules,
        Metric::Slides,
        &["wall", "along its length", "(1, 3)", "straight line"],
    );
    assert_prompt_contains::<Klotski>(
        "AB./...:.../..A;alike AB",
        Metric::Moves,
        &["A and B are alike", "round corners"],
    );
    assert_prompt_contains::<Lunar>(
        "#X.Y#/2...3/#.4.#",
        Metric::Moves,
        &[
            "# X . Y #\n2 . . . 3",
            "X and Y each leave",
            "row 1, column 2",
            "missing cell",
            "run of slides",
        ],
    );
    assert_prompt_contains::<Cube>(
        "c3x3:C18,5+12",
        Metric::Rolls,
        &["# # .\n. . .\n. # #", "row 1, column 2", "the top and the one that a roll left"],
    );
    assert_prompt_contains::<Cube>(
        "t1x2:8008,3",
        Metric::Rolls,
        &["- a V a -\na v a v a\nv a v A v", "row 1, column 1", "all 4 faces"],
    );
    let level = "oSoA/oo~-/oTaB;a: bridge off;A: split 0,0 2,0;B: heavy on a;@: 2,0 0,0 flipped a";
    assert_prompt_contains::<Bloxorz>(
        level,
        Metric::Rolls,
        &[
            "o o o A\no o ~ -",
            "active half is at row 2, column 0",
            "a is a bridge, now on",
            "B is a heavy switch that turns bridge a on",
            "targets are row 0, column 0, and row 2",
            "fragile",
        ],
    );
}
