//! Rush Hour's moves and its rules in words.

use super::{RushHour, cars, forms};
use crate::error::Result;
use crate::model::text::format_spaced_rows;
use crate::model::{Direction, Metric, Move, Mover, Notation, Play, Reachable, Rules, State};

impl Notation for RushHour {
    const BUILT_IN: &'static str = include_str!("../../../data/rush-hour.txt");
    const HAS_LABELS: bool = true;
    const MOVE_SYNTAX: &'static str = "A move is a car, a colon, and a letter for each cell that \
        it goes: U up, D down, L left, R right.";

    fn read(text: &str) -> Result<Self> {
        forms::read_position(text)
    }

    fn parse_mover(&self, word: &str) -> Option<Mover> {
        self.0.parse_mover(word)
    }

    fn get_positive_direction(&self, mover: Mover) -> Option<Direction> {
        self.0.get_positive_direction(mover)
    }
}

impl Play for RushHour {
    fn spell(&self, rules: &Self::Rules, played: <Self::Rules as Rules>::Move) -> Move {
        self.0.spell(rules, played)
    }

    fn step(&mut self, rules: &Self::Rules, mover: Mover, to: Direction) -> Result<(), String> {
        self.0.step(rules, mover, to)
    }

    fn continues_move(metric: Metric, last: Direction, next: Direction) -> bool {
        metric == Metric::Moves && (next == last || next == last.opposite())
    }

    fn describe_rules(&self, metric: Metric) -> String {
        let rows = cars::format_rows(&self.0).to_string();
        let board = format_spaced_rows(rows.split('/').map(str::as_bytes));
        let walls = if rows.contains('#') { " A # is a wall." } else { "" };
        let counting = match metric {
            Metric::Steps => "Each cell that a car goes counts as one step.",
            _ => "One car going any distance counts as one move.",
        };
        let red = char::from(cars::get_red_label(&self.0));
        let row_number = cars::get_exit_row(self.size()) + 1;
        format!(
            "This is a Rush Hour puzzle. Cells with the same character are one car, and a . is an \
             empty cell.{walls}\n\n{board}\n\n\
             A horizontal car slides left or right into empty cells, and a vertical car slides up \
             or down. A car cannot turn, move sideways, jump, push another car or leave the board. \
             {counting}\n\n\
             The exit is at the right end of row {row_number}, where the top row is row 1. The \
             puzzle is solved when car {red} touches the right edge of the board there."
        )
    }

    fn find_obstacles(
        &self,
        rules: &Self::Rules,
        reachable: Reachable<'_, State<Self>>,
    ) -> Vec<String> {
        self.0.find_obstacles(rules, reachable)
    }
}
