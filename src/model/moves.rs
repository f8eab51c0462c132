//! Directions, routes and moves.

use std::fmt::{self, Write};

use super::Notation;

/// A direction on the board, as drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// `U`
    Up,
    /// `D`
    Down,
    /// `L`
    Left,
    /// `R`
    Right,
}

impl Direction {
    /// Every direction, indexed by its discriminant.
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// The reverse direction.
    #[inline(always)]
    pub fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    /// The change in column and in row.
    #[inline(always)]
    pub fn offset(self) -> (isize, isize) {
        [(0, -1), (0, 1), (-1, 0), (1, 0)][self as usize]
    }

    fn to_letter(self) -> char {
        ['U', 'D', 'L', 'R'][self as usize]
    }

    fn to_word(self) -> &'static str {
        ["up", "down", "left", "right"][self as usize]
    }

    /// Parses `U`, `D`, `L` or `R`, in either case.
    pub(crate) fn from_letter(letter: u8) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|direction| direction.to_letter() as u8 == letter.to_ascii_uppercase())
    }

    /// Parses `up`, `down`, `left` or `right`, in any case.
    pub(crate) fn from_word(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|direction| direction.to_word().eq_ignore_ascii_case(word))
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(self.to_word())
    }
}

/// Which piece makes a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mover {
    /// The only piece, or the active one.
    Same,
    /// The inactive one of two pieces. It becomes the active one.
    Other,
    /// The piece with this label.
    Label(char),
    /// The tile with this number.
    Number(u8),
}

impl Mover {
    /// The label or number that names the piece in a token, if there is one.
    pub fn label(self) -> Option<String> {
        match self {
            Self::Same | Self::Other => None,
            Self::Label(label) => Some(label.to_string()),
            Self::Number(number) => Some(number.to_string()),
        }
    }

    /// The mover that names this piece once it has moved, which makes it the active one.
    pub(crate) fn after_moving(self) -> Self {
        if self == Self::Other { Self::Same } else { self }
    }
}

/// A sequence of up to 128 directions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Route {
    /// Two bits for each direction, the first in the lowest bits.
    packed: [u64; 4],
    len: u8,
}

impl Route {
    pub(crate) const MAX_STEPS: usize = 128;

    /// Returns this route with a step in `direction` appended.
    ///
    /// # Panics
    /// If it has 128 steps already.
    pub fn with_last_step(mut self, direction: Direction) -> Self {
        assert!(self.steps().len() < Self::MAX_STEPS, "a route has at most 128 steps");
        self.packed[usize::from(self.len / 32)] |= (direction as u64) << (2 * (self.len % 32));
        Self { len: self.len + 1, ..self }
    }

    /// Returns this route, which must have fewer than 128 steps, with a step in `direction` first.
    pub(crate) fn with_first_step(self, direction: Direction) -> Self {
        // Each word shifts up by one step, and takes in the top step of the word below.
        let carry_into = |word: usize| {
            word.checked_sub(1).map_or(direction as u64, |below| self.packed[below] >> 62)
        };
        Self {
            packed: std::array::from_fn(|word| self.packed[word] << 2 | carry_into(word)),
            len: self.len + 1,
        }
    }

    /// The directions in order.
    pub fn steps(self) -> impl ExactSizeIterator<Item = Direction> + DoubleEndedIterator {
        let get_bits = move |index: usize| self.packed[index / 32 % 4] >> (2 * (index % 32));
        (0..usize::from(self.len)).map(move |index| Direction::ALL[get_bits(index) as usize & 3])
    }
}

impl From<Direction> for Route {
    fn from(direction: Direction) -> Self {
        Self::default().with_last_step(direction)
    }
}

/// One move. It displays as its token: `H:UR`, `13:D`, `L` or `SR`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    /// The piece that moves.
    pub mover: Mover,
    /// Its steps.
    pub route: Route,
}

impl Move {
    /// Formats the move in words, with the piece names of `position`: "Green: up, right".
    pub fn describe(self, position: &impl Notation) -> String {
        let directions: Vec<&str> = self.route.steps().map(Direction::to_word).collect();
        let prefix = match (position.piece_name(self.mover), self.mover) {
            (Some(name), _) => format!("{name}: "),
            (None, Mover::Label(label)) => format!("{label}: "),
            (None, Mover::Number(number)) => format!("{number}: "),
            (None, Mover::Other) => "switch, ".into(),
            (None, Mover::Same) => String::new(),
        };
        prefix + &directions.join(", ")
    }

    /// The characters of its token.
    pub(crate) fn token_chars(self) -> impl Iterator<Item = char> {
        // The prefix is right-aligned in four characters, and starts at `start`.
        let (prefix, start) = match self.mover {
            Mover::Same => ([' '; 4], 4),
            Mover::Other => ([' ', ' ', ' ', 'S'], 3),
            Mover::Label(label) => ([' ', ' ', label, ':'], 2),
            Mover::Number(number) => {
                let digit = |power: u8| char::from(b'0' + number / power % 10);
                ([digit(100), digit(10), digit(1), ':'], 2 - number.max(1).ilog10() as usize)
            }
        };
        (start..4)
            .map(move |index| prefix[index])
            .chain(self.route.steps().map(Direction::to_letter))
    }
}

impl fmt::Display for Move {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.token_chars().try_for_each(|c| out.write_char(c))
    }
}

impl serde::Serialize for Move {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
