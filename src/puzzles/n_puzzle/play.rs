//! Moves as a player names and makes them, and the rules in words.

use super::{NPuzzle, TileRules, Tiles, parse};
use crate::error::Result;
use crate::model::{Direction, Metric, Move, Mover, Notation, Play, Reachable};

impl Notation for NPuzzle {
    const BUILT_IN: &'static str = include_str!("../../../data/n-puzzle.txt");
    const HAS_LABELS: bool = true;
    const MOVE_SYNTAX: &'static str = "A move is a tile's number, a colon, and the direction in \
        which the tile slides: U up, D down, L left, R right.";

    fn read(text: &str) -> Result<Self> {
        parse::parse_position(text)
    }

    fn parse_mover(&self, word: &str) -> Option<Mover> {
        let digits = word.strip_prefix('#').unwrap_or(word);
        let is_number = digits.bytes().all(|byte| byte.is_ascii_digit());
        digits.parse().ok().filter(|_| is_number).map(Mover::Number)
    }
}

impl Play for NPuzzle {
    fn spell(&self, rules: &TileRules, direction: Direction) -> Move {
        let cell = rules.find_movable_cell(&self.tiles, direction).expect("the move is legal");
        Move { mover: Mover::Number(self.tiles.numbers[cell]), route: direction.into() }
    }

    fn step(&mut self, rules: &TileRules, mover: Mover, to: Direction) -> Result<(), String> {
        let Mover::Number(number) = mover else {
            return Err("a move must start with a tile's number".into());
        };
        let numbers = &self.tiles.numbers;
        let cell = numbers.iter().position(|&other| other == number && number != super::BLANK);
        let cell = cell.ok_or_else(|| format!("there is no tile {number}"))?;
        match rules.size.find_neighbour(cell, to) {
            Some(target) if target == usize::from(self.tiles.blank) => {
                self.tiles = self.tiles.with_blank_at(cell);
                Ok(())
            }
            Some(target) => {
                Err(format!("tile {number} cannot go {to}: tile {} is in the way", numbers[target]))
            }
            None => Err(format!("tile {number} cannot go {to}: the edge is in the way")),
        }
    }

    fn describe_rules(&self, _: Metric) -> String {
        let TileRules { size, goal } = self.rules;
        let [board, goal] = [self.tiles, goal].map(|tiles| tiles.format_grid(size));
        format!(
            "This is a sliding-tile puzzle. Each number is a tile, and 0 is the blank.\n\n\
             {board}\n\n\
             A tile that is next to the blank can slide up, down, left or right into it. Each such \
             slide counts as one step.\n\n\
             The puzzle is solved when the tiles are arranged like this:\n\n{goal}"
        )
    }

    fn find_obstacles(&self, _: &TileRules, _: Reachable<'_, Tiles>) -> Vec<String> {
        vec![
            "The tiles have the wrong parity: exchanging any two would make the puzzle solvable."
                .into(),
        ]
    }
}
