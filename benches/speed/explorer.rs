//! Look-ups through the explorer's JSON interface, beside a server that does no work at all.

#[path = "../../tests/support/client.rs"]
mod client;

use std::io::{Read, Write};
use std::net::TcpListener;
use std::path::Path;
use std::thread;

use client::{Client, Server};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use puzzlebase::{AnyTablebase, Export, Field};
use serde_json::json;

use crate::{format_number, format_ratio, measure_seconds, print_heading, print_row};

const LOOK_UPS: usize = 4000;
const CONNECTIONS: usize = 4;

/// Gives a fixed answer to whatever it reads, which is as fast as the socket allows.
fn start_baseline_server() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            while stream.read(&mut [0; 4096]).is_ok_and(|bytes| bytes > 0) {
                stream.write_all(b"HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\n{}").unwrap();
            }
        }
    });
    address
}

/// Each request waits for the answer to the last.
fn send_sequentially(address: &str, paths: &[String]) {
    let mut client = Client::connect(address);
    paths.iter().for_each(|path| assert_eq!(client.get(path).0, 200));
}

pub fn bench_lookups(directory: &Path) {
    let (server, bare) =
        (Server::start(env!("CARGO_BIN_EXE_puzzlebase"), directory), start_baseline_server());
    let several = format!("on {CONNECTIONS} connections");
    print_heading(&[
        "look-ups a second",
        "one by one",
        "of a bare socket's",
        &several,
        "500 to a request",
    ]);
    for puzzle in crate::TABLE_PUZZLES {
        let request = Export { fields: vec![Field::Position], ..Export::default() };
        let rows = AnyTablebase::open(puzzle, directory)
            .unwrap()
            .export(&request)
            .unwrap()
            .to_vec()
            .unwrap();
        let positions =
            Vec::from_iter(rows.iter().map(|row| row.position.to_string()).cycle().take(LOOK_UPS));
        let path = |position: &String| {
            format!(
                "/api/{puzzle}/distance?position={}",
                utf8_percent_encode(position, NON_ALPHANUMERIC)
            )
        };
        let paths = Vec::from_iter(positions.iter().map(path));

        let sequential = measure_seconds(|| send_sequentially(&server.address, &paths));
        let baseline = measure_seconds(|| send_sequentially(&bare, &paths));
        let concurrent = measure_seconds(|| {
            thread::scope(|scope| {
                for share in paths.chunks(LOOK_UPS / CONNECTIONS) {
                    scope.spawn(|| send_sequentially(&server.address, share));
                }
            });
        });
        let bodies = Vec::from_iter(
            positions.chunks(500).map(|some| json!({"positions": some}).to_string()),
        );
        let (mut client, path) = (server.connect(), format!("/api/{puzzle}/distances"));
        let batched = measure_seconds(|| {
            bodies.iter().for_each(|body| assert_eq!(client.post(&path, body).0, 200))
        });

        let rate = |seconds: f64| format_number(LOOK_UPS as f64 / seconds);
        print_row(&[
            puzzle,
            &rate(sequential),
            &format_ratio(baseline / sequential),
            &rate(concurrent),
            &rate(batched),
        ]);
    }
}
