//! The n-puzzle, against published figures and a plain IDA* with the Manhattan distance.

use std::fs;

use puzzlebase::{BuildPolicy, Error, Klotski, NPuzzle, Puzzle, Selection, Tablebase};
use serde_json::json;

use crate::common::{Sandbox, list_file_names, open_tables, run};

/// A board and its goal, independent of the library.
#[derive(Clone)]
struct Board {
    width: usize,
    tiles: Vec<usize>,
    goal: Vec<usize>,
}

impl Board {
    /// A random goal, and a random walk of `move_count` moves from it.
    fn scramble(width: usize, height: usize, move_count: usize, rng: &mut fastrand::Rng) -> Self {
        let mut goal = Vec::from_iter(0..width * height);
        rng.shuffle(&mut goal);
        let (mut board, mut last_tile) = (Self { width, tiles: goal.clone(), goal }, 0);
        for _ in 0..move_count {
            let mut moves = board.list_moves();
            moves.retain(|&(tile, ..)| tile != last_tile);
            (last_tile, _, board) = moves.swap_remove(rng.usize(..moves.len()));
        }
        board
    }

    fn measure_cells(&self, a: usize, b: usize) -> usize {
        (a % self.width).abs_diff(b % self.width) + (a / self.width).abs_diff(b / self.width)
    }

    fn compute_manhattan_distance(&self) -> usize {
        let find_goal = |tile| self.goal.iter().position(|&other| other == tile).unwrap();
        let tiles = self.tiles.iter().enumerate().filter(|&(_, &tile)| tile != 0);
        tiles.map(|(cell, &tile)| self.measure_cells(cell, find_goal(tile))).sum()
    }

    /// Each movable tile in row-major order, with its direction and the board after its move.
    fn list_moves(&self) -> Vec<(usize, char, Self)> {
        let blank = self.tiles.iter().position(|&tile| tile == 0).unwrap();
        let cells = (0..self.tiles.len()).filter(|&cell| self.measure_cells(cell, blank) == 1);
        let move_tile = |cell: usize| {
            let directions = if cell.abs_diff(blank) == 1 { ['L', 'R'] } else { ['U', 'D'] };
            let mut next = self.clone();
            next.tiles.swap(cell, blank);
            (self.tiles[cell], directions[usize::from(cell < blank)], next)
        };
        cells.map(move_tile).collect()
    }

    /// Every solution of `move_count` moves that does not start with `last_tile`, in move order.
    fn list_solutions(&self, move_count: usize, last_tile: usize) -> Vec<Vec<String>> {
        if self.compute_manhattan_distance() > move_count {
            return Vec::new();
        } else if move_count == 0 {
            return vec![Vec::new()];
        }
        let mut solutions = Vec::new();
        for (tile, direction, next) in self.list_moves() {
            if tile != last_tile {
                for rest in next.list_solutions(move_count - 1, tile) {
                    solutions.push([vec![format!("{tile}:{direction}")], rest].concat());
                }
            }
        }
        solutions
    }

    fn list_optimal_solutions(&self) -> Vec<Vec<String>> {
        (0..)
            .map(|move_count| self.list_solutions(move_count, 0))
            .find(|all| !all.is_empty())
            .unwrap()
    }

    fn to_text(&self) -> String {
        let format_row = |row: &[usize]| Vec::from_iter(row.iter().map(usize::to_string)).join(",");
        let format_rows =
            |tiles: &[usize]| Vec::from_iter(tiles.chunks(self.width).map(format_row)).join("/");
        format!("{}:{}", format_rows(&self.tiles), format_rows(&self.goal))
    }
}

fn list_tokens<P: Puzzle>(tables: &Tablebase<P>, text: &str) -> Vec<String> {
    let solution = tables.solve(&P::parse(text).unwrap()).unwrap();
    solution.moves.iter().map(|(played, _)| played.to_string()).collect()
}

