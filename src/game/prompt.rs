//! Writes a position as a prompt, for a reader who does not know the puzzle.

use crate::model::{Direction, Mover, Puzzle};
use crate::solver::Tablebase;

impl<P: Puzzle> Tablebase<P> {
    /// The rules, the board and how to answer, with no hint of the answer.
    ///
    /// ```
    /// use puzzlebase::{Lunar, Puzzle, Tablebase};
    ///
    /// let prompt = Tablebase::open("tables").prompt(&Lunar::parse("challenge-1")?);
    /// assert!(prompt.contains(". . 3 . .") && prompt.contains("<answer>"));
    /// # Ok::<(), puzzlebase::Error>(())
    /// ```
    pub fn prompt(&self, position: &P) -> String {
        let metric = self.metric();
        let mut instructions = position.describe_rules(metric);
        if instructions.is_empty() {
            instructions = format!("{}\n\n{position}", P::LEGEND);
        }
        let example = match P::HAS_LABELS {
            true => format_example_move(
                &position.movers(),
                P::continues_move(metric, Direction::Up, Direction::Left),
            ),
            // This sequence returns to its start, so it is never a solution.
            false => "For example, L R D U is four moves.".into(),
        };
        // Nothing between the tags is a move, so repeating the prompt earns nothing.
        format!(
            "{instructions}\n\nSolve it in as few {metric} as you can, and stop there. {} \
             {example} End your reply with all the moves in order, separated by spaces, between \
             <answer> and </answer>.",
            P::MOVE_SYNTAX
        )
    }
}

/// A move by a piece that is not on the board, so that it gives no hint.
fn format_example_move(movers: &[Mover], can_turn: bool) -> String {
    let unused_label = ('A'..='W').rev().find(|&label| !movers.contains(&Mover::Label(label)));
    let label = unused_label.unwrap_or('?');
    match can_turn {
        true => format!(
            "For example, if there were a {label}, {label}:UL would take it up and then left."
        ),
        false => format!("For example, if there were a {label}, {label}:U would take it up."),
    }
}
