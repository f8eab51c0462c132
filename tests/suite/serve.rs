//! The HTTP API, over a socket. `tests/page` tests the page itself.

#[path = "../support/client.rs"]
mod client;

use std::collections::BTreeSet;
use std::time::Duration;

use client::{Client, Server};
use puzzlebase::PUZZLES;
use serde_json::{Value, json};

use crate::common::{BINARY, Sandbox, TABLES, list_file_names, run};

fn start_server() -> Server {
    Server::start(BINARY, &TABLES)
}

/// Posts `parameters`, asserts that the status is 200, and parses the body.
#[track_caller]
fn call_api(client: &mut Client, path: &str, parameters: Value) -> Value {
    let (status, body) = client.post(&format!("/api/{path}"), &parameters.to_string());
    assert_eq!(status, 200, "{path} {parameters}: {body}");
    serde_json::from_str(&body).unwrap()
}

fn as_array(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

#[test]
fn distances_are_the_published_ones_by_query_string_and_by_body() {
    let server = start_server();
    let mut client = server.connect();
    // The second response comes from a table that is open by then.
    for _ in 0..2 {
        let response = client.get("/api/cube/distance?position=c4x4%2312345");
        assert_eq!(response, client.get("/api/cube/distance?position=c4x4:205E,4"));
        let response = client.get("/api/cube/distance?position=c4x4:C710,10");
        assert_eq!(response, (200, r#"{"distance":6}"#.into()));
    }
    let quzzle = json!({"position": "quzzle", "metric": "steps"});
    assert_eq!(call_api(&mut client, "klotski/distance", quzzle)["distance"], 115);
    let distances =
        call_api(&mut client, "bloxorz/distances", json!({"positions": ["level-1", "SoT", "?"]}));
    assert_eq!(as_array(&distances)[..2], [json!({"distance": 7}), json!({"distance": null})]);
    assert!(distances[2]["error"].is_string());
}

#[test]
fn board_lists_the_same_moves_as_the_moves_endpoint_with_their_paths() {
    let server = start_server();
    let mut client = server.connect();
    let starts = [
        ("klotski", "AAB./..B./C...:..../..../..AA"),
        ("lunar", "challenge-1"),
        ("cube", "t1x2#1"),
        ("bloxorz", "splitter"),
    ];
    for (puzzle, start) in starts {
        let mut call_api = |endpoint, position: &Value| {
            call_api(&mut client, &format!("{puzzle}/{endpoint}"), json!({"position": position}))
        };
        let solution = call_api("solve", &json!(start));
        let mut position = solution["position"].clone();
        for (played, next) in
            as_array(&solution["solution"]).iter().zip(as_array(&solution["positions"]))
        {
            let (board, scored_moves) =
                (call_api("board", &position), call_api("moves", &position));
            let list_results = |moves| {
                Vec::from_iter(as_array(moves).iter().map(|m| (&m["move"], &m["position"])))
            };
            assert_eq!(list_results(&board["moves"]), list_results(&scored_moves));
            let index =
                as_array(&scored_moves).iter().position(|legal| legal["move"] == *played).unwrap();
            assert_eq!(
                (&scored_moves[index]["verdict"], &scored_moves[index]["position"]),
                (&json!("best"), next)
            );

            let (end, after) =
                (as_array(&board["moves"][index]["path"]).last().unwrap(), call_api("board", next));
            assert!(
                as_array(&after["pieces"]).iter().any(|piece| piece["cells"] == *end),
                "{played}"
            );
            position = next.clone();
        }
        assert_eq!(call_api("board", &position)["solved"], true);
    }
}

#[test]
fn the_target_of_a_roll_onto_a_splitter_is_the_splitter() {
    let server = start_server();
    let position = json!({"position": "oooAoT/oooooo;A: split 1,0 1,5;@: 0,1 0,2"});
    let board = call_api(&mut server.connect(), "bloxorz/board", position);
    let find_move =
        |token| as_array(&board["moves"]).iter().find(|legal| legal["move"] == token).unwrap();
    assert_eq!(find_move("R")["target"], json!([[3, 0]]));
    assert_eq!(find_move("R")["path"], json!([[[0, 1]]]));
    assert_eq!(find_move("D")["target"], json!([[1, 1], [2, 1]]));
}

#[test]
fn new_levels_are_sampled_by_distance() {
    let server = start_server();
    let mut client = server.connect();
    let puzzles = call_api(&mut client, "puzzles", json!({}));
    assert_eq!(as_array(&puzzles).len(), PUZZLES.len());
    let bloxorz = as_array(&puzzles).iter().find(|puzzle| puzzle["name"] == "bloxorz").unwrap();
    let mut options = bloxorz["spaces"][1]["options"].clone();
    assert_eq!(call_api(&mut client, "bloxorz/stats", options.clone())["generated"], true);
    options["distance"] = json!("9..10");
    let distances = [0, 1].map(|seed| {
        options["seed"] = json!(seed);
        let level = call_api(&mut client, "bloxorz/deal", options.clone());
        call_api(&mut client, "bloxorz/distance", level)["distance"].take()
    });
    assert_eq!(distances, [9, 10]);
}

#[test]
fn each_tool_makes_the_draft_that_its_help_describes() {
    let server = start_server();
    let mut client = server.connect();
    let cases = [
        ("klotski", "A.B/...:..A/...", "piece [[0,0],[0,1]]", "A.B/A..:.../..."),
        ("klotski", "A.B/...:..A/...", "goal [[0,0],[2,0]]", "A.B/...:.../..."),
        // A diagonal stroke fills its rectangle, and a lone 2x2 piece gets the default goal.
        (
            "klotski",
            "..../..../..../..../....:..../..../..../..../....",
            "piece [[0,0],[1,1]]",
            "AA../AA../..../..../....:..../..../..../.AA./.AA.",
        ),
        (
            "klotski",
            "AA../AA../..../..../....:..../..../..../.AA./.AA.",
            "goal [[0,0],[1,3]]",
            "AA../AA../..../..../....:..../..../..../..../....",
        ),
        (
            "klotski",
            "AA../AA../..../..../....:..../..../..../..../....",
            "piece [[3,0]]",
            "AA.B/AA../..../..../....:..../..../..../..../....",
        ),
        ("klotski", ".../...:.../...", "piece [[0,0],[2,0],[1,0],[1,1]]", "AAA/.A.:.../..."),
        ("klotski", "ABB/...:.../A..", "narrower []", "A./..:../A."),
        ("klotski", "A.B/...:..A/...", "door [[1,1]]", "A.B/...:..A/...;door 1,1"),
        ("klotski", "A.B/...:..A/...", "alike [[0,0],[2,0]]", "A.B/...:..A/...;alike AB"),
        ("klotski", "A.B/...:..A/...;alike AB", "erase [[2,0]]", "A../...:..A/..."),
        ("klotski", "AA./...:.AA/...", "rails []", "AA./...:.AA/...;rails"),
        ("lunar", "1../.../..2", "wider []", ".1.../...../...2."),
        ("lunar", "1../.../..2", "move [[0,0],[2,2]]", "2../.../..1"),
        ("lunar", "X../.../..Y", "red [[1,0]]", "11./.../..1"),
        ("cube", "c4x4:C710,10", "wider []", "c5x4:C3840,12"),
        ("cube", "c4x4:C710,10", "paint [[6,1]]", "c4x4:C710,10+02"),
        ("bloxorz", "SoaT/;a: bridge on", "bridge [[2,0]]", "SoaT/;a: bridge off"),
        (
            "bloxorz",
            "SAaT/;a: bridge on;A: soft on a",
            "soft switch [[1,0],[2,0]]",
            "SAaT/;a: bridge on;A: soft off a",
        ),
        ("bloxorz", "SAaT/;a: bridge on;A: soft on a", "erase [[2,0]]", "So-T/"),
        // An edit leaves the block of a game in progress where it is.
        ("bloxorz", "o~~T/----;@: 0,1 0,2", "floor [[0,1]]", "o~~T/o---;@: 0,1 0,2"),
        ("bloxorz", "o~~T/;@: 0,1 0,2", "start [[0,0]]", "S~~T/"),
        ("bloxorz", "o~~T/;@: 0,1 0,2", "move [[2,0],[0,0]]", "S~~T/"),
        ("bloxorz", "ooaT/;a: bridge on;@: 0,0 flipped a", "erase [[2,0]]", "oo-T/;@: 0,0"),
        ("bloxorz", "SoT/---", "splitter [[1,0],[0,1],[2,1]]", "SAT/o-o;A: split 1,0 1,2"),
        ("bloxorz", "SAT/o-o;A: split 1,0 1,2", "shorter []", "SoT/"),
    ];
    for (puzzle, draft, edit, expected) in cases {
        let (tool, cells) = edit.rsplit_once(' ').unwrap();
        let edit = json!({"draft": draft, "tool": tool, "cells": cells});
        assert_eq!(
            call_api(&mut client, &format!("{puzzle}/edit"), edit)["draft"],
            expected,
            "{tool}"
        );
    }
}

#[test]
fn a_level_that_lacks_its_start_or_hole_is_drawn_at_any_size() {
    let server = start_server();
    let mut client = server.connect();
    for (width, height) in [(1, 1), (3, 98), (3, 99), (100, 100)] {
        for (first, blocks) in [("o", 0), ("T", 0), ("S", 1)] {
            let draft = ("o".repeat(width) + "/").repeat(height).replacen('o', first, 1);
            let view = call_api(&mut client, "bloxorz/edit", json!({"draft": draft}));
            assert!(view["problem"].is_string());
            let figures = as_array(&view["drawing"]["figures"]).len();
            assert_eq!(figures, width * height + blocks, "{first} on {width}x{height}");
        }
    }
}

#[test]
fn random_edits_leave_a_draft_that_is_drawn_and_round_trips() {
    let (server, mut random) = (start_server(), fastrand::Rng::with_seed(15));
    let mut client = server.connect();
    let puzzles = call_api(&mut client, "puzzles", json!({}));
    let titles = Vec::from_iter(as_array(&puzzles).iter().map(|json| &json["title"]));
    for expected in ["Klotski", "Rush Hour", "N-puzzle"] {
        assert!(titles.iter().any(|&title| title == expected), "{expected} is not in {titles:?}");
    }
    let editable =
        PUZZLES.iter().zip(as_array(&puzzles)).filter(|(_, json)| json["editable"] == true);
    for (puzzle, _) in editable {
        let (path, mut used_tools) = (format!("{}/edit", puzzle.name), BTreeSet::new());
        let mut view = Value::Null;
        for step in 0..1500 {
            if step % 30 == 0 {
                let built_in = random.choice(puzzle.built_in()).unwrap();
                view = call_api(&mut client, &path, json!({"position": built_in.name}));
            }
            let resizers =
                ["wider", "narrower", "taller", "shorter"].map(|name| json!({"name": name}));
            let tools = [as_array(&view["tools"]), &resizers].concat();
            let tool = random.choice(&tools).unwrap();
            let count = match tool["gesture"].as_str() {
                Some("stroke") => random.usize(1..4),
                _ => tool["prompts"].as_array().map_or(0, Vec::len),
            };
            let cells = Vec::from_iter((0..count).map(|_| random.choice(as_array(&view["cells"]))));
            let edit = json!({"draft": view["draft"], "tool": tool["name"], "cells": cells});
            let (status, body) = client.post(&format!("/api/{path}"), &edit.to_string());
            if status == 400 {
                continue;
            }
            assert_eq!(status, 200, "{edit}: {body}");
            used_tools.insert(tool["name"].to_string());
            view = serde_json::from_str(&body).unwrap();
            assert_eq!(
                call_api(&mut client, &path, json!({"draft": view["draft"]})),
                view,
                "{edit}"
            );
            match view["position"].as_str() {
                Some(text) => assert_eq!(puzzle.parse(text).unwrap().to_string(), text, "{edit}"),
                None => assert!(view["problem"].is_string()),
            }
            let is_void = view["draft"].as_str().unwrap().chars().all(|c| "-/".contains(c));
            assert_eq!(as_array(&view["drawing"]["figures"]).is_empty(), is_void, "{edit}");
        }
        assert!(used_tools.len() + 1 >= as_array(&view["tools"]).len() + 4, "{used_tools:?}");
    }
}

#[test]
fn exports_and_statistics_match_the_command() {
    let server = start_server();
    let mut client = server.connect();
    let (_, rows) = client.get("/api/cube/export?count=20&distance=9..12&unique&seed=3&format=csv");
    assert_eq!(
        rows,
        run("export cube --count 20 --distance 9..12 --unique --seed 3 --format csv")
            .assert_success()
    );
    assert_eq!(
        call_api(&mut client, "cube/stats", json!({})),
        run("stats cube --instances --json").parse_json()
    );
    assert_eq!(
        call_api(&mut client, "cube/hardest", json!({"position": "easiest"}))["distance"],
        17
    );
    let sample = call_api(&mut client, "cube/deal", json!({"distance": 12, "seed": 5}));
    assert_eq!(call_api(&mut client, "cube/distance", sample)["distance"], 12);

    let (status, error) = client.get("/api/cube/stats?size=7x7");
    let command = &serde_json::from_str::<Value>(&error).unwrap()["command"];
    assert!(status == 422 && command.as_str().unwrap().starts_with("puzzlebase generate cube"));
}

#[test]
fn an_invalid_request_gets_its_status_and_its_cause() {
    let server = start_server();
    let cases = [
        ("/api/cube/distance", 400, "`position` is missing"),
        ("/api/cube/distance?position=easiest&metrik=rolls", 400, "`metrik`"),
        ("/api/cube/distance?position=easiest&position=easiest", 400, "twice"),
        ("/api/cube/distance?position=easiest&metric=steps", 400, "cube has rolls"),
        ("/api/bloxorz/solve?position=data/bloxorz.txt", 400, ""),
        ("/api/cube/export?count=10001", 400, "at most 10,000"),
        ("/api/cube/export?all", 400, "no limit"),
        ("/api/cube/export?out=set.csv", 400, "`out`"),
        ("/api/lunar/edit?draft=1../..&tool=clear", 400, "one length"),
        ("/api/lunar/edit?draft=1../&tool=red&cells=[[3,0]]", 400, "on the board"),
        ("/api/lunar/edit?draft=1../&tool=move&cells=[[0,0]]", 400, "must hold 2"),
        ("/api/chess/distance", 404, "nothing"),
        ("/../Cargo.toml", 404, "nothing"),
    ];
    let mut client = server.connect();
    for (path, status, cause) in cases {
        let response = client.get(path);
        assert!(response.0 == status && response.1.contains(cause), "{path}: {response:?}");
    }
    assert_eq!(client.post("/api/cube/distance", "[]").0, 400);
    assert_eq!(client.post("/api/cube/distance", &" ".repeat(256_001)).0, 413);
}

#[test]
fn an_invalid_option_is_named_in_its_own_field() {
    let server = start_server();
    let (_, body) = server.connect().get("/api/cube/export?per_distance=101");
    let error: Value = serde_json::from_str(&body).unwrap();
    assert_eq!(error["option"], "per_distance");
    assert_eq!(error["problem"], "can be at most 100 in a download");
}

#[test]
fn the_limit_on_a_request_head_is_64_kb() {
    let server = start_server();
    for (head_bytes, status) in [(64_000, 200), (64_001, 431)] {
        let start = "GET /api/progress HTTP/1.1\r\nHost: localhost\r\nPadding: ";
        let request = format!("{start}{}\r\n\r\n", "x".repeat(head_bytes - start.len() - 4));
        assert_eq!(server.connect().send_request(&request).0, status, "{head_bytes} bytes");
    }
}

#[test]
fn a_connection_past_the_limit_closes_the_longest_idle_one() {
    let server = start_server();
    let mut idle_clients = Vec::from_iter((0..130).map(|_| server.connect()));
    assert_eq!(server.connect().get("/api/progress").0, 200);
    assert_eq!(idle_clients[0].read_until_closed(), b"");
    assert_eq!(idle_clients[129].get("/api/progress").0, 200);
}

#[test]
fn requests_from_other_origins_are_forbidden() {
    let server = start_server();
    let cases = [
        ("Host: localhost:9", 200),
        ("Host: localhost:9\r\nOrigin: http://localhost:9\r\nSec-Fetch-Site: same-origin", 200),
        ("Accept: */*", 403),
        ("Host: puzzles.example", 403),
        ("Host: localhost.example:9", 403),
        ("Host: localhost:9\r\nOrigin: http://localhost:10", 403),
        ("Host: localhost:9\r\nOrigin: null", 403),
        ("Host: localhost:9\r\nSec-Fetch-Site: cross-site", 403),
    ];
    for (headers, status) in cases {
        let request = format!("GET /api/puzzles HTTP/1.1\r\n{headers}\r\n\r\n");
        assert_eq!(server.connect().send_request(&request).0, status, "{headers}");
    }
}

#[test]
fn a_port_in_use_is_an_error() {
    let server = start_server();
    let port = server.address.rsplit_once(':').unwrap().1;
    run(&format!("serve --port {port}")).assert_exit_status(1, &["cannot listen", port]);
}

/// Requests `path`, and calls `disconnect` once a table is being built. Returns the names of the
/// table files that exist when the server is idle again.
fn list_tables_after_disconnect(path: &str, disconnect: fn(Client)) -> Vec<String> {
    let sandbox = Sandbox::without_tables();
    let server = Server::start(BINARY, &sandbox.tables_directory);
    let (mut requester, mut monitor) = (server.connect(), server.connect());
    let mut wait_until = |is_busy: bool| {
        let mut polls = (0..60_000).inspect(|_| std::thread::sleep(Duration::from_millis(2)));
        assert!(polls.any(|_| monitor.get("/api/progress").1.contains("building") == is_busy));
    };
    requester.write_request(&format!("GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n"));
    wait_until(true);
    disconnect(requester);
    wait_until(false);
    list_file_names(&sandbox.tables_directory)
        .into_iter()
        .filter(|name| name.ends_with(".pzb"))
        .collect()
}

#[test]
fn disconnecting_cancels_a_build() {
    let path = "/api/klotski/stats?position=climb-12";
    let half_close = |mut client: Client| {
        client.half_close();
        assert_eq!(client.read_until_closed(), b"");
    };
    assert_eq!(list_tables_after_disconnect(path, drop), [""; 0]);
    assert_eq!(list_tables_after_disconnect(path, half_close), [""; 0]);
}

#[test]
fn disconnecting_does_not_cancel_the_build_of_a_standard_table() {
    assert_eq!(
        list_tables_after_disconnect("/api/klotski/distance?position=classic", drop).len(),
        1
    );
}