#[test]
fn the_8_puzzle_has_the_published_counts() {
    let stats = open_tables::<NPuzzle>().stats(&Selection::default()).unwrap();
    assert_eq!((stats.positions(), stats.unsolvable), (362_880, 181_440));
    assert_eq!(stats.histogram[..8], [1, 2, 4, 8, 16, 20, 39, 62]);
    assert_eq!(stats.histogram[29..], [760, 221, 2]);
}

#[test]
fn solutions_match_a_plain_search_for_any_size_and_goal() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (width, height) in [(2, 2), (2, 4), (4, 3), (2, 6), (3, 5), (4, 4), (4, 5), (5, 5), (6, 6)]
    {
        for move_count in [0, 13, 22] {
            let board = Board::scramble(width, height, move_count, &mut rng);
            let (expected, text) = (board.list_optimal_solutions(), board.to_text());
            let (tables, position) = (Tablebase::in_memory(), NPuzzle::parse(&text).unwrap());
            assert_eq!(list_tokens(&tables, &text), expected[0], "{text}");
            assert_eq!(tables.count_solutions(&position).unwrap(), expected.len().into(), "{text}");
        }
    }
}

#[test]
fn a_game_knows_the_distance_after_every_move() {
    let mut rng = fastrand::Rng::with_seed(2);
    let mut board = Board::scramble(4, 4, 14, &mut rng);
    let mut game = Tablebase::in_memory().game(NPuzzle::parse(&board.to_text()).unwrap()).unwrap();
    for _ in 0..12 {
        let (tile, direction, next) = rng.choice(board.list_moves()).unwrap();
        game.play_text(&format!("{tile}:{direction}")).unwrap();
        assert_eq!(game.distance(), Some(next.list_optimal_solutions()[0].len() as u32));
        board = next;
    }
}

#[test]
fn korfs_first_instance_has_one_answer_for_any_tables_threads_and_puzzle() {
    let sandbox = Sandbox::without_tables();
    let solve = |arguments: &str| sandbox.run(&format!("solve {arguments} --json")).parse_json();
    let answer = solve("n-puzzle korf-1 --threads 2");
    assert_eq!(answer["distance"], 57);
    assert_eq!(solve("n-puzzle korf-1 --threads 1"), answer);

    // Sliding blocks use the same tables, and label the tiles from 10 on with letters.
    let table_names = list_file_names(&sandbox.tables_directory);
    let text = answer["position"].as_str().unwrap();
    let respell_token = |token: String| {
        let (label, direction) = token.split_once(':').unwrap();
        format!("{}:{direction}", u32::from_str_radix(label, 36).unwrap())
    };
    let tokens = list_tokens(&Tablebase::<Klotski>::open(&sandbox.tables_directory), text);
    assert_eq!(json!(Vec::from_iter(tokens.into_iter().map(respell_token))), answer["solution"]);
    assert_eq!(list_file_names(&sandbox.tables_directory), table_names);

    // A new process solves this with its tiny tables, and one that has searched with the others.
    let (tables, near_goal) = (
        Tablebase::<NPuzzle>::open(&sandbox.tables_directory),
        "5,1,7,3/9,2,11,4/13,6,15,8/0,10,14,12",
    );
    let expected = list_tokens(&tables, near_goal);
    assert_eq!(tables.distance(&NPuzzle::parse(text).unwrap()).unwrap(), Some(57));
    assert_eq!(list_tokens(&tables, near_goal), expected);

    let path = sandbox.tables_directory.join("n-puzzle-4x4-blank-0-pattern-9-12-13.pzb");
    assert!(sandbox.run("list n-puzzle").assert_success().contains("pattern-9-12-13"));
    assert!(tables.verify_file(&path).unwrap().positions >= 16 * 15 * 14);
    let mut bytes = fs::read(&path).unwrap();
    Tablebase::<NPuzzle>::in_memory().add_table(bytes.clone()).unwrap();
    bytes[100] ^= 1;
    fs::remove_file(&path).unwrap();
    fs::write(&path, bytes).unwrap();
    sandbox.run("solve n-puzzle korf-1").assert_exit_status(1, &["damaged"]);
}

