//! The state of a game at the keyboard, and the feedback on each move.

use std::hash::{BuildHasher, RandomState};

use anyhow::Result;

use crate::cli::options::usage_error;
use crate::drawing::Drawing;
use crate::{AnyGame, AnyPosition, AnyTablebase, Direction, Error, Export, Move, Mover, Verdict};

const DEFAULT_DISTANCES: std::ops::RangeInclusive<u32> = 4..=15;

/// The kind of a feedback message, which sets its colour.
#[derive(Clone, Copy)]
pub enum Severity {
    Plain,
    Good,
    Warning,
    Bad,
}

/// Everything that the screen shows.
pub struct View {
    pub title: String,
    pub legend: &'static str,
    pub drawing: Drawing,
    pub status: String,
    pub message: (Severity, String),
    pub keys: String,
}

pub struct Session<'a> {
    tablebase: &'a AnyTablebase,
    sample_request: Export<AnyPosition>,
    game: AnyGame,
    /// The game before each key press, with the piece that was selected.
    history: Vec<(AnyGame, Mover)>,
    mover: Mover,
    message: (Severity, String),
    is_playing_solution: bool,
}

/// A random instance at a random one of the distances, if there is any.
fn sample_position(
    tablebase: &AnyTablebase,
    sample_request: &Export<AnyPosition>,
) -> Result<Option<AnyPosition>> {
    let seed = RandomState::new().hash_one(());
    // The default distances are only a preference.
    for distance in [
        sample_request.distance.clone().or(Some(DEFAULT_DISTANCES)),
        sample_request.distance.clone(),
    ] {
        if let Some(position) =
            tablebase.sample_one(&Export { seed, distance, ..sample_request.clone() })?
        {
            return Ok(Some(position));
        }
    }
    Ok(None)
}

impl<'a> Session<'a> {
    pub fn new(
        tablebase: &'a AnyTablebase,
        sample_request: Export<AnyPosition>,
        first: Option<AnyPosition>,
    ) -> Result<Self> {
        let first =
            if first.is_some() { first } else { sample_position(tablebase, &sample_request)? };
        let game = tablebase
            .game(&first.ok_or_else(|| usage_error("there is no puzzle at that distance"))?)?;
        let message = (Severity::Plain, String::new());
        let mut session = Self {
            tablebase,
            sample_request,
            game,
            history: vec![],
            mover: Mover::Same,
            message,
            is_playing_solution: false,
        };
        session.restart_game();
        Ok(session)
    }

    fn set_message(&mut self, severity: Severity, message: impl Into<String>) {
        self.message = (severity, message.into());
    }

    pub fn start_new_puzzle(&mut self) -> Result<()> {
        match sample_position(self.tablebase, &self.sample_request)? {
            None => {
                self.set_message(Severity::Warning, "There is no other puzzle at that distance.")
            }
            Some(position) => {
                (self.game, self.history) = (self.tablebase.game(&position)?, Vec::new());
                self.restart_game();
            }
        }
        Ok(())
    }

    pub fn restart_game(&mut self) {
        if let Some((first, _)) = self.history.drain(..).next() {
            self.game = first;
        }
        self.mover = self.list_movable_pieces()[0];
        self.set_message(Severity::Plain, "");
    }

    pub fn undo_move(&mut self) {
        let last = self.history.pop();
        self.set_message(
            Severity::Plain,
            if last.is_some() { "Undone." } else { "There is nothing to undo." },
        );
        if let Some(last) = last {
            (self.game, self.mover) = last;
        }
    }

    /// The pieces that can move, or all of them if none can.
    fn list_movable_pieces(&self) -> Vec<Mover> {
        let all = self.game.position().movers();
        let can_move = |&mover: &Mover| {
            Direction::ALL.into_iter().any(|to| self.game.clone().play_step(mover, to).is_ok())
        };
        let free: Vec<Mover> = all.iter().copied().filter(can_move).collect();
        if free.is_empty() { all } else { free }
    }

    pub fn select_next_piece(&mut self, backwards: bool) {
        let (mut all, free) = (self.game.position().movers(), self.list_movable_pieces());
        if backwards {
            all.reverse();
        }
        let after = all.iter().position(|&mover| mover == self.mover).map_or(0, |at| at + 1);
        all.rotate_left(after);
        self.mover = all.into_iter().find(|mover| free.contains(mover)).unwrap_or(self.mover);
    }

    pub fn select_piece(&mut self, key: char) {
        let position = self.game.position();
        let mover = position.parse_mover(&key.to_string());
        self.mover = mover.filter(|mover| position.movers().contains(mover)).unwrap_or(self.mover);
    }

