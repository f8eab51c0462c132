//! The n-puzzle: numbered tiles and one blank, as in the 8-puzzle and the 15-puzzle.
//!
//! A small board has a table of all its positions. A larger one is solved by IDA* (`heuristic`),
//! with the tables of a few tiles at a time (`pattern`) as lower bounds.

mod automaton;
mod editor;
mod encoder;
mod heuristic;
mod parse;
mod partitions;
mod pattern;
mod pattern_set;
mod permutations;
mod play;
mod rules;
mod scramble;
mod size;
mod space;

use std::fmt;
use std::hash::BuildHasher;
use std::str::FromStr;

pub(super) use pattern_set::create_pattern_set;
use rules::{BLANK, TileRules, Tiles};
use rustc_hash::FxBuildHasher;
pub(super) use size::Size;

use crate::error::{Error, Result, require_option};
use crate::model::{
    Colour, Drawing, Editor, Encoder, Figure, Metric, Mover, Purpose, Puzzle, Scope, ScopeOption,
    ScopePreset, Shape, TableParts, Tabulate, parse_pair,
};

/// A tile's colour shows the row that it belongs in.
const ROW_COLOURS: [Colour; size::MAX_SIDE] =
    [Colour::ORANGE, Colour::YELLOW, Colour::GREEN, Colour::TEAL, Colour::BLUE, Colour::PURPLE];

/// A position of the n-puzzle, with its goal.
///
/// ```
/// use puzzlebase::{NPuzzle, Puzzle, Tablebase};
///
/// # let directory = tempfile::tempdir()?;
/// # let directory = directory.path();
/// let position = NPuzzle::parse("1,6,2,4/5,10,3,8/9,0,7,11/13,14,15,12")?;
/// let solution = Tablebase::open(directory).solve(&position)?;
/// assert_eq!(solution.distance, Some(7));
/// assert_eq!(solution.moves[0].0.to_string(), "10:D");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NPuzzle {
    rules: TileRules,
    tiles: Tiles,
}

impl NPuzzle {
    /// The goal's one-line form, unless it is the default goal.
    fn format_custom_goal(&self) -> Option<String> {
        let TileRules { size, goal } = self.rules;
        (goal != Tiles::new_sorted(size)).then(|| goal.format_line(size))
    }
}

/// The board size that `scope` selects.
fn get_size(scope: &Scope) -> Result<Size> {
    let size = scope.get("size", |text| {
        let (width, height) = parse_pair(text, 'x')?;
        Size::new(width, height)
    })?;
    Ok(size.unwrap_or(Size { width: 3, height: 3 }))
}

impl fmt::Display for NPuzzle {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.tiles.format_line(self.rules.size))?;
        self.format_custom_goal().map_or(Ok(()), |goal| write!(out, ":{goal}"))
    }
}

impl FromStr for NPuzzle {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text)
    }
}

impl Puzzle for NPuzzle {
    const NAME: &'static str = "n-puzzle";
    const METRICS: &'static [(Metric, &'static str)] = &[(Metric::Steps, "one tile by one cell")];
    const LEGEND: &'static str =
        "Slide the tiles into numerical order with the blank last, unless another goal is given.";
    const EDITOR: Option<Editor> = Some(Editor::new::<editor::TileEditor>());
    const SCOPE_PRESETS: &'static [ScopePreset] = &[
        ScopePreset { label: "8-puzzle", options: &[] },
        ScopePreset { label: "15-puzzle", options: &[("size", "4x4")] },
    ];
    const ENCODER: Option<&'static dyn Encoder<Self>> = Some(&encoder::TileEncoder);

    fn movers(&self) -> Vec<Mover> {
        (1..self.rules.size.cell_count() as u8).map(Mover::Number).collect()
    }

    fn draw(&self, focus: Option<Mover>) -> Drawing {
        let size = self.rules.size;
        let points = (0..size.cell_count()).map(|cell| size.coordinates(cell));
        let mut figures = vec![Figure::new(Shape::Tile, points.clone(), Colour::FLOOR, '.')];
        let goal_cells = self.rules.find_goal_cells(&self.tiles);
        for ((point, number), goal_cell) in points.zip(self.tiles.numbers).zip(goal_cells) {
            if number != BLANK {
                let (_, goal_row) = size.coordinates(goal_cell.into());
                let (colour, glyph) =
                    (ROW_COLOURS[goal_row].lighten(35), char::from(b'0' + number % 10));
                let tile = Figure::new(Shape::Block, [point], colour, glyph)
                    .with_focus(focus == Some(Mover::Number(number)));
                figures.push(Figure { label: Some(number.to_string()), ..tile });
            }
        }
        let note =
            self.format_custom_goal().map(|goal| format!("Goal: {}", goal.replace('/', " / ")));
        Drawing { figures, note: note.unwrap_or_default(), ..Drawing::default() }
    }

    fn with_goal(&self, layout: &str) -> Result<Self> {
        let Self { rules: TileRules { size, .. }, tiles: goal } = Self::parse(layout)?;
        require_option!(
            "to",
            size == self.rules.size,
            "is a {size} board, not {}",
            self.rules.size
        );
        Ok(Self { rules: TileRules { size, goal }, tiles: self.tiles })
    }

    fn to_native(&self) -> String {
        let TileRules { size, goal } = self.rules;
        let board = self.tiles.format_grid(size);
        match goal == Tiles::new_sorted(size) {
            true => format!("{board}\n"),
            false => format!("{board}\n:\n{}\n", goal.format_grid(size)),
        }
    }
}

impl Tabulate for NPuzzle {
    type Rules = TileRules;
    const OPTIONS: &'static [ScopeOption] =
        &[ScopeOption { name: "size", form: "WxH", help: "The board, up to 6x6 [default: 3x3]" }];
    // With one blank, a tile never moves more than one cell.
    const METRIC_ALIASES: &'static [(Metric, Metric)] =
        &[(Metric::Moves, Metric::Steps), (Metric::Slides, Metric::Steps)];

    fn rules(&self, _: Metric) -> Result<TileRules> {
        Ok(self.rules)
    }

    fn follows(&self, rules: &TileRules) -> bool {
        self.rules == *rules
    }

    fn rules_hash(&self) -> u64 {
        FxBuildHasher.hash_one(self.rules)
    }

    fn state(&self) -> Tiles {
        self.tiles
    }

    fn from_state(&rules: &TileRules, tiles: Tiles) -> Self {
        Self { rules, tiles }
    }

    fn tables(scope: &Scope, _: Metric, _: Purpose) -> Result<Vec<TableParts<TileRules>>> {
        Ok(vec![TableParts::whole(TileRules::with_default_goal(get_size(scope)?))])
    }
}
