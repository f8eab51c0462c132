//! `puzzlebase play`

mod screen;
mod session;

use std::io::{self, IsTerminal};
use std::time::Duration;

use anyhow::Result;
use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use screen::{Input, Screen};
use session::Session;

use super::export::{ExportFlags, FlagFilter};
use crate::cli::options::{SpaceOptions, SubjectArgs, usage_error};
use crate::dataset::ExportOption;
use crate::{AnyTablebase, Direction, Export, Selection};

/// The pause between moves while a solution is played back.
const PLAYBACK_INTERVAL: Duration = Duration::from_millis(300);

#[derive(clap::Args)]
#[command(after_help = "Keys: arrows move, Tab selects a piece, H hint, U undo, R restart, \
N new puzzle, S solution, Q quit. New puzzles are at distance 4..15 by default.

Examples:
  puzzlebase play klotski classic
  puzzlebase play lunar --distance 6..8")]
pub struct Args {
    #[command(flatten)]
    pub subject: SubjectArgs,
    #[command(flatten)]
    flags: ExportFlags<Self>,
    #[command(flatten)]
    pub space: SpaceOptions,
}

impl FlagFilter for Args {
    fn includes_option(option: &ExportOption) -> bool {
        option.name == "distance"
    }
}

impl Args {
    pub fn run(&self, tablebase: &AnyTablebase) -> Result<()> {
        if !io::stdout().is_terminal() {
            return Err(usage_error(
                "play needs a terminal; `solve --after` takes moves from a program",
            ));
        }
        let selection =
            self.space.read_selection(tablebase.puzzle(), self.subject.position.as_deref())?;
        let first_position = match &selection {
            Selection::Like(position) | Selection::Reachable(position) => {
                Some(self.space.apply_start(position.clone())?)
            }
            Selection::Scope(_) => None,
        };
        let start = self.space.start.filter(|_| first_position.is_none());
        let request =
            self.flags.apply_to_request(&self.space, Export { selection, ..Export::default() })?;
        let sample_request = Export { start, ..request };
        let mut session = Session::new(tablebase, sample_request, first_position)?;
        let mut screen = Screen::enter_alternate_screen()?;
        loop {
            screen.draw_view(&session.build_view())?;
            match screen.read_input(session.is_playing_solution().then_some(PLAYBACK_INTERVAL))? {
                Input::Resized => {}
                Input::Timeout => session.play_solution_move()?,
                Input::Key(key) if is_quit(key) => return Ok(()),
                Input::Key(_) if session.is_playing_solution() => session.stop_playback(),
                Input::Key(key) => handle_key(&mut session, key.code)?,
            }
        }
    }
}

fn is_quit(key: KeyEvent) -> bool {
    let control = key.modifiers.contains(KeyModifiers::CONTROL);
    matches!(key.code, KeyCode::Esc | KeyCode::Char('q' | 'Q'))
        || control && matches!(key.code, KeyCode::Char('c' | 'd'))
}

fn handle_key(session: &mut Session, key: KeyCode) -> Result<()> {
    let key = if let KeyCode::Char(c) = key { KeyCode::Char(c.to_ascii_lowercase()) } else { key };
    match key {
        KeyCode::Up => session.move_piece(Direction::Up)?,
        KeyCode::Down => session.move_piece(Direction::Down)?,
        KeyCode::Left => session.move_piece(Direction::Left)?,
        KeyCode::Right => session.move_piece(Direction::Right)?,
        KeyCode::Tab | KeyCode::Char(' ') => session.select_next_piece(false),
        KeyCode::BackTab => session.select_next_piece(true),
        KeyCode::Char('h' | '?') => session.show_hint()?,
        KeyCode::Char('u') | KeyCode::Backspace => session.undo_move(),
        KeyCode::Char('r') => session.restart_game(),
        KeyCode::Char('n') => session.start_new_puzzle()?,
        KeyCode::Char('s') => session.play_solution_move()?,
        KeyCode::Char(label) => session.select_piece(label),
        _ => {}
    }
    Ok(())
}