#[test]
fn the_table_of_a_pattern_that_no_tier_uses_still_verifies() {
    let path = "tests/fixtures/patterns/n-puzzle-4x4-blank-0-pattern-1-2-4-5.pzb";
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    assert_eq!(Tablebase::<NPuzzle>::in_memory().verify_file(&path).unwrap().positions, 58_608);
}

#[test]
fn odd_permutations_are_unsolvable_without_a_table() {
    let sandbox = Sandbox::without_tables();
    let positions = "14-15\n2,1,3,4/5,6,7,8/9,10,11,0\n";
    assert_eq!(
        sandbox.run_with_input("query n-puzzle", positions).assert_success(),
        "unsolvable\nunsolvable\n"
    );
    assert!(list_file_names(&sandbox.tables_directory).is_empty());
}

#[test]
fn a_read_only_tablebase_does_not_search() {
    let tables = Tablebase::in_memory().with_build_policy(BuildPolicy::Never);
    assert!(matches!(tables.distance(&NPuzzle::parse("korf-1").unwrap()), Err(Error::Missing(_))));
}

#[test]
fn pasted_forms_give_the_same_position() {
    let forms = [
        "3\n 4  1  3 \n 7  2  6 \n 0  5  8 \n",
        "3x3\n4 1 3 7 2 6 _ 5 8",
        "3 3\r\n4\t1\t3\r\n7\t2\t6\r\n.\t5\t8\r\n",
        "4 1 3 7 2 6 - 5 8",
        "4\n1\n3\n7\n2\n6\n0\n5\n8",
        "[4, 1, 3, 7, 2, 6, 0, 5, 8]",
        "board = [[4, 1, 3],\n [7, 2, 6],\n [0, 5, 8]]",
        "((4, 1, 3), (7, 2, 6), (0, 5, 8))",
        "[[4 1 3]\n [7 2 6]\n [0 5 8]]",
        "# This puzzle is solvable\n3\n4 1 3\n7 2 6\n0 5 8",
        "```\n4 1 3\n7 2 6\n_ 5 8\n```",
        "| 4 | 1 | 3 |\n| 7 | 2 | 6 |\n| 0 | 5 | 8 |",
        "413/726/058",
        "413726058",
        "4,1,3/7,2,6/0,5,8:1,2,3/4,5,6/7,8,0",
    ];
    for text in forms {
        let position = NPuzzle::parse(text).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!(position.to_string(), "4,1,3/7,2,6/0,5,8", "{text}");
    }
    // The first row of a narrow board is not a size line.
    assert_eq!(NPuzzle::parse("2 3\n0 1\n4 5\n6 7").unwrap().to_string(), "2,3/0,1/4,5/6,7");
    let position = NPuzzle::parse("korf-1").unwrap();
    assert_eq!(NPuzzle::parse(&position.to_native()).unwrap(), position);
}

#[test]
fn invalid_boards_name_their_cause() {
    let cases = [
        ("1,2,3/4,5,6/7,8,8", "tile 8 appears more than once"),
        ("1,2,3/4,5,6/7,0,_", "more than one blank"),
        ("1,2,3/4,5,6/7,8,9", "but no 9"),
        ("1,2,3/4,5,6/7,99999999999999999999,0", "but no 9999"),
        ("1,2,3/4,5/6,7,0", "row 1 (from 0) is 2"),
        ("1 2 3 4 5 0", "must be a square"),
        ("4\n1 2 3\n4 5 6\n7 8 0", "the size line gives 4"),
        ("1,2/3,x", "`x` is not"),
        ("1,2/3,0:1,2,3/4,5,0", "the goal is 3x2"),
        ("1,2/3,0:", "in the goal, there are no tiles"),
        ("1,2,3,4,5,6,7/8,9,10,11,12,13,0", "from 2 to 6"),
    ];
    for (text, expected) in cases {
        let message = NPuzzle::parse(text).unwrap_err().to_string();
        assert!(message.contains(expected), "{text}: {message}");
    }
}