    pub fn move_piece(&mut self, to: Direction) -> Result<()> {
        let mover = self.mover;
        self.try_move(|game| game.play_step(mover, to))
    }

    fn try_move(&mut self, play: impl FnOnce(&mut AnyGame) -> crate::Result<()>) -> Result<()> {
        let before = self.game.clone();
        match play(&mut self.game) {
            Err(Error::Illegal { why, .. }) => {
                self.set_message(Severity::Warning, format!("No: {why}."))
            }
            outcome => {
                outcome?;
                self.history.push((before, self.mover));
                if self.mover == Mover::Other {
                    self.mover = Mover::Same;
                } else if !self.game.position().movers().contains(&self.mover) {
                    self.select_next_piece(false);
                }
                self.message = self.evaluate_last_move();
            }
        }
        Ok(())
    }

    /// What the last move did to the distance.
    fn evaluate_last_move(&self) -> (Severity, String) {
        let (metric, played) = (self.tablebase.metric(), self.game.distances().len() as u32);
        if self.game.distance() == Some(0) {
            let comparison = match self.game.optimal().filter(|&best| best < played) {
                Some(best) => format!(". The optimum is {best}."),
                None => ", the optimum!".into(),
            };
            return (
                Severity::Good,
                format!("Solved in {}{comparison} N starts another.", metric.format_count(played)),
            );
        }
        match self.game.verdict() {
            Some(Verdict::Best) => (Severity::Good, "A best move.".into()),
            Some(Verdict::Wasteful { wasted }) => {
                let pending =
                    if self.game.moves_can_continue() { ", if the piece stops there" } else { "" };
                (
                    Severity::Warning,
                    format!("That wasted {}{pending}.", metric.format_count(wasted)),
                )
            }
            Some(Verdict::Losing) => {
                (Severity::Bad, "That made the puzzle unsolvable. U undoes it.".into())
            }
            Some(Verdict::Hopeless) | None => (Severity::Bad, "The puzzle is unsolvable.".into()),
        }
    }

    /// The first move of a solution, with its piece selected. If there is none, says why.
    fn select_best_move(&mut self) -> Result<Option<Move>> {
        let best = self.game.solution()?.moves.first().map(|step| step.0);
        match best {
            Some(best) => self.mover = best.mover,
            None if self.game.distance().is_some() => {
                self.set_message(Severity::Good, "Solved. N starts another.")
            }
            None => self
                .set_message(Severity::Bad, "The puzzle is unsolvable from here. U undoes a move."),
        }
        Ok(best)
    }

    pub fn show_hint(&mut self) -> Result<()> {
        if let Some(best) = self.select_best_move()? {
            self.set_message(
                Severity::Plain,
                format!("Hint: {}.", self.game.position().describe_move(best)),
            );
        }
        Ok(())
    }

    /// Plays the next move of a solution, and goes on doing so until it ends or is stopped.
    pub fn play_solution_move(&mut self) -> Result<()> {
        if let Some(best) = self.select_best_move()? {
            self.try_move(|game| game.play(best))?;
        }
        self.is_playing_solution = self.game.distance().is_some_and(|left| left > 0);
        if self.is_playing_solution {
            self.set_message(Severity::Plain, "Playing the solution. Any key stops it.");
        }
        Ok(())
    }

    pub fn is_playing_solution(&self) -> bool {
        self.is_playing_solution
    }

    pub fn stop_playback(&mut self) {
        self.is_playing_solution = false;
        self.set_message(Severity::Plain, "Your turn.");
    }

    pub fn build_view(&self) -> View {
        let (metric, position) = (self.tablebase.metric(), self.game.position());
        let puzzle = self.tablebase.puzzle();
        let left =
            self.game.distance().map_or("unsolvable".into(), |left| metric.format_count(left));
        let piece = if let Some(label) = self.mover.label() {
            format!("   Piece: {label}")
        } else {
            String::new()
        };
        let select_help = match position.movers().len() {
            1 => "",
            _ if puzzle.has_labels => "Tab or a label: piece   ",
            _ => "Tab: other half   ",
        };
        View {
            title: format!(
                "{}: a {} is {}",
                puzzle.name,
                metric.singular(),
                self.tablebase.metric_description()
            ),
            legend: puzzle.legend,
            drawing: position.draw(Some(self.mover)),
            status: format!(
                "Played: {}   Optimum from here: {left}{piece}",
                metric.format_count(self.game.distances().len() as u32)
            ),
            message: self.message.clone(),
            keys: format!(
                "Arrows: move   {select_help}H: hint   U: undo   R: restart   N: new   S: solve   \
                 Q: quit"
            ),
        }
    }
}
