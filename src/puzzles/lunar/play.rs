//! Lunar Lockout's move notation, and moves on labelled positions.

use super::rules::{LunarRules, RobotMove, Robots};
use super::{COLOURS, Lunar, forms, prompt};
use crate::error::Result;
use crate::model::{Direction, Metric, Move, Mover, Notation, Play, Reachable, text};
use crate::puzzles::grid;
use crate::util::bits::{lowest_bit, set_bits};

impl Notation for Lunar {
    const BUILT_IN: &'static str = include_str!("../../../data/lunar.txt");
    const HAS_LABELS: bool = true;
    const MOVE_SYNTAX: &'static str =
        "A move is a robot, a colon, and a letter for each slide: U up, D down, L left, R right.";

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn read(text: &str) -> Result<Self> {
        forms::read_position(text)
    }

    fn parse_mover(&self, word: &str) -> Option<Mover> {
        self.parse_label(word).map(Mover::Label)
    }

    fn piece_name(&self, mover: Mover) -> Option<&'static str> {
        let Mover::Label(label) = mover else { return None };
        let name = COLOURS[self.find_colour_index(label as u8)?].0;
        (self.parse_label(name) == Some(label)).then_some(name)
    }
}

impl Lunar {
    /// The label of the robot that `word` names, by label or by colour.
    fn parse_label(&self, word: &str) -> Option<char> {
        let literal_label = text::parse_label(word).map(|label| label.to_ascii_uppercase());
        if literal_label
            .is_some_and(|label| label.is_ascii_digit() || self.labels.contains(&(label as u8)))
        {
            return literal_label;
        }
        let is_named = |(name, _): &(&str, _)| {
            [*name, &name[..1]].iter().any(|name| name.eq_ignore_ascii_case(word))
        };
        // With several reds, `Y` and `R` must not be read as colours.
        let colour = COLOURS
            .iter()
            .position(is_named)
            .filter(|_| word.len() > 1 || self.labels.contains(&b'1'));
        let Some(colour) = colour else { return literal_label };
        let mut matching_labels =
            self.labels.iter().filter(|&&label| self.find_colour_index(label) == Some(colour));
        match (matching_labels.next(), matching_labels.next()) {
            (Some(&label), None) => Some(label.into()),
            (None, _) => Some(char::from(b'1' + colour as u8)),
            _ => None,
        }
    }
}

impl Play for Lunar {
    fn spell(&self, rules: &LunarRules, trip: RobotMove) -> Move {
        Move {
            mover: Mover::Label(self.labels[trip.from].into()),
            route: rules.find_route(self.robots, trip),
        }
    }

    fn step(&mut self, rules: &LunarRules, mover: Mover, to: Direction) -> Result<(), String> {
        let (label, from) = grid::find_piece::<u64>(&self.labels, mover, "robot")?;
        let all = self.robots.reds | self.robots.helpers;
        let stop = rules.find_stop(from, to, all);
        if stop == 0 || self.robots.reds == rules.centre {
            let reason = match set_bits(rules.get_neighbour_mask(from, to) & all).next() {
                _ if stop != 0 => "red has stopped on the centre".into(),
                Some(cell) => format!("robot {} is right beside it", char::from(self.labels[cell])),
                None => "no robot there would stop it".into(),
            };
            return Err(format!("robot {} cannot go {to}: {reason}", char::from(label)));
        }
        self.robots = rules.apply_move(self.robots, RobotMove { from, to: lowest_bit(stop) });
        self.labels[from] = 0;
        set_bits(stop & (self.robots.reds | self.robots.helpers))
            .for_each(|cell| self.labels[cell] = label);
        Ok(())
    }

    fn describe_rules(&self, metric: Metric) -> String {
        prompt::describe_rules(self, metric)
    }

    fn find_obstacles(&self, _: &LunarRules, reachable: Reachable<'_, Robots>) -> Vec<String> {
        let (mut red_cells, mut min_red_count) = (0, u32::MAX);
        let is_complete = reachable(&mut |Robots { reds, .. }| {
            (red_cells, min_red_count) = (red_cells | reds, min_red_count.min(reds.count_ones()));
        });
        let obstacle = match self.robots.reds.count_ones() {
            _ if !is_complete => return Vec::new(),
            1 if red_cells == self.robots.reds => "Red can never move.".into(),
            1 => {
                format!("Red can stand on {} cells, but never the centre.", red_cells.count_ones())
            }
            reds => {
                format!(
                    "At best, {} of the {reds} reds can reach the centre.",
                    reds - min_red_count
                )
            }
        };
        vec![obstacle]
    }
}