#[test]
fn boards_are_drawn_with_aligned_numbers() {
    let drawing = NPuzzle::parse("1,2,3,4/5,0,7,8/9,6,10,11").unwrap().draw(None);
    assert_eq!(drawing.to_text(), " 1  2  3  4\n 5  .  7  8\n 9  6 10 11");
    assert!(drawing.to_svg().contains(">11</text>"));
}

#[test]
fn score_judges_numbered_moves() {
    let position = "1,2,3,4/5,6,7,8/9,10,11,12/0,13,14,15";
    let cases = [
        ("13:L 14:L 15:L", "optimal", json!([2, 1, 0])),
        ("9:D 9:U 13:L", "unfinished", json!([4, 3, 2])),
        ("13:L 15:L", "illegal", json!([2])),
        ("16:L", "illegal", json!([])),
    ];
    for (moves, status, distances) in cases {
        let attempt = json!({ "position": position, "moves": moves });
        let score = Sandbox::without_tables()
            .run_with_input("score n-puzzle", attempt.to_string())
            .parse_json();
        assert_eq!((&score["status"], &score["distances"]), (&json!(status), &distances));
    }
}

#[test]
fn another_position_can_be_the_goal() {
    let start = "solve n-puzzle 1,2,3,4/5,6,7,8/9,10,11,0 --json --to";
    let answer = run(&format!("{start} 1,2,3,4/5,6,0,7/9,10,11,8")).parse_json();
    assert_eq!(answer["solution"], json!(["8:D", "7:R"]));
    run(&format!("{start} 1,2/3,0")).assert_exit_status(2, &["is a 2x2 board, not 4x3"]);
}

#[test]
fn exported_scrambles_have_true_distances_and_do_not_leak() {
    let sandbox = Sandbox::without_tables();
    let export = "export n-puzzle --size 4x4 --distance 10..19 --count 40";
    let rows = sandbox.run(&format!("{export} --threads 1")).parse_json_lines();
    assert_eq!(sandbox.run(&format!("{export} --threads 3")).parse_json_lines(), rows);
    assert_eq!(rows.len(), 40);
    sandbox.run(&format!("{export} --split train=0.5,test=0.5 --out set")).assert_success();

    // Checks a split's rows, and lists the positions that their solutions pass through.
    let replay_split = |name: &str| {
        let mut paths = Vec::new();
        for line in sandbox.read_text(name).lines() {
            let row: serde_json::Value = serde_json::from_str(line).unwrap();
            let words = row["position"].as_str().unwrap().split([',', '/']);
            let tiles = words.map(|word| word.parse().unwrap()).collect();
            let mut board = Board { width: 4, tiles, goal: (1..16).chain([0]).collect() };
            // A split chooses among the optimal solutions by their endings, not by move order.
            let solution: Vec<String> = serde_json::from_value(row["solution"].clone()).unwrap();
            assert!(board.list_optimal_solutions().contains(&solution), "{row}");
            assert_eq!(row["distance"], json!(solution.len()));
            let mut path = Vec::new();
            for token in solution {
                path.push(board.tiles.clone());
                let mut moves = board.list_moves().into_iter();
                board = moves
                    .find(|(tile, direction, _)| token == format!("{tile}:{direction}"))
                    .unwrap()
                    .2;
            }
            paths.push(path);
        }
        paths
    };
    let (train, test) = (replay_split("set/train.jsonl").concat(), replay_split("set/test.jsonl"));
    assert_eq!(test.len(), 20);
    assert!(test.iter().all(|path| !train.contains(&path[0])));
}

#[test]
fn a_large_board_has_no_statistics() {
    run("stats n-puzzle --size 4x4").assert_exit_status(1, &["no table would fit"]);
}
