//! Bloxorz's move notation, and moves on positions.

use super::level::{Block, Roll, Tile};
use super::rules::BloxorzRules;
use super::{Bloxorz, forms, prompt};
use crate::error::Result;
use crate::model::{Direction, Metric, Move, Mover, Notation, Play, Puzzle, Reachable};

impl Notation for Bloxorz {
    const BUILT_IN: &'static str = include_str!("../../../data/bloxorz.txt");
    const MOVE_SYNTAX: &'static str = "Each letter is a roll: U up, D down, L left, R right. \
        Once the block is split, S before a letter changes to the other half first.";

    fn read(text: &str) -> Result<Self> {
        forms::read_position(text)
    }
}

impl Play for Bloxorz {
    fn spell(&self, _: &BloxorzRules, Roll { half, to }: Roll) -> Move {
        Move {
            mover: if half == self.get_half_index(Mover::Same) {
                Mover::Same
            } else {
                Mover::Other
            },
            route: to.into(),
        }
    }

    fn step(&mut self, _: &BloxorzRules, mover: Mover, to: Direction) -> Result<(), String> {
        if mover != Mover::Same && !self.movers().contains(&mover) {
            return Err("the block is whole, so there is no other half".into());
        }
        let rolled =
            self.terrain.roll_block(self.block, Roll { half: self.get_half_index(mover), to });
        (self.block, self.active) =
            rolled.map_err(|reason| format!("the block cannot roll {to}: {reason}"))?;
        Ok(())
    }

    fn describe_rules(&self, metric: Metric) -> String {
        prompt::describe_rules(self, metric)
    }

    fn find_obstacles(&self, _: &BloxorzRules, reachable: Reachable<'_, Block>) -> Vec<String> {
        let (mut ever_on, mut touches_hole) = (0, false);
        let is_complete = reachable(&mut |Block { halves, bridges }| {
            ever_on |= bridges;
            touches_hole |= halves.iter().any(|&half| *self.terrain.get_tile(half) == Tile::Hole);
        });
        if !is_complete {
            return Vec::new();
        }
        let hole = match touches_hole {
            true => "The block can reach the hole, but never upright.",
            false => "The block can never reach the hole.",
        };
        let stays_off = |letter: &char| match self.terrain.legend[*letter as u8] {
            Tile::Bridge(bridge) => ever_on >> bridge & 1 == 0,
            _ => false,
        };
        let bridges =
            ('a'..='z').filter(stays_off).map(|letter| format!("Bridge {letter} is never on."));
        [hole.into()].into_iter().chain(bridges).collect()
    }
}
