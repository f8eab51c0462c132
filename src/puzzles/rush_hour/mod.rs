//! Rush Hour: a sliding-block puzzle on rails, with its own notation, drawing and prompt.
//!
//! The rules, the index and the move generator are those of [`Klotski`].

mod car_list;
mod edit;
mod encoder;
mod forms;
mod play;

use std::fmt;
use std::str::FromStr;

use super::sliding::Klotski;
use super::sliding::forms::rush_hour as cars;
use crate::error::{Error, Result};
use crate::model::editor::Editor;
use crate::model::{
    CatalogFamily, CatalogSupport, Colour, Deal, DistanceLookup, Drawing, Encoder, Figure, Metric,
    Mover, Puzzle, ScopeOption, ScopePreset, Shape, SplitRule, State, Tabulate,
};

/// The glyph that marks the exit in a drawing, in a column right of the board.
const EXIT_GLYPH: char = '>';

/// A position of Rush Hour, on a square board whose exit is at the right end of row `(N - 1) / 2`.
///
/// ```
/// use puzzlebase::{Puzzle, RushHour, Tablebase};
///
/// # let directory = tempfile::tempdir()?;
/// # let directory = directory.path();
/// let position = RushHour::parse("..../AAB./..B./....")?;
/// assert_eq!(Tablebase::open(directory).distance(&position)?, Some(2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RushHour(Klotski);

impl RushHour {
    /// Builds a `size` by `size` position without walls. Each car is a mask of its cells, with bit
    /// `size * row + column` for a cell. The first car is red, and the others may be in any order.
    ///
    /// ```
    /// use puzzlebase::RushHour;
    ///
    /// let position = RushHour::from_cars(4, &[0x0030, 0x0440])?;
    /// assert_eq!(position.to_string(), "..../AAB./..B./....");
    /// # Ok::<(), puzzlebase::Error>(())
    /// ```
    pub fn from_cars(size: usize, car_masks: &[u64]) -> Result<Self> {
        let mut masks = Vec::from_iter(car_masks.iter().copied().map(u128::from));
        // Labels follow reading order, as they do in `from_state`.
        masks.get_mut(1..).unwrap_or_default().sort_unstable_by_key(|mask| mask.trailing_zeros());
        cars::build_from_masks(size, masks).map(Self)
    }

    /// The side of the board, in cells.
    pub fn size(&self) -> usize {
        cars::get_size(&self.0)
    }
}

impl TryFrom<Klotski> for RushHour {
    type Error = Error;

    /// Fails unless `position` has Rush Hour's board, pieces, goal and rules.
    fn try_from(position: Klotski) -> Result<Self> {
        cars::check_position(&position).map(|()| Self(position))
    }
}

impl From<RushHour> for Klotski {
    fn from(position: RushHour) -> Self {
        position.0
    }
}

impl fmt::Display for RushHour {
    /// Writes the rows alone, unless they would not read back: then it adds the goal and the rule.
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match cars::is_goal_implied(&self.0) {
            true => cars::format_rows(&self.0).fmt(out),
            false => self.0.fmt(out),
        }
    }
}

impl FromStr for RushHour {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text)
    }
}

impl Puzzle for RushHour {
    const NAME: &'static str = "rush-hour";
    const METRICS: &'static [(Metric, &'static str)] =
        &[(Metric::Moves, "one car by any distance"), (Metric::Steps, "one car by one cell")];
    const LEGEND: &'static str =
        "Slide the cars along their lanes until the red car is at the exit.";
    const EDITOR: Option<Editor> = Some(Editor::new::<edit::RushHourEditor>());
    const ENCODER: Option<&'static dyn Encoder<Self>> = Some(&encoder::RushHourEncoder);
    const CATALOG: Option<CatalogSupport<Self>> = Some(CatalogSupport {
        family: CatalogFamily::RushHour,
        build_position: |size, _, cars| Self::from_cars(size, cars),
    });
    const SCOPE_PRESETS: &'static [ScopePreset] = &[
        ScopePreset { label: "Every 5x5 puzzle", options: &[("size", "5x5")] },
        ScopePreset { label: "6x6, up to 6 cars", options: &[("pieces", "1..6")] },
        ScopePreset { label: "Every 6x6 puzzle", options: &[] },
    ];

    fn movers(&self) -> Vec<Mover> {
        self.0.movers()
    }

    fn draw(&self, focus: Option<Mover>) -> Drawing {
        add_exit_figure(self.0.draw(focus), self.size())
    }

    fn to_native(&self) -> String {
        forms::format_database_line(self)
    }
}

/// Marks the exit in the drawing of a board whose side is `size`, and drops the note `rails`.
fn add_exit_figure(Drawing { mut figures, .. }: Drawing, size: usize) -> Drawing {
    let exit_cell = (size, cars::get_exit_row(size));
    let exit = Figure::new(Shape::Tile, [exit_cell], Colour::RED.lighten(70), EXIT_GLYPH);
    figures.insert(0, exit.with_label());
    Drawing { figures, ..Drawing::default() }
}

impl Tabulate for RushHour {
    type Rules = <Klotski as Tabulate>::Rules;
    const OPTIONS: &'static [ScopeOption] = &[
        ScopeOption {
            name: "size",
            form: "WxH",
            help: "The catalog's board, 3x3 to 6x6 [default: 6x6]",
        },
        CatalogFamily::PIECES_OPTION,
    ];
    const METRIC_ALIASES: &'static [(Metric, Metric)] = &[(Metric::Slides, Metric::Moves)];

    fn rules(&self, metric: Metric) -> Result<Self::Rules> {
        Ok(self.0.rules(metric)?.with_puzzle_name(Self::NAME))
    }

    fn follows(&self, rules: &Self::Rules) -> bool {
        self.0.follows(rules)
    }

    fn rules_hash(&self) -> u64 {
        self.0.rules_hash()
    }

    fn state(&self) -> State<Self> {
        self.0.state()
    }

    fn from_state(rules: &Self::Rules, state: State<Self>) -> Self {
        Self(Klotski::from_state(rules, state))
    }
}

impl Deal for RushHour {
    const SPLIT_RULE: SplitRule = Klotski::SPLIT_RULE;

    fn starts_at(rules: &Self::Rules, state: State<Self>, row: usize, column: usize) -> bool {
        Klotski::starts_at(rules, state, row, column)
    }

    /// A table also has the layouts with the red car in another row, which no game starts from.
    fn is_valid_start(rules: &Self::Rules, state: State<Self>) -> bool {
        cars::is_red_in_exit_row(rules, state)
    }

    fn remove_each_piece(&self) -> Option<Vec<Self>> {
        Some(self.0.remove_each_piece()?.into_iter().map(Self).collect())
    }

    fn family_key(
        rules: &Self::Rules,
        state: State<Self>,
        distances: &impl DistanceLookup<State<Self>>,
    ) -> Result<String> {
        Ok(Self::from_state(rules, distances.component_representative(state)?).to_string())
    }
}
