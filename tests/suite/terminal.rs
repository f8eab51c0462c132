//! The command in a real pseudo-terminal.

use std::io::{BufRead, BufReader, Read, Write};
use std::num::NonZero;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::common::{BINARY, Sandbox};

const UP: &str = "\x1b[A";
const DOWN: &str = "\x1b[B";
const RIGHT: &str = "\x1b[C";
const LEFT: &str = "\x1b[D";

struct Terminal {
    master: Box<dyn MasterPty + Send>,
    child: Box<dyn Child + Send + Sync>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    display: vt100::Parser,
    modes: String,
}

fn create_command(sandbox: &Sandbox, arguments: &str, no_color: &str) -> CommandBuilder {
    let mut command = CommandBuilder::new(BINARY);
    command.args(arguments.split(' '));
    command.env("PUZZLEBASE_TABLES", &sandbox.tables_directory);
    command.env("TERM", "xterm-256color");
    command.env("NO_COLOR", no_color);
    command
}

impl Terminal {
    fn start(sandbox: &Sandbox, arguments: &str, no_color: &str) -> Self {
        let [rows, cols] = [30, 100].map(|size| NonZero::new(size).unwrap());
        let size = PtySize { rows: rows.get(), cols: cols.get(), ..PtySize::default() };
        let pair = native_pty_system().openpty(size).unwrap();
        let modes = format!("{:?}", pair.master.get_termios());
        let child = pair.slave.spawn_command(create_command(sandbox, arguments, no_color)).unwrap();
        let (mut reader, (sender, output)) = (pair.master.try_clone_reader().unwrap(), channel());
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = reader.read(&mut bytes) {
                let _ = sender.send(bytes[..count].to_vec());
            }
        });
        let (keyboard, display) =
            (pair.master.take_writer().unwrap(), vt100::Parser::new(rows, cols, 0));
        Self { master: pair.master, child, keyboard, output, display, modes }
    }

    fn start_game(arguments: &str) -> Self {
        let mut terminal = Self::start(&Sandbox::new(), &format!("play {arguments}"), "1");
        terminal.press_keys("", "Q: quit");
        terminal
    }

    /// Types `keys`, and reads until the screen shows `expected_text`.
    #[track_caller]
    fn press_keys(&mut self, keys: &str, expected_text: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        while !self.display.screen().contents().contains(expected_text) {
            let Ok(bytes) = self.output.recv_timeout(Duration::from_secs(120)) else {
                panic!("no {expected_text:?} in:\n{}", self.display.screen().contents());
            };
            self.display.process(&bytes);
        }
    }

    fn wait_for_success(self) -> String {
        self.wait_for_exit(false)
    }

    /// Waits for the end, checks that the terminal is as it was, and gives the last output.
    fn wait_for_exit(mut self, signalled: bool) -> String {
        let status = self.child.wait().unwrap();
        assert!(if signalled { status.signal().is_some() } else { status.success() }, "{status}");
        let rest: Vec<u8> = self.output.iter().flatten().collect();
        self.display.process(&rest);
        assert!(!self.display.screen().alternate_screen() && !self.display.screen().hide_cursor());
        assert_eq!(format!("{:?}", self.master.get_termios()), self.modes);
        String::from_utf8_lossy(&rest).into()
    }

    fn quit_game(mut self) {
        self.press_keys("q", "");
        self.wait_for_success();
    }
}

#[test]
fn play_reports_the_distance_after_each_move() {
    let mut game = Terminal::start_game("lunar challenge-1");
    game.press_keys("", "Played: 0 slides   Optimum from here: 4 slides");
    game.press_keys(LEFT, "no robot there would stop it");
    game.press_keys(&format!("2{DOWN}"), "That made the puzzle unsolvable");
    game.press_keys("u", "Undone");
    game.press_keys("h", "Hint: Red: up");
    game.press_keys(UP, "Played: 1 slide   Optimum from here: 3 slides");
    game.press_keys(&[LEFT, DOWN, LEFT].concat(), "Solved in 4 slides, the optimum");
    game.press_keys("r", "Played: 0 slides");
    game.quit_game();
}

#[test]
fn a_wasted_move_is_reported_at_once() {
    let mut game = Terminal::start_game("bloxorz level-1");
    game.press_keys(RIGHT, "A best move");
    game.press_keys(LEFT, "That wasted 2 rolls");
    game.press_keys("s", "Solved in 9 rolls. The optimum is 7");
    game.quit_game();
}

#[test]
fn tab_selects_a_piece_or_a_half() {
    let mut game = Terminal::start_game("klotski classic");
    game.press_keys("", "Piece: G");
    game.press_keys("\t\t", "Piece: I");
    game.press_keys(&[RIGHT, RIGHT].concat(), "Played: 1 move ");
    game.quit_game();
    let mut game = Terminal::start_game("bloxorz SooA/----/oo-o/T--o;A:split,2,0,3,3");
    game.press_keys(&[RIGHT, RIGHT].concat(), "Tab: other half");
    game.press_keys(UP, "it would fall");
    game.press_keys(&format!("\t{UP}"), "Played: 3 rolls");
    game.quit_game();
}

#[test]
fn each_puzzle_samples_at_the_chosen_distance() {
    for puzzle in ["klotski", "lunar", "cube", "bloxorz"] {
        let mut game = Terminal::start_game(&format!("{puzzle} --distance 7"));
        game.press_keys("", "Optimum from here: 7 ");
        game.press_keys("s", "Optimum from here: 6 ");
        game.press_keys(" ", "Your turn");
        game.press_keys("n", "Played: 0 ");
        game.press_keys("", "Optimum from here: 7 ");
        game.quit_game();
    }
}

#[test]
fn the_cube_shows_all_six_faces() {
    let game = Terminal::start_game("cube easiest");
    assert_eq!(game.display.screen().contents().matches('□').count(), 6);
    game.quit_game();
}

#[test]
fn the_terminal_is_restored_however_the_game_ends() {
    let mut game = Terminal::start_game("cube");
    assert!(game.display.screen().alternate_screen());
    game.press_keys("\x03", "");
    game.wait_for_success();
    for signal in ["TERM", "INT", "HUP"] {
        let game = Terminal::start_game("cube");
        Sandbox::new()
            .run_shell(&format!("kill -{signal} {}", game.child.process_id().unwrap()))
            .assert_success();
        game.wait_for_exit(true);
    }
}

#[test]
fn the_game_ends_when_its_terminal_is_closed() {
    let (sandbox, pair) =
        (Sandbox::new(), native_pty_system().openpty(PtySize::default()).unwrap());
    let mut child = pair.slave.spawn_command(create_command(&sandbox, "play cube", "1")).unwrap();
    let screen = BufReader::new(pair.master.try_clone_reader().unwrap());
    assert!(screen.split(b':').flatten().any(|expected_text| expected_text.ends_with(b"Played")));
    drop(pair);
    assert!(!child.wait().unwrap().success());
}

#[test]
fn solve_has_colour_unless_asked_not_to() {
    let sandbox = Sandbox::new();
    let coloured = |no_color| {
        Terminal::start(&sandbox, "solve cube easiest", no_color).wait_for_success().contains(";5;")
    };
    assert_eq!((coloured(""), coloured("1")), (true, false));
}

#[test]
fn long_work_shows_its_depth_positions_and_rate() {
    let sandbox = Sandbox::without_tables();
    let shown = Terminal::start(&sandbox, "generate lunar --threads 1", "").wait_for_success();
    assert!(
        ["depth ", " positions, ", " M/s", "Built"]
            .iter()
            .all(|expected_text| shown.contains(expected_text)),
        "{shown}"
    );
}
