//! Which catalog some options select.

use std::fmt;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::blocks::{BlockEnumerator, MAX_CELL_COUNT};
use super::enumerator::Enumerator;
use super::rush_hour::{MAX_SIZE, RushHourEnumerator};
use crate::error::{Error, Result, require_option};
use crate::model::{CatalogFamily, Scope, format_range, parse_pair, parse_range};
use crate::solver::ResourceEstimate;

/// The shapes of sliding blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Shapes {
    Polyominoes,
    Rectangles,
}

impl Shapes {
    fn name(self) -> &'static str {
        match self {
            Self::Polyominoes => "polyominoes",
            Self::Rectangles => "rectangles",
        }
    }

    fn parse(text: &str) -> Result<Self, &'static str> {
        let mut all = [Self::Polyominoes, Self::Rectangles].into_iter();
        all.find(|shapes| shapes.name().eq_ignore_ascii_case(text))
            .ok_or("expected polyominoes or rectangles")
    }
}

/// The positions that a catalog covers. The fields are in the order of a file's header.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct CatalogSpace {
    /// `None` for Rush Hour.
    pub shapes: Option<Shapes>,
    pub width: usize,
    pub height: usize,
    pub piece_counts: RangeInclusive<u32>,
    /// The (row, column) of the first cell of a representative's goal piece.
    pub start: Option<(usize, usize)>,
}

impl CatalogSpace {
    /// Reads the options `shapes`, `size`, `pieces` and `start`.
    pub fn from_scope(family: CatalogFamily, scope: &Scope) -> Result<Self> {
        let is_rush_hour = family == CatalogFamily::RushHour;
        for (name, _) in scope.options() {
            let applies =
                matches!(name, "size" | "pieces" | "start") || (name == "shapes" && !is_rush_hour);
            let subject = if is_rush_hour { "rush-hour" } else { "a catalog" };
            require_option!(name, applies, "does not apply to {subject}");
        }
        let shapes = scope.get("shapes", Shapes::parse)?;
        require_option!(
            "shapes",
            is_rush_hour || shapes.is_some(),
            "is needed with a size or a count of pieces: choose polyominoes or rectangles"
        );
        let default_size = if is_rush_hour { (6, 6) } else { (4, 4) };
        let (width, height) =
            scope.get("size", |text| parse_pair(text, 'x'))?.unwrap_or(default_size);
        let piece_counts = scope.get("pieces", parse_range)?.unwrap_or(1..=u32::MAX);
        let start = scope.get("start", |text| parse_pair(text, ','))?;
        Self { shapes, width, height, piece_counts, start }.normalize()
    }

    /// Checks every field, and narrows `piece_counts` to those that the board can hold.
    pub fn normalize(self) -> Result<Self> {
        let Self { width, height, .. } = self;
        if self.shapes.is_some() {
            require_option!(
                "size",
                width.min(height) >= 2 && width.saturating_mul(height) <= MAX_CELL_COUNT,
                "cannot be {width}x{height}: a catalog's board has sides of 2 or more, and at most \
                 {MAX_CELL_COUNT} cells"
            );
        } else {
            require_option!(
                "size",
                width == height && (3..=MAX_SIZE).contains(&width),
                "cannot be {width}x{height}: a catalog's board is square, from 3x3 to \
                 {MAX_SIZE}x{MAX_SIZE}"
            );
        }
        if let Some((row, column)) = self.start {
            let (exit_row, last_column) = ((height - 1) / 2, width - 2);
            require_option!(
                "start",
                row < height && column < width,
                "cannot be {row},{column}: that is off the {width}x{height} board"
            );
            require_option!(
                "start",
                self.shapes.is_some() || (row == exit_row && column <= last_column),
                "cannot be {row},{column}: the red car starts in row {exit_row}, in a column from \
                 0 to {last_column}"
            );
        }
        let max_count = self.get_max_piece_count();
        let piece_counts =
            1.max(*self.piece_counts.start())..=max_count.min(*self.piece_counts.end());
        if piece_counts.is_empty() {
            let given = format_range(&self.piece_counts);
            let problem =
                format!("cannot be {given}: a {width}x{height} board has 1 to {max_count}");
            return Err(Error::option("pieces", problem));
        }
        Ok(Self { piece_counts, ..self })
    }

