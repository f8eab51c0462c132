//! The ways to count moves.

use std::fmt;
use std::str::FromStr;

use crate::error::Error;

/// What counts as one move. Each puzzle says which of these it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Metric {
    /// One piece along any route.
    Moves,
    /// One piece in a straight line.
    Slides,
    /// One piece by one cell.
    Steps,
    /// One roll of a solid or block.
    Rolls,
}

impl Metric {
    /// Every metric.
    pub const ALL: [Self; 4] = [Self::Moves, Self::Slides, Self::Steps, Self::Rolls];

    /// Its name, which is the plural of its unit.
    pub fn name(self) -> &'static str {
        match self {
            Self::Moves => "moves",
            Self::Slides => "slides",
            Self::Steps => "steps",
            Self::Rolls => "rolls",
        }
    }

    /// Its unit.
    pub fn singular(self) -> &'static str {
        self.name().trim_end_matches('s')
    }

    /// A number with its unit, such as "1 slide" or "81 moves".
    pub fn format_count(self, number: u32) -> String {
        format!("{number} {}", if number == 1 { self.singular() } else { self.name() })
    }
}

impl fmt::Display for Metric {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(self.name())
    }
}

impl FromStr for Metric {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let named = Self::ALL.into_iter().find(|metric| metric.name().eq_ignore_ascii_case(name));
        let names = Self::ALL.map(Self::name).join(", ");
        named
            .ok_or_else(|| Error::option("metric", format!("cannot be `{name}`: expected {names}")))
    }
}
