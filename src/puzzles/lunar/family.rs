//! Computes a position's family key: which robot hits which, in which direction.
//!
//! A move is encoded as the mover's number, then the blocker's number and the direction of each
//! slide. Robots are numbered in order of appearance, so gaps and idle robots have no effect. The
//! key is the least encoding of any optimal solution in any orientation, built a move at a time.

use std::cmp::Ordering;

use super::rules::{LunarRules, MAX_REDS, RobotMove, Robots};
use crate::error::Result;
use crate::model::{Direction, DistanceLookup, Metric, Rules};
use crate::puzzles::grid::{Labels, MAX_CELLS, SquareSymmetry};
use crate::util::bits::lowest_bit;

/// A prefix of an optimal solution whose encoding is the least so far.
#[derive(Clone)]
struct Prefix {
    /// The position after the prefix.
    robots: Robots,
    /// The number of the robot on each cell, or 0 if it has not appeared yet.
    numbers: Labels,
    /// How many reds and how many helpers have numbers.
    numbered_counts: [u8; 2],
    /// A bit for each [`SquareSymmetry`] under which the prefix has that encoding.
    symmetries: u8,
}

impl Prefix {
    /// Returns the number of the robot on `cell`, and assigns the next one if it has none.
    fn get_or_assign_number(&mut self, cell: usize) -> u8 {
        if self.numbers[cell] == 0 {
            let is_helper = (self.robots.helpers >> cell & 1) as usize;
            self.numbered_counts[is_helper] += 1;
            self.numbers[cell] = self.numbered_counts[is_helper] + (is_helper * MAX_REDS) as u8;
        }
        self.numbers[cell]
    }
}

/// Extends prefixes by one move, and keeps those in which that move has the least encoding.
struct Extender<'a> {
    rules: &'a LunarRules,
    least_encoding: Vec<u8>,
    extended: Vec<Prefix>,
    /// The direction and the end cell of each slide of the route that is being explored.
    route: Vec<(Direction, usize)>,
    /// A reused buffer.
    encoding: Vec<u8>,
}

/// Returns the family key of `robots`, or `None` if the position is unsolvable.
pub fn compute_key(
    rules: &LunarRules,
    robots: Robots,
    lookup: &impl DistanceLookup<Robots>,
) -> Result<Option<String>> {
    let Some(distance) = lookup.distance(robots)? else { return Ok(None) };
    let mut prefixes = vec![Prefix {
        robots,
        numbers: [0; MAX_CELLS],
        numbered_counts: [0; 2],
        symmetries: u8::MAX,
    }];
    let (least_encoding, extended, route, encoding) = Default::default();
    let mut extender = Extender { rules, least_encoding, extended, route, encoding };
    let (mut key, mut moves) = (String::with_capacity(4 * distance as usize), Vec::new());
    for remaining in (0..distance).rev() {
        for prefix in prefixes.drain(..) {
            rules.successors(prefix.robots, |trip, next| moves.push((trip, next)));
            for (trip, next) in moves.drain(..) {
                if lookup.distance(next)? == Some(remaining) {
                    extender.try_move(&prefix, trip);
                }
            }
        }
        key.extend(extender.least_encoding.drain(..).map(|number| char::from(b'0' + number)));
        key.push(' ');
        std::mem::swap(&mut prefixes, &mut extender.extended);
    }
    Ok(Some(key))
}

impl Extender<'_> {
    /// Tries every shortest route of `trip`.
    fn try_move(&mut self, prefix: &Prefix, trip: RobotMove) {
        let slide_count = match self.rules.metric {
            Metric::Slides => 1,
            _ => self.rules.find_route(prefix.robots, trip).steps().len(),
        };
        self.explore_routes(prefix, trip, trip.from, slide_count);
    }

    /// Continues the current route from `cell` by `slide_count` slides, in every possible way.
    fn explore_routes(
        &mut self,
        prefix: &Prefix,
        trip: RobotMove,
        cell: usize,
        slide_count: usize,
    ) {
        if slide_count == 0 {
            if cell == trip.to {
                self.try_route(prefix, trip);
            }
            return;
        }
        for direction in Direction::ALL {
            let end = self.rules.continue_move(prefix.robots, trip.from, cell, direction);
            if end != 0 {
                self.route.push((direction, lowest_bit(end)));
                self.explore_routes(prefix, trip, lowest_bit(end), slide_count - 1);
                self.route.pop();
            }
        }
    }

    /// Encodes the current route under each symmetry of `prefix`, and keeps it if that is the
    /// least.
    fn try_route(&mut self, prefix: &Prefix, trip: RobotMove) {
        let mut extended = Prefix { symmetries: 0, ..prefix.clone() };
        let mover = extended.get_or_assign_number(trip.from);
        for (bit, symmetry) in SquareSymmetry::list_all().enumerate() {
            if prefix.symmetries >> bit & 1 == 0 {
                continue;
            }
            self.encoding.clear();
            self.encoding.push(mover);
            for &(direction, end) in &self.route {
                let blocker = extended.get_or_assign_number(lowest_bit(
                    self.rules.get_neighbour_mask(end, direction),
                ));
                self.encoding.extend([blocker, symmetry.apply_to_direction(direction) as u8]);
            }
            let is_first = self.least_encoding.is_empty();
            match if is_first { Ordering::Less } else { self.encoding.cmp(&self.least_encoding) } {
                Ordering::Less => {
                    self.least_encoding.clone_from(&self.encoding);
                    self.extended.clear();
                    extended.symmetries = 1 << bit;
                }
                Ordering::Equal => extended.symmetries |= 1 << bit,
                Ordering::Greater => {}
            }
        }
        if extended.symmetries != 0 {
            extended.robots = self.rules.apply_move(prefix.robots, trip);
            // A red that stops on the centre may have left the board.
            let is_on_board = (extended.robots.reds | extended.robots.helpers) >> trip.to & 1 == 1;
            extended.numbers[trip.from] = 0;
            extended.numbers[trip.to] = if is_on_board { mover } else { 0 };
            self.add_or_merge(extended);
        }
    }

    /// Adds `prefix`, or only its symmetries if another has the same position and numbers.
    fn add_or_merge(&mut self, prefix: Prefix) {
        let is_duplicate =
            |other: &&mut Prefix| other.robots == prefix.robots && other.numbers == prefix.numbers;
        match self.extended.iter_mut().find(is_duplicate) {
            Some(duplicate) => duplicate.symmetries |= prefix.symmetries,
            None => self.extended.push(prefix),
        }
    }
}