    fn get_max_piece_count(&self) -> u32 {
        let least_piece_size = if self.shapes.is_some() { 1 } else { 2 };
        (self.width * self.height / least_piece_size) as u32
    }

    pub fn family(&self) -> CatalogFamily {
        if self.shapes.is_some() { CatalogFamily::Blocks } else { CatalogFamily::RushHour }
    }

    pub fn puzzle_name(&self) -> &'static str {
        if self.shapes.is_some() { "klotski" } else { "rush-hour" }
    }

    fn has_all_piece_counts(&self) -> bool {
        self.piece_counts == (1..=self.get_max_piece_count())
    }

    /// Its file's name without the extension, such as `rush-hour-6x6-1to8pieces`.
    pub fn name(&self) -> String {
        let mut parts = vec![self.puzzle_name().into(), format!("{}x{}", self.width, self.height)];
        parts.extend(self.shapes.map(|shapes| shapes.name().into()));
        if !self.has_all_piece_counts() {
            parts.push(format!("{}to{}pieces", self.piece_counts.start(), self.piece_counts.end()));
        }
        parts.extend(self.start.map(|(row, column)| format!("start{row}-{column}")));
        parts.join("-")
    }

    /// The options that select it.
    pub fn to_scope(&self) -> Scope {
        let mut scope = Scope::default().with("size", format!("{}x{}", self.width, self.height));
        if let Some(shapes) = self.shapes {
            scope = scope.with("shapes", shapes.name());
        }
        if !self.has_all_piece_counts() {
            scope = scope.with("pieces", format_range(&self.piece_counts));
        }
        if let Some((row, column)) = self.start {
            scope = scope.with("start", format!("{row},{column}"));
        }
        scope
    }

    /// The spaces whose catalogs hold all of this one's rows, itself first.
    pub fn list_covering_spaces(&self) -> impl Iterator<Item = Self> {
        let (least, most) = self.piece_counts.clone().into_inner();
        (1..=least).rev().flat_map(move |least| {
            let upper_ends = most..=self.get_max_piece_count();
            upper_ends.map(move |most| Self { piece_counts: least..=most, ..self.clone() })
        })
    }

    /// Whether it has at most a few hundred million positions, which take only seconds.
    pub fn is_small(&self) -> bool {
        let (cell_count, piece_count) = (self.width * self.height, *self.piece_counts.end());
        match self.shapes {
            None => cell_count <= 25 || piece_count <= 6,
            Some(Shapes::Polyominoes) => cell_count <= 16 || piece_count <= 2,
            Some(Shapes::Rectangles) => cell_count <= 16 || piece_count <= 4,
        }
    }

    /// For a large catalog, what two threads need for the largest of its kind, with checkpoints.
    pub fn estimate_resources(&self) -> Option<ResourceEstimate> {
        let (memory_megabytes, disk_megabytes) = match self.shapes {
            None => (110, 25),
            Some(Shapes::Rectangles) => (3000, 25),
            Some(Shapes::Polyominoes) => (3400, 700),
        };
        let [memory, disk] = [memory_megabytes, disk_megabytes].map(|amount| amount * 1_000_000);
        (!self.is_small()).then_some(ResourceEstimate { memory, disk, positions: 0 })
    }

    pub fn create_enumerator(&self) -> Box<dyn Enumerator> {
        let Self { width, height, start, .. } = *self;
        let piece_counts = self.piece_counts.clone();
        match self.shapes {
            Some(shapes) => {
                Box::new(BlockEnumerator::new((width, height), shapes, piece_counts, start))
            }
            None => {
                let start_column = start.map(|(_, column)| column);
                Box::new(RushHourEnumerator::new(width, piece_counts, start_column))
            }
        }
    }
}

impl fmt::Display for CatalogSpace {
    /// Writes a phrase such as "the 6x6 rush-hour catalog with 1 to 8 pieces".
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let kind = self.shapes.map_or("rush-hour", Shapes::name);
        write!(out, "the {}x{} {kind} catalog", self.width, self.height)?;
        match self.piece_counts.clone().into_inner() {
            _ if self.has_all_piece_counts() => {}
            (1, 1) => write!(out, " with 1 piece")?,
            (least, most) if least == most => write!(out, " with {least} pieces")?,
            (least, most) => write!(out, " with {least} to {most} pieces")?,
        }
        self.start.map_or(Ok(()), |(row, column)| write!(out, ", starting at {row},{column}"))
    }
}
